"""Showing a run in the terminal: the letter as the result, and the clerk's notes beside it."""

import shlex
from collections.abc import Mapping, Sequence
from pathlib import Path

from nordlicht.terminal import dump, say, tell
from orchestrator.desk import matches, views
from orchestrator.desk.doubts import readings
from orchestrator.desk.narration import ACTIONS
from orchestrator.desk.records import Run
from orchestrator.trip.anfrage import Nachricht
from orchestrator.trip.entwurf import Entwurf
from orchestrator.trip.german import FELDER, geld, zeitpunkt, zeitraum
from orchestrator.trip.plan import Buchung, Empfehlung

_STATUS = {"confirmed": "verfügbar", "sold_out": "ausgebucht", "unconfirmed": "nicht bestätigt"}
_ALTERNATIVES = 5


def print_run(run: Run, as_json: bool = False, state: Path | None = None) -> None:
    """`state` is the folder that the suggested commands have to name, if any."""
    view = views.run(run)
    if as_json:
        dump(view)
        return
    if entwurf := run.entwurf:
        tell()
        say(entwurf.text)
        tell()
        if run.empfaenger:
            tell(f"An: {run.empfaenger}" + f"; Kopie: {', '.join(run.kopie)}" * bool(run.kopie))
        print_anhaenge(view)
        for position in view.positionen:
            _position(position)
        for booked in entwurf.plan.buchungen:
            tell(buchung(booked))
        for note in (*entwurf.hinweise, *entwurf.einwaende):
            tell(f"Hinweis: {note}", "yellow")
        revise = ["nordlicht", "revise", run.id, *(["--state", str(state)] * bool(state))]
        _doubts(entwurf, run.auftrag.nachrichten, revise)
        _matches(entwurf, revise)
        _requests(entwurf, revise)
        for line in view.aenderungen:
            tell(f"Fassung {run.revision}: {line}")
        if entwurf.nachtrag is not None:
            tell(nachtrag(entwurf), "bold")
        for each in view.approvals:
            if each.status == "open":
                tell(
                    f"Freigabe {each.id} ist offen: {each.position} {ACTIONS[each.kind]}", "yellow"
                )
    tell(f"Lauf {run.id} ({run.status}), Vorgang {run.case_id}", "dim")


def print_anhaenge(run: views.Run) -> None:
    for cover in run.weitergeleitet:
        note = f" Die Notiz dazu ist nicht eingerechnet: „{' '.join(cover.notiz.split())}“"
        tell(f"Weitergeleitet{f' von {cover.von}' * bool(cover.von)}.{note * bool(cover.notiz)}")
    for each in run.anhaenge:
        if each.gelesen:
            tell(f"Anhang „{each.name}“ ist gelesen.")
        else:
            tell(f"Anhang „{each.name}“ ist nicht gelesen. {each.grund}", "yellow")


def nachtrag(entwurf: Entwurf) -> str:
    parts = list(entwurf.nachtrag or ())
    if (preis := entwurf.preis) and (sums := preis.nachtrag):
        moved = f"{'+' * (sums.differenz > 0)}{geld(sums.differenz)}"
        parts.append(f"{geld(preis.endbetrag)} statt vereinbarter {geld(sums.bisher)} ({moved})")
    return f"Nachtrag: {'; '.join(parts)}"


def buchung(each: Buchung) -> str:
    what = f"{each.angebot.bezeichnung} ({each.angebot.lieferant})"
    return f"Buchung {each.nr}: {what}, Referenz {each.referenz}"


def _position(position: views.Position) -> None:
    facts = (
        f"{position.anzahl} × " * (position.anzahl > 1) + position.bezeichnung,
        zeitraum(position.von, position.bis) if position.von and position.bis else "ohne Tag",
        position.teilgruppe and f"für {position.teilgruppe}",
        position.optional and "Option",
        position.km and f"{position.km} km",
        "fest gebucht" if position.gebucht else _STATUS[position.status],
        position.option_bis and f"zugesagt bis {zeitpunkt(position.option_bis)}",
    )
    tell(f"Position {position.id}: {', '.join(fact for fact in facts if isinstance(fact, str))}")
    # A programme item's alternatives are the rest of the catalogue, which `offers` lists.
    if position.alternativen and position.art != "programm":
        names = (each.bezeichnung for each in position.alternativen[:_ALTERNATIVES])
        tell(f"  Alternativen für {position.id}: {'; '.join(names)}", "dim")


def _doubts(entwurf: Entwurf, nachrichten: Sequence[Nachricht], revise: list[str]) -> None:
    for feld, found in readings(entwurf.anfrage, nachrichten).items():
        tell(f"Bitte prüfen: {FELDER.get(feld, feld)}", "yellow")
        for each in found:
            whose = "Im Entwurf" if each.current else "Laut Modell" if each.by_model else "Oder"
            words = f" ({_quoted(each.zitat)})" * bool(each.zitat)
            tell(f"  {whose} {each.label}{words}: {shlex.join([*revise, *settling(each.werte)])}")
    for vorschlag in entwurf.vorschlaege:
        flag = shlex.join(["--set", f"{vorschlag.feld}={vorschlag.wert}"])
        tell(f"Das Modell schlägt vor: {flag} („{vorschlag.zitat}“)", "yellow")


def _matches(entwurf: Entwurf, revise: list[str]) -> None:
    matched = matches.unconfirmed(entwurf.plan)
    for position in (each for each in entwurf.positionen if each.id in matched):
        words = " ".join(_quoted(each.zitat) for each in matched[position.id])
        tell(f"Vom Modell zugeordnet: {position.bezeichnung}, für {words}", "yellow")
        if wahl := position.wahl:
            tell(f"  Passt: {shlex.join([*revise, '--pick', f'{position.id}={wahl.id}'])}")
        tell(f"  Passt nicht: {shlex.join([*revise, '--remove', position.id])}")


def _requests(entwurf: Entwurf, revise: list[str]) -> None:
    for each in entwurf.offene_anliegen:
        finder = " (vom Modell gefunden)" * (each.gefunden_von == "modell")
        tell(f"Anliegen {each.nr} ist offen{finder}: {_quoted(each.zitat)}", "yellow")
        if vorschlag := matches.suggestion(entwurf.plan, each):
            command = shlex.join([*revise, "--take", str(each.nr)])
            tell(f"  Das Modell schlägt {_suggested(vorschlag)} vor: {command}")
    if entwurf.offene_anliegen:
        tell("  Das erledigt revise: --add NAME,anliegen=NR, --answer NR=TEXT, --strike NR", "dim")


def _suggested(vorschlag: Empfehlung) -> str:
    day = f" am {vorschlag.tag:%d.%m.%Y}" if vorschlag.tag else ""
    people = f" für {vorschlag.personen} Personen" if vorschlag.personen else ""
    return f"„{vorschlag.bezeichnung}“{day}{people}{' als Option' * vorschlag.optional}"


def _quoted(words: str) -> str:
    return f"„{' '.join(words.split())}“"


def settling(werte: Mapping[str, object]) -> list[str]:
    """The options of `revise` that settle a doubt this way."""
    options = []
    for name, value in werte.items():
        if isinstance(value, bool):
            options += ["--set", f"{name}={'ja' if value else 'nein'}"]
        elif value is not None:
            options += ["--set", f"{name}={value}"]
        elif name != "personen_bis":  # setting `personen` clears it
            options += ["--clear", name]
    return options
