"""What the lab keeps of a class. All of it survives a restart."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Literal

import sqlalchemy as sa
from pydantic import BaseModel

from nordlicht.lab.suppliers.modes import Mode
from orchestrator.store.database import Database, exclusive
from servers.common.database import Moment

Outcome = Literal["right", "wrong", "ungraded", "interrupted"]

metadata = sa.MetaData()
_seats = sa.Table(
    "lab_seats",
    metadata,
    sa.Column("name", sa.String, primary_key=True),
    sa.Column("nonce", sa.Text),
    sa.Column("joined_at", Moment),
    sa.Column("switches", sa.JSON, nullable=False),
    sa.Column("game", sa.Text),
    sa.Column("escapes", sa.Integer, nullable=False),
)
_attempts = sa.Table(
    "lab_attempts",
    metadata,
    sa.Column("nr", sa.Integer, primary_key=True),
    sa.Column("id", sa.String, nullable=False, unique=True),
    sa.Column("learner", sa.String, nullable=False, index=True),
    sa.Column("exercise", sa.Text),
    sa.Column("prediction", sa.Integer),
    sa.Column("created_at", Moment, nullable=False),
    sa.Column("run_id", sa.Text),
    sa.Column("case_id", sa.Text),
    sa.Column("holds", sa.Integer),
    sa.Column("outcome", sa.Text),
    sa.Column("reason", sa.Text),
)
_leftovers = sa.Table(
    "lab_leftovers",
    metadata,
    sa.Column("case_id", sa.String, primary_key=True),
    sa.Column("owner", sa.Text, nullable=False),
)


class Seat(BaseModel):
    """What belongs to one person, under the name of their token."""

    name: str
    nonce: str | None = None
    """What a learner's link is derived from. An admin has none."""
    joined_at: datetime | None = None
    switches: dict[str, Mode] = {}
    game: str | None = None
    escapes: int = 0


class Attempt(BaseModel):
    """One start of an exercise, or else of the sample enquiry under a learner's own switches."""

    id: str
    learner: str
    exercise: str | None
    prediction: int | None
    created_at: datetime
    run_id: str | None = None
    case_id: str | None = None
    holds: int | None = None
    """How many reached the hotel, by its own ledger. Later, another's turn may have it dead."""
    outcome: Outcome | None = None
    """None while it waits or runs."""
    reason: str | None = None
    """Why it was interrupted."""


def open_register(url: str) -> "Register":
    return Register(Database(url, "labor", Path(__file__).with_name("migrations")))


@dataclass(frozen=True)
class Register:
    database: Database

    def close(self) -> None:
        self.database.close()

    async def seat(self, name: str) -> Seat:
        return await self.database.read(_seat, name)

    async def seats(self) -> dict[str, Seat]:
        rows = await self._rows(sa.select(_seats))
        return {row["name"]: Seat.model_validate(row) for row in rows}

    async def update_seat(self, name: str, **values: object) -> None:
        await self.database.write(_update_seat, name, lambda _: values)

    async def flip(self, name: str, process: str, mode: Mode) -> None:
        def flipped(seat: Seat) -> dict[str, object]:
            switches = seat.switches | {process: mode}
            return {"switches": {key: each for key, each in switches.items() if each != Mode.OK}}

        await self.database.write(_update_seat, name, flipped)

    async def reset_switches(self) -> None:
        await self._change(sa.update(_seats).values(switches={}))

    async def forget(self, name: str) -> None:
        await self._change(
            sa.delete(_seats).where(_seats.c.name == name),
            sa.delete(_attempts).where(_attempts.c.learner == name),
        )

    async def add(self, attempt: Attempt) -> bool:
        """False if it is there already."""
        try:
            await self._change(_attempts.insert().values(attempt.model_dump()))
        except sa.exc.IntegrityError:
            return False
        return True

    async def attempts(self, **having: object) -> list[Attempt]:
        """Oldest first."""
        rows = await self._rows(sa.select(_attempts).filter_by(**having).order_by(_attempts.c.nr))
        return [Attempt.model_validate(row) for row in rows]

    async def update_attempt(self, attempt_id: str, **values: object) -> None:
        await self._change(sa.update(_attempts).filter_by(id=attempt_id).values(values))

    async def leftovers(self) -> dict[str, str]:
        """The cases whose holds are to be given back, and in whose name."""
        return {row["case_id"]: row["owner"] for row in await self._rows(sa.select(_leftovers))}

    async def leave_over(self, case_id: str, owner: str) -> None:
        await self._change(
            sa.delete(_leftovers).filter_by(case_id=case_id),
            _leftovers.insert().values(case_id=case_id, owner=owner),
        )

    async def cleared(self, case_id: str) -> None:
        await self._change(sa.delete(_leftovers).filter_by(case_id=case_id))

    async def _rows(self, query: sa.Executable) -> Sequence[sa.RowMapping]:
        return await self.database.read(lambda c: c.execute(query).mappings().all())

    async def _change(self, *statements: sa.Executable) -> None:
        await self.database.write(lambda c: [c.execute(each) for each in statements])


def _seat(connection: sa.Connection, name: str) -> Seat:
    row = connection.execute(sa.select(_seats).filter_by(name=name)).mappings().first()
    return Seat.model_validate(row or {"name": name})


def _update_seat(
    connection: sa.Connection, name: str, change: Callable[[Seat], dict[str, object]]
) -> None:
    exclusive(connection, f"seat {name}")
    seat = _seat(connection, name)
    connection.execute(sa.delete(_seats).filter_by(name=name))
    connection.execute(_seats.insert(), seat.model_dump() | change(seat))
