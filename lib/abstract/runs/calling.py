"""How one skill leads to another: by calling it, handing over to it, or having its file read."""

from __future__ import annotations

import posixpath
import re

from abstract import skill_names
from abstract.hosts.claude.tools import unnumbered
from abstract.session import Call, SkillLoaded, run_id
from abstract.skill import commands
from abstract.text import markdown, shell

_SKILL_FILE = re.compile(r"(?:^|/)skills/(?:[^/]+/)*([^/]+)/SKILL\.md$")
_ABOUT_THE_FILE = re.compile(
    r"(?i)\b(?:edit|review|fix|improve|update|rewrite|change|audit|compare|explain|summari[sz]e)"
)
_LAST_STEP = 300  # characters; with so little after its name, a skill is where the text hands over


def mention(text: str, name: str) -> re.Match[str] | None:
    """The last place where the text names that skill."""
    bare = skill_names.bare(name)
    found = list(re.finditer(rf"(?<![\w-]){re.escape(bare)}(?![\w-])", text)) if bare and bare in text else []
    return found[-1] if found else None


def hands_over(text: str, name: str) -> bool:
    """Whether the text ends with that skill, so that what follows is the other's work."""
    named = mention(text, name)
    return bool(named and len(text) - named.end() <= _LAST_STEP and "\n" not in text[named.end() :].strip())


def is_back_with(caller: str, called: str, call: Call) -> bool:
    """Whether the call is a step of the caller's text and of no other, so that the skill that it called is done."""
    steps = [step for step in shell.steps(call.subject) if step.program not in shell.INCIDENTAL]
    own = any(commands.followed(caller, step) for step in steps)
    return own and not any(commands.akin(called, step) for step in steps)


def read_as_a_skill(call: Call, cwd: str, told: str, asked: str) -> SkillLoaded | None:
    """The skill whose file this call read, if the text at work (`told`) or the person (`asked`) named it."""
    path = call.path
    if call.action == "shell":
        given = [word for step in shell.steps(call.subject) for word in step.words]
        path = given[1] if len(given) == 2 and given[0] == "cat" else ""
    path = posixpath.normpath(posixpath.join(cwd, path).replace("\\", "/")) if ":" not in path[:2] else path
    file = _SKILL_FILE.search(path.replace("\\", "/"))
    if not file or call.status != "ok" or call.action not in ("read", "shell"):
        return None
    by_the_person = mention(asked, file[1])
    sentence = re.split(r"[.!?] |\n", asked[: by_the_person.start()])[-1] if by_the_person else ""
    if not mention(told, file[1]) and (not by_the_person or _ABOUT_THE_FILE.search(sentence)):
        return None
    shown = unnumbered(call.output) if call.action == "read" else call.output
    text = markdown.split_frontmatter(shown.partition("<system-reminder>")[0])[1] if "\n…\n" not in shown else ""
    folder = path[: -len("/SKILL.md")]
    return SkillLoaded(
        run_id("read", call.id), call.time, file[1], "skill", "read", text, folder, request=asked, cwd=cwd
    )
