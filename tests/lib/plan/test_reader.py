import codecs
import re

import pytest

from abstract import schemas
from abstract.plan import items, reader
from abstract.plan.model import Location
from support.repos import write

PLAN = """# Skill Improvement Plan: jam

**Target**: skills/jam

## Priority Summary
- **High Priority**: 2 items

## High Priority Improvements

### 1. Use the imperative
**File**: SKILL.md:10:10
**Dimension**: Writing Style
**Impact**: +5 points
**Evidence**: 3 runs were corrected

**Current**:
```markdown
## Steps
You should rinse the jar.
```

**Suggested**:
```markdown
## Steps
Rinse the jar.
```

**Reason**: Shorter and direct.

### 2. Add a reference
**File**: references/pectin.md
**Dimension**: Content Organization
**Impact**: +2 points

**Suggested**:
```markdown
## Low Priority Improvements
```

## Medium Priority Improvements

## Low Priority Improvements

### 1. Think again
**File**: SKILL.md
**Dimension**: Content Organization
**Impact**: +1 point

**Suggested**: Move some of it elsewhere.

## Quick Wins (Easy Fixes)
1. Fix the title

## Estimated Time to Complete
- High Priority: 0.5 hours
- **Total**: 1 hour

## Expected Score Improvement
| Stage | Score |
|---|---|
| Current | 65/100 (D) |
"""
EDIT = "**Current**:\n```\nold\n```\n\n**Suggested**:\n```\nnew\n```\n"


def one(body=EDIT, file="SKILL.md", impact="+1 point"):
    head = f"### 1. T\n**File**: {file}\n**Dimension**: D\n**Impact**: {impact}\n\n"
    rest = "\n## Medium Priority Improvements\n## Low Priority Improvements\n"
    return reader.parse(f"# Skill Improvement Plan: jam\n## High Priority Improvements\n{head}{body}{rest}")


def test_reads_the_whole_format():
    plan = reader.parse(PLAN)

    assert [(item.priority, item.title, item.applicable) for item in plan.items] == [
        ("high", "Use the imperative", True),
        ("high", "Add a reference", True),
        ("low", "Think again", False),
    ]
    first = plan.items[0]
    assert (first.file, first.dimension, first.impact) == (Location("SKILL.md", 10, 10), "Writing Style", 5)
    assert (first.current, first.suggested) == ("## Steps\nYou should rinse the jar.", "## Steps\nRinse the jar.")
    assert (first.reason, first.evidence) == ("Shorter and direct.", ("3 runs were corrected",))
    assert (plan.skill, plan.context, plan.problems) == ("jam", {"Target": "skills/jam"}, ())
    assert (plan.summary, plan.quick_wins) == ({"High Priority": "2 items"}, ("Fix the title",))
    assert plan.time == {"High Priority": "0.5 hours", "Total": "1 hour"}
    assert plan.expected_score == {"Current": "65/100 (D)"}


SAVED = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "bom": lambda text: "\ufeff" + text,
    "utf-16": lambda text: codecs.BOM_UTF16_LE + text.encode("utf-16-le"),
    "trailing spaces": lambda text: text.replace("\n", "  \n"),
    "upper labels": lambda text: re.sub(r"(?m)^\*\*(?!Target)\w+", lambda m: m[0].upper(), text),
    "lower headings": lambda text: text.replace("## High Priority Improvements", "## high priority improvements"),
    "title above": lambda text: "# Notes from Monday\n\nSee below.\n\n" + text,
    "colon inside": lambda text: re.sub(r"(?m)^(\*\*\w+)\*\*:", r"\1:**", text),
    "bullets": lambda text: re.sub(r"(?m)^(?=\*\*(File|Dimension|Impact))", "- ", text),
    "plain labels": lambda text: re.sub(r"(?m)^\*\*((?!Target)\w+)\*\*", r"\1", text),
    "label headings": lambda text: re.sub(r"(?m)^\*\*(Current|Suggested)\*\*:$", r"#### \1", text),
    "codes": lambda text: text.replace("### 1. Use", "---\n\n### P0-1. Use").replace("\n\n## Medium", " \n\n## Medium"),
    "no-break spaces": lambda text: text.replace("High Priority I", "High\xa0Priority\xa0I").replace(
        "Wins (", "Wins\xa0("
    ),
    "tildes": lambda text: text.replace("```", "~~~"),
    "wrapped": lambda text: f"Here it is:\n\n````markdown\n{text}````\n",
    "wrapped in equal fences": lambda text: f"```markdown\n{text}```\n",
}


