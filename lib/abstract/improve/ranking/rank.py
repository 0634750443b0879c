"""Gather every source of evidence and rank what it shows by frequency × impact ÷ ease."""

from __future__ import annotations

import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from abstract import clock, files, settings, terminal
from abstract.changes import ledger
from abstract.errors import AbstractError
from abstract.evidence import Evidence
from abstract.improve import skill_runs
from abstract.improve.learnings import file_reader, file_writer, recording
from abstract.improve.opportunity import REQUEST, Opportunity, cited_ids, runs_showing
from abstract.improve.ranking import deferral, track_record
from abstract.improve.ranking.sources import from_runs, learnt, poor_rates, review_findings, user_edits
from abstract.improve.ranking.track_record import Advice
from abstract.improve.rates import Rates
from abstract.improve.skill_runs import SkillRuns
from abstract.improve.stored_facts import StoredFacts
from abstract.improve.verdicts.model import Verdict
from abstract.review import engine
from abstract.review.finding import Finding, Review
from abstract.runs.records import Run
from abstract.runs.stored import history
from abstract.skill import discovery, own_plugin
from abstract.skill.discovery import Component


class Query(NamedTuple):
    """`paths` hold skills to look at instead of the installed ones, or a LEARNINGS.md. `top` 0 is all."""

    paths: Sequence[Path] = ()
    skill: str | None = None
    days: int = 30
    top: int | None = None  # None for the setting
    threshold: float | None = None
    session: str | None = None  # only what ran in this session
    kind: str | None = None
    again: bool = False  # offer what the user declined or undid


class Ranking(NamedTuple):
    opportunities: list[Opportunity]
    deferred: list[Opportunity]
    subjects: list[SkillRuns]  # each with its runs in the period
    reviews: dict[Path, Review]
    findings: Mapping[str, list[Finding]]  # by the subject's file, with those about the library
    last_runs: list[str]  # for each subject, in all of the history; empty if it never ran
    verdicts: list[Verdict]
    advice: dict[str, Advice]
    threshold: float
    older_runs: int  # on record, and before the period
    learnings: Path | None  # the LEARNINGS.md that gave evidence, if one did

    @property
    def worth_showing(self) -> list[SkillRuns]:
        """This plugin's own parts would crowd out the user's, so they appear only with something to say."""
        named = {each.skill for each in (*self.opportunities, *self.deferred)} | {each.skill for each in self.verdicts}
        return [each for each in self.subjects if not own_plugin.has(each.name) or each.name in named]

    def of(self, subject: SkillRuns) -> Ranking:
        """With the entries of this skill alone, and not of another that has its name."""
        place = (subject.name, str(subject.path) if subject.path else None)
        first, rest = ([o for o in each if (o.skill, o.path) == place] for each in (self.opportunities, self.deferred))
        return self._replace(opportunities=first, deferred=rest)


def subjects(db: sqlite3.Connection, query: Query) -> list[SkillRuns]:
    """Those that the query chooses, each with all its runs."""
    return _chosen(_subjects(query, history.load(db), {}), query)


def survey(
    db: sqlite3.Connection, query: Query, edits: Sequence[Evidence] = (), facts: StoredFacts | None = None
) -> Ranking:
    """Reads the store as it is: catch up first. A caller that needs the runs' facts too hands in `facts`."""
    chosen = settings.load()
    runs = history.load(db)
    learnings_file, reported = _reported(query, runs)
    everyone = _subjects(query, runs, reported)
    since = clock.window_start(query.days)
    wanted = _chosen(everyone, query)
    in_period = [subject._replace(runs=[run for run in subject.runs if run.started >= since]) for subject in wanted]
    reviews, findings = _review([s.component for s in wanted if s.component], chosen["review"])
    facts = facts or StoredFacts(db)
    decided = recording.settled_verdicts(db, runs, facts=facts)
    advice = track_record.advise(db, decided, chosen["improve"]["pending_days"])
    answered, edits_of = _answered(db), _edits_by_subject(edits, wanted)
    in_runs = from_runs.opportunities(facts, in_period, answered)
    idle = review_findings.unused_among(everyone, runs) if any(not each.runs for each in wanted) else {}

    found: list[Opportunity] = []
    for own, subject, ever in terminal.progress(zip(in_runs, in_period, wanted), "Ranking", len(wanted)):
        own = learnt.merged(db, ever, since, own, answered[subject.name])
        if query.session:  # counted over all its runs, so that a fault has one priority wherever it is shown
            here = {run.id for run in subject.runs if run.session == query.session}
            own = [o for o in own if o.type == REQUEST or here & runs_showing(o.evidence)]
        shown = [each for each in findings[str(subject.path)] if each.severity == "error" or not query.session]
        own += review_findings.of_findings(subject, shown)  # a standing warning is not what went wrong in a session
        own += user_edits.find(subject.name, edits_of[subject.name, subject.path], answered[subject.name])
        if subject.name in reported and not ever.runs:
            rated_poorly = poor_rates.opportunities(reported[subject.name], (), {})
            own += [each._replace(source=str(learnings_file)) for each in rated_poorly]
        elif subject.component and subject.component.path in idle:
            own.append(review_findings.of_idle_skill(idle[subject.component.path]))
        past = advice.get(subject.name, Advice())
        found += (
            deferral.apply(subject, own, past._replace(turned_down={}) if query.again else past, chosen) if own else []
        )

    threshold = chosen["improve"]["threshold"] if query.threshold is None else query.threshold
    first, rest = _split(found, threshold, chosen["improve"]["top"] if query.top is None else query.top)
    older = sum(len(ever.runs) - len(subject.runs) for subject, ever in zip(in_period, wanted))
    last = [subject.runs[-1].started if subject.runs else "" for subject in wanted]
    in_period = [each._replace(runs=[r for r in each.runs if query.session in (None, r.session)]) for each in in_period]
    return Ranking(first, rest, in_period, reviews, findings, last, decided, advice, threshold, older, learnings_file)


