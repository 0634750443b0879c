"""Show which kinds of change have worked, and propose settings for the improver.

Reads the outcomes of past changes, and notes what it finds in the improvement memory. It never changes a setting.
"""

from __future__ import annotations

import argparse
import json
from collections.abc import Sequence
from typing import Any

from abstract import paths, settings, store, terminal
from abstract.improve.learnings import metacognition, overview, recording, tuning
from abstract.jobs import _options
from abstract.markup import one_line
from abstract.runs import catch_up
from abstract.terminal import plural

EXAMPLE = "--json"

_READINGS = {
    "predictive": "higher priorities brought larger gains",
    "misleading": "higher priorities brought smaller gains",
    "unrelated": "no link to gains that chance would not explain",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    _options.add_json(parser)


def run(args: argparse.Namespace) -> int:
    current = settings.load()["improve"]
    with store.connect() as db:
        catch_up.catch_up(db)
        judged = recording.settled_verdicts(db)
    memory = recording.memory()
    outcomes = metacognition.outcomes(memory)
    kinds = metacognition.grouped(outcomes, lambda outcome: outcome.kind)
    enough = sum(outcome.kind != metacognition.HAND_EDIT for outcome in outcomes) >= metacognition.ENOUGH
    if enough:
        tuning.remember(memory, kinds)
    brief = overview.gather(judged)
    result = {
        "enough_data": enough,
        "pending": sum(verdict.pending for verdict in judged),
        "overall": metacognition.tally("all", outcomes)._asdict(),
        "kinds": [kind._asdict() for kind in kinds],
        "issue_types": [group._asdict() for group in metacognition.grouped(outcomes, lambda o: o.issue_type)],
        "priorities": metacognition.prediction(outcomes)._asdict(),
        "trends": [trend._asdict() for trend in brief.trends],
        "due": brief.due,
        "proposals": [proposal._asdict() for proposal in tuning.propose(outcomes, current)],
        "settings_file": str(settings.locations()[0]),
    }
    if args.json:
        terminal.print_json(result)
    else:
        _show_findings(result)
        _show_proposals(result)
    return 0


def _show_findings(result: dict[str, Any]) -> None:
    overall, priorities = result["overall"], result["priorities"]
    print(
        f"{plural(overall['changes'], 'decided change')}: {overall['effective']} effective, "
        f"{overall['neutral']} neutral, {plural(overall['regression'], 'regression')}. Pending: {result['pending']}."
    )
    _show_groups("kind of change", result["kinds"])
    _show_groups("opportunity type", result["issue_types"])
    if priorities["reading"] == "too_few":
        ranked = plural(priorities["changes"], "decided change")
        print(f"\nPriorities: known for {ranked}. It takes {metacognition.ENOUGH} to tell whether they predict gains.")
    else:
        measure = "" if priorities["correlation"] is None else f"rank correlation {priorities['correlation']:+.2f}, "
        print(f"\nPriorities: {_READINGS[priorities['reading']]} ({measure}{priorities['changes']} changes).")
    if result["trends"]:
        rows = [(each["skill"], each["direction"], f"{each['trend']:+.3f}") for each in result["trends"]]
        print("\n" + terminal.table(("skill", "direction", "trend"), rows, right=("trend",)))


def _show_groups(title: str, groups: Sequence[dict[str, Any]]) -> None:
    counts = ("changes", "effective", "neutral", "regression")
    rows = [(group["name"], *(group[key] for key in counts), f"{group['mean_gain']:+.2f}") for group in groups]
    if rows:
        print("\n" + terminal.table((title, *counts, "mean gain"), rows, right=(*counts, "mean gain")))


def _show_proposals(result: dict[str, Any]) -> None:
    if not result["enough_data"]:
        print(f"\nToo little data to propose anything: it takes {metacognition.ENOUGH} applied plans with a verdict.")
    elif not result["proposals"]:
        print("\nThese numbers support no change to the settings.")
    else:
        print("\nProposed, not applied:")
    for proposal in result["proposals"]:
        was, now = (json.dumps(proposal[key], ensure_ascii=False) for key in ("current", "proposed"))
        print(f"  {one_line(proposal['setting'])}: {one_line(was)} -> {one_line(now)}\n    {proposal['reason']}")
    if result["proposals"]:
        terminal.next_step(f"put those that you agree with in {paths.shorten(result['settings_file'])}")
    else:
        terminal.next_step(f"see which changes are waiting for runs: {terminal.command('verdicts')}")
