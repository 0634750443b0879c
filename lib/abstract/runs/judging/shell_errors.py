"""Read what a shell command printed for signs that the command itself was wrong, and not the work."""

from __future__ import annotations

import functools
import re
from typing import NamedTuple

from abstract.markup import one_line

ABSENT = "absent"  # a program, module or file is not there, which a probe may expect
REFUSED = "refused"  # a word of the command was not accepted
MALFORMED = "malformed"  # the command as a whole was not accepted

# These and `_TELLING` are for a line in lower case: told to ignore case, a search takes several times as long.
_CAUSES = {
    MALFORMED: re.compile(
        r"arguments are required|missing (?:required )?(?:argument|option|operand|parameter|positional|\W?--\w)"
        r"|required (?:flag|option|argument)"
        r"|(?:requires|needs) (?:an argument|a value|at least)|expected (?:one|at least one) argument"
        r"|mutually exclusive|--[\w-]+\W? is required|(?:unknown|unrecognized|invalid) (?:option|flag|\w*command)\.?$"
        r"|accepts (?:at most )?\d+ arg|too (?:many|few) arguments|not allowed with|cannot be used (?:with|together)"
        r"|^(?![\w./-]{1,300}\.\w+: ).{0,200}(?:(?:syntax|parse) error near|bad substitution|unexpected eof while)"
        r"|^(?:jq|sed|awk): .{0,200}(?:compile error|syntax error|unterminated|invalid command|extra characters)"
    ),
    REFUSED: re.compile(
        r"\b(?:unknown|unrecogni[sz]ed|invalid|illegal|unsupported|unexpected (?:argument|option)|ambiguous"
        r"|bad (?:option|flag|revision|interpreter)|no such (?:option|command|subcommand|task|script)|missing script"
        r"|no rule to make|not a (?:valid|known|\w+ command)|not (?:defined|supported|allowed|permitted)|no longer"
        r"|(?:been|was) (?:removed|renamed)|no matches found|permission denied|does not (?:contain|have) recipe)"
        r"|^<tool_use_error>blocked: sleep"
    ),
    ABSENT: re.compile(
        r"not found|no such file|can(?:not|'t) (?:find|open|access|stat|read)|could not (?:find|open|read)"
        r"|no module named|(?:does not|doesn't) exist|is not recognized as|failed to spawn|did not match any"
    ),
}
# Where the exit code was 0, only a line in a program's own voice is a complaint, and not a file that was printed.
_VOICE = re.compile(r"[\w./()\\-]{1,300}(?i: [a-z]+)?(?i::(?: line )?\d+)?: |(?i:unknown |npm err|flag provided)")
_VOICE_INITIALS = tuple("unfUNF")  # of the three that need no colon
_WORK_FAILED = re.compile(
    r"(?m)^(?:--- FAIL|FAIL(?:ED)?\b|not ok \d|E {3}|AssertionError|error\[E\d)"
    r"|\b[1-9]\d* (?:failed|failing|problems?)\b|\bon \S{1,200} line \d"
    r"|^(?:\w+: )?[\w./-]{1,200}\.(?!sh\b)\w{1,4}(?::\d+:\d+|\(\d+,\d+\)|:\d+): (?!\w*Warning)|\bFound \d+ errors?"
)
_HINT = re.compile(
    r"(?i)\(choose from.*|did you mean.*|\. (?:see|try|run|use) .*|; (?:see|try|run|use) .*| followed by:.*"
)
_USAGE = re.compile(r"(?i)(?:Exit code \d+\s+)?(usage: .{1,300})\s*$")
_CIRCUMSTANCE = re.compile(
    r"(?i)\b(?:remote|upstream|origin|credentials?|authenticat\w+|log ?in|token|publickey|network|connection|host"
    r"|not a git repository|timed out|rate limit|HTTP 5\d\d|read-only file system|operation not permitted)\b"
)
_SHELL = re.compile(r"^[\w/]{0,100}sh: (?:line )?\d+: ")
_CANNOT_RUN = re.compile(
    r"(?i)(?:(?:command )?not found|no such file or directory|permission denied)$|cannot execute|\S+ bad interpreter"
)
_SPEAKER = re.compile(r"[\w./\\-]{1,300}(?: [a-z-]+)?: (?:error: )?(?=\S)")
_NAME = re.compile(r"""[^\s'"`‘’“”,()\[\]<>=]+""")
_POINTERS = (*"'\"`‘“", ": ", "command ", "named ", "option ", "flag ", "argument ", "action ", "target ", "task ")
_SHORT_OPTION = re.compile(r"option -- '?(\w)\b|(?:option|switch) [`'](\w[\w-]*)")
_ERROR_TAG = re.compile(r"</?tool_use_error>")
_PARTICULAR = re.compile(r"[/\\\d]|\w\.\w")
_TELLING = re.compile(r"error|fatal|fail|denied|cannot|can't|not |no such|unknown|invalid")
_PROGRAM_BUG = re.compile(
    r"(?m)^(?:\w+\.)?(?:Name|Syntax|Indentation|Import|ModuleNotFound|Attribute|Type|UnboundLocal|Reference|Key|Index"
    r"|ZeroDivision)Error\b.*|^Error(?: \[\w+\])?: Cannot find (?:module|package).*"
    r"|^\S{1,300}: (?:line )?\d+: .{0,200}(?:not found|syntax error|unbound variable|bad substitution).*"
)
_JSON = re.compile(r"""\[?\{\s*"|^\s*(?:"[^"\n]{1,80}": |[\[{]\s*$)""")
_JSON_MESSAGE = re.compile(r'"(?:message|msg|error|detail|issue|reason)s?":\s*\[?\s*"((?:[^"\\\n]|\\.){4,500})"')
_OFFERS = re.compile(r"(?<=\.) (?:Available \w+:|Note: ).*| followed by:.*")


