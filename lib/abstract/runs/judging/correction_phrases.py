"""Tell a plain correction from a doubtful one, and both from anything else that a person says."""

from __future__ import annotations

import re

PLAIN, DOUBTFUL, NEITHER = "plain", "doubtful", "neither"

_OPENING = 300  # characters; a correction comes first, and what follows is often pasted
_PASTED = re.compile(r"```[\s\S]*?(?:```|\Z)|`[^`\n]*`|\"[^\"\n]*\"|“[^”\n]*”|^>.*|\[(?:image|pasted)[^\]\n]*\]", re.M)
_CLAUSE = r"(?:^|[.!?,;:—] ?| - )(?:(?:but|and|so|no|wait|hey|ugh|hmm+|um+|actually|please|ok|okay)\W{1,3}){0,3}"
_OWN_SLIP = re.compile(
    r"\b(?:(?:wh?)?oops|my (?:bad|mistake|fault)|sorry|i forgot|i mis(?:typed|spoke|read)|i was wrong|never ?mind|nvm"
    r"|i changed my mind|on second thought|i (?:gave|sent|told|pasted) (?:you )?the wrong|i accidentally"
    r"|mein fehler|me equivoqué|je me suis trompé)|我说错|我搞错|抱歉|すみません|ごめん"
)
_BLAME = re.compile(r"\byou(?:'ve| have)? (?!can|could|may)\w+(?:ed|ot|ke|te|n'?t)\b|\bsorry\W{1,3}(?:but|that|this)\b")
_COURTESY = re.compile(
    r"\bno(?:pe)?\W{0,2}(?:worries|problems?|rush|thanks|thank you|changes? needed|issues?|errors?|further|idea)\b"
    r"|^no(?:pe)?\W{1,3}(?:that'?s|it'?s|that is|all|looks|we'?re|i'?m) (?:all|fine|ok|okay|good|great|it|perfect)\b"
    r"|\bnot (?:bad|now|yet|sure|needed|necessary)\b|\b(?:don'?t|do not) (?:worry|mind|forget|know)\b|\bwhy not\b"
    r"|\bnothing (?:is |was )?wrong\b|\bnein,? danke|\bkein problem|\bnon,? merci|\bpas de (?:souci|problème)"
    r"|\bno,? gra(?:cias|zie)|\bnão,? obrigad[oa]|没问题|不错"
)
_PLAIN_CLAUSES = (
    r"(?:that|this|it)(?:'?s| is| was) (?:\w+ly |all |just |still )?(?:wrong|incorrect|the wrong)\b",
    r"(?:that|this|it)(?:(?:'?s| is| was) not| (?:is|was)n'?t) (?:right|correct|it\b|the right|how|what i\b)",
    r"not what i (?:asked|wanted|meant|said|want)\b",
    r"you(?:'ve| have| just)? (?:forgot|missed|skipped|ignored|broke|misunderstood|messed|got (?:it|that) wrong)",
    r"you(?:'re| are|'ve)? \w+ (?:\w+ )?the wrong\b",
    r"you (?:should(?:n'?t| not) have|should have \w+ed|were(?:n'?t| not)? supposed to)\b",
    r"you(?:'re| are) (?:wrong|not correct)\b",
    r"you (?:didn'?t|did not) (?!have to|need|break)",
    r"i (?:already |just )?told you|i (?:never|didn'?t|did not) (?:ask|say|tell)",
    r"i (?:said|asked for|asked you) [^.?]{0,80}\bnot\b",
    r"stop (?:doing|that)\b|(?:undo|revert) (?:that(?:[.,!]|$| change| and| please)|what you)",
    r"wrong(?: \w+)?(?:[.,!]|$)|(?:don'?t|do not|never) do (?:that|this)\b",
)
_PLAIN_ELSEWHERE = (
    r"\bdas (?:ist|war) (?:\w+ )?(?<!nicht )falsch|\bdas stimmt nicht|\bdu hast .{0,60}vergessen|\bnicht,? was ich",
    r"\bc'est (?:faux|incorrect)|\bpas ce que (?:j'ai demandé|je voulais)|\b(?:tu as|vous avez) oublié",
    r"\b(?:eso|esto) (?:está mal|es incorrecto)|\bno es lo que (?:te )?(?:pedí|quería)|\bte equivocaste",
    r"\b(?:isso|isto) está errado|\bnão (?:é|foi) o que eu pedi|(?<!non )\bè sbagliato|\bdat is fout",
    r"\bэто (?:неправильно|неверно|не то\b)|^不对|^错了|你(?:搞|弄|做)错了|不是我(?:要|想要)的",
    r"^(?:いや、|それは)?違(?:う|います)(?:[、。！!]|$)|間違っています|틀렸",
)
_PLAIN = re.compile(
    "|".join((f"{_CLAUSE}(?:{'|'.join(_PLAIN_CLAUSES)})", "^(?:stop|undo)(?:[.,!]|$)", *_PLAIN_ELSEWHERE))
)
_NO = re.compile(
    r"(?:no+|nope|nah|nein|non|não|нет)\b(?:\W? no\b)*(?:[,.!:;]+| ?[—–-]+ ?|$| (?=that|don|revert|undo|i meant)) ?"
)
_COUNTERMAND = re.compile(r"(?:please )?(?:don'?t|do not|not|never|stop|undo|revert|use|i (?:meant|said|asked))\b")
_PROHIBITION = re.compile(r"(?:(?:no|wait|please)\W{1,3}){0,2}(?:i )?(?:don'?t|do not|never) (?!think|see|under|have)")
_DOUBT = re.compile(
    r"^(?:no+|nope|nah|wait|hmm+|ehh*|stop|undo|why|but|ugh)\b|n't\b|\b(?:do|does|did|is|was|ca|wo)nt\b"
    r"|^you\b(?! can| could| may)|^that\b(?!.{0,12}(?:good|great|fine|correct|perfect|work|right|help|all))"
    r"|\b(?:not|never|wrong|incorrect|instead|actually|still|rather|revert|undo|broken?|missing|forgot|missed|meant"
    r"|supposed|expected|should (?:be|have)|no need|redo|try again|too \w+|shorter|fail(?:s|ed|ing)|i (?:said|asked))\b"
)
_ENGLISH = re.compile(
    r"\b(?:the|and|you|it|this|that|to|of|for|with|can|please|now|yes|ok|okay|thanks|what|how|let'?s|is|are|we|go|all"
    r"|commit|push|pull|fix|run|add|use|continue|good|great|looks|next|make|create|update|check|open|merge|review|on|up"
    r"|my|want|need|more|first|then|again|from|these|them|just|both|give|show|write|sure|thank|nice|perfect)\b"
)
_FOREIGN_DOUBT = re.compile(
    r"\b(?:nein|nicht|falsch|kein\w{0,2}|non(?!-)|pas|faux|mal|mauvais|não|nao|errado|nee|niet|nie|nej|tidak|salah)\b"
)
_QUESTION = re.compile(r"\?(?!\w)|？|(?i:\b(?:let me know|tell me) (?:which|what|whether)|please (?:confirm|choose))")
_SIGN_OFF = re.compile(r"(?i)anything else[^?]{0,60}\?")
_ASKS_IF_RIGHT = re.compile(r"(?i)\b(?:right|correct|ok|okay|good|wrong|stop|undo|revert)\b[^.?]{0,40}\?")


