"""Telling a process that is slow to start from one that never will, and saying why."""

import json
import os
import shutil
import time
from contextlib import suppress
from pathlib import Path
from subprocess import Popen

import psutil

from servers.common.errors import InputError

_VARIABLE, _SECONDS = "NORDLICHT_START_SECONDS", 120
_BUSY_SHARE = 0.002  # of one core; a download at 1 MB/s takes several times as much
_LINES, _LINE_CHARS = 12, 1000


class StartFailed(InputError):
    """A process did not become ready. The message may have several lines."""


class Start:
    """One start of one process. With `patient`, it gets more time for as long as it works."""

    def __init__(self, name: str, log: Path, patient: bool) -> None:
        seconds = os.environ.get(_VARIABLE) or str(_SECONDS)
        if not (seconds.isdecimal() and len(seconds) < 10 and int(seconds)):
            raise InputError(f"{_VARIABLE} muss eine ganze Zahl von 1 bis 999999999 sein.")
        self.name, self._log, self._patient, self._seconds = name, log, patient, int(seconds)
        self._earlier = log.stat().st_size if log.exists() else 0
        self._due, self._worked = time.monotonic() + self._seconds, 0.0

    def fail_if_ended(self, child: Popen[bytes]) -> None:
        if (code := child.poll()) is not None:
            raise self._failure(f"ist beim Start mit Code {code} beendet worden")

    def end_if_overdue(self, child: Popen[bytes]) -> None:
        if time.monotonic() < self._due or child.poll() is not None:
            return
        before, self._worked = self._worked, _cpu_seconds(child.pid)
        if self._patient and self._worked - before > self._seconds * _BUSY_SHARE:
            self._due = time.monotonic() + self._seconds
            return
        child.kill()
        child.wait()
        raise self._failure(f"ist nicht bereit geworden ({_VARIABLE}={self._seconds})")

    def _failure(self, what: str) -> StartFailed:
        with self._log.open("rb") as log:
            log.seek(self._earlier)
            entries = log.read().decode(errors="replace").splitlines()[-_LINES:]
        lines = "\n".join(map(_readable, entries)).splitlines()[-_LINES:]
        if shutil.disk_usage(self._log.parent).free == 0:
            lines.append("(Der Datenträger ist voll, das Protokoll bricht ab.)")
        if not lines:
            return StartFailed(f"„{self.name}“ {what} und hat nichts in {self._log} geschrieben.")
        parts = [f"„{self.name}“ {what}. Ende von {self._log}:"]
        parts += [line[:_LINE_CHARS] for line in lines]
        return StartFailed(("\n" if len(lines) > 1 else " ").join(parts))


def _readable(entry: str) -> str:
    """A log holds JSON records, and whatever else the process has printed."""
    with suppress(ValueError, LookupError, TypeError):
        record = json.loads(entry)
        return f"{record['message']}\n{record.get('exception', '')}".strip()
    return entry.removeprefix("Fehler: ")


def _cpu_seconds(pid: int) -> float:
    """With its children: in a virtual environment on Windows, python.exe only starts the other."""
    with suppress(psutil.Error):
        family = [process := psutil.Process(pid), *process.children(recursive=True)]
        return sum(sum(each.cpu_times()[:2]) for each in family)
    return 0
