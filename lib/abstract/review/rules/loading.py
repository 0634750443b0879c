"""Whether the host loads the file, and reads its frontmatter as meant."""

from __future__ import annotations

import os
from collections.abc import Iterator

from abstract.review import graph, score
from abstract.review.rule import HOST, INVOKED, SKILLS, SPECIFICATION, Hit, header, rule
from abstract.review.subject import MAX_BYTES, Subject
from abstract.skill import strays

_GOOD = header("name: merge-pdf", "description: Merges PDF files. Use when asked to combine PDFs.")
_UNLISTED = {"description": 1, "structure": 0.5, "description_quality": 1, "structural_integrity": 0.5}
_NO_KEYS = {"description": 1, "name": 1, "structure": 1, "description_quality": 1, "structural_integrity": 0.7}


def _problems(subject: Subject, *kinds: str) -> Iterator[Hit]:
    return (Hit(problem.line, problem.message) for problem in subject.header.problems if problem.kind in kinds)


def is_stray(subject: Subject) -> bool:
    return subject.component.misplaced in (strays.LOOSE_FILE, strays.NO_SKILL_FILE)


def keys_lost(subject: Subject) -> bool:
    """Whether the host reads no keys at all, which one finding already says."""
    return not subject.header.values and bool(subject.header.problems)


@rule(
    "unreadable-file",
    "error",
    summary="The file is binary, has over a million bytes, lacks read permission, or is a link that leads nowhere.",
    cure="Replace it with the text that was meant.",
    source=HOST,
    costs=dict.fromkeys([*score.CRITERIA, *score.DIMENSIONS], 1),
    failing="PK␀␀␀␀",
    passing=_GOOD,
)
def unreadable_file(subject: Subject) -> Iterator[Hit]:
    error = subject.unreadable
    if error and error.cause == "too-large":
        message = f"the file has {os.path.getsize(subject.path):,} bytes, and Claude Code skips one over {MAX_BYTES:,}"
        yield Hit(1, message, cure="Keep the instructions here, and move the rest into other files.")
    elif error:
        yield Hit(1, error.problem.replace(subject.path, os.path.basename(subject.path)), cure=error.cure)


@rule(
    "wrong-encoding",
    "warning",
    summary="The file is not saved as UTF-8. In Latin-1, accented letters are garbled. In UTF-16, or with lines "
    "that end in a lone CR, the host reads no frontmatter, which is an error.",
    cure="Save it as UTF-8.",
    source=HOST,
    costs={"structure": 0.5, "structural_integrity": 0.3},
    failing={"SKILL.md (saved as latin-1)": "Merge the résumés."},
    passing="Merge the résumés.",
)
def wrong_encoding(subject: Subject) -> Iterator[Hit]:
    if subject.main.encoding.startswith("utf-16"):
        yield Hit(1, "the file is UTF-16, which Claude Code reads as UTF-8, finding no frontmatter", severity="error")
    elif subject.main.has_old_mac_newlines:
        message = "its lines end in a lone CR, so Claude Code finds no frontmatter"
        yield Hit(1, message, severity="error", cure="Save it with LF or CRLF line endings.")
    for document in (subject.main, *subject.references):
        if document.fault:
            message = "this is not UTF-8 (Latin-1, perhaps), so the model sees its accented letters as garbage"
            yield Hit(document.fault.line, message, document.path)


@rule(
    "misplaced-skill",
    "error",
    summary="The host never finds the skill, because it is a loose file in `skills/`, its folder has no file called"
    " `SKILL.md`, or its folder is nested too deep.",
    cure="Keep each skill at `skills/<name>/SKILL.md`; a plugin may instead list its folder in `plugin.json`.",
    source=HOST,
    costs={"structure": 1, "name": 1, "description": 0.5, "structural_integrity": 0.8},
    failing={"skill.md": _GOOD},
    passing=_GOOD,
    kinds=SKILLS,
)
def misplaced_skill(subject: Subject) -> Iterator[Hit]:
    if subject.component.misplaced == "file-name":
        message = f"`{os.path.basename(subject.path)}` is not listed where file names are case-sensitive"
        yield Hit(1, message, cure="Rename it to `SKILL.md`.")
    elif is_stray(subject):
        loose, file = subject.component.misplaced == strays.LOOSE_FILE, os.path.basename(subject.path)
        what = f"`{file}` is a loose file in `skills/`" if loose else f"`{subject.stem}/` has no `SKILL.md`"
        callers = graph.named(subject.workspace.callers(subject.component))
        cure = (
            f"Write `{subject.stem}/SKILL.md`" if subject.unreadable else f"Move `{file}` to `{subject.stem}/SKILL.md`"
        )
        cure += "" if subject.description else ", starting with a `name:` and a `description:` between `---` lines"
        cure += (
            ", and correct the paths that lead to it." if callers else ". If it is no skill, move it out of `skills/`."
        )
        message = f"{what}, so Claude Code has no such skill" + f", though it is used by {callers}" * bool(callers)
        yield Hit(1, message, cure=cure)
    elif subject.component.misplaced:
        yield Hit(1, "the skill is two folders below `skills/`, where Claude Code does not look")


