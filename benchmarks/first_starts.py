"""First starts in a row, each in an empty folder, counting those that meet a locked database.

python -m benchmarks.first_starts [--starts 200]

In a start, `lieferanten` and two workers open their databases at the same instant, each in a
process of its own. Under `up` their imports spread them over a second, which hides the race in
most starts. The control is the same code without its second attempt at switching to WAL.
"""

import argparse
import multiprocessing
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from threading import Barrier
from unittest.mock import patch

from sqlalchemy.exc import OperationalError
from tenacity import stop_after_attempt

from orchestrator.store.database import Database
from servers.common import database
from servers.lieferanten.store import open_store
from servers.lieferanten.tarife.bestand import Bestand

_PROCESSES = ("lieferanten", "worker", "worker")


def _start(name: str, state: Path, together: Barrier, control: bool) -> str | None:
    """The database's complaint, if any."""
    retrying = database._tune_sqlite.retry  # type: ignore[attr-defined]
    with patch.object(retrying, "stop", stop_after_attempt(1) if control else retrying.stop):
        together.wait()
        try:
            Bestand(f"sqlite:///{state / 'lieferanten.db'}").close()
            if name == "lieferanten":
                open_store(f"sqlite:///{state / 'lieferanten.db'}").dispose()
            else:
                Database(f"sqlite:///{state / 'orchestrator.db'}").close()
        except OperationalError as error:
            return str(error.orig)
    return None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--starts", type=int, default=200)
    starts = parser.parse_args().starts
    with multiprocessing.Manager() as manager, ProcessPoolExecutor(len(_PROCESSES)) as pool:
        together = manager.Barrier(len(_PROCESSES))
        for label, control in (("one attempt (control)", True), ("as shipped", False)):
            complaints: Counter[str] = Counter()
            for _ in range(starts):
                with tempfile.TemporaryDirectory() as state:
                    opened = [
                        pool.submit(_start, name, Path(state), together, control)
                        for name in _PROCESSES
                    ]
                    complaints.update({found for each in opened if (found := each.result())})
            print(f"{label}: {complaints.total()} of {starts} starts failed", dict(complaints))
    raise SystemExit(bool(complaints))


if __name__ == "__main__":
    main()
