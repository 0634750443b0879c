"""Precision and recall of the marks against a skill, on public histories whose runs a model labelled.

    python3 benchmarks/fairness.py FOLDER…

Each folder holds transcripts at any depth; docs/outcomes.md says where they come from. The unit is one kind of fault in
one run. Where a label gives lines of the recorded text, a mark on any other line is unfair and finds nothing.
"""

from __future__ import annotations

import json
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "lib"))

from abstract.hosts import registry
from abstract.runs import split
from abstract.runs.judging import judge
from abstract.runs.records import Trace

LABELS = Path(__file__).with_name("fairness-labels.json")
PRECISION, RECALL = 0.9, 0.7

Labels = dict[str, dict[str, list[int]]]  # by run id and kind of fault: its lines, if it has any


class Tally(NamedTuple):
    runs: int
    fair: list[str]
    unfair: list[str]
    missed: list[str]


def tally(traces: dict[str, Trace], labels: Labels) -> Tally:
    result = Tally(len(labels.keys() & traces.keys()), [], [], [])
    for run in sorted(labels.keys() & traces.keys()):
        marks = [mark for mark in judge.judge(traces[run]).marks if mark.counts]
        for kind in sorted({mark.kind for mark in marks} | labels[run].keys()):
            lines = {mark.line for mark in marks if mark.kind == kind}
            if kind in labels[run] and lines and lines <= set(labels[run][kind] or lines):
                result.fair.append(f"{run} {kind}")
                continue
            if lines:
                result.unfair.append(f"{run} {kind}")
            if kind in labels[run]:
                result.missed.append(f"{run} {kind}")
    return result


def read(folders: Iterable[str]) -> dict[str, Trace]:
    sessions = (file for folder in folders for file in sorted(Path(folder).rglob("*.jsonl")))
    found = [
        trace
        for file in sessions
        if "subagents" not in file.parts
        for trace in split.traces(registry.read(str(file), "runs"))
    ]
    return {trace.id: trace for trace in sorted(found, key=lambda trace: trace.extent)}


def main(folders: list[str]) -> int:
    traces, met = read(folders), []
    for name, labels in json.loads(LABELS.read_text(encoding="utf-8")).items():
        runs, fair, unfair, missed = tally(traces, labels)
        if runs:
            marked, faults = len(fair) + len(unfair), len(fair) + len(missed)
            print(f"{name}: {runs} of {len(labels)} runs; precision {len(fair)}/{marked}, recall {len(fair)}/{faults}")
            for verdict, cases in (("unfair", unfair), ("missed", missed)):
                print("".join(f"  {verdict} {case}\n" for case in cases), end="")
            met.append(len(fair) >= PRECISION * marked and len(fair) >= RECALL * faults)
    if not met:
        print(f"None of the labelled runs is in the folders given.\n\n{__doc__}", file=sys.stderr)
        return 2
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
