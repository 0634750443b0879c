"""Replay a recorded write or edit, forwards or backwards.

The host leaves out the earlier text of a file over about 10 KB, so an edit often has to be found again in text that
has since been formatted or changed.
"""

from __future__ import annotations

import re

from abstract.retro.authorship import contents, layout_diff
from abstract.retro.authorship.activity import ToolWrite
from abstract.session import PatchHunk
from abstract.text import diff


def before(write: ToolWrite) -> list[str] | None:
    """The whole file as the call found it, if that was recorded."""
    return None if write.edit.before is None else contents.lines_of(write.edit.before)


def whole(write: ToolWrite) -> list[str] | None:
    """The whole file as the call left it, if the call gave it."""
    return None if write.edit.after is None else contents.lines_of(write.edit.after)


def added(write: ToolWrite) -> list[str]:
    """The lines that the call put in."""
    rows = [row[1:] for hunk in write.edit.patch for row in hunk.rows if row[:1] == "+"]
    given = [line for _, new, _ in write.edit.replacements for line in contents.lines_of(new)]
    return rows if write.edit.patch else whole(write) or given


def shows_in(write: ToolWrite, lines: list[str]) -> bool:
    """Whether the text has any line that the call brought in, or lacks all that a mere removal took out."""
    earlier, now = ({layout_diff.bare_line(line) for line in text} for text in (before(write) or (), lines))
    if fresh := {layout_diff.bare_line(line) for line in added(write)} - earlier - {""}:
        return not fresh.isdisjoint(now)
    return redo(write, lines) == lines


def redo(write: ToolWrite, lines: list[str]) -> list[str]:
    written = whole(write)
    return _replay(write, lines, forwards=True) if written is None else written


def undo(write: ToolWrite, lines: list[str]) -> list[str]:
    """The file before the call, given the file after it. Lines that the call did not touch stay as they are."""
    if whole(write) is not None and not write.edit.patch:
        return []
    return _replay(write, lines, forwards=False)


def _replay(write: ToolWrite, lines: list[str], forwards: bool) -> list[str]:
    steps = [step if forwards else (step[1], step[0], step[2]) for step in write.edit.replacements]
    text = contents.text_of(lines)
    exact = bool(steps)
    for old, new, everywhere in steps if forwards else steps[::-1]:
        # Backwards, a string that occurs twice may have been there once already.
        exact = (
            exact and (bool(old) or not text) and (text.count(old) == 1 or (forwards and everywhere and old in text))
        )
        text = text.replace(old, new) if exact else text
    if exact:
        return contents.lines_of(text)
    for old_lines, new_lines, near in reversed(_stretches(write.edit.patch, steps, forwards, lines)):
        if place := layout_diff.locate(lines, old_lines, near):
            lines = _put(lines, place, old_lines, new_lines)
    return lines


def _stretches(
    patch: list[PatchHunk], steps: list[tuple[str, str, bool]], forwards: bool, lines: list[str]
) -> list[tuple[list[str], list[str], int]]:
    """What to look for, what to put there, and roughly where."""
    tabbed = any(line.startswith("\t") for line in lines)
    stretches = []
    for hunk in patch:
        old, new = ([_retab(row[1:], tabbed) for row in hunk.rows if row[:1] in (" ", sign)] for sign in "-+")
        near = (hunk.old_start if forwards else hunk.new_start) - 1
        stretches.append((old, new, near) if forwards else (new, old, near))
    return stretches or [(contents.lines_of(old), contents.lines_of(new), 0) for old, new, _ in steps]


def _retab(line: str, tabbed: bool) -> str:
    """The host's patch shows each leading tab as two spaces."""
    line = line.removesuffix("\r")
    return re.sub(r"^(?:  )+", lambda match: "\t" * (len(match[0]) // 2), line) if tabbed else line


def _put(lines: list[str], place: tuple[int, int], old: list[str], new: list[str]) -> list[str]:
    """Put `new` where `old` stands, but leave the context on either side as the file has it."""
    start, end = place
    changed = diff.blocks(old, new)
    if not changed:
        return lines
    first, last = changed[0], changed[-1]
    drift = layout_diff.pieces(old, lines[start:end])
    low, high = start + moved(first.a, drift, False), start + moved(last.b, drift, True)
    return [*lines[:low], *new[first.c : last.d], *lines[low if first.a == last.b else max(low, high) :]]


def moved(edge: int, drift: list[diff.Block], is_end: bool) -> int:
    """Where the place between two lines has gone. Lines inserted at that very place stay outside."""
    shift = 0
    for block in drift:
        if block.a < edge < block.b:
            return block.d if is_end else block.c
        if block.b < edge or (block.b == edge and (block.a < edge or not is_end)):
            shift = block.d - block.b
    return edge + shift
