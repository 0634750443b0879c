"""What `improve_skills` and `fix_workflow` share: rank, draft and show."""

from __future__ import annotations

import argparse
import sqlite3

from abstract import terminal
from abstract.improve import opportunity
from abstract.improve.drafting import drafts
from abstract.improve.ranking import display, rank
from abstract.improve.ranking.rank import Query, Ranking
from abstract.jobs import _options
from abstract.plan import reader
from abstract.retro import new_edits, stored_edits
from abstract.runs import marks

ALL_WAITING = "Everything found is waiting, for the reasons below."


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


def as_json(found: Ranking, doubtful: int, message: str) -> dict[str, object]:
    return {
        "opportunities": [opportunity.as_json(each) for each in found.opportunities],
        "deferred": [opportunity.as_json(each) for each in found.deferred],
        "skills": len(found.subjects),
        "runs": sum(len(subject.runs) for subject in found.subjects),
        "doubtful_corrections": doubtful,
        "message": message or None,
    }


def show(found: Ranking, period: str, doubtful: int, nothing: str) -> None:
    blocks = [display.scope(found, period), nothing or display.opportunities(found.opportunities)]
    blocks += [display.deferred(found)] if found.deferred else []
    if doubtful:
        blocks.append(
            f"Not counted: {terminal.plural(doubtful, 'remark')} that may or may not be a correction. "
            "/abstract:improve-skills settles them."
        )
    print("\n\n".join(blocks))


def next_step(found: Ranking) -> str:
    if plans := dict.fromkeys(each.plan for each in found.opportunities if each.plan):
        ready = next((plan for plan in plans if any(item.applicable for item in reader.read(plan).items)), None)
        preview = f", or preview: {terminal.command('apply_plan', ready)}" if ready else "."
        return f"have the edits drafted with /abstract:improve-skills{preview}"
    if any(each.path for each in found.opportunities):
        return "run it again without --dry-run to get draft plans."
    return f"give the folder that holds these skills: {terminal.command('improve_skills', 'PATH')}"
