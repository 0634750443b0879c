"""The real `claude plugin eval`. The scripted model only echoes the text that it is given, so this proves wiring."""

import json
import re
import shutil
import sys

import pytest

from abstract import schemas
from abstract.runs import marks
from support import ROOT, example
from support.cases import ran, write_case
from support.host import CLAUDE
from support.plans import SKILL, item, make_skill, plan_file
from support.repos import copy_plugin, snapshot, write
from support.scripted_api import as_written, bash, launch, say, use

SEAL = "3. Seal the jar while it is hot."
NO_CREDIT = {"error": 400, "message": "Your credit balance is too low"}
EVAL = ("plugin", "eval", "--no-publish", "--trust-plugin", "--ablation", "none", "--runs", "1", "-j", "2")


def echo(request):
    return say("".join(re.findall(r"(?m)^3\. .*", request.text)) or "I was given no steps.")


def verify(host, plan, *flags, model=echo, routes=None):
    script = ROOT / "scripts/verify_plan.py"
    result = host.run(sys.executable, script, plan, "--yes", "--json", *flags, turns=[model] * 40, routes=routes)
    report = json.loads(result.stdout or pytest.fail(result.stderr))
    assert schemas.problems("verify_plan", report) == []
    return result.returncode, report


def reasons(report):
    return {case["name"]: case["reason"] for case in report["others"]["cases"]}


@pytest.fixture
def cases(project):
    return make_skill(project).with_name("evals")


@pytest.fixture
def plan(project):
    return plan_file(project, item(SEAL, "3. Seal the jar, and label it.", evidence=("The case has-label fails",)))


def test_a_better_plan_for_a_skill_in_no_plugin(host, home, project, cases, plan):
    write_case(cases / "has-label", pattern="label")
    write(cases / "seals/prompt.md", "---\nruns: 1\n---\n/jam:jam plums\n")
    write(cases / "seals/graders/says.md", "---\ntype: regex\npattern: Seal\n---\n")
    before = snapshot(project)

    code, report = verify(host, plan, "--skill", cases.parent, "--reports", home / "reports")

    assert (code, report["verdict"], report["others"]["verdict"]) == (0, "better", "same")
    [fixed], [kept] = (report[group]["cases"] for group in ("drafted_from", "others"))
    assert [(c["name"], c["before"]["passed"], c["after"]["passed"]) for c in (fixed, kept)] == [
        ("has-label", 0, 1),
        ("seals", 1, 1),
    ]
    assert 0 < report["cost_usd"] < 0.1
    assert (home / "reports/seals/after/report.html").is_file()
    assert snapshot(project) == before
    assert list((home / "tmp").glob("abstract-verify-*")) == []


def test_the_command_runs_its_verify_line_and_is_told_that_a_plan_is_worse(host, home, cases, plan):
    write_case(cases / "while-hot", "/jam:jam ZZ-CASE", pattern="hot")
    turns = [as_written("verify_plan", {"<proposal>": plan}), say("It does worse.")]

    session = host.session(
        "/abstract:improve-skills --verify",
        turns=turns,
        routes={"ZZ-CASE": [echo, echo]},
        plugins=[copy_plugin(home / "plugin")],
    )

    [(output, failed)] = session.results
    assert failed and output.startswith("Exit code 1\n")
    assert "while-hot now fails says" in output and "Result: worse" in output


def test_what_goes_wrong_around_a_run_is_no_measurement(host, cases, plan):
    write_case(cases / "slow", "ZZ-SLOW", pattern="^", timeout_seconds=1)  # which even no answer passes
    write_case(cases / "unpaid", "ZZ-UNPAID")
    write(cases / "invalid/prompt.md", "---\nrnus: 1\n---\nHello\n")
    write(cases / "evals.json", json.dumps({"evals": [{"id": 1, "prompt": "plums", "expectations": ["ZZ-JUDGE"]}]}))
    routes = {"ZZ-SLOW": [[{"sleep": 5}, say("late")]] * 2, "ZZ-UNPAID": [NO_CREDIT] * 2, "ZZ-JUDGE": [NO_CREDIT] * 12}

    code, report = verify(host, plan, "--runs", "1", routes=routes)

    assert (code, report["verdict"]) == (4, "no_measurement")
    found = reasons(report)
    assert "rnus" in found.pop("invalid")
    assert found == {
        "slow": "timed out after 1s",
        "unpaid": "Credit balance is too low",
        "evals-json-1": "grader threw: judge call failed: Credit balance is too low",
    }


