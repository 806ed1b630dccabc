"""Judges an open request against the name and features of a house or a coach."""

import re
from functools import lru_cache
from typing import Literal

from orchestrator.intake.reader.spelling import plain, words
from orchestrator.intake.requests.compounds import key, pieces, stem
from orchestrator.intake.requests.vocabulary import kind
from servers.lieferanten.schema import Angebot

_NEGATED = words(r"nicht|nie|kein\w*|ohne|außer|statt|anstatt|weder|nein|ungern")
_CONDITIONAL = words(
    r"aufpreis|gebühr\w*|\w*pflichtig|zuschlag|extra|anfrage|geschlossen|euro|plus"
)
# What kind of house or coach it is says nothing about which one.
_GENERIC = words(
    r"""\w*(?:hotel|haus|gasthof|herberge|pension|bus|heim)|hof|resort|plätze\w?|sitze\w?|sitzer
    | lage|gelegen\w*|liegen|liegt|vorhanden|verfüg\w+|ausgestattet|bord|geben|direkt|wohnen
    | ideal"""
)
_BOARD = words(r"frue?hstue?ck|halbpension|vollpension")
# Plain words that still ask for more than a feature's name promises.
_DEMANDING = words(r"\d+|(?:groß|klein|eigen|mehrbett|barrierefrei|\w*preis|kost)\w*|inkl")


def erfuellt(zitat: str, angebot: Angebot) -> Literal["ganz", "teils", "nicht"]:
    """„ganz“ if the offer has all that the quote asks for, „teils“ if a distinctive part."""
    asked = _asked(zitat)
    met: set[str] = set()
    for number, text in enumerate((angebot.bezeichnung, *angebot.merkmale)):
        offered = _offered(text)
        found = {word: said for word in asked if (said := _said(word, offered))}
        whole = len(frozenset().union(*found.values())) == len(offered)
        # One word of „Drei Kronen“ is not the house, but „Uferlinde“ of a longer name is.
        if whole or (not number and any(len(word) > 7 for word in found)):
            met |= found.keys()
    if met and met == set(asked):
        return "ganz"
    return "teils" if any(not (_BOARD.match(word) or word.isdigit()) for word in met) else "nicht"


@lru_cache(maxsize=16384)
def _said(word: str, offered: tuple[str, ...]) -> frozenset[int]:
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
    return (
        () if _NEGATED.search(text) or _CONDITIONAL.search(text) or "€" in text else _telling(text)
    )


def _telling(text: str) -> tuple[str, ...]:
    return tuple(
        key(word)
        for word in re.findall(r"[a-z]{2,60}|\d+", text)
        if _BOARD.fullmatch(word)
        or _DEMANDING.fullmatch(word)
        or (kind(word) == "content" and not _GENERIC.fullmatch(word))
    )
