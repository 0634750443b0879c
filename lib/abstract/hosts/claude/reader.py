"""Turn the records of one transcript file into events, a turn at a time. `load_log` keeps track of what loads."""

from __future__ import annotations

import os
import re
from collections import Counter, deque
from collections.abc import Mapping
from typing import Literal

from abstract.hosts import fields, skips
from abstract.hosts.claude import messages, tools
from abstract.hosts.claude.active_time import Stopwatch
from abstract.hosts.claude.calls import Calls, Pending
from abstract.hosts.claude.lines import Lines
from abstract.hosts.claude.load_log import LoadLog
from abstract.hosts.claude.loads import Load
from abstract.hosts.claude.messages import tag
from abstract.hosts.claude.skimming import Skimmer
from abstract.loose_json import Record, mapping, string
from abstract.session import (
    Call,
    Detail,
    Event,
    Follows,
    HookRan,
    Prompt,
    Reply,
    Speaker,
    TurnEnded,
    always,
)

_SLASH = re.compile(r"/([\w.:-]+)(?:\s+|$)")
_TO_READ = re.compile(r"SKILL\.md|(?:[Rr]ead|[Ff]ollow|[Uu]se|[Ll]oad)\b[^.\n]{0,60}\bskill\b")
_NOT_A_BODY = re.compile(
    r"\(Re-invocation of /|Skill /\S+ (?:is already|was) loaded|<system-reminder>|<local-command-|Stop hook feedback:"
)


