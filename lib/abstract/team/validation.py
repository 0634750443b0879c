"""Check a bundle's records. jsonschema would take minutes over a large bundle; the tests hold these to the schema."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from typing import Any

from abstract import clock
from abstract.markup import one_line

_Check = Callable[[Any], str]  # what is wrong, to follow the name of the field; "" if nothing is


def problem(line: dict[str, Any]) -> str:
    kind = line.get("type")
    if not isinstance(kind, str) or kind not in _RECORDS:
        return f"{one_line(repr(kind), 40)} is not a type of record" if kind else "the record has no type"
    found = _RECORDS[kind](line)
    return found and f"{kind}{found}"


def _record(optional: tuple[str, ...] = (), other: _Check | None = None, **fields: _Check) -> _Check:
    required, unknown = fields.keys() - optional, other or (lambda _: " is not a field of this format")

    def check(value: Any) -> str:
        if not isinstance(value, dict):
            return " must be an object"
        for name, each in value.items():
            if found := fields.get(name, unknown)(each):
                return f".{one_line(name, 40)}{found}"
        return "" if value.keys() >= required else f".{min(required - value.keys())} is missing"

    return check


def _list(item: _Check) -> _Check:
    def check(value: Any) -> str:
        if not isinstance(value, list):
            return " must be a list"
        for index, each in enumerate(value):
            if found := item(each):
                return f"[{index}]{found}"
        return ""

    return check


def _one_of(*allowed: object) -> _Check:
    wanted = f" must be {' or '.join(map(str, allowed))}"
    return lambda value: "" if type(value) is type(allowed[0]) and value in allowed else wanted


def _like(pattern: str, what: str) -> _Check:
    fits = re.compile(pattern).fullmatch
    return lambda value: "" if isinstance(value, str) and fits(value) else f" must be {what}"


def _time(pattern: str, what: str) -> _Check:
    shaped = _like(pattern, what)

    def check(value: Any) -> str:
        if (found := shaped(value)) or not value:
            return found
        try:
            clock.parse(value)
        except ValueError:
            return f" must be {what}"
        return ""

    return check


def _text(most: int = 20_000) -> _Check:
    wanted = f" must be text of at most {most:,} characters"
    return lambda value: "" if isinstance(value, str) and len(value) <= most else wanted


def _number(least: int, most: int, whole: bool = True, nullable: bool = False) -> _Check:
    kinds, wanted = (int,) if whole else (int, float), f" must be a {'whole ' * whole}number from {least} to {most:,}"
    return lambda value: (
        "" if (type(value) in kinds and least <= value <= most) or (nullable and value is None) else wanted
    )


def _each(check: _Check, names: str) -> Mapping[str, Any]:
    return dict.fromkeys(names.split(), check)


_SECOND = "(19[7-9][0-9]|2[0-4][0-9]{2})-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}"
_SHOWN = r"[^\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
_ID = _like("[A-Za-z0-9][A-Za-z0-9_.-]{0,79}", "an id of letters, digits and dashes")
_STAMP = _time(_SECOND + r"\.[0-9]{3}Z", "a UTC time such as 2030-01-02T03:04:05.678Z")
_NAME, _LINE = _like(_SHOWN + "{1,300}", "a name on one line"), _like(_SHOWN + "{0,200}", "one short line")
_WORD = _like("[a-z_-]{0,40}", "one word in lower case")
_HASH, _DIGEST = _like("[A-Za-z0-9]{0,64}", "a hash, or empty"), _like("[0-9a-f]{12}", "a digest of 12 hex digits")
_SIGNATURE = _like("[a-z-]{1,40}(:#[0-9a-f]{12})?", "a kind, with or without :# and a digest")
_COUNT, _FLAG, _TEXT = _number(0, 10**12), _one_of(True, False), _text()


def _shared(text: _Check, **facts: _Check) -> _Check:
    return _record(("as_of", "text"), None, type=_WORD, id=_ID, as_of=_STAMP, text=text, **facts)


_MARK_TEXT = _record(line=_number(0, 10**9, nullable=True), **_each(_TEXT, "summary quote call fix context"))
_RECORDS = {
    "header": _record(
        type=_WORD,
        format=_one_of("abstract-bundle"),
        version=_one_of(1),
        release=_LINE,
        exported=_STAMP,
        includes_text=_FLAG,
    ),
    "run": _shared(
        _record(prompt=_TEXT, marks=_list(_MARK_TEXT)),
        skill=_NAME,
        kind=_one_of("skill", "command", "agent"),
        route=_one_of("model", "typed", "preloaded", "imported"),
        version=_HASH,
        started=_STAMP,
        outcome=_one_of("success", "partial", "failure", "unknown"),
        model=_LINE,
        marks=_list(_record(kind=_WORD, counts=_FLAG, signature=_SIGNATURE, lines=_list(_DIGEST))),
        **_each(_COUNT, "duration_ms prescribed_ms tool_calls tool_errors tokens"),
    ),
    "rating": _shared(_record(**_each(_list(_TEXT), "friction suggestions")), rating=_number(1, 5), rated=_STAMP),
    "change": _shared(
        _record(summary=_TEXT, titles=_list(_TEXT), diff=_text(5_000_000), context=_record(other=_TEXT)),
        skill=_NAME,
        applied=_STAMP,
        undone=_time(rf"({_SECOND}\.[0-9]{{3}}Z)?", "a UTC time or empty"),
        issue=_WORD,
        addresses=_list(_SIGNATURE),
        **_each(_HASH, "commit version_before version_after"),
        **_each(_LINE, "release_before release_after"),
        **_each(_number(0, 10, whole=False, nullable=True), "score_before score_after"),
    ),
    "label": _shared(
        _record(path=_TEXT, summary=_TEXT),
        ts=_time(_SECOND + "Z", "a UTC time such as 2030-01-02T03:04:05Z"),
        worktask=_DIGEST,
        stage=_LINE,
        target=_NAME,
        **_each(_WORD, "category confidence"),
        **_each(_COUNT, "run_index lines_added lines_removed"),
    ),
    "end": _record(type=_WORD, records=_COUNT, sha256=_HASH),
}
