"""All that it takes to draft one skill's edits, on one page."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from abstract import files, markup, redaction, settings, terminal
from abstract.errors import UnreadableFile
from abstract.evidence import Evidence
from abstract.improve import skill_text
from abstract.improve.drafting import drafts
from abstract.improve.ranking import display
from abstract.plan import reader

_MOST_EVIDENCE = 12
_TRACEBACK, _AROUND = 10, 15  # lines
_MOST_CHARACTERS = 18_000  # the host cuts a command's output at 30,000


def render(plan: Path, with_the_file: bool = True) -> str:
    draft = drafts.load(plan)
    lead, seen = draft.opportunities[0], set[str]()
    blocks = [f"# {markup.one_line(lead.skill)} ({lead.kind})\n\nFile: {lead.path}\nPlan: {plan}", *lead.notes]
    for found in draft.opportunities:
        fresh = [each for each in found.evidence if each.id not in seen][:_MOST_EVIDENCE]
        seen.update(each.id for each in fresh)
        blocks += [f"## {found.type}, {found.metric} (priority {found.priority:.1f})", *map(_evidence, fresh)]
    ready = [item for item in reader.read(plan).items if item.applicable]
    blocks += _listed("Likely edits", [f"{item.file}: {item.suggested.strip()}" for item in ready])
    blocks += _listed("What has worked for it", draft.worked)
    blocks += _listed("What failed, or was declined or undone", draft.failed)
    blocks += _listed("Earlier hypotheses, newest first", draft.hypotheses)
    blocks += _listed("Kinds of change to avoid", settings.load()["improve"]["avoid"])
    blocks += ["## The file now", _numbered(Path(str(lead.path)))] if with_the_file else []
    return "\n\n".join(blocks)


def earlier(proposal: Path) -> str:
    return "## The earlier proposal\n\n" + markup.fence(markup.printable(files.read_text(proposal)).strip(), "markdown")


def next_step(plan: Path) -> str:
    propose = terminal.command("propose", plan, "--bump", "patch")
    return f"check your edits, given on standard input (with --bump minor for a new step): {propose}"


def crash(evidence: Evidence) -> list[str]:
    """A bundled script's traceback, and its lines around the fault."""
    if not evidence.traceback:
        return []
    lines = ["  traceback:", *(f"    {line[:200]}" for line in evidence.traceback.strip().split("\n")[-_TRACEBACK:])]
    if not (script := skill_text.lines_in(Path(evidence.file or ""))):
        return lines
    first = max((evidence.line or 1) - _AROUND, 1)
    around = enumerate(script[first - 1 : first + 2 * _AROUND], first)
    return [*lines, "  the script:", *(f"  {number:>4}|{line[:200]}" for number, line in around)]


def _evidence(evidence: Evidence) -> str:
    lines = display.evidence_lines(evidence, most_quoted=None)
    return f"Evidence {evidence.id}:\n" + markup.fence("\n".join([*lines, *crash(evidence)]), "text")


def _listed(title: str, entries: Sequence[str]) -> list[str]:
    return [f"## {title}", markup.fence("\n".join(map(markup.one_line, entries)), "text")] if entries else []


def _numbered(file: Path) -> str:
    try:
        text = redaction.redact(files.read_text(file))
    except UnreadableFile as error:
        return str(error)
    shown = text[:_MOST_CHARACTERS].rpartition("\n")[0] if len(text) > _MOST_CHARACTERS else text.rstrip("\n")
    lines = [f"{number:>4}|{line}" for number, line in enumerate(markup.printable(shown).split("\n"), 1)]
    rest = f"\n\nIt goes on from line {len(lines) + 1}; read the file for the rest." * (len(text) > _MOST_CHARACTERS)
    return markup.fence("\n".join(lines), "text") + rest
