# ruff: noqa: F401, F811
"""The lab in real Chromium, against real processes. The fixtures are the desk's."""

from contextlib import ExitStack
from datetime import timedelta

import psutil
import pytest
from playwright.sync_api import expect

from nordlicht.lab.exercises.catalogue import EXERCISES
from tests.live import until
from tests.web.test_browser import HOTEL, SCRIPT, START, audit, browser, lab, page, press

pytestmark = pytest.mark.slow


def test_killing_the_hotel_by_its_switch_gives_nicht_bestaetigt(page, lab):
    pid = lab.file["pids"]["hotel"]
    page.get_by_role("link", name="Labor").click()
    page.locator("#hotel").get_by_role("button", name="tot").click()
    expect(page.locator("#hotel .badge")).to_have_text("tot")
    assert not psutil.pid_exists(pid)
    audit(page)

    press(page, "Beispielanfrage stellen")
    expect(page.locator(".badge", has_text="nicht bestätigt")).to_be_visible()
    expect(page.locator(".questions", has_text="nicht erreichbar").first).to_be_visible()
    audit(page)

    page.goto("/lab")
    press(page, "Alles zurücksetzen")
    expect(page.locator("#hotel .badge")).to_have_text("in Ordnung")


def test_the_picture_follows_a_fault_set_elsewhere(page, lab):
    page.goto("/lab")
    for mode, label in (("hang", "hängt"), ("ok", "in Ordnung")):
        lab.fault("bus", mode)
        expect(page.locator("#bus .badge")).to_have_text(label)


def test_an_exercise_by_keyboard_leads_to_its_evidence(page):
    page.goto("/lab/exercises/zero-price")
    page.get_by_role("radio").first.focus()
    page.keyboard.press("Space")
    audit(page)
    page.keyboard.press("Enter")
    expect(page.get_by_text("Richtig vorhergesagt")).to_be_visible()
    audit(page)
    page.get_by_role("link", name="Das rohe Ergebnis").click()
    expect(page.locator(":target")).to_contain_text("zurückgehalten, unplausibel")


def test_three_learners_do_different_exercises_at_once(browser, page, lab):
    page.get_by_role("link", name="Klasse").click()
    page.get_by_label("ein Name pro Zeile").fill("Anna\nBen\nCem")
    press(page, "Links erzeugen")
    expect(page.locator(".slips code")).to_have_count(3)
    links = page.locator(".slips code").all_inner_texts()
    page.goto("/lab/class")
    pid, holds = lab.file["pids"]["hotel"], len(lab.ledger("hotel", "hold"))
    # Each exercise wants something else of the same hotel. Cem's prediction is wrong.
    plan = [("hold-drop", 0), ("kill", 2), ("stale", 0)]

    with ExitStack() as stack:
        tabs = [stack.enter_context(browser.new_context()).new_page() for _ in plan]
        for tab, link, (name, prediction) in zip(tabs, links, plan, strict=True):
            tab.goto(link)
            tab.get_by_role("link", name=EXERCISES[name].title).click()
            tab.get_by_role("radio").nth(prediction).check()
        for tab in tabs:  # on a timer, since a click would wait for the next page
            tab.evaluate("setTimeout(() => document.querySelector('.primary').click(), 300)")

        anna, ben, cem = (tab.locator("main") for tab in tabs)
        expect(anna).to_contain_text("Richtig vorhergesagt. Einmal.")
        expect(anna).to_contain_text("angekommen: 1 Vorreservierung")
        expect(ben).to_contain_text("Richtig vorhergesagt. „nicht bestätigt“")
        expect(cem).to_contain_text("Es kam anders. Nein. Sie wird zurückgehalten")

    expect(page.locator("tbody .badge")).to_have_text(["richtig", "richtig", "falsch"])
    audit(page)
    assert until(lambda: lab.file["pids"]["hotel"] != pid) and not psutil.pid_exists(pid)
    assert len(lab.ledger("hotel", "hold")) == holds + 1
    books = lab.api.get(f"{lab.file['suppliers']['hotel']}/lab/holds").json()
    assert books[-1]["status"] == "released"


def test_twenty_tabs_of_the_lab_all_follow_a_switch(page, lab):
    tabs = [page.context.new_page() for _ in range(20)]
    for tab in tabs:
        tab.goto("/lab")

    for switch, label in (("#programm-stale", "von gestern"), ("#programm-ok", "in Ordnung")):
        tabs[-1].locator(switch).click()
        for tab in tabs:
            expect(tab.locator("#programm .badge")).to_have_text(label)


def test_script_tags_in_a_suppliers_text_stay_text_on_the_trace_page(page, lab):
    header = "Ziel;Art;Bezeichnung;Gültig von;Gültig bis;Preis;Einheit;Kontingent"
    row = f"Prag;Hotel;{SCRIPT};{START};{START + timedelta(days=9)};50;p.P./Nacht;40"
    done = lab.run("import", "tarife", "-", "--lieferant", SCRIPT, stdin=f"{header}\n{row}")
    assert done.returncode == 0, done.stderr
    run = lab.quote(f"{HOTEL.replace('Rügen', 'Prag')}\n{SCRIPT} {'lang' * 200}")

    page.goto(f"/runs/{run['id']}/trace")
    for summary in page.locator("summary").all():
        summary.click()

    raw = page.get_by_role("group", name="Rohes Ergebnis")
    expect(raw.filter(has_text=SCRIPT).first).to_be_visible()
    expect(page.locator("main script, main img")).to_have_count(0)
    audit(page)
