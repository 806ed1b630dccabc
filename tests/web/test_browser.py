"""The desk in real Chromium, against a lab of real processes."""

import asyncio
import re
import shutil
from collections import defaultdict
from contextlib import asynccontextmanager, contextmanager
from datetime import timedelta
from fractions import Fraction
from io import BytesIO
from math import ceil
from types import SimpleNamespace

import pytest
from anyio import create_task_group
from anyio.from_thread import start_blocking_portal
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright
from pypdf import PdfReader

from nordlicht.lab.samples import SAMPLES
from orchestrator.api.app import build_api
from orchestrator.desk.access import Role
from orchestrator.desk.execution import execute
from orchestrator.web.app import build_pages, mount
from servers.common.clock import now, today
from tests.live import open_lab
from tests.rig import open_rig
from tests.servers.test_serving import served
from tests.support import need
from tests.web.test_matches import BOTH, LAVA, MUSEUM, SENF, import_eifel, sure_and_unsure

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
    with signed_in(browser, lab) as opened:
        yield opened


@contextmanager
def signed_in(browser, lab):
    """The test fails on any console error, script error or dialog."""
    permissions = ["clipboard-read", "clipboard-write"]
    with browser.new_context(base_url=lab.file["api"], permissions=permissions) as context:
        page, trouble = context.new_page(), []
        page.on("console", lambda line: is_fault(line) and trouble.append(line.text))
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
        sign_in(page, lab)
        yield page
    assert not trouble


def is_fault(line):
    return line.type == "error" and "status of 422" not in line.text  # a refused slip is none


def sign_in(page, lab):
    page.goto("/")
    page.get_by_label("Token").fill(lab.file["token"])
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Eingang")).to_be_visible()


def press(page, name):
    """A button's name may go on to say what it is about."""
    page.get_by_role("button", name=re.compile(f"^{name}($|:)")).first.click()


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
    enquire(page, f"{HOTEL} Angemeldet sind 18 Personen. Bis wann können wir stornieren?")
    expect(page.locator("#doubts")).to_be_visible()
    expect(page.locator("#requests blockquote")).to_be_visible()
    audit(page)
    press(page, "Stimmt so")
    expect(page.locator("#doubts")).to_be_hidden()
    press(page, "In den Brief")
    expect(page.locator(".letter")).to_contain_text("Aus unseren Reisebedingungen")
    press(page, "Vorreservieren …")
    expect(page.locator(".approval")).to_contain_text("Freigabe offen")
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


def saved(page, revision):
    expect(page.locator("#status").get_by_role("link", name=f"Fassung {revision}")).to_be_visible()


def selling(cost):
    """With 12 % left after margin tax, rounded up to a euro."""
    tax, margin = Fraction(19, 119), Fraction(12, 100)
    return ceil(cost * (1 - tax) / (1 - tax - margin))


def euros(amount):
    return f"{float(amount):,.2f} €".translate(str.maketrans(",.", ".,"))


