"""The three third-party packages: imported when first needed, and installed privately if missing."""

from __future__ import annotations

import importlib
import importlib.util
import os
import re
import sys
from pathlib import Path
from typing import Any

from abstract import paths, sandbox, terminal
from abstract.errors import AbstractError

# Each pin has a wheel for the Pythons that get it, so no compiler is needed.
_OLD = sys.version_info < (3, 11)
_TYPING = "typing-extensions==4.16.0"
PINS = {
    "yaml": ("PyYAML==6.0.3" if _OLD else "PyYAML==6.0.5",),
    "jsonschema": (
        "jsonschema==4.25.1",
        "jsonschema-specifications==2025.9.1",
        "referencing==0.36.2",
        "rpds-py==0.27.1" if _OLD else "rpds-py==2026.9.1",
        "attrs==26.1.0",
        _TYPING,
    ),
    "git": ("GitPython==3.2.1", "gitdb==4.0.12", "smmap==5.0.3", _TYPING),
}
_OLDEST = {"yaml": (5, 1), "jsonschema": (4,), "git": (3, 1, 30)}  # of the user's own copy; else ours is used
_NO_INSTALLER = "Install uv, or pip for this Python (on Debian and Ubuntu, the package python3-pip), and try again."


def require(module: str) -> Any:
    """Import `yaml`, `jsonschema` or `git`."""
    if module not in sys.modules and not _is_usable(module):
        folder = _folder(module)
        if not folder.is_dir() and sandbox.confines():
            folder = paths.state_dir("packages") / folder.name
        if not folder.is_dir():
            _install(module, folder)
        sys.path.insert(0, str(folder))
        importlib.invalidate_caches()
    return importlib.import_module(module)


def available(module: str) -> bool:
    """Whether `require` would succeed without installing."""
    return _is_usable(module) or _folder(module).is_dir()


def install_command(module: str) -> str:
    import shlex

    installer = _installer(module, _folder(module))
    if installer[0] == "uv" or _importable("pip"):
        return shlex.join(installer)
    lender = _folder(module).with_name("pip")
    return " && ".join(
        map(shlex.join, ([sys.executable, "-m", "venv", str(lender)], [_python_in(lender), *installer[1:]]))
    )


def cure(module: str) -> str:
    import shutil

    can_install = shutil.which("uv") or _importable("pip") or _importable("ensurepip")
    where = "Claude Code's sandbox is on, so use a terminal of your own. " * sandbox.confines()
    return f"{where}Run: {install_command(module)}" if can_install else _NO_INSTALLER


def _is_usable(module: str) -> bool:
    """By the name of the metadata folder beside it, since `importlib.metadata` is slow to load."""
    spec = importlib.util.find_spec(module)
    if spec is None or spec.origin is None or not os.path.isdir(site := Path(spec.origin).parent.parent):
        return False
    named = re.compile(rf"{PINS[module][0].partition('==')[0]}-(\d+(?:\.\d+)*).*-info", re.IGNORECASE)
    versions = (found[1] for found in map(named.fullmatch, os.listdir(site)) if found)
    return any(tuple(map(int, version.split("."))) >= _OLDEST[module] for version in versions)


def _python_in(venv: Path) -> str:
    return str(venv / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))


def _importable(module: str) -> bool:
    spec = importlib.util.find_spec(module)
    return spec is not None and spec.origin is not None  # a stray folder called `git` has no origin


def _folder(module: str) -> Path:
    """Keyed by ABI and pins, since compiled code serves one Python only."""
    import zlib
    from importlib.machinery import EXTENSION_SUFFIXES

    key = zlib.crc32(" ".join([*PINS[module], EXTENSION_SUFFIXES[0], sys.platform]).encode())
    return paths.state_path("packages", f"{module}-{sys.implementation.cache_tag}-{key:08x}")


def _installer(module: str, target: Path) -> list[str]:
    import shutil

    if shutil.which("uv"):
        program = ["uv", "pip", "install", "--python", sys.executable]
    else:
        program = [sys.executable, "-m", "pip", "install"]
    return [*program, "--quiet", "--no-deps", "--target", str(target), *PINS[module]]


def _install(module: str, folder: Path) -> None:
    import subprocess
    import tempfile

    package = PINS[module][0].replace("==", " ")
    if os.environ.get("ABSTRACT_NO_INSTALL") == "1":
        raise AbstractError(f"this job needs {package}, and ABSTRACT_NO_INSTALL is set", cure(module))
    terminal.notice(f"installing {package} into {paths.shorten(folder.parent)} (once)")
    with tempfile.TemporaryDirectory(dir=paths.state_dir("packages")) as scratch:
        staged = Path(scratch, "staged")
        installer = _installer(module, staged)
        environment = {"PIP_RETRIES": "1", **os.environ, "PIP_USER": "0", "PIP_REQUIRE_VIRTUALENV": "0"}
        environment.update({"UV_NO_CACHE": "1"} if sandbox.is_on() else {})  # where its cache is read-only
        if installer[0] != "uv" and not _importable("pip"):
            # A venv may have no pip of its own, yet can make another that has.
            subprocess.run([sys.executable, "-m", "venv", f"{scratch}/pip"], capture_output=True)
            borrowed = _python_in(Path(scratch, "pip"))
            installer[0] = borrowed if os.path.exists(borrowed) else sys.executable
        # Run from the scratch folder, so that the project's own files cannot stand in for pip or configure uv.
        result = subprocess.run(
            installer, cwd=scratch, env=environment, stdin=subprocess.DEVNULL, capture_output=True, errors="replace"
        )
        if result.returncode:
            reason = (result.stderr.strip().splitlines() or ["no reason given"])[-1].strip()
            advice = _NO_INSTALLER if "No module named pip" in reason else cure(module)
            raise AbstractError(f"could not install {package} ({reason})", advice)
        try:
            staged.rename(folder)
        except OSError:
            if not folder.is_dir():  # otherwise another process got there first
                raise
