"""The name."""

from __future__ import annotations

import re
from collections.abc import Iterator

from abstract.review.rule import CHOSEN, HOST, PRACTICES, SKILLS, SPECIFICATION, Hit, header, rule
from abstract.review.rules.loading import keys_lost
from abstract.review.subject import Subject
from abstract.text.vocabulary import word_set

_FORM = re.compile(r"[^\W_]+(?:-[^\W_]+)*")
_MAX_LENGTH = 64
_VAGUE = word_set("my the new skill skills helper helpers util utils tool tools misc stuff untitled temp tmp")
_GOOD = header("name: merge-pdf")


@rule(
    "name-missing",
    "note",
    summary="There is no `name`. A plugin's skill then has no short `/name`; an agent outside a plugin is dropped.",
    cure="Add `name:`.",
    source=HOST,
    costs={"name": 0.5, "structural_integrity": 0.05},
    failing=header("description: Merges PDF files."),
    passing=_GOOD,
    kinds=CHOSEN,
    portable="error",
)
def name_missing(subject: Subject) -> Iterator[Hit]:
    if subject.header.text("name") or keys_lost(subject):
        return
    cure = f"Add `name: {subject.stem}`."
    if subject.kind == "agent" and not subject.component.plugin:
        yield Hit(1, "there is no `name`, so Claude Code drops the agent", severity="error", cure=cure, scale=2)
    else:
        yield Hit(1, "there is no `name`", cure=cure)


@rule(
    "name-format",
    "warning",
    summary="The name is not lower-case words joined by single hyphens, in at most 64 characters.",
    cure="Use lower-case letters, digits and hyphens.",
    source=SPECIFICATION,
    costs={"name": 0.5, "structural_integrity": 0.08},
    failing=header("name: Merge PDF"),
    passing=_GOOD,
    kinds=CHOSEN,
    portable="error",
)
def name_format(subject: Subject) -> Iterator[Hit]:
    name = subject.header.text("name")
    if len(name) > _MAX_LENGTH:
        yield Hit(
            subject.line_of("name"), f"the name has {len(name)} characters, over {_MAX_LENGTH}", cure="Shorten it."
        )
    elif name and not _well_formed(name):
        yield Hit(subject.line_of("name"), f"the name `{name}` is not lower-case words joined by hyphens")


@rule(
    "name-mismatch",
    "note",
    summary="The name differs from the folder's. Claude Code goes by the folder and treats the name as an alias.",
    cure="Rename one to match the other.",
    source=SPECIFICATION,
    costs={"name": 0.3, "structural_integrity": 0.04},
    failing=header("name: pdf-merger"),
    passing=_GOOD,
    kinds=SKILLS,
    portable="error",
)
def name_mismatch(subject: Subject) -> Iterator[Hit]:
    name = subject.header.text("name")
    if _well_formed(name) and name != subject.stem:
        yield Hit(subject.line_of("name"), f"the name is `{name}`, but the folder is `{subject.stem}`")


@rule(
    "name-vague",
    "note",
    summary="The name could belong to any skill.",
    cure="Name the task or its subject.",
    source=PRACTICES,
    costs={"name": 0.5, "description_quality": 0.08},
    failing=header("name: my-helper"),
    passing=_GOOD,
)
def name_vague(subject: Subject) -> Iterator[Hit]:
    name = subject.header.text("name") or subject.stem
    words = re.findall(r"[^\W\d_]+", name.lower())
    if words and _VAGUE.issuperset(words):
        yield Hit(subject.line_of("name"), f"the name `{name}` does not say what it is for")


def _well_formed(name: str) -> bool:
    return len(name) <= _MAX_LENGTH and name == name.lower() and bool(_FORM.fullmatch(name))


RULES = (name_missing, name_format, name_mismatch, name_vague)
