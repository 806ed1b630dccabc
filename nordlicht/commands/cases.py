"""Finding, showing, marking and deleting cases."""

from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from nordlicht.commands.approvals import print_approvals, settle_first
from nordlicht.commands.desk import at_desk
from nordlicht.commands.options import STATE, JsonOption, StateOption, whoami
from nordlicht.terminal import dump, say, table

if TYPE_CHECKING:
    from orchestrator.desk.records import Case

case = typer.Typer(help="Find, show, mark or delete a case.", no_args_is_help=True)
_Case = Annotated[str, typer.Argument(metavar="CASE", help="A case's id.")]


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
    rows = [(c.id, c.nr, c.status, c.kunde, c.reise, c.run_id) for c in found]
    return table(("Vorgang", "Nr.", "Status", "Kunde", "Reise", "Neuester Lauf"), rows)


@case.command()
def show(case: _Case, state: StateOption = STATE, as_json: JsonOption = False) -> None:
    """Print its state, what each revision changed, its holds, and what is left to do."""
    from orchestrator.desk import cases, views
    from orchestrator.trip.german import zeitpunkt

    settle_first(state)
    found = at_desk(state, lambda desk: cases.get(desk, case))
    if as_json:
        dump(views.case(found))
        return
    say(f"Vorgang {found.id} (Nr. {found.nr}): {found.status}", "bold")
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
    if tasks := _tasks(found):
        say("\nZu tun", "bold")
        say("\n".join(f"- {task}" for task in tasks))


@case.command()
def mark(
    case: _Case, status: _Status, state: StateOption = STATE, as_json: JsonOption = False
) -> None:
    """Declining proposes the releases. Accepting fixes the price, an amendment's too."""
    from orchestrator.desk import cases, views

    marked = at_desk(state, lambda desk: cases.mark(desk, case, status.value, by=whoami()))
    if as_json:
        dump(views.case(marked))
        return
    say(f"Vorgang {marked.id}: {marked.status}")
    for task in _tasks(marked):
        say(f"- {task}")
    if waiting := [approval for approval in marked.approvals if approval.status == "open"]:
        print_approvals(waiting, False)


@case.command()
def delete(case: _Case, state: StateOption = STATE) -> None:
    """Delete a case with all its personal data."""
    from orchestrator.desk import cases

    at_desk(state, lambda desk: cases.delete(desk, case))
    say(f"Vorgang {case} ist gelöscht.")


def _tasks(case: "Case") -> list[str]:
    from nordlicht.commands.printing import nachtrag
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
