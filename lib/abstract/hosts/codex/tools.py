"""Codex's tools: the calls that one request makes, and what their output says.

Most models use code mode, where a request is a piece of JavaScript that calls the tools. Its commands are taken from
its string literals, since the older format records nothing else of them.
"""

from __future__ import annotations

import json
import posixpath
import re
from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import unquote

from abstract.hosts.codex import lines
from abstract.loose_json import Record, mapping, string
from abstract.session import Action, Call, Status

SHELL, PATCH = "exec_command", "apply_patch"

_SHELLS = (SHELL, "shell_command", "shell")
_POLLS = {"write_stdin": "session_id", "wait": "cell_id"}
_ACTIONS: dict[str, Action] = {"spawn_agent": "agent", "request_user_input": "ask"}
_LITERAL = r""""(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`(?:[^`\\$]|\\.|\$(?!\{))*`"""
_IN_A_SCRIPT = re.compile(
    rf"""\b(?:cmd|command)["']?\s*:\s*(?P<command>{_LITERAL})(?=\s*[,}}])"""
    rf"""|\bworkdir["']?\s*:\s*(?P<folder>{_LITERAL})"""
    rf"""|(?=.\*\*\* Begin Patch)(?P<patch>{_LITERAL})|\bsession_id["']?\s*:\s*(?P<poll>\d+)"""
    rf"""|\btools\.(?!exec_command|shell_command|apply_patch|write_stdin)(?P<tool>\w+)\(|{_LITERAL}"""
)
_ESCAPE = re.compile(r"\\(?:u([\da-fA-F]{4})|(.))")
_PATCHED = re.compile(r"(?m)^\*\*\* (Add|Update|Delete) File: (.+)")
_OUTPUT = re.compile(r"(?m)^Output:\n?")
_EXIT = re.compile(r"(?m)^(?:Process exited with code|Exit code:) (-?\d{1,9})")
_RUNNING = re.compile(r"running with (session|cell) ID (\w+)")
_WALL = re.compile(r"Wall time:? (\d{1,9}(?:\.\d+)?) sec")
_REFUSALS: dict[str, Status] = {
    "rejected by user": "rejected",
    "aborted by user": "interrupted",
    "approval request failed": "denied",
    " failed": "error",
}


class ToolRequest(NamedTuple):
    calls: list[Call]
    polls: list[str]  # the running commands and scripts that it waits for
    folders: Sequence[str] = ()  # where it has commands run


class CallResult(NamedTuple):
    status: Status
    output: str
    code: int | None = None
    running: str = ""  # the name by which it will be polled
    seconds: float = 0.0


def request(payload: Record, time: float, cwd: str) -> ToolRequest:
    name, code = string(payload.get("name")), string(payload.get("input"))
    given = lines.decoded(string(payload.get("arguments")))
    if name == "exec":
        return _script(code, time, cwd)
    if name in _POLLS:
        return ToolRequest([], [f"{_POLLS[name]} {given.get(_POLLS[name])}"])
    if name in _SHELLS:
        folder = string(given.get("workdir"))
        return ToolRequest([shell(given.get("cmd") or given.get("command"), time, folder)], [], [folder])
    if name == PATCH:
        return ToolRequest(_patch(code or string(given.get("input")), time, cwd), [])
    return ToolRequest([_other(name, given, time)], [])


def shell(command: object, time: float, folder: str = "") -> Call:
    """A command is a string, or a shell's arguments. The call's `path` is the folder that it was given."""
    if isinstance(command, list):
        words = list(map(string, command))
        command = words[-1] if words[-2:-1] and words[-2].lower() in ("-c", "-lc", "-command") else " ".join(words)
    return Call("", time, "shell", SHELL, {"cmd": string(command)}, string(command), folder)


def change(path: str, is_new: bool, time: float) -> Call:
    return Call("", time, "write" if is_new else "edit", PATCH, {"path": path}, f"{PATCH} {path}", path)


