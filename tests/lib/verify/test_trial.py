import json
import os
import re
import signal
import subprocess
import sys
import time

import pytest
import yaml

from abstract import schemas
from abstract.changes import targets
from abstract.runs import marks
from abstract.verify import staging, suite
from support import ROOT
from support.cases import ran, write_case
from support.plans import RINSE, SKILL, item, make_skill, plan_file, prepare
from support.repos import snapshot, write

DESCRIBE = ("preserve fruit.", "preserve fruit, or to turn the figs into jam.")


@pytest.fixture(autouse=True)
def programs(home, monkeypatch):
    """No test here may reach a real Claude Code."""
    monkeypatch.setenv("PATH", str(home / "bin"))
    return home / "bin"


@pytest.fixture
def evals(project):
    return make_skill(project).with_name("evals")


def stand_in(programs, code):
    write(programs / "claude", f"#!{sys.executable}\nimport os, sys, time\n{code}\n").chmod(0o755)


def intended(job, plan, *flags):
    report = job("verify_plan", plan, "--json", *flags).json
    assert schemas.problems("verify_plan", report) == []
    return report


def names(group):
    return [case["name"] for case in group["cases"]]


def test_nothing_runs_without_yes_and_nothing_is_published_or_uncapped_with_it(job, project, evals, programs):
    calls = project / "calls"
    stand_in(programs, f"print(*sys.argv[1:], file=open({str(calls)!r}, 'a')); sys.exit('unknown command')")
    write_case(evals / "shell", allowed_tools=["Read", "Bash(git *)"])
    plan = plan_file(project, item(*RINSE))
    assert (intended(job, plan)["verdict"], calls.exists()) == (None, False)

    result = job("verify_plan", plan, "--yes", "--max-cost", "3", "--allow-tools", "Write")

    assert result.code == 4 and "gave no report: unknown command" in result.out
    lines = calls.read_text().splitlines()
    assert len(lines) == 2
    for line in lines:
        assert " --no-publish " in line and " --max-cost-usd 1.500000 " in line
        assert line.endswith("--allow-tools Bash(git *)") and "--scaffold" not in line


def test_a_plan_that_cuts_most_of_a_skill_can_be_tried(job, project, evals):
    write_case(evals / "one")
    cut = item(SKILL[SKILL.index("## Steps") :].strip(), "Make it.")

    assert names(intended(job, plan_file(project, cut))["others"]) == ["one"]


def test_without_claude_code_there_is_no_measurement(job, project, evals):
    write_case(evals / "one")
    result = job("verify_plan", plan_file(project, item(*RINSE)), "--yes")
    assert result.code == 4 and "`claude` is not on the PATH" in result.out


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGHUP])
def test_ending_the_job_ends_the_spending(project, evals, programs, ending):
    stand_in(programs, f"open(f'{project}/{{os.getpid()}}.pid', 'w').close(); time.sleep(60)")
    write_case(evals / "one")
    command = [sys.executable, ROOT / "scripts/verify_plan.py", plan_file(project, item(*RINSE)), "--yes"]
    with subprocess.Popen(command, preexec_fn=lambda: signal.signal(ending, signal.SIG_DFL)) as process:  # nohup
        while len(list(project.glob("*.pid"))) < 2 and process.poll() is None:
            time.sleep(0.02)
        process.send_signal(ending)
    assert process.returncode == 130
    for file in project.glob("*.pid"):
        with pytest.raises(ProcessLookupError):
            os.kill(int(file.stem), 0)


def test_cases_that_a_plan_was_drafted_from_are_kept_apart(job, project, evals):
    fault = marks.make(marks.MISSING_FILE, "absent a b.md", "a b.md is missing")
    ran(project, "/jam plums", fault, route="typed")
    cited = ran(project, "/jam pears", marks.make(marks.CORRECTION, "", "Too sweet"), route="typed")
    ran(project, "/jam kiwis", marks.make(marks.CORRECTION, "", "Too runny"), route="typed")
    ran(project, "Turn the figs into jam!")
    ran(project, "Preserve these plums")
    by_name = {case["name"]: case["prompt"] for case in job("export_evals", "jam", "--yes", "--json").json["cases"]}
    edit = item(*DESCRIBE, evidence=(f"[e123abc] Too sweet (1 run: {cited.id[:8]})",))

    report = intended(job, plan_file(project, edit, context={"Addresses": "missing-file:absent_a_b.md"}))

    drafted, others = ({by_name[name] for name in names(report[group])} for group in ("drafted_from", "others"))
    assert drafted == {"/jam:jam plums", "/jam:jam pears", "Turn the figs into jam!"}
    assert others == {"/jam:jam kiwis", "Preserve these plums"}


