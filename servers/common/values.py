"""Cells as German and English users type them. What could mean two things is refused."""

import re
from collections.abc import Callable, Iterable, Mapping
from datetime import date
from decimal import ROUND_HALF_UP, Decimal
from functools import cache, lru_cache
from typing import NamedTuple, TypeVar

from servers.common.cells import Cell, Number, fold

_T = TypeVar("_T")

_SIGNS = {
    "€": "EUR",
    "euro": "EUR",
    "kč": "CZK",
    "zł": "PLN",
    "£": "GBP",
    "us$": "USD",
    "$": "USD",
    "sfr": "CHF",
    "ft": "HUF",
    "dkr": "DKK",
    "nkr": "NOK",
    "skr": "SEK",
}
_CURRENCY = re.compile(
    r"(?:\bin\s+)?(us\$|[€£$]|(?<![^\W\d_])(?:euro|kč|zł|ft|[a-z]{3})(?![^\W\d_]))", re.I
)
_FOREIGN = re.compile(
    r"(?<![a-z])(kr|fr|lei|kronen|forint|złoty|zloty|pfund|dollar)\b|[¥₺₽₹]", re.I
)
_GROUP = r"[1-9]\d{0,2}(?:[%s '’]\d{3})+"
_NUMBER = {
    ",": re.compile(rf"(\d+|{_GROUP % '.'})(?:,(\d+))?", re.ASCII),
    ".": re.compile(rf"(\d+|{_GROUP % ','})(?:\.(\d+))?", re.ASCII),
}
_PLAIN = re.compile(r"\d{1,8}([.,]\d\d?)?", re.ASCII)
_EXPONENT = re.compile(r"\d([.,]\d+)?[Ee][+-]\d\d?", re.ASCII)
_SHOWS_DECIMALS = re.compile(r"\W{0,2}(?:[A-Z]{3} ?)?[\d.,' ]*\d([.,])\d\d?(?: ?\W| ?[A-Z]{3})?")
_TIME = r"(?:,?[ T]\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[AP]M|Z|[+-]\d\d:?\d\d)?)?"
_ISO = re.compile(rf"(\d{{4}})[-/.](\d\d?)[-/.](\d\d?){_TIME}|(20\d\d)(\d\d)(\d\d)")
_NUMERIC = re.compile(rf"(\d\d?) ?([./-]) ?(\d\d?) ?\2 ?(\d{{4}}|\d\d){_TIME}")
_DAY_NAME = re.compile(r"(\d\d?)(?:st|nd|rd|th)?[-. ]*([^\W\d]+)[-., ]*(\d{4}|\d\d)")
_NAME_DAY = re.compile(r"([^\W\d]+)\.? (\d\d?)(?:st|nd|rd|th)?,? (\d{4})")
_WEEKDAY = re.compile(r"(?:mo|di|mi|do|fr|sa|so|tu|we|th|su)[a-z]*\.?,? (?=\w)", re.I)
_MONTHS = (
    "januar january jaenner",
    "februar february",
    "maerz march mrz marz",
    "april",
    "mai may",
    "juni june",
    "juli july",
    "august",
    "september",
    "oktober october",
    "november",
    "dezember december",
)
_CENT = Decimal("0.01")
_LARGEST = 10**9


class Notation(NamedTuple):
    """What the clear cells of a sheet say about its unclear ones. None: nothing, or both."""

    decimal: str | None = None
    day_first: bool | None = None
    currency: str | None = None
    foreign: bool = False


class Money(NamedTuple):
    amount: Decimal
    currency: str | None
    foreign: bool
    """A title or a sign such as „kr“ hints at a foreign currency, so euros cannot be assumed."""


def learn_notation(cells: Iterable[Cell]) -> Notation:
    decimals, orders = set(), set()
    for cell in cells:
        if isinstance(cell, str) and len(cell) < 40:
            if found := _NUMERIC.fullmatch(cell.strip()):
                first, second = int(found[1]), int(found[3])
                if found[2] != "." and (first > 12) != (second > 12):
                    orders.add(first > 12)
            elif found := _SHOWS_DECIMALS.fullmatch(" ".join(cell.split())):
                decimals.add(found[1])
    return Notation(
        decimals.pop() if len(decimals) == 1 else None, orders.pop() if len(orders) == 1 else None
    )


