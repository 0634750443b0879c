"""Find where the runs in a session begin and end. docs/runs.md states the rules."""

from __future__ import annotations

from abstract import skill_names
from abstract.hosts import skips
from abstract.runs import calling, gates
from abstract.runs.open_run import OpenRun
from abstract.runs.records import Ending, Trace, Words
from abstract.session import Call, Prompt, Reply, Session, SkillLoaded, Thread, TurnEnded


def traces(session: Session) -> list[Trace]:
    """Oldest first. Runs with no time are left out, and counted in the session's `skipped`."""
    walks = [_Walk(thread, session.cwd) for thread in session.threads]
    forks = {fork.loaded.id: fork for walk in walks for fork in walk.forks}
    runs = []
    for thread, walk in zip(session.threads, walks):
        if walk.own and (fork := forks.get(thread.began_by)):  # the person answers it in the thread that it left
            walk.own.words += fork.words
            walk.own.last_reply = walk.own.last_reply if thread.events else fork.last_reply
        # The host's own helpers, such as compaction, have no name.
        runs += [*walk.runs, *([walk.own] if walk.own and walk.own.loaded.name else [])]
    dated = sorted((run for run in runs if run.loaded.time), key=lambda run: run.loaded.time)
    if len(dated) < len(runs):
        session.skipped[skips.UNDATED] = len(runs) - len(dated)
    found: dict[str, Trace] = {}
    for trace in (run.trace() for run in dated):
        if trace.id not in found or trace.extent > found[trace.id].extent:
            found[trace.id] = trace
    return list(found.values())


