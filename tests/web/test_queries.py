"""Doubts and open requests."""

import pytest

from orchestrator.desk.doubts import readings
from orchestrator.trip.anfrage import Anfrage, Kandidat
from tests.rig import HOTEL
from tests.web.support import enquire, stored

DOUBTFUL = f"{HOTEL} Angemeldet sind 28 Personen."
ASKING = f"{HOTEL}\nWir brauchen eine Kegelbahn.\nDie Rechnung muss an den Verein gehen."


@pytest.mark.parametrize("label", ["Stimmt so", "Übernehmen"])
async def test_a_doubt_is_marked_outlasts_other_corrections_and_one_click_settles_it(clerk, label):
    page = await (await enquire(clerk, DOUBTFUL)).press("Korrigieren", abholort="Kiel")
    assert "28 Personen" in " ".join(page.texts("mark.doubt"))
    chosen = page.html.find("button", string=label).find_parent("li").b.text
    page = await page.press(label)
    assert not page.texts("#doubts, mark.doubt")
    assert page.form("Korrigieren")[1]["personen"] == chosen


def test_what_stands_can_be_confirmed_even_if_no_candidate_names_it():
    kandidat = Kandidat(werte={"anreise": "2027-06-11", "abreise": None}, zitat="am 11.6.")
    anfrage = Anfrage(anreise="2027-06-04", abreise="2027-06-06", pruefen={"anreise": [kandidat]})
    assert [(each.label, each.current) for each in readings(anfrage)["anreise"]] == [
        ("04.06.2027 bis 06.06.2027", True),
        ("11.06.2027", False),
    ]


async def test_a_request_is_struck_answered_or_assigned_and_can_be_reopened(rig, clerk):
    page = await enquire(clerk, ASKING)
    assert page.texts("mark.request") == page.texts("#open-requests q")
    assert page.texts(".message") == [" ".join(ASKING.split())]
    ways = {
        "Streichen": ({}, "Gestrichen"),
        "Antwort in den Brief": ({"antwort": "Gern."}, "Zu Ihren Wünschen"),
        page.texts("#unterkunft h4")[0]: ({}, "Position: "),
    }
    for label, (fields, outcome) in ways.items():
        page = await page.press(label, **fields)
        assert (len(page.texts("mark.request")), outcome in page.text) == (1, True)
        page = await page.press("Wieder öffnen")
    page = await page.press("Alle 2 offenen streichen")
    assert not (await stored(rig, page)).newest.entwurf.offene_anliegen


async def test_a_request_is_priced_with_an_offer(clerk):
    picker = await (await enquire(clerk, ASKING)).follow("Bepreisen")
    page = await picker.press("Hinzufügen: Fahrt mit der Dampfbahn")
    assert "Position: Fahrt mit der Dampfbahn" in page.texts("#settled-requests li")[0]
