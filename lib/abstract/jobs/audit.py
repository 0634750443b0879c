"""Print a packet of each skill's text and runs for a model to read, or store the lessons that it drew.

A packet is made from the transcripts, redacted, and not stored. Runs that an audit has covered are not
shown again. With --record, every quote and line is checked, and all is stored or nothing. No skill is changed.
"""

from __future__ import annotations

import argparse
import sqlite3
from pathlib import Path

from abstract import clock, files, sandbox, store, terminal
from abstract.audit import answers, choice, closer_look, packet, recording, texts
from abstract.audit.transcripts import Transcripts
from abstract.errors import AbstractError, Refused
from abstract.improve.drafting import briefing, drafts
from abstract.improve.ranking import display, rank
from abstract.improve.ranking.rank import Query
from abstract.improve.skill_runs import SkillRuns
from abstract.jobs import _options
from abstract.markup import one_line
from abstract.retro import stored_edits
from abstract.runs import catch_up
from abstract.runs.stored import audits
from abstract.terminal import command, plural

EXAMPLE = "--skill release-notes --days 0"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="*", type=Path, metavar="PATH", help="skills to look at instead of the installed ones")
    _options.add_skill(parser)
    add("--top", type=_options.count, default=3, metavar="N", help="the N skills most worth reading; 0 is all (3)")
    _options.add_days(parser)
    add("--again", action="store_true", help="show runs that an audit has covered, too")
    add("--first", metavar="RUN", help="with --skill: put this run in the packet, read or not")
    instead = parser.add_mutually_exclusive_group().add_argument
    instead("--run", nargs="+", metavar="RUN", help="with --skill: show these runs in full")
    instead("--count", action="append", metavar="REGEX", help="with --skill: count the runs that have such a line")
    instead("--file", metavar="NAME", help="with --skill: show this file of its folder")
    instead("--record", metavar="FILE", help="store the lessons in this file, or - for standard input")
    add("--from-line", type=_options.count, metavar="N", help="with --skill: show its text, or --file, from this line")
    _options.add_json(parser)


def run(args: argparse.Namespace) -> int:
    looks_closer = args.run or args.count or args.file or args.from_line is not None
    if (looks_closer or args.first) and not args.skill:
        raise AbstractError("this needs to know the skill", "Add --skill NAME.")
    with store.connect() as db:
        catch_up.show_skipped(catch_up.catch_up(db))
        if args.record:
            with store.derived(db):  # so that in the sandbox the lessons still reach this session's plan
                _record(db, args)
        elif looks_closer:
            _look_closer(db, args)
        else:
            _print_packets(db, args)
    if args.record and sandbox.confines():
        problem = "Claude Code's sandbox stops audit from storing the lessons, so they serve only this plan"
        raise Refused(problem, sandbox.cure(command("audit")))
    return 0


def _print_packets(db: sqlite3.Connection, args: argparse.Namespace) -> None:
    ranking, transcripts = rank.survey(db, Query(args.paths, args.skill, args.days, top=0)), Transcripts()
    candidates = choice.most_worth_reading(db, ranking, transcripts, args.again)
    first = []
    if args.first:
        subject = _subject(db, args, args.skill, [args.first])
        first = [closer_look.named(args.first, subject.runs)]
        in_period = next(each for each in ranking.subjects if each.path == subject.path)
        candidates = [choice.of(db, ranking, in_period, transcripts, () if args.again else audits.covered(db))]
    chosen = [each for each in candidates if each.unread or first][: args.top or None]
    packets = [made for each in chosen if (made := packet.make(db, each, transcripts, first)).runs]
    why = "" if packets else "There is no run to read that an audit has not covered."
    if args.json:
        listed = [{**each._asdict(), "steps": [step._asdict() for step in each.steps]} for each in packets]
        terminal.print_json({"packets": listed, "message": why or None})
        return
    print(why or "\n\n".join(each.text for each in packets))
    same = [*args.paths, *(["--skill", args.skill] if args.skill else [])]
    if packets:
        record = command("audit", *same, "--days", args.days, *["--again"] * args.again, "--record", "-")
        terminal.next_step(f"hand in the lessons, or none: {record}")
    else:
        terminal.next_step(f"use the skills and come back, or: {command('audit', *same, '--days', 0, '--again')}")


def _look_closer(db: sqlite3.Connection, args: argparse.Namespace) -> None:
    subject = _subject(db, args, args.skill, args.run or [])
    if args.run:
        shown = closer_look.whole_runs([closer_look.named(each, subject.runs) for each in args.run], Transcripts())
    elif args.count:
        patterns, since = list(map(closer_look.compiled, args.count)), clock.window_start(args.days)
        stories = closer_look.countable([run for run in subject.runs if run.started >= since], Transcripts())
        shown = closer_look.count(patterns, stories, packet.ROOM // len(patterns))
    else:
        text = texts.bundled(subject, args.file) if args.file else texts.of(db, subject)
        shown = closer_look.rest_of(text, 1 if args.from_line is None else args.from_line)
    print(terminal.json_text({"text": shown}) if args.json else shown)


def _record(db: sqlite3.Connection, args: argparse.Namespace) -> None:
    if args.record == "-":
        answer = answers.parse(files.read_stdin(), "standard input")
    else:
        answer = answers.parse(files.read_text(Path(args.record)), args.record)
    subject = _subject(db, args, answer["skill"], answer["runs"])
    since = clock.window_start(args.days)
    is_older = any(run.started < since and run.id.startswith(tuple(answer["runs"])) for run in subject.runs)
    query = Query(args.paths, subject.name, 0 if is_older else args.days, top=0, again=args.again)
    before = rank.survey(db, query).of(subject)
    done = recording.record(db, answer, subject, [*before.opportunities, *before.deferred], "" if is_older else since)
    after = drafts.write_all(rank.survey(db, query, stored_edits.evidence(db, query.days)).of(subject))
    plan = next((each.plan for each in after.opportunities if each.plan), None)
    if args.json:
        ids = [each.signature for each in done.lessons]
        terminal.print_json({"skill": subject.name, **done._asdict(), "lessons": ids, "plan": plan})
        return
    counts = [plural(len(done.lessons), "lesson"), f"{done.noise} as noise", plural(done.confirmed, "correction")]
    verb = "Checked" if sandbox.confines() else "Stored"
    print(f"{verb} for {one_line(subject.name)}, from {plural(done.runs, 'run')}: {', '.join(counts)}.\n")
    if plan:
        print(briefing.render(Path(plan), with_the_file=False))
        terminal.next_step(briefing.next_step(Path(plan)))
    else:
        print(display.opportunities(after.opportunities) or "There is nothing to change.")
        if after.deferred:
            print(f"\n{display.deferred(after)}")
        terminal.next_step("nothing. There is no edit to draft.")


def _subject(db: sqlite3.Connection, args: argparse.Namespace, name: str, runs: list[str]) -> SkillRuns:
    """With all its runs. Of two skills with one name, the one whose runs these are, or else the one used last."""
    found = rank.subjects(db, Query(args.paths, name))
    return max(
        found,
        key=lambda each: (any(r.id.startswith(tuple(runs)) for r in each.runs), [r.started for r in each.runs[-1:]]),
    )
