"""Whether text might tell the model what to do. Any sign counts: a wrong "yes" only leaves the text where it is."""

from __future__ import annotations

import re

from abstract.text import markdown, vocabulary
from abstract.text.markdown import Outline

# Of a section that the model must have in front of it every time.
_TITLE = re.compile(
    r"\b(?:when to|when not|quick ?start|steps?|phases?|stages?|rules?|principles?|constraints?|guardrails?|safety"
    r"|security|warnings?|before|after|first|last|output|report|response format|anti-?patterns?|pitfalls?|mistakes"
    r"|gotchas|overview|purpose|getting started|instructions?|workflows?|process|procedures?|protocol|requirements"
    r"|prerequisites|how (?:to|it)|checklist|set ?up|install\w*|preamble|conventions?|standards?|guidelines?"
    r"|practices|polic(?:y|ies)|tips|core|execution|decision|selection)\b"
    r"|何时|原则|规则|原則|ルール|원칙|규칙|ilke|kural|概述|概要|步骤|流程|手順|ステップ|ワークフロー|개요|단계|adım|paso|schritt"
    r"|反模式|アンチパターン|안티|实践|プラクティス|规范|安全|セキュリティ|보안|güvenlik|セットアップ",
    re.IGNORECASE,
)
_INSISTS = re.compile(
    r"\b(?:must|never|always|should(?:n['’]t)?|shall|do not|don['’]t|avoid|prefer(?:red)?|mandatory|critical|important"
    r"|ensure|make sure|be sure|remember to|needs? to|ha(?:ve|s) to|recommended|forbidden|not allowed|instead of"
    r"|step \d+|asla|her zaman|kaçının|nunca|siempre|sempre|debe|deve|niemals|immer|muss|jamais|toujours|doit)\b"
    r"|[✅❌✓✗⚠🚫]|必须|切勿|不要|始终|避免|禁止|应该|务必|必ず|常に|避け|べき|ください|しない|반드시|항상|절대|금지|하세요|마세요",
    re.IGNORECASE,
)
# How examples say which way to take, or in what order.
_VERDICT = re.compile(
    r"\b(?:good|bad|wrong|right|(?:in)?correct|better|do|pass|fail)\W{0,3}[:：(—-]|\b(?:GOOD|BAD|WRONG|CORRECT|REQUIRED)\b"
    r"|\b(?:good|bad|wrong|(?:in)?correct)\W*$|良い|悪い|推奨|正确|错误[:：]|好[:：]|不好|推荐|좋은|나쁜|iyi:|kötü",
    re.IGNORECASE,
)
_IN_ORDER = re.compile(r"[\s>#/*]*(?:\d{1,3}[.)]\s|[-*+] \[[ xX]\])")
_COMMENT = re.compile(r"(?:^|\s)(?:#|//|--|/\*|<!--)\s(.*)")
_OPENING = re.compile(r"(?:^|[.:;!,|]\W*\s|\s[-–—→]\s|\bthen\s)[\W\d]*?([A-Za-z]+)\b(?=\**\s+[^\s|(=-])")
_VERBS = vocabulary.word_set("""
    add adjust always apply ask avoid begin build call change check choose clean close commit compare configure confirm
    consider convert copy create define delete deploy disable document edit enable execute export fetch fill find finish
    fix follow generate give handle identify implement import include increase inspect install invoke keep launch leave
    limit load log look make mark match monitor move open pass pick place present print provide push put read record
    reduce refuse remove repeat replace report require restart retry return review run save say select send set show
    skip specify split start stop store switch take tell test treat try update use validate verify wait wrap write
""")
_PROSE_FENCES = ("", "text", "txt", "plaintext", "markdown", "md")
_LABEL = re.compile(r"\|.*|\W*|\*\*[^*]{1,20}\*\*\W?")  # a table's row, a rule, or a few bold words


def in_title(title: str) -> bool:
    return bool(_TITLE.search(title) or _INSISTS.search(title) or _commands(title))


def in_lines(parsed: Outline, first: int, last: int, is_english: bool) -> bool:
    """Lines are counted from 1. In another language we can vouch only for code, tables and short labels."""
    as_prose = {
        number
        for fence in parsed.fences
        if first <= fence.start <= last and fence.language.lower() in _PROSE_FENCES
        for number in range(fence.start + 1, fence.end)
    }
    for number in range(first, last + 1):
        line = parsed.lines[number - 1]
        if line.startswith("#") and parsed.prose[number - 1]:
            directs = in_title(line) or _marks(line)
        elif parsed.prose[number - 1].strip() or number in as_prose:
            directs = _in_prose(markdown.without_code(line).strip(), is_english or number in as_prose)
        else:
            comment = _COMMENT.search(line)
            directs = bool(comment and (_marks(comment[1]) or _IN_ORDER.match(comment[1])))
        if directs:
            return True
    return False


def _in_prose(line: str, can_read: bool) -> bool:
    if _marks(line) or _IN_ORDER.match(line) or _commands(line):
        return True
    return not (can_read or _LABEL.fullmatch(line))


def _commands(text: str) -> bool:
    return any(word.lower() in _VERBS for word in _OPENING.findall(text))


def _marks(text: str) -> bool:
    return bool(_INSISTS.search(text) or _VERDICT.search(text))
