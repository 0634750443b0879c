"""A quick look at the end of a live transcript, for a hook. The user waits, so this parses and imports nothing."""

from __future__ import annotations

_MOST_NAMED = 100
_WRITERS = (b'"Write"', b'"Edit"', b'"MultiEdit"')
_PATH_KEY = b'"file_path":'
_UNNAMED_WORK = (b'"agentId"', b"<task-notification>", b'"local_command"', b'"attributionSkill"', b'"notebook_path"')


def written(tail: bytes) -> list[str]:
    """The paths that its calls wrote to, each as a JSON string."""
    found = []
    for tool in _WRITERS:
        for after in tail.split(tool)[1:][-_MOST_NAMED:]:
            value = after[:4096].partition(b"\n")[0].partition(_PATH_KEY)[2].partition(b'"')[2].partition(b'"')[0]
            found += [value] if value and not value.endswith(b"\\") else []
    return [f'"{value.decode("utf-8", "replace")}"' for value in dict.fromkeys(found)]


def hides_work(tail: bytes) -> bool:
    """Whether it tells of work whose files it does not name: a subagent's, or that of a skill's shell."""
    return any(sign in tail for sign in _UNNAMED_WORK)
