from orchestrator.desk import approvals
from orchestrator.desk.settlement import settle
from tests.web.support import enquire, visit


async def opened(clerk):
    return await (await enquire(clerk)).press("Vorreservieren …")


async def test_an_approval_says_what_with_whom_at_what_cost_and_until_when(rig, clerk):
    await opened(clerk)
    angebot = (await approvals.page(rig.desk, limit=1)).items[0].angebot
    page = await visit(clerk, "/approvals")
    facts = dict(zip(page.texts(".approval dt"), page.texts(".approval dd"), strict=True))
    assert facts["Was"] == f"{angebot.bezeichnung}, Rügen"
    assert facts["Bei"] == "hotel"
    assert facts["Umfang"].startswith("34 Personen, 6 Einzelzimmer")
    betrag = f"{angebot.tarife[0].betrag:.2f}".replace(".", ",")
    assert facts["Einkauf"].startswith(f"{betrag} € pro Person und Nacht, 3 Nächte")
    assert facts["Bis"].startswith("01.01.2027, 10:00 Uhr")
    assert not await rig.ledger("hotel", "hold")


async def test_an_unknown_outcome_is_explained_and_offers_no_retry(rig, clerk):
    page = await opened(clerk)
    rig.lines["hotel"].loses_answers = True
    case = await page.press("Freigeben und senden")
    for shown in (case, await visit(clerk, "/approvals")):
        assert "Gesendet wird nicht noch einmal." in shown.text
        assert not shown.texts(".approval button")
    assert "Vorreservieren …" not in case.texts("button")
    changes = case.html.select_one(".approval")["data-live"]
    assert "data:" not in (await clerk.get(changes)).text
    rig.lines["hotel"].loses_answers = False
    await settle(rig.desk)
    assert "data:" in (await clerk.get(changes)).text
    assert (await visit(clerk, case.path)).texts(".approval .badge") == ["vorreserviert"]
    assert len(await rig.ledger("hotel", "hold")) == 1


async def test_an_approval_that_cannot_be_checked_again_stays_open(rig, clerk):
    pages = [await opened(clerk), await visit(clerk, "/approvals")]
    rig.clock.move(minutes=16)
    await rig.fault("hotel", "kill")
    for page in pages:
        refused = await page.press("Freigeben und senden")
        assert (refused.status, "Nichts wurde gesendet" in refused.text) == (424, True)
        assert "Freigeben und senden" in refused.texts("button")


async def test_holds_are_listed_by_expiry_and_follow_the_customers_answer(rig, clerk):
    earlier = await (await opened(clerk)).press("Freigeben und senden")
    rig.clock.move(hours=1)
    later = await (await opened(clerk)).press("Freigeben und senden")
    listed = (await visit(clerk, "/approvals")).html.select(".holds a")
    assert [link["href"] for link in listed] == [earlier.path, later.path]
    assert "fest buchen" in (await earlier.press("Angenommen")).text
    assert (await earlier.press("Endgültig löschen")).status == 409
    await later.press("Abgelehnt")
    page = await (await visit(clerk, "/approvals")).press("Freigeben und lösen")
    assert page.texts(".approval .badge") == ["gelöst"]
    assert [link["href"] for link in page.html.select(".holds a")] == [earlier.path]


async def test_an_amendment_shows_old_beside_new_and_its_hold_is_adjusted(clerk):
    page = await (await (await opened(clerk)).press("Freigeben und senden")).press("Angenommen")
    page = await page.press("Korrigieren", personen="32")
    assert page.texts("#amendment dt") == ["Bisher vereinbart", "Neu", "Minderpreis"]
    assert {"Das ändert sich", "Gegenüber unserer Vereinbarung"} <= set(page.texts(".letter h3"))
    for shown in (page, await visit(clerk, "/approvals")):
        assert "bisher 34 Personen, 6 Einzelzimmer neu 32 Personen" in shown.text
    page = await page.press("Freigeben und anpassen")
    assert page.texts(".approval .badge") == ["angepasst", "vorreserviert"]
    assert page.texts(".approval button") == ["Lösen vorschlagen"]
    assert "anpassen): angepasst" in (await page.follow("Ablauf ansehen")).text
    page = await (await page.press("Nachtrag annehmen")).press("Erneut prüfen")
    assert not page.texts("#amendment")
    assert "Der vereinbarte Preis bleibt" in (await page.follow("Ablauf ansehen")).text


async def test_a_declined_case_offers_no_hold(clerk):
    page = await (await enquire(clerk)).press("Abgelehnt")
    assert "Vorreservieren …" not in page.texts("button")