class Reader:
    def __init__(self, detail: Detail, agent_seconds: Mapping[str, float], follows: Follows = always) -> None:
        self.cwd = self.version = self._reply_id = ""
        self.arrivals: dict[str, float] = {}
        self.passed_over = False  # whether the file holds records of another thread
        self._everything, self._follows = detail != "runs", follows
        self._declined = False  # whether the last call was a question that the person declined, to answer in words
        self._said = ""  # the model's last words
        self.left_out: list[bytes] = []
        self._events: list[Event | Load] = []
        self.loads = LoadLog(self._events)
        self._clock = Stopwatch(agent_seconds)
        self._calls = Calls(self._clock, self._everything, self.loads.folders)
        self._skimmer = Skimmer(self._events, self.arrivals) if detail == "requests" else None
        self._seen: set[str] = set()
        self._early: deque[tuple[str, Record]] = deque(maxlen=8)  # a quick call's result can be written before it

    def read(self, path: str, skipped: Counter[str]) -> None:
        lines = Lines(path, skipped)
        lines.wants_hooks, self.left_out = self._everything, lines.left_out
        self._calls.outputs = os.path.join(os.path.splitext(path)[0].partition(f"{os.sep}subagents")[0], "tool-results")
        lines.skims = self._skims if self._skimmer else None
        for record in lines:
            uuid = string(record.get("uuid"))
            if not self._belongs(record):
                self.passed_over = True
                continue
            if uuid in self._seen:
                continue
            if uuid:
                self._seen.add(uuid)
                if (cwd := string(record.get("cwd"))) not in self.arrivals:
                    self.arrivals[cwd] = messages.seconds(record) or self._clock.now
                self.cwd = self.cwd or cwd
                self.version = string(record.get("version")) or self.version
            if record["type"] in ("user", "assistant") and not isinstance(record.get("message"), dict):
                skipped[skips.JUNK] += 1
            else:
                self._take(record)
            lines.wants_work = self._everything or self.loads.at_work or bool(self._calls.pending)
            lines.wants_snapshot = self._wants_snapshot()

    def events(self) -> list[Event]:
        """A prompt that only looks like a forked skill is no load, so ask once the subagents have been matched."""
        kept = (e for e in self._events if not isinstance(e, Load) or not e.forked or e.agent or e.error)
        return [each.event() if isinstance(each, Load) else each for each in kept]

    def seconds(self) -> float:
        return sum(event.seconds for event in self._events if isinstance(event, (Reply, Call)))

    def _skims(self, kind: str, line: bytes, at: int) -> bool:
        """The first reply to a load names it, and so is read whole. So is a call whose result came first."""
        if not self._skimmer or (b'"isSidechain":true' in line[:90] and not self._belongs({"isSidechain": True})):
            return False
        if kind == "result":
            return self._skimmer.takes_result(line, at)
        self.loads.typed, self._skimmer.in_a_run = None, self._skimmer.in_a_run or self.loads.at_work
        answered = self._early and any(call_id.encode("utf-8", "replace") in line for call_id, _ in self._early)
        return not (self.loads.loading or answered) and self._skimmer.takes_reply(line, at, self._clock.now)

    def _belongs(self, record: Record) -> bool:
        return not record.get("isSidechain")  # the oldest hosts wrote subagents into the session's own file

    def _wants_snapshot(self) -> bool:
        return False

    def _take(self, record: Record) -> None:
        kind, moment = record["type"], messages.seconds(record) or 0.0
        if self._skimmer and (last_words := self._skimmer.last_words()):
            self._take(last_words)
        if kind == "assistant":
            self._reply(record, record["message"], moment)
        elif kind == "user":
            self._user(record, record["message"].get("content"), moment)
        elif kind == "attachment":
            self._attachment(record, mapping(record.get("attachment")), moment)
        elif kind == "call-started":
            self._clock.approved.update({string(record.get("toolUseId")): moment} if moment else {})
        elif record.get("subtype") == "local_command":
            self._command(record, string(record.get("content")), moment)
        elif record.get("subtype") == "turn_duration":
            self._end_turn(record, moment, "finished")
        elif record.get("subtype") == "stop_hook_summary" and self._everything and messages.has_other_hooks(record):
            self._events.append(HookRan(messages.event_id(record), moment))

    def _reply(self, record: Record, message: Record, moment: float) -> None:
        attributed = string(record.get("attributionSkill"))
        self.loads.replied(attributed)
        step = min(self._clock.advance(moment), fields.LONGEST_STEP)
        content, event = messages.blocks(message.get("content")), messages.event_id(record)
        said, reply_id = messages.text_of(content), string(message.get("id") or record.get("uuid"))
        if record.get("isApiErrorMessage") or message.get("model") == "<synthetic>":
            failed = record.get("isApiErrorMessage")
            self._events.append(Reply(event, moment, reply_id, said, "api-error" if failed else "host"))
            return
        if self.loads.loading:  # the rest of a reply that loads a skill is not yet that skill's
            self.loads.loading = self.loads.loading[-1:] if reply_id and reply_id == self._reply_id else []
        self._reply_id, self._said = reply_id, said or self._said
        uses = [(index, block) for index, block in enumerate(content) if block.get("type") == "tool_use"]
        final = bool(said) and not uses and message.get("stop_reason") != "tool_use"
        model, tokens = string(message.get("model")), messages.tokens(message.get("usage"))
        self._events.append(Reply(event, moment, reply_id, said, "model", model, tokens, final, step))
        asked = [self._ask(record, block, index, moment, attributed) for index, block in uses]
        for pending in filter(None, asked) if self._early else ():
            for early in [early for early in self._early if early[0] == pending.id]:
                self._early.remove(early)
                if (messages.seconds(early[1]) or 0) >= moment:  # not an older call's
                    self._take(early[1])

    def _ask(self, record: Record, block: Record, index: int, moment: float, attributed: str) -> Pending | None:
        call = tools.call(
            string(block.get("name")), mapping(block.get("input")), messages.event_id(record, index), moment
        )
        if not (self._everything or self.loads.at_work or call.action in ("skill", "agent")):
            return None
        call = call._replace(behind=attributed) if attributed and self._everything else call
        pending = Pending(call, string(block.get("id")), len(self._events), record, index, self._clock.now)
        self._calls.pending.setdefault(pending.id, []).append(pending)
        self._events.append(call)
        if call.action == "agent":
            self.loads.agent_called(pending)
        return pending

    def _user(self, record: Record, content: object, moment: float) -> None:
        results = [block for block in messages.blocks(content) if block.get("type") == "tool_result"]
        for block in results:
            self._result(record, block, moment)
        if results or record.get("isCompactSummary"):
            return
        whole = messages.text(content)
        if record.get("isMeta"):
            self._meta(record, whole, moment)
        elif whole.startswith("[Request interrupted by user"):
            self._end_turn(record, moment, "interrupted")
        elif whole.lstrip().startswith(("<command-message>", "<command-name>", "<local-command-")):
            if not whole.lstrip().startswith("<command-message>"):
                self._events.append(Prompt(messages.event_id(record), moment, "", "terminal"))
            self._command(record, whole.lstrip(), moment)
        elif (said := messages.own_text(content)) or not whole:
            self.loads.notified(said)
            self._new_turn(record, said, moment)
        else:
            self._events.append(Prompt(messages.event_id(record), moment, "", "terminal"))

    def _result(self, record: Record, block: Record, moment: float) -> None:
        step, call_id = self._clock.advance(moment), string(block.get("tool_use_id"))
        if self._skimmer and (skimmed := self._skimmer.call_of(call_id)):
            self._calls.pending.setdefault(call_id, []).insert(0, skimmed)
        pending = self._calls.take(call_id)
        if not pending:
            self._early.append((call_id, record))
            return
        call = self._events[pending.place] = self._calls.answered(pending, record, block, moment, step)
        self._declined = call.action == "ask" and call.status == "rejected"
        result = mapping(record.get("toolUseResult"))
        if call.action == "agent":
            self.loads.agent_answered(call, result)
        elif call.action == "skill":
            self.loads.skill_answered(pending, call, result, messages.text(block.get("content")))

    def _new_turn(self, record: Record, said: str, moment: float) -> None:
        slash = _SLASH.match(said)
        speaker: Speaker = "person" if messages.by_a_person(record, said) else "host"
        composed = messages.is_composed(record, said)
        self._prompted(Prompt(messages.event_id(record), moment, said, speaker, bool(slash), composed=composed))
        if slash and speaker == "person":  # a forked skill is typed like this; it is one only if its subagent turns up
            self.loads.fork(self.loads.slash_command(record, slash[1], said[slash.end() :], moment or self._clock.now))

    def _prompted(self, prompt: Prompt) -> None:
        self._close_turn()
        self._clock.restart(prompt.time)
        self._events.append(prompt)
        if prompt.speaker == "person":
            goes_on = self.loads.at_work and self._may_be_an_answer(prompt)
            self.loads.at_work = goes_on or bool(_TO_READ.search(prompt.text))
            self.loads.request, self.loads.typed = prompt.text, None

    def _may_be_an_answer(self, prompt: Prompt) -> bool:
        return not prompt.is_command and (self._declined or self._follows(self._said, prompt.text))

    def _command(self, record: Record, source: str, moment: float) -> None:
        if name := tag("command-name", source).lstrip("/"):
            typed = self.loads.slash_command(record, name, tag("command-args", source), moment or self._clock.now)
            if source.startswith("<command-message>") and record["type"] == "user":
                self._start_typed(typed, record, moment)
        else:
            self.loads.command_printed(tag("local-command-stderr", source))

    def _start_typed(self, load: Load, record: Record, moment: float) -> None:
        if not record.get("stackedExpansion"):  # the second of `/a /b`, which came in one prompt
            self._prompted(Prompt(messages.event_id(record), moment, load.request, is_command=True))
        self.loads.typed = None
        self.loads.start(load)

    def _meta(self, record: Record, whole: str, moment: float) -> None:
        if record.get("origin") or whole == "Continue from where you left off.":
            self._end_turn(record, moment, "cut")
        elif not _NOT_A_BODY.match(whole):
            typed, source = self.loads.typed, record.get("sourceToolUseID", "")
            if typed and not typed.forked and isinstance(record["message"].get("content"), list):
                self._start_typed(typed, record, moment)
            if not self.loads.takes_body(source, whole) and source:
                self._early.append((string(source), record))

    def _attachment(self, record: Record, attachment: Record, moment: float) -> None:
        if attachment.get("type") == "skill_listing":
            self.loads.take_listing(string(attachment.get("content")))
        elif attachment.get("type") == "queued_command" and not attachment.get("isMeta"):
            said = messages.own_text(attachment.get("prompt"))
            self.loads.notified(said)
            if said and attachment.get("commandMode", "prompt") == "prompt" and messages.by_a_person(attachment, said):
                self._events.append(
                    Prompt(messages.event_id(record), moment, said, "person", bool(_SLASH.match(said)), True)
                )

    def _end_turn(self, record: Record, moment: float, how: Literal["finished", "interrupted", "cut"]) -> None:
        self._close_turn()
        self._events.append(TurnEnded(messages.event_id(record), moment, how))

    def _close_turn(self) -> None:
        self._calls.pending.clear()
        if self._skimmer:
            self._skimmer.close_turn()
        self.loads.loading = []
