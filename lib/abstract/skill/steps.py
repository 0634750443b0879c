"""A skill's steps, and what each of them asks for that a script can see being done."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from abstract import skill_names
from abstract.skill import commands, substitution
from abstract.text import markdown, shell
from abstract.text.markdown import Outline

_ITEM = re.compile(r" {0,2}(?:\*\*)?\d{1,2}[.)] |\W{0,4}Step \d|\s*<step\b")
_FIRST_ITEM = re.compile(r" {0,2}(?:\*\*)?1[.)] ")
_NUMBERED_TITLE = re.compile(
    r"(?i)\W*(?:(?:step|phase|stage|schritt|étape|paso|ステップ|手順|步骤)\s*\d|\d+[a-z]?[.):] )"
)
_INSISTS = re.compile(r"(?i)\b(?:always|must|required|mandatory|be sure|make sure|immer|toujours|siempre)\b|必ず|必须")
_CONDITION = re.compile(
    r"(?i)\b(?:if|when(?:ever)?|unless|in case|optional(?:ly)?|only|either|otherwise|else|alternative(?:ly)?|depending"
    r"|(?:as|where) (?:needed|appropriate|applicable)|e\.g|examples?|such as|like|may|might|can|could|consider|suggest"
    r"|offer|tell the user|for (?:each|every|an?|new|existing)|on (?:failure|error)|or|wenn|falls|si)\b"
    r"|場合|なら|必要に応じ|とき|例|如果|若"
)
_ASIDE = re.compile(
    r"(?i)\b(?:examples?|usage|troubleshoot\w*|errors?|reference|options?|optional|tips?|alternatives?|notes?|if|when"
    r"|fallback|mode|next steps?|output|format|templates?)\b|場合|例|トラブル"
)
_RUN_IT = re.compile(r"(?i)\b(?:run|execute|ausführen|exécute[rz]?|ejecuta)\b|実行|运行")
_WELL_KNOWN = re.compile(r"git|gh|npm|npx|pnpm|yarn|bunx?|make|just|cargo|go|python|pytest|node|docker|uv|mise|kubectl")
_CALLS = re.compile(
    r"(?i)\b(?:use|invoke|call|run|load|launch|spawn)\b (?:the )?"
    r"(?:[`*]*/?([\w:-]+)[`*]* (?:skill|(?:sub)?agent)\b|(?:skill|agent) [`*]+/?([\w:-]+)|`/([\w:-]+)[` ])"
)
_READS = re.compile(
    r"(?i)\b(?:read|load|open)\b[^.\n]{0,40}?[ `(]((?:[\w${}~.-]*/)*([\w-]+\.(?:md|json|ya?ml|toml|txt|csv)))\b"
)
_PASSED_OVER = re.compile(r"(?i)\bprefer\b[^.;]{1,80} (?:over|to) `$")
_ALWAYS_LOADED = ("CLAUDE.md", "AGENTS.md", "SKILL.md")
_NO_NAME = ("a", "an", "the", "this", "that", "each", "one", "another")


class Demand(NamedTuple):
    """One thing to do. `key` is the same in every version of the text that asks for it."""

    key: str
    kind: Literal["command", "skill", "file"]
    name: str
    line: int
    conditional: bool
    command: shell.Step | None = None
    procedure: int = 0  # 0 for the main one, and for what the text insists on; else the line where its list starts


class SkillStep(NamedTuple):
    """The lines from `line` to `end`. With no demands, a script cannot tell whether it was followed."""

    line: int
    end: int
    demands: tuple[Demand, ...]


@functools.lru_cache(maxsize=64)
def extract(text: str) -> list[SkillStep]:
    """Numbered items and sections, and any other line that gives something to do."""
    parsed = markdown.parse(text)
    spans = list(_spans(parsed))
    found: dict[tuple[int, int], list[Demand]] = {span: [] for span in spans}
    restarts = [line for line, _ in spans if _FIRST_ITEM.match(parsed.lines[line - 1])][1:]
    sectioned = any(_NUMBERED_TITLE.match(each.title) for each in parsed.headings)
    for demand in sorted(_demands(parsed), key=lambda each: each.line):
        span = next((span for span in reversed(spans) if span[0] <= demand.line <= span[1]), None)
        context = _context(parsed, demand.line, span[0] if span else 0)
        heading = next((each.title for each in reversed(parsed.headings) if each.line < demand.line), "")
        aside = bool(_ASIDE.search(heading)) and not _NUMBERED_TITLE.match(heading)
        # Beside numbered steps, a command that stands loose is as a rule an illustration.
        loose = not span and not _INSISTS.search(context) and (bool(spans) or not _RUN_IT.search(context))
        conditional = aside or loose or bool(_CONDITION.search(context))
        later = [line for line in restarts if line <= demand.line and not sectioned and not _INSISTS.search(context)]
        procedure = later[-1] if later else 0
        found.setdefault(span or (demand.line, demand.line), []).append(
            demand._replace(conditional=conditional, procedure=procedure)
        )
    return [SkillStep(*span, tuple(demands)) for span, demands in sorted(found.items())]


def demands(text: str) -> list[Demand]:
    return [demand for step in extract(text) for demand in step.demands]


def _spans(parsed: Outline) -> Iterator[tuple[int, int]]:
    titles = {each.line: each for each in parsed.headings}
    starts = [
        number
        for number, line in enumerate(parsed.prose, 1)
        if (_NUMBERED_TITLE.match(titles[number].title) if number in titles else _ITEM.match(line))
    ]
    for start, following in zip(starts, [*starts[1:], len(parsed.lines) + 1]):
        level = titles[start].level if start in titles else 7
        end = next((n for n in range(start + 1, following) if n in titles and titles[n].level <= level), following)
        yield start, max(n for n in range(start, end) if parsed.lines[n - 1].strip())


def _demands(parsed: Outline) -> Iterator[Demand]:
    text = "\n".join([""] * (parsed.body_line - 1) + parsed.lines[parsed.body_line - 1 :])
    for given in commands.in_text(text):
        if _is_a_command(parsed, given):
            name = commands.job_of(given.step)
            yield Demand(f"command {name}", "command", name, given.start + 1, False, given.step)
    for number, line in enumerate(parsed.prose, 1):
        for match in _CALLS.finditer(line) if "kill" in line or "gent" in line or "`/" in line else ():
            if (name := skill_names.bare(match[1] or match[2] or match[3])).lower() not in _NO_NAME:
                yield Demand(f"skill {name}", "skill", name, number, False)
        for match in _READS.finditer(line) if "ead" in line or "oad" in line or "pen" in line else ():
            if match[2] not in _ALWAYS_LOADED:
                yield Demand(f"file {match[2]}", "file", match[2], number, False)


def _is_a_command(parsed: Outline, given: commands.Prescription) -> bool:
    program, line = given.step.program, parsed.lines[given.start]
    if not re.fullmatch(r"[a-z][\w.-]*", program) or substitution.has_inline_shell(line):
        return False
    if given.step.launcher[0].startswith("/") and "/" not in given.step.launcher[0][1:]:
        return False  # a slash command
    fence = next((each for each in parsed.fences if each.start <= given.start < each.end), None)
    known = _WELL_KNOWN.fullmatch(program) or (shell.SCRIPT.search(program) and (fence or given.step.program_index))
    if fence:
        return fence.language != "!" and bool(known or fence.language in markdown.POSIX_SHELLS)
    if any(_PASSED_OVER.search(line[: at.start()]) for at in re.finditer(re.escape(commands.job_of(given.step)), line)):
        return False
    quoted = "`" in line and bool(given.step.arguments)  # one word in backticks is as often a skill or a menu entry
    told = _RUN_IT.search(line[: line.find(program)][-30:])
    return bool((known and ("`" in line or told)) or (quoted and told))


def _context(parsed: Outline, line: int, step: int) -> str:
    """The words that say whether that line applies: its own, those that lead up to it, and the step's opening."""
    fence = next((each for each in parsed.fences if each.start <= line <= each.end), None)
    top = fence.start if fence else line
    above = [
        (n, text) for n, text in enumerate(parsed.prose[: top - 1], 1) if text.strip() and n >= max(step, top - 15)
    ]
    indent = _indent(parsed.lines[top - 1])
    leads = [text for _, text in above if _indent(text) < indent or text.rstrip("* ").endswith(":") or "#" in text[:1]]
    code = parsed.lines[fence.start : line] if fence else []
    remarks = [text for text in code if re.match(r"\s*(?:#|if |case |for |while )", text)]
    own = [text for _, text in above[-1:]] if fence else [re.sub(r"`[^`]*`", "", parsed.prose[line - 1])]
    opening = [re.sub(r"`[^`]*`", "", parsed.prose[step - 1])] if step else []
    return "\n".join([*opening, *leads[-2:], *own, *remarks])


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
