"""On whose behalf each call of a session was made: which skill's, and in which worktask."""

from __future__ import annotations

import math
import re
from typing import NamedTuple

from abstract import clock
from abstract.runs import calling, split
from abstract.runs.records import Trace
from abstract.session import Call, Prompt, Session, SkillLoaded
from abstract.skill import own_plugin

_WORKTASK = f"{own_plugin.NAME}:worktask"
_PLAN = re.compile(r"(\d+)[/\\]+(?:specs[/\\]+plan\.md|context[/\\]+plan-c)")
_KEEPS_PLAN = re.compile(r"\b(?:create|update)[_-]plan\b")
_MAKES = re.compile(r"(?im)(?:^[\s\d.#*-]{0,12}|[.:] |\b(?:then|and) )(?:write|create|save|generate|edit|implement)\b")


class Author(NamedTuple):
    """A run of a skill, command or agent. One with no name is the main conversation."""

    name: str
    kind: str = ""
    base_dir: str = ""
    run: str = ""
    worktask: str = ""


Authors = tuple[Author, ...]  # those at work on one call, the most responsible first and the conversation last


def is_a_job(authors: Authors) -> bool:
    """Whether a skill or a worktask was at work, and not a plain conversation."""
    return any(author.name or author.worktask for author in authors)


class JobAuthors:
    def __init__(self, session: Session) -> None:
        self._traces = {trace.id: trace for trace in split.traces(session)}
        self._at_work: dict[str, list[Trace]] = {}
        for trace in self._traces.values():
            for call in trace.calls:
                self._at_work.setdefault(call.id, []).append(trace)
        self._spans = _worktask_spans(session, [t for t in self._traces.values() if t.skill == _WORKTASK])
        self._carry_over_our_own(session)

    @property
    def runs(self) -> dict[Author, float]:
        """With when each was last at work."""
        return {
            self._author(trace): max([_began(trace) + trace.duration_ms / 1000, *(call.ended for call in trace.calls)])
            for trace in self._traces.values()
            if not own_plugin.has(trace.skill)
        }

    def of(self, call: Call) -> Authors:
        working = self._at_work.get(call.id, [])
        own = self._ranked([trace for trace in working if trace.route != "preloaded" and trace.kind != "agent"], call)
        own += sorted((t for t in working if t.route == "preloaded" or t.kind == "agent"), key=lambda t: t.kind)
        unrecorded = []
        if call.behind and all(trace.skill != call.behind for trace in working):  # it launched this subagent
            launchers = [t for t in self._traces.values() if t.skill == call.behind and _began(t) <= call.time]
            own += self._ranked(self._with_callers(launchers[-1]), call) if launchers else []
            unrecorded = [] if launchers else [Author(call.behind)]
        named = [author for author in (*map(self._author, own), *unrecorded) if not own_plugin.has(author.name)]
        return (*named, Author("", worktask=self._worktask_at(call.time)))

    def _author(self, trace: Trace) -> Author:
        return Author(trace.skill, trace.kind, trace.base_dir, trace.id, self._worktask_at(_began(trace)))

    def _worktask_at(self, moment: float) -> str:
        return next((issue for start, end, issue in self._spans if start <= moment + 0.001 < end), "")

    def _with_callers(self, trace: Trace) -> list[Trace]:
        caller = self._traces.get(trace.parent)
        return [*(self._with_callers(caller) if caller else ()), trace]

    def _ranked(self, chain: list[Trace], call: Call) -> list[Trace]:
        """Of a skill and those that it called, the one whose work this is, and then the others from the inside out."""
        chain = [trace for trace in chain if trace.skill == _WORKTASK or not own_plugin.has(trace.skill)]
        owner = chain[0] if chain else None
        for called in chain[1:]:
            owner = called if owner and _takes_the_work(owner, called, call) else owner
        if owner and owner.skill == _WORKTASK:
            return []
        return [*([owner] if owner else []), *(trace for trace in reversed(chain) if trace is not owner)]

    def _carry_over_our_own(self, session: Session) -> None:
        """A skill is still at work after the model has loaded one of ours, though its text may not name ours."""
        for thread in session.threads:
            before: list[Trace] = []
            for event in thread.events:
                if isinstance(event, Prompt) and not event.mid_turn:
                    before = []
                elif isinstance(event, Call) and (working := self._at_work.get(event.id)):
                    if all(own_plugin.has(trace.skill) for trace in working):
                        working[:0] = before
                    else:
                        before = [trace for trace in working if not own_plugin.has(trace.skill)]


def _began(trace: Trace) -> float:
    return clock.parse(trace.started).timestamp()


def _takes_the_work(caller: Trace, called: Trace, call: Call) -> bool:
    """A skill that was loaded along the way is a helper, unless it has the better claim to the file."""
    path = call.edit.path if call.edit else ""
    theirs, ours = _claim(called, path), 0 if caller.skill == _WORKTASK else _claim(caller, path)
    if theirs != ours:
        return theirs > ours
    has_delivered = any(each.edit and each.time < _began(called) for each in caller.calls)
    return (has_delivered and bool(theirs)) or calling.hands_over(caller.text, called.skill)


def _claim(trace: Trace, path: str) -> int:
    """It names the file; it tells the model to make something; its name or arguments are like the path."""
    said = f"{trace.skill} {trace.arguments} {trace.text}".replace(trace.base_dir or "\0", "").lower()
    parts = path.replace("\\", "/").removeprefix(trace.cwd.replace("\\", "/")).lower().split("/")[-2:]
    words = set(re.findall(r"[^\W\d_]{4,}", " ".join(parts).rpartition(".")[0]))
    called_for_it = any(word in f"{trace.skill} {trace.arguments}".lower() for word in words)
    return 4 * bool(path and parts[-1] in said) + 2 * bool(_MAKES.search(trace.text)) + called_for_it


class _Turn(NamedTuple):
    start: float
    calls: list[Call]
    typed: list[str]


def _worktask_spans(session: Session, commands: list[Trace]) -> list[tuple[float, float, str]]:
    """From the turn that takes a worktask up to the last that updates its plan, less those given to another command."""
    turns = [_Turn(0.0, [], [])]
    for event in session.threads[0].events if session.threads else ():
        if isinstance(event, Prompt) and not event.mid_turn and event.speaker == "person":
            turns.append(_Turn(event.time, [], []))
        elif isinstance(event, Call):
            turns[-1].calls.append(event)
        elif isinstance(event, SkillLoaded) and event.route == "typed":
            turns[-1].typed.append(event.name)
    kept = [_issue([call.subject for call in turn.calls if _keeps_plan(call)]) for turn in turns]
    commanded = {
        call.id: issue
        for trace in commands
        if (issue := _issue([text for call in trace.calls for text in (call.subject, call.output)]))
        for call in trace.calls
    }
    spans, current = [], ""
    for place, (turn, end) in enumerate(zip(turns, [*(turn.start for turn in turns[1:]), math.inf])):
        issue = kept[place] or next((commanded[call.id] for call in turn.calls if call.id in commanded), "")
        between = current if not turn.typed and current == next(filter(None, kept[place:]), "") else ""
        spans += [(turn.start, end, issue or between)] if issue or between else []
        current = issue or current
    return spans


def _keeps_plan(call: Call) -> bool:
    return bool(call.edit or (call.action == "shell" and _KEEPS_PLAN.search(call.subject)))


def _issue(texts: list[str]) -> str:
    return next((match[1] for text in texts if "plan" in text and (match := _PLAN.search(text))), "")
