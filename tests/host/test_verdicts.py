"""The whole loop in the real Claude Code: runs, an applied plan, more runs, a verdict."""

import json
import shlex

import pytest

from abstract import store
from abstract.evidence import Signature
from abstract.improve import notices
from abstract.improve.learnings import recording
from abstract.improve.verdicts import regressions
from abstract.improvement_memory import ImprovementOutcome
from abstract.plan import model, reader, writer
from abstract.runs.stored import history
from support import ROOT
from support.repos import commit_all, write
from support.scripted_api import as_written, bash, say, use

WORKS, BROKEN = "git log --check", "git log --check --no-merge"
SKILL = """---
name: ship
description: Checks a release. Use when the user wants to ship.
---
# Ship

Run the check, and report what it prints.

```bash
{}
```
"""
RUNS = 4


def ship(host):
    host.session(*["/ship"] * RUNS, turns=[as_written("--check"), say("Checked.")] * RUNS)


def edit_and_run_again(host, job, project, old, new):
    """Returns the verdict, having seen that it was pending until the new text ran."""
    commit_all(project)
    skill = write(project / ".claude/skills/ship/SKILL.md", SKILL.format(old))
    ship(host)

    assert job("verdicts", "--json").json == {"changes": [], "curated": []}
    with store.connect() as db:
        signatures = {mark.signature for run in history.load(db) for mark in run.marks if mark.counts}
    item = model.Item("Call it the other way", "high", model.Location("SKILL.md"), current=old, suggested=new)
    context = {
        "Hypothesis": "The flag was renamed",
        "Addresses": " ".join(Signature(each).address for each in signatures),
    }
    plan = write(project / "plan.md", writer.render(model.Plan("ship", (item,), context=context)))
    applied = job("apply_plan", plan, "--skill", skill.parent, "--yes")
    assert applied.code == 0, applied
    assert [change["verdict"] for change in job("verdicts", "--json").json["changes"]] == ["too_few_runs"]

    ship(host)
    (verdict,) = job("verdicts", "--json").json["changes"]
    return verdict


def test_a_plan_that_fixes_a_failing_skill_is_improved_and_remembered(host, job, project, config):
    verdict = edit_and_run_again(host, job, project, BROKEN, WORKS)

    assert (verdict["verdict"], verdict["source"]) == ("improved", "plan")
    assert [(error["aimed"], error["before"], error["after"]) for error in verdict["errors"]] == [(True, RUNS, 0)]
    (outcome,) = json.loads((config / "skills/improvement_memory.json").read_text())["outcomes"]["ship"]
    assert (outcome["before_score"], outcome["after_score"], outcome["hypothesis"]) == (0, 1, "The flag was renamed")
    assert len(list((config / "skills/improvements/ship").iterdir())) == 1


def test_a_plan_that_breaks_a_skill_is_regressed_and_its_undo_command_works(host, job, project):
    verdict = edit_and_run_again(host, job, project, WORKS, BROKEN)

    assert verdict["verdict"] == "regressed"
    assert verdict["undo"] in job("verdicts").out
    with store.connect() as db:
        assert [each.line.endswith(verdict["undo"]) for each in notices.pending(db, project)][:1] == [True]

    undone = host.run(*shlex.split(verdict["undo"]), "--yes")
    assert undone.returncode == 0, undone.stderr
    assert (project / ".claude/skills/ship/SKILL.md").read_text() == SKILL.format(WORKS)
    with store.connect() as db:
        assert regressions.standing(recording.settled_verdicts(db)) == []


def test_the_metacognitive_skills_commands_run_on_its_own_permissions(host, config):
    for _ in range(5):
        recording.memory().record_improvement_outcome("ship", ImprovementOutcome("1", "Merge two steps", 0.9, 0.3))
    turns = [use("Skill", skill="abstract:metacognitive-self-mod"), as_written("metacognitive.py")]

    session = host.session(
        "Which changes worked?", turns=[*turns, as_written("verdicts.py"), say("Done.")], allow="Skill", plugins=[ROOT]
    )

    analysis, changes = (json.loads(text) for text, _ in session.results[1:])
    assert [proposal["proposed"] for proposal in analysis["proposals"]] == [["structure"]]
    assert changes == {"changes": [], "curated": []}
    assert not (config / "abstract/settings.json").exists()


@pytest.mark.parametrize(("edit", "cured"), [("`git log --no-merges`", True), ("`git log`, briefly", False)])
def test_a_recurring_error_in_runs_that_succeed_decides_the_verdict(host, job, project, edit, cured):
    line = "List the commits, less merges, with `git log`."
    skill = write(project / ".claude/skills/log/SKILL.md", f"---\ndescription: Lists commits.\n---\n{line}\n")
    commit_all(project)

    def runs(times, stumble):
        for _ in range(times):
            host.session(
                "/log", turns=[*[bash("git log --no-merge")] * stumble, bash("git log --no-merges"), say("Ok.")]
            )

    runs(RUNS, True)
    (found,) = job("improve_skills", "--json").json["opportunities"]
    draft = reader.read(found["plan"])
    item = model.Item("Name the flag", "high", model.Location("SKILL.md"), current="`git log`", suggested=edit)
    plan = write(project / "plan.md", writer.render(draft._replace(items=(item,))))
    assert job("apply_plan", plan, "--skill", skill.parent, "--yes").code == 0
    runs(RUNS, not cured)

    (verdict,) = job("verdicts", "--json").json["changes"]
    assert (found["type"], verdict["before"]["success_rate"]) == ("recurring_error", 1)
    assert (verdict["verdict"], verdict["fault"]["after"]) == (("improved", 0) if cured else ("too_few_runs", RUNS))
