"""Replay what is known of one file, and decide who made each change that nobody recorded."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple, Union

from abstract.retro.authorship import layout_diff, shell_effects, tool_edits
from abstract.retro.authorship.activity import Activity, Shell, ToolWrite
from abstract.retro.authorship.line_history import Cause, Judge, Weave

END_OF_SECOND = 0.999  # a commit is dated to the second
_PROMPT_LAG = 5.0  # between the hook that sees a prompt and the transcript's record of it, at most


class Sight(NamedTuple):
    """The whole file at one moment. `lines` is None where it was seen to change but could not be kept."""

    time: float
    lines: list[str] | None
    modified: float = 0.0  # the file's own time, if known
    unchanged_at: float = 0.0  # when it was last seen to be as in the sight before
    by_agent: bool = False
    reflog: int = -1  # how long git's log of HEAD was, which orders what falls within one second
    source: str = "file"  # or commit; or baseline, a commit from which on edits count


class Brought(NamedTuple):
    """What git and the applier did to a file between two sights.

    `text` is the file as git left it, if that is known. `lines` are others added (above 0) and removed (below).
    """

    text: list[str] | None
    lines: Counter[str]


class Others:
    """Whatever changes files and is neither the agent nor the user. This one knows of nothing."""

    def brought(self, names: Sequence[str], first: Sight, last: Sight) -> Brought:
        return Brought(None, Counter())

    def made(self, names: Sequence[str], went: Sequence[str], came: Sequence[str]) -> bool:
        return False

    def undid(self, names: Sequence[str], since: float, until: float) -> list[tuple[set[str], set[str]]]:
        """The lines that went and came at each step, in that time, of a change that has been undone."""
        return []


class World(NamedTuple):
    activity: Activity
    others: Others = Others()
    formats_on_write: bool = False  # a hook runs after each Write and Edit


Event = Union[Sight, ToolWrite]


def replay(names: Sequence[str], events: Sequence[Event], world: World) -> Weave:
    """`names` are the paths that the file has had. The first event's text has no known author."""
    ordered = sorted((_placed(event, events) for event in events), key=time_of)
    weave = Weave(_first_text(ordered))
    known = Sight(0.0, None)
    last_write: ToolWrite | None = None
    missed = False
    for event in ordered:
        sight = event if isinstance(event, Sight) else _found_by(event, known)
        if sight.lines is None:
            missed = missed or sight is event
        elif has_conflict(sight.lines) and not has_conflict(weave.texts):
            missed = True  # git is midway, and only its end will show what it brought
        elif sight.source == "file" or _holds_delivery(sight.lines, weave):
            if known.time and sight.lines != weave.texts:
                since = known.time if missed else max(known.time, sight.unchanged_at)
                text, foreign = world.others.brought(names, known._replace(lines=weave.texts), sight)
                if text is not None:
                    weave.change(text, _always(Cause("foreign")))
                weave.change(sight.lines, _Gap(names, weave.texts, foreign, sight, since, last_write, world).cause)
            if sight.source == "baseline":
                weave.settle()
            known, last_write, missed = sight, None, False
        if isinstance(event, ToolWrite):
            weave.change(tool_edits.redo(event, weave.texts), _always(Cause("written", event.authors)))
            if not known.time or known is sight or tool_edits.whole(event) is not None:
                known = Sight(event.end, weave.texts)
            last_write = event
    return weave


def has_conflict(lines: list[str]) -> bool:
    return "=======" in lines and all(any(line.startswith(mark * 7 + " ") for line in lines) for mark in "<>")


def time_of(event: Event) -> float:
    return event.end if isinstance(event, ToolWrite) else event.time


def _placed(event: Event, events: Sequence[Event]) -> Event:
    """A commit goes at the end of its second, but ahead of a snapshot in that second that shows later work."""
    if isinstance(event, ToolWrite) or event.source == "file":
        return event
    later = [
        other.time - 1e-4
        for other in events
        if isinstance(other, Sight) and other.source == "file" and int(event.time) <= other.time <= event.time
        if (other.reflog >= event.reflog if event.reflog >= 0 else not other.by_agent and other.lines != event.lines)
    ]
    return event._replace(time=min([event.time, *later]))


def _found_by(write: ToolWrite, known: Sight) -> Sight:
    """What changed since earlier in the same turn is the agent's doing."""
    return Sight(write.start, tool_edits.before(write), by_agent=0 < write.turn_began <= known.time)


def _always(cause: Cause) -> Judge:
    return lambda old, new: cause


