"""Small Codex sessions in the older format, written by hand."""

import json
import os
from pathlib import Path

from abstract.hosts import registry
from abstract.runs import split

CWD = "/home/dev/project"
SKILLS = "/home/dev/.agents/skills"
PAGE = "---\nname: tidy\n---\nRun `tidy --all`.\nThen stop.\n"


def event(kind, **payload):
    return "event_msg", {"type": kind, **payload}


def item(kind, **payload):
    return "response_item", {"type": kind, **payload}


def message(role, text):
    return item("message", role=role, content=[{"type": "input_text", "text": text}])


def typed(name="tidy", text=PAGE, folder=SKILLS):
    return [message("user", f"<skill>\n<name>{name}</name>\n<path>{folder}/{name}/SKILL.md</path>\n{text}\n</skill>")]


def call(name, output, **arguments):
    asked = item("function_call", name=name, call_id="c", arguments=json.dumps(arguments))
    return [asked, item("function_call_output", call_id="c", output=output)]


def shell(command, output="", code=0):
    return call(
        "exec_command", f"Wall time: 2 seconds\nProcess exited with code {code}\nOutput:\n{output}", cmd=command
    )


def script(code, *printed, header="Script completed"):
    parts = [f"{header}\nWall time 0.1 seconds\nOutput:\n", *printed]
    output = [{"text": part if isinstance(part, str) else json.dumps({"chunk_id": "a", **part})} for part in parts]
    asked = item("custom_tool_call", name="exec", call_id="c", input=code)
    return [asked, item("custom_tool_call_output", call_id="c", output=output)]


def turn(prompt, *steps, reply="Done.", end=None):
    records = [event("task_started", turn_id=prompt), event("user_message", message=prompt)]
    records += [record for step in steps for record in step]
    return [*records, event("agent_message", message=reply), end or event("task_complete")]


def save(*turns, name="rollout-1.jsonl", **meta):
    records = [("session_meta", {"id": "s1", "cwd": CWD, "source": "cli", **meta}), *(r for t in turns for r in t)]
    path = Path(os.environ["CODEX_HOME"], "sessions/2030/01/02", name)
    path.parent.mkdir(parents=True, exist_ok=True)
    stamped = (
        {"timestamp": f"2030-01-02T03:{at // 60:02}:{at % 60:02}.000Z", "type": kind, "payload": payload}
        for at, (kind, payload) in enumerate(records)
    )
    path.write_text("".join(f"{json.dumps(record)}\n" for record in stamped))
    return path


def traces(*turns, **meta):
    return split.traces(registry.read(str(save(*turns, **meta)), "runs"))
