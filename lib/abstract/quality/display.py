"""The loop's progress and its final report, for a person and as JSON."""

from __future__ import annotations

import os
import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from abstract import markup, paths, terminal
from abstract.changes import display
from abstract.quality.loop import LoopResult, Round
from abstract.quality.testing import CommandResult
from abstract.review import score
from abstract.review.finding import Finding, Review

_SHOWN_ISSUES = 5
_STOPPED = {
    "no_gain": "no further gain",
    "test_failed": "tests failed",
    "refused": "a fix was refused",
    "max_rounds": "out of rounds",
}


def progress(name: str, played: Round) -> str:
    issues = _by_cost(played.before)
    lines = [f"📊 Quality check: {score.shown(played.before.score)}/10 ({markup.one_line(name)})"]
    lines += ["   ⚠️  Issues found:"] * bool(issues)
    lines += [f"       - {finding.message}" for finding in issues[:_SHOWN_ISSUES]]
    lines += [f"       - and {len(issues) - _SHOWN_ISSUES} more"] * (len(issues) > _SHOWN_ISSUES)
    lines += [f"🔧 Round {played.number}", *(f"   {markup.one_line(title)}" for title in played.fixes)]
    if played.trial:
        lines.append(f"   Tests {'pass' if played.trial.passed else 'fail'}")
    outcome = f"{played.state}, change {played.change.id}" if played.change else played.state
    return "\n".join([*lines, f"   Score {score.shown(played.score)}/10 ({outcome})", ""])


def report(result: LoopResult, min_score: float, written: bool) -> str:
    """One skill: the diff, the breakdown, and what blocks it or what is left."""
    after = result.after
    was = (
        f"was {score.shown(result.before.score)}"
        if written
        else f"with this diff; now {score.shown(result.before.score)}"
    )
    headline = f"Anthropic Best Practices Score: {score.shown(after.score)}/10" + f" ({was})" * bool(result.diff)
    is_enough = after.score >= min_score and not result.errors
    parts = [
        display.diff(result.diff),
        terminal.paint(f"📊 Final Quality Report: {markup.one_line(result.component.name)}", "bold"),
        headline,
        "\n".join(["Breakdown:", *_breakdown(after)]),
        _verdict(result, min_score),
        "\n".join(_obstacles(result)),
        "\n".join(_remaining(result, "Recommendations:" if is_enough else "Blocking issues:")),
    ]
    return "\n\n".join(filter(None, parts))


def summary(results: Sequence[LoopResult], min_score: float, written: bool) -> str:
    """Many skills: each diff, then a row for each that changed or falls short."""
    parts = [f"{_title(result)}\n{display.diff(result.diff)}" for result in results if result.diff]
    parts += ["\n".join([_title(result), *lines]) for result in results if (lines := list(_obstacles(result)))]
    rows = [
        (paths.shorten(r.component.path), score.shown(r.before.score), score.shown(r.after.score), _blocker(r))
        for r in results
        if r.diff or not r.is_finished
    ]
    parts += [terminal.table(("File", "Before", "After", "Blocked by"), rows, right=("Before", "After"))] * bool(rows)
    changed, passed = sum(bool(result.diff) for result in results), sum(result.passed for result in results)
    tally = f"{len(results):,} checked, {changed:,} {'changed' if written else 'to change'}"
    return "\n\n".join([*parts, f"{tally}, {passed:,} at {score.shown(min_score)} or more."])


def as_json(results: Sequence[LoopResult], min_score: float, written: bool) -> dict[str, Any]:
    return {"min_score": min_score, "written": written, "skills": [_result_json(result) for result in results]}


def _title(result: LoopResult) -> str:
    return terminal.paint(markup.one_line(f"{result.component.name} ({paths.shorten(result.component.path)})"), "bold")


def _by_cost(review: Review) -> list[Finding]:
    return sorted(review.findings, key=lambda finding: (finding.severity != "error", -score.out_of_ten(finding.costs)))


