"""Secrets in a known issuer's form."""

from __future__ import annotations

from collections.abc import Iterator

from abstract.redaction.search import CuedPattern, Patterns, Secret

_FORMS = Patterns(
    CuedPattern(
        "private key", "-----begin ", r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY[\s\S]*?(?:-----END [A-Z ]+-----|\Z)"
    ),
    CuedPattern(
        "api key",
        "sk-|xai-|gsk_|whsec_",
        r"(?:sk-(?:ant-|proj-|(?=[\w-]{0,60}\d))|xai-(?=\w{30})|gsk_|whsec_)[\w-]{16,}",
    ),
    CuedPattern(
        "api key", "sk_|rk_|aiza|sg.", r"[sr]k_(?:live|test)_\w{16,}|AIza[\w-]{30,}|SG\.[\w-]{16,80}\.[\w-]{16,}"
    ),
    CuedPattern("access token", "gh|github_pat_", r"gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{20,}"),
    CuedPattern("access token", "glpat-|xox|xapp-|ya29.", r"(?:glpat-|xox[abeprs]-|xapp-\d-|ya29\.)[\w-]{10,}"),
    CuedPattern("access token", "npm_|hf_|pypi-", r"(?:npm|hf)_[A-Za-z0-9]{30,}|pypi-[\w-]{50,}"),
    CuedPattern("access token", "shpat_|dop_v1_|lin_api_|hvs.", r"(?:shpat_|dop_v1_|lin_api_|hvs\.)[\w-]{24,}"),
    CuedPattern("access token", ":aa", r"(?<=\d{8}):AA[\w-]{30,}"),
    CuedPattern("aws key", "akia|asia", r"(?:AKIA|ASIA)[A-Z0-9]{16}"),
    CuedPattern("web token", "eyj", r"eyJ[\w-]{8,500}\.ey[\w-]{8,8000}\.[\w-]*"),
    CuedPattern(
        "webhook", "hooks.slack.|discord.com", r"(?:hooks\.slack\.com/services|discord\.com/api/webhooks)/[\w/-]{20,}"
    ),
    CuedPattern(
        "password hash", "$2|$5$|$6$|$y$|$apr1$|$argon2", r"\$(?:2[aby]|[56y]|apr1|argon2i?d?)\$[\w./$=,+]{20,}"
    ),
)


def find(text: str, folded: str) -> Iterator[Secret]:
    for kind, match in _FORMS.matches(text, folded):
        start = match.start()
        if not folded[start - 1 : start].isalnum() or text.endswith("\\n", 0, start):
            yield Secret(start, match.end(), kind, True)
