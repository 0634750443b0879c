"""Where a worktask stands, as a tree: goal, done, now, next, and what waits on a person."""

from __future__ import annotations

import re

from abstract import markup, terminal
from abstract.workplan import document, needs
from abstract.workplan.document import WorkItem, WorkPlan

_STYLES = {"DONE": "green", "NOW": "cyan", "NEXT": "bold", "WAIT": "yellow", "DROPPED": "dim"}


def goal(plan: WorkPlan) -> str:
    return _plain(plan.value("serves")) or f"#{_plain(plan.value('plan_for'))}"


def tree(plan: WorkPlan) -> list[str]:
    waiting, held = needs.graph(plan), needs.held_from(plan)
    branches: dict[str, list[str]] = {name: [] for name in _STYLES}
    branches["DONE"] = [_done_line(bullet.text) for bullet in plan.done]
    branches["DROPPED"] = [_item_line(item, "") for item in plan.dropped]
    for item in plan.items:
        remark = "after the milestone" if item.start > held else ""
        remark = f"needs {needs.phrase(waiting[item.number])}" if waiting[item.number] else remark
        name = "NEXT"
        if needs.waits_on_person(item):
            name, remark = "WAIT", item.fields["State"].text
        branches["NOW" if item.marked else name].append(_item_line(item, remark))
    shown = {name: leaves for name, leaves in branches.items() if leaves}
    lines = [f"{terminal.paint('GOAL', 'bold')}  {goal(plan)}"]
    for at, (name, leaves) in enumerate(shown.items(), 1):
        fork, trunk = ("└─", "   ") if at == len(shown) else ("├─", "│  ")
        lines.append(f"{fork} {terminal.paint(name, _STYLES[name])}")
        lines += [_fit(f"{trunk}{'└─' if n == len(leaves) else '├─'} {leaf}") for n, leaf in enumerate(leaves, 1)]
    return lines


def _item_line(item: WorkItem, remark: str) -> str:
    issues = document.issues_in(item.fields["Issue"].text) if "Issue" in item.fields else []
    return _plain(f"{item.number}. {item.title}{_refer(issues)}" + (f" — {remark}" if remark else ""))


def _done_line(bullet: str) -> str:
    """Its bold opening, and the issues named straight after."""
    title, _, rest = bullet.removeprefix("**").partition("**") if bullet.startswith("**") else (bullet, "", "")
    lead = re.match(r"[\s—–,#0-9-]*", rest)
    return _plain(markup.one_line(title, 200) + _refer(document.issues_in(lead[0]) if lead else []))


def _refer(issues: list[int]) -> str:
    return f" ({', '.join(f'#{issue}' for issue in issues)})" if issues else ""


def _plain(text: str) -> str:
    return markup.one_line(markup.unescape(text))


def _fit(line: str) -> str:
    room = terminal.columns()
    return terminal.clip(line, room) if room else line
