"""Skills in Codex's folders, beside Claude Code's."""

import pytest

from abstract.runs import usage
from abstract.skill import discovery, source
from support.repos import write

TEXT = "---\ndescription: Tidies.\n---\nTidy.\n"


def found():
    return sorted((each.name, each.codex_only) for each in discovery.installed())


def test_a_link_or_a_copy_is_one_skill_and_another_text_is_another(project):
    for name in ("linked", "copied", "differs", "alone"):
        write(project / ".agents/skills" / name / "SKILL.md", TEXT)
    write(project / ".claude/skills/copied/SKILL.md", TEXT)
    write(project / ".claude/skills/differs/SKILL.md", f"{TEXT}More.\n")
    (project / ".claude/skills/linked").symlink_to(project / ".agents/skills/linked")
    assert found() == [("alone", True), ("copied", False), ("differs", False), ("differs", True), ("linked", False)]


def test_they_cost_nothing_in_claude_codes_listing_and_can_be_turned_off(home, config):
    write(home / ".agents/skills/tidy/SKILL.md", TEXT)
    write(home / ".codex/skills/.system/bundled/SKILL.md", TEXT)
    assert (found(), usage.never_used([], discovery.installed())) == ([("tidy", True)], [])
    write(config / "abstract/settings.json", '{"codex": false}')
    assert found() == []


@pytest.mark.parametrize(
    ("folder", "replaced"), [("skills/a", False), ("skills/.system/a", True), ("plugins/cache/m/p/1/skills/a", True)]
)
def test_what_codex_installs_is_a_copy_that_gets_replaced(home, folder, replaced):
    assert source.locate(home / ".codex" / folder / "SKILL.md").cached == replaced


def test_a_skill_in_claude_code_cannot_call_one_that_only_codex_loads(project, job):
    write(project / ".agents/skills/tidy-notes/SKILL.md", TEXT)
    write(project / ".claude/skills/ship/SKILL.md", f"{TEXT}\n1. Invoke the `tidy-notes` skill.\n")
    assert "tidy-notes" in job("review", project / ".claude/skills/ship", "--verbose").out
