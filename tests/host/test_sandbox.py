"""The main job with Claude Code's real sandbox on."""

import json
import re
import shutil
import tempfile
from pathlib import Path

import pytest

from support import ROOT, example
from support.repos import copy_plugin, git, snapshot, write
from support.scripted_api import bash, say

FIELDS = ("Hypothesis", "Kind of change", "Expected impact", "Examples tried")
SKILL = ".claude/skills/release-notes/SKILL.md"


@pytest.fixture
def temporary(host):
    """The sandbox makes sockets in it, and the test's own folder would overrun a socket's path."""
    with tempfile.TemporaryDirectory() as folder:
        host.env["TMPDIR"] = folder
        yield Path(folder)


@pytest.fixture
def run(host, home, config, project, needs, temporary):
    """The start of a command, in a project with a history and with the sandbox on."""
    needs(shutil.which("bwrap") and shutil.which("socat"), "bubblewrap and socat")
    example.with_history(project, config)
    host.install(copy_plugin(home / "the plugin"))
    set_sandbox(config, enabled=True, allowUnsandboxedCommands=False)
    return f'sh "{home}/the plugin/scripts/run.sh"'


def set_sandbox(config, **values):
    settings = json.loads((config / "settings.json").read_text())
    write(config / "settings.json", json.dumps({**settings, "sandbox": {**settings.get("sandbox", {}), **values}}))


def setting_in(text):
    return json.loads(re.search(r'\{"sandbox".*\}', text)[0])["sandbox"]


def test_it_ranks_and_proposes_inside_and_applies_once_the_user_lets_that_job_out(
    temporary, run, host, home, config, project
):
    before = snapshot(project / ".claude/skills")

    def record(request):
        runs = re.findall(r'"runs": \[([^]]*)', request.results[-1][0])[0]
        answer = f'{{"skill": "release-notes", "runs": [{runs}], "lessons": []}}'
        return bash(f"{run} audit.py --skill release-notes --days 0 --record - <<'LESSONS'\n{answer}\nLESSONS")

    def plan(request):
        return re.search(r"Plan: (/.*release-notes\.md)", request.text)[1]

    def propose(request):
        with open(plan(request)) as draft:
            edits = draft.read().replace("\n", "\n" + "".join(f"- **{name}**: A fix.\n" for name in FIELDS), 1)
        return bash(f"{run} propose.py \"{plan(request)}\" <<'END_OF_EDITS'\n{edits}\nEND_OF_EDITS")

    def applying(text):
        return f"{run} apply_proposals.py {re.search(r'Choice: (.*)', text)[1]} --commit --yes"

    turns = [
        bash(f"{run} improve_skills.py --days 0"),
        bash(f"{run} audit.py --skill release-notes --days 0 --json"),
        record,
        propose,
        lambda request: bash(applying(request.results[-1][0])),
        bash(f"{run} doctor.py"),
        say("It was stopped."),
    ]
    session = host.session("Improve my skills", turns=turns)

    ranking, _, recorded, proposal, refusal, doctor = (text for text, _ in session.results)
    assert [failed for _, failed in session.results] == [False, False, True, False, True, False], session.results
    assert "1. release-notes: broken command" in ranking
    assert "sandbox stops audit from storing the lessons" in recorded
    assert "sandbox stops apply_proposals from writing anything, so nothing was changed" in refusal
    assert "sandbox is on" in doctor
    assert snapshot(project / ".claude/skills") == before

    set_sandbox(config, **setting_in(refusal))
    command = applying(proposal)
    session = host.session("Apply it", turns=[bash(command), bash(f"{run} verdicts.py"), say("Done.")])

    assert [failed for _, failed in session.results] == [False, False], session.results
    assert "--no-merges" in (project / SKILL).read_text()
    assert git(project, "show", "--name-only", "--format=") == SKILL
    assert "release-notes" in session.results[1][0]
    assert list(temporary.glob("*/abstract-*/plans/*"))
    assert host.run("python3", ROOT / "scripts/forget.py", "--yes").returncode == 0
    assert list(temporary.glob("*/abstract-*/plans/*")) == []


def test_with_the_state_folder_opened_a_skill_is_still_refused_by_name(run, host, config, project, job):
    plan = job("improve_skills", "--days", 0, "--json").json["opportunities"][0]["plan"]
    set_sandbox(config, filesystem={"allowWrite": [str(config / "abstract")]})
    script = run.removeprefix("sh ").replace('run.sh"', 'apply_plan.py"')
    turns = [bash(f'python3 {script} "{plan}" --yes'), say("Done.")]

    ((refusal, failed),) = host.session("Apply it", turns=turns).results

    assert failed and "sandbox stops apply_plan" in refusal
    assert git(project, "status", "--short") == ""
    set_sandbox(config, **setting_in(refusal))
    assert "Change: " in host.session("Apply it", turns=turns).results[0][0]


def test_its_placeholders_do_not_make_a_subfolder_a_project(run, host, project):
    write(project / ".abstract/settings.json", '{"improve": {"threshold": 99}}')
    host.project = project / "tests"

    session = host.session("Rank", turns=[bash(f"{run} improve_skills.py --days 0 --json"), say("Done.")])

    assert '"opportunities": []' in session.results[0][0]
    assert "release-notes" in session.results[0][0]