def classify(words: str, reply: str = "", stopped: bool = False) -> str:
    """`reply` is what the words answered. `stopped` says that the person broke in on the run to say them."""
    text = " ".join(_PASTED.sub(" ", words[:4000].lower().replace("’", "'")).split())[:_OPENING]
    if not text or is_own_slip(text):
        return NEITHER
    text = _COURTESY.sub("ok ", text)
    ending = "" if stopped else _SIGN_OFF.sub("", reply.rstrip()[-_OPENING:])
    refusal = _NO.match(text)
    rest = text[refusal.end() :] if refusal else text
    if (refusal or ("?" in ending and _ASKS_IF_RIGHT.search(ending))) and _QUESTION.search(ending):
        return DOUBTFUL if _PLAIN.search(rest) or _DOUBT.search(rest) or _is_foreign(rest) else NEITHER
    if _PLAIN.search(text) or (refusal and _COUNTERMAND.match(rest)) or (stopped and _PROHIBITION.match(text)):
        return PLAIN
    return DOUBTFUL if _DOUBT.search(text) or _is_foreign(text) else NEITHER


def is_own_slip(words: str) -> bool:
    """The person is correcting themselves."""
    opening = words[:_OPENING].lower()
    slip = _OWN_SLIP.search(opening)
    return bool(
        slip and slip.start() < 30 and not _BLAME.search(opening) and not _PLAIN.search(opening[: slip.start()])
    )


def _is_foreign(text: str) -> bool:
    """No list of phrases covers every language, so the model is asked about all that is not English."""
    if _FOREIGN_DOUBT.search(text) or any(letter.isalpha() and letter > "\u024f" for letter in set(text)):
        return True
    words = re.findall(r"(?<!\S)[^\W\d]+\b(?![/.]\w)", text)
    return (len(words) >= 3 or not "".join(words).isascii()) and len(_ENGLISH.findall(text)) * 6 < len(words)
