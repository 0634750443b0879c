import random

from abstract.hosts.claude import tools
from abstract.retro.authorship import contents, layout_diff, tool_edits
from abstract.retro.authorship.activity import Author, ToolWrite
from abstract.retro.authorship.line_history import Cause, LineHistory
from support.sessions_at_work import patch

WORDS = ["", "}", "a = 1", "a=1", "call(a,", "  b)", "call(a, b)", "x", "y z"]


def mutated(chance, lines):
    lines = list(lines)
    for _ in range(chance.randint(0, 4)):
        at = chance.randint(0, len(lines))
        lines[at : at + chance.randint(0, 3)] = chance.choices(WORDS, k=chance.randint(0, 3))
    return lines


def test_pieces_rebuild_the_new_text():
    chance = random.Random(6)
    for _ in range(2000):
        old = chance.choices(WORDS, k=chance.randint(0, 12))
        new, rebuilt = mutated(chance, old), list(old)
        for a, b, c, d in reversed(layout_diff.pieces(old, new)):
            rebuilt[a:b] = new[c:d]
        assert rebuilt == new


def test_a_wrapped_line_is_parted_from_its_edited_neighbour():
    assert layout_diff.pieces(["f(a,b)", "x=1"], ["f(", "  a,", "  b,", ")", "x = 2"]) == [
        (0, 1, 0, 3),
        (1, 1, 3, 4),
        (1, 2, 4, 5),
    ]


def test_the_hunks_always_lead_from_the_delivery_to_the_file():
    chance = random.Random(6)
    for _ in range(500):
        history, only_the_user = LineHistory(chance.choices(WORDS, k=8)), chance.random() < 0.3
        first = history.texts
        for _ in range(5):
            kind = "user" if only_the_user else chance.choice(["user", "written", "reshaped", "foreign"])
            cause, text = Cause(kind, (Author(chance.choice("ab")),)), mutated(chance, history.texts)
            history.change(text, lambda old, new, cause=cause: cause)
            assert history.texts == text
        delivered = [line.text for line in history.delivered()]
        assert delivered == first or not only_the_user
        for hunk in reversed(history.hunks()):
            delivered[hunk.old_start - 1 : hunk.old_start - 1 + len(hunk.old)] = hunk.new
        assert delivered == history.texts


def test_an_edit_can_be_taken_back_from_its_patch_alone():
    chance = random.Random(6)
    for _ in range(300):
        old = [f"\tline {number}" if number % 3 else "}" for number in range(30)]
        at = chance.randint(0, 30)
        new = [*old[:at], *(f"\tnew {n}" for n in range(chance.randint(1, 3))), *old[at + chance.randint(0, 3) :]]
        result = {"structuredPatch": patch(contents.text_of(old), contents.text_of(new))}
        write = ToolWrite("a", 0, 0, 0, (), tools.file_edit({}, result, ""))
        assert (tool_edits.undo(write, new), tool_edits.redo(write, old)) == (old, new)


def test_unrelated_lines_are_not_matched_up_by_a_word_that_they_share_by_chance():
    """Searching them token by token made a sorted file take cubic time."""
    old, new = [f"old{n} = {n}" for n in range(40)], [f"new{n} = {n + 100}" for n in range(50)]
    old[20], new[30] = "old20 = same", "new30 = same"

    assert layout_diff.pieces(old, new) == [(0, 40, 0, 50)]
