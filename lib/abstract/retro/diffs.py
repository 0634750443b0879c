"""Compare lines, in time that stays near linear on large and repetitive files."""

from __future__ import annotations

import bisect
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

_MOST_PAIRS = 40_000  # past this, a stretch with no line to anchor on is walked, not searched
_REACH, _IN_STEP = 40, 3
_MOST_TOKENS = 1500
# What a formatter leaves alone: it moves blanks, quotes, commas, semicolons and round brackets.
_TOKEN = re.compile(r"""\w+|[^\w\s'"`,;()\\]""")


class Block(NamedTuple):
    """`old[a:b]` became `new[c:d]`."""

    a: int
    b: int
    c: int
    d: int


def blocks(old: Sequence[str], new: Sequence[str]) -> list[Block]:
    """The changed stretches, anchored on lines that occur once on each side."""
    found, waiting = [], [Block(0, len(old), 0, len(new))]
    while waiting:
        a, b, c, d = waiting.pop()
        while a < b and c < d and old[a] == new[c]:
            a, c = a + 1, c + 1
        while a < b and c < d and old[b - 1] == new[d - 1]:
            b, d = b - 1, d - 1
        if anchors := _anchors(old[a:b], new[c:d]):
            edges = [(a - 1, c - 1), *((a + i, c + j) for i, j in anchors), (b, d)]
            between = (Block(i + 1, k, j + 1, m) for (i, j), (k, m) in zip(edges, edges[1:]))
            waiting += [block for block in between if block.a < block.b or block.c < block.d]
        elif 0 < (b - a) * (d - c) <= _MOST_PAIRS:
            steps = SequenceMatcher(None, old[a:b], new[c:d]).get_opcodes()
            found += [Block(a + i, a + k, c + j, c + m) for tag, i, k, j, m in steps if tag != "equal"]
        elif a < b or c < d:
            found += _walk(old, new, Block(a, b, c, d))
    return sorted(found)


def pieces(old: Sequence[str], new: Sequence[str]) -> list[Block]:
    """The blocks, cut wherever both sides start a line at the same word, so that neighbours are judged apart."""
    found = []
    for a, b, c, d in blocks(old, new):
        cuts = [(a, c), *((a + i, c + j) for i, j in _cuts(old[a:b], new[c:d])), (b, d)]
        cuts = sorted({cut for start, end in zip(cuts, cuts[1:]) for cut in _inside_blanks(old, new, start, end)})
        for (i, j), (k, m) in zip(cuts, cuts[1:]):
            if k - i == m - j and bare(old[i:k]) != bare(new[j:m]):
                found += [Block(i + n, i + n + 1, j + n, j + n + 1) for n in range(k - i)]
            elif (i, j) != (k, m):
                found.append(Block(i, k, j, m))
    return found


def bare(lines: Sequence[str]) -> str:
    """The text without its layout."""
    return "".join(_TOKEN.findall("\n".join(lines)))


def locate(lines: Sequence[str], wanted: Sequence[str], near: int) -> tuple[int, int] | None:
    """Where `wanted` stands in `lines` although it may have been reformatted or edited; `near` is a guess."""
    keys, wanted_keys = [bare([line]) for line in lines], [bare([line]) for line in wanted]
    places: dict[str, list[int]] = {}
    for place, key in enumerate(wanted_keys):
        places.setdefault(key, []).append(place)
    votes: Counter[int] = Counter()
    for index, key in enumerate(keys):
        for place in places.get(key, ())[:20]:
            votes[index - place] += len(key)
    guess = max(votes, key=lambda start: (votes[start], -abs(start - near)), default=0)
    if not votes[guess]:
        return None
    low = max(0, guess - len(wanted))
    matcher = SequenceMatcher(None, wanted_keys, keys[low : guess + 2 * len(wanted)], len(wanted) > 500)
    matches = [match for match in matcher.get_matching_blocks() if any(wanted_keys[match.a : match.a + match.size])]
    if not matches:
        return None
    first, last = matches[0], matches[-1]
    return max(0, low + first.b - first.a), min(len(lines), low + last.b + len(wanted) - last.a)


