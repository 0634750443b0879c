"""The stakeholder's review of finished work: the model finds the evidence, and the decision follows from it."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from abstract import clock, files, markup, redaction
from abstract.errors import Refused, UnreadableFile
from abstract.workplan import check, document, links, saving, splicing, updates
from abstract.workplan.document import WorkPlan


def criteria(plan: WorkPlan) -> list[str]:
    """Each bullet of "When this plan is done", or its whole text if it has none."""
    section = plan.sections.get(document.CRITERIA)
    if section is None:
        return []
    bullets = [bullet.text for bullet in document.bullets(plan.prose, section)]
    return bullets or [text for text in [document.joined(plan.prose, section.start + 1, section.end)] if text]


def completion(plan: WorkPlan) -> str:
    """Tells one completion of a plan from the next. Finishing another item changes it; rewording does not."""
    return f"done:{','.join(map(str, sorted(item.number for item in plan.finished)))}"


def is_summary(work: Path) -> bool:
    return work.name.startswith("complete-summary-")


def location(work: Path) -> Path:
    if is_summary(work):
        return work.with_name(f"{work.stem.replace('complete-summary', 'acceptance')}.json")
    return links.report_of(work).with_name("acceptance.json")


def recorded(plan: WorkPlan, path: Path) -> str:
    """The decision on the plan as it now stands, or nothing."""
    try:
        record = files.read_json(location(path))
    except UnreadableFile:
        return ""
    current = isinstance(record, dict) and record.get("completion") == completion(plan)
    return str(record.get("decision", "")) if current and plan.value("status") == "done" else ""


def finished_plan(work: Path) -> WorkPlan | None:
    """The plan to review, if it is done. A summary has none."""
    plan = document.read(work)
    if is_summary(work):
        return None
    report = check.report(plan, work)
    if not report["done"] or report["status"] == "dropped":
        why = f"it is {report['status']}" if report["valid"] else f"it is not valid ({report['problems'][0]})"
        raise Refused(f"{work} cannot be reviewed: {why}", "Only a plan that checks as done can be.")
    return plan


def record(work: Path, review: dict[str, Any]) -> dict[str, Any]:
    """Keep a review that fits its schema. A plan also gets a line in its log."""
    plan = finished_plan(work)
    results = _results(review["criteria"], criteria(plan) if plan else [])
    verdicts = [result["verdict"] for result in results]
    decision = "rejected" if "not_met" in verdicts else "unconfirmed" if "unverified" in verdicts else "accepted"
    kept = {"work": work.name, "completion": completion(plan) if plan else "", "decided": clock.stamp()}
    whole = {**kept, "decision": decision, "criteria": results}
    if plan:  # first, because an update refuses a plan that is part of a skill
        summary = f"Stakeholder review: {decision}, with {verdicts.count('met')} of {len(verdicts)} outcomes met"
        unmet = "; ".join(markup.one_line(each["evidence"], 200) for each in results if each["verdict"] != "met")
        saving.update(work, lambda current: updates.Update(current, summary), splicing.inline(unmet))
    files.write_json(location(work), whole)
    return whole


def _results(given: list[dict[str, Any]], wanted: list[str]) -> list[dict[str, Any]]:
    numbers = list(range(1, len(wanted or given) + 1))
    if sorted(each["number"] for each in given) != numbers:
        raise Refused(f"the review must judge each of the outcomes 1 to {numbers[-1]} once", "Nothing was recorded.")
    if not wanted and not all(each.get("outcome") for each in given):
        raise Refused("this work lists no outcomes of its own", 'Give each entry an "outcome": what was promised.')
    return [
        {
            "number": number,
            "outcome": redaction.redact(wanted[number - 1] if wanted else each["outcome"]),
            "verdict": each["verdict"],
            "evidence": redaction.redact(each["evidence"]),
        }
        for number, each in enumerate(sorted(given, key=lambda each: each["number"]), 1)
    ]
