"""Recorded sessions, from the files on disk to the stored runs."""

import json
import os
import random
import shutil
import sys

import pytest

from abstract.audit.transcripts import Transcripts
from abstract.hosts import registry
from abstract.runs import split
from support import FIXTURES, rollouts
from support.repos import write
from support.rollouts import PAGE, call, event, script, shell, turn, typed
from support.sessions import stored_runs

SAMPLES = FIXTURES / "codex"
CHECK = ("sh .agents/skills/changelog/scripts/check.sh", "error")
PATCH = ("apply_patch /home/dev/project/CHANGELOG.md", "ok")


@pytest.fixture
def sessions(home):
    return shutil.copytree(SAMPLES, home / ".codex/sessions/2026/12/25")


def runs(job):
    return job("runs", "--days", 0, "--json").json["runs"]


@pytest.mark.parametrize(
    ("sample", "expected"),
    [
        ("typed", [("changelog", "typed", "finished", [CHECK, ("echo building; sleep 1.5; exit 4", "error"), PATCH])]),
        ("picked-then-edited", [("changelog", "read", "finished", [CHECK, PATCH])]),
        ("subagent-parent", [("changelog", "typed", "finished", [("spawn_agent", "ok"), ("wait_agent", "ok")])]),
        ("subagent-child", [("tidy", "read", "finished", [])]),
        (
            "legacy-fork-0.142.0",
            [
                ("changelog", "typed", "finished", [CHECK, PATCH]),
                ("tidy", "read", "interrupted", [("git tag v1.2", "rejected"), ("sleep 20", "interrupted")]),
            ],
        ),
    ],
)
def test_each_sample_gives_its_runs(sessions, sample, expected):
    session = registry.read(str(sessions / f"{sample}.jsonl"), "runs")
    found = [(t.skill, t.route, t.ending, [(c.subject, c.status) for c in t.calls]) for t in split.traces(session)]
    assert (found, session.skipped) == (expected, {})


def test_stored_runs_name_their_host_and_share_a_version(sessions, job):
    stored = runs(job)
    assert {run["host"] for run in stored} == {"codex"}
    assert len({(run["skill"], run["version"]) for run in stored}) == 2
    assert [run["tokens"] for run in stored] == [2250, 1350, 1350, 450, 1350, 900]
    assert any("No, tag it first." in reason for reason in stored[0]["reasons"])
    assert stored[2]["session"] == stored[3]["session"]  # the subagent's
    assert "read (Codex)" in job("runs", "--days", 0).out


def test_each_stored_run_is_found_again_whatever_its_file_is_called(sessions):
    stored = stored_runs()
    assert (len(stored), set(Transcripts().stories(stored))) == (6, {run.id for run in stored})


@pytest.mark.parametrize(
    ("step", "folder"),
    [
        ([("turn_context", {"cwd": "/srv/shop"})], "/srv/shop"),
        (call("exec_command", "", cmd="ls", workdir="../shop"), "/home/dev/shop"),
        (script('await tools.exec_command({cmd: "ls", workdir: "/srv/shop"})'), "/srv/shop"),
        ([event("exec_command_end", command="ls", exit_code=0, cwd="/srv/shop")], "/srv/shop"),
        ([event("item_completed", item={"type": "CommandExecution", "cwd": "file:///srv/a%20b"})], "/srv/a b"),
        ([event("item_completed", item={"type": "CommandExecution", "cwd": "file:///C:/shop"})], "C:/shop"),
    ],
)
def test_the_folders_that_it_worked_in_are_known_without_a_skill(step, folder):
    path = rollouts.save(turn("Look"), turn("Go", step))
    assert registry.read(str(path), "requests").arrivals.keys() == {rollouts.CWD, folder}


def test_a_session_that_moves_into_an_opted_out_folder_gives_no_requests(home, project, job):
    write(home / "private/.abstract/settings.json", '{"collect": false}')
    rollouts.save(turn("Total the invoices", shell("tally")), cwd=str(project))
    moved = turn("Now these", call("exec_command", "", cmd="tally", workdir=str(home / "private")))
    rollouts.save(moved, name="rollout-2.jsonl", id="s2", cwd=str(project))
    assert job("curate", "--days", 0, "--json").json["sessions"] == 1


def test_a_patch_is_given_as_an_edit(sessions):
    events = registry.read(str(sessions / "typed.jsonl"), "all").threads[0].events
    (edit,) = [each.edit for each in events if getattr(each, "edit", None)]
    assert edit.replacements == [("# Changes", "# Changes\n- 1.2: faster start", False)]


