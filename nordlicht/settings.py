"""All settings: from the environment first, then `nordlicht.toml`, then the defaults."""

import json
import tomllib
from pathlib import Path
from typing import Any

from pydantic import Field, ValidationError
from pydantic_settings import (
    BaseSettings,
    PydanticBaseSettingsSource,
    SettingsConfigDict,
    SettingsError,
)

from nordlicht.lab.control import SUPPLIERS, running_lab
from nordlicht.lab.samples import SAMPLES
from nordlicht.state import CONFIG
from orchestrator.harness import Limits
from orchestrator.trip.betrieb import Betrieb
from servers.common.errors import InputError
from servers.common.text import decode
from servers.common.wire import explain

_PATHS = (("firma", "logo"), ("bedingungen", "formblatt"), ("bedingungen", "dokumente"))


class Settings(BaseSettings, Betrieb):
    model_config = SettingsConfigDict(
        env_prefix="NORDLICHT_", env_nested_delimiter="__", env_ignore_empty=True
    )

    labor: bool = False
    """Whether the lab's suppliers and samples take part. True if there is no `nordlicht.toml`."""
    lieferanten: tuple[dict[str, Any], ...] = ()
    limits: Limits = Field(default_factory=Limits)
    database_url: str | None = Field(default=None, repr=False)
    servers: dict[str, str] = {}
    """The MCP servers' URLs. `up` sets these, as it does `suppliers` and `control`."""
    suppliers: dict[str, str] = {}
    control: str | None = None
    hosts: str = ""
    """Names, with commas between, by which an MCP server may be reached besides its own."""
    concurrency: int | None = Field(default=None, ge=1)
    """Runs that one worker executes at a time: 100, or 1 with a local model."""
    max_queued: int = Field(default=1000, ge=1)
    lapse: float = Field(default=15, gt=0)

    @classmethod
    def settings_customise_sources(
        cls, settings_cls: type[BaseSettings], *_: object, **sources: PydanticBaseSettingsSource
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        return sources["env_settings"], sources["init_settings"]

    @property
    def betrieb(self) -> Betrieb:
        return Betrieb(**{name: getattr(self, name) for name in Betrieb.model_fields})

    @property
    def lieferanten_namen(self) -> list[str]:
        """The names that live suppliers have taken."""
        configured = [str(table.get("name")) for table in self.lieferanten]
        return [*(SUPPLIERS if self.labor else ()), *configured]

    def url(self, state: Path, owner: str) -> str:
        """On SQLite each owner has its own file, so that an import never blocks a run."""
        if not self.database_url:
            from servers.common.database import sqlite_url  # a supplier does without SQLAlchemy

            return sqlite_url((state / f"{owner}.db").resolve())
        scheme, _, rest = self.database_url.partition("://")
        if not scheme.startswith("postgres"):
            raise InputError("database_url muss eine PostgreSQL-Adresse sein: postgresql://…")
        return f"postgresql+psycopg://{rest}"


def load_settings(state: Path) -> Settings:
    """The folder's settings, with the addresses of the `up` that is running in it, if any."""
    path = state / CONFIG
    values: dict[str, Any] = {"labor": True}
    if path.exists():
        values = _parse(path, decode(path.read_bytes()))
    if values.get("labor"):
        ziele = json.loads((SAMPLES / "ziele.json").read_text("utf-8"))
        own = values.get("ziele", [])
        sample = SAMPLES / "betrieb.toml"  # ours, so there is no encoding to guess
        values = _parse(sample, sample.read_text("utf-8")) | values | {"ziele": [*ziele, *own]}
    if lab := running_lab(state):
        values |= {name: lab[name] for name in ("servers", "suppliers", "control", "database_url")}
    try:
        return Settings(**values)
    except ValidationError as error:
        raise InputError(
            f"Ungültige Einstellung ({CONFIG}, NORDLICHT_*): {explain(error)}"
        ) from None
    except SettingsError as error:
        raise InputError(f"Ungültige Umgebungsvariable NORDLICHT_*: {error}") from None


def _parse(path: Path, text: str) -> dict[str, Any]:
    try:
        values = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"„{path}“ ist kein gültiges TOML: {error}") from None
    for section, name in _PATHS:
        table = values.get(section)
        if isinstance(table, dict) and isinstance(given := table.get(name), str):
            table[name] = (path.parent / given).resolve() if given else None
    return values
