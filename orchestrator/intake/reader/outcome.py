"""Turns findings into a `Lesung`: what is new, its words, what is missing and what is in doubt."""

from datetime import date
from typing import Any

from orchestrator.intake.reader.finding import Findings, Found, Missing
from orchestrator.intake.reader.sentences import Hit
from orchestrator.trip.anfrage import Anfrage, Beleg, Kandidat
from orchestrator.trip.lesung import Lesung

_MAX_BELEGE = 12  # for each field
_MAX_KANDIDATEN = 4
_MAX_ZITAT = 200  # characters


def as_lesung(findings: Findings, index: int, bisher: Anfrage) -> Lesung:
    before = dict(bisher) | dict(bisher.wuensche)
    werte: dict[str, Any] = {}
    zweifel: dict[str, str] = {}
    pruefen: dict[str, tuple[Kandidat, ...]] = {}
    belege: list[Beleg] = []
    # A single day comes after the period, so that it stands where the period is missing.
    for name, finding in sorted(findings.items(), key=lambda item: item[0] != "termin"):
        if not finding:
            continue
        found = finding if isinstance(finding, Found) else None
        if found and found.rivals:
            pruefen |= dict.fromkeys(_doubted(name, found), _kandidaten(name, found))
        for feld, value in _fields(name, found and found.value).items():
            werte.pop(feld, None)
            zweifel.pop(feld, None)
            # A value that is only confirmed is named just when that settles a doubt.
            if value != before[feld] or (found and not found.rivals and feld in bisher.pruefen):
                werte[feld] = value
            if feld == "personen_bis":
                continue
            if isinstance(finding, Missing):
                zweifel[feld] = finding.reason
            if feld in werte.keys() | pruefen.keys() | zweifel.keys() or not index:
                spans = dict.fromkeys(hit.span for hit in finding.hits[:_MAX_BELEGE])
                belege += [Beleg(feld=feld, nachricht=index, start=a, end=b) for a, b in spans]
    return Lesung(werte=werte, zweifel=zweifel, pruefen=pruefen, belege=tuple(belege))


def _fields(name: str, value: object) -> dict[str, Any]:
    first, last = value if isinstance(value, tuple) else (None, None)
    if name == "termin":
        return {"anreise": first, "abreise": last}
    if name == "personen":
        return {"personen": first, "personen_bis": last if last != first else None}
    return {name: value}


def _doubted(name: str, found: Found[Any]) -> tuple[str, ...]:
    """A doubt about the period is one about both days, unless only the last one differs."""
    if name != "termin":
        return (name,)
    only_last = all(r.value[0] == found.value[0] and r.value != found.value for r in found.rivals)
    return ("abreise",) if only_last else ("anreise", "abreise")


def _kandidaten(name: str, found: Found[Any]) -> tuple[Kandidat, ...]:
    kandidaten: dict[object, Kandidat] = {}
    for reading in (found, *found.rivals):
        if reading.value not in kandidaten and len(kandidaten) < _MAX_KANDIDATEN:
            fields = _fields(name, reading.value).items()
            werte = {f: v.isoformat() if isinstance(v, date) else v for f, v in fields}
            kandidaten[reading.value] = Kandidat(werte=werte, zitat=_zitat(reading.hits))
    return tuple(kandidaten.values())


def _zitat(hits: tuple[Hit, ...]) -> str:
    """The clause or clauses around the words, as written. Empty if an earlier message had them."""
    if not hits:
        return ""
    said = hits[-1].through(hits[0])
    wide = Hit(said.sentence, said.start - len(said.lead), said.end + len(said.tail))
    return (wide if len(wide.text) <= _MAX_ZITAT else said).written[:_MAX_ZITAT].strip(" ,;\n")
