"""What the server asks of a supplier, whatever its kind."""

from collections.abc import Collection, Sequence
from typing import Protocol, runtime_checkable

from servers.common.errors import ErrorClass, ToolError
from servers.lieferanten.schema import Angebot, Art, Bedarf, Grund, Reservierung, Vorreservierung

_MESSAGES: dict[Grund, str] = {
    "nicht_erreichbar": "Der Lieferant ist nicht erreichbar.",
    "zeit": "Der Lieferant hat nicht rechtzeitig geantwortet.",
    "abgelehnt": "Der Lieferant hat die Anfrage abgelehnt.",
    "unlesbar": "Die Antwort des Lieferanten ist unlesbar.",
    "zu_gross": "Die Antwort des Lieferanten ist zu groß.",
}


class SupplierError(ToolError):
    """A supplier gave no usable answer.

    From a change, `TRANSIENT` promises that nothing was sent and `PERMANENT` that the supplier
    refused. The server takes any other failure of a change as an unknown outcome.
    """

    def __init__(self, error: ErrorClass, grund: Grund, http_status: int | None = None) -> None:
        message = _MESSAGES[grund]
        if http_status:
            message = f"Der Lieferant antwortet mit dem Fehler {http_status}."
        elif (error, grund) == (ErrorClass.UNKNOWN, "nicht_erreichbar"):
            message = "Die Verbindung zum Lieferanten brach ab, bevor eine Antwort kam."
        super().__init__(error, message)
        self.grund = grund
        self.http_status = http_status


class Adapter(Protocol):
    """One supplier. It never retries, and fails with `SupplierError`. The server keeps the time.

    `schluessel` is the id of the approval for a hold, 32 hex digits, and its idempotency key.
    """

    @property
    def name(self) -> str: ...

    @property
    def arten(self) -> Collection[Art]: ...

    async def read(self, bedarf: Bedarf) -> list[Angebot]:
        """The offers as the supplier reports them, sold out ones included."""

    async def hold(self, schluessel: str, vorreservierung: Vorreservierung) -> Reservierung:
        """Ask for the hold, once."""

    async def lookup(self, schluessel: str) -> Reservierung:
        """The supplier's record. `not_found` only if the supplier itself says so."""

    async def release(self, schluessel: str) -> Reservierung:
        """Give the hold back, once."""


@runtime_checkable
class Adjustable(Protocol):
    """An adapter whose supplier can alter a hold. The server marks its offers `anpassbar`."""

    async def adjust(self, schluessel: str, bedarf: Bedarf, anpassung: str) -> Reservierung:
        """Move a live hold to this need, once and atomically, with its offer, key and expiry.

        `anpassung` is the id of this approval, which the record shows from then on.
        After the answer `refused`, the hold is as it was.
        """


@runtime_checkable
class Capped(Protocol):
    """An adapter whose `read` leaves offers out when there are too many."""

    async def read_named(self, bedarf: Bedarf, ids: Sequence[str]) -> list[Angebot]:
        """Those of these offers that it has for the need."""
