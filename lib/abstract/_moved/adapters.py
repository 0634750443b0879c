"""What 0.1.0 offered in a shape that the library no longer has, rebuilt on what replaced it."""

from __future__ import annotations

import sqlite3
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

from abstract import git
from abstract.evidence import Evidence, Signature
from abstract.hosts import registry
from abstract.hosts.claude import tools
from abstract.improve.opportunity import Opportunity
from abstract.improve.ranking import rank
from abstract.improve.ranking.sources import review_findings, user_edits
from abstract.improve.skill_runs import SkillRuns
from abstract.improve.unused import IdleSkill
from abstract.retro.stored_edits import StoredEdit
from abstract.runs import faults, split, usage
from abstract.runs.records import Mark, Run, Trace
from abstract.session import Call, Status

REFERENCE_LIMIT = 200_000


class Transcript(NamedTuple):
    traces: list[Trace]
    cwd: str
    host: str
    skipped: Counter[str]


class Fault(NamedTuple):
    kind: str
    signature: str
    summary: str
    runs: tuple[str, ...]
    file: Path | None
    line: int | None
    quote: str
    call: str
    fix: str


def read(path: str) -> Transcript:
    session = registry.read(path, "runs")
    return Transcript(split.traces(session), session.cwd, session.host_version, session.skipped)


def traces(session_file: Path) -> list[Trace]:
    return read(str(session_file)).traces


def call(
    tool: str,
    input: dict[str, Any],
    status: Status,
    output: str,
    duration_ms: int = 0,
    started: str = "",
    timed: bool = False,
) -> Call:
    return tools.call(tool, input, started)._replace(status=status, output=output, duration_ms=duration_ms, timed=timed)


def describe(call: Call) -> str:
    return call.subject


def line_digests(mark: Mark) -> list[str]:
    return list(mark.line_digests)


def evidence_id(signature: str) -> str:
    return Signature(signature).id


def address(signature: str) -> str:
    return Signature(signature).address


def fault_tag(signature: str) -> str:
    return Signature(signature).tag


def sealed(signature: str) -> str:
    return Signature(signature).sealed


def find_faults(runs: Iterable[Run], file: Path | None) -> list[Fault]:
    return list(map(_fault, faults.find(runs, file)))


def slow_commands(runs: Iterable[Run], file: Path | None) -> list[Fault]:
    return list(map(_fault, faults.find_slow(runs, file)))


def survey(db: sqlite3.Connection, query: rank.Query, edits: Sequence[StoredEdit] = ()) -> rank.Ranking:
    return rank.survey(db, query, [StoredEdit.as_evidence(edit) for edit in edits])


def edit_opportunities(skill: str, edits: Sequence[StoredEdit], answered: dict[str, str]) -> list[Opportunity]:
    return user_edits.find(skill, [StoredEdit.as_evidence(edit) for edit in edits], answered)


def of_disuse(subject: SkillRuns) -> list[Opportunity]:
    if not (component := subject.component):
        return []
    idle = (IdleSkill(component, cost.characters, cost.tokens, 0) for cost in usage.never_used([], [component]))
    return list(map(review_findings.of_idle_skill, idle))


def start_git(root: Path, *arguments: str) -> Callable[[], git.Result]:
    return ThreadPoolExecutor(1).submit(git.run, root, *arguments).result


def _fault(each: Evidence) -> Fault:
    texts = (each.quote or "", each.call or "", each.fix or "")
    return Fault(
        each.kind, each.signature, each.summary, each.runs, Path(each.file) if each.file else None, each.line, *texts
    )
