"""The terminal. Results go to standard output, and all that accompanies them to standard error."""

import json
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

from rich.console import Console
from rich.text import Text

out = Console(highlight=False, markup=False, emoji=False)
err = Console(highlight=False, markup=False, emoji=False, stderr=True)
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def plain(text: object) -> str:
    """Other people's text, without the characters that would steer a terminal."""
    return _CONTROL.sub("", str(text))


def say(text: object = "", style: str = "") -> None:
    out.print(Text(plain(text), style), soft_wrap=True)


def tell(text: object = "", style: str = "") -> None:
    err.print(Text(plain(text), style), soft_wrap=True)


def dump(value: object) -> None:
    from pydantic_core import to_jsonable_python

    sys.stdout.write(json.dumps(to_jsonable_python(value), ensure_ascii=False) + "\n")


def table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """The first column is never folded, so that an id in it can be copied."""
    from rich.table import Column, Table

    columns = [Column(name, overflow="fold", no_wrap=not n) for n, name in enumerate(headers)]
    grid = Table(*columns, box=None, pad_edge=False)
    for row in rows:
        grid.add_row(*(Text("" if cell is None else plain(cell)) for cell in row))
    out.print(grid) if out.is_terminal else Console(width=240).print(grid)


def announce(line: str) -> None:
    """Of a model's progress, which one was taken and why is worth keeping on the screen."""
    if line.startswith("Modell:"):
        tell(line, "dim")


@contextmanager
def progress() -> Iterator[Callable[[str], None]]:
    """A line that shows the latest status and vanishes afterwards."""
    from rich.live import Live

    with Live(console=err, transient=True, redirect_stdout=False) as live:

        def show(line: str) -> None:
            announce(line)
            if err.is_terminal:
                live.update(Text(plain(line), "dim"))

        yield show
