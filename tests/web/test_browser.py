"""The desk in real Chromium, against a lab of real processes."""

import shutil
from datetime import timedelta

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from nordlicht.lab.samples import SAMPLES
from servers.common.clock import now, today
from tests.live import open_lab
from tests.support import need

pytestmark = pytest.mark.slow

START = today(now) + timedelta(days=120)
TRIP = f"vom {START:%d.%m.%Y} bis {START + timedelta(days=2):%d.%m.%Y}"
HOTEL = f"Wir möchten {TRIP} mit 20 Personen nach Rügen. Ohne Bus."
SCRIPT = "<script>alert(1)</script><img src=x onerror=alert(2)>"


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    need(chromium, "Chromium")
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture(scope="module")
def lab(browser, tmp_path_factory):
    with open_lab(tmp_path_factory.mktemp("lab")) as opened:
        yield opened


@pytest.fixture
def page(browser, lab):
    """Signed in. The test fails on any console error, script error or dialog."""
    permissions = ["clipboard-read", "clipboard-write"]
    with browser.new_context(base_url=lab.file["api"], permissions=permissions) as context:
        page, trouble = context.new_page(), []
        page.on("console", lambda line: line.type == "error" and trouble.append(line.text))
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
        sign_in(page, lab)
        yield page
    assert not trouble


def sign_in(page, lab):
    page.goto("/")
    page.get_by_label("Token").fill(lab.file["token"])
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Eingang")).to_be_visible()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()


def enquire(page, text):
    page.goto("/")
    page.get_by_label("Text der Anfrage").fill(text)
    page.get_by_role("button", name="Angebot entwerfen").dblclick()
    expect(page.locator("#letter")).to_be_visible()


def audit(page):
    """Light on a desktop and dark on a phone: nothing serious, and no sideways scrolling."""
    for width, scheme in ((360, "dark"), (1440, "light")):
        page.set_viewport_size({"width": width, "height": 900})
        page.emulate_media(color_scheme=scheme)
        # Preloading would fetch the stylesheet in a way that our policy forbids.
        found = Axe().run(page, options={"preload": False, "resultTypes": ["violations"]})
        serious = [
            v for v in found.response["violations"] if v["impact"] in ("serious", "critical")
        ]
        assert not serious, found.generate_report()
        assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_from_an_enquiry_to_an_approved_hold(page, lab):
    before = len(lab.ledger("hotel", "hold"))
    enquire(page, f"{HOTEL} Bis wann können wir kostenlos stornieren?")
    press(page, "In den Brief")
    expect(page.locator(".letter")).to_contain_text("Aus unseren Reisebedingungen")
    press(page, "Vorreservieren …")
    expect(page.locator(".approval")).to_contain_text("Freigabe offen")
    audit(page)
    page.get_by_role("button", name="Freigeben und senden").dblclick()
    expect(page.locator("#unterkunft")).to_contain_text("vorreserviert")
    page.reload()
    assert len(lab.ledger("hotel", "hold")) == before + 1
    page.get_by_role("link", name="Kopieren").click()
    expect(page.get_by_role("link", name="Kopiert")).to_be_visible()
    assert "für Sie vorreserviert bis" in page.evaluate("navigator.clipboard.readText()")
    for path in ("/", "/approvals", "/terms?q=Anzahlung"):
        page.goto(path)
        audit(page)


def test_a_question_back_and_its_correction(page):
    enquire(page, HOTEL.replace("20 Personen", "20 bis 30 Personen"))
    expect(page.get_by_role("heading", name="Rückfrage an den Kunden")).to_be_visible()
    audit(page)
    page.get_by_label("Personen").fill("24")
    page.keyboard.press("Enter")
    expect(page.locator(".letter")).to_contain_text("24 Personen")
    expect(page.locator("#unterkunft")).to_contain_text("verfügbar")


