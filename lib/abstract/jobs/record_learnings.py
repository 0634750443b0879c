"""Check the classified hunks and proposals of a retrospective, write .context/learnings.md, and record the labels.

The answer is JSON, as in lib/abstract/schemas/learnings.schema.json. No skill is changed.
"""

from __future__ import annotations

import argparse

from abstract import store, terminal
from abstract.errors import AbstractError
from abstract.jobs import _json_input, _retro_options
from abstract.retro import inputs, records, stored_edits
from abstract.retro.datasets import run_log, storage
from abstract.retro.proposals import answer, closing, learnings_file

EXAMPLE = "self-improve-20300102-030405 answer.json"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("run", metavar="RUN", help="the `run` that retrospect printed")
    parser.add_argument("answer", metavar="ANSWER", nargs="?", help="a JSON file, or - for stdin (its `answer_file`)")
    parser.add_argument("--set-aside", action="store_true", help="move an earlier file that has ticks to the logs")
    _retro_options.add_dataset(parser)


def run(args: argparse.Namespace) -> int:
    project, dataset = inputs.project_root(), storage.resolve(args.dataset, args.plugin_data)
    with store.connect() as db:
        record = records.load(db, project, args.run)
        log = run_log.location(project, record.name)
        try:
            given, source = _json_input.read(args.answer or str(log.with_suffix(run_log.ANSWER)))
            checked = answer.read(given, source, project, record, stored_edits.deferred(db))
            counted = closing.record_answer(db, project, record, checked, dataset, args.set_aside)
        except AbstractError as error:
            run_log.add(log, run_log.result("failed", str(error)))
            raise
    rows = [
        (f"#{number}", each.target, each.category, each.confidence, each.fields["enforcement"], each.fields["edit"])
        for number, each in enumerate(checked.proposals, 1)
    ]
    if rows:
        print(terminal.table(("", "target", "category", "confidence", "enforcement", "edit"), rows) + "\n")
    made = f"{terminal.plural(len(rows), 'proposal')} from {terminal.plural(len(checked.hunks), 'hunk')}"
    print(f"Wrote {learnings_file.shown(project)}: {made}; {terminal.plural(counted.appended_rows, 'label')} recorded.")
    if earlier := [f"#{entry.number}" for entry in learnings_file.read(project).entries[len(rows) :]]:
        print(f"Still on offer from earlier: {', '.join(earlier)}.")
    terminal.next_step(
        "tick the ones that you want, then /improve-yourself --apply" if rows or earlier else "nothing to approve"
    )
    return 0
