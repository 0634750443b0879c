"""The same error in several runs, whoever wrote the command."""

from __future__ import annotations

import re
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from abstract.evidence import Evidence, Signature
from abstract.runs import marks
from abstract.runs.facts import Facts, MetError
from abstract.runs.judging import shell_errors
from abstract.runs.patterns import counting
from abstract.runs.patterns.counting import Seen, SkillText
from abstract.runs.records import Mark, Trace
from abstract.session import Call
from abstract.skill import commands
from abstract.skill.commands import BLANK, Prescription
from abstract.text import shell

KIND = "recurring-error"
_SHARE = 0.1
_SHARE_WITH_NO_LINE = 0.25  # of all its runs; a rarer error that the text never leads to is the project's
_ALIKE, _COMPARED = 0.6, 30
_MOST, _LINE, _CALL = 8, 240, 300
_REACH = 6  # calls; past that, the run has moved on
# A checker that says no has done its job, and so has a search that finds nothing.
_CHECKS = re.compile(
    r"(?i)test|lint|check|valid|verif|audit|\b(?:tsc|mypy|ruff|clippy|vet|build|fmt|diff|grep|rg|ci)\b"
)
NOT_ITS_OWN = re.compile(r"(?i)sibling tool call|cancelled: parallel|^exit code \d+$|^no output$|timed out")
_ELSEWHERE = "No line of this file gives that call. Fix it in a file that this one leads to, or say here what works."
_NOT_AS_GIVEN = "The call that fails is not quite this line's. Say here which form fails, and which works."
_UNMATCHED = "zsh stops at a pattern that matches no file. Quote a path with brackets, and list files with `find`."
_WORD = re.compile(r"[\w.-]+")
_BY_A_HOOK = re.compile(r"(?i)\bhook\b")
_NO_REASON = re.compile(r"(?i)hook \S+ denied this tool\W*")
_HTTP_STATUS = re.compile(r"(?i)\b(?:http|status|error)\b\W{1,3}(4\d\d)\b")


def activity(call: Call) -> Iterator[str]:
    """What the call was at, as coarsely as is needed to ask whether another run was at it too."""
    if call.action == "shell":
        yield from map(_doing, shell.steps(call.subject))
    else:
        yield _checksum(call.subject if call.action in ("agent", "skill") else call.tool)


def observe(trace: Trace, found: Sequence[Mark]) -> list[MetError]:
    blamed = {_shown(mark.call) for mark in found if mark.kind in marks.IN_THE_TEXT}
    errors: dict[str, MetError] = {}
    for index, call in enumerate(trace.calls):
        printed = call.output and (call.status != "ok" or call.action == "shell")
        if printed and len(errors) < _MOST and call.id not in trace.delegated and (met := error_in(trace.calls, index)):
            met = met._replace(blamed=met.call in blamed)
            errors[met.key] = met if met.key not in errors or (met.fix and not errors[met.key].fix) else errors[met.key]
    return list(errors.values())


def error_in(calls: Sequence[Call], index: int) -> MetError | None:
    """The call's error, unless it is the work's own failure or a slip with an editing tool."""
    call = calls[index]
    if call.status not in ("ok", "error", "denied") or not call.output or (call.status, call.action) == ("ok", "read"):
        return None
    if call.status == "ok" and not shell_errors.find(call.output, False):
        return None
    by_a_hook = is_by_a_hook(call)
    if call.action in ("ask", "edit", "write") and not by_a_hook:
        return None
    line, doing = shell_errors.gist(call.output) if call.status != "ok" else "", next(activity(call), "")
    particular = ""  # what tells this error from another of the same words
    if call.action == "shell" and not by_a_hook:
        line, step = _of_a_command(call, line)
        doing, particular = (_doing(step), _unnamed_target(step, line)) if step and line else ("", "")
    elif call.action == "shell" and _NO_REASON.fullmatch(line):
        for step in _main_steps(call)[:1]:
            doing, particular = _doing(step), _job(step)
    elif call.action in ("read", "search") and not by_a_hook:
        particular = shell.basename(call.path)  # any other file is another matter
        line = f"{particular}: {line.partition(' Note: ')[0]}"
    elif call.action in ("agent", "skill"):
        particular = call.subject
    if not line or NOT_ITS_OWN.search(line) or (not by_a_hook and shell_errors.is_circumstance(line)):
        return None
    fix = _retry(calls, index, doing, line) if call.action == "shell" else _reworded(calls, index)
    key = marks.excerpt(f"{cause_of(line)} {particular}", 200)
    return MetError(key, marks.brief(line, _LINE), _shown(call.subject), fix, doing, call.action, False)


def is_by_a_hook(call: Call) -> bool:
    return call.status != "ok" and bool(_BY_A_HOOK.search(call.output[:200]))


