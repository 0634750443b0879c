"""Find what you changed after delivery, and give each hunk to the skill, command or agent that wrote those lines."""

from __future__ import annotations

import argparse
from collections import Counter
from pathlib import Path
from typing import Any

from abstract import files, markup, paths, store, terminal
from abstract.errors import AbstractError, Refused
from abstract.jobs import _options, _retro_options
from abstract.retro import inputs, pipeline, stored_edits
from abstract.retro.datasets import counts, labels, run_log, storage
from abstract.retro.owners import assign, choosing, staged_work
from abstract.retro.proposals import closing, learnings_file
from abstract.retro.records import RetroRecord
from abstract.workplan import worktasks

EXAMPLE = "--since HEAD~3 --target skills,agents --json"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--since", metavar="REF", help="count edits from this commit on (from each delivery, or the last Agent: commit)"
    )
    add(
        "--target",
        type=_kinds,
        default=assign.KINDS,
        metavar="KINDS",
        help=f"keep only these owners: any of {','.join(assign.KINDS)} (all)",
    )
    add("--no-scope-filter", action="store_true", help="also keep edits whose owner, by the path rules, took no part")
    add("--dry-run", action="store_true", help="record no evidence, labels or counts")
    add("--limit", type=_options.count, default=0, metavar="N", help="offer at most N hunks; the rest wait (all)")
    add("--unless-active", action="store_true", help="refuse while a worktask is under way")
    _retro_options.add_worktask(parser, run_index=None)
    _retro_options.add_dataset(parser)
    _options.add_json(parser)


def run(args: argparse.Namespace) -> int:
    project, dataset = inputs.project_root(), storage.resolve(args.dataset, args.plugin_data)
    staged, log = inputs.ledger(project), run_log.claim(project)
    name = args.worktask_id or staged.id or log.stem.replace("self-improve", "manual")
    task = labels.Worktask(name, staged.run_index if args.run_index is None else args.run_index, args.stage)
    request = pipeline.Request(
        args.since,
        args.target,
        not args.no_scope_filter,
        args.dry_run,
        args.limit,
        (args.worktask_id or "").lstrip("#"),
    )
    try:
        if args.unless_active:
            _refuse_while_active(project, staged)
        with store.connect() as db:
            record = pipeline.run(db, project, log, staged, task, request)
            deferred, stand = stored_edits.deferred(db), closing.edits_stand(db, project, record)
    except Exception as error:
        run_log.add(log, "" if log.stat().st_size else run_log.header("", ""), run_log.result("failed", str(error)))
        files.write_atomic(log.with_suffix(".appended"), "0\n")
        counts.store(counts.Counts(), task, dataset, args.dry_run)
        raise
    note = _close(project, log, record, dataset, request, stand)
    if args.json:
        terminal.print_json(_as_json(project, log, record, deferred, note))
    else:
        _show(project, log, record, note)
    return 0


def _kinds(text: str) -> tuple[str, ...]:
    words = {word.strip().lower().removesuffix("s") + "s" for word in text.split(",")}
    if not words <= {*assign.KINDS, "alls"}:
        raise AbstractError(f"--target {text!r} is not understood", f"Choose from {', '.join(assign.KINDS)}, or all.")
    return tuple(kind for kind in assign.KINDS if words & {kind, "alls"})


def _refuse_while_active(project: Path, staged: staged_work.Ledger) -> None:
    """Work that has been left alone for days is not half done in the user's mind, and holds nothing up."""
    plan = next((plan for plan in worktasks.active(project) if not worktasks.is_idle(plan)), None)
    go_on = "or go on all the same by leaving out --unless-active."
    if plan:
        abandon = terminal.command("update_plan", "--plan", plan, "--abandon", "--note", "WHY")
        raise Refused(
            f"a worktask is under way ({paths.shorten(plan)})", f"Finish it, give it up with `{abandon}`, {go_on}"
        )
    if staged.active:
        raise Refused("a worktask is under way (the ledger has a task in progress)", f"Finish it, {go_on}")


