"""Hold the model's classification and proposals to the schema and to the retrospective's rules."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from abstract import markup, redaction, schemas
from abstract.errors import AbstractError
from abstract.retro.owners import stand_in
from abstract.retro.owners.assign import OwnedHunk
from abstract.retro.records import RetroRecord
from abstract.retro.stored_edits import StoredEdit

CONFIDENCES = ("high", "medium", "low")
_ALWAYS_LOADED = ("claude.md", "claude.local.md", "agents.md")
_DIFF_MARK = re.compile(r"(?m)^\s*(?:@@ -\d|diff --git |(?:```+|~~~+) ?(?:diff|patch)\b)|^-.*\n\+")
_MOST_QUOTED_LINES = 2


class Classified(NamedTuple):
    finding: OwnedHunk
    category: str
    confidence: str
    summary: str
    five_whys: Sequence[str] = ()


class RetroProposal(NamedTuple):
    """`target` is the file to change; `owner` is the participant that it serves, which differs for a check."""

    hunks: list[Classified]
    target: str
    owner: str
    category: str
    confidence: str
    fields: Mapping[str, Any]


class Answer(NamedTuple):
    """`proposals` are the active ones, in the order in which they are numbered."""

    hunks: list[Classified]
    proposals: list[RetroProposal]


def read(value: Any, source: object, project: Path, record: RetroRecord, deferred: Sequence[StoredEdit]) -> Answer:
    """`deferred` are the low-confidence edits of earlier retrospectives."""
    if redaction.find_secrets("\n".join(_texts(value))):
        raise AbstractError(f"{source} holds what looks like a secret", "Describe the value without giving it.")
    schemas.check("learnings", value, source)
    findings = {finding.id: finding for finding in record.findings}
    problems = list(_hunk_problems(value, findings))
    _refuse(problems, source)
    hunks = {each["id"]: _classified(each, findings[each["id"]]) for each in value["hunks"]}
    proposals = [_proposal(each, hunks) for each in value.get("proposals", [])]
    for place, proposal in enumerate(proposals):
        problems += [f"proposals.{place}: {problem}" for problem in _proposal_problems(proposal, project, record)]
    problems += _missing_whys(list(hunks.values()), deferred)
    rows = {row[1:].strip() for finding in record.findings for row in finding.diff.split("\n")}
    problems += [f"{markup.one_line(text, 40)!r} repeats the diff" for text in _texts(value) if _is_diff(text, rows)]
    _refuse(problems, source)
    active = [proposal for proposal in proposals if proposal.confidence != "low"]
    active.sort(key=lambda proposal: (CONFIDENCES.index(proposal.confidence), proposal.category, proposal.target))
    return Answer([hunks[finding.id] for finding in record.findings], active)


def forbidden(target: str) -> str:
    """Why no proposal may change this file; empty if one may."""
    path = PurePosixPath(os.path.normpath(target).replace("\\", "/").lower())
    if path.name in _ALWAYS_LOADED:
        return f"{path.name.upper().replace('.MD', '.md')} is loaded in every session, so no rule goes there"
    return "the retrospective does not change itself" if "/skills/self-improvement/" in f"/{path}" else ""


def _refuse(problems: list[str], source: object) -> None:
    if problems:
        more = f"; and {len(problems) - 8} more" if len(problems) > 8 else ""
        problem = f"{source} is not accepted: {'; '.join(problems[:8])}{more}"
        raise AbstractError(problem, "Fix it and hand it in again.")


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    for inner in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from _texts(inner)


def _hunk_problems(value: Any, findings: Mapping[str, OwnedHunk]) -> Iterator[str]:
    classified = [each["id"] for each in value["hunks"]]
    cited = [id_ for proposal in value.get("proposals", []) for id_ in proposal["hunks"]]
    yield from (
        f"{id_!r} is not a hunk of this run" for id_ in dict.fromkeys(classified + cited) if id_ not in findings
    )
    for id_ in findings:
        if classified.count(id_) != 1:
            yield f"hunk {id_} is classified {classified.count(id_)} times, not once"


def _classified(given: Mapping[str, Any], finding: OwnedHunk) -> Classified:
    doubted = given["confidence"] == "high" and not finding.certain
    confidence = "medium" if doubted else given["confidence"]
    return Classified(finding, given["category"], confidence, given["summary"], given.get("five_whys", ()))


def _proposal(given: Mapping[str, Any], hunks: Mapping[str, Classified]) -> RetroProposal:
    cited = [hunks[id_] for id_ in given["hunks"]]
    surest = min(cited, key=lambda hunk: CONFIDENCES.index(hunk.confidence))
    owner = given.get("target") or surest.finding.target
    return RetroProposal(cited, given.get("check") or owner, owner, surest.category, surest.confidence, given)


def _proposal_problems(proposal: RetroProposal, project: Path, record: RetroRecord) -> Iterator[str]:
    fields = proposal.fields
    owners = record.owner_files
    if reason := forbidden(proposal.target) or forbidden(proposal.owner):
        yield reason
    elif proposal.owner not in owners:
        yield f"{proposal.owner} took no part in this work"
    elif fields["enforcement"] == "mechanical":
        homes = [project, *Path(owners[proposal.owner]).parents]
        if (
            proposal.target.lower().endswith(".md")
            or ".." in Path(proposal.target).parts
            or os.path.isabs(proposal.target)
        ):
            yield "`check` must be a script, test or lint setting inside the project or the owner's plugin, not prose"
        elif fields.get("unwired") and not any(os.path.isfile(home / proposal.target) for home in homes):
            yield f"{proposal.target} is called unwired, but there is no such file"
    elif fields.get("standard"):
        reviewers = [each.target for each in record.participants if stand_in.is_reviewer(each.name)]
        if reviewers and proposal.owner not in reviewers:
            yield f"a standards rule goes to the reviewer first, so its target is {reviewers[0]}"


def _missing_whys(hunks: list[Classified], deferred: Sequence[StoredEdit]) -> list[str]:
    ids = {hunk.finding.id for hunk in hunks}
    due = {(edit.skill, edit.category) for edit in deferred if edit.id not in ids}
    due -= {(hunk.finding.skill, hunk.category) for hunk in hunks if hunk.five_whys}
    recurring = {(h.finding.skill, h.category): h.finding.id for h in reversed(hunks) if h.confidence == "low"}
    return [
        f"hunk {id_} needs `five_whys`: a {key[1]} edit to the work of {key[0]} was deferred before"
        for key, id_ in recurring.items()
        if key in due
    ]


def _is_diff(text: str, rows: set[str]) -> bool:
    return bool(_DIFF_MARK.search(text)) or sum(len(row) > 15 and row in text for row in rows) > _MOST_QUOTED_LINES
