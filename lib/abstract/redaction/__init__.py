"""The one door for text that is stored or passed on: `redact` for a text, and `redact_all` for a record.

A secret is found by its issuer's form (`issued`), by its place in a command or address (`placed`, `tables`),
by what it is called (`named`), or by its looks alone (`unnamed`). Once found, it is masked wherever it recurs;
`knowing` widens that to a whole session. Code that only names a secret stays.
"""

from __future__ import annotations

import bisect
import contextlib
import contextvars
import functools
import itertools
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar, cast

from abstract.redaction import issued, looks, named, placed, tables, unnamed
from abstract.redaction.search import Secret as Secret
from abstract.redaction.search import fold, places

MASK = "[redacted]"
RANDOM = unnamed.KIND

_Record = TypeVar("_Record")
_COLOUR = r"(?:\x1b|\^\[|\\(?:u001[bB]|x1[bB]|033|e))\[[\d;]{0,30}[mK]"
_SHORT = 4000
_MOST_KNOWN = 500  # each costs every text one search
_known = contextvars.ContextVar[Callable[[], dict[str, str]]]("known", default=dict)


def redact(text: str) -> str:
    """Mask each secret. Line numbers hold, so redacted text can still be quoted by line."""
    return _replaced(text, find_secrets(text), _masked)


def redact_all(record: _Record) -> _Record:
    """Every text in nested lists, tuples and dictionaries, with what one gives away masked in all. Keys stay."""
    texts: list[str] = []
    _mapped(record, texts.append)
    with knowing(texts):
        return cast(_Record, _mapped(record, redact))


@contextlib.contextmanager
def knowing(texts: Iterable[str]) -> Iterator[None]:
    """Within this, the secrets that `texts` give away are masked in any text. They are read when first needed."""
    outer = _known.get()

    @functools.cache
    def values() -> dict[str, str]:
        text = _without_colours("\n\0\n".join(dict.fromkeys(texts)))
        return {**outer(), **_values(text, _told(text, fold(text)), looks.is_distinctive)}

    token = _known.set(values)
    try:
        yield
    finally:
        _known.reset(token)


def mask_known(text: str) -> str:
    """Only what `knowing` knows. It is quick, for a long text that will be redacted in full if it is kept."""
    return _replaced(text, _merged(list(_recurrences(text, _known.get()()))), _masked)


def masker(values: Iterable[str]) -> Callable[[str], str]:
    """A function that masks these secrets and no others."""
    forms = dict.fromkeys(filter(looks.is_distinctive, values), "")
    return lambda text: _replaced(text, _merged(list(_recurrences(text, forms))), _masked)


def find_secrets(text: str) -> list[Secret]:
    """Every secret, in order and with no overlaps."""
    plain = _without_colours(text)
    if not plain:
        return []
    own = _by_itself(plain) if len(plain) <= _SHORT else _by_itself.__wrapped__(plain)
    found = _merged([*own, *_recurrences(plain, _known.get()())])
    return found if len(plain) == len(text) else _among_colours(text, found)


@functools.lru_cache(maxsize=1024)  # one command or error is quoted in several fields, and in many runs
def _by_itself(text: str) -> tuple[Secret, ...]:
    folded = fold(text)
    found = [*issued.find(text, folded), *_told(text, folded)]
    if found:
        found = _merged([*found, *_recurrences(text, _values(text, found, looks.is_worth_following))])
    return (*found, *unnamed.find(_replaced(text, found, lambda value: " " * len(value))))


def _replaced(text: str, found: list[Secret], instead: Callable[[str], str]) -> str:
    pieces, position = [], 0
    for secret in found:
        pieces += [text[position : secret.start], instead(text[secret.start : secret.end])]
        position = secret.end
    return "".join(pieces) + text[position:]


def _masked(value: str) -> str:
    return MASK + "\n" * value.count("\n")


def _merged(found: list[Secret]) -> list[Secret]:
    merged: list[Secret] = []
    for secret in sorted(found, key=lambda s: (s.start, not s.certain)):
        if merged and secret.start < merged[-1].end:
            merged[-1] = merged[-1]._replace(end=max(merged[-1].end, secret.end))
        else:
            merged.append(secret)
    return merged


def _told(text: str, folded: str) -> list[Secret]:
    """Those that something in the text gives away. Each would pass for ordinary text somewhere else."""
    return [*placed.find(text, folded), *tables.find(text, folded), *named.find(text, folded)]


def _values(text: str, found: list[Secret], wanted: Callable[[str], bool]) -> dict[str, str]:
    """The kind of each value that is worth looking for elsewhere."""
    kinds = {text[secret.start : secret.end].rstrip(".,;)]}"): secret.kind for secret in found}
    if escaped := [value for value in kinds if "%" in value]:
        from urllib.parse import unquote

        kinds.update({unquote(value): kinds[value] for value in escaped})
    return dict(itertools.islice(((value, kind) for value, kind in kinds.items() if wanted(value)), _MOST_KNOWN))


def _recurrences(text: str, values: dict[str, str]) -> Iterator[Secret]:
    for value, kind in values.items():
        for start in places(value, text):
            end = start + len(value)
            alone = not text[end : end + 1].isalnum() and not text[start - 1 : start].isalnum()
            if alone or not (value.isalpha() or value.isdigit()):
                yield Secret(start, end, kind, False)


def _without_colours(text: str) -> str:
    return re.sub(_COLOUR, "", text) if "\x1b" in text or "\\" in text or "^[" in text else text


def _among_colours(text: str, found: list[Secret]) -> list[Secret]:
    """The same secrets, at their places in the text that still has its colour codes."""
    cuts, removed = [], [0]
    for code in re.finditer(_COLOUR, text):
        cuts.append(code.start() - removed[-1])
        removed.append(removed[-1] + len(code[0]))
    return [
        secret._replace(
            start=secret.start + removed[bisect.bisect_right(cuts, secret.start)],
            end=secret.end + removed[bisect.bisect_left(cuts, secret.end)],
        )
        for secret in found
    ]


def _mapped(value: Any, change: Callable[[str], Any]) -> Any:
    if isinstance(value, str):
        return change(value)
    if isinstance(value, dict):
        return {key: _mapped(each, change) for key, each in value.items()}
    if isinstance(value, (list, tuple)):
        return getattr(value, "_make", type(value))([_mapped(each, change) for each in value])
    return value
