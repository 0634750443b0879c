"""Headless Chromium. To make docs/report.png again: `cd tests && .venv/bin/python -m support.browser`."""

import contextlib
import importlib.util
import os
import runpy
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from support import ROOT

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


def photograph_the_example():
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder).resolve()
        env = runpy.run_path(str(ROOT / "evals/example/run.py"))["set_up"](home)
        report = [sys.executable, ROOT / "scripts/report.py", "--days", "0", "--out", home / "report.html"]
        subprocess.run(report, cwd=home / "shop", env={**env, "HOME": str(home)}, check=True)
        with chromium(home) as browser:
            page = browser.new_page(viewport={"width": 1040, "height": 600})
            page.goto((home / "report.html").as_uri())
            table = page.locator("table").bounding_box()
            clip = {"x": 0, "y": 0, "width": 1040, "height": table["y"] + table["height"] + 10}
            page.screenshot(path=ROOT / "docs/report.png", full_page=True, clip=clip)


if __name__ == "__main__":
    photograph_the_example()
