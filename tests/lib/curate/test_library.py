"""Missed, unused and overlapping skills."""

import json

import pytest

from support.curating import asked, installed, session
from support.repos import commit_all, git, write

PDF = "Merges PDF files and keeps their bookmarks. Use when asked to combine several PDF documents."
PROSE = (
    "Open the ledger, compare each invoice with its purchase order, flag any total that differs by more than one"
    " percent, then write the supplier a short note that lists the lines in question and asks for a copy.\n"
)


def listed(made, *names):
    return made.record(
        attachment={"type": "skill_listing", "content": "\n".join(f"- {n}: x" for n in names)}, type="attachment"
    )


def test_being_told_to_use_a_skill_is_a_miss_of_the_request_before(config, project, found):
    installed(project / ".claude", "join-pdf", PDF)
    made = session(config, project, 1).user("staple the scans together").bash("ls").say()
    made.user("no, use the join-pdf skill").invoked("join-pdf").say()

    assert [(each["skill"], each["requests"]) for each in found()["missed"]] == [
        ("join-pdf", ["staple the scans together"])
    ]


@pytest.mark.parametrize(
    "prompt", ["rewrite the join-pdf skill", "do not use the join-pdf skill here", "/join-pdf a b"]
)
def test_speaking_of_a_skill_is_no_miss(config, project, found, prompt):
    installed(project / ".claude", "join-pdf", PDF)
    for day in (1, 2):
        asked(config, project, day, prompt)

    assert found()["missed"] == []


@pytest.mark.parametrize(("names", "expected"), [(["join-pdf"], ["join-pdf"]), (["other"], [])])
def test_a_job_done_by_hand_counts_only_while_its_skill_was_listed(config, project, found, names, expected):
    installed(project / ".claude", "join-pdf", PDF)
    for day, prompt in enumerate(["combine these pdf files", "merge the two documents into a pdf"]):
        listed(session(config, project, day + 1), *names).user(prompt).bash("qpdf a").bash("qpdf b").say()

    assert [each["skill"] for each in found()["missed"]] == expected


def test_only_an_old_listed_skill_that_nothing_reaches_is_unused(config, project, home, found):
    here = project / ".claude"
    for name in ("idle", "ran", "opened", "called", "off"):
        installed(here, name, f"About {name}.", "Use the `called` skill first.\n" if name == "ran" else "Do it.\n")
    installed(here, "new", "About news.", days_old=2)
    installed(here, "typed-only", "About typing.", header="disable-model-invocation: true\n")
    installed(config, "elsewhere", "About others.")
    write(here / "settings.json", json.dumps({"skillOverrides": {"off": "off"}}))
    session(config, project, 50).typed("ran").say()
    session(config, project, 2).user("hello").ask("Read", file_path=f"{here}/skills/opened/SKILL.md").result()
    session(config, home / "other", 1).user("hello").invoked("elsewhere").say()
    assert found()["unused"] == []  # two sessions here say too little

    oldest = session(config, project, 55).user("hello")
    result = found()

    assert [(each["skill"], each["sessions"]) for each in result["unused"]] == [("idle", 3)]
    assert result["unused_cost"]["characters"] == len("- idle: About idle.")
    assert result["record_since"][:10] == f"{oldest.time:%Y-%m-%d}"


def test_a_fresh_checkout_does_not_make_a_skill_new(config, project, found):
    installed(project / ".claude", "idle", "About idling.", days_old=0)
    commit_all(project)
    git(project, "commit", "--amend", "--no-edit", "--date=2020-01-01T00:00:00Z")
    for day in (1, 2, 3):
        session(config, project, day).user("hello")

    assert [each["skill"] for each in found()["unused"]] == ["idle"]


def test_overlaps_by_description_by_text_and_by_requests(config, project, found):
    here = project / ".claude"
    installed(here, "join-pdf", PDF)
    installed(here, "merge-pdf", PDF)
    installed(here, "invoices", "Checks invoices.", PROSE)
    installed(here, "suppliers", "Writes to suppliers.", PROSE.replace("short", "brief"))
    installed(here, "notes", "Writes notes.")
    installed(here, "changelog", "Keeps the log.")
    installed(here, "weather", "Tells the weather.")
    for day, skill in enumerate(["notes", "changelog", "notes", "changelog"]):
        session(config, project, day + 1).user("summarise what shipped this week").invoked(skill).say()

    assert [(sorted(each["skills"]), each["remedy"]) for each in found()["overlaps"]] == [
        (["changelog", "notes"], "sharpen"),
        (["invoices", "suppliers"], "merge"),
        (["join-pdf", "merge-pdf"], "sharpen"),
    ]


def test_two_words_of_a_long_description_or_one_of_many_commands_claim_no_request(config, project, found):
    about = "Audits cloud spending across teams, accounts, regions and vendors, finds waste, and can create a ticket."
    steps = "\n".join(["costctl scan", "costctl sum", "tracker add", "grep x y"])
    installed(project / ".claude", "cost-audit", about, f"```bash\n{steps}\n```\n")
    for day in (1, 2, 3):
        asked(config, project, day, "create a ticket", ("grep x y", "tracker add"))

    result = found()

    assert (result["missed"], len(result["new_skills"])) == ([], 1)


@pytest.mark.parametrize(("other", "remedies"), [("/home/two/shop", ["share"]), ("/home/one/other", ["reword"])])
def test_a_skill_that_only_one_person_has_is_unshared(config, found, other, remedies):
    for day in (1, 2):
        session(config, "/home/one/shop", 9 - day).user("publish the stock report").invoked("stock-report").say()
    for day in (1, 2, 3):
        asked(config, other, day, "publish the stock report")

    assert [each["remedy"] for each in found()["missed"]] == remedies


def test_the_ranking_calls_the_same_skills_unused(config, project, job, found):
    here = project / ".claude"
    for name, days_old in (("idle", 60), ("called", 60), ("new", 2)):
        installed(here, name, f"About {name}.", days_old=days_old)
    installed(here, "ran", "About running.", "Use the `called` skill first.\n")
    for day in (1, 1.2, 1.4):
        session(config, project, day).typed("ran").say()

    deferred = job("improve_skills", "--json").json["deferred"]

    assert [each["skill"] for each in deferred if each["type"] == "never_used"] == ["idle"]
    assert [each["skill"] for each in found()["unused"]] == ["idle"]


def test_a_topic_is_not_a_skills_job_because_the_skill_was_once_named_with_it(config, project, found):
    installed(project / ".claude", "dry-run", "Tries changes on a copy.")
    for day in (1, 2):
        made = session(config, project, day).user("use the dry run skill with the nightly import")
        made.invoked("dry-run").say()
    for day, prompt in enumerate(["speed up nightly import", "nightly import logging", "nightly import owner?"]):
        asked(config, project, day + 3, prompt, ("cat a", "cat b"))

    assert [each["summary"] for each in found()["missed"]] == ["you named the skill (2 times)"]
