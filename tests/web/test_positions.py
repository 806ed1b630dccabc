from datetime import date

from tests.web.support import enquire, stored, visit

SCHIFF, BAHN = "Schifffahrt zur Kreideküste", "Fahrt mit der Dampfbahn"


async def add(page, name, **fields):
    return await (await page.follow("+ Programm")).press(f"Hinzufügen: {name}", **fields)


async def add_line(page, **fields):
    line = {"bezeichnung": "Kegelbahn", "betrag": "80"} | fields
    return await (await page.follow("+ Eigene Zeile")).press("Zeile hinzufügen", **line)


async def test_suppliers_are_read_only_when_their_offers_are_asked_for(rig, clerk):
    page = await enquire(clerk)
    await (await visit(clerk, page.path)).follow("+ Eigene Zeile")
    assert not await rig.ledger("programm")
    assert SCHIFF in (await page.follow("+ Programm")).texts(".offers b")
    await rig.fault("programm", "kill")
    assert "ließen sich nicht lesen" in (await page.follow("+ Programm")).text


async def test_the_programme_is_added_dated_swapped_and_removed(clerk):
    page = await add(await add(await enquire(clerk), SCHIFF), BAHN, von="13.06.2027")
    assert page.texts(".group")[1:] == ["Sonntag, 13. Juni 2027", "Programm, noch ohne Tag"]
    page = await page.press("Sa 12.6.")
    assert page.texts(".position h4")[1:] == [SCHIFF, BAHN]
    picker = await page.within("#programm-2").follow("Tauschen …")
    page = await picker.press("Wählen: Eintritt Jagdschloss Granitz")
    page = await page.press(f"Entfernen: {SCHIFF}")
    assert page.texts(".group")[1:] == ["Sonntag, 13. Juni 2027"]
    assert page.texts(".position h4")[1:] == ["Eintritt Jagdschloss Granitz"]


async def test_options_and_part_groups_have_prices_of_their_own(clerk):
    page = await add(await add(await enquire(clerk), SCHIFF, optional="ja"), BAHN, personen="10")
    assert page.texts("#programm .scope")[0].startswith("Option Verkauf")
    assert page.texts("#programm-2 .scope")[0].startswith("für 10 Personen · Verkauf")
    assert "Auf Wunsch zubuchbar" in page.texts(".letter h3")
    page = await page.within("#unterkunft").press("Entfernen")
    assert page.texts("#costing dt") == ["Endbetrag"]
    page = await page.within("#programm-2").press("Position speichern", optional="ja", personen="")
    assert page.texts("#status strong") == ["Kein Preis"]


async def test_a_second_house_at_another_destination_takes_its_nights(rig, clerk):
    picker = await (await (await enquire(clerk)).follow("+ Unterkunft")).follow("Lübeck")
    refused = await picker.press("Hinzufügen", optional="nein")
    assert "zwei Häuser" in refused.texts("form [role=alert]")[0]
    page = await refused.press("Hinzufügen", von="13.06.2027")
    page = await page.within("#unterkunft").press("Position speichern", von="11.06.2027")
    positionen = (await stored(rig, page)).newest.entwurf.positionen
    assert [(each.bedarf.ziel, each.bedarf.abreise) for each in positionen] == [
        ("Rügen", date(2027, 6, 13)),
        ("Lübeck", date(2027, 6, 14)),
    ]


async def test_a_choice_is_kept_until_it_is_handed_back(clerk):
    page = await (await enquire(clerk)).press("Wählen")
    assert "von Hand gewählt, bleibt" in page.text
    assert "vom Code gewählt" in (await page.press("Den Code wählen lassen")).text


async def test_a_typed_line_is_edited_asked_for_and_confirmed_but_never_held(clerk):
    page = await enquire(clerk)
    for slip in ("viel", "1500 CZK", "1500 Kronen", "15 %"):
        refused = await add_line(page, betrag=slip)
        assert (refused.status, refused.form("Zeile hinzufügen")[1]["betrag"]) == (422, slip)
    line = (await add_line(page)).within("#programm")
    assert line.texts(".badge") == ["nicht bestätigt"]
    line = (await line.press("Position speichern", betrag="95,50")).within("#programm")
    assert line.texts(".rates") == ["95,50 € pauschal"]
    mail = await line.follow("Anfrage an den Lieferanten (.eml)")
    assert "Kegelbahn" in mail.response.text
    page = await line.press("Zusage eintragen", preis="90", option_bis="01.03.2027")
    assert page.texts("#programm .badge") == ["verfügbar"]
    assert "Vorreservieren …" not in page.texts("#programm button")