def hints_foreign(cell: Cell) -> bool:
    """Whether a title or a footnote says something like „Alle Preise in CHF“."""
    words = re.findall(r"\bin +(\S+)", cell, re.I) if isinstance(cell, str) else []
    return any(
        split_currency(word)[1] not in (None, "EUR") or _FOREIGN.match(word) for word in words
    )


def split_currency(words: str) -> tuple[str, str | None]:
    """The text without the first currency that it names, and that currency's code."""
    for found in _CURRENCY.finditer(words):
        code = _SIGNS.get(found[1].lower(), found[1].upper())
        if code in _SIGNS.values() or code in _currencies():
            return words[: found.start()] + words[found.end() :], code
    return words, None


def text(cell: Cell, _: Notation) -> str:
    words = _spelled(cell)
    if len(words) > 200:
        raise ValueError("Der Text ist länger als 200 Zeichen.")
    if "\ufffd" in words or re.search("Ã[¤¶¼Ÿ„–œ©]", words) or not words.isprintable():
        raise _bad(cell, "enthält unlesbare Zeichen. Bitte die Datei als UTF-8 speichern")
    return words


def items(cell: Cell, notation: Notation) -> tuple[str, ...]:
    parts = (part.strip() for part in re.split(r"[;|]|,(?!\d)", _spelled(cell)))
    return tuple(dict.fromkeys(text(part, notation) for part in parts if part))


def choice(options: Mapping[_T, str]) -> Callable[[Cell, Notation], _T]:
    """`options` gives each value's spellings, separated by commas, the usual one first."""
    values = {fold(name): value for value, names in options.items() for name in names.split(",")}
    usual = ", ".join(names.split(",")[0] for names in options.values())

    def parse(cell: Cell, _: Notation) -> _T:
        if (word := fold(_spelled(cell))) not in values:
            raise _bad(cell, f"ist unbekannt. Möglich sind: {usual}")
        return values[word]

    return parse


flag = choice({True: "ja,j,yes,y,x,1,wahr,true", False: "nein,n,no,0,falsch,false"})


def currency(cell: Cell, _: Notation) -> str:
    rest, code = split_currency(_spelled(cell))
    if code is None or rest.strip(". "):
        raise _bad(cell, "ist kein Währungskürzel wie EUR oder CHF")
    return code


def money(cell: Cell, notation: Notation) -> Money:
    if isinstance(cell, Number):
        (shown, code), amount = _format_currency(cell.format), _number(cell, notation)
        if re.search(r"0\.00(?![0#])", shown):
            amount = amount.quantize(_CENT, ROUND_HALF_UP)
    elif isinstance(cell, str) and _PLAIN.fullmatch(cell):
        # Nearly every price looks like this, and the general way takes much longer.
        shown, code, amount = "", None, Decimal(cell.replace(",", "."))
    elif isinstance(cell, str):
        shown, code = split_currency(cell)
        digits = re.sub(
            r"(?<=[,.])[-–—]+$", "00", _FOREIGN.sub("", shown).strip().removeprefix(". ")
        )
        amount = _number(digits, notation, cell)
    else:
        raise _bad(cell, "ist ein Datum und kein Betrag")
    if amount != amount.quantize(_CENT):
        raise _bad(cell, "hat mehr als zwei Nachkommastellen")
    if code and notation.currency and code != notation.currency:
        raise _bad(cell, f"ist in {code}, die Spalte aber in {notation.currency}")
    foreign = notation.foreign or bool(_FOREIGN.search(shown))
    return Money(amount.quantize(_CENT), code or notation.currency, foreign)


def whole(lowest: int, highest: int) -> Callable[[Cell, Notation], int]:
    def parse(cell: Cell, notation: Notation) -> int:
        digits = re.sub(r" ?(Personen|Pers\.?|Pax)$", "", cell) if isinstance(cell, str) else cell
        value = _number(digits, notation, cell)
        if value != int(value) or not lowest <= value <= highest:
            raise _bad(cell, f"ist keine ganze Zahl von {lowest} bis {highest}")
        return int(value)

    return parse


