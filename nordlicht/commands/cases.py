"""Finding, showing, marking and deleting cases."""

from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from nordlicht.commands.approvals import print_approvals, settle_first
from nordlicht.commands.desk import at_desk
from nordlicht.commands.export import orders
from nordlicht.commands.options import STATE, CaseArgument, JsonOption, StateOption, whoami
from nordlicht.commands.runs import execute
from nordlicht.terminal import dump, say, table, tell
from servers.common.errors import InputError

if TYPE_CHECKING:
    from orchestrator.desk.records import Case

case = typer.Typer(help="Find, show, mark or delete a case; its orders.", no_args_is_help=True)
case.command()(orders)


class _Status(StrEnum):
    OPEN = "open"
    SENT = "sent"
    ACCEPTED = "accepted"
    DECLINED = "declined"


@case.command("list")
def list_cases(
    words: Annotated[
        list[str] | None,
        typer.Argument(metavar="[WORD]...", help="Words in any order, or „Vorgang 32“."),
    ] = None,
    status: Annotated[_Status | None, typer.Option(help="Only cases in this state.")] = None,
    limit: Annotated[int, typer.Option(min=1, max=10_000)] = 20,
    state: StateOption = STATE,
    as_json: JsonOption = False,
) -> None:
    """List the newest cases."""
    from orchestrator.desk import cases, views

    search = " ".join(words or ())
    found = at_desk(
        state,
        lambda desk: cases.page(
            desk, limit=limit, search=search, status=status.value if status else None
        ),
    ).items
    if as_json:
        return dump([views.CaseSummary.model_validate(each) for each in found])
    rows = [(c.id, c.nummer, c.status, c.kunde, c.reise, c.run_id) for c in found]
    return table(("Vorgang", "Nr.", "Status", "Kunde", "Reise", "Neuester Lauf"), rows)


@case.command()
def show(case: CaseArgument, state: StateOption = STATE, as_json: JsonOption = False) -> None:
    """Print its state, what each revision changed, its holds and bookings, and what is to do."""
    from nordlicht.commands.printing_run import buchung
    from orchestrator.desk import cases, views
    from orchestrator.trip.german import zeitpunkt

    settle_first(state)
    found = at_desk(state, lambda desk: cases.get(desk, case))
    if as_json:
        dump(views.case(found))
        return
    say(f"Vorgang {found.id} (Nr. {found.nummer}): {found.status}", "bold")
    say("; ".join(filter(None, (found.kunde, found.reise))))
    for run in reversed(found.runs):
        standing = f"{run.status}{', angenommen' * (run.id == found.accepted_run_id)}"
        say(f"\nFassung {run.revision}: {run.anlass}", "bold")
        say(f"  Lauf {run.id} ({standing}), {zeitpunkt(run.created_at)}, {run.created_by}", "dim")
        for line in run.vergleich.aenderungen if run.vergleich else ():
            say(f"  - {line}")
    if live := [approval for approval in found.approvals if approval.live]:
        say()
        print_approvals(live, False)
    if found.newest.plan.buchungen:
        say()
        say("\n".join(map(buchung, found.newest.plan.buchungen)))
    if tasks := _tasks(found):
        say("\nZu tun", "bold")
        say("\n".join(f"- {task}" for task in tasks))


@case.command()
def mark(
    case: CaseArgument,
    status: _Status,
    variant: Annotated[
        str | None, typer.Option(metavar="LETTER", help="The variant that is accepted: A, B or C.")
    ] = None,
    state: StateOption = STATE,
    as_json: JsonOption = False,
) -> None:
    """Declining proposes the releases. Accepting fixes the price, an amendment's too."""
    from orchestrator.desk import cases, views

    if variant and status is not _Status.ACCEPTED:
        raise InputError("--variant gibt es nur zu accepted.")
    letter = variant.upper() if variant else None
    marked = at_desk(
        state, lambda desk: cases.mark(desk, case, status.value, by=whoami(), variante=letter)
    )
    if letter and (run := marked.newest).status == "queued" and run.auftrag.ohne_modell:
        at_desk(state, lambda desk: execute(desk, run, quiet=True), servers=True)
        marked = at_desk(state, lambda desk: cases.get(desk, case))
        if not marked.newest.entwurf:
            cause = marked.newest.error or "Der Lauf wurde abgebrochen."
            raise InputError(f"Variante {letter} ist angenommen, ihre Fassung fehlt aber: {cause}")
    if as_json:
        dump(views.case(marked))
        return
    say(f"Vorgang {marked.id}: {marked.status}")
    if marked.annahmen and (chosen := marked.annahmen[-1].variante):
        say(f"Angenommen ist Variante {chosen}. Neuester Lauf: {marked.run_id}")
    for task in _tasks(marked):
        say(f"- {task}")
    if waiting := [approval for approval in marked.approvals if approval.status == "open"]:
        print_approvals(waiting, False)


@case.command()
def delete(case: CaseArgument, state: StateOption = STATE) -> None:
    """Delete a case with all its personal data."""
    from orchestrator.desk import cases

    at_desk(state, lambda desk: cases.delete(desk, case))
    say(f"Vorgang {case} ist gelöscht.")


def due(
    limit: Annotated[int, typer.Option(min=1, max=10_000)] = 200,
    state: StateOption = STATE,
    as_json: JsonOption = False,
) -> None:
    """List what is due in all cases, the earliest first."""
    from orchestrator.desk import due

    settle_first(state)
    found = at_desk(state, lambda desk: due.due(desk, limit + 1))
    if len(found) > limit:
        tell(f"Das sind die ersten {limit}; --limit zeigt mehr.", "yellow")
    if as_json:
        return dump(found[:limit])
    rows = [(d.case_id, f"{d.tag:%d.%m.%Y}", d.text, d.nummer, d.kunde) for d in found[:limit]]
    return table(("Vorgang", "Fällig", "Was", "Nr.", "Kunde"), rows)


def _tasks(case: "Case") -> list[str]:
    from nordlicht.commands.printing_run import nachtrag
    from orchestrator.trip.german import FELDER

    entwurf, tasks = case.newest.entwurf, []
    if entwurf and case.nachtrag_offen:
        tasks.append(f"Noch nicht angenommen ist der {nachtrag(entwurf)}")
    if entwurf and case.status != "declined":
        tasks += [f"{FELDER.get(feld, feld)} prüfen." for feld in entwurf.anfrage.pruefen]
        tasks += [
            f"Anliegen {each.nr} ist offen: „{' '.join(each.zitat.split())}“"
            for each in entwurf.offene_anliegen
        ]
    return tasks + case.to_confirm
