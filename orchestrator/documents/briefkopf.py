"""Who writes to whom, under which number."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime
from functools import lru_cache

from orchestrator.trip.anfrage import Anfrage
from orchestrator.trip.betrieb import Firma
from servers.common.clock import BERLIN

_MAX_LOGO = 2 * 2**20
_TITLE = re.compile(r"Dr\.|Prof\.|(?:Pastor|Pfarrer|Diakon|Professor)(?:in)?")
_PARTICLES = {"von", "van", "de", "der", "den", "zu", "zur", "ter"}


@dataclass(frozen=True)
class Kopf:
    zeichen: str
    bearbeiter: str
    """A person's name, or empty."""
    now: datetime
    angenommen: datetime | None = None

    @property
    def stichtag(self) -> date:
        """Our right to cancel is the one that was agreed, whenever a letter is printed."""
        return (self.angenommen or self.now).astimezone(BERLIN).date()

    @property
    def today(self) -> date:
        return self.now.astimezone(BERLIN).date()


def empfaenger(anfrage: Anfrage) -> list[str]:
    """The lines in the envelope's window. A clerk may have typed the names into the address."""
    anschrift = anfrage.anschrift or ""
    names = [
        f"{titel} {name}".strip()
        for titel, name in (("", anfrage.gruppe), (anfrage.anrede or "", anfrage.name))
        if name and name not in anschrift
    ]
    return [*names, *filter(None, map(str.strip, anschrift.splitlines()))]


def anrede(anfrage: Anfrage) -> str:
    """The salutation line. A first name never decides between Frau and Herr."""
    if not anfrage.name:
        return "Sehr geehrte Damen und Herren,"
    if not anfrage.anrede:
        return f"Guten Tag {anfrage.name},"
    *leading, surname = anfrage.name.split()
    kept = [word for word in leading if _TITLE.fullmatch(word) or word in _PARTICLES]
    opening = "Sehr geehrte Frau" if anfrage.anrede == "Frau" else "Sehr geehrter Herr"
    return f"{opening} {' '.join([*kept, surname])},"


def logo(firma: Firma) -> bytes | None:
    """The operator's logo, if it can be drawn."""
    with suppress(OSError):
        if (path := firma.logo) and path.is_file() and path.stat().st_size <= _MAX_LOGO:
            return _drawable(path.read_bytes())
    return None


@lru_cache(maxsize=2)
def _drawable(image: bytes) -> bytes | None:
    import typst

    files = {"main.typ": b'#image(read("logo", encoding: none))', "logo": image}
    try:
        typst.compile(files, ignore_system_fonts=True)  # type: ignore[call-overload]
    except typst.TypstError:
        return None
    return image