def test_a_missing_sandbox_is_no_measurement(host, home, cases, plan, needs):
    needs(sys.platform == "linux", "Linux, where the sandbox is a program on the path")
    write_case(cases / "shell", allowed_tools=["Bash"])
    (home / "bin").mkdir()
    for program in filter(None, [CLAUDE, *map(shutil.which, ("env", "unshare", "git", "sh", "bash", "node"))]):
        (home / "bin" / str(program).rpartition("/")[2]).symlink_to(program)
    host.env["PATH"] = str(home / "bin")

    code, report = verify(host, plan)

    assert code == 4 and "no sandbox" in reasons(report)["shell"]


def test_the_cost_cap_stops_the_runs(host, cases, plan):
    write_case(cases / "first", runs=3)
    write_case(cases / "second")

    code, report = verify(host, plan, "--max-cost", "0.0001")

    assert code == 4 and set(reasons(report).values()) == {"the cost cap was reached"}
    assert [case["after"]["runs"] for case in report["others"]["cases"]] == [1, 0]


@pytest.mark.parametrize("file", [".claude/commands/jam.md", ".claude/agents/jam.md", "kit/skills/jam/SKILL.md"])
def test_a_correction_is_exported_and_judged_for_any_kind(host, project, job, plan, file):
    kind = re.search("command|agent|skill", file)[0]
    write(project / "kit/.claude-plugin/plugin.json", '{"name": "kit"}')
    write(project / file, SKILL)
    name, route = "kit:jam" if kind == "skill" else "jam", "model" if kind == "agent" else "typed"
    correction = marks.make(marks.CORRECTION, "", 'The person said "No, you forgot the sticker: #1 rule"')
    ran(
        project,
        "Preserve these plums" if kind == "agent" else "/jam plums",
        correction,
        skill=name,
        route=route,
        kind=kind,
    )
    assert job("export_evals", file, "--yes").code == 0

    def model(request):
        if kind == "agent" and "## Storing" not in request.text:
            return say(request.results[-1][0]) if request.results else launch("jam:jam")
        return echo(request)

    def judge(request):
        return say("PASS" if "label it" in request.text else "FAIL")

    code, report = verify(host, plan, "--skill", file, "--runs", "1", model=model, routes={"#1 rule": [judge] * 6})

    assert (code, report["verdict"]) == (0, "better"), report


def test_from_a_real_failure_to_a_verified_draft(host, project, config, job, needs):
    needs(sys.platform == "darwin" or (shutil.which("bwrap") and shutil.which("socat")), "bubblewrap and socat")
    example.with_history(project, config)
    assert job("export_evals", "release-notes", "--days", "0", "--yes").code == 0
    draft = job("improve_skills", "--days", "0", "--json").json["opportunities"][0]["plan"]

    def model(request):
        return say("Done.") if request.results else bash(request.command("git log").replace("<tag>", "v1.0"))

    code, report = verify(host, draft, "--runs", "1", model=model)

    assert (code, report["drafted_from"]["verdict"], report["others"]["cases"]) == (0, "better", []), report
    assert len(report["unaffected"]) == 3


def evaluate(host, home, target, model, *flags):
    report = home / "report.json"
    result = host.run(CLAUDE, *EVAL, *flags, "--json", report, target, turns=[model] * 10)
    assert "load" not in result.stderr, result.stderr
    runs = {case["name"]: case["arms"]["with"][0] for case in json.loads(report.read_text())["cases"]}
    assert [run["error"] for run in runs.values() if run["error"]] == []
    return {name: run["passed"] for name, run in runs.items()}


def test_the_host_runs_exported_cases_where_they_are(host, home, project, job, cases):
    ran(project, 'Preserve "these" plums: 2 kg #fresh --- 梅 \\n {x}')
    ran(project, "Preserve the logs of this fruit shop", skill="archive")
    exported = job("export_evals", "jam", "--yes", "--json").json

    passed = evaluate(host, home, cases.parent, lambda r: say("Done.") if r.results else use("Skill", skill="jam:jam"))

    assert passed == {case["name"]: case["kind"] == "trigger" for case in exported["cases"]}
    assert len(passed) == 2


def test_the_host_accepts_all_our_own_cases(host, home):
    """It reads every case before it runs any. The faulty one shows that it would complain."""
    plugin = copy_plugin(home / "plugin")
    write(plugin / "evals/zz-faulty/case.yaml", "name: faulty")

    result = host.run(CLAUDE, *EVAL, "--json", home / "report.json", "--max-cost-usd", "0.0001", plugin)

    assert re.findall(r"✗ .*/evals/(.*)/case.yaml", result.stderr) == ["zz-faulty"]


def test_our_own_cases_tell_whether_a_skill_was_loaded(host, home):
    def model(request):
        return say("Done.") if request.results else use("Skill", skill="abstract:quality-loop")

    passed = evaluate(host, home, copy_plugin(home / "plugin"), model, "--case", "*-the-score")

    assert passed == {"quality-loop-raise-the-score": True, "quality-loop-explain-the-score": False}
