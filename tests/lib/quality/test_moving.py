import pytest

from abstract.quality import details, moving
from abstract.text import markdown
from support.quality import BODY, section, skill_text


def titles(text, limit=100):
    return [s.heading.title for s in details.to_move(markdown.parse(text), limit)]


def test_detail_goes_first_and_only_as_much_as_is_needed():
    text = skill_text(body=BODY + "".join(map(section, ["Safety rules", "Colours", "Advanced usage", "Workflow"])))

    assert titles(text, 520) == titles(text) == ["Advanced usage"]
    assert titles(text, 700) == []


@pytest.mark.parametrize(
    "stays",
    [
        "\n# Merging for print\n" + section("Prepare the pages") + section("Colours"),
        section("Setup (run first)"),
        section("API setup (run first)"),
        section("3. Create the schema"),
        "\n## Step 2: Merge\n" + section("Examples").replace("## ", "### "),
        "\n## Merging\n\nRun each of these.\n" + section("API calls").replace("## ", "### "),
        section("Report templates"),
        section("Anti-patterns"),
        *(
            section("Examples", extra=line)
            for line in (
                "1. The cover\n2. The report",
                "- [ ] Pages counted",
                "Inputs must not be overwritten.",
                "For a scan, use `--rotate`.",
                "**Solution**: Restart the viewer.",
                "| Encrypted | Ask for the password |",
                "```bash\n# BAD: overwrites the input\nqpdf a.pdf a.pdf\n```",
                "```text\nCheck the page count.\n```",
            )
        ),
    ],
)
def test_steps_and_rules_stay_however_long_the_skill(stays):
    reference = section("Option reference", extra="The `--pages` option takes a range.\n\n| Set | Range |\n|---|---|")

    assert titles(skill_text(body=BODY + reference + stays)) == ["Option reference"]


def test_prose_in_another_language_stays():
    body = (
        "# 結合\n\n"
        + "複数のファイルを一つにまとめる。\n" * 9
        + section("例")
        + section("使用例", extra="先に検査する。")
    )

    assert titles(skill_text(body=body)) == ["例"]


@pytest.mark.parametrize(
    "tie",
    [
        "Use $ARGUMENTS.",
        "Run ${CLAUDE_SKILL_DIR}/x.py.",
        "Now: !`date`",
        "```awk\n{print \\$1}\n```",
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

    assert titles(skill_text(body=f"{BODY}{section('Security')}\n## Examples\n{parts}")) == ["Colours"]


def test_nothing_moves_while_a_fence_is_open():
    assert titles(skill_text(body=BODY + section("Rules") + section("Examples") + "\n## End\n```\n")) == []


def test_links_follow_the_text():
    inner = "### Notes\n[a](#steps) [b](#notes) [c](./run.py) [d](../o/SKILL.md#x) [e](https://e.com#notes) `[f](g)`"
    tail = section("Rules", extra="### Notes\n[h](#notes) [i](#notes-1) [j](#examples)")
    text = skill_text(body=BODY + section("Examples", extra=inner) + "\n---\n" + tail)
    texts = {"SKILL.md": text, "docs/x.md": "[k](../SKILL.md#notes) [l](../SKILL.md#steps)\n", "y.md": "[m](SKILL.md)"}
    sections = details.to_move(markdown.parse(text), 100)

    changed = moving.moved(texts, sections, [*texts, "references/Examples.md"])

    name = "references/examples-2.md"
    relinked = inner.replace("(#steps)", "(../SKILL.md#steps)").replace("(./", "(../").replace("../o", "../../o")
    assert changed.pop(name) == section("Examples", extra=relinked).lstrip()
    assert changed.pop("docs/x.md") == f"[k](../{name}#notes) [l](../SKILL.md#steps)\n"
    tail = tail.replace("[h](#notes) [i](#notes-1)", f"[h]({name}#notes) [i](#notes)")
    pointer = f"\n## Examples\n\nSee [{name}]({name}) for: Notes\n\n---\n"
    assert changed == {"SKILL.md": skill_text(body=BODY + pointer + tail)}
