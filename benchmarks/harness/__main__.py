"""CPU and memory of the harness beside a bare loop and four frameworks, interleaved in one run.

pip install -r benchmarks/harness/requirements.txt
python -m benchmarks.harness [BATCHES]
"""

import socket
import statistics
import subprocess
import sys
import time
from contextlib import ExitStack

from benchmarks.harness.contestants import ALL

RUNS = 30


def start(stack, module, *arguments):
    command = [sys.executable, "-W", "ignore", "-m", f"benchmarks.harness.{module}", *arguments]
    process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
    stack.enter_context(process)
    return process


def batch(process):
    print(RUNS, file=process.stdin, flush=True)
    return tuple(map(float, process.stdout.readline().split()))


def main(batches):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with ExitStack() as stack:
        stage = start(stack, "stage", str(port))
        stack.callback(stage.terminate)
        while stage.poll() is None:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            time.sleep(0.1)
        base = f"http://127.0.0.1:{port}"
        workers = {each.__name__: start(stack, "contestants", each.__name__, base) for each in ALL}
        # The first batch warms up, and is not counted.
        _, *rounds = ({n: batch(w) for n, w in workers.items()} for _ in range(batches + 1))
    print(f"| {batches * RUNS} runs each | CPU ms a run | × bare | RSS MB |\n|---|---|---|---|")
    for name in workers:
        millis = statistics.median(each[name][0] for each in rounds)
        ratio = statistics.median(each[name][0] / each["bare"][0] for each in rounds)
        print(f"| {name} | {millis:.1f} | {ratio:.2f} | {rounds[-1][name][1]:.0f} |")


main(int(sys.argv[1]) if sys.argv[1:] else 10)
