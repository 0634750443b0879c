"""From the model's answer to `.context/learnings.md`, and from a tick to a commit."""

import json
import random
import tempfile
import time

import pytest

from abstract import schemas, store
from abstract.retro import stored_edits
from abstract.retro.proposals import learnings_file
from support.repos import commit_all, git, snapshot, write
from support.sessions_at_work import Session, user_edits

PROPOSAL = {"enforcement": "judgement", "observed": "now logs", "edit": "Use `log`.", "rationale": "Prints get lost."}
CHECK = {"enforcement": "mechanical", "check": "checks/quiet.sh"}
EDIT = {"edits": [{"current": "Write it.", "suggested": "Write it, and log."}]}
WIRING = {"file": "Makefile", "suggested": "\tsh checks/quiet.sh"}


@pytest.fixture
def edited(repo, home, monkeypatch):
    monkeypatch.setenv("CLAUDE_PLUGIN_DATA", str(home / "data"))
    write(repo / "Makefile", "lint:\n")
    write(repo / ".claude/agents/reviewer.md", "---\nname: reviewer\ndescription: Reviews.\n---\nReview.\n")
    commit_all(repo)
    Session(repo).prompt().load("alpha").write("a.py", "print(1)\n").write("fine.py", "pass\n").stop()
    user_edits(repo / "a.py", "print", "log")
    return repo / ".context/learnings.md"


@pytest.fixture
def answer(edited, job, retrospect, home):
    """Classify each hunk alike and propose once. The run is made on first use, or when flags are given."""
    runs = []

    def hand_in(hunk=(), proposal=(), flags=(), new_run=None):
        if not runs or new_run is not None:
            runs.append(retrospect(*(new_run or ())))
        ids = [each["id"] for each in runs[-1]["hunks"]]
        hunks = [{"id": i, "category": "accuracy", "confidence": "high", "summary": "logs", **dict(hunk)} for i in ids]
        value = {"hunks": hunks, "proposals": [{**PROPOSAL, "hunks": ids[:1], **dict(proposal)}]}
        return job("record_learnings", runs[-1]["run"], write(home / "answer.json", json.dumps(value)), *flags)

    return hand_in


@pytest.fixture
def apply(job, home):
    def run(edits, *flags):
        return job("apply_learnings", "--proposal=1", "--edits", write(home / "edits.json", json.dumps(edits)), *flags)

    return run


def tick(path):
    path.write_text(path.read_text().replace("- [ ]", "- [x]"))


def dataset(home, name):
    path = home / "data/self-improvement" / f"{name}.jsonl"
    return [json.loads(line) for line in path.read_text().splitlines()] if path.exists() else []


def kept():
    with store.connect() as db:
        return [(edit.skill, edit.path, edit.category, edit.summary) for edit in stored_edits.kept_edits(db)]


def test_the_file_the_labels_and_the_counts(answer, edited, home, repo):
    assert answer(proposal={"location": "under Steps", "no_check": "It takes reading."}).code == 0
    text = edited.read_text()
    assert text[text.index("**In-context") : text.index(" See `")] == (
        "**In-context targets:** 1\n**Proposals:** 1 active, 0 deferred\n\n"
        "## What Worked\n- `.claude/skills/alpha/SKILL.md` — fine.py accepted without edits\n\n"
        "## What the User Changed\n- `a.py` L1 — `accuracy` — logs\n\n"
        "## Proposed Updates\n- [ ] **#1 — .claude/skills/alpha/SKILL.md — `accuracy` — confidence: high**\n"
        "  - **Observed:** `a.py` L1 now logs\n  - **Enforcement:** `judgement`\n"
        "  - **Finding:** no check could catch this: It takes reading.\n  - **Proposed edit:** Use `log`.\n"
        "  - **Target location:** `.claude/skills/alpha/SKILL.md` under Steps\n  - **Version bump:** minor\n"
        "  - **Rationale:** Prints get lost.\n\n"
        "## Deferred (Low Confidence)\n- (none)\n\n## Out-of-Context Discards\n0 diffs discarded."
    )
    assert [(row["mapped_rows"], row["appended_rows"]) for row in dataset(home, "pipeline-counts")] == [(1, 1)]
    assert sorted(path.suffix for path in (repo / ".context/logs").iterdir()) == [".appended", ".diff", ".log"]
    assert ".context" not in git(repo, "status", "--porcelain")

    answer({"summary": "reworded", "category": "style"})
    assert (len(dataset(home, "failure-labels")), kept()) == (1, [("alpha", "a.py", "style", "reworded")])


