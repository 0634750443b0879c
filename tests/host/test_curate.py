"""From a request that keeps coming to a committed skill that the host lists and runs, and from an idle one to none."""

import json
import re

import pytest

from support import curating
from support.repos import commit_all, copy_plugin, git, write
from support.scripted_api import as_written, bash, printed, say, use

FIND = as_written("curate.py <--days", {"<--days, --top, --all and --again, if given>": ""})
ONLY_THE_WRITE = "Bash(sh * curate_apply.py *)"  # stands for the user's answer to the one prompt


CANDIDATE = printed(r"(?m)^  ([0-9a-f]{8})  ")
APPLY = as_written("curate_apply.py <draft>", {"<draft>": printed(r"Draft: (\w+)")})


def drafting(words, text=None):
    """The command's own example, with other words after the script's name."""

    def turn(request):
        opening = re.search(r"(?m)^(sh .* curate_draft\.py) skill <id> <days> (<<.*)$", request.text)
        given = f"{opening[2]}\n{text}\nEND_OF_DRAFT" if text else ""
        return bash(f"{opening[1]} {words.format(id=CANDIDATE(request) if text else '')} {given}")

    return turn


@pytest.fixture
def shop(host, home, project):
    host.install(copy_plugin(home / "plugin source"))
    write(project / "README.md", "A shop.\n")
    commit_all(project)
    return project


def test_a_repeated_request_becomes_a_committed_skill_that_is_listed_and_run(host, shop, job):
    for wording in curating.WORDINGS:
        steps = [bash("git ls-files"), bash("git shortlog -s HEAD"), say("Published.")]
        host.session(f"{wording}. {curating.STANDING}", turns=steps)
    show = as_written("curate.py <days> --show", {"<days>": "", "<ids>": CANDIDATE})

    turns = [FIND, show, drafting("skill {id}", curating.SKILL), APPLY, say("Done.")]
    curated = host.session("/abstract:curate", turns=turns, allow=ONLY_THE_WRITE)
    later = host.session("publish the stock report", turns=[use("Skill", skill="stock-report"), say("Published.")])

    assert (curated.denials, [text for text, failed in curated.results if failed]) == ([], [])
    assert "worked (3×): git shortlog -s HEAD" in curated.results[1][0]
    assert git(shop, "show", "--name-only", "--format=", "HEAD") == ".claude/skills/stock-report/SKILL.md"
    assert "- stock-report: Publishes the weekly stock report" in later.requests[0].text
    assert "Post the link in the warehouse channel, and check" in later.requests[-1].text
    assert [each["verdict"] for each in job("verdicts", "--json").json["curated"]] == ["used"]


def test_switching_off_asks_first_empties_the_listing_and_is_undone(host, shop, config, job):
    curating.installed(shop / ".claude", "fax", "Sends a fax.")
    curating.installed(config, "telex", "Sends a telex.")
    for day in (1, 2, 3):
        curating.session(config, shop, day).user("hello")
    turns = [FIND, drafting("switch-off"), APPLY, say("Done.")]

    def listed():
        return re.findall(r"(?m)^- (fax|telex): ", host.session("hello", turns=[say("Hello.")]).requests[-1].text)

    unasked = host.session("/abstract:curate", turns=turns, allow="")
    assert ["curate_apply" in json.dumps(denial) for denial in unasked.denials] == [True]
    host.session("/abstract:curate", turns=turns, allow=ONLY_THE_WRITE)
    assert listed() == []
    assert job("undo", "--yes").code == 0
    assert sorted(listed()) == ["fax", "telex"]


def test_a_check_stops_only_its_command_and_a_rule_loads_for_its_paths(host, config, project, job, monkeypatch):
    for day in (1, 2, 3):
        curating.stumbled(config, project, day)
    write(project / "web/page.txt", "A page.\n")
    pitfall, draft = job("curate", "--json").json["pitfalls"][0]["id"], curating.drafter(job, monkeypatch)
    for form, text in (("check", "Run yarn alone."), ("rule", '---\npaths:\n  - "web/**"\n---\nMind the pages.\n')):
        assert job("curate_apply", curating.printed(draft(text, form, pitfall), "Draft"), "--yes").code == 0

    calls = [bash("wrap yarn build"), bash("echo fine"), use("Read", file_path=str(project / "web/page.txt"))]
    session = host.session("build it", turns=[*calls, say("Done.")])

    assert [(failed, "Run yarn alone." in text) for text, failed in session.results[:2]] == [
        (True, True),
        (False, False),
    ]
    assert ["Mind the pages." in session.requests[at].text for at in (-2, -1)] == [False, True]
