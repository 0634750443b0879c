import json
import re
from pathlib import Path

import pytest

from abstract import schemas
from abstract.workplan import document
from support import ROOT
from support.repos import write
from support.workplans import DONE, DRAFT, PLAN, place, plan_path, varied

REFERENCES = ROOT / "skills/author-plan-file/references"
ISSUE = {"number": 44, "type": "Task", "title": 'The "book" form'}


@pytest.fixture
def create(job, project):
    def run(draft=DRAFT, **context):
        known = write(project / "context.json", json.dumps({"issue": ISSUE, **context}))
        return job("create_plan", "--context", known, "--draft", write(project / "draft.md", draft))

    return run


def created(result):
    assert result.code == 0, result.err
    return document.read(Path(result.json["plan_path"])), json.loads(Path(result.json["report_path"]).read_bytes())


def test_the_script_sets_the_header_the_link_and_the_mark(create):
    parent = place()

    result = create(parent={"number": 42}, children=[{"number": 43}, {"number": 45}])

    plan, report = created(result)
    assert {key: plan.value(key) for key in plan.header if key != "updated"} == {
        "plan_for": "44",
        "kind": "chore",
        "serves": "#44 — The 'book' form",
        "status": "active",
        "now": "2",
        "serves_plan": "42",
        "serves_item": "2",
    }
    assert plan.lines[-1] == f"- {plan.value('updated')} — Created from #44 and its children.\n"
    assert (report["valid"], report["warnings"], report["serves_plan"]) == (True, [], str(parent))
    assert schemas.problems("create_plan", result.json) == []


def test_the_shipped_template_and_context_example_make_a_plan(job, project):
    example = re.search(r"(?s)```yaml\n(.*?)```", (REFERENCES / "context.md").read_text(encoding="utf-8"))[1]
    flags = ("--context", write(project / "context.yaml", example.replace("\n", "\r\n")), "--draft")
    template = (REFERENCES / "template.md").read_text(encoding="utf-8")
    filled = varied(
        template, "{{number}}. {{D", "1. Built{{D", "#{{issue}}.", "#43.", "{{number}}", "2", "#{{its", "#44{{"
    )

    assert "{{blanks}} are still on line 2, 3, 6," in job("create_plan", *flags, REFERENCES / "template.md").err
    result = job("create_plan", *flags, write(project / "draft.md", re.sub(r"{{.*?}}", " words", filled)))
    assert created(result)[1]["warnings"] == []


@pytest.mark.parametrize(
    ("parent", "why"),
    [(None, "The parent, #42, has no plan yet"), (DONE, "The plan of the parent, #42, has no item for #44")],
)
def test_a_parent_that_cannot_be_linked_is_logged(create, parent, why):
    if parent:
        place(parent)
    plan, _ = created(create(parent={"number": 42}))
    assert "serves_plan" not in plan.header
    assert why in plan.lines[-1]


def test_an_unknown_tree_is_said_to_be_unknown(create):
    plan, _ = created(create(tree_available=False))
    assert "parent and children of this issue could not be read" in plan.text(plan.sections[document.WHERE])


def test_a_plan_is_never_overwritten(create):
    elsewhere = place()
    assert create(existing_plan=str(elsewhere)).json["plan_path"] == str(elsewhere)
    assert not plan_path(44).exists()

    place("my notes", 44)
    result = create()
    assert (result.code, result.json["created"], plan_path(44).read_text()) == (1, False, "my notes")
    assert elsewhere.read_bytes() == PLAN.encode()


def test_with_every_child_closed_only_a_business_intent_needs_an_item(create):
    draft = DRAFT[: DRAFT.index("### 2.")]
    assert "add an item that confirms its outcome" in create(draft, issue={**ISSUE, "type": "Business Intent"}).err
    assert created(create(draft))[1]["done"]


def test_every_fault_of_a_draft_is_named_and_nothing_is_written(create):
    result = create(
        varied(DRAFT, "## Where", "## Whence", "**What:** a m", "m", "2 and 3", "7"), children=[{"number": 9}]
    )

    assert result.code == 1
    for fault in ("`## Where we are now` is missing", "line 35: item 3 has no", "needs item 7", "names the child #9"):
        assert fault in result.err
    assert not plan_path(44).exists()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("issue: {number: ../x, title: T}", "issue.number"),
        ("issue: {number: 1, title: T}\nchildern: []", "childern"),
        ("issue: {number: 1, title: T}\nchildren: [{title: x}]", "children.0: 'number' is a required"),
        ("issue: [", "not valid YAML"),
        ("a: &a [1]\nb: [" + "*a, " * 30 + "]", "aliases"),
        ("", "top level"),
    ],
)
def test_a_bad_context_gets_one_line(job, project, text, message):
    result = job("create_plan", "--context", write(project / "context.yml", text))
    assert (result.code, result.err.count("\n")) == (2, 1)
    assert message in result.err


@pytest.mark.parametrize("written", ["Bug.", "\N{BUG} Bug", "\uff22\uff55\uff47"])
def test_a_type_is_read_by_its_letters(create, written):
    assert created(create(issue={**ISSUE, "type": written}))[0].value("kind") == "bug"
