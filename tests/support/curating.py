"""Histories in which something recurs outside any skill, and skills to go with them."""

import io
import os
from datetime import timedelta

from abstract import clock
from support.repos import write
from support.sessions import Session

WORDINGS = (
    "publish the weekly stock report for week 11",
    "please publish the weekly stock report, week 12",
    "Publish the weekly stock report",
)
STANDING = "Leave out discontinued products. Post the link in the warehouse channel."
STEPS = ("stockctl export --week 12", "reportgen render stock.csv")
SKILL = """---
name: stock-report
description: Publishes the weekly stock report to the warehouse. Use when asked to publish the weekly stock report.
---

# Publish the stock report

1. Export the week's figures:

   ```bash
   stockctl export --week <week>
   ```

2. Leave out discontinued products, then run `reportgen render stock.csv`. If it fails, stop and show the error.
3. Post the link in the warehouse channel, and check that it opens.
"""


def session(config, project, days_ago):
    return Session(config, project, start=clock.now() - timedelta(days=days_ago))


def asked(config, project, days_ago, prompt, steps=STEPS):
    made = session(config, project, days_ago).user(prompt)
    for step in steps:
        made.bash(step)
    return made.say()


def weekly_report(config, project):
    return [asked(config, project, 9 - n, f"{wording}. {STANDING}") for n, wording in enumerate(WORDINGS)]


def stumbled(config, project, days_ago, failing="wrap yarn build", error=None, working="yarn build"):
    made = session(config, project, days_ago).user(f"change number {days_ago}")
    made.bash(failing, f"Exit code 2\n{error or 'error: unrecognized subcommand ' + repr('yarn')}", error=True)
    return made.bash(working).say()


def installed(folder, name, description, body="Do it.\n", days_old=60, header=""):
    path = folder / "skills" / name / "SKILL.md"
    write(path, f"---\nname: {name}\ndescription: {description}\n{header}---\n\n{body}")
    then = (clock.now() - timedelta(days=days_old)).timestamp()
    os.utime(path, (then, then))
    return path


def drafter(job, monkeypatch):
    """Runs curate_draft with a text on standard input."""

    def draft(text, *arguments):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
        return job("curate_draft", *arguments)

    return draft


def printed(result, label):
    assert result.code == 0, result.err
    return result.out.split(f"\n{label}: " if f"\n{label}: " in result.out else f"{label}: ")[1].split()[0]
