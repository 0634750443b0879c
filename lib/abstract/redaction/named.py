"""Secrets that a name gives away. The more telling the name and the plainer its link, the less the value must show."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterator
from typing import NamedTuple

from abstract.redaction import looks
from abstract.redaction.search import QUOTED, VALUE, Secret, compiled, places

# What a value must look like to be taken for a secret.
_ANYTHING, _PASSWORD_LIKE, _OPAQUE = range(3)


class _Name(NamedTuple):
    text: str
    start: int
    end: int
    kind: str
    needs: int


_CUES = ("pass", "pw", "psk", "secret", "token", "cred", "key", "auth", "sig", "pat", "salt", "pepper", "sess", "pin")
# Tried at a cue, this turns away the likes of `path`, `author` and `design` before any Python runs.
_TELLING = (
    r"(?i:pass(?:word|wd|phrase|code)?|pwd?|psk|secret|token|cred(?:ential)?s?|key|auth(?:orization)?"
    r"|sig(?:nature)?|pat|salt|pepper|sess(?:ion)?(?:id)?|pin)(?![a-z])(?:(?<![A-Z]{2})|(?![A-Z]))"
)
_KINDS = (  # by how the name ends, in snake case
    ("password", _ANYTHING, r"(?:pass(?:word|wd|phrase|code)|(?:_|require|store|key|ssh|db)(?:pass|pwd?)|psk)$"),
    (
        "access token",
        _ANYTHING,
        r"(?:secret|token|credentials?|secret_?key_?base|(?:github|gh|gitlab|azure|devops)_pat)$",
    ),
    (
        "access token",
        _ANYTHING,
        r"(?:api|access|private|account|secret|encryption|signing|master|license|licence|auth|shared)_?key$",
    ),
    ("password", _PASSWORD_LIKE, r"^(?:pass|pwd?)$|(?:^|_)(?:creds?|salt|pepper|masterauth|pat)$"),
    ("pin", _OPAQUE, r"(?:^|_)pin$"),
    ("api key", _OPAQUE, r"key$|(?:^|_)(?:auth(?:orization)?|sig(?:nature)?|session)$|sess(?:ion)?id$"),
)
_SAME_THING = r"(?:_?\d+|_(?:prod(?:uction)?|dev|stag(?:e|ing)|test|live|local|old|new|value|b(?:ase)?_?64|hex|data))*$"
_ABOUT_IT = r"_(?:ids?|file|path|dir|ur[li]|name|type|ref|arn|env|var|field|header|version|hash|algorithm|format)$"

_CLOSE = r"""(?:\\?["'`]\]?|\*\*)?"""
_TYPE = r"(?:: ?&?(?:'static )?[Ss]tr(?:ing)?\??| string|\[\d*\])"
_IS = rf"{_CLOSE}(?:{_TYPE} ?=|[ \t]{{0,40}}(?::=|\?=|=>|<-|:(?:\*\*)?(?!:)|=(?!=)))[ \t]{{0,40}}"
_WRAPPED = r"""(?:(?:[bru@]|(?:Some|String::from|SecretStr|\[\]byte|Buffer\.from)\()(?=["'])|`|-(?=\S+\}))?"""
_VALUE_KEY = (
    r"""(?:(?i:(?:parameter)?value|default|body|secret-string)["']?(?: ?[:=] ?|(?<=[a-z]) (?=["'])|>)|<string>)"""
)
# How a value can hang on its name, and the least that it must then look like.
_LINKS = (
    (_ANYTHING, rf"{_IS}[|>][+-]?\r?\n(?P<indent>[ \t]{{1,40}})(?P<block>\S.*(?:\n(?P=indent)\S.*){{0,200}})"),
    (_ANYTHING, _IS + _WRAPPED + VALUE),
    (_ANYTHING, r"""(?: [^<>\n]{0,80})?>(?:<!\[CDATA\[)?(?P<single>[^<\]\n]{3,4000})(?:</|\]\]>)"""),
    (_ANYTHING, rf"""(?:\\?["']|</\w{{1,10}}>)?[ ,{{]{{0,3}}\s{{1,40}}(?:\\?["']|<|--)?{_VALUE_KEY}{VALUE}"""),
    (_ANYTHING, rf"(?: (?:for|of|to|on) [\w .@-]{{1,40}}?)? (?:is|was)(?: now)?(?::\s{{1,40}}`?| (?=[\"'`])`?){VALUE}"),
    (_PASSWORD_LIKE, rf"""(?:{_IS}| is:?[ \t]*)\r?\n\s{{0,40}}(?:```\w*\s+)?{VALUE}["']?,?[ \t]*(?:\r?\n|$)"""),
    (_PASSWORD_LIKE, rf"""(?:\\?["'](?:, ?|\)\.\w{{1,20}}\(|\] ?\|\| )| ?\(| ?(?:===?|!==?|\|\||\?\?) ?){QUOTED}"""),
    (_PASSWORD_LIKE, rf"{_CLOSE}[ \t]{{1,40}}(?:(?:is|was|to|as|now|set|\||-|->|→) ){{0,3}}`?{VALUE}"),
)
# Where nothing but a value can follow the name: a flag, a Dockerfile, SQL, or a call that sets a constant.
_SETS = r"""(?:\b(?:ENV|setx?|setenv|set -g?x|(?i:with|encrypted|login)) |(?:define|[sS]et\w*|put\w*)\(["'])$"""
_SET_TO = rf"""(?:["'], ?| )(?![-|>]){VALUE}"""
_NEARBY = r"""[^\s"'`,;()\[\]{}<>=|\\]{8,200}"""
_UNBROKEN = r"""[^\s"'`,;&\\]{500,}"""  # trying each name within it would take quadratic time
_A_HASH = r"(?i)(?:commit|sha\d*|hash|digest|rev|id|since|merge|fingerprint)\W{0,4}$"


def find(text: str, folded: str) -> Iterator[Secret]:
    done = 0
    for name in sorted(_names(text, folded), key=lambda name: name.end):
        if name.end <= done:
            continue
        if span := _linked(text, name) or _nearby(text, name):
            yield Secret(*span, "password" if name.kind == "pin" else name.kind, False)
            done = span[1] if text[name.end : span[0]].count(" ") < 2 else done
        elif unbroken := compiled(_UNBROKEN).match(text, name.end):
            done = unbroken.end()


def _names(text: str, folded: str) -> Iterator[_Name]:
    ends = set()
    for cue in [cue for cue in _CUES if cue in folded]:
        telling = compiled(_TELLING + r"(?P<rest>[\w-]{0,40})(?![\w-])").match
        for match in filter(None, (telling(text, place) for place in places(cue, folded))):
            at, end = match.span()
            head = compiled(r"[\w-]*").match(text[max(0, at - 40) : at][::-1])
            start = at - (head.end() if head else 0)
            spaced = text[max(0, start - 12) : start].split(" ")[-2:-1] if text[start - 1 : start] == " " else []
            if end not in ends and (meaning := _meaning(text[start:end], *spaced)):
                ends.add(end)
                yield _Name(text[start:end], start, end, *meaning)


@functools.lru_cache(maxsize=4096)
def _meaning(name: str, word_before: str = "") -> tuple[str, int] | None:
    snake = "_".join(compiled(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+").findall(name)).lower()
    snake = f"{word_before.lower()}_key" if snake == "key" else snake  # as in "API key"
    core = compiled(_SAME_THING).sub("", snake, 1)
    if name.startswith("--") and core in ("pass", "pw", "pwd"):
        return "password", _ANYTHING
    if compiled(_ABOUT_IT).search(core) or compiled(r"pub(?:lic)?_?key|(?:one|two|first|second|single)_pass").search(
        core
    ):
        return None
    words = core.split("_")
    for length in range(len(words), 0, -1):  # with more words after it, a name may be about something else
        for kind, needs, pattern in _KINDS:
            if compiled(pattern).search("_".join(words[:length])):
                return kind, needs if length == len(words) else max(
                    needs, _PASSWORD_LIKE if name.isupper() else _OPAQUE
                )
    return None


def _linked(text: str, name: _Name) -> tuple[int, int] | None:
    links = list(_LINKS)
    is_flag = name.text.startswith("-") and name.kind == "password"
    if is_flag or (name.text.isupper() and compiled(_SETS).search(text[max(0, name.start - 20) : name.start])):
        links.append((_ANYTHING, _SET_TO))
    elif name.text == "PASSWORD":
        links.append((_ANYTHING, " " + QUOTED))
    for needs, pattern in links:
        match = compiled(pattern).match(text, name.end)
        if match and _is_secret(name, max(needs, name.needs), match):
            return match.span(str(match.lastgroup))
    return None


def _is_secret(name: _Name, needs: int, match: re.Match[str]) -> bool:
    form = str(match.lastgroup)
    value, link = match[form], match.string[match.start() : match.start(form)]
    if looks.stands_for_one(value, form == "bare"):
        return False
    if link == ":" and match.string.endswith("${", 0, name.start):  # a slice of a shell variable
        return False
    if name.kind == "pin":
        return value.rstrip(".").isdigit() and len(value) >= 4 and link != " to "
    if name.text.lower() in ("pass", "pwd") and (link == "=" or (":" in link and form != "bare")):
        needs = _ANYTHING
    elif name.text == "PASS" or (name.text.lower() == "pass" and link.isspace()):  # a test's result, or the verb
        return False
    if needs != _ANYTHING:
        core = value.rstrip(".,:;)]}?*") if form == "bare" else value
        spoken_of = link.isspace() and name.kind != "password" and name.text.isalpha()  # "the token e2e-tests need"
        if needs == _OPAQUE or spoken_of:
            return looks.is_opaque(core) and not ("session" in name.text.lower() and re.match(looks.UUID, core))
        return looks.is_opaque(core) or looks.is_password_like(core)
    if form != "bare" or any(character.isdigit() for character in value):
        return name.kind == "password" or not (value.isdigit() and len(value) < 8)
    if link == ": " and value.isalpha() and compiled(r" [a-z]+\b(?![:=])").match(match.string, match.end()):
        return False  # a sentence, as in "cannot read password: failed to open"
    # A bare word: a password or a shell assignment is what it seems, while `token: foo` is as likely prose or code.
    assigned = (link.endswith("=") and not link.endswith(" =")) or link == " " or "value" in link
    return (name.kind == "password" and not link.rstrip().endswith((" =", ":="))) or assigned or len(value) >= 20


def _nearby(text: str, name: _Name) -> tuple[int, int] | None:
    """Further along the line, as in "the token for staging, X, has expired"."""
    if name.needs == _OPAQUE and not name.text.lower().endswith(("key", "authorization")):
        return None
    line = text[name.end : name.end + 300].partition("\n")[0]
    for word in compiled(_NEARBY).finditer(line):
        if word.start() > 60:
            break
        value = word[0].rstrip(".:?*")
        if not word.start() or "/" in value or looks.stands_for_one(value, True):
            continue
        chosen = name.kind == "password" and name.needs == _ANYTHING and re.search(r"\d", value)
        if (chosen and looks.is_password_like(value) and not re.fullmatch(r"[0-9a-f]+|.*[_:].*", value)) or (
            re.fullmatch(rf"(?=.{{20}}){looks.HEX}|{looks.UUID}", value)
            and not re.search(_A_HASH, line[: word.start()])
        ):
            return name.end + word.start(), name.end + word.start() + len(value)
    return None
