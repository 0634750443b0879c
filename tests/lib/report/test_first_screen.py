"""What to fix, what changes achieved and what the table says, in Chromium."""

import shlex
import subprocess
from datetime import timedelta

import pytest

from abstract import clock, store
from support import ranked
from support.browser import names, open_skill, region
from support.reports import BROKEN, install, save
from support.repos import write
from support.sessions import Session
from support.trials import Trial

pytestmark = pytest.mark.browser


def run_as_copied(job, command):
    name, *arguments = shlex.split(command)
    assert name == "/abstract:improve-skills"
    return [each["type"] for each in job("improve_skills", *arguments, "--json").json["opportunities"]]


def plan_for(job, project):
    path = ranked.skill(project)
    ranked.ran("ship", ranked.BROKEN, ranked.RETRY, times=5)
    return path, job("improve_skills", "--json").json["opportunities"][0]["plan"]


def test_what_can_be_fixed_comes_first_and_each_item_has_a_next_step(show, job, project):
    ranked.ran("gone", ranked.BROKEN, ranked.RETRY, times=4, days_ago=50)
    ranked.skill(project)
    ranked.ran("ship", ranked.BROKEN, ranked.RETRY, times=2, days_ago=50)
    page = show("--days", 0)

    assert page.locator(".group h3").all_text_contents() == ["ship", "gone"]
    assert page.locator(".advice .badge").all_text_contents() == ["Act", "No file"]
    fix, look = page.locator(".step code").all_text_contents()
    assert run_as_copied(job, fix) == ["broken_command"]
    assert "CLAUDE.md" in page.locator(".step").last.inner_text()
    assert "4 runs" in subprocess.run(look, shell=True, capture_output=True, text=True, check=True).stdout


def test_a_declined_fault_is_shown_as_declined_and_can_be_had_again(show, job, project):
    _, plan = plan_for(job, project)
    assert job("apply_plan", plan, "--decline").code == 0
    page = show()

    assert "calls for a change" not in page.inner_text("main")
    declined = region(page, "Declined")
    assert "Declined\nIts own command fails\nin 5 of 5 runs" in declined.inner_text()
    assert run_as_copied(job, declined.locator(".step code").inner_text()) == ["broken_command"]


def test_the_undo_command_undoes(show, job, project):
    path, plan = plan_for(job, project)
    before = path.read_text()
    assert job("apply_plan", plan, "--yes").code == 0
    assert path.read_text() != before
    page = show()
    open_skill(page, "ship")

    subprocess.run(region(page, "Changes").locator(".command code").inner_text(), shell=True, check=True)

    assert path.read_text() == before


def test_an_improved_skill_has_a_badge_and_its_rate_since_the_change(show, config):
    install(config, "deploy").write_text(
        "---\ndescription: Ships. Use when asked to deploy.\n---\nRun `make release`.\n"
    )
    trial = Trial().ran("a", "-" * 8, marks=(BROKEN,)).applied("a", "b", {"Addresses": BROKEN.signature})
    save(trial.ran("b", "+" * 8))
    page = show()

    row = page.locator(".skills tbody tr")
    assert "Improved" in row.locator(".badge").all_text_contents()
    assert row.locator(".outcomes").inner_text() == "100%\nsince the change"
    achieved = region(page, "What changes achieved")
    assert achieved.locator(".badge").inner_text() == "Improved"
    assert achieved.locator(".number").all_text_contents() == ["8 of 8", "0 of 8"]


def test_other_projects_skills_cost_this_one_nothing(show, home, project):
    install(project / ".claude", "own")
    alone = show().locator(".figures div", has_text="Listing cost").inner_text()
    for name in "abcde":
        save(Trial(name).ran("v", "+", base_dir=str(install(home / name / ".claude", name).parent)))
    page = show()

    assert page.locator(".figures div:has(dt:text-is('Listing cost'))").inner_text() == alone
    assert page.locator(".skills tbody tr", has_text="not in this project").count() == 5


def test_search_finds_an_untraced_error_and_a_user_only_skills_description(show, config):
    front = "description: Draws a <table> & more.\ndisable-model-invocation: true"
    write(config / "skills/quiet/SKILL.md", f"---\n{front}\n---\nDraw it.\n")
    install(config, "listed", "Fills a <table> in. Use when asked.")
    ranked.ran("ship", ranked.judged.failed("curl shop.test", "curl: (6) Could not resolve host"))
    page = show()

    for words, found in (("resolve host", ["ship"]), ("draws", ["quiet"]), ("<table>", ["listed", "quiet"])):
        page.get_by_role("searchbox").fill(words)
        assert names(page) == found
    open_skill(page, "listed")
    assert "Fills a <table> in." in page.inner_text("#skill > header")


def test_namesakes_are_told_apart_wherever_they_are_named(show, home):
    for name in ("shop", "blog"):
        ranked.ran("ship", ranked.BROKEN, ranked.RETRY, base_dir=str(ranked.skill(home / name).parent))
    page = show()

    assert sorted(page.locator(".group h3 .quiet").all_text_contents()) == [
        f"~/{name}/.claude/skills/ship/SKILL.md" for name in ("blog", "shop")
    ]


def test_a_skill_with_only_older_runs_states_the_period(show, config):
    install(config, "deploy")
    with store.connect() as db:
        Trial(days_ago=60).ran("a", "+++").save(db)
    page = show()

    assert "none in 30 days" in page.inner_text(".skills tbody")
    open_skill(page, "deploy")
    assert "Runs\n0\nin the last 30 days" in page.inner_text("#skill .figures")
    assert "/abstract:report --days 0" in page.inner_text("#skill")


def test_what_curate_suggests_is_on_the_first_screen(show, job, config, project):
    install(config, "deploy")
    for day in range(6):
        session = Session(config, project, start=clock.now() - timedelta(days=day + 1))
        session.user("Check the <b>seed</b> supplier prices and update the catalogue sheet")
        session.bash("curl supplier.test/prices").bash("make catalogue").bash("git diff").bash("make sheet").say()
    page = show()

    suggested = region(page, "Suggestions for your library")
    (wanted,) = job("curate", "--json").json["new_skills"]
    assert suggested.locator("li").first.inner_text().split("\n")[::2] == [
        "New skill",
        "in 6 sessions",
        f"You keep saying things like “{wanted['summary']}”",
    ]
    assert suggested.locator(".command code").inner_text() == "/abstract:curate"


def test_a_pitfall_that_was_dealt_with_is_followed(show, job, config, project):
    def work(days_ago):
        session = Session(config, project, start=clock.now() - timedelta(days=days_ago)).user("Bundle the shop")
        session.bash("yarn bundle", "Exit code 127\nbash: yarn: command not found", error=True)
        session.bash("pnpm bundle").say()

    install(config, "deploy")
    for day in range(1, 7):
        work(day)
    (pitfall,) = job("curate", "--json").json["pitfalls"]
    assert job("curate", "--handled", pitfall["id"]).code == 0
    work(0)

    achieved = region(show(), "What changes achieved")

    assert achieved.locator(".badge").inner_text() == "Came back"
    assert "Met in 1 of 1 session since, and in 6 before." in achieved.inner_text()
