"""The three third-party packages: imported when first needed, and installed privately if missing."""

from __future__ import annotations

import importlib
import importlib.util
import os
import sys
from pathlib import Path
from typing import Any

from abstract import paths, terminal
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


def require(module: str) -> Any:
    """Import `yaml`, `jsonschema` or `git`."""
    if module not in sys.modules and not _importable(module):
        folder = _folder(module)
        if not folder.is_dir():
            _install(module, folder)
        sys.path.insert(0, str(folder))
        importlib.invalidate_caches()
    return importlib.import_module(module)


def available(module: str) -> bool:
    """Whether `require` would succeed without installing."""
    return _importable(module) or _folder(module).is_dir()


def install_command(module: str) -> str:
    import shlex

    return shlex.join(_installer(module, _folder(module)))


def _importable(module: str) -> bool:
    spec = importlib.util.find_spec(module)
    return spec is not None and spec.origin is not None  # a stray folder called `git` has no origin


def _folder(module: str) -> Path:
    """Keyed by ABI and pins, since compiled code serves one Python only."""
    import zlib
    from importlib.machinery import EXTENSION_SUFFIXES

    key = zlib.crc32(" ".join([*PINS[module], EXTENSION_SUFFIXES[0], sys.platform]).encode())
    return paths.config_dir() / "abstract" / "packages" / f"{module}-{sys.implementation.cache_tag}-{key:08x}"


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
    cure = f"Run: {install_command(module)}"
    if os.environ.get("ABSTRACT_NO_INSTALL") == "1":
        raise AbstractError(f"this job needs {package}, and ABSTRACT_NO_INSTALL is set", cure)
    terminal.notice(f"installing {package} into {paths.shorten(folder.parent)} (once)")
    with tempfile.TemporaryDirectory(dir=paths.state_dir("packages")) as scratch:
        staged = Path(scratch, "staged")
        installer = _installer(module, staged)
        environment = {"PIP_RETRIES": "1", **os.environ, "PIP_USER": "0", "PIP_REQUIRE_VIRTUALENV": "0"}
        if installer[0] != "uv" and not _importable("pip"):
            # A venv may have no pip of its own, yet can make another that has.
            subprocess.run([sys.executable, "-m", "venv", f"{scratch}/pip"], capture_output=True)
            borrowed = Path(scratch, "pip", "Scripts" if os.name == "nt" else "bin", Path(sys.executable).name)
            installer[0] = str(borrowed) if borrowed.exists() else sys.executable
        # Run from the scratch folder, so that the project's own files cannot stand in for pip or configure uv.
        result = subprocess.run(
            installer, cwd=scratch, env=environment, stdin=subprocess.DEVNULL, capture_output=True, errors="replace"
        )
        if result.returncode:
            reason = (result.stderr.strip().splitlines() or ["no reason given"])[-1].strip()
            if "No module named pip" in reason:
                cure = f"Install uv or pip, then run: {install_command(module)}"
            raise AbstractError(f"could not install {package} ({reason})", cure)
        try:
            staged.rename(folder)
        except OSError:
            if not folder.is_dir():  # otherwise another process got there first
                raise
