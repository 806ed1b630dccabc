"""Building blocks for the types that cross a process boundary."""

from contextlib import suppress
from decimal import Decimal, InvalidOperation
from typing import Annotated

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainSerializer,
    ValidationError,
    WithJsonSchema,
)

from servers.common.described import describe


class Wire(BaseModel):
    """An immutable record that refuses unknown fields."""

    model_config = ConfigDict(extra="forbid", frozen=True, json_schema_extra=describe)


def _exact(value: object) -> Decimal:
    if isinstance(value, str | int | Decimal) and not isinstance(value, bool):
        with suppress(InvalidOperation):
            return Decimal(value)
    raise ValueError('Beträge sind Zeichenketten wie "70.00", keine Gleitkommazahlen')


Amount = Annotated[
    Decimal,
    Field(allow_inf_nan=False, gt=-(10**12), lt=10**12, decimal_places=12),
    BeforeValidator(_exact),
    PlainSerializer(lambda amount: f"{amount:f}", return_type=str, when_used="json"),
    WithJsonSchema({"type": "string", "pattern": r"^-?\d{1,12}(\.\d{1,12})?$"}),
]
"""A finite decimal. It travels as a string, so that no float ever touches it."""


def explain(error: ValidationError) -> str:
    """The first few faults in one line, without the input, which may be long or secret."""
    return "; ".join(
        f"{'.'.join(map(str, fault['loc']))[:80]}: {fault['msg']}".removeprefix(": ").replace(
            "Value error, ", ""
        )
        for fault in error.errors()[:3]
    )
