"""Take from one session its requests, and its errors outside any skill."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from abstract import clock, markup, redaction
from abstract.curate import procedures, stumbles
from abstract.curate.excerpts import LONGEST_COMMAND, job_of, kept, relative
from abstract.curate.records import SeenRequest, SeenSession, Stumble
from abstract.hosts import registry
from abstract.hosts.claude import built_ins
from abstract.runs import gates, split
from abstract.runs.records import Trace
from abstract.session import Call, Prompt, Session, SkillLoaded, run_id
from abstract.text import shell
from abstract.text.words import length

LONGEST_REQUEST = 3000  # characters
_A_BRIEF = 100  # characters; a longer answer to a skill is a request of its own
_MOST_COMMANDS, _MOST_FILES, _MOST_ERRORS = 10, 6, 40
# What an application puts around the person's words: a tag of several words on a line of its own, and its contents.
_WRAPPER = re.compile(r"(?ms)^<([a-z]+[_-][\w-]+)>$.{0,20000}?^</\1>$")
_SKILL_FILE = re.compile(r"(?:skills/(?:[\w.-]+/)*?([\w.-]+)/(?:SKILL\.md|references/|scripts/)|commands/(\S+)\.md)")


class Observed(NamedTuple):
    session: SeenSession
    requests: list[SeenRequest]
    stumbles: list[Stumble]


class _Job(NamedTuple):
    prompt: Prompt
    calls: list[Call]
    loads: list[SkillLoaded]
    answers: str


def observe(session: Session, project: str) -> Observed | None:
    """None for a session in which nothing has a time."""
    times = [event.time for event in session.threads[0].events if event.time]
    if not times:
        return None
    traces = split.traces(session) if _may_have_runs(session) else []
    inside = {call.id for trace in traces if trace.skill not in built_ins.AGENTS for call in trace.calls}
    calls = [[event for event in thread.events if isinstance(event, Call)] for thread in session.threads]
    jobs = _jobs(session, traces)
    with redaction.knowing(registry.said_in(session)):
        requests = [
            _request(job, after, session, project, inside)
            for job, after in zip(jobs, [*jobs[1:], None])
            if _is_a_request(job.prompt)
        ]
        met = [each for thread in calls for each in stumbles.find(thread, inside, session, project)]
    used: dict[str, list[str]] = {}
    for trace in traces:
        used.setdefault(markup.one_line(trace.skill, 200), []).append(trace.started)
    every = [call for thread in calls for call in thread]
    opened = (call.subject.replace("\\", "/") for call in every if "skills" in call.subject or ".md" in call.subject)
    read = {(folder or file)[:200] for subject in opened for folder, file in _SKILL_FILE.findall(subject[:2000])}
    did = {job_of(call): call.time for call in every if call.time and call.id not in inside}
    seen = SeenSession(
        markup.one_line(session.id),
        project,
        clock.stamp_at(min(times)),
        clock.stamp_at(max(times)),
        sum(isinstance(event, Prompt) and event.speaker == "person" for event in session.threads[0].events),
        sorted(session.listed),
        used,
        sorted(map(markup.one_line, read)),
        {run_id(job)[:8]: clock.stamp_at(time) for job, time in did.items()},
    )
    return Observed(seen, requests, met[-_MOST_ERRORS:])


def _may_have_runs(session: Session) -> bool:
    events = session.threads[0].events
    loads = (
        isinstance(each, SkillLoaded) or (isinstance(each, Call) and "SKILL.md" in each.subject) for each in events
    )
    return len(session.threads) > 1 or any(loads)


def _jobs(session: Session, traces: Sequence[Trace]) -> list[_Job]:
    """A go-ahead, or a short answer to a skill's question, carries on the job before it."""
    answers = {words.text: trace.skill for trace in traces for words in trace.words if words.when == "answer"}
    jobs: list[_Job] = []
    calls: list[Call] = []
    for event in session.threads[0].events:
        if isinstance(event, Call):
            calls.append(event)
        elif isinstance(event, Prompt) and event.speaker == "person" and not event.mid_turn:
            is_short_answer = event.text in answers and length(event.text) < _A_BRIEF
            if event.is_command or not (is_short_answer or gates.is_go_ahead(event.text)):
                jobs.append(_Job(event, calls := [], [], answers.get(event.text, "")))
        elif jobs and isinstance(event, SkillLoaded) and event.kind != "agent":
            jobs[-1].loads.append(event)
    for job in jobs:
        read = (each for each in traces if each.route == "read" and each.prompt == job.prompt.text)
        job.loads.extend(SkillLoaded("", 0.0, each.skill, each.kind, each.route) for each in read)
    return jobs


def _request(job: _Job, after: _Job | None, session: Session, project: str, inside: set[str]) -> SeenRequest:
    text = _own_words(job.prompt.text)
    worked = [call for call in job.calls if call.status == "ok" and (job.answers or call.id not in inside)]
    ran: dict[str, str] = {}
    for call in worked:
        if call.action == "shell" and len(ran) < _MOST_COMMANDS and (name := job_of(call)) not in shell.INCIDENTAL:
            ran.setdefault(name, call.subject.replace("\\\n", " "))
    changed = list(dict.fromkeys(call.path for call in worked if call.action in ("write", "edit")))[:_MOST_FILES]
    typed = after.loads[0].name if after and after.loads and after.loads[0].route == "typed" else ""
    return SeenRequest(
        run_id(job.prompt.id),
        markup.one_line(session.id),
        project,
        clock.stamp_at(job.prompt.time),
        kept(text, LONGEST_REQUEST, session.cwd),
        len(text),
        text != job.prompt.text.strip(),
        len(job.calls),
        [_command(name, command, session.cwd) for name, command in ran.items() if name],
        [kept(relative(session.cwd, path), LONGEST_COMMAND, session.cwd) for path in changed],
        list(dict.fromkeys(markup.one_line(load.name, 200) for load in job.loads)),
        markup.one_line(typed, 200),
        markup.one_line(job.answers, 200),
    )


def _command(job: str, command: str, cwd: str) -> tuple[str, str]:
    """A heredoc's text is the work, and not the way to do it."""
    if plain := procedures.housekeeping(job):
        return plain, plain
    head, heredoc, _ = command.partition("<<")
    shown = markup.one_line(kept(head.replace("\n", " ; "), LONGEST_COMMAND, cwd)) + "<< …" * bool(heredoc)
    return " ".join(word for word in job.split() if word in shown), shown


def _is_a_request(prompt: Prompt) -> bool:
    """Behind an application's blocks, a typed skill does not open the prompt."""
    own = "" if prompt.is_command or prompt.composed or not prompt.time else _own_words(prompt.text)
    return bool(own) and not (own[0] == "/" and gates.names_a_command(own.split()[0]))


def _own_words(text: str) -> str:
    return (_WRAPPER.sub("", text) if "</" in text else text).strip()