def test_an_edit_is_evidence_from_when_it_is_found_until_it_is_taken_back(edited, retrospect, repo):
    retrospect()
    assert kept() == [("alpha", "a.py", "unclassified", "edited after delivery: 1 line added, 1 removed")]
    user_edits(repo / "a.py", "log", "print")
    retrospect()
    assert kept() == []


def test_an_edit_is_offered_until_it_is_learned_from(answer, edited, retrospect, repo, home):
    answer(new_run=["--dry-run"])
    assert (edited.exists(), kept(), dataset(home, "failure-labels"), dataset(home, "pipeline-counts")) == (
        True,
        [],
        [],
        [],
    )
    answer(new_run=[])
    Session(repo).prompt().edit("a.py", "log(1)", "import os\nlog(1)").stop()
    found = retrospect()
    assert (found["hunks"], found["discards"]) == ([], [{"path": "a.py", "reason": "already-learned"}])
    assert "await your ticks" in found["message"]
    assert "Result: no-changes" in (repo / found["log"]).read_text()


def test_a_limit_leaves_the_rest_for_next_time(answer, repo, hunks):
    user_edits(repo / "fine.py", "pass", "run()")
    answer(new_run=["--limit=1"])
    assert [hunk[0] for hunk in hunks()] == ["fine.py"]


def test_opting_out_of_labels_still_counts(answer, home, monkeypatch):
    monkeypatch.setenv("SELF_IMPROVE_LABELS", "0")
    answer()
    assert (dataset(home, "failure-labels"), dataset(home, "pipeline-counts")[0]["labels_enabled"]) == ([], False)


def test_an_answer_that_breaks_a_rule_writes_nothing(answer, edited, home):
    for hunk, proposal, cause in [
        ({"category": "other"}, {}, "is not one of"),
        ({"id": "made-up"}, {}, "is classified 0 times"),
        ({}, {"hunks": ["made-up"]}, "not a hunk of this run"),
        ({}, {"hunks": []}, "proposals.0.hunks"),
        ({}, {"target": ".claude/skills/beta/SKILL.md"}, "took no part"),
        ({}, {"target": "docs/../CLAUDE.md"}, "CLAUDE.md is loaded in every session"),
        ({}, {**CHECK, "check": "agents.md"}, "AGENTS.md is loaded"),
        ({}, {"enforcement": "mechanical"}, "'check' is a required"),
        ({}, {**CHECK, "check": "../x.sh"}, "inside the project"),
        ({}, {**CHECK, "unwired": True}, "no such file"),
        ({}, {"edit": "-print(1)\n+log(1)"}, "repeats the diff"),
        ({"summary": "used ghp_" + "a1" * 15}, {}, "looks like a secret"),
    ]:
        result = answer(hunk, proposal)
        assert (result.code, result.err.count("\n"), cause in result.err) == (2, 1, True), result.err
    assert (edited.exists(), dataset(home, "failure-labels")) == (False, [])


def test_a_standard_goes_to_the_reviewer_if_one_took_part(answer, repo):
    write(repo / ".context/review-0.md", "agent: reviewer\n")
    assert "its target is .claude/agents/reviewer.md" in answer(proposal={"standard": True}).err
    assert answer(proposal={"standard": True, "target": ".claude/agents/reviewer.md"}).code == 0


