"""The names in a text that may be those of a secret, and how telling each is."""

from __future__ import annotations

import functools
from collections.abc import Iterator
from typing import NamedTuple

from abstract.redaction import looks
from abstract.redaction.search import compiled, places

# What a value must look like to be taken for a secret.
ANYTHING, PASSWORD_LIKE, OPAQUE = range(3)


class TellingName(NamedTuple):
    text: str
    start: int
    end: int
    kind: str
    needs: int


_CUES = "pass|pw|psk|secret|token|cred|key|auth|sig|pat|salt|pepper|sess|pin|contrase|senha|kennwort|_iv|appid|.login"
_IN_OTHER_SCRIPTS = ("パスワード", "密码", "密碼", "비밀번호", "пароль", "Пароль")
# Tried at a cue, this turns away the likes of `path`, `author` and `design` before any Python runs.
_WORD = (
    r"(?i:pass(?:wor[dt]|wd|phrase|code|e)?|contraseña|senha|kennwort|pwd?|psk|secret|token|cred(?:ential)?s?|key"
    r"|auth(?:orization)?|sig(?:nature)?|pat|salt|pepper|sess(?:ion)?(?:id)?|pin|_iv|appid|\.login)"
    r"(?![a-z])(?:(?<![A-Z]{2})|(?![A-Z]))[\w-]{0,40}(?![\w-])"
)
_KINDS = (  # by how the name ends, in snake case
    ("password", ANYTHING, r"(?:pass(?:wor[dt]|wd|phrase|code)|psk|^contrase_a|^senha|^kennwort|^passe)$"),
    ("password", ANYTHING, r"(?:_|require|store|key|ssh|db|bind|root)(?:pass|pwd?)$"),
    ("access token", ANYTHING, r"(?:secret|token|credentials?|key_?base|(?:github|gh|gitlab|azure|devops)_pat)$"),
    ("access token", ANYTHING, r"(?:api|access|private|account|secret|encryption|signing|master|licen.e|auth)_?key$"),
    ("password", PASSWORD_LIKE, r"^(?:pass|pwd?)$|(?:^|_)(?:creds?|salt|pepper|masterauth|pat)$"),
    ("pin", OPAQUE, r"(?:^|_)pin$"),
    ("api key", OPAQUE, r"(?:key|sess(?:ion)?id|_iv|^appid|_login)$"),
    ("api key", OPAQUE, r"(?:^|_)(?:auth(?:orization)?|sig(?:nature)?|session)$"),
)
_SAME_THING = r"(?:_?\d+|_(?:prod(?:uction)?|dev|stag(?:e|ing)|test|live|local|old|new|value|b(?:ase)?_64|hex|data))*$"
_ANOTHER_THING = (
    r"(?<!^secret)_ids?$|_(?:file|path|dir|ur[li]|name|type|ref|arn|env|var|field|header|version|hash|algorithm|format)$"
    r"|pub(?:lic)?_?key|(?:one|two|first|second|single)_pass"
)


def find(text: str, folded: str) -> list[TellingName]:
    """In order."""
    by_end: dict[int, TellingName] = {}
    for name in _each(text, folded):
        by_end.setdefault(name.end, name)
    return [by_end[end] for end in sorted(by_end)]


def _each(text: str, folded: str) -> Iterator[TellingName]:
    for word in () if text.isascii() else _IN_OTHER_SCRIPTS:
        yield from (TellingName(word, at, at + len(word), "password", PASSWORD_LIKE) for at in places(word, text))
    for cue in [cue for cue in _CUES.split("|") if cue in folded]:
        word_at = compiled(_WORD).match
        for match in filter(None, (word_at(text, place) for place in places(cue, folded))):
            at, end = match.span()
            head = compiled(r"[\w-]*").match(text[max(0, at - 40) : at][::-1])
            start = at - (head.end() if head else 0)
            name = text[start:end]
            if name.lower() == "key" and text[start - 1 : start] == " ":  # as in "API key"
                name = text[max(0, start - 12) : start].split(" ")[-2] + " key"
            if meaning := _meaning(name):
                yield TellingName(text[start:end], start, end, *meaning)


@functools.lru_cache(maxsize=4096)
def _meaning(name: str) -> tuple[str, int] | None:
    core = compiled(_SAME_THING).sub("", "_".join(looks.pieces(name)).lower(), 1)
    if name.startswith("--") and core in ("pass", "pw", "pwd"):
        return "password", ANYTHING
    if compiled(_ANOTHER_THING).search(core):
        return None
    words = core.split("_")
    for length in range(len(words), 0, -1):
        for kind, needs, pattern in _KINDS:
            if compiled(pattern).search("_".join(words[:length])):
                # With more words after it, a name may be about something else.
                least = ANYTHING if length == len(words) else PASSWORD_LIKE if name.isupper() else OPAQUE
                return kind, max(needs, least)
    return None
