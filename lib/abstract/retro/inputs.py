"""Everything that is known of a project before any hunk is given to anyone."""

from __future__ import annotations

import os
from pathlib import Path
from typing import NamedTuple

from abstract import paths, settings
from abstract.retro.authorship import activity, detection, placing, repository, snapshots, watch
from abstract.retro.owners import staged_work
from abstract.retro.owners.participants import Finder
from abstract.workplan import links, worktasks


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
    def folders(self) -> set[Path]:
        """Each that is or was the project."""
        done = self.activity
        removed = (Path(write.tree) for write in done.elsewhere)
        return {self.project, *done.former_names, *(tree for tree, _ in done.linked), *removed}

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
    days = chosen["retro"]["snapshot_days"]
    done = placing.of_project(project, days) if chosen["collect"] else activity.Activity([], [], [], {})
    return Survey(project, chosen, repo, done, detection.choose_baseline(repo, since, done))


def ledger(project: Path) -> staged_work.Ledger:
    return staged_work.read_ledger(_place("LEDGER_JSON", _context(project) / "state.json"))


def participants(survey: Survey, staged: staged_work.Ledger, worktask: str = "") -> Finder:
    """From all five sources. Those of one `worktask` are the runs for its plan, or else from the other four."""
    finder, context = Finder(survey.project), _context(survey.project)
    if has_plan(survey, worktask):
        finder.add_runs(author for author in survey.activity.runs if author.worktask == worktask)
        return finder
    finder.add_runs(() if worktask and worktask == staged.id else survey.activity.runs)
    finder.add_refs(staged.refs)
    finder.add_refs(staged_work.refs_in_reports(context))
    finder.add_refs(staged_work.refs_in_commits(_stage_commits(survey)))
    finder.add_helpers(staged_work.helpers(_place("AUDIT_LOG", context / "logs" / "audit.jsonl")))
    return finder


def has_plan(survey: Survey, worktask: str) -> bool:
    if not worktask.isdecimal():
        return False
    on_record = any(write.authors[-1].worktask == worktask for write in survey.activity.writes if write.authors)
    return on_record or links.plan_of(worktasks.base(survey.project), int(worktask)).exists()


def agents_committed(survey: Survey) -> set[str]:
    """The paths that the agents' commits around the baseline changed."""
    commits = [commit.id for commit in _stage_commits(survey)]
    return set().union(*survey.repository.changed_by(commits).values()) if survey.repository else set()


def _stage_commits(survey: Survey) -> list[repository.Commit]:
    return staged_work.stage_commits(survey.repository.history if survey.repository else [], survey.baseline.commit)


def _context(project: Path) -> Path:
    return _place("CONTEXT_DIR", project / ".context")


def _place(variable: str, default: Path) -> Path:
    return Path(os.environ.get(variable) or default)
