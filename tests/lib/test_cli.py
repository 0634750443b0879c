import re

import pytest

from abstract import cli
from abstract.jobs import _index, aggregate_logs


def failing(monkeypatch, error):
    def run(args):
        raise error

    monkeypatch.setattr(aggregate_logs, "run", run)
    return cli.main(["aggregate-logs"])


def test_a_bug_is_one_line_and_a_log_with_no_secret(monkeypatch, capsys, config):
    secret = "ghp_" + "a1" * 18
    assert failing(monkeypatch, KeyError(secret)) == 3
    (line,) = capsys.readouterr().err.splitlines()
    log = (config / "abstract/crash.log").read_text()
    assert line.startswith("abstract: a bug in aggregate_logs: KeyError") and "crash.log" in line
    assert "Traceback" in log and secret not in log + line


@pytest.mark.parametrize(
    ("error", "code", "start"),
    [
        (KeyboardInterrupt(), 130, "abstract: interrupted"),
        (PermissionError(13, "Permission denied", "/a\nb"), 2, "abstract: /a b: Permission denied. Check"),
    ],
)
def test_an_expected_failure_is_one_line(monkeypatch, capsys, error, code, start):
    assert failing(monkeypatch, error) == code
    (line,) = capsys.readouterr().err.splitlines()
    assert line.startswith(start)


def test_the_help_starts_with_what_people_run_and_has_every_job_once(capsys):
    assert cli.main([]) == 0
    _, *for_people, for_agents, _ = capsys.readouterr().out.split("\n\n")
    described = [name for group in for_people for name in re.findall(r"(?m)^  (\S+)", group)]
    steps = re.findall(r"[\w-]+", re.sub(r"^.*|\(\w+\)", "", for_agents))

    assert described[:3] == ["improve-skills", "report", "review"]
    assert "map-and-filter" in steps
    assert sorted(described + steps) == sorted(name.replace("_", "-") for name in cli.job_names())


def test_every_job_has_a_group_in_the_help(capsys):
    cli.main([])
    assert _index.UNGROUPED not in capsys.readouterr().out, "add the new job to a group in jobs/_index.py"


def test_a_job_with_no_group_is_still_listed():
    assert "Other jobs:\n  new-job           Do a new thing." in _index.text({"new_job": "Do a new thing."})


def test_an_unknown_job_and_a_shortened_yes_are_refused(capsys):
    assert (cli.main(["improve"]), cli.main(["undo", "--ye"])) == (2, 2)
    assert "no job called 'improve'" in capsys.readouterr().err
