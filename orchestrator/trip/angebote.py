"""Judging one offer: whether it can be right, what of it may be shown, what it costs."""

import re
from collections.abc import Mapping
from decimal import Decimal
from math import ceil

from orchestrator.trip.checks import vetted
from orchestrator.trip.plan import ARTEN
from servers.lieferanten.schema import Angebot, Bedarf, Tarif

_FEATURES = 30
_DENIED = re.compile(r"\b(?:nicht|keine?|ohne|aufpreis|zuschlag|anfrage|optional|zubuchbar)\b")


def implausible(angebot: Angebot, bedarf: Bedarf, kurse: Mapping[str, Decimal]) -> str | None:
    """Why an offer cannot be right. Its timestamp is the harness's to judge."""
    if angebot.art != bedarf.art:
        return "eine andere Leistung als angefragt"
    if (angebot.anreise, angebot.abreise) != (bedarf.anreise, bedarf.abreise):
        return "andere Daten als angefragt"
    if any(
        t.betrag <= 0 or min(t.ez_zuschlag or 0, t.kinderpreis or 0) < 0 for t in angebot.tarife
    ):
        return "einen Preis von null oder darunter"
    if angebot.status == "ausgebucht":
        return None
    if not (
        0 < len(angebot.tarife) <= 61 or (angebot.pro_km and not (angebot.tarife or bedarf.km))
    ):
        return "keinen brauchbaren Preis"
    if angebot.waehrung != "EUR" and angebot.waehrung not in kurse:
        return "eine Währung, für die kein Kurs hinterlegt ist"
    return None


def vet_angebot(angebot: Angebot) -> Angebot:
    """The offer for one unit, without a stranger's free text or names that say too much."""
    own = angebot.eigen
    names = (vetted(name, own=own) for name in angebot.merkmale[: None if own else _FEATURES])
    merkmale = [name for name in names if name and (own or len(name) <= 40)]
    tarife = [
        tarif.model_copy(update={"betrag": round(tarif.betrag / angebot.einheiten, 2)})
        if angebot.einheiten > 1 and not je_person(tarif)
        else tarif
        for tarif in angebot.tarife
    ]
    return angebot.model_copy(
        update={
            "bezeichnung": vetted(angebot.bezeichnung, own=own) or ARTEN[angebot.art],
            "ort": vetted(angebot.ort, own=own) or "",
            "merkmale": merkmale,
            "beschreibung": angebot.beschreibung if own else "",
            "tarife": tarife,
            "einheiten": 1,
        }
    )


def je_person(tarif: Tarif) -> bool:
    return tarif.einheit.startswith("pro_person")


def einheiten(angebot: Angebot, personen: int) -> int:
    """How many coaches or guides so many people need. 1 for a rate per person."""
    counted = angebot.pro_km or not all(map(je_person, angebot.tarife))
    return ceil(personen / angebot.max_personen) if angebot.max_personen and counted else 1


def einkauf(angebot: Angebot, bedarf: Bedarf, kurse: Mapping[str, Decimal]) -> Decimal:
    """Roughly what an offer costs us, to put offers in order. No price is ever built on it."""
    total = Decimal(0 if angebot.tarife else "Infinity")  # no distance yet, so no comparison
    for tarif in angebot.tarife:
        count = bedarf.personen if je_person(tarif) else einheiten(angebot, bedarf.personen)
        singles = (tarif.ez_zuschlag or 0) * bedarf.einzelzimmer
        total += (tarif.betrag * count + singles) * tarif.anzahl
    return total * kurse.get(angebot.waehrung, 1)


def konditionen(angebot: Angebot) -> object:
    """All of an offer that makes its cost. Two offers with the same cost the same."""
    return angebot.tarife, angebot.waehrung, angebot.freiplatz_ab


def uebertragen(angebot: Angebot, bedarf: Bedarf) -> Angebot:
    """An offer's known rates for a need's days. For another length, the dearest rate counts."""
    naechte = (bedarf.abreise - bedarf.anreise).days
    lengths = {"pro_person_nacht": naechte, "pro_tag": naechte + 1}
    tarife = [tarif for tarif in angebot.tarife if tarif.einheit not in lengths]
    for einheit, length in lengths.items():
        own = [tarif for tarif in angebot.tarife if tarif.einheit == einheit]
        wanted = 1 if bedarf.eintaegig else max(length, 1)
        if own and sum(tarif.anzahl for tarif in own) != wanted:
            own = [max(own, key=lambda tarif: tarif.betrag).model_copy(update={"anzahl": wanted})]
        tarife += own
    if len(tarife) == len(angebot.tarife) and all(each in angebot.tarife for each in tarife):
        tarife = angebot.tarife  # in their old order
    if angebot.pro_km and bedarf.km != (tarife and tarife[0].betrag / angebot.pro_km):
        flat = Tarif(betrag=angebot.pro_km * (bedarf.km or 0), einheit="pauschal")
        tarife = [flat] if bedarf.km else []
    days = {"anreise": bedarf.anreise, "abreise": bedarf.abreise}
    return angebot.model_copy(update={**days, "tarife": tarife})


def deckt(gehalten: Bedarf, bedarf: Bedarf) -> bool:
    """Whether what is held is enough: the same days and place, for as many or more."""
    sizes = {"personen", "einzelzimmer"}
    same = gehalten.model_dump(exclude=sizes) == bedarf.model_dump(exclude=sizes)
    return same and all(getattr(gehalten, size) >= getattr(bedarf, size) for size in sizes)


def bietet(angebot: Angebot, *words: str) -> bool:
    """Whether one of the words stands in the offer's name or features, and is not denied there."""
    texts = [text.casefold() for text in (angebot.bezeichnung, *angebot.merkmale)]
    stated = [text for text in texts if not _DENIED.search(text)]
    return any(word.casefold() in text for word in words for text in stated)
