import pytest

from abstract.runs import usage
from abstract.runs.marks import make
from abstract.skill import discovery
from support.judged import run, trace
from support.repos import write

TYPO = "Unknown skill: release-ntoes"
ABOUT = "description: Summarises merged changes for a version."


def install(config, name, header=ABOUT):
    write(config / "skills" / name / "SKILL.md", f"---\n{header}\n---\nDo it.\n")


def typed(earlier, prompt="/release-notes", route="typed"):
    return run(trace(skill="release-notes", route=route, earlier_prompt=earlier, prompt=prompt))


def test_unused_skills_come_with_their_listing_cost(config):
    install(config, "demo")
    install(config, "short", "description: Tidies.")
    install(config, "long")
    install(config, "manual", f"{ABOUT}\ndisable-model-invocation: true")
    found = usage.never_used([run(trace())], discovery.installed())
    assert [(unused.skill, unused.characters, unused.tokens) for unused in found] == [
        ("long", 48, 12),
        ("short", 16, 4),
    ]


@pytest.mark.parametrize(
    ("one", "is_missed"),
    [
        (typed("draft something for the release"), True),
        (typed("summarise what we merged"), True),
        (typed("tell customers about Friday", "/release-notes tell customers about Friday"), True),
        (typed("use the release-notes skill"), True),
        (typed("run the lint and `/kit:release-notes` commands"), True),
        (typed("draft release notes for the new skill"), True),
        (typed("update the readme to include the release-notes and explain skill"), False),
        (typed("why is the Release Notes skill so slow?"), False),
        (typed("shorten .claude/skills/release-notes/SKILL.md"), False),
        (typed("tell me about it")._replace(marks=(make("typed-after", "", "", words=TYPO),)), False),
        (typed(TYPO), False),
        (typed("fix the failing test"), False),
        (typed("commit the changes"), False),
        (typed("draft something for the release", route="model"), False),
    ],
)
def test_a_skill_typed_after_a_request_for_it_was_missed(config, one, is_missed):
    install(config, "release-notes")
    found = usage.missed([one], discovery.installed())
    assert [(miss.runs, miss.prompts) for miss in found] == ([(("r1",), (one.marks[0].words,))] if is_missed else [])


@pytest.mark.parametrize(
    ("name", "earlier", "is_missed"),
    [
        ("pr-review", "push and open a PR", False),
        ("pr-review", "review it", True),
        ("weekly-sales-report", "report the bug", False),
        ("commit", "commit this", True),
    ],
)
def test_the_job_before_is_no_request_for_a_skill_that_shares_a_word_with_it(config, name, earlier, is_missed):
    install(config, name)
    one = run(trace(skill=name, route="typed", earlier_prompt=earlier, prompt=f"/{name}"))
    assert bool(usage.missed([one], discovery.installed())) == is_missed


def test_the_model_cannot_miss_what_it_may_not_load(config):
    install(config, "release-notes", f"{ABOUT}\ndisable-model-invocation: true")
    assert usage.missed([typed("write the release notes")], discovery.installed()) == []
