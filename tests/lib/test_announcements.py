"""Every write is announced, whatever fails after it."""

import errno
import os
import re
import signal

import pytest

from abstract.changes import ledger
from abstract.improve.learnings import recording
from support.plans import RINSE, SKILL, apply, item, make_skill, plan_file, run_apart


def failing(error):
    def fail(*_):
        raise error

    return fail


@pytest.mark.parametrize("flags", [(), ("--json",)])
@pytest.mark.parametrize("error", [OSError(errno.ENOSPC, "No space left on device"), KeyboardInterrupt()])
def test_a_failure_after_the_write(project, home, job, monkeypatch, error, flags):
    make_skill(project)
    monkeypatch.setattr(recording, "record_applied", failing(error))

    result = job("apply_plan", plan_file(home, item(*RINSE)), "--yes", *flags)

    assert result.code
    assert re.findall(r"Change: (\w+)", result.out + result.err) == [job("undo", "--json").json["changes"][0]["id"]]


def test_ctrl_c_between_the_write_and_its_record(project, home, job, monkeypatch):
    skill, save = make_skill(project), ledger.save
    monkeypatch.setattr(ledger, "save", lambda *given: (os.kill(os.getpid(), signal.SIGTERM), save(*given)))

    result = job("apply_plan", plan_file(home, item(*RINSE)), "--yes")

    assert (result.code, result.out.startswith("Change: "), RINSE[1] in skill.read_text()) == (130, True, True)


def test_a_failure_after_an_undo(project, job, monkeypatch):
    change = apply(make_skill(project), item(*RINSE))
    monkeypatch.setattr(recording, "record_undone", failing(KeyboardInterrupt()))

    assert job("undo", "--yes").out == f"Undone: {change.id}\n"


def test_a_result_that_cannot_be_written(project, home, needs):
    make_skill(project)
    needs(os.path.exists("/dev/full"), "/dev/full")

    with open("/dev/full", "w") as full:
        assert "Change: " in run_apart("apply_plan", plan_file(home, item(*RINSE)), "--yes", stdout=full).stderr


def test_a_loop_that_is_killed_during_its_tests_takes_the_round_back_and_says_so(project):
    skill = make_skill(
        project, SKILL.replace('"Makes jam from fruit. Use when', "Makes jam. Use: when").replace('."', ".")
    )
    original = skill.read_text()
    test = "grep -q 'description: Makes' SKILL.md || { kill -TERM $PPID; sleep 9; }"

    result = run_apart("quality_loop", skill, "--yes", "--test", test)

    assert (result.returncode, skill.read_text()) == (130, original)
    assert re.fullmatch(r"Change: (\w+)\nUndone: \1\n", result.stdout)
