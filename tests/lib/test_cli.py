import pytest

from abstract import cli
from abstract.jobs import aggregate_logs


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


def test_the_help_lists_every_job(capsys):
    assert cli.main([]) == 0
    listed = [line.split()[0] for line in capsys.readouterr().out.split("jobs:\n")[1].split("\n\n")[0].splitlines()]
    assert listed == [name.replace("_", "-") for name in cli.job_names()]


def test_an_unknown_job_and_a_shortened_yes_are_refused(capsys):
    assert (cli.main(["improve"]), cli.main(["undo", "--ye"])) == (2, 2)
    assert "no job called 'improve'" in capsys.readouterr().err
