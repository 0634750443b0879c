"""Secrets that a name gives away. The more telling the name and the plainer its link, the less the value must show."""

from __future__ import annotations

import re
from collections.abc import Iterator

from abstract.redaction import looks, names
from abstract.redaction.names import ANYTHING, OPAQUE, PASSWORD_LIKE, TellingName
from abstract.redaction.search import QUOTED, VALUE, Secret, compiled

_CLOSE = r"""(?:\\?["'`]\]?|\*\*)?"""
_TYPE = r"(?:: ?&?(?:'static )?[Ss]tr(?:ing)?\??| string|\[\d*\])"
_IS = rf"{_CLOSE}(?:{_TYPE} ?=|[ \t]{{0,40}}(?::=|\?=|=>|<-|:(?:\*\*)?(?!:)|：|=(?!=)))[ \t]{{0,40}}"
_WRAPPED = r"""(?:(?:[bru@]|(?:Some|String::from|SecretStr|\[\]byte|Buffer\.from)\()(?=["'])|`|-(?=\S+\}))?"""
_OTHER_KEYS = r"""(?:\s{1,20}(?:type|description|sensitive) {0,20}[=:].{1,200}){0,3}\s{1,40}(?:\\?["']|<|--)?"""
_VALUE_KEY = (
    r"""(?:(?i:(?:parameter)?value|default|body|secret-string)["']?(?: ?[:=] ?|(?<=[a-z]) (?=["'])|>)|<string>)"""
)
# How a value can hang on its name, and the least that it must then look like.
_LINKS = (
    (ANYTHING, rf"{_IS}[|>][+-]?\r?\n(?P<indent>[ \t]{{1,40}})(?P<block>\S.*(?:\n(?P=indent)\S.*){{0,200}})"),
    (ANYTHING, _IS + _WRAPPED + VALUE),
    (ANYTHING, r"""(?: [^<>\n]{0,80})?>(?:<!\[CDATA\[)?(?P<single>[^<\]\n]{3,4000})(?:</|\]\]>)"""),
    (ANYTHING, rf"""(?:\\?["']|</\w{{1,10}}>)?[ ,{{]{{0,3}}{_OTHER_KEYS}{_VALUE_KEY}{VALUE}"""),
    (ANYTHING, rf"(?: (?:for|of|to|on) [\w .@-]{{1,40}}?)? (?:is|was)(?: now)?(?::\s{{1,40}}`?| (?=[\"'`])`?){VALUE}"),
    (PASSWORD_LIKE, rf"""(?:{_IS}| is:?[ \t]*)\r?\n\s{{0,40}}(?:```\w*\s+)?{VALUE}["']?,?[ \t]*(?:\r?\n|$)"""),
    (PASSWORD_LIKE, rf"""(?:\\?["'](?:, ?|\)\.\w{{1,20}}\(|\] ?\|\| )| ?\(| ?(?:===?|!==?|\|\||\?\?) ?){QUOTED}"""),
    (PASSWORD_LIKE, rf"{_CLOSE}[ \t]{{1,40}}(?:(?:is|was|to|as|now|set|\||-|->|→) ){{0,3}}`?{VALUE}"),
)
# Where nothing but a value can follow the name: a flag, a Dockerfile, SQL, or a call that sets a constant.
_SETS = (
    r"\b(?:ENV|define|setx?|setenv|set -g?x|(?i:with|encrypted|login)) $"
    r"""|(?:define|[sS]et\w*|put\w*|[eE]nv(?:iron)?(?:\.get|\.fetch)?)\(["']$"""
)
_SET_TO = rf"""(?:["'], ?(?=["'])| (?![-|>])){VALUE}"""
_NEARBY = r"""[^\s"'`,;()\[\]{}<>=|\\]{8,200}"""
_UNBROKEN = r"""[^\s"'`,;&\\]{500,}"""  # trying each name within it would take quadratic time
_A_HASH = r"(?i)(?:commit|sha\d*|hash|digest|rev|id|since|merge|fingerprint)\W{0,4}$"


