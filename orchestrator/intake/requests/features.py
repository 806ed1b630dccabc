"""Judges an open request against the name and features of a house or a coach."""

import re
from functools import lru_cache
from typing import Literal

from orchestrator.intake.reader.spelling import plain, words
from orchestrator.intake.requests.compounds import key, pieces, stem
from orchestrator.intake.requests.vocabulary import kind
from servers.lieferanten.schema import Angebot

_NEGATED = words(r"nicht|nie|kein\w*|ohne|außer|statt|anstatt|weder|nein|ungern")
_CONDITIONAL = words(r"aufpreis|gebühr\w*|\w*pflichtig|zuschlag|extra|anfrage|geschlossen|euro|plus")
# What kind of house or coach it is says nothing about which one.
_GENERIC = words(
    r"""\w*(?:hotel|haus|gasthof|herberge|pension|bus|heim)|hof|resort|plätze\w?|sitze\w?|sitzer
    | lage|gelegen\w*|liegen|liegt|vorhanden|verfüg\w+|ausgestattet|bord|geben|direkt|wohnen|ideal"""
)
_BOARD = words(r"frühstück|halbpension|vollpension|barrierefrei\w*|mehrbettzimmer\w?")


def erfuellt(zitat: str, angebot: Angebot) -> Literal["ganz", "teils", "nicht"]:
    """„ganz“ if the offer has all that the quote asks for, „teils“ if a distinctive part."""
    asked = _asked(zitat)
    met: set[str] = set()
    touched = False
    for number, text in enumerate((angebot.bezeichnung, *angebot.merkmale)):
        offered = _offered(text)
        found = {word: parts for word in asked if (parts := _same(word, offered))}
        whole = {n for parts in found.values() for n in parts}
        # One word of „Drei Kronen“ or of „Lage am Hafen“ is not the thing.
        if found and (len(whole) == len(offered) or not number and max(map(len, found)) > 7):
            touched = True
            met |= found.keys()
    if not touched:
        return "nicht"
    return "ganz" if met == set(asked) and not re.search(r"\d", zitat.replace(angebot.bezeichnung, "")) else "teils"


@lru_cache(maxsize=16384)
def _same(word: str, offered: tuple[str, ...]) -> frozenset[int]:
    """The offered words that `word` says in full."""
    parts = pieces(word, offered)
    return frozenset(
        number
        for number, start, end in parts
        if not start and end >= len(stem(offered[number].removesuffix("lage")))
    )


@lru_cache(maxsize=1024)
def _asked(zitat: str) -> tuple[str, ...]:
    text = plain(zitat).text
    return () if _NEGATED.search(text) else _telling(text)


@lru_cache(maxsize=4096)
def _offered(merkmal: str) -> tuple[str, ...]:
    text = plain(merkmal).text
    return () if _NEGATED.search(text) or _CONDITIONAL.search(text) or "€" in text else _telling(text)


def _telling(text: str) -> tuple[str, ...]:
    return tuple(
        key(word)
        for word in re.findall(r"[a-z]{2,60}", text)
        if word in ("wc", "tv")
        or _BOARD.fullmatch(word)
        or word.startswith(("gross", "klein", "eigen"))
        or (kind(word) == "content" and not _GENERIC.fullmatch(word))
    )
