"""Values from PyYAML's event stream: typed as YAML 1.2 types them, with positions, and bounded in size."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from abstract import packages

CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_MAX_CHARACTERS = 200_000
_MAX_NODES = 20_000  # counted with aliases expanded, since whoever prints or compares the values expands them
_MAX_DEPTH = 40

_WORDS: dict[str, bool | None] = {
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
    **dict.fromkeys(("", "~", "null", "Null", "NULL")),
}
_INTEGER = re.compile(r"[-+]?[0-9]{1,18}")
_DECIMAL = re.compile(r"[-+]?(?:[0-9]{1,18}\.[0-9]{0,18}|\.[0-9]{1,18})")


class YamlKey(NamedTuple):
    """A top-level key. Rows count from 0; the end is that of its value."""

    key: str
    row: int
    end_row: int
    end_column: int
    plain: bool  # a scalar with no quotes and no block indicator


class YamlDocument(NamedTuple):
    value: Any
    entries: list[YamlKey]


class InvalidYaml(Exception):
    def __init__(self, reason: str, row: int) -> None:
        super().__init__(reason)
        self.row = row


class TooComplex(Exception):
    pass


def load(text: str) -> YamlDocument:
    if len(text) > _MAX_CHARACTERS:
        raise TooComplex(f"is over {_MAX_CHARACTERS:,} characters long")
    yaml = _yaml()
    if not text.isascii():
        text = re.sub("[\x85\u2028\u2029]", " ", text)  # line breaks in YAML 1.1 only
    try:
        loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)(text)
        return _Builder(iter(loader.get_event, None), text).document()
    except yaml.MarkedYAMLError as error:
        unfinished = error.context in ("while scanning a simple key", "while scanning a quoted scalar")
        mark = error.context_mark if unfinished else error.problem_mark
        raise InvalidYaml(error.problem, mark.line) from None
    except (yaml.YAMLError, UnicodeError):
        control = CONTROL.search(text)
        raise InvalidYaml("found a control character", text.count("\n", 0, control.start() if control else 0)) from None


@functools.cache
def _yaml() -> Any:
    return packages.require("yaml")


class _Builder:
    def __init__(self, events: Iterator[Any], text: str) -> None:
        self.lines = text.split("\n")
        self.events = events
        self.anchors: dict[str, tuple[Any, int]] = {}
        self.entries: list[YamlKey] = []
        self.nodes = 0
        self.closing: Any = None  # the event that ended the latest list or mapping

    def document(self) -> YamlDocument:
        values: list[Any] = []
        for event in self.events:
            if not type(event).__name__.startswith(("Stream", "Document")):
                if values:
                    raise InvalidYaml("found a second document", event.start_mark.line)
                values.append(self._node(event, 0))
        return YamlDocument(values[0] if values else None, self.entries)

    def _node(self, event: Any, depth: int) -> Any:
        kind, before = type(event).__name__, self.nodes
        self.nodes += 1
        if depth > _MAX_DEPTH:
            raise TooComplex(f"is nested over {_MAX_DEPTH} deep")
        if kind == "AliasEvent":
            if event.anchor not in self.anchors:
                raise InvalidYaml(f"found the undefined alias *{event.anchor}", event.start_mark.line)
            value, size = self.anchors[event.anchor]
            self.nodes += size
        elif kind == "ScalarEvent":
            value = event.value if event.style or event.tag else _typed(event.value)
            self.nodes += len(event.value) // 100
            if event.style == '"' and not value.isascii() and re.search(r"[\ud800-\udfff]", value):  # as libyaml does
                raise InvalidYaml("found invalid Unicode character escape code", event.start_mark.line)
        elif kind == "SequenceStartEvent":
            value = [self._node(item, depth + 1) for item in self._until("SequenceEndEvent")]
        else:
            value = self._mapping(depth)
        if self.nodes > _MAX_NODES:
            raise TooComplex(f"expands to over {_MAX_NODES:,} values")
        if event.anchor and kind != "AliasEvent":
            self.anchors[event.anchor] = (value, self.nodes - before)
        return value

    def _mapping(self, depth: int) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        for key_event in self._until("MappingEndEvent"):
            key = str(self._node(key_event, depth + 1))
            event = next(self.events)
            value = self._node(event, depth + 1)
            is_plain = type(event).__name__ == "ScalarEvent" and not event.style
            if not is_plain:
                self._check_indentation(event, key_event.start_mark.column)
            if key == "<<" and isinstance(value, dict):
                mapping = {**value, **mapping}
                continue
            mapping[key] = value
            if depth == 0:
                end = event.end_mark
                self.entries.append(YamlKey(key, key_event.start_mark.line, end.line, end.column, is_plain))
        return mapping

    def _until(self, kind: str) -> Iterator[Any]:
        while type(event := next(self.events)).__name__ != kind:
            yield event
        self.closing = event

    def _check_indentation(self, event: Any, key_column: int) -> None:
        """PyYAML lets a quoted or bracketed value run on unindented. The specification and the host do not."""
        if getattr(event, "flow_style", False):
            last = self.closing.end_mark.line
        elif getattr(event, "style", "") in ("'", '"'):
            last = event.end_mark.line
        else:
            return
        for row in range(event.start_mark.line + 1, last + 1):
            line = self.lines[row]
            if line[: key_column + 1].strip() and not line.lstrip().startswith(("#", "]", "}")):
                raise InvalidYaml("a value runs on in a line that is not indented", row)


def _typed(scalar: str) -> Any:
    """PyYAML follows YAML 1.1, where `no` is false and a date is not text. The host does not."""
    if scalar in _WORDS:
        return _WORDS[scalar]
    if scalar[0].isalpha():
        return scalar
    if _INTEGER.fullmatch(scalar):
        return int(scalar)
    return float(scalar) if _DECIMAL.fullmatch(scalar) else scalar


Entry = YamlKey  # its name in 0.1.0


Document = YamlDocument  # its name in 0.1.0
