import json
import random

import pytest

from abstract.hosts import registry
from support import FIXTURES
from support.sessions import Session, caught_up, dumps, stored_runs, traces

RECORDED = sorted((FIXTURES / "transcripts").glob("*/projects/*/*.jsonl"))
SAVED_AS = {
    "spaced": lambda record: json.dumps(record) + "\n",
    "sorted": lambda record: json.dumps(record, sort_keys=True, separators=(",", ":")) + "\n",
    "crlf": lambda record: dumps(record)[:-1] + "\r\n\r\n",
}


def records(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


@pytest.mark.parametrize("form", SAVED_AS)
def test_the_short_cut_changes_nothing(form, tmp_path):
    """In these forms no line opens as expected, so every one is parsed."""
    for path in RECORDED:
        (tmp_path / "plain.jsonl").write_bytes(path.read_bytes())
        (tmp_path / "other.jsonl").write_text("\ufeff" + "".join(map(SAVED_AS[form], records(path))), "utf-8")

        assert traces(tmp_path / "other.jsonl") == traces(tmp_path / "plain.jsonl")


def test_work_outside_a_run_is_not_parsed(config):
    session = Session(config).user("go")
    for _ in range(20):
        session.bash()
    session.invoked().say()
    session.path.write_text(session.path.read_text().replace('"ls"', "not JSON"))

    assert [registry.read(str(session.path), detail).skipped for detail in ("runs", "all")] == [
        {},
        {"not a record": 20},
    ]
    assert len(session.traces()) == 1


def test_bad_lines_are_counted_by_cause_and_cost_nothing_else(config, job):
    session = Session(config).typed()
    for bad in (b"junk", b"null", b"[1]", b'{"type":"user"}', b"[" * 200_000, b"\xff\xfe", b'{"type":"novel"}', b" "):
        session.raw(bad + b"\n")
    session.raw(b'{"type":"user","x":"' + b"x" * 50 * 2**20 + b'"}\n').bash().say()

    result = job("runs", "--days", 0, "--json")

    assert [(run["tool_calls"], run["outcome"]) for run in result.json["runs"]] == [(1, "success")]
    assert result.json["skipped"] == {"not a record": 5, "not UTF-8": 1, "unknown record type": 1, "over 10 MB": 1}
    assert "5 not a record" in job("runs").err


def test_a_line_holds_one_record_with_any_space_around_it(config):
    record = dumps({"type": "user", "message": {"content": "go"}}).rstrip()
    Session(config).raw(f" \t{record} \r\n{record}{record}\n{record} x\n")

    assert caught_up().skipped == {"not a record": 2}


def test_a_cut_last_line_is_picked_up_when_it_is_complete(config):
    session = Session(config).typed().bash()
    whole = session.path.read_bytes()
    session.path.write_bytes(whole[:-60])
    assert (caught_up().skipped, stored_runs()[0].tool_errors) == ({"still being written": 1}, 0)

    session.raw(whole[-60:]).bash("x", "boom", error=True)

    assert (caught_up().skipped, [run.tool_errors for run in stored_runs()]) == ({}, [1])


def places(value):
    for key in list(value) if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


def test_no_value_of_any_type_in_any_place_stops_the_reading(config, job):
    chance = random.Random(3)
    odd = [None, 7, -1, 10**30, 1.5, True, "", "\ud800\0", [], [None], {}, {"type": 1}, "0001-01-01T00:00:00+09:00"]
    every = sorted((FIXTURES / "transcripts").glob("**/*.jsonl"))
    for copy in range(4):
        for path in every:
            mangled = [record for record in records(path) if "uuid" in record and chance.random() > 0.03]
            spots = list(places(mangled))
            for holder, key in chance.sample(spots, len(spots) // 25):
                holder[key] = chance.choice(odd)
            target = config / "projects" / f"p{copy}" / str(path).partition("-home-dev-project/")[2]
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_text("".join(map(dumps, mangled)))

    result = job("runs", "--days", 0, "--json")

    assert len(result.json["runs"]) > 50
    assert "unreadable file" not in result.json["skipped"]
