"""The way to every host's sessions. A reader is imported only when there is something to read."""

from __future__ import annotations

import contextlib
from collections import Counter
from collections.abc import Iterator
from typing import Protocol

from abstract import opt_out
from abstract.hosts.claude import session_files as claude_files
from abstract.hosts.codex import session_files as codex_files
from abstract.session import Call, Detail, Follows, Prompt, Session, SessionFile, SkillLoaded, Thread, always


class Host(Protocol):
    def find(self) -> list[SessionFile]:
        """Oldest first, so that a session comes before its forks."""

    def opening(self, path: str) -> tuple[str, str]:
        """Where the session began, and a name that it shares with its forks, from as little of it as will do."""

    def session_id(self, path: str) -> str:
        """The `Session.id` that `read` would give."""

    def read(self, path: str, detail: Detail, follows: Follows) -> Session: ...


class _ClaudeCode:
    def find(self) -> list[SessionFile]:
        return claude_files.find()

    def session_id(self, path: str) -> str:
        return claude_files.session_id(path)

    def opening(self, path: str) -> tuple[str, str]:
        from abstract.hosts.claude import transcript

        return transcript.opening(path)

    def read(self, path: str, detail: Detail, follows: Follows) -> Session:
        from abstract.hosts.claude import transcript

        return transcript.read(path, detail, follows)


class _Codex:
    def find(self) -> list[SessionFile]:
        return codex_files.find()

    def session_id(self, path: str) -> str:
        from abstract.hosts.codex import transcript

        return transcript.session_id(path)

    def opening(self, path: str) -> tuple[str, str]:
        from abstract.hosts.codex import transcript

        return transcript.opening(path)

    def read(self, path: str, detail: Detail, follows: Follows) -> Session:
        from abstract.hosts.codex import transcript

        return transcript.read(path, detail)


CLAUDE_CODE: Host = _ClaudeCode()
CODEX: Host = _Codex()


def find() -> list[SessionFile]:
    """Every host's sessions, and last the old logs, which may repeat what transcripts say."""
    return [*CODEX.find(), *CLAUDE_CODE.find()]


def files_by_session() -> dict[str, list[str]]:
    """By `Session.id`, what to `read` to see all of a session. In Codex, each of its subagents adds a file."""
    found: dict[str, list[str]] = {}
    for path in (source.path for source in find() if not source.is_log):
        with contextlib.suppress(OSError):
            found.setdefault(_host(path).session_id(path), []).append(path)
    return found


def read(path: str, detail: Detail, follows: Follows = always) -> Session:
    """Empty where the user has opted out, so that no reader can forget to ask."""
    if not may_read(path):
        return Session("", "", "", "", [Thread([])], Counter())
    return _host(path).read(path, detail, follows)


def closed_folders(path: str, session: Session) -> list[str]:
    """Those that the session moved into and that an opt-out covers."""
    return [folder for folder in session.arrivals if folder != session.cwd and opt_out.covers(path, folder)]


def may_read(path: str) -> bool:
    """Whether no opt-out covers the session, nor ever did. A fork repeats its parent's words, so it shares its lot."""
    cwd, origin = _host(path).opening(path)
    covered = opt_out.covers(path, cwd, throughout=True)
    if opt_out.is_remembered(path):
        opt_out.remember(origin)
    return not covered and not opt_out.is_remembered(origin)


def said_in(session: Session) -> Iterator[str]:
    """The texts in which a secret may be named, for `redaction.knowing`."""
    for event in (event for thread in session.threads for event in thread.events):
        if isinstance(event, Prompt) and event.speaker != "host":
            yield event.text
        elif isinstance(event, SkillLoaded):
            yield event.arguments
        elif isinstance(event, Call):
            yield from (event.subject, event.feedback)
            yield event.output if event.action == "shell" or event.status == "error" else ""


def first_cwd(path: str) -> str:
    """Where the session began."""
    return _host(path).opening(path)[0]


def _host(path: str) -> Host:
    return CODEX if codex_files.holds(path) else CLAUDE_CODE
