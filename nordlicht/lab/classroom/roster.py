"""Who is in the class. A learner is a token with the role `learn`, and their link holds it."""

import base64
import hmac
import re
import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import count, islice

from nordlicht.lab.classroom.register import Register
from orchestrator.desk.access import Access, Role, check_name
from orchestrator.desk.errors import Conflict, NotFound
from servers.common.errors import InputError
from servers.common.text import normalise

JOIN = "/lab/join"
MAX_LEARNERS = 100


@dataclass(frozen=True)
class Roster:
    access: Access
    register: Register
    key: str = field(repr=False)
    """Links are derived from it, so they can be shown again and the database still holds none."""

    async def names(self) -> list[str]:
        learners = (user.name for user in await self.access.users() if user.role is Role.LEARN)
        return sorted(learners, key=str.casefold)

    async def enrol(self, entries: Sequence[str]) -> None:
        """Names, or one number: the size to which the class is filled up with numbered seats.

        Whoever is in the class already stays as they are. If one entry is refused, all are.
        """
        given = [name for each in entries if (name := " ".join(normalise(each).split()))]
        roles = {user.name: user.role for user in await self.access.users()}
        present = sum(role is Role.LEARN for role in roles.values())
        if len(given) == 1 and re.fullmatch("[0-9]{1,9}", given[0]):
            free = (name for number in count(1) if (name := f"Platz {number:02}") not in roles)
            given = list(islice(free, min(max(int(given[0]) - present, 0), MAX_LEARNERS + 1)))
        for name in given:
            check_name(name)
            if given.count(name) > 1:
                raise InputError(f"„{name}“ steht zweimal da. Jede Person braucht ihren Namen.")
            if roles.get(name, Role.LEARN) is not Role.LEARN:
                raise Conflict(f"„{name}“ heißt schon ein Token mit der Rolle „{roles[name]}“.")
        new = [name for name in given if name not in roles]
        if present + len(new) > MAX_LEARNERS:
            raise InputError(f"Eine Klasse hat höchstens {MAX_LEARNERS} Plätze.")
        for name in new:
            await self.register.forget(name)  # of someone whose token was revoked
            await self.register.update_seat(name, nonce=(nonce := secrets.token_hex(16)))
            await self.access.create(name, Role.LEARN, self._token(nonce))

    async def links(self, address: str) -> dict[str, str]:
        """`address` is where the learners' browsers reach the service."""
        seats, links = await self.register.seats(), {}
        for name in await self.names():
            if name in seats and (nonce := seats[name].nonce):
                # This changes nothing unless the secrets, and so the links, have been replaced.
                token = await self.access.create(name, Role.LEARN, self._token(nonce))
                links[name] = f"{address}{JOIN}/{token}"
        return links

    async def remove(self, name: str) -> None:
        """The link and its sessions end, and the progress goes. The cases stay at the desk."""
        if name not in await self.names():
            raise NotFound(f"„{name}“ ist nicht in der Klasse.")
        await self.access.revoke(name)
        await self.register.forget(name)

    def _token(self, nonce: str) -> str:
        """Short enough to type from a slip of paper."""
        digest = hmac.digest(self.key.encode(), f"learner {nonce}".encode(), "sha256")
        return base64.b32encode(digest[:10]).decode().lower()


def address_of(text: str) -> str:
    """What a teacher types for the service's address, as the start of a link."""
    address = text.strip().rstrip("/")
    address = address if "://" in address else f"http://{address}"
    if not re.fullmatch(r"https?://([\w.-]+|\[[0-9a-fA-F:]+\])(:[0-9]{1,5})?", address):
        raise InputError(f"„{text[:80]}“ ist keine Adresse wie http://192.168.0.10:8000.")
    return address


def is_local(address: str) -> bool:
    """Whether it leads, on any other machine, to that machine itself."""
    return bool(re.match(r"https?://(localhost|127\.[0-9.]+|0\.0\.0\.0|\[::1?\])(:|$)", address))
