import json
import random
import shutil

import pytest

from abstract import schemas
from abstract.cli import run_job
from abstract.workplan import check, document, needs
from support.repos import write
from support.workplans import DONE, PLAN, child, place, varied

FENCED = "```markdown\n## Log\n### 9. Not an item — now\n```sh\nls\n```\n```\n\n~~~\n## Notes\n~~~\n\n### Milestone"


def test_the_report_of_a_clean_plan(job, project):
    result = job("check_plan", "--plan", place(), "--out", "new/folder/report.json")

    assert result.code == 1
    assert list(result.json.items()) == [
        ("valid", True),
        ("done", False),
        ("status", "active"),
        ("now", "2"),
        ("open_items", [2, 3, 4]),
        ("serves_plan", None),
        ("problems", []),
        ("plan", str(place())),
        ("warnings", []),
    ]
    assert json.loads((project / "new/folder/report.json").read_bytes()) == result.json
    assert schemas.problems("check_plan", result.json) == []


@pytest.mark.parametrize("status", ["done", "dropped"])
def test_a_closed_plan_is_done(job, status):
    result = job("check_plan", "--plan", place(varied(DONE, "status: done", f"status: {status}")))
    assert (result.code, result.json["done"], result.json["now"]) == (0, True, "-")


@pytest.mark.parametrize(
    "content",
    [
        PLAN.replace("\n", "\r\n"),
        PLAN.replace("\n", "\r"),
        PLAN.replace("\n", "  \n"),
        "\ufeff" + PLAN,
        PLAN.replace(" ", "\xa0"),
        "\n\n" + PLAN.rstrip(),
        PLAN.encode("utf-16"),
        *(varied(PLAN, " — now", mark) for mark in (" – now", " - NOW", "—now", " -now", " -- now")),
        varied(PLAN, "### Milestone", FENCED),
        varied(PLAN, "Confirm by mail", "Confirm in the here-and-now"),
        varied(PLAN, "**What:** a message for each booking.", "**What:**\n\n1. a message\n   - for each booking"),
    ],
    ids=range(15),
)
def test_however_it_was_saved_the_verdict_is_the_same(job, content):
    assert job("check_plan", "--plan", place(content)) == job("check_plan", "--plan", place())


@pytest.mark.parametrize(
    ("swaps", "problem"),
    [
        (("---\n", ""), "no front matter"),
        (("kind: story\n", ""), "line 1: the front matter is missing `kind`"),
        (("updated: 2020-01-02", "updated:"), "line 6: the front matter is missing `updated`"),
        (("active", "paused"), "line 5: status `paused` is not one of active, done, dropped"),
        (("story", "saga"), f"line 3: kind `saga` is not one of {', '.join(check.KINDS)}"),
        (("## Log", "## log"), "line 62: the plan ends without the section `## Log`"),
        (("now: 2", "now: -"), "line 7: now is `-`, but an active plan needs an item's number there"),
        ((" — now", ""), "line 7: exactly one item must end in '— now', and none does"),
        (("by mail", "by mail — now"), "line 44: exactly one item must end in '— now', and items 2, 3 do"),
        (("now: 2", "now: 3"), "line 36: now is 3, but the '— now' heading is item 2"),
        (("**What:** a message", "What: a message"), "line 44: item 3 has no line starting `**What:**`"),
        (("active", "done"), "line 36: status is done, but items are still open: 2, 3, 4"),
        (
            ("kind", "serves_plan: 4\nkind"),
            "line 3: serves_plan and serves_item must both be numbers, or both be left out",
        ),
        (
            ("story", "business-intent\nserves_item: 1"),
            "line 4: a business intent serves no parent; remove serves_plan and serves_item",
        ),
    ],
)
def test_each_problem_has_its_line(job, swaps, problem):
    result = job("check_plan", "--plan", place(varied(PLAN, *swaps)))
    assert (result.code, result.json["problems"], result.json["done"]) == (2, [problem], False)


def test_every_problem_is_listed_at_once(job):
    plan = place(varied(PLAN, "active", "done", "story", "saga", "**What:** a m", "a m", "## Log", "## Diary"))
    lines = [problem.split(":")[0] for problem in job("check_plan", "--plan", plan).json["problems"]]
    assert lines == ["line 3", "line 36", "line 44", "line 62"]


@pytest.mark.parametrize(
    ("swaps", "warning"),
    [
        (("**1.", "**4."), "line 54: duplicate number: there is an item 4 above"),
        (
            ("items 2 and 3", "items 2 and 9"),
            "line 58: dangling Needs: item 4 needs item 9, which the plan does not have",
        ),
        (("items 2 and 3", "item 4"), "line 54: circular Needs: item 4 → 4"),
        (
            ("item 2.", "nothing.", "nothing — item 1 is done", "3"),
            "line 36: the current item, 2, cannot start: it needs item 3",
        ),
        (("items 2 and 3", "item 2", "item 2.", "item 4."), "line 44: item 3 comes before item 4, which it needs"),
        (("**Done when:** the message arrives.\n", ""), "line 44: item 3 is missing Done when"),
        ((" a message for each booking.", ""), "line 47: item 3 has an empty What"),
        (
            ("### 4.", "### 4)"),
            f"line 54: this is not an item, which would be `### N. Title` under `## {document.ITEMS}`",
        ),
        (("Decided", "Checked"), "line 33: finished item 1 does not say Decided, Built or Shipped"),
        (("2020-01-02", "2021-02-29"), "line 6: updated is `2021-02-29`, not a date written YYYY-MM-DD"),
        (("2020-01-02", "2020-02-29"), "line 60: the log has no line for 2020-02-29, the last update"),
        (("plan_for: 42", "plan_for: 7"), "line 2: plan_for is 7, but the plan is in the folder of #42"),
        (
            ("Booking takes a letter. It should take a minute.", ""),
            f"line 12: the section `## {document.GOAL}` is empty",
        ),
        (
            ("Payment", "```\nPayment"),
            "line 27: this fence is never closed, so the lines below it count as part of the plan",
        ),
    ],
)
def test_a_warning_leaves_the_plan_valid(job, swaps, warning):
    result = job("check_plan", "--plan", place(varied(PLAN, *swaps)))
    assert (result.code, result.json["warnings"]) == (1, [warning])


