"""Keeping the stored rates."""

import io
from contextlib import closing
from decimal import Decimal

import pytest
from openpyxl import load_workbook

from nordlicht.lab.samples import SAMPLES
from servers.common.errors import InputError
from servers.lieferanten.schema import Auftrag, Auswahl, Preisliste
from servers.lieferanten.tarife.bestand import Bestand
from tests.servers.test_tarife import bedarf, hold, offers, prices, status, zeile
from tests.support import Clock

MOLDAU = Auswahl(lieferant="Moldau")
KURSE = {"CZK": Decimal("0.04")}


@pytest.fixture
def bestand(tmp_path):
    with closing(Bestand(f"sqlite:///{tmp_path / 'test.db'}", Clock())) as bestand:
        yield bestand


def take(bestand, *zeilen, lieferant="Moldau", **auftrag):
    return bestand.listen.importieren(lieferant, Preisliste(zeilen), Auftrag(**auftrag), KURSE)


def stored(bestand, **auswahl):
    return bestand.listen.suchen(Auswahl(**auswahl)).items


def correct(bestand, index=0, **zellen):
    return bestand.listen.korrigieren(stored(bestand)[index].id, zellen, Auftrag(), KURSE)


async def statuses(bestand, **changes):
    found = [await adapter.read(bedarf(**changes)) for adapter in await bestand.adapters()]
    return {angebot.lieferant: angebot.status for each in found for angebot in each}


@pytest.mark.parametrize(
    ("changes", "warnung"),
    [
        ({"preis": 69}, None),
        ({"preis": 108}, "von 54,00 € auf 108,00 € gestiegen"),
        ({"preis": Decimal("0.01")}, "gefallen"),
        ({"preis": 54, "einheit": "pro_person"}, "jetzt 54,00 € pro Person statt"),
        ({"preis": 54, "ez_zuschlag": 1500}, "EZ-Zuschlag"),
        ({"preis": 99999, "bezeichnung": "Neu"}, "weit über"),
        ({"preis": 54, "bezeichnung": "Neu", "waehrung": "CZK"}, "weit unter"),
        ({"preis": 1500, "bezeichnung": "Neu", "waehrung": "CZK"}, None),
    ],
)
def test_an_odd_price_waits_for_a_confirmation(bestand, changes, warnung):
    take(bestand, zeile(preis=54))
    bericht = take(bestand, zeile(**changes), speichern="bestaetigt")
    assert bericht.gespeichert == (warnung is None)
    assert warnung is None or warnung in bericht.vergleiche[0].warnung


async def test_a_warning_stays_until_the_price_is_confirmed_or_put_right(bestand):
    async def warns(preis, kontingent=50, **auftrag):
        take(bestand, zeile(preis=preis, kontingent=kontingent), **auftrag)
        return (await offers(bestand))[0].warnung is not None

    assert [await warns(p) for p in (54, 154, 154, 155, 56)] == [False, True, True, True, False]
    assert await warns(900)
    assert not await warns(900, preise=True)
    assert not await warns(900, kontingent=45)
    assert await warns(20)
    assert bestand.listen.uebersicht({})[0].offen == bestand.listen.bestaetigen(MOLDAU) == 1
    assert (bestand.listen.uebersicht({})[0].offen, await warns(20)) == (0, False)


def test_unused_columns_and_currencies_without_a_rate_are_named(bestand):
    sheet = "Ziel;Art;Name;von;bis;Preis;Einheit;Provision;Kurtaxe inkl.\n"
    liste = bestand.listen.lesen(f"{sheet}Oslo;Hotel;A;1.5.27;2.5.27;900 NOK;p.P.;8;ja".encode())
    kurs, spalten = bestand.listen.importieren("Fjord", liste, Auftrag(), KURSE).hinweise
    assert "NOK" in kurs
    assert "„Provision“, „Kurtaxe inkl.“" in spalten


@pytest.mark.parametrize(
    "name", ["Moldau Reisen GmbH", "moldau-reisen", "Fa. MOLDAU REISEN s.r.o."]
)
def test_a_second_spelling_is_the_same_supplier(bestand, name):
    take(bestand, zeile(), lieferant="Moldau Reisen")
    assert take(bestand, zeile(), lieferant=name).geaendert == 0
    assert bestand.lieferanten() == ["Moldau Reisen"]


async def test_the_same_house_under_another_name_has_no_allotment_until_confirmed(bestand):
    take(bestand, zeile(ort="Altstadt"))
    for _ in range(2):
        assert take(bestand, zeile(), lieferant="Modlau").doppelt == {"Moldau": 1}
        assert not take(bestand, zeile(ort="Altstadt", preis=51)).doppelt
    assert await statuses(bestand) == {"Moldau": "frei", "Modlau": "auf_anfrage"}
    take(bestand, zeile(), lieferant="Modlau", kontingent=True)
    assert not take(bestand, zeile(preis=52), lieferant="Modlau").doppelt
    assert await statuses(bestand) == {"Moldau": "frei", "Modlau": "frei"}