@pytest.mark.parametrize("how", SAVED)
def test_a_plan_reads_the_same_however_it_was_saved(project, how):
    def content(plan):
        return plan._replace(items=[item._replace(line=0) for item in plan.items])

    assert content(reader.read(write(project / "plan.md", SAVED[how](PLAN)))) == content(reader.parse(PLAN))


@pytest.mark.parametrize(
    ("file", "location"),
    [
        ("SKILL.md:24", ("SKILL.md", 24, 24)),
        ("`SKILL.md:27-34`", ("SKILL.md", 27, 34)),
        ("`SKILL.md:3–15`", ("SKILL.md", 3, 15)),
        ("`SKILL.md`:3:4", ("SKILL.md", 3, 4)),
        ("SKILL.md (lines 3-4)", ("SKILL.md", 3, 4)),
        ("SKILL.md#L3-L4", ("SKILL.md", 3, 4)),
        ("examples/demo.md (new file)", ("examples/demo.md", None, None)),
        ("new `references/a b.md`", ("references/a b.md", None, None)),
        ("references/a b.md:2", ("references/a b.md", 2, 2)),
        ("Makefile", ("Makefile", None, None)),
        ("SKILL.md:line:line", ("SKILL.md", None, None)),
    ],
)
def test_forms_of_file(file, location):
    (item,) = one(file=file).items
    assert (item.file, item.applicable) == (location, True)


@pytest.mark.parametrize(
    ("impact", "points"), [("+8 pts (style 70 → 90)", 8), ("implemented", 0), ("3 points", 3), ("-2 points", -2)]
)
def test_forms_of_impact(impact, points):
    assert one(impact=impact).items[0].impact == points


@pytest.mark.parametrize(
    ("file", "body", "why"),
    [
        ("`SKILL.md:2`, `scripts/a.py:3`", EDIT, "several files"),
        ("SKILL.md, references/a.md", EDIT, "several files"),
        ("`SKILL.md:20, 30, 58`", EDIT, "several places"),
        ("`templates/`", EDIT, "a folder"),
        ("repository root", EDIT, "a description"),
        ("SKILL.md", "Just reword it.", "no Suggested"),
        ("SKILL.md", "**Current**: all of it\n\n**Suggested**:\n```\nnew\n```", "Current is prose"),
        ("SKILL.md:3", "**Suggested**:\n```\nnew\n```", "no Current"),
        ("SKILL.md", EDIT.replace("old", "first\n...\nlast"), "`...`"),
        ("SKILL.md", EDIT.replace("new", "first\n# ... rest unchanged ..."), "`...`"),
        ("SKILL.md", EDIT.replace("new", ""), items.UNWRITTEN),
        ("SKILL.md", EDIT + "\nOr:\n```\nother\n```\n", "several blocks"),
        ("SKILL.md", EDIT + "Or:\n```\nother\n```\n", "several blocks"),
        ("SKILL.md", "**Suggested Addition** (after Steps):\n```\nnew\n```", "says in words where"),
        ("SKILL.md", "**Suggested**: something like\n```\nnew\n```", "only an example"),
    ],
)
def test_items_that_need_a_person_are_kept_with_the_reason(file, body, why):
    (item,) = one(body, file).items
    assert not item.applicable
    assert why in item.why_not


