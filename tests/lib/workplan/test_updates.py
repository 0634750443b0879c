import difflib
import json
import random
import subprocess
import sys

import pytest

from abstract.workplan import advice, check, document, links, splicing
from support import ROOT
from support.repos import write
from support.workplans import DONE, LAST_ITEM, PLAN, child, place, plan_path, varied

TODAY = "2030-05-06"


@pytest.fixture(autouse=True)
def today(monkeypatch):
    monkeypatch.setattr(splicing, "today", lambda: TODAY)


@pytest.fixture
def changed(job):
    """The lines that an update takes out and puts in, leaving out blank lines and `updated`."""

    def run(*flags, text=PLAN):
        path = place(text)
        result = job("update_plan", "--plan", path, *flags)
        assert result.code == 0, result.err
        diff = difflib.ndiff(text.splitlines(), path.read_text(encoding="utf-8").splitlines())
        return [line for line in diff if line[0] in "+-" and line[2:] and "updated:" not in line]

    return run


def report(path):
    return check.report(document.read(path), path)


@pytest.mark.parametrize(
    "save",
    [
        str.encode,
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.rstrip().encode(),
    ],
)
def test_finishing_changes_only_what_it_must(job, save):
    path = place(save(PLAN))

    result = job("update_plan", "--plan", path, "--finish", 2, "--as", "built", "--note", "Not merged.")

    expected = varied(
        PLAN,
        *("updated: 2020-01-02\nnow: 2", f"updated: {TODAY}\nnow: 3"),
        *(PLAN[PLAN.index("\n### 2.") : PLAN.index("\n### 3.")], "- **2. Built: Offer the form** — #44. Not merged.\n"),
        *("by mail", "by mail — now"),
    )
    assert path.read_bytes() == save(f"{expected}- {TODAY} — Item 2 built: Not merged. Now on item 3.\n")
    assert result.out.startswith("Item 2 built: Not merged. Now on item 3.\n")


def test_finishing_the_last_item_closes_the_plan_and_its_report(job):
    path = place(LAST_ITEM)
    usual = write(links.report_of(path), "{}")

    job("update_plan", "--plan", path, "--finish", 2, "--as", "shipped")

    kept = json.loads(usual.read_bytes())
    assert (kept["done"], kept["status"], kept["now"], kept["warnings"]) == (True, "done", "-", [])


def test_the_done_heading_is_made_when_first_needed(changed):
    text = PLAN[: PLAN.index("### Done")] + PLAN[PLAN.index("### 2.") :]
    assert changed("--finish", 4, "--as", "decided", text=text)[:2] == [
        "+ ### Done",
        "+ - **4. Decided: Move the waiting list** — #46.",
    ]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("items 2 and 3.", "item 2."),
        ("items 1 to 3, and\na budget.", "items 1 and 2, and a budget."),
        ("item 3.", "nothing."),
        ("item 3 and a budget.", "item 3 (dropped) and a budget."),
    ],
)
def test_a_dropped_item_leaves_every_needs(changed, before, after):
    lines = changed("--drop", 3, "--note", "covered by #50", text=varied(PLAN, "items 2 and 3.", before))

    assert lines[-1] == f"+ - {TODAY} — Big update. Item 3 dropped (Confirm by mail): covered by #50."
    assert document.read(plan_path()).items[-1].fields["Needs"].text == after
    assert report(plan_path())["warnings"] == []


@pytest.mark.parametrize("flags", [("--drop", 2), ("--abandon",), ("--finish", 2, "--as", "built")])
def test_a_child_plan_keeps_its_link(changed, flags):
    served = child(50)
    changed(*flags, "--note", "why", text=varied(PLAN, "free plots.", "free plots, see #50."))
    assert report(served)["problems"] == []


def test_a_dropped_number_is_not_used_again(job, changed):
    changed("--drop", 4, "--note", "not wanted")
    job("update_plan", "--plan", plan_path(), "--add", "Signs", "--what", "paint them", "--note", "asked for")
    assert report(plan_path())["open_items"] == [2, 3, 5]


def test_an_item_added_at_the_front_becomes_current(changed):
    flags = ("--what", "count them", "--issue", 47, "--needs", 1, "--before", 2, "--note", "no map")
    assert sorted(changed("--add", "Map the plots", *flags)) == [
        "+ ### 2. Offer the form",
        "+ ### 5. Map the plots — now",
        "+ **Issue:** #47.",
        "+ **Needs:** item 1.",
        "+ **What:** count them",
        f"+ - {TODAY} — Big update. Item 5 added (Map the plots): no map. Now on item 5.",
        "+ now: 5",
        "- ### 2. Offer the form — now",
        "- now: 2",
    ]


