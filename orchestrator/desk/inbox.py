"""Mail as it is dropped: an enquiry becomes a case, and a reply is proposed for its own."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

import sqlalchemy as sa

from orchestrator.desk.desk import Desk
from orchestrator.desk.records import CaseSummary
from orchestrator.documents.eml import thread_id
from orchestrator.store import cases
from orchestrator.trip.anfrage import Nachricht

Grund = Literal["bekannt", "kopfzeilen", "nummer"]
GRUENDE: dict[Grund, str] = {
    "bekannt": "Diese Mail hat der Vorgang schon.",
    "kopfzeilen": "Sie antwortet auf eine Mail dieses Vorgangs.",
    "nummer": "Sie nennt die Nummer dieses Angebots.",
}
MAX_FILES = 40
_MAX_PROPOSED = 3
# „2026-2027“ is a season, and „2027-0611-3“ someone else's number.
_NUMMER = re.compile(r"(?<![\d/-])(20\d\d) ?[-‑–] ?(\d{4,9})(?!-?\d)(/\d)?", re.ASCII)


@dataclass(frozen=True)
class Match:
    case: CaseSummary
    grund: Grund


async def matches(desk: Desk, nachricht: Nachricht) -> list[Match]:
    """The cases that it may belong to, the likeliest first. It is the clerk who decides."""
    return await desk.database.read(_matches, nachricht)


def order(nachricht: Nachricht) -> tuple[object, int]:
    """Sorts a mail before those that answer it."""
    return nachricht.received, len(nachricht.references)


def _matches(connection: sa.Connection, nachricht: Nachricht) -> list[Match]:
    found: dict[str, Match] = {}

    def add(rows: Iterable[sa.RowMapping], grund: Grund) -> None:
        for row in rows:
            found.setdefault(row["id"], Match(CaseSummary.of(row), grund))

    if nachricht.message_id:
        add(cases.with_mail(connection, [nachricht.message_id]), "bekannt")
    add(cases.with_mail(connection, nachricht.references), "kopfzeilen")
    marked = (each[1:].partition("@")[0] for each in nachricht.references)
    ours = (cases.get(connection, id) for id in marked if thread_id(id) in nachricht.references)
    add(filter(None, ours), "kopfzeilen")
    named = _nummern(" ".join((nachricht.text, *(each.name for each in nachricht.anhaenge))))
    rows = cases.numbered(connection, [int(each[5:]) for each in named])
    add((row for row in rows if CaseSummary.of(row).nummer in named), "nummer")
    return list(found.values())[:_MAX_PROPOSED]


def _nummern(text: str) -> list[str]:
    found = _NUMMER.findall(text)[:100]
    return [f"{year}-{nr}" for year, nr, fassung in found if fassung or int(nr) != int(year) + 1]
