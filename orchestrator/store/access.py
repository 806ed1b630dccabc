"""Queries on tokens, and on the tickets that stand in for one in a browser."""

from collections.abc import Sequence
from datetime import datetime

import sqlalchemy as sa

from orchestrator.store.runs import Row
from orchestrator.store.tables import tickets, tokens

_BY_DIGEST = sa.select(tokens).where(tokens.c.digest == sa.bindparam("digest"))


def all_tokens(connection: sa.Connection) -> Sequence[Row]:
    return connection.execute(sa.select(tokens).order_by(tokens.c.name)).mappings().all()


def by_digest(connection: sa.Connection, digest: str) -> Row | None:
    return connection.execute(_BY_DIGEST, {"digest": digest}).mappings().first()


def insert_token(connection: sa.Connection, **values: object) -> None:
    connection.execute(tokens.insert(), values)


def delete_token(connection: sa.Connection, name: str) -> bool:
    return bool(connection.execute(sa.delete(tokens).where(tokens.c.name == name)).rowcount)


def insert_ticket(connection: sa.Connection, /, now: datetime, **values: object) -> None:
    connection.execute(sa.delete(tickets).where(tickets.c.expires_at < now))
    connection.execute(tickets.insert(), values)


def by_ticket(connection: sa.Connection, kind: str, digest: str, now: datetime) -> Row | None:
    query = sa.select(tokens).join(tickets)
    query = query.where(tickets.c.digest == digest, tickets.c.kind == kind)
    return connection.execute(query.where(tickets.c.expires_at >= now)).mappings().first()


def delete_ticket(connection: sa.Connection, digest: str) -> bool:
    return bool(connection.execute(sa.delete(tickets).where(tickets.c.digest == digest)).rowcount)
