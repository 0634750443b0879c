"""Check a draft for one of curate's candidates, and show its diff. No skill or setting is changed.

The text comes on standard input: a whole SKILL.md for `skill` and `merge`, a file with `paths` for `rule`, the advice
for `check`, and the new words for `description`. `switch-off` takes the names of unused skills, or none for all.
"""

from __future__ import annotations

import argparse

from abstract import files, markup, paths, store, terminal
from abstract.curate import drafts, intake
from abstract.curate.drafted import LibraryDraft
from abstract.errors import AbstractError
from abstract.jobs import _options

EXAMPLE = "skill 3fa9c1d2 --days 0 < SKILL.md"

_LONGEST = 100_000  # bytes


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("form", choices=drafts.FORMS, metavar="FORM", help=", ".join(drafts.FORMS))
    add("names", nargs="*", metavar="ID", help="the candidate, or the skills to switch off")
    _options.add_days(parser)
    add("--skill", default="", metavar="NAME", help="of two that overlap, the one to describe or to keep")
    add("--personal", action="store_true", help="for every project, and not only this one")
    add("--no-cases", action="store_true", help="export no eval cases with a description")


def run(args: argparse.Namespace) -> int:
    takes_text = args.form != drafts.SWITCH_OFF
    if takes_text and len(args.names) != 1:
        raise AbstractError("give one candidate's id", f"`{terminal.command('curate')}` lists them.")
    text = files.unix_newlines(files.read_stdin(_LONGEST)) if takes_text else ""
    if takes_text and args.form != "merge" and not text.strip():
        raise AbstractError("standard input is empty", f"Give the {args.form}'s text there.")
    place = str(paths.project_dir())
    draft = LibraryDraft(args.form, args.names, text, place, args.days, args.skill, args.personal, not args.no_cases)
    with store.connect() as db:
        intake.catch_up(db)
        drafted = drafts.build(db, draft)
        for refusal in drafted.refusals:
            terminal.notice(f"the draft is refused: {markup.one_line(refusal)}")
        if drafted.refusals:
            return 1
        drafts.save(db, draft, drafted.digest)
    print(*drafted.lines(), f"Draft: {drafted.digest}", sep="\n")
    apply = terminal.command("curate_apply", drafted.digest, *["--commit"] * bool(drafted.files), "--yes")
    terminal.next_step(f"nothing is written yet. If the user agrees to this diff: {apply}")
    return 0
