"""Sort what a person says: a plain correction, a plain go-ahead, and all the rest, which takes a model to read."""

from __future__ import annotations

import re
import string

from abstract.text.words import stems

PLAIN, DOUBTFUL, NEITHER = "plain", "doubtful", "neither"

_OPENING = 300  # characters; a correction comes first, and what follows is often pasted
_DOCUMENT = 1000  # characters; past its first paragraph, a message so long is something that was pasted
_PASTED = re.compile(r"```[\s\S]*?(?:```|\Z)|`[^`\n]*`|\"[^\"\n]*\"|“[^”\n]*”|^>.*|\[(?:image|pasted)[^\]\n]*\]", re.M)
_COMMAND = re.compile(r"\s*(?:/[\w:-]+(?:\s|$)|(?:Args from u|U)nknown (?:skill|(?:slash )?command): )")
# Words made of nothing but these say to go on, give thanks or ask for the usual next step.
_ASSENT = frozenset(
    """y yes yep yeah ok okay sure please go on ahead carry continue proceed resume keep going do it let's lets now and
    then approve approved agreed lgtm looks sounds good great perfect nice fine done all that's thanks thank you
    commit push merge ship create open the pr""".split()  # noqa: SIM905
)
_LETTERS = frozenset(string.ascii_lowercase)
_COURTESY = re.compile(r"\bno\W{1,2}(?:worries|problem|thanks|thank you|that's all)")
_OWN_SLIP = re.compile(r"\W*(?:(?:wh?)?oops|my (?:bad|mistake|fault)|i (?:forgot|mistyped|was wrong)|never ?mind)\b")
_CLAUSE = r"(?:^|[.!?,;:—] ?| - )(?:(?:but|and|so|no|wait|hey|ugh|hmm+|um+|actually|please|ok|okay)\W{1,3}){0,3}"
_PLAIN_CLAUSES = (
    r"(?:that|this|it)(?:'?s| is| was) (?:\w+ly |all |just |still )?(?:wrong|incorrect|the wrong)\b",
    r"(?:that|this|it)(?:(?:'?s| is| was) not| (?:is|was)n'?t) (?:right\b(?! now)|correct|the right|what i\b)",
    r"not what i (?:asked|wanted|meant|said|want)\b",
    r"you(?:'ve| have| just)? (?:forgot|missed|skipped|ignored|broke|misunderstood|messed|got (?:it|that) wrong)",
    r"you(?:'re| are|'ve)? \w+ (?:\w+ )?the wrong\b",
    r"you (?:should(?:n'?t| not) have|should have \w+ed|were(?:n'?t| not)? supposed to)\b",
    r"you (?:didn'?t|did not) (?!have to|need|break)",
    r"i (?:already |just )?told you|i (?:never|didn'?t|did not) ask",
    r"i (?:said|asked for|asked you) [^.?]{0,80}\bnot\b",
    r"stop doing|(?:undo|revert) (?:that(?:[.,!]|$| change| and| please)|what you)",
    r"(?:don'?t|do not|never) do th(?:at|is)",
)
_PLAIN_ELSEWHERE = (
    r"\bdas (?:ist|war) (?:\w+ )?(?<!nicht )falsch|\bdas stimmt nicht|\bdu hast .{0,60}vergessen|\bnicht,? was ich",
    r"\bc'est (?:faux|incorrect)|\bpas ce que (?:j'ai demandé|je voulais)|\b(?:tu as|vous avez) oublié",
    r"\b(?:eso|esto) (?:está mal|es incorrecto)|\bno es lo que (?:te )?(?:pedí|quería)|\bte equivocaste",
    r"\b(?:isso|isto) está errado|\bnão (?:é|foi) o que eu pedi|(?<!non )\bè sbagliato|\bdat is fout",
    r"\bэто (?:неправильно|неверно|не то\b)|^不对|^错了|你(?:搞|弄|做)错了|不是我(?:要|想要)的",
    r"^(?:いや、|それは)?違(?:う|います)(?:[、。！!]|$)|間違っています|틀렸",
)
_PLAIN = re.compile("|".join((f"{_CLAUSE}(?:{'|'.join(_PLAIN_CLAUSES)})", r"^wrong\b", *_PLAIN_ELSEWHERE)))
_NO = re.compile(
    r"(?:no+|nope|nah|nein|non|não|нет)\b(?:\W? no\b)*(?:[,.!:;]+| ?[—–-]+ ?|$| (?=that|don|revert|undo)) ?"
)
_FORBIDS = r"(?:don'?t|do not|never) (?!think|see|under|have|know|mind|worry|forget)"
_COUNTERMAND = re.compile(rf"(?:please )?(?:{_FORBIDS}|(?:undo|revert|use|i (?:meant|said|asked))\b)")
_PROHIBITION = re.compile(rf"(?:(?:no|wait|please)\W{{1,3}}){{0,2}}(?:i )?{_FORBIDS}")
_QUESTION = re.compile(r"\?(?!\w)|？|(?i:\b(?:let me know|tell me) (?:which|what|whether)|please (?:confirm|choose))")
_SIGN_OFF = re.compile(r"(?i)anything else[^?]{0,60}\?")
_ASKS_IF_RIGHT = re.compile(r"(?i)\b(?:right|correct|ok|okay|good|wrong|stop|undo|revert)\b[^.?]{0,40}\?")
_MENU = 2000  # characters at the end of a reply


