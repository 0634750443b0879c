"""Find where the runs in a session begin and end. docs/runs.md states the rules."""

from __future__ import annotations

from abstract.hosts import skips
from abstract.runs.open_run import OpenRun
from abstract.runs.records import Ending, Trace, Words
from abstract.session import Call, Prompt, Reply, Session, SkillLoaded, Thread, TurnEnded


def traces(session: Session) -> list[Trace]:
    """Oldest first. Runs with no time are left out, and counted in the session's `skipped`."""
    walks = [_Walk(thread) for thread in session.threads]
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

    def __init__(self, thread: Thread) -> None:
        self.own = OpenRun(thread.opening) if thread.opening else None
        self.runs: list[OpenRun] = []
        self.forks: list[OpenRun] = []  # stand-ins for skills whose work is in another thread
        self._lasting = [self.own] if self.own else []  # an agent and its preloaded skills last as long as the thread
        self._active = list(self._lasting)
        self._repliers: list[OpenRun] = []  # those that were active when the present reply began
        self._listening: list[OpenRun] = []  # for the person's next prompt
        self._reply = self._prose = self._earlier_prose = ""
        self._loaded_now: set[str] = set()
        self._loaded_before: set[str] = set()
        self._after_news = False
        if self.own and thread.totals:
            self.own.take_totals(thread.totals)
        for event in thread.events:
            if isinstance(event, Reply):
                self._replied(event)
            elif isinstance(event, Call):
                for run in self._repliers:
                    run.take_call(event)
            elif isinstance(event, Prompt):
                self._prompted(event)
            elif isinstance(event, SkillLoaded):
                self._loaded(event)
            elif isinstance(event, TurnEnded):
                self._turn_ended(event)

    def _replied(self, reply: Reply) -> None:
        if self._after_news and not self._active:  # the person will answer this, not the run's own end
            for run in self._listening:
                run.last_reply = reply.text or run.last_reply
        if reply.source == "api-error":
            for run in self._active:
                run.ending, run.error = "api-error", reply.text
        if reply.source != "model":
            return
        if reply.reply != self._reply or not reply.reply:  # the rest of a reply that loads a skill is not that skill's
            self._reply, self._repliers = reply.reply, list(self._active)
        for run in self._repliers:
            run.seconds += reply.seconds
            if run in self._active:
                run.take_reply(reply)

    def _prompted(self, prompt: Prompt) -> None:
        prose = "" if prompt.is_command else prompt.text
        if prompt.mid_turn:
            for run in self._active if prose else ():
                run.words.append(Words("mid-turn", prose))
        elif prompt.speaker in ("person", "host"):
            self._end_turn("open", "no-reply")
            self._after_news = prompt.speaker == "host"
            if not self._after_news:
                for run in self._listening if prose else ():
                    run.words.append(Words("next-prompt", prose))
                self._earlier_prose, self._prose, self._listening = self._prose, prose, []
                self._loaded_before, self._loaded_now = self._loaded_now, set()

    def _loaded(self, loaded: SkillLoaded) -> None:
        run = OpenRun(loaded)
        (self.forks if loaded.forked and not loaded.error else self.runs).append(run)
        if loaded.route == "preloaded":
            self._active.insert(len(self._lasting), run)
            self._lasting.append(run)
        elif loaded.forked:
            self._listening = self._listening if self._active else [run]
        elif not loaded.error or loaded.route == "model":
            self._loaded_now.add(loaded.name)
            run.earlier_prompt = "" if loaded.name in self._loaded_before else self._earlier_prose
            if not loaded.error:
                for replaced in self._active[len(self._lasting) :]:
                    replaced.ending = "finished"
                self._active, self._listening = [*self._lasting, run], [run]

    def _turn_ended(self, end: TurnEnded) -> None:
        for run in self._active if end.how == "interrupted" else ():
            run.ending = "interrupted"
        self._end_turn("finished" if end.how == "finished" else "open", "open")

    def _end_turn(self, answered: Ending, unanswered: Ending) -> None:
        for run in self._active[len(self._lasting) :]:
            if run.ending == "open":
                run.ending = answered if run.tokens else unanswered
        self._active = list(self._lasting)
