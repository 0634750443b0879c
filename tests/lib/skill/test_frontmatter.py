import random

import pytest
import yaml

from abstract.skill import frontmatter
from abstract.text import markdown

BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}, *a{n}]\n" for n in range(40))
HEADERS = [
    ("description: a\n", "a", True, []),
    ("description: no\n", "no", True, []),
    ("description: 2024-01-01\n", "2024-01-01", True, []),
    ("x: &x hi\ndescription: *x\n", "hi", True, []),
    ("name: n # fine\ndescription: 'a' # fine\n", "a", True, []),
    ("name: n\ndescription: Use when: x\n", "Use when: x", False, [("lenient", 3)]),
    ("description: a\nmetadata:\n\tk: v\n", "a", False, [("lenient", 4)]),
    ('description: "\\ud83d\\ude00"\n', "😀", False, [("lenient", 2)]),
    ("description: a\x07b\n", "a b", False, [("lenient", 2)]),
    ("description: a\ndescription: b\n", "b", True, [("duplicate-key", 3)]),
    ("description: é😀 issue #12\n", "é😀 issue", True, [("cut-at-comment", 2)]),
    ("description: a\n  b #c\n", "a b", True, [("cut-at-comment", 3)]),
    ("description: #1 tool\n", "", True, [("cut-at-comment", 2)]),
    ("description: a --- b\n", "a", True, [("cut-at-dashes", 2)]),
    ('description: "a --- b"\n', "", True, [("cut-at-dashes", 2)]),
    ("description: a\nb\n", "", False, [("dropped", 3)]),
    ('description: "a\nb"\n', "", False, [("dropped", 3)]),
    ('name: n\ndescription: "a\n', "", False, [("dropped", 3)]),
    ("just words\n", "", True, [("dropped", 2)]),
    ("description: [a, b]\n", "", True, [("description-not-text", 2)]),
    (BOMB, "", False, [("too-complex", 2)]),
    ("a: " + "[" * 500 + "]" * 500 + "\n", "", False, [("too-complex", 2)]),
    ("a: &a [*a]\n", "", False, [("lenient", 2)]),
    ("a: !!python/object/apply:os.getcwd []\ndescription: d\n", "d", True, []),
]


@pytest.mark.parametrize("libyaml", [True, False])
@pytest.mark.parametrize(("header", "description", "valid", "problems"), HEADERS, ids=lambda value: str(value)[:24])
def test_reading(header, description, valid, problems, libyaml, monkeypatch):
    if not libyaml:
        monkeypatch.delattr(yaml, "CBaseLoader", raising=False)

    parsed = frontmatter.parse(f"---\n{header}---\nBody\n")

    assert (parsed.text("description"), parsed.valid_yaml) == (description, valid)
    assert [(problem.kind, problem.line) for problem in parsed.problems] == problems
    assert (parsed.body, parsed.body_line) == ("Body\n", header.count("\n") + 3)


@pytest.mark.parametrize(
    ("text", "kind", "line"),
    [("# T\n", "missing", 1), ("\n---\nname: a\n---\n", "misplaced", 2), ("---\nname: a\n", "unclosed", 1)],
)
def test_no_frontmatter(text, kind, line):
    parsed = frontmatter.parse(text)

    assert (parsed.values, parsed.body, [problem[:2] for problem in parsed.problems]) == ({}, text, [(kind, line)])


def test_split_takes_a_bom_crlf_and_an_empty_header():
    assert markdown.split_frontmatter("\ufeff---\r\na: 1\r\n--- \r\nb\r\n") == ("a: 1\n", "b\n", 4)
    assert markdown.split_frontmatter("---\n---") == ("", "", 3)


def test_dropped_keys_keep_their_lines():
    parsed = frontmatter.parse('---\nname: a\n\ndescription: "a" b\n---\n')

    assert (parsed.values, parsed.key_lines) == ({}, {"name": 2, "description": 4})


def test_no_header_raises_or_points_outside_itself():
    pieces = [*"\n\n\n\t \"'[]{}#*&!|>-?%@\\é\x01\x85", "a: ", "description: ", "---", "...", "<<: ", "&x ", "*x", "b"]
    chance = random.Random(2)
    for _ in range(3000):
        text = "---\n" + "".join(chance.choices(pieces, k=chance.randrange(12))) + "\n---\n"
        assert all(1 <= problem.line <= text.count("\n") for problem in frontmatter.parse(text).problems), text
