"""The e-mail addresses of suppliers, whether they have rates with us or not."""

import re

import sqlalchemy as sa

from servers.common.cells import fold
from servers.common.errors import InputError
from servers.lieferanten.tarife.tables import ADRESSEN

_EMAIL = re.compile(r"[\w.!#$%&'*+/=?^`{|}~-]{1,64}@[\w-]+(\.[\w-]+)+")


def checked(email: str | None) -> str | None:
    email = (email or "").strip()
    if email and not (len(email) <= 254 and _EMAIL.fullmatch(email)):
        raise InputError(f"„{email[:60]}“ ist keine E-Mail-Adresse.")
    return email or None


def read(connection: sa.Connection) -> dict[str, str]:
    rows = connection.execute(ADRESSEN.select().order_by(ADRESSEN.c.suchwort))
    return {row.lieferant: row.email for row in rows}


def write(connection: sa.Connection, lieferant: str, email: str | None) -> None:
    suchwort = fold(lieferant) or lieferant
    connection.execute(ADRESSEN.delete().filter_by(suchwort=suchwort))
    if email := checked(email):
        row = {"suchwort": suchwort, "lieferant": lieferant, "email": email}
        connection.execute(ADRESSEN.insert().values(row))
