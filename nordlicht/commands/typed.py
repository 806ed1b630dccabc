"""From what a clerk types after a flag to the fields of a revision. Values read as in a sheet."""

import re
from collections.abc import Callable, Collection, Sequence
from datetime import date
from decimal import Decimal
from typing import Any, TypeVar, get_args

from pydantic import ValidationError

from orchestrator.desk.aenderung import Korrektur, Leerbar
from orchestrator.trip.plan import ARTEN
from servers.common import values
from servers.common.errors import InputError

Fields = dict[str, Any]
_T = TypeVar("_T")
_NOTATION = values.Notation()
# A comma in a name or an amount starts no new part.
_PARTS = re.compile(r"[,;]\s*(?=[\w-]+\s*=|option(?:al)?\s*(?:[,;]|$))", re.IGNORECASE)
_RANGE = re.compile(r"(\d+)\s*(?:-|–|bis)\s*(\d+)")
_POSITION = (
    "tag", "von", "bis", "ziel", "personen", "option", "km", "beschreibung",
    "betrag", "einheit", "lieferant",
)  # fmt: skip
_VARIANTEN = ("B", "C")
_YES_NO = values.choice({True: "ja,j,true,t,yes,y,on,1", False: "nein,n,false,f,no,off,0"})
_READERS: dict[str, Callable[[str, values.Notation], object]] = {
    **dict.fromkeys(("anreise", "abreise", "tag", "von", "bis"), values.day),
    **dict.fromkeys(("personen", "personen_bis"), values.whole(1, 1000)),
    **dict.fromkeys(("bus", "mehrbett", "barrierefrei", "option"), _YES_NO),
    **dict.fromkeys(("budget", "budget_gesamt", "betrag"), lambda text, _: _euros(text)),
    "kopie": lambda text, _: re.findall(r"[^\s,;]+", text),
    "einzelzimmer": values.whole(0, 1000),
    "km": values.whole(1, 100_000),
    "kinder": lambda text, _: _ages(text),
    "anschrift": lambda text, _: "\n".join(filter(None, map(str.strip, re.split("[,\n]", text)))),
    "beschreibung": lambda text, _: text,
    "anliegen": values.whole(0, 100_000),
    "art": values.choice({art: art for art in ARTEN}),
    "verpflegung": values.choice(
        {
            "Frühstück": "Frühstück,ÜF",
            "Halbpension": "Halbpension,HP",
            "Vollpension": "Vollpension,VP",
        }
    ),
    "einheit": values.choice(
        {
            "pauschal": "pauschal,gruppe,pro Gruppe",
            "pro_person": "person,pro Person,pro_person",
            "pro_tag": "tag,pro Tag,pro_tag",
            "pro_person_nacht": "nacht,pro Person und Nacht,pro_person_nacht",
        }
    ),
}


def pairs(options: Sequence[str] | None) -> dict[str, str]:
    parts = [option.partition("=") for option in options or ()]
    if bad := [name for name, sign, _ in parts if not sign]:
        raise InputError(f"„{bad[0]}“ braucht die Form NAME=WERT.")
    return {name.strip(): value.strip() for name, _, value in parts}


def korrektur(options: Sequence[str] | None) -> Fields:
    given = pairs(options)
    if empty := [name for name, value in given.items() if not value]:
        raise InputError(f"{empty[0]}: Der Wert fehlt. Ein Feld leert --clear {empty[0]}.")
    if found := _RANGE.fullmatch(given.get("personen", "")):
        given |= {"personen": found[1], "personen_bis": found[2]}
    fields = _fields(given, Korrektur.model_fields)
    for name, value in fields.items():
        try:
            Korrektur.model_validate({name: value})
        except ValidationError:  # its own message would quote a regular expression
            raise InputError(f"{name}: „{value}“ ist dafür kein gültiger Wert.") from None
    return fields


def leeren(names: Sequence[str] | None) -> list[str]:
    return list(_fields(dict.fromkeys(names or (), ""), (*get_args(Leerbar), "auszuege")))


def zugang(option: str) -> Fields:
    """With an amount the name is a typed line's. A bare `unterkunft` or `bus` lets code choose."""
    name, fields = _position(option, (*_POSITION, "art", "anliegen"))
    if name.lower() in ARTEN:
        fields.setdefault("art", name.lower())
    if fields.get("betrag") is not None or fields.get("einheit"):
        fields["bezeichnung"] = name
    elif name.lower() not in ARTEN:
        fields["angebot"] = name
    return {"art": "programm"} | fields


def zuschnitte(options: Sequence[str] | None) -> dict[str, Fields]:
    edits: dict[str, Fields] = {}
    for option in options or ():
        position, fields = _position(option, (*_POSITION, "bezeichnung"))
        if not fields:
            raise InputError(f"„{option}“ ändert nichts. Die Form ist POSITION,FELD=WERT.")
        edits[position] = edits.get(position, {}) | fields
    return edits


