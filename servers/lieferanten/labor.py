"""The adapter for the lab's suppliers, which speak our own wire types."""

from urllib.parse import quote

import httpx
from pydantic import RootModel

from servers.lieferanten.remote import Remote
from servers.lieferanten.schema import Angebot, Art, Bedarf, Reservierung, Vorreservierung

_Angebote = RootModel[list[Angebot]]


class Labor:
    def __init__(
        self,
        name: str,
        art: Art,
        url: str,
        token: str,
        transport: httpx.AsyncBaseTransport | None = None,
    ) -> None:
        self.name = name
        self.arten = (art,)
        self._remote = Remote(url, {"Authorization": f"Bearer {token}"}, transport)

    async def read(self, bedarf: Bedarf) -> list[Angebot]:
        reply = await self._remote.send("POST", "/angebote", bedarf.model_dump(mode="json"))
        # Holds are routed by this name, so a supplier does not get to choose it.
        return [
            angebot.model_copy(update={"lieferant": self.name})
            for angebot in reply.read(_Angebote).root
        ]

    async def hold(self, schluessel: str, vorreservierung: Vorreservierung) -> Reservierung:
        body = vorreservierung.model_dump(mode="json")
        reply = await self._remote.send("PUT", _path(schluessel), body, changing=True)
        return reply.read(Reservierung)

    async def adjust(self, schluessel: str, bedarf: Bedarf, anpassung: str) -> Reservierung:
        path = f"{_path(schluessel)}/anpassungen/{quote(anpassung, safe='')}"
        reply = await self._remote.send("PUT", path, bedarf.model_dump(mode="json"), changing=True)
        return reply.read(Reservierung)

    async def lookup(self, schluessel: str) -> Reservierung:
        return (await self._remote.send("GET", _path(schluessel))).read(Reservierung)

    async def release(self, schluessel: str) -> Reservierung:
        reply = await self._remote.send("DELETE", _path(schluessel), changing=True)
        return reply.read(Reservierung)


def _path(schluessel: str) -> str:
    return f"/reservierungen/{quote(schluessel, safe='')}"
