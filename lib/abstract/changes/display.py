"""A preview or a change, for a person and as JSON."""

from __future__ import annotations

import re
from typing import Any

from abstract import clock, files, markup, paths, redaction, skill_names, terminal
from abstract.changes import validation
from abstract.changes.ledger import Change
from abstract.changes.preview import ItemResult, Preview
from abstract.review import score
from abstract.skill import generated, source

_COLOURS = {"+": "green", "-": "red", "@": "cyan"}
_FAILED_COMMIT = "git could not make it. The change is written: fix the cause above, then commit it with git"
_NO_REPOSITORY = "this is not in a repository of yours; the backup is enough"
_HIDDEN = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u200b\u2028-\u202e\u2060\u2066-\u2069\ufeff\U000e0000-\U000e007f]")


def visible(text: str) -> str:
    """Invisible characters are spelt out rather than dropped: the user is agreeing to each of them."""
    return _HIDDEN.sub(lambda match: f"<U+{ord(match[0]):04X}>", files.unix_newlines(text)).removesuffix("\n")


def diff(text: str) -> str:
    lines = visible(text).split("\n")
    return "\n".join(terminal.paint(line, _COLOURS[line[0]]) if line[:1] in _COLOURS else line for line in lines)


def as_text(preview: Preview, written: bool, as_patch: bool = False) -> str:
    """`as_patch` says that the diff goes into a patch, and not into the skill."""
    component = preview.target.component
    title = terminal.paint(markup.one_line(component.name), "bold")
    verb = "applied" if written else "refused" if preview.refusals else "in the patch" if as_patch else "will apply"
    states = [(outcome, verb) for outcome in preview.applied]
    states += [(outcome, "in place") for outcome in preview.in_place] + [(o, "skipped") for o in preview.skipped]
    states.sort(key=lambda pair: pair[0].number)
    rows = [(outcome.number, outcome.item.priority, state, outcome.item.title) for outcome, state in states]
    nothing = "No item is chosen." if preview.plan.items else "The plan has no items."
    parts = [
        "\n".join([f"{title} ({markup.one_line(paths.shorten(component.path))})", *notes(preview)]),
        diff(preview.diff),
        terminal.table(("#", "Priority", "State", "Item"), rows, right=("#",)) if rows else nothing,
        "\n".join(markup.one_line(f"Item {o.number} is skipped: {o.reason}.") for o in preview.skipped),
        "\n".join(_measures(preview)),
    ]
    return "\n\n".join(filter(None, parts))


def as_json(preview: Preview, change: Change | None) -> dict[str, Any]:
    """In a preview, `applied` is what would be. A refused plan applies nothing."""
    refused = [o._replace(reason="the plan was refused") for o in preview.applied] if preview.refusals else []
    before, after = preview.review_before, preview.review_after
    return {
        "skill": preview.target.component.name,
        "path": str(preview.target.component.path),
        "change": change.id if change else None,
        "applied": [] if refused else [_outcome(outcome) for outcome in preview.applied],
        "in_place": [_outcome(outcome) for outcome in preview.in_place],
        "skipped": [_outcome(outcome) for outcome in sorted([*preview.skipped, *refused], key=lambda o: o.number)],
        "refusals": preview.refusals,
        "notes": notes(preview),
        "diff": preview.diff,
        "digest": preview.digest,
        "version": {"before": preview.release_before or None, "after": preview.release_after or None},
        "score": {"before": before.score, "after": after.score} if before and after else None,
        "commit": change.commit or None if change else None,
        "backup": change.backup if change else None,
    }


def commit_line(change: Change, failed: bool) -> str:
    """For a change that was to be committed."""
    return f"Commit: {change.commit[:12] or f'none, as {_FAILED_COMMIT if failed else _NO_REPOSITORY}'}"


def undo_command(change: Change, commit: bool = False) -> str:
    return terminal.command("undo", change.id, "--yes", *["--commit"] * (commit or bool(change.commit)))


def notes(preview: Preview) -> list[str]:
    """What the user must know before agreeing, beyond the diff."""
    target, found = preview.target, []
    if target.root:
        outside = [str(write.path) for write in preview.writes if write.name.startswith("../")]
        found.append(f"--root widens the boundary to {target.root}.")
        found += [f"Outside the skill: {path}" for path in outside]
    for number, when in preview.declined:
        found.append(f"You declined item {number} on {clock.parse(when).astimezone():%Y-%m-%d}.")
    found += _where_it_goes(preview)
    found += [
        f"{write.path if write.name.startswith('../') else write.name} will be executable."
        for write in preview.writes
        if write.mode
    ]
    if skill_names.bare(preview.plan.skill) not in ("", skill_names.bare(target.component.name)):
        found.append(f"The plan is titled for {preview.plan.skill}.")
    if preview.review_before and preview.review_after and not preview.refusals:
        warnings = validation.new_warnings(preview.review_before, preview.review_after)
        found += [f"New review warning: {finding.message} ({finding.rule})" for finding in warnings]
    found += [f"Line {problem.line} of the plan: {problem.message}." for problem in preview.plan.losses]
    return [markup.one_line(note) for note in found]


def version(preview: Preview) -> list[str]:
    """One line, or none if the version stays."""
    before, after = preview.release_before or "none", preview.release_after or "none"
    return [markup.one_line(f"Version: {before} -> {after}")] if before != after else []


def _where_it_goes(preview: Preview) -> list[str]:
    target, origin, found = preview.target, preview.target.source, []
    if origin.keeper and not target.in_cache:
        again = "generate" if origin.keeper == source.GENERATOR else "install"
        found.append(f"The skill {origin.fate}. So this edits its source, and takes effect once you {again} it again.")
    elif origin.keeper and preview.is_kept:
        found.append(f"The skill {origin.fate}. If you change it with --keep, `reapply` restores the change.")
    elif origin.cached and not target.in_cache:
        found.append("This edits the plugin's source, not its cached copy, so that the change survives updates.")
    elif preview.is_kept:
        found.append("This is a plugin's cached copy: an update discards a kept change, and `reapply` restores it.")
    if origin.is_cloned_from_here:
        found.append("It takes effect once it is committed, the plugin's version is raised and the plugin is updated.")
    for write in preview.writes:
        output = generated.output_name(write.name)
        if output != write.name and write.name != target.component.path.name:
            found.append(f"{output} is generated from {write.name}, so generate it again afterwards.")
        if (target.component.root / write.name).is_symlink():
            found.append(f"{write.name} is a link to {paths.shorten(write.path)}, which is what changes.")
    return [redaction.redact(note) for note in found]


def _measures(preview: Preview) -> list[str]:
    lines, before, after = version(preview), preview.review_before, preview.review_after
    if before and after:
        lines.append(f"Review score: {score.shown(before.score)} -> {score.shown(after.score)} out of 10")
    return lines


def _outcome(outcome: ItemResult) -> dict[str, Any]:
    item = outcome.item
    file = outcome.file or (item.file.path if item.file else None)
    fields = {"number": outcome.number, "title": item.title, "priority": item.priority, "file": file}
    return {**fields, "reason": outcome.reason} if outcome.reason else fields