def test_low_confidence_is_deferred_and_a_repeat_needs_five_whys(answer, edited, repo):
    low = {"confidence": "low"}
    answer(low)
    assert "- [ ]" not in edited.read_text()
    assert "## Deferred (Low Confidence)\n- `a.py` L1 — logs. Confidence: low.\n" in edited.read_text()
    user_edits(repo / "fine.py", "pass", "run()")
    assert "needs `five_whys`" in answer(low, new_run=[]).err
    answer({**low, "five_whys": list("abcde")})
    assert "five whys:\n  1. a\n" in edited.read_text()


def test_ticks_are_never_lost(answer, edited, repo, retrospect):
    answer()
    tick(edited)
    ticked = edited.read_text()
    assert "has ticked proposals" in retrospect()["message"]
    user_edits(repo / "fine.py", "pass", "run()")
    assert (answer(new_run=[]).code, edited.read_text()) == (1, ticked)
    assert "earlier learnings are kept" in answer(flags=["--set-aside"]).err
    assert [path.read_text() for path in repo.glob(".context/logs/*.md")] == [ticked]


def test_an_empty_run_clears_a_stale_file(answer, edited, repo, retrospect):
    answer()
    user_edits(repo / "a.py", "log", "print")
    assert ("stale" in retrospect()["message"], edited.exists()) == (True, False)


def test_a_run_that_looks_only_at_later_edits_clears_nothing(answer, edited, repo, retrospect, monkeypatch):
    answer()
    Session(repo).prompt().load("alpha").edit("a.py", "log(1)", "import os\nlog(1)").stop()
    monkeypatch.setenv("GIT_COMMITTER_DATE", f"{int(time.time()) + 2} +0000")  # clearly after the delivery
    commit_all(repo, "Mine")
    assert (retrospect("--since", "HEAD")["hunks"], edited.exists()) == ([], True)


def test_no_wording_can_forge_a_proposal_or_a_tick(answer, edited):
    chance = random.Random(6)
    parts = ["\n", "- [x] **#2 — x — `tone` — confidence: high**", "```", "  - **Applied:** yes", "<b>", "\u2028", "é "]
    for _ in range(12):
        text = "a" + "".join(chance.choices(parts, k=6))
        assert answer({"summary": text[:200]}, {"edit": text, "rationale": text}).code == 0
        found = learnings_file.read(edited.parent.parent)
        assert [(entry.number, entry.ticked, "applied" in entry.fields) for entry in found.entries] == [
            (1, False, False)
        ]
        assert not found.stray_ticks


def test_a_context_folder_that_leads_elsewhere_is_refused(job, project, home):
    (project / ".context").symlink_to(home)
    assert "leads out of the project" in job("retrospect").err


def test_only_a_tick_and_yes_make_the_one_commit(answer, edited, apply, job, repo):
    answer()
    before, head = snapshot(repo / ".claude"), git(repo, "rev-parse", "HEAD")
    assert "is not ticked" in apply(EDIT, "--yes").err
    write(edited, edited.read_text().replace("- [ ]", "* [X]").replace("\n", "\r\n").encode("utf-16"))
    listed = job("apply_learnings", "--json").json
    assert (schemas.problems("apply_learnings", listed), listed["proposals"][0]["edit"]) == ([], "Use `log`.")
    assert "+Write it, and log." in apply(EDIT).out
    assert "not the target" in apply({"edits": [{"file": "Makefile", "suggested": "x"}]}, "--yes").err
    assert "cannot be made" in apply({"edits": [{"current": "absent", "suggested": "x"}]}, "--yes").err
    assert snapshot(repo / ".claude") == before

    assert apply(EDIT, "--yes").code == 0
    assert git(repo, "log", "--format=%B", "--name-only", f"{head}..") == (
        "fix(alpha): Apply self-improvement — accuracy\n\nProposal #1 from .context/learnings.md\n"
        "Target: .claude/skills/alpha/SKILL.md\nConfidence: high\n\nAgent: abstract:prompt-engineer\nStage: ST\n\n\n"
        ".claude/skills/alpha/SKILL.md"
    )
    assert "version: 1.1.0" in (repo / ".claude/skills/alpha/SKILL.md").read_text()
    assert json.loads((repo / ".context/logs/audit.jsonl").read_text())["applied_count"] == 1
    assert ("already applied" in apply(EDIT, "--yes").err, kept()) == (True, [])


