"""Reading and writing what a command's arguments name, with errors that say which file it was."""

import sys
from pathlib import Path

from nordlicht.terminal import say
from servers.common.errors import InputError
from servers.common.text import decode

_MAX_QUESTION_BYTES = 2**20


def read_file(name: str, limit: int) -> bytes:
    """At most one byte past the limit, which is enough for a reader to refuse the file."""
    if name == "-":
        return sys.stdin.buffer.read(limit + 1)
    try:
        with Path(name).open("rb") as file:
            return file.read(limit + 1)
    except FileNotFoundError:
        raise InputError(f"Die Datei „{name}“ gibt es nicht.") from None
    except OSError as error:
        raise InputError(f"„{name}“ lässt sich nicht lesen: {error.strerror}.") from None


def read_question(argument: str) -> str:
    """The argument itself, or standard input for `-`."""
    from orchestrator.knowledge.index import checked_question

    question = decode(read_file("-", _MAX_QUESTION_BYTES)) if argument == "-" else argument
    return checked_question(question)


def write_new(path: Path, content: bytes) -> None:
    try:
        with path.open("xb") as file:
            file.write(content)
    except FileExistsError:
        raise InputError(f"„{path}“ gibt es schon, und es wird nichts überschrieben.") from None
    say(f"Geschrieben: {path}")


def require_folder(state: Path) -> None:
    if not state.is_dir():
        raise InputError(f"Den Ordner „{state}“ gibt es nicht. --state nennt einen anderen.")
