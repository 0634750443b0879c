"""Which reads of a skill's file are runs, and with what text."""

import pytest

from support.rollouts import CWD, PAGE, SKILLS, call, message, shell, traces, turn, typed

FILE = f"{SKILLS}/tidy/SKILL.md"
BODY = "Run `tidy --all`.\nThen stop.\n"
ROWS = PAGE.splitlines(keepends=True)
LISTING = [message("developer", "<skills_instructions>\n- `r0` = `/srv/kit`\n- tidy: (file: r0/tidy/SKILL.md)\n")]


def patch(path):
    return call("apply_patch", "Exit code: 0\nOutput:\n", input=f"*** Begin Patch\n*** Update File: {path}\n")


@pytest.mark.parametrize(
    ("steps", "text"),
    [
        ([shell(f"cat '{FILE}'", PAGE)], BODY),
        ([shell(f"sed -n '1,200p' {FILE}", PAGE)], BODY),
        ([shell(f"sed -n 1,4p {FILE}", "".join(ROWS[:4])), shell(f"sed -n 5,9p {FILE}", ROWS[4])], BODY),
        ([shell("cat .agents/skills/tidy/SKILL.md", PAGE), patch("notes.md")], BODY),
        ([LISTING, shell("cat $KIT/tidy/SKILL.md", PAGE)], BODY),
        ([shell(f"sed -n 1,4p {FILE}", "".join(ROWS[:4]))], ""),
        ([shell(f"cat {FILE} && git status", f"{PAGE}On branch main")], ""),
        ([shell(f"cat {FILE}", "---\nna…40 tokens truncated…op.\n")], ""),
    ],
)
def test_a_read_is_a_run_and_has_the_text_only_if_it_showed_the_whole_file(steps, text):
    assert [(run.skill, run.route, run.text) for run in traces(turn("Clean up", *steps))] == [("tidy", "read", text)]


@pytest.mark.parametrize(
    ("prompt", "steps"),
    [
        ("Go", [shell(f"cat {FILE}", PAGE), patch(FILE)]),
        ("Go", [shell(f"cat {FILE}", PAGE), patch(f"{SKILLS}/tidy/scripts/a.sh")]),
        ("Please review the tidy skill", [shell(f"cat {FILE}", PAGE)]),
        ("Go", [shell(f"sed -n 40,60p {FILE}", "x")]),
        ("Go", [shell(f"rg stop {FILE}", "Then stop.")]),
        ("Go", [shell(f"cat {FILE}", "No such file", 1)]),
        ("Go", [shell(f"cat {SKILLS}/*/SKILL.md", PAGE)]),
        ("Go", [shell("cat examples/.agents/skills/tidy/SKILL.md", PAGE)]),
        ("Go", [LISTING, shell(f"cat {CWD}/examples/tidy/SKILL.md", PAGE)]),
    ],
)
def test_other_reads_are_none(prompt, steps):
    assert traces(turn(prompt, *steps)) == []


def test_a_typed_skill_that_is_then_read_is_one_run():
    (run,) = traces(turn("[$tidy](/x/SKILL.md) the shed", typed(), shell(f"cat {FILE}", PAGE)))
    assert (run.route, run.text, run.arguments) == ("typed", BODY, "the shed")


def test_skills_read_together_share_the_work_and_a_plugins_has_its_prefix():
    other = "/home/dev/.codex/plugins/cache/market/kit/1.0/skills/ship/SKILL.md"
    runs = traces(turn("Go", shell(f"cat {FILE}", PAGE), shell(f"cat {other}", "Ship."), shell("tidy --all")))
    assert [(run.skill, run.calls[-1].subject) for run in runs] == [("tidy", "tidy --all"), ("kit:ship", "tidy --all")]
