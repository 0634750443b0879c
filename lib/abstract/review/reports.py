"""The two files of a review: the quality report and the improvement plan."""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Iterator, Sequence

from abstract import clock, markup, skill_names
from abstract.plan.model import PRIORITIES, Item, Location, Plan
from abstract.review import baseline, score
from abstract.review.finding import SEVERITIES, Finding, Review
from abstract.review.rules import COMPONENT_RULES

_SHORT_TITLES = ("Description", "Organization", "Style", "Structure")
_MINUTES = {"error": 10, "warning": 10, "note": 5}  # a rough guide for each item that needs a person or a model
_PRIORITY_POINTS = (15, 5)  # of 100: the least that make an item high, and medium
# What may be said of a dimension when none of these rules found anything.
_STRENGTHS: dict[str, dict[str, tuple[str, ...]]] = {
    "description_quality": {
        "The description names the task": ("description-vague", "description-short"),
        "It reaches the model whole": ("description-cut", "description-long"),
    },
    "content_organization": {
        "The body is of a size to load at every use": ("long-body",),
        "Its headings are in order, with no padding": ("heading-skip", "no-sections", "padding"),
    },
    "writing_style": {
        "No run of hedges, dated statement or placeholder was found": (
            "vague-wording",
            "dated-wording",
            "unfinished-text",
        )
    },
    "structural_integrity": {
        "Every link and bundled file is there": ("missing-file", "dead-link", "broken-anchor", "stale-path"),
        "The frontmatter is valid": ("invalid-yaml", "misspelt-key", "duplicate-key", "invalid-value"),
    },
}


def file_stems(reviews: Sequence[Review]) -> list[str]:
    """A safe name for each review's files, numbered where two would collide."""
    taken: dict[str, str] = {}
    for review in reviews:
        stem = base = re.sub(r"[^\w.-]+", "-", skill_names.bare(review.name)).strip("-.")[:60] or "skill"
        number = 1
        while stem.lower() in taken:
            number += 1
            stem = f"{base}-{number}"
        taken[stem.lower()] = stem
    return list(taken.values())


def quality_report(review: Review, plan_name: str) -> str:
    lines = [
        f"# Skill Quality Report: {markup.escape(review.name)}\n\n## Executive Summary\n",
        f"- **Overall Score**: {_graded(review.score100)}",
        f"- **Standing**: {score.standing(review.dimensions)}",
        f"- **Best Practices Score**: {score.shown(review.score)}/10 ({score.verdict(review.score, review.has_error)})",
        f"- **Evaluated**: {clock.now().astimezone():%Y-%m-%d}",
        f"- **Skill Path**: {markup.code(_target(review))}",
        "\nThe scores measure how the text is written, not whether it helps.\n\n## Dimension Scores",
    ]
    for number, (key, part) in enumerate(score.DIMENSIONS.items(), 1):
        lines += [f"\n### {number}. {part.title} ({part.weight:.0%})\n", *_dimension(review, key)]
    lines += ["\n## Grade Breakdown\n", "| Dimension | Score | Weight | Contribution |\n|---|---|---|---|"]
    for title, (key, part) in zip(_SHORT_TITLES, score.DIMENSIONS.items()):
        points = review.dimensions[key]
        lines.append(f"| {title} | {points:.0f}/100 | {part.weight:.0%} | {points * part.weight:.1f} |")
    lines += [f"| **Overall** | **{_graded(review.score100)}** | **100%** | **{review.score100:g}** |"]
    lines += ["\n## Best Practices Breakdown\n", "| Criterion | Points | Lost to |\n|---|---|---|"]
    for key, part in score.CRITERIA.items():
        causes = ", ".join(dict.fromkeys(finding.rule for finding in review.findings if key in finding.costs))
        lines.append(f"| {part.title} | {score.shown(review.criteria[key])}/{part.weight} | {causes} |")
    return "\n".join([*lines, f"\n## Next Steps\n\nSee {markup.code(plan_name)} for the changes, by priority.\n"])