def test_a_killed_hotel_reads_nicht_bestaetigt(page, lab):
    lab.fault("hotel", "kill")
    try:
        enquire(page, HOTEL.replace("Ohne", "Mit"))
    finally:
        lab.fault("hotel", "ok")
    expect(page.locator("#unterkunft")).to_contain_text("nicht bestätigt")
    expect(page.locator(".letter")).to_contain_text("nicht bestätigt")
    audit(page)
    press(page, "Erneut prüfen")
    expect(page.locator("#unterkunft")).to_contain_text("verfügbar")


def test_a_case_updates_live_while_the_agents_work(page, lab):
    lab.fault("hotel", "hang")
    try:
        page.get_by_label("Text der Anfrage").fill(HOTEL)
        press(page, "Angebot entwerfen")
        expect(page.locator(".steps")).to_contain_text("kalkulation, Runde 1")
        page.evaluate("window.sameDocument = true")
        expect(page.locator("#letter")).to_be_visible()
        assert page.evaluate("window.sameDocument")
    finally:
        lab.fault("hotel", "ok")


def test_a_lost_answer_settles_on_the_page_without_a_second_hold(page, lab):
    before = len(lab.ledger("hotel", "hold"))
    enquire(page, HOTEL)
    press(page, "Vorreservieren …")
    lab.fault("hotel", "hold-drop")
    try:
        press(page, "Freigeben und senden")
        expect(page.locator(".approval .badge")).to_have_text("vorreserviert")
    finally:
        lab.fault("hotel", "ok")
    expect(page.locator("#unterkunft")).to_contain_text("vorreserviert")
    assert len(lab.ledger("hotel", "hold")) == before + 1


def test_script_tags_from_a_customer_and_a_supplier_stay_text(page):
    header = "Ziel;Art;Bezeichnung;Gültig von;Gültig bis;Preis;Einheit;Kontingent"
    row = f"Prag;Hotel;{SCRIPT};{START};{START + timedelta(days=9)};50;p.P./Nacht;40"
    page.goto("/rates")
    audit(page)
    page.get_by_label("Lieferant").fill(SCRIPT)
    sheet = {"name": "t.csv", "mimeType": "text/csv", "buffer": f"{header}\n{row}".encode()}
    page.get_by_label("Datei").set_input_files(sheet)
    press(page, "Vorschau zeigen")
    expect(page.get_by_role("table")).to_contain_text(SCRIPT)
    audit(page)
    press(page, "Importieren")
    expect(page.get_by_text("1 neu oder geändert")).to_be_visible()
    enquire(page, f"{HOTEL.replace('Rügen', 'Prag')}\n{SCRIPT} {'lang' * 200}")
    expect(page.locator(".message")).to_contain_text(SCRIPT)
    press(page, "Vorreservieren …")
    expect(page.locator(".approval")).to_contain_text(SCRIPT)
    expect(page.locator("main script, main img")).to_have_count(0)
    audit(page)


def test_a_dropped_file_becomes_a_case(page):
    dropped = page.evaluate_handle(
        """text => {
            const transfer = new DataTransfer();
            transfer.items.add(new File([text], "chor.txt"));
            return transfer;
        }""",
        (SAMPLES / "chor.txt").read_text("utf-8"),
    )
    page.get_by_label("Text der Anfrage").dispatch_event("drop", {"dataTransfer": dropped})
    press(page, "Angebot entwerfen")
    expect(page.get_by_role("heading", level=1)).to_contain_text("Chor Ellerbrook")
    press(page, "Abmelden")
    expect(page.get_by_label("Token")).to_be_visible()
    audit(page)


def test_the_desk_works_without_javascript(browser, lab):
    with browser.new_context(base_url=lab.file["api"], java_script_enabled=False) as context:
        page = context.new_page()
        sign_in(page, lab)
        enquire(page, HOTEL)
        expect(page.locator("#unterkunft")).to_contain_text("verfügbar")
