"""The service against the first release, and its large cases against its small ones.

python -m benchmarks.ratios [--only PART] [--turns 5]
"""

import argparse
import compileall
import os
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import closing, contextmanager
from pathlib import Path

import psutil

from benchmarks.service import check, command, drain
from tests.live import open_lab
from tests.rig import HOTEL_BUS

FIRST_RELEASE = "ddba387"
ROOT = Path(__file__).parent.parent
BURST, BATCH = 100, 10
TEN = f"""{HOTEL_BUS}
Am 11. Juni möchten wir ein Abendessen mit Ostseebuffet.
Am 12. Juni möchten wir eine Schifffahrt zur Kreideküste, ein Mittagessen in der Fischräucherei und eine Wanderung im Nationalpark Jasmund.
Am 13. Juni möchten wir eine Inselrundfahrt, eine Fahrt mit der Dampfbahn und den Eintritt ins Jagdschloss Granitz.
Am 14. Juni möchten wir eine Ortsführung zur Bäderarchitektur.
"""  # noqa: E501
REPLY = """Guten Tag,

vielen Dank für Ihr Angebot. Wir sind jetzt {} Personen. Gibt es im Haus einen Probenraum?

Mit freundlichen Grüßen
Gesine Tödter
"""


class Stopwatch:
    """Wall time, and the CPU time of a lab's processes and of the commands that have ended."""

    def __init__(self):
        self.laps = defaultdict(list)

    @contextmanager
    def lap(self, name, lab=None, count=1):
        processes = [psutil.Process(pid) for pid in lab.file["pids"].values()] if lab else []

        def read():
            own = os.times()
            cpu = sum(sum(each.cpu_times()[:2]) for each in processes)
            return time.perf_counter(), cpu + own.children_user + own.children_system

        start = read()
        yield
        self.laps[name].append([(b - a) / count for a, b in zip(start, read(), strict=True)])

    def report(self, title, over, under):
        """Each turn gives a ratio, so that a machine whose speed drifts slows both alike."""
        print(f"{title}: {over} ÷ {under}")
        for index, clock in enumerate(("wall", "CPU")):
            a, b = ([lap[index] for lap in self.laps[name]] for name in (over, under))
            ratios = sorted(x / y for x, y in zip(a, b, strict=True))
            print(
                f"  {clock:4} {statistics.median(ratios):.2f} ({ratios[0]:.2f} to {ratios[-1]:.2f})"
                f"   {statistics.median(a) * 1000:.0f} ms ÷ {statistics.median(b) * 1000:.0f} ms"
            )


def in_turns(contestants, turns):
    """Every other turn runs backwards, so that nobody is always first."""
    for turn in range(turns):
        yield from list(contestants.items())[:: -1 if turn % 2 else 1]


def source(tree):
    """The environment in which Python runs this tree's code, already compiled."""
    for package in ("nordlicht", "orchestrator", "servers"):
        compileall.compile_dir(tree / package, quiet=1)
    env = {"PYTHONPATH": str(tree), "PYTHONSAFEPATH": "1"}
    assert python("import nordlicht; print(nordlicht.__file__)", env).startswith(str(tree))
    return env


def python(code, env):
    return subprocess.check_output([sys.executable, "-c", code], env=os.environ | env, text=True)


@contextmanager
def both_releases(folder):
    """Each with a lab of its own, on the same libraries."""
    (tree := folder / "source").mkdir()
    archive = subprocess.check_output(["git", "archive", FIRST_RELEASE], cwd=ROOT)
    subprocess.run(["tar", "-x"], input=archive, cwd=tree, check=True)
    # On a busy machine, a hundred runs at once would miss the usual deadline of a lookup.
    old, new = (source(each) | {"NORDLICHT_LIMITS__DEADLINE": "60"} for each in (tree, ROOT))
    with open_lab(folder / "old", env=old) as first, open_lab(folder / "new", env=new) as now:
        for lab in (first, now):
            lab.quote(HOTEL_BUS)
        yield {"first release": (first, old), "now": (now, new)}


def drafted(lab, path, text):
    """Post, and fetch the draft. Polling the API meanwhile would be work for the lab."""
    run_id = lab.api.post(path, json={"text": text}).raise_for_status().json()["id"]
    active = "SELECT 1 FROM runs WHERE id = ? AND status IN ('queued', 'running')"
    with closing(sqlite3.connect(lab.state / "orchestrator.db")) as database:
        while database.execute(active, [run_id]).fetchall():
            time.sleep(0.002)
    return lab.api.get(f"/api/runs/{run_id}").json()


def quote(folder, turns):
    watch = Stopwatch()
    with both_releases(folder) as releases:
        for name, (lab, env) in in_turns(releases, 2 * turns):
            with watch.lap(name):
                run = command(lab, env)
            check(run)
            if name == "now":
                with watch.lap("import mcp"):
                    python("import gc, os; gc.disable(); import mcp; os._exit(0)", env)
    watch.report("nordlicht quote", "now", "first release")
    watch.report("The least that any client of the SDK takes", "import mcp", "first release")


def drafts(folder, turns):
    watch = Stopwatch()
    with both_releases(folder) as releases:
        for name, (lab, _) in in_turns(releases, turns):
            with watch.lap(name, lab, BURST):
                ids = drain(lab, BURST)
            for run_id in ids:
                check(lab.ended(run_id))
    watch.report("Drafts a second, from the time for each", "first release", "now")


def positions(folder, turns):
    watch, trips = Stopwatch(), {2: HOTEL_BUS, 10: TEN}
    with open_lab(folder) as lab:
        lab.quote(TEN)
        for count, text in in_turns(trips, 2 * turns):
            with watch.lap(count, lab, BATCH):
                for _ in range(BATCH):
                    check(drafted(lab, "/api/runs", text), count)
    watch.report("Positions in a trip", 10, 2)


def replies(folder, turns):
    def reply(run, number):
        personen = run["anfrage"]["personen"] + 1
        run = drafted(lab, f"/api/runs/{run['id']}/replies", REPLY.format(personen))
        check(run)
        assert (run["revision"], run["anfrage"]["personen"]) == (number + 1, personen)
        return run

    def case_before(number):
        run = drafted(lab, "/api/runs", HOTEL_BUS)
        for earlier in range(1, number):
            run = reply(run, earlier)
        return run

    watch = Stopwatch()
    with open_lab(folder) as lab:
        cases = {n: [case_before(n) for _ in range(turns * BATCH)] for n in (19, 1)}
        for number, waiting in in_turns(cases, turns):
            with watch.lap(number, lab, BATCH):
                for _ in range(BATCH):
                    reply(waiting.pop(), number)
    watch.report("The number of a reply in its case", 19, 1)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (quote, drafts, positions, replies)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts)
    parser.add_argument("--turns", type=int, default=5)
    arguments = parser.parse_args()
    for name in [arguments.only] if arguments.only else parts:
        with tempfile.TemporaryDirectory() as folder:
            parts[name](Path(folder), arguments.turns)
