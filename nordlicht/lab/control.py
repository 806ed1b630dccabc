"""Talking to a running lab. Only the standard library, since every command starts here."""

import json
from collections.abc import Container
from contextlib import suppress
from http.client import HTTPException
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

from nordlicht.lab.suppliers.modes import Mode
from servers.common.errors import InputError

SERVERS = ("lieferanten", "rechner", "buchungen")
SUPPLIERS = ("hotel", "bus", "programm")
NAMES = ("orchestrator", *SERVERS, *SUPPLIERS)
LAB_FILE = "lab.json"


def ask(
    url: str, token: str = "", method: str = "GET", body: object = None, wait: float = 2
) -> Any:
    """One JSON request to a process of ours. Any failure is an `OSError`."""
    headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
    data = None if body is None else json.dumps(body).encode()
    try:
        request = Request(url, data, headers, method=method)
        with build_opener(ProxyHandler({})).open(request, timeout=wait) as response:
            return json.loads(response.read() or "null")
    except (HTTPException, ValueError) as error:
        raise OSError("not one of ours") from error


def healthy(url: str) -> bool:
    with suppress(OSError):
        ask(f"{url.removesuffix('/mcp')}/health", wait=1)
        return True
    return False


def running_lab(state: Path) -> dict[str, Any] | None:
    """What `lab.json` says, if the `up` that wrote it is still there."""
    with suppress(OSError, ValueError, KeyError):
        lab: dict[str, Any] = json.loads((state / LAB_FILE).read_text("utf-8"))
        ask(lab["control"], lab["token"])
        return lab
    return None


def check_mode(name: str, mode: Mode, suppliers: Container[str]) -> None:
    if name not in suppliers and mode not in (Mode.OK, Mode.KILL):
        raise InputError(f"„{name}“ ist kein Labor-Lieferant und kennt nur ok und kill.")


def fault(
    name: str, mode: Mode, *, token: str, control: str | None, suppliers: dict[str, str]
) -> None:
    """Put a process into a mode. Without `control`, as under compose, none can be killed."""
    if name not in NAMES:
        raise InputError(f"„{name}“ gibt es nicht. Zur Wahl: {', '.join(NAMES)}.")
    check_mode(name, mode, suppliers)
    try:
        if control:
            action = "kill" if mode is Mode.KILL else "start"
            ask(f"{control}/{name}/{action}", token, "POST", wait=600)
        elif mode is Mode.KILL or name not in suppliers:
            action = "kill" if mode is Mode.KILL else "start"
            raise InputError(f"Unter Compose geht das mit: docker compose {action} {name}")
        if name in suppliers and mode is not Mode.KILL:
            ask(f"{suppliers[name]}/lab/mode", token, "PUT", {"mode": mode})
    except HTTPError as error:
        raise InputError(f"„{name}“: {error.read().decode(errors='replace')[:200]}") from None
    except OSError:
        raise InputError(f"„{name}“ ist nicht erreichbar.") from None
