"""Settings: defaults, then the user's file, then the project's. Plain JSON, so that hooks can read them."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any, TypedDict, cast

from abstract import files, opt_out, paths
from abstract.errors import AbstractError


class ReviewSettings(TypedDict):
    profile: str
    min_score: float
    listing_budget: int
    rules: dict[str, str]
    exclude: list[str]


class ImproveSettings(TypedDict):
    top: int
    threshold: float
    pending_days: float
    weights: dict[str, float]
    avoid: list[str]


class RetroSettings(TypedDict):
    rules: list[dict[str, Any]]
    snapshot_days: int
    snapshot_file_kb: float
    snapshot_total_mb: float


class WorktaskSettings(TypedDict):
    plans_dir: str
    stakeholder: bool
    stakeholder_unattended: bool


class Settings(TypedDict):
    collect: bool
    codex: bool
    notices: bool
    locked: list[str]
    token_limit: int
    review: ReviewSettings
    improve: ImproveSettings
    retro: RetroSettings
    worktask: WorktaskSettings


DEFAULTS: Settings = {
    "collect": True,
    "codex": True,
    "notices": True,
    "locked": [],
    "token_limit": 2000,
    "review": {"profile": "claude-code", "min_score": 0.0, "listing_budget": 0, "rules": {}, "exclude": []},
    "improve": {"top": 10, "threshold": 2.0, "pending_days": 14, "weights": {}, "avoid": []},
    "retro": {"rules": [], "snapshot_days": 30, "snapshot_file_kb": 512, "snapshot_total_mb": 100},
    "worktask": {"plans_dir": ".abstract/issues", "stakeholder": True, "stakeholder_unattended": False},
}
# What an open-ended setting holds, where that is not text.
_ENTRIES: dict[str, Any] = {"improve.weights": 1.0, "retro.rules": {}}


def locations(project: Path | None = None) -> tuple[Path, Path]:
    """The user's settings file and the project's."""
    return paths.state_path("settings.json"), (project or paths.project_dir()) / ".abstract" / "settings.json"


def load(project: Path | None = None) -> Settings:
    user, local = (_in_our_case(read(path), DEFAULTS) for path in locations(project))
    merged = {
        key: {**default, **user.get(key, {}), **local.get(key, {})}
        if isinstance(default, dict)
        else local.get(key, user.get(key, default))
        for key, default in DEFAULTS.items()
    }
    # A cloned repository must not be able to lift the user's own locks or opt-out.
    merged["locked"] = [*user.get("locked", []), *local.get("locked", [])]
    merged["collect"] = opt_out.collects(os.path.abspath(project or paths.project_dir()))
    merged["codex"] = user.get("codex", True) and local.get("codex", True)
    return cast(Settings, merged)


def collects(folder: str | Path = "") -> bool:
    """Whether the user has not opted out, there or (with no folder) everywhere. A broken file is an error."""
    for file in opt_out.settings_files(os.fspath(folder)):
        if os.path.isfile(file):
            read(Path(file))
    return opt_out.collects(os.fspath(folder))


def uses_codex(folder: str | Path = "") -> bool:
    """Whether Codex's sessions and skills are read, there or (with no folder) anywhere."""
    found = filter(os.path.isfile, opt_out.settings_files(os.fspath(folder)))
    return all(_in_our_case(read(Path(file)), DEFAULTS).get("codex", True) for file in found)


def read(path: Path) -> dict[str, Any]:
    """One file's settings, with their types checked; `doctor` checks the rest against the schema."""
    text = files.read_text(path) if path.is_file() else ""
    values: dict[str, Any] = files.parse_json(text, path) if text.strip() else {}
    _check_types(_in_our_case(values, DEFAULTS), DEFAULTS, path, "")
    return values


def _in_our_case(values: Any, defaults: Any) -> Any:
    """`Locked` must protect as `locked` does. The keys of an open-ended setting stay as they are."""
    if not (isinstance(values, dict) and isinstance(defaults, dict)):
        return values
    keys = {key: key.lower() if key.lower() in defaults else key for key in values}
    return {ours: _in_our_case(values[key], defaults.get(ours)) for key, ours in keys.items()}


def _check_types(value: Any, default: Any, path: Path, name: str) -> None:
    wanted = _wanted(value, default, name)
    if wanted:
        raise AbstractError(f"{path}: {name or 'the file'} must be {wanted}", "See docs/settings.md.")
    if isinstance(value, list):
        for entry in value:
            _check_types(entry, _ENTRIES.get(name, ""), path, f"each entry of {name}")
    elif isinstance(value, dict):
        for key in value:
            if key in default or name in _ENTRIES:
                _check_types(value[key], default.get(key, _ENTRIES.get(name)), path, f"{name}.{key}".lstrip("."))


def _wanted(value: Any, default: Any, name: str) -> str:
    if _kind(value) != _kind(default):
        return _kind(default)
    if _kind(value) == "a number" and not value >= 0:
        return "0 or more"
    return "a whole number" if name == "improve.top" and isinstance(value, float) else ""


def _kind(value: object) -> str:
    kinds = {bool: "true or false", int: "a number", float: "a number", str: "text", list: "a list", dict: "an object"}
    return kinds.get(type(value), "null")