def varianten(options: Sequence[str] | None) -> dict[str, Fields | None]:
    """Beside its dates, a variant's fields are the ids of positions."""
    found: dict[str, Fields | None] = {}
    for option in options or ():
        letter, *parts = (part.strip() for part in _PARTS.split(option))
        if (name := letter.upper()) not in _VARIANTEN:
            raise InputError(f"„{option}“: Vor den Feldern steht B oder C. A ist die Reise selbst.")
        if name in found:
            raise InputError(f"Die Variante {name} ist zweimal genannt.")
        given = {field.lower(): value for field, value in pairs(parts).items()}
        if empty := [field for field, value in given.items() if not value]:
            raise InputError(f"Variante {name}: Nach {empty[0]}= fehlt der Wert.")
        days = {field: given.pop(field) for field in list(given) if field in ("anreise", "abreise")}
        found[name] = _fields(days, days) | {"wahl": given}
    return found


def removals(names: Sequence[str] | None) -> tuple[list[str], dict[str, None]]:
    """The positions, and the variants."""
    letters = dict.fromkeys(name.upper() for name in names or () if name.upper() in _VARIANTEN)
    return [name for name in names or () if name.upper() not in letters], letters


def erledigungen(
    answer: Sequence[str] | None,
    assign: Sequence[str] | None,
    strike: Sequence[int] | None,
    reopen: Sequence[int] | None,
) -> dict[int, Fields]:
    named: list[tuple[object, Fields]] = [
        *((nr, {"antwort": text}) for nr, text in pairs(answer).items()),
        *((nr, {"position": position}) for nr, position in pairs(assign).items()),
        *((nr, {"gestrichen": True}) for nr in strike or ()),
        *((nr, {}) for nr in reopen or ()),
    ]
    found: dict[int, Fields] = {}
    for typed, fields in named:
        nr = _read("Anliegen", values.whole(0, 100_000), str(typed))
        if nr in found:
            raise InputError(f"Das Anliegen {nr} ist zweimal genannt.")
        if "" in fields.values():
            raise InputError(f"Anliegen {nr}: Nach dem = fehlt der Wert.")
        found[nr] = fields
    return found


def amounts(**typed: str | None) -> Fields:
    """With the currency that they name. As in a sheet, 1.100 is refused, not taken for 1.10."""
    found = {name: _read(name, values.money, text) for name, text in typed.items() if text}
    currencies = {each.currency for each in found.values() if each.currency}
    if unclear := [typed[name] for name, m in found.items() if m.foreign and not m.currency]:
        raise InputError(f"„{unclear[0]}“: Bitte nennen Sie die Währung mit ihrem Kürzel.")
    if len(currencies) > 1:
        raise InputError("Preis und EZ-Zuschlag brauchen dieselbe Währung, die des Tarifs.")
    return {name: each.amount for name, each in found.items()} | {
        "waehrung": next(iter(currencies), None)
    }


def _ages(typed: str) -> list[int]:
    return [values.whole(0, 25)(each, _NOTATION) for each in re.split(r"[,;\s]+", typed) if each]


def _euros(typed: str) -> Decimal:
    found = values.money(typed, _NOTATION)
    if found.foreign or found.currency not in (None, "EUR") or found.amount <= 0:
        raise ValueError(f"„{typed}“ ist kein Betrag in Euro über 0.")
    return found.amount


def _position(option: str, known: Collection[str]) -> tuple[str, Fields]:
    name, *parts = (part.strip() for part in _PARTS.split(option))
    if not name or "=" in name:
        raise InputError(f"„{option}“: Vor den Feldern steht der Name oder die Position.")
    given = pairs([part if "=" in part else "option=ja" for part in parts])
    fields = _fields({"option" if k == "optional" else k: v for k, v in given.items()}, known)
    if "option" in fields:
        fields["optional"] = bool(fields.pop("option"))
    if "tag" in fields:
        if fields.keys() & {"von", "bis"}:
            raise InputError(f"„{option}“: Bitte entweder tag, oder von und bis.")
        day: date | None = fields.pop("tag")
        fields |= {"von": day, "bis": day}
    return name, fields


def _fields(given: dict[str, str], known: Collection[str]) -> Fields:
    """An empty value is None."""
    if unknown := [name for name in given if name.lower() not in known]:
        raise InputError(
            f"Das Feld „{unknown[0]}“ gibt es hier nicht. Zur Wahl: {', '.join(known)}."
        )
    return {
        name.lower(): _read(name, _READERS.get(name.lower(), values.text), text) if text else None
        for name, text in given.items()
    }


def _read(name: str, reader: Callable[[str, values.Notation], _T], typed: str) -> _T:
    try:
        return reader(typed, _NOTATION)
    except ValueError as error:
        raise InputError(f"{name}: {error}") from None
