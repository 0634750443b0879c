import random
import subprocess

import pytest

from abstract.changes import merging
from abstract.text import diff
from support.repos import write


def varied(rng, lines, mark):
    result = list(lines)
    for number in range(rng.randint(1, 3)):
        start = rng.randint(0, len(result))
        result[start : start + rng.randint(0, 2)] = [f"{mark} {number}\n"] * rng.randint(0, 2)
    return result


def test_changes_in_different_places_both_survive():
    for seed in range(300):
        rng = random.Random(seed)
        top, bottom = ([f"{half} {n}\n" for n in range(6)] for half in ("top", "bottom"))
        ours, theirs = varied(rng, top, "ours"), varied(rng, bottom, "theirs")

        def page(*halves, order=rng.choice([1, -1])):  # noqa: B008
            return "middle\n".join(map("".join, halves[::order]))

        merged = merging.carry(page(top, bottom), page(ours, bottom), page(top, theirs))

        assert (merged.text, merged.conflicts) == (page(ours, theirs), []), seed
        assert merging.carry(page(top, bottom), page(ours, bottom), merged.text) == (merged.text, 0, []), seed


def test_git_applies_our_diffs(project):
    rng, diffs, expected = random.Random(1), [], {}
    for number in range(100):
        lines = [rng.choice(["\n", "same\r\n", f"line {n}\n"]) for n in range(rng.choice([1, 5, 30, 700]))]
        before, after = ("".join(side) + rng.choice(["", "end"]) for side in (lines, varied(rng, lines, "new")))
        write(project / f"{number}.md", before)
        expected[f"{number}.md"] = after.encode()
        diffs.append(diff.unified(f"{number}.md", before, after))

    subprocess.run(["git", "apply", "--whitespace=nowarn"], input="".join(diffs).encode(), check=True)

    assert {path.name: path.read_bytes() for path in project.iterdir()} == expected


@pytest.mark.parametrize("present", ["a\nb\nadded\nC\nd\n", "a\nB\nadded\nc\nd\n", "a\nB\nadded\nC\nd\n"])
def test_a_line_that_the_file_has_gained_beside_an_edit_is_not_added_twice(present):
    assert merging.carry("a\nb\nc\nd\n", "a\nb\nadded\nc\nd\n", present) == (present, 0, [])
