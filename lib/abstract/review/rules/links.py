"""Links, and the files that a skill needs."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator

from abstract.errors import UnreadableFile
from abstract.review import named_files
from abstract.review.bundle import Document, line_at
from abstract.review.rule import COMMONMARK, SKILLS, SPECIFICATION, WHOLE, Hit, rule
from abstract.review.subject import Subject
from abstract.text import markdown

_MAX_LINKS = 2000
_NEARBY_LINES, _NEARBY_LENGTH = 30, 3000
_ELSEWHERE = re.compile(r"[A-Za-z][\w+.-]*:|[/~#?]|www\.|[\w.-]+\.(?:com|org|io|dev|net|ai)(?:/|$)")
_FILE = re.compile(r"\.[A-Za-z]\w{0,5}$|/$|^\.\.?/|^(?:references?|scripts|assets|examples)/")
_RELATIVE_LINK = re.compile(r"\]\((?!http|[#/]|mailto)([^\s)#]{1,300})")
_FORMS = {"references/forms.md": "# Forms"}


def _dead(subject: Subject, document: Document) -> Iterator[tuple[markdown.Link, str]]:
    """Each link to a file that is not there, with the path that it leads to."""
    for link in document.outline.links[:_MAX_LINKS]:
        if link.target.startswith(("http:", "https:", "#")) or link.target in subject.named:
            continue
        target = _unquoted(link.target.partition("#")[0].partition("?")[0])
        if _ELSEWHERE.match(target) or not _FILE.search(target) or named_files.PLACEHOLDER.search(link.target):
            continue
        target = target.replace("\\", "/")  # which has its own rule
        path = os.path.normpath(os.path.join(os.path.dirname(document.path), target))
        if subject.bundle.exists(path) or subject.bundle.exists(subject.bundle.path(target)):
            continue
        if target.startswith("../") or not named_files.exists_above(subject, target):
            yield link, path


def _may_hold_dead_links(subject: Subject, document: Document) -> bool:
    """Saves parsing most references."""
    folder = os.path.dirname(document.path)
    targets = set(_RELATIVE_LINK.findall(document.text))
    return not all(subject.bundle.exists(os.path.join(folder, target)) for target in targets if _FILE.search(target))


def _unquoted(target: str) -> str:
    if "%" not in target:
        return target
    from urllib.parse import unquote

    return unquote(target)


def _is_bundled(subject: Subject, link: markdown.Link, path: str) -> bool:
    return subject.has_folder and link.kind != "image" and path.startswith(subject.bundle.root + os.sep)


@rule(
    "broken-anchor",
    "warning",
    summary="A link leads to a heading that does not exist.",
    cure="Point it at the heading's present title.",
    source=COMMONMARK,
    costs={"structure": 0.1, "structural_integrity": 0.05},
    failing="See [forms](#forms).\n## Filling forms",
    passing="See [forms](#filling-forms).\n## Filling forms",
    kinds=SKILLS,
)
def broken_anchor(subject: Subject) -> Iterator[Hit]:
    known: dict[str, set[str]] = {}
    for link in subject.main.outline.links:
        if "#" not in link.target:
            continue
        target, _, anchor = _unquoted(link.target).partition("#")
        if not anchor or (target and (not target.endswith(".md") or _ELSEWHERE.match(target))):
            continue
        document = subject.bundle.read(subject.bundle.path(target)) if target else subject.main
        if not isinstance(document, Document) or re.fullmatch(r"L\d+(?:-L\d+)?|top", anchor):
            continue
        if document.path not in known:
            explicit = re.findall(r"""(?:\b(?:id|name)=["']|\{#)([^"'}\s]+)""", document.text)
            known[document.path] = set(map(_loosely, [*markdown.anchors(document.outline.headings), *explicit]))
        if _loosely(anchor) not in known[document.path]:
            yield Hit(link.line, f"no heading{f' in `{target}`' if target else ''} has the anchor `#{anchor}`")


def _loosely(anchor: str) -> str:
    """Renderers differ on punctuation and emoji, and the model minds neither."""
    return "".join(filter(str.isalnum, anchor.lower()))


@rule(
    "dead-link",
    "warning",
    summary="A link to an image, a link out of the skill or a link in a reference file leads nowhere. Web links are"
    " not followed.",
    cure="Correct the path, or remove the link.",
    source=COMMONMARK,
    costs={"progressive_disclosure": 0.2, "structural_integrity": 0.1},
    failing="See [splitting](../split-pdf/SKILL.md).",
    passing={"SKILL.md": "See [splitting](../split-pdf/SKILL.md).", "../split-pdf/SKILL.md": "# Split"},
)
def dead_link(subject: Subject) -> Iterator[Hit]:
    for link, path in _dead(subject, subject.main):
        # An agent or a command works in the user's project, where its other paths may exist.
        if not _is_bundled(subject, link, path) and (subject.kind == "skill" or link.target.startswith("../")):
            yield _moved(subject, link.target, path, link.line) or Hit(link.line, f"`{link.target}` does not exist")
    for name in sorted(set(subject.bundle.dangling) - set(subject.named)) if subject.bundled else ():
        yield Hit(WHOLE, f"`{name}` is a symbolic link that dangles or loops", subject.bundle.path(name))
    for reference in subject.references:
        if subject.is_template(reference) or not _may_hold_dead_links(subject, reference):
            continue
        if dead := [link for link, _ in _dead(subject, reference)]:
            more = f", nor do {len(dead) - 1} more in this file" if len(dead) > 1 else ""
            scale = 1 - 0.6 / len(dead)
            yield Hit(dead[0].line, f"`{dead[0].target}` does not exist{more}", reference.path, scale=scale)


@rule(
    "missing-file",
    "error",
    summary="A bundled file that the skill links to, or tells the model to read or run, is absent or unreadable. "
    "This is only a warning if the file is in another skill that the text has just named.",
    cure="Add the file, or correct the path.",
    source=SPECIFICATION,
    costs={"progressive_disclosure": 0.5, "dependencies": 0.5, "structure": 0.3, "structural_integrity": 0.35},
    failing={"SKILL.md": "For forms, read `references/form.md`.", **_FORMS},
    passing={"SKILL.md": "For forms, read `references/forms.md`.", **_FORMS},
)
def missing_file(subject: Subject) -> Iterator[Hit]:
    linked = [
        named_files.Mention(link.target, path, link.line)
        for link, path in _dead(subject, subject.main)
        if _is_bundled(subject, link, path)
    ]
    seen = set()
    for written, path, line in (*linked, *named_files.missing(subject)):
        if path not in seen:
            seen.add(path)
            yield _absent(subject, written, path, line)
    for name in subject.named:
        path = subject.bundle.path(name)
        read = subject.bundle.read(path) if name.endswith(".md") or name in subject.bundle.dangling else None
        if isinstance(read, UnreadableFile) and path not in seen:
            line = line_at(subject.main.text, subject.main.text.find(os.path.basename(path)))
            yield Hit(line, read.problem.replace(path, f"`{name}`"), cure=read.cure)


def _absent(subject: Subject, written: str, path: str, line: int) -> Hit:
    """A file of a skill that the text has just named is one that the model can still find."""
    above = "\n".join(subject.main.outline.lines[max(0, line - _NEARBY_LINES) : line])[-_NEARBY_LENGTH:]
    if found := named_files.in_neighbour(subject, written, above):
        cure = f"Write `{found}`, which exists."
        return Hit(line, f"`{written}` is in another skill", severity="warning", cure=cure, edit=(written, found))
    if moved := _moved(subject, written, path, line):
        return moved
    what = "is a link that leads nowhere" if os.path.islink(path) else "does not exist"
    near = _nearest(subject, path)
    edit = (written, near) if near and subject.bundle.path(written) == path else None
    return Hit(line, f"`{written}` {what}", cure=near and f"Write `{near}`, which exists.", edit=edit)


def _moved(subject: Subject, written: str, path: str, line: int) -> Hit | None:
    """The new path is given from the same folder as the old, be that the skill's, its plugin's or its project's."""
    written = written.partition("#")[0]
    own = subject.bundle.root if subject.bundle.path(written) == path else path.removesuffix(written)
    for start in (own, subject.project) if subject.project else (own,):
        was = os.path.normpath(os.path.join(start, written))
        if now := subject.workspace.whereabouts(was, subject.project or subject.bundle.root):
            new = os.path.relpath(now, start).replace(os.sep, "/")
            return Hit(line, f"`{written}` has moved to `{new}`", cure=f"Write `{new}`.", edit=(written, new))
    return None


def _nearest(subject: Subject, path: str) -> str:
    base = os.path.basename(path).lower().replace("_", "-")
    alike = (name for name in subject.bundled if name.rpartition("/")[2].lower().replace("_", "-") == base)
    return next((name for name in alike if subject.bundle.path(name) != path), "")


RULES = (broken_anchor, dead_link, missing_file)
