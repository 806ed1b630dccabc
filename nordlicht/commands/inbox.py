"""Working through many saved mails at once."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from nordlicht.commands.desk import at_desk
from nordlicht.commands.options import STATE, JsonOption, ModelOption, StateOption, whoami
from nordlicht.commands.runs import execute, load
from nordlicht.terminal import dump, say, tell
from servers.common.errors import InputError

if TYPE_CHECKING:
    from orchestrator.desk.desk import Desk
    from orchestrator.trip.anfrage import Nachricht


def inbox(
    files: Annotated[list[str], typer.Argument(metavar="FILE...", help="Mails, letters or texts.")],
    replies: Annotated[
        bool, typer.Option("--replies", help="Add a reply to its case, if only one is proposed.")
    ] = False,
    state: StateOption = STATE,
    model: ModelOption = "local",
    as_json: JsonOption = False,
) -> None:
    """Draft each new enquiry, and propose each reply for its case. Exits 1 if a file is refused."""
    from orchestrator.desk.inbox import order

    results: list[dict[str, Any]] = []
    loaded = []

    def refuse(file: str, error: InputError) -> None:
        results.append({"file": file, "run": None, "proposals": [], "error": str(error)})
        tell(f"{file}: Nicht übernommen. {error}", "red")

    for file in files:
        try:
            loaded.append((file, load(file)))
        except InputError as error:
            refuse(file, error)

    async def use(desk: "Desk") -> None:
        for file, nachricht in sorted(loaded, key=lambda each: order(each[1])):
            try:
                results.append({"file": file} | await _sort_in(desk, nachricht, replies))
            except InputError as error:
                refuse(file, error)
            else:
                if not as_json:
                    _print(results[-1], state)

    if loaded:
        at_desk(state, use, servers=True, model=model, create=True)
    if as_json:
        dump(results)
    if any(each["error"] for each in results):
        raise typer.Exit(1)


async def _sort_in(desk: "Desk", nachricht: "Nachricht", replies: bool) -> dict[str, Any]:
    from orchestrator.desk import inbox, revisions, runs, views

    found = await inbox.matches(desk, nachricht)
    if not found:
        run = await runs.submit(desk, nachricht, by=whoami())
    elif replies and len(found) == 1 and found[0].grund != "bekannt":
        run = await revisions.reply(desk, found[0].case.run_id, nachricht, by=whoami())
    else:
        return {
            "run": None,
            "proposals": [*map(views.Proposal.model_validate, found)],
            "error": None,
        }
    run = await execute(desk, run, quiet=True) if run.active else run
    return {"run": views.run(run), "proposals": [], "error": run.error}


def _print(result: dict[str, Any], state: Path) -> None:
    from nordlicht.commands.printing_run import print_anhaenge
    from orchestrator.desk.inbox import GRUENDE

    file, folder = result["file"], ["--state", str(state)] * (state != STATE)
    if run := result["run"]:
        to = run.kunde and run.kunde.empfaenger
        say(f"{file}: {run.anlass}, Lauf {run.id} ({run.status}), an {to or 'niemanden'}")
        print_anhaenge(run)
    for each in result["proposals"]:
        facts = filter(None, (each.case.nummer, each.case.kunde, each.case.reise))
        say(f"{file}: Gehört wohl zu {', '.join(facts)}. {GRUENDE[each.grund]}")
        if each.grund != "bekannt":
            say(f"  {shlex.join(['nordlicht', 'reply', each.case.run_id, file, *folder])}")
