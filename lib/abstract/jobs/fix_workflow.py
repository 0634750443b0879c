"""Find what went wrong with the skills of one session, and draft a plan for each.

It takes the current session, or else the latest in which a skill ran. With --words, what you say of a
skill becomes evidence, and is matched to its latest run. No skill is changed.
"""

from __future__ import annotations

import argparse
import os
import sqlite3
from pathlib import Path

from abstract import files, paths, store, terminal
from abstract.audit import choice, complaints
from abstract.audit.transcripts import Transcripts
from abstract.errors import AbstractError
from abstract.improve.ranking import rank, session_choice
from abstract.improve.ranking.rank import Query
from abstract.improve.skill_runs import SkillRuns
from abstract.jobs import _options, _ranked
from abstract.runs import catch_up
from abstract.runs.records import Run
from abstract.runs.stored import audits, history

EXAMPLE = "--focus skills"

_KINDS = {"skills": "skill", "agents": "agent", "commands": "command", "all": None}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--session", metavar="ID", help="this session instead; the start of its id is enough")
    add("--focus", choices=_KINDS, default="all", help="only this kind (all)")
    add("--words", metavar="FILE", help="what went wrong or what to change, in your words; - for standard input")
    _options.add_skill(parser)
    _ranked.add_output_options(parser)


def run(args: argparse.Namespace) -> int:
    words = "" if not args.words else files.read_stdin() if args.words == "-" else files.read_text(Path(args.words))
    with store.connect() as db:
        read = catch_up.catch_up(db)
        current = os.environ.get("CLAUDE_CODE_SESSION_ID", "")
        session = session_choice.choose(history.load(db), args.session, current, paths.main_project())
        query = Query(skill=args.skill, days=0, top=0, threshold=0, session=session or "none", kind=_KINDS[args.focus])
        subject, meant = _meant(db, words, query) if words.strip() else (None, None)
        if subject:
            session, query = meant and meant.session, query._replace(skill=subject.name, session=None)
            if not args.dry_run:
                complaints.record(db, subject, words, meant)
        found, doubtful = _ranked.ranked(db, query, args.dry_run)
        found = found.of(subject) if subject else found
        transcripts, covered = Transcripts(), audits.covered(db)
        if subject:
            candidates = [choice.of(db, found, subject, transcripts, covered)]
        else:
            candidates = choice.most_worth_reading(db, found, transcripts)
    to_improve = []
    for each in [each for each in candidates if each.is_the_users or each.plan][: _ranked.MOST_BRIEFS]:
        first = meant if subject else each.unread[-1] if each.unread else None
        first = first if first and transcripts.holds(first) else None
        to_improve += _ranked.briefs([each], (), 0, first=first) if each.plan or each.unread or first else []
    catch_up.show_skipped(read)
    why = "No script sees a fault that a skill's text explains." if session else "No session has run a skill yet."
    why = "" if found.opportunities else _ranked.ALL_WAITING if found.deferred else why
    if args.json:
        extras = {"skipped": read.skipped, "session": session}
        terminal.print_json({**_ranked.as_json(found, doubtful, why, to_improve), **extras})
    else:
        _ranked.show(found, f"in session {session}" if session and not subject else "on record", why, to_improve)
        wider = f"look at all sessions: {terminal.command('improve_skills')}"
        if to_improve:
            wider = f"{_ranked.by_the_agent('read the runs', 'fix-workflow')}, or {wider}"
        terminal.next_step(wider if why else _ranked.next_step(found, "fix-workflow"))
    return 0


def _meant(db: sqlite3.Connection, words: str, query: Query) -> tuple[SkillRuns, Run | None]:
    """The skill that is given or that the words name, or else the one that ran last; and its likeliest run."""
    everyone = rank.subjects(db, query._replace(session=None))
    subject = complaints.subject_of(words, everyone, query.session, is_given=bool(query.skill))
    if not subject:
        raise AbstractError("these words name no skill, and none has run", "Name it with --skill.")
    return subject, complaints.likeliest_run(subject, query.session)
