"""Find where the runs in one transcript file begin and end. docs/runs.md states the rules."""

from __future__ import annotations

import re
from collections import Counter, deque
from collections.abc import Mapping

from abstract.hosts.claude import messages
from abstract.hosts.claude.active_time import Stopwatch
from abstract.hosts.claude.lines import JUNK, Lines, Record
from abstract.hosts.claude.messages import AGENT_TOOLS, SKILL_TOOLS, mapping, string, tag
from abstract.runs.draft import Draft
from abstract.runs.records import Words
from abstract.runs.work import Pending, Work

_SLASH = re.compile(r"/([\w.:-]+)(?:\s+|$)")
_CACHED = re.compile(r"/plugins/cache/[^/]+/([^/]+)/[^/]+/skills/([^/]+)$")
_NOT_A_BODY = re.compile(
    r"\(Re-invocation of /|Skill /\S+ (?:is already|was) loaded|<system-reminder>|<local-command-|Stop hook feedback:"
)


class Conversation:
    """`runs` are those whose work is in this file; `delegated` are agents and forked skills, whose work is not."""

    def __init__(self, agent_seconds: Mapping[str, float]) -> None:
        self.runs: list[Draft] = []
        self.delegated: list[Draft] = []
        self.cwd = self.host = self._listing = ""
        self._work = Work(Stopwatch(agent_seconds))
        self._lasting: list[Draft] = []  # an agent and its preloaded skills last as long as the file
        self._loading: list[Draft] = []
        self._listening: list[Draft] = []  # for the person's next prompt
        self._typed: Draft | None = None  # a slash command that may yet prove to be no built-in
        self._prompt = self._earlier_prompt = ""
        self._loaded_now: set[str] = set()
        self._loaded_before: set[str] = set()
        self._after_notification = False
        self._seen: set[str] = set()
        self._early: deque[tuple[str, Record]] = deque(maxlen=8)  # a quick call's result can be written before it

    def read(self, path: str, skipped: Counter[str]) -> None:
        lines = Lines(path, skipped)
        for record in lines:
            uuid = string(record.get("uuid"))
            if uuid in self._seen or not self._belongs(record):
                continue
            if uuid:
                self._seen.add(uuid)
                self.cwd = self.cwd or string(record.get("cwd"))
                self.host = string(record.get("version")) or self.host
            if record["type"] in ("user", "assistant") and not isinstance(record.get("message"), dict):
                skipped[JUNK] += 1
            else:
                self._take(record)
            lines.wants_work = bool(self._work.active or self._work.pending or self._listening)
            lines.wants_snapshot = bool(self._lasting) and not self._lasting[0].text

    def _belongs(self, record: Record) -> bool:
        return not record.get("isSidechain")  # the oldest hosts wrote subagents into the session's own file

    def _take(self, record: Record) -> None:
        kind = record["type"]
        if kind == "assistant":
            self._reply(record)
        elif kind == "user":
            self._user(record, record["message"].get("content"))
        elif kind == "attachment":
            self._attachment(mapping(record.get("attachment")))
        elif kind == "call-started":
            self._work.clock.call_started(record)
        elif record.get("subtype") == "local_command":
            self._command(record, string(record.get("content")))
        elif record.get("subtype") == "turn_duration":
            self._end_turn(answered="finished", unanswered="open")

    def _reply(self, record: Record) -> None:
        for run in self._loading:
            self._name(run, string(record.get("attributionSkill")))
        self._typed = None
        if self._after_notification and not self._work.active:  # the person will answer this, not the run's own end
            said = messages.text(record["message"].get("content"))
            for run in self._listening:
                run.last_reply = said or run.last_reply
        calls = self._work.reply(record, record["message"])
        if self._loading:
            self._loading = [run for run in self._loading if run in self._work.active and not run.tokens]
        for pending in calls:
            if pending.call["name"] in AGENT_TOOLS:
                agent = string(pending.call["input"].get("subagent_type")) or "general-purpose"
                self.delegated.append(self._draft_of(pending, agent, "agent"))
                self.delegated[-1].prompt = string(pending.call["input"].get("prompt"))
            for early in [early for early in self._early if early[0] == pending.call["id"]]:
                self._early.remove(early)
                if (messages.seconds(early[1]) or 0) >= (messages.seconds(record) or 0):  # not an older call's
                    self._take(early[1])

    def _name(self, run: Draft, attributed: str) -> None:
        """The Skill tool echoes a bare name or an alias as it was given."""
        if attributed and attributed.rpartition(":")[2] in (run.skill, re.split(r"[/\\]", run.base_dir)[-1]):
            run.skill = attributed
        elif ":" not in run.skill and (cached := _CACHED.search(run.base_dir.replace("\\", "/"))):
            run.skill = f"{cached[1]}:{cached[2]}"
        elif ":" not in run.skill and not re.search(rf"(?m)^- {re.escape(run.skill)}(?:: |$)", self._listing):
            listed = re.search(rf"(?m)^- (\S+:{re.escape(run.skill)})(?:: |$)", self._listing)
            run.skill = listed[1] if listed and run.route == "model" else run.skill
        self._recall(run)

    def _recall(self, run: Draft) -> None:
        self._loaded_now.add(run.skill)
        run.earlier_prompt = "" if run.skill in self._loaded_before else self._earlier_prompt
        earlier = None if run.text else next((r for r in reversed(self.runs) if r.skill == run.skill and r.text), None)
        if earlier:
            run.reload(earlier)

    def _user(self, record: Record, content: object) -> None:
        results = [block for block in messages.blocks(content) if block.get("type") == "tool_result"]
        for block in results:
            if answered := self._work.result(record, block):
                self._launched(*answered, mapping(record.get("toolUseResult")), messages.text(block.get("content")))
            else:
                self._early.append((string(block.get("tool_use_id")), record))
        if results or record.get("isCompactSummary"):
            return
        whole = messages.text(content)
        if record.get("isMeta"):
            self._meta(record, whole)
        elif whole.startswith("[Request interrupted by user"):
            for run in self._work.active:
                run.ending = "interrupted"
            self._end_turn()
        elif whole.lstrip().startswith(("<command-message>", "<command-name>", "<local-command-")):
            self._command(record, whole.lstrip())
        elif (said := messages.own_text(content)) or not whole:
            self._new_turn(record, said)

    def _new_turn(self, record: Record, said: str) -> None:
        self._notified(said)
        self._end_turn()
        self._work.clock.restart(record)
        self._after_notification = not messages.by_a_person(record, said)
        if self._after_notification:
            return
        slash = _SLASH.match(said)
        for run in self._listening if said and not slash else ():
            run.words.append(Words("next-prompt", said))
        self._prompted(said)
        if slash:  # a forked skill is typed like this; it is a run only if its subagent turns up
            self._typed = self._draft(record, slash[1], "typed", said[slash.end() :])
            self.delegated.append(self._typed)
            self._listening = [self._typed]

    def _prompted(self, prompt: str) -> None:
        self._earlier_prompt, self._prompt = "" if _SLASH.match(self._prompt) else self._prompt, prompt
        self._loaded_before, self._loaded_now = self._loaded_now, set()
        self._listening, self._typed = [], None

    def _command(self, record: Record, source: str) -> None:
        if name := tag("command-name", source).lstrip("/"):
            self._typed = self._draft(record, name, "typed", tag("command-args", source))
            if source.startswith("<command-message>") and record["type"] == "user":
                self._start_typed(self._typed, record)
            return
        typed, self._typed = self._typed, None
        typed = typed or self._withdraw_unloaded()
        if typed and messages.failed_to_load(error := tag("local-command-stderr", source)):
            typed.ending, typed.error = "load-error", error
            self.runs.append(typed)

    def _withdraw_unloaded(self) -> Draft | None:
        """What prints to the terminal instead of loading a text is built in, however it was announced."""
        if not self._loading or self._loading[-1].route != "typed" or self._loading[-1].bodied:
            return None
        run = self._loading.pop()
        self.runs.remove(run)
        self._work.active, self._listening = list(self._lasting), []
        return run

    def _start_typed(self, run: Draft, record: Record) -> None:
        self._end_turn()
        self._work.clock.restart(record)
        self._prompted(run.prompt)
        self._start(run)

    def _meta(self, record: Record, whole: str) -> None:
        if record.get("origin") or whole == "Continue from where you left off.":
            self._end_turn(unanswered="open")
        elif not _NOT_A_BODY.match(whole):
            if self._typed and self._typed not in self.delegated and isinstance(record["message"].get("content"), list):
                self._start_typed(self._typed, record)
            source = record.get("sourceToolUseID", "")
            run = next((r for r in self._loading if not r.bodied and source in (r.launch, "")), None)
            if run:
                run.load(whole)
                if run.base_dir:  # which can name it, should it be stopped before any reply
                    self._name(run, "")
            elif source:
                self._early.append((string(source), record))

    def _attachment(self, attachment: Record) -> None:
        if attachment.get("type") == "skill_listing":
            self._listing += string(attachment.get("content")) + "\n"
        elif attachment.get("type") == "queued_command" and not attachment.get("isMeta"):
            said = messages.own_text(attachment.get("prompt"))
            self._notified(said)
            typed = attachment.get("commandMode", "prompt") == "prompt" and messages.by_a_person(attachment, said)
            for run in self._work.active if said and typed and not _SLASH.match(said) else ():
                run.words.append(Words("mid-turn", said))

    def _notified(self, said: str) -> None:
        agent = tag("task-id", said) if self.delegated and tag("status", said) == "completed" else ""
        for run in self.delegated if agent else ():
            if run.agent == agent:
                usage = tag("usage", said[said.rfind("<usage>") :])
                figures = {name: int(value) for name, value in re.findall(r"(uses|tokens|ms)\W+(\d{1,12})", usage)}
                run.report(figures.get("uses", 0), figures.get("tokens", 0), figures.get("ms", 0))

    def _launched(self, pending: Pending, status: str, result: Record, said: str) -> None:
        given = pending.call["input"]
        if pending.call["name"] in AGENT_TOOLS:
            launch_id = self._draft_of(pending, "", "agent").id
            launch = next(run for run in reversed(self.delegated) if run.id == launch_id)
            launch.agent = string(result.get("agentId"))
            if status == "ok" and result.get("status", "completed") == "completed":
                launch.report(
                    *(messages.number(result.get(f"total{k}")) for k in ("ToolUseCount", "Tokens", "DurationMs"))
                )
        elif pending.call["name"] in SKILL_TOOLS:
            name, _, rest = string(given.get("skill") or given.get("command")).strip().lstrip("/").partition(" ")
            run = self._draft_of(pending, name, "skill")
            run.arguments = (string(given.get("args")) or rest).strip()
            if result.get("status") == "forked":
                run.agent = string(result.get("agentId"))
                self.delegated.append(run)
                self._listening = self._listening if self._work.active else [run]
            elif status == "ok" and name:
                self._start(run)
            elif name and messages.failed_to_load(said):
                run.ending, run.error = "load-error", said
                self._name(run, "")
                self.runs.append(run)

    def _draft(self, record: Record, name: str, route: str, arguments: str) -> Draft:
        run = Draft(name, "skill", route, record, messages.seconds(record) or self._work.clock.now)
        run.arguments, run.prompt = arguments, f"/{name} {arguments}".strip()
        return run

    def _draft_of(self, pending: Pending, name: str, kind: str) -> Draft:
        run = Draft(name, kind, "model", pending.record, pending.asked, pending.block)
        run.prompt, run.launch = self._prompt, pending.call["id"]
        return run

    def _start(self, run: Draft) -> None:
        for replaced in self._work.active[len(self._lasting) :]:
            replaced.ending = "finished"
        self._work.active = [*self._lasting, run]
        self._listening = [run]
        self._loading.append(run)
        self._recall(run)
        self.runs.append(run)

    def _end_turn(self, answered: str = "open", unanswered: str = "no-reply") -> None:
        for run in self._work.active[len(self._lasting) :]:
            if run.ending == "open":
                run.ending = answered if run.tokens else unanswered
        self._work.active = list(self._lasting)
        self._work.pending.clear()
        self._loading = []
