"""The way to every host's sessions. A reader is imported only when there is something to read."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from abstract import opt_out
from abstract.hosts.claude import session_files
from abstract.session import Call, Detail, Follows, Prompt, Session, SessionFile, SkillLoaded, Thread, always


def find() -> list[SessionFile]:
    """Oldest first, so that a session comes before its forks; then the logs, which may repeat what transcripts say."""
    return session_files.find()


def read(path: str, detail: Detail, follows: Follows = always) -> Session:
    """Empty where the user has opted out, so that no reader can forget to ask."""
    from abstract.hosts.claude import transcript

    if not may_read(path):
        return Session("", "", "", "", [Thread([])], Counter())
    return transcript.read(path, detail, follows)


def may_read(path: str) -> bool:
    """Whether no opt-out covers the session, nor ever did. A fork repeats its parent's words, so it shares its lot."""
    cwd, origin = _opening(path)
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
    return _opening(path)[0]


def _opening(path: str) -> tuple[str, str]:
    from abstract.hosts.claude import transcript

    return transcript.opening(path)
