"""The candidates in the terminal: a few lines for each, or all that is known of one."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from abstract import markup, paths, terminal
from abstract.curate import pitfalls
from abstract.curate.wording import Shown
from abstract.terminal import plural

_WIDTH, _WHOLE = 200, 3000
_HOMES = {
    pitfalls.SKILL: "a skill called {}",
    pitfalls.RULE: "a rule for {}",
    pitfalls.CHECK: "a check that stops commands that begin with `{}`",
    pitfalls.MEMORY: "a line in CLAUDE.md, which you add yourself",
}


def listing(found: Shown, top: int) -> Iterator[str]:
    """`found` is what `wording.as_json` gives."""
    for key, (title, _) in _SECTIONS.items():
        if items := found[key]:
            yield from ("", terminal.paint(title, "bold"))
            for item in items[: top or None]:
                yield from entry(key, item, whole=False)
            if 0 < top < len(items):
                yield f"  And {len(items) - top:,} more, with --top 0."
    if found["unused"]:
        yield from _unused(found, top * 4)


def entry(key: str, item: Shown, whole: bool) -> Iterator[str]:
    first, *rest = (markup.one_line(line, _WHOLE if whole else _WIDTH) for line in _SECTIONS[key][1](item, whole))
    seen = f"{plural(item['sessions'], 'session')}, last on {item['last_seen'][:10]}" if item["sessions"] else ""
    yield f"  {terminal.paint(item['id'], 'cyan')}  {first}"
    where = [markup.one_line(paths.shorten(each)) for each in item["projects"]]
    places = where[0] + f" and {plural(len(where) - 1, 'other folder')}" * (len(where) > 1) if where else ""
    yield from (f"      {line}" for line in ([f"seen: {seen}, in {places}"] if seen else []) + rest)


def _new_skill(item: Shown, whole: bool) -> Iterator[str]:
    yield f'"{item["summary"]}"'
    if item["inside_other_requests"]:
        yield f"in {item['inside_other_requests']} of those it is part of a longer request"
    if item["said_to"]:
        yield f"mostly said in answer to the skill {item['said_to']}"
    yield from _asked(item, whole)
    yield from (
        f"you add ({each['sessions']}×): {each['text']}" for each in item["instructions"][: None if whole else 4]
    )
    if whole:
        yield from (f"worked ({each['sessions']}×): {each['command']}" for each in item["commands"])
    jobs = [each["job"] for each in item["commands"]]
    ran = f", with {', '.join(dict.fromkeys(jobs))}" if jobs and not whole else ""
    changes = f", and changes {', '.join(item['files'])}" if item["files"] else ""
    yield f"takes about {plural(item['calls'], 'call')}{ran}{changes}"


def _pitfall(item: Shown, whole: bool) -> Iterator[str]:
    yield item["summary"]
    if whole:
        yield f"failed: {item['call']}"
    if item["home"] != pitfalls.SKILL:
        yield f"worked: {item['fix']}" if item["fix"] else "no one repair recurs; see what sends the model there"
    yield f"narrowest home: {_HOMES[item['home']].format(item['scope'])}"
    if whole or item["home"] == pitfalls.MEMORY:
        yield f"for CLAUDE.md: {item['claude_md_line']}"


def _miss(item: Shown, whole: bool) -> Iterator[str]:
    yield f"{item['skill']}: {item['summary']}"
    yield from _asked(item, whole)
    if not item["path"]:
        yield "its file is not installed here"
    elif whole:
        yield from (f"file: {item['path']}", f"description: {item['description']}")


def _overlap(item: Shown, whole: bool) -> Iterator[str]:
    yield f"{' and '.join(item['skills'])}: {item['summary'].lower()}"
    yield from _asked(item, whole)
    yield "remedy: merge them" if item["remedy"] == "merge" else "remedy: say in each description when to use the other"
    for name, path, description in zip(item["skills"], item["paths"], item["descriptions"]) if whole else ():
        yield from (f"{name}: {path}", f"description: {description}")


def _asked(item: Shown, whole: bool) -> Iterator[str]:
    others = [text for text in item["requests"] if whole or text.rstrip("?.") != item["summary"]]
    return (f"asked: {text}" for text in others[: None if whole else 2])


def _unused(found: Shown, top: int) -> Iterator[str]:
    idle, cost = found["unused"], found["unused_cost"]
    yield from ("", terminal.paint("Unused skills", "bold"))
    yield (
        f"  Together they add {cost['characters']:,} characters, about {plural(cost['tokens'], 'token')}, to every"
        f" session. The record goes back to {found['record_since'][:10]}."
    )
    for each in idle[: top or None]:
        plugin = "" if each["can_switch_off"] else "; only disabling its plugin switches it off"
        chances = plural(each["sessions"], "session")
        yield f"  {markup.one_line(each['skill'])}: {each['tokens']:,} tokens, not used in {chances}{plugin}"
    if 0 < top < len(idle):
        yield f"  And {len(idle) - top:,} more, with --top 0."


_SECTIONS: dict[str, tuple[str, Callable[[Shown, bool], Iterator[str]]]] = {
    "new_skills": ("New skills: requests that you keep making", _new_skill),
    "pitfalls": ("Pitfalls: errors that keep coming back outside any skill", _pitfall),
    "missed": ("Missed triggers: skills that the model did not choose", _miss),
    "overlaps": ("Overlaps", _overlap),
}
KINDS = tuple(_SECTIONS)