def test_a_fork_and_an_archived_file_add_no_run(home, job):
    first = rollouts.save(turn("$tidy", typed()))
    rollouts.save(turn("$tidy", typed()), turn("thanks"), name="rollout-2.jsonl", id="s2")
    before = runs(job)
    os.renames(first, home / ".codex/archived_sessions" / first.name)
    assert len(registry.find()) == 2
    assert (len(before), runs(job)) == (1, before)


@pytest.mark.parametrize(
    ("end", "source", "ending"),
    [
        (event("task_complete", error={"message": "limit"}), "cli", "api-error"),
        (event("turn_aborted", reason="interrupted"), "cli", "interrupted"),
        (event("turn_aborted", reason="interrupted"), "exec", "open"),
    ],
)
def test_how_a_turn_ends(end, source, ending):
    assert [run.ending for run in rollouts.traces(turn("$tidy", typed(), end=end), source=source)] == [ending]


def test_a_run_goes_on_through_its_question_and_an_editors_context_is_not_the_persons():
    answer = "# Open tabs:\n- a.py\n\n## My request for Codex:\nyes\n"
    (run,) = rollouts.traces(turn("$tidy", typed(), reply="Shall I go on?"), turn(answer, shell("tidy --all")))
    assert (run.turns, [words.text for words in run.words], len(run.calls)) == (2, ["yes"], 1)


def test_a_skill_that_was_read_in_part_is_judged_by_its_file(project, job):
    file = project / ".agents/skills/tidy/SKILL.md"
    write(file, PAGE)
    os.utime(file, (0, 0))
    rollouts.save(turn("Go", shell(f"head -4 {file}"), shell("tidy --all", "tidy: unknown option '--all'", 2)))
    assert [(run["outcome"], bool(run["version"])) for run in runs(job)] == [("failure", True)]


@pytest.mark.parametrize(
    ("file", "setting"),
    [(".claude/abstract", "codex"), ("project/.abstract", "codex"), ("project/.abstract", "collect")],
)
def test_a_setting_keeps_codex_out(home, project, job, file, setting):
    rollouts.save(turn("$tidy", typed()), cwd=str(project))
    write(home / file / "settings.json", json.dumps({setting: False}))
    assert runs(job) == []


@pytest.mark.skipif(sys.version_info >= (3, 14), reason="this Python opens them")
def test_a_compressed_file_is_counted_and_named(home, job):
    write(home / ".codex/sessions/rollout-old.jsonl.zst", "(")
    assert "1 compressed Codex session" in job("runs").err
    assert "rollout-old.jsonl.zst" in job("doctor").out


@pytest.mark.skipif(sys.version_info < (3, 14), reason="needs Python 3.14")
def test_a_compressed_file_is_read(job):
    from compression import zstd

    plain = rollouts.save(turn("$tidy", typed()))
    plain.with_suffix(".jsonl.zst").write_bytes(zstd.compress(plain.read_bytes()))
    plain.with_name("rollout-cut.jsonl.zst").write_bytes(b"(")
    plain.unlink()
    listed = job("runs", "--days", 0, "--json").json
    assert (len(listed["runs"]), listed["skipped"]) == (1, {"unreadable file": 1})


def test_a_file_as_an_editor_saves_it_reads_the_same(sessions):
    file = sessions / "typed.jsonl"
    before = split.traces(registry.read(str(file), "runs"))
    file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n\r\n") + b"[1]\n\xff\n{")
    session = registry.read(str(file), "runs")
    assert split.traces(session) == before
    assert session.skipped == {"not a record": 1, "not UTF-8": 1, "still being written": 1}


def test_no_odd_value_or_missing_record_stops_the_reading(sessions):
    chance = random.Random(3)

    def spoilt(value):
        if chance.random() < 0.03:
            return chance.choice([None, 7, -1.5, "", "x", [], [None], {}, {"text": 1}, True])
        if isinstance(value, dict):
            return {key: spoilt(each) for key, each in value.items()}
        return list(map(spoilt, value)) if isinstance(value, list) else value

    for file in sorted(sessions.glob("*.jsonl")):
        records = list(map(json.loads, file.read_text().splitlines()))
        for _ in range(30):
            file.write_text("".join(f"{json.dumps(spoilt(record))}\n" for record in records if chance.random() > 0.1))
            found = split.traces(registry.read(str(file), "all"))
            assert all(trace.duration_ms >= 0 and trace.kind == "skill" for trace in found)
