"""Take from one thread its errors outside any skill, each with what got past it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from abstract import clock, markup
from abstract.curate import excerpts, procedures, repairs
from abstract.curate.excerpts import HOME, LONGEST_COMMAND, job_of
from abstract.curate.records import BY_A_HOOK, IN_A_SKILL, TOO_SOON, Stumble
from abstract.runs import marks
from abstract.runs.facts import MetError
from abstract.runs.judging import shell_errors
from abstract.runs.patterns import met_errors
from abstract.session import Call, Session, run_id
from abstract.text import shell

_REACH = 5  # calls
_LONGEST_READ = 2000  # characters
_SCENE, _TRIMMING = re.compile(r"^cd \S+ *(?:&&|;|\n)\s*"), re.compile(r" 2>| \| |<<")


def find(calls: Sequence[Call], inside: set[str], session: Session, project: str) -> Iterator[Stumble]:
    """A hook belongs to no skill, so its denials are kept wherever they fall. `inside` are the calls of runs."""
    home = HOME.sub("~", session.cwd)
    for index, call in enumerate(calls):
        if call.status not in ("error", "denied") or not call.time:
            continue
        by_a_hook = met_errors.is_by_a_hook(call)
        if call.id in inside and not by_a_hook:
            continue
        met = met_errors.error_in(calls, index)
        if met and by_a_hook:
            met = met._replace(key=_denial(call, met) + IN_A_SKILL * (call.id in inside))
        elif call.action == "shell" and call.id not in inside:
            met = _got_past(calls, index, met)
        if met:
            path = marks.excerpt(excerpts.relative(session.cwd, call.path), LONGEST_COMMAND)
            texts = (text.replace(f"{home}/", "") for text in (met.line, met.call, met.fix))
            fixed = [excerpts.job_of_command(met.fix)] if met.fix and call.action == "shell" else []
            job = " ".join(run_id(each)[:8] for each in dict.fromkeys([job_of(call), *fixed]))
            where = (run_id(call.id), markup.one_line(session.id), project, clock.stamp_at(call.time))
            yield Stumble._make((*where, met.key, *texts, call.action, job, HOME.sub("~", path)))


def _denial(call: Call, met: MetError) -> str:
    """For a tool of the host's own, one reason is one pitfall, whichever name the tool then had."""
    if call.action in ("shell", "other"):
        return BY_A_HOOK + met.key
    return BY_A_HOOK + marks.excerpt(met_errors.cause_of(met.line.replace(call.tool, call.action)), 200)


def _got_past(calls: Sequence[Call], index: int, met: MetError | None) -> MetError | None:
    """A command that passes with no edit did not fail by the work's fault. It needed another first, or another form."""
    call, job, first = calls[index], job_of(calls[index]), None
    for later in calls[index + 1 : index + 1 + _REACH]:
        if later.action in ("edit", "write") or job in shell.INCIDENTAL:
            break
        other = job_of(later) if (later.action, later.status) == ("shell", "ok") else ""
        if not other or other in shell.INCIDENTAL or (other != job and procedures.is_a_look(other)):
            continue
        if repairs.is_another_way(_step(call), _step(later)):
            found = met or _error(call, "")
            return found._replace(call=_step(call), fix=_step(later)) if found and not found.fix else found
        if other == job:
            found = _error(call, TOO_SOON + run_id(job, job_of(first))) if first else None
            return found._replace(fix=_step(first)) if found and first and _step(later) == _step(call) else met
        first = first or later
    return met


def _error(call: Call, key: str) -> MetError | None:
    line = shell_errors.gist(call.output)
    if not line or met_errors.NOT_ITS_OWN.search(line):
        return None
    key = key or marks.excerpt(met_errors.cause_of(line), 200)
    return MetError(key, marks.brief(line, LONGEST_COMMAND), _step(call), "", "", "shell", False)


def _step(call: Call) -> str:
    """The command without what sets its scene and trims its output."""
    return marks.brief(_TRIMMING.split(_SCENE.sub("", call.subject[:_LONGEST_READ]))[0], LONGEST_COMMAND)
