"""The candidates in the terminal: a few lines for each, or all that is known of one."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from abstract import markup, paths, terminal
from abstract.curate import pitfalls, saving
from abstract.curate.missed import SHARE
from abstract.curate.records import MEMORY, SKILL
from abstract.curate.wording import Shown
from abstract.terminal import plural

_WIDTH, _WHOLE = 200, 3000
_HOMES = {
    SKILL: "a skill called {}",
    pitfalls.RULE: "a rule for {}",
    pitfalls.CHECK: "a check that stops commands that begin with `{}`",
    MEMORY: "a line in CLAUDE.md, which you add yourself",
}
_LABELS = {"new_skills": "New skill", "pitfalls": "Pitfall", "missed": "Missed trigger", "overlaps": "Overlap"}
_HELD = {saving.STOPPED: "it has stopped", saving.SMALL: "it would save little"}


def listing(found: Shown, top: int) -> Iterator[str]:
    """`found` is what `wording.as_json` gives."""
    if ranked := found["ranked"]:
        yield from ("", terminal.paint("Candidates, with what would save most first", "bold"))
        yield from entries(found, ranked[: top or None], whole=False)
        if 0 < top < len(ranked):
            yield f"  And {len(ranked) - top:,} more, with --top 0."
    if found["unused"]:
        yield from _unused(found, top * 4)


def entries(found: Shown, ids: Sequence[str], whole: bool) -> Iterator[str]:
    items = {item["id"]: (key, item) for key in _KINDS for item in found[key]}
    for key, item in map(items.__getitem__, ids):
        first, *rest = (markup.one_line(line, _WHOLE if whole else _WIDTH) for line in _KINDS[key](item, whole))
        yield f"  {terminal.paint(item['id'], 'cyan')}  {label(key, item)}: {first}"
        yield from (f"      {line}" for line in (*_seen(item), *rest))
        yield from [""] * whole


def label(key: str, item: Shown) -> str:
    """What kind of candidate it is. `key` is that of its list."""
    if key == "new_skills" and item["home"] == MEMORY:
        return "Standing instruction"
    return "Unshared skill" if item.get("remedy") == SHARE else _LABELS[key]


def _seen(item: Shown) -> Iterator[str]:
    if where := [markup.one_line(paths.shorten(each)) for each in item["projects"]]:
        others = f" and {plural(len(where) - 1, 'other folder')}" * (len(where) > 1)
        yield f"seen: {plural(item['sessions'], 'session')}, last on {item['last_seen'][:10]}, in {where[0]}{others}"
    if item["held_back"]:
        yield f"held back: {_HELD[item['held_back']]}"


def _new_skill(item: Shown, whole: bool) -> Iterator[str]:
    is_a_line = item["home"] == MEMORY
    yield f'"{item["summary"]}"'
    if item["inside_other_requests"] == item["sessions"]:
        yield "you add it to different jobs"
    elif item["inside_other_requests"]:
        yield f"in {item['inside_other_requests']} of those you add it to another request"
    if item["said_to"]:
        yield f"mostly said in answer to the skill {item['said_to']}"
    yield from _asked(item, whole)
    if is_a_line:
        yield "remedy: say it once in CLAUDE.md, so that the model does it unasked; you add that line yourself"
    else:
        yield from _procedure(item, whole)


def _procedure(item: Shown, whole: bool) -> Iterator[str]:
    for each in item["instructions"][: None if whole else 4]:
        yield f"you add ({each['sessions']}×): {each['text']}"
    if whole:
        yield from (f"worked ({each['sessions']}×): {each['command']}" for each in item["commands"])
    for each in item["then"]:
        yield f"then you ask ({each['sessions']}×): {each['text']}"
        yield from (f"worked for that: {command}" for command in each["commands"] if whole)
    jobs = [each["job"] for each in item["commands"]]
    ran = f", with {', '.join(dict.fromkeys(jobs))}" if jobs and not whole else ""
    changes = f", and changes {', '.join(item['files'])}" if item["files"] else ""
    yield f"takes about {plural(item['calls'], 'call')}{ran}{changes}"


def _pitfall(item: Shown, whole: bool) -> Iterator[str]:
    yield item["summary"]
    if whole:
        inside = f", {item['inside_skills']} of them during a skill's run" * bool(item["inside_skills"])
        yield f"failed ({plural(item['times'], 'time')}{inside}): {item['call']}"
    if item["fix"] and item["kind"] not in (pitfalls.DENIED, pitfalls.STEP_FIRST):
        yield f"worked: {item['fix']}"
    if asked := item["request"]:
        yield f'you ask for that job too, in {plural(asked["sessions"], "session")}: "{asked["summary"]}"'
        yield from (*_asked(asked, whole), *_procedure(asked, whole))
    if named := item["named_in"]:
        yield f"remedy: correct {paths.shorten(named['file'])}:{named['line']}, which says: {named['text']}"
    elif item["home"] == SKILL or item["fix"]:
        yield f"remedy: {_HOMES[item['home']].format(item['scope'])}"
    else:
        yield "no one repair recurs"
    if item["claude_md_line"] and item["home"] == MEMORY:
        yield f"for CLAUDE.md: {item['claude_md_line']}"
    if item["kind"] == pitfalls.DENIED:
        yield "the hook may allow each of these only in some cases: read it, and keep its conditions in the line"


def _miss(item: Shown, whole: bool) -> Iterator[str]:
    is_unshared = item["remedy"] == SHARE
    yield f"{item['skill']}: {item['summary']}"
    yield from _asked(item, whole)
    if is_unshared:
        yield "remedy: commit it to the project's .claude/skills, so that everyone has it"
    elif not item["path"]:
        yield "its file is not installed here"
    else:
        yield "remedy: put these words in its description"
    if whole and item["path"]:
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


_KINDS = {"new_skills": _new_skill, "pitfalls": _pitfall, "missed": _miss, "overlaps": _overlap}
