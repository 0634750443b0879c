import json

import pytest

from abstract.changes import targets, undo
from abstract.errors import AbstractError, Refused
from abstract.plan.model import Plan
from support.plans import RINSE, SKILL, apply, item, make_skill, prepare
from support.repos import snapshot, write


@pytest.mark.parametrize("path", ["../other.md", "a/../../other.md", "{outside}", "link.md", "folder/new.md", "~/x.md"])
def test_a_file_outside_the_skill_refuses_the_whole_plan(project, path):
    skill, outside = make_skill(project), write(project / "outside.md", "text\n")
    (skill.parent / "link.md").symlink_to(outside)
    (skill.parent / "folder").symlink_to(project)

    with pytest.raises(Refused, match="is outside jam"):
        apply(skill, item(*RINSE), item("", "more", path=path.format(outside=outside)))

    assert (skill.read_text(), outside.read_text()) == (SKILL, "text\n")


def test_root_widens_the_boundary_to_a_repository_and_no_further(project):
    skill = make_skill(project)
    original = snapshot(project)

    change = apply(skill, item("", "#!/bin/sh\ntrue", path="../../../checks/jars.sh"), root=project)

    assert (project / "checks/jars.sh").stat().st_mode & 0o111
    for path in ("../../../../x.md", "../../../.git/hooks/pre-commit", "../../../.abstract/settings.json"):
        assert prepare(skill, item("", "x", path=path), root=project).refusals
    undo.revert(change.id)
    assert snapshot(project) == original
    assert not (project / "checks").exists()


def test_a_linked_skill_folder_is_ordinary(project, config):
    real = write(project / "dotfiles/jam/SKILL.md", SKILL)
    (config / "skills").mkdir()
    (config / "skills/jam").symlink_to(real.parent)

    apply(config / "skills/jam", item(*RINSE), item("", "x", path="references/a.md"))

    assert (real.read_text(), (config / "skills/jam").is_symlink()) == (SKILL.replace(*RINSE), True)


@pytest.mark.parametrize("path", ["skill.md", "./SKILL.md", ".claude/skills/jam/SKILL.md", "jam\\SKILL.md", "{skill}"])
def test_other_spellings_of_the_skill_file(project, path):
    skill = make_skill(project)
    assert [write.path for write in prepare(skill, item(*RINSE, path=path.format(skill=skill))).writes] == [skill]


@pytest.mark.parametrize("kind", ["agents", "commands"])
def test_an_agent_or_command_changes_its_own_file_only(project, kind):
    path = write(project / ".claude" / kind / "jam.md", SKILL)

    assert "outside jam" in prepare(path, item("", "x", path="other.md")).refusals[0]
    apply(path, item(*RINSE, path="jam.md"))
    assert path.read_text() == SKILL.replace(*RINSE)


@pytest.mark.parametrize("entry", ["jam", "/jam", "j*", "{folder}"])
def test_a_locked_skill_is_never_changed(project, config, entry):
    skill, other = make_skill(project), make_skill(project, name="tea")
    change = apply(skill, item("", "Enjoy."))
    write(config / "abstract/settings.json", json.dumps({"locked": [entry.format(folder=skill.parent)]}))

    for attempt in (
        lambda: apply(skill, item(*RINSE)),
        lambda: apply(other, item(*RINSE, path="../jam/SKILL.md"), root=project),
        lambda: undo.revert(change.id),
    ):
        with pytest.raises(Refused, match="jam is locked"):
            attempt()


def test_a_script_is_a_target_only_within_a_root(project):
    script, wanted = write(project / "hooks/guard.sh", "true\n"), item("true", "false", path="guard.sh")
    with pytest.raises(Refused, match="is not a skill"):
        prepare(script, wanted)

    change = apply(script, wanted, root=project)

    assert script.read_text() == "false\n"
    undo.revert(change.id)
    assert script.read_text() == "true\n"


def test_the_target_comes_from_the_flag_the_field_or_the_title(project):
    jam, tea = make_skill(project), write(project / "elsewhere/tea/SKILL.md", SKILL)

    assert targets.find(Plan("jam")) == jam
    assert targets.find(Plan("jam", context={"target": str(tea.parent)})) == tea
    assert targets.find(Plan("tea", context={"Target": str(tea)}), "/jam") == jam
    assert targets.find(Plan("tea"), plan_file=project / "elsewhere/plan.md") == tea
    with pytest.raises(Refused, match="built into Claude Code"):
        targets.find(Plan("simplify"))
    with pytest.raises(AbstractError, match="no skill, command or agent called soup"):
        targets.find(Plan("soup"))


@pytest.mark.parametrize(("written", "made"), [("jam/references/a.md", "references/a.md"), ("jam/a.py", "jam/a.py")])
def test_a_new_file_may_be_named_from_above_the_skill(project, written, made):
    assert [write.name for write in prepare(make_skill(project), item("", "# A", path=written)).writes] == [made]


def test_a_skill_that_is_the_whole_project_reaches_neither_its_settings_nor_a_locked_skill(project):
    outer, inner = write(project / "SKILL.md", SKILL.replace("jam  #", "tea  #")), make_skill(project)
    write(project / ".abstract/settings.json", '{"locked": ["jam"]}')

    with pytest.raises(Refused, match="jam is locked"):
        apply(outer, item(*RINSE, path=str(inner)))
    with pytest.raises(Refused, match="holds the settings"):
        apply(outer, item('["jam"]', "[]", path=".abstract/settings.json"))
    assert apply(outer, item(*RINSE)).files[0].name == "SKILL.md"
