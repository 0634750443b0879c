"""Bring together all that a file says of each call.

A request names its calls, and its output may tell how they went. The newer format adds an item for each command and
patch, which is surer, and can come before the output or turns later.
"""

from __future__ import annotations

import re

from abstract.hosts import fields
from abstract.hosts.codex import tools
from abstract.hosts.codex.tools import CallResult
from abstract.loose_json import Record, mapping, number, string
from abstract.session import Call, Event, FileEdit, PatchHunk, Status

_KILLED = (-1, 137)  # it was still running when the turn or the session ended
_HUNK = re.compile(r"(?m)^@@ -(\d{1,9})(?:,\d+)? \+(\d{1,9})(?:,\d+)? @@.*\n((?:[ +\-\\].*(?:\n|\Z))*)")


class CallLog:
    """It adds calls to the reader's `events`, and replaces them there as it learns more."""

    def __init__(self, events: list[Event], with_edits: bool) -> None:
        self.attended = True  # false where no person could have been asked
        self.visits: list[tuple[str, float]] = []  # where and when commands were run
        self._events, self._with_edits = events, with_edits
        self._places: dict[str, list[int]] = {}  # by a request's id, or the name that a running command is polled by
        self._no_item: dict[str, list[int]] = {}  # by subject
        self._itemised: set[int] = set()

    def requested(self, payload: Record, time: float, cwd: str) -> None:
        name, request = string(payload.get("call_id")), tools.request(payload, time, cwd)
        polled = [place for poll in request.polls for place in self._places.get(poll, ())]
        made = [self._add(call._replace(id=f"{name} {count}")) for count, call in enumerate(request.calls)]
        for place in made:
            self._no_item.setdefault(self._call(place).subject, []).append(place)
        self._places[name] = polled + made
        self.visits += [(tools.absolute(folder, cwd), time) for folder in request.folders if folder]

    def answered(self, payload: Record, time: float, step: float) -> None:
        """`step` is the time since the record before. Calls made together overlap, so none adds more than that."""
        places, results = self._places.pop(string(payload.get("call_id")), []), tools.results(payload.get("output"))
        if places:
            first = self._call(places[0])
            self._events[places[0]] = first._replace(seconds=first.seconds + min(step, results[0].seconds))
        commands = [place for place in places if self._call(place).action == "shell"]
        own = dict(zip(commands, results)) if len(commands) == len(results) else {}
        # Where a script made several calls, it is not known which of them printed or failed.
        rest = results[-1] if len(places) == 1 or not (commands or len(results) > 1) else CallResult("ok", "")
        for place in places:
            self._take(place, own.get(place, rest), time)

    def command_ended(self, item: Record, time: float) -> None:
        code = item.get("exit_code")
        if item.get("source") == "user_shell" or code in _KILLED:
            return
        place = self._matching(tools.shell(item.get("command"), time), item)
        output, duration = string(item.get("aggregated_output")), mapping(item.get("duration"))
        if isinstance(code, int):
            result = CallResult("error" if code else "ok", output, code)
        else:
            result = CallResult(self._declined() if item.get("status") == "declined" else "denied", output)
        milliseconds = 1000 * number(duration.get("secs")) + number(duration.get("nanos")) // 10**6
        call = self._call(place)
        self.visits.append((tools.folder_of(item), call.time))
        self._events[place] = _settled(call._replace(output="", duration_ms=milliseconds), result, time)

    def patch_ended(self, item: Record, time: float) -> None:
        failed = item.get("status") == "failed" or item.get("success") is False
        status = self._declined() if item.get("status") == "declined" else "error" if failed else "ok"
        for given, change in mapping(item.get("changes")).items():
            path, change = tools.absolute(given, ""), mapping(change)
            place = self._matching(tools.change(path, change.get("type") == "add", time), item)
            call = _settled(self._call(place), CallResult(status, string(item.get("stderr"))), time)
            self._events[place] = call._replace(
                edit=_edit(given, change) if self._with_edits and status == "ok" else None
            )

    def _take(self, place: int, result: CallResult, time: float) -> None:
        call = self._call(place)
        if result.running:
            self._places[result.running] = list(dict.fromkeys([*self._places.get(result.running, ()), place]))
        if place in self._itemised or call.status != "pending":
            return
        if result.status in ("rejected", "interrupted") and not self.attended:
            result = result._replace(status="denied")
        call = call._replace(duration_ms=call.duration_ms + round(1000 * result.seconds))
        call = call._replace(answers=tools.answers(call, result.output)) if call.action == "ask" else call
        self._events[place] = _settled(call, result, time)

    def _matching(self, call: Call, item: Record) -> int:
        """A script that computes its command gave no call of its own."""
        waiting = self._no_item.get(call.subject, [])
        place = next((each for each in waiting if self._call(each).status == "pending"), None)
        if place is None:
            place = waiting[-1] if waiting else self._add(call._replace(id=f"{item.get('id')} {call.path}"))
        self._no_item[call.subject] = [each for each in waiting if each > place]
        self._itemised.add(place)
        return place

    def _declined(self) -> Status:
        return "rejected" if self.attended else "denied"

    def _add(self, call: Call) -> int:
        self._events.append(call)
        return len(self._events) - 1

    def _call(self, place: int) -> Call:
        call = self._events[place]
        assert isinstance(call, Call)
        return call


def _settled(call: Call, result: CallResult, time: float) -> Call:
    output = call.output + result.output if call.action == "shell" or result.status != "ok" else ""
    is_page = ".md" in call.subject and result.status == "ok" and len(output) <= fields.LONGEST_PAGE
    output = output if is_page else fields.edges(output)
    output = f"Exit code {result.code}\n{output}" if result.code and call.action == "shell" else output
    return call._replace(status=result.status, output=output, ended=time, timed=True)


def _edit(path: str, change: Record) -> FileEdit | None:
    if change.get("type") == "add":
        return FileEdit(path, "", string(change.get("content")), [], [])
    hunks = [
        PatchHunk(int(old), int(new), [row for row in rows.split("\n") if row[:1] in (" ", "+", "-")])
        for old, new, rows in _HUNK.findall(string(change.get("unified_diff")))
    ]
    replacements = [(_side(hunk, "+"), _side(hunk, "-"), False) for hunk in hunks]
    return FileEdit(path, None, None, replacements, hunks) if hunks else None


def _side(hunk: PatchHunk, without: str) -> str:
    return "\n".join(row[1:] for row in hunk.rows if row[0] != without)
