import random

import pytest

from abstract.skill import steps


def required(text):
    return [demand.key for demand in steps.demands(text) if not demand.conditional]


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        ("1. Run `make backup`.\n2. Read `notes/style.md`.\n", ["command make backup", "file style.md"]),
        ("## Step 1: Save\n\n```bash\nvault save\n```\n", ["command vault save"]),
        ("Always use the `lint` skill before you finish.\n", ["skill lint"]),
        ("1. 必ず `npm test` を実行する\n", ["command npm test"]),
        ("1. If it is stale, run `make purge`.\n", []),
        ("1. If it is stale:\n   - Run `make purge`.\n", []),
        ("1. Write it.\n\n## Examples\n\n```bash\nmake demo\n```\n", []),
        ("1. Run these commands in parallel.\n2. Run tests to confirm.\n", []),
        ("1. Never run `git push --force`.\n", []),
        ("1. The branch is !`git branch --show-current`.\n", []),
    ],
)
def test_what_a_text_requires(text, keys):
    assert required(text) == keys


def test_a_file_as_people_save_it_gives_the_same_steps():
    text = "---\nname: a\n---\n# A\n\n1. Run `make a`.\n\n   More.\n2. Think.\n"

    assert [step[:2] for step in steps.extract(text)] == [(6, 8), (9, 9)]
    assert steps.extract("\ufeff" + text.replace("\n", "\r\n")) == steps.extract(text)


def test_any_text_gives_steps_within_its_lines():
    chance = random.Random(0)
    parts = [
        "1. ",
        "## Step 2",
        "```",
        "```bash",
        "run `make x`",
        "\n",
        "\n",
        "\n",
        "  - ",
        "---",
        "read a.md",
        "git add",
    ]
    for _ in range(500):
        text = "".join(chance.choices(parts, k=chance.randrange(25)))
        assert all(1 <= step.line <= step.end <= text.count("\n") + 1 for step in steps.extract(text)), text


def test_a_command_that_the_text_passes_over_is_not_asked_for():
    text = "1. Stage files by name (prefer that over `git add -A`), then run `git commit`.\n"

    assert [demand.name for demand in steps.demands(text)] == ["git commit"]
