"""The clerk's changes to a case."""

from datetime import datetime
from enum import StrEnum
from typing import Annotated

import typer

from nordlicht.commands.desk import at_desk
from nordlicht.commands.options import (
    DATES,
    STATE,
    JsonOption,
    ModelOption,
    PositionArgument,
    RunArgument,
    StateOption,
    whoami,
)
from nordlicht.commands.runs import make_run
from nordlicht.terminal import dump, table, tell
from servers.common.errors import InputError

_Many = list[str] | None


class _Art(StrEnum):
    UNTERKUNFT = "unterkunft"
    BUS = "bus"
    PROGRAMM = "programm"


def revise(
    run: RunArgument,
    correct: Annotated[
        _Many,
        typer.Option(
            "--set",
            metavar="FIELD=VALUE",
            help="Set ziel, anreise, abreise, personen (35 or 35-40), einzelzimmer, bus, abholort, "
            "ort, verpflegung, mehrbett, barrierefrei, budget, budget_gesamt, buchung, name, "
            "gruppe, empfaenger, kopie, anschrift (commas end its lines) or kinder (their ages: "
            "4,7,7). That settles a doubt about it.",
        ),
    ] = None,
    clear: Annotated[
        _Many,
        typer.Option(
            metavar="FIELD", help="Clear a field, or marge, freiplaetze, anrede, auszuege."
        ),
    ] = None,
    add: Annotated[
        _Many,
        typer.Option(
            metavar="NAME,FIELD=VALUE…",
            help="Add an offer by name or id, or with betrag and einheit a typed line. Fields: "
            "art (default: programm), tag, von, bis, ziel, personen, option, km, beschreibung, "
            "anliegen, betrag, einheit (pauschal, person, tag, nacht), lieferant. For the NAME "
            "unterkunft or bus, code chooses.",
        ),
    ] = None,
    edit: Annotated[
        _Many,
        typer.Option(
            metavar="POSITION,FIELD=VALUE…",
            help="Change tag, von, bis, ziel, personen, option, km or beschreibung, and a typed "
            "line's bezeichnung, betrag, einheit or lieferant. With an empty value, a field "
            "follows the trip again.",
        ),
    ] = None,
    remove: Annotated[
        _Many, typer.Option(metavar="POSITION", help="Remove a position, or the variant B or C.")
    ] = None,
    pick: Annotated[
        _Many,
        typer.Option(
            metavar="POSITION=OFFER", help="Take another offer, by name or id. Empty: code chooses."
        ),
    ] = None,
    variant: Annotated[
        _Many,
        typer.Option(
            metavar="LETTER,FIELD=VALUE…",
            help="Set the variant B or C beside the trip. Fields: anreise, abreise, and a "
            "position's id for another offer.",
        ),
    ] = None,
    withdraw: Annotated[
        _Many,
        typer.Option(metavar="POSITION", help="Withdraw its recorded option or firm booking."),
    ] = None,
    cancelled: Annotated[
        list[int] | None,
        typer.Option(metavar="NR", help="This firm booking is cancelled with its supplier."),
    ] = None,
    take: Annotated[
        list[int] | None,
        typer.Option(metavar="NR", help="Add the offer that the model suggests for a request."),
    ] = None,
    answer: Annotated[
        _Many, typer.Option(metavar="NR=TEXT", help="Answer a request in the letter.")
    ] = None,
    assign: Annotated[
        _Many, typer.Option(metavar="NR=POSITION", help="Name the position that meets a request.")
    ] = None,
    strike: Annotated[
        list[int] | None, typer.Option(metavar="NR", help="Strike a request.")
    ] = None,
    reopen: Annotated[list[int] | None, typer.Option(metavar="NR", help="Open it again.")] = None,
    restore: Annotated[
        int | None,
        typer.Option(metavar="REVISION", min=1, help="Go back to it. Other options apply on top."),
    ] = None,
    ohne: Annotated[
        str | None,
        typer.Option(
            metavar="KINDS", help="Leave out all unterkunft, programm or both; '' for none."
        ),
    ] = None,
    marge: Annotated[str | None, typer.Option(help="The margin as a share: 0.12.")] = None,
    freiplaetze: Annotated[int | None, typer.Option(help="Travellers who pay nothing.")] = None,
    anrede: Annotated[str | None, typer.Option(help="The salutation.")] = None,
    einleitung: Annotated[str | None, typer.Option(help="The prose before the facts.")] = None,
    schluss: Annotated[str | None, typer.Option(help="The prose after the facts.")] = None,
    auszug: Annotated[
        _Many,
        typer.Option(metavar="SOURCE=TEXT", help="Quote these passages from the terms, no others."),
    ] = None,
    state: StateOption = STATE,
    model: ModelOption = "local",
    as_json: JsonOption = False,
) -> None:
    """Make a new revision. Without options, check availability and price again.

    \b
    --add 'Weinprobe,tag=12.06.2027,option'
    --add 'Kegelbahn,betrag=80,50,einheit=pauschal,anliegen=2'
    --add unterkunft,ziel=Lübeck,von=13.06.2027,bis=14.06.2027
    --edit programm-2,personen=12,option=nein
    --variant 'B,anreise=18.06.2027,unterkunft=Pension Karl'
    """
    from nordlicht.commands import typed
    from orchestrator.desk import revisions, runs
    from orchestrator.desk.aenderung import Aenderung

    cleared, (weg, dropped) = typed.leeren(clear), typed.removals(remove)
    quoted = [typed.pairs([each]).popitem() for each in auszug or ()]
    auszuege = [{"quelle": quelle, "text": text} for quelle, text in quoted]
    aenderung = Aenderung.model_validate(
        {
            "korrektur": typed.korrektur(correct) or None,
            "leeren": [name for name in cleared if name != "auszuege"],
            "dazu": [typed.zugang(each) for each in add or ()],
            "positionen": typed.zuschnitte(edit),
            "weg": weg,
            "varianten": {**dropped, **typed.varianten(variant)},
            "zusage_weg": withdraw or (),
            "storniert": cancelled or (),
            "wahl": typed.pairs(pick),
            "anliegen": typed.erledigungen(answer, assign, strike, reopen),
            "uebernehmen": take or (),
            "fassung": restore,
            "ohne": None if ohne is None else ohne.replace(",", " ").split(),
            "marge": marge and marge.replace(",", "."),
            "freiplaetze": freiplaetze,
            "anrede": anrede,
            "einleitung": einleitung,
            "schluss": schluss,
            "auszuege": auszuege if auszuege or "auszuege" in cleared else None,
        }
    )
    base = at_desk(state, lambda desk: runs.get(desk, run))
    if base.plan.wortlaut and base.plan.gelesen == len(base.auftrag.nachrichten):
        model = "rules"  # revising an offer asks no model, so none is loaded
    make_run(state, model, as_json, lambda d: revisions.revise(d, run, aenderung, by=whoami()))


