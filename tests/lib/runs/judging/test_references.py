import pytest

from abstract.runs import faults
from support.ranked import skill
from support.repos import write
from support.sessions import Session, stored_runs

BODY = "Build the release archive as [the steps](references/steps.md) say.\n"
STEPS = "# Steps\n\n```bash\nmake release --jobz 4\n```\n"
NUMBERED = "".join(f"{number:>6}\t{line}\n" for number, line in enumerate(STEPS.splitlines(), 1))


@pytest.fixture
def steps(project):
    return write(skill(project, body=BODY).parent / "references/steps.md", STEPS)


@pytest.fixture
def session(config, project, steps):
    return Session(config, project).typed("ship", BODY, base=steps.parents[1])


def build(session):
    session.bash("make release --jobz 4", "make: unrecognized option '--jobz'", True)
    return session.bash("make release --jobs 4").say()


@pytest.mark.parametrize("tool", ["Read", "cat"])
def test_a_command_from_a_reference_is_traced_to_its_line_and_fixed_there(session, steps, job, tool):
    if tool == "Read":
        session.ask("Read", file_path=str(steps)).result(NUMBERED)
    else:
        session.bash("cat .claude/skills/ship/references/steps.md", STEPS)
    build(session)

    (found,) = job("improve_skills", "--days", 0, "--json").json["opportunities"]

    assert [(each["file"], each["line"], each["quote"]) for each in found["evidence"]] == [
        (str(steps), 4, "make release --jobz 4")
    ]
    assert job("apply_plan", found["plan"], "--yes").code == 0
    assert steps.read_text() == STEPS.replace("--jobz", "--jobs")
    assert faults.find(stored_runs(), steps.parents[1] / "SKILL.md") == []


def test_evidence_goes_with_its_file_and_is_quoted_once_the_whole_skill_has_gone(session, steps):
    build(session.ask("Read", file_path=str(steps)).result(NUMBERED))
    steps.unlink()
    assert faults.find(stored_runs(), steps.parents[1] / "SKILL.md") == []
    assert [fault.quote for fault in faults.find(stored_runs(), None)] == ["make release --jobz 4"]


@pytest.mark.parametrize("path", ["../../../README.md", "../ship-two/steps.md"])
def test_a_file_outside_the_skill_is_not_its_text(session, steps, path):
    build(session.ask("Read", file_path=f"{steps.parents[1]}/{path}").result(NUMBERED))
    assert [run.outcome for run in stored_runs()] == ["success"]


def test_a_file_read_after_the_failure_did_not_cause_it(session, steps):
    build(session).ask("Read", file_path=str(steps)).result(NUMBERED).say()
    assert [run.outcome for run in stored_runs()] == ["success"]