def test_a_trip_of_six_positions_is_built_answered_and_accepted_at_the_right_price(page, lab):
    rates = {
        "Hotel;Haus Rebstock": "62;p.P./Nacht;18",
        "Bus;Reisebus": "800;pro Tag;",
        "Programm;Weinprobe": "13,50;pro Person;",
        "Programm;Burgführung": "120;pauschal;",
        "Programm;Schifffahrt": "17;pro Person;",
    }
    header = "Ziel;Art;Bezeichnung;Preis;Einheit;EZ-Zuschlag;Gültig von;Gültig bis;Kontingent"
    rows = [f"Saale;{a};{b};{START};{START + timedelta(9)};99" for a, b in rates.items()]
    sheet = "\n".join((header, *rows))
    assert lab.run("import", "tarife", "-", "--lieferant", "Eigen", stdin=sheet).returncode == 0
    enquire(page, f"Wir möchten {TRIP} mit 20 Personen an die Saale, mit Bus. Wir wollen kegeln.")

    page.get_by_role("link", name="+ Programm").click()
    picker = page.locator("#picker")
    picker.get_by_label("Tag").first.select_option(f"{START + timedelta(1):%d.%m.%Y}")
    for name in ("Weinprobe", "Burgführung", "Schifffahrt"):  # faster than they can be saved
        press(page, f"Hinzufügen: {name}")
    saved(page, 4)
    audit(page)
    page.get_by_role("link", name="Bepreisen").click()
    expect(picker).to_contain_text("kegeln")
    picker.get_by_role("link", name="Eigene Zeile").click()
    picker.get_by_label("Bezeichnung").fill("Kegelbahn")
    picker.get_by_label("Einkaufspreis").fill("80")
    press(page, "Zeile hinzufügen")
    expect(page.locator(".position")).to_have_count(6)
    page.get_by_text("Antwort des Kunden eintragen").click()
    page.get_by_label("Text der Antwort").fill("Wir sind jetzt 24 Personen.")
    press(page, "Antwort übernehmen")
    saved(page, 6)
    press(page, "Angenommen")
    expect(page.locator("#case header .badge", has_text="Angenommen")).to_be_visible()

    # Two nights for 24 and a driver in a single room, three days of coach, and the programme.
    cost = 2 * (24 * 62 + 62 + 18) + 3 * 800 + 24 * (Fraction(27, 2) + 17) + 120 + 80
    written = euros(24 * selling(cost / 24))
    expect(page.locator("#status strong")).to_have_text(written)
    expect(page.locator(".letter")).to_contain_text(written)

    page.get_by_label("Personen", exact=True).fill("22")
    press(page, "Korrigieren")
    expect(page.locator("#amendment")).to_contain_text(written)
    page.locator("#programm-4-more > summary").click()
    audit(page)


@pytest.fixture
def delivered(page, lab):
    """The sample sheet, moved to next year. Its coaches go everywhere, so it must not stay."""
    year = today(now).year + 1
    sheet = (SAMPLES / "wie-geliefert.csv").read_bytes().replace(b".2027", b".%d" % year)
    page.goto("/rates")
    page.get_by_label("Lieferant").fill("Kranichfeld")
    page.get_by_label("Datei").set_input_files(
        {"name": "t.csv", "mimeType": "text/csv", "buffer": sheet}
    )
    press(page, "Vorschau zeigen")
    press(page, "Importieren")
    expect(page.get_by_text("12 neu oder geändert")).to_be_visible()
    yield year
    lab.api.delete("/api/rates", params={"lieferant": "Kranichfeld"}).raise_for_status()


def mosel(people, bed, cot, coach, drivers=1, dinner=0):
    """What an adult, a child and the group pay: three nights, two children, four single rooms.

    Half board is 22 € and a single room 15 € a night, and each 21st guest is free.
    """
    charged = people - people // 21
    cost = 3 * (charged * (bed + 22) + drivers * (bed + 22 + 15)) + coach
    each = (cost + dinner * charged * Fraction("21.50")) / Fraction(people)
    adult, child = selling(each), selling(each - 3 * (bed - cot) - dinner * Fraction("10.50"))
    return adult, child, (people - 2) * adult + 2 * child + 4 * selling(3 * 15)


def pdf_text(page, label):
    """The PDF behind a link, by way of the notes that come before it."""
    page.get_by_role("link", name=label, exact=True).click()
    with page.expect_download() as download:
        page.get_by_role("link", name="So herunterladen").click()
    page.get_by_role("link", name="Zum Vorgang").click()
    pages = PdfReader(BytesIO(download.value.path().read_bytes())).pages
    return " ".join(" ".join(each.extract_text() for each in pages).split())


