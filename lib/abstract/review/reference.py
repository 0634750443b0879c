"""The rule reference, made from the rules. `python -m abstract.review.reference > docs/rules.md` renews it."""

from __future__ import annotations

from collections.abc import Iterator

from abstract import markup
from abstract.review import score
from abstract.review.rule import Example, Rule
from abstract.review.rules import GROUPS

_INTRODUCTION = """\
# Review rules

Generated from `lib/abstract/review/rules/` by `PYTHONPATH=lib python3 -m abstract.review.reference > docs/rules.md`.
[Review](review.md) explains the scores, and how to turn a rule off.

Each example is run as a test, as a skill in `.claude/skills/merge-pdf/`. It shows only what matters to its rule.
A line ending in `×N` stands for N lines, `␀` for a zero byte, and `‹…›` for what it describes."""


def render() -> str:
    index = [f"| {title} | {', '.join(f'[{r.name}](#{r.name})' for r in rules)} |" for title, rules in GROUPS.items()]
    blocks = [_INTRODUCTION, "\n".join(["| Group | Rules |", "|---|---|", *index])]
    for title, rules in GROUPS.items():
        blocks += [f"## {title}", *(block for rule in rules for block in _describe(rule))]
    return "\n\n".join(blocks) + "\n"


def _describe(rule: Rule) -> Iterator[str]:
    portable = f"; {rule.portable} in the portable profile" if rule.portable else ""
    shares = [
        f"{share:.0%} of {score.CRITERIA[key].title}" for key, share in rule.costs.items() if key in score.CRITERIA
    ]
    if len(shares) > 4:
        spared = [part.title for key, part in score.CRITERIA.items() if key not in rule.costs]
        shares = [f"{max(rule.costs.values()):.0%} of every criterion" + f" but {' and '.join(spared)}" * bool(spared)]
    yield f"### {rule.name}"
    yield f"{rule.summary} {rule.cure}"
    yield "\n".join(
        [
            f"- Severity: {rule.severity}{portable}. For {', '.join(f'{kind}s' for kind in rule.kinds)}.",
            f"- Takes: {', '.join(shares) or 'no points'}.",
            f"- Source: {rule.source}.",
        ]
    )
    yield from _example("Fails", rule.failing)
    yield from _example("Passes", rule.passing)


def _example(label: str, example: Example) -> Iterator[str]:
    if isinstance(example, str):
        yield f"{label}:\n\n{markup.fence(example, 'text')}"
        return
    paths_by_text: dict[str, list[str]] = {}
    for path, text in example.items():
        paths_by_text.setdefault(text, []).append(markup.code(path))
    for number, (text, paths) in enumerate(paths_by_text.items()):
        yield f"{'and' if number else label + ', with'} {', '.join(paths)}:\n\n{markup.fence(text, 'text')}"


if __name__ == "__main__":
    print(render(), end="")
