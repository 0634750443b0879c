"""The same error in several runs, whoever wrote the command."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from abstract.evidence import Evidence, Signature
from abstract.runs.facts import Facts, MetError
from abstract.runs.patterns import activity, counting, what_worked
from abstract.runs.patterns.counting import Seen, SkillText
from abstract.skill import commands
from abstract.skill.commands import BLANK, Prescription
from abstract.text import shell

KIND = "recurring-error"
_SHARE = 0.1
_SHARE_WITH_NO_LINE = 0.25  # of all its runs; a rarer error that the text never leads to is the project's
_COMPARED = 30
_ELSEWHERE = "No line of this file gives that call. Fix it in a file that this one leads to, or say here what works."
_NOT_AS_GIVEN = "The call that fails is not quite this line's. Say here which form fails, and which works."
_NO_SUCH_FILES = "zsh stops at a pattern that matches no file, even with `2>/dev/null`. List the files with `find`."
_NO_PATTERN = "zsh takes that word for a pattern, and stops when no file matches it. Say to put such a word in quotes."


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


def _summary(error: MetError) -> str:
    """With the agent or skill, where the error does not name it and would read the same for any other."""
    is_unnamed = error.action in ("agent", "skill") and error.call.rpartition(" ")[2] not in error.line
    return f"{error.call}: {error.line}" if is_unnamed else error.line


def _tells(error: MetError) -> tuple[bool, float]:
    """How plainly its fix shows what to do: a command by differing little, and any other call by all that it added."""
    if error.action != "shell":
        return False, min(len(error.fix), what_worked.LONGEST_CALL // 2)
    keeps_its_aim = set(what_worked.WORD.findall(error.call)) <= set(what_worked.WORD.findall(error.fix))
    return keeps_its_aim, round(what_worked.likeness(error.call, error.fix), 1)


def _usual_fix(best: MetError, errors: Sequence[MetError]) -> str:
    """A retry adds all sorts to a prompt. What most of them add is what it needed."""
    first, *added = best.fix.split("\n")
    counts = Counter(line for error in errors for line in set(error.fix.split("\n")[1:]))
    usual = [line for line, count in counts.most_common(3) if 2 * count > max(counts.values())] if added else []
    return " ".join([first, "; ".join(usual)]).strip()


def _lines_of(error: MetError, text: SkillText) -> tuple[Prescription | None, int | None]:
    """Where the text gives the command, and the first line that names the agent, the file or the command."""
    step = _at_fault(error)
    if not step:
        return None, text.line_naming(shell.basename(error.call.rpartition(" ")[2]))
    akin = commands.akin(text.text, step)
    if step.program in shell.INCIDENTAL:  # one `ls` has nothing to do with another, and `find` is a plain word
        return next((given for given in akin if _has_all(step, given.step.arguments)), None), None
    return next(iter(akin), None), text.line_naming(activity.job(step))


def _at_fault(error: MetError) -> shell.Step | None:
    steps = [
        step for step in shell.steps(error.call) if activity.of_step(step) == error.doing and error.action == "shell"
    ]
    return max(steps, key=lambda step: sum(word in error.line for word in step.arguments), default=None)


def _has_all(step: shell.Step, words: Sequence[str]) -> bool:
    """Flags aside. The model fills in blanks, and often makes a path absolute."""
    operands = [word.removeprefix("./").rstrip("/") for word in words if not word.startswith("-")]
    used = [word.rstrip("/") for word in step.arguments]
    return all(any(commands.fits(BLANK + word, other) for other in used) for word in operands)


def _cure(error: MetError, given: Prescription | None) -> str | None:
    """Only what the error and the retry do not say themselves."""
    if word := error.line.partition("no matches found:")[2]:
        return _NO_SUCH_FILES if "*" in word and "=" not in word else _NO_PATTERN
    step = _at_fault(error)
    addresses = [word for word in given.step.arguments if "/" in word and " " not in word] if given else []
    return _NOT_AS_GIVEN if step and not _has_all(step, addresses) else None