def find(text: str, folded: str) -> Iterator[Secret]:
    done = 0
    for name in names.find(text, folded):
        if name.end <= done:
            continue
        if span := _linked(text, name) or _nearby(text, name):
            yield Secret(*span, "password" if name.kind == "pin" else name.kind, False)
            done = span[1] if text[name.end : span[0]].count(" ") < 2 else done
        elif unbroken := compiled(_UNBROKEN).match(text, name.end):
            done = unbroken.end()


def _linked(text: str, name: TellingName) -> tuple[int, int] | None:
    links = list(_LINKS)
    is_flag = name.text.startswith("-") and name.kind == "password"
    if is_flag or (name.text.isupper() and compiled(_SETS).search(text[max(0, name.start - 20) : name.start])):
        links.append((ANYTHING, _SET_TO))
    elif name.text == "PASSWORD":
        links.append((ANYTHING, " " + QUOTED))
    for needs, pattern in links:
        match = compiled(pattern).match(text, name.end)
        if match and _is_secret(name, max(needs, name.needs), match):
            return match.span(str(match.lastgroup))
    return None


def _is_secret(name: TellingName, needs: int, match: re.Match[str]) -> bool:
    form = str(match.lastgroup)
    value, link = match[form], match.string[match.start() : match.start(form)]
    if looks.stands_for_one(value, form == "bare"):
        return False
    if link == ":" and match.string.endswith("${", 0, name.start):  # a slice of a shell variable
        return False
    if name.kind == "pin":
        return value.rstrip(".").isdigit() and len(value) >= 4 and link != " to "
    if name.text.lower() in ("pass", "pwd", "pw") and (
        link == "=" or (":" in link and (form != "bare" or looks.is_phrase(value)))
    ):
        needs = ANYTHING
    elif name.text == "PASS" or (name.text.lower() == "pass" and link.isspace()):  # a test's result, or the verb
        return False
    if needs != ANYTHING:
        core = value.rstrip(".,:;)]}?*") if form == "bare" else value
        spoken_of = link.isspace() and name.kind != "password" and name.text.isalpha()  # "the token e2e-tests need"
        if needs == OPAQUE or (spoken_of and not compiled(r"\s*$|\r?\n").match(match.string, match.end())):
            return looks.is_opaque(core) and not ("session" in name.text.lower() and re.match(looks.UUID, core))
        ends_there = not compiled(r" ?\w").match(match.string, match.end())
        phrase = name.needs == ANYTHING and ends_there and looks.is_phrase(core)
        return phrase or looks.is_opaque(core) or looks.is_password_like(core)
    if form != "bare" or any(character.isdigit() for character in value):
        return name.kind == "password" or not (value.isdigit() and len(value) < 8)
    if link == ": " and value.isalpha() and compiled(r" [a-z]+\b(?![:=])").match(match.string, match.end()):
        return False  # a sentence, as in "cannot read password: failed to open"
    # A bare word: a password or a shell assignment is what it seems, while `token: foo` is as likely prose or code.
    assigned = (link.endswith("=") and not link.endswith(" =")) or link == " " or "value" in link
    return (
        (name.kind == "password" and not link.rstrip().endswith((" =", ":=")))
        or assigned
        or (len(value) >= 20 or (": " in link and looks.is_phrase(value)))
    )


def _nearby(text: str, name: TellingName) -> tuple[int, int] | None:
    """Further along the line, as in "the token for staging, X, has expired"."""
    if name.needs == OPAQUE and not name.text.lower().endswith(("key", "authorization")):
        return None
    line = text[name.end : name.end + 300].partition("\n")[0]
    for word in compiled(_NEARBY).finditer(line):
        if word.start() > 60:
            break
        value = word[0].rstrip(".:?*")
        if not word.start() or "/" in value or looks.stands_for_one(value, True):
            continue
        chosen = name.kind == "password" and name.needs == ANYTHING and re.search(r"\d", value)
        if (chosen and looks.is_password_like(value) and not re.fullmatch(r"[0-9a-f]+|.*[_:].*", value)) or (
            re.fullmatch(rf"(?=.{{20}}){looks.HEX}|{looks.UUID}", value)
            and not re.search(_A_HASH, line[: word.start()])
        ):
            return name.end + word.start(), name.end + word.start() + len(value)
    return None