def _split(found: Iterable[Opportunity], threshold: float, top: int) -> tuple[list[Opportunity], list[Opportunity]]:
    """What can be fixed here comes first, and what recurs before what does not. A skill's entries stand together."""
    first: list[Opportunity] = []
    rest: list[Opportunity] = []
    for each in sorted(found, key=_order):
        waits = each.held or each.priority < threshold or 0 < top <= len(first)
        (rest if waits else first).append(each)
    places = {key: place for place, key in enumerate(dict.fromkeys((each.skill, each.path) for each in first))}
    return sorted(first, key=lambda each: places[each.skill, each.path]), rest


def _order(found: Opportunity) -> tuple[object, ...]:
    leads = found.path is None, found.type != REQUEST, found.anecdote
    return *leads, -found.priority, not found.broken, found.skill, found.type


def _is_learnings(path: Path) -> bool:
    return path.name.lower().startswith("learnings") and path.suffix.lower() == ".md" and not path.is_dir()


def _reported(query: Query, runs: Sequence[Run]) -> tuple[Path | None, dict[str, Rates]]:
    """What a LEARNINGS.md says of skills that have no run here. One that we wrote from this store adds nothing."""
    given = next(filter(_is_learnings, query.paths), None)
    path = given or file_reader.location()
    if query.session or not (given or path.exists()):
        return None, {}
    text = files.read_text(path)
    if given and not file_reader.sections(text):
        raise AbstractError(f"{path} has none of the sections of a LEARNINGS.md", "Check that it is the right file.")
    known = {run.skill for run in runs}
    usable = given or not runs or not file_writer.is_ours(text)
    reported = {each.skill: each for each in file_reader.tallies(text) if usable and each.skill not in known}
    return path if reported else None, reported


def _subjects(query: Query, runs: Sequence[Run], reported: dict[str, Rates]) -> list[SkillRuns]:
    """A reported skill is filed again under the name that its file has here."""
    folders = [path for path in query.paths if not _is_learnings(path)]
    components = discovery.under(folders) if folders else discovery.installed()
    if folders and not components:
        where = ", ".join(map(str, folders))
        raise AbstractError(f"no skill, command or agent was found in {where}", "Give a folder that holds a SKILL.md.")
    found = skill_runs.gather(components, runs, only_these=bool(folders))
    for name in list(reported):
        if component := skill_runs.named(name, components):
            reported[component.name] = reported.pop(name)._replace(skill=component.name)
        elif not folders:
            found.append(SkillRuns(name, "skill", None, []))
    return found


def _chosen(everyone: list[SkillRuns], query: Query) -> list[SkillRuns]:
    wanted = [subject for subject in everyone if query.kind in (None, subject.kind)]
    if query.session:
        wanted = [subject for subject in wanted if any(run.session == query.session for run in subject.runs)]
    if not query.skill:
        return wanted
    name = skill_runs.resolve(query.skill, {subject.name for subject in everyone})
    return [subject for subject in wanted if subject.name == name]


def _review(
    components: Sequence[Component], chosen: Mapping[str, Any]
) -> tuple[dict[Path, Review], defaultdict[str, list[Finding]]]:
    options = {name: chosen[name] for name in ("profile", "rules", "listing_budget")}
    reviews, library = engine.review_all(components, **options) if components else ([], [])
    findings = defaultdict(list, {str(c.path): list(review.findings) for c, review in zip(components, reviews)})
    for finding in library:
        findings[finding.file].append(finding)
    return {component.path: review for component, review in zip(components, reviews)}, findings


def _answered(db: sqlite3.Connection) -> defaultdict[str, dict[str, str]]:
    answered: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for change in ledger.load(db):
        if not change.undone:
            answered[change.skill].update(dict.fromkeys(cited_ids(change.evidence), change.applied))
    return answered


def _edits_by_subject(
    edits: Sequence[Evidence], wanted: Sequence[SkillRuns]
) -> defaultdict[tuple[str, Path | None], list[Evidence]]:
    by_name = {subject.name: subject for subject in reversed(wanted)}
    by_file = {str(subject.path): subject for subject in wanted}
    found = defaultdict(list)
    for edit in edits:
        if subject := by_file.get(edit.file or "") or by_name.get(edit.skill):
            found[subject.name, subject.path].append(edit)
    return found
