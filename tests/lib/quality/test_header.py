import random
import re

import pytest
import yaml

from abstract.quality import header
from abstract.skill import frontmatter
from abstract.text import markdown

EXAMPLE = 'Use it. Examples:\n\n<example>\nContext: a bug\nuser: "fix it"\n</example>'
REPAIRS = [
    ("description: Use when: x", {"description": "Use when: x"}),
    ("description: fix issue #12 now", {"description": "fix issue #12 now"}),
    ("description: #1 tool", {"description": "#1 tool"}),
    ("description: a --- b ------ c", {"description": "a --- b ------ c"}),
    ('description: "a --- b"', {"description": "a --- b"}),
    ("description: |\n  a\n  ---\n  b", {"description": "a\n---\nb"}),
    ("description: a\nb\nmodel: x", {"description": "a b", "model": "x"}),
    ("description: a\n  b: c", {"description": "a b: c"}),
    ("description: >\na\nb", {"description": "a b"}),
    ('description: "a\nb"', {"description": "a b"}),
    ('description: "never closed', {"description": "never closed"}),
    ('description: "a" and b', {"description": '"a" and b'}),
    ('description: "a" and "b"', {"description": '"a" and "b"'}),
    ('description: "say "hi" now"', {"description": 'say "hi" now'}),
    ('description: "say "hi""', {"description": 'say "hi"'}),
    ("description: 'it's here'", {"description": "it's here"}),
    ('description: "C:\\new\\Users"', {"description": "C:\\new\\Users"}),
    ('description: it\'s: "x" \\n y', {"description": 'it\'s: "x" \\n y'}),
    (f"description: {EXAMPLE}\nauthor: me", {"description": EXAMPLE, "author": "me"}),
    ("name:a\ndescription:b c", {"name": "a", "description": "b c"}),
    ("argument-hint: [a] [b]\ntags: [x, y]", {"argument-hint": "[a] [b]", "tags": ["x", "y"]}),
    ("tags: [x,\ny]", {"tags": ["x", "y"]}),
    ("metadata:\n\tk: v", {"metadata": {"k": "v"}}),
    ("metadata:\n  k: a: b\npaths:\n  - *.py", {"metadata": {"k": "a: b"}, "paths": ["*.py"]}),
    ("# --- keys ---\nname: a", {"name": "a"}),
]
TWO_READINGS = [
    "description: a\n  tools: Read",
    "name: a\n  description: b",
    "name: a\nstray words\ndescription: b",
    "description: a\ndescription: b",
    "description: Does it. # reword this",
    "description: [a, b]",
]


@pytest.mark.parametrize(("broken", "meant"), REPAIRS)
def test_both_yaml_and_the_host_read_what_was_meant(broken, meant):
    text = header.repaired(f"---\n{broken}\n---\nBody\n")

    written, body, _ = markdown.split_frontmatter(text)
    parsed = frontmatter.parse(text)
    assert (yaml.safe_load(written), parsed.values, parsed.problems, body) == (meant, meant, [], "Body\n")
    assert header.repaired(text) == text


@pytest.mark.parametrize("broken", TWO_READINGS)
def test_two_readings_are_left_to_a_person(broken):
    assert header.repaired(f"---\n{broken}\n---\n") == f"---\n{broken}\n---\n"


def test_only_the_faulty_line_changes():
    text = "---\n# why\nname:   a  # kept\n\ndescription: a: b\n# more\nz: 'q'\n---\n"

    assert header.repaired(text) == text.replace("a: b", '"a: b"')


@pytest.mark.parametrize(
    ("broken", "fixed"),
    [
        ("\n\n---\nname: a\n---\nb\n", "---\nname: a\n---\nb\n"),
        ("# T\n---\nname: a\n---\nb\n", "---\nname: a\n---\n# T\nb\n"),
        ("---\nname: a\n\n# T\n", "---\nname: a\n---\n\n# T\n"),
        ("---\ndescription: a\n\nWords.\n\n---\n", "---\ndescription: a\n---\n\nWords.\n\n---\n"),
        ("---\nname: a\n--\nb\n", "---\nname: a\n---\nb\n"),
        ("---\nname: a\n\n# T\nWords.\n\n---\nb\n", "---\nname: a\n---\n\n# T\nWords.\n\n---\nb\n"),
        ("---\nname: a\n\n# T\n| a |\n|---|\n", "---\nname: a\n---\n\n# T\n| a |\n|---|\n"),
        ("---\ndescription: a\n\n# T\nWords.\n\n---\n", "---\ndescription: a\n---\n\n# T\nWords.\n\n---\n"),
        ("# T\n```\n---\nname: a\n---\n```\n", "# T\n```\n---\nname: a\n---\n```\n"),
    ],
)
def test_delimiters(broken, fixed):
    assert header.repaired(broken) == fixed


def test_no_repair_loses_a_word():
    pieces = [" ", " ", ": ", " #", '"', "'", "\n", "\n  ", "\n\n", "[", "*", "|", ">", "\t", "é", "\\ ", "- "]
    chance, repaired = random.Random(3), 0
    for _ in range(1500):
        value = "".join(f"{chance.choice(pieces)}w{number}" for number in range(chance.randrange(1, 6)))
        text = f"---\nname: a\ndescription: {value}\nmodel: m\n---\nBody\n"
        if (fixed := header.repaired(text)) != text:
            repaired += 1
            values = yaml.safe_load(markdown.split_frontmatter(fixed)[0])
            assert re.findall(r"w\d", fixed) == re.findall(r"w\d", text), text
            assert (values["name"], values["model"], frontmatter.parse(fixed).body) == ("a", "m", "Body\n"), text
    assert repaired > 500
