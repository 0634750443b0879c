"""Make a kept change again, in the copy that a plugin update has installed."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from abstract import files, redaction, store
from abstract.changes import backups, copies, journal, kept, merging, targets, validation
from abstract.changes.journal import Write
from abstract.changes.ledger import Change, ChangedFile
from abstract.changes.preview import diff_of, text_of
from abstract.errors import AbstractError, Refused


class Redo(NamedTuple):
    change: Change
    writes: list[Write]
    reason: str = ""  # why it cannot be made again


def prepare(changes: list[Change]) -> list[Redo]:
    """In order, each on top of those before it. A change comes back whole or not at all."""
    pending: dict[Path, bytes | None] = {}
    redos = []
    for change in changes:
        try:
            redos.append(Redo(change, _writes(change, pending)))
        except AbstractError as error:
            redos.append(Redo(change, [], str(error)))
        pending.update((write.path, write.after) for write in redos[-1].writes)
    return redos


def apply(redo: Redo) -> Change:
    """The change keeps its id, and from now on `undo` takes it out of the new copy."""
    old = redo.change
    folder = kept.present_folder(old)
    path = kept.moved(old, old.path, folder)
    change = old._replace(path=str(path), plugin_folder=folder, diff=redaction.redact(diff_of(redo.writes)))
    with journal.exclusive(), store.connect() as db:
        change = backups.carry_out(db, change, redo.writes)
    backups.discard(old)
    return change


def _writes(change: Change, pending: Mapping[Path, bytes | None]) -> list[Write]:
    folder = kept.present_folder(change)
    main = kept.moved(change, change.path, folder)
    if not main.is_file():
        raise Refused(f"the new release no longer has {main.relative_to(folder)}")
    target = targets.resolve(main, keep=True)
    targets.check_unlocked(target.component)
    writes = []
    for file in change.files:
        path = targets.real_path(kept.moved(change, file.path, folder))
        if not path.is_relative_to(folder):
            raise Refused(f"{file.name} is outside the new release's folder")
        write = _carried(change, file, path, pending[path] if path in pending else copies.read(path))
        writes += [write] if write.after != write.before else []
    base = {path: text_of(data) or "" for path, data in pending.items()}
    contents = {**base, **{write.path: text_of(write.after) or "" for write in writes}}
    if refusals := validation.check(target, writes, base, contents, allow_growth=True).refusals:
        raise Refused(" ".join(refusals))
    return writes


def _carried(change: Change, file: ChangedFile, path: Path, data: bytes | None) -> Write:
    before, after = copies.sides(change, file)
    if before is None and data in (None, after):
        return journal.creation(path, file.name, after)._replace(before=data)
    if before is None or data is None:
        raise Refused(f"the new release {'has its own' if before is None else 'no longer has'} {file.name}")
    present = files.decode(data, path)
    merged = merging.carry(files.decode(before).text, files.decode(after).text, present.text)
    if merged.conflicts:
        lines = ", ".join(map(str, merged.conflicts))
        raise Refused(f"the new release changed the same lines of {file.name} (line {lines})")
    return Write(path, file.name, data, present.encode(merged.text))