def _close(
    project: Path, log: Path, record: RetroRecord, dataset: storage.Dataset, request: pipeline.Request, stand: bool
) -> str:
    """With hunks to classify, the row of counts waits for `record_learnings`, which knows the last of the four."""
    closing.finish(log, record.counts, record.worktask, dataset, dry_run=record.dry_run or bool(record.findings))
    saw_everything = request.kinds == assign.KINDS and not request.since
    if record.findings or record.dry_run or not saw_everything:
        return ""
    return learnings_file.clear_if_stale(project, record.name, stand)


def _as_json(
    project: Path, log: Path, record: RetroRecord, deferred: list[stored_edits.StoredEdit], note: str
) -> dict[str, Any]:
    stage, meaning = counts.emptied_by(record.counts)
    skills = {finding.skill for finding in record.findings}
    return {
        "run": record.name,
        "worktask_id": record.worktask.id,
        "baseline": record.baseline or None,
        "result": "changes" if record.findings else "no-changes",
        "emptied_by": stage or None,
        "message": " ".join(filter(None, [meaning and f"{meaning.capitalize()}.", stage and _causes(record), note])),
        "counts": record.counts._asdict(),
        "participants": [each._asdict() for each in record.participants],
        "hunks": [finding._asdict() for finding in record.findings],
        "discards": [discard._asdict() for discard in record.discards],
        "deferred_before": [
            {"skill": edit.skill, "category": edit.category, "summary": edit.summary}
            for edit in deferred
            if edit.skill in skills
        ],
        "answer_file": str(log.with_suffix(run_log.ANSWER)),
        "log": log.relative_to(project).as_posix(),
    }


def _why(hunk: assign.OwnedHunk) -> str:
    if hunk.stands_in_for:
        return f"stands in for {hunk.stands_in_for}, which has no file"
    return f"path rule {hunk.rule}" if hunk.rule else "wrote the lines"


def _causes(record: RetroRecord) -> str:
    """In words, for the two reasons for leaving an edit out that the user can overrule."""
    by_rule = [each for each in record.discards if each.reason.startswith("out-of-context-target:")][:1]
    causes = [
        f"No delivery of the lines in {markup.one_line(path)} is on record, and the path rules name "
        f"{markup.one_line(reason.partition(':')[2])}, which took no part; --no-scope-filter keeps such edits."
        for path, reason in by_rule
    ]
    if any(each.reason == choosing.OTHER_WORK for each in record.discards):
        causes.append("Edits to other work are left for a retrospective without --worktask-id.")
    return " ".join(causes)


def _show(project: Path, log: Path, record: RetroRecord, note: str) -> None:
    rows = [
        (
            each.path,
            each.change if each.change != "edited" else f"{each.start}-{each.end}".removesuffix(f"-{each.start}"),
            f"+{each.added} -{each.removed}",
            each.skill,
            _why(each) + ("" if each.certain else "; unsure"),
        )
        for each in record.findings
    ]
    stage, meaning = counts.emptied_by(record.counts)
    print(
        terminal.table(("file", "lines", "change", "owner", "why"), rows)
        if rows
        else f"Nothing to learn: {meaning} ({stage} is 0)."
    )
    if waiting := record.counts.mapped_rows - len(rows):
        print(f"{terminal.plural(waiting, 'more hunk')} will be offered next time.")
    reasons = Counter(discard.reason.partition(":")[0] for discard in record.discards)
    left_out = ", ".join(f"{count:,} {reason}" for reason, count in reasons.most_common())
    remarks = [left_out and f"Left out: {left_out}", _causes(record), note, f"Log: {log.relative_to(project)}"]
    print("", *filter(None, remarks), sep="\n")
    again = "run this again after you have edited a skill's work"
    terminal.next_step("/improve-yourself turns these into proposals" if rows else again)
