"""Addresses, reloads and the chart on a small screen, in Chromium."""

import itertools

import pytest

from support.browser import names, open_skill, press
from support.reports import save, stock
from support.trials import Trial

pytestmark = pytest.mark.browser

PHONE = {"viewport": {"width": 390, "height": 700}, "has_touch": True}


def assert_all_can_be_read(page, selector):
    boxes = [each.bounding_box() for each in page.locator(selector).all()]
    assert all(0 <= box["x"] <= 390 - box["width"] for box in boxes)
    for a, b in itertools.combinations(boxes, 2):
        gaps = (max(a[at] - b[at] - b[size], b[at] - a[at] - a[size]) for at, size in (("x", "width"), ("y", "height")))
        assert max(gaps) >= 0


def test_a_reload_keeps_what_the_reader_chose(show, config):
    stock(config)
    page = show(**PHONE)
    press(page, "Dark theme")
    page.locator(".advice summary").last.click()
    page.get_by_role("searchbox").fill("use when")
    press(page, "Needs work")
    press(page, "Tokens")
    page.evaluate("new Promise((done) => { addEventListener('scroll', done); scrollTo(0, 300) })")
    shown = page.inner_text("body")

    page.reload()

    assert (names(page), page.get_by_role("searchbox").input_value()) == (["prices", "deploy"], "use when")
    assert (page.inner_text("body"), page.evaluate("scrollY")) == (shown, 300)


def test_an_address_opens_however_it_is_escaped_and_so_does_enter_on_one_match(show):
    save(Trial("a:b").ran("v", "+"), Trial("100% 名").ran("v", "+"))
    page = show()

    for address, name in (("a:b", "a:b"), ("100%25%20名", "100% 名"), ("a%3Ab", "a:b")):
        page.goto(f"{page.url.partition('#')[0]}#skill/{address}")
        page.get_by_role("heading", name=name).wait_for()
    page.keyboard.press("Escape")
    page.get_by_role("searchbox").press("Enter")
    assert page.is_hidden("#skill")
    page.get_by_role("searchbox").fill("100")
    page.keyboard.press("Enter")
    assert page.locator("h1:focus").inner_text() == "100% 名"


def test_the_band_shows_a_text_that_came_back(show):
    save(Trial(days_ago=25).ran("a", "+++"), Trial(days_ago=1).ran("b", "+").ran("a", "+"))
    page = show(**PHONE)
    open_skill(page, "deploy")

    assert page.locator(".band > *").all_text_contents() == ["v1", "v2", "v1"]
    assert_all_can_be_read(page, ".band span span")


@pytest.mark.parametrize(("days", "changes"), [(25, 3), (3, 20)])
def test_every_flag_and_date_can_be_read_on_a_phone(show, days, changes):
    trial = Trial(days_ago=1)
    for number in range(changes):
        trial.applied(f"v{number}", f"v{number + 1}")
    save(Trial(days_ago=days).ran("v0", "+++"), trial.undone())
    page = show(**PHONE)
    open_skill(page, "deploy")

    page.locator(".ticks > *").nth(1).wait_for()
    assert page.locator(".flags .flag").count() == changes + 1
    assert_all_can_be_read(page, ".flags .flag, .ticks > *")


def test_outcomes_are_explained_with_no_mouse(show, config):
    stock(config)
    page = show(**PHONE)

    assert page.locator("#overview").get_by_text("met a fault in the skill and got past it").is_visible()
    open_skill(page, "lint")
    assert page.locator("#skill").get_by_text("stays out of the rate").is_visible()
