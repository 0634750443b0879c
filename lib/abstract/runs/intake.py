"""Turn new and changed files into stored runs."""

from __future__ import annotations

import functools
import itertools
import os
import sqlite3
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from abstract import paths, redaction, settings, store, terminal, workers
from abstract.errors import AbstractError, UnreadableFile
from abstract.hosts import registry
from abstract.markup import one_line
from abstract.runs import facts, gates, old_logs, split, versions
from abstract.runs.judging.judge import judge
from abstract.runs.patterns import signals
from abstract.runs.records import Rating, Run, Trace
from abstract.runs.stored import files_read, forgotten, history, ratings
from abstract.runs.stored.texts import Texts
from abstract.session import Session, SessionFile

UNREADABLE = "unreadable file"

_WORTH_A_PROCESS = 8 * 1024 * 1024
_BATCH = 16  # files to a commit
_PROMPT_LIMIT = 500
_RANKS_PER_EDITION = 10**9


class _Found(NamedTuple):
    run: Run
    text: versions.Text | None = None
    extent: int = 0
    rating: Rating | None = None
    facts: str = ""


class _Reading(NamedTuple):
    """`found` is None for a file that must be looked at again next time."""

    found: list[_Found] | None
    skipped: Counter[str]
    host: str = ""


def take_in(db: sqlite3.Connection, due: list[SessionFile], edition: int) -> tuple[int, int, Counter[str]]:
    """Files read, new runs, and files passed over. A file's runs are stored with its state, or neither is."""
    _collects.cache_clear()
    _project.cache_clear()
    count = min(workers.available(), len(due), 1 + sum(source.size for source in due) // _WORTH_A_PROCESS)
    texts, cutoffs = Texts(db), forgotten.load()
    results = workers.mapped(functools.partial(_read, texts), due, count)
    readings = terminal.progress(zip(results, due), "Reading transcripts", len(due))
    read, new, passed_over = 0, 0, Counter[str]()
    while batch := list(itertools.islice(readings, _BATCH)):
        with store.transaction(db):
            for (found, skipped, host), source in batch:
                if found is None:
                    passed_over += skipped
                    continue
                kept = [one for one in found if not forgotten.covers(cutoffs, one.run, source.modified / 1e9)]
                new += sum(_store(db, texts, one, edition) for one in kept)
                files_read.save(db, source.path, f"{edition} {source.state}", host, len(found), skipped)
                if found and not source.is_log:
                    history.drop_merged(
                        db, found[0].run.session, {one.run.id for one in found}, edition * _RANKS_PER_EDITION
                    )
                read += 1
    return read, new, passed_over


def _store(db: sqlite3.Connection, texts: Texts, found: _Found, edition: int) -> int:
    run = found.run
    if run.origin == "transcript":
        rank = edition * _RANKS_PER_EDITION + found.extent
        return history.save(db, [texts.versioned(run, found.text)], {run.id: rank}, {run.id: found.facts})
    twin = old_logs.twin(db, run)
    new = 0 if twin else history.save(db, [run])
    if found.rating:
        ratings.save(db, found.rating._replace(run=twin or run.id))
    return new


def _read(texts: Texts, source: SessionFile) -> _Reading:
    try:
        return _read_log(source.path) if source.is_log else _read_session(texts, source.path)
    except (OSError, UnreadableFile):
        return _Reading(None, Counter([UNREADABLE]))
    except Exception as error:  # one odd session must not keep all the others from the store
        from abstract import crashes

        terminal.notice(f"{source.path} was passed over: {crashes.record('runs', error)}")
        return _Reading(None, Counter([UNREADABLE]))


def _read_log(path: str) -> _Reading:
    skipped: Counter[str] = Counter()
    return _Reading([_Found(run, rating=rating) for run, rating in old_logs.read(Path(path), skipped)], skipped)


def _read_session(texts: Texts, path: str) -> _Reading:
    session = registry.read(path, "runs", gates.carries_on)
    # The settings are asked first, since that is what warns of a broken file.
    if not _collects(session.cwd or registry.first_cwd(path)) or not session.host:
        return _Reading(None, Counter())
    closed = registry.closed_folders(path, session)
    for folder in closed:
        _collects(folder)  # for its warning
    traces = split.traces(session.until_it_enters(closed))
    with redaction.knowing(registry.said_in(session)):
        found = [_judged(texts, trace, session) for trace in traces]
    if _project(session.cwd) != session.cwd and (cutoffs := forgotten.load()):  # a work tree, by its own path
        found = [
            one for one in found if not forgotten.covers(cutoffs, one.run._replace(project=_storable(session.cwd)))
        ]
    return _Reading(found, session.skipped, one_line(session.host_version, 40))


def _judged(texts: Texts, trace: Trace, session: Session) -> _Found:
    project = _project(session.cwd)
    judged = texts.for_judging(trace, project)
    judgement = judge(judged)
    observed = signals.observe(judged, judgement.marks, session)
    text = versions.seen_in(trace, session.cwd) if trace.text else None
    run = Run(
        id=trace.id,
        skill=one_line(trace.skill, 200),
        kind=trace.kind,
        route=trace.route,
        version=versions.of_text(text) if text else "",
        started=trace.started,
        duration_ms=trace.duration_ms,
        tool_calls=trace.tool_calls,
        tool_errors=trace.tool_errors,
        tokens=trace.tokens,
        outcome=judgement.outcome,
        marks=judgement.marks,
        prescribed_ms=judgement.prescribed_ms,
        model=one_line(trace.model, 100),
        session=one_line(session.id),
        project=project,
        base_dir=_storable(trace.base_dir),
        prompt=one_line(redaction.redact(trace.prompt[: 2 * _PROMPT_LIMIT]), _PROMPT_LIMIT),
        host=session.host,
        turns=trace.turns,
        parent=trace.parent,
    )
    if text:
        text = text._replace(body=redaction.mask_known(text.body), inserted=redaction.mask_known(text.inserted))
    return _Found(run, text, trace.extent, facts=facts.dumps(observed) if observed else "")


@functools.cache
def _project(cwd: str) -> str:
    cwd = _storable(cwd)
    return os.fspath(paths.main_project(Path(cwd))) if os.path.isabs(cwd) else cwd


@functools.cache
def _collects(cwd: str) -> bool:
    """Settings that cannot be read may hold an opt-out."""
    try:
        return settings.collects(_storable(cwd))
    except AbstractError as error:
        terminal.notice(f"no runs are collected in {one_line(cwd)}: {error}")
        return False


def _storable(path: str) -> str:
    return path[:4096].encode("utf-8", "replace").decode().replace("\0", "")
