import random
import subprocess
import sys

import pytest

from abstract.skill import tokens
from abstract.text import markdown
from abstract.text.markdown import Heading, Link
from support import ROOT

FENCES = {
    "plain": ("```sh|x|```", [(1, 3, "sh", True, False)]),
    "tildes hold backticks": ("~~~|```|~~~", [(1, 3, "", True, False)]),
    "longer holds shorter": ("````md|```sh|x|```|````", [(1, 5, "md", True, False)]),
    "equal length": ("```markdown|```sh|x|```|y|```|z", [(1, 6, "markdown", True, True)]),
    "equal length, bare inside": ("```markdown|Run:|```|x|```|y|```", [(1, 7, "markdown", True, True)]),
    "in a string": ('```python|p = """|```json|{}|```|"""|```', [(1, 7, "python", True, True)]),
    "neighbours": ("```md|a||```|b||```|c|```", [(1, 4, "md", True, False), (7, 9, "", True, False)]),
    "forgotten closer": ("```sh|a|```sh|b|```|x:|```|c|```", [(1, 5, "sh", True, False), (7, 9, "", True, False)]),
    "in a list": ("1. Run|   - this:|     ```sh|     x|     ```", [(3, 5, "sh", True, False)]),
    "on a bullet": ("- ```sh|  x|  ```", [(1, 3, "sh", True, False)]),
    "in a quote": ("> ```sh|> x|> ```", [(1, 3, "sh", True, False)]),
    "ended by its quote": ("> ```|> x|y|```|z|```", [(1, 2, "", False, False), (4, 6, "", True, False)]),
    "indented marker is content": ("```|    ```|```", [(1, 3, "", True, False)]),
    "code span": ("```a``` b|~~~struck~~~", []),
    "unclosed": ("a|```sh|x", [(2, 3, "sh", False, False)]),
}


@pytest.mark.parametrize(("text", "expected"), FENCES.values(), ids=FENCES)
@pytest.mark.parametrize("ending", ["", "\n", "\r\n"])
def test_fences(text, expected, ending):
    assert markdown.fences([line + ending for line in text.split("|")]) == expected


def test_frontmatter_code_and_comments_hold_no_structure():
    text = "---\n# no\n---\n# One #\n```\n# no [a](b)\n```\n<!--\n## no\n-->\n## C#\n#no\n\nTwo\n---\n\nProse.\n---\n"

    for saved in (text, "\ufeff" + text.replace("\n", "\r\n")):
        parsed = markdown.parse(saved)
        assert parsed.headings == [Heading(1, "One", 4), Heading(2, "C#", 11), Heading(2, "Two", 14)]
        assert (parsed.links, parsed.body_line) == ([], 4)


def test_links():
    text = '[a `b`](x(1).md "T") `[no](no)` \\[no](no)\n[![i](i.png)](<a b.md>)\n'
    text += "[ref]: r.md\n[^1]: note\n[Name]: two words"

    assert markdown.parse(text).links == [
        Link("a `b`", "x(1).md", 1, 8),
        Link("i", "i.png", 2, 6, "image"),
        Link("![i](i.png)", "a b.md", 2, 15),
        Link("ref", "r.md", 3, 7, "definition"),
    ]


def test_anchors_are_githubs():
    titles = ["Set-up & Use", "Set-up & Use", "`<div>` a_b", "[Link](x.md) <b>x</b>", "使い方（例）", "🚀 Go", "हिंदी"]

    found = markdown.anchors(Heading(2, title, 1) for title in titles)

    assert found == ["set-up--use", "set-up--use-1", "div-a_b", "link-x", "使い方例", "-go", "हिंदी"]


def test_any_text_gives_ordered_fences_and_links_that_point_at_their_targets():
    pieces = [
        "```",
        "```md",
        "````",
        "~~~",
        "> ```",
        "  ```sh",
        "",
        "a:",
        "# h",
        "[a](b) `c`",
        "<!--",
        "--> [d](e)",
        "---",
    ]
    chance = random.Random(1)
    for _ in range(1500):
        parsed = markdown.parse("\n".join(chance.choices(pieces, k=chance.randrange(14))))
        covered = [line for fence in parsed.fences for line in range(fence.start, fence.end + 1)]
        assert covered == sorted(set(covered))
        assert len(parsed.prose) == len(parsed.lines) >= max(covered, default=0)
        assert not {item.line for item in (*parsed.headings, *parsed.links)} & set(covered)
        assert all(parsed.lines[link.line - 1].startswith(link.target, link.column) for link in parsed.links)


def test_tokens_weigh_frontmatter_and_code():
    header, prose, code = "---\n" + "h" * 91 + "\n---\n", "p" * 399 + "\n", "```\n" + "c" * 71 + "\n```\n"

    assert tokens.breakdown(markdown.parse(header + prose + code)) == (30, 100, 30)
    assert (tokens.estimate(header + prose + code), tokens.estimate("")) == (160, 0)


def test_outline_imports_nothing_heavy():
    code = "import sys, abstract.skill.outline; print({'yaml', 'json', 'pathlib'} & set(sys.modules))"

    result = subprocess.run([sys.executable, "-S", "-c", code], cwd=ROOT / "lib", capture_output=True, text=True)

    assert result.stdout == "set()\n"
