"""`review --out`: a quality report and an improvement plan for each component."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from abstract import owned, paths, terminal
from abstract.errors import AbstractError
from abstract.plan import writer
from abstract.plan.model import Item, Location, Plan
from abstract.quality.fixes import STAGES, Revision, replaced
from abstract.review import baseline, engine, reports
from abstract.review.finding import Finding, Review
from abstract.review.outcome import LibraryReview
from abstract.skill.discovery import Component
from abstract.skill.walk import in_a_skill
from abstract.text import diff

_PLAN, _REPORT = "# Skill Improvement Plan:", "# Skill Quality Report:"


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
        owned.check(path, _output(path, _PLAN, review))
        owned.check(page, _output(page, _REPORT, review))
    work = zip(components, outcome.reviews, plans, pages)
    for component, review, path, page in terminal.progress(work, "Writing reports", len(components)):
        plan = _plan(component, review, outcome.profile, rules)
        owned.write(path, writer.render(plan), _output(path, _PLAN, review))
        owned.write(page, reports.quality_report(review, path.name), _output(page, _REPORT, review))
        applicable += [path] if any(item.applicable for item in plan.items) else []
    each = "" if len(components) == 1 else f" for each of {len(components):,}"
    terminal.notice(f"wrote a quality report and an improvement plan{each} in {paths.shorten(folder)}")
    return applicable


def _output(path: Path, title: str, review: Review) -> owned.Output:
    """A skill may bundle a sample plan or report, so within one the file must also name what was reviewed."""

    def recognise(text: str) -> bool:
        is_a_sample = in_a_skill(path) and os.path.dirname(review.path) not in text
        return text.startswith(title) and not is_a_sample and not path.is_symlink()

    return owned.Output("from an earlier review", recognise, "Nothing was written. Give another --out.")


def _plan(component: Component, review: Review, profile: str, rules: Mapping[str, str]) -> Plan:
    """Each fix that a script knows becomes edits that stand alone. One that needs another's lines stays advice."""
    draft, edits, left = Revision(component, {}), list[Item](), list(review.findings)
    taken: set[tuple[str, int]] = set()
    for title, findings, texts in _fixes(draft, review):
        after = engine.review(component, profile=profile, overlay=texts, rules=rules)
        if after.score <= review.score and len(after.findings) >= len(review.findings):
            continue
        gain = max(1, round(after.score100 - review.score100))
        model = reports.item_for(review, findings[0])._replace(title=title, impact=gain, applicable=True)
        items = [
            item
            for path, text in texts.items()
            for item in _edits(model, baseline.relative(str(path), component.path.parent), draft.read(path), text)
        ]
        places = (item.file for item in items if item.file and item.file.start and item.file.end)
        lines = {(place.path, line) for place in places for line in range(place.start or 0, (place.end or 0) + 1)}
        if taken.isdisjoint(lines):
            taken, edits = taken | lines, edits + items
            remaining = {(finding.rule, finding.file) for finding in after.findings}
            left = [f for f in left if f not in findings or (not f.edit and (f.rule, f.file) in remaining)]
    return reports.improvement_plan(review, edits, left)


def _fixes(draft: Revision, review: Review) -> Iterator[tuple[str, list[Finding], Mapping[Path, str]]]:
    """The rules' own replacements, those of one line together, and then the quality loop's fixes."""
    by_line = defaultdict(list)
    for finding in (finding for finding in review.findings if finding.edit):
        by_line[finding.file, finding.line].append(finding)
    for findings in by_line.values():
        if texts := replaced(draft, findings):
            yield reports.item_for(review, findings[0]).title, findings, texts
    for fix in (fix for stage in STAGES for fix in stage if fix.rules):
        if texts := fix.texts(draft, review.findings):
            yield fix.title, fix.findings_in(review.findings), texts


def _edits(model: Item, name: str, before: str | None, after: str) -> Iterator[Item]:
    if before is None:
        yield model._replace(file=Location(name), current="", suggested=after.removesuffix("\n"), new_file=True)
        return
    old, new = (text.removesuffix("\n").split("\n") for text in (before, after))
    for start, end, new_start, new_end in _anchored(diff.blocks(old, new), old):
        current, suggested = "\n".join(old[start:end]), "\n".join(new[new_start:new_end])
        yield model._replace(file=Location(name, start + 1, end), current=current, suggested=suggested)


def _anchored(spans: Iterable[tuple[int, int, int, int]], old: list[str]) -> list[list[int]]:
    """An edit needs text on both sides, so one that only adds or removes takes in the nearest line that has some."""
    found: list[list[int]] = []
    for start, end, new_start, new_end in spans:
        if end - start != new_end - new_start or not any(map(str.strip, old[start:end])):
            above = next((row for row in reversed(range(start)) if old[row].strip()), None)
            below = next((row + 1 for row in range(end, len(old)) if old[row].strip()), end)
            if above is not None:
                start, new_start = above, new_start - (start - above)
            else:
                end, new_end = below, new_end + (below - end)
        if found and start < found[-1][1]:
            found[-1][1::2] = end, new_end
        else:
            found.append([start, end, new_start, new_end])
    return found
