"""Reading what a clerk typed. Figures and dates are read as in a rate sheet."""

import re
from collections.abc import Callable, Mapping
from datetime import date
from decimal import Decimal
from typing import Annotated, TypeVar

from fastapi import Depends, Query, Request
from pydantic import BaseModel, ValidationError
from starlette.datastructures import UploadFile
from starlette.exceptions import HTTPException

from orchestrator.desk.inbox import MAX_FILES
from orchestrator.web.labels import FIELDS
from servers.common import values
from servers.common.errors import InputError

_T = TypeVar("_T")
_Model = TypeVar("_Model", bound=BaseModel)
_AGES = re.compile(r"(?:([1-9][0-9]{0,2})×)?([0-9]{1,2})")


class Fields(dict[str, str]):
    """A form's text fields. One that is missing reads as empty, and an empty figure as None."""

    def __missing__(self, name: str) -> str:
        return ""

    def whole(self, name: str, lowest: int, highest: int) -> int | None:
        return self._parsed(name, values.whole(lowest, highest))

    def day(self, name: str) -> date | None:
        return self._parsed(name, values.day)

    def amount(self, name: str, currency: str = "EUR") -> Decimal | None:
        money = self._parsed(name, values.money)
        if money and (money.foreign or money.currency not in (None, currency)):
            cause = f"Das Feld gilt in {currency}; „{self[name][:40]}“ nennt eine andere Währung."
            raise InputError(f"{FIELDS[name]}: {cause}")
        return money.amount if money else None

    def percent(self, name: str) -> Decimal | None:
        return Fields({name: self[name].removesuffix("%")}).amount(name)

    def ages(self, name: str) -> tuple[int, ...] | None:
        """As in „8, 10, 24 × 11“."""
        found: list[int] = []
        text = re.sub(r" ?[xX×*] ?", "×", " ".join(self[name].split()))
        for part in re.findall(r"[^,; ]+", text):
            group = _AGES.fullmatch(part)
            if not group or int(group[2]) > 25 or len(found) > 1000:
                cause = "Bitte nennen Sie Alter von 0 bis 25, etwa „8, 10, 3 × 11“."
                raise InputError(f"{FIELDS[name]}: {cause}")
            found += [int(group[2])] * int(group[1] or 1)
        return tuple(found) or None

    def flag(self, name: str) -> bool | None:
        return {"ja": True, "nein": False}.get(self[name])

    def differing(self, shown: Mapping[str, str]) -> "Fields":
        """A form sends all its fields. Only those that the clerk has changed are their word."""
        return Fields({name: text for name, text in self.items() if text != shown.get(name)})

    def _parsed(self, name: str, parse: Callable[[str, values.Notation], _T]) -> _T | None:
        text = self[name].strip()[:100]
        try:
            return parse(text, values.Notation(decimal=",")) if text else None
        except ValueError as error:
            raise InputError(f"{FIELDS[name]}: {error}") from None


async def typed(request: Request) -> Fields:
    try:
        form = await request.form(max_files=MAX_FILES, max_fields=100)
    except HTTPException as error:
        if not error.detail.startswith("Too many files"):
            raise
        raise HTTPException(
            413, f"Möglich sind höchstens {MAX_FILES} Dateien auf einmal."
        ) from None
    texts = ((name, value) for name, value in form.items() if isinstance(value, str))
    return Fields({name: text.replace("\r\n", "\n").strip() for name, text in texts})


Typed = Annotated[Fields, Depends(typed)]
"""Name it after the role, so that nothing is read for a stranger."""
Before = Annotated[int | None, Query(ge=1, lt=2**31)]


async def uploads(request: Request) -> list[UploadFile]:
    files = (await request.form()).getlist("file")
    return [each for each in files if isinstance(each, UploadFile) and each.filename]


async def upload(request: Request, limit: int) -> bytes | None:
    """The content of the field `file`, or None if no file was chosen."""
    if not (chosen := await uploads(request)):
        return None
    file, *more = chosen
    if more:
        raise InputError("Bitte hier nur eine Datei wählen.")
    if (file.size or 0) > limit:
        raise InputError(f"Die Datei ist größer als {limit // 2**20} MB.")
    return await file.read()


def checked(model: type[_Model], fields: Mapping[str, object]) -> _Model:
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        fault = error.errors()[0]
        label = FIELDS.get(str(fault["loc"][0]), "Eingabe")
        limit = fault.get("ctx", {}).get("max_length")
        causes = {
            "string_too_long": f"Möglich sind höchstens {limit} Zeichen.",
            "too_long": f"Möglich sind höchstens {limit}.",
            "string_too_short": "Die Angabe fehlt.",
            "string_pattern_mismatch": "Die Eingabe enthält ein unerlaubtes Zeichen.",
            "greater_than": "Der Wert ist zu klein.",
            "greater_than_equal": "Der Wert ist zu klein.",
        }
        if fault["loc"][0] in ("empfaenger", "kopie"):
            causes["string_pattern_mismatch"] = "Das ist keine E-Mail-Adresse."
        cause = causes.get(fault["type"], "Dieser Wert ist nicht möglich.")
        missing = fault["input"] is None
        raise InputError(f"{label}: {'Die Angabe fehlt.' if missing else cause}") from None
