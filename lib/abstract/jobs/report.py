"""Write the health of your skills as one HTML page that works offline.

It says what to fix next and what earlier changes achieved, and shows each
skill's text with how often each step is followed. It quotes skills, prompts
and errors, with secrets redacted, so read it before you share it.
"""

from __future__ import annotations

import argparse
import os
from pathlib import Path

from abstract import files, owned, paths, store, terminal
from abstract.curate import intake
from abstract.errors import AbstractError
from abstract.jobs import _options
from abstract.markup import one_line
from abstract.report import page, survey
from abstract.retro import new_edits
from abstract.runs import catch_up
from abstract.terminal import plural

EXAMPLE = "--days 0 --out skills.html --open"

_NAME = "report.html"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    _options.add_days(parser)
    parser.add_argument("--out", metavar="FILE", help=f"where to write it (~/.claude/abstract/reports/{_NAME})")
    parser.add_argument("--open", action="store_true", help="show it in the default browser")


def run(args: argparse.Namespace) -> int:
    path = _destination(args.out)
    with store.connect() as db:
        read = catch_up.catch_up(db)
        with store.derived(db):
            intake.catch_up(db)
            new_edits.find(db)
        data = survey.gather(db, args.days, read)
    catch_up.show_skipped(read)
    if args.out:
        owned.write(path, page.render(data), page.PAGE)
    else:
        files.write_atomic(path, page.render(data))
    skills, first = data["skills"], data["next"]
    period = _options.period(args.days)
    runs = plural(sum(skill["runs"] for skill in skills), "run")
    print(f"Wrote {one_line(paths.shorten(path))}: {plural(len(skills), 'skill')} and {runs} {period}.")
    if data["regressions"]:
        print(f"{plural(len(data['regressions']), 'change')} made things worse.")
    if first:
        top = next((each for each in first if each["command"]), first[0])
        name = one_line(skills[top["skill"]]["name"])
        lead = f"Fix {name} first" if top["command"] else f"{name} stands out most, but has no file here to change"
        print(f"{lead}. {top['title']} ({top['metric']}).")
    elif declined := data["declined"].total:
        print(f"Nothing new to fix: you declined {plural(declined, 'item')}.")
    elif data["older"]:
        print(f"--days 0 adds {plural(data['older'], 'older run')}.")
    if args.open and _opened(path):
        terminal.next_step(terminal.command("improve_skills", "--days", args.days))
    else:
        terminal.next_step(f"open {path.as_uri()}")
    return 0


def _destination(given: str | None) -> Path:
    if given is None:
        return paths.state_dir("reports") / _NAME
    if not given:
        raise AbstractError("--out is empty", "Give a file, or leave it out.")
    path = Path(os.path.abspath(os.path.expanduser(given)))
    path = path / _NAME if path.is_dir() or given.endswith(("/", os.sep)) else path
    owned.check(path, page.PAGE)
    return path


def _opened(path: Path) -> bool:
    import webbrowser

    if webbrowser.open(path.as_uri()):
        return True
    terminal.notice("no browser could be started.")
    return False
