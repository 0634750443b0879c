"""Whether a name or a path stands in an instruction, or only in an illustration, a denial or a sample file."""

from __future__ import annotations

import re

from abstract.review.bundle import Document
from abstract.text import fencing
from abstract.text.markdown import TYPED_AT_A_SHELL

_ILLUSTRATES = re.compile(r"(?i)\be\.g|for example|examples?\W{0,3}:|such as|\b[wc]ould\b|exists|[├└│❌✅]")
_DENIES = re.compile(
    r"(?i)\b(?:never|not|no|don['’]t|avoid|instead of|rather than|without)\b(?! skip| forget)[^.;,—(]*$"
)
_TO_THE_USER = re.compile(
    r"(?i)\b(?:user|they|them|person|human|suggest|recommend|offer|tell|remind|advise|next|can|may|typ(?:e|ing))\w{0,3}\b"
    r"|^\s*[>|]|[\"“]"
)
_NAMES = re.compile(r"`[^`]*`|(?<![\w./:-])[\w.-]*[/:_-]\w[\w./:-]*")
_EXAMPLES = re.compile(r"(?i)\b(?:examples?|samples?|templates?)\b|例")
_PAST = re.compile(
    r"(?i)\b(?:remov|delet|renam|replac|retir|deprecat|supersed|mov|migrat|archiv|dropp)ed\b|no longer|formerly|used to"
    r"|\b(?:old|stale|dead|gone|legacy|obsolete|previously|phantom|absent|missing|was|were|planned|future|yet)\b"
    r"|(?:not|n['’]t|never) exist|nonexistent|no such|\bthere is no\b|(?:adapted|ported|forked) from|inspired by"
)
_OPTIONAL = re.compile(
    r"(?i)\b(?:if|when|where|unless|whether)\b.{0,90}\b(?:exists?|present|available|installed|found|defined|has|have"
    r"|uses|there is)\b|optional|or (?:the )?(?:equivalent|similar)|存在"
)


def before(text: str, at: int) -> str:
    """What leads up to a place, in its own line."""
    return text[max(0, at - 200) : at].rpartition("\n")[2]


def illustrates(lead: str) -> bool:
    return bool(_ILLUSTRATES.search(lead))


def denies(lead: str) -> bool:
    return bool(_DENIES.search(lead[-50:]))


def teaches_authoring(text: str) -> bool:
    """A skill on writing skills or plugins names files, skills and agents that are not its own."""
    return text.count("SKILL.md") > 3 or "plugin.json" in text or "hooks.json" in text


def is_live(document: Document, line: int, any_code: bool = False) -> bool:
    """Whether the line is prose or a command, and so neither a comment nor part of a sample file."""
    outline = document.outline
    if line > len(outline.prose) or outline.prose[line - 1]:
        return line <= len(outline.prose)
    fence = fencing.around(outline.fences, line)
    return fence is not None and (any_code or fence.language in TYPED_AT_A_SHELL)


def is_for_the_user(document: Document, line: int, lead: str) -> bool:
    """Words to pass on, or a list of what a person may type."""
    return not document.outline.prose[line - 1] or bool(_TO_THE_USER.search(lead))


def is_in_doubt(document: Document, line: int) -> bool:
    """Whether the text itself allows that what the line names is not there: it is past, optional or an example."""
    own = _words_of(document.outline.lines[line - 1])
    if _PAST.search(own) or _OPTIONAL.search(own):
        return True
    title = _heading_over(document, line)
    lead = _words_of(_lead_in(document, line))
    return bool(
        _EXAMPLES.search(title) or _OPTIONAL.search(f"{title}\n{lead}") or _PAST.search(lead) or illustrates(lead)
    )


def title_over(document: Document, line: int) -> str:
    """The heading of the line's section, with the head of its table or the lead-in of its list."""
    prose, row = document.outline.prose, line - 1
    while row and prose[row].startswith("|") and prose[row - 1].startswith("|"):
        row -= 1
    return f"{_heading_over(document, line)} {_words_of(prose[row] if row < line - 1 else _lead_in(document, line))}"


def _heading_over(document: Document, line: int) -> str:
    return next((heading.title for heading in reversed(document.outline.headings) if heading.line < line), "")


def _words_of(line: str) -> str:
    """Without names and paths, which may hold any word."""
    return _NAMES.sub(" ", line[:2000])


def _lead_in(document: Document, line: int) -> str:
    """The line that introduces the block or list which this one is in, or the start of its wrapped sentence."""
    prose = document.outline.prose
    if fence := fencing.around(document.outline.fences, line):
        return next(filter(None, reversed(prose[max(0, fence.start - 3) : fence.start - 1])), "")
    if not prose[line - 1].lstrip().startswith(("- ", "* ", "|")):
        return prose[line - 2] if line > 1 and not prose[line - 1].lstrip()[:1].isdigit() else ""
    above = (row for row in reversed(prose[max(0, line - 15) : line - 1]) if row[:1] not in ("", "-", "|", " "))
    lead = next((row for row in above if not row.startswith("* ")), "")
    return lead if lead.rstrip("* ").endswith(":") else ""
