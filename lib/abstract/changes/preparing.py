"""Turn a plan into the exact bytes to write, and check them. Nothing here writes."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from abstract import files, sandbox, store
from abstract.changes import bumping, choosing, copies, editing, gutting, journal, ledger, targets, validation
from abstract.changes.journal import Write
from abstract.changes.preview import ItemResult, Preview, check_is_text
from abstract.errors import AbstractError, Refused, UnreadableFile
from abstract.plan.model import Plan
from abstract.skill import generated, source

MAX_ITEMS = 1000  # the largest public plan has 14


def prepare(
    plan: Plan,
    target: Path,
    *,
    root: Path | None = None,
    only: str | Iterable[str | int] | None = None,
    bump: str | None = None,
    keep: bool = False,
    allow_growth: bool = False,
    base: Mapping[Path, str] | None = None,
    allow_loss: bool = False,
) -> Preview:
    """`keep` allows a change to a copy that is replaced. `base` is an earlier preview's `contents`, for dry runs."""
    journal.recover()
    chosen = choosing.chosen(plan, only)
    if len(chosen) > MAX_ITEMS:
        raise AbstractError(f"{len(chosen):,} items are over the limit of {MAX_ITEMS:,}", "Choose fewer with --only.")
    work = _Work(Preview(plan, targets.resolve(target, root, keep), [], [], [], [], [], dict(base or {})))
    work.edit(chosen, keep)
    if work.changed:
        try:
            targets.check_unlocked(work.preview.target.component)
            work.note_version(bump)
            if work.preview.target.is_replaced(work.changed):
                targets.check_lasting(work.preview.target, keep)
        except Refused as refusal:
            work.preview.refusals.append(str(refusal))
    return work.checked(allow_growth, allow_loss)


