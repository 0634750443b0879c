"""The page as a whole, in Chromium."""

import pytest

from abstract.runs import marks
from support import showcase
from support.browser import names, open_skill, press, region
from support.reports import install, save, stock
from support.trials import Trial

pytestmark = pytest.mark.browser

HOSTILE = "</script><img src=x onerror=alert(1)><!-- **bold** [link](http://example.com) `code` ${data} &amp; 名前"
TEXT_CONTRAST = """() => {
  const channels = (colour) => colour.match(/[\\d.]+/g).map(Number);
  const light = (colour) => channels(colour).slice(0, 3).map((c) => ((c / 255 + 0.055) / 1.055) ** 2.4)
    .reduce((total, c, i) => total + c * [0.2126, 0.7152, 0.0722][i], 0.05);
  const behind = (e) => {
    const colour = getComputedStyle(e).backgroundColor;
    return channels(colour)[3] === 0 ? behind(e.parentElement) : colour;
  };
  return Math.min(...[...document.querySelectorAll("body *")].filter((e) => e.textContent).map((e) => {
    const ratio = light(getComputedStyle(e).color) / light(behind(e));
    return Math.max(ratio, 1 / ratio);
  }));
}"""


def test_what_to_fix_comes_first_with_the_line_at_fault(show, config):
    stock(config)
    page = show(permissions=["clipboard-read", "clipboard-write"])

    assert page.locator("h2").all_text_contents() == ["What to fix next", "What changes achieved", "Skills"]
    assert page.locator(".group h3").all_text_contents() == ["deploy", "prices"]
    first, second = page.locator(".advice > li").all_inner_texts()[:2]
    assert "showed in 0 of 5 runs before, 5 of 5 since" in first
    for part in ("Its own command fails", "No rule to make target", "SKILL.md:9", "in 5 of 10 runs"):
        assert part in second

    page.locator(".step").first.get_by_role("button", name="Copy").click()
    page.get_by_role("button", name="Copied").wait_for()
    assert page.evaluate("navigator.clipboard.readText()") == "/abstract:improve-skills --skill deploy"


def test_columns_sort_both_ways_with_blanks_last(show, config):
    stock(config)
    page = show()
    assert names(page) == ["lint", "deploy", "prices", "spare"]

    press(page, "Tokens")
    assert names(page) == ["prices", "deploy", "lint", "spare"]
    press(page, "Tokens")
    assert names(page) == ["lint", "deploy", "prices", "spare"]
    assert page.locator("[aria-sort=ascending]").all_text_contents() == ["Tokens"]
    press(page, "Success")
    assert names(page) == ["deploy", "prices", "lint", "spare"]
    press(page, "Last run")
    press(page, "Last run")
    assert names(page)[0] == "spare"


def test_search_and_filters_narrow_the_table(show, config):
    stock(config)
    page = show()

    for words, found in (("PRI", ["prices"]), ("diagram draws", ["spare"]), ("no rule", ["deploy"]), ("(.*", [])):
        page.get_by_role("searchbox").fill(words)
        assert names(page) == found
    assert page.get_by_text("No skill matches").is_visible()
    page.get_by_role("searchbox").fill("")
    press(page, "Never used")
    assert (names(page), page.get_by_role("status").inner_text()) == (["spare"], "1 of 4 shown")


def test_a_skill_shows_its_chart_errors_findings_and_changes(show, config):
    stock(config)
    page = show()
    open_skill(page, "deploy")

    assert page.locator(".band > *").all_text_contents() == ["v1", "v2"]
    marker = page.locator(".marker").bounding_box()["x"]
    assert [each.bounding_box()["x"] < marker for each in page.locator(".bar > .success").all()] == [True] * 5
    assert page.locator(".bar > .failure").first.bounding_box()["x"] > marker
    assert region(page, "Errors").locator("pre").all_text_contents() == ["make ship"]
    assert "Fix:" in region(page, "Findings").inner_text()
    changes = region(page, "Changes")
    assert changes.locator(".badge").inner_text() == "Regressed"
    assert changes.locator("ins").all_text_contents() == ["+make ship"]
    assert changes.locator("del").all_text_contents() == ["-make deploy", "---"]
    assert "undo.py c1" in changes.inner_text()

    page.go_back()
    open_skill(page, "prices")
    page.reload()
    assert 'No, use cents."' in region(page, "Corrections").inner_text()
    assert "Add up the order" in region(page, "Corrections").inner_text()


