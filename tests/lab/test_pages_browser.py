# ruff: noqa: F401, F811
"""The lab in real Chromium, against real processes. The fixtures are the desk's."""

from contextlib import ExitStack, asynccontextmanager
from datetime import timedelta
from types import SimpleNamespace

import psutil
import pytest
from anyio import create_task_group
from anyio.from_thread import start_blocking_portal
from playwright.sync_api import expect

from nordlicht.lab.exercises.catalogue import EXERCISES
from orchestrator.desk.access import Role
from orchestrator.desk.execution import execute
from orchestrator.models import RulesModel
from orchestrator.team.rules import RULES
from orchestrator.web.app import build_pages
from tests.lab.board import open_lab
from tests.live import until
from tests.rig import open_rig
from tests.servers.test_serving import served
from tests.web.test_browser import (
    HOTEL,
    SCRIPT,
    START,
    Paced,
    audit,
    browser,
    lab,
    page,
    press,
    signed_in,
)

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


def test_an_open_trace_shows_an_approval_that_is_decided_elsewhere(page, lab):
    run = lab.quote(HOTEL, holds=True)
    page.goto(f"/runs/{run['id']}/trace")
    lab.api.post(f"/api/approvals/{run['approvals'][0]['id']}", json={"decision": "reject"})

    expect(page.locator(".timeline > li").last).to_contain_text("abgelehnt. Entschieden von lab")


@asynccontextmanager
async def lab_with_a_waiting_run(model, folder):
    """In this process, where the model can be kept from answering."""
    async with open_rig(folder, model) as rig, open_lab(rig) as lab, create_task_group() as workers:
        run = await rig.submit()
        workers.start_soon(execute, rig.desk, run.id)
        token = await rig.desk.access.create("anna", Role.ADMIN)
        pages = build_pages(rig.desk, extensions=lab.extensions)
        async with served(pages) as (url, _):
            yield SimpleNamespace(file={"api": url, "token": token}, run=run)
        workers.cancel_scope.cancel()


def test_twenty_live_tabs_in_one_browser_all_keep_up(browser, tmp_path):
    """Six of one kind would take all the browser's connections, if their streams stayed open."""
    model = Paced(RulesModel(RULES))
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(lab_with_a_waiting_run(model, tmp_path)) as desk,
        signed_in(browser, desk) as page,
    ):
        shown_in_the_end = {
            "/lab": ".exercises .badge.ok",
            f"/cases/{desk.run.case_id}": "#letter",
            f"/runs/{desk.run.id}/trace": "#letter",
        }
        tabs = {page.context.new_page(): path for path in [*shown_in_the_end] * 6 + ["/lab"]}
        for tab, path in tabs.items():
            tab.goto(path)
        page.goto("/lab/exercises/kill")
        page.get_by_role("radio").last.check()
        press(page, "Übung starten")
        expect(page.locator(".turns")).to_contain_text("anna (Sie) – Übung 1")

        for agent in RULES:
            portal.call(model.may[agent].set)

        expect(page.get_by_text("Richtig vorhergesagt")).to_be_visible()
        for tab, path in tabs.items():
            expect(tab.locator(shown_in_the_end[path])).to_be_visible()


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
