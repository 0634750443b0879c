"""Where things are kept."""

from __future__ import annotations

import os
import sys
from pathlib import Path

from abstract import folders, sandbox

_MADE_AGAIN = ("plans", "reports", "packages")


def config_dir() -> Path:
    """Claude Code's own folder."""
    return Path(folders.config())


def codex_dir() -> Path:
    return Path(folders.codex())


def skills_dir() -> Path:
    """Personal skills, and the observability files that other tools read."""
    return config_dir() / "skills"


def plugins_dir() -> Path:
    """Claude Code's records, clones and copies of plugins."""
    return Path(folders.plugins())


def managed_dir() -> Path:
    """Where an organisation puts settings and skills for everyone on the machine."""
    places = {"darwin": "/Library/Application Support/ClaudeCode", "win32": r"C:\Program Files\ClaudeCode"}
    return Path(places.get(sys.platform, "/etc/claude-code"))


def state_path(*parts: str) -> Path:
    """A place in our private state, to look at: nothing is made."""
    return Path(folders.state(*parts))


def state_dir(*parts: str) -> Path:
    """A folder in our private state, made on first use. In the sandbox, a scratch one for what can be made again."""
    state = state_path()
    if sandbox.confines():
        if not parts or parts[0] not in _MADE_AGAIN:
            return state.joinpath(*parts)
        state = Path(sandbox.scratch())
    state.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder = state.joinpath(*parts)
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def state_dirs(name: str) -> list[Path]:
    """Each such folder that exists, inside the sandbox or outside: one job may make what the next one reads."""
    homes = [state_path(), *map(Path, sandbox.scratches())]
    return [path for home in homes if (path := home / name).is_dir()]


def project_dir(start: Path | None = None) -> Path:
    """The project that `start` is in. The Bash tool gets no CLAUDE_PROJECT_DIR, so look for its marks."""
    if start is None and os.environ.get("CLAUDE_PROJECT_DIR"):
        return Path(os.path.abspath(os.environ["CLAUDE_PROJECT_DIR"]))
    start = Path(os.path.abspath(start or os.getcwd()))
    home = Path(os.path.expanduser("~"))
    for folder in (start, *start.parents):
        if folder == home:  # its .claude is the personal folder, not a project's
            break
        if folders.is_work_tree(folder) or os.path.exists(folder / ".abstract") or _is_meant(folder / ".claude"):
            return folder
    return start


def _is_meant(folder: Path) -> bool:
    """The sandbox makes a `.claude` of placeholders wherever a command runs."""
    if not os.path.isdir(folder / ".cc-writes"):
        return os.path.exists(folder)
    others = (path for path in folder.iterdir() if path.name != ".cc-writes")
    return any(path.is_dir() or (path.is_file() and path.stat().st_size > 0) for path in others)


def main_project(start: Path | None = None) -> Path:
    """What runs are filed under: the work trees of a repository are one project. Write to `project_dir` instead."""
    return project_dir(Path(folders.in_main_tree(os.path.abspath(start or project_dir()))))


def repository_root(path: Path) -> Path | None:
    """The work tree that holds `path`, which need not exist. Needs neither git nor GitPython."""
    root = folders.repository_root(os.fspath(path))
    return Path(root) if root else None


def shorten(path: str | Path) -> str:
    """A path as a person would write it: relative to here, else under `~`."""
    text = os.fspath(path)
    for base, prefix in ((os.getcwd(), ""), (os.path.expanduser("~"), "~" + os.sep)):
        if base != os.sep and text.startswith(base + os.sep):
            return prefix + text[len(base) + 1 :]
    return text
