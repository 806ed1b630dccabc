"""An OCTO supplier as it stands in `nordlicht.toml`."""

from typing import Literal

from pydantic import Field, HttpUrl, field_validator

from servers.common.wire import Wire
from servers.lieferanten.schema import Name


class OctoProdukt(Wire):
    """A product that we sell. OCTO itself knows neither destinations nor our kinds of need."""

    id: str = Field(min_length=1, max_length=150)
    ziel: Name
    art: Literal["programm", "bus"] = "programm"
    option: Name | None = None
    """The product's default option, unless given."""
    unit: Name | None = None
    """The ticket that everyone gets: the one for adults, unless given."""
    bezeichnung: Name | None = None
    ort: str = ""
    merkmale: tuple[str, ...] = ()
    drittland: bool = False


class OctoSettings(Wire):
    typ: Literal["octo"] = "octo"
    name: Name
    url: HttpUrl
    key: str = Field(pattern=r"^[A-Z_][A-Z0-9_]*$")
    """The name of the environment variable that holds the API key."""
    produkte: list[OctoProdukt] = Field(min_length=1, max_length=200)

    @field_validator("url")
    @classmethod
    def _protects_the_key(cls, url: HttpUrl) -> HttpUrl:
        if url.scheme != "https" and url.host not in ("127.0.0.1", "localhost", "[::1]"):
            raise ValueError("Die Adresse muss mit https:// beginnen")
        return url

    @field_validator("produkte")
    @classmethod
    def _distinct(cls, produkte: list[OctoProdukt]) -> list[OctoProdukt]:
        if len({(produkt.id, produkt.ziel) for produkt in produkte}) < len(produkte):
            raise ValueError("Ein Produkt steht für dasselbe Ziel doppelt in der Liste")
        return produkte
