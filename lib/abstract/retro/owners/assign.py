"""Give each hunk to its owner: whoever wrote the lines, or else whom the path rules name."""

from __future__ import annotations

import hashlib
from collections import Counter
from collections.abc import Collection, Iterable
from typing import NamedTuple

from abstract import markup, redaction
from abstract.retro.authorship import contents, layout_diff
from abstract.retro.authorship.detection import FileChange
from abstract.retro.authorship.line_history import Hunk
from abstract.retro.datasets import tsv
from abstract.retro.datasets.run_log import Discard
from abstract.retro.owners import path_rules
from abstract.retro.owners.participants import Finder, Participant
from abstract.text.diff import hunk_header

KINDS = ("agents", "skills", "commands", "hooks", "scripts")
LEARNED = "already-learned"
_MOST_LINES, _MOST_COLUMNS = 60, 300  # of each side of a hunk, as the model is shown it


class OwnedHunk(NamedTuple):
    """One hunk with its owner. `rule` is 0 where the author is known. `file` is the owner's, or empty if not found."""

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


class Scope(NamedTuple):
    rules: list[path_rules.PathRule]
    dv_agent: str
    filtered: bool
    kinds: Collection[str]
    learned: Collection[str]


def assign(changes: Iterable[FileChange], finder: Finder, scope: Scope) -> tuple[list[OwnedHunk], list[Discard]]:
    kept, discards = [], []
    for change in changes:
        repeats: Counter[str] = Counter()
        masked = None
        for hunk in change.hunks:
            owner, rule, run, reason = _owner(change.path, hunk, finder, scope)
            # Without its place or layout, so that it is still known after other edits and after a formatter.
            identity = "\0".join(
                [change.path, owner.name if owner else "", *map(layout_diff.bare, (hunk.old, hunk.new))]
            )
            repeats[identity] += 1
            id_ = hashlib.sha256(f"{identity}{repeats[identity]}".encode("utf-8", "replace")).hexdigest()[:10]
            reason = reason or (LEARNED if id_ in scope.learned else "")
            if not owner or reason:
                discards.append(Discard(change.path, reason))
                continue
            masked = masked or _masked(change)
            start = max(1, min(hunk.start, len(change.now)))
            place = (change.path, start, max(start, hunk.start + len(hunk.new) - 1), len(hunk.new), len(hunk.old))
            how = "deleted" if change.deleted else "edited" if hunk.old or hunk.new else "renamed"
            diff = "\n".join(_rows(hunk, masked, _MOST_LINES)) or f"renamed from {tsv.quote(change.old_path)}"
            kept.append(OwnedHunk(id_, *place, *owner, rule, run, how, hunk.certain, markup.printable(diff)))
    return kept, list(dict.fromkeys(discards))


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


def _owner(path: str, hunk: Hunk, finder: Finder, scope: Scope) -> tuple[Participant | None, int, str, str]:
    """The owner, the rule and the run; or the reason why there is none."""
    written = ((participant, author.run) for author in hunk.authors if (participant := finder.of_author(author)))
    owner, run = next(written, (None, ""))
    rule = 0
    if not owner:
        rule, target, reason = path_rules.owner_of(path, scope.rules, finder.found, scope.dv_agent)
        if not target and not scope.filtered:
            rule, target, reason = path_rules.owner_of(path, scope.rules, None, scope.dv_agent)
        if not target:
            return None, rule, "", reason
        owner = finder.of_target(target)
    return owner, rule, run, "" if f"{owner.kind}s" in scope.kinds else f"not-a-chosen-kind:{owner.target}"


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
