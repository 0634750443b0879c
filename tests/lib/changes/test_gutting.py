import pytest

from support.plans import SKILL, item, make_skill, plan_file, prepare
from support.repos import write

BODY = SKILL[SKILL.index("# Jam") :].strip()


@pytest.mark.parametrize("left", ["<think>x</think>", "# Jam", "Sorry, I cannot help with that request. " * 9, ""])
def test_a_plan_that_guts_a_skill_is_refused_unless_the_user_insists(project, home, job, left):
    skill, plan = make_skill(project), plan_file(home, item(BODY, left, delete=not left))

    result = job("apply_plan", plan, "--yes")

    assert (result.code, "--allow-loss" in result.err, skill.read_text()) == (1, True, SKILL)
    assert job("apply_plan", plan, "--yes", "--allow-loss").code == 0


def test_a_bundled_file_cannot_be_gutted_either(project):
    skill, text = make_skill(project), " ".join(f"fruit{n}" for n in range(50))
    write(skill.with_name("fruit.md"), text)

    assert "fruit.md would lose most" in prepare(skill, item(text, "TODO", path="fruit.md")).refusals[0]


def test_text_that_moves_is_not_lost(project):
    table = "\n".join(f"- fruit{n} needs sugar{n}" for n in range(80))
    skill = make_skill(project, f"{SKILL}\n{table}\n")

    assert prepare(skill, item(table, "See [fruit](fruit.md)."), item("", table, path="fruit.md")).refusals == []
