"""Turn a run's events into its story."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from abstract.audit.story import DETAIL, DOING, LOOKING, PRESCRIBED, SAID, TROUBLE, Moment, Story, shown
from abstract.runs.patterns import met_errors
from abstract.runs.records import Run, Trace
from abstract.session import Call, Event, Prompt, Reply, Session, SkillLoaded
from abstract.skill import commands
from abstract.text import shell

_LATER_PROMPTS, _AFTERWARDS = 3, 3
_MOST_BEFORE = 12
_OPENING_TAG = re.compile(r"\s*<([a-z]+[_-][\w-]+)>")
_WENT_WRONG = {"error": "FAILED", "denied": "DENIED", "rejected": "REJECTED", "interrupted": "STOPPED"}


def tell(run: Run, trace: Trace, session: Session) -> Story:
    """Call it where the session's secrets are known to `redaction`."""
    earlier, events = _around(trace, session)
    told = [*_opening(trace, earlier), *_Teller(trace).moments(events)]
    moments = [each._replace(text=shown(_unwrapped(each), trace.cwd)) for each in told if each.text.strip()]
    before, used = _before(trace, earlier), _used(trace, session)
    names = [[shown(name, trace.cwd) for name in dict.fromkeys(each)] for each in (before, used)]
    return Story(run, trace.cwd, moments, names[0][-_MOST_BEFORE:], names[1], trace.ending)


def _unwrapped(moment: Moment) -> str:
    """An editor or a front end may put its own long notes before the person's words."""
    text = moment.text
    while moment.label.startswith("person") and (tag := _OPENING_TAG.match(text)):
        rest = text.partition(f"</{tag[1]}>")[2]
        if not rest.strip():
            break
        text = rest
    return text


def _around(trace: Trace, session: Session) -> tuple[Sequence[Event], Sequence[Event]]:
    """The events of its thread before it began, and from then on."""
    for thread in session.threads:
        if thread.opening and thread.opening.id == trace.id:
            return [], thread.events
    for thread in session.threads:
        for index, event in enumerate(thread.events):
            if isinstance(event, SkillLoaded) and event.id == trace.id:
                return thread.events[:index], thread.events[index + 1 :]
    return [], trace.calls


def _opening(trace: Trace, earlier: Sequence[Event]) -> Iterator[Moment]:
    if trace.route == "typed":
        prompts = [each for each in earlier if isinstance(each, Prompt) and each.speaker == "person"]
        if len(prompts) > 1 and not prompts[-2].is_command:
            yield Moment("person, earlier", prompts[-2].text, DOING)
        yield Moment("person", f"/{trace.skill} {trace.arguments}", SAID)
    else:
        from_a_model = trace.kind == "agent" or trace.route == "preloaded"
        yield Moment("task" if from_a_model else "person", trace.prompt, SAID)
        yield Moment("arguments from the model", trace.arguments, TROUBLE)
    yield Moment("error", trace.error, TROUBLE)


