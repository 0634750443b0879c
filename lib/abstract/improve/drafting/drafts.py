"""Write each skill's evidence as a draft plan, with the edits that are already plain."""

from __future__ import annotations

import os
import re
import zlib
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from abstract import clock, files, paths, terminal
from abstract.errors import UnreadableFile
from abstract.evidence import Evidence, Signature, checksum
from abstract.improve import opportunity, rates
from abstract.improve.drafting import retry_fix
from abstract.improve.opportunity import ACT, DISCUSS, Opportunity
from abstract.improve.ranking import display
from abstract.improve.ranking.rank import Ranking
from abstract.improve.ranking.track_record import Advice
from abstract.plan import writer
from abstract.plan.model import Item, Location, Plan
from abstract.runs.stored import lessons

MOST_EDITS = 4

_PRIORITY = {ACT: "high", DISCUSS: "medium"}
_DIMENSIONS = {"missed_trigger": "Description Quality", "never_used": "Description Quality"}
_NEEDS_WORDS = (
    "correction",
    "rejected",
    "interrupted",
    "user_edit",
    "low_rating",
    "slow_execution",
    "repeated_instruction",
    "same_answer",
    "skipped_step",
    "lesson",
    opportunity.REQUEST,
)


class Draft(NamedTuple):
    """What a plan was drafted from. It is kept beside the plan, so that edits can be checked against it."""

    opportunities: list[Opportunity]
    worked: Sequence[str] = ()
    failed: Sequence[str] = ()
    hypotheses: Sequence[str] = ()
    checksum: int = 0  # of the plan as drafted


def write_all(ranking: Ranking) -> Ranking:
    """One plan for each skill that has an opportunity and a file. The ranking comes back with their paths."""
    by_file = defaultdict(list)
    for each in ranking.opportunities:
        if each.path:
            by_file[each.path].append(each)
    plans = {path: str(_write(found, ranking.advice.get(found[0].skill, Advice()))) for path, found in by_file.items()}
    return ranking._replace(opportunities=[o._replace(plan=plans.get(o.path or "")) for o in ranking.opportunities])


def load(plan: Path) -> Draft:
    if not _companion(plan).is_file():
        cure = "Give a plan's path as `improve_skills` prints it."
        raise UnreadableFile("missing", f"{plan} is not a draft that has evidence beside it", cure)
    saved = files.read_json(_companion(plan), limit=2**28)
    try:
        return Draft(**{**saved, "opportunities": [opportunity.from_json(each) for each in saved["opportunities"]]})
    except (KeyError, TypeError):
        problem = f"{_companion(plan)} is damaged, or from another release"
        raise UnreadableFile("syntax", problem, "Run `improve_skills` again.") from None


def proposal_of(plan: Path) -> Path:
    return plan.with_name(plan.name.replace("improvement-plan", "proposal", 1))


def plan_of(path: Path) -> Path:
    """The draft plan that a proposal was made from, or else the path itself."""
    return path.with_name(re.sub("^proposal-", "improvement-plan-", path.name)) if path.name else path


def context(found: Sequence[Opportunity], evidence: Sequence[Evidence]) -> dict[str, str]:
    """The fields under a plan's title, which reach the commit message, the memory and the verdict."""
    own_data = "runs recorded on this machine" if evidence[0].runs else "the skill's text, or the user's words"
    return {
        "Target": str(found[0].path),
        "Issue": f"{found[0].type} - {found[0].metric}",
        "Priority": f"{found[0].priority:g} ({found[0].formula})",
        "Addresses": " ".join(dict.fromkeys(Signature(each.signature).address for each in evidence)),
        "Data source": paths.shorten(found[0].source) if found[0].source else own_data,
    }


