"""The JSON that the API and `--json` give out. It is public: add fields, and rename none."""

from datetime import date, datetime
from decimal import Decimal
from typing import Literal

from pydantic import AliasPath, BaseModel, ConfigDict, Field

from orchestrator.desk import inbox, matches, records
from orchestrator.documents.bestellung import Anlass, Bestellung
from orchestrator.trip.anfrage import Kandidat, Wuensche
from orchestrator.trip.entwurf import Entwurf, Vorschlag
from orchestrator.trip.entwurf import Position as StoredPosition
from orchestrator.trip.fristen import Fristen
from orchestrator.trip.plan import Empfehlung, Urheber, Wahl, Wortlaut
from orchestrator.trip.status import CaseStatus
from servers.common.described import describe
from servers.lieferanten.schema import Angebot, Art, Bedarf, Tarif
from servers.rechner import schema as rechner


class _View(BaseModel):
    model_config = ConfigDict(
        from_attributes=True, populate_by_name=True, json_schema_extra=describe
    )


class Anfrage(_View):
    ziel: str | None = None
    anreise: date | None = None
    abreise: date | None = None
    personen: int | None = None
    """The lower end of a range."""
    personen_bis: int | None = None
    einzelzimmer: int = 0
    bus: bool | None = None


class Alternative(_View):
    id: str
    bezeichnung: str
    ort: str
    merkmale: list[str]


class Offer(Alternative):
    status: Literal["frei", "ausgebucht", "auf_anfrage"]
    tarife: list[Tarif]
    waehrung: str
    max_personen: int | None


class Anliegen(_View):
    nr: int
    zitat: str
    """Verbatim from a customer's message."""
    position: str | None
    """The position that answers it."""
    antwort: str | None
    gestrichen: bool
    gefunden_von: Urheber
    """`modell` if code had overlooked it."""
    vorschlag: Empfehlung | None
    """While it is open: the offer that a model takes it to mean. `uebernehmen` adds it."""


class Kunde(_View):
    name: str | None
    gruppe: str | None
    anschrift: str | None
    kinder: list[int]
    """The age of each child."""
    empfaenger: str | None
    """The address that the offer goes to."""
    kopie: list[str]


class Anhang(_View):
    nachricht: int
    """The message that it came with. 0 is the enquiry."""
    name: str
    gelesen: bool
    grund: str | None
    """Why it was not read."""


class Weiterleitung(_View):
    nachricht: int
    von: str
    notiz: str
    """What the colleague wrote above it. Nothing in it changes the trip."""


class Position(_View):
    id: str
    """The first of an `art` has that name, later ones `programm-2` and so on. Never used twice."""
    art: Art
    lieferant: str | None
    """Null if no supplier could be asked."""
    bezeichnung: str
    status: Literal["confirmed", "sold_out", "unconfirmed"]
    stand: datetime | None
    grund: str | None
    """Why it is unconfirmed."""
    unerfuellt: list[str]
    """The customer's wishes that it does not meet."""
    alternativen: list[Alternative]
    anzahl: int
    """Coaches or guides, for the upper end of a range. 1 for a rate per person."""
    optional: bool
    ziel: str
    von: date | None
    """Null for a programme item that has no day yet."""
    bis: date | None
    teilgruppe: int | None
    """How many take part, unless everyone does."""
    getippt: bool
    """A line that the clerk typed in."""
    km: int | None
    beschreibung: str
    gebucht: str | None
    """The supplier's reference, if it is firmly booked."""
    option_bis: datetime | None
    """The end of the supplier's recorded option."""
    gewaehlt_von: Urheber | None
    """A programme item by `modell` that is not `behalten` is a match to confirm."""
    behalten: bool
    """Whether the offer stays when dates or numbers change."""


class Nebenpreis(_View):
    position: str
    personen: int
    pro_person: str
    ez_zuschlag: str
    gesamt: str


class Kinderpreis(_View):
    von: int
    bis: int
    pro_person: str
    anzahl: int
    gesamt: str


class Buchung(_View):
    nr: int
    position: str
    referenz: str
    lieferant: str = Field(validation_alias=AliasPath("angebot", "lieferant"))
    bezeichnung: str = Field(validation_alias=AliasPath("angebot", "bezeichnung"))
    bedarf: Bedarf


class Nachtrag(_View):
    aenderungen: list[str]
    bisher: str | None
    neu: str | None
    differenz: str | None