def test_adding_reopens_a_done_plan(changed):
    assert "+ status: active" in changed("--add", "Fix", "--what", "the mail", "--note", "rejected", text=DONE)
    assert report(plan_path())["problems"] == []


@pytest.mark.parametrize(
    ("flags", "order"),
    [
        (("--move", 3, "--before", 2), [3, 2, 4]),
        (("--move", 2, "--after", 3), [3, 2, 4]),
        (("--now", 3), [2, 3, 4]),
    ],
)
def test_now_follows_the_order_unless_it_is_set(changed, flags, order):
    changed(*flags, "--note", "asked for", text=varied(PLAN, "item 2.", "nothing."))
    found = report(plan_path())
    assert (found["open_items"], found["now"], found["problems"]) == (order, "3", [])


def test_abandoning_keeps_the_open_items_readable(changed):
    lines = changed("--abandon", "--note", "the garden closed")
    assert {"+ status: dropped", "+ now: -", "+ ### Dropped: 2. Offer the form"} < set(lines)
    assert not [line for line in lines if "**" in line]
    assert report(plan_path())["done"]


def test_dropping_all_the_work_is_not_finishing_it(changed):
    text = LAST_ITEM[: LAST_ITEM.index("### Done")] + LAST_ITEM[LAST_ITEM.index("### 2.") :]
    assert "+ status: dropped" in changed("--drop", 2, "--note", "not wanted", text=text)
    assert "+ status: done" in changed("--drop", 2, "--note", "not wanted", text=LAST_ITEM)


def test_fields_and_the_first_paragraph_of_where_can_be_set(changed):
    assert changed("--edit", 4, "--done-when", "it moves.", "--where", "## On track") == [
        "+ \\## On track",
        "- The rules are agreed.",
        "- The form is next.",
        "+ **Done when:** it moves.",
        f"+ - {TODAY} — Item 4: Done when changed.",
    ]


def test_a_note_stays_one_line_of_text_without_secrets(changed):
    note = "run `a_b <c>`\n### 9. New — now\n<!-- token ghp_" + "a1B2" * 9
    (line,) = changed("--log", "--note", note)
    assert line.startswith(f"+ - {TODAY} — run `a_b <c>` ### 9. New — now \\<!-- token ")
    assert "a1B2" not in line


@pytest.mark.parametrize(
    ("flags", "code", "message"),
    [
        (("--finish", 1, "--as", "built"), 1, "item 1 is already finished"),
        (("--finish", 9, "--as", "built"), 2, "no open item 9. Still open: items 2, 3 and 4."),
        (("--finish", 2), 2, "--finish needs --as"),
        (("--drop", 2), 2, "--drop needs a --note"),
        (("--now", 3, "--what", "x"), 2, "--what goes with --add or --edit"),
        (("--move", 3, "--after", 3, "--note", "x"), 2, "next to itself"),
        (("--edit", 3, "--what", ""), 1, "new problem: item 3 has no line starting `**What:**`"),
        (("--edit", 2, "--needs", 3, "--note", "x"), 1, "circular: item 2 → 3 → 2"),
        (("--add", "T", "--what", "x", "--needs", 8, "--note", "x"), 1, "would need item 8"),
        (("--drop", 3, "--note", "x", "--dry-run"), 0, "-### 3. Confirm by mail"),
    ],
)
def test_a_refusal_or_a_dry_run_changes_nothing(job, flags, code, message):
    result = job("update_plan", "--plan", place(), *flags)
    assert result.code == code
    assert message in result.err + result.out
    assert plan_path().read_bytes() == PLAN.encode()


def test_an_old_problem_does_not_block_an_update(job):
    result = job("update_plan", "--plan", child(), "--finish", 2, "--as", "built")
    assert result.code == 0
    assert "problem: line 3: serves_plan=42, but there is no plan at" in result.err


@pytest.mark.parametrize("flags", [("--move", 3, "--before", 2), ("--move", 2, "--after", 3)])
def test_an_item_is_not_moved_above_one_that_it_needs(job, flags):
    result = job("update_plan", "--plan", place(), *flags, "--note", "asked for")
    assert (result.code, "item 3 would come before item 2" in result.err, plan_path().read_text()) == (1, True, PLAN)


def test_finishing_with_no_note_asks_what_remains(job):
    asked = [
        job("update_plan", "--plan", place(), "--finish", 2, "--as", "built", *note) for note in ([], ["--note=x"])
    ]
    assert ["what remains?" in each.out for each in asked] == [True, False]


