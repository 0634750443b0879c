"""Which fix answers which finding. A fix returns new texts and writes nothing."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from abstract import files
from abstract.errors import UnreadableFile
from abstract.quality import details, fixable, header, moving, structure
from abstract.review import replacing
from abstract.review.bundle import Bundle
from abstract.review.finding import Finding
from abstract.review.rules import size
from abstract.review.rules.layout import backslash_paths
from abstract.skill import generated
from abstract.skill.discovery import Component
from abstract.skill.walk import SKILL_FILE
from abstract.text import markdown

Texts = Mapping[Path, str]

_BREAKAGES = ("dead-link", "broken-anchor", "missing-file", "stale-path", "missing-task", "wrong-flag", "broken-call")
# The right name lets a skill use a tool that it could not, which is for a person to allow.
_GRANTING = ("unknown-tool",)


class Revision(NamedTuple):
    """A component as it would be, with `texts` in place of the files on disk."""

    component: Component
    texts: Texts

    def read(self, path: Path) -> str | None:
        try:
            return files.unix_newlines(self.texts[path]) if path in self.texts else files.read_text(path)
        except UnreadableFile:
            return None


class Fix(NamedTuple):
    title: str
    rules: tuple[str, ...]  # with none, it is for any finding that holds its own replacement
    make: Callable[[Revision, list[Finding]], Texts]
    essential: bool = False  # made whatever the score, since other tools cannot read the skill without it
    heeds: tuple[str, ...] = ()  # rules whose findings it is also given, though they do not call for it

    def findings_in(self, findings: list[Finding]) -> list[Finding]:
        """Those that call for this fix."""
        if self.rules:
            return [finding for finding in findings if finding.rule in self.rules]
        return [finding for finding in findings if finding.edit and finding.rule not in _GRANTING]

    def texts(self, draft: Revision, findings: list[Finding]) -> Texts:
        """The files that it would change, given all of a review's findings."""
        own = self.findings_in(findings)
        return self.make(draft, own + [each for each in findings if each.rule in self.heeds]) if own else {}


def replaced(draft: Revision, findings: Iterable[Finding]) -> Texts:
    """Make the findings' own replacements. The longest goes first, since a shorter one may lie within it."""
    texts: dict[Path, str] = {}
    for finding in sorted(findings, key=lambda each: -len(each.edit[0]) if each.edit else 0):
        path = Path(finding.file)
        if (text := texts.get(path) or draft.read(path)) and (new := replacing.applied(text, finding)) != text:
            texts[path] = new
    return texts


def _each_file(fix: Callable[[str], str]) -> Callable[[Revision, list[Finding]], Texts]:
    def make(draft: Revision, findings: list[Finding]) -> Texts:
        texts = {Path(finding.file): draft.read(Path(finding.file)) for finding in findings}
        return {path: fixed for path, text in texts.items() if text and (fixed := fix(text)) != text}

    return make


def _each_whole_file(fix: Callable[[str], str]) -> Callable[[Revision, list[Finding]], Texts]:
    """A template lacks the headings that its generator adds, so its outline cannot be judged."""
    make = _each_file(fix)
    return lambda draft, findings: make(draft, [f for f in findings if generated.output_name(f.file) == f.file])


def _forward_slashes(draft: Revision, findings: list[Finding]) -> Texts:
    lines = (draft.read(draft.component.path) or "").split("\n")
    for row in (finding.line - 1 for finding in findings if finding.line <= len(lines)):
        for match in backslash_paths(lines[row]):
            lines[row] = lines[row][: match.start()] + match[0].replace("\\", "/") + lines[row][match.end() :]
    return {draft.component.path: "\n".join(lines)}


def _move_details(draft: Revision, findings: list[Finding]) -> Texts:
    root, path = draft.component.root, draft.component.path
    folder = root / moving.FOLDER
    # A linked SKILL.md is also read from another folder, where the new files would be missing.
    if path.name != SKILL_FILE or path.is_symlink() or folder.is_symlink() or folder.is_file():
        return {}
    names = Bundle(os.fspath(root), draft.texts).names
    texts = {name: text for name in names if name.endswith(".md") and (text := draft.read(root / name))}
    if SKILL_FILE not in texts:
        return {}
    too_long = any(finding.rule == "long-body" for finding in findings)
    limit = size.MAX_LINES if too_long else size.MAX_LINES_WITHOUT_REFERENCES
    # Moved, a broken link would be out of sight, and the applier would take it for a new one.
    pinned = {finding.line for finding in findings if finding.rule in _BREAKAGES and finding.file == str(path)}
    sections = details.to_move(markdown.parse(texts[SKILL_FILE]), limit, pinned=pinned)
    return {root / name: text for name, text in moving.moved(texts, sections, names).items()} if sections else {}


# A round makes the first stage that gains, so a test that the second breaks does not cost the first.
STAGES = (
    (
        Fix("Repair the frontmatter", fixable.FRONTMATTER, _each_file(header.repaired), essential=True),
        Fix("Correct paths, names and placeholders", (), replaced),
        Fix("Fix heading levels", fixable.HEADINGS, _each_whole_file(structure.with_even_headings)),
        Fix("Use forward slashes in paths", fixable.SLASHES, _forward_slashes),
    ),
    (
        Fix("Move detail into references/", fixable.LENGTH, _move_details, heeds=_BREAKAGES),
        Fix("Add a contents list", fixable.CONTENTS, _each_whole_file(structure.with_contents)),
    ),
)


Draft = Revision  # its name in 0.1.0
