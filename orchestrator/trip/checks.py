"""2.6-04: no figure, link or claim of availability stands outside the facts that code renders."""

import re
import unicodedata
from functools import lru_cache

from orchestrator.trip.lesung import Lesung

_NAME_LENGTH = 80
_OWN_NAME_LENGTH = 160
_LINK = r"://|www\.|@|\w{3}\.(?-i:[a-z]{2,})\b|\w\.(?:de|com|net|org|eu|info|io|ly)\b"
_CURRENCY = r"(?:euro?s?|usd|chf|gbp|[dns][eko]k|czk|pln|kr|kronen|franken)\b"
_MONEY = r"[€$£%]|prozent|rabatt|nachlass|skonto|gratis|kostenlos|kostenfrei|umsonst"
_TERMS = r"\beuro?s?\b|\bkoste[nt]|marge|inklusive|inbegriffen|geschenkt"
_CLAIM = (
    r"verf(?:ü|ue)gbar|reservier|gebucht|best(?:ä|ae)tig|garantier|zugesagt|gesichert|verbindlich"
    r"|vorgemerkt|geblockt|(?:zimmer|plätze|betten) frei|available|booked|confirmed|reserved"
)
_NUMBER_WORD = (
    r"\b(?:zwei|drei|vier|fünf|sechs|sieben|acht|neun|zehn|elf|zwölf)\b"
    r"|zwanzig|dreißig|[a-zü]{4}zig\b|zehn\b|hundert|tausend|dutzend|hälfte"
)
_PROSE = {
    "eine Zahl": rf"\d|{_NUMBER_WORD}",
    "eine Aussage zum Preis": rf"{_MONEY}|{_TERMS}",
    "einen Link": _LINK,
    "eine Zusage": rf"{_CLAIM}|buchung|zusage|\bfreie?[nrs]?\b|freigehalten|verfügung|\bfest\b",
}
_IN_PROSE = {what: re.compile(pattern, re.IGNORECASE) for what, pattern in _PROSE.items()}
# A name may hold a plain number („Reisebus 49 Sitze“), but no amount, date or phone number.
_FIGURE = rf"\d ?{_CURRENCY}|\b(?!kronen|franken){_CURRENCY} ?\d|\d[.,]+[\d-]|(?:\d\W?){{5}}"
_IN_NAME = re.compile(f"{_LINK}|{_MONEY}|{_CLAIM}|{_FIGURE}", re.IGNORECASE)
_IN_OWN_NAME = re.compile(rf"{_LINK}|[€$£%]|{_CLAIM}|\d ?euro?\b", re.IGNORECASE)


def beanstandungen(prose: str) -> list[str]:
    """What a piece of prose holds that only code may say."""
    plain = _plain(prose)
    return [what for what, pattern in _IN_PROSE.items() if pattern.search(plain)]


def vetted(name: str | None, *, own: bool = False) -> str | None:
    """A supplier's or customer's name on one short line, or None if it says more than a name.

    A name from the operator's `own` rates may be longer, and may hold figures other than money.
    """
    return _vetted((name or "")[:400], own)


@lru_cache(maxsize=4096)  # suppliers list the same names in answer after answer
def _vetted(name: str, own: bool) -> str | None:
    line = " ".join("".join(c if c.isprintable() else " " for c in name).split())
    if not line or (_IN_OWN_NAME if own else _IN_NAME).search(_plain(line)):
        return None
    limit = _OWN_NAME_LENGTH if own else _NAME_LENGTH
    return line if len(line) <= limit else f"{line[: limit - 1]}…"


def vet_lesung(lesung: Lesung) -> Lesung:
    """What a message says, without any of the customer's words that may not stand in a letter."""
    names = lesung.werte.keys() & {"name", "gruppe", "ort", "abholort"}
    werte = lesung.werte | {feld: vetted(lesung.werte[feld]) for feld in names}
    return lesung.model_copy(update={"werte": werte})


def _plain(text: str) -> str:
    """Full-width digits and invisible characters hide nothing."""
    folded = unicodedata.normalize("NFKC", text)
    return "".join(c for c in folded if unicodedata.category(c) != "Cf")
