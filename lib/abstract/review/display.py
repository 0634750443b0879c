"""The review for a person at a terminal."""

from __future__ import annotations

from collections.abc import Iterator

from abstract import paths, terminal
from abstract.markup import one_line
from abstract.review import score
from abstract.review.finding import Finding, Review
from abstract.review.outcome import LibraryReview

_COLOURS = {"error": "red", "warning": "yellow", "note": "cyan"}
_MAX_LISTED = 50  # past this many, those with nothing wrong are only counted


def as_text(outcome: LibraryReview, verbose: bool = False) -> Iterator[str]:
    """Worst last, where the eye lands. Notes are shown for a lone component, one under the minimum, or on request."""
    alone, hidden = len(outcome.reviews) == 1, 0
    for review in sorted(outcome.reviews, key=lambda review: -review.score):
        in_full = verbose or alone or review.score < outcome.min_score
        shown = [finding for finding in review.findings if in_full or finding.severity != "note"]
        hidden += len(review.findings) - len(shown)
        if shown or in_full or len(outcome.reviews) <= _MAX_LISTED:
            yield _headline(review, outcome.min_score)
            yield from _findings(shown)
    if alone:
        yield "\n" + _breakdown(outcome.reviews[0])
    if outcome.library:
        yield terminal.paint("The library as a whole", "bold")
        yield from _findings(outcome.library)
    yield "\n" + _summary(outcome, hidden)


def _headline(review: Review, min_score: float) -> str:
    kind = "" if review.kind == "skill" else f" ({review.kind})"
    word = score.verdict(review.score, review.has_error)
    scores = f"{score.shown(review.score)}/10 {word}, {review.score100:g}/100 {review.grade}"
    below = terminal.paint(f", below {score.shown(min_score)}", "red") if review.score < min_score else ""
    return f"{terminal.paint(one_line(review.name), 'bold')}{kind}  {scores}{below}"


def _findings(findings: list[Finding]) -> Iterator[str]:
    for finding, following in zip(findings, [*findings[1:], None]):
        lost = score.out_of_ten(finding.costs)
        label = terminal.paint(f"[{finding.rule}{f', -{score.shown(lost)}' if lost else ''}]", "dim")
        severity = terminal.paint(finding.severity, _COLOURS[finding.severity])
        yield f"  {one_line(paths.shorten(finding.file))}:{finding.line}: {severity}: {finding.message} {label}"
        if not following or following.cure != finding.cure:
            yield f"      {one_line(finding.cure)}"


def _breakdown(review: Review) -> str:
    criteria = [
        (part.title, f"{score.shown(review.criteria[key])}/{part.weight}") for key, part in score.CRITERIA.items()
    ]
    dimensions = [(part.title, f"{review.dimensions[key]:.0f}/100") for key, part in score.DIMENSIONS.items()]
    dimensions += [("", "")] * (len(criteria) - len(dimensions))
    rows = [(*left, *right) for left, right in zip(criteria, dimensions)]
    return terminal.table(("Criterion", "Points", "Dimension", "Score"), rows, right=("Points", "Score"))


def _summary(outcome: LibraryReview, hidden: int) -> str:
    kinds = [review.kind for review in outcome.reviews]
    reviewed = ", ".join(terminal.plural(kinds.count(kind), kind) for kind in sorted(set(kinds), reverse=True))
    found = ", ".join(terminal.plural(count, severity) for severity, count in outcome.counts.items())
    scores = sorted(review.score for review in outcome.reviews)
    remarks = {
        f"Median score {score.shown(scores[(len(scores) - 1) // 2])}.": len(scores) > 2,
        f"{len(outcome.below_minimum):,} below {score.shown(outcome.min_score)}.": outcome.below_minimum,
        f"{terminal.plural(hidden, 'note')} not shown without --verbose.": hidden,
        f"{outcome.suppressed:,} silenced by comments.": outcome.suppressed,
        f"{outcome.baselined:,} accepted in the baseline.": outcome.baselined,
    }
    return " ".join([f"{reviewed}: {found}.", *(remark for remark, applies in remarks.items() if applies)])
