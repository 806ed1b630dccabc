"""Compares words by their parts, since German writes one thing in many compounds."""

import re
from functools import lru_cache

Piece = tuple[int, int, int]
"""Which of the known words, and from where to where in it."""

_UMLAUT = re.compile(r"(?<=[aou])(?<![ae]u)e")
_ENDING = re.compile(r"(?:ung)?(?:e[mnrs]?|ern|[ns]|te?[nr]?)?")
_INFLECTION = re.compile(r"(?<=....)(?:ungen|ung|ern|e[mnrs]?|s)$")
# Words for going somewhere, which leave open what is done there.
_LIGHT = re.compile(r"(?:fahrt|tour|ausflug|besuch|besichtigung|eintritt|karte|ticket)e?[ns]?")
_LIGHT_END = re.compile(rf"(?<=...){_LIGHT.pattern}$")


def key(word: str) -> str:
    """Without umlauts, which come and go with the plural."""
    return _UMLAUT.sub("", word)


@lru_cache(maxsize=8192)
def stem(word: str) -> str:
    return _INFLECTION.sub("", word)


@lru_cache(maxsize=8192)
def core(word: str) -> str:
    """The letters that carry the meaning: „kahn“ of „kahnfahrt“."""
    return stem(_LIGHT_END.sub("", word))


def pieces(word: str, known: tuple[str, ...]) -> tuple[Piece, ...]:
    """The parts of known words that make up all of `word`, or nothing if a part is foreign."""
    for number, other in enumerate(known):
        if stem(word) == stem(other) or _slip(word, other) or _slip(stem(word), stem(other)):
            return ((number, 0, len(other)),)
    found: list[Piece] = []
    at = 0
    while at < len(word) and not (found and _ENDING.fullmatch(word, at)):
        if piece := _longest(word[at:], known):
            found.append(piece)
            at += piece[2] - piece[1]
        elif light := _LIGHT.match(word, at):
            at = light.end()
        elif found and word[at] in "sne" and (word[at - 1] not in "sn" or word[at] == "e"):
            at += 1  # the joint in „Schiffsfahrt“
        else:
            return ()
    return tuple(found)


def _longest(rest: str, known: tuple[str, ...]) -> Piece | None:
    best = None
    for size in range(3, len(rest) + 1):
        part = rest[:size]
        places = [(n, at) for n, other in enumerate(known) if (at := other.find(part)) >= 0]
        if not places:
            break
        # Three letters are an accident unless they are a word, as in „Radtour“.
        for number, at in places:
            word = not at and part in (core(known[number]), rest)
            if word or (size > 3 and not 0 < at < 3):
                best = (number, at, at + size)
                break
    return best


def _slip(one: str, other: str) -> bool:
    """One letter missing, wrong or swapped. Short words are a slip away from too many others."""
    if min(len(one), len(other)) < 8 or abs(len(one) - len(other)) > 1 or one[0] != other[0]:
        return False
    at = next((n for n, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), len(one))
    a, b = one[at:], other[at:]
    return a[1:] in (b, b[1:]) or a == b[1:] or (a[:2] == b[1::-1] and a[2:] == b[2:])