def test_from_a_delivered_sheet_through_variants_and_an_amendment_to_the_confirmation(
    page, delivered
):
    by_km = 1200 * Fraction("2.35")
    a = mosel(34, 61, Fraction("30.50"), by_km)
    b = mosel(34, 52, 26, by_km)
    c = mosel(34, 61, Fraction("30.50"), 2 * 4 * 640, drivers=2)
    amended = mosel(36, 52, 26, by_km, dinner=1)
    options = selling(33 * Fraction("21.50") / 34), selling(Fraction(300, 34))
    picker, total = page.locator("#picker"), page.locator("#status strong")

    enquire(
        page,
        f"Wir möchten vom 11. bis 14. Juni {delivered} mit 34 Personen an die Mosel, mit Bus, "
        "4 Einzelzimmer, Halbpension. Das Spießbratenessen bitte als Option.",
    )
    page.locator("#bus-more > summary").click()
    press(page, "Wählen: Reisebus 49 Plätze Fa. Kranichfeld-Touren")
    expect(page.locator("#status")).to_contain_text("Teilpreis")
    page.get_by_label("Strecke in km").fill("1.200")
    press(page, "Strecke speichern")
    page.get_by_label("Alter der Kinder").fill("8, 10")
    page.get_by_text("Kunde und Empfänger").click()
    page.get_by_label("Anschrift").fill("Am Turnplatz 3\n22765 Hamburg")
    press(page, "Korrigieren")
    saved(page, 4)
    page.get_by_role("link", name="+ Eigene Zeile").click()
    picker.get_by_label("Bezeichnung").fill("Weinprobe")
    picker.get_by_label("Einkaufspreis").fill("300")
    picker.get_by_label("Als Option").check()
    press(page, "Zeile hinzufügen")
    saved(page, 5)
    figures = a[0], selling(3 * 15), a[1], a[2]
    expect(page.locator("#costing dd")).to_have_text([euros(each) for each in figures])
    expect(page.locator(".scope")).to_contain_text([f"Verkauf {euros(each)}" for each in options])

    page.get_by_role("link", name="+ Variante").click()
    picker.get_by_label("Anreise").fill(f"16.4.{delivered}")
    press(page, "Variante speichern")
    saved(page, 6)
    page.get_by_role("link", name="+ Variante").click()
    picker.get_by_label("Statt „Reisebus").select_option(index=1)
    press(page, "Variante speichern")
    expect(page.locator(".variant strong")).to_have_text([euros(each[2]) for each in (a, b, c)])
    page.get_by_text("Im Einzelnen vergleichen").click()
    audit(page)
    offer = pdf_text(page, "PDF")
    assert all(euros(each) in offer for each in (*a, *b, *c, *options))

    press(page, "Annehmen: Variante B")
    saved(page, 8)
    expect(total).to_have_text(euros(b[2]))
    page.locator("#programm-more > summary").click()
    page.locator("#programm-scope").get_by_label("Als Option").uncheck()
    page.locator("#programm-scope").get_by_role("button").click()
    page.get_by_label("Personen", exact=True).fill("36")
    press(page, "Korrigieren")
    sums = b[2], amended[2], amended[2] - b[2]
    expect(page.locator("#amendment dd")).to_have_text([euros(each) for each in sums])
    press(page, "Nachtrag annehmen")
    expect(page.locator("#amendment")).to_be_hidden()

    expect(page.locator("#orders")).to_contain_text("Bestellung: Kranichfeld")
    for art in ("unterkunft", "bus", "programm"):
        position = page.locator(f"#{art}")
        press(position, "Vorreservieren …")
        press(position, "Freigeben und senden")
        expect(position.locator(".badge")).to_have_text(["vorreserviert"])
        position.get_by_text("Feste Buchung eintragen").click()
        position.get_by_label("Referenz").fill(f"K-{art}")
        press(position, "Fest gebucht")
        expect(position.locator(".badge")).to_have_text(["fest gebucht"])
    expect(page.locator("#tasks, #orders")).to_have_count(0)
    expect(total).to_have_text(euros(amended[2]))

    confirmation, deposit = pdf_text(page, "Reisebestätigung (PDF)"), Fraction(b[2], 5)
    assert all(euros(each) in confirmation for each in (*amended, deposit, amended[2] - deposit))
    assert euros(a[2]) not in confirmation
    assert "Am Turnplatz 3" in confirmation
    assert confirmation.count("für Sie fest gebucht") == 3
    page.get_by_role("link", name="Fällig").click()
    expect(page.locator(".due li", has_text="Mosel")).to_contain_text(["Letzter Tag"])
    audit(page)


