"""What a revision changed, and by how much the price moved."""

from collections.abc import Iterator
from datetime import date
from decimal import Decimal

from orchestrator.trip.anfrage import Anfrage
from orchestrator.trip.angebote import konditionen
from orchestrator.trip.entwurf import Entwurf, Position
from orchestrator.trip.german import FELDER, datum, geld, gruppengroesse, zeitraum
from orchestrator.trip.plan import Plan
from servers.common.wire import Amount, Wire

_STATUS = {"confirmed": "verfügbar", "sold_out": "ausgebucht", "unconfirmed": "nicht bestätigt"}
_REISE = (
    "ziel",
    "anreise",
    "abreise",
    "personen",
    "einzelzimmer",
    "kinder",
    "abholort",
    "verpflegung",
)


class Vergleich(Wire):
    aenderungen: tuple[str, ...] = ()
    differenz: Amount | None = None
    """Of the sum due. None unless both drafts have a price."""


def vergleich(alt: Entwurf, neu: Entwurf) -> Vergleich:
    """For the clerk: everything, whoever or whatever caused it."""
    lines = [
        *reise_aenderungen(alt, neu),
        *_felder(alt.anfrage, neu.anfrage, [feld for feld in FELDER if feld not in _REISE]),
        *(line for pair in _pairs(alt, neu) for line in _einkauf(*pair)),
        *_rest(alt.plan, neu.plan),
        *_varianten(alt, neu),
        *_preis(alt, neu),
    ]
    differenz = neu.preis.endbetrag - alt.preis.endbetrag if alt.preis and neu.preis else None
    return Vergleich(aenderungen=tuple(lines), differenz=differenz)


def reise_aenderungen(alt: Entwurf, neu: Entwurf) -> Iterator[str]:
    """What the customer may read too: it holds no cost and no price."""
    yield from _felder(alt.anfrage, neu.anfrage, list(_REISE))
    if alt.anfrage.fehlend or neu.anfrage.fehlend:
        return
    if alt.plan.freiplaetze != neu.plan.freiplaetze:
        counts = (each.preis.freiplaetze if each.preis else "–" for each in (neu, alt))
        yield "Freiplätze: {} statt {}".format(*counts)
    yield from (f"Entfällt: {p.bezeichnung}" for p in alt.positionen if not neu.position(p.id))
    for position in neu.positionen:
        if not alt.position(position.id):
            yield f"Neu{' als Option' * position.optional}: {position.bezeichnung}"
    for was, now in _pairs(alt, neu):
        name = now.bezeichnung
        if was.bezeichnung != name:
            yield f"{name} statt {was.bezeichnung}"
        if was.optional != now.optional:
            yield f"{name}: jetzt {'als Option' if now.optional else 'im Preis enthalten'}"
        if (vorher := _tage(was, alt)) != (nachher := _tage(now, neu)):
            yield f"{name}: {nachher} statt {vorher}"
        if was.teilgruppe != now.teilgruppe:
            yield f"{name}: für {now.teilgruppe or 'alle'} statt für {was.teilgruppe or 'alle'}"
        if was.bedarf.km != now.bedarf.km and now.bedarf.km:
            yield f"{name}: {now.bedarf.km} km"
        if was.anzahl != now.anzahl and was.wahl == now.wahl:
            yield f"{name}: {now.anzahl} × statt {was.anzahl} ×"


def _pairs(alt: Entwurf, neu: Entwurf) -> list[tuple[Position, Position]]:
    return [(was, now) for now in neu.positionen if (was := alt.position(now.id))]


def _felder(alt: Anfrage, neu: Anfrage, felder: list[str]) -> Iterator[str]:
    for feld in felder:
        if (was := _wert(alt, feld)) != (now := _wert(neu, feld)):
            yield f"{FELDER[feld]}: {now} statt {was}" if was != "–" else f"{FELDER[feld]}: {now}"


