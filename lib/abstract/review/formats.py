"""The review for machines: JSON, SARIF 2.1.0 and GitHub's workflow commands."""

from __future__ import annotations

import json
import os
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from abstract import __version__, markup
from abstract.review import baseline, score
from abstract.review.finding import Finding, Review
from abstract.review.outcome import LibraryReview
from abstract.review.rule import Rule
from abstract.review.rules import RULES

_SARIF_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"


def as_json(outcome: LibraryReview) -> Iterator[str]:
    """A line for each component: indenting more would take the slow encoder, and hold everything in memory twice."""
    summary = {
        "profile": outcome.profile,
        "passed": outcome.passed,
        "reviewed": len(outcome.reviews),
        **{f"{severity}s": count for severity, count in outcome.counts.items()},
        "below_min_score": len(outcome.below_minimum),
        "suppressed": outcome.suppressed,
        "baselined": outcome.baselined,
    }
    yield f'{{"summary": {json.dumps(summary)},'
    yield f'"findings": {json.dumps([finding._asdict() for finding in outcome.library])},'
    yield '"skills": ['
    for number, review in enumerate(outcome.reviews, 1):
        fields = {**review._asdict(), "findings": [finding._asdict() for finding in review.findings]}
        yield json.dumps(fields, check_circular=False) + "," * (number < len(outcome.reviews))
    yield "]}"


def as_sarif(outcome: LibraryReview, root: Path) -> Iterator[str]:
    findings = outcome.findings
    indexes = {name: index for index, name in enumerate(sorted({finding.rule for finding in findings}))}
    repeats: Counter[str] = Counter()
    results = []
    for finding in findings:
        fingerprint = baseline.fingerprint(finding, root)
        repeats[fingerprint] += 1
        place = {"artifactLocation": _artifact(finding.file, root), "region": {"startLine": finding.line}}
        results.append(
            {
                "ruleId": finding.rule,
                "ruleIndex": indexes[finding.rule],
                "level": finding.severity,
                "message": {"text": _sentence(finding).replace("[", "\\[").replace("]", "\\]")},  # or it is a link
                "locations": [{"physicalLocation": place}],
                "partialFingerprints": {"abstract/v1": f"{fingerprint}:{repeats[fingerprint]}"},
            }
        )
    run = {
        "tool": {"driver": {"name": "abstract", "version": __version__, "rules": [_rule(RULES[n]) for n in indexes]}},
        "originalUriBaseIds": {"SRCROOT": {"uri": root.as_uri().rstrip("/") + "/"}},
        "results": results,
    }
    yield json.dumps({"$schema": _SARIF_SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2)


def as_github(outcome: LibraryReview, root: Path) -> Iterator[str]:
    """Errors first, since GitHub shows only the first few annotations of a step."""
    for review in outcome.below_minimum:
        file = baseline.relative(_real(review.path, root), root)
        yield _annotation("error", file, 1, "min-score", _shortfall(review, outcome))
    for severity in outcome.counts:
        for found in (finding for finding in outcome.findings if finding.severity == severity):
            level = "notice" if severity == "note" else severity
            file = baseline.relative(_real(found.file, root), root)
            yield _annotation(level, file, found.line, found.rule, _sentence(found))


def _shortfall(review: Review, outcome: LibraryReview) -> str:
    return f"{review.name} scores {score.shown(review.score)}, below the minimum of {score.shown(outcome.min_score)}."


def _sentence(finding: Finding) -> str:
    return f"{finding.message[:1].upper()}{finding.message[1:]}. {finding.cure}"


def _rule(rule: Rule) -> dict[str, Any]:
    return {
        "id": rule.name,
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": f"{rule.summary} Source: {rule.source}."},
        "help": {"text": rule.cure},
        "defaultConfiguration": {"level": rule.portable if rule.severity == "off" else rule.severity},
    }


def _real(file: str, root: Path) -> str:
    """A repository shows a linked file only under its real path."""
    real, top = Path(os.path.realpath(file)), os.path.realpath(root)
    return os.fspath(root / real.relative_to(top)) if real.is_relative_to(top) and real.exists() else file


def _artifact(file: str, root: Path) -> dict[str, str]:
    from urllib.parse import quote

    file = _real(file, root)
    if not Path(file).is_relative_to(root):
        return {"uri": Path(file).as_uri()}
    return {"uri": quote(os.fsencode(baseline.relative(file, root))), "uriBaseId": "SRCROOT"}


def _annotation(level: str, file: str, line: int, title: str, message: str) -> str:
    place = _escaped(file).replace(":", "%3A").replace(",", "%2C")
    return f"::{level} file={place},line={line},title={title}::{_escaped(message)}"


def _escaped(text: str) -> str:
    return markup.printable(text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A"))
