"""A skill's text with its counts and notes, in Chromium."""

import pytest

from abstract.report import fitting
from support import showcase
from support.browser import open_skill
from support.histories import History
from support.repos import write

pytestmark = pytest.mark.browser

COUNTS = [
    "Followed in 12 of 12",
    "Followed in 2 of 12\nskipped in 10",
    "Not observable",
    "Followed in 12 of 12\naltered in 11",
    "Followed in 12 of 12\nfailed in 1",
]


def note_after(page, line):
    return page.locator(f"#line-{line} + .note")


def test_each_step_has_its_count_and_each_fault_its_line_and_edit(show, project):
    showcase.stock(project)
    page = show()
    open_skill(page, "release")

    assert page.locator(".count").all_inner_texts() == COUNTS
    tones = [each.get_attribute("class").split()[1] for each in page.locator(".block:has(.count)").all()]
    assert tones == ["good", "warn", "unseen", "warn", "good"]
    assert page.inner_text("#line-8") == "2. Run `make backup` before you touch the database."
    assert "A step is skipped\nin 10 of 12 runs" in note_after(page, 8).inner_text()
    assert (
        note_after(page, 10).locator("ins").inner_text() == "4. Run `npm run deploy -- --env stage`, and open the page."
    )
    assert note_after(page, 10).locator(".diff mark").all_text_contents() == ["staging", "stage"]


def test_a_skill_with_no_file_is_shown_as_it_last_ran(show, project):
    showcase.stock(project, installed=False)
    page = show()
    open_skill(page, "release")

    assert "The last text that ran" in page.inner_text(".text > header")
    assert page.locator(".count").all_inner_texts() == COUNTS
    assert "A step is skipped" in note_after(page, 4).inner_text()


def test_a_long_text_folds_around_its_faults_and_a_link_leads_to_the_line(show, project):
    path = showcase.stock(project)
    padding = "".join(f"Background <b>{number}</b>.\n" for number in range(200))
    write(path, (showcase.HEAD + padding + showcase.BODY).replace("\n", "\r\n"))
    page = show()

    page.locator(".advice details[open]").get_by_role("link", name="SKILL.md:210").click()

    page.locator("#line-210").wait_for()
    assert page.evaluate("scrollY") > 0
    assert 0 <= page.locator("#line-210").bounding_box()["y"] < 200
    assert not page.is_visible("#line-100")
    page.get_by_text("Show 200 lines").click()
    assert page.inner_text("#line-100") == "Background <b>95</b>."


def test_a_text_that_does_not_fit_keeps_its_faults_and_numbers(show, project):
    path = showcase.stock(project)
    write(path, showcase.HEAD + ("word " * 150 + "\n") * 300 + showcase.BODY)
    page = show()
    open_skill(page, "release")

    assert "left out to keep this page small" in page.inner_text(".gap")
    assert page.locator(".count").all_inner_texts() == COUNTS
    assert "A step is skipped" in note_after(page, 308).inner_text()


def test_a_crowded_page_keeps_the_whole_text_of_what_is_to_be_fixed(show, project, monkeypatch):
    showcase.stock(project)
    write(
        project / ".claude/skills/spare/SKILL.md", "---\ndescription: Use when idle.\n---\n" + ("x " * 40 + "\n") * 90
    )
    monkeypatch.setattr(fitting, "MOST_BYTES", len(show().locator("#data").text_content()) - 2000)
    page = show()

    open_skill(page, "release")
    assert page.locator(".gap").count() == 0
    page.go_back()
    open_skill(page, "spare")
    assert page.locator(".gap").count() == 1


def test_a_lesson_sits_at_its_line_with_its_quotes_after_the_text_has_moved(show, project):
    path = showcase.stock(project)
    showcase.teach(path)
    write(path, f"{showcase.HEAD}\n\n{showcase.BODY}")
    page = show()
    open_skill(page, "release")

    lesson = note_after(page, 11)
    assert "A lesson from its runs\nin 5 of 8 runs read" in lesson.inner_text()
    assert sorted(lesson.locator("blockquote").all_text_contents()) == [f"“{words}”" for words in showcase.SAID]
    assert "Fix: Say that each entry ends with its ticket number." in lesson.inner_text()


def test_a_fault_of_the_whole_text_tints_no_line_and_steps_with_no_count_say_so_once(show, config, project):
    ship = History(config, project, "# Ship\n\n1. Think it over.\n2. Be brief.\n")
    for _ in range(3):
        ship.run("there are smoke tests").say()
    page = show("--days", 0)
    open_skill(page, "ship")

    assert "there are smoke tests" in note_after(page, 5).inner_text()
    assert (page.locator(".note.bad").count(), page.locator(".row.bad").count()) == (1, 0)
    assert page.locator(".count").all_inner_texts() == ["Not observable"]


def test_a_call_that_no_line_gives_is_not_placed_in_the_text_and_only_its_wrong_part_is_marked(show, config, project):
    ship = History(config, project, "# Ship\n\nFollow the flow.\n")
    ship.file.unlink()
    for _ in range(3):
        session = ship.run().ask("Read", file_path="/flows/ship/start.md").result("File does not exist.", error=True)
        session.ask("Read", file_path="/flows/ship/begin.md").result().say()

    entry = show("--days", 0).locator(".advice details[open]")

    assert entry.locator("mark").all_text_contents() == ["start.md", "begin.md"]
    assert "In the text that ran" not in entry.inner_text()