def test_trigger_cases_run_only_if_the_plan_can_move_them(job, project, evals):
    write_case(evals / "picked", "Plums", tags=["trigger"])
    body = plan_file(project, item(*RINSE))
    assert (intended(job, body)["unaffected"], intended(job, body)["verdict"]) == (["picked"], "no_measurement")
    assert names(intended(job, body, "--all")["others"]) == ["picked"]
    assert names(intended(job, plan_file(project, item(*DESCRIBE)))["others"]) == ["picked"]


def test_a_case_is_not_run_without_what_it_needs(job, project, evals):
    write_case(evals / "writes", allowed_tools=["Write", "Bash"])
    write(evals / "scaffolded/case.yaml", "context:\n  scaffold_script: make.sh\n")
    write(evals / "torn/case.yaml", "name: [")
    write(evals / "results/old/case.yaml", "name: old")
    write(evals / "evals.json", json.dumps({"evals": [{"prompt": "x", "files": ["a.pdf"], "expectations": ["y"]}]}))
    plan = plan_file(project, item(*RINSE))

    def blocked(*flags):
        return [case["name"] for case in intended(job, plan, *flags)["others"]["cases"] if case["reason"]]

    assert blocked() == ["scaffolded", "torn", "writes", "evals-json-1"]
    assert blocked("--allow-tools", "Write", "--scaffold") == ["torn", "evals-json-1"]


def test_a_plugins_suite_gives_a_skill_only_its_own_cases(project):
    write(project / "kit/.claude-plugin/plugin.json", '{"name": "kit", "experimental": {"evals": "checks"}}')
    skill = write(project / "kit/skills/jam/SKILL.md", SKILL)
    for folder in ("checks/jam/by-folder", "checks/tea/another", "skills/jam/evals/bundled"):
        write_case(project / "kit" / folder)
    write_case(project / "kit/checks/by-tag", tags=["jam"])
    assert sorted(entry.name for entry in suite.find(targets.resolve(skill))) == ["bundled", "by-folder", "by-tag"]


def test_a_copy_has_the_plan_and_one_case_and_no_way_back_to_the_original(project, tmp_path, evals):
    skill, shared = evals.with_name("SKILL.md"), write(project / "shared.md", "Shared\n")
    write_case(evals / "one")
    write_case(evals / "two")
    write(evals / "mocks/server.json", "{}")
    for name, source in {"linked.md": shared, "loop": skill.parent, "dangling": project / "gone"}.items():
        skill.with_name(name).symlink_to(source)
    edits = [item(*RINSE), item(suggested="#!/bin/sh", path="run.sh"), item('"JAR"', '"."', path="evals/one/case.yaml")]
    preview, before = prepare(skill, *edits), snapshot(project)

    copy = staging.copy(preview.target, tmp_path / "after", staging.reach(preview.target, preview.writes))
    for entry in suite.find(preview.target)[::-1]:
        staging.set_case(copy, entry)

    assert len(preview.writes) == 3
    assert list(snapshot(copy)) == [
        ".claude-plugin/plugin.json",
        "evals/mocks/server.json",
        "evals/one/case.yaml",
        "skills/jam/SKILL.md",
        "skills/jam/linked.md",
        "skills/jam/run.sh",
    ]
    assert RINSE[1] in (copy / "skills/jam/SKILL.md").read_text() and os.access(copy / "skills/jam/run.sh", os.X_OK)
    assert '"JAR"' in (copy / "evals/one/case.yaml").read_text()
    assert not any(path.is_symlink() for path in copy.rglob("*")) and snapshot(project) == before


@pytest.mark.parametrize("skill", sorted(ROOT.glob("skills/*")), ids=lambda path: path.name)
def test_each_of_our_skills_has_triggers_and_near_misses_that_watch_for_it(skill):
    found = suite.find(targets.resolve(skill))
    assert {entry.tags for entry in found} == {("trigger", skill.name), ("near-miss", skill.name)}
    for entry in found:
        [grader] = yaml.safe_load((entry.folder / "case.yaml").read_text())["graders"]
        assert re.search(grader["input_match"], json.dumps({"skill": f"abstract:{skill.name}"}))
        assert (grader.get("max") == 0) == ("near-miss" in entry.tags)
