import re

from abstract import store
from abstract.changes import ledger
from abstract.plan import reader
from abstract.text import markdown
from support import ROOT
from support.plans import RINSE, SKILL, item, make_skill, plan_file
from support.repos import copy_plugin
from support.scripted_api import as_written, say, use

ASKING = ["--permission-mode", "default"]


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
        as_written("undo <change>", {"<change>": printed("Change")}),
        as_written("undo.* --yes", {"<change>": printed("Change")}),
        as_written("reapply"),
        as_written("--decline", blanks),
        say("Undone."),
    ]

    def look():
        seen.append(skill.read_text())

    prompts = ("/abstract:skill-improver", look, "Yes.", look, "Take it back.", look)
    session = host.session(*prompts, turns=turns, plugins=[copy_plugin(tmp_path / "plugin")])

    assert [failed for _, failed in session.results] == [False] * 8
    assert (seen[0], RINSE[1] in seen[1], seen[2]) == (SKILL, True, SKILL)
    with store.connect() as db:
        assert len(ledger.declined(db)) == 1


def test_a_plan_is_drafted_previewed_and_declined_with_no_prompt(host, project, tmp_path, draft_path):
    make_skill(project)
    text = plan_file(tmp_path, item(*RINSE)).read_text()
    blanks = {"<plan>": draft_path, "<skill>": "jam"}
    turns = [
        lambda request: use("Write", file_path=draft_path(request), content=text),
        as_written("parse_plan", {"<plan>": draft_path}),
        as_written("--bump <level>$", {**blanks, "<level>": "patch"}),
        as_written("--decline", blanks),
        as_written("--expect", {**blanks, "<level>": "patch", "<digest>": printed("Digest")}),
        say("Done."),
    ]

    session = host.session("/abstract:skill-improver", turns=turns, allow="", plugins=[ROOT], flags=ASKING)

    assert [failed for _, failed in session.results] == [False] * 4 + [True]
    assert ["--yes" in denial["tool_input"]["command"] for denial in session.denials] == [True]


def test_the_skills_example_is_a_sound_plan():
    page = markdown.parse((ROOT / "skills/skill-improver/SKILL.md").read_text())
    example = page.fences[-1]

    plan = reader.parse("\n".join(page.lines[example.start : example.end - 1]))

    assert (plan.problems, [found.applicable for found in plan.items]) == ((), [True])