def test_two_firms_may_each_have_a_coach_of_one_name(bestand):
    bus = zeile(art="bus", einheit="pro_tag", preis=800, bezeichnung="Reisebus")
    names = ("Kranichfeld", "Elbe Touren", "Kranichfelt")
    assert [bool(take(bestand, bus, lieferant=n).doppelt) for n in names] == [False, False, True]


async def test_two_houses_of_one_name_stay_two_and_keep_their_holds(bestand):
    zell, cochem = zeile(ort="Zell"), zeile(ort="Cochem", preis=60)
    take(bestand, zeile())
    await hold(bestand, "a")
    take(bestand, zell)
    assert "zweites Angebot" in take(bestand, cochem).hinweise[0]
    with pytest.raises(InputError, match="Cochem und Zell"):
        take(bestand, zeile())
    sheet = bestand.listen.exportieren(MOLDAU, ".csv")
    bestand.listen.loeschen(MOLDAU)
    assert not take(bestand, *reversed(bestand.lesen(sheet))).hinweise
    assert {r.zeile.ort: r.gehalten for r in stored(bestand)} == {"Zell": 30, "Cochem": 0}


async def test_rates_are_found_lowered_renamed_and_deleted_and_no_hold_is_lost(database_url):
    with closing(Bestand(database_url, Clock())) as bestand:
        take(bestand, zeile(1, 15), zeile(16, 31), zeile(ziel="Wien", bezeichnung="Stříbrný Löwe"))
        await hold(bestand, "a")
        await hold(bestand, "b", 12, 17, fall="verein", personen=15)
        assert [rate.gehalten for rate in stored(bestand)] == [45, 15, 0]
        found = [len(stored(bestand, suche=s)) for s in ("stribrny LOEWE", "moldau prag", "%")]
        assert found == [1, 2, 0]
        assert bestand.listen.suchen(Auswahl(), 2, 2).total == 3
        assert bestand.listen.uebersicht({})[0].zeilen == 3

        assert "überbucht" in correct(bestand, Kontingent="40").hinweise[0]
        assert "überbucht" in (await offers(bestand))[0].warnung
        correct(bestand, bezeichnung="Hotel am Fluss", preis="55,50", von="5.5.2027")
        assert {r.zeile.bezeichnung for r in stored(bestand, suche="prag")} == {"Hotel am Fluss"}
        assert await prices(bestand) == [(3, Decimal("55.50"))]
        assert await offers(bestand, 2, 4) == []
        take(bestand, zeile())
        assert [rate.gehalten for rate in stored(bestand)] == [45, 0]

        loeschung = bestand.listen.loeschen(MOLDAU)
        assert (loeschung.zeilen, len(loeschung.hinweise)) == (2, 1)
        assert (bestand.ziele(), bestand.listen.uebersicht({})) == ({}, [])
        assert (await (await bestand.adapters())[0].lookup("a")).status == "held"
        assert take(bestand, zeile(), lieferant="Elbe", speichern="nie").doppelt
        take(bestand, zeile())
        assert await status(bestand, fall="schule") == "ausgebucht"


@pytest.mark.parametrize(
    ("zellen", "cause"),
    [
        ({"preis": "teuer"}, "Preis: „teuer“"),
        ({"bis": "20.5.2027"}, "überschneidet"),
        ({"bezeichnung": "zweites haus"}, "schon"),
        ({"art": "Bus"}, "Art"),
        ({"farbe": "rot"}, "Möglich sind"),
        ({"ziel": "Summe", "art": "", "bezeichnung": "", "einheit": "", "waehrung": ""}, "."),
        ({"ort": "a\0b"}, "."),
    ],
)
def test_a_bad_correction_changes_nothing(bestand, zellen, cause):
    take(bestand, zeile(1, 15), zeile(16, 31), zeile(bezeichnung="Zweites Haus"))
    before = stored(bestand)
    with pytest.raises(InputError, match=cause):
        correct(bestand, **zellen)
    assert stored(bestand) == before


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_an_export_imports_again_unchanged_and_its_text_stays_text(bestand, suffix):
    names = ("=1+1", "'=2", "@A1", "007", "#N/A", 'Haus "A"; B')
    odd = [zeile(bezeichnung=n, kontingent=0, kinderpreis=0, beschreibung="x" * 900) for n in names]
    take(bestand, *odd, *bestand.lesen((SAMPLES / "wie-geliefert.csv").read_bytes()))
    sheet = bestand.listen.exportieren(MOLDAU, suffix)
    again = bestand.listen.importieren("Moldau", bestand.listen.lesen(sheet), Auftrag(), {})
    assert (again.gelesen, again.geaendert, again.preise, again.hinweise) == (18, 0, 0, [])
    if suffix == ".csv":
        assert b";=" not in sheet
    else:
        cells = [cell for row in load_workbook(io.BytesIO(sheet)).active for cell in row]
        assert not {cell.data_type for cell in cells} & {"f", "e"}