@rule(
    "frontmatter-missing",
    "error",
    summary="The host finds no frontmatter. A command needs none, so it gets `description-missing` instead.",
    cure="Start the file with `---`, then `name:` and `description:`, then `---`.",
    source=HOST,
    costs=_NO_KEYS,
    failing="# Merge PDFs\n" + _GOOD,
    passing=_GOOD + "\n# Merge PDFs",
)
def frontmatter_missing(subject: Subject) -> Iterator[Hit]:
    is_said = subject.kind == "command" or is_stray(subject)
    yield from _problems(subject, "misplaced", "unclosed", "" if is_said else "missing")


@rule(
    "frontmatter-dropped",
    "error",
    summary="The host cannot read the frontmatter and ignores every key, `disable-model-invocation` included.",
    cure="Put the value in quotes, or write `key: >` and indent each of its lines.",
    source=HOST,
    costs=_NO_KEYS,
    failing=header("description: Merges PDF files.", "Use when asked to combine PDFs."),
    passing=header("description: Merges PDF files.", "  Use when asked to combine PDFs."),
)
def frontmatter_dropped(subject: Subject) -> Iterator[Hit]:
    yield from _problems(subject, "dropped")
    for hit in _problems(subject, "too-complex"):
        yield hit._replace(cure="Write the keys out as plain `key: value` lines.")


@rule(
    "invalid-yaml",
    "warning",
    summary="The frontmatter is invalid YAML that Claude Code forgives and other tools refuse. "
    "In `argument-hint`, which only Claude Code reads, this is a note.",
    cure="Put the value in quotes, and indent with spaces.",
    source=SPECIFICATION,
    costs={"structure": 0.2, "structural_integrity": 0.1},
    failing=header("description: Merges PDF files. Use when: combining PDFs"),
    passing=header('description: "Merges PDF files. Use when: combining PDFs"'),
    portable="error",
)
def invalid_yaml(subject: Subject) -> Iterator[Hit]:
    for hit in _problems(subject, "lenient"):
        yield hit._replace(severity="note") if hit.line == subject.line_of("argument-hint") else hit


@rule(
    "description-cut",
    "error",
    summary="The host cuts the description short, at ` #` or at `---`.",
    cure="Put the value in quotes.",
    source=HOST,
    costs={"description": 0.6, "description_quality": 0.6},
    failing=header("description: Fixes issue #12. Use when the merge fails."),
    passing=header('description: "Fixes issue #12. Use when the merge fails."'),
)
def description_cut(subject: Subject) -> Iterator[Hit]:
    yield from _problems(subject, "cut-at-comment")
    for hit in _problems(subject, "cut-at-dashes"):
        yield hit._replace(cure="Use another separator: quotes do not protect three dashes.")


@rule(
    "description-missing",
    "error",
    summary="There is no description to choose it by. For a command, which can still be typed, this is a warning.",
    cure="Add `description:` with what it does and when to use it.",
    source=HOST,
    costs=_UNLISTED,
    failing=header("name: merge-pdf"),
    passing=_GOOD,
)
def description_missing(subject: Subject) -> Iterator[Hit]:
    bare_command = subject.kind == "command" and any(_problems(subject, "missing"))
    if subject.description or (keys_lost(subject) and not bare_command):
        return
    if subject.kind not in INVOKED:
        effect = "the model cannot tell what it is for" if subject.component.plugin else "Claude Code drops the agent"
    elif subject.component.plugin and not subject.header.text("when_to_use"):
        effect = "it is left out of the model's listing"
    else:
        effect = "the listing shows its first line instead"
    hit = next(_problems(subject, "description-not-text"), None)
    works = subject.kind == "command" or not subject.model_invoked or subject.header.text("when_to_use")
    default = Hit(subject.line_of("description"), f"there is no description, so {effect}")
    yield hit or default._replace(severity="warning" if works else "")


RULES = (
    unreadable_file,
    wrong_encoding,
    misplaced_skill,
    frontmatter_missing,
    frontmatter_dropped,
    invalid_yaml,
    description_cut,
    description_missing,
)