class _Work:
    """The files that a plan touches, by their real paths, so that two names for one file are one file."""

    def __init__(self, preview: Preview) -> None:
        self.preview = preview
        self.main = preview.target.component.path
        self.names: dict[Path, Path] = {}
        self.before: dict[Path, files.Decoded | None] = {}
        self.changed: dict[Path, str] = {}
        self.real_main = self._load(self.main)  # whatever the plan touches, a skill that cannot be read is an error

    def edit(self, chosen: list[ItemResult], keep: bool) -> None:
        groups: dict[Path, list[ItemResult]] = {}
        for outcome in chosen:
            try:
                if reason := editing.obstacle(outcome.item):
                    self.preview.skipped.append(outcome._replace(reason=reason))
                    continue
                path = targets.file_for(self.preview.target, outcome.item.file.path if outcome.item.file else "")
                real = self._load(path if keep else _lasting_file(self.preview.target, path))
                groups.setdefault(real, []).append(outcome._replace(file=self._name(real)))
            except Refused as refusal:
                self.preview.refusals.append(f"item {outcome.number}: {refusal}")
                self.preview.skipped.append(outcome._replace(reason=refusal.problem))
            except UnreadableFile as error:
                self.preview.skipped.append(outcome._replace(reason=error.problem))
        earlier = _earlier_changes(groups)
        for real, outcomes in groups.items():
            self._edit_file(real, outcomes, earlier)

    def note_version(self, level: str | None) -> None:
        """A plan that sets the version itself is not bumped again."""
        real = self.real_main
        old = self._text(real) or ""
        before, after = bumping.declared(old), bumping.declared(self.changed.get(real, old))
        if level and after == before:
            targets.file_for(self.preview.target, self.main.name)
            self.changed[real] = bumping.bumped(self.changed.get(real, old), level)
            after = bumping.declared(self.changed[real])
        self.preview = self.preview._replace(release_before=before, release_after=after)

    def checked(self, allow_growth: bool, allow_loss: bool) -> Preview:
        preview = self.preview
        for outcomes in (preview.applied, preview.in_place, preview.skipped):
            outcomes.sort(key=lambda outcome: outcome.number)
        # New files first and the skill's own file last, so that it never points at what is not there yet.
        order = sorted(self.changed, key=lambda real: (real == self.real_main, self.before[real] is not None))
        writes = [self._write(real) for real in order]
        if not writes:
            return preview
        preview.refusals.extend(_unwritable(writes))
        contents = {**preview.contents, **{self.names[real]: text for real, text in self.changed.items()}}
        result = validation.check(preview.target, writes, preview.contents, contents, allow_growth)
        preview.refusals.extend(result.refusals)
        if not allow_loss and not result.refusals:
            preview.refusals.extend(gutting.faults(writes, self.real_main, result.before, result.after))
        return preview._replace(
            writes=writes, contents=contents, review_before=result.before, review_after=result.after
        )

    def _edit_file(self, real: Path, outcomes: list[ItemResult], earlier: list[ledger.Change]) -> None:
        decoded = self.before[real]
        present = copies.digest(decoded.encode(decoded.text) if decoded else None)
        records = [(c, file) for c in earlier for file in c.files if file.path == str(real) and file.before != present]
        made = {mark for change, _ in records for mark in change.fingerprints}
        untouched = {mark for change, file in records if file.after == present for mark in change.fingerprints}
        result = editing.edit(self._text(real), outcomes, made, untouched)
        self.preview.applied.extend(result.applied)
        self.preview.in_place.extend(result.in_place)
        self.preview.skipped.extend(result.skipped)
        if result.text is not None and result.text != self._text(real):
            self.changed[real] = result.text

    def _load(self, path: Path) -> Path:
        real = targets.real_path(path)
        if real not in self.before:
            decoded = files.read_decoded(path) if os.path.lexists(path) else None
            if path in self.preview.contents:
                decoded = (decoded or files.Decoded(""))._replace(text=self.preview.contents[path])
            self.before[real], self.names[real] = decoded, path
        return real

    def _text(self, real: Path) -> str | None:
        decoded = self.before[real]
        return decoded.text if decoded else None

    def _name(self, real: Path) -> str:
        if real == self.real_main:
            return self.main.name
        root = targets.real_path(self.preview.target.component.root)
        linked = (
            not real.is_relative_to(root)
            and real.is_relative_to(self.real_main.parent)
            and self.names[real].is_symlink()
        )
        return Path(os.path.relpath(real, self.real_main.parent if linked else root)).as_posix()

    def _write(self, real: Path) -> Write:
        decoded, text, name = self.before[real], self.changed[real], self._name(real)
        check_is_text(name, text)
        if decoded:
            return Write(real, name, decoded.encode(decoded.text), decoded.encode(text))
        return journal.creation(real, name, text.encode())


def _lasting_file(target: targets.Target, path: Path) -> Path:
    """A bundled file can be generated too. Then its template is what changes."""
    made = generated.origin(path) if path != target.component.path else None
    if made and not made.template:
        problem = f"{path.name} {source.Source(None, True, upstream=made.name, keeper=source.GENERATOR).fate}"
        raise Refused(problem, "Change its source, or use --keep to change it all the same.")
    return targets.file_for(target, str(made.template)) if made else path


def _is_read_only(folder: Path, file: Path) -> bool:
    """What the sandbox protects can still be previewed in it, and applied outside it."""
    denied = not os.access(folder, os.W_OK) or (file.exists() and not os.access(file, os.W_OK))
    return denied and not sandbox.confines(folder)


def _unwritable(writes: list[Write]) -> Iterable[str]:
    for write in writes:
        folder = write.path.parents[journal.missing_folders(write.path)]
        if not folder.is_dir() or any(other.path in write.path.parents for other in writes):
            yield f"{write.name} cannot be created, because a file has the name of one of its folders."
        elif _is_read_only(folder, write.path):
            yield f"{write.name} is read-only, or its folder is. Check the permissions."
        elif len(write.after or b"") > files.MAX_TEXT_BYTES:
            yield f"{write.name} would be over the limit of {files.MAX_TEXT_BYTES // 2**20} MB. Split it."


def _earlier_changes(paths: Iterable[Path]) -> list[ledger.Change]:
    if not store.location().exists():
        return []
    with store.connect() as db:
        return ledger.in_force(db, [str(path) for path in paths])
