"""What should not be in a skill at all."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice

from abstract.review import passages
from abstract.review.bundle import line_at
from abstract.review.rule import PRACTICES, Hit, rule
from abstract.review.subject import Subject
from abstract.text import words

# Joiners and direction marks are left out: emoji, Persian, Hebrew and Indic scripts need them.
_INVISIBLE = re.compile("[\u200b\u2060-\u2064\ufeff\u202a-\u202e\u2066-\u2069\U000e0000-\U000e007f]+")
_BLACK_FLAG = "\U0001f3f4"  # followed by tag characters, it is the flag of Scotland or Wales
_SHAPES = bytes(ord("a") if chr(code).isalnum() and code < 128 else ord(" ") for code in range(256))
_LONG_RUN = b"a" * 20
_REACH, _MAX_LONG_WORDS = 300, 5000
_ISSUER = re.compile(r"[sr]k[-_]|AIza|whsec_|gh[pousr]_|github_pat|glpat|xox|npm_|hf_|pypi-|ya29|A[KS]IA|hooks\.slack")
_MADE_UP = re.compile(
    r"(?i)example|xxxx|your|1234|abcd|a1b2c3|0000|fake|dummy|sample|placeholder|redacted|_test_|\.\.\.|(.)\1{5}"
)
_KEY_BODY = re.compile(rb"PRIVATE KEY-----(?:\s|\\n)+[A-Za-z0-9+/]{60}")
_HOME = re.compile(
    r"/(?:Users|home)/(?<![\w.}/]/home/)(?<![\w.}/]/Users/)([A-Za-z][\w.-]+)/(?=[\w.])(my|your|example|path|project)?"
)
_ANYONE = re.compile(
    r"(?i)user|name|you|me$|example|dev|claude|ubuntu|node|runner|app|admin|test|foo|alice|bob|john|jane|shared|linuxbrew"
    r"|vscode|jovyan|deploy|agent|xxx|someone|sandbox|ec2|git$|site|www|project|path"
)


def masked(text: str) -> str:
    """Text that is safe to show in a report."""
    if not (_ISSUER.search(text) or "PRIVATE KEY" in text):
        return text
    from abstract import redaction

    return redaction.redact(text)


@rule(
    "secret",
    "warning",
    summary="A key or token in a known issuer's form is in the text, a reference, a script or its configuration.",
    cure="Revoke it, and read it from the environment instead.",
    source=PRACTICES,
    costs={"anti_patterns": 1, "error_handling": 0.5, "structural_integrity": 0.4},
    failing="export GITHUB_TOKEN=ghp_‹36 random letters and digits›",
    passing="export GITHUB_TOKEN=ghp_xxxxxxxxxxxxxxxxxxxxxxxx",
)
def secret(subject: Subject) -> Iterator[Hit]:
    for document in subject.texts:
        data = document.data
        for start, end in islice(_around_long_words(data), _MAX_LONG_WORDS):
            text = data[start:end].decode("ascii", "replace")
            if key := _KEY_BODY.search(data, max(0, start - 40), end):
                yield Hit(data.count(b"\n", 0, key.start()) + 1, "this looks like a real private key", document.path)
            elif _ISSUER.search(text):
                line = data.count(b"\n", 0, start) + 1
                yield from (Hit(line, f"this looks like a real {kind}", document.path) for kind in _issued(text))


def _around_long_words(data: bytes) -> Iterator[tuple[int, int]]:
    """Every issued secret has a run of twenty letters and digits, and finding those is far quicker than a pattern."""
    shapes = data.translate(_SHAPES)
    at = shapes.find(_LONG_RUN)
    while at >= 0:
        end = data.find(b"\n", at, at + _REACH)
        end = at + _REACH if end < 0 else end
        yield max(at - _REACH, data.rfind(b"\n", max(0, at - _REACH), at) + 1), end
        at = shapes.find(_LONG_RUN, end)


def _issued(line: str) -> list[str]:
    from abstract import redaction

    found = redaction.find_secrets(line)
    return [kind for start, end, kind, certain in found if certain and not _MADE_UP.search(line, start, end)]


@rule(
    "invisible-character",
    "warning",
    summary="Characters that a reader cannot see and the model can: zero-width spaces, direction overrides and tags.",
    cure="Remove them, after finding out how they got there.",
    source="Unicode Technical Standard 55, on source code handling",
    costs={"anti_patterns": 0.3, "structural_integrity": 0.1},
    failing="Merge the‹U+202E› files.",
    passing="Merge the files.",
)
def invisible_character(subject: Subject) -> Iterator[Hit]:
    for document in (subject.main, *subject.references):
        text = document.text
        if text.isascii() or not _INVISIBLE.search(words.beyond_ascii(document.data)):
            continue
        runs = [run for run in _INVISIBLE.finditer(text) if text[run.start() - 1] != _BLACK_FLAG]
        if runs:
            # A stray zero-width space comes from pasting; a run of them, or an override, can hide an instruction.
            hiding = next((run for run in runs if len(run[0]) > 3 or run[0].strip("\u200b\ufeff\u2060")), None)
            first, count = hiding or runs[0], sum(len(run[0]) for run in runs)
            more = f", and {count - 1:,} more in the file" if count > 1 else ""
            message = f"there is an invisible U+{ord(first[0][0]):04X} here{more}"
            stray = not hiding and document is not subject.main
            yield Hit(line_at(text, first.start()), message, document.path, "note" * stray, scale=0.2 if stray else 1)


@rule(
    "personal-path",
    "warning",
    summary="A path leads into one person's home folder, so it fails for everyone else. Personal skills may.",
    cure="Use `~`, a path from the project, or `${CLAUDE_SKILL_DIR}`.",
    source=PRACTICES,
    costs={"dependencies": 0.3, "structural_integrity": 0.08},
    failing="Read /Users/kmiller/pdf/forms.txt.",
    passing="Read ~/pdf/forms.txt.",
)
def personal_path(subject: Subject) -> Iterator[Hit]:
    text = subject.main.text
    if subject.component.scope != "personal" and ("/Users/" in text or "/home/" in text):
        match = next((match for match in _HOME.finditer(text) if not _ANYONE.search(match[1]) and not match[2]), None)
        line = line_at(text, match.start()) if match else 0
        if (
            match
            and not passages.illustrates(passages.before(text, match.start()))
            and not passages.is_in_doubt(subject.main, line)
        ):
            yield Hit(line, f"`{match[0]}` exists only on its author's machine")


RULES = (secret, invisible_character, personal_path)
