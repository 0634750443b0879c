"""Words in any script: which ones carry meaning, which language they are in, and whether they read as language."""

from __future__ import annotations

import functools
import re

from abstract.text.vocabulary import ENGLISH, FUNCTION_WORDS, LOREM, STOCK

# Scripts whose words `\w` cannot find (Indic, Thai, CJK) are compared by pairs of characters. Hiragana is grammar.
_PAIRED = "\u0900-\u109f\u1780-\u17ff\u30a1-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7a3"
_RUN = f"[{_PAIRED}]{{2,}}"  # such wide ranges are slow to compile, so that waits until they are needed
_WORD = f"[^\\W\\d_\u3040-\u309f{_PAIRED}]+"
_ONLY_LETTERS = bytes(code if 97 <= code <= 122 else 32 for code in range(256))
_NOT_JOINTS = bytes(set(range(256)) - set(b",:|`(/=<$_*&"))
_ASCII = bytes(range(128))
_DIGIT = re.compile("[0-9]")
_NUMBERED = re.compile(r"\b[a-z]+\d\w*")
_SUFFIXES = {"g": ("ing",), "d": ("ed",), "s": ("ies", "es", "s"), "e": ("e",), "y": ("y",)}  # by their last letter
_SCRIPTS = (("ja", "[\u3040-\u30ff]"), ("ko", "[\uac00-\ud7a3]"), ("zh", "[\u3400-\u9fff]"), ("ru", "[\u0400-\u04ff]"))
_FUNCTION = frozenset().union(*FUNCTION_WORDS.values())
_OUT_OF_ORDER = re.compile(
    r" (?:(?:the|an?|your)(?= (?:the|an?|and|or|of|to|in|for|with|is|are|it|that|when|on|by|from) )"
    r"|(?:of|to|for|with|from|and|or)(?= (?:and|or|of|is|are) )|(?:of|to|for|with|from|in)(?= (?:to|for|with|from) ))"
)
FEWEST_JOINTS = 0.1  # for each word; prose has about 0.4
_STEM_LENGTH = 5
_PAIRS_PER_WORD = 2.5


def words(lowered: str) -> list[str]:
    if lowered.isascii() or not _has_other_letters(lowered):
        return lowered.encode("ascii", "replace").translate(_ONLY_LETTERS).decode().split()
    pairs = [run[at : at + 2] for run in re.findall(_RUN, lowered) for at in range(len(run) - 1)]
    return re.findall(_WORD, lowered.replace("\u0307", "")) + pairs  # lowering a Turkish İ leaves its dot behind


def terms(found: list[str]) -> set[str]:
    """The stems of the words that say something in particular."""
    stems = set(map(_term, found))
    stems.discard("")
    return stems


def stems(text: str) -> set[str]:
    """What a request or a name is about. A stock word counts, since `run-tests` has no other."""
    return {stem[:_STEM_LENGTH] for stem in map(_uncut_term, words(text.lower())) if len(stem) > 1}


def whole_terms(lowered: str) -> frozenset[str]:
    """Uncut, with stock words and digits, to tell `memberspot` from `memberstack` and `s3` from `ec2`."""
    numbered = _NUMBERED.findall(lowered) if _DIGIT.search(lowered) else []
    return frozenset(map(_uncut_term, [*words(lowered), *numbered])) - {""}


def weight(stems: set[str]) -> float:
    """About how many words `stems` came from."""
    pairs = len([stem for stem in stems if stem >= "\u0900" and len(stem) == 2])
    return len(stems) - pairs + pairs / _PAIRS_PER_WORD


def length(text: str) -> int:
    """In characters of English: an ideograph or a syllable block says as much as three letters."""
    return len(text) if text.isascii() else len(text) + 2 * sum(character >= "\u3040" for character in text)


def guess(lowered: str) -> str:
    """A language code, or `other`."""
    if lowered.isascii():
        if " the " in lowered or " and " in lowered or " for " in lowered or " with " in lowered:
            return "en"
    elif _has_other_letters(lowered):
        for code, script in _SCRIPTS:
            if len(re.findall(script, lowered)) > len(lowered) // 25:
                return code
    found = words(lowered)
    present = set(found)
    code = max(FUNCTION_WORDS, key=lambda code: len(FUNCTION_WORDS[code] & present))
    accented = len(found) - sum(map(str.isascii, found)) > len(found) / 10
    doubtful = len(FUNCTION_WORDS[code] & present) < 2 and len(found) > 8 and not present & ENGLISH
    return "other" if (code == "en" and accented) or (doubtful and code != "tr") else code


def is_noise(found: list[str]) -> bool:
    """Lorem ipsum, or a few words over and over."""
    distinct = set(found)
    if not LOREM.isdisjoint(distinct) and len(distinct & LOREM) >= max(2, len(distinct) / 10):
        return True
    return len(found) >= 3 and len(distinct) ** 2 <= len(found) * min(len(found) / 8, 3)


def is_word_salad(lowered: str, found: list[str]) -> bool:
    """Long lines with nothing to join their words."""
    if len(found) < 9 or len(_FUNCTION.intersection(found)) >= len(found) * FEWEST_JOINTS:
        return False
    long_lines = len(found) > 6 * (lowered.strip().count("\n") + 1)
    return long_lines and joints(lowered, found) < len(found) * FEWEST_JOINTS


def is_shuffled(text: str) -> bool:
    """English in which articles and prepositions keep landing in front of words that cannot follow them."""
    slips = len(_OUT_OF_ORDER.findall(text))
    return slips > 2 and slips > text.count(" ") / 200


def joints(lowered: str, found: list[str]) -> int:
    """Joining words, punctuation and operators. Words that are not ASCII count too, as their grammar is unknown."""
    foreign = 0 if lowered.isascii() else len(found) - sum(map(str.isascii, found))
    marks = len(lowered.encode("ascii", "ignore").translate(None, _NOT_JOINTS)) + lowered.count(" --")
    return foreign + marks + len(_FUNCTION.intersection(found))


def beyond_ascii(utf8: bytes) -> str:
    """A text's other characters, which are few in most texts, and so quick to search."""
    return utf8.translate(None, _ASCII).decode()


def _has_other_letters(text: str) -> bool:
    others = beyond_ascii(text.encode("utf-8", "replace"))
    return any("\u00c0" <= each < "\u2000" or "\u3040" <= each < "\ud800" for each in others)


def _without_suffix(word: str) -> str:
    for suffix in _SUFFIXES.get(word[-1], ()):
        if word.endswith(suffix) and len(word) - len(suffix) > 2:
            return word[: -len(suffix)]
    return word


_EMPTY = _FUNCTION | LOREM | STOCK | set(map(_without_suffix, STOCK))


@functools.cache
def _uncut_term(word: str) -> str:
    return "" if len(word) < 2 or word in ENGLISH else _without_suffix(word)


@functools.cache
def _term(word: str) -> str:
    if len(word) < 2 or word in _EMPTY:
        return ""
    stem = _without_suffix(word)
    return "" if stem in _EMPTY else stem[:_STEM_LENGTH]
