"""The page, driven in headless Chromium. Every test that shows it also fails on a console message or a request."""

import pytest

from support import browser as browsers


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    if not browsers.AVAILABLE:
        yield None
        return
    with browsers.chromium(tmp_path_factory.mktemp("browser")) as launched:
        yield launched


@pytest.fixture
def show(browser, needs, job, project):
    needs(browser, "playwright, and Chromium on PATH or in $CHROMIUM")
    path, trouble, pages = project / "report.html", [], []

    def open_report(*arguments, **options):
        assert job("report", "--out", path, *arguments).code == 0
        page = browser.new_page(offline=True, **options)
        page.on("console", lambda message: trouble.append(message.text))
        page.on("pageerror", lambda error: trouble.append(str(error)))
        page.on("request", lambda request: request.url == path.as_uri() or trouble.append(request.url))
        page.goto(path.as_uri())
        page.set_default_timeout(10_000)
        page.trouble = trouble
        pages.append(page)
        return page

    yield open_report
    for page in pages:
        page.close()
    assert trouble == []
