"""Replay what is known of one file, and decide who made each change that nobody recorded."""

from __future__ import annotations

from collections.abc import Sequence

from abstract.retro.authorship import layout_diff, likeness, tool_edits
from abstract.retro.authorship.activity import ToolWrite
from abstract.retro.authorship.arrivals import Arrivals
from abstract.retro.authorship.gaps import Gap
from abstract.retro.authorship.line_history import Cause, LineHistory
from abstract.retro.authorship.sights import Event, Sight, World


def replay(names: Sequence[str], events: Sequence[Event], world: World) -> LineHistory:
    """`names` are the paths that the file has had. The first event's text has no known author."""
    ordered = sorted((_placed(event, events) for event in events), key=_order)
    history = LineHistory(_first_text(ordered))
    arrivals = Arrivals(write for write in world.activity.elsewhere if write.path in names)
    arrivals.credit(history, time_of(ordered[0]))
    known = Sight(0.0, None)
    last_write: ToolWrite | None = None
    missed = conflicted = False
    for place, event in enumerate(ordered):
        sight = event if isinstance(event, Sight) else _found_by(event, known)
        if sight.lines is None:
            missed = missed or sight is event
        elif has_conflict(sight.lines) and not has_conflict(history.texts):
            missed = conflicted = True  # git is midway, and only its end will show what it brought
        elif sight is event and _comes_back(history.texts, sight, ordered[place + 1 :], names, world):
            missed = True
        elif sight.source == "file" or _holds_delivery(sight.lines, history):
            if known.time and sight.lines != history.texts:
                since = max(_earliest(known), 0 if missed else sight.unchanged_at)
                arrived = arrivals.bring(history, sight.lines, sight.time)
                came = [line for write in arrived for line in tool_edits.added(write)]
                text, foreign = world.others.brought(names, known._replace(lines=history.texts), sight, came)
                if text is not None:
                    history.change(text, Cause("foreign").always)
                gap = Gap(names, history, foreign, sight, since, last_write, world, arrived, conflicted)
                history.change(sight.lines, gap.cause)
            if sight.source == "baseline":
                history.settle()
            known, last_write, missed, conflicted = sight, None, False, False
        if isinstance(event, ToolWrite):
            if (whole := tool_edits.whole(event)) is not None:
                history.write_over(whole, event.authors)
            else:
                history.change(tool_edits.redo(event, history.texts), Cause("written", event.authors).always)
            if not known.time or known is sight or whole is not None:
                known = Sight(event.end, history.texts, merged_to=sight.merged_to)
            last_write = event
    return history


def _comes_back(lines: list[str], sight: Sight, later: Sequence[Event], names: Sequence[str], world: World) -> bool:
    """Whether the work was only put away for a while. A stash that has been popped leaves no other trace."""
    if sight.lines in (None, lines) or sight.source != "file":
        return False
    texts = (event.lines if isinstance(event, Sight) else tool_edits.before(event) for event in later)
    steps = ((event, text) for event, text in zip(later, texts) if text != sight.lines or isinstance(event, ToolWrite))
    after = next((text for _, text in steps), None)
    back = after is not None and likeness.is_nearer(after, lines, sight.lines or [])
    return back and world.others.is_committed(names, sight)


def has_conflict(lines: list[str]) -> bool:
    return "=======" in lines and all(any(line.startswith(mark * 7 + " ") for line in lines) for mark in "<>")


def time_of(event: Event) -> float:
    return event.end if isinstance(event, ToolWrite) else event.time


def _placed(event: Event, events: Sequence[Event]) -> Event:
    """A commit goes at the end of its second, but ahead of a snapshot or a write in that second that is later."""
    if isinstance(event, ToolWrite) or event.source == "file":
        return event
    later = [
        other.time - 1e-4
        for other in events
        if isinstance(other, Sight) and other.source == "file" and int(event.time) <= other.time <= event.time
        if (other.reflog >= event.reflog if event.reflog >= 0 else not other.by_agent and other.lines != event.lines)
    ]
    writes = [other for other in events if isinstance(other, ToolWrite) and int(other.end) == int(event.time)]
    so_far = [other.lines or [] for other in events if isinstance(other, Sight) and _is_up_to(other, event)]
    held = max((w.end for w in writes if any(tool_edits.shows_in(w, lines) for lines in so_far)), default=0.0)
    later += [max(write.start - 1e-4, int(event.time)) for write in writes if write.end > held]
    return event._replace(time=min([event.time, *later]))


def _earliest(sight: Sight) -> float:
    return int(sight.time) if sight.source == "commit" else sight.time


def _order(event: Event) -> tuple[float, int]:
    return time_of(event), event.reflog if isinstance(event, Sight) else 0


def _is_up_to(other: Sight, commit: Sight) -> bool:
    return other.source == commit.source and other.time == commit.time and other.reflog <= commit.reflog


def _found_by(write: ToolWrite, known: Sight) -> Sight:
    """What changed since earlier in the same turn is the agent's doing."""
    by_agent, merged_to = 0 < write.turn_began <= _earliest(known), max(0, known.reflog, known.merged_to)
    return Sight(write.start, tool_edits.before(write), by_agent=by_agent, merged_to=merged_to)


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


def _holds_delivery(committed: list[str], history: LineHistory) -> bool:
    """A commit says nothing of work that was left out of it."""
    delivered = {layout_diff.bare_line(text) for text, authors in zip(history.texts, history.authors) if authors} - {""}
    return not delivered or any(layout_diff.bare_line(text) in delivered for text in committed)
