"""Find what went wrong with the skills of one session, and draft a plan for each.

It takes the current session, or else the latest in which a skill ran. No skill is changed.
"""

from __future__ import annotations

import argparse
import os

from abstract import paths, store, terminal
from abstract.improve.ranking import session_choice
from abstract.improve.ranking.rank import Query
from abstract.jobs import _ranked
from abstract.runs import catch_up
from abstract.runs.stored import history

EXAMPLE = "--focus skills"

_KINDS = {"skills": "skill", "agents": "agent", "commands": "command", "all": None}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--session", metavar="ID", help="this session instead; the start of its id is enough")
    parser.add_argument("--focus", choices=_KINDS, default="all", help="only this kind (all)")
    _ranked.add_output_options(parser)


def run(args: argparse.Namespace) -> int:
    with store.connect() as db:
        read = catch_up.catch_up(db)
        current = os.environ.get("CLAUDE_CODE_SESSION_ID", "")
        session = session_choice.choose(history.load(db), args.session, current, paths.main_project())
        query = Query(days=0, top=0, threshold=0, session=session or "none", kind=_KINDS[args.focus])
        found, doubtful = _ranked.ranked(db, query, args.dry_run)
    catch_up.show_skipped(read)
    why = "Nothing went wrong that a skill's text explains." if session else "No session has run a skill yet."
    why = "" if found.opportunities else _ranked.ALL_WAITING if found.deferred else why
    if args.json:
        terminal.print_json({**_ranked.as_json(found, doubtful, why), "skipped": read.skipped, "session": session})
    else:
        _ranked.show(found, f"in session {session}" if session else "on record", doubtful, why)
        wider = f"look at all sessions: {terminal.command('improve_skills')}"
        terminal.next_step(wider if why else _ranked.next_step(found))
    return 0
