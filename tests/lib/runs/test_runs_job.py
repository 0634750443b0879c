import csv
import io
import json

import pytest

from abstract import clock, schemas
from support import rollouts
from support.sessions import Session, install_recorded


def test_json_keeps_to_its_schema(config, job):
    for scenario in ("inline-shell-and-reinvocation", "subagent-background", "api-error"):
        install_recorded(config, scenario)

    result = job("runs", "--days", 0, "--json").json

    assert (schemas.problems("runs", result), len(result["runs"])) == ([], 12)


@pytest.mark.parametrize("count", [0, 1, 3])
def test_json_has_a_run_to_a_line(count, config, job):
    session = Session(config).raw("junk\n")
    for number in range(count):
        session.typed('é []"')
        for error in range(number):
            session.bash("ls", "no: [] \\ é " + "x" * error, error=True)
        session.say()

    result = job("runs", "--days", 0, "--json")

    assert [len(run["reasons"]) for run in result.json["runs"]] == list(range(count))
    assert [json.loads(line.rstrip(",")) for line in result.out.splitlines()[1:-1] if line] == result.json["runs"]


def test_the_table_gives_the_reason_and_says_what_it_left_out(config, job):
    Session(config).typed("lint").say().typed().wait(60).bash().say().user("no, that is wrong \x1b[31m")

    header, row, _, total, *_ = job("runs", "--days", 0, "--limit", 1).out.splitlines()

    assert header.split() == ["Run", "Started", "Skill", "Route", "Time", "Calls", "Outcome", "Why"]
    assert row.split()[3:9] == ["deploy", "typed", "1m", "04s", "1", "failure"]
    assert ("that is wrong" in row, "\x1b" in row) == (True, False)
    assert total == "2 runs: 1 success, 1 failure. The newest 1 are shown; --limit 0 shows all."


def test_days_and_skill_narrow_the_list(config, job):
    Session(config).typed("kit:lint").say()
    Session(config, start=clock.now()).typed("kit:ship").say()

    assert [run["skill"] for run in job("runs", "--json").json["runs"]] == ["kit:ship"]
    assert "No runs of kit:lint in the last 30 days; 1 before that." in job("runs", "--skill", "/lint").out


def test_no_cell_of_the_csv_is_a_formula(config, job):
    for name in ("=1+1", "@SUM(A1)", '-2,"x"', "+1"):
        Session(config, name=name).typed(name).say()

    rows = list(csv.DictReader(io.StringIO(job("runs", "--days", 0, "--format", "csv").out)))

    assert sorted(row["skill"] for row in rows) == ["'+1", '\'-2,"x"', "'=1+1", "'@SUM(A1)"]
    assert all(row["session"] == row["skill"] and row["tokens"] == "15" for row in rows)


def test_a_doubtful_remark_is_shown_as_not_counted(config, job):
    Session(config).typed().say().user("no dialog appeared")
    (run,) = job("runs", "--days", 0, "--json").json["runs"]
    assert run["reasons"] == ['The person said "no dialog appeared" (not counted: it may be no correction)']


def test_with_no_runs_it_says_where_the_sessions_are(job):
    rollouts.save(rollouts.turn("Hello"))
    assert "No runs in 1 session under ~/.claude/projects and ~/.codex." in job("runs").out
