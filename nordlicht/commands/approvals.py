"""Approvals, holds and the end of a case."""

from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from nordlicht.commands.desk import at_desk
from nordlicht.commands.options import STATE, JsonOption, RunArgument, StateOption, whoami
from nordlicht.terminal import dump, say, table, tell

if TYPE_CHECKING:
    from orchestrator.desk.records import Approval

approvals = typer.Typer(help="Open and decide approvals.", no_args_is_help=True)
holds = typer.Typer(help="What is held with suppliers.", no_args_is_help=True)
case = typer.Typer(help="Close or delete a case.", no_args_is_help=True)
_Id = Annotated[str, typer.Argument(metavar="APPROVAL", help="An approval's id.")]
_Case = Annotated[str, typer.Argument(metavar="CASE", help="A case's id.")]


class _Status(StrEnum):
    OPEN = "open"
    SENT = "sent"
    ACCEPTED = "accepted"
    DECLINED = "declined"


@approvals.command("list")
def list_approvals(
    limit: Annotated[int, typer.Option(min=1, max=10_000)] = 50,
    state: StateOption = STATE,
    as_json: JsonOption = False,
) -> None:
    """List the newest approvals. Unknown outcomes are looked up with the supplier first."""
    from orchestrator.desk.approvals import page

    _settle(state)
    _print(at_desk(state, lambda desk: page(desk, limit=limit)).items, as_json)


@approvals.command("open")
def open_approval(
    run: RunArgument,
    position: Annotated[str, typer.Argument(help="unterkunft, bus or programm.")],
    state: StateOption = STATE,
    as_json: JsonOption = False,
) -> None:
    """Ask for a hold on a confirmed position. Nothing is sent yet."""
    from orchestrator.desk.approvals import open_hold

    _print(at_desk(state, lambda desk: open_hold(desk, run, position, by=whoami())), as_json)


@approvals.command()
def approve(approval: _Id, state: StateOption = STATE, as_json: JsonOption = False) -> None:
    """Send the call, at most once."""
    from orchestrator.desk import decisions

    done = at_desk(state, lambda desk: decisions.approve(desk, approval, by=whoami()), servers=True)
    _print(done, as_json)
    if done.status == "unknown":
        tell("Nichts wird erneut gesendet. `nordlicht approvals list` liest den Ausgang nach.")


@approvals.command()
def reject(approval: _Id, state: StateOption = STATE, as_json: JsonOption = False) -> None:
    """End an open approval without sending anything."""
    from orchestrator.desk import decisions

    _print(at_desk(state, lambda desk: decisions.reject(desk, approval, by=whoami())), as_json)


@holds.command("list")
def list_holds(state: StateOption = STATE, as_json: JsonOption = False) -> None:
    """List the holds, the one that expires first on top."""
    from orchestrator.desk.approvals import holds

    _settle(state)
    _print(at_desk(state, holds), as_json)


@holds.command()
def release(hold: _Id, state: StateOption = STATE, as_json: JsonOption = False) -> None:
    """Ask for a hold's release. That is an approval of its own."""
    from orchestrator.desk.approvals import open_release

    _print(at_desk(state, lambda desk: open_release(desk, hold, by=whoami())), as_json)


@case.command()
def mark(
    case: _Case, status: _Status, state: StateOption = STATE, as_json: JsonOption = False
) -> None:
    """Declining proposes the releases. Accepting lists what is still to be booked."""
    from orchestrator.desk import cases, views

    marked = at_desk(state, lambda desk: cases.mark(desk, case, status.value, by=whoami()))
    if as_json:
        dump(views.case(marked))
        return
    say(f"Vorgang {marked.id}: {marked.status}")
    for task in marked.to_confirm:
        say(f"- {task}")
    if waiting := [approval for approval in marked.approvals if approval.status == "open"]:
        _print(waiting, False)


@case.command()
def delete(case: _Case, state: StateOption = STATE) -> None:
    """Delete a case with all its personal data."""
    from orchestrator.desk import cases

    at_desk(state, lambda desk: cases.delete(desk, case))
    say(f"Vorgang {case} ist gelöscht.")


def _settle(state: Path) -> None:
    from orchestrator.desk.approvals import page
    from orchestrator.desk.settlement import settle

    unsettled = at_desk(state, lambda desk: page(desk, limit=1, statuses=["sending", "unknown"]))
    at_desk(state, settle, servers=bool(unsettled.items))


def _print(found: "Approval | Sequence[Approval]", as_json: bool) -> None:
    from orchestrator.desk import narration, views
    from orchestrator.trip.german import zeitpunkt, zeitraum

    many = found if isinstance(found, Sequence) else [found]
    if as_json:
        shown = [views.approval(each) for each in many]
        dump(shown if many is found else shown[0])
        return
    rows = [
        (
            each.id,
            f"{narration.APPROVALS[each.status]}. {each.reason or ''}".strip(". "),
            f"{'lösen' if each.hold_id else 'vorreservieren'}: {each.angebot.bezeichnung} "
            f"({each.angebot.lieferant}), {each.vorreservierung.bedarf.personen} Personen, "
            f"{zeitraum(each.vorreservierung.bedarf.anreise, each.vorreservierung.bedarf.abreise)}",
            each.until and zeitpunkt(each.until),
            each.decided_by,
        )
        for each in many
    ]
    table(("Freigabe", "Status", "Was", "Bis", "Entschieden von"), rows)
