"""Turn the model's draft into a plan. The draft gives the words; the header, links, now mark and log are set here."""

from __future__ import annotations

import re
import unicodedata
from pathlib import Path
from typing import Any

from abstract import markup, redaction
from abstract.errors import Refused, UnreadableFile
from abstract.workplan import advice, check, document, links, needs, splicing
from abstract.workplan.document import WorkPlan

_KIND_OF_TYPE = {"epic": "feature", "enhancement": "feature", "task": "chore", "intent": "business-intent"}
_NO_TREE = "The parent and children of this issue could not be read, so this plan lists only what is known."
_BLANK = re.compile(r"\{\{[^{}]{1,300}\}\}")


def compose(draft: str, context: dict[str, Any], path: Path) -> WorkPlan:
    """The finished plan. Refuses with everything that is wrong with the draft, by the draft's own lines."""
    given = document.parse(redaction.redact(markup.printable(draft)).rstrip() + "\n")
    kind = _kind(context["issue"].get("type") or "", given.value("kind"))
    if faults := _faults(given, context, kind):
        raise Refused(f"the draft is not ready: {'; '.join(faults)}", "Fix it and run this again.")
    issue = int(context["issue"]["number"])
    outcome = re.sub(r"^#\d+\W+", "", given.value("serves")) or redaction.redact(context["issue"]["title"])
    outcome = markup.one_line(outcome).replace('"', "'")
    link, why_unlinked = _link(context, kind, links.base_of(path))
    header = [f"plan_for: {issue}", f"kind: {kind}", f'serves: "#{issue} — {outcome}"']
    header += ["status: active", f"updated: {splicing.today()}", "now: -", *link]
    body = "".join(given.lines[given.body :]).lstrip("\n")
    plan = document.parse("\n".join(["---", *header, "---", "", body]))
    if document.LOG not in plan.sections:
        plan = splicing.insert_block(plan, len(plan.lines), [f"## {document.LOG}"])
    if not context.get("tree_available", True):
        plan = splicing.insert_block(plan, splicing.content_end(plan, plan.sections[document.WHERE]), [_NO_TREE])
    current = next((item for item in plan.items if item.marked), needs.next_item(plan))
    plan = splicing.set_now(plan, current) if current else splicing.close(plan, "done")
    source = f"#{issue}" + (" and its children" if context.get("children") else "")
    return splicing.log(plan, f"Created from {source}. {why_unlinked}".strip())


def _kind(*candidates: str) -> str:
    """A tracker's type may be dressed up, as with an emoji."""
    names = ("-".join(re.findall("[a-z]+", unicodedata.normalize("NFKC", each).lower())) for each in candidates)
    return next((kind for name in names if (kind := _KIND_OF_TYPE.get(name, name)) in check.KINDS), "story")


def _faults(draft: WorkPlan, context: dict[str, Any], kind: str) -> list[str]:
    faults = []
    for name in (name for name in document.SECTIONS if name != document.LOG):
        section = draft.sections.get(name)
        if not (section and any(draft.prose[section.start + 1 : section.end])):
            faults.append(f"`## {name}` is missing or empty")
    lines = [*draft.lines[: draft.body], *draft.prose[draft.body :]]
    blanks = [str(at) for at, line in enumerate(lines, 1) if _BLANK.search(re.sub(r"`[^`]*`", "", line))]
    faults += [f"the template's {{{{blanks}}}} are still on line {', '.join(blanks)}"] if blanks else []
    faults += [str(finding) for finding in (*check.without_what(draft), *advice.numbering(draft))]
    named = {issue for heading in draft.headings for issue in document.issues_in(draft.text(heading))}
    left_out = [f"#{child['number']}" for child in context.get("children") or [] if int(child["number"]) not in named]
    faults += [f"no item or Done line names the child {', '.join(left_out)}"] if left_out else []
    if not draft.items and kind == "business-intent":
        faults.append("closed children do not meet a business intent, so add an item that confirms its outcome")
    elif not draft.items and not draft.done:
        faults.append("it has no item; head each one `### 1. Title`")
    return faults


def _link(context: dict[str, Any], kind: str, base: Path) -> tuple[list[str], str]:
    """The header's link to the parent, or why there is none. Only the parent's plan could fix a bad one."""
    if not context.get("parent") or kind == "business-intent":
        return [], ""
    issue, parent = int(context["issue"]["number"]), int(context["parent"]["number"])
    unlinked = "so this plan is not linked to it."
    try:
        plan = document.read(links.plan_of(base, parent))
    except UnreadableFile:
        where = "beside this one" if context.get("parent_plan") else "yet"
        return [], f"The parent, #{parent}, has no plan {where}, {unlinked}"
    items = [*plan.items, *plan.finished]
    own = [item for item in items if "Issue" in item.fields and issue in document.issues_in(item.fields["Issue"].text)]
    naming = own or [item for item in items if issue in document.issues_in(plan.text(item))]
    if not naming:
        return [], f"The plan of the parent, #{parent}, has no item for #{issue}, {unlinked}"
    return [f"serves_plan: {parent}", f"serves_item: {naming[0].number}"], ""
