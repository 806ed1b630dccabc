"""Suppliers' answers, the mails to them, and what is due."""

from email import message_from_bytes, policy

from tests.desk.support import EIFEL, RATES, import_rates
from tests.web.support import enquire, stored, visit


async def mail(page, label):
    response = (await (await page.follow(label)).follow("So herunterladen")).response
    return message_from_bytes(response.content, policy=policy.default).get_body().get_content()


async def test_an_answer_is_recorded_corrected_and_withdrawn(rig, clerk):
    import_rates(rig, "Wirt", RATES["haeuser"][0].replace(";100;", ";;"))
    page = await enquire(clerk, EIFEL.replace("Mit Bus", "Ohne Bus"))
    refused = await page.press("Zusage eintragen", preis="1500 CZK", option_bis="1.2.2027")
    assert "andere Währung" in refused.texts("#unterkunft-answer [role=alert]")[0]
    assert len((await stored(rig, page)).runs) == 1

    page = await refused.press("Zusage eintragen", preis="48 €")
    page = await page.press("Zusage eintragen", preis="47")
    assert page.texts(".rates")[0].startswith("47,00 €")
    assert page.texts(".answer") == ["Option bis 01.02.2027, 23:59 Uhr"]
    assert "Option für „Hotel Maarblick“" in (await page.follow("Fällig")).text
    page = await page.press("Zusage zurücknehmen")
    assert page.texts("#unterkunft .badge") == ["nicht bestätigt"]
    assert "Nichts ist fällig" in (await page.follow("Fällig")).text


async def test_from_the_order_over_a_change_to_the_cancellation(clerk):
    page = await (await enquire(clerk)).press("Angenommen")
    assert "bestellen wir verbindlich" in await mail(page, "Bestellung: hotel")
    assert (await page.follow("Zimmerliste (.xlsx)")).response.content.startswith(b"PK")
    assert (await page.press("Fest gebucht", referenz=" ")).status == 422
    page = await (await page.press("Fest gebucht", referenz="R-1")).press(
        "Fest gebucht", referenz="R-17"
    )
    assert page.texts("#unterkunft .badge, .answer") == ["fest gebucht", "Referenz R-17"]
    assert not page.html.select("#tasks, #orders")

    page = await page.press("Korrigieren", personen="40")
    assert "R-17" in await mail(page, "Änderung: hotel")
    page = await page.press("Abgelehnt")
    assert "R-17 stornieren" in page.texts("#tasks")[0]
    assert "R-17" in await mail(page, "Stornierung: hotel")
    page = await page.press("Storno vermerken")
    assert not page.html.select("#tasks, #bookings")


async def test_no_note_speaks_of_a_hold_that_is_gone(rig, clerk):
    page = await (await enquire(clerk)).press("Vorreservieren …")
    page = await (await page.press("Freigeben und senden")).press("Wählen")
    assert "lösen" in page.texts("#tasks")[0]
    await page.press("Freigeben und lösen")
    page = await visit(clerk, page.path)
    assert "vorreserviert" in " ".join((await stored(rig, page)).newest.entwurf.hinweise)
    assert "vorreserviert" not in " ".join(page.texts("#notes, #handling"))


async def test_an_outdated_page_cannot_accept_a_draft_that_it_does_not_show(rig, clerk):
    outdated = await enquire(clerk)
    await outdated.press("Neu rechnen", marge="20")

    assert (await outdated.press("Angenommen")).status == 409
    assert (await stored(rig, outdated)).status == "open"
