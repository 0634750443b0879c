"""What the host rewrites in a body before the model sees it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice

from abstract.review.bundle import line_around, line_at
from abstract.review.rule import HOST, INVOKED, Hit, rule
from abstract.review.subject import Subject
from abstract.skill.substitution import ARGUMENT, INLINE_SHELL, has_inline_shell
from abstract.text import fencing
from abstract.text.fencing import Fence
from abstract.text.markdown import TYPED_AT_A_SHELL

_MAX_MATCHES = 500
_ESCAPE = "Write `\\{}`, or move the snippet into a bundled file."
_POSITIONAL = re.compile(r"\$(?<![\\$]\$)\d(?!\w|[.,]\d)")
_AFTER_A_PRICE = re.compile(r"/(?:[a-z]+\b(?![./])|\d)|\+|[-–]\$?\d| ?(?:per|an?|each|[kKM]|[mb]illion|USD)\b")
_BEFORE_A_PRICE = re.compile(r"(?i)\b(?:costs?|fees?|prices?|pay|spend|charges?|worth|budget)(?: is| of)? $")
_EARLY = ("$0", "$1", "$2", "$3", "$4", "$5")  # a request of a few words reaches these
_IN_BRACES = re.compile(r"\$(?<!\\\$)\{(\d|ARGUMENTS)(?::?[-=?][^}\n]{0,80})?\}")
_OF_SHELLS = re.compile(r"(?i)script|shell|bash|param|variable|snippet|regex|replace|group")
_OWN_MEANING = re.compile(r"\.replace|(?i:\b(?:where|values|and|set|limit)\b.*[=(<>,] ?\$\d)")
# Such a program sees a `$1` only within single quotes. Outside them, the author meant the argument.
_PROGRAM = re.compile(r"\b(?:awk|sed|perl|xargs)\b[^']*(?:'[^']*'[^']*)*?'[^']*?\$\d")
_SCRIPT = re.compile(r"^#!|^\s*(?:function \w+|[\w-]+ ?\(\) ?\{)", re.MULTILINE)
_SHELLS = (*TYPED_AT_A_SHELL, "markdown", "md", "text", "!")
_VARIABLE = re.compile(r"\$(\{?)(CLAUDE_(?:PLUGIN_ROOT|PLUGIN_DATA|SKILL_DIR))(?:\}|\b)(?=\"?/)")


@rule(
    "substituted-argument",
    "warning",
    summary="The host replaces `$1` with an argument, even in a snippet of awk, SQL or a script, or in a price.",
    cure=_ESCAPE.format("$1"),
    source=HOST,
    costs={"anti_patterns": 0.25, "structural_integrity": 0.08},
    failing="```bash\nls -l | awk '{print $1}'\n```",
    passing="```bash\nls -l | awk '{print \\$1}'\ngh issue view $0\n```",
    kinds=INVOKED,
    portable="off",
)
def substituted_argument(subject: Subject) -> Iterator[Hit]:
    text, parsed = subject.main.text, subject.main.outline
    number, counted, reported, has_price = 1, 0, 0, False
    judged: dict[Fence, bool] = {}
    for match in islice(_POSITIONAL.finditer(text, subject.main.body_offset), _MAX_MATCHES):
        number, counted = number + text.count("\n", counted, match.start()), match.start()
        if number <= reported:
            continue
        line = line_around(text, match.start())
        fence = fencing.around(parsed.fences, number)
        if fence and fence not in judged:
            judged[fence] = fence.language not in _SHELLS or bool(
                _SCRIPT.search("\n".join(parsed.lines[fence.start : fence.end]))
            )
        in_code = fence or line.count("`", 0, line.find(match[0])) % 2
        is_price = _AFTER_A_PRICE.match(text, match.end()) or (
            not in_code and _BEFORE_A_PRICE.search(text[match.start() - 20 : match.start()])
        )
        is_comment = re.search(r"(?://|#|--) [^$]*[a-z] \$\d", line) and in_code
        if is_price:
            is_wrong = not (in_code or has_price) and match[0] in _EARLY and bool(parsed.prose[number - 1])
            has_price = has_price or is_wrong  # one finding stands for all of them
        else:
            is_wrong = bool(
                in_code and ((fence and judged[fence]) or _OWN_MEANING.search(line) or _PROGRAM.search(line))
            )
        if is_wrong and not is_comment:
            reported = fence.end if fence else number
            message = f"Claude Code replaces `{match[0]}` here with an argument, if that many are given"
            old = "\n".join(parsed.lines[number - 1 : reported])
            is_plain = len(_POSITIONAL.findall(old)) == 1 or (fence and judged[fence])  # or some may be arguments
            edit = (old, _POSITIONAL.sub(r"\\\g<0>", old)) if is_plain and len(old) < 5000 else None
            yield Hit(number, message, cure=_ESCAPE.format(match[0]), edit=edit)


@rule(
    "unfilled-argument",
    "warning",
    summary="An argument in braces, such as `${1:-out.txt}`, is not replaced, so a shell always takes the default.",
    cure="Write `$ARGUMENTS`, or `$0` for the first argument, and give the default in words.",
    source=HOST,
    costs={"anti_patterns": 0.25, "structural_integrity": 0.08},
    failing="Write the result to ${1:-out.pdf}.",
    passing="Write the result to $0, or to out.pdf if none is given.",
    kinds=INVOKED,
    portable="off",
)
def unfilled_argument(subject: Subject) -> Iterator[Hit]:
    text, parsed = subject.main.text, subject.main.outline
    for match in islice(_IN_BRACES.finditer(text, subject.main.body_offset), _MAX_MATCHES):
        number = line_at(text, match.start())
        fence = fencing.around(parsed.fences, number)
        block = "\n".join(parsed.lines[fence.start : fence.end]) if fence else ""
        is_a_script = fence and (fence.language not in TYPED_AT_A_SHELL or _SCRIPT.search(block) or "# Usage" in block)
        if not is_a_script and (
            fence or match[1] == "ARGUMENTS" or not _OF_SHELLS.search(line_around(text, match.start()))
        ):
            yield Hit(number, f"Claude Code does not replace `{match[0]}`, so it never holds the argument")
            return


@rule(
    "arguments-in-shell",
    "warning",
    summary="Arguments reach an inline shell unescaped: `it's` breaks the load, and `a; b` runs both commands.",
    cure="Leave the arguments out of the inline shell, and have the model run the command.",
    source=HOST,
    costs={"anti_patterns": 0.5, "error_handling": 0.5, "structural_integrity": 0.2},
    failing="The issue: !`gh issue view $ARGUMENTS`",
    passing="Run `gh issue view` for issue $ARGUMENTS.",
    kinds=INVOKED,
    portable="off",
)
def arguments_in_shell(subject: Subject) -> Iterator[Hit]:
    text = subject.main.text
    if "$" in text and has_inline_shell(text):
        for match in INLINE_SHELL.finditer(text, subject.main.body_offset):
            argument = ARGUMENT.search(match[0])
            if argument and ("awk" not in match[0] or argument[0] == "$ARGUMENTS"):
                line = line_at(text, match.start() + argument.start())
                yield Hit(line, f"`{argument[0]}` is pasted into a shell command that runs at load, unescaped")


@rule(
    "unset-variable",
    "warning",
    summary="A path starts with a variable that the host neither substitutes here nor passes to the Bash tool.",
    cure="Write it with braces; `${CLAUDE_SKILL_DIR}` works in skills, and `${CLAUDE_PLUGIN_ROOT}` in plugins.",
    source=HOST,
    costs={"dependencies": 0.5, "structural_integrity": 0.15},
    failing='Run `ls "$CLAUDE_SKILL_DIR/"`.',
    passing='Run `ls "${CLAUDE_SKILL_DIR}/"`.',
)
def unset_variable(subject: Subject) -> Iterator[Hit]:
    text = subject.main.text
    if "$" not in text or "CLAUDE_" not in subject.header.body:
        return
    if "hooks.json" in text or '"hooks"' in text:  # hooks do get them
        return
    last = ("", 0)
    for match in islice(_VARIABLE.finditer(text, subject.main.body_offset), _MAX_MATCHES):
        name = match[2]
        if (
            (match[0], line := line_at(text, match.start())) == last
            or f"{name}=" in text
            or f"{name}:" in text
            or '"command"' in line_around(text, match.start())
        ):
            continue
        if not match[1]:
            why = "has no braces, so it is not substituted"
        elif name == "CLAUDE_SKILL_DIR" and subject.kind != "skill":
            why = "is substituted only in skills"
        elif name != "CLAUDE_SKILL_DIR" and subject.component.scope in ("personal", "project"):
            why = "is substituted only in plugins"
        else:
            continue
        works = subject.kind == "skill" if name == "CLAUDE_SKILL_DIR" else bool(subject.component.plugin)
        last = match[0], line
        edit = (match[0], f"${{{name}}}") if works and not match[1] else None
        yield Hit(line, f"`{match[0]}` {why}, and the Bash tool does not have it", edit=edit)


RULES = (substituted_argument, unfilled_argument, arguments_in_shell, unset_variable)
