"""What a call did, in each way that Codex has recorded it."""

import json

import pytest

from support.rollouts import CWD, call, event, script, traces, turn, typed

RUNNING = "Wall time: 1 seconds\nProcess running with session ID 7\nOutput:\nbuilding\n"
FAILED = [("make", "error", "Exit code 2\nno\n")]


def calls(*steps, **meta):
    return traces(turn("$tidy", typed(), *steps), **meta)[0].calls


def ended(command, **fields):
    return [event("exec_command_end", command=["/bin/zsh", "-lc", command], **fields)]


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        ([call("shell_command", "Exit code: 2\nWall time: 0 seconds\nOutput:\nno\n", command="make")], FAILED),
        ([call("shell", '{"output":"no\\n","metadata":{"exit_code":2}}', command=["bash", "-lc", "make"])], FAILED),
        ([script("text(await tools.exec_command({cmd:'make'}))", {"exit_code": 2, "output": "no\n"})], FAILED),
        ([script("tools.exec_command({cmd: name})"), ended("make", exit_code=2, aggregated_output="no\n")], FAILED),
        ([script("tools.exec_command({cmd:`make`})"), ended("make", exit_code=2, aggregated_output="no\n")], FAILED),
        (
            [
                call("exec_command", RUNNING, cmd="make"),
                call("write_stdin", "Process exited with code 2\nOutput:\nno\n", session_id=7),
            ],
            [("make", "error", "Exit code 2\nbuilding\nno\n")],
        ),
        (
            [
                script('tools.exec_command({cmd:"make"})', header="Script running with cell ID 4"),
                call("wait", "Script completed\nOutput:\nbuilt", cell_id="4"),
            ],
            [("make", "ok", "built")],
        ),
        (
            [script('f({cmd:"a \\"b\\"\\nc"}); f({cmd:"d"})', {"exit_code": 0}, {"exit_code": 1, "output": "no"})],
            [('a "b"\nc', "ok", ""), ("d", "error", "Exit code 1\nno")],
        ),
        ([script('f({cmd:"a"}); f({cmd:"b"})', "not found")], [("a", "ok", ""), ("b", "ok", "")]),
        (
            [script('const p = "*** Begin Patch\\n*** Add File: a.js\\n+f({cmd: \'x\'})"; tools.apply_patch(p)', "{}")],
            [(f"apply_patch {CWD}/a.js", "ok", "")],
        ),
        ([ended("ls", exit_code=0, source="user_shell")], []),
    ],
)  # fmt: skip
def test_a_call_and_its_result(steps, expected):
    assert [(each.subject, each.status, each.output) for each in calls(*steps)] == expected


@pytest.mark.parametrize(
    ("output", "source", "status"),
    [
        ('exec_command failed: Rejected("rejected by user")', "cli", "rejected"),
        ('exec_command failed: Rejected("rejected by user")', "exec", "denied"),
        ("exec_command failed: approval request failed", "exec", "denied"),
        ("aborted by user after 1.0s", "cli", "interrupted"),
        ("Process exited with code 0\nOutput:\nrejected by user", "cli", "ok"),
    ],
)
def test_a_refusal_is_the_persons_only_where_there_is_one(output, source, status):
    assert [each.status for each in calls(call("exec_command", output, cmd="a"), source=source)] == [status]


def test_a_question_comes_with_its_answer():
    answer = json.dumps({"answers": {"q": {"answers": ["site/"]}}})
    (asked,) = calls(call("request_user_input", answer, questions=[{"id": "q", "question": "Which folder?"}]))
    assert (asked.action, asked.answers) == ("ask", (("Which folder?", "site/"),))
