"""What goes over the wire to and from the `buchungen` server."""

from datetime import date

from pydantic import Field

from servers.common.wire import Wire


class Buchungsnummer(Wire):
    """Die Buchung, die gelesen werden soll."""

    nummer: str = Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9./-]{0,39}$")


class Buchung(Wire):
    """Eine frühere Reise. `kunde` und `kontakt` sind personenbezogen."""

    nummer: str
    kunde: str
    kontakt: str = ""
    ziel: str
    anreise: date
    abreise: date
    personen: int
    unterkunft: str = ""
    """Die Bezeichnung des Hauses."""
