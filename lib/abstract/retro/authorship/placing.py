"""Sort what sessions wrote, by absolute path, into what was done in one work tree and what in the project's others."""

from __future__ import annotations

import math
import os
from pathlib import Path

from abstract import opt_out, terminal
from abstract.hosts import registry
from abstract.retro.authorship import activity, contents, likeness, tool_edits, trees
from abstract.retro.authorship.activity import Activity, SessionWork, ToolWrite
from abstract.retro.authorship.git_sights import head_moves
from abstract.retro.authorship.job_authors import Author
from abstract.retro.authorship.repository import Repository


def of_project(project: Path, days: int) -> Activity:
    """From the sessions of the last `days` days in any folder that is or was the project."""
    live = [tree for tree in trees.live(project) if tree == project or opt_out.collects(str(tree))]
    near = [path for path in activity.recent_sessions(days) if trees.is_near(live, registry.first_cwd(path))]
    sessions = activity.read(terminal.progress(near, "Reading transcripts", len(near)))
    home = _homes(live, sessions)
    former = _former_names(live, sessions, home)
    views = {tree: _view(tree, former if tree == live[0] else [], sessions, home, project) for tree in live}
    return views[project]._replace(linked=[(tree, view) for tree, view in views.items() if tree != project])


def _homes(live: list[Path], sessions: list[SessionWork]) -> dict[str, Path]:
    """By path. A folder that is gone was this project if what was written there is here, or its branch was merged."""
    began_in = {session.cwd for session in sessions}
    written: dict[str, list[ToolWrite]] = {}
    for write in (write for session in sessions for write in session.writes):
        written.setdefault(write.path, []).append(write)
    options = {path: trees.homes(live, Path(path), began_in) for path in written}
    votes: dict[Path, list[bool]] = {}
    for path, tree in ((name, each) for name in options for each in options[name]):
        if tree not in live and (lines := contents.read(live[0] / Path(path).relative_to(tree)).lines):
            votes.setdefault(tree, []).append(any(likeness.holds(lines, tool_edits.added(w)) for w in written[path]))
    known = {*live, *(tree for tree, cast in votes.items() if 2 * sum(cast) >= len(cast))}
    branches = _merged_branches(live[0])
    known |= {tree for tree in began_in - known if tree.name.endswith(branches) and tree in votes}
    chosen = {
        path: [tree for tree in options[path] if {tree, trees.checked_out_from(tree)} & known] for path in options
    }
    return {path: found[0] for path, found in chosen.items() if found}


def _former_names(live: list[Path], sessions: list[SessionWork], home: dict[str, Path]) -> list[Path]:
    """A removed work tree, unlike a former name, was in use beside the project or was merged into it."""
    written: dict[Path, list[ToolWrite]] = {}
    for write in sorted((w for session in sessions for w in session.writes if w.path in home), key=lambda w: w.end):
        written.setdefault(home[write.path], []).append(write)
    first_here = written[live[0]][0].end if live[0] in written else math.inf
    gone = [tree for tree in written if tree not in live and not trees.checked_out_from(tree)]
    earlier = [tree for tree in gone if live[0] not in tree.parents and written[tree][-1].end < first_here]
    return [tree for tree in earlier if not _was_merged(live[0], tree, written[tree][0])]


def _was_merged(project: Path, tree: Path, write: ToolWrite) -> bool:
    repository, path = Repository(project), Path(write.path).relative_to(tree).as_posix()
    for time, _, old, new, command in head_moves(project):
        if time >= int(write.end) and command:
            before, after = (tool_edits.shows_in(write, repository.read(at, [path])[path].lines) for at in (old, new))
            if before or after:
                return not before
    return False


def _merged_branches(tree: Path) -> tuple[str, ...]:
    commands = (move.command for move in head_moves(tree) if move.command.startswith("merge "))
    return tuple(command.split()[-1].rpartition("/")[2] for command in commands)


def _view(tree: Path, former: list[Path], sessions: list[SessionWork], home: dict[str, Path], asker: Path) -> Activity:
    found, here, others = Activity([], [], [], {}), {tree, *former}, {*home.values(), tree} - {asker}
    elsewhere, shells = [], []

    def local(author: Author) -> Author:
        """Each tree has its own copy of the project's skills. The one to improve is the asker's."""
        folder = Path(author.base_dir)
        copies = [asker / folder.relative_to(other) for other in others if folder.is_relative_to(other)]
        copy = min(filter(os.path.isdir, copies), key=lambda path: len(path.parts), default=None)
        return author._replace(base_dir=str(copy)) if copy and folder.is_absolute() else author

    for session in sessions:
        moved = {author: local(author) for author in session.runs}
        places = {home[write.path] for write in session.writes if write.path in home}
        around = [each for each in {*others, asker} if session.cwd.is_relative_to(each)]
        places.update(sorted(around, key=lambda each: len(each.parts))[-1:])
        for write in (write for write in session.writes if write.path in home):
            place, authors = home[write.path], tuple(moved.get(author, author) for author in write.authors)
            placed = write._replace(path=Path(write.path).relative_to(place).as_posix(), authors=authors)
            found.writes.extend([placed] if place in here else [])
            elsewhere += [] if place in here else [placed._replace(tree=str(place))]
        if places & here or (not places and tree.is_relative_to(session.cwd)):
            found.shells.extend(session.shells)
            found.busy.extend(session.busy)
        elif places:
            shells += session.shells
        found.runs.update((moved[author], last) for author, last in session.runs.items() if places)
    return found._replace(elsewhere=elsewhere, shells_elsewhere=shells, former_names=former)
