import json
import shlex
import sys
from pathlib import Path

import pytest

from abstract import schemas
from abstract.workplan import worktasks
from support.repos import write
from support.workplans import DONE, PLAN, place, varied

GH = """import json, os, sys
issues, fields, wanted = json.loads(os.environ["FAKE_ISSUES"]), sys.argv[4].split(","), sys.argv[-1]
if wanted not in issues or not set(fields) <= set(issues[wanted]):
    sys.exit("no such issue or field")
print(json.dumps({field: issues[wanted][field] for field in fields}))
"""
OLD = {"number": 44, "title": "The form", "body": "key: ghp_" + "a1B2" * 9, "state": "OPEN"}


@pytest.fixture(autouse=True)
def gh(home, monkeypatch):
    """PATH holds nothing else, so a real `gh` is out of reach."""
    monkeypatch.setenv("PATH", str(home / "bin"))

    def install(issues):
        write(home / "bin/gh", f"#!{sys.executable} -S\n{GH}").chmod(0o755)
        monkeypatch.setenv("FAKE_ISSUES", json.dumps(issues))

    return install


def start(job, *task):
    started = job("start_worktask", *task).json
    assert schemas.problems("start_worktask", started) == []
    return started, json.loads(Path(started["context_path"]).read_bytes())


def test_the_context_comes_from_gh(job, gh):
    parent, leaf = place(), {"number": 51, "title": "Label", "state": "OPEN"}
    new = {**OLD, "issueType": {"name": "Story"}, "parent": {"number": 42, "title": "Booking"}}
    fields = {**new, "number": 50, "title": "Fields", "state": "CLOSED", "subIssues": {"nodes": [leaf]}}
    gh({"44": {**new, "subIssues": {"nodes": [{"number": 50}, leaf]}}, "50": fields})

    started, known = start(job, "#44")

    assert (started["state"], known["tree_available"], known["parent_plan"]) == ("ready", True, str(parent))
    assert [(c["number"], c["type"], c["state"], len(c.get("children", []))) for c in known["children"]] == [
        (50, "Story", "closed", 1),
        (51, None, "open", 0),
    ]
    assert "a1B2" not in known["issue"]["body"]
    assert schemas.problems("plan_context", known) == []


def test_an_old_gh_gives_the_issue_without_its_tree(job, gh):
    gh({"44": OLD})
    started, known = start(job, 44)
    assert (started["state"], known["tree_available"], known["issue"]["title"]) == ("ready", False, "The form")


@pytest.mark.parametrize("tail", ["", "/", "#issuecomment-7", "?tab=a"])
def test_an_issue_may_be_named_by_its_url(job, gh, tail):
    gh({"https://example.com/a/b/issues/44": OLD})
    started, known = start(job, f"https://example.com/a/b/issues/44{tail}")
    assert (started["issue"], known["issue"]["title"]) == (44, "The form")


def test_without_gh_the_user_is_asked_and_their_answers_are_kept(job, gh):
    assert start(job, 44)[0]["why"] == "gh is not installed"
    gh({})
    started, known = start(job, 44)
    assert (started["state"], started["why"]) == ("ask", "gh said: no such issue or field")

    known["issue"]["title"] = "Told"
    write(Path(started["context_path"]), json.dumps(known))
    assert start(job, 44) == ({**started, "state": "ready", "why": ""}, known)


def test_a_sentence_gets_a_local_number_until_it_is_closed(job):
    assert [start(job, words)[0]["issue"] for words in ("Paint it", "2 more signs", "Paint it")] == [
        900001,
        900002,
        900001,
    ]
    place(PLAN, 900001)
    assert start(job, "Paint", "it")[0]["state"] == "resume"
    place(DONE, 900001)
    assert start(job, "Paint it")[0]["issue"] == 900003


def test_active_follows_the_plans_folder_setting(project):
    place(DONE, 7), place(b"\xff", 8)
    assert worktasks.active(project) == []
    assert [place()] == worktasks.active(project)

    write(project / ".abstract/settings.json", '{"worktask": {"plans_dir": "work"}}')
    assert [write(project / "work/5/specs/plan.md", PLAN)] == worktasks.active(project)


def test_the_one_active_worktask_is_shown_as_a_tree(job):
    place(DONE, 7)
    place(varied(PLAN, "**Needs:** item 2.", "**Needs:** item 2.\n**State:** waiting for the \x1b[31mmail account"))

    assert job("show_worktask").out.startswith(
        "GOAL  #42 — gardeners can book a plot online\n"
        "├─ DONE\n│  └─ 1. Decided: one plot each (#43)\n"
        "├─ NOW\n│  └─ 2. Offer the form (#44)\n"
        "├─ NEXT\n│  └─ 4. Move the waiting list (#46) — needs items 2 and 3\n"
        "└─ WAIT\n   └─ 3. Confirm by mail (#45) — waiting for the mail account\n\n"
        ".abstract/issues/42/specs/plan.md: active\n"
    )


def test_the_list_has_every_state(job):
    assert job("show_worktask").out.startswith("This project has no worktasks.")
    place(DONE), place("notes", 7), place(b"\xff", 100)

    rows = [line.split("  ")[0] for line in job("show_worktask").out.splitlines()[1:4]]

    assert rows == ["#7", "#42", "#100"]
    assert "done, not reviewed  1/1   gardeners can book" in job("show_worktask", "--all").out
    assert job("show_worktask", 7).code == 1


def test_the_next_command_names_the_plan_so_that_it_is_found_from_a_subfolder(job, project, monkeypatch):
    plan = place()
    (project / "src").mkdir()
    monkeypatch.chdir(project / "src")
    words = shlex.split(job("show_worktask", "--plan", plan).out.splitlines()[-1])
    assert words[words.index("--plan") + 1] == str(plan)


def test_a_started_worktask_is_shown_before_it_has_a_plan(job):
    start(job, "make some jam")

    for arguments in ((), ("--all",), ("900001",)):
        assert "#900001 no plan yet make some jam" in " ".join(job("show_worktask", *arguments).out.split())
    place()
    assert "no plan yet: #900001" in job("show_worktask").err
    place(issue=900001)
    assert "no plan yet" not in job("show_worktask", "--all").out
