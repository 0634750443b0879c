"""Carry out, in memory, the exact replacement that a finding holds."""

from __future__ import annotations

import re

from abstract.review.finding import Finding


def applied(text: str, finding: Finding) -> str:
    """A name or a path is replaced only where it stands whole, and only in the finding's own lines."""
    if not finding.edit:
        return text
    (old, new), lines = finding.edit, text.split("\n")
    rows = slice(finding.line - 1, finding.line + old.count("\n"))
    whole = rf"(?<![\w:.-])(?<![\w.-][\w-]/){re.escape(old)}(?![\w-]|\.\w)"
    lines[rows] = [re.sub(whole, lambda _: new, "\n".join(lines[rows]))]
    return "\n".join(lines)
