"""Which of its text's demands one run can be seen to have met."""

from __future__ import annotations

from collections.abc import Sequence

from abstract.runs import gates
from abstract.runs.facts import Alteration, Following
from abstract.runs.patterns import altered_command
from abstract.runs.records import Trace
from abstract.session import Call, Session, SkillLoaded
from abstract.skill import commands, steps
from abstract.skill.steps import Demand
from abstract.text import shell

_MOST_DEMANDS = 60


def observe(trace: Trace, session: Session) -> tuple[dict[str, Following], list[Alteration]]:
    """A demand that is left out is unknown: it was conditional, met before, out of sight, or never reached."""
    demands = steps.demands(trace.text)[:_MOST_DEMANDS]
    states: dict[str, Following] = {}
    alterations = []
    for key in dict.fromkeys(demand.key for demand in demands):
        alike = [demand for demand in demands if demand.key == key]
        if meeting := [call for call in trace.calls if _meets(call, alike[0])]:
            changes = _alterations(trace, alike, meeting)
            worked = any(call.status == "ok" for call in meeting)
            states[key] = "failed" if not worked else "altered" if changes else "followed"
            alterations += changes[:2]
    if _is_all_in_sight(trace):
        reached = max((demand.line for demand in demands if demand.key in states), default=0)
        # A further list is as a rule for another case, and a file may be read only to look something up.
        begun = {demand.procedure for demand in demands if demand.key in states} | (
            {0} if trace.route != "read" else set()
        )
        ended = not gates.waits(trace.last_reply)
        for demand in demands:
            due = (
                not demand.conditional
                and demand.procedure in begun
                and demand.key not in states
                and (ended or demand.line < reached)
            )
            if due and not _met_elsewhere(demand, trace, session):
                states[demand.key] = "skipped"
    return states, alterations


def _is_all_in_sight(trace: Trace) -> bool:
    """An agent may have done a step for it, and a run that was cut short or hindered had no chance to."""
    hindered = any(call.action == "agent" or call.status in ("denied", "rejected") for call in trace.calls)
    gave_up = bool(trace.calls) and trace.calls[-1].status == "error"
    return trace.ending == "finished" and trace.tool_calls == len(trace.calls) and not hindered and not gave_up


def _meets(call: Call, demand: Demand) -> bool:
    if not demand.command:
        return demand.name in call.subject
    if call.action != "shell" or demand.command.program not in call.subject:
        return False
    return any(commands.same_job(demand.command, step) for step in shell.steps(call.subject)) or (
        demand.name in call.subject  # through a wrapper, or quoted in a longer script
    )


def _met_elsewhere(demand: Demand, trace: Trace, session: Session) -> bool:
    """Earlier in the session, where the work or the person had already seen to it."""
    word = demand.command.program if demand.command else demand.name
    began = trace.calls[0].time if trace.calls else float("inf")
    events = [event for thread in session.threads for event in thread.events if event.time <= began]
    if demand.name in trace.prompt or any(isinstance(e, SkillLoaded) and e.name.endswith(word) for e in events):
        return True
    calls = [event for event in events if isinstance(event, Call)]
    return any(_meets(call, demand) for call in calls) or any(
        call.time <= began and _meets(call, demand) for call in session.calls_left_out(word)
    )


def _alterations(trace: Trace, alike: Sequence[Demand], calls: Sequence[Call]) -> list[Alteration]:
    """Against the nearest form that the text gives."""
    forms = [demand.command for demand in alike if demand.command]
    found: dict[tuple[tuple[str, ...], ...], Alteration] = {}
    as_given = False
    for call in calls[:8] if forms else ():
        for step in (step for step in shell.steps(call.subject) if commands.same_job(forms[0], step)):
            differences = (altered_command.difference(form, step, trace.inserted) for form in forms)
            removed, added = min(differences, key=lambda pair: len(pair[0]) + len(pair[1]))
            if not removed and not added:
                as_given = True
            elif call.status == "ok" and added:
                change = altered_command.observed(alike[0].key, removed, added, step, as_given)
                found.setdefault((tuple(removed), tuple(added)), change)
    return list(found.values())
