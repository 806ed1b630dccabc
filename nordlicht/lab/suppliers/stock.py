"""What the lab's suppliers sell for a need, and at which price, from the TOML files beside it."""

import math
import re
import tomllib
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import Any

from servers.lieferanten.schema import Art, Bedarf, Tarif

_CENT = Decimal("0.01")
_KM_PER_DEGREE = 111
_DETOUR = 1.25
_LOCAL_KM_A_DAY = 60


@dataclass(frozen=True)
class Item:
    """One house, coach or programme, priced for one need."""

    id: str
    bezeichnung: str
    beschreibung: str
    merkmale: list[str]
    bestand: int
    """Beds, coaches, guides or places on any one day."""
    menge: int
    """How many of them the need takes."""
    tarife: list[Tarif]
    ort: str = ""
    freiplatz_ab: int | None = None
    drittland: bool = False
    stichworte: tuple[str, ...] = ()
    max_personen: int | None = None
    einheiten: int = 1
    """For how many coaches together the `tarife` are."""


def items(art: Art, bedarf: Bedarf) -> list[Item]:
    ziel = _stock()["ziele"].get(bedarf.ziel)
    if ziel is None or bedarf.art != art or not days(bedarf):
        return []
    return list(_BY_ART[art](ziel, bedarf))


def days(bedarf: Bedarf) -> list[date]:
    """The days that a need occupies. A bed is free again on the day of departure."""
    count = (bedarf.abreise - bedarf.anreise).days + (bedarf.art != "unterkunft")
    return [bedarf.anreise + timedelta(days=offset) for offset in range(count)]


@cache
def _stock(name: str = "stock.toml") -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(name).read_text(encoding="utf-8"))


def _days_billed(bedarf: Bedarf) -> int:
    return 1 if bedarf.eintaegig else len(days(bedarf))


def _houses(ziel: dict[str, Any], bedarf: Bedarf) -> Iterator[Item]:
    saison = _stock()["saisons"][ziel["saison"]]
    nights = Counter(saison[night.month - 1] for night in days(bedarf))
    if bedarf.eintaegig:
        nights = Counter([max(nights)])
    for haus in ziel["haeuser"]:
        tarife = [
            Tarif(
                betrag=_euros(haus["preis"] * percent // 100),
                einheit="pro_person_nacht",
                anzahl=count,
                ez_zuschlag=_euros(haus["ez_zuschlag"]),
            )
            for percent, count in nights.items()
        ]
        yield _item(ziel, haus, bedarf.personen, tarife)


def _coaches(ziel: dict[str, Any], bedarf: Bedarf) -> Iterator[Item]:
    tage = _days_billed(bedarf)
    km = 2 * _road_km(_pickup(bedarf.abholort), ziel["lage"]) + _LOCAL_KM_A_DAY * tage
    for bus in _stock()["busse"]:
        count = math.ceil(bedarf.personen / bus["sitze"])
        if count > 1 and bus.get("nur_einzeln"):
            continue
        merkmale = list(bus["merkmale"])
        strecke = _euros(count * km * bus["cent_je_km"] // 100)
        # Each coach's share must be whole cents.
        strecke -= strecke % (count * _CENT)
        tarife = [
            Tarif(betrag=_euros(count * bus["tagessatz"]), einheit="pro_tag", anzahl=tage),
            Tarif(betrag=strecke, einheit="pauschal"),
        ]
        if ueberfahrt := ziel.get("ueberfahrt"):
            merkmale.append(ueberfahrt["name"])
            tarife.append(Tarif(betrag=_euros(count * ueberfahrt["preis"]), einheit="pauschal"))
        row = bus | {"merkmale": merkmale, "max_personen": bus["sitze"], "einheiten": count}
        yield _item(ziel, row, count, tarife)


def _programmes(ziel: dict[str, Any], bedarf: Bedarf) -> Iterator[Item]:
    for programm in _stock("programme.toml")[bedarf.ziel]:
        einheit = programm.get("einheit", "pro_person")
        anzahl = _days_billed(bedarf) if einheit == "pro_tag" else 1
        tarife = [Tarif(betrag=_euros(programm["preis"]), einheit=einheit, anzahl=anzahl)]
        menge = math.ceil(bedarf.personen / programm.get("max_personen", 1))
        yield _item(ziel, programm, menge, tarife)


_BY_ART: dict[Art, Callable[[dict[str, Any], Bedarf], Iterator[Item]]] = {
    "unterkunft": _houses,
    "bus": _coaches,
    "programm": _programmes,
}


def _item(ziel: dict[str, Any], row: dict[str, Any], menge: int, tarife: list[Tarif]) -> Item:
    return Item(
        id=row["id"],
        bezeichnung=row["name"],
        beschreibung=row["text"],
        merkmale=row["merkmale"],
        bestand=row["bestand"],
        menge=menge,
        tarife=tarife,
        ort=row.get("ort", ""),
        freiplatz_ab=row.get("freiplatz_ab"),
        drittland=ziel.get("drittland", False),
        stichworte=tuple(row.get("stichworte", ())),
        max_personen=row.get("max_personen"),
        einheiten=row.get("einheiten", 1),
    )


def _euros(amount: int) -> Decimal:
    return Decimal(amount).quantize(_CENT)


def _pickup(abholort: str | None) -> list[float]:
    """A place that the coach company does not know is priced like its depot."""
    orte: dict[str, list[float]] = _stock()["orte"]
    words = re.findall(r"\w+", (abholort or "").title())
    return orte[next((word for word in words if word in orte), _stock()["betriebshof"])]


def _road_km(start: list[float], end: list[float]) -> int:
    east = (end[1] - start[1]) * math.cos(math.radians((start[0] + end[0]) / 2))
    return round(math.hypot(end[0] - start[0], east) * _KM_PER_DEGREE * _DETOUR)
