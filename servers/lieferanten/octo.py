"""The adapter for suppliers of tours and activities that speak OCTO."""

import asyncio
import math
import os
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from typing import Any, TypeVar
from urllib.parse import quote
from uuid import UUID

from pydantic import BaseModel, RootModel, ValidationError

from servers.common.clock import Clock, now
from servers.common.errors import ErrorClass, InputError
from servers.lieferanten.adapter import SupplierError
from servers.lieferanten.octo_schema import Booking, Failure, Option, Pricing, Product, Slot, Unit
from servers.lieferanten.octo_settings import OctoProdukt, OctoSettings
from servers.lieferanten.remote import Remote, Reply
from servers.lieferanten.schema import Angebot, Bedarf, Reservierung, Tarif, Vorreservierung

__all__ = ["Octo", "OctoSettings", "configure"]

_Model = TypeVar("_Model", bound=BaseModel)
_Slots = RootModel[list[Slot]]
_Bookings = RootModel[list[Booking]]
_PRICING = "octo/pricing"
_BAD_UUID = "INVALID_BOOKING_UUID"
_REFUSALS = (
    "INVALID_PRODUCT_ID",
    "INVALID_OPTION_ID",
    "INVALID_UNIT_ID",
    "INVALID_AVAILABILITY_ID",
    "BAD_REQUEST",
    "UNPROCESSABLE_ENTITY",
    "UNAUTHORIZED",
    "FORBIDDEN",
)


def configure(table: Mapping[str, Any], clock: Clock) -> "Octo":
    return Octo(OctoSettings.model_validate(table), clock)


@dataclass(frozen=True)
class _Tickets:
    """What a group needs of one product, and the slots during its stay."""

    produkt: OctoProdukt
    product: Product
    option: Option
    unit: Unit
    count: int
    slots: list[Slot]
    read_at: datetime

    def angebot_id(self, slot: Slot) -> str:
        # The slot is part of the id, so an approval binds the day and time that the clerk saw.
        return f"{self.produkt.id}@{slot.local_date_time_start:%Y-%m-%dT%H:%M}"

    def fit(self, slot: Slot) -> bool:
        """Checked here, because a supplier may accept a hold above its capacity or too late."""
        option, unit = self.option.restrictions, self.unit.restrictions
        most = (slot.vacancies, slot.max_units, option.max_units, unit.max_quantity)
        return (
            slot.available
            and slot.status not in ("SOLD_OUT", "CLOSED")
            and (slot.utc_cutoff_at is None or self.read_at < slot.utc_cutoff_at)
            and self.count >= max(option.min_units or 0, unit.min_quantity or 0)
            and all(limit is None or self.count <= limit for limit in most)
        )

    def price(self, slot: Slot) -> tuple[Tarif, str]:
        per_booking = self.product.pricing_per == "BOOKING"
        per_unit = next((p for p in slot.unit_pricing if p.unit_id == self.unit.id), None)
        pricing: Pricing | None = slot.pricing if per_booking else per_unit
        if pricing is None:
            raise SupplierError(ErrorClass.IMPLAUSIBLE, "unlesbar")
        if per_booking or self.unit.restrictions.pax_count > 1:
            total = pricing.cost * (1 if per_booking else self.count)
            return Tarif(betrag=total, einheit="pauschal"), pricing.currency
        return Tarif(betrag=pricing.cost, einheit="pro_person"), pricing.currency