class Preis(_View):
    pro_person: str
    ez_zuschlag: str
    gesamt: str
    """zahlende × pro_person + einzelzimmer × ez_zuschlag."""
    vollstaendig: bool
    zahlende: int
    einzelzimmer: int
    optionen: list[Nebenpreis]
    """Each has its own price, outside the sum due."""
    teilgruppen: list[Nebenpreis]
    kinder: list[Kinderpreis]
    endbetrag: str
    """The sum due: `gesamt`, the children, and the services for part of the group."""


class Variante(_View):
    name: str
    anfrage: Anfrage
    positionen: list[Position]
    preis: Preis | None


class Order(_View):
    lieferant: str
    anlass: Anlass
    positionen: list[str]


class Approval(_View):
    id: str
    position: str
    status: records.ApprovalStatus
    kind: records.ApprovalKind
    """An `adjust` that was made has the status `held`."""
    case_id: str
    run_id: str
    hold_id: str | None
    """For a release or an adjustment, its hold."""
    lieferant: str
    bezeichnung: str
    bedarf: Bedarf
    tarife: list[Tarif]
    waehrung: str
    until: datetime | None
    reference: str | None
    reason: str | None
    created_at: datetime
    created_by: str
    decided_at: datetime | None
    decided_by: str | None


class RunSummary(_View):
    id: str
    status: records.RunStatus
    case_id: str
    revision: int
    created_at: datetime
    created_by: str
    model: str | None
    error: str | None
    anlass: str
    aenderungen: list[str] = Field(
        default=[], validation_alias=AliasPath("vergleich", "aenderungen")
    )
    """What it changed against the draft before it, and by how much the price moved."""


class Run(RunSummary):
    anfrage: Anfrage = Field(default_factory=Anfrage)
    pruefen: list[str] = []
    """The fields of `anfrage` that are in doubt. Correcting one settles it."""
    kandidaten: dict[str, list[Kandidat]] = {}
    gesetzt_von: dict[str, Urheber] = {}
    """Who set each field."""
    kunde: Kunde | None = None
    anhaenge: list[Anhang] = []
    weitergeleitet: list[Weiterleitung] = []
    wuensche: Wuensche | None = None
    anliegen: list[Anliegen] = []
    """The requests that a position answers, and the open ones."""
    erledigt: list[Anliegen] = []
    """The requests that were struck, withdrawn, or answered in the letter."""
    positionen: list[Position] = []
    preis: Preis | None = None
    fristen: Fristen | None = None
    varianten: list[Variante] = []
    """The further ones. The run itself is variant A."""
    buchungen: list[Buchung] = []
    """The firm bookings."""
    nachtrag: Nachtrag | None = None
    """Set if the draft amends an accepted offer."""
    kalkulation: rechner.Preis | None = None
    """Cost, tax, margin and bands. For the clerk only."""
    gewaehlt_von: str | None = None
    """Who chose the priced offers: model, forced (the model, with the tool fixed), code, clerk."""
    entwurf: str | None = None
    wortlaut: Wortlaut | None = None
    hinweise: list[str] = []
    einwaende: list[str] = []
    vorschlaege: list[Vorschlag] = []
    rounds: dict[str, int]
    approvals: list[Approval]
    """Those of the whole case."""


class CaseSummary(_View):
    id: str
    status: CaseStatus
    created_at: datetime
    run_id: str
    """The newest run."""
    kunde: str
    reise: str
    nr: int
    nummer: str
    """`nr` as an offer prints it, such as 2026-0032."""
    accepted_run_id: str | None


class Proposal(_View):
    """A case that a mail may belong to."""

    case: CaseSummary
    grund: inbox.Grund
    """The case has this very mail, the mail's headers name one of the case's, or its text names
    the offer's number."""


class Case(CaseSummary):
    runs: list[RunSummary]
    approvals: list[Approval]
    to_confirm: list[str]
    """Holds that no longer fit and, once accepted, what is still to be booked with suppliers."""
    nachtrag_offen: bool
    """Whether an amendment waits to be accepted."""


def approval(record: records.Approval) -> Approval:
    angebot = record.angebot.model_dump(include={"lieferant", "bezeichnung", "tarife", "waehrung"})
    return Approval.model_validate(
        {**dict(record), **angebot, "bedarf": record.vorreservierung.bedarf}
    )


