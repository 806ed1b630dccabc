"""Who is asking. Only digests are stored, so the database gives no secret away."""

import hashlib
import re
import secrets
from dataclasses import dataclass
from datetime import timedelta
from enum import StrEnum
from typing import Literal

import sqlalchemy as sa

from orchestrator.desk.errors import Conflict, NotFound
from orchestrator.store import access
from orchestrator.store.database import Database, exclusive
from orchestrator.store.runs import Row
from servers.common.clock import Clock
from servers.common.errors import InputError

Ticket = Literal["link", "session"]
LIFETIME = timedelta(hours=12)


class Role(StrEnum):
    QUOTE = "quote"
    LEARN = "learn"
    """A learner in the lab's class."""
    APPROVE = "approve"
    ADMIN = "admin"


@dataclass(frozen=True)
class User:
    name: str
    role: Role

    def may(self, role: Role | str) -> bool:
        """Everyone may quote, and an admin may do everything."""
        return self.role is Role.ADMIN or Role(role) in (Role.QUOTE, self.role)


@dataclass(frozen=True)
class Access:
    database: Database
    clock: Clock

    async def create(self, name: str, role: Role, token: str | None = None) -> str:
        """A new named token. Giving the same `token` again changes nothing."""
        check_name(name)
        secret = token or secrets.token_hex(24)

        def change(connection: sa.Connection) -> None:
            exclusive(connection, "tokens")
            if access.by_digest(connection, _digest(secret)):
                return
            if token:
                access.delete_token(connection, name)
            elif any(row["name"] == name for row in access.all_tokens(connection)):
                raise Conflict(f"Ein Token namens „{name}“ gibt es schon.")
            access.insert_token(
                connection, name=name, digest=_digest(secret), role=role, created_at=self.clock()
            )

        await self.database.write(change)
        return secret

    async def revoke(self, name: str) -> None:
        """Its links and browser sessions end with it."""
        if not await self.database.write(access.delete_token, name):
            raise NotFound(f"Ein Token namens „{name}“ gibt es nicht.")

    async def users(self) -> list[User]:
        return [_user(row) for row in await self.database.read(access.all_tokens)]

    async def by_token(self, token: str) -> User | None:
        row = await self.database.read(access.by_digest, _digest(token))
        return _user(row) if row else None

    async def issue(self, kind: Ticket, name: str) -> str:
        """A secret that stands for the named token, in a sign-in link or a cookie."""
        if name not in [user.name for user in await self.users()]:
            raise NotFound(f"Ein Token namens „{name}“ gibt es nicht.")
        secret, now = secrets.token_urlsafe(24), self.clock()
        values = {"digest": _digest(secret), "token": name, "expires_at": now + LIFETIME}
        await self.database.write(access.insert_ticket, now, kind=kind, **values)
        return secret

    async def by_ticket(self, kind: Ticket, secret: str) -> User | None:
        """Asking uses a link up."""
        row = await self.database.read(access.by_ticket, kind, _digest(secret), self.clock())
        return _user(row) if row and (kind != "link" or await self.void(secret)) else None

    async def void(self, secret: str) -> bool:
        return await self.database.write(access.delete_ticket, _digest(secret))


def check_name(name: str) -> None:
    if not re.fullmatch(r"\w[\w.@ -]{0,63}", name):
        raise InputError(
            f"„{name[:80]}“ geht nicht. "
            "Ein Name hat 1 bis 64 Zeichen: Buchstaben, Ziffern und . @ _ -"
        )


def _digest(secret: str) -> str:
    # The secrets are random and long, so a fast hash is enough.
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def _user(row: Row) -> User:
    return User(row["name"], Role(row["role"]))
