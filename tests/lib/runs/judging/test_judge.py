"""Outcomes, the person's part in them, and time."""

import random

import pytest

from abstract.runs.judging.judge import judge
from abstract.runs.records import Rating, Words
from abstract.runs.stored.revision import revised
from support.judged import CWD, failed, fenced, ok, run, tool, trace

BROKEN = failed("tab --fast", "error: unknown option '--fast'")
LEFT_TO_THE_MODEL = ["unfinished", "doubtful-correction"]
REQUEST = "Add a user agent to every request"


def said(text, when="next-prompt"):
    return [Words(when, text)]


def answered(question, *answers):
    return [Words("answer", answer, question) for answer in answers]


def stopped(*calls, then=""):
    return trace("Do it, and commit.", *calls, ending="interrupted", prompt=REQUEST, words=said(then) if then else [])


@pytest.mark.parametrize(
    ("one", "outcome", "kinds"),
    [
        (trace(), "success", []),
        (trace(ending="api-error", error="Overloaded"), "unknown", ["api-error"]),
        (trace(ending="open"), "unknown", ["unfinished"]),
        (trace(ending="no-reply"), "unknown", ["unfinished"]),
        (trace("Do it.", tool("Write", "Not granted", "denied")), "unknown", ["denied"]),
        (trace("", ending="load-error", error="Shell command failed"), "failure", ["load-error"]),
        (trace(fenced("tab --fast"), BROKEN, ending="api-error"), "failure", ["broken-command", "api-error"]),
        (trace("", BROKEN), "success", ["tool-error"]),
        (trace(words=said("no, that is wrong")), "failure", ["correction"]),
        (trace(words=said("don't touch that", "mid-turn")), "failure", ["correction"]),
        (trace(words=said("no dialog appeared")), "success", ["doubtful-correction"]),
        (trace(words=said("bullets please")), "success", ["doubtful-correction"]),
        (trace(words=said("Unknown skill: seed-odrer")), "success", []),
        (trace(route="typed", earlier_prompt="Unknown skill: seed-odrer"), "success", []),
        (stopped(), "unknown", ["unfinished"]),
        (stopped(tool("Edit", status="rejected")), "unknown", ["unfinished"]),
        (stopped(tool("Edit", status="rejected"), then="wait, let's discuss"), "unknown", LEFT_TO_THE_MODEL),
        (stopped(then="which port does the server use?"), "unknown", LEFT_TO_THE_MODEL),
        (stopped(then="continue, but do it properly"), "unknown", LEFT_TO_THE_MODEL),
        (stopped(then="never edit the lock file by hand"), "unknown", LEFT_TO_THE_MODEL),
        (trace(words=said("do not push without asking", "mid-turn")), "success", ["doubtful-correction"]),
        (
            trace(words=answered("The first folder or the second?", "site/", "the second folder", "approved")),
            "success",
            [],
        ),
        (trace(words=answered("Post it?", "bullets please")), "success", ["doubtful-correction"]),
        (trace(words=answered("Post it?", "you forgot the prices")), "failure", ["correction"]),
        (trace(words=answered("Is this right?", "that's wrong")), "success", ["doubtful-correction"]),
        (trace(words=answered("Why?", *(f"reason {n}" for n in range(9)))), "success", ["doubtful-correction"] * 3),
        (stopped(then="I don't want a commit"), "failure", ["interrupted"]),
        (stopped(tool("Edit", status="rejected"), then="no, that is the wrong file"), "failure", ["rejected"]),
        (stopped(then="oops, I meant the other file"), "unknown", ["unfinished"]),
        (stopped(then="Please continue."), "unknown", ["unfinished"]),
        (stopped(then=f"{REQUEST}, but not to redirects"), "unknown", ["unfinished"]),
        (stopped(tool("ExitPlanMode", status="rejected")), "unknown", ["unfinished"]),
        (
            trace("Ask.", tool("AskUserQuestion", status="rejected"), words=said("no, use B", "rejection")),
            "success",
            ["doubtful-correction"],
        ),
    ],
)
def test_outcome(one, outcome, kinds):
    judgement = judge(one)
    assert (judgement.outcome, [mark.kind for mark in judgement.marks]) == (outcome, kinds)


def test_a_rejection_quotes_the_call_and_the_words():
    one = trace("Push.", tool("Bash", status="rejected", command="git push"), words=said("never push", "rejection"))
    assert [mark.summary for mark in judge(one).marks] == ['The person rejected `git push`, and said "never push"']


def test_the_model_is_told_what_doubtful_words_stopped():
    one = trace("Ship.", tool("Bash", status="rejected", command="git push"), words=said("rebase first", "rejection"))
    assert judge(one).marks[1].reply == "(The person rejected `git push`.)"