def absolute(path: str, cwd: str) -> str:
    path = path.replace("\\", "/")
    return posixpath.normpath(path if path[1:2] == ":" else posixpath.join(cwd.replace("\\", "/"), path))


def folder_of(item: Record) -> str:
    """Where a command ran. The newer format gives that as a `file:` URL."""
    cwd = string(item.get("cwd"))
    return re.sub(r"^file://(?:/(?=[A-Za-z]:))?", "", unquote(cwd)) if cwd.startswith("file://") else cwd


def results(output: object) -> list[CallResult]:
    """One for each command whose result a script printed whole; otherwise one for all."""
    parts = lines.parts(output)
    printed = [lines.decoded(part) for part in parts if part.startswith('{"')]
    whole = _of_text("".join(parts))
    found = [_of_object(each, whole.seconds) for each in printed if "chunk_id" in each or "metadata" in each]
    return found if found and not whole.running else [whole]


def answers(call: Call, output: str) -> tuple[tuple[str, str], ...]:
    given, questions = mapping(lines.decoded(output).get("answers")), call.input.get("questions")
    asked = map(mapping, questions if isinstance(questions, list) else ())
    chosen = ((string(one.get("question")), mapping(given.get(string(one.get("id")))).get("answers")) for one in asked)
    return tuple((question, ", ".join(map(string, picks))) for question, picks in chosen if isinstance(picks, list))


def _script(code: str, time: float, cwd: str) -> ToolRequest:
    calls, polls, folders = [], [], []
    for match in _IN_A_SCRIPT.finditer(code):
        if match["command"]:
            calls.append(shell(_unquoted(match["command"]), time))
        elif match["folder"]:
            folders.append(_unquoted(match["folder"]))
        elif match["patch"]:
            calls += _patch(_unquoted(match["patch"]), time, cwd)
        elif match["poll"]:
            polls.append(f"session_id {match['poll']}")
        elif match["tool"]:
            calls.append(_other(match["tool"], {}, time))
    return ToolRequest(calls, polls, folders)


def _patch(text: str, time: float, cwd: str) -> list[Call]:
    return [change(absolute(path.strip(), cwd), verb == "Add", time) for verb, path in _PATCHED.findall(text)]


def _other(name: str, given: Record, time: float) -> Call:
    return Call("", time, _ACTIONS.get(name, "other"), name, given, name, "")


def _unquoted(literal: str) -> str:
    def plain(escape: re.Match[str]) -> str:
        return chr(int(escape[1], 16)) if escape[1] else {"n": "\n", "t": "\t", "r": "\r"}.get(escape[2], escape[2])

    return _ESCAPE.sub(plain, literal[1:-1])


def _of_text(text: str) -> CallResult:
    """A header says how it went, and a refusal has none."""
    opened = _OUTPUT.search(text, 0, 400)
    header, body = (text[: opened.start()], text[opened.end() :]) if opened else ("", text)
    wall, exited, running = _WALL.search(header), _EXIT.search(header), _RUNNING.search(header)
    seconds = float(wall[1]) if wall else 0.0
    if running:
        return CallResult("pending", body, None, f"{running[1]}_id {running[2]}", seconds)
    if exited:
        return CallResult("error" if int(exited[1]) else "ok", body, int(exited[1]), "", seconds)
    if header.startswith("Script failed") or not (header or body.startswith(("{", "["))):
        complaint = body.rpartition("Script error:\n")[2]
        told = (status for words, status in _REFUSALS.items() if words in complaint)
        return CallResult(next(told, "error" if header else "ok"), complaint, None, "", seconds)
    return CallResult("ok", body, None, "", seconds)


def _of_object(printed: Record, seconds: float) -> CallResult:
    output, code = string(printed.get("output")), {**printed, **mapping(printed.get("metadata"))}.get("exit_code")
    if isinstance(code, int):
        return CallResult("error" if code else "ok", output, code, "", seconds)
    return CallResult("pending", output, None, f"session_id {json.dumps(printed.get('session_id'))}", seconds)