def run(record: records.Run) -> Run:
    fields = dict(RunSummary.model_validate(record))
    for name in ("anhaenge", "weitergeleitet"):
        messages = enumerate(record.auftrag.nachrichten)
        fields[name] = [dict(x, nachricht=n) for n, each in messages for x in getattr(each, name)]
    if entwurf := record.entwurf:
        anfrage = entwurf.anfrage
        anliegen = [
            each.model_copy(update={"vorschlag": matches.suggestion(entwurf.plan, each)})
            for each in entwurf.anliegen
        ]
        fields |= dict(entwurf) | {
            "anfrage": anfrage,
            "pruefen": list(anfrage.pruefen),
            "kandidaten": anfrage.pruefen,
            "gesetzt_von": entwurf.plan.gesetzt_von,
            "kunde": dict(anfrage) | {"empfaenger": record.empfaenger, "kopie": record.kopie},
            "wuensche": _wuensche(entwurf),
            "anliegen": [each for each in anliegen if each.offen or each.position],
            "erledigt": [each for each in anliegen if not (each.offen or each.position)],
            "positionen": [_position(position, entwurf) for position in entwurf.positionen],
            "preis": _preis(entwurf),
            "varianten": [_variante(name, each) for name, each in entwurf.varianten.items()],
            "buchungen": entwurf.plan.buchungen,
            "nachtrag": _nachtrag(entwurf),
            "kalkulation": entwurf.preis,
            "entwurf": entwurf.text,
            "wortlaut": entwurf.wortlaut,
        }
    approvals = [approval(each) for each in record.approvals]
    return Run.model_validate({**fields, "rounds": record.rounds, "approvals": approvals})


def case(record: records.Case) -> Case:
    names = ("to_confirm", "nachtrag_offen", "nummer", "accepted_run_id")
    derived = {name: getattr(record, name) for name in names}
    approvals = [approval(each) for each in record.approvals]
    return Case.model_validate({**dict(record), **derived, "approvals": approvals})


def order(bestellung: Bestellung) -> Order:
    positionen = [each.position.id for each in bestellung.posten]
    return Order(lieferant=bestellung.lieferant, anlass=bestellung.anlass, positionen=positionen)


def offer(angebot: Angebot) -> Offer:
    return Offer.model_validate(dict(angebot) | {"id": Wahl.of(angebot).id})


def _wuensche(entwurf: Entwurf) -> Wuensche:
    """Programs that know no `anliegen` find them here."""
    wuensche, asked = entwurf.anfrage.wuensche, {each.position for each in entwurf.anliegen}
    programm = (p.bezeichnung for p in entwurf.positionen if p.art == "programm" and p.id in asked)
    sonstige = (each.zitat for each in entwurf.offene_anliegen)
    if wuensche.programm or wuensche.sonstige:  # as release 1.0 read them
        return wuensche
    return wuensche.model_copy(update={"programm": (*programm,), "sonstige": (*sonstige,)})


def _position(position: StoredPosition, entwurf: Entwurf) -> Position:
    need, bedarf = entwurf.plan.need(position.id), position.bedarf
    zusage = need.zusage if need else None
    more = {
        "art": position.art,
        "bezeichnung": position.bezeichnung,
        "stand": position.angebot and position.angebot.stand,
        "alternativen": [offer(each) for each in position.alternativen],
        "ziel": bedarf.ziel,
        "von": None if bedarf.eintaegig else bedarf.anreise,
        "bis": None if bedarf.eintaegig else bedarf.abreise,
        "km": need and need.km,
        "option_bis": zusage.bis if zusage and not zusage.zurueckgezogen else None,
        "gewaehlt_von": need and need.gewaehlt_von,
        "behalten": bool(need and need.behalten),
    }
    return Position.model_validate(dict(position) | more)


def _variante(name: str, entwurf: Entwurf) -> Variante:
    positionen = [_position(position, entwurf) for position in entwurf.positionen]
    anfrage = Anfrage.model_validate(entwurf.anfrage)
    return Variante(name=name, anfrage=anfrage, positionen=positionen, preis=_preis(entwurf))


def _euros(price: BaseModel) -> dict[str, object]:
    return {name: f"{v:.2f}" if isinstance(v, Decimal) else v for name, v in price}


def _preis(entwurf: Entwurf) -> Preis | None:
    if not (preis := entwurf.preis):
        return None
    apart = {
        name: [*map(_euros, getattr(preis, name))] for name in ("optionen", "teilgruppen", "kinder")
    }
    return Preis.model_validate(_euros(preis) | apart | {"vollstaendig": entwurf.vollstaendig})


def _nachtrag(entwurf: Entwurf) -> Nachtrag | None:
    if entwurf.nachtrag is None:
        return None
    preis = entwurf.preis
    sums = _euros(preis.nachtrag) if preis and preis.nachtrag else {}
    fields = {"aenderungen": entwurf.nachtrag, "neu": preis and f"{preis.endbetrag:.2f}"}
    return Nachtrag.model_validate({"bisher": None, "differenz": None} | sums | fields)
