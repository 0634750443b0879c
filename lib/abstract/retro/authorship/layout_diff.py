"""Compare lines apart from their layout, so that a formatter's changes can be told from an edit."""

from __future__ import annotations

import functools
import re
from collections import Counter
from collections.abc import Sequence
from difflib import SequenceMatcher

from abstract.text.diff import Block, blocks

_FEW_TOKENS, _MOST_TOKENS = 60, 1500
_TELLING = 8  # characters
# What a formatter leaves alone: it moves blanks, quotes, commas, semicolons and round brackets.
_TOKEN = re.compile(r"""\w+|[^\w\s'"`,;()\\]""")


def pieces(old: Sequence[str], new: Sequence[str]) -> list[Block]:
    """The blocks, cut wherever both sides start a line at the same word, so that neighbours are judged apart."""
    found = []
    for a, b, c, d in blocks(old, new):
        cuts = [(a, c), *((a + i, c + j) for i, j in _cuts(old[a:b], new[c:d])), (b, d)]
        cuts = sorted({cut for start, end in zip(cuts, cuts[1:]) for cut in _inside_blanks(old, new, start, end)})
        for (i, j), (k, m) in zip(cuts, cuts[1:]):
            if k - i == m - j and (bare(old[i:k]) != bare(new[j:m]) or _line_for_line(old[i:k], new[j:m])):
                found += [Block(i + n, i + n + 1, j + n, j + n + 1) for n in range(k - i)]
            elif (i, j) != (k, m):
                found.append(Block(i, k, j, m))
    return found


def _line_for_line(old: Sequence[str], new: Sequence[str]) -> bool:
    return all(bare_line(one) == bare_line(other) for one, other in zip(old, new))


def bare(lines: Sequence[str]) -> str:
    """The text without its layout."""
    return "".join(_TOKEN.findall("\n".join(lines)))


@functools.lru_cache(maxsize=20_000)  # a file's lines are compared again at each step of its history
def bare_line(line: str) -> str:
    return bare([line])


def locate(lines: Sequence[str], wanted: Sequence[str], near: int) -> tuple[int, int] | None:
    """Where `wanted` stands in `lines` although it may have been reformatted or edited; `near` is a guess."""
    keys, wanted_keys = [bare_line(line) for line in lines], [bare_line(line) for line in wanted]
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
    changed = blocks(_keys(old, "old"), _keys(new, "new"))
    if changed == [Block(0, len(old), 0, len(new))]:
        return _cuts_by_word(old, new)
    inner = [(a + i, c + j) for a, b, c, d in changed for i, j in _cuts_by_word(old[a:b], new[c:d])]
    return sorted({*inner, *(edge for a, b, c, d in changed for edge in ((a, c), (b, d)))})


def _keys(lines: Sequence[str], side: str) -> list[str]:
    """Lines that differ only in layout get one key. A bracket on its own tells nothing, and matches no other line."""
    return [key if len(key) >= _TELLING else f"\0{side}" for key in (bare_line(line) for line in lines)]


def _cuts_by_word(old: Sequence[str], new: Sequence[str]) -> list[tuple[int, int]]:
    if not old or not new or len(old) == len(new) == 1:
        return []
    (old_tokens, old_lines), (new_tokens, new_lines) = _tokens(old), _tokens(new)
    size, shared = max(len(old_tokens), len(new_tokens)), {*old_tokens} & {*new_tokens}
    # Where little is shared but a sign on every line, as after a sort, the matcher takes cubic time and finds nothing.
    unrelated = size > _FEW_TOKENS and 2 * len(shared) < min(len({*old_tokens}), len({*new_tokens}))
    if size > _MOST_TOKENS or unrelated:  # then line by line, which is coarser but quick
        changed = blocks([bare_line(line) for line in old], [bare_line(line) for line in new])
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
