"""The times and outputs in any host's records, as a `Session` holds them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from abstract import clock

# Longer than one reply or one shell command may take, so the machine slept or a question went unanswered.
LONGEST_STEP = 600.0  # seconds
LONGEST_PAGE = 200_000  # characters that are kept of what may be a skill's own file
OUTPUT_EDGE = 1500  # characters that are kept at each end of any other output


def seconds(stamp: object) -> float:
    """Since 1970, or 0 for what is no plausible time."""
    if not isinstance(stamp, str):
        return 0.0
    try:
        moment = clock.parse(stamp)
    except ValueError:
        return 0.0
    return moment.timestamp() if 2000 <= moment.year < 9000 else 0.0


def arrivals(visits: Iterable[tuple[str, float]]) -> dict[str, float]:
    """The earliest time for each folder."""
    return {folder: time for folder, time in sorted(visits, key=lambda visit: -visit[1]) if folder}


def edges(output: str, between: Sequence[str] = ()) -> str:
    """The start and the end, cut between words so that no half of a secret is left to slip past redaction."""
    if len(output) <= 2 * OUTPUT_EDGE:
        return output
    start, end = output[:OUTPUT_EDGE].rsplit(None, 1), output[-OUTPUT_EDGE:].split(None, 1)
    return "\n".join([*start[:-1], "…", *between, *end[1:]])
