"""Whether what the person says next carries a run on, or turns to something else."""

from __future__ import annotations

import re

from abstract.text import words

_ENDING = 500  # characters; a reply that waits for an answer asks near its end
_SHORT = 4  # words; so few can only be meant for the question
_GO_AHEAD = re.compile(
    r"(?i)\W*(?:(?:y|ye+s+|yeah|yep|yup|ok|okay|sure|please|approved?|confirm(?:ed)?|agreed?|lgtm|(?:looks|sounds) good"
    r"|go(?: ahead| on| for it)?|do it|proceed|continue|carry on|keep going|resume|let['’]?s|ja|oui|s[ií]|sim|да)\b\W*"
    r"|(?:はい|お願いします|進めて(?:ください)?|続けて(?:ください)?|承認|好的?|可以|继续|네)\W*)+"
)
_ASSENT = re.compile(r"(?i)\W*(?:ok|okay|sure|go|looks good|sounds good|lgtm|好的?)\W*")
_QUESTION = re.compile(r"\?(?![\w=])|？|[かな]。|ください")
_WAITS = re.compile(
    r"(?i)\b(?:please (?:provide|select|choose|confirm|pick|share|tell|review|specify)|approv(?:al|e)|go-ahead"
    r"|(?:once|until|when) you (?:confirm|pick|choose|agree)|(?:let me know|tell me) (?:which|what|your)|reply with)\b"
)
_OFFER = re.compile(r"(?i)\b(?:want me to|shall i|should i|(?:would you )?like me to|anything else|ready to)\b")
_OPEN_QUESTION = re.compile(r"(?i)(?:^|[.!] )\W*(?:\w+ )?(?:which|what|where|who|how)\b")
_OPTIONS = re.compile(r"(?m)^\W{0,6}(?:\d[.)]|\[\w\]|[A-Z]\))")
_COMMAND = re.compile(r"(?<![\w/.:~@-])/[a-z][\w:-]+(?![\w/]|\.\w)")
_NEW_SUBJECT = re.compile(r"(?i)\W*(?:thanks?\b|thank you|now\b|next\b|unrelated|different|separately|btw|by the way)")


def carries_on(reply: str, said: str) -> bool:
    """`reply` is the last thing that the run said before the person spoke."""
    ending, opening = reply.rstrip()[-_ENDING:], said[:_ENDING]
    asks = _asks(ending)
    if not said or _COMMAND.search(opening) or _NEW_SUBJECT.match(opening):
        return False
    if is_go_ahead(opening):
        return asks or not _ASSENT.fullmatch(opening)  # a mere "ok" to finished work asks for nothing
    short = len(opening.split()) <= _SHORT and len(opening) <= 40
    if not asks:  # a menu needs no question mark
        options = len(_OPTIONS.findall(ending)) > 1
        return options and (len(opening) <= 2 or opening.lower() in ending.lower() or "?" in reply)
    if _GO_AHEAD.match(opening) or re.match(r"(?i)no\b", opening) or words.stems(opening) & words.stems(ending):
        return True
    # An offer of more work is not a question that the run needs answered, and a question is seldom an answer.
    return not _offers(question(reply)) and (short or not _QUESTION.search(opening[-3:]))


def waits(reply: str) -> bool:
    """Whether the run stands at a question that it needs answered, and is not merely offering more."""
    return _asks(reply.rstrip()[-_ENDING:]) and not _offers(question(reply))


def is_go_ahead(said: str) -> bool:
    return len(said) <= 60 and bool(_GO_AHEAD.fullmatch(said))


def opens_with_a_go_ahead(said: str) -> bool:
    return bool(_GO_AHEAD.match(said[:60]))


def names_a_command(said: str) -> re.Match[str] | None:
    return _COMMAND.search(said)


def question(reply: str) -> str:
    """The last line that asks something, or else the last line."""
    lines = [line.strip() for line in reply[-3 * _ENDING :].split("\n") if line.strip()] or [""]
    return next((line for line in reversed(lines) if _QUESTION.search(line) or _WAITS.search(line)), lines[-1])


def _asks(ending: str) -> bool:
    return bool(_QUESTION.search(ending) or _WAITS.search(ending))


def _offers(asked: str) -> bool:
    return bool(_OFFER.search(asked)) and not _OPEN_QUESTION.search(asked)
