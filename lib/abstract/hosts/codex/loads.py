"""Where a skill was used. Codex records a typed skill, but one that the model picks is only a file that it reads."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from abstract.hosts.codex import tools
from abstract.session import Call, Event, Route, SkillLoaded, run_id
from abstract.text import markdown, shell

LISTING = "<skills_instructions>"

_TYPED = re.compile(r"\s*<skill>\n<name>(.*)</name>\n<path>(.*)</path>\n([\s\S]*)\n</skill>\s*$")
_ALIAS = re.compile(r"(?m)^- `(r\d+)` = `(.+)`$")
_ENTRY = re.compile(r"(?m)\(file: (.+SKILL\.md)\)$")
_HOMES = re.compile(r"/\.(?:agents|codex)/(?:skills|plugins/cache)/")
_PLUGIN = re.compile(r"/plugins/cache/[^/]+/([^/]+)/[^/]+/skills/")
_RANGE = re.compile(r"(\d{1,9}),(\d{1,9}|\$)p")
_CUT = re.compile(r"(?m)^…$|…\d+ (?:tokens|chars) truncated…")
_ABOUT_A_SKILL = re.compile(
    r"(?i)\b(?:edit|review|fix|improve|update|rewrite|reword|audit|compare|explain|summari[sz]e)\b"
    r"(?:(?!\b(?:with|using|use)\b)[^.\n]){0,40}\bskills?\b"
)
_WHOLE = 10**9  # lines


class Turn(NamedTuple):
    """A fork repeats its `id`."""

    id: str
    cwd: str
    request: str = ""


class _FileRead(NamedTuple):
    place: int
    call: Call
    first: int  # line
    last: int
    alone: bool  # nothing else is in the call's output


def listed(listing: str) -> set[str]:
    """The files of the skills that the model is offered."""
    roots, entries = dict(_ALIAS.findall(listing)), (entry.partition("/") for entry in _ENTRY.findall(listing))
    return {tools.absolute(roots.get(root, root) + slash + rest, "") for root, slash, rest in entries}


def typed(message: str, turn: Turn, time: float) -> SkillLoaded | None:
    match = _TYPED.match(message)
    if not match:
        return None
    mention = rf"\[\${re.escape(match[1])}\]\([^)]*\)|\${re.escape(match[1])}(?![\w-])"
    loaded = _loaded(tools.absolute(match[2], turn.cwd), match[3], "typed", turn, time)
    # The path has its links resolved, so outside a skills folder it may not end with the skill's name.
    name = loaded.name if "/skills/" in loaded.base_dir else match[1]
    return loaded._replace(name=name, arguments=re.sub(mention, "", turn.request).strip())


def with_reads(events: Sequence[Event], turn: Turn, offered: set[str]) -> list[Event]:
    """One turn's events, with a load before the first read of each skill that was not read for editing."""
    reads: dict[str, list[_FileRead]] = {}
    for place, call in enumerate(events):
        if isinstance(call, Call) and call.action == "shell" and call.status == "ok" and "SKILL.md" in call.subject:
            for word, read in _reads(place, call):
                reads.setdefault(_resolved(word, call.path or turn.cwd, offered), []).append(read)
    changed = [each.path for each in events if isinstance(each, Call) and each.action in ("write", "edit")]
    given = {each.name for each in events if isinstance(each, SkillLoaded)}
    found = list(events)
    for path, (read, *more) in reversed(reads.items()):
        loaded = _loaded(path, _text([read, *more]), "read", turn, read.call.time)
        edited = any(file.startswith(f"{loaded.base_dir}/") for file in changed) or _ABOUT_A_SKILL.search(turn.request)
        if _is_installed(path, turn.cwd, offered) and read.first == 1 and not edited and loaded.name not in given:
            found.insert(read.place, loaded)
    return found


def _is_installed(path: str, cwd: str, offered: set[str]) -> bool:
    """A skill can keep itself out of the listing. A skills folder below the project holds mere examples."""
    home = _HOMES.search(path)
    return path in offered or bool(home and ("/.codex/" in home[0] or not path[: home.start()].startswith(f"{cwd}/")))


def _loaded(path: str, text: str, route: Route, turn: Turn, time: float) -> SkillLoaded:
    """It is named as Claude Code would name it, so that its runs on both hosts are one skill's."""
    folder, plugin = path.rpartition("/")[0], _PLUGIN.search(path)
    name = f"{plugin[1]}:{shell.basename(folder)}" if plugin else shell.basename(folder)
    body = markdown.split_frontmatter(text)[1]
    return SkillLoaded(
        run_id(turn.id, name), time, name, "skill", route, body, folder, request=turn.request, cwd=turn.cwd
    )


def _reads(place: int, call: Call) -> Iterator[tuple[str, _FileRead]]:
    steps = shell.steps(call.subject.replace("\\", "/") if "\\SKILL.md" in call.subject else call.subject)
    for step in steps:
        files = [word for word in step.arguments if word.endswith("SKILL.md") and "*" not in word]
        ranges = [match for match in map(_RANGE.fullmatch, step.arguments) if match]
        alone = len(steps) == 1 and len(step.arguments) == (3 if ranges else 1)
        if step.program == "sed" and ranges:
            first, last = int(ranges[0][1]), _WHOLE if ranges[0][2] == "$" else int(ranges[0][2])
            yield from ((file, _FileRead(place, call, first, last, alone)) for file in files)
        elif step.program.lower() in ("cat", "head", "nl", "get-content"):
            yield from ((file, _FileRead(place, call, 1, _WHOLE, alone and step.program == "cat")) for file in files)


def _resolved(word: str, cwd: str, offered: set[str]) -> str:
    """The session does not say what `~` or a variable stood for, but the listing has the whole path."""
    tail = f"/{word.partition('/')[2]}"
    if word.startswith(("~", "$")):
        return min((path for path in offered if path.endswith(tail)), key=len, default=word)
    return tools.absolute(word, cwd)


def _text(reads: list[_FileRead]) -> str:
    """The file, if the reads show all of it and nothing else. A part would pass for another version."""
    seen: list[str] = []
    for read in reads:
        if read.alone and read.first <= len(seen) + 1 and not _CUT.search(read.call.output):
            rows = read.call.output.removesuffix("\n").split("\n") if read.call.output else []
            seen[read.first - 1 : read.first - 1 + len(rows)] = rows
            if read.first + len(rows) <= read.last:
                return "\n".join(seen) + "\n"
    return ""