def improvement_plan(review: Review, edits: Sequence[Item] = (), left: Collection[Finding] | None = None) -> Plan:
    """`edits` can be applied as they stand. Each finding that is `left` after them becomes advice."""
    advised = [finding for finding in review.findings if left is None or finding in left]
    minutes = {
        f"{priority.title()} Priority": sum(_MINUTES[f.severity] for f in advised if _priority(f) == priority)
        for priority in PRIORITIES
    }
    minutes["Total"] = sum(minutes.values())
    urgent = [finding for finding in review.findings if _priority(finding) == PRIORITIES[0]]
    return Plan(
        review.name,
        (*edits, *(item_for(review, finding) for finding in advised)),
        context={"Target": _target(review)},
        quick_wins=tuple(dict.fromkeys(item.title for item in edits)),
        time={name: f"about {total} minutes" if total else "none" for name, total in minutes.items()},
        expected_score={
            "Current": _graded(review.score100),
            "After High Priority": _graded(_without(review, urgent)),
            "After All": _graded(_without(review, review.findings)),
        },
    )


def _without(review: Review, fixed: Sequence[Finding]) -> float:
    """The score if those findings went. The others keep their shares, and so take more points from what is restored."""
    left = {key: part.weight for key, part in score.CRITERIA.items()}
    after = dict(left)
    order = [rule.name for rule in COMPONENT_RULES]
    for finding in sorted(review.findings, key=lambda finding: order.index(finding.rule)):
        for key in finding.costs.keys() & left.keys():
            if finding not in fixed:
                after[key] *= 1 - finding.costs[key] / left[key]
            left[key] -= finding.costs[key]
    return round(10 * score.out_of_ten(after), 1)


def _dimension(review: Review, key: str) -> Iterator[str]:
    faults = [finding for finding in review.findings if key in finding.costs]
    found = {finding.rule for finding in review.findings}
    sound = review.dimensions[key] >= 50  # below that there may have been no text in which to find a fault
    strengths = [words for words, rules in _STRENGTHS[key].items() if sound and found.isdisjoint(rules)]
    weaknesses = [f"{markup.code(_place(review, f))}: {_prose(f.message)} (-{f.costs[key]:.3g})" for f in faults]
    cures = dict.fromkeys(finding.cure for finding in faults)
    yield f"**Score**: {review.dimensions[key]:.0f}/100"
    for label, rows in (
        ("Strengths", [f"- ✅ {strength}" for strength in strengths]),
        ("Weaknesses", [f"- ❌ {weakness}" for weakness in weaknesses]),
        ("Recommendations", [f"{number}. {_prose(cure)}" for number, cure in enumerate(cures, 1)]),
    ):
        yield "\n".join([f"\n**{label}**:" + ("" if rows else " none"), *rows])


def item_for(review: Review, finding: Finding) -> Item:
    """The finding as advice in a plan."""
    dimension = max(score.DIMENSIONS, key=lambda key: finding.costs.get(key, 0))
    quote = finding.quote if finding.quote.strip("- \t") else ""
    return Item(
        title=markup.one_line(finding.message[:1].upper() + finding.message[1:], 120),
        priority=_priority(finding),
        file=Location(_name(review, finding), *[finding.line] * 2 * bool(quote)),  # a line goes with its text
        dimension=score.DIMENSIONS[dimension].title,
        impact=max(1, round(score.out_of_hundred(finding.costs))),
        current=quote,
        suggested=finding.cure,
        reason=f"Found by the rule `{finding.rule}`.",
        applicable=False,
    )


def _priority(finding: Finding) -> str:
    """By its severity, or by the points that it takes if that ranks it higher."""
    by_cost = sum(score.out_of_hundred(finding.costs) < least for least in _PRIORITY_POINTS)
    return PRIORITIES[min(SEVERITIES.index(finding.severity), by_cost)]


def _prose(text: str) -> str:
    """Escaped, with our own code spans kept."""
    parts = text.split("`")
    if len(parts) % 2 == 0:
        return markup.escape(text)
    return "".join(markup.code(part) if at % 2 else markup.escape(f"x{part}x")[1:-1] for at, part in enumerate(parts))


def _target(review: Review) -> str:
    return os.path.dirname(review.path) if os.path.basename(review.path) == "SKILL.md" else review.path


def _name(review: Review, finding: Finding) -> str:
    return baseline.relative(finding.file, os.path.dirname(review.path))


def _place(review: Review, finding: Finding) -> str:
    return f"{_name(review, finding)}:{finding.line}"


def _graded(score100: float) -> str:
    return f"{score100:g}/100 ({score.grade(score100)})"
