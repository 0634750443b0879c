"""Work plans on disk, varied from one clean plan."""

from pathlib import Path

from support import ROOT
from support.repos import write

PLAN = (ROOT / "tests/fixtures/workplan/plan.md").read_text(encoding="utf-8")
LAST_ITEM = PLAN[: PLAN.index("### 3.")] + PLAN[PLAN.index("## Log") :]
DONE = PLAN[: PLAN.index("### 2.")].replace("active", "done").replace("now: 2", "now: -") + PLAN[PLAN.index("## Log") :]
DRAFT = PLAN[PLAN.index("# Plan") : PLAN.index("## Log")].replace(" — now", "")


def varied(text, *swaps):
    for old, new in zip(swaps[::2], swaps[1::2]):
        assert old in text, old
        text = text.replace(old, new, 1)
    return text


def plan_path(issue=42):
    return Path.cwd() / f".abstract/issues/{issue}/specs/plan.md"


def place(content=PLAN, issue=42):
    return write(plan_path(issue), content)


def child(issue=44, item=2, parent=42, text=PLAN):
    link = f"plan_for: {issue}\nserves_plan: {parent}\nserves_item: {item}"
    return place(varied(text, "plan_for: 42", link), issue)
