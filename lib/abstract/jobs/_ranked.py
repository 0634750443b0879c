"""What `improve_skills` and `fix_workflow` share: rank, draft and show."""

from __future__ import annotations

import argparse
import sqlite3
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from abstract import terminal
from abstract.audit.choice import Candidate
from abstract.improve import opportunity
from abstract.improve.drafting import drafts
from abstract.improve.ranking import display, rank
from abstract.improve.ranking.rank import Query, Ranking
from abstract.jobs import _options
from abstract.markup import one_line
from abstract.plan import reader
from abstract.retro import new_edits, stored_edits
from abstract.runs import marks
from abstract.runs.records import Run

MOST_BRIEFS = 3
ALL_WAITING = "Everything found is waiting, for the reasons below."


class Brief(NamedTuple):
    """What an agent is given to improve one skill."""

    skill: str
    why: str
    start: str


def add_output_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--dry-run", action="store_true", help="write no draft plans")
    _options.add_json(parser)


def ranked(db: sqlite3.Connection, query: Query, dry_run: bool) -> tuple[Ranking, int]:
    """The ranking, and how many doubtful corrections wait for an answer."""
    if not query.session:
        new_edits.find(db)
    found = rank.survey(db, query, () if query.session else stored_edits.evidence(db, query.days))
    doubtful = sum(mark.kind == marks.DOUBTFUL for each in found.subjects for run in each.runs for mark in run.marks)
    return found if dry_run else drafts.write_all(found), doubtful


def briefs(
    candidates: Sequence[Candidate], paths: Sequence[Path], days: int, again: bool = False, first: Run | None = None
) -> list[Brief]:
    """For each skill, the command with which an agent begins: an audit if there are runs to read, else the evidence."""
    found = []
    for each in candidates:
        name = each.subject.name
        own = first if first and any(run.id == first.id for run in each.subject.runs) else None
        flags = [*["--again"] * again, *(["--first", own.id[:8]] if own else [])]
        where = [each.subject.path] if each.has_namesake and each.subject.path else paths
        audit = terminal.command("audit", *where, "--skill", name, "--days", days, *flags)
        start = audit if each.unread or own else terminal.command("show_evidence", each.plan)
        why = terminal.plural(len(each.unread), "new run") if each.unread or own else "no new run"
        found.append(Brief(name, why, start))
    return found


def as_json(found: Ranking, doubtful: int, message: str, to_improve: Sequence[Brief]) -> dict[str, object]:
    return {
        "opportunities": [opportunity.as_json(each) for each in found.opportunities],
        "deferred": [opportunity.as_json(each) for each in found.deferred],
        "skills": len(found.subjects),
        "runs": sum(len(subject.runs) for subject in found.subjects),
        "doubtful_corrections": doubtful,
        "message": message or None,
        "to_improve": [each._asdict() for each in to_improve],
    }


def _entries(found: Ranking) -> str:
    blocks = [display.opportunities(found.opportunities), display.deferred(found) if found.deferred else ""]
    return "\n\n".join(filter(None, blocks))


def show(found: Ranking, period: str, nothing: str, to_improve: Sequence[Brief]) -> None:
    lines = [f"- {one_line(each.skill)} ({each.why})\n  start: {each.start}" for each in to_improve]
    chosen = "\n".join(["To read first (an audit also settles remarks that may be corrections):", *lines])
    print("\n\n".join(filter(None, [display.scope(found, period), nothing, _entries(found), chosen * bool(lines)])))


def by_the_agent(work: str, slash_command: str) -> str:
    """True both for a person at a shell and for the model, which is inside that command already."""
    return f"have the skill-improver agent {work} (/abstract:{slash_command} starts it)"


def next_step(found: Ranking, slash_command: str) -> str:
    if plans := dict.fromkeys(each.plan for each in found.opportunities if each.plan):
        ready = next((plan for plan in plans if any(item.applicable for item in reader.read(plan).items)), None)
        preview = f", or preview: {terminal.command('apply_plan', ready)}" if ready else "."
        return f"{by_the_agent('draft the edits', slash_command)}{preview}"
    if any(each.path for each in found.opportunities):
        return "run it again without --dry-run to get draft plans."
    return f"give the folder that holds these skills: {terminal.command('improve_skills', 'PATH')}"
