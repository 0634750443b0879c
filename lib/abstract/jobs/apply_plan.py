"""Show the diff that an improvement plan makes to a skill, agent or command, and with --yes, write it.

Exits 0 only if every chosen item is in place, or in a preview, would be.
"""

from __future__ import annotations

import argparse
import contextlib
from pathlib import Path

from abstract import announcements, interrupts, markup, paths, store, terminal
from abstract.changes import applier, bumping, display, journal, patches, targets, update_report
from abstract.changes.ledger import Change
from abstract.changes.preview import Preview
from abstract.improve.learnings import recording
from abstract.jobs import _options, _plan_options
from abstract.plan import reader
from abstract.plan.model import Plan
from abstract.skill import generated

EXAMPLE = "improvement-plan-deploy.md --skill .claude/skills/deploy --bump patch --commit --yes"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    _plan_options.add_plan(parser)
    add = parser.add_argument
    add("--bump", choices=bumping.LEVELS, help="raise the version in the frontmatter")
    add("--commit", action="store_true", help="commit the change, and nothing else")
    add("--expect", metavar="DIGEST", help="refuse unless the diff is the one that a preview gave this digest")
    add("--allow-growth", action="store_true", help="let the skill grow past the token limit")
    add("--allow-loss", action="store_true", help="let the plan remove most of the skill")
    add("--keep", action="store_true", help="change a copy that updates replace, and track the change across them")
    add("--patch", metavar="FILE", type=Path, help="save the change as a patch to send upstream")
    add("--report", metavar="DIR", type=Path, help="where to write the update report (beside the backup)")
    answer = parser.add_mutually_exclusive_group()
    answer.add_argument("--yes", action="store_true", help="write the change")
    answer.add_argument("--decline", action="store_true", help="record that you do not want these items")
    _options.add_json(parser)


@interrupts.as_ctrl_c()
def run(args: argparse.Namespace) -> int:
    plan = reader.read(args.plan)
    target = targets.find(plan, args.skill, Path(args.plan))
    if args.decline:
        return _decline(plan, target, args)
    with journal.exclusive() if args.yes else contextlib.nullcontext():  # so that a rival waits, then sees our result
        preview = _preview(plan, target, args)
        ready = bool(preview.writes) and not preview.refusals
        if ready and args.patch:
            patches.save(preview, args.patch)
        only_patch = args.patch and preview.is_kept and not args.keep
        change = applier.apply(preview) if args.yes and ready and not only_patch else None
        if not args.json:
            _show(preview, change, args)
        if change and args.commit:
            change = applier.commit_change(preview, change)
    report = _follow_up(preview, change, args) if change else None
    if args.json:
        extras = {"report": report, "patch": args.patch if ready else None}
        terminal.print_json({**display.as_json(preview, change), **{k: v and str(v) for k, v in extras.items()}})
    else:
        _say_what_next(preview, change, report, args)
    for refusal in preview.refusals:
        terminal.notice(f"nothing was changed: {markup.one_line(refusal)}")
    uncommitted = change and args.commit and applier.awaits_commit(preview, change)
    left_out = preview.skipped or (not args.only and any(p.kind == "stray-item" for p in plan.problems))
    return int(bool(preview.refusals or left_out or uncommitted))


def _preview(plan: Plan, target: Path, args: argparse.Namespace) -> Preview:
    options = {"root": args.root, "only": args.only, "bump": args.bump, "allow_growth": args.allow_growth}
    keep = args.keep or bool(args.patch and not generated.has_template(target))
    preview = applier.with_declines(applier.prepare(plan, target, keep=keep, allow_loss=args.allow_loss, **options))
    if args.expect is not None and preview.writes and not preview.refusals and args.expect != preview.digest:
        preview.refusals.append("this diff is not the one that was previewed. Look at it, and ask again.")
    return preview


def _decline(plan: Plan, target: Path, args: argparse.Namespace) -> int:
    record = applier.decline(plan, target, args.only)
    if args.json:
        nothing = dict.fromkeys(("applied", "in_place", "skipped"), ())
        terminal.print_json({"skill": record.skill, "change": None, **nothing, "declined": record.titles})
    else:
        print(markup.one_line(f"Declined {terminal.plural(len(record.titles), 'item')} for {record.skill}."))
        terminal.next_step("nothing. This advice comes back only on new evidence.")
    return 0


def _follow_up(preview: Preview, change: Change, args: argparse.Namespace) -> Path | None:
    with store.connect() as db:
        recording.record_applied(db, change)
    return update_report.attempt(preview, change, args.plan, args.report)


def _show(preview: Preview, change: Change | None, args: argparse.Namespace) -> None:
    """Before the commit, since a slow git hook may get the job killed."""
    print(display.as_text(preview, written=bool(change), as_patch=bool(args.patch and not args.keep)))
    if args.patch and preview.writes and not preview.refusals:
        print(f"Patch: {args.patch}")
    if change:
        print(f"Change: {change.id}", flush=True)
        announcements.take()


def _say_what_next(preview: Preview, change: Change | None, report: Path | None, args: argparse.Namespace) -> None:
    ready = preview.writes and not preview.refusals
    if change:
        if args.commit:
            print(display.commit_line(change, applier.awaits_commit(preview, change)))
        print(f"Report: {paths.shorten(report)}" if report else f"Backup: {paths.shorten(change.backup)}")
        terminal.next_step(f"use the skill as usual. To take this back: {display.undo_command(change)}")
    elif ready and args.patch and not args.keep:
        terminal.next_step(f"{patches.advice(preview)} No skill was changed.")
    elif ready:
        print(f"Digest: {preview.digest}")
        flags = _plan_options.repeated(args, "bump", "report", "commit", "allow_growth", "allow_loss", "keep")
        again = terminal.command("apply_plan", *flags, "--yes", "--expect", preview.digest)
        terminal.next_step(f"nothing is written yet. To apply this diff: {again}")
    elif preview.refusals:
        terminal.next_step("settle what was refused, then run this again. /abstract:skill-improver can fix a plan.")
    elif preview.skipped:
        terminal.next_step("fix the plan (/abstract:skill-improver drafts exact edits), or pick items with --only.")
    elif args.commit and preview.in_place:
        terminal.next_step("this run wrote nothing, so it made no commit. Commit an earlier change with git.")
    else:
        terminal.next_step("nothing. There is no more to apply.")
