"""Fit a run's story into a number of characters, leaving out what tells least."""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Collection, Mapping, Sequence

from abstract.audit.story import DOING, LOOKING, SAID, TROUBLE, Moment, Story
from abstract.terminal import plural

_WIDTHS = {  # by the start of a label
    **dict.fromkeys(("person, earlier", "person, later", "afterwards", "call", "printed"), 200),
    "person": 700,
    "task": 600,
    "model, ending": 500,
    "model": 240,
}
_WIDTH = 360
_SCALES = (1, 0.7, 0.45)
_GAP = 28  # characters that saying what was left out may take
_REPEATED = 140
_ENDINGS = {"interrupted": "the person stopped it", "api-error": "an API error ended it", "open": "no end on record"}


def of(story: Story, room: int, note: str = "", repeats: Mapping[str, str] | None = None, scale: float = 0) -> str:
    """`repeats` has the run in which each long text has been shown already. `scale` widens every line."""
    head = [heading(story, note), *_listed("before it", story.before, room // 6)]
    used = _listed("all that it used", story.used, max(room // 4, 300))
    room -= sum(len(line) + 1 for line in (*head, *used))
    for factor in (scale,) if scale else _SCALES:
        lines = [_line(each, factor, repeats or {}) for each in story.moments]
        kept = _chosen(story.moments, lines, room)
        if all(index in kept for index, each in enumerate(story.moments) if each.rank <= TROUBLE):
            break
    body: list[str] = []
    for is_kept, group in itertools.groupby(range(len(lines)), kept.__contains__):
        indexes = list(group)
        body += [lines[index] for index in indexes] if is_kept else _gap([story.moments[index] for index in indexes])
    is_whole = all(index in kept for index, each in enumerate(story.moments) if each.tool)
    return "\n".join([*head, *body, *([] if is_whole else used)])


def heading(story: Story, note: str = "") -> str:
    run = story.run
    how = {"typed": "typed", "model": "launched" if run.kind == "agent" else "the model chose it"}
    facts = [run.started[:10], f"session {run.session[-4:]}", how.get(run.route, run.route), note]
    facts += [plural(run.tool_calls, "call"), _ENDINGS.get(story.ending, "")]
    return f"== run {run.id[:8]}: {', '.join(filter(None, facts))}"


def clip(text: str, width: int, keep_end: bool = False) -> str:
    """Between words, where the text has any."""
    if len(text) <= width:
        return text
    tail = width // 2 if keep_end else 0
    start, end = text[: width - tail], text[len(text) - tail :]
    start = start.rsplit(" ", 1)[0] if " " in start[-40:] else start
    return f"{start} … {end.split(' ', 1)[-1] if ' ' in end[:40] else end}".rstrip()


def _line(moment: Moment, scale: float, repeats: Mapping[str, str]) -> str:
    if len(moment.text) > _REPEATED and moment.text in repeats:
        return f"{moment.label}: {clip(moment.text, 80)} (the same words as in run {repeats[moment.text]})"
    width = next((width for label, width in _WIDTHS.items() if moment.label.startswith(label)), _WIDTH)
    is_command = moment.label.endswith("$")  # its flags are what a lesson quotes
    keep_end = moment.label in ("error", "printed", "model, ending its turn") or moment.rank == SAID
    return f"{moment.label}: {clip(moment.text, round(width * max(scale, 0.7 * is_command)), keep_end)}"


def _chosen(moments: Sequence[Moment], lines: Sequence[str], room: int) -> Collection[int]:
    """Of one rank, those near the start and the end of the run come first, and a repeated line comes last."""
    first = {line: index for index, line in reversed(list(enumerate(lines)))}

    def order(index: int) -> tuple[int, int]:
        is_repeat = first[lines[index]] != index and moments[index].rank != SAID
        return max(moments[index].rank, LOOKING * is_repeat), min(index, 2 * (len(lines) - 1 - index))

    kept: set[int] = set()
    room, is_full = room - _GAP, False
    for index in sorted(range(len(lines)), key=order):
        if is_full and order(index)[0] > DOING:
            break
        is_result = moments[index].label in ("printed", "wrote", "error") and moments[index].rank > TROUBLE
        opens_a_gap = index - 1 not in kept and index + 1 not in kept
        cost = len(lines[index]) + 1 + _GAP * opens_a_gap
        if cost <= room and not (is_result and index - 1 not in kept):
            kept.add(index)
            room -= cost
        elif moments[index].tool and order(index)[0] <= DOING:  # no chatter while a command goes unshown
            is_full = True
    return kept


def _gap(moments: Sequence[Moment]) -> list[str]:
    counts = Counter(each.tool for each in moments if each.tool)
    said = sum(each.rank == SAID for each in moments)
    parts = [f"{count} {clip(tool, 12)}" for tool, count in counts.most_common(2)]
    parts += [f"{rest} more"] if (rest := sum(count for _, count in counts.most_common()[2:])) else []
    parts += [plural(said, "prompt")] if said else []
    return [f"  ({', '.join(parts)})"] if parts else []


def _listed(label: str, names: Sequence[str], room: int) -> list[str]:
    text = "; ".join(names)
    return [f"{label}: {text if len(text) <= room else clip(text, room) + ' (and more)'}"] if names else []
