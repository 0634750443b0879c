"""Secrets that their place gives away: in an address, a header, a call, a sentence or a command."""

from __future__ import annotations

from collections.abc import Iterator

from abstract.redaction import commands, looks
from abstract.redaction.search import CHOSEN, QUOTED, Patterns, Secret, compiled, password, token

_OPAQUE = r"(?P<bare>(?=[\w+.%-]{0,80}\d)(?=[\w+.%-]{0,80}[A-Za-z])[\w+.%-]{16,500}=*)"
_ADDRESSES = (
    password("://", r"""://[^\s:/@"']{0,100}:(?!\d+[/?"'\\,)])(?P<bare>[^\s"]{3,200})@(?=[\w\[$<{])"""),
    token("://", rf"://{_OPAQUE}(?::[\w-]{{0,20}})?@"),
    password(":5432:", r""":5432:[\w*-]{1,60}:[\w*.-]{1,60}:(?P<bare>[^\s"'\\]{3,200})"""),
)
# Its cue stands at its end, so it is searched for.
_BEFORE_A_SOCKET = r"(?<![\w.-])[\w.-]{1,60}:(?P<bare>[^\s\"']{3,100})@(?:tcp|unix)\("

_SCHEME = r"(?i:bearer|(?:(?<=[:=] )|(?<=[\"'=]))basic)"
_HEADERS = (
    token("bearer |basic ", rf"{_SCHEME} (?P<bare>(?![A-Za-z]?[a-z-]+\b)[\w.~+/=|-]{{8,8000}})"),
    token("cookie", r"""(?i:cookie)(?:["']?: | )["']?[\w.-]{1,60}=(?P<single>[^\n"']{8,8000})"""),
)

_OPENS = r"""\w{0,20}["']?\s?[=:]?\s?[(\[]\s{0,40}"""
_USER = r"""(?:[\w.]{1,40},(?= ?.[^"'\n]{0,40}\d)|\\?["'][^"'\n]{1,100}["'],)\s{0,40}"""
_CALLS = (
    password("login|auth|credential", rf"(?i:login|auth(?:enticate)?(?![a-z])|credential){_OPENS}{_USER}{QUOTED}"),
    password("connect|pdo(|mysqli(", rf"""\w{{3,12}}\([^()\n]{{0,200}}?["'][\w.@-]{{1,60}}["'], ?["']{CHOSEN}["']"""),
    token("jwt.", rf"jwt\.(?:sign|verify|encode|decode)\((?:\w{{1,40}}|\{{[^{{}}]{{0,200}}\}}), ?{QUOTED}"),
)

_LOG_IN_AS = r"(?:log ?in|sign in|creds|credentials)(?: with| as| using| are| is|:){1,2} `?[\w.@+-]{1,60}`?"
_CODES = r"\d{6,8}\b|(?:(?=[\w-]{0,12}\d)\w{4,6}(?:-\w{4,6}){1,5}\b[ ,]{0,2}){1,20}(?<![ ,])"
_WORDS_FOLLOW = r"passphrase(?: is)?[:=] ?(?=(?:[a-z]{4,10} ){3})|password(?: is:?|[:=]) ?(?=(?:[a-z]{4}\b ?){4})"
_SENTENCES = (
    password(
        "admin|root|login|log in|sign in|creds|credentials",
        rf"(?i:(?:admin|root)(?=:| /)|{_LOG_IN_AS})(?::| ?/ ?| and )`?{CHOSEN}",
    ),
    password(
        "2fa|otp|mfa|verification code|backup code|recovery code",
        rf"(?i:[a-z2 ]{{3,20}}?)(?: is|:|=) ?(?P<single>{_CODES})",
    ),
    password("pass", rf"(?i:{_WORDS_FOLLOW})(?P<single>[a-z]{{3,10}}(?: [a-z]{{3,10}}){{3,11}})\b"),
    password(
        "mnemonic|seed|recovery|phrase",
        r"(?i:mnemonic|seed|recovery|phrase)[^\n]{0,30}?\W{1,12}"
        r"(?<![a-z] )(?P<single>(?:[a-z]{3,8} ){11,23}[a-z]{3,8})\b",
    ),
)
_HEADER = r"""["'][\w-]{0,30}(?i:token|key|secret|authorization)["']"""
_SET_AHEAD = r"""\w{0,12}\(["'](?P<single>[^"'\s]{12,500})["'], ?\w{0,30}:? ?""" + _HEADER
_ODD_PLACES = (
    token("setvalue|addvalue", _SET_AHEAD),  # the value comes before its name
    password("pass", rf"(?i:pass(?:word|phrase|code))(?: (?:for|of|on) [\w .@-]{{1,40}}?)? (?:to|as|with) {QUOTED}"),
    password(
        "pass", r"(?i:password) (?:is |was )?(?:generated|created|set|reset)\b[^\n:]{0,60}: (?P<single>\S{6,100})(?!.)"
    ),
    token("codecov", r"codecov[^\n]{0,80}? -t (?P<bare>[\w-]{16,100})"),
)
_PLACES = Patterns(*_ADDRESSES, *_HEADERS, *_CALLS, *_SENTENCES, *_ODD_PLACES, *commands.PATTERNS)


def find(text: str, folded: str) -> Iterator[Secret]:
    matches = list(_PLACES.matches(text, folded))
    if "@tcp(" in folded or "@unix(" in folded:
        matches += [("password", match) for match in compiled(_BEFORE_A_SOCKET).finditer(text)]
    for kind, match in matches:
        form = str(match.lastgroup)
        if not looks.stands_for_one(match[form], form == "bare"):
            yield Secret(*match.span(form), kind, False)
