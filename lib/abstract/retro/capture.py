"""Snapshot what a session has delivered, and what has changed among earlier deliveries."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import groupby
from pathlib import Path

from abstract import files, settings
from abstract.retro.authorship import activity, contents, shell_effects, snapshots, watch, who_changed
from abstract.retro.authorship.activity import Activity
from abstract.retro.authorship.job_authors import is_a_job
from abstract.retro.authorship.sights import Sight, World
from abstract.retro.authorship.snapshots import Glance, Shelf


def after_hook(project: Path, transcript: str, stopped: float, checked: float, early: Mapping[str, Glance]) -> None:
    """`early` is what the hook read before it let the session go on; `stopped` is when a turn ended, or 0."""
    limits = settings.load(project)["retro"]
    done = activity.of_sessions(project, [transcript] if os.path.isfile(transcript) else [])
    paths = [*early, *(write.path for write in done.writes), *_made_by_shell(project, done), *_artifacts(project)]
    with snapshots.editing(project, limits) as shelf, activity.knowing_secrets(done, set(paths)):
        # Only the turn that has just ended counts, and its last records may not be on disk yet.
        busy_from = max((start for start, end in done.busy if end > checked), default=stopped)
        for path, seen in _news(project, shelf, paths, early, limits["snapshot_file_kb"]).items():
            by_agent = bool(stopped) and busy_from <= seen.modified <= stopped
            in_turn = by_agent or any(start <= seen.modified <= end for start, end in done.busy)
            if not seen.state:
                in_turn = any(call.end > checked and shell_effects.removes(call.command, path) for call in done.shells)
            if not in_turn and watch.looks_edited(
                str(project), str(shelf.folder), path, seen.data or b"", seen.modified
            ):
                shelf.edited.append(path)
            snapshots.add(shelf, path, seen, checked, by_agent)
            _note_seams(shelf, path, seen, done)


def acknowledge(project: Path) -> None:
    """The user has now been told of their edits, so the next session need not mention them."""
    limits, checked = settings.load(project)["retro"], snapshots.last_check(project)
    artifacts = _artifacts(project)
    if not artifacts and not snapshots.folder(project).is_dir():
        return
    with snapshots.editing(project, limits) as shelf:
        for path, seen in _news(project, shelf, artifacts, {}, limits["snapshot_file_kb"]).items():
            snapshots.add(shelf, path, seen, checked, False)
            _note_seams(shelf, path, seen, Activity([], [], [], {}))
        shelf.edited.clear()


def _news(
    project: Path, shelf: Shelf, paths: list[str], early: Mapping[str, Glance], kilobytes: float
) -> dict[str, Glance]:
    """The files, among these and the watched ones, that are not as in their last snapshot."""
    limit = int(kilobytes * 1024)
    last = {entry.path: entry for entry in shelf.entries}
    news = {}
    for path in dict.fromkeys([*paths, *shelf.watched]):
        state = early[path].state if path in early else watch.state(str(project / path))
        unchanged = last[path].modified == Glance(0, state, None).modified if path in last else not state
        if not contents.is_excluded(path) and not (unchanged and shelf.watched.get(path, state) == state):
            seen = early.get(path) or snapshots.glance(project, path, limit)
            news[path] = seen if seen.state and seen.state[0] <= limit else seen._replace(data=None)
    return news


def _made_by_shell(project: Path, done: Activity) -> list[str]:
    """Files that a skill's command names and that were written while it ran."""
    found = []
    for call in done.shells:
        for word in shell_effects.mentioned(call.command) if is_a_job(call.authors) else ():
            state = watch.state(os.path.join(project, word))
            if state and call.start <= state[1] / 1e9 <= call.end:
                found.append(watch.relative(str(project), word))
    return [path for path in found if path]


def _artifacts(project: Path) -> list[str]:
    """A staged worktask's reports. Git ignores them, so only a copy can show an edit."""
    return sorted(f".context/{path.name}" for path in (project / ".context").glob("*-*.md"))


def _note_seams(shelf: Shelf, path: str, seen: Glance, done: Activity) -> None:
    """Keep those of the earlier seams that still hold, and add the ones around this session's lines."""
    record = watch.seams_file(str(shelf.folder), path)
    seams, earlier = watch.seams(seen.data or b""), set(watch.read(record).split())
    wording = watch.wording(seen.data or b"")
    reformatted = wording in earlier and any(not each.startswith(b"-") for each in earlier - {wording, *seams})
    kept = set(seams) if reformatted else earlier.intersection(seams)
    writes = [write for write in done.writes if write.path == path and write.end <= seen.time]
    if seen.data and any(is_a_job(write.authors) for write in writes):
        sight = Sight(seen.time, contents.of_bytes(seen.data).lines, seen.modified, by_agent=True)
        authors = who_changed.replay([path], [*writes, sight], World(done)).authors
        kept.update(seam for seam, *sides in zip(seams, [(), *authors], [*authors, ()]) if any(map(is_a_job, sides)))
    kept.update([wording, *_stretches(seams, kept)] if kept else [])
    if kept != earlier and shelf.entries[-1].blob:
        files.write_atomic(Path(record), b" ".join(sorted(kept)), 0o600)


def _stretches(seams: list[bytes], kept: set[bytes]) -> Iterator[bytes]:
    """Each unbroken row of kept seams. A row of none but repeated seams may be the user's lines, alike by chance."""
    counts, held = Counter(seams), {*kept, b"^", b"$"}
    for is_held, group in groupby(watch.chain(seams).strip(b"-").split(b"-"), held.__contains__):
        row = list(group)
        if is_held and any(counts[seam] == 1 for seam in row):
            yield b"-%s-" % b"-".join(row)
