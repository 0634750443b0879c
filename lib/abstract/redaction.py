"""Find and mask secrets, while leaving the code that merely names one.

Each pattern is tried only where one of its cues stands. That is ten times as fast as searching with it, and most
patterns are never even compiled.
"""

from __future__ import annotations

import functools
import re
from collections.abc import Iterator
from typing import NamedTuple

MASK = "[redacted]"


class Secret(NamedTuple):
    """`certain` is true where the value itself has a known issuer's form, not only a telling name."""

    start: int
    end: int
    kind: str
    certain: bool


class _Rule(NamedTuple):
    kind: str
    cues: str  # in lower case, parted by `|`; the pattern starts where a cue does
    pattern: str


_ISSUED = (
    _Rule("private key", "-----begin ", r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY[\s\S]*?(?:-----END [A-Z ]+-----|\Z)"),
    _Rule(
        "api key",
        "sk-|xai-|gsk_|whsec_",
        r"(?:sk-(?:ant-|proj-|(?=[\w-]{0,60}\d))|xai-(?=\w{30})|gsk_|whsec_)[\w-]{16,}",
    ),
    _Rule("api key", "sk_|rk_|aiza|sg.", r"[sr]k_(?:live|test)_\w{16,}|AIza[\w-]{30,}|SG\.[\w-]{16,80}\.[\w-]{16,}"),
    _Rule("access token", "gh|github_pat_", r"gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{20,}"),
    _Rule("access token", "glpat-|xox|xapp-|ya29.", r"(?:glpat-|xox[abeprs]-|xapp-\d-|ya29\.)[\w-]{10,}"),
    _Rule("access token", "npm_|hf_|pypi-", r"(?:npm|hf)_[A-Za-z0-9]{30,}|pypi-[\w-]{50,}"),
    _Rule("access token", "shpat_|dop_v1_|lin_api_|hvs.", r"(?:shpat_|dop_v1_|lin_api_|hvs\.)[\w-]{24,}"),
    _Rule("aws key", "akia|asia", r"(?:AKIA|ASIA)[A-Z0-9]{16}"),
    _Rule("web token", "eyj", r"eyJ[\w-]{8,500}\.ey[\w-]{8,8000}\.[\w-]*"),
    _Rule(
        "webhook", "hooks.slack.|discord.com", r"(?:hooks\.slack\.com/services|discord\.com/api/webhooks)/[\w/-]{20,}"
    ),
)

_BARE = r"""(?P<bare>(?:[^\s"'`,;&\\]|[,;&](?=[^\s"'`&\\])(?![\w -]{1,30}=)){3,})"""
_VALUE = r"""(?:\\?"(?P<double>(?:[^"\\\n]|\\[^"\n]){3,4000})|'(?P<single>[^'\n]{3,4000})|""" + _BARE + ")"
_IS = r"""(?:\\?["']\]?|\*\*)?[ \t]{0,20}(?:: ?str(?:ing)? =|:=|=>|:(?:\*\*)?(?!:)|=(?!=))[ \t]{0,20}`?"""
_OPAQUE = r"""\\?["']?(?P<opaque>(?=[\w+/.%-]{0,80}\d)(?=[\w+/.%-]{0,80}[A-Za-z])[\w+/.%-]{16,}=*)"""
_PASSWORD = r"(?i:pass(?:word|wd|phrase)|(?<=_)(?:pass|pwd)|(?<![a-z$-])(?:pass|pwd)(?==|\W?: ?\\?[\"']))"
_TOKEN = r"(?i:secret(?:[_-]?key(?:_base)?)?|token|credentials?|(?:api|access|private|account)[_ -]?key)"
_TOKEN_CUES = "secret|token|credential|api|access|private|account"
_NAMED = (
    _Rule("password", "://", r"://[^\s:/@]{0,100}:(?!\d+/)(?P<bare>[^\s/]{3,200})@"),
    _Rule("access token", "://", r"://" + _OPAQUE + r"(?::[\w-]{0,20})?@"),
    _Rule("password", "curl ", r"""curl[^\n]{0,300}? (?:-u|--user)[ =]?["']?[^\s:]{1,100}:(?P<bare>[^\s"']{3,})"""),
    _Rule("password", "mysql|mariadb", r"\w{5,12}(?: [^\n]{0,200}?)? -p(?!\s)" + _VALUE),
    _Rule("password", "sshpass|docker login", r"(?:sshpass|docker login[^\n]{0,200}?) -p ?" + _VALUE),
    _Rule("password", "redis-cli", r"redis-cli(?: [^\n|;&]{0,200}?)? -a " + _VALUE),
    _Rule("password", "pass|pwd", _PASSWORD + _IS + _VALUE),
    _Rule("password", "pass", r"(?<!=)(?i:password) (?:is |was )?(?=[^\s\d]{0,40}\d)(?=\w\S{5})" + _VALUE),
    _Rule("password", "pass", r"(?<=--)(?:password|passwd|passphrase|pass) (?![-|>])" + _VALUE),
    _Rule("password", "<pass", r"(?i)<password>(?P<single>[^<\n]{3,200})<"),
    _Rule("access token", _TOKEN_CUES, _TOKEN + _IS + _VALUE),
    _Rule("access token", _TOKEN_CUES, _TOKEN + r" (?:is )?`?" + _OPAQUE),
    _Rule("access token", "bearer |basic ", r"(?i:bearer|(?<=: )basic) (?P<bare>(?![A-Za-z]?[a-z-]+\b)[\w.~+/=-]{8,})"),
    _Rule("access token", "cookie: ", r"(?i:cookie): [\w-]{1,60}=(?P<single>[^\n\"']{8,})"),
    _Rule("api key", "key|auth|sig", r"(?<![A-Za-z])(?i:key|auth|sig|signature)" + _IS + _OPAQUE),
)

_STANDS_FOR_ONE = (
    r"=?\{| \+ |\$[{(]|\$[A-Za-z_]\w*(?:$|[/.:)\]}])|\$\d$|<|%[(\w]\w*[)%]|%[svq]$"
    r"|\[[A-Za-z ._]|\.\.\.|[*x•….]+$|~?/\w+/|\.\.?/"
    r"|[A-Z]+(?:_[A-Z]+)+\W*$|[\w-]{1,12}(?:\.\.\.|[_-]x{3,})$"
    r"|(?i:(?:\w{1,8}[_-])?your[_ -]|.{1,40}[_-]here$|redacted"
    r"|(?:none|null|nil|true|false|undefined|string|str|required|optional"
    r"|missing|invalid|expired|not|the|token|pass|password|secret|write|read|await|new|bool|boolean)\W*$)"
)
_CODE = (
    r"[!&*(]*[A-Za-z_][\w.?:]*(?:\(|\[[\"'\\]?(?:$|\w+\]))|[!&*]*[A-Za-z_]+(?:\??\.[A-Za-z_]+)+\W*$|\W*$"
    r"|(?:process|os|env|self|this|config|cfg|settings|secrets|args|opts|options|req|request|import)\."
    r"|\w*(?:[a-z]Password|_password|[a-z]Token|_token|[a-z]Secret|_secret|[a-z]Key|_key)\W*$"
)


def find_secrets(text: str) -> list[Secret]:
    """Every secret, in order and with no overlaps."""
    folded = (text if text.isascii() else text.encode("ascii", "replace").decode()).lower()  # of the same length
    found = [
        Secret(match.start(), match.end(), rule.kind, True)
        for rule, match in _matches(_ISSUED, text, folded)
        if not folded[match.start() - 1 : match.start()].isalnum() or text.endswith("\\n", 0, match.start())
    ]
    found += [
        Secret(*match.span(str(match.lastgroup)), rule.kind, False)
        for rule, match in _matches(_NAMED, text, folded)
        if _is_secret(rule.kind, match)
    ]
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


@functools.cache
def _cues(rules: tuple[_Rule, ...]) -> list[tuple[str, _Rule]]:
    return [(cue, rule) for rule in rules for cue in rule.cues.split("|")]


def _matches(rules: tuple[_Rule, ...], text: str, folded: str) -> Iterator[tuple[_Rule, re.Match[str]]]:
    for cue, rule in [pair for pair in _cues(rules) if pair[0] in folded]:
        pattern, position = re.compile(rule.pattern), 0
        while (position := folded.find(cue, position)) >= 0:
            if match := pattern.match(text, position):
                yield rule, match
            position = match.end() if match else position + 1


def _is_secret(kind: str, match: re.Match[str]) -> bool:
    form = str(match.lastgroup)
    value, lead = match[form], match.string[match.start() : match.start(form)]
    if re.match(_STANDS_FOR_ONE, value) or (form in ("bare", "opaque") and re.match(_CODE, value)):
        return False
    if form != "bare" or any(character.isdigit() for character in value):
        return kind == "password" or not (value.isdigit() and len(value) < 8)
    # A bare word: a password or a shell assignment is what it seems, while `token: foo` is as likely prose or code.
    assigned = lead.endswith("=") and not lead.endswith(" =")
    return (kind == "password" and not lead.rstrip().endswith((" =", ":="))) or assigned or len(value) >= 20
