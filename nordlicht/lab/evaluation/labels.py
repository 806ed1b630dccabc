"""Reading a labelled set: enquiries, and perhaps replies and rate sheets beside them."""

from dataclasses import dataclass, field, replace
from datetime import date
from pathlib import Path
from typing import Annotated, Self, TypeVar

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StrictBool,
    TypeAdapter,
    ValidationError,
    model_validator,
)

from orchestrator.intake.mail import nachricht
from servers.common.errors import InputError
from servers.common.text import decode, normalise
from servers.common.wire import explain
from servers.lieferanten.schema import Tarifzeile
from servers.lieferanten.tarife.sheet import read_tarife

MAX_BYTES = 20_000_000
ENQUIRIES = "anfragen.jsonl"
VITAL = ("ziel", "anreise", "abreise", "personen")
_REPLIES = "antworten.jsonl"
_ORIGINS = "model-written.json"
_SHEETS = ("hotels", "bus", "programm")
_Line = TypeVar("_Line", bound="_Message")


class Felder(BaseModel):
    """The six fields of a reading."""

    ziel: str | None = None
    anreise: date | None = None
    abreise: date | None = None
    personen: Annotated[
        tuple[int, int] | None, BeforeValidator(lambda n: (n, n) if isinstance(n, int) else n)
    ] = None
    """The least and the most."""
    einzelzimmer: int = 0
    bus: bool | None = None


class Aendert(Felder):
    """Only what a reply changes. A misspelt key would pass for "nothing", so it is refused."""

    model_config = ConfigDict(extra="forbid")

    dazu: list[str] = []
    weg: list[str] = []


class _Message(BaseModel):
    id: str = ""
    text: str
    received: date | None = None


class Enquiry(_Message):
    erwartet: Felder
    programm: list[str] = []
    optional: list[str] = []
    umschrieben: list[str] = []
    """The rows among those two that are asked for in other words."""
    sonst: list[str] = []
    haus: list[str] = []
    """The houses that would satisfy the customer, the cheapest first."""
    fahrzeug: list[str] = []
    """The coaches, likewise."""

    @property
    def choices(self) -> dict[str, list[str]]:
        """By need, where there is a label."""
        both = {"unterkunft": self.haus, "bus": self.fahrzeug}
        return {need: names for need, names in both.items() if names}

    @property
    def reading_only(self) -> bool:
        """This form labels no requests, and labels a range of people as null."""
        return "programm" not in self.model_fields_set

    @property
    def rueckfrage(self) -> bool:
        return None in (getattr(self.erwartet, f) for f in VITAL)


class Reply(_Message):
    zu: str = Field(min_length=1)
    aendert: Aendert

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if set(self.aendert.dazu) & set(self.aendert.weg):
            raise ValueError("Dieselbe Zeile steht in „dazu“ und in „weg“")
        return self


@dataclass(frozen=True)
class LabelledSet:
    enquiries: list[Enquiry]
    replies: list[Reply] = field(default_factory=list)
    sheets: dict[str, list[Tarifzeile]] = field(default_factory=dict)
    """By supplier. Without any, the lab's stock is used."""
    model_written: bool | None = None
    """None if the set does not say."""

    @property
    def rates(self) -> list[Tarifzeile]:
        return [zeile for sheet in self.sheets.values() for zeile in sheet]

    def first(self, limit: int | None, *, replies: bool = True) -> "LabelledSet":
        enquiries = self.enquiries[:limit]
        ids = {each.id for each in enquiries}
        kept = [each for each in self.replies if replies and each.zu in ids]
        return replace(self, enquiries=enquiries, replies=kept)

    def unreachable(self) -> list[str]:
        """Labels that no run can meet. They count as missed, so their author should know."""
        rows = {(zeile.art, key(zeile.bezeichnung)) for zeile in self.rates}
        named = [(each.id, "programm", each.programm + each.optional) for each in self.enquiries]
        named += [(each.id, *choice) for each in self.enquiries for choice in each.choices.items()]
        named += [(r.id, "programm", r.aendert.dazu + r.aendert.weg) for r in self.replies]
        return [
            f"{id}: „{name}“ steht in keiner Preisliste."
            for id, art, names in named
            for name in names
            if rows and (art, key(name)) not in rows
        ] + [
            f"{each.id}: „{words}“ steht nicht wörtlich im Text."
            for each in self.enquiries
            for words in each.sonst
            if key(words) not in key(each.text)
        ]


def key(name: str) -> str:
    return " ".join(normalise(name).lower().split())


def read_set(data: bytes, path: Path) -> LabelledSet:
    """`data` holds the enquiries, and `path` is where they came from."""
    enquiries = _lines(data, Enquiry, path)
    if not enquiries:
        raise InputError(f"„{path}“ enthält keine Anfrage.")
    if str(path) == "-":
        return LabelledSet(enquiries)
    if all(each.reading_only for each in enquiries):
        return LabelledSet(enquiries, model_written=_model_written(path))
    replies, beside = [], path.with_name(_REPLIES)
    if path.name == ENQUIRIES and beside.exists():
        replies = _lines(beside.read_bytes(), Reply, beside)
    ids = [each.id for each in enquiries]
    for reply in replies:
        if (count := ids.count(reply.zu)) != 1:
            how = "mehrfach" if count else "nicht"
            raise InputError(f"{_REPLIES}, {reply.id}: Die Anfrage „{reply.zu}“ gibt es {how}.")
    return LabelledSet(enquiries, replies, _sheets(path.with_name("tarife")), _model_written(path))


def _model_written(path: Path) -> bool | None:
    if not (beside := path.with_name(_ORIGINS)).exists():
        return None
    try:
        return TypeAdapter(dict[str, StrictBool]).validate_json(beside.read_bytes()).get(path.name)
    except ValidationError as error:
        raise InputError(f"{_ORIGINS}: {explain(error)}") from None


def _lines(data: bytes, kind: type[_Line], path: Path) -> list[_Line]:
    if len(data) > MAX_BYTES:
        raise InputError(f"„{path}“ ist größer als 20 MB.")
    found = []
    for number, line in enumerate(decode(data).split("\n"), start=1):
        try:
            if line.strip():
                each = kind.model_validate_json(line)
                text = nachricht(each.text, date.min).text
                found.append(each.model_copy(update={"id": each.id or f"#{number}", "text": text}))
        except (ValidationError, InputError) as error:
            cause = explain(error) if isinstance(error, ValidationError) else error
            raise InputError(f"{path.name}, Zeile {number}: {cause}") from None
    return found


def _sheets(folder: Path) -> dict[str, list[Tarifzeile]]:
    sheets = {}
    for name in _SHEETS:
        if (path := folder / f"{name}.csv").exists():
            try:
                sheets[name] = read_tarife(path.read_bytes())
            except InputError as error:
                raise InputError(f"{path}: {error}") from None
    if folder.exists() and not sheets:
        raise InputError(f"In „{folder}“ fehlen hotels.csv, bus.csv und programm.csv.")
    return sheets
