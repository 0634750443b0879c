"""The way to every host's sessions. A reader is imported only when there is something to read."""

from __future__ import annotations

from abstract.hosts.claude import session_files
from abstract.session import Detail, Follows, Session, SessionFile, always


def find() -> list[SessionFile]:
    """Oldest first, so that a session comes before its forks; then the logs, which may repeat what transcripts say."""
    return session_files.find()


def read(path: str, detail: Detail, follows: Follows = always) -> Session:
    from abstract.hosts.claude import transcript

    return transcript.read(path, detail, follows)


def first_cwd(path: str) -> str:
    """Where the session began, which is all that the opt-out needs."""
    from abstract.hosts.claude import transcript

    return transcript.first_cwd(path)