class Octo:
    def __init__(self, settings: OctoSettings, clock: Clock = now) -> None:
        key = os.environ.get(settings.key, "").strip()
        if not re.fullmatch("[!-~]+", key):
            raise InputError(
                f"Lieferant „{settings.name}“: "
                f"In der Umgebungsvariablen {settings.key} steht kein gültiger Schlüssel."
            )
        self.name = settings.name
        self.arten = {produkt.art for produkt in settings.produkte}
        self._produkte = settings.produkte
        self._clock = clock
        headers = {"Authorization": f"Bearer {key}", "Octo-Capabilities": _PRICING}
        self._remote = Remote(str(settings.url), headers | {"Accept-Language": "de"})

    async def read(self, bedarf: Bedarf) -> list[Angebot]:
        if not (produkte := self._serving(bedarf)):
            return []
        try:
            async with asyncio.TaskGroup() as group:
                own = group.create_task(self._bookings(bedarf.fall))
                tasks = [group.create_task(self._angebot(p, bedarf, own)) for p in produkte]
        except ExceptionGroup as failures:
            raise failures.exceptions[0] from None
        return [task.result() for task in tasks]

    async def hold(self, schluessel: str, vorreservierung: Vorreservierung) -> Reservierung:
        bedarf = vorreservierung.bedarf
        refused = Reservierung(schluessel=schluessel, status="refused")
        wanted = vorreservierung.angebot.rpartition("@")[0]
        produkt = next((p for p in self._serving(bedarf) if p.id == wanted), None)
        minutes = math.ceil((vorreservierung.bis - self._clock()).total_seconds() / 60)
        if produkt is None or minutes < 1:
            return refused
        with _nothing_sent():
            tickets = await self._tickets(produkt, bedarf)
        slots = [
            slot for slot in tickets.slots if tickets.angebot_id(slot) == vorreservierung.angebot
        ]
        if not (slot := next(filter(tickets.fit, slots), None)):
            return refused
        body = {
            "uuid": str(UUID(schluessel)),
            "productId": produkt.id,
            "optionId": tickets.option.id,
            "availabilityId": slot.id,
            "expirationMinutes": minutes,
            "resellerReference": bedarf.fall or schluessel,
            "unitItems": [{"unitId": tickets.unit.id}] * tickets.count,
        }
        reply = await self._remote.send("POST", "/bookings/", body, changing=True)
        return _record(schluessel, _read(reply, Booking))

    async def lookup(self, schluessel: str) -> Reservierung:
        return _record(schluessel, await self._booking(schluessel))

    async def release(self, schluessel: str) -> Reservierung:
        with _nothing_sent():
            booking = await self._booking(schluessel)
        # OCTO has one call for both, and giving back a hold must not cancel a sale made since.
        if booking and booking.status in ("CONFIRMED", "REDEEMED", "PENDING"):
            raise SupplierError(ErrorClass.PERMANENT, "abgelehnt")
        if booking and booking.status == "ON_HOLD":
            path = f"/bookings/{UUID(schluessel)}/cancel"
            body = {"reason": "Vorreservierung nicht mehr benötigt"}
            booking = _read(await self._remote.send("POST", path, body, changing=True), Booking)
            if booking.status == "EXPIRED":
                booking = booking.model_copy(update={"status": "CANCELLED"})
        return _record(schluessel, booking)

    def _serving(self, bedarf: Bedarf) -> list[OctoProdukt]:
        return [p for p in self._produkte if (p.ziel, p.art) == (bedarf.ziel, bedarf.art)]

    async def _angebot(
        self, produkt: OctoProdukt, bedarf: Bedarf, own: asyncio.Task[list[Booking]]
    ) -> Angebot:
        stand = self._clock()
        tickets = await self._tickets(produkt, bedarf)
        held: Counter[str | None] = Counter()
        for booking in await own:
            same = (booking.product_id, booking.option_id) == (produkt.id, tickets.option.id)
            if same and booking.status in ("ON_HOLD", "CONFIRMED"):
                held[booking.availability_id] += len(booking.unit_items)

        def preference(slot: Slot) -> tuple[bool, bool, str]:
            travelling = slot.local_date_time_start.date() in (bedarf.anreise, bedarf.abreise)
            return not held[slot.id], travelling and produkt.art != "bus", tickets.angebot_id(slot)

        usable = [s for s in tickets.slots if held[s.id] >= tickets.count or tickets.fit(s)]
        slot = min(usable, key=preference, default=None)
        tarif, waehrung = tickets.price(slot) if slot else (None, "EUR")
        # A ticket for several people, such as a boat. Its price is given for all tickets together.
        pax = tickets.unit.restrictions.pax_count
        shared = pax > 1 and tickets.product.pricing_per != "BOOKING"
        return Angebot(
            id=tickets.angebot_id(slot) if slot else produkt.id,
            lieferant=self.name,
            art=produkt.art,
            bezeichnung=produkt.bezeichnung or tickets.product.internal_name,
            ort=produkt.ort,
            beschreibung=_termin(slot) if slot else "",
            merkmale=list(produkt.merkmale),
            anreise=bedarf.anreise,
            abreise=bedarf.abreise,
            status="frei" if slot else "ausgebucht",
            stand=stand,
            waehrung=waehrung,
            tarife=[tarif] if tarif else [],
            drittland=produkt.drittland,
            max_personen=pax if shared else None,
            einheiten=tickets.count if shared else 1,
        )

    async def _tickets(self, produkt: OctoProdukt, bedarf: Bedarf) -> _Tickets:
        path = f"/products/{quote(produkt.id, safe='')}"
        product = _read(await self._remote.send("GET", path), Product)
        option, unit = _choose(product, produkt)
        count = math.ceil(bedarf.personen / max(unit.restrictions.pax_count, 1))
        body = {
            "productId": produkt.id,
            "optionId": option.id,
            "localDateStart": str(bedarf.anreise),
            "localDateEnd": str(bedarf.abreise),
            "units": [{"id": unit.id, "quantity": count}],
        }
        slots = [
            slot
            for slot in _read(await self._remote.send("POST", "/availability/", body), _Slots).root
            if bedarf.anreise <= slot.local_date_time_start.date() <= bedarf.abreise
        ]
        return _Tickets(produkt, product, option, unit, count, slots, self._clock())

    async def _bookings(self, fall: str | None) -> list[Booking]:
        if fall is None:
            return []
        path = f"/bookings/?resellerReference={quote(fall, safe='')}"
        return _read(await self._remote.send("GET", path), _Bookings).root

    async def _booking(self, schluessel: str) -> Booking | None:
        reply = await self._remote.send("GET", f"/bookings/{UUID(schluessel)}")
        return None if _error(reply) == _BAD_UUID else _read(reply, Booking)