def _wert(anfrage: Anfrage, feld: str) -> str:
    value = getattr(anfrage if feld in Anfrage.model_fields else anfrage.wuensche, feld)
    if feld == "personen" and value:
        return gruppengroesse(value, anfrage.personen_bis)
    match value:
        case None | ():
            return "–"
        case tuple():
            return ", ".join(map(str, value))
        case bool():
            return "ja" if value else "nein"
        case date():
            return datum(value)
        case Decimal():
            return geld(value)
    return " ".join(str(value).split())


def _tage(position: Position, entwurf: Entwurf) -> str:
    bedarf, anfrage = position.bedarf, entwurf.anfrage
    if bedarf.eintaegig:
        return "ohne festen Tag"
    whole = (bedarf.anreise, bedarf.abreise) == (anfrage.anreise, anfrage.abreise)
    return "für die ganze Reise" if whole else zeitraum(bedarf.anreise, bedarf.abreise)


def _einkauf(was: Position, now: Position) -> Iterator[str]:
    if was.beschreibung != now.beschreibung and was.wahl == now.wahl:
        yield f"{now.bezeichnung}: Beschreibung geändert"
    if was.gebucht != now.gebucht:
        booked = f"fest gebucht ({now.gebucht})" if now.gebucht else "nicht mehr fest gebucht"
        yield f"{now.bezeichnung}: {booked}"
    elif was.status != now.status:
        yield f"{now.bezeichnung}: jetzt {_STATUS[now.status]}"
    days = {(each.bedarf.anreise, each.bedarf.abreise) for each in (was, now)}
    same = was.wahl == now.wahl and len(days) == 1 and was.bedarf.km == now.bedarf.km
    if (
        same
        and was.angebot
        and now.angebot
        and konditionen(was.angebot) != konditionen(now.angebot)
    ):
        yield f"{now.bezeichnung}: Der Einkaufspreis hat sich geändert"


def _rest(alt: Plan, neu: Plan) -> Iterator[str]:
    names = {"marge": "Marge", "auszuege": "Reisebedingungen"}
    yield from (f"{v} geändert" for k, v in names.items() if getattr(alt, k) != getattr(neu, k))
    if alt.wortlaut and alt.wortlaut != neu.wortlaut:
        yield "Text geändert"
    settled = alt.anfrage.pruefen.keys() - neu.anfrage.pruefen.keys()
    yield from (f"Geklärt: {name}" for feld, name in FELDER.items() if feld in settled)
    for need in neu.aktiv:
        was = alt.need(need.id)
        same = was and (was.wahl, was.gewaehlt_von) == (need.wahl, "modell")
        if same and need.gewaehlt_von == "sachbearbeitung":
            yield f"Wahl des Modells bestätigt: {need.bezeichnung}"
    # The same words can stand twice: for a position, and open for what they ask beyond it.
    before, now = ({each.zitat for each in plan.anliegen if each.offen} for plan in (alt, neu))
    for zitat in dict.fromkeys(each.zitat for each in neu.anliegen):
        if (zitat in now) != (zitat in before):
            words = " ".join(zitat.split())[:80]
            yield f"Anliegen {'offen' if zitat in now else 'erledigt'}: „{words}“"


def _varianten(alt: Entwurf, neu: Entwurf) -> Iterator[str]:
    yield from (f"Variante {name} entfällt" for name in alt.varianten if name not in neu.varianten)
    for name, now in neu.varianten.items():
        was = alt.varianten.get(name)
        if not was or (was.preis and was.preis.endbetrag) != (now.preis and now.preis.endbetrag):
            lines = _preis(was, now) if was else reise_aenderungen(neu, now)
            yield f"Variante {name}: {'; '.join(lines) or 'wie Variante A'}"


def _preis(alt: Entwurf, neu: Entwurf) -> Iterator[str]:
    was, now = (each.preis.endbetrag if each.preis else None for each in (alt, neu))
    if was is not None and now is not None:
        moved = f"{geld(now)} statt {geld(was)} ({'+' * (now > was)}{geld(now - was)})"
        yield f"Preis: {moved}" if now != was else f"Preis unverändert: {geld(now)}"
    elif now is not None:
        yield f"Preis: {geld(now)}"
    elif was is not None:
        yield f"Kein Preis; zuletzt {geld(was)}"
