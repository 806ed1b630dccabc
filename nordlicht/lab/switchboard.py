"""The running lab as seen from an event loop: what state each process is in, and its switches."""

import asyncio
from collections.abc import AsyncIterator, Collection, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import Any

from nordlicht.lab import control
from nordlicht.lab.suppliers.modes import Mode
from orchestrator.desk.errors import Conflict
from servers.common.errors import InputError

_PATIENCE = 10


@dataclass(frozen=True)
class Switchboard:
    servers: dict[str, str]
    suppliers: dict[str, str]
    token: str = field(repr=False)
    control: str | None
    """Where `up` takes orders to kill and start. Under compose there is no such place."""

    async def fault(self, name: str, mode: Mode) -> None:
        await asyncio.to_thread(
            control.fault,
            name,
            mode,
            token=self.token,
            control=self.control,
            suppliers=self.suppliers,
        )

    async def ledger(self, name: str) -> list[dict[str, Any]]:
        """Every request that has reached a supplier."""
        return list(await self._ask(name, "GET", "calls"))

    async def modes(self) -> dict[str, Mode]:
        """What each server and supplier says of itself now. One that is silent counts as killed."""
        names = [*self.servers, *self.suppliers]
        return dict(zip(names, await asyncio.gather(*map(self._mode, names)), strict=True))

    async def reset(self) -> None:
        """Put everything back to `ok`. Without `control`, what is dead stays dead."""
        for name, mode in (await self.modes()).items():
            if mode is not Mode.OK and (self.control or mode is not Mode.KILL):
                await self.fault(name, Mode.OK)

    async def arrange(self, dead: Collection[str]) -> None:
        """Have these processes dead, and all others running."""
        await self.require(dead)
        changes = await self._changes(dead)
        await asyncio.gather(*(self.fault(name, mode) for name, mode in changes.items()))

    async def require(self, dead: Collection[str]) -> None:
        """Refuse what `arrange` could not do."""
        if not self.control and (changes := await self._changes(dead)):
            commands = (
                f"docker compose {'kill' if mode is Mode.KILL else 'start'} {name}"
                for name, mode in changes.items()
            )
            raise Conflict(f"Bitte führen Sie zuerst aus: {'; '.join(commands)}")

    @asynccontextmanager
    async def apart(self, case_id: str, faults: Mapping[str, Mode]) -> AsyncIterator[None]:
        """Within it, the living suppliers serve this case with these faults and its own stock."""
        modes = {name: faults.get(name, Mode.OK) for name in self.suppliers}
        alive, path = [name for name in modes if modes[name] is not Mode.KILL], f"cases/{case_id}"
        try:
            for name in alive:
                try:
                    await self._ask(name, "PUT", path, {"mode": modes[name]})
                except OSError:
                    raise InputError(f"„{name}“ ist nicht erreichbar.") from None
            yield
        finally:
            # One that does not answer has died, and forgotten the case.
            endings = (self._ask(name, "DELETE", path) for name in alive)
            await asyncio.gather(*endings, return_exceptions=True)

    async def _changes(self, dead: Collection[str]) -> dict[str, Mode]:
        return {
            name: Mode.KILL if name in dead else Mode.OK
            for name, mode in (await self.modes()).items()
            if (name in dead) != (mode is Mode.KILL)
        }

    async def _mode(self, name: str) -> Mode:
        if name in self.servers:
            alive = await asyncio.to_thread(control.healthy, self.servers[name])
            return Mode.OK if alive else Mode.KILL
        try:
            return Mode((await self._ask(name, "GET", "mode"))["mode"])
        except OSError:
            return Mode.KILL

    async def _ask(self, supplier: str, method: str, path: str, body: object = None) -> Any:
        url = f"{self.suppliers[supplier]}/lab/{path}"
        return await asyncio.to_thread(control.ask, url, self.token, method, body, _PATIENCE)
