"""The parts of OCTO's replies that we read."""

from datetime import datetime
from decimal import Decimal
from typing import Literal

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel


class _Octo(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, frozen=True)


class Failure(_Octo):
    error: str


class UnitRestrictions(_Octo):
    min_quantity: int | None = None
    max_quantity: int | None = None
    pax_count: int = Field(default=1, ge=0)


class Unit(_Octo):
    id: str
    type: str
    restrictions: UnitRestrictions


class OptionRestrictions(_Octo):
    min_units: int | None = None
    max_units: int | None = None


class Option(_Octo):
    id: str
    default: bool
    restrictions: OptionRestrictions
    units: list[Unit]


class Product(_Octo):
    internal_name: str
    options: list[Option]
    pricing_per: Literal["UNIT", "BOOKING"]


class Pricing(_Octo):
    retail: int
    net: int | None = None
    currency: str
    currency_precision: int = Field(ge=0, le=6)

    @property
    def cost(self) -> Decimal:
        """Without a net price we assume no discount."""
        minor = self.retail if self.net is None else self.net
        return Decimal(minor).scaleb(-self.currency_precision)


class UnitPricing(Pricing):
    unit_id: str


class Slot(_Octo):
    id: str
    local_date_time_start: datetime
    utc_cutoff_at: AwareDatetime | None = None
    all_day: bool
    available: bool
    status: Literal["AVAILABLE", "LIMITED", "FREESALE", "SOLD_OUT", "CLOSED"]
    vacancies: int | None = None
    max_units: int | None = None
    unit_pricing: tuple[UnitPricing, ...] = ()
    pricing: Pricing | None = None


class Booking(_Octo):
    id: str
    status: Literal[
        "ON_HOLD", "CONFIRMED", "EXPIRED", "CANCELLED", "REDEEMED", "PENDING", "REJECTED"
    ]
    supplier_reference: str | None = None
    utc_expires_at: AwareDatetime | None = None
    product_id: str
    option_id: str
    availability_id: str | None = None
    unit_items: list[object]