def classify(words: str, reply: str = "", stopped: bool = False) -> str:
    """`reply` is what the words answered. `stopped` says that the person broke in on the run to say them."""
    said = words[:4000].lower().replace("’", "'")
    if is_command(words) or is_own_slip(said) or _assents(said):
        return NEITHER
    own = said.lstrip().partition("\n\n")[0] if len(said) > _DOCUMENT else said
    text = " ".join(_PASTED.sub(" ", own).split())[:_OPENING]
    ending = "" if stopped else _SIGN_OFF.sub("", reply.rstrip()[-_OPENING:])
    refusal = _NO.match(text)
    if (refusal and _QUESTION.search(ending)) or _ASKS_IF_RIGHT.search(ending):
        return DOUBTFUL  # the run asked for it
    countermands = refusal and _COUNTERMAND.match(text, refusal.end())
    return PLAIN if _PLAIN.search(text) or countermands or (stopped and _PROHIBITION.match(text)) else DOUBTFUL


def forbids_something_else(words: str, text: str) -> bool:
    """Whether the words only forbid a thing that the skill's text does not speak of, as a standing rule would."""
    said = " ".join(words[:_OPENING].lower().replace("’", "'").split())
    ban = _PROHIBITION.match(said)
    if not ban or _PLAIN.search(said):
        return False
    forbidden = re.split(r"[.!;,] ", said[ban.end() :])[0].removeprefix("want ").split()
    if forbidden[1:2] in (["that"], ["this"]):
        return False
    known, about = stems(text), [stem for word in forbidden for stem in stems(word)]
    return not (about and about[0] in known and 2 * sum(stem in known for stem in about) >= len(about))


def is_choice(words: str, question: str) -> bool:
    """An answer that is one word, or only repeats what the question offered."""
    one_word = len(words.split()) == 1 and words.isascii()
    return one_word or (stems(words[:_OPENING]) <= stems(question[-_MENU:]) and not _NO.match(words.lower()))


def is_command(words: str) -> bool:
    """A mistyped command is recorded as prose, or as the host's complaint about it."""
    return bool(_COMMAND.match(words))


def is_own_slip(words: str) -> bool:
    """The person is correcting themselves."""
    opening = words[:_OPENING].lower()
    return bool(_OWN_SLIP.match(opening)) and not re.search(r"\byou", opening)


def _assents(said: str) -> bool:
    """A single letter or a number picks from a menu."""
    found = re.findall(r"[\w']+", _COURTESY.sub("", said))
    if "?" in said or not (found or said.isascii()):
        return False
    return all(word in _ASSENT or word.isdigit() or word in _LETTERS for word in found)
