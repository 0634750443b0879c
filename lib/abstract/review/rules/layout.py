"""Markdown structure."""

from __future__ import annotations

import re
from collections.abc import Iterator

from abstract.review.rule import COMMONMARK, PRACTICES, SKILLS, WHOLE, Hit, rule
from abstract.review.subject import Subject
from abstract.text import markdown

_MAX_LINES_WITHOUT_HEADINGS = 80
_AFTER_A_FOLDER = re.compile(r"\\(?<=[se]\\)")  # most backslashes end a line or escape a letter
_BACKSLASH_PATH = re.compile(
    r"(?<![\w\\/:%$~-])(?:\.\\)?(?:scripts|references?|assets|examples|templates|docs|resources)"
    r"(?:\\[\w.-]{1,100}){1,9}\.[A-Za-z]\w{0,4}\b"
)


@rule(
    "unclosed-fence",
    "warning",
    summary="A code block never ends, so the instructions after it read as code.",
    cure="Close it with a line of as many backticks; a block that holds other blocks needs more backticks than they.",
    source=COMMONMARK,
    costs={"structure": 0.4, "structural_integrity": 0.15},
    failing="```bash\nqpdf --check a.pdf\n\nThen merge.",
    passing="```bash\nqpdf --check a.pdf\n```\n\nThen merge.",
)
def unclosed_fence(subject: Subject) -> Iterator[Hit]:
    suspects = (reference for reference in subject.references if reference.text.count("```") % 2)
    for document in (subject.main, *suspects):
        for fence in document.outline.fences:
            if not fence.closed:
                scale = 1 if document is subject.main else 0.3
                yield Hit(fence.start, "this code block is never closed", document.path, scale=scale)


@rule(
    "heading-skip",
    "note",
    summary="A heading is more than one level below the one before it.",
    cure="Go down one level at a time.",
    source=COMMONMARK,
    costs={"structure": 0.1, "content_organization": 0.04},
    failing="# Merge PDFs\n### Steps",
    passing="# Merge PDFs\n## Steps",
)
def heading_skip(subject: Subject) -> Iterator[Hit]:
    headings = subject.main.outline.headings
    for before, heading in zip(headings, headings[1:]):
        if heading.level > before.level + 1:
            yield Hit(heading.line, f"a level {heading.level} heading follows a level {before.level} one")


@rule(
    "no-sections",
    "note",
    summary=f"The body runs for over {_MAX_LINES_WITHOUT_HEADINGS} lines before its first heading or section tag.",
    cure="Give each task or stage a heading.",
    source=PRACTICES,
    costs={"structure": 0.3, "content_organization": 0.12},
    failing="Step {n}. ×100",
    passing="## Prepare\nStep {n}. ×50\n## Merge\nStep {n}. ×50",
    kinds=SKILLS,
)
def no_sections(subject: Subject) -> Iterator[Hit]:
    start, parsed = subject.header.body_line, subject.main.outline
    lines = (parsed.headings[0].line - start) if parsed.headings else subject.body_lines
    if lines > _MAX_LINES_WITHOUT_HEADINGS and not re.search(r"\n</\w+>", subject.main.prose):
        yield Hit(WHOLE, f"{lines:,} lines have no heading")


@rule(
    "backslash-path",
    "warning",
    summary="A path into the skill uses backslashes, which work only on Windows. PowerShell and cmd blocks may.",
    cure="Use forward slashes, which work everywhere.",
    source=PRACTICES,
    costs={"anti_patterns": 0.3, "structural_integrity": 0.1},
    failing="Run `python scripts\\merge.py`.",
    passing="Run `python scripts/merge.py`.",
)
def backslash_path(subject: Subject) -> Iterator[Hit]:
    parsed = subject.main.outline
    for row in markdown.rows_with(subject.main.text, "\\"):
        number, line = row + 1, parsed.lines[row]
        if number >= parsed.body_line and (matches := backslash_paths(line)):
            windows = (fence for fence in parsed.fences if fence.language in markdown.WINDOWS_SHELLS)
            if not any(fence.start < number < fence.end for fence in windows):
                yield Hit(number, f"`{matches[0][0]}` works only on Windows")


def backslash_paths(line: str) -> list[re.Match[str]]:
    """The paths to fix in a line. One that speaks of Windows, or gives the other form too, means them."""
    if not _AFTER_A_FOLDER.search(line) or "windows" in line.lower():
        return []
    return [match for match in _BACKSLASH_PATH.finditer(line) if match[0].replace("\\", "/") not in line]


RULES = (unclosed_fence, heading_skip, no_sections, backslash_path)