def test_updates_at_the_same_time_are_all_kept():
    command = [sys.executable, ROOT / "scripts/update_plan.py", "--plan", place(), "--as", "built", "--finish"]
    writers = [subprocess.Popen([*command, item], stdout=subprocess.DEVNULL) for item in "234"]
    assert [writer.wait() for writer in writers] == [0, 0, 0]
    assert report(plan_path())["done"]


def _random_update(chance, items, newest):
    """Flags, and the open items that they should leave."""
    item, other = chance.choice(items or [0]), chance.choice(items or [0])
    rest, side = [number for number in items if number != item], chance.choice(["--before", "--after"])
    action = chance.choices(["finish", "drop", "add", "move", "now", "abandon"], [8, 3, 6, 4, 2, 1])[0]
    if action == "add" or not items:
        title = chance.choice(["Plain", "here-and-now", "ends — now", "**bold** #7", "```", "日本語"])
        flags = ["--add", title, "--what", title, *([side, item, "--needs", other] if items else [])]
        at = items.index(item) + (side == "--after") if items else 0
        return flags, [*items[:at], newest + 1, *items[at:]]
    if action == "move" and item != other:
        at = rest.index(other) + (side == "--after")
        return ["--move", item, side, other], [*rest[:at], item, *rest[at:]]
    choices = {"finish": (["--finish", item, "--as", "built"], rest), "drop": (["--drop", item], rest)}
    return {**choices, "abandon": (["--abandon"], [])}.get(action, (["--now", item], items))


@pytest.mark.parametrize("seed", range(16))
def test_any_sequence_of_updates_keeps_the_plan_valid_and_done_when_empty(job, seed):
    chance, ending = random.Random(seed), ["\n", "\r\n"][seed % 2]
    opening = PLAN[PLAN.index("# Plan") : PLAN.index(f"## {document.ITEMS}")].replace("\n", ending)
    path, items, newest = place(PLAN.replace("\n", ending)), [2, 3, 4], 4
    for step in range(1, 21):
        earlier, (flags, items) = items, _random_update(chance, items, newest)
        newest = max([newest, *items])

        result = job("update_plan", "--plan", path, *flags, "--note", f"step {step}")

        if flags[0] == "--move" and result.code == 1 and "which it needs" in result.err:
            items, result = earlier, job("update_plan", "--plan", path, "--log", "--note", "refused")
        plan, found = document.read(path), report(path)
        assert (result.code, found["problems"], found["open_items"]) == (0, [], items), (flags, result.err)
        assert found["done"] == (not items)
        assert not list(advice.numbering(plan))
        assert len(document.bullets(plan.prose, plan.sections[document.LOG])) == step + 1
        assert opening in "".join(plan.lines)
        assert {line[len(line.rstrip("\r\n")) :] for line in plan.lines} == {ending}


def test_an_added_item_is_for_the_plans_issue_and_is_warned_of_once(job):
    added = job("update_plan", "--plan", place(), "--add", "Map", "--what", "count", "--before", 2, "--note", "no map")
    assert "item 5 is missing Why here, Done when, Needs" in added.err
    assert "**Issue:** #42.\n**What:** count" in plan_path().read_text(encoding="utf-8")
    assert job("update_plan", "--plan", plan_path(), "--now", 2, "--where", "Mapped.").err == ""


@pytest.mark.parametrize("flags", [("--finish", "2", "--as", "built"), ("--drop", "2", "--note", "Not needed.")])
def test_what_follows_under_a_top_level_heading_outlives_the_item(job, flags):
    appendix = "# Appendix\n\nWhat the members said.\n\n"
    path = place(varied(LAST_ITEM, "## Log", f"{appendix}## Log"))

    assert job("update_plan", "--plan", path, *flags).code == 0

    plan = document.read(path)
    assert (f"\n\n{appendix}## Log" in "".join(plan.lines), plan.items) == (True, [])


def test_nothing_is_added_under_a_top_level_heading(job):
    notes, sources = "# Notes\n\n- From the members.\n\n", "\n# Sources\n\n- The old register.\n"
    path = place(varied(PLAN, "### 3.", "# Later\n\n### 3.", "## Log", f"{notes}## Log") + sources)

    assert job("update_plan", "--plan", path, "--add", "Signs", "--what", "paint", "--note", "asked for").code == 0

    text = path.read_text(encoding="utf-8")
    assert report(path)["open_items"] == [2, 3, 4, 5]
    assert f"**What:** paint\n\n{notes}## Log" in text
    assert text.endswith(f"Item 5 added (Signs): asked for.\n{sources}")
