"""What a second worker adds on PostgreSQL: the same bursts for one and for two, in turns.

python -m benchmarks.workers postgresql://USER@HOST/AN_EMPTY_DATABASE [--turns 3]
"""

import argparse
import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil

from benchmarks.service import check, serve_slow_endpoint
from tests.live import until
from tests.rig import HOTEL_BUS
from tests.service.cluster import Cluster

# With `rules` the cores are the limit. With a slow model it is each worker's number of seats.
CASES = {"rules": ("rules", 100, 100), "1 s a reply, 10 runs a worker": ("openai:slow", 10, 60)}


def burst(workers, count):
    """Drafts a second, and the share of the machine's cores that was in use."""

    def busy(status):
        return workers[0].get(f"/api/runs?status={status}&limit=1")["items"]

    start, _ = time.perf_counter(), psutil.cpu_percent()
    with ThreadPoolExecutor(20) as pool:
        ids = list(pool.map(lambda n: workers[n % len(workers)].post(HOTEL_BUS), range(count)))
    until(lambda: time.sleep(0.1) or not (busy("queued") or busy("running")), 900)
    figures = count / (time.perf_counter() - start), psutil.cpu_percent()
    for run_id in ids:
        check(workers[0].ended(run_id))
    return figures


def measure(cluster, model, concurrency, count, turns):
    variables = serve_slow_endpoint() | {"NORDLICHT_CONCURRENCY": str(concurrency)}
    figures = {1: [], 2: []}
    for turn in range(turns):
        for size in (2, 1) if turn % 2 else (1, 2):
            for idle in cluster.workers[size:]:
                idle.kill()
            workers = [each.start(model, **variables) for each in cluster.workers[:size]]
            burst(workers, 4)  # warms them up
            figures[size].append(burst(workers, count))
    for worker in cluster.workers:
        worker.kill()
    ratio = statistics.median(two[0] / one[0] for one, two in zip(*figures.values(), strict=True))
    medians = (map(statistics.median, zip(*each, strict=True)) for each in figures.values())
    cells = (f"{rate:.1f} a second, {cores:.0f} % CPU" for rate, cores in medians)
    return f"{' | '.join(cells)} | {ratio:.2f}"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("database")
    parser.add_argument("--turns", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as state, Cluster(Path(state), options.database) as cluster:
        cluster.processes.start()
        print("| Model | One worker | Two | Ratio |")
        for name, case in CASES.items():
            print(f"| {name} | {measure(cluster, *case, options.turns)} |", flush=True)
