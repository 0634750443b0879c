"""Times, always stored as UTC text in Claude Code's own form, so that they sort as strings."""

from __future__ import annotations

from datetime import datetime, timedelta, timezone


def now() -> datetime:
    return datetime.now(timezone.utc)


def stamp(moment: datetime | None = None) -> str:
    """For example `2030-01-02T03:04:05.678Z`."""
    return (moment or now()).astimezone(timezone.utc).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def stamp_at(seconds: float) -> str:
    """Of a time in seconds since 1970."""
    return stamp(datetime.fromtimestamp(seconds, timezone.utc))


def parse(text: str) -> datetime:
    """Read an ISO 8601 time, as UTC if it names no zone. Raises ValueError."""
    moment = datetime.fromisoformat(text.replace("Z", "+00:00"))
    return moment if moment.tzinfo else moment.replace(tzinfo=timezone.utc)


def window_start(days: int) -> str:
    """The earliest stamp inside the last `days` days. 0 means all of history."""
    return stamp(now() - timedelta(days=days)) if 0 < days < 36500 else ""
