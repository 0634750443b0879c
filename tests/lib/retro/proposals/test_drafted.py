"""The diff comes before the yes, and a proposal waits until it is answered."""

import json
import re

import pytest

from abstract import schemas
from support.repos import commit_all, git, snapshot, write
from support.sessions_at_work import Session, user_edits


@pytest.fixture
def propose(repo, job, retrospect, home):
    """Deliver a file, edit it, and propose one rule for it."""

    def run(name, rule, by="alpha"):
        session = Session(repo).prompt()
        (session.load(by) if by else session).write(name, "print(1)\n").stop()
        user_edits(repo / name, "print", "log")
        found = retrospect()
        (id_,) = [each["id"] for each in found["hunks"]]
        hunk = {"id": id_, "category": "accuracy", "confidence": "high", "summary": "logs"}
        proposal = {"hunks": [id_], "enforcement": "judgement", "observed": "logs", "edit": rule, "rationale": "Lost."}
        answer = write(home / "answer.json", json.dumps({"hunks": [hunk], "proposals": [proposal]}))
        return job("record_learnings", found["run"], answer, "--plugin-data", home / "data")

    return run


@pytest.fixture
def draft(job, repo):
    """Tick every proposal, draft each as an appended line, and return the listing and the preview."""

    def run(file=".context/learnings.md"):
        write(repo / file, (repo / file).read_text().replace("- [ ]", "- [x]"))
        listed = job("preview_learnings", "--json").json
        assert schemas.problems("apply_learnings", listed) == []
        for each in listed["proposals"]:
            write(repo / each["edits_file"], json.dumps({"edits": [{"suggested": f"- {each['edit']}"}]}))
            assert job("preview_learnings", "--proposal", each["number"]).code == 0
        return listed["proposals"], (repo / listed["preview_file"]).read_text()

    return run


def approvals(preview):
    return re.search("--approved (.+)", preview)[1].split()


def changed_rows(diff):
    return sorted(re.findall(r"(?m)^[-+](?![-+]{2} ).*", diff))


@pytest.mark.parametrize(("by", "file"), [("alpha", "alpha"), ("", "project-standards")])
def test_what_is_committed_is_what_was_shown(propose, draft, job, repo, by, file):
    propose("a.py", "Use log.", by)
    propose("b.py", "Never print.", by)
    before, head = snapshot(repo / ".claude"), git(repo, "rev-parse", "HEAD")
    listed, preview = draft()
    assert [each["hunks"][0]["path"] for each in listed] == ["b.py", "a.py"]
    assert snapshot(repo / ".claude") == before

    applied = job("apply_learnings", "--yes", "--approved", *approvals(preview))

    assert applied.code == 0
    assert changed_rows(git(repo, "log", "-p", f"{head}..")) == changed_rows(preview)
    assert git(repo, "log", "--format=", "--name-only", f"{head}..").split() == [f".claude/skills/{file}/SKILL.md"] * 2
    for change in reversed(re.findall(r"Change: (\w+)", applied.out)):
        assert job("undo", change, "--yes").code == 0
    assert snapshot(repo / ".claude") == before


def test_edits_that_changed_after_the_preview_are_not_applied_and_the_others_are(propose, draft, job, repo):
    propose("a.py", "Use log.")
    propose("b.py", "Never print.")
    listed, preview = draft()
    write(repo / listed[0]["edits_file"], '{"edits": [{"suggested": "Something else."}]}')

    result = job("apply_learnings", "--yes", "--approved", *approvals(preview))

    assert (result.code, "#1 is not applied: its edits are not those that were shown" in result.err) == (1, True)
    assert (repo / ".claude/skills/alpha/SKILL.md").read_text().endswith("Write it.\n\n- Use log.\n")


def test_the_listing_says_which_proposals_have_a_draft(propose, draft, job):
    propose("a.py", "Use log.")
    (before,) = draft()[0]
    (after,) = job("preview_learnings", "--json").json["proposals"]
    assert (before["drafted"], after["drafted"]) == (False, True)


def test_bad_usage_applies_none_of_the_approved(propose, draft, job, repo):
    propose("a.py", "Use log.")
    before = snapshot(repo / ".claude")
    assert job("apply_learnings", "--yes", "--approved", *approvals(draft()[1]), "two").code == 2
    assert snapshot(repo / ".claude") == before


def test_an_unanswered_proposal_stays_in_the_users_words_until_it_is_deleted(propose, retrospect, repo):
    learnings = repo / ".context/learnings.md"
    propose("a.py", "First rule.")
    user_edits(learnings, "First rule.", "My words.")
    propose("b.py", "Second rule.")
    retrospect()
    assert "Still on offer from earlier: #2, #3." in propose("c.py", "Third rule.").out
    write(learnings, re.sub(r"(?s)- \[ \] \*\*#2.*?(?=- \[ \])", "", learnings.read_text()))
    propose("d.py", "Fourth rule.")
    assert re.findall(r"edit:\*\* (.*)", learnings.read_text()) == ["Fourth rule.", "Third rule.", "My words."]


@pytest.mark.parametrize("text", ["# What we learned\n", "# Self-Improvement Learnings — old\n"])
def test_the_repositorys_own_learnings_are_left_alone(propose, draft, retrospect, repo, text):
    theirs = write(repo / ".context/learnings.md", text)
    commit_all(repo)
    retrospect()
    assert "Wrote .context/abstract/learnings.md" in propose("a.py", "Use log.").out
    assert "+- Use log." in draft(".context/abstract/learnings.md")[1]
    write(repo / ".context/new.md", "Ours too\n")
    assert (theirs.read_text(), git(repo, "status", "--porcelain")) == (text, "?? .context/new.md\n?? a.py")
