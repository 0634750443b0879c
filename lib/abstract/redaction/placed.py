"""Secrets that their place in an address, a header, a command or a call gives away."""

from __future__ import annotations

from collections.abc import Iterator

from abstract.redaction import looks
from abstract.redaction.search import QUOTED, VALUE, CuedPattern, Patterns, Secret, compiled

_ARGUMENTS = r"(?:(?:[^\n|;&]|(?<=\\)\n|(?<=\\\r)\n){0,400}?\s)"  # of one command, over continued lines
_READS_ONE = r"(?:-stdin|sudo -S|chpasswd|secrets? (?:set|create|put)|--with-token)"
_PAIR = r"""["']?[^\s:"']{1,100}:(?P<bare>[^\s"']{3,200})"""
_OPAQUE = r"(?P<bare>(?=[\w+.%-]{0,80}\d)(?=[\w+.%-]{0,80}[A-Za-z])[\w+.%-]{16,500}=*)"
_USER_FIRST = r"""\w{0,20}["']?\s?[=:]?\s?[(\[]\s{0,40}"""
_USER_FIRST += r"""(?:[\w.]{1,40},(?= ?.[^"'\n]{0,40}\d)|\\?["'][^"'\n]{1,100}["'],)\s{0,40}"""


def _option(programs: str, flag: str) -> CuedPattern:
    return CuedPattern("password", programs, rf"(?<![\w-])(?:{programs})\w{{0,10}}{_ARGUMENTS}{flag}(?!-){VALUE}")


_PLACES = Patterns(
    CuedPattern("password", "://", r"""://[^\s:/@"']{0,100}:(?!\d+[/?"'\\,)])(?P<bare>[^\s"]{3,200})@(?=[\w\[$<{])"""),
    CuedPattern("access token", "://", rf"://{_OPAQUE}(?::[\w-]{{0,20}})?@"),
    CuedPattern(
        "password", "curl", rf"curl(?:\.exe)?{_ARGUMENTS}(?:-[a-zA-Z]{{0,3}}[uU]|--(?:proxy-)?user)[ =]?{_PAIR}"
    ),
    CuedPattern(
        "password", "-u |--user|--auth|-a ", rf"(?<!\S)(?:-[ua]|--user|--auth)[ =](?![\"']?[$\d]){_PAIR}(?<!:root)"
    ),
    CuedPattern("password", "-u ", r"""(?<!\S)-U ["']?[\w\\/.-]{1,60}%(?P<bare>[^\s"']{3,200})"""),
    _option("mysql|mariadb|7z", r"-p(?!\s)"),
    _option("sshpass|mongo|docker login|podman login|az login|oc login|registry login", "-p ?"),
    _option("sqlcmd|bcp|mosquitto_|ipmitool|unzip|zip", "(?-i:-P) "),
    _option("redis-cli", "-a "),
    _option("ldap|add-generic-password", "-w "),
    _option("ssh-keygen", "-[NP] "),
    CuedPattern(
        "password", "htpasswd", rf"htpasswd -\w{{0,4}}b\w{{0,4}}(?: [^\s|>&;]{{1,100}}){{1,2}} (?![|>&]){VALUE}"
    ),
    CuedPattern("password", "sqlplus|jdbc:oracle", r"\w[^\n/]{0,60}/(?P<bare>[^\s@/]{3,100})@"),
    CuedPattern(
        "password",
        "echo |printf ",
        rf"""\w+ (?:-n |["']%s["'] )?{VALUE}["']? ?\|[^\n|]{{0,200}}?{_READS_ONE}""",
    ),
    CuedPattern("password", "identified ", rf"(?i:identified (?:with \w+ )?by) {QUOTED}"),
    CuedPattern("password", "securestring", rf"SecureString (?:-String )?{QUOTED}"),
    CuedPattern(
        "password", "login|auth|credential", rf"(?i:login|auth(?:enticate)?(?![a-z])|credential){_USER_FIRST}{QUOTED}"
    ),
    CuedPattern("password", ":5432:", r""":5432:[\w*-]{1,60}:[\w*.-]{1,60}:(?P<bare>[^\s"'\\]{3,200})"""),
    CuedPattern(
        "access token",
        "bearer |basic ",
        r"(?i:bearer|(?:(?<=[:=] )|(?<=[\"'=]))basic) (?P<bare>(?![A-Za-z]?[a-z-]+\b)[\w.~+/=|-]{8,8000})",
    ),
    CuedPattern("access token", "cookie", r"""(?i:cookie)(?:["']?: | )["']?[\w.-]{1,60}=(?P<single>[^\n"']{8,8000})"""),
    CuedPattern(
        "password",
        "mnemonic|seed|recovery",
        r"(?i:mnemonic|seed|recovery)[^\n]{0,30}?\W{1,5}(?<![a-z] )(?P<single>(?:[a-z]{3,8} ){11,23}[a-z]{3,8})\b",
    ),
)
# Its cue stands at its end, so it is searched for.
_BEFORE_A_HOST = r"(?<![\w.-])[\w.-]{1,60}:(?P<bare>[^\s\"']{3,100})@(?:tcp|unix)\("


def find(text: str, folded: str) -> Iterator[Secret]:
    matches = list(_PLACES.matches(text, folded))
    if "@tcp(" in folded or "@unix(" in folded:
        matches += [("password", match) for match in compiled(_BEFORE_A_HOST).finditer(text)]
    for kind, match in matches:
        form = str(match.lastgroup)
        if not looks.stands_for_one(match[form], form == "bare"):
            yield Secret(*match.span(form), kind, False)
