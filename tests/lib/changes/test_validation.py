import pytest

from abstract.changes import applier, display
from abstract.errors import Refused
from support.plans import RINSE, SKILL, apply, item, make_skill, prepare
from support.repos import snapshot, write

DESCRIPTION = SKILL.splitlines()[2]
PADDING = "\n".join(f"Check jar {number} for cracks before it is filled." for number in range(400))


@pytest.mark.parametrize(
    ("wanted", "why"),
    [
        (
            item(DESCRIPTION, 'description: Use when asked to "make jam",\n"can fruit" or preserve.'),
            "ignores every key",
        ),
        (item(DESCRIPTION, "description: Use when jam #2 is asked for."), "would not load as intended"),
        (item(DESCRIPTION, "description: Jam --- and jelly"), "would not load as intended"),
        (item(DESCRIPTION, "description: [jam, jelly]"), "would not load as intended"),
        (item(DESCRIPTION, delete=True), "lose its description"),
        (item(f"{DESCRIPTION}\n---", DESCRIPTION), "no closing"),
        (item(RINSE[0], "1. See [this](references/jars.md)."), "dead link to references/jars.md"),
        (item("", "See [this](lids.md).", path="references/jars.md"), "dead link to lids.md"),
        (item(RINSE[0], "1. See [this](#nowhere)."), "broken-anchor"),
        (item(RINSE[0], "```bash\nrinse"), "never closed"),
        (item("", "{oops", path="data.json"), "would not parse"),
        (item("", "a: [", path="data.yaml"), "would not parse"),
        (item("", "def f(:", path="scripts/a.py"), "would not parse"),
        (item(RINSE[0], "1. Log in with ghp_" + "Zq8vK3mW7pLx" + "R5tY2nB9cH4j" + "F6dS1gA0uE8k"), "new fault"),
        (item("", "if true; then", path="scripts/a.sh"), "would not parse"),
        (item(RINSE[0], "1. Run `python3 ${CLAUDE_SKILL_DIR}/scripts/rinse.py`."), "missing-file"),
        (item("", PADDING), "4. Override the threshold"),
        (item("", "x", path="SKILL.md/a.md"), "cannot be created"),
    ],
)
def test_a_harmful_result_leaves_nothing_changed(project, wanted, why):
    skill = make_skill(project)
    original = snapshot(project)

    preview = prepare(skill, item("", "Fine.", path="fine.md"), wanted)

    with pytest.raises(Refused, match=why):
        applier.apply(preview)
    assert snapshot(project) == original


def test_old_faults_do_not_block_a_change(project):
    broken = SKILL.replace(DESCRIPTION, "description: Use when: jam") + "[gone](references/gone.md)\n" + PADDING
    assert prepare(make_skill(project, broken), item(RINSE[0], f"{RINSE[1]}\nDry it.")).refusals == []


def test_yaml_that_the_host_forgives_is_only_a_warning(project):
    preview = prepare(make_skill(project), item(DESCRIPTION, "description: Makes jam. Use when: fruit is ripe."))

    assert preview.refusals == []
    assert any("invalid-yaml" in note for note in display.notes(preview))


def test_a_link_may_point_at_a_file_of_the_same_plan(project):
    linked = item(RINSE[0], "1. See [jars](references/jars.md)."), item("", "# Jars", path="references/jars.md")
    assert prepare(make_skill(project), *linked).refusals == []


def test_the_token_limit_can_be_raised_or_overridden(project):
    skill = make_skill(project)
    assert prepare(skill, item("", PADDING), allow_growth=True).refusals == []

    write(project / ".abstract/settings.json", '{"token_limit": 9000}')
    apply(skill, item("", PADDING))
    assert skill.read_text().endswith(PADDING + "\n")
