"""Commit a change or its reversal, with a message that gives the evidence."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from abstract import markup, paths, redaction, terminal
from abstract.changes import git_commit
from abstract.changes.journal import Write
from abstract.changes.ledger import Change
from abstract.errors import AbstractError
from abstract.plan.model import field

_SUBJECT_LENGTH = 100
_LEADING_FIELDS = ("target", "issue", "priority", "expected impact", "data source")


def message(change: Change) -> str:
    """What was changed and on what evidence, in a form that `git log --grep '^improve('` finds."""
    plugin, _, name = change.skill.partition(":")
    scope, name = (plugin, name) if name else ("project" if change.project else "personal", plugin)
    context = change.context
    bullets = [
        ("Issue", field(context, "Issue")),
        *(("Fix", title) for title in change.titles),
        ("Priority", field(context, "Priority")),
        *((key, value) for key, value in context.items() if key.lower() not in _LEADING_FIELDS),
        ("Version", f"{change.release_before or 'none'} -> {change.release_after}" if _bumps(change) else ""),
    ]
    paragraphs = [
        [markup.one_line(f"improve({scope}): {name} - {change.summary}", _SUBJECT_LENGTH)],
        [f"- {_line(key)}: {_line(value)}" for key, value in bullets if value],
        ["Evidence:", *(f"- {_line(entry)}" for entry in change.evidence)] if change.evidence else [],
        *([f"{key}: {_line(value)}"] for key in ("Expected impact", "Data source") if (value := field(context, key))),
        [f"Abstract-Change: {change.id}"],
    ]
    return "\n\n".join("\n".join(lines) for lines in paragraphs if lines)


def reversal_message(change: Change) -> str:
    subject = markup.one_line(f"revert: {change.skill} - {change.summary}", _SUBJECT_LENGTH)
    body = f"This reverts commit {change.commit}.\n\n" if change.commit else ""
    return f"{subject}\n\n{body}Abstract-Undo: {change.id}"


def repository(writes: Sequence[Write]) -> Path | None:
    """The work tree of the last file in one. That is the skill's own file, if it changed."""
    return next(filter(None, (paths.repository_root(write.path) for write in reversed(writes))), None)


def ignored(writes: Sequence[Write]) -> str:
    """The first of these files that git ignores, or ""."""
    root = repository(writes)
    names = [each.path.relative_to(root).as_posix() for each in writes if root and each.path.is_relative_to(root)]
    return git_commit.first_ignored(root, names) if root else ""


def attempt(writes: Sequence[Write], text: str) -> str:
    """The new commit, or "". Outside a repository the backup is enough; any other failure is told on stderr."""
    root = repository(writes)
    try:
        return git_commit.make(root, writes, markup.printable(redaction.redact(text))) if root else ""
    except AbstractError as error:
        terminal.notice(f"the files are changed, but not committed: {markup.one_line(str(error))}")
        return ""


def _bumps(change: Change) -> bool:
    return change.release_after not in ("", change.release_before)


def _line(text: str) -> str:
    return markup.one_line(text, 500)