@pytest.mark.parametrize(
    "text",
    [
        "Run:\n```bash\nmake\n```\nThen stop.",
        "### Example\n\n**Input**:\n```\nhello\n```\n\n### 2. Another\n```\nbye\n```\n\nDone.",
        "```markdown\n```bash\nmake\n```\n```",
        "```\nbare, first and last\n```",
        "Cut short:\n```bash\nmake",
        "```yaml\na: 1\n```\n**Reason**: inside\n## Low Priority Improvements",
    ],
)
def test_fences_of_equal_length_nest(text):
    current = f"**Current** (9 chars):\n```markdown\n{text}\n```\n\nAn aside.\n\n"
    plan = one(f"{current}**Suggested**:\n```\n{text}\n```\n**Reason**: r")
    assert [(item.current, item.suggested, item.reason) for item in plan.items] == [(text, text, "r")]
    assert plan.problems == ()


@pytest.mark.parametrize(
    ("file", "body", "problems"),
    [
        ("SKILL.md:2", "", [(3, "missing-field"), (3, "missing-field")]),
        ("SKILL.md:9:2", EDIT, [(4, "bad-location")]),
        ("SKILL.md", EDIT.replace("new", " "), [(13, "empty-suggestion")]),
        ("SKILL.md", EDIT.replace("old\n```", "old"), [(9, "unclosed-fence")]),
        ("SKILL.md", EDIT.replace("new\n```", "new"), [(14, "unclosed-fence")]),
        ("scripts/a.sh", EDIT.replace("```\nnew", "```python\nnew"), [(14, "fence-language")]),
        ("references/a.md", "**Suggested**:\n```python\nx = 1\n```", [(9, "fence-language")]),
    ],
)
def test_problems_carry_their_lines(file, body, problems):
    assert [(problem.line, problem.kind) for problem in one(body, file).problems] == problems


@pytest.mark.parametrize("text", ["make\n```\n\nThat was the end of a block.", "A bare one, cut short:\n```\nmake"])
def test_an_excerpt_may_cut_a_code_block(text):
    (item,) = one(EDIT.replace("old", text).replace("new", text + " Now.")).items
    assert (item.current, item.suggested, item.applicable) == (text, text + " Now.", True)


def test_an_unclosed_fence_does_not_swallow_later_items():
    plan = reader.parse(PLAN.replace("Rinse the jar.\n```", "Rinse the jar."))
    assert [item.applicable for item in plan.items] == [False, True, False]


def test_missing_sections_and_stray_items_are_problems():
    plan = reader.parse("# Skill Improvement Plan: a\n## High Priority\n## Later\n### 1. T\n**File**: SKILL.md\n")
    assert [(p.line, p.kind) for p in plan.problems] == [(1, "missing-section")] * 2 + [(4, "stray-item")]


def test_the_job_keeps_to_its_schema(job, project):
    result = job("parse_plan", write(project / "plan.md", PLAN))

    assert (result.code, schemas.problems("parse_plan", result.json)) == (0, [])
    assert [len(result.json[priority]) for priority in ("high", "medium", "low")] == [2, 0, 1]
    assert result.json["high"][0]["file"] == {"path": "SKILL.md", "start": 10, "end": 10}


@pytest.mark.parametrize("coloured", [r"(?m)^.+$", r"(?m)^\*\*\w+\*\*"])
def test_colour_codes_from_a_terminal_are_dropped(coloured):
    assert reader.parse(re.sub(coloured, "\x1b[1;33m\\g<0>\x1b[0m", PLAN)) == reader.parse(PLAN)


def test_colour_codes_that_are_only_in_a_fence_are_its_content():
    plan = reader.parse(PLAN.replace("Rinse the", "\x1b[31mRinse the"))
    assert plan.items[0].suggested == "## Steps\n\x1b[31mRinse the jar."
