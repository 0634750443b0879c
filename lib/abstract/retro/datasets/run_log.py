"""The run log and its siblings under `.context/logs/`."""

from __future__ import annotations

import os
from collections.abc import Iterable
from datetime import datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from abstract import clock, files, markup, owned, redaction
from abstract.errors import AbstractError
from abstract.retro.datasets import labels, tsv

ANSWER = ".answer.json"
_OUR_LOGS = "/.gitignore\n/self-improve-*\n/proposal*\n/*.answer.json\n"


class Discard(NamedTuple):
    path: str
    reason: str


def context_dir(project: Path) -> Path:
    """`.context/`, with our files in it ignored by git. A cloned project must not lead our writes away by a link."""
    folder = project / ".context"
    for path in (folder, folder / "logs", folder / "logs/audit.jsonl", folder / "learnings.md", folder / "abstract"):
        if project.resolve() not in path.resolve().parents:
            raise AbstractError(f"{path} is a link that leads out of the project", "Remove the link.")
    if not owned.make_ignored(folder) and not owned.make_ignored(folder / "logs"):  # the folder was in use before
        marker = folder / "logs/.gitignore"
        if not os.path.lexists(marker):
            files.write_atomic(marker, _OUR_LOGS)
    (folder / "logs").mkdir(exist_ok=True)
    return folder


def name_at(moment: datetime) -> str:
    return f"self-improve-{moment:%Y%m%d-%H%M%S}"


def location(project: Path, run: str) -> Path:
    return context_dir(project) / "logs" / f"{run}.log"


def claim(project: Path) -> Path:
    """A new, empty log. Runs within one second take the next free one, so that the names keep their form."""
    logs, moment = context_dir(project) / "logs", clock.now()
    while True:
        log = logs / f"{name_at(moment)}.log"
        try:
            log.touch(exist_ok=False)
        except FileExistsError:
            moment += timedelta(seconds=1)
        else:
            return log


def header(baseline: str, head: str) -> str:
    return (
        f"# Self-Improvement Run Log\n\n**Generated:** {labels.now()}\n"
        f"**Baseline SHA:** {baseline or 'none'}\n**Head:** {head or 'none'} (+ working tree)\n"
    )


def section(title: str, lines: Iterable[str]) -> str:
    return "".join([f"\n## {title}\n", *(f"{line}\n" for line in lines)])


def discards(rows: Iterable[Discard]) -> str:
    lines = (f"- DISCARD {tsv.quote(path)}  reason: {tsv.quote(reason)}" for path, reason in rows)
    return section("Out-of-Context Discards", lines)


def result(word: str, detail: str = "") -> str:
    return f"\nResult: {word}\n" + (f"{markup.one_line(redaction.redact(detail))}\n" if detail else "")


def add(log: Path, *parts: str) -> None:
    log.parent.mkdir(parents=True, exist_ok=True)
    with open(log, "a", encoding="utf-8", errors="backslashreplace", newline="\n") as file:
        file.write("".join(parts))
