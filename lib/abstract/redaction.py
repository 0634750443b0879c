"""Find and mask secrets, while leaving the code that merely names one."""

from __future__ import annotations

import re
from typing import NamedTuple

MASK = "[redacted]"


class Secret(NamedTuple):
    """`certain` is true where the value itself has a known issuer's form, not only a telling name."""

    start: int
    end: int
    kind: str
    certain: bool


_ISSUED = re.compile(
    r"(?P<private_key>-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----[\s\S]*?(?:-----END [A-Z ]+-----|\Z))"
    r"|(?<![A-Za-z0-9])(?:"
    r"(?P<api_key>sk-(?=[\w-]{0,60}\d)[\w-]{20,}|[sr]k_(?:live|test)_\w{16,}|AIza[\w-]{35}|whsec_\w{20,})"
    r"|(?P<access_token>gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{20,}|glpat-[\w-]{20,}|xox[abeprs]-[\w-]{10,}"
    r"|npm_[A-Za-z0-9]{30,}|hf_[A-Za-z0-9]{30,}|pypi-[\w-]{50,}|ya29\.[\w-]{20,})"
    r"|(?P<aws_key>(?:AKIA|ASIA)[A-Z0-9]{16})"
    r"|(?P<web_token>eyJ[\w-]{8,2000}\.eyJ[\w-]{8,}\.[\w-]{8,})"
    r"|(?P<webhook>hooks\.slack\.com/services/[\w/]{20,}))"
)
_NAME = r"(?:pass(?:word|wd|phrase)|[_-]pass|[_-]pwd|secret|token|credentials?|(?:api|access|private|secret)[_-]?key)"
_VALUE = r"""(?:\\?"(?P<a>[^"\\\n]{4,500})\\?"|'(?P<b>[^'\n]{4,500})'|(?P<c>[^\s"'`,;&\\]{4,}))"""
_NAMED = [
    ("password", re.compile(r"://[^\s:/@]{0,100}:(?P<c>[^\s/]{3,200})@")),
    ("password", re.compile(r"\bcurl\b[^\n]{0,300}? (?:-u|--user) ?[\"']?[^\s:]{1,100}:(?P<c>[^\s\"']{3,})")),
    ("password", re.compile(r"\b(?:mysql\w{0,6}|sshpass)\b[^\n]{0,200}? -p" + _VALUE)),
    ("access token", re.compile(r"(?:[Bb]earer|: Basic|: [Tt]oken) (?P<c>(?![a-z]+\b)[\w.~+/=-]{8,})")),
    ("password", re.compile(r"(?i)" + _NAME + r"""\\?["']?[ \t]{0,4}(?::=|=>|[:=])[ \t]{0,4}""" + _VALUE)),
    ("password", re.compile(r"(?i)--[a-z-]{0,30}?" + _NAME + r" (?!-)" + _VALUE)),
    ("password", re.compile(r"(?i)\b" + _NAME + r" is (?=\S{0,40}\d)" + _VALUE)),
]
_NO_SECRET = re.compile(
    r"[$<{%\[(=*]|\.\.\.|[A-Za-z_][\w.]*[(\[]|[A-Z]+(?:_[A-Z]+)+\)?$"  # a variable, a placeholder or a call
    r"|(?i:(?:process|os|env|self|this|config|cfg|settings|secrets|args|opts|options|req|request|import)\.)"
    r"|[A-Za-z_]+(?:\.[A-Za-z_]+)+\)?$"
    r"|(?i:(?:none|null|nil|true|false|undefined|string|str|required|optional|missing|invalid|expired|not"
    r"|token|password|secret)\W*$)"
)


def find_secrets(text: str) -> list[Secret]:
    """Every secret, in order and with no overlaps."""
    found = [Secret(m.start(), m.end(), str(m.lastgroup).replace("_", " "), True) for m in _ISSUED.finditer(text)]
    for kind, pattern in _NAMED:
        for match in pattern.finditer(text):
            group = str(match.lastgroup)
            if not _NO_SECRET.match(match[group]):
                found.append(Secret(match.start(group), match.end(group), kind, False))
    merged: list[Secret] = []
    for secret in sorted(found, key=lambda s: (s.start, not s.certain)):
        if merged and secret.start < merged[-1].end:
            merged[-1] = merged[-1]._replace(end=max(merged[-1].end, secret.end))
        else:
            merged.append(secret)
    return merged


def redact(text: str) -> str:
    """Mask each secret. Line numbers hold, so redacted text can still be quoted by line."""
    pieces, position = [], 0
    for secret in find_secrets(text):
        pieces += [text[position : secret.start], MASK, "\n" * text.count("\n", secret.start, secret.end)]
        position = secret.end
    return "".join(pieces) + text[position:]