def _write(found: Sequence[Opportunity], advice: Advice) -> Path:
    cited: dict[str, tuple[Opportunity, Evidence]] = {}
    for each in sorted(found, key=lambda o: not o.broken):
        for evidence in each.evidence:
            cited.setdefault(evidence.id, (each, evidence))
    first = list(cited.values())[:MOST_EDITS]
    items = tuple(_item(each, evidence) for each, evidence in first if not _is_explained(each, evidence))
    text = writer.render(Plan(found[0].skill, items, context=context(found, [evidence for _, evidence in first])))
    path = _location(found[0])
    _keep_edits(path)
    draft = Draft(list(found), advice.worked, advice.failed, advice.hypotheses, checksum(text))
    files.write_json(_companion(path), {**draft._asdict(), "opportunities": list(map(opportunity.as_json, found))})
    files.write_atomic(path, text)
    return path


def _is_explained(found: Opportunity, evidence: Evidence) -> bool:
    """A failure count needs no edit of its own once its causes have theirs, nor does a lesson whose signal has one."""
    if evidence.kind == lessons.KIND:
        return any(each.suggested or each.fix for each in found.evidence)
    return evidence.kind in (rates.HIGH_FAILURE_RATE, rates.EXCESSIVE_FAILURES) and len(found.evidence) > 1


def _location(found: Opportunity) -> Path:
    """A folder for each file, since two projects may have skills of one name."""
    name = re.sub(r"[^\w.-]+", "-", found.skill)[:60]
    return paths.state_dir("plans", f"{zlib.crc32(os.fsencode(str(found.path))):08x}") / f"improvement-plan-{name}.md"


def _companion(plan: Path) -> Path:
    return plan.with_name(plan.stem + ".evidence.json")


def _keep_edits(plan: Path) -> None:
    """A draft that somebody has worked on is moved aside, never overwritten."""
    if not plan.exists():
        return
    try:
        untouched = zlib.crc32(files.read_bytes(plan)) == load(plan).checksum
    except UnreadableFile:
        untouched = False
    if not untouched:
        aside = plan.with_name(f"{plan.stem}.{clock.now():%Y%m%d-%H%M%S-%f}.md")
        os.replace(plan, aside)
        terminal.notice(f"an earlier plan had been edited, and is kept as {paths.shorten(aside)}")


def _item(found: Opportunity, evidence: Evidence) -> Item:
    file = Path(evidence.file or str(found.path))
    current = _lines_now(file, evidence)
    start = evidence.line if current else None
    end = start + current.count("\n") if start else None
    suggested = _plain_edit(current, evidence)
    calls = ((display.fate_of_call(evidence), evidence.call), ("Then worked", evidence.fix))
    notes = [f"{label}: {text}" for label, text in calls if text]
    what = "Fix" if found.broken else "Look into"
    usual = "Writing Style" if found.type in _NEEDS_WORDS else "Structural Integrity"
    return Item(
        title=f"{what} the {found.label}" + (f" on line {start}" if start and not evidence.general else ""),
        priority=_PRIORITY.get(found.action, "low"),
        file=Location(Path(os.path.relpath(file, Path(str(found.path)).parent)).as_posix(), start, end),
        dimension=_DIMENSIONS.get(found.type, usual),
        impact=round(found.impact),
        current=current,
        suggested=suggested,
        reason=evidence.cure or ("This form worked when the model tried again." if suggested else ""),
        evidence=(evidence.citation,),
        notes=" | ".join(notes),
    )


def _plain_edit(current: str, evidence: Evidence) -> str:
    if evidence.suggested:  # unless the quote that it was made from had a secret masked
        return evidence.suggested if current == evidence.quote else ""
    return retry_fix.fixed_lines(current, evidence) if current else ""


def _lines_now(file: Path, evidence: Evidence) -> str:
    """From the file itself, since a quote is redacted and may be cut."""
    if not evidence.line or not evidence.quote:
        return ""
    try:
        lines = files.read_text(file).split("\n")
    except UnreadableFile:
        return ""
    return "\n".join(lines[evidence.line - 1 : evidence.line + evidence.quote.count("\n")])
