"""`--self-test`: show on known values that an installed copy works, touching nothing of the user's."""

from __future__ import annotations

import contextlib
import io
import tempfile
from collections.abc import Callable

from abstract import terminal
from abstract.retro.datasets import counts, labels, storage
from abstract.retro.owners import path_rules

_WORKTASK = labels.Worktask("wt-7")
_LABEL = labels.Label("src/jar.py", "agents/cook.md", "completeness", "high", 3, 1, "seal lids")


def run(job: str) -> int:
    with tempfile.TemporaryDirectory() as folder, contextlib.redirect_stderr(io.StringIO()):
        found, expected = _TESTS[job](storage.resolve(None, folder))
    terminal.notice(f"{job}: self-test " + ("OK" if found == expected else f"FAILED: {found!r} is not {expected!r}"))
    return 0 if found == expected else 2


def _mapping(_: storage.Dataset) -> tuple[object, object]:
    context = {"agents/developer.md", "agents/qa-engineer.md"}
    paths = ("agents/developer.md", "src/jar.py", "src/test/JarTest.kt", "README.md", "photo.raw")
    owners = [path_rules.owner_of(path, path_rules.DEFAULTS, context) for path in paths]
    return [(each.rule, bool(each.target)) for each in owners], [(1, 1), (13, 1), (15, 1), (14, 0), (17, 0)]


def _appending(dataset: storage.Dataset) -> tuple[object, object]:
    added = [labels.append(dataset, [labels.as_row(_LABEL, _WORKTASK)]) for _ in range(2)]
    return (added, [row["label_id"] for row in storage.read(dataset.labels)]), ([1, 0], ["3c2c2aa12518c515"])


def _statistics(dataset: storage.Dataset) -> tuple[object, object]:
    labels.append(dataset, [labels.as_row(_LABEL, labels.Worktask(name)) for name in "abc"])
    found = labels.statistics(storage.read(dataset.labels), 3)
    return (found["worktasks"], found["recurring"]["targets"]), (3, {"agents/cook.md": 3})


def _counting(dataset: storage.Dataset) -> tuple[object, object]:
    for dry_run in (True, False):
        counts.record(counts.Counts(4, 3, 2, 1), _WORKTASK, dataset, dry_run)
    return [[row[name] for name in counts.Counts._fields] for row in storage.read(dataset.counts)], [[4, 3, 2, 1]]


_TESTS: dict[str, Callable[[storage.Dataset], tuple[object, object]]] = {
    "map_and_filter": _mapping,
    "append_labels": _appending,
    "label_stats": _statistics,
    "pipeline_counts": _counting,
}