def cause_of(line: str) -> str:
    """The error without what differs from run to run. A flag, a program or one plain file that it names stays."""
    names = [name for symptom in shell_errors.find(line, True) for name in symptom.names]
    kept = [shell.basename(name) for name in names if not re.search(r"[*?\[\]\d]", name) and "matches" not in line]
    bare = re.sub(r"(?:_\W*)+", "_ ", shell_errors.generalised(line)).split()
    return " ".join(dict.fromkeys([*bare[:12], *(name.lower() for name in kept[:2])]))


def find(seen: Sequence[Seen], text: SkillText) -> Iterator[Evidence]:
    by_key: dict[str, list[tuple[Seen, MetError]]] = {}
    for each in seen:
        for error in each.facts.errors:
            by_key.setdefault(error.key, []).append((each, error))
    for key, sightings in by_key.items():
        shown, errors = [each for each, _ in sightings], [error for _, error in sightings]
        if counting.sessions(shown) < counting.FEWEST_SESSIONS or 2 * sum(e.blamed for e in errors) > len(errors):
            continue
        doing = Counter(error.doing for error in errors)
        could = max(sum(not doing.keys().isdisjoint(each.facts.did) for each in seen), len(shown))
        best = max(errors[-_COMPARED:], key=lambda e: (doing[e.doing], _tells(e), -len(e.call)))
        given, named = _lines_of(best, text)
        always = given and len(shown) == could  # the text's own command, and it has never worked
        its_own = given or named or len(shown) >= _SHARE_WITH_NO_LINE * len(seen)
        if always or (its_own and counting.recurs(shown, could, _SHARE)):
            line = given.start + 1 if given else named
            found = counting.evidence(KIND, key, _summary(best), shown, could, text, line)
            cure = _cure(best, given) if given or named else _ELSEWHERE
            yield found._replace(call=best.call, fix=_usual_fix(best, errors) or None, error=best.line, cure=cure)


def shown_in(address: str, runs: Sequence[Facts]) -> list[bool | None]:
    met = [[error for error in facts.errors if Signature(error.key).address == address] for facts in runs]
    doing = {error.doing for errors in met for error in errors}
    return [bool(errors) or (None if doing.isdisjoint(facts.did) else False) for errors, facts in zip(met, runs)]


def _of_a_command(call: Call, gist: str) -> tuple[str, shell.Step | None]:
    """The line that complains, and the command at fault. The line is empty where this is no error to learn from."""
    symptoms = shell_errors.find(call.output, call.status != "ok")
    if call.status == "ok" and not symptoms:
        return "", None
    steps, main = shell.steps(call.subject), _main_steps(call)
    names = [name for symptom in symptoms[:1] for name in symptom.names]
    line = symptoms[0].line if symptoms else gist
    named = (step for step in steps if any(name in step.words for name in names) or f"{step.program}:" in line)
    step = next(named, None) or next(iter(main or steps), None)
    if not step or call.output.partition("\n")[2].lstrip()[:1] in ("{", "["):
        return "", None
    checking = any(_CHECKS.search(" ".join((each.program, *each.arguments[:3]))) for each in main)
    if symptoms and (not checking or any(name in call.subject for name in names)):
        looked = step.guarded or (step.program in shell.PROBES and step.program not in names)
        expected = symptoms[0].cause == shell_errors.ABSENT and looked
        return "" if expected or (call.status == "ok" and len(steps) < 2) else line, step
    if call.status == "denied":
        return line, step
    if call.status == "ok" or not main or checking or shell_errors.is_about_the_work(call.output):
        return "", None
    return line if re.search(r"(?i)error|fatal|fail|denied|not|can't", line) else "", step


def _main_steps(call: Call) -> list[shell.Step]:
    return [step for step in shell.steps(call.subject) if step.program not in shell.INCIDENTAL]


def _unnamed_target(step: shell.Step, line: str) -> str:
    """What was asked for, where the error does not say. Two addresses that are not found are two faults."""
    status, symptoms = _HTTP_STATUS.search(line), shell_errors.find(line, True)
    is_bare = any(s.cause == shell_errors.ABSENT and not any(map(_is_a_name, s.names)) for s in symptoms)
    if not status and not is_bare:
        return ""
    address = next((word for word in step.arguments if "/" in word and " " not in word), "").partition("?")[0]
    route = [part if re.fullmatch(r"[A-Za-z_.-]+", part) else "_" for part in address.rstrip("/").split("/")[-3:]]
    return " ".join(filter(None, (status and status[1], _job(step), address and "/".join(route))))


def _is_a_name(word: str) -> bool:
    return any(map(str.isalpha, word))


def _retry(calls: Sequence[Call], index: int, doing: str, error: str) -> str:
    """The command soon afterwards that did the same job, worked, and is most like the one that failed."""
    failed = _shown(calls[index].subject)
    later = (each for each in calls[index + 1 : index + 1 + _REACH] if (each.action, each.status) == ("shell", "ok"))
    worked = [each for each in later if not shell_errors.find(each.output, False)]
    if all(step.program in shell.INCIDENTAL for step in shell.steps(calls[index].subject)):  # or any look would do
        sought = re.findall(r"\w+", shell.basename(error.rpartition(": ")[2]))
        worked = [each for each in worked if all(word in each.subject for word in sought)]
    scores = {_shown(each.subject): doing in activity(each) for each in worked}
    scored = [
        (_likeness(failed, retry) + 0.2 * same_job, retry) for retry, same_job in scores.items() if retry != failed
    ]
    score, best = max(scored, default=(0, ""))
    return best if score >= _ALIKE else ""


