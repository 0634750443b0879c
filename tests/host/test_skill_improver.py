import re

from abstract import store
from abstract.changes import ledger
from abstract.plan import reader
from abstract.text import markdown
from support import ROOT
from support.plans import RINSE, SKILL, item, make_skill, plan_file
from support.repos import copy_plugin
from support.scripted_api import as_written, say


def printed(label):
    return lambda request: re.findall(rf"{label}: (\w+)", "\n".join(text for text, _ in request.results))[-1]


def test_every_command_runs_as_the_skill_gives_it(host, project, tmp_path):
    skill, seen = make_skill(project), []
    blanks = {"<plan>": plan_file(project, item(*RINSE)), "<skill>": "jam"}
    turns = [
        as_written("parse_plan", {"<plan>": blanks["<plan>"]}),
        as_written("--bump <level>$", {**blanks, "<level>": "patch"}),
        say("Apply it?"),
        as_written("--expect", {**blanks, "<level>": "patch", "<digest>": printed("Digest")}),
        say("Applied."),
        as_written("undo$"),
        as_written("undo.* --yes", {"<change>": printed("Change")}),
        as_written("reapply"),
        as_written("--decline", blanks),
        say("Undone."),
    ]

    def look():
        seen.append(skill.read_text())

    prompts = ("/abstract:skill-improver", look, "Yes.", look, "Take it back.", look)
    session = host.session(*prompts, turns=turns, plugins=[copy_plugin(tmp_path / "plugin")])

    assert [failed for _, failed in session.results] == [False] * 7
    assert (seen[0], RINSE[1] in seen[1], seen[2]) == (SKILL, True, SKILL)
    with store.connect() as db:
        assert len(ledger.declined(db)) == 1


def test_the_skills_example_is_a_sound_plan():
    page = markdown.parse((ROOT / "skills/skill-improver/SKILL.md").read_text())
    example = page.fences[-1]

    plan = reader.parse("\n".join(page.lines[example.start : example.end - 1]))

    assert (plan.problems, [found.applicable for found in plan.items]) == ((), [True])
