"""Answer a reader who wants more than the packet held: the rest of a run or a text, or a count over all runs."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from abstract import markup
from abstract.audit import digest, packet, texts
from abstract.audit.story import Moment, Story
from abstract.audit.texts import AuditedText
from abstract.audit.transcripts import Transcripts
from abstract.errors import AbstractError
from abstract.runs.records import Run
from abstract.terminal import plural

_SHORTEST_ID = 6
_MOST_COUNTED, _MOST_LISTED = 300, 60
_AROUND = 110  # characters on each side of a match


def named(given: str, runs: Sequence[Run]) -> Run:
    """The run whose id this is, or starts with this."""
    matches = [run for run in runs if run.id == given or (len(given) >= _SHORTEST_ID and run.id.startswith(given))]
    if len(matches) != 1:
        problem = f"{len(matches)} runs start with {given!r}" if matches else f"{given[:40]!r} is no run of this skill"
        raise AbstractError(problem, "Use an id from the packet.")
    return matches[0]


def whole_runs(runs: Sequence[Run], transcripts: Transcripts) -> str:
    stories = transcripts.stories(runs)
    if gone := [run.id[:8] for run in runs if run.id not in stories]:
        raise AbstractError(f"the transcript of run {gone[0]} is gone, or may not be read")
    return markup.fence("\n\n".join(_whole(each, packet.ROOM // len(stories)) for each in stories.values()), "text")


def rest_of(text: AuditedText, first: int) -> str:
    if not 0 < first <= len(text.lines):
        raise AbstractError(f"there is no line {first}: the text has {plural(len(text.lines), 'line')}")
    shown, rest = texts.numbered(text, packet.ROOM, first)
    return markup.fence(shown, "text") + f"\nIt goes on: `--from-line {rest}`." * bool(rest)


def compiled(pattern: str) -> re.Pattern[str]:
    try:
        found = re.compile(pattern, re.IGNORECASE)
    except (re.error, OverflowError, RecursionError) as error:
        raise AbstractError(f"{pattern[:80]!r} is not a regular expression: {error}") from None
    if found.search(""):
        raise AbstractError(f"{pattern[:80]!r} matches any text", "Give words that only the runs you mean have.")
    return found


def countable(runs: Sequence[Run], transcripts: Transcripts) -> list[Story]:
    """Newest first."""
    newest = [run for run in reversed(runs) if transcripts.holds(run)][:_MOST_COUNTED]
    return sorted(transcripts.stories(newest).values(), key=lambda story: story.run.started, reverse=True)


def matches(pattern: re.Pattern[str], story: Story) -> list[Moment]:
    """The label is part of a line, so that a pattern can ask for the person's words or for commands alone."""
    return [each for each in story.moments if pattern.search(str(each))]


def count(patterns: Iterable[re.Pattern[str]], stories: Sequence[Story], room: int) -> str:
    blocks = []
    for pattern in patterns:
        found = [(story, hits) for story in stories if (hits := matches(pattern, story))]
        sessions = plural(len({story.run.session for story, _ in found}), "session")
        lines = [
            f"{story.run.id[:8]} {story.run.started[:10]} ×{len(hits)} {_around(pattern, hits[0])}"
            for story, hits in found[:_MOST_LISTED]
        ]
        while len(lines) > 1 and sum(map(len, lines)) > room - 3 * _AROUND:
            lines.pop()
        title = f"{markup.code(pattern.pattern)}: in {len(found)} of {plural(len(stories), 'run')}, in {sessions}."
        title += f" Only the newest {len(lines)} are shown." if len(lines) < len(found) else ""
        blocks.append("\n".join([title, *[markup.fence("\n".join(lines), "text")] * bool(lines)]))
    return "\n\n".join(blocks)


def _whole(story: Story, room: int) -> str:
    """With lines as wide as the room allows."""
    scale = next((each for each in (8, 4, 2) if len(digest.of(story, 10 * room, scale=each)) <= room), 1)
    return digest.of(story, room, scale=scale)


def _around(pattern: re.Pattern[str], moment: Moment) -> str:
    match = pattern.search(str(moment))
    end = match.end() - len(moment.label) - 2 if match else 0
    start = max(end - _AROUND, 0) if end > 1.5 * _AROUND else 0
    return f"{moment.label[:40]}: {'… ' * bool(start)}{digest.clip(moment.text[start:], 2 * _AROUND)}"
