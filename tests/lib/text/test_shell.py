import random
import shlex

import pytest

from abstract.text.shell import steps


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a 1 && b 'x; y' | c >out 2>&1; d # e", ["a 1", "b x; y", "c", "d"]),
        ("X=1 sudo timeout 5 a -b", ["a -b"]),
        ("for f in *.py; do\n  lint $f\ndone", ["lint $f"]),
        ('V="$(a b)"; c $(d) e', ["a b", "d", "c $ e"]),
        ("cat <<'EOF' >x\nrm -rf it's\nEOF\nb", ["cat", "b"]),
        ("a 'unclosed b", ["a 'unclosed b"]),
    ],
)
def test_steps(text, expected):
    assert [" ".join(step.words) for step in steps(text)] == expected


@pytest.mark.parametrize("text", ["./x/a.py -v", "python3.12 -u /y/a.py -v", "uv run python a.py -v", r"py x\a.py -v"])
def test_a_script_is_the_same_program_however_it_is_run(text):
    assert [(step.program, step.arguments) for step in steps(text)] == [("a.py", ("-v",))]


def test_quoted_words_come_back_as_they_were():
    chance = random.Random(3)
    for _ in range(500):
        words = ["tab", *("".join(chance.choices("ab '\";|&#>\\\n", k=chance.randrange(1, 6))) for _ in range(3))]
        assert [list(step.words) for step in steps(shlex.join(words))] == [words]
