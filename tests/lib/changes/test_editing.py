import codecs
import random

import pytest

from abstract.changes import editing, undo
from abstract.changes.preview import ItemResult
from abstract.plan import items
from support.plans import RINSE, SKILL, STORE, apply, item, make_skill, prepare
from support.repos import snapshot, write


def edited(text, *wanted, made=()):
    return editing.edit(text, [ItemResult(n, one, file=one.file.path) for n, one in enumerate(wanted, 1)], made, ())


TWICE = "a\nStir.\nb\nc\nd\ne\nf\ng\nStir.\nh\n"


@pytest.mark.parametrize(
    ("before", "wanted", "after"),
    [
        ("a\nold\nb\n", item("old", "new", line=99), "a\nnew\nb\n"),
        ("say old now\n", item("old", "new"), "say new now\n"),
        ("say old now\n", item("old ", "new "), "say new now\n"),
        ("bold\n### Use\n## Use\n", item("## Use", "## Try"), "bold\n### Use\n## Try\n"),
        ("先洗瓶子再煮\n", item("洗瓶子", "烫瓶子"), "先烫瓶子再煮\n"),
        ("a  \r\nold \r\nb\n", item("a\nold", "a\nx\ny"), "a  \r\nx\r\ny\r\nb\n"),
        ("a\nold", item("old", "old\nmore"), "a\nold\nmore"),
        ("a\nold\nb\n", item("\nold\n\n", "\nnew\n\n"), "a\nnew\nb\n"),
        ("a\nold\nb\n", item("old\n", "new"), "a\nnew\nb\n"),
        ("a\nold\nb\n", item("\nold", "new"), "a\nnew\nb\n"),
        ("a\r\nold\r\nb\r\n", item(" \nold\n  ", "new\n\nmore"), "a\r\nnew\r\n\r\nmore\r\nb\r\n"),
        ("a\nold\n\nb\n", item("old\n", "old\nmore\n"), "a\nold\nmore\n\nb\n"),
        ("a  \nb\n", item("a  ", "a"), "a\nb\n"),
        ("a\ngone soon\nb\n", item("gone soon", delete=True), "a\nb\n"),
        ("a\n  gone soon\nb\n", item("gone soon", delete=True), "a\nb\n"),
        ("a\r\ngone soon", item("gone soon", delete=True), "a"),
        ("a\r\n", item("", "x\ny"), "a\r\n\r\nx\r\ny\r\n"),
        ("a\n\n", item("", "x"), "a\n\nx\n"),
        ("a", item("", "x"), "a\n\nx"),
        (None, item("", "x"), "x\n"),
        ("if a:\n    x = 1\n", item("x = 1", "x = 1\n    y = 2", path="a.py"), "if a:\n    x = 1\n    y = 2\n"),
        (TWICE, item("Stir.", "Stir well.", line=9), TWICE.replace("Stir.\nh", "Stir well.\nh")),
        (TWICE, item("Stir.", "Stir. Wait.", line=3), TWICE.replace("Stir.\nb", "Stir. Wait.\nb")),
        ("def f():\n    ...\n", item("f():\n    ...", "g():\n    ...", why_not=items.ELIDED), "def g():\n    ...\n"),
    ],
)
def test_an_edit_changes_only_its_text_and_only_once(before, wanted, after):
    assert edited(before, wanted).text == after

    assert edited(after, wanted).text == after  # as on a machine with no record of the change
    again = edited(after, wanted, made={editing.fingerprint(wanted)})
    assert (again.text, len(again.in_place)) == (after, 1)


@pytest.mark.parametrize(
    ("text", "wanted", "why"),
    [
        ("a\n", item("old", "new"), "is not in SKILL.md"),
        ("a new jar\n", item("old", "new"), "is not in"),
        (TWICE, item("Stir.", "Mix."), "ambiguous: SKILL.md has it at lines 2, 9"),
        (TWICE, item("Stir.", "Mix.", line=5), "ambiguous"),
        (TWICE, item("Stir.", "Mix.", line=80), "ambiguous"),
        ("Boil.\nWait ten minutes.\n", item("Boil.\nWait five minutes.", "Boil."), "is not in"),
        ("Run tests slowly\n", item("Run tests quickly", "Run tests"), "is not in"),
        ("Wait ten minutes.\n", item("Wait five minutes.", delete=True), "is not in"),
        (TWICE, item("old", "h", line=2), "is not in"),
        ("# Jars\n\nold\n", item("", "# Jars\n\nnew", path="jars.md"), "repeats the title"),
        ("if a:\n    x = 1\n", item("x = 1", "x = 1\ny = 2", path="a.py"), "indentation of line 2"),
        (None, item("old", "new"), "does not exist"),
        ("a\n", item("", "b", new_file=True), "exists with other content"),
        ("{}\n", item("", '{"a": 1}', path="a.json"), "would break it"),
        ("a\n", item("", "description: Better."), "frontmatter cannot go at the end"),
    ],
)
def test_what_is_stale_or_ambiguous_is_skipped(text, wanted, why):
    result = edited(text, wanted)
    assert result.text == text
    assert why in result.skipped[0].reason


