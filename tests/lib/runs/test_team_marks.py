import pytest

from abstract.evidence import Signature
from abstract.runs import marks, versions
from support import ranked
from support.teams import Machine
from support.trials import Trial


@pytest.fixture
def take(tmp_path, job):
    """Import, without its text, what `act` records on a teammate's machine."""

    def run(act):
        teammate = Machine(tmp_path / "teammate", job)
        with teammate.here():
            act(teammate)
        assert job("import_data", teammate.export()).code == 0

    return run


def evidence(job, kind="broken_command"):
    found = job("improve_skills", "--json").json["opportunities"]
    return [
        (len(e["runs"]), e["line"], e["summary"]) for each in found if each["type"] == kind for e in each["evidence"]
    ]


def test_a_signature_its_address_and_its_seal_are_one():
    seal = Signature("broken-command:make: ship it").sealed

    assert {Signature(form).sealed for form in (seal, "broken-command:make:_ship_it")} == {seal} and "ship" not in seal
    assert Signature("broken-command:make: ship").sealed != seal


def test_a_fault_seen_here_and_there_is_one_fault_with_our_text(take, job, project):
    ranked.skill(project)
    ranked.ran("ship", ranked.BROKEN)

    take(lambda _: ranked.ran("ship", ranked.BROKEN, times=2))

    assert evidence(job) == [(3, 10, "make: unrecognized option '--jobz'")]


def test_a_fault_seen_only_there_is_found_in_our_copy_until_it_is_fixed(take, job, project):
    ranked.skill(project, body="A new opening.\n\n" + ranked.BODY)
    take(lambda _: ranked.ran("ship", ranked.BROKEN, times=2))

    assert evidence(job) == [(2, 12, "A command that it gives failed (in a teammate's run; the text was not shared)")]
    assert job("report").code == job("aggregate_logs").code == 0

    ranked.skill(project, body=ranked.BODY.replace("--jobz", "--jobs"))
    assert evidence(job) == []


def test_a_line_that_the_host_filled_in_stands_while_the_text_is_the_same(take, job, project):
    path = ranked.skill(project, body="Run `${CLAUDE_SKILL_DIR}/go.sh --fast`.\n")
    fault = marks.make(marks.BROKEN_COMMAND, "go.sh", "No --fast", quote="Run `/home/dev/ship/go.sh --fast`.")
    take(lambda teammate: teammate.has(Trial("ship").ran(versions.of_file(path), "-", marks=(fault,))))

    assert [each[:2] for each in evidence(job)] == [(1, None)]
    ranked.skill(project, body="Run `${CLAUDE_SKILL_DIR}/go.sh`.\n")
    assert evidence(job) == []


def test_a_load_error_is_found_by_its_inline_command(take, job, project):
    ranked.skill(project, body="# Ship\n\nThe branch is !`git brnch`.\n")
    fault = marks.make(marks.LOAD_ERROR, "no such command", "It failed to load", quote="!`git brnch`")
    take(lambda teammate: teammate.has(Trial("ship").ran("", "-", marks=(fault,))))

    assert [each[:2] for each in evidence(job, "load_error")] == [(1, 7)]
