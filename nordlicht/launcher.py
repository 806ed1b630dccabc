"""Starting and stopping the processes. It restarts none by itself, and leaves none behind."""

import os
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Self

from nordlicht.lab.control import NAMES, SERVERS, SUPPLIERS, healthy
from nordlicht.starting import Start
from servers.common.errors import InputError

_STOP_SECONDS = 3


class Processes:
    """The named services, each as `nordlicht serve NAME`. Leaving the block stops them all."""

    def __init__(self, state: Path, names: Sequence[str], port: int = 0) -> None:
        self._state = state.resolve()
        self._reserved = ExitStack()
        self._children: dict[str, subprocess.Popen[bytes]] = {}
        self._lock = threading.Lock()
        self._stopped = False
        self._ports = {name: self._reserve(name, port) for name in names}
        self.environment: dict[str, str] = {}
        self.shared: str | None = None
        """The one process that other machines may reach."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._stopped = True
        for child in self._children.values():
            child.terminate()
        due = time.monotonic() + _STOP_SECONDS
        for name, child in self._children.items():
            with suppress(subprocess.TimeoutExpired):
                child.wait(max(0, due - time.monotonic()))
            self.kill(name)
        self._reserved.close()

    def url(self, name: str) -> str:
        return f"http://127.0.0.1:{self._ports[name]}"

    @property
    def servers(self) -> dict[str, str]:
        return {name: f"{self.url(name)}/mcp" for name in SERVERS}

    @property
    def suppliers(self) -> dict[str, str]:
        return {name: self.url(name) for name in SUPPLIERS if name in self._ports}

    @property
    def pids(self) -> dict[str, int]:
        return {name: child.pid for name, child in self._children.items()}

    def start(self, *names: str) -> None:
        """Start those of them, or of all, that are not running, and wait until they answer."""
        # A model may take long, and the others' time would run out unwatched.
        names = tuple(sorted(names or self._ports, key=self._loads_model))
        waiting = [Start(name, self._log(name), self._loads_model(name)) for name in names]
        for name in names:
            self._spawn(name)
        while waiting:
            if healthy(self.url(waiting[0].name)):
                del waiting[0]
                continue
            waiting[0].end_if_overdue(self._children[waiting[0].name])
            for each in waiting:
                each.fail_if_ended(self._children[each.name])
            time.sleep(0.05)

    def kill(self, name: str) -> None:
        child = self._children[name]
        child.kill()
        child.wait()
        if child.stdin:
            child.stdin.close()

    def reap(self) -> None:
        """Collect those that were killed from outside, so that their pids are gone."""
        for child in list(self._children.values()):
            child.poll()

    def _spawn(self, name: str) -> None:
        old = self._children.get(name)
        if old and not healthy(self.url(name)):
            with suppress(subprocess.TimeoutExpired):
                old.wait(0.5)  # it may have been killed a moment ago
        with self._lock:
            old = self._children.get(name)
            if self._stopped or (old and old.poll() is None):
                return
            if old:
                self.kill(name)
            log = self._log(name)
            log.parent.mkdir(exist_ok=True)
            command = [sys.executable, "-P", "-m", "nordlicht", "serve", name, "--supervised"]
            command += ["--host", "0.0.0.0"] if name == self.shared else []
            with log.open("ab") as output:
                # Each child watches its standard input, and exits when this process is gone.
                # In a session of its own, Ctrl-C reaches it only through us.
                self._children[name] = subprocess.Popen(
                    [*command, "--state", str(self._state), "--port", str(self._ports[name])],
                    stdin=subprocess.PIPE,
                    stdout=output,
                    stderr=None if self._loads_model(name) else output,  # the download's bars
                    env=self._environment(),
                    start_new_session=True,
                )

    def _log(self, name: str) -> Path:
        return self._state / "logs" / f"{name}.log"

    def _loads_model(self, name: str) -> bool:
        model = self.environment.get("NORDLICHT_MODEL", "")
        return name == "orchestrator" and model.startswith("local")

    def _environment(self) -> Mapping[str, str]:
        peers = {"SERVERS": self.servers, "SUPPLIERS": self.suppliers}
        addresses = {
            f"NORDLICHT_{kind}__{name.upper()}": url
            for kind, urls in peers.items()
            for name, url in urls.items()
        }
        return {**os.environ, **addresses, **self.environment}

    def _reserve(self, name: str, first: int) -> int:
        """The ports after the orchestrator's if they are free, and otherwise any."""
        wanted = first and first + NAMES.index(name)
        try:
            bound = bind("127.0.0.1", wanted)
        except InputError:
            if name == "orchestrator":
                self._reserved.close()
                raise
            bound = bind("127.0.0.1", 0)
        port: int = bound.getsockname()[1]
        # Linux lets the child listen beside our idle socket, which keeps the port from being
        # handed to someone else while the child is dead.
        self._reserved.enter_context(bound)
        if sys.platform != "linux":
            bound.close()
        return port


def bind(host: str, port: int) -> socket.socket:
    bound = socket.socket(
        socket.AF_INET6 if ":" in host else socket.AF_INET, proto=socket.IPPROTO_TCP
    )
    try:
        if os.name == "posix":  # on Windows the option would let us take a port that is in use
            bound.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        bound.bind((host, port))
    except (OSError, OverflowError):
        bound.close()
        raise InputError(
            f"Port {port} auf {host} ist belegt oder nicht nutzbar. --port 0 sucht einen freien."
        ) from None
    return bound
