"""The running lab as seen from an event loop: what state each process is in, and its switches."""

import asyncio
from dataclasses import dataclass, field
from typing import Any

from nordlicht.lab import control
from nordlicht.lab.suppliers.modes import Mode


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
        url = f"{self.suppliers[name]}/lab/calls"
        return list(await asyncio.to_thread(control.ask, url, self.token, wait=10))

    async def modes(self) -> dict[str, Mode]:
        """What each server and supplier says of itself now. One that is silent counts as killed."""
        names = [*self.servers, *self.suppliers]
        found = await asyncio.gather(*(asyncio.to_thread(self._mode, name) for name in names))
        return dict(zip(names, found, strict=True))

    async def reset(self) -> None:
        """Put everything back to `ok`. Without `control`, what is dead stays dead."""
        for name, mode in (await self.modes()).items():
            if mode is not Mode.OK and (self.control or mode is not Mode.KILL):
                await self.fault(name, Mode.OK)

    def _mode(self, name: str) -> Mode:
        if name in self.servers:
            return Mode.OK if control.healthy(self.servers[name]) else Mode.KILL
        try:
            return Mode(control.ask(f"{self.suppliers[name]}/lab/mode", self.token)["mode"])
        except OSError:
            return Mode.KILL
