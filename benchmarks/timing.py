"""Time commands side by side, in a scratch home, so that a figure is a ratio within one run."""

from __future__ import annotations

import contextlib
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[1]
IDLE_PYTHON = (sys.executable, "-c", "pass")


class Ratio(NamedTuple):
    """`ours` over `theirs`, both in `unit`, is meant to be at most `target`."""

    what: str
    ours: float
    peer: str
    theirs: float
    target: float
    unit: str = "s"


class Command(NamedTuple):
    """`before` runs untimed ahead of each repeat. An exit code outside `codes` spoils the measurement."""

    arguments: Sequence[object]
    env: Mapping[str, str]
    cwd: Path | None = None
    stdin: bytes = b""
    before: Callable[[], object] | None = None
    codes: tuple[int, ...] = (0,)


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # the peak of the largest process


def script(name: str, *arguments: object) -> list[object]:
    return [sys.executable, ROOT / "scripts" / f"{name}.py", *arguments]


@contextlib.contextmanager
def scratch_home() -> Iterator[tuple[Path, dict[str, str]]]:
    """A throwaway home, and an environment that knows no other."""
    folder = tempfile.mkdtemp()
    config = Path(folder, ".claude")
    config.mkdir()
    path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
    try:
        homes = {"HOME": folder, "CLAUDE_CONFIG_DIR": str(config), "CODEX_HOME": os.path.join(folder, ".codex")}
        yield Path(folder), {"PATH": path, "LANG": "C.UTF-8", **homes}
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def compare(*commands: Command, repeats: int = 5) -> list[Cost]:
    """Each command's median cost after one warm-up, taking turns so that noise hits all alike."""
    rounds = [[_once(command) for command in commands] for _ in range(repeats + 1)][1:]
    return [
        Cost(statistics.median(cost.seconds for cost in costs), max(cost.megabytes for cost in costs))
        for costs in zip(*rounds)
    ]


def npm_peer(package: str, version: str) -> Path:
    """Install a peer on first use, and return the `node_modules` that holds it."""
    peers = ROOT / "benchmarks" / "node_modules"
    if not peers.exists():  # a link, since an install from this clone would copy a folder
        cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "abstract-tests")
        (outside := Path(os.environ.get("TEST_TOOLS") or cache, "peers")).mkdir(parents=True, exist_ok=True)
        peers.unlink(missing_ok=True)
        peers.symlink_to(outside)
    prefix = peers.resolve() / f"{package}-{version}"
    if not (prefix / "node_modules" / package).is_dir():
        quiet = ["--no-audit", "--no-fund", "--loglevel=error"]
        subprocess.run(["npm", "install", *quiet, "--prefix", prefix, f"{package}@{version}"], check=True, stdout=2)
    return prefix / "node_modules"


def _once(command: Command) -> Cost:
    if command.before:
        command.before()
    arguments = [str(argument) for argument in command.arguments]
    with tempfile.TemporaryFile() as source, tempfile.TemporaryFile() as output:
        source.write(command.stdin)
        source.seek(0)
        started = time.perf_counter()
        child = subprocess.Popen(
            arguments, cwd=command.cwd, env=command.env, stdin=source, stdout=output, stderr=output
        )
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - started
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode not in command.codes:
            output.seek(0)
            raise RuntimeError(f"{arguments} exited {child.returncode}: {output.read()[-500:]!r}")
    return Cost(seconds, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))
