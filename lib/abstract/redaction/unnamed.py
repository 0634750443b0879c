"""Strings that are masked for their looks alone. Commit ids, UUIDs, checksums, paths and identifiers stay."""

from __future__ import annotations

import string
from collections.abc import Iterator

from abstract.redaction import looks
from abstract.redaction.search import Secret, compiled

KIND = "random string"

_CLASSES = {"a": string.ascii_lowercase, "A": string.ascii_uppercase, "0": string.digits, "-": "+/_-~"}
_SHAPES = bytes(next((ord(shape) for shape in _CLASSES if chr(code) in _CLASSES[shape]), 32) for code in range(256))
_SIGNS = (b"0a", b"0A", b"aAaA", b"aAAaA")  # hardly a random string lacks them all, and hardly a word has one
_SHORTEST, _SAMPLE = 16, 400

# Ids that grant nothing: of calls and messages, GitHub's nodes, package checksums, IPFS content, ULIDs, and times.
_PUBLIC = (
    r"(?:(?:srv)?toolu|msg|req|call|resp|chatcmpl|session|agent|task|wf)[_-]|[A-Z]{1,6}_kw[A-Z]|sha(?:1|256|384|512)-"
    r"|baf[a-z]|Qm\w{44}$|k51|0[0-7][0-9A-HJKMNP-TV-Z]{24}$|0x[0-9a-fA-F]{40}$"
)
_CALLED_AN_ID = r"""(?:(?<![A-Za-z])(?i:id|etag|h1|sha256)|[a-z]I[dD])\\?["']?[:= ] ?\\?["']?$"""
_CALLED_A_HASH = (
    r"(?i)sha(?![a-z])|md5|hash|digest|sum\b|commit|container|image|blob|object|trace"
    r"|etag|fingerprint|id\b|\bhead\b|refs/"
)
_SIGN = r"[!@#$%^&*](?<=[A-Za-z0-9].)(?![*{(])"
_CHOSEN = r"(?=.*[a-z])(?=.*[A-Z])(?=.*\d)[A-Za-z0-9][\w!@#$%^&*+?-]{7,39}$"
# An escape, a version, a line, emphasis, a title, a cell, a query, a type, a variable or a pattern.
_NOT_CHOSEN = (
    r"%[0-9A-F]{2}|[#@]v?\d{1,2}$|[A-Z]#\d+$|\$\d$|#L\d|\*\*|&[&#]|-.*-"
    r"|![A-Z]{1,2}\d+$|&[a-z_]{3,}$|^(?:[A-Z][a-z]+){2}\w*[a-z]!$|\$[A-Z_]{3}|^\w+\*$"
)


def find(text: str) -> Iterator[Secret]:
    shapes = text.encode("ascii", "replace").translate(_SHAPES) + b" "
    words = set()
    for sign in _SIGNS:
        at = shapes.find(sign)
        while at >= 0:
            start, end = shapes.rfind(b" ", 0, at) + 1, shapes.find(b" ", at)
            if end - start >= _SHORTEST:
                words.add((start + (text[start - 1 : start + 1] in ("\\n", "\\t")), end))
            at = shapes.find(sign, end)
    for start, end in words:
        padding = text.startswith("=", end) + text.startswith("==", end)  # of base64
        for first, last in _random_parts(text, start, end):
            yield Secret(first, last + padding if last == end else last, KIND, False)
    yield from _chosen_passwords(text)


def _random_parts(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    word, before = text[start:end], text[max(0, start - 200) : start].rpartition("\n")[2]
    if compiled(r"\.[a-z]{1,12}\d?(?![\w-])").match(text, end):  # the name of a file or host
        return
    parts = word.split("/")
    if len(parts) > 1 and compiled(r"://\S*$").search(before + word[:2]):  # an address can hold a key in any part
        for part in parts:
            if _is_secret(part, "" if compiled(r"hook|api|/v\d/").search(before + word) else "hash", ""):
                yield start, start + len(part)
            start += len(part) + 1
    elif not _is_path(parts, before) and _is_secret(word, before, text[end : end + 6]):
        yield start, end


def _is_path(parts: list[str], before: str) -> bool:
    if len(parts) == 1:
        return before.endswith("\\")
    spoken = sum(part in ("", "~", "tmp") or looks.share_of_words(part[:_SAMPLE]) > 0.7 for part in parts[:20])
    return spoken >= max(len(parts[:20]) / 3, 1 + (not parts[0] or not parts[-1]))


def _is_secret(word: str, before: str, after: str) -> bool:
    if len(word) < _SHORTEST or compiled(_PUBLIC).match(word) or compiled(_CALLED_AN_ID).search(before[-20:]):
        return False
    rest = compiled(looks.UUID).sub("", word[:_SAMPLE])
    parts = compiled(r"[+/_~-]").split(rest)
    hexes = [part for part in parts if compiled(looks.HEX).fullmatch(part)]
    if any(len(part) >= 32 and len(part) != 40 and not part.isdigit() for part in hexes):
        listed = after.startswith(("  ", " *", "\t", " refs/")) or before.endswith("\t")  # as checksum tools print them
        return not listed and not compiled(_CALLED_A_HASH).search(before[-60:] + rest[:12])
    others = [part for part in parts if part not in hexes or len(part) < 7]
    longest = max(others, key=len, default="")
    mixed = rest not in (rest.lower(), rest.upper())  # `x86_64-k8s-v1beta2` has only short parts, of one case
    return looks.is_random(longest) or (mixed and len(longest) >= 8 and looks.is_random("-".join(others)))


def _chosen_passwords(text: str) -> Iterator[Secret]:
    """A word with capitals, small letters, a digit and a sign is what password rules ask for, and little else is."""
    end, edge = 0, compiled(r"""[^\s"'`,;:=()\[\]<>|\\/]*""")
    for sign in compiled(_SIGN).finditer(text):
        if (at := sign.start()) >= end:
            head, tail = edge.match(text[max(0, at - 41) : at][::-1]), edge.match(text, at)
            assert head and tail
            start, end = at - head.end(), tail.end()
            word = text[start:end].rstrip(".")
            if (
                text[start - 1 : start] != "/"
                and compiled(_CHOSEN).match(word)
                and not compiled(_NOT_CHOSEN).search(word)
            ):
                yield Secret(start, start + len(word), KIND, False)
