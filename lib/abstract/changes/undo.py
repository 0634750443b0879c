"""Take a change back. Where the user has edited the same lines since, their work wins."""

from __future__ import annotations

import os
from pathlib import Path
from typing import NamedTuple

from abstract import clock, files, store
from abstract.changes import (
    backups,
    committing,
    copies,
    host_settings,
    journal,
    kept,
    ledger,
    merging,
    presence,
    syntax,
    targets,
)
from abstract.changes.journal import Write
from abstract.changes.ledger import Change, ChangedFile
from abstract.changes.preview import text_of
from abstract.errors import Refused, UnreadableFile
from abstract.plan import languages
from abstract.skill import discovery, frontmatter, generated
from abstract.text import markdown


class Reversal(NamedTuple):
    change: Change
    writes: list[Write]
    left: list[str]  # each part that stays, and why
    commit: str = ""


def prepare(change_id: str) -> Reversal:
    journal.recover()
    with store.connect() as db:
        change = ledger.named(db, change_id)
    if change.origin != "local":
        raise Refused(f"change {change.id} was made on a teammate's machine, so it has no backup here", "Use git.")
    if change.undone or (change.plugin and kept.present_folder(change) != change.plugin_folder):
        return Reversal(change, [], [])  # a kept change that an update discarded need only be forgotten
    if place := presence.elsewhere(change):
        raise Refused(f"change {change.id} is not in the files here, but on {place}", "Switch to that, then undo it.")
    if not os.path.isfile(change.path):
        raise Refused(f"{change.path} is no longer there", f"Move it back, or take its old text from {change.backup}.")
    targets.check_unlocked(discovery.at(change.path))
    reversal = Reversal(change, [], [])
    for file in reversed(change.files):  # created files last, once it is known what still needs them
        try:
            _revert_file(reversal, file)
        except UnreadableFile as error:
            reversal.left.append(error.problem)
    return reversal


def revert(change_id: str, *, commit: bool = False) -> Reversal:
    """The change counts as undone unless the user's edits left nothing of it to take back."""
    with journal.exclusive():
        reversal = prepare(change_id)
        if reversal.change.undone or (reversal.left and not reversal.writes):
            return reversal
        change = reversal.change._replace(undone=clock.stamp())
        with store.connect() as db:
            journal.carry_out(db, reversal.writes, change)
        wanted = commit and reversal.writes and not change.in_plugin_cache
        made = committing.attempt(reversal.writes, committing.reversal_message(change)) if wanted else ""
    return reversal._replace(change=change, commit=made)


def _revert_file(reversal: Reversal, file: ChangedFile) -> None:
    path = Path(file.path)
    before, after = copies.sides(reversal.change, file)
    data = copies.read(path)
    if data == before:
        return
    if data is None or targets.real_path(path) != path:
        reversal.left.append(f"{file.name} has been deleted or replaced by a link since")
    elif reversal.change.skill in host_settings.KEYS and file.name in (host_settings.USER, host_settings.LOCAL):
        rest = host_settings.taken_back(before, after, data, path)
        reversal.writes.extend(
            [Write(path, file.name, data, rest, new_folders=file.new_folders)] if rest != data else []
        )
    elif before is not None:
        restored = before if data == after else _without_change(reversal, file.name, before, after, data)
        reversal.writes.extend([Write(path, file.name, data, restored)] if restored != data else [])
    elif data.splitlines() != after.splitlines():  # git may have converted the line endings
        reversal.left.append(f"{file.name} was created by the change, but has been edited since")
    elif user := _still_used_by(reversal, file):
        reversal.left.append(f"{file.name} was created by the change, but {user} still refers to it")
    else:
        reversal.writes.append(Write(path, file.name, data, None, new_folders=file.new_folders))


def _without_change(reversal: Reversal, name: str, before: bytes, after: bytes, data: bytes) -> bytes:
    present, original = files.decode(data, name), files.decode(before).text
    merged = merging.carry(files.decode(after).text, original, present.text)
    if broken := _faults(name, merged.text) - _faults(name, present.text) - _faults(name, original):
        reversal.left.append(f"{name} has been edited since, and a partial undo would break its {min(broken)[0]}")
        return data
    reversal.left.extend(f"{name}:{line} has been edited since" for line in merged.conflicts)
    return present.encode(merged.text)


def _faults(name: str, text: str) -> set[tuple[str, str]]:
    """The part of the file that is at fault, and how."""
    if not languages.is_markdown(generated.output_name(name)):
        return {("syntax", "")} if syntax.error(name, text) else set()
    faults = {("frontmatter", problem.kind) for problem in frontmatter.parse(text).problems}
    return faults | {("syntax", "") for fence in markdown.parse(text).fences if not fence.closed}


def _still_used_by(reversal: Reversal, created: ChangedFile) -> str:
    """A file that would be left with a link to `created` that it did not have before the change."""
    change = reversal.change
    restored = {write.path: write.after for write in reversal.writes}
    originals = {Path(file.path): copies.sides(change, file)[0] for file in change.files if file.before}
    for path, original in {targets.real_path(Path(change.path)): backups.original(change), **originals}.items():
        present = restored[path] if path in restored else copies.read(path)
        if (text_of(present) or "").count(created.name) > (text_of(original) or "").count(created.name):
            return path.name
    return ""