def test_saving_one_part_keeps_what_is_typed_and_open_in_another_and_the_place(page, lab):
    enquire(page, HOTEL)
    page.get_by_text("Text bearbeiten").click()
    schluss, marge = page.get_by_label("Schluss"), page.get_by_label("Zielmarge")
    schluss.fill("Bis bald")
    marge.fill("90")
    page.evaluate("scrollTo(0, 350)")
    marge.press("Enter")
    expect(page.locator("#margin [role=alert]")).to_be_in_viewport()
    expect(marge).to_have_value("90")

    marge.fill("15")
    place = page.locator("#costing").bounding_box()["y"]
    marge.press("Enter")
    saved(page, 2)
    expect(marge).to_be_focused()
    assert page.locator("#costing").bounding_box()["y"] == pytest.approx(place, abs=1)
    assert page.evaluate("scrollY") > 300

    lab.fault("hotel", "hang")
    try:
        press(page, "Erneut prüfen")
        expect(page.locator("#status progress")).to_be_visible()
        schluss.press("End")
        page.keyboard.type(" am")
        saved(page, 3)
    finally:
        lab.fault("hotel", "ok")
    page.keyboard.type(" Meer")
    expect(schluss).to_have_value("Bis bald am Meer")


def test_a_question_back_and_its_correction(page):
    enquire(page, HOTEL.replace(" mit 20 Personen", ""))
    expect(page.get_by_role("heading", name="Rückfrage an den Kunden")).to_be_visible()
    audit(page)
    page.get_by_label("Personen", exact=True).fill("24")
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
        page.get_by_role("link", name="+ Programm").click()
        press(page, "Hinzufügen")
        expect(page.locator("#programm")).to_contain_text("verfügbar")


class Paced:
    """A model that answers for an agent only once the test lets it."""

    def __init__(self, model):
        self.model, self.may = model, defaultdict(asyncio.Event)

    def __getattr__(self, name):
        return getattr(self.model, name)

    async def complete(self, request):
        await self.may[request.agent].wait()
        return await self.model.complete(request)


@asynccontextmanager
async def desk_with(model, folder):
    """In this process, since a scripted model cannot sit in the lab."""
    async with open_rig(folder, model) as rig, create_task_group() as workers:

        async def enqueue(run_id):
            workers.start_soon(execute, rig.desk, run_id)

        import_eifel(rig)
        rig.use(enqueue=enqueue)
        token = await rig.desk.access.create("anna", Role.ADMIN)
        async with served(mount(build_api(rig.desk), build_pages(rig.desk))) as (url, _):
            yield SimpleNamespace(file={"api": url, "token": token})
        workers.cancel_scope.cancel()


def test_a_clerk_watches_the_model_work_then_confirms_and_takes_its_matches(browser, tmp_path):
    model = Paced(sure_and_unsure())
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(desk_with(model, tmp_path)) as desk,
        signed_in(browser, desk) as page,
    ):
        page.get_by_label("Text der Anfrage").fill(BOTH)
        press(page, "Angebot entwerfen")
        running, so_far = page.locator(".steps [aria-current]"), page.locator("#so-far")
        expect(so_far).to_contain_text(re.compile(f"Eifel.*34.*Offene Anliegen.*{LAVA}", re.DOTALL))
        expect(running).to_contain_text("Anliegen zuordnen")
        expect(running.locator(".since")).to_have_text(re.compile("seit [1-9]"))

        portal.call(model.may["kalkulation"].set)
        expect(running).to_contain_text("Brief formulieren")
        expect(so_far).to_contain_text(f"{MUSEUM} vom Modell zugeordnet")
        audit(page)
        portal.call(model.may["texter"].set)
        expect(running).to_contain_text("Entwurf prüfen")
        expect(page.locator("#letter")).to_be_hidden()

        portal.call(model.may["pruefer"].set)
        expect(page.locator("#programm .match")).to_contain_text(LAVA)
        audit(page)
        press(page, "Passt")
        press(page, f"Übernehmen: {SENF}")  # faster than the first can be saved
        saved(page, 3)
        expect(page.locator(".match")).to_have_count(0)
        expect(page.locator(".letter")).to_contain_text(re.compile(f"{MUSEUM}.*{SENF}", re.DOTALL))
