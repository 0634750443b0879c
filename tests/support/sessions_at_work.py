"""A stand-in for a live session: it really changes the files, records that as the host does, and fires our hooks."""

import difflib
import json
import os
import subprocess
import time
import uuid
from pathlib import Path
from unittest import mock

from abstract import clock
from abstract.hooks import deliveries, runtime
from support.repos import write

STAMP_NS = 10**6  # a transcript is dated to the millisecond
LARGEST_ORIGINAL = 10_000
FIRST = "def add(a,b):\n    return a+b\n"
SECOND = "\ndef greet(name):\n    return 'hello '+name\n"


def tick():
    """Return once a file written now would be dated after all that went before. File times lag behind the clock."""
    probe, due = Path(os.environ["HOME"], ".tick"), time.time_ns() + STAMP_NS
    while not probe.write_text("x") or probe.stat().st_mtime_ns <= due:
        pass


def skill(project, name):
    header = f"---\nname: {name}\ndescription: Writes {name}. Use when asked.\nversion: 1.0.0\n---\n"
    text = f"{header}\n# {name}\n\nWrite it.\n"
    return write(project / ".claude/skills" / name / "SKILL.md", text)


def user_edits(path, old, new):
    tick()
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))
    tick()


def deliver(session):
    """Two skills write two parts of one file."""
    session.prompt().load("alpha").write("app.py", FIRST).load("beta").edit("app.py", "a+b\n", "a+b\n" + SECOND)
    return session


class Session:
    def __init__(self, project, hooks=True):
        self.project, self.hooks, self.id = project, hooks, str(uuid.uuid4())
        self.transcript = Path(os.environ["CLAUDE_CONFIG_DIR"], "projects", "p", f"{self.id}.jsonl")
        self.transcript.parent.mkdir(parents=True, exist_ok=True)
        self.active = None

    def hook(self, name, **fields):
        event = {"hook_event_name": name, "cwd": str(self.project), "transcript_path": str(self.transcript), **fields}
        with mock.patch.object(runtime, "detach", lambda work, event: work(json.loads(json.dumps(event)))):
            return deliveries.handle(event) if self.hooks else None

    def prompt(self, text="go"):
        self.hook("UserPromptSubmit")
        self.active = None
        self.record("user", text)
        return self

    def typed(self, name, text="Write it."):
        self.prompt(f"<command-message>{name}</command-message>\n<command-name>/{name}</command-name>")
        body = f"Base directory for this skill: {self.project}/.claude/skills/{name}\n\n{text}"
        self.record("user", [{"type": "text", "text": body}], isMeta=True)
        self.active = name
        return self

    def load(self, name, folder=None, text="Write it."):
        folder = folder or self.project / ".claude/skills" / name
        call = self.call("Skill", {"skill": name}, lambda: {"success": True, "commandName": name})
        body = [{"type": "text", "text": f"Base directory for this skill: {folder}\n\n{text}"}]
        self.record("user", body, isMeta=True, sourceToolUseID=call)
        self.active = name
        return self

    def write(self, name, text):
        path = self.project / name
        self.call("Write", {"file_path": str(path), "content": text}, lambda: self._change(path, text, content=text))
        return self

    def edit(self, name, old, new):
        path = self.project / name
        text = path.read_text().replace(old, new)
        given = {"file_path": str(path), "old_string": old, "new_string": new}
        self.call("Edit", given, lambda: self._change(path, text, oldString=old, newString=new))
        return self

    def bash(self, command, does=None):
        """`does` is run in its place, where the command is only a name."""

        def run():
            tick()
            subprocess.run(does or command, shell=True, check=True, cwd=self.project, capture_output=True)
            return {"stdout": ""}

        self.call("Bash", {"command": command}, run)
        return self

    def stop(self, reply="Done."):
        self.record("assistant", [{"type": "text", "text": reply}])
        self.hook("Stop")
        tick()
        return self

    def interrupt(self):
        self.record("user", [{"type": "text", "text": "[Request interrupted by user]"}])
        tick()
        return self

    def call(self, tool, given, act):
        id_ = f"toolu_{uuid.uuid4().hex}"
        self.record("assistant", [{"type": "tool_use", "id": id_, "name": tool, "input": given}])
        result = act()
        tick()
        self.record("user", [{"type": "tool_result", "tool_use_id": id_, "content": "ok"}], toolUseResult=result)
        return id_

    def record(self, kind, content, **fields):
        message = {"id": uuid.uuid4().hex, "role": kind, "content": content}
        record = {"type": kind, "message": message, "uuid": str(uuid.uuid4()), "timestamp": clock.stamp(), **fields}
        record.update({"attributionSkill": self.active} if kind == "assistant" and self.active else {})
        with open(self.transcript, "a") as file:
            print(json.dumps({**record, "cwd": str(self.project)}, separators=(",", ":")), file=file)

    def _change(self, path, text, **result):
        tick()
        original = path.read_text() if path.exists() else None
        write(path, text)
        kind = {"type": "create" if original is None else "update"} if "content" in result else {}
        kept = original if len(original or "") < LARGEST_ORIGINAL else None
        return {**result, **kind, "originalFile": kept, "structuredPatch": patch(original, text) if original else []}


def patch(old, new):
    hunks = []
    for line in list(difflib.unified_diff(old.splitlines(), new.splitlines(), lineterm=""))[2:]:
        if line.startswith("@@"):
            starts = [int(side[1:].split(",")[0]) for side in line.split()[1:3]]
            hunks.append({"oldStart": starts[0], "newStart": starts[1], "lines": []})
        else:
            hunks[-1]["lines"].append(line.replace("\t", "  "))
    return hunks
