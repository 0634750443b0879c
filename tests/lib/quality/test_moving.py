import pytest

from abstract.quality import details, moving
from abstract.text import markdown
from support.quality import BODY, section, skill_text


def titles(text, limit=100, only_titled=False):
    return [s.heading.title for s in details.to_move(markdown.parse(text), limit, only_titled=only_titled)]


def test_detail_goes_first_and_only_as_much_as_is_needed():
    text = skill_text(body=BODY + "".join(map(section, ["Safety rules", "Colours", "Advanced usage", "Workflow"])))

    assert titles(text, 520) == titles(text, only_titled=True) == ["Advanced usage"]
    assert titles(text) == ["Colours", "Advanced usage"]


@pytest.mark.parametrize(
    "tie",
    [
        "Use $ARGUMENTS.",
        "Run ${CLAUDE_SKILL_DIR}/x.py.",
        "Now: !`date`",
        "See references/more.md.",
        "A claim.[^1]",
        "See [the guide][g].",
        '<a id="x"></a>',
        "</details>",
    ],
)
def test_a_section_that_would_mean_less_elsewhere_stays(tie):
    text = skill_text(body=f"[g]: https://example.com\n\n{BODY}{section('Rules')}{section('Examples', extra=tie)}")

    assert titles(text) == []
    assert titles(text.replace(tie, "")) == ["Examples"]


def test_a_part_that_insists_stays_and_the_parts_beside_it_move():
    parts = "".join(section(title).replace("## ", "### ") for title in ("Brevity (MANDATORY)", "Colours"))

    assert titles(skill_text(body=f"{BODY}{section('Security')}\n## Best practices\n{parts}")) == ["Colours"]


def test_nothing_moves_while_a_fence_is_open():
    assert titles(skill_text(body=BODY + section("Rules") + section("Examples") + "\n## End\n```\n")) == []


def test_links_follow_the_text():
    inner = "### Notes\n[a](#steps) [b](#notes) [c](./run.py) [d](../o/SKILL.md#x) [e](https://e.com#notes) `[f](g)`"
    tail = section("Rules", extra="### Notes\n[h](#notes) [i](#notes-1) [j](#examples)")
    text = skill_text(body=BODY + section("Examples", extra=inner) + "\n---\n" + tail)
    texts = {"SKILL.md": text, "docs/x.md": "[k](../SKILL.md#notes) [l](../SKILL.md#steps)\n", "y.md": "[m](SKILL.md)"}
    sections = details.to_move(markdown.parse(text), 100, only_titled=True)

    changed = moving.moved(texts, sections, [*texts, "references/Examples.md"])

    name = "references/examples-2.md"
    relinked = inner.replace("(#steps)", "(../SKILL.md#steps)").replace("(./", "(../").replace("../o", "../../o")
    assert changed.pop(name) == section("Examples", extra=relinked).lstrip()
    assert changed.pop("docs/x.md") == f"[k](../{name}#notes) [l](../SKILL.md#steps)\n"
    tail = tail.replace("[h](#notes) [i](#notes-1)", f"[h]({name}#notes) [i](#notes)")
    pointer = f"\n## Examples\n\nSee [{name}]({name}) for: Notes\n\n---\n"
    assert changed == {"SKILL.md": skill_text(body=BODY + pointer + tail)}
