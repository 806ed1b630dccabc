"""The installed command, and a lab of real processes."""

import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager

import httpx

from tests import forked

NORDLICHT = [sys.executable, "-m", "nordlicht"]


def nordlicht(*arguments, stdin=None, env=None, cwd=None):
    command = [*NORDLICHT, *map(str, arguments)]
    environment = {**os.environ, **(env or {})}
    return subprocess.run(
        command,
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        env=environment,
        cwd=cwd,
        timeout=600,
    )


def until(condition, seconds=90):
    """Another process offers no event to wait on, so ask until it is so."""
    due = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < due, "it never happened"
        time.sleep(0.03)
    return found


class Lab:
    def __init__(self, state, process):
        self.state, self.process = state, process
        headers = {"Authorization": f"Bearer {self.file['token']}"}
        self.api = httpx.Client(
            base_url=self.file["api"], headers=headers, timeout=60, trust_env=False
        )

    @property
    def file(self):
        return json.loads((self.state / "lab.json").read_text("utf-8"))

    def run(self, *arguments, **options):
        return forked.nordlicht(*arguments, "--state", self.state, **options)

    def fault(self, name, mode):
        done = self.run("fault", name, mode)
        assert done.returncode == 0, done.stderr

    def ended(self, run_id):
        def look():
            run = self.api.get(f"/api/runs/{run_id}").json()
            return run["status"] not in ("queued", "running") and run

        return until(look)

    def quote(self, text, **more):
        posted = self.api.post("/api/runs", json={"text": text, **more}).raise_for_status()
        return self.ended(posted.json()["id"])

    def ledger(self, name, op=None):
        rows = self.api.get(f"{self.file['suppliers'][name]}/lab/calls").json()
        return [row for row in rows if op in (None, row["op"])]


@contextmanager
def open_lab(state, model="rules", env=None, flags=()):
    """`nordlicht up` on free ports, stopped as a service manager would stop it."""
    command = [*NORDLICHT, "up", "--state", str(state), "--model", model, "--port", "0", *flags]
    environment = {**os.environ, **(env or {})}
    with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL) as process:
        try:
            until(lambda: (state / "lab.json").exists() or process.poll() is not None, 300)
            assert process.poll() is None, "the lab did not start"
            lab = Lab(state, process)
            with lab.api:
                yield lab
        finally:
            process.terminate()