def _first_text(events: Sequence[Event]) -> list[str]:
    """The earliest text on record, with the edits that came before that record taken back."""
    passed: list[ToolWrite] = []
    lines: list[str] = []
    for event in events:
        found = event.lines if isinstance(event, Sight) else tool_edits.before(event)
        if found is None and isinstance(event, ToolWrite):
            passed.append(event)
            found = tool_edits.whole(event)
        if found is not None:
            lines = found
            break
    for write in reversed(passed):
        lines = tool_edits.undo(write, lines)
    return lines


def _holds_delivery(committed: list[str], weave: Weave) -> bool:
    """A commit says nothing of work that was left out of it."""
    delivered = {text for text, authors in zip(weave.texts, weave.authors) if authors and layout_diff.bare([text])}
    return not delivered or not delivered.isdisjoint(committed)


class _Gap:
    """The time between two sights, in which the file changed."""

    def __init__(
        self,
        names: Sequence[str],
        lines: list[str],
        foreign: Counter[str],
        sight: Sight,
        since: float,
        last_write: ToolWrite | None,
        world: World,
    ) -> None:
        self.names, self.sight, self.new_lines = names, sight, sight.lines or []
        until = sight.modified or sight.time
        self.shells = [call for call in world.activity.shells if call.end > since and call.start < until]
        self.foreign, self.others = foreign, world.others
        self.undone = world.others.undid(names, since, sight.time)
        self.may_be_formatted = bool(self.shells) or (world.formats_on_write and last_write is not None)
        self.wholly_the_agents = self._is_the_agents(since, last_write, world.activity.busy)
        before, after = (
            Counter(layout_diff.bare([line]) for line in lines),
            Counter(layout_diff.bare([n]) for n in self.new_lines),
        )
        self.still_there = {key for key in before if before[key] == after[key]} | {""}

    def _is_the_agents(self, since: float, last_write: ToolWrite | None, busy: list[tuple[float, float]]) -> bool:
        sight = self.sight
        if sight.source == "baseline" or any(
            shell_effects.replaces(c.command, n) for c in self.shells for n in self.names
        ):
            return True
        if not sight.modified and not self.new_lines:
            return any(shell_effects.removes(call.command, name) for call in self.shells for name in self.names)
        if not sight.modified:
            return sight.by_agent or any(start <= since and sight.time <= end for start, end in busy)
        if last_write and since < last_write.turn_began - _PROMPT_LAG and sight.modified <= last_write.end:
            return False  # its time is that of a recorded edit, and the user had their chance before that turn
        return sight.by_agent or any(start <= sight.modified <= end for start, end in busy)

    def cause(self, old: list[str], new: list[str]) -> Cause:
        came = [line for line in new if line.strip()]
        went = [line for line in old if line.strip()]
        if self._is_foreign(went or ([] if came else old), came or ([] if went else new)):
            return Cause("foreign")
        same_words = layout_diff.bare(old) == layout_diff.bare(new) or all(
            layout_diff.bare([x]) in self.still_there for x in (*old, *new)
        )
        if same_words and (self.may_be_formatted or self.wholly_the_agents):
            return Cause("reshaped")
        for call in reversed(self.shells):
            if any(shell_effects.spells(call.command, name, old, new) for name in self.names):
                return Cause("written", call.authors)
        if self.wholly_the_agents:
            maker = self._maker()
            return Cause("written", maker.authors) if maker and not went else Cause("reshaped")
        if self.others.made(self.names, went, came):
            return Cause("foreign")
        certain = not any(shell_effects.casts_doubt(call.command, name) for call in self.shells for name in self.names)
        on_foreign = came and went and all(self.foreign[line] < 0 for line in went)
        return Cause("user-on-foreign" if on_foreign else "user", (), certain)

    def _is_foreign(self, went: list[str], came: list[str]) -> bool:
        """Lines such as `}` come and go all over a file and cancel out, so they do not have to be accounted for."""
        if any(gone.issuperset(went) and added.issuperset(came) for gone, added in self.undone):
            return True
        signed = [(line, -1) for line in went] + [(line, 1) for line in came]
        telling = [(line, sign) for line, sign in signed if layout_diff.bare([line]) not in self.still_there] or signed
        return bool(self.foreign) and all(self.foreign[line] * sign > 0 for line, sign in telling)

    def _maker(self) -> Shell | None:
        """The command that was running when the file was last written, if it is one that makes new text."""
        running = (call for call in self.shells if call.start <= self.sight.modified <= call.end)
        return next((call for call in running if not shell_effects.only_rewrites(call.command)), None)
