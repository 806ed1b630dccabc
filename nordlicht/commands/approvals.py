"""Approvals and holds."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from nordlicht.commands.desk import at_desk
from nordlicht.commands.options import (
    STATE,
    JsonOption,
    PositionArgument,
    RunArgument,
    StateOption,
    whoami,
)
from nordlicht.terminal import dump, table, tell

if TYPE_CHECKING:
    from orchestrator.desk.records import Approval

approvals = typer.Typer(help="Open and decide approvals.", no_args_is_help=True)
holds = typer.Typer(help="What is held with suppliers.", no_args_is_help=True)
_Id = Annotated[str, typer.Argument(metavar="APPROVAL", help="An approval's id.")]


@approvals.command("list")
def list_approvals(
    limit: Annotated[int, typer.Option(min=1, max=10_000)] = 50,
    state: StateOption = STATE,
    as_json: JsonOption = False,
) -> None:
    """List the newest approvals. Unknown outcomes are looked up with the supplier first."""
    from orchestrator.desk.approvals import page

    settle_first(state)
    print_approvals(at_desk(state, lambda desk: page(desk, limit=limit)).items, as_json)


@approvals.command("open")
def open_approval(
    run: RunArgument,
    position: PositionArgument,
    state: StateOption = STATE,
    as_json: JsonOption = False,
) -> None:
    """Ask for a hold on a confirmed position. Nothing is sent yet."""
    from orchestrator.desk.approvals import open_hold

    print_approvals(
        at_desk(state, lambda desk: open_hold(desk, run, position, by=whoami())), as_json
    )


@approvals.command()
def approve(approval: _Id, state: StateOption = STATE, as_json: JsonOption = False) -> None:
    """Send the call, at most once. Before a hold or an adjustment the offer is read again."""
    from orchestrator.desk import decisions

    done = at_desk(state, lambda desk: decisions.approve(desk, approval, by=whoami()), servers=True)
    print_approvals(done, as_json)
    if done.status == "unknown":
        tell("Nichts wird erneut gesendet. `nordlicht approvals list` liest den Ausgang nach.")


@approvals.command()
def reject(approval: _Id, state: StateOption = STATE, as_json: JsonOption = False) -> None:
    """End an open approval without sending anything."""
    from orchestrator.desk import decisions

    print_approvals(
        at_desk(state, lambda desk: decisions.reject(desk, approval, by=whoami())), as_json
    )


@holds.command("list")
def list_holds(state: StateOption = STATE, as_json: JsonOption = False) -> None:
    """List the holds, the one that expires first on top."""
    from orchestrator.desk.approvals import holds

    settle_first(state)
    print_approvals(at_desk(state, holds), as_json)


@holds.command()
def release(hold: _Id, state: StateOption = STATE, as_json: JsonOption = False) -> None:
    """Ask for a hold's release. That is an approval of its own."""
    from orchestrator.desk.approvals import open_release

    print_approvals(at_desk(state, lambda desk: open_release(desk, hold, by=whoami())), as_json)


def settle_first(state: Path) -> None:
    """Without `up`, nobody else looks unknown outcomes up or lets holds expire."""
    from orchestrator.desk.approvals import page
    from orchestrator.desk.records import IN_FLIGHT
    from orchestrator.desk.settlement import settle

    unsettled = at_desk(state, lambda desk: page(desk, limit=1, statuses=IN_FLIGHT))
    at_desk(state, settle, servers=bool(unsettled.items))


def print_approvals(found: "Approval | Sequence[Approval]", as_json: bool) -> None:
    from orchestrator.desk import views
    from orchestrator.desk.narration import ACTIONS, approval_status
    from orchestrator.trip.german import zeitpunkt, zeitraum

    many = found if isinstance(found, Sequence) else [found]
    if as_json:
        shown = [views.approval(each) for each in many]
        dump(shown if many is found else shown[0])
        return
    rows = [
        (
            each.id,
            f"{approval_status(each.kind, each.status)}. {each.reason or ''}".strip(". "),
            f"{ACTIONS[each.kind]}: {each.angebot.bezeichnung} "
            f"({each.angebot.lieferant}), {each.vorreservierung.bedarf.personen} Personen, "
            f"{zeitraum(each.vorreservierung.bedarf.anreise, each.vorreservierung.bedarf.abreise)}",
            each.until and zeitpunkt(each.until),
            each.decided_by,
        )
        for each in many
    ]
    table(("Freigabe", "Status", "Was", "Bis", "Entschieden von"), rows)
