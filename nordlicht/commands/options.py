"""Options and arguments that several commands share."""

import getpass
from pathlib import Path
from typing import Annotated

import typer

DATES = ["%Y-%m-%d", "%d.%m.%Y"]
STATE = Path("nordlicht-state")
StateOption = Annotated[
    Path,
    typer.Option("--state", envvar="NORDLICHT_STATE", metavar="DIR", help="The state folder."),
]
ModelOption = Annotated[
    str,
    typer.Option(
        "--model",
        envvar="NORDLICHT_MODEL",
        metavar="MODEL",
        help="local, local:HUB_ID_OR_FOLDER, openai:NAME, or rules (no language model).",
    ),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON and nothing else.")]
FileArgument = Annotated[str, typer.Argument(metavar="FILE", help="A file, or - for stdin.")]
RunArgument = Annotated[str, typer.Argument(metavar="RUN", help="A run's id.")]
CaseArgument = Annotated[str, typer.Argument(metavar="CASE", help="A case's id.")]
PositionArgument = Annotated[
    str, typer.Argument(help="A position's id, such as unterkunft or programm-2.")
]


def whoami() -> str:
    """The name under which this command's decisions are recorded."""
    try:
        return f"cli:{getpass.getuser()}"
    except (KeyError, OSError):
        return "cli"
