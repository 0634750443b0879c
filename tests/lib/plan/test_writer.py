import random

from abstract.plan import items, reader, writer
from abstract.plan.model import PRIORITIES, Item, Location, Plan, in_order
from support.plans import item

PIECES = [
    *["\n"] * 8,
    *("```", "````", "~~~", "```bash", "`", "**", "_", "\\", "|", "#", "- ", "1. ", ":", "：", "(", ")", " ", "\t"),
    *("**Current**:", "**Suggested**:", "**Reason**: ", "**File**: a.md", "**Action**: delete", "---", "..."),
    *("### 2. Title", "## Low Priority Improvements", "# Skill Improvement Plan: x", "(new file)", "new ", "File"),
    *("<b>", "[a](b)", "&lt;", "&#10;", "&", "\r", "\r\n", "\0", "\x0c", "\x1b", "\u2028", "\ufeff", "\ud800", "\xa0"),
    *("word", "果酱", "é", "🍓", ",", ".md", "/", "12", "#L3"),
]


def text(rng):
    return "".join(rng.choices(PIECES, k=rng.randint(0, 9)))


def filled(rng):
    return next(found for found in iter(lambda: text(rng), None) if found.strip())


def random_item(rng):
    current = rng.choice(["", filled(rng)])
    delete = bool(current) and rng.random() < 0.2
    start = rng.choice([None, 7]) if current else None
    return Item(
        title=text(rng),
        priority=rng.choice(PRIORITIES),
        file=Location(rng.choice(["SKILL.md", "scripts/a.py", filled(rng) + "x"]), start, start and 9),
        dimension=text(rng),
        impact=rng.randint(-5, 30),
        current=current,
        suggested="" if delete else filled(rng),
        reason=text(rng),
        evidence=tuple(filled(rng) for _ in range(rng.randint(0, 2))),
        delete=delete,
        new_file=not current and rng.random() < 0.5,
        notes=text(rng),
    )


def random_pairs(rng):
    return {filled(rng): text(rng) for _ in range(rng.randint(0, 2))}


def test_any_content_reads_back_unchanged():
    for seed in range(500):
        rng = random.Random(seed)
        plan = Plan(
            skill=text(rng),
            items=tuple(random_item(rng) for _ in range(rng.randint(0, 4))),
            context=random_pairs(rng),
            quick_wins=tuple(text(rng) for _ in range(rng.randint(0, 2))),
            time=random_pairs(rng),
            expected_score=random_pairs(rng),
        )

        back = reader.parse(writer.render(plan).encode().decode())

        assert [found._replace(line=0) for found in back.items] == in_order(plan), seed
        assert back._replace(items=(), summary={}) == plan._replace(items=()), seed


def read_back(*written):
    return reader.parse(writer.render(Plan("jam", written))).items


def test_a_draft_becomes_applicable_once_its_blank_is_filled():
    draft = writer.render(Plan("jam", (item("old", "", line=3),)))

    assert reader.parse(draft).items[0].why_not == items.UNWRITTEN
    assert reader.parse(draft.replace("```markdown\n\n```", "```markdown\nnew\n```")).items[0].applicable


def test_what_is_not_applicable_stays_so():
    advice, deletion = read_back(
        item("old", "Shorten it.\n```\nx\n```", applicable=False), item("old", delete=True, applicable=False)
    )
    assert (advice.applicable, advice.suggested, deletion.applicable) == (False, "Shorten it.\n```\nx\n```", False)


def test_quoted_text_cannot_become_html_or_a_link():
    page = writer.render(Plan("jam", (item("a", "b", evidence=("<img src=x> ![a](b) `<path>` 1 < 2",)),)))
    assert "**Evidence**: &lt;img src=x> ![a]&#40;b) `<path>` 1 < 2\n" in page
