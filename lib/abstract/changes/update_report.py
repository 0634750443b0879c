"""The update report. Its scores are measured again on the result, never added up from the plan's guesses."""

from __future__ import annotations

from pathlib import Path

from abstract import clock, files, redaction, terminal
from abstract.changes import backups
from abstract.changes.ledger import Change
from abstract.changes.preview import Preview
from abstract.markup import code, escape
from abstract.review import score


def write(preview: Preview, change: Change, plan_name: str, folder: Path | None = None) -> Path:
    """Beside the backup unless a folder is given, so that it does not litter the project."""
    name = f"update-report-{backups.label(change.skill, clock.parse(change.applied))}.md"
    path = (folder or Path(change.backup)) / name
    if path.exists():
        path = path.with_stem(f"{path.stem}-{change.id}")
    files.write_atomic(path, redaction.redact(_render(preview, change, plan_name)))
    return path


def attempt(preview: Preview, change: Change, plan_name: str, folder: Path | None = None) -> Path | None:
    """The change is made by now, so a report that cannot be written is only told of."""
    try:
        return write(preview, change, plan_name, folder)
    except OSError as error:
        terminal.notice(f"the change is made, but its report could not be written: {error.filename}: {error.strerror}")
        return None


def _render(preview: Preview, change: Change, plan_name: str) -> str:
    created = sum(write.before is None for write in preview.writes)
    sections = {
        "Summary": [
            f"- **Update Date**: {clock.parse(change.applied).astimezone():%Y-%m-%d %H:%M:%S}",
            f"- **Improvement Plan**: {code(plan_name)}",
            f"- **Files Modified**: {len(preview.writes) - created}",
            f"- **Files Created**: {created}",
            f"- **Total Changes Applied**: {len(preview.applied)}",
        ],
        "Changes Applied": _changes(preview),
        "Conflicts Requiring Manual Review": _conflicts(preview),
        "Quality Improvement": _quality(preview),
        "Verification Results": [
            "- ✅ No new frontmatter fault, unclosed code fence or syntax error",
            "- ✅ No new dead link",
            "- ✅ No new review error",
        ],
        "Backup": [f"- **Folder**: {code(change.backup)}", f"- **Undo**: {code(terminal.command('undo', change.id))}"],
        "Notes": _notes(preview, change),
    }
    body = (f"## {heading}\n\n" + "\n".join(lines).strip() for heading, lines in sections.items() if lines)
    return "\n\n".join([f"# Skill Update Report: {escape(change.skill)}", *body]) + "\n"


def _changes(preview: Preview) -> list[str]:
    lines = []
    for write in reversed(preview.writes):
        lines += [f"### {escape(write.name)}{' (new)' if write.before is None else ''}", ""]
        for item in (outcome.item for outcome in preview.applied if outcome.file == write.name):
            lines.append(f"- ✅ {escape(item.title)}" + (f": {escape(item.reason)}" if item.reason else ""))
        if write.name == preview.target.component.path.name and preview.release_after != preview.release_before:
            lines.append(f"- ✅ Version {escape(preview.release_before or 'none')} → {escape(preview.release_after)}")
        lines.append("")
    return lines


def _conflicts(preview: Preview) -> list[str]:
    titles = {outcome.number: outcome.item.title for outcome in (*preview.applied, *preview.in_place)}
    lines = []
    for outcome in (outcome for outcome in preview.skipped if outcome.lost_to):
        lines += [
            f"### {escape(str(outcome.item.file))}",
            "",
            f"- **Applied:** {escape(titles[outcome.lost_to])}",
            f"- **Skipped:** {escape(outcome.item.title)}",
            f"- **Reason:** {escape(outcome.reason)}",
            "",
        ]
    return lines


def _quality(preview: Preview) -> list[str]:
    before, after = preview.review_before, preview.review_after
    if not before or not after:
        return []
    rows = [(part.title, before.dimensions[key], after.dimensions[key]) for key, part in score.DIMENSIONS.items()]
    rows.append(("**Overall**", before.score100, after.score100))
    return [
        "| Dimension | Before | After | Change |",
        "|---|---|---|---|",
        *(f"| {title} | {old:g} | {new:g} | {round(new - old, 1):+g} |" for title, old, new in rows),
        "",
        f"**Grade**: {before.grade} → {after.grade}",
    ]


def _notes(preview: Preview, change: Change) -> list[str]:
    return [
        *([f"- Committed as {code(change.commit[:12])}."] if change.commit else []),
        *(f"- Already in place: {escape(outcome.item.title)}" for outcome in preview.in_place),
        *(f"- Skipped: {escape(o.item.title)} ({escape(o.reason)})" for o in preview.skipped if not o.lost_to),
        "- The scores measure how the skill is written. Whether it works better shows in later runs.",
    ]
