"""A trial, for a person and as JSON."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from abstract import paths, terminal
from abstract.markup import one_line
from abstract.terminal import plural
from abstract.verify import comparison
from abstract.verify.comparison import BETTER, NO_MEASUREMENT, SAME, WORSE
from abstract.verify.results import Arm
from abstract.verify.trial import CaseResult, Trial

_COLOURS = {BETTER: "green", SAME: "cyan", WORSE: "red", NO_MEASUREMENT: "yellow"}
_GROUPS = {True: "Cases that the plan was drafted from", False: "Other cases"}


def as_text(trial: Trial) -> str:
    component = trial.preview.target.component
    parts = [f"{terminal.paint(one_line(component.name), 'bold')} ({one_line(paths.shorten(component.path))})"]
    for drafted, title in _GROUPS.items():
        if rows := [row for row in trial.rows if row.drafted == drafted]:
            parts.append(_results(title, rows) if trial.ran else _intentions(title, rows, trial))
    parts.append("\n".join(notes(trial)))
    cap = f"${trial.options.max_cost:g}"
    if trial.verdict is None:
        runs = plural(sum(2 * trial.options.runs_of(row.entry) for row in trial.rows if not row.obstacle), "run")
        parts.append(
            f"This would start {runs} of Claude Code at your expense, and more where a result is in doubt, with the "
            f"skill trusted as a plugin.\nCost cap: {cap}. The two runs under way when it is reached can go over it."
        )
    else:
        cost = f"Cost: ${trial.cost:.2f} of {cap}\n" if trial.ran else ""
        parts.append(f"{cost}Result: {terminal.paint(_word(trial.verdict), _COLOURS[trial.verdict])}")
    return "\n\n".join(filter(None, parts))


def as_json(trial: Trial) -> dict[str, Any]:
    return {
        "skill": trial.preview.target.component.name,
        "path": str(trial.preview.target.component.path),
        "ran": trial.ran,
        "verdict": trial.verdict,
        "cost_usd": round(trial.cost, 6),
        "max_cost_usd": trial.options.max_cost,
        "drafted_from": _group([row for row in trial.rows if row.drafted], trial),
        "others": _group([row for row in trial.rows if not row.drafted], trial),
        "unaffected": [entry.name for entry in trial.unaffected],
        "notes": notes(trial),
    }


def notes(trial: Trial) -> list[str]:
    found = [f"Item {each.number} is not tested: {each.reason}." for each in trial.preview.skipped]
    found += [f"The change to {w.name} is not tested." for w in trial.preview.writes if w not in trial.writes]
    if trial.unaffected:
        left_out = plural(len(trial.unaffected), "case")
        found.append(f"Left out without --all: {left_out} on when to load it, since its description does not change.")
    elif not trial.rows:
        found.append("It has no cases.")
    if trial.verdict in (BETTER, SAME) and all(row.drafted for row in trial.rows):
        found.append("The plan was drafted from every case that ran, so nothing here shows what else it affects.")
    if trial.verdict == SAME and not any(side.passes for row in trial.rows for side in row.pair):
        found.append("No run passed on either text. Check that the cases can pass in an empty folder.")
    if trial.verdict == WORSE and all(comparison.of_case(*row.pair) != WORSE for row in trial.rows):
        found.append("No one case fell far, but too many fell a little for it to be chance.")
    return [one_line(note) for note in found]


def _intentions(title: str, rows: Sequence[CaseResult], trial: Trial) -> str:
    cells = [
        (r.entry.name, trial.options.runs_of(r.entry), ", ".join(r.entry.gated) or "-", one_line(r.entry.prompt, 100))
        for r in rows
    ]
    table = terminal.table(("Case", "Runs", "Granted", "Prompt"), cells, right=("Runs",))
    blocked = [one_line(f"{row.entry.name} cannot be run: {row.obstacle}") for row in rows if row.obstacle]
    return "\n".join([f"{title}:", table, *blocked])


def _results(title: str, rows: Sequence[CaseResult]) -> str:
    cells = [(row.entry.name, *map(_passes, row.pair), _word(comparison.of_case(*row.pair))) for row in rows]
    lines = [f"{title}: {_word(comparison.overall([row.pair for row in rows]))}"]
    lines.append(terminal.table(("Case", "Passed before", "Passed after", "Change"), cells))
    reasons: dict[str, list[str]] = {}
    for row in rows:
        if row.reason:
            reasons.setdefault(row.reason, []).append(row.entry.name)
        if comparison.of_case(*row.pair) == WORSE:
            lines.append(one_line(f"{row.entry.name} now fails {'; '.join(_failures(row.after))}"))
    lines += [one_line(f"Not measured in {', '.join(names)}: {reason}") for reason, names in reasons.items()]
    return "\n".join(lines)


def _group(rows: Sequence[CaseResult], trial: Trial) -> dict[str, Any]:
    verdict = comparison.overall([row.pair for row in rows]) if rows and trial.ran else None
    return {"verdict": verdict, "cases": [_case(row, trial) for row in rows]}


def _case(row: CaseResult, trial: Trial) -> dict[str, Any]:
    before, after = (
        {"runs": len(side.runs), "passed": side.passes, "unmeasured": len(side.lost), "failures": _failures(side)}
        for side in row.pair
    )
    return {
        "name": row.entry.name,
        "runs": trial.options.runs_of(row.entry),
        "granted": row.entry.gated,
        "verdict": comparison.of_case(*row.pair) if trial.ran else None,
        "reason": row.reason or None,
        "before": before if trial.ran else None,
        "after": after if trial.ran else None,
    }


def _failures(side: Arm) -> list[str]:
    failed = {check.name: check.explanation for run in side.runs for check in run if not check.passed}
    return [f"{name} ({explanation})" for name, explanation in failed.items()]


def _passes(side: Arm) -> str:
    return f"{side.passes} of {len(side.runs)}" if side.runs else "-"


def _word(verdict: str) -> str:
    return verdict.replace("_", " ")