def _breakdown(review: Review) -> Iterator[str]:
    width = max(len(part.title) for part in score.CRITERIA.values()) + 1
    for key, part in score.CRITERIA.items():
        rules = Counter(finding.rule for finding in review.findings if key in finding.costs)
        why = ", ".join(rule if count == 1 else f"{rule} ×{count}" for rule, count in rules.items())
        points = f"{score.shown(review.criteria[key]):>4}/{part.weight}"
        yield f"{'⚠️ ' if why else '✅'} {part.title + ':':<{width}} {points}" + f"  ({why})" * bool(why)


def _verdict(result: LoopResult, min_score: float) -> str:
    reached, wanted = score.shown(result.after.score), score.shown(min_score)
    if result.after.score >= min_score:
        met = f"Quality threshold met ({reached} >= {wanted})"
        if result.errors:
            return f"⚠️  {met}, but with {terminal.plural(result.errors, 'error')} it does not work as written"
        return f"✅ {met}" if result.passed else f"⚠️  {met}, but the tests fail"
    rounds = terminal.plural(len(result.rounds), "round")
    return f"⚠️  Quality score {reached} is below {wanted} after {rounds}: {_STOPPED[result.stopped]}"


def _obstacles(result: LoopResult) -> Iterator[str]:
    yield from (f"Not done: {markup.one_line(obstacle)}" for obstacle in result.obstacles)
    trials = [result.trial, *(played.trial for played in result.rounds)]
    if failed := next((trial for trial in reversed(trials) if trial and not trial.passed), None):
        yield f"The tests failed:\n{textwrap.indent(failed.output, '    ')}"


def _remaining(result: LoopResult, heading: str) -> Iterator[str]:
    findings = _by_cost(result.after)
    yield from [heading] * bool(findings)
    for finding in findings[: 2 * _SHOWN_ISSUES]:
        place = markup.one_line(f"{os.path.relpath(finding.file, result.component.root)}:{finding.line}")
        cost = score.out_of_ten(finding.costs)
        yield f"- {place}: {finding.message} ({finding.rule}{f', -{score.shown(cost)}' if cost else ''})"
        yield f"  {finding.cure}"
    if len(findings) > 2 * _SHOWN_ISSUES:
        yield f"- and {len(findings) - 2 * _SHOWN_ISSUES} more, which --json lists"


def _blocker(result: LoopResult) -> str:
    if result.is_finished:
        return ""
    if result.trial and not result.trial.passed:
        return _STOPPED["test_failed"]
    rules = dict.fromkeys(finding.rule for finding in _by_cost(result.after))
    return ", ".join(list(rules)[:3]) if result.stopped in ("no_gain", "threshold") else _STOPPED[result.stopped]


def _result_json(result: LoopResult) -> dict[str, Any]:
    """What can be long comes last, since a host shows only the start of a long output."""
    return {
        "name": result.component.name,
        "path": str(result.component.path),
        "before": result.before.score,
        "score": result.after.score,
        "passed": result.passed,
        "stopped": result.stopped,
        "obstacles": result.obstacles,
        "rounds": [_round_json(played) for played in result.rounds],
        "tests": _trial_json(result.trial),
        "criteria": result.after.criteria,
        "findings": [
            {key: getattr(finding, key) for key in ("rule", "severity", "file", "line", "message", "cure")}
            | {"points": score.out_of_ten(finding.costs)}
            for finding in _by_cost(result.after)
        ],
        "diff": result.diff,
    }


def _round_json(played: Round) -> dict[str, Any]:
    return {
        "number": played.number,
        "before": played.before.score,
        "score": played.score,
        "fixes": played.fixes,
        "state": played.state,
        "change": played.change.id if played.change else None,
        "tests": _trial_json(played.trial),
    }


def _trial_json(trial: CommandResult | None) -> dict[str, Any] | None:
    return trial._asdict() if trial else None
