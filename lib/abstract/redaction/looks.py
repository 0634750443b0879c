"""What a value looks like: a stand-in, code, words, a password that a person chose, or a random string."""

from __future__ import annotations

from abstract.redaction.search import compiled

UUID = r"[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}"
HEX = r"(?:0x)?(?:[0-9a-f]+|[0-9A-F]+)"

_STAND_IN = (
    r"=?\{| \+ |\$[{(]|\$[A-Za-z_]\w*(?:$|[/.:)\]}])|\$\d$|<|%[(\w]\w*[)%]|%[svq]$"
    r"|\[[A-Za-z ._]|\.\.\.|[*x•….]+$|~?/[\w.-]+/|\.\.?/"
    r"|[A-Z]+(?:_[A-Z]+)+\W*$|[\w-]{1,12}(?:\.\.\.|[_-]x{3,})$"
    r"|(?i:(?:\w{1,8}[_-])?your[_ -]|.{1,40}[_-]here$|redacted"
    r"|(?:none|null|nil|true|false|undefined|string|str|required|optional"
    r"|missing|invalid|expired|not|the|token|pass|password|secret|write|read|await|new|bool|boolean)\W*$)"
)
_CODE = (
    r"[!&*(]*[A-Za-z_][\w.?:]*(?:\(|<[A-Za-z]|\[str\b|\[[\"'\\]?(?:$|\w*\]))|[!&*]*[A-Za-z_]+(?:\??\.[A-Za-z_]+)+\W*$|\W*$"
    r"|(?:process|os|env|self|this|config|cfg|settings|secrets|args|opts|options|req|request|import)\."
    r"|\w*(?:[a-z]Password|_password|[a-z]Token|_token|[a-z]Secret|_secret|[a-z]Key|_key)\W*$"
    r"|\(?(?:Uint8Array|u?int\d+|[uif]\d\d|bytes32)\W*$"
)
# An address, a file, a version, a date, a numbered thing, a number with its unit, or the name of an algorithm.
_ORDINARY = (
    r"-|\w+://|[\w.+-]+@[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}$|[\w@./-]+\.[a-z]{1,5}(?:[:#][\w:-]+)?$|[\w@/.-]*?v?\d+\.\d+[\w.+-]*$"
    r"|\d{4}-\d\d-\d\d|[\d.,_-]+-?[A-Za-z]{0,7}$|[A-Z]+-\d+$|[A-Za-z]+-\d{1,3}[a-z]?$"
    r"|(?i:(?:sha|aes|rsa|hs|rs|es|ed|x|secp|base|utf|argon|pbkdf|oauth|bip|u?int)-?\d+[a-z]?\d?(?:[/-]\w+)*$)"
)
_WORD_OR_NAME = r"[A-Z]?[a-z]{1,9}$|[a-z]+(?:[A-Z][a-z]+){1,2}$|[A-Za-z]+(?:[ _.-][A-Za-z]+)?(?<![a-z]{10})$"
_PIECE = r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+"
_UNSPEAKABLE = r"(?i)^[^aeiouy]*$|[^aeiouy]{5}|q[^ul]|[jvwxz][^aeiouyhnprst]|[^aeiouybdnrlst][jqxz]|^[^aeiouy]{4}"


def stands_for_one(value: str, bare: bool) -> bool:
    """A placeholder, or code that only names a secret. What is in quotes is no code."""
    return bool(compiled(_STAND_IN).match(value) or (bare and compiled(_CODE).match(value)))


def pieces(value: str) -> list[str]:
    """Its words and numbers, in whatever case it is written."""
    return compiled(_PIECE).findall(value)


def is_ordinary(value: str) -> bool:
    return bool(compiled(_ORDINARY).match(value))


def is_password_like(value: str) -> bool:
    """One word of letters with a digit or a sign, which prose and code seldom have."""
    return (
        len(value) >= 6
        and bool(compiled(r"(?=.*[A-Za-z])(?=.*(?:\d|[!@#$%^&*].))[^\s()\[\]{}<>]+$").match(value))
        and not is_ordinary(value)
        and not ("/" in value and share_of_words(value) > 0.6)
    )


def is_phrase(value: str) -> bool:
    """Several words run together or joined by hyphens, as people make a long password."""
    return len(value) >= 15 and bool(compiled(r"[a-z]+(?:(?:-[a-z]{3,}){2,})?$").match(value))


def is_opaque(value: str) -> bool:
    """Long, and not made of words. Under a telling name, even a UUID or what could be a commit id is a key."""
    if len(value) < 16 or not compiled(r"(?=.*[A-Za-z])[\w+/.%~:|-]+=*$").match(value):
        return False
    if compiled(f"(?:{HEX}|{UUID})$").match(value):
        return True
    return (
        bool(compiled(r"\d[A-Za-z]|[a-z][A-Z]").search(value))
        and not is_ordinary(value)
        and share_of_words(value) < 0.6
    )


def is_random(value: str) -> bool:
    """It often changes between letters, capitals and digits, and little of it can be spoken."""
    turns = len(compiled(r"[a-z](?=[A-Z])|[A-Za-z](?=\d)|\d(?=[A-Za-z])").findall(value))
    size = sum(map(len, pieces(value)))
    return size >= 16 and turns >= max(4, size // 8) and share_of_words(value) < (0.5 if size >= 24 else 0.35)


def share_of_words(value: str) -> float:
    """Of its letters and digits, the share that stands in what could be words."""
    parts, unspeakable = pieces(value), compiled(_UNSPEAKABLE).search
    spoken = sum(len(piece) for piece in parts if len(piece) >= 3 and not unspeakable(piece))
    return spoken / (sum(map(len, parts)) or 1)


def is_worth_following(value: str) -> bool:
    """Whether to mask it in the rest of its text. A service's default password is also the name of the service."""
    return 6 <= len(value) <= 4000 and value.lower() not in ("postgres", "example", "default", "testing", "docker")


def is_distinctive(value: str) -> bool:
    """Whether to mask it in a whole session, where a plain word or a name would be met in its usual sense."""
    if compiled(_WORD_OR_NAME).match(value):
        return False
    return is_worth_following(value) and not (value.isdigit() and len(value) < 8)