def test_a_check_must_be_wired_in_and_fail_on_the_delivery_alone(answer, edited, apply, repo):
    answer(proposal=CHECK)
    tick(edited)
    before, check = snapshot(repo), {"command": ["sh", "{check}", "{file}"], "wired_in": "Makefile"}
    for script, wiring, cause in [
        ('! grep -n print "$1"', [], "Makefile does not run quiet.sh"),
        ("touch litter; echo >>notes.txt", [WIRING], "passes on what was delivered"),
        ("exit 1", [WIRING], "fails on your corrected version too"),
    ]:
        assert cause in apply({"edits": [{"suggested": script}, *wiring], "check": check}, "--yes").err
    assert snapshot(repo) == before

    result = apply({"edits": [{"suggested": '! grep -n print "$1"'}, WIRING], "check": check}, "--yes")
    assert "fails on what was delivered (exit 1: 1:print(1))" in result.out
    assert git(repo, "show", "--format=", "--name-only").split() == ["Makefile", "checks/quiet.sh"]


@pytest.mark.parametrize(("reworded", "version"), [("minor", "1.1.0"), ("patch", "1.0.1"), ("none", "1.0.0")])
def test_a_check_that_its_skill_runs_is_applied_as_the_proposal_says(answer, edited, apply, repo, reworded, version):
    answer(proposal=CHECK)
    tick(edited)
    user_edits(edited, "minor, if the owner's text changes", f"{reworded}, if the owner's text changes")
    skill = ".claude/skills/alpha/SKILL.md"
    edits = [{"suggested": "! grep print a.py"}, WIRING, {"file": skill, "suggested": "Run `make lint`."}]

    out = apply({"edits": edits, "check": {"command": ["sh", "{check}"], "wired_in": "Makefile"}}, "--yes").out

    assert f"version: {version}" in (repo / skill).read_text()
    names = sorted(line.removeprefix("+++ b/") for line in out.splitlines() if line.startswith("+++"))
    assert names == [skill, "Makefile", "checks/quiet.sh"]
    assert (out.count("Proposal #1"), "../" in out, f"-> {version}" in out) == (1, False, reworded != "none")


def test_a_file_from_another_tool_can_be_applied(edited, apply, repo):
    title = "- [x] **#1 — .claude/skills/alpha/SKILL.md — `tone` — confidence: high**"
    write(edited, f"## Proposed Updates\n{title}\n  - **Proposed edit:** log\n- [x] something else\n")
    result = apply(EDIT, "--yes")
    assert (result.code, "line 4: this is ticked" in result.err) == (0, True)
    assert "version: 1.0.1" in (repo / ".claude/skills/alpha/SKILL.md").read_text()


def test_an_answer_handed_in_again_keeps_the_record_of_what_was_applied(answer, apply, edited):
    answer()
    tick(edited)
    assert "--yes --commit" in apply(EDIT, "--yes").out
    applied = edited.read_text()

    assert answer({"summary": "reworded"}).code == 0

    assert [path.read_text() for path in edited.parent.glob("logs/*.earlier.md")] == [applied]


def test_a_check_is_tried_where_the_temporary_folder_is_a_link(answer, apply, edited, home, monkeypatch):
    (home / "real").mkdir()
    (home / "tmp").symlink_to(home / "real")
    monkeypatch.setattr(tempfile, "tempdir", str(home / "tmp"))
    answer(proposal=CHECK)
    tick(edited)
    check = {"command": ["sh", "{check}"], "wired_in": "Makefile"}

    result = apply({"edits": [{"suggested": "! grep print a.py"}, WIRING], "check": check}, "--yes")

    assert (result.code, result.err) == (0, "")
