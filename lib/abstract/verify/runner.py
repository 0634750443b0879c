"""Run one case on each copy, through `claude plugin eval`."""

from __future__ import annotations

import contextlib
import os
import shutil
import subprocess
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from abstract import files
from abstract.errors import UnreadableFile
from abstract.hosts.claude import tools
from abstract.verify import places, results, staging
from abstract.verify.results import Arm
from abstract.verify.suite import SuiteCase

_GRACE_SECONDS = 120  # for each run's start and its judges
_LARGEST_REPORT = 2**28  # it quotes whole traces


class TrialOptions(NamedTuple):
    max_cost: float
    runs: int | None = None  # else each case's own
    model: str | None = None
    allow_tools: Sequence[str] = ()
    scaffold: bool = False
    reports: Path | None = None

    def runs_of(self, entry: SuiteCase) -> int:
        return self.runs or entry.runs


def find_claude() -> str | None:
    """Inside a session, Claude Code says where it is even if it is not on the path."""
    return shutil.which("claude") or shutil.which(os.environ.get("CLAUDE_CODE_EXECPATH") or "claude")


def obstacle(entry: SuiteCase, options: TrialOptions) -> str:
    """Run without what it asks for, a case would fail on both texts and pass for "the same"."""
    granted = {tools.SHELL, *options.allow_tools}  # the host runs Bash in a sandbox or not at all
    if missing := [tool for tool in entry.gated if not {tool, tool.partition("(")[0]} & granted]:
        return f"it asks for {', '.join(missing)}; grant that with --allow-tools"
    if entry.scaffolded and not options.scaffold:
        return "it has a scaffold script; allow that with --scaffold"
    return entry.obstacle


def run(claude: str, copies: Sequence[Path], entry: SuiteCase, budget: float, options: TrialOptions) -> list[Arm]:
    """The copies run at the same time, so that they meet the same service, and share the budget evenly."""
    runs = options.runs_of(entry)
    deadline = time.monotonic() + runs * (entry.timeout + _GRACE_SECONDS)
    share = budget / len(copies)
    with contextlib.ExitStack() as stack:
        started = [stack.enter_context(_started(claude, copy, entry, share, options)) for copy in copies]
        return [_finished(process, copy, runs, deadline, share) for process, copy in zip(started, copies)]


@contextlib.contextmanager
def _started(
    claude: str, copy: Path, entry: SuiteCase, cap: float, options: TrialOptions
) -> Iterator[subprocess.Popen[bytes]]:
    staging.set_case(copy, entry)
    _report(copy).unlink(missing_ok=True)
    # The copy is of the user's own skill, in a folder that the host has never been asked to trust.
    command = [claude, "plugin", "eval", str(copy), "--no-publish", "--trust-plugin", "--ablation", "none"]
    command += ["--eval-dir", places.EVALS, "--json", str(_report(copy)), "--max-cost-usd", f"{max(cap, 1e-6):.6f}"]
    command += ["--runs", str(options.runs)] if options.runs else []
    command += [f"--model={options.model}"] if options.model else []
    command += ["--scaffold"] if options.scaffold else []
    if options.reports:
        command += ["--output-dir", str(_unused(options.reports / places.slug(entry.name) / copy.parent.name))]
    command += ["--allow-tools", *entry.gated] if entry.gated else []
    with open(_log(copy), "wb") as log:
        process = subprocess.Popen(
            command, cwd=copy.parent, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=log
        )
    try:
        yield process
    finally:
        process.terminate()  # or it would go on spending after we are interrupted
        try:
            process.wait(_GRACE_SECONDS / 10)
        except subprocess.TimeoutExpired:
            process.kill()


def _finished(process: subprocess.Popen[bytes], copy: Path, runs: int, deadline: float, cap: float) -> Arm:
    try:
        process.wait(max(deadline - time.monotonic(), 0))
    except subprocess.TimeoutExpired:
        return results.unmeasured("`claude plugin eval` did not end in time", cap)  # it may have spent all that
    said = _log(copy).read_text("utf-8", "replace").strip()
    complaint = said.replace(f"{copy}{os.sep}", "").partition("\n")[0].lstrip("✗⚠ ")
    try:
        report = files.read_json(_report(copy), _LARGEST_REPORT)
    except UnreadableFile:
        return results.unmeasured(f"`claude plugin eval` gave no report: {complaint or f'exit {process.returncode}'}")
    return results.read(report, copy, runs, complaint)


def _report(copy: Path) -> Path:
    return copy.parent / "report.json"


def _log(copy: Path) -> Path:
    return copy.parent / "stderr.log"


def _unused(folder: Path) -> Path:
    number, candidate = 1, folder
    while candidate.exists():
        number += 1
        candidate = folder.with_name(f"{folder.name}-{number}")
    return candidate


Options = TrialOptions  # its name in 0.1.0
