from importlib.resources import files

import pytest
from mcp import Client

from servers.buchungen.server import build
from servers.buchungen.sheet import read_buchungen, template
from servers.buchungen.store import find, open_store, save
from servers.common.errors import ERROR_KEY
from servers.sheets import SheetError

SAMPLE = (files("nordlicht.lab") / "samples" / "buchungen.csv").read_bytes()


@pytest.fixture
def engine(database_url):
    engine = open_store(database_url)
    save(engine, read_buchungen(SAMPLE))
    yield engine
    engine.dispose()


async def test_a_booking_is_found_in_any_letter_case_and_an_unknown_one_is_permanent(engine):
    async with Client(build(engine)) as client:
        found = await client.call_tool("buchung_lesen", {"nummer": "nr-2026-0412"})
        unknown = await client.call_tool("buchung_lesen", {"nummer": "NR-1"})
    assert found.structured_content["unterkunft"] == "Strandhotel Dünenkrone"
    assert found.structured_content["anreise"] == "2026-06-12"
    assert unknown.is_error
    assert unknown.meta[ERROR_KEY] == "permanent"


def test_an_import_updates_by_number_and_keeps_the_rest(engine):
    buchungen = read_buchungen(SAMPLE)
    assert save(engine, buchungen) == 0
    assert save(engine, [buchungen[0].model_copy(update={"personen": 35})]) == 1
    assert find(engine, buchungen[0].nummer).personen == 35
    assert find(engine, buchungen[1].nummer) == buchungen[1]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (b"NR-2026-0388", b"nr-2026-0412", "Zeile 3, Spalte „Nummer“: .* Zeile 2"),
        (b"NR-2026-0388", b"NR 388", "keine Buchungsnummer"),
        (b"15.06.2026", b"11.06.2026", "Zeile 2, Spalte „Abreise“"),
        (b";34;", b";0;", "Zeile 2, Spalte „Personen“"),
    ],
)
def test_bad_rows_are_refused(old, new, message):
    with pytest.raises(SheetError, match=message):
        read_buchungen(SAMPLE.replace(old, new))


def test_both_templates_read_back_alike():
    (buchung,) = read_buchungen(template(".csv"))
    assert read_buchungen(template(".xlsx")) == [buchung]