def _walk(old: Sequence[str], new: Sequence[str], stretch: Block) -> Iterator[Block]:
    """After each difference, go on from the nearest place where a few lines agree. With none, the rest is one block."""
    a, b, c, d = stretch
    while a < b and c < d:
        skips = ((a + n, c + far - n) for far in range(1, _REACH) for n in range(far + 1))
        whole = ((i, j) for i, j in skips if i + _IN_STEP <= b and j + _IN_STEP <= d)
        met = next(((i, j) for i, j in whole if old[i : i + _IN_STEP] == new[j : j + _IN_STEP]), None)
        if not met:
            break
        yield Block(a, met[0], c, met[1])
        a, c = met
        while a < b and c < d and old[a] == new[c]:
            a, c = a + 1, c + 1
    if a < b or c < d:
        yield Block(a, b, c, d)


def _anchors(old: Sequence[str], new: Sequence[str]) -> list[tuple[int, int]]:
    """The longest run, in order, of lines that are unique on both sides."""
    in_old, in_new = Counter(old), Counter(new)
    places = {line: j for j, line in enumerate(new) if in_new[line] == 1 == in_old[line] and line.strip()}
    pairs = [(i, places[line]) for i, line in enumerate(old) if line in places]
    ends: list[int] = []
    lengths = []
    for _, j in pairs:
        length = bisect.bisect_left(ends, j)
        ends[length : length + 1] = [j]
        lengths.append(length)
    chosen: list[tuple[int, int]] = []
    for pair, length in zip(reversed(pairs), reversed(lengths)):
        if length == len(ends) - len(chosen) - 1:
            chosen.append(pair)
    return chosen[::-1]


def _inside_blanks(
    old: Sequence[str], new: Sequence[str], start: tuple[int, int], end: tuple[int, int]
) -> list[tuple[int, int]]:
    """The two cuts, and two more that part the text between them from the blank lines around it."""
    rows = (
        [i for i in range(start[0], end[0]) if old[i].strip()],
        [j for j in range(start[1], end[1]) if new[j].strip()],
    )
    inner = [(rows[0][0], rows[1][0]), (rows[0][-1] + 1, rows[1][-1] + 1)] if all(rows) else []
    return [start, *inner, end]


def _cuts(old: Sequence[str], new: Sequence[str]) -> list[tuple[int, int]]:
    if not old or not new or len(old) == len(new) == 1:
        return []
    (old_tokens, old_lines), (new_tokens, new_lines) = _tokens(old), _tokens(new)
    if max(len(old_tokens), len(new_tokens)) > _MOST_TOKENS:  # then line by line, which is coarser but quick
        changed = blocks([bare([line]) for line in old], [bare([line]) for line in new])
        return sorted({edge for block in changed for edge in ((block.a, block.c), (block.b, block.d))})
    cuts = set()
    for start, other, size in SequenceMatcher(None, old_tokens, new_tokens, False).get_matching_blocks():
        for i, j in zip(range(start + 1, start + size + 1), range(other + 1, other + size + 1)):
            if old_lines[i - 1] != old_lines[i] and new_lines[j - 1] != new_lines[j]:
                cuts.add((old_lines[i], new_lines[j]))
            if old_lines[i + 1] != old_lines[i] and new_lines[j + 1] != new_lines[j]:
                cuts.add((old_lines[i] + 1, new_lines[j] + 1))
    return sorted(cuts)


def _tokens(lines: Sequence[str]) -> tuple[list[str], list[int]]:
    """The tokens, and the line of each with a stand-in at either end."""
    found = [(token, number) for number, line in enumerate(lines) for token in _TOKEN.findall(line)]
    return [token for token, _ in found], [-1, *(number for _, number in found), -1]
