"""Whether a file is generated, and from what."""

from __future__ import annotations

import os
import re
from pathlib import Path
from typing import NamedTuple

from abstract import files, paths
from abstract.errors import UnreadableFile
from abstract.text import markdown

_TEMPLATES = (".tmpl", ".template", ".tpl", ".j2", ".jinja", ".jinja2", ".hbs", ".mustache", ".ejs", ".erb", ".in")
_OPENING_LINES = 5  # further down, such words are about the files that the skill works on
_COMMENT = re.compile(r"<!--(.{1,600}?)-->", re.DOTALL)
_GENERATED = re.compile(r"generated\b", re.IGNORECASE)
_SAYS_SO = re.compile(
    r"\W*(?:(?:this )?(?:file|skill|agent|command|code) (?:is |was |has been )?)?"
    r"(?:auto(?:matically)?[- ]?)?generated\b",
    re.IGNORECASE,
)
_HANDS_OFF = re.compile(r"(?:do not|don['’]t|never) (?:\w+[ -])?(?:edit|modify)|overwritten|@generated", re.IGNORECASE)
_WELCOMES_EDITS = re.compile(r"customi[sz]e|feel free|safe to edit|edit (?:it )?(?:freely|as needed)", re.IGNORECASE)
_A_PART = re.compile(r"\b(?:begin|start|end|section|block|toc|table)\b", re.IGNORECASE)
_PATH = re.compile(r"[\w.@/-]*\w\.[A-Za-z]\w*")


class Provenance(NamedTuple):
    name: str  # of the source or the generator; "" if the file does not say
    template: Path | None  # the text to edit, if it is here


def origin(path: Path) -> Provenance | None:
    real = Path(os.path.realpath(path))
    if not os.path.isfile(real) or output_name(real.name) != real.name:
        return None
    for twin in (real.with_name(real.name + suffix) for suffix in _TEMPLATES):
        if os.path.isfile(twin):
            return Provenance(twin.name, twin)
    try:
        mark = _mark(files.read_text(real), real.suffix.lower() == ".md")
    except UnreadableFile:
        return None
    if not mark:
        return None
    names = [name for name in _PATH.findall(mark) if name != real.name]
    templates = (Provenance(name, found) for name in names if (found := _template(real, name)))
    return next(templates, Provenance(next(iter(names), ""), None))


def has_template(path: Path) -> bool:
    return bool((made := origin(path)) and made.template)


def output_name(name: str) -> str:
    """`SKILL.md` for `SKILL.md.tmpl`; any other name as it is."""
    stem, suffix = os.path.splitext(name)
    return stem if suffix in _TEMPLATES and os.path.splitext(stem)[1] else name


def _mark(text: str, is_markdown: bool) -> str:
    """The words by which a file says, at its top, that all of it is generated."""
    if not _GENERATED.search(text):
        return ""
    header, body = re.fullmatch(r"(?s)(\s*---\n.*?\n---[ \t]*\n)?(.*)", text).groups("")  # type: ignore[union-attr]
    if declared := re.search(r"(?im)^\s*(?:auto[-_]?)?generated(?:: *true\b|[-_]from:.*)", header):
        return declared[0]
    lines = [line for line in body[:4000].split("\n") if line.strip()]
    opening = lines[: min([_OPENING_LINES, *(fence.start - 1 for fence in markdown.fences(lines))])]
    top, reach = "\n".join(lines), len("\n".join(opening))
    comments = [found[1] for found in _COMMENT.finditer(top) if found.start() < reach]
    comments.append(" ".join(line for line in header.split("\n") if line.startswith("#")))
    if not is_markdown:
        comments.append(" ".join(line for line in opening if re.match(r"#(?!!)|//|/?\s?\*|--", line)))
    for comment in comments:
        says_so = _SAYS_SO.match(comment) and not _WELCOMES_EDITS.search(comment)
        if (says_so or (_GENERATED.search(comment) and _HANDS_OFF.search(comment))) and not _A_PART.search(comment):
            return comment
    return next((line for line in opening if _SAYS_SO.match(line) and _HANDS_OFF.search(line)), "")


def _template(output: Path, name: str) -> Path | None:
    """Only text of the same kind, in the same repository: a mark must not lead an edit to just any file."""
    top = paths.repository_root(output) or paths.project_dir(output.parent)
    if name.endswith(_TEMPLATES) or Path(name).suffix == output.suffix == ".md":
        for folder in (folder for folder in output.parents if folder.is_relative_to(top)):
            found = Path(os.path.realpath(folder / name))
            if found != output and found.is_relative_to(top) and os.path.isfile(found):
                return found
    return None