def confirm(
    run: RunArgument,
    position: PositionArgument,
    preis: Annotated[str | None, typer.Option(help="In the unit and currency of the rate.")] = None,
    bis: Annotated[datetime | None, typer.Option(formats=DATES, help="The option date.")] = None,
    fest: Annotated[
        str | None,
        typer.Option(metavar="REFERENCE", help="A firm booking, with the supplier's reference."),
    ] = None,
    ez_zuschlag: Annotated[str | None, typer.Option(help="The single supplement.")] = None,
    state: StateOption = STATE,
    as_json: JsonOption = False,
) -> None:
    """Record a supplier's option (--preis and --bis) or a firm booking (--fest).

    A firm booking never lapses, and without --preis it is at the draft's purchase price. A second
    answer takes the place of the first.
    """
    from nordlicht.commands.typed import amounts
    from orchestrator.desk.aenderung import Zusage
    from orchestrator.desk.revisions import record_zusage

    if fest is None and not (preis and bis):
        raise InputError("Eine Option braucht --preis und --bis, eine feste Buchung --fest.")
    if fest is not None and bis:
        tell("Hinweis: Eine feste Buchung verfällt nicht; --bis gilt für sie nicht.", "yellow")
    zusage = Zusage(
        position=position,
        option_bis=bis.date() if bis else None,
        fest=fest is not None,
        referenz=fest or None,
        **amounts(preis=preis, ez_zuschlag=ez_zuschlag),
    )
    make_run(state, "rules", as_json, lambda desk: record_zusage(desk, run, zusage, by=whoami()))


def offers(
    run: RunArgument,
    art: Annotated[_Art, typer.Option(help="The kind of service.")] = _Art.PROGRAMM,
    ziel: Annotated[str | None, typer.Option(help="Another destination than the trip's.")] = None,
    state: StateOption = STATE,
    as_json: JsonOption = False,
) -> None:
    """List what `revise` can add or pick, cheapest first, with purchase prices."""
    from orchestrator.desk import katalog, views
    from orchestrator.trip.german import geld

    found = at_desk(state, lambda desk: katalog.offers(desk, run, art.value, ziel), servers=True)
    shown = [views.offer(each) for each in found]
    if as_json:
        return dump(shown)
    rows = [
        (
            each.bezeichnung,
            each.ort,
            "; ".join(f"{geld(t.betrag, each.waehrung)} {t.einheit}" for t in each.tarife),
            each.max_personen,
            each.status.replace("_", " "),
            each.id,
        )
        for each in shown
    ]
    return table(("Angebot", "Ort", "Einkauf", "max. Personen", "Status", "Kennung"), rows)
