"""Write transcripts in Claude Code's own layout, a second to a record unless told otherwise."""

import json
import shutil
import uuid
from datetime import datetime, timedelta, timezone

from abstract import clock, store
from abstract.hosts import registry
from abstract.runs import catch_up, split
from abstract.runs.stored import history
from support import FIXTURES

USAGE = {"input_tokens": 10, "output_tokens": 5}


def dumps(record):
    return json.dumps(record, separators=(",", ":")) + "\n"


class Session:
    """Each method appends records, and returns the session so that calls can be chained."""

    def __init__(self, config, cwd="/srv/shop", name=None, start=None, host="2.1.358"):
        self.path = config / "projects" / "shop" / f"{name or uuid.uuid4()}.jsonl"
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.common = {"cwd": str(cwd), "version": host}
        self.sidechain = False
        self.time = start or datetime(2025, 3, 4, 5, 0, tzinfo=timezone.utc)

    def raw(self, data):
        with open(self.path, "ab") as file:
            file.write(data if isinstance(data, bytes) else data.encode())
        return self

    def wait(self, seconds):
        self.time += timedelta(seconds=seconds)
        return self

    def record(self, **fields):
        stamp = {"uuid": str(uuid.uuid4()), "timestamp": clock.stamp(self.wait(1).time)}
        return self.raw(dumps({"parentUuid": None, "isSidechain": self.sidechain, **fields, **stamp, **self.common}))

    def user(self, content, **fields):
        return self.record(type="user", message={"role": "user", "content": content}, **fields)

    def reply(self, *blocks, reply_id=None, **fields):
        message = {"model": "claude-test", "id": reply_id or str(uuid.uuid4()), "content": blocks, "usage": USAGE}
        return self.record(message=message, type="assistant", **fields)

    def say(self, text="Done.", **fields):
        return self.reply({"type": "text", "text": text}, **fields)

    def ask(self, tool, call="call", reply_id=None, **given):
        return self.reply({"type": "tool_use", "id": call, "name": tool, "input": given}, reply_id=reply_id)

    def result(self, text="ok", error=False, call="call", **fields):
        return self.user([{"tool_use_id": call, "type": "tool_result", "content": text, "is_error": error}], **fields)

    def bash(self, command="ls", text="ok", error=False):
        return self.ask("Bash", command=command).result(text, error)

    def body(self, text, base=None, **fields):
        opening = f"Base directory for this skill: {base}\n\n" if base else ""
        return self.user([{"type": "text", "text": opening + text}], isMeta=True, **fields)

    def typed(self, name="deploy", text="Deploy it.\n", arguments="", base="/gone/skills/deploy"):
        header = f"<command-message>{name}</command-message>\n<command-name>/{name}</command-name>"
        return self.user(f"{header}\n<command-args>{arguments}</command-args>").body(text, base)

    def invoked(self, name="deploy", text="Deploy it.\n", base="/gone/skills/deploy"):
        self.ask("Skill", skill=name).result(f"Launching skill: {name}")
        return self.body(text, base, sourceToolUseID="call")

    def agent(self, agent_id, kind):
        """The subagent's own transcript, which starts now."""
        other = Session(self.path.parents[2], self.common["cwd"], start=self.time)
        other.path, other.sidechain = self.path.with_suffix("") / "subagents" / f"agent-{agent_id}.jsonl", True
        other.path.parent.mkdir(parents=True, exist_ok=True)
        other.path.with_suffix(".meta.json").write_text(json.dumps({"agentType": kind}))
        return other

    def traces(self):
        return traces(self.path)


def traces(path):
    return split.traces(registry.read(str(path), "runs"))


def install_recorded(config, scenario):
    shutil.copytree(FIXTURES / "transcripts" / scenario, config, dirs_exist_ok=True)


def caught_up():
    with store.connect() as db:
        return catch_up.catch_up(db)


def stored_runs():
    with store.connect() as db:
        catch_up.catch_up(db)
        return history.load(db)


def stored_bytes(config):
    """All that is on disk outside the transcripts."""
    kept = [path for path in config.rglob("*") if path.is_file() and "projects" not in path.relative_to(config).parts]
    return b"".join(path.read_bytes() for path in kept)
