"""Importing 100,000 rates, looking them up, and refusing files that are too large.

Each measurement has a process of its own, so that its peak memory is its own.
"""

import argparse
import asyncio
import csv
import multiprocessing
import statistics
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from datetime import date
from pathlib import Path
from typing import TypeVar

import psutil

from servers.lieferanten.schema import Auswahl, Bedarf
from servers.lieferanten.tarife.bestand import Bestand
from servers.sheets import MAX_BYTES, MAX_ROWS, SheetError

_T = TypeVar("_T")
_HEADER = (
    "Ziel;Ort;Art;Bezeichnung;Gültig von;Gültig bis;Preis;Einheit;"
    "EZ-Zuschlag;Kontingent;Freiplatz ab;Währung;Drittland;Merkmale"
)


def _rows(count: int, ziele: int) -> Iterator[list[object]]:
    """Houses with two seasons each, and every column that a house uses."""
    for number in range(count):
        house, half = divmod(number, 2)
        yield [
            *(f"Ziel {house % ziele}", f"Ort {house % (ziele * 5)}", "Unterkunft"),
            f"Hotel am Markt {house}",
            *(date(2030, 1 + 6 * half, 1), date(2030, 6 + 6 * half, 30)),
            *((4000 + number * 7 % 30_011) / 100, "pro Person und Nacht", 20 + house % 15),
            *(20 + house % 60, 21, "EUR", "nein", "Frühstück, barrierefrei"),
        ]


def _write(path: Path, count: int, ziele: int) -> None:
    if path.suffix == ".csv":
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, delimiter=";").writerows([_HEADER.split(";"), *_rows(count, ziele)])
        return
    from openpyxl import Workbook

    book = Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in (_HEADER.split(";"), *_rows(count, ziele)):
        sheet.append(row)
    book.save(path)


def _rewrite(source: Path, target: Path, padding: bytes, times: int) -> None:
    """The workbook with something added to the end of its rows."""
    with (
        zipfile.ZipFile(source) as old,
        zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as new,
    ):
        for name in old.namelist():
            head, end, tail = old.read(name).partition(b"</sheetData>")
            with new.open(name, "w") as part:
                part.write(head)
                for _ in range(times if end else 0):
                    part.write(padding)
                part.write(end + tail)


def _peak_mb() -> float:
    if sys.platform == "win32":
        return float(psutil.Process().memory_info().peak_wset / 2**20)
    import resource

    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / (2**20 if sys.platform == "darwin" else 2**10)


def _import(path: Path, url: str) -> str:
    bestand = Bestand(url)
    wall, cpu = time.perf_counter(), time.process_time()
    try:
        outcome = f"{bestand.importieren(path.name, bestand.lesen(path.read_bytes()))} changed"
    except SheetError:
        outcome = "refused"
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    return f"{outcome} | {wall:.2f} | {cpu:.2f} | {_peak_mb():.0f}"


def _lookups(url: str, lieferant: str) -> str:
    bestand = Bestand(url)
    stay = {"anreise": date(2030, 6, 29), "abreise": date(2030, 7, 2)}
    bedarf = Bedarf(art="unterkunft", ziel="Ziel 0", personen=30, fall="f", **stay)
    with asyncio.Runner() as runner:
        adapter = next(a for a in runner.run(bestand.adapters()) if a.name == lieferant)
        calls: dict[str, Callable[[], object]] = {
            "ziele": bestand.ziele,
            "adapters": lambda: runner.run(bestand.adapters()),
            "read": lambda: runner.run(adapter.read(bedarf)),
            "list": lambda: bestand.listen.suchen(Auswahl(lieferant=lieferant)),
            "search": lambda: bestand.listen.suchen(Auswahl(lieferant=lieferant, suche="markt 47")),
        }
        return ", ".join(f"{name} {_median_ms(call):.1f} ms" for name, call in calls.items())


def _median_ms(call: Callable[[], object]) -> float:
    times = []
    for _ in range(15):
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return statistics.median(times) * 1000


def _apart(function: Callable[..., _T], *arguments: object) -> _T:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--database", help="URL of an empty database (default: SQLite)")
    database = parser.parse_args().database
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        url = database or f"sqlite:///{folder / 'rates.db'}"
        _apart(_write, folder / "full.csv", MAX_ROWS, 100)
        _apart(_write, folder / "full.xlsx", MAX_ROWS, 100)
        _apart(_write, folder / "one-destination.csv", MAX_ROWS, 1)
        _apart(_write, folder / "long.csv", 2 * MAX_ROWS, 100)
        row = b"<row><c><v>1</v></c></row>"
        _apart(_rewrite, folder / "full.xlsx", folder / "long.xlsx", row, 1000)
        _apart(_rewrite, folder / "full.xlsx", folder / "bomb.xlsx", b" " * 2**20, 1000)
        (folder / "large.csv").write_bytes(b"x" * (MAX_BYTES + 1))
        print("| File | MB | Outcome | Wall s | CPU s | Peak MB |\n|---|---|---|---|---|---|")
        files = (
            "full.csv full.csv full.xlsx one-destination.csv long.csv long.xlsx large.csv bomb.xlsx"
        )
        for path in (folder / file for file in files.split()):
            size = path.stat().st_size / 2**20
            print(f"| {path.name} | {size:.1f} | {_apart(_import, path, url)} |", flush=True)
        for lieferant in ("full.csv", "one-destination.csv"):
            print(f"{lieferant}: {_apart(_lookups, url, lieferant)}")


if __name__ == "__main__":
    main()
