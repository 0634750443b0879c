import json

import pytest

from abstract import schemas
from abstract.workplan import acceptance, document
from support.repos import write
from support.workplans import DONE, PLAN, place, varied


@pytest.fixture
def review(job, project):
    def run(work, *verdicts, **extra):
        entries = [
            {"number": at, "verdict": it, "evidence": f"seen {at}", **extra} for at, it in enumerate(verdicts, 1)
        ]
        return job("record_acceptance", work, "--review", write(project / "r.json", json.dumps({"criteria": entries})))

    return run


def test_the_outcomes_are_listed_by_number(job):
    listed = job("record_acceptance", place(DONE)).out
    assert listed.startswith("1. A gardener books a plot without staff.\n2. The waiting list moves by itself.\n")


@pytest.mark.parametrize(
    ("verdicts", "decision", "logged"),
    [
        (("met", "met"), "accepted", "2 of 2 outcomes met."),
        (("met", "unverified"), "unconfirmed", "1 of 2 outcomes met: seen 2."),
        (("not_met", "unverified"), "rejected", "0 of 2 outcomes met: seen 1; seen 2."),
    ],
)
def test_the_decision_follows_from_the_verdicts(job, review, verdicts, decision, logged):
    plan = place(DONE)

    assert review(plan, *verdicts).out.startswith(f"Decision: {decision}.")

    assert schemas.problems("acceptance", json.loads(acceptance.location(plan).read_bytes())) == []
    assert document.read(plan).lines[-1].endswith(f" — Stakeholder review: {decision}, with {logged}\n")
    assert f"done, {decision}" in job("show_worktask", 42).out


def test_a_decision_lapses_when_more_work_is_finished(job, review):
    plan = place(DONE)
    review(plan, "met", "not_met")
    job("update_plan", "--plan", plan, "--add", "Fix", "--what", "the list", "--note", "rejected")
    job("update_plan", "--plan", plan, "--finish", 2, "--as", "shipped")
    assert "done, not reviewed" in job("show_worktask", 42).out


@pytest.mark.parametrize(
    ("text", "verdicts", "message"),
    [
        (PLAN, ("met", "met"), "it is active"),
        (varied(DONE, "status: done", "status: dropped"), ("met", "met"), "it is dropped"),
        (DONE, ("met",), "each of the outcomes 1 to 2"),
        (DONE, ("met", "fine"), "criteria.1.verdict"),
    ],
    ids=range(4),
)
def test_nothing_is_recorded_for_unfinished_work_or_a_partial_review(review, text, verdicts, message):
    plan = place(text)
    assert message in review(plan, *verdicts).err
    assert not acceptance.location(plan).exists()
    assert plan.read_bytes() == text.encode()


def test_a_summary_is_reviewed_against_the_outcomes_given(review, project):
    summary = write(project / ".context/complete-summary-3.md", "All done.")
    assert review(summary, "met").code == 1
    assert review(summary, "met", outcome="It builds").code == 0
    assert json.loads((project / ".context/acceptance-3.json").read_bytes())["decision"] == "accepted"


def test_rejected_work_points_at_what_is_not_met(job, review):
    review(place(DONE), "met", "not_met")
    assert "Next: add an item for each outcome that " in job("show_worktask", 42).out
