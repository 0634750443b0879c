import json

import pytest

from support.plans import SKILL, make_skill
from support.repos import snapshot, write
from support.workplans import DONE, DRAFT, PLAN, place

LOG = ("--log", "--note", "Seen.")


@pytest.fixture
def create(job, project):
    known = write(project / "context.json", json.dumps({"issue": {"number": 44, "type": "Task", "title": "A form"}}))
    draft = write(project / "draft.md", DRAFT)
    return lambda *flags: job("create_plan", "--context", known, "--draft", draft, *flags)


@pytest.mark.parametrize("linked", [False, True])
@pytest.mark.parametrize(
    ("name", "content"),
    [("SKILL.md", SKILL), ("run.sh", "ls\n"), ("evals.json", "[]"), ("state.json", '{"done": true, "jars": 3}')],
)
def test_a_report_never_replaces_another_file(job, project, create, name, content, linked):
    plan, out = place(), write(make_skill(project).with_name(name), content)
    if linked:
        (project / "plan-check.json").symlink_to(out)
        out = project / "plan-check.json"
    before = snapshot(project)

    assert job("check_plan", "--plan", plan, "--out", out).code == 4
    assert job("update_plan", "--plan", plan, *LOG, "--out", out).code == 2
    assert create("--out", out).code == 2
    assert snapshot(project) == before


@pytest.mark.parametrize(("name", "content"), [("plan-check.json", '{"val'), ("new.json", ""), ("old.json", "{}")])
def test_a_damaged_or_empty_report_is_replaced(job, project, name, content):
    out = write(project / name, content)

    assert job("check_plan", "--plan", place(), "--out", out).json == json.loads(out.read_bytes())


def test_a_skill_or_agent_is_not_taken_for_a_plan(job, project, create):
    skill = make_skill(project, SKILL + "\n## Log\n")
    agent = write(project / ".claude/agents/cook.md", SKILL + "\n## Log\n")
    example = write(skill.parent / "references/example.md", DONE)
    verdicts = [{"number": number, "verdict": "met", "evidence": "seen"} for number in (1, 2)]
    review = write(project / "review.json", json.dumps({"criteria": verdicts}))
    before = snapshot(project)

    assert [job("update_plan", "--plan", path, *LOG).code for path in (skill, agent, example)] == [2, 2, 2]
    assert "part of a skill" in job("record_acceptance", example, "--review", review).err
    assert [create("--plan", path).code for path in (skill.with_name("new.md"), project / "SKILL.md")] == [2, 2]
    assert snapshot(project) == before


def test_a_project_that_is_one_skill_has_plans_too(job, project):
    write(project / "SKILL.md", SKILL)

    assert job("update_plan", "--plan", place(PLAN), *LOG).code == 0
