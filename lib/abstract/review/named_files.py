"""Find the files that a text names outside links, telling bundled ones from the user's and from illustrations."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from abstract.review import passages
from abstract.review.bundle import line_around, line_at
from abstract.review.subject import Subject
from abstract.text import fencing
from abstract.text.markdown import TYPED_AT_A_SHELL

PLACEHOLDER = re.compile(
    r"(?i)[{}<>$*|…\[\]]|\.\.\.|path/to"
    r"|(?:^|/)(?:foo|bar|xxx+|your\w*|my|nnn+|yyyy)[-_./]|(?:^|/)(?:x|name|file|filename|(?:file|script)[-_]name)\."
)

_FOLDERS = ("references/", "reference/", "scripts/", "assets/", "templates/", "examples/", "resources/", "rules/")
# Starting at the slash and looking back is several times as quick as searching for each name.
_FOLDER_END = re.compile("/(?<=[se]/)(?:" + "|".join(f"(?<=({folder}))" for folder in _FOLDERS) + ")")
# With a line number after it, a path is from sample output.
_REST = re.compile(r"(?:[\w.-]{1,80}/){0,6}[\w.-]{1,100}\.[A-Za-z](?a:\w{0,5}(?![\w/*{<-]|\.\w|:\d))")
_PATH_BACKWARDS = re.compile(r"[\w./~${}<>@:-]*", re.ASCII)
_OWN_FOLDER = re.compile(r"(?i)(?:\$\{?(?:claude_)?skill_(?:dir|root|path)\}?|[{<](?:basedir|skill[-_ ]?\w*)[}>])/")
_ROOTED = re.compile(r"\$\{CLAUDE_(SKILL_DIR|PLUGIN_ROOT)\}\"?/")
_READS = re.compile(r"(?i)\b(?:see|read|load|follow|consult|refer to|run|execute|python3?|bash|sh|node):? [`*\"]{0,3}$")
_WRITES = re.compile(
    r"(?i)(?<![\w/.-])(?:like|optional|create|write|save|generate|add|output|put|store|move|place)\b(?![./-]\w)"
    r"|(?:>|-o|--out\S*|touch|tee) $"
)
_PROJECT_COMMAND = re.compile(r"(?:python3? -m )?(?:pytest|docker|kubectl|helm|make|npm (?:run|test)|cargo) ")
_QUOTED_NAME, _BEFORE_SKILL_BACKWARDS = re.compile(r"`([\w-]+)`"), re.compile(r"lliks \W{0,3}([\w-]+)")
_LISTED = re.compile(r"(?:[-*|]|\d+\.) (?:`|\*\*`?)([\w-][\w.-]*\.[a-z]\w{0,4})[`* ]")
_MAX_MENTIONS, _MAX_LISTED = 200, 40


class Mention(NamedTuple):
    written: str
    path: str
    line: int


def missing(subject: Subject) -> Iterator[Mention]:
    """The bundled files that the body names and that are not there."""
    text, start = subject.main.text, subject.main.body_offset
    if "$" in text and "${CLAUDE_" in text:
        yield from _rooted(subject, start)
    places: dict[str, list[int]] = {folder: [] for folder in _FOLDERS}
    for match in _FOLDER_END.finditer(text, start) if subject.has_folder else ():
        folder = match[match.lastindex or 0]
        places[folder].append(match.end() - len(folder))
    for folder in _FOLDERS:
        for at in places[folder][:_MAX_MENTIONS]:
            if (rest := _REST.match(text, at + len(folder))) and (name := folder + rest[0]) not in subject.bundled:
                path = subject.bundle.path(name)
                if not subject.bundle.exists(path) and _is_needed(subject, name, at):
                    yield Mention(name, path, line_at(text, at))
            elif not rest and text[at - 1] in "` " and text[at + len(folder) : at + len(folder) + 1] in "`:)\n":
                yield from _listed_under(subject, folder, line_at(text, at))


def _listed_under(subject: Subject, folder: str, number: int) -> Iterator[Mention]:
    """The absent files in a list or table whose heading or lead-in names the folder, as in "Tools in `scripts/`:"."""
    prose = subject.main.outline.prose
    lead = prose[number - 1].rstrip("* ")
    if not (lead.startswith("#") or lead.endswith(":")) or _WRITES.search(lead) or passages.illustrates(lead):
        return
    if re.search(r"(?i)project|repo", lead) or passages.teaches_authoring(subject.header.body):
        return
    known = {name.rpartition("/")[2] for name in subject.bundled}
    for line, row in enumerate(prose[number : number + _MAX_LISTED], number + 1):
        if row[:1] not in ("", " ", "-", "*", "|") and not row[0].isdigit():
            return
        if (item := _LISTED.match(row)) and item[1] not in known and not PLACEHOLDER.search(item[1]):
            name = folder + item[1]
            if not exists_above(subject, name) and not passages.is_in_doubt(subject.main, line):
                yield Mention(name, subject.bundle.path(name), line)


def exists_above(subject: Subject, name: str) -> bool:
    """Whether the path leads somewhere from a folder around the skill, such as the project where the model works."""
    return any(subject.bundle.tree.exists(os.path.normpath(f"{folder}/{name}")) for folder in subject.surroundings)


def is_lost(subject: Subject, name: str) -> bool:
    """Whether the path is of a kind that a skill bundles, and leads nowhere."""
    is_bundled = subject.has_folder and name.removeprefix("./").startswith(_FOLDERS)
    return is_bundled and not subject.bundle.exists(subject.bundle.path(name)) and not exists_above(subject, name)


def in_neighbour(subject: Subject, name: str, passage: str) -> str:
    """The path to that file in a skill beside this one which the passage names, or nothing."""
    called = [found[::-1] for found in _BEFORE_SKILL_BACKWARDS.findall(passage[::-1])]
    tries = (f"../{neighbour}/{name}" for neighbour in dict.fromkeys([*_QUOTED_NAME.findall(passage), *called]))
    return next((path for path in tries if subject.bundle.tree.exists(subject.bundle.path(path))), "")


def _rooted(subject: Subject, start: int) -> Iterator[Mention]:
    text = subject.main.text
    own = subject.bundle.root if subject.kind == "skill" else ""
    is_its_plugins = subject.component.plugin and not passages.teaches_authoring(subject.header.body)
    plugin = subject.plugin_root if is_its_plugins else ""
    for match in islice(_ROOTED.finditer(text, start), _MAX_MENTIONS):
        root, rest = own if match[1] == "SKILL_DIR" else plugin, _REST.match(text, match.end())
        if not root or not rest or PLACEHOLDER.search(rest[0]):
            continue
        path = os.path.normpath(os.path.join(root, rest[0]))
        if not subject.bundle.exists(path) and _is_instruction(subject, match.start()):
            yield Mention(rest[0], path, line_at(text, match.start()))


def _is_instruction(subject: Subject, at: int) -> bool:
    """Whether the path that starts at `at` is one to use: not an illustration, an output or part of a sample file."""
    number, before = line_at(subject.main.text, at), passages.before(subject.main.text, at)
    fence = fencing.around(subject.main.outline.fences, number)
    if passages.illustrates(before) or (_WRITES.search(before) and not _READS.search(before)):
        return False
    if fence:
        return fence.language in TYPED_AT_A_SHELL and '": ' not in before
    return bool(subject.main.outline.prose[number - 1])


def _is_needed(subject: Subject, name: str, at: int) -> bool:
    backwards = _PATH_BACKWARDS.match(passages.before(subject.main.text, at)[::-1])
    prefix = backwards[0][::-1] if backwards else ""
    start = at - len(prefix)
    claimed = bool(_OWN_FOLDER.fullmatch(prefix)) or prefix.endswith(f"skills/{subject.stem}/")
    if not (claimed or prefix in ("", "./", "@")) or PLACEHOLDER.search(name) or not _is_instruction(subject, start):
        return False
    if passages.before(subject.main.text, start).endswith(("](", "[", "[`")):  # a link, which is checked as one
        return False
    return claimed or not (
        _is_elsewhere(subject, name, at)
        or passages.teaches_authoring(subject.header.body)
        or _is_the_users(subject, name, start)
    )


def _is_elsewhere(subject: Subject, name: str, at: int) -> bool:
    """Deeper in the skill, in the project around it, or in a neighbouring skill that the text names."""
    if any(other.endswith(f"/{name}") for other in subject.bundled) or exists_above(subject, name):
        return True
    return bool(in_neighbour(subject, name, subject.main.text[max(0, at - 160) : at + 160]))


def _is_the_users(subject: Subject, name: str, start: int) -> bool:
    """`scripts/build.sh` may be in the user's project, or in one that the skill has them clone."""
    folder, text = name.partition("/")[0], subject.main.text
    if folder.startswith("reference"):
        return False
    if any(other.startswith(f"{folder}/") for other in subject.bundled):
        return _among_project_commands(subject, line_at(text, start))
    theirs = "git clone" in text or "github.com/" in text or re.search(r"project|repo", line_around(text, start))
    return folder != "scripts" or bool(theirs) or not _READS.search(passages.before(subject.main.text, start))


def _among_project_commands(subject: Subject, number: int) -> bool:
    parsed = subject.main.outline
    fence = fencing.around(parsed.fences, number)
    return bool(fence and any(map(_PROJECT_COMMAND.match, parsed.lines[fence.start : fence.end])))
