"""What can be wrong with a file's frontmatter."""

from __future__ import annotations

from typing import NamedTuple

PROSE_KEYS = ("description", "when_to_use")


class HeaderProblem(NamedTuple):
    """`kind` is one of:

    - missing, misplaced, unclosed: the host finds no frontmatter
    - dropped: the host cannot read it, and ignores every key
    - too-complex: an alias bomb, or the like, which we do not read
    - lenient: invalid YAML that the host forgives, and other tools do not
    - cut-at-comment, cut-at-dashes: the value of `key` loses its end
    - duplicate-key: the last `key` wins
    - description-not-text: a list or a mapping, so there is no description
    """

    kind: str
    line: int
    message: str
    key: str = ""