class _Teller:
    """Follows the run, and then the person's next few prompts, in which they may come back to its work."""

    def __init__(self, trace: Trace) -> None:
        self._trace = trace
        self._places = {call.id: index for index, call in enumerate(trace.calls)}
        self._unheard = [words.text for words in trace.words if words.when != "rejection"]
        self._calls_left = len(self._places)
        self._after_trouble = False

    def moments(self, events: Sequence[Event]) -> list[Moment]:
        found: list[Moment] = []
        later, over = 0, False
        for event in events:
            if isinstance(event, Call) and event.id in self._places:
                self._calls_left -= 1
                found += self._of_call(event)
            elif isinstance(event, Call) and later == 1:
                is_wanted = event.action == "shell" and sum(each.label == "afterwards" for each in found) < _AFTERWARDS
                found += [Moment("afterwards", event.subject, LOOKING)] * is_wanted
            elif isinstance(event, Call):
                over = over or not self._is_under_way()
            elif isinstance(event, Reply) and event.source == "model" and event.text.strip() and not over:
                found.append(Moment("model", event.text, TROUBLE if self._after_trouble else LOOKING))
                self._after_trouble = False
            elif isinstance(event, Prompt) and event.speaker == "person":
                _stress_last_reply(found)
                goes_on = self._is_under_way() or event.mid_turn
                if event.is_command and not goes_on:
                    found.append(Moment("person, next", event.text, TROUBLE))
                    break
                if event.text in self._unheard:
                    self._unheard.remove(event.text)
                later, over = later + (not goes_on), over or not goes_on
                if later > _LATER_PROMPTS:
                    break
                when = "later" if later > 1 else "next" if later else "mid-run" if event.mid_turn else "answering"
                found.append(Moment(f"person, {when}", event.text, PRESCRIBED if later > 1 else SAID))
        _stress_last_reply(found)
        return found + [Moment("person, next", text, SAID) for text in self._unheard]

    def _is_under_way(self) -> bool:
        answers = (words.text for words in self._trace.words if words.when == "answer")
        return self._calls_left > 0 or any(text in self._unheard for text in answers)

    def _of_call(self, call: Call) -> Iterator[Moment]:
        met = met_errors.error_in(self._trace.calls, self._places[call.id])
        stopped = call.status in ("denied", "rejected", "interrupted")
        rank = TROUBLE if met or stopped else _rank(call, self._trace)
        label = " ".join(filter(None, (_WENT_WRONG.get(call.status), "$" if call.action == "shell" else "call")))
        if call.answers:
            for question, answer in call.answers:
                yield Moment("asked", question, TROUBLE, call.tool)
                yield Moment("person, answering", answer, SAID)
            return
        yield Moment(label, _subject(call), rank, call.tool, call.action)
        if call.feedback:
            yield Moment("person, rejecting", call.feedback, SAID)
        elif call.status in ("error", "denied"):
            yield Moment("error", call.output, min(rank, DOING))
        elif call.action == "shell" and call.status == "ok":
            yield from [Moment("error", met.line, TROUBLE)] if met else []
            yield Moment("printed", call.output, DETAIL)
        elif call.edit:
            yield Moment("wrote", call.edit.after or "\n".join(new for _, new, _ in call.edit.replacements), DETAIL)
        if met and met.fix:
            yield Moment("then worked", met.fix, TROUBLE)
        self._after_trouble = self._after_trouble or rank == TROUBLE


def _stress_last_reply(found: list[Moment]) -> None:
    """What the model said last is its result, or its question."""
    if found and found[-1].label == "model":
        found[-1] = found[-1]._replace(label="model, ending its turn", rank=TROUBLE)


def _subject(call: Call) -> str:
    """With the pattern of a search, or the task of an agent."""
    if call.action not in ("search", "agent", "skill", "other", "ask"):
        return call.subject
    rest = (value for value in call.input.values() if isinstance(value, str) and value not in call.subject)
    return " ".join([call.subject, *rest])


def _rank(call: Call, trace: Trace) -> int:
    if call.action in ("skill", "agent") or _is_its_own(call.path, trace):
        return PRESCRIBED
    if call.action == "shell":
        given = any(commands.akin(trace.text, step) for step in shell.steps(call.subject)[:6])
        return PRESCRIBED if given else DOING
    return DOING if call.action in ("write", "edit") or call.status != "ok" else LOOKING


def _is_its_own(path: str, trace: Trace) -> bool:
    """In the skill's folder, or named in its text."""
    name = shell.basename(path)
    return bool(trace.base_dir and path.startswith(trace.base_dir)) or ("." in name and name in trace.text)


def _before(trace: Trace, earlier: Sequence[Event]) -> Iterator[str]:
    for event in earlier:
        if isinstance(event, SkillLoaded):
            yield f"skill {event.name}"
        elif isinstance(event, Call) and event.action == "shell":
            jobs = (_job(step) for step in shell.steps(event.subject) if step.program not in shell.INCIDENTAL)
            yield from (job for job in jobs if job in trace.text)
        elif isinstance(event, Call) and _is_its_own(event.path, trace):
            yield event.path


def _used(trace: Trace, session: Session) -> Iterator[str]:
    own = {call.id for call in trace.calls}
    helpers = [thread for thread in session.threads if thread.began_by in own]
    for call in [*trace.calls, *(each for thread in helpers for each in thread.events if isinstance(each, Call))]:
        if call.action == "shell":
            yield from (_job(step) for step in shell.steps(call.subject) if step.program not in shell.INCIDENTAL)
        elif call.action in ("skill", "agent", "other"):
            yield call.subject
        elif _is_its_own(call.path, trace):
            yield call.path
    if any(not thread.events for thread in helpers) or trace.tool_calls > len(trace.calls):
        yield "(and whatever its agents did, which is not on record)"


def _job(step: shell.Step) -> str:
    return " ".join(commands.job_of(step).split()[:3])
