"""The sessions behind the example's history. To record it again: `cd tests && .venv/bin/python -m support.example`."""

import json
import shutil
import tempfile
from pathlib import Path

from support import ROOT
from support.host import Host
from support.repos import commit_all, git, write
from support.scripted_api import as_written, bash, say, use

EXAMPLE = ROOT / "evals/example"
RECORDED_HOME = "/home/dev"


def set_up(project):
    shutil.copytree(EXAMPLE / "project", project, dirs_exist_ok=True)
    commit_all(project, "Open the shop")
    git(project, "tag", "v1.0")
    commit_all(project, "Round totals half up")


def with_history(project, config):
    """The shop, committed, and its recorded sessions."""
    set_up(project)
    shutil.copytree(EXAMPLE / "history", config / "projects/shop")


def release_notes():
    return [
        as_written("git log", {"<tag>": "v1.0"}),
        bash("git log v1.0..HEAD --no-merges --format=%s"),
        say("Fixed: totals now round to the nearest cent."),
    ]


def play(host):
    """One skill has a wrong command, one lacks a rule, one meets failing tests, and one is corrected."""
    notes = release_notes()
    message = [as_written("git status"), say("Round totals half up")]
    with_ticket = "/commit-message and end it with the ticket number"
    tests = [as_written("unittest"), say("`total` skips the first price.")]
    docs = [as_written("grep"), say("`total(prices)` adds up prices in dollars.")]

    def asked(skill, turns):
        return [use("Skill", skill=skill), *turns]

    host.session("/release-notes v1.0", with_ticket, "/run-tests", turns=[*notes, *message, *tests])
    host.session(
        "Write up what changed since v1.0",
        "Draft a commit message",
        "Do the tests pass?",
        turns=[*asked("release-notes", notes), *asked("commit-message", message), *asked("run-tests", tests)],
    )
    host.session(
        with_ticket,
        "/run-tests",
        "/release-notes v1.0",
        with_ticket,
        "/run-tests",
        turns=[*message, *tests, *notes, *message, *tests],
    )
    host.session(
        with_ticket,
        "/api-docs total",
        "No, that's wrong. Prices are in cents, not dollars.",
        "/run-tests",
        "/commit-message",
        turns=[*message, *docs, say("`total(prices)` adds up prices in cents."), *tests, *message],
    )


def record():
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder).resolve()
        write(home / ".gitconfig", "[user]\nname = Example\nemail = example@example.com\n")
        set_up(home / "shop")
        play(Host(home, home / "shop"))
        shutil.rmtree(EXAMPLE / "history", ignore_errors=True)
        for transcript in home.glob(".claude/projects/*/*.jsonl"):
            # The rest is bookkeeping and the host's own prompts, which are most of the bytes.
            lines = transcript.read_text().splitlines(keepends=True)
            kept = "".join(line for line in lines if json.loads(line)["type"] in ("user", "assistant"))
            write(EXAMPLE / "history" / transcript.name, kept.replace(str(home), RECORDED_HOME))


if __name__ == "__main__":
    record()