def _summary(error: MetError) -> str:
    """With the agent or skill, where the error does not name it and would read the same for any other."""
    is_unnamed = error.action in ("agent", "skill") and error.call.rpartition(" ")[2] not in error.line
    return f"{error.call}: {error.line}" if is_unnamed else error.line


def _tells(error: MetError) -> tuple[bool, float]:
    """How plainly its fix shows what to do: a command by differing little, and any other call by all that it added."""
    if error.action != "shell":
        return False, min(len(error.fix), _CALL // 2)
    keeps_its_aim = set(_WORD.findall(error.call)) <= set(_WORD.findall(error.fix))
    return keeps_its_aim, round(_likeness(error.call, error.fix), 1)


def _usual_fix(best: MetError, errors: Sequence[MetError]) -> str:
    """A retry adds all sorts to a prompt. What most of them add is what it needed."""
    first, *added = best.fix.split("\n")
    counts = Counter(line for error in errors for line in set(error.fix.split("\n")[1:]))
    usual = [line for line, count in counts.most_common(3) if 2 * count > max(counts.values())] if added else []
    return " ".join([first, "; ".join(usual)]).strip()


def _likeness(one: str, other: str) -> float:
    return SequenceMatcher(None, _WORD.findall(one), _WORD.findall(other)).ratio()


def _lines_of(error: MetError, text: SkillText) -> tuple[Prescription | None, int | None]:
    """Where the text gives the command, and the first line that names the agent, the file or the command."""
    step = _at_fault(error)
    if not step:
        return None, text.line_naming(shell.basename(error.call.rpartition(" ")[2]))
    akin = commands.akin(text.text, step)
    if step.program in shell.INCIDENTAL:  # one `ls` has nothing to do with another, and `find` is a plain word
        return next((given for given in akin if _has_all(step, given.step.arguments)), None), None
    return next(iter(akin), None), text.line_naming(_job(step))


def _at_fault(error: MetError) -> shell.Step | None:
    steps = [step for step in shell.steps(error.call) if _doing(step) == error.doing and error.action == "shell"]
    return max(steps, key=lambda step: sum(word in error.line for word in step.arguments), default=None)


def _has_all(step: shell.Step, words: Sequence[str]) -> bool:
    """Flags aside. The model fills in blanks, and often makes a path absolute."""
    operands = [word.removeprefix("./").rstrip("/") for word in words if not word.startswith("-")]
    used = [word.rstrip("/") for word in step.arguments]
    return all(any(commands.fits(BLANK + word, other) for other in used) for word in operands)


def _cure(error: MetError, given: Prescription | None) -> str | None:
    """Only what the error and the retry do not say themselves."""
    if "no matches found" in error.line:
        return _UNMATCHED
    step = _at_fault(error)
    addresses = [word for word in given.step.arguments if "/" in word and " " not in word] if given else []
    return _NOT_AS_GIVEN if step and not _has_all(step, addresses) else None


def _reworded(calls: Sequence[Call], index: int) -> str:
    """For a call that is no command: what the next one like it, which worked, was given besides."""
    call = calls[index]
    later = (each for each in calls[index + 1 : index + 1 + _REACH] if each.tool == call.tool and each.status == "ok")
    if call.action == "read":
        other = max((each.subject for each in later), key=lambda each: _likeness(call.subject, each), default="")
        return _shown(other) if other != call.subject and _likeness(call.subject, other) >= _ALIKE else ""
    retry = next((each for each in later if each.subject == call.subject), None)
    if not retry:
        return ""
    before = "\n".join(map(str, call.input.values()))
    lines = (line.strip() for value in retry.input.values() if isinstance(value, str) for line in value.split("\n"))
    new = [line for line in lines if line and line not in before]
    added = [f"{key}: {value}" for key, value in retry.input.items() if key not in call.input]
    added += [line for line in new if line.startswith(("#", "<"))] or new[:2]
    return (
        "\n".join([f"{call.subject}, given also:", *(marks.brief(line, 80) for line in added[:_MOST])]) if added else ""
    )


def _shown(call: str) -> str:
    """A heredoc's text says nothing of why its command failed."""
    return marks.brief(
        re.split(r"""\s*(?:"?\$\(cat )?<<-?\s*['"]?\w""", call.replace("\\\n", " ").replace("\n", " ; "))[0], _CALL
    )


def _job(step: shell.Step) -> str:
    """The program, with its first subcommand."""
    return step.program if step.program in shell.INCIDENTAL else " ".join(commands.job_of(step).split()[:2])


def _doing(step: shell.Step) -> str:
    return _checksum(_job(step))


def _checksum(text: str) -> str:
    return f"{zlib.crc32(text.encode('utf-8', 'replace')) >> 8:06x}"