class _Walk:
    """Credits one thread's events to the runs that are at work."""

    def __init__(self, thread: Thread, cwd: str) -> None:
        self.own = OpenRun(thread.opening) if thread.opening else None
        self.runs: list[OpenRun] = []
        self.forks: list[OpenRun] = []  # stand-ins for skills whose work is in another thread
        self._lasting = [self.own] if self.own else []  # an agent and its preloaded skills last as long as the thread
        self._job: list[OpenRun] = []  # a skill, then those that it has called
        self._working = False  # false while the job waits for the person
        self._repliers: list[OpenRun] = []  # those that were at work when the present reply began
        self._listener: OpenRun | None = None  # hears what the person says
        self._cwd, self._events = cwd, thread.events
        self._reply = self._prose = self._earlier_prose = ""
        self._prose_was_an_answer = False
        self._loaded_now: set[str] = set()
        self._loaded_before: set[str] = set()
        if self.own and thread.totals:
            self.own.take_totals(thread.totals)
        for event in thread.events:
            if isinstance(event, Reply):
                self._replied(event)
            elif isinstance(event, Call):
                self._called(event)
            elif isinstance(event, Prompt):
                self._prompted(event)
            elif isinstance(event, SkillLoaded):
                self._loaded(event)
            elif isinstance(event, TurnEnded):
                self._turn_ended(event)

    @property
    def _active(self) -> list[OpenRun]:
        return self._lasting + self._job if self._working else self._lasting

    def _replied(self, reply: Reply) -> None:
        active = self._active
        if self._listener and not active and reply.source == "model":  # the person will answer this
            self._listener.last_reply = reply.text or self._listener.last_reply
        if reply.source == "api-error":
            for run in active:
                run.ending, run.error = "api-error", reply.text
        if reply.source != "model":
            return
        if reply.reply != self._reply or not reply.reply:  # the rest of a reply that loads a skill is not that skill's
            self._reply, self._repliers = reply.reply, list(active)
        for run in self._repliers:
            run.seconds += reply.seconds
            if run in active:
                run.take_reply(reply)

    def _called(self, call: Call) -> None:
        last = self._job[-1] if self._working and self._job and call.action == "shell" else None
        caller = last.parent if last and last is not self._listener and last.loaded.route != "read" else None
        if last and caller and calling.is_back_with(caller.loaded.text, last.loaded.text, call):
            last.ending = "finished"
            self._job, self._repliers = self._job[:-1], [run for run in self._repliers if run is not last]
        for run in self._repliers:
            run.take_call(call)
            if (caller := run.parent) and caller in self._repliers and run.loaded.route != "read":
                caller.delegated.add(call.id)
        if "SKILL.md" in call.subject:
            told = "\n".join(run.loaded.text for run in self._active)
            asked = self.own.loaded.request if self.own else self._prose
            loaded = calling.read_as_a_skill(call, self._cwd, told, asked)
            if loaded and not self._is_edited(loaded) and not any(_is_same(run, loaded) for run in self._active):
                self._loaded(loaded)

    def _is_edited(self, skill: SkillLoaded) -> bool:
        edits = (each for each in self._events if isinstance(each, Call) and each.action in ("write", "edit"))
        return any(call.path.replace("\\", "/").startswith(f"{skill.base_dir}/") for call in edits)

    def _prompted(self, prompt: Prompt) -> None:
        prose, listener = "" if prompt.is_command else prompt.text, self._listener
        if prompt.mid_turn:
            for run in [*self._lasting, *([listener] if listener and self._working else [])] if prose else ():
                run.words.append(Words("mid-turn", prose, run.last_reply))
        elif prompt.speaker == "host":  # such as the end of an agent that the job had launched
            self._end_turn("open", "no-reply")
            self._go_on(any(call.action in ("agent", "skill") for run in self._job for call in run.calls))
        elif prompt.speaker == "person":
            self._end_turn("open", "no-reply")
            answers = bool(self._job and listener and self._is_answer(listener, prose))
            if listener and prose:
                listener.words.append(Words("answer" if answers else "next-prompt", prose, listener.last_reply))
            self._go_on(answers)
            if not answers:
                self._job, self._listener = [], None
            self._earlier_prose, self._prose = "" if self._prose_was_an_answer else self._prose, prose
            self._prose_was_an_answer = answers
            self._loaded_before, self._loaded_now = self._loaded_now, set()

    def _is_answer(self, run: OpenRun, said: str) -> bool:
        if run.calls and run.calls[-1].action == "ask" and run.calls[-1].status == "rejected":
            return bool(said) and not gates.names_a_command(said)  # they chose to answer in their own words
        if run.ending in ("interrupted", "api-error", "no-reply"):
            return gates.is_go_ahead(said)
        return gates.carries_on(run.last_reply, said)

    def _go_on(self, wanted: bool) -> None:
        self._working = wanted
        for run in self._job if wanted else ():
            run.turns, run.ending = run.turns + 1, "open"

    def _loaded(self, loaded: SkillLoaded) -> None:
        job = self._job if self._working else []
        again = next((run for run in job if _is_same(run, loaded) and run.loaded.route in ("typed", "read")), None)
        if again and loaded.route == "model" and not loaded.error and not loaded.forked:
            again.loaded = again.loaded if again.loaded.text else loaded._replace(id=again.loaded.id, route="typed")
            return
        run = OpenRun(loaded)
        (self.forks if loaded.forked and not loaded.error else self.runs).append(run)
        if loaded.route == "preloaded":
            self._lasting.append(run)
        elif loaded.forked:
            self._listener = self._listener if self._active else run
        elif not loaded.error or loaded.route == "model":
            self._loaded_now.add(loaded.name)
            run.earlier_prompt = "" if loaded.name in self._loaded_before else self._earlier_prose
            if not loaded.error:
                self._start(run, job)

    def _start(self, run: OpenRun, job: list[OpenRun]) -> None:
        """Whatever the model loads while a typed skill is at work is for that skill, named in its text or not."""
        name, stacked = run.loaded.name, run.loaded.route == "typed"
        others = [each for each in job if not _is_same(each, run.loaded)]
        callers = [each for each in others if each.loaded.route == "typed" or calling.mention(each.loaded.text, name)]
        run.parent = callers[-1] if callers and not stacked else None
        kept = job[: job.index(callers[-1]) + 1] if callers else []
        if run.loaded.route == "read" and all(each.loaded.route == "read" for each in job[len(kept) :]):
            kept = others  # reading one skill does not put another aside
        for replaced in (each for each in job if each not in kept):
            replaced.ending = "finished"
        takes_over = not run.parent or (run.loaded.route != "read" and calling.hands_over(run.parent.loaded.text, name))
        self._listener = run if takes_over else self._listener if self._listener in kept else run.parent
        self._job, self._working = [*kept, run], True

    def _turn_ended(self, end: TurnEnded) -> None:
        for run in self._active if end.how == "interrupted" else ():
            run.ending = "interrupted"
        self._end_turn("finished" if end.how == "finished" else "open", "open")

    def _end_turn(self, answered: Ending, unanswered: Ending) -> None:
        for run in self._job if self._working else ():
            if run.ending == "open":
                run.ending = answered if run.tokens else unanswered
        self._working = False


def _is_same(run: OpenRun, loaded: SkillLoaded) -> bool:
    """A command may wrap a skill of its own name, which is another text."""
    same_text = not (run.loaded.text and loaded.text) or run.loaded.kind == loaded.kind
    return same_text and loaded.name in (run.loaded.name, skill_names.bare(run.loaded.name))