def _choose(product: Product, produkt: OctoProdukt) -> tuple[Option, Unit]:
    for option in sorted(product.options, key=lambda option: not option.default):
        if produkt.option in (None, option.id):
            for unit in option.units:
                if unit.id == produkt.unit if produkt.unit else unit.type == "ADULT":
                    return option, unit
            break
    raise SupplierError(ErrorClass.PERMANENT, "abgelehnt")


def _termin(slot: Slot) -> str:
    start = slot.local_date_time_start
    return f"Termin: {start:%d.%m.%Y}" + ("" if slot.all_day else f", {start:%H:%M} Uhr")


def _record(schluessel: str, booking: Booking | None) -> Reservierung:
    if booking is None:
        return Reservierung(schluessel=schluessel, status="not_found")
    if booking.status == "PENDING":
        # Neither held nor refused yet. It stays unknown and is read again.
        raise SupplierError(ErrorClass.UNKNOWN, "zeit")
    ended = {"EXPIRED": "expired", "CANCELLED": "released", "REJECTED": "refused"}
    return Reservierung(
        schluessel=schluessel,
        status=ended.get(booking.status, "held"),
        referenz=booking.supplier_reference or booking.id,
        bis=booking.utc_expires_at if booking.status == "ON_HOLD" else None,
    )


def _error(reply: Reply) -> str | None:
    try:
        return Failure.model_validate_json(reply.body).error if 400 <= reply.status < 500 else None
    except ValidationError:
        return None


def _read(reply: Reply, model: type[_Model]) -> _Model:
    # OCTO files its own crashes under 400 too, so only the code tells a refusal.
    if 400 <= reply.status < 500 and reply.status not in (401, 403):
        if _error(reply) in _REFUSALS:
            raise SupplierError(ErrorClass.PERMANENT, "abgelehnt")
        if reply.changing or reply.status == 400:
            error = ErrorClass.UNKNOWN if reply.changing else ErrorClass.TRANSIENT
            raise SupplierError(error, "nicht_erreichbar", reply.status)
    return reply.read(model)


@contextmanager
def _nothing_sent() -> Iterator[None]:
    """The reads before a change. However they fail, nothing has changed."""
    try:
        yield
    except SupplierError as failure:
        if failure.error is ErrorClass.PERMANENT:
            raise
        raise SupplierError(ErrorClass.TRANSIENT, failure.grund, failure.http_status) from None
