"""Headless Chromium. To make docs/report.png again: `PYTHONPATH=lib:tests python -m support.browser`."""

import contextlib
import importlib.util
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from support import ROOT, showcase

CHROMIUM = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
AVAILABLE = bool(CHROMIUM and importlib.util.find_spec("playwright"))
_OFFLINE = "disable-gpu disable-quic no-first-run disable-background-networking disable-component-update disable-sync"


@contextlib.contextmanager
def chromium(home):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        flags = [f"--{flag}" for flag in _OFFLINE.split()]
        env = {"HOME": str(home), "PATH": os.environ["PATH"]}
        with contextlib.closing(playwright.chromium.launch(executable_path=CHROMIUM, args=flags, env=env)) as browser:
            yield browser


def names(page):
    return page.locator(".skills tbody a").all_text_contents()


def press(page, button):
    page.get_by_role("button", name=button).click()


def open_skill(page, name, which=0):
    page.locator(".skills").get_by_role("link", name=name, exact=True).nth(which).click()
    page.locator("#skill h1").wait_for()


def region(page, title):
    return page.get_by_role("region", name=title, exact=True)


def photograph(home):
    """The annotated text of a made-up skill."""
    os.environ.update(HOME=str(home), CLAUDE_CONFIG_DIR=str(home / ".claude"), CODEX_HOME=str(home / ".codex"))
    showcase.teach(showcase.stock(home / "shop"))
    report = [sys.executable, ROOT / "scripts/report.py", "--out", home / "report.html"]
    subprocess.run(report, cwd=home / "shop", check=True)
    with chromium(home) as browser:
        page = browser.new_page(viewport={"width": 1100, "height": 600}, device_scale_factor=1.5)
        page.goto((home / "report.html").as_uri() + "#skill/release")
        box = page.locator("section:has(> .text)").bounding_box()
        clip = {"x": 0, "y": box["y"] - 18, "width": 1100, "height": box["height"] + 36}
        page.screenshot(path=ROOT / "docs/report.png", full_page=True, clip=clip)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        photograph(Path(folder).resolve())
