"""`review --out`: a quality report and an improvement plan for each component."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from abstract import files, paths, terminal
from abstract.errors import AbstractError
from abstract.plan import writer
from abstract.plan.model import Item, Location, Plan
from abstract.quality.fixes import STAGES, Revision
from abstract.review import engine, reports
from abstract.review.finding import Review
from abstract.review.outcome import LibraryReview
from abstract.skill.discovery import Component
from abstract.skill.walk import in_a_skill
from abstract.text import diff


def write(
    folder: Path, components: Sequence[Component], outcome: LibraryReview, rules: Mapping[str, str]
) -> list[Path]:
    """Returns the plans that hold edits which can be applied as they stand."""
    if os.path.lexists(folder) and not folder.is_dir():
        raise AbstractError(f"{folder} is not a folder", "Give --out a folder.")
    stems, applicable = reports.file_stems(outcome.reviews), []
    plans = [folder / f"improvement-plan-{stem}.md" for stem in stems]
    pages = [folder / f"quality-report-{stem}.md" for stem in stems]
    for review, path, page in zip(outcome.reviews, plans, pages):
        _check_replaceable(path, "# Skill Improvement Plan:", review)
        _check_replaceable(page, "# Skill Quality Report:", review)
    work = zip(components, outcome.reviews, plans, pages)
    for component, review, path, page in terminal.progress(work, "Writing reports", len(components)):
        plan = _plan(component, review, outcome.profile, rules)
        files.write_atomic(path, writer.render(plan))
        files.write_atomic(page, reports.quality_report(review, path.name))
        applicable += [path] if any(item.applicable for item in plan.items) else []
    each = "" if len(components) == 1 else f" for each of {len(components):,}"
    terminal.notice(f"wrote a quality report and an improvement plan{each} in {paths.shorten(folder)}")
    return applicable


def _check_replaceable(path: Path, title: str, review: Review) -> None:
    """A skill may bundle a sample plan or report, so within one the file must also name what was reviewed."""
    if not os.path.lexists(path):
        return
    text = files.read_text(path) if path.is_file() and not path.is_symlink() else ""
    if not text.startswith(title) or (in_a_skill(path) and os.path.dirname(review.path) not in text):
        raise AbstractError(f"{path} is not from an earlier review, so nothing was written", "Give another --out.")


def _plan(component: Component, review: Review, profile: str, rules: Mapping[str, str]) -> Plan:
    """The quality loop's fixes become edits, each of which stands alone. Moving text between files is left to it."""
    draft, edits, left = Revision(component, {}), list[Item](), list(review.findings)
    for fix in (fix for stage in STAGES for fix in stage):
        findings = [finding for finding in review.findings if finding.rule in fix.rules]
        texts = fix.make(draft, findings) if findings else {}
        if not texts or not all(path.exists() for path in texts):
            continue
        after = engine.review(component, profile=profile, overlay=texts, rules=rules)
        if after.score <= review.score:
            continue
        gain = max(1, round(after.score100 - review.score100))
        model = reports.item_for(review, findings[0])._replace(title=fix.title, impact=gain, applicable=True)
        for path, text in texts.items():
            edits += _edits(model, path.relative_to(component.path.parent).as_posix(), draft.read(path) or "", text)
        remaining = {(finding.rule, finding.file) for finding in after.findings}
        left = [finding for finding in left if finding not in findings or (finding.rule, finding.file) in remaining]
    return reports.improvement_plan(review, edits, left)


def _edits(model: Item, name: str, before: str, after: str) -> Iterator[Item]:
    old, new = before.split("\n"), after.split("\n")
    for start, end, new_start, new_end in diff.blocks(old, new):
        current, suggested = old[start:end], new[new_start:new_end]
        while not (any(current) and any(suggested)) and end < len(old):  # an edit needs text on both sides
            current, suggested, end = [*current, old[end]], [*suggested, old[end]], end + 1
        yield model._replace(
            file=Location(name, start + 1, end), current="\n".join(current), suggested="\n".join(suggested)
        )
