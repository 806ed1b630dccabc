"""Runs as release 1.0 stored them, before there was a plan. Their rows are never rewritten."""

from collections.abc import Iterator
from typing import Any

from orchestrator.trip.anfrage import Anfrage, Nachricht
from orchestrator.trip.angebote import bietet
from orchestrator.trip.change import Change
from orchestrator.trip.entwurf import Auftrag, Entwurf, Position
from orchestrator.trip.lesung import Lesung
from orchestrator.trip.plan import Anliegen, Need, Plan
from orchestrator.trip.zimmer import zimmerplan

Stored = dict[str, Any]
_KEPT = ("marge", "freiplaetze", "auszuege")


def is_old(document: Stored) -> bool:
    return "plan" not in document


def old_auftrag(auftrag: Stored, earlier: Entwurf | None) -> Auftrag:
    """It starts from the case's last draft. What the clerk had set wins, as it did then."""
    werte = {feld: value for feld, value in auftrag["korrektur"].items() if value is not None}
    if earlier:  # its destination is the served one that the clerk's word stood for
        werte.pop("ziel", None)
    if "unterkunft" in auftrag["ohne"]:
        werte["unterkunft"] = False
    kept = {name: auftrag[name] for name in (*_KEPT, "wortlaut") if auftrag[name] is not None}
    return Auftrag(
        nachrichten=auftrag["nachrichten"],
        holds=auftrag["holds"],
        plan=earlier.plan if earlier else Plan(),
        change=Change(lesung=Lesung(werte=werte), werte=kept),
    )


def old_entwurf(auftrag: Stored, entwurf: Stored) -> Entwurf:
    """The draft with the plan that asks for exactly its positions again."""
    rest = {k: v for k, v in entwurf.items() if k not in ("anfrage", "wortlaut", "auszuege")}
    ohne_haus = {"unterkunft": False} if "unterkunft" in auftrag["ohne"] else {}
    anfrage = Anfrage.model_validate(entwurf["anfrage"] | ohne_haus)
    positionen = [_position(each, anfrage) for each in entwurf["positionen"]]
    nachrichten = [Nachricht.model_validate(each) for each in auftrag["nachrichten"]]
    corrected = [feld for feld, value in auftrag["korrektur"].items() if value is not None]
    plan = Plan(
        anfrage=anfrage,
        gesetzt_von={beleg.feld: "kunde" for beleg in anfrage.belege}
        | dict.fromkeys(corrected, "sachbearbeitung"),
        needs=(
            *(_need(each, auftrag["wahl"]) for each in positionen),
            *(Need(id=art, art=art, gestrichen=True) for art in auftrag["ohne"]),
        ),
        anliegen=tuple(_anliegen(anfrage, nachrichten, positionen)),
        ohne={art: (art,) for art in auftrag["ohne"]},
        wortlaut=entwurf["wortlaut"],
        gelesen=len(nachrichten),
        unzugeordnet=tuple(range(len(nachrichten))) if anfrage.fehlend else (),
        **{name: auftrag[name] for name in _KEPT},
    )
    return Entwurf.model_validate(rest | {"plan": plan, "positionen": positionen})


def _position(stored: Stored, anfrage: Anfrage) -> Position:
    position = Position.model_validate(stored | {"id": stored["bedarf"]["art"]})
    if position.art != "unterkunft" or not anfrage.personen:
        return position
    haus = position.angebot
    shared = bool(anfrage.wuensche.mehrbett and haus and bietet(haus, "mehrbett"))
    zimmer = zimmerplan(anfrage.personen, anfrage.einzelzimmer, mehrbett=shared)
    return position.model_copy(update={"zimmer": zimmer})


def _need(position: Position, wahl: Stored) -> Need:
    """Who had chosen was not stored. What a revision carried along counts as the clerk's."""
    need = Need(id=position.id, art=position.art, angebot=position.angebot)
    update: Stored = {}
    if position.angebot:
        update["gewaehlt_von"] = "sachbearbeitung" if position.art in wahl else "code"
    if position.art == "programm":  # it was priced over the whole stay
        update |= {"von": position.bedarf.anreise, "bis": position.bedarf.abreise}
    return need.model_copy(update=update)


def _anliegen(
    anfrage: Anfrage, nachrichten: list[Nachricht], positionen: list[Position]
) -> Iterator[Anliegen]:
    """A wish counts as answered if its position met all of its kind."""
    met = {each.id for each in positionen if each.angebot and not each.unerfuellt}
    answers = {"programm": "programm", "sonstige": "unterkunft"}
    wishes = (beleg for beleg in anfrage.belege if beleg.feld in answers)
    for nr, beleg in enumerate(wishes, start=1):
        yield Anliegen(
            nr=nr,
            zitat=nachrichten[beleg.nachricht].text[beleg.start : beleg.end],
            position=answers[beleg.feld] if answers[beleg.feld] in met else None,
            **beleg.model_dump(exclude={"feld"}),
        )