def day(cell: Cell, notation: Notation) -> date:
    if isinstance(cell, Number) and cell.day:
        return cell.day
    try:
        found = cell if isinstance(cell, date) else date(*_date_parts(_spelled(cell), notation))
    except _Ambiguous:
        raise _bad(
            cell, "ist mehrdeutig: Tag oder Monat zuerst? Bitte als TT.MM.JJJJ schreiben"
        ) from None
    except ValueError:
        raise _bad(cell, "ist kein gültiges Datum. Bitte als TT.MM.JJJJ schreiben") from None
    if found.year < 1990:
        raise _bad(cell, "liegt vor 1990. Bitte das Jahr prüfen")
    return found


class _Ambiguous(Exception):
    pass


def _date_parts(words: str, notation: Notation) -> tuple[int, int, int]:
    if weekday := _WEEKDAY.match(words):
        words = words[weekday.end() :]
    if found := _ISO.fullmatch(words):
        year, month, number = (int(part) for part in found.groups() if part)
        return year, month, number
    if found := _NUMERIC.fullmatch(words):
        number, month = int(found[1]), int(found[3])
        if found[2] != "." and number != month:
            day_first = notation.day_first if max(number, month) <= 12 else number > 12
            if day_first is None:
                raise _Ambiguous
            if not day_first:
                number, month = month, number
        return _year(found[4]), month, number
    if found := _DAY_NAME.fullmatch(words):
        return _year(found[3]), _month(found[2]), int(found[1])
    if found := _NAME_DAY.fullmatch(words):
        return _year(found[3]), _month(found[1]), int(found[2])
    raise ValueError(words)


@lru_cache(maxsize=256)
def _format_currency(code: str) -> tuple[str, str | None]:
    # In a format, [$-407] is a language and [$€-407] a currency.
    shown = re.sub(r"\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|_.", r" \1 ", code)
    return split_currency(shown.replace("\\", ""))


def _year(digits: str) -> int:
    return int(digits) + (2000 if len(digits) == 2 else 0)


def _month(word: str) -> int:
    for number, names in enumerate(_MONTHS, 1):
        if len(word) >= 3 and any(name.startswith(fold(word)) for name in names.split()):
            return number
    raise ValueError(word)


def _number(cell: Cell, notation: Notation, shown: Cell | None = None) -> Decimal:
    shown = shown or cell
    if isinstance(cell, Number):
        if "%" in cell.format:
            raise _bad(shown, "ist als Prozentsatz formatiert")
        readings = {"": cell.value}
    elif isinstance(cell, str) and _EXPONENT.fullmatch(cell):
        readings = {"": Decimal(cell.replace(",", "."))}
    else:
        words = _spelled(cell).removeprefix("+")
        sign = -1 if words.startswith(("-", "−", "–")) else 1
        readings = {
            mark: sign * Decimal(re.sub(r"\D", "", found[1]) + "." + (found[2] or "0"))
            for mark, pattern in _NUMBER.items()
            if (found := pattern.fullmatch(words[sign < 0 :].strip()))
        }
    if len(set(readings.values())) > 1:
        if notation.decimal is None:
            raise _bad(shown, "ist mehrdeutig. Bitte ohne Tausenderzeichen schreiben, etwa 1234,00")
        readings = {"": readings[notation.decimal]}
    if not readings or not (value := readings.popitem()[1]).is_finite():
        raise _bad(shown, "ist keine Zahl")
    if abs(value) >= _LARGEST:
        raise _bad(shown, "ist zu groß")
    return value


def _spelled(cell: Cell) -> str:
    if isinstance(cell, Number):
        # A format such as 00000 is how Excel keeps the leading zeros of a booking number.
        width = len(cell.format) if set(cell.format) == {"0"} else 0
        return f"{cell.value:f}".zfill(width)
    return f"{cell:%d.%m.%Y}" if isinstance(cell, date) else str(cell)


def _bad(cell: Cell, cause: str) -> ValueError:
    shown = "".join(c if c.isprintable() else "?" for c in _spelled(cell)[:40])
    return ValueError(f"„{shown}“ {cause}.")


@cache
def _currencies() -> frozenset[str]:
    from babel.core import get_global

    return frozenset(
        code
        for history in get_global("territory_currencies").values()
        for code, _, until, tender in history
        if tender and until is None
    )