def test_edits_do_not_shift_each_other():
    result = edited(TWICE, item("a", "a\n1\n2\n3\n4\n5\n6\n7"), item("Stir.", "Mix.", line=9), item("", "z"))
    assert result.text == TWICE.replace("a\n", "a\n1\n2\n3\n4\n5\n6\n7\n").replace("Stir.\nh", "Mix.\nh") + "\nz\n"


def test_two_parts_of_one_line_do_not_overlap():
    assert edited("red and green\n", item("red", "blue"), item("green", "gold")).text == "blue and gold\n"


def test_an_overlap_goes_to_the_higher_priority_every_time(project):
    skill = make_skill(project)
    low = item("Boil the fruit", "Simmer the fruit", priority="low")
    high = item(f"{RINSE[0]}\n2. Boil the fruit with sugar.", f"{RINSE[1]}\n2. Boil the fruit with sugar.")

    (loser,) = prepare(skill, low, high).skipped
    apply(skill, low, high)

    assert (loser.item, loser.lost_to) == (low, 1)
    assert skill.read_text() == SKILL.replace(*RINSE)
    assert prepare(skill, low, high).writes == []


def test_on_a_tie_the_earlier_item_wins_and_a_repeat_is_no_conflict():
    result = edited("old\n", item("old", "one"), item("old", "two"), item("old", "one"))

    assert (result.text, [outcome.number for outcome in result.in_place]) == ("one\n", [3])
    assert "check the pair" in result.skipped[0].reason


def test_deleting_one_of_two_twins_is_not_repeated(project):
    skill = make_skill(project, SKILL + "Taste it.\nTaste it.\n")
    deletion = item("Taste it.", delete=True, line=17)

    apply(skill, deletion)

    assert prepare(skill, deletion).writes == []
    assert skill.read_text() == SKILL + "Taste it.\n"


SAVED = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "bom": lambda text: codecs.BOM_UTF8 + text.encode(),
    "utf-16": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "no final newline": lambda text: text.rstrip("\n").encode(),
    "trailing spaces": lambda text: (
        text.replace(".\n", ".  \n").replace("jar.  \n2", "jar.\n2").replace("year.  ", "year.").encode()
    ),
}


@pytest.mark.parametrize("how", SAVED)
def test_a_skill_stays_as_it_was_saved(project, how):
    skill = make_skill(project, SAVED[how](SKILL))
    skill.chmod(0o640)
    original = snapshot(project)

    change = apply(skill, item(*RINSE), item(*STORE))

    assert skill.read_bytes() == SAVED[how](SKILL.replace(*RINSE).replace(*STORE))
    assert skill.stat().st_mode & 0o777 == 0o640
    undo.revert(change.id)
    assert snapshot(project) == original


def test_a_file_in_another_encoding_is_named_and_left(project):
    skill = make_skill(project)
    write(skill.parent / "notes.md", "café\n".encode("latin-1"))

    assert "is not UTF-8" in prepare(skill, item("caf", "tea", path="notes.md")).skipped[0].reason


def test_random_edits_match_a_plain_splice_and_a_second_run_changes_nothing():
    for seed in range(400):
        rng = random.Random(seed)
        newline = rng.choice(["\n", "\r\n", "\r"])
        lines = [rng.choice(["", "same", "```", f"line {n}", f"  line {n}\x0c."]) for n in range(rng.randint(1, 12))]
        start = rng.randrange(len(lines))
        end = rng.randint(start + 1, len(lines))
        lines[start] = "the first"
        new = [*rng.sample(lines[start:end], rng.randint(0, end - start)), "the newest"]
        tail = rng.choice([newline, newline + "end"])
        wanted = item("\n".join(lines[start:end]), "\n".join(new))

        result = edited(newline.join(lines) + tail, wanted).text

        assert result == newline.join([*lines[:start], *new, *lines[end:]]) + tail, seed
        assert edited(result, wanted).text == result, seed
