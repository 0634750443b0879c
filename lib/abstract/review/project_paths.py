"""The paths into its own project that a text names, and that strong evidence shows to be stale."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from abstract.review import passages
from abstract.review.bundle import Document, line_at
from abstract.review.named_files import PLACEHOLDER
from abstract.review.repository import ProjectFiles
from abstract.review.subject import Subject
from abstract.text import fencing
from abstract.text.shell import SCRIPT

_TAIL = re.compile(r"[/.](?:(?<=/)|md|sh|py|mjs)\S{0,400}")  # far quicker to find than where a path starts
_PATH = re.compile(
    r"(?:(?<![\w./~$}>\]*@:\\-])(?:\./|@)?|(?<=PROJECT_DIR/)|(?<=PROJECT_DIR[}\"]/))"
    r"(\.?\w[\w.-]{0,80}(?:(?:/[\w.-]{1,100}){1,12}/?|\.(?:md|sh|py|mjs)))(?![\w/{<$*\[-]|\.[\w{<*])",
    re.ASCII,
)
_FROM_THE_TOP = r"(?:\./|\$\{?CLAUDE_PROJECT_DIR\}?\"?/)"
_INTERPRETER = r"(?:python3?|node|bash|sh|zsh|tsx|ts-node|bun|(?:bun|deno|uv) run|ruby|Rscript|source)"
_INTERPRETED = re.compile(rf"(?:^|[\s`(;&|]){_INTERPRETER}(?: --?[\w-]+)* \"?{_FROM_THE_TOP}?$")
_DIRECTLY = re.compile(rf"(?:^\s*(?:\$ )?\"?{_FROM_THE_TOP}|(?:&& |[Rr]un:? `|!`)\"?{_FROM_THE_TOP}?)$")
_ENTERED = re.compile(rf"(?:^|[\s`(;&|])cd \"?{_FROM_THE_TOP}?$")
_READ = re.compile(r"(?i)(?:\b(?:read|load|follow|consult|cat)\b:?(?: [\w-]+){0,4}:? [`*\"\[]{0,3}(?:\./)?|@)$")
_MAKES = re.compile(
    r"(?i)\b(?:creat|writ|sav|generat|regenerat|output|produc|append|stor|emit|scaffold|add(?!.* (?:to|in) \W*$)"
    r"|put|plac|(?:log|record)(?!\W*:)|export|render|copy|cp|mv|mkdir|touch|tee|rm|delet|remov|ignor|exclud|like)"
    r"(?:e|es|s|ed|ing|ten)?\b"
    r"|(?:>|→|-o|--out\S*) [`\"]?$|作成|生成|出力|保存"
)
_CREATES = re.compile(r"(?i)\b(?:(?:creat|writ|sav|generat|produc)es?|outputs?|mkdir)\b|(?<!-)> $")
_FROM = re.compile(r"\bfrom\b(?!.*\b(?:to|into|at|as|under)\b)")
_PARTICULAR_FILE = re.compile(r"(?!\.github).*/(?!index\.|main\.)[\w.-]+\.\w+")  # not one that any project has
_OUTPUTS = re.compile(r"(?i)\b(?:outputs?|artifacts?|artefacts?|deliverables?|produces|creates|generated)\b")
_CLAUDE_FOLDERS = tuple(f".claude/{name}/" for name in ("skills", "agents", "commands", "hooks", "scripts", "rules"))
_MAX_PATHS = 1000
_BRIEF = 100  # lines


class StalePath(NamedTuple):
    written: str
    line: int
    use: str  # run, entered, read or named
    was: str  # the path that git tracked, or ""
    now: str  # where it is, from the top of the repository, or ""


def stale(subject: Subject, document: Document) -> Iterator[StalePath]:
    """Each absent path once, at its most telling mention."""
    project = subject.workspace.files_of(subject.project)
    for path, places in _absent(subject, document, project).items():
        leads = [passages.before(document.text, at) for at in places]
        if any(_is_output(_MAKES, lead) and not _use(lead, path) for lead in leads):
            continue
        lines = [line_at(document.text, at) for at in places]
        uses = [
            (_use(lead, path) or "named", line)
            for lead, line in zip(leads, lines)
            if _is_a_reference(document, line, lead, path)
        ]
        if uses and not any(passages.is_in_doubt(document, line) for line in lines):
            use, line = min(uses, key=lambda pair: pair[0] == "named")
            found = _on_evidence(subject, project, StalePath(path, line, use, "", ""), document.text)
            if found and (found.was or is_about_the_project(subject, document)):
                yield found


def is_about_the_project(subject: Subject, document: Document) -> bool:
    """A long text that names no file of the project is a handbook, whose commands are for any project."""
    if len(document.outline.lines) <= _BRIEF:
        return True
    project = subject.workspace.files_of(subject.project)
    files = (path for path in _places(document) if _PARTICULAR_FILE.fullmatch(path))
    others = (path for path in files if not subject.bundle.exists(subject.bundle.path(path)))
    return any(project.once_ending_in(path) or project.ending_in(path) for path in others)


def _places(document: Document) -> dict[str, list[int]]:
    text, places = document.text, dict[str, list[int]]()
    for tail in islice(_TAIL.finditer(text, document.body_offset), _MAX_PATHS):
        near = max(0, tail.start() - 100)
        start = max(near, text.rfind(" ", near, tail.start()), text.rfind("\n", near, tail.start()))
        for match in _PATH.finditer(text, start, tail.end()) if not tail[0].startswith("//") else ():
            places.setdefault(match[1].rstrip("./"), []).append(match.start(1))
    return places


def _absent(subject: Subject, document: Document, project: ProjectFiles) -> dict[str, list[int]]:
    """Those for which there may be evidence. They are looked up first, since the tests of wording cost far more."""
    top = subject.bundle.tree.listing(subject.project)
    if not project.has_git and not any(f"{name}/" in document.text for name in top.folders):
        return {}
    bases = {subject.project, project.root, subject.bundle.root, os.path.dirname(document.path)}
    return {
        path: found
        for path, found in _places(document).items()
        if (
            SCRIPT.search(path)
            or path.startswith(_CLAUDE_FOLDERS)
            or path.endswith("/SKILL.md")
            or project.once_ending_in(path)
        )
        and not any(subject.bundle.exists(f"{base}/{path}") for base in bases)
        and not PLACEHOLDER.search(path)
    }


def _is_a_reference(document: Document, line: int, lead: str, path: str) -> bool:
    """A block with no language is as often sample output as commands, and a list of outputs need not exist yet."""
    fence = fencing.around(document.outline.fences, line)
    if fence and not fence.language and not _use(lead, path):
        return False
    if not _use(lead, path) and _OUTPUTS.search(passages.title_over(document, line)):
        return False
    return passages.is_live(document, line) and not passages.illustrates(lead) and not passages.denies(lead)


def _use(lead: str, path: str) -> str:
    if SCRIPT.search(path) and (_INTERPRETED.search(lead) or _DIRECTLY.search(lead)):
        return "run"
    if _ENTERED.search(lead):
        return "entered"
    return "read" if _READ.search(lead) else ""


def _on_evidence(subject: Subject, project: ProjectFiles, found: StalePath, text: str) -> StalePath | None:
    path, is_file = found.written, "." in found.written.rpartition("/")[2][1:]
    if "/" not in path and found.use == "named":
        return None
    elsewhere, once = project.ending_in(path), project.once_ending_in(path)
    from_top = os.path.relpath(f"{subject.project}/{path}", project.root).replace(os.sep, "/")
    # On most laptops a path works in any case, so the text and git may never have agreed.
    was = from_top if from_top in once else next((each for each in once if each.lower() == from_top.lower()), "")
    if was != from_top and was and subject.bundle.exists(f"{project.root}/{was}"):
        return None
    # It may also start in a package's folder. With a line number, it is more often from a sample of output.
    is_unmistakable = is_file and path.count("/") > 1 and len(once) == 1 and f"{path}:" not in text
    if not was and once and "/" in path and (is_unmistakable or (SCRIPT.search(path) and found.use != "named")):
        was = once[0]
    if elsewhere:
        # In a monorepo it may start in any package. It is stale only if it moved to one that the text never names.
        is_lost = was.lower() == from_top.lower() and len(elsewhere) == 1 and "/" in path
        if not is_lost or elsewhere[0].removesuffix(f"/{path}").rpartition("/")[2] in text:
            return None
        if project.moved_to(was) != elsewhere[0]:
            return None
    if not (was or _is_surely_needed(subject, found, is_file, text)) or project.is_unseen(was or from_top):
        return None
    if not SCRIPT.search(path) and _is_made_by_another(subject, path):
        return None
    now = was and project.moved_to(was)
    # A folder that merely emptied is made again by whatever writes there.
    return (
        found._replace(was=was, now=now)
        if now or is_file or (found.use == "entered" and "git clone" not in text)
        else None
    )


def _is_made_by_another(subject: Subject, path: str) -> bool:
    """A working file that one skill writes and others read comes and goes, as does a tool's in its hidden folder."""
    if path[0] == "." and "/" in path and not path.startswith((".claude/", ".github/")):
        return True
    text = subject.workspace.text_of_all(subject.component)
    places = islice(re.finditer(re.escape(path), text), _MAX_PATHS)
    return any(_is_output(_CREATES, passages.before(text, place.start())[-60:]) for place in places)


def _is_output(verbs: re.Pattern[str], lead: str) -> bool:
    """In "write tests from the rules in `a.md`", the file is what they are made from."""
    return any(not _FROM.search(lead, verb.end()) for verb in verbs.finditer(lead))


def _is_surely_needed(subject: Subject, found: StalePath, is_file: bool, text: str) -> bool:
    """With no history to go by: a script in a folder that the project has, or a part of its own setup."""
    path = found.written
    if not is_file or "/" not in path or "git clone" in text or passages.teaches_authoring(text):
        return False
    if path.startswith(_CLAUDE_FOLDERS) or (found.use == "read" and path.endswith("/SKILL.md")):
        return True
    is_script = found.use == "run" or (path.startswith(("scripts/", "bin/")) and SCRIPT.search(path))
    return bool(is_script) and subject.bundle.exists(f"{subject.project}/{path.partition('/')[0]}")
