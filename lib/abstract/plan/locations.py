"""Read the `File` field in the many ways that people write it."""

from __future__ import annotations

import re
from typing import NamedTuple

from abstract.plan import escaping
from abstract.plan.model import Location

_LONGEST = 5000
_LINES = re.compile(
    r"(?::\s?L?|#L|,?\s\(?lines?\s)([0-9]{1,9})(?:\s?[-:–—~]\s?L?([0-9]{1,9}))?\)?(?P<more>(?:,\s?[\d–—:-]{1,20})*)",
    re.IGNORECASE,
)
_NEW = re.compile(r"^new(?: file)?:?\s|\s?[(（](?:new|create|新建|新)(?: file|文件)?[)）]", re.IGNORECASE)
_AT_THE_END = re.compile(r"[(（]?(?:append|(?:at )?(?:the )?end(?: of (?:the )?file)?)[)）]?", re.IGNORECASE)
_FILE_NAME = re.compile(r"[\w-]\.[A-Za-z]\w{0,9}\b|\w/")
_BARE_PATH = re.compile(r"[^\s:,;`]+")
_SPACED_PATH = re.compile(r"[^\s:,;`/]*/[^:,;`(.]+\.\w{1,9}(?=$|[:\s])")


class FileField(NamedTuple):
    location: Location | None
    new_file: bool = False
    remark: str = ""  # words after the location, which may say where the text goes
    why_not: str = ""
    malformed: bool = False


def read(value: str) -> FileField:
    if not value or len(value) > _LONGEST:
        return FileField(None, why_not="it names no file")
    quoted = re.search("`([^`]+)`", value)
    outside = value.replace(quoted[0], "``", 1) if quoted else value
    new_file = bool(_NEW.search(outside))
    outside = _NEW.sub("", outside).strip()
    if quoted:
        numbers = re.search(r":\s?L?\d|#L\d", quoted[1])
        path = quoted[1][: numbers.start()] if numbers else quoted[1]
        rest = quoted[1][len(path) :] + outside.partition("``")[2]
    else:
        bare = _SPACED_PATH.match(outside) or _BARE_PATH.match(outside)
        path = re.sub(r"#L\d.*", "", bare[0]) if bare else ""
        rest = outside[len(path) :]
        if not path or (not re.search(r"[./\\]", path) and rest[:1] == " "):
            return FileField(None, why_not="its File is a description, not a path")
    return _with_lines(escaping.decode(path), rest, new_file)


def _with_lines(path: str, rest: str, new_file: bool) -> FileField:
    location, lines = Location(path), _LINES.match(rest)
    if lines:
        location, rest = Location(path, int(lines[1]), int(lines[2] or lines[1])), rest[lines.end() :]
    remark = rest.strip()
    field = FileField(location, new_file, "" if _AT_THE_END.fullmatch(remark) else remark)
    if _FILE_NAME.search(remark):
        return field._replace(why_not="it is about several files")
    if path.endswith(("/", "\\")):
        return field._replace(why_not="its File is a folder")
    if lines and lines["more"]:
        return field._replace(why_not="it is about several places in the file")
    backwards = lines and not 1 <= int(lines[1]) <= int(lines[2] or lines[1])
    if backwards or rest.startswith(":"):
        return field._replace(location=Location(path), malformed=True)
    return field
