import json

from support import ROOT
from support.repos import commit_all, write
from support.scripted_api import as_written, bash, launch, say, use
from support.workplans import DRAFT, LAST_ITEM, place, plan_path

DUE = "its stakeholder stage is due"
REVIEW = json.dumps({"criteria": [{"number": at, "verdict": "met", "evidence": "It's there."} for at in (1, 2)]})


def finish(plan):
    return bash(f'sh "{ROOT}/scripts/run.sh" update_plan.py --plan "{plan}" --finish 2 --as shipped')


def test_finishing_the_last_item_starts_the_stakeholder_stage_exactly_once(host, project):
    plan = place(LAST_ITEM)
    write(project / ".abstract/settings.json", '{"worktask": {"stakeholder_unattended": true}}')
    commit_all(project)
    delegate = launch("abstract:stakeholder", str(plan))
    review = project / ".context/logs/review.answer.json"
    stakeholder = [
        use("Read", file_path=str(plan)),
        use("Write", file_path=str(review), content=REVIEW),
        as_written("--review", {"<work>": plan, "<review file>": review}),
        as_written("retrospect.py", {"<options>": "--worktask-id 42"}),
        say("Accepted."),
    ]

    session = host.session(
        "Finish it.",
        "Thanks.",
        turns=[finish(plan), say("Finished."), delegate, say("Finished, and accepted."), say("You are welcome.")],
        routes={"You stand in for the person": stakeholder},
        plugins=[ROOT],
        allow=f'Agent,Edit(//**/.context/logs/*.answer.json),Bash(sh "{ROOT}/scripts/run.sh" *)',
    )

    assert session.denials == []
    assert session.answers == ["Finished, and accepted.", "You are welcome."]
    # The host words one block in more than one message, so count the steps at which the mentions grow.
    mentions = [request.text.count(DUE) for request in session.requests if "Finish it." in request.text]
    assert mentions[0] == 0
    assert len(set(mentions)) == 2
    assert json.loads((plan.parents[1] / "context/acceptance.json").read_bytes())["decision"] == "accepted"
    assert list(project.glob(".context/logs/self-improve-*.log"))


def test_an_unattended_session_keeps_its_answer(host):
    session = host.session("Finish it.", turns=[finish(place(LAST_ITEM)), say("Finished.")], plugins=[ROOT])

    assert "Plan done." in session.results[0][0]
    assert session.answers == ["Finished."]


def test_a_sentence_becomes_a_plan_through_the_commands_as_written(host, project):
    sentence, plan = "let's book plots; $(touch x) `touch x`", plan_path(900001)
    context = plan.parents[1] / "context"
    paths = {"<plan_path>": plan, "<report_path>": context / "plan-check.json"}
    draft = {"<context_path>": context / "plan-context.json", "<draft>": write(project / "draft.md", DRAFT)}
    change = {"<n>": 2, "<kind>": "built", "<note>": "Not merged.", "<where>": "The mail is next."}
    turns = [
        as_written(r"show_worktask.py$"),
        as_written("start_worktask.py", append=f"\n{sentence}\nEND_OF_REQUEST"),
        use("Skill", skill="abstract:author-plan-file"),
        use("Read", file_path=str(ROOT / "skills/author-plan-file/references/template.md")),
        as_written("create_plan.py", {**paths, **draft}),
        as_written("update_plan.py", {**paths, **change}),
        as_written("check_plan.py", paths),
        as_written("show_worktask.py.*<issue>", {"<issue>": 900001}),
        say("Under way."),
    ]

    session = host.session(f"/abstract:worktask {sentence}", turns=turns, allow="", plugins=[ROOT])

    assert session.denials == []
    assert [failed for _, failed in session.results] == [False] * 6 + [True, False]  # the check exits 1: not done
    assert session.results[-1][0].startswith(f"GOAL  #900001 — {sentence}\n")
    assert "NOW\n│  └─ 3. Confirm by mail (#45)" in session.results[-1][0]
    assert not (project / "x").exists()
