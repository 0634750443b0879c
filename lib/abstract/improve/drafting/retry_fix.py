"""Carry a retry's fix back into the skill's own line, where that takes no judgement."""

from __future__ import annotations

import re
from difflib import SequenceMatcher

from abstract.evidence import Evidence

# A flag, a name or a relative path: nothing that a shell would expand, and nothing of one machine's.
_PLAIN_WORD = re.compile(r"[\w.@+-][\w.@+=:/-]{0,100}")


def fixed_lines(lines: str, evidence: Evidence) -> str:
    """The lines with the one word swapped that the error named and the retry changed; "" for anything less clear."""
    failed, worked = (evidence.call or "").split(), (evidence.fix or "").split()
    changes = [op for op in SequenceMatcher(None, failed, worked, autojunk=False).get_opcodes() if op[0] != "equal"]
    if len(changes) != 1 or len(failed) < 2:
        return ""
    _, start, end, new_start, new_end = changes[0]
    if end - start != 1 or new_end - new_start != 1 or not _PLAIN_WORD.fullmatch(worked[new_start]):
        return ""
    wrong = re.compile(rf"(?<![^\s`]){re.escape(failed[start])}(?![^\s`])")
    error = f"{evidence.culprit} {evidence.error}".replace(evidence.call or "", "")
    named = failed[start].partition("=")[0].lstrip("-.") in error
    return wrong.sub(worked[new_start], lines) if named and len(wrong.findall(lines)) == 1 else ""
