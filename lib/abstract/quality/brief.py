"""The loop's JSON, short enough that the host shows the model all of it."""

from __future__ import annotations

import json
from typing import Any

from abstract import markup

ROOM = 25_000  # characters; the host cuts a command's output at 30,000

_MOST_SKILLS, _MOST_FINDINGS, _MOST_OBSTACLES, _LONGEST_MESSAGE = 12, 10, 5, 400
_SHORTEST_MOVE = 5  # lines


def shortened(whole: dict[str, Any]) -> dict[str, Any]:
    """Every key stays, and `left_out` counts what did not fit. Of several skills, it gives the lowest scores."""
    lowest = sorted(whole["skills"], key=lambda result: result["before"])[:_MOST_SKILLS]
    skills = [_skill(result, in_detail=len(lowest) == 1) for result in lowest]
    return whole | {"skills": skills, "left_out": {"skills": len(whole["skills"]) - len(skills)}}


def _skill(result: dict[str, Any], in_detail: bool) -> dict[str, Any]:
    most_findings, most_obstacles, room = (_MOST_FINDINGS, _MOST_OBSTACLES, ROOM) if in_detail else (0, 0, 0)
    findings = [
        each | {key: markup.one_line(each[key], _LONGEST_MESSAGE) for key in ("message", "cure")}
        for each in result["findings"][:most_findings]
    ]
    obstacles = [markup.one_line(each, _LONGEST_MESSAGE) for each in result["obstacles"][:most_obstacles]]
    short = result | {"obstacles": obstacles, "findings": findings, "diff": ""}
    lines = _with_moves_folded(result["diff"].split("\n"))
    room, shown = room - len(json.dumps(short, indent=4, ensure_ascii=False)), 0
    while shown < len(lines) and (room := room - len(json.dumps(lines[shown], ensure_ascii=False))) > 0:
        shown += 1
    left_out = {key: len(result[key]) - len(short[key]) for key in ("obstacles", "findings")}
    left_out["diff_lines"] = sum(map(bool, lines[shown:]))
    return short | {"diff": "\n".join(lines[:shown]), "left_out": left_out}


def _with_moves_folded(lines: list[str]) -> list[str]:
    """Lines that are removed in one place and added, unchanged and in order, in another. The first of them stays."""
    additions: dict[tuple[str, ...], int] = {}
    for at in reversed(range(len(lines))):
        additions[tuple(lines[at : at + _SHORTEST_MOVE])] = at
    folded: list[str | None] = list(lines)
    taken: set[int] = set()
    for start in range(len(lines)):
        wanted = tuple(f"+{line[1:]}" for line in lines[start : start + _SHORTEST_MOVE])
        twin, size = additions.get(wanted, len(lines)), 0
        while max(start, twin) + size < len(lines) and taken.isdisjoint((start + size, twin + size)):
            if lines[start + size][:1] != "-" or lines[twin + size] != f"+{lines[start + size][1:]}":
                break
            size += 1
        if size >= _SHORTEST_MOVE:
            for first in (start, twin):
                taken.update(range(first, first + size))
                folded[first + 1 : first + size] = [f"… and {size - 1} more, moved unchanged", *[None] * (size - 2)]
    return [line for line in folded if line is not None]
