"""Whether a change would leave little of a skill. A model's stray output can pass every other check."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from abstract.changes.journal import Write
from abstract.changes.preview import text_of
from abstract.review import score
from abstract.review.finding import Review
from abstract.text import markdown

_LEAST_KEPT = 0.25  # of a file's distinct words; text that moves to another file is kept
_FEWEST_WORDS, _FEWEST_IN_A_BUNDLED_FILE = 10, 40  # a stub may be rewritten freely
_LARGEST_FALL = 3.0  # points out of 10
_INSIST = "If the user really wants that, add --allow-loss."


def faults(writes: Sequence[Write], main: Path, before: Review, after: Review) -> Iterator[str]:
    kept = set[str]().union(*(_words(write.after) for write in writes))
    for write in writes:
        old = _words(write.before)
        is_stub = len(old) < (_FEWEST_WORDS if write.path == main else _FEWEST_IN_A_BUNDLED_FILE)
        if old and not _words(write.after) and write.path == main:
            yield f"{write.name} would be left with no instructions. {_INSIST}"
            return
        if not is_stub and (share := len(old & kept) / len(old)) < _LEAST_KEPT:
            yield f"{write.name} would lose most of what it says: only {share:.0%} of its words remain. {_INSIST}"
            return
    if before.score - after.score >= _LARGEST_FALL:
        yield f"the review score would fall from {score.shown(before.score)} to {score.shown(after.score)}. {_INSIST}"


def _words(data: bytes | None) -> set[str]:
    body = markdown.split_frontmatter(text_of(data) or "")[1]
    return set(re.findall(r"[\u3040-\u9fff]|\w+", body.lower()))  # Chinese and Japanese have no spaces
