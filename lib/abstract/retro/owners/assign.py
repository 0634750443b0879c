"""Give each hunk its owner, a lasting id and a diff that can be shown."""

from __future__ import annotations

import hashlib
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from abstract import markup, redaction
from abstract.evidence import digest
from abstract.retro.authorship import contents, layout_diff, tool_edits
from abstract.retro.authorship.detection import Detected, FileChange
from abstract.retro.authorship.line_history import Hunk
from abstract.retro.datasets import tsv
from abstract.retro.datasets.run_log import Discard
from abstract.retro.owners import choosing
from abstract.retro.owners.choosing import Scope
from abstract.retro.owners.participants import Finder
from abstract.text.diff import hunk_header

KINDS = ("agents", "skills", "commands", "hooks", "scripts")
LEARNED = "already-learned"
BY_AUTHOR = Scope([], "", True, KINDS, ())  # no path rules
_MOST_LINES, _MOST_COLUMNS = 60, 300  # of each side of a hunk, as the model is shown it


class OwnedHunk(NamedTuple):
    """One hunk with its owner. `rule` is 0 where the author is known. `file` is the owner's."""

    id: str
    path: str
    start: int
    end: int
    added: int
    removed: int
    target: str
    skill: str
    kind: str
    file: str
    rule: int
    run: str
    change: str  # edited, deleted or renamed
    certain: bool
    diff: str
    worktask: str = ""  # the plan's number, if the lines were delivered for one
    stands_in_for: str = ""  # whoever did the work, where that one has no file
    helpers: Sequence[str] = ()  # the targets of the others that were at work


def assign(changes: Iterable[FileChange], finder: Finder, scope: Scope) -> tuple[list[OwnedHunk], list[Discard]]:
    """An edit that two work trees both hold is one."""
    kept: dict[str, OwnedHunk] = {}
    discards = []
    for change in changes:
        repeats: Counter[str] = Counter()
        masked = None
        for hunk in change.hunks:
            owner, rule, run, reason, absent = choosing.owner_of(change.path, hunk.authors, finder, scope)
            # Without its place or layout, so that it is still known after other edits and after a formatter.
            name = absent or (owner.name if owner else "")
            identity = "\0".join([change.path, name, *map(layout_diff.bare, (hunk.old, hunk.new))])
            repeats[identity] += 1
            id_ = hashlib.sha256(f"{identity}{repeats[identity]}".encode("utf-8", "replace")).hexdigest()[:10]
            if not owner or id_ in scope.learned:
                discards.append(Discard(change.path, reason or LEARNED))
                continue
            masked = masked or _masked(change)
            how = "deleted" if change.deleted else "edited" if hunk.old or hunk.new else "renamed"
            diff = "\n".join(_rows(hunk, masked, _MOST_LINES)) or f"renamed from {tsv.quote(change.old_path)}"
            found = OwnedHunk(id_, *_place(change, hunk), *owner, rule, run, how, hunk.certain, markup.printable(diff))
            others = [each.target for each in map(finder.of_author, hunk.authors) if each and each != owner]
            worktask = hunk.authors[-1].worktask if hunk.authors else ""
            kept.setdefault(id_, found._replace(worktask=worktask, stands_in_for=absent, helpers=others))
    return list(kept.values()), list(dict.fromkeys(discards))


def overwritten(detected: Detected, finder: Finder) -> list[OwnedHunk]:
    """Edits that a later run wrote over. They are in no file to be read, but they show what recurs."""
    owned = [each for change in detected.overwritten for each in assign([change], finder, BY_AUTHOR)[0]]
    return [each._replace(id=digest(each.id + each.run)[:10]) for each in owned if each.run]


def _place(change: FileChange, hunk: Hunk) -> tuple[str, int, int, int, int]:
    drift = layout_diff.pieces(change.now, change.here) if change.here else []
    first = tool_edits.moved(hunk.start - 1, drift, False) + 1
    start = max(1, min(first, len(change.here or change.now)))
    return change.path, start, max(start, first + len(hunk.new) - 1), len(hunk.new), len(hunk.old)


def unified_diff(changes: Iterable[FileChange]) -> str:
    """With no context lines, and with secrets masked."""
    rows = []
    for change in changes:
        masked = _masked(change)
        old, new = tsv.quote(f"a/{change.old_path or change.path}"), tsv.quote(f"b/{change.path}")
        rows += [f"diff --git {old} {new}"]
        rows += (
            [f"rename from {tsv.quote(change.old_path)}", f"rename to {tsv.quote(change.path)}"]
            if change.old_path
            else []
        )
        hunks = [hunk for hunk in change.hunks if hunk.old or hunk.new]
        rows += [f"--- {old}", f"+++ {'/dev/null' if change.deleted else new}"] if hunks else []
        for hunk in hunks:
            rows += [hunk_header(hunk.old_start - 1, len(hunk.old), hunk.start - 1, len(hunk.new))]
            rows += _rows(hunk, masked, None)
    return contents.text_of(rows)


def _masked(change: FileChange) -> tuple[list[str], list[str]]:
    """Whole files, since a hunk may hold only the middle of a key."""
    old, new = (redaction.redact("\n".join(lines)).split("\n") for lines in (change.delivered, change.now))
    return old, new


def _rows(hunk: Hunk, masked: tuple[list[str], list[str]], most: int | None) -> list[str]:
    rows = []
    for sign, lines, start, side in zip("-+", masked, (hunk.old_start, hunk.start), (hunk.old, hunk.new)):
        shown = lines[start - 1 : start - 1 + len(side)][:most]
        rows += [
            sign + (line if not most or len(line) <= _MOST_COLUMNS else line[:_MOST_COLUMNS] + "…") for line in shown
        ]
        rows += [f"{sign}… and {len(side) - len(shown)} more lines"] if len(side) > len(shown) else []
    return rows