@pytest.mark.parametrize(
    ("call", "summary"),
    [
        (
            failed("a", '{\n "ok": false,\n "errors": [{"message": "No \\"id\\""}]}'),
            'Bash failed: No "id" (Exit code 1)',
        ),
        (failed("a", 'HTTP 422 {"error": "bad title"}'), "Bash failed: HTTP 422 bad title (Exit code 1)"),
        (failed("a", '{"failed": 3}'), "Bash failed: a report in JSON (Exit code 1)"),
        (tool("Edit", f"{CWD}/a.py is not /Users/kim/b.py"), "Edit failed: a.py is not ~/b.py"),
        (tool("Edit", r"C:\Users\kim\b.py is locked"), r"Edit failed: ~\b.py is locked"),
        (tool("Edit", f"It is{' very' * 12} long. {'And more ' * 40}"), f"Edit failed: It is{' very' * 12} long."),
        (tool("Edit", "words " * 90), f"Edit failed: {' '.join(['words'] * 33)}…"),
        (
            tool("Bash", status="rejected", command=f"cd x && git add . && git commit -m '{'a ' * 90}'"),
            "The person rejected `git add; git commit`",
        ),
    ],
)
def test_a_summary_is_a_readable_line(call, summary):
    assert [mark.summary for mark in judge(trace("Do it.", call)).marks] == [summary]


def test_a_caller_is_not_blamed_for_the_calls_of_a_skill_that_it_called():
    rejected = tool("Bash", status="rejected", command="tab")._replace(id="b", feedback="that is wrong")
    calls = BROKEN._replace(id="a", duration_ms=20_000), rejected
    one = trace(fenced("tab --fast"), *calls, words=said("that is wrong", "rejection"))
    assert [mark.kind for mark in judge(one).marks] == ["broken-command", "rejected", "slow-command"]
    assert judge(one._replace(delegated=frozenset("ab"))) == ("success", (), 0)


def test_like_errors_are_one_mark_whatever_their_paths_and_numbers():
    calls = [failed("make", f"cannot lock /tmp/{n}/a.lock after {n} tries (id 9f{n})", 2) for n in range(9)]
    (mark,) = judge(trace("Do it.", *calls)).marks
    assert mark.summary == "Bash failed: cannot lock /tmp/0/a.lock after 0 tries (id 9f0) (Exit code 2)"


def test_no_secret_reaches_a_mark_wherever_a_cut_falls():
    secret = "ghp_" + "a1B2" * 9
    for padding in range(70, 400, 11):
        text = f"{'x' * padding} {secret}"
        calls = failed(f"tab --fast {text}", f"unknown option '--fast' {text}"), ok(f"tab {text}"), failed("a", text)
        rejected = tool("Bash", status="rejected", command=text)
        fields = {"words": said(f"hmm {text}"), "last_reply": f"{secret} {text}", "earlier_prompt": text}
        for extra in ([], [rejected]):
            marks = judge(trace(fenced(f"tab --fast {secret}"), *calls, *extra, route="typed", **fields)).marks
            assert "ghp_" not in repr(marks)
    marks = judge(trace(words=said("hmm"), last_reply=f"{secret} {'x' * 580}")).marks
    assert "a1B2" not in repr(marks)


def test_only_the_texts_own_commands_are_timed():
    text = "Run `./sync.sh <target>`, then `git status`."
    calls = [
        ok("cd /srv && ./sync.sh eu | tail -3", ms=12_000),
        ok("npm test", ms=90_000),
        ok("./sync.sh us && npm test", ms=90_000),
        tool("Agent")._replace(duration_ms=90_000),
        ok("git status", ms=500)._replace(timed=True),
    ]
    outcome, marks, prescribed_ms = judge(trace(text, *calls))
    assert (outcome, prescribed_ms) == ("success", 12_500)
    assert [(mark.kind, mark.summary, mark.line) for mark in marks] == [("slow-command", "`sync.sh` took 12 s", 1)]


def test_a_slow_call_is_put_down_to_the_command_that_can_be_slow():
    command = "f=$(mktemp)\n./sync.sh $f"
    assert [mark.summary for mark in judge(trace(fenced(command), ok(command, ms=18_000))).marks] == [
        "`sync.sh` took 18 s"
    ]


def test_a_wait_for_approval_does_not_make_a_quick_command_slow():
    assert judge(trace("Run `git diff`.", ok("git diff", ms=80_000))).prescribed_ms == 0
    assert judge(trace("Run `git clone <url>`.", ok("git clone a", ms=80_000))).prescribed_ms == 80_000


@pytest.mark.parametrize(("rating", "outcome"), [(1, "failure"), (2, "failure"), (3, "success")])
def test_a_low_rating_counts(rating, outcome):
    assert revised(run(trace()), Rating("r1", rating, ("wordy",), (), ""), {}).outcome == outcome


def test_any_text_and_call_can_be_judged():
    chance = random.Random(7)
    pieces = [*"'\"`\\()|&;<>{}[]$#\n\0 /.", "tab", " --fast", "```", "\n```bash\n", "<<EOF", "cd ", "python3 ", "a.py"]
    errors = ["unknown option '--fast'", "tab: not found", "a.py: No such file", "Usage: tab", "/: not found", ""]
    for _ in range(1500):
        command = "".join(chance.choices(pieces, k=chance.randrange(12)))
        odd = tool(chance.choice(["Bash", "Read"]), "does not exist", command=None, file_path=command)
        text = chance.choice([command, fenced(command), f"Run `{command}`"])
        one = trace(text, failed(command, chance.choice(errors)), odd, ok(command, ms=20_000), words=said(command))
        for mark in judge(one).marks:
            assert mark.line is None or 1 <= mark.line <= text.count("\n") + 1