def test_the_keyboard_alone_searches_opens_and_returns(show, config):
    stock(config)
    page = show()

    page.keyboard.press("/")
    page.keyboard.type("invoice")
    for _ in range(page.locator(".tools button, thead button").count() + 1):
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert page.locator("h1:focus").inner_text() == "prices"

    page.keyboard.press("Escape")
    assert page.locator(".skills a:focus").inner_text() == "prices"
    assert names(page) == ["prices"]


def test_markup_in_a_name_an_error_a_prompt_and_a_diff_stays_text(show, config):
    fault = marks.make(marks.BROKEN_COMMAND, "x", f"error {HOSTILE}", quote=f"line {HOSTILE}", fix=f"fix {HOSTILE}")
    trial = Trial(HOSTILE).ran("a", "--", marks=(fault,), prompt=f"prompt {HOSTILE}\u202e")
    save(trial.applied("a", "b", summary=f"change {HOSTILE}", diff=f"+added {HOSTILE}\n"))
    page = show()
    assert names(page) == [HOSTILE]

    open_skill(page, HOSTILE)
    assert page.locator("#skill h1").inner_text() == HOSTILE
    text = page.locator("#skill").inner_text()
    for part in ("error", "line", "fix", "prompt", "change", "added"):
        assert f"{part} {HOSTILE}" in text
    assert "\u202e" not in text
    assert (page.locator("img, a[href^=http]").count(), page.locator("script").count()) == (0, 2)


def test_the_policy_refuses_markup_and_requests_from_any_script(show):
    page = show()

    attempts = """async () => [
      await Promise.try(() => (document.body.innerHTML = "<b>")).catch((error) => error.name),
      await fetch("data:,x").catch((error) => error.name),
    ]"""

    assert page.evaluate(attempts) == ["TypeError", "TypeError"]
    page.trouble.clear()


def test_namesakes_from_two_projects_each_have_a_page(show, home):
    folders = [install(home / name / ".claude", "deploy", f"Ships {name}.").parent for name in ("shop", "blog")]
    save(Trial().ran("a", "++", base_dir=str(folders[0])).ran("b", "+", base_dir=str(folders[1])))
    page = show()

    assert "~/blog/.claude" in page.locator(".skills tbody tr").last.inner_text()
    open_skill(page, "deploy", which=1)
    assert "Ships blog." in page.locator("#skill > header").inner_text()


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_each_theme_is_legible_and_fits_a_phone(show, config, project, scheme):
    showcase.stock(project)
    stock(config)
    save(Trial("x" * 200).ran("a", "+"))
    page = show(color_scheme=scheme, viewport={"width": 320, "height": 640})

    def look():
        assert page.evaluate("document.documentElement.scrollWidth") == 320
        assert page.evaluate(TEXT_CONTRAST) >= 4.5
        return page.evaluate("getComputedStyle(document.documentElement).colorScheme")

    assert look() == scheme
    open_skill(page, "deploy")
    press(page, "theme")
    assert look() != scheme
    page.keyboard.press("Escape")
    open_skill(page, "release")
    look()


def test_each_empty_state_says_what_to_do(show, config):
    assert "Nothing was found in ~/.claude" in show().inner_text("main")

    install(config, "deploy")
    text = show().inner_text("main")
    assert "No runs on record yet" in text
    assert "Never used" not in text

    save(Trial(days_ago=60).ran("a", "+++"))
    text = show().inner_text("main")
    assert "/abstract:report --days 0" in text
    assert "Never used" not in text
    assert "Nothing new to fix" in show("--days", 0).inner_text("main")
