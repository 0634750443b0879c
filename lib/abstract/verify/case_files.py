"""Work out the files that would add cases to what is there. Nothing here writes."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from abstract import files
from abstract.changes import applier, targets
from abstract.changes.preview import Preview
from abstract.changes.targets import Target
from abstract.errors import Refused
from abstract.plan.model import Item, Location, Plan
from abstract.verify import cases, creator, places
from abstract.verify.cases import Case


class Export(NamedTuple):
    folder: Path
    new: list[Case]
    present: list[Case]  # exported before, and perhaps edited since
    texts: Mapping[Path, str]
    preview: Preview | None  # if the files go into the skill or its plugin


def prepare(target: Target, found: Sequence[Case], out: Path | None, context: Mapping[str, str]) -> Export:
    where = places.of(target)
    if out:
        where = where._replace(cases=out, creator=out)
    new = [case for case in found if not os.path.lexists(where.cases / case.name)]
    texts = {where.cases / case.name / cases.FILE: cases.render(case) for case in new}
    texts.update(creator.additions(where.creator, places.short_name(target.component), new))
    export = Export(where.cases, new, [case for case in found if case not in new], texts, None)
    if not texts or not where.boundary or (out and not _is_in(out, where.boundary)):
        return export
    items = tuple(_item(path, text) for path, text in texts.items())
    plan = Plan(target.component.name, items, context=context)
    preview = applier.prepare(plan, target.component.path, root=where.boundary)
    if problems := [*preview.refusals, *(outcome.reason for outcome in preview.skipped)]:
        raise Refused(f"the cases cannot be added: {problems[0]}", "To keep them elsewhere, give --out DIR.")
    return export._replace(preview=preview)


def _item(path: Path, text: str) -> Item:
    title = f"Add the eval case {path.parent.name}" if path.name == cases.FILE else f"Add to {path.name}"
    current = files.read_text(path).strip("\n") if path.exists() else ""
    return Item(title, file=Location(str(path)), current=current, suggested=text.strip("\n"), new_file=not current)


def _is_in(path: Path, folder: Path) -> bool:
    return targets.real_path(path).is_relative_to(targets.real_path(folder))