@pytest.mark.parametrize(
    ("issue", "item", "problems"),
    [
        (44, 2, []),
        (43, 1, []),
        (44, 3, ["line 4: serves_item=3, but item 3 in the plan of #42 does not name #44; its item 2 names #44"]),
        (
            44,
            1,
            ["line 4: serves_item=1, but finished item 1 in the plan of #42 does not name #44; its item 2 names #44"],
        ),
        (4, 9, ["line 3: the plan of #42 does not name #4; add it there", "line 4: the plan of #42 has no item 9"]),
    ],
)
def test_the_link_to_the_parent_is_followed(job, issue, item, problems):
    parent = place(varied(PLAN, "** — #43.", "** —\n  #43."))
    report = job("check_plan", "--plan", child(issue, item)).json
    assert (report["problems"], report["serves_plan"]) == (problems, str(parent))


def test_only_a_closed_plan_may_have_its_parent_in_an_archive(job):
    parent = place()
    shutil.move(parent.parents[1], parent.parents[2] / "_archive/2020-01/42")

    assert job("check_plan", "--plan", child(text=DONE)).code == 0
    assert job("check_plan", "--plan", child()).json["problems"] == [
        f"line 3: serves_plan=42, but there is no plan at {parent}"
    ]


def test_plans_that_serve_each_other_get_a_warning(job):
    child(42, 2, parent=44, text=varied(PLAN, "#44.", "#44, #42."))
    result = job("check_plan", "--plan", child(44, 2, text=varied(PLAN, "#44.", "#42.")))
    assert result.json["warnings"] == ["line 3: the plans serve each other in a circle: #44 → #42 → #44"]


@pytest.mark.parametrize(
    "content", [None, b"caf\xe9", b"\xff\xfe\x00\x01\x02\x03", b"\0\1", b"#" * 2**21], ids=range(5)
)
def test_an_unreadable_plan_replaces_the_old_report(job, project, content):
    out = write(project / "report.json", '{"done": true}')

    result = job("check_plan", "--plan", place(content) if content else "gone.md", "--out", out)

    assert (result.code, list(result.json)) == (3, ["error", "plan"])
    assert json.loads(out.read_bytes()) == result.json
    assert schemas.problems("check_plan", result.json) == []


def test_bad_usage_and_a_crash_are_no_verdict(job, project, monkeypatch):
    out = write(project / "report.json", '{"done": true}')
    assert job("check_plan", "--out", out).code == 4
    assert "done" not in json.loads(out.read_bytes())

    write(out, '{"done": true}')
    monkeypatch.setattr(check, "report", lambda *_: 1 / 0)
    assert run_job("check_plan", ["--plan", str(place()), "--out", str(out)]) == 4
    assert "done" not in json.loads(out.read_bytes())


def test_the_report_never_replaces_the_plan(job):
    plan = place()
    assert job("check_plan", "--plan", plan, "--out", plan).code == 4
    assert plan.read_bytes() == PLAN.encode()


@pytest.mark.parametrize(
    ("prose", "numbers"),
    [
        ("items 3, 4, 5 and 6.", [3, 4, 5, 6]),
        ("Items 3 to 7.", [3, 4, 6, 7]),
        ("item 1 and\nitems 3–4", [1, 3, 4]),
        ("2, 3", [2, 3]),
        ("item 2 (#616), item 3, and 24 hours' notice from #7", [2, 3]),
        ("2 weeks of quiet", []),
        ("nothing — items 2 to 4 are done.", []),
    ],
)
def test_needs_are_read_from_prose(prose, numbers):
    item = document.parse(varied(PLAN, "items 2 and 3.", prose)).items[-1]
    assert needs.of(item, {1, 2, 3, 4, 6, 7}) == numbers


def test_every_remark_on_a_shuffled_plan_is_at_one_of_its_lines(project):
    chance, lines = random.Random(7), [*PLAN.splitlines(), "```", "### 5.", "- ", "**:**", "serves_plan: 42"]
    for _ in range(300):
        text = "\n".join(["---", *chance.sample(lines[1:7], 5), "---", *chance.choices(lines, k=40)])
        report = check.report(document.parse(text), project / "plan.md")
        places = [int(remark.split()[1].rstrip(":")) for remark in report["problems"] + report["warnings"]]
        assert all(1 <= place <= len(text.splitlines()) for place in places)