class Symptom(NamedTuple):
    """`names` are the flags, paths and quoted or singled-out words that the line complains of."""

    cause: str
    line: str
    names: tuple[str, ...]


@functools.lru_cache(maxsize=512)  # each output is asked about for its marks, its facts and as a retry
def find(output: str, failed: bool) -> list[Symptom]:
    lines = output.split("\n")
    if not failed:  # the first two tests rule out most lines at a tenth of the pattern's cost
        lines = [line for line in lines if (": " in line or line.startswith(_VOICE_INITIALS)) and _VOICE.match(line)]
    found = []
    for printed in lines:
        line = printed.strip()[:500]
        if _JSON.match(line):  # a report is about the work, unless it is how the program refuses a flag
            line = next((message for message in _JSON_MESSAGE.findall(line) if re.search(r"\W--\w", message)), "")
        if cause := _cause(line.lower()):
            found.append(
                Symptom(cause, line.removeprefix("<tool_use_error>").partition(" followed by:")[0], _names(line, cause))
            )
    if failed and not found and (usage := _USAGE.match(output)):
        found.append(Symptom(MALFORMED, usage[1], ()))
    return [] if found and is_about_the_work(output) else found


def crash(output: str, script: str, folder: str) -> str:
    """The line that shows a bug inside this script, or that a file of its folder is missing."""
    inside = re.search(re.escape(script) + r'(?:", line \d|:\d|: (?:line )?\d|$)', output, re.MULTILINE)
    if not inside or is_about_the_work(output):
        return ""
    lost = [s.line for s in find(output, True) if folder and s.cause == ABSENT and f"'{folder}/" in s.line]
    bugs = _PROGRAM_BUG.findall(output) or lost
    return bugs[-1] if bugs else ""


def is_about_the_work(output: str) -> bool:
    """A test runner, compiler or linter that reports failures has run as it should."""
    return bool(_WORK_FAILED.search(output))


def is_circumstance(line: str) -> bool:
    """The machine, the account or the repository is not ready, which no wording would have changed."""
    return bool(_CIRCUMSTANCE.search(line))


def gist(output: str) -> str:
    """The line that says most about a failure."""
    lines = list(filter(str.strip, _ERROR_TAG.sub("", output).split("\n")))
    said = [line for line in lines if not line.startswith(("Exit code", "[rerun"))] or lines or ["no output"]
    if "Traceback (most" in output:
        said.reverse()
    line = next((line for line in said if _TELLING.search(line.lower())), said[0])
    if data := _JSON.search(line):
        message = _JSON_MESSAGE.search(line) or _JSON_MESSAGE.search(output)
        line = line[: data.start()] + (re.sub(r"\\n|\\(.)", _unescaped, message[1]) if message else "a report in JSON")
    return _OFFERS.sub("", one_line(line))


def generalised(line: str) -> str:
    """The line without the paths, ids and numbers that differ from run to run."""
    words = ("_" if _PARTICULAR.search(word) else word for word in line.split())
    return re.sub(r"""(["'`])[^"'`]{0,200}\1""", "_", " ".join(words)).lower()


def _unescaped(escape: re.Match[str]) -> str:
    return escape[1] or " "


def _cause(lowered: str) -> str:
    if not lowered.startswith(("warning", "hint", "usage", "note", "npm warn", "-")):
        for cause, pattern in _CAUSES.items():
            if pattern.search(lowered):
                return cause
    return ""


def _names(line: str, cause: str) -> tuple[str, ...]:
    line = _HINT.sub("", _SHELL.sub("", line.replace("<tool_use_error>", ""))).rstrip(" .")
    speaker = _SPEAKER.match(line)
    # `tool: unknown flag` does not complain of the tool; `tool: not found` does.
    about_speaker = speaker and _CANNOT_RUN.match(line, speaker.end())
    start = speaker.end() if speaker and not about_speaker else 0
    names = [f"{'-' * min(len(short or long), 2)}{short or long}" for short, long in _SHORT_OPTION.findall(line)]
    for match in _NAME.finditer(line, start):
        word, before = match[0].rstrip(":;."), line[max(match.start() - 14, 0) : match.start()]
        singled_out = before.endswith(_POINTERS) or match[0].endswith(":")
        if word and (singled_out or not word.isalpha() or (cause == ABSENT and not match.start())):
            names.append(word)
    return tuple(names)
