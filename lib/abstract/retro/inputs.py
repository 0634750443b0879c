"""Everything that is known of a project before any hunk is given to anyone."""

from __future__ import annotations

import os
from pathlib import Path
from typing import NamedTuple

from abstract import paths, settings
from abstract.retro.authorship import activity, detection, repository, snapshots, watch
from abstract.retro.owners import staged_work
from abstract.retro.owners.participants import Finder


class Survey(NamedTuple):
    project: Path
    settings: settings.Settings
    repository: repository.Repository | None
    activity: activity.Activity
    baseline: detection.Baseline

    @property
    def head(self) -> str:
        return self.repository.history[0].id if self.repository and self.repository.history else ""

    @property
    def baseline_id(self) -> str:
        return self.baseline.commit.id if self.baseline.commit else ""


def project_root() -> Path:
    return Path(watch.project_root(str(paths.project_dir())))


def take(project: Path, since: str | None, to_compare: bool = False) -> Survey:
    chosen, repo = settings.load(project), repository.at(project)
    if since and not repo:
        raise repository.NoBaseline(
            f"{project} is not in a git repository, so {since!r} names nothing", "Leave it out."
        )
    if repo and to_compare:
        repo.start_status()
    snapshots.wait_for_hooks(project)
    done = activity.of_sessions(project, [])
    if chosen["collect"]:
        done = activity.of_project(project, chosen["retro"]["snapshot_days"])
    return Survey(project, chosen, repo, done, detection.choose_baseline(repo, since, done))


def ledger(project: Path) -> staged_work.Ledger:
    return staged_work.read_ledger(_place("LEDGER_JSON", _context(project) / "state.json"))


def participants(survey: Survey, staged: staged_work.Ledger) -> Finder:
    """From all five sources."""
    finder, context = Finder(survey.project), _context(survey.project)
    history = survey.repository.history if survey.repository else []
    finder.add_runs(survey.activity.runs)
    finder.add_refs(staged.refs)
    finder.add_refs(staged_work.refs_in_reports(context))
    finder.add_refs(staged_work.refs_in_commits(staged_work.stage_commits(history, survey.baseline.commit)))
    finder.add_helpers(staged_work.helpers(_place("AUDIT_LOG", context / "logs" / "audit.jsonl")))
    return finder


def _context(project: Path) -> Path:
    return _place("CONTEXT_DIR", project / ".context")


def _place(variable: str, default: Path) -> Path:
    return Path(os.environ.get(variable) or default)
