import json
from dataclasses import replace

import pytest

from orchestrator.desk import cases
from orchestrator.harness import Reply
from orchestrator.trip.anfrage import Anfrage, Beleg
from orchestrator.trip.entwurf import Entwurf
from orchestrator.trip.plan import Anliegen, Plan
from orchestrator.web.evidence import marked
from tests.rig import HOTEL, Scripted
from tests.web.support import enquire, execute_at_once, signed_in, stored, visit

VAGUE = "Wir möchten vom 11. bis 14. Juni nach Rügen. Wir sind 1500 Personen. Ohne Bus."


async def test_a_case_shows_evidence_positions_costing_and_letter(rig, clerk):
    page = await enquire(clerk)
    entwurf = (await stored(rig, page)).newest.entwurf
    assert "34" in page.html.select_one("mark[data-field=Personen]").text
    assert page.texts(".message") == [HOTEL]
    assert page.texts("#unterkunft .badge") == ["verfügbar"]
    assert f"{entwurf.preis.pro_person:.2f} €".replace(".", ",") in page.texts(".figures dd")
    assert entwurf.wortlaut.einleitung in page.html.select_one(".letter").text
    rig.clock.move(minutes=16)
    page = await visit(clerk, page.path)
    assert page.texts("#unterkunft .badge") == ["veraltet"]
    assert (await page.press("Erneut prüfen")).texts("#unterkunft .badge") == ["verfügbar"]


def test_overlapping_evidence_is_marked_once_and_loses_no_text():
    spans = [("anreise", 0, 4, 12), ("abreise", 0, 8, 20), ("ziel", 1, 0, 3)]
    belege = [Beleg(feld=f, nachricht=n, start=start, end=end) for f, n, start, end in spans]
    anliegen = Anliegen(nr=1, nachricht=0, start=16, end=27, zitat="Juni kegeln")
    entwurf = Entwurf(plan=Plan(anfrage=Anfrage(belege=belege), anliegen=[anliegen]))
    passages = marked("Vom 11. bis 14. Juni kegeln.", 0, entwurf)
    assert [(each.anliegen, *piece) for each in passages for piece in each.pieces if piece[0]] == [
        ([], "Vom ", []),
        ([], "11. bis 14. ", ["Anreise", "Abreise"]),
        ([1], "Juni", ["Abreise"]),
        ([1], " kegeln", []),
        ([], ".", []),
    ]


def test_a_mail_programs_line_breaks_are_joined_and_the_writers_are_kept():
    line = "wort " * 13 + "wort"
    text = f"{line}\nund weiter.\n{line}.\nGruß\nJan"
    assert next(marked(text, 0, None)).pieces[0][0] == text.replace("\n", " ", 1)


async def test_a_double_click_sends_nothing_twice_and_lands_on_the_case(rig, clerk):
    async def twice(page, label, **fields):
        first, second = [await page.press(label, **fields) for _ in range(2)]
        assert (second.status, second.path) == (200, first.path)
        return second

    page = await twice(await visit(clerk, "/"), "Angebot entwerfen", text=HOTEL)
    page = await twice(page, "Neu rechnen", marge="15")
    page = await twice(page, "Antwort übernehmen", text="Wir sind jetzt 30 Personen.")
    for label in ("Vorreservieren …", "Freigeben und senden", "Lösen vorschlagen"):
        page = await twice(page, label)
    page = await twice(page, "Freigeben und lösen")
    assert len((await cases.page(rig.desk, limit=9)).items) == 1
    assert len((await stored(rig, page)).runs) == 3
    assert [len(await rig.ledger("hotel", op)) for op in ("hold", "release")] == [1, 1]
    assert "Noch kein Vorgang" in (await twice(page, "Endgültig löschen")).text


async def test_the_same_form_with_another_text_is_another_case(clerk):
    inbox = await visit(clerk, "/")
    first, second = [await inbox.press("Angebot entwerfen", text=text) for text in (HOTEL, VAGUE)]
    assert first.path != second.path


@pytest.mark.parametrize(
    ("label", "fields", "cause"),
    [
        ("Korrigieren", {"anreise": "31.02.2027", "ziel": "Sylt"}, "Anreise: „31.02.2027“ ist"),
        ("Korrigieren", {"buchung": "A B"}, "Frühere Buchung: Die Eingabe enthält"),
        ("Korrigieren", {"empfaenger": "anna"}, "Empfänger: Das ist keine E-Mail-Adresse"),
        ("Korrigieren", {"abreise": "01.06.2027"}, "Abreise: Sie läge vor der Anreise"),
        ("Position speichern", {"personen": "99", "optional": "ja"}, "hat nur 34 Personen"),
        ("Neu rechnen", {"marge": "90", "freiplaetze": "2"}, "Marge: Möglich sind 0 bis 80"),
        ("Neu rechnen", {"freiplaetze": "34"}, "mindestens eine zahlende Person"),
        ("Als neue Fassung speichern", {"schluss": "x" * 5001}, "höchstens 5000 Zeichen"),
        ("Antwort übernehmen", {"text": "x" * 50_001}, "länger als 50.000 Zeichen"),
    ],
)
async def test_a_form_that_fails_keeps_what_was_typed(clerk, label, fields, cause):
    page = await (await enquire(clerk)).press(label, **fields)
    assert page.status == 422
    assert cause in page.texts("form [role=alert]")[0]
    assert fields.items() <= page.form(label)[1].items()
    folded = page.html.find("button", string=label).find_parent("details")
    assert not folded or folded.has_attr("open")


async def test_a_change_on_an_outdated_page_is_refused_and_kept(rig, clerk):
    outdated = await enquire(clerk)
    await outdated.press("Neu rechnen", marge="20")
    page = await outdated.press("Als neue Fassung speichern", schluss="Bis bald!")
    assert (page.status, "neuere Fassung" in page.text) == (409, True)
    await page.press("Als neue Fassung speichern")
    plan = (await stored(rig, outdated)).newest.plan
    assert (plan.wortlaut.schluss, float(plan.marge)) == ("Bis bald!", 0.2)
    retry = await outdated.press("Neu rechnen", freiplaetze="2")
    assert retry.form("Neu rechnen")[1]["marge"] == "20"
    assert (await outdated.press("Angenommen")).status == 409


async def test_only_what_the_clerk_changed_becomes_a_revision(rig, clerk):
    page = await enquire(clerk)
    other = page.texts("#unterkunft .list b")[0]
    page = await page.press("Korrigieren", personen="30")
    page = await page.press("Neu rechnen", marge="12,5 %")
    page = await page.press("Neu rechnen", freiplaetze="2")
    page = await page.press("Als neue Fassung speichern")
    page = await page.press("Als neue Fassung speichern", einleitung="Moin,\r\nhier ist es.")
    page = await page.press("Wählen")
    case = await stored(rig, page)
    assert [run.anlass for run in reversed(case.runs)] == [
        *("Anfrage", "Korrektur", "Marge", "Freiplätze"),
        *("Erneut geprüft", "Text", "Anderes Angebot"),
    ]
    assert {f for f, by in case.newest.plan.gesetzt_von.items() if by == "sachbearbeitung"} == {
        "personen",
        "personen_bis",
    }
    assert case.newest.entwurf.preis.zahlende == 28
    assert "Moin,\nhier ist es." in case.newest.entwurf.text
    assert page.texts("#unterkunft h4") == [other]
    first = await page.follow("1. Anfrage")
    assert "frühere Fassung 1" in first.text
    assert "Korrigieren" not in first.texts("button")


async def test_a_range_stays_until_it_is_emptied_like_any_other_field(rig, clerk):
    named = {"abholort": "Kiel", "gruppe": "Chor", "empfaenger": "a@b.example", "budget": "300"}
    page = await (await enquire(clerk)).press("Korrigieren", personen_bis="40", **named)
    page = await page.press("Korrigieren", personen="30", barrierefrei="ja")
    assert named.items() <= page.form("Korrigieren")[1].items()
    assert "30 bis 40 Personen" in page.text
    assert "Pro Person nach Gruppengröße" in page.texts(".letter h3")
    page = await page.press("Korrigieren", **dict.fromkeys([*named, "personen_bis"], ""))
    anfrage = (await stored(rig, page)).newest.plan.anfrage
    assert (anfrage.personen_bis, anfrage.gruppe, anfrage.empfaenger) == (None, None, None)
    assert anfrage.wuensche.model_dump(exclude_defaults=True) == {"barrierefrei": True}


async def test_a_revision_says_what_it_changed_and_can_be_taken_back(clerk):
    first = await enquire(clerk)
    page = await first.press("Korrigieren", personen="30")
    assert "Personen: 30 statt 34" in page.texts("#status .changes")[0]
    assert page.texts("#status .sum b")[0].startswith("−")
    assert "Personen: 30 statt 34" in page.texts("#history li")
    page = await page.press("Wiederherstellen: Fassung 1")
    assert page.texts("#status strong") == first.texts("#status strong")


async def test_a_reply_that_the_case_has_already_gets_a_notice(rig, clerk):
    page = await (await enquire(clerk)).press("Antwort übernehmen", text=HOTEL)
    assert "steht schon im Vorgang" in page.text
    assert len((await stored(rig, page)).runs) == 1


async def test_the_inbox_filters_by_status_and_finds_numbers_and_other_spellings(clerk):
    await enquire(clerk)
    page = await (await enquire(clerk)).press("Korrigieren", name="Jörg Müller", gruppe="Chor")
    await page.press("Versendet")
    for query in ("Vorgang 2", "Mueller", "müller rügen chor"):
        assert (await visit(clerk, f"/?q={query}")).texts(".cases a") == ["Chor, Jörg Müller"]
    inbox = await visit(clerk, "/?q=rügen")
    assert (await inbox.follow("Versendet")).texts(".cases a") == ["Chor, Jörg Müller"]
    assert (await inbox.follow("Offen")).texts(".cases a") == ["Vorgang 1"]


async def test_a_models_suggestion_counts_only_once_the_clerk_accepts_it(rig):
    vorschlag = {"feld": "personen", "wert": "35", "zitat": "1500 Personen"}
    execute_at_once(rig)
    rig.use(model=Scripted(True, kalkulation=[Reply(json.dumps({"vorschlaege": [vorschlag]}))]))
    async with signed_in(rig.desk) as clerk:
        page = await enquire(clerk, VAGUE)
        assert page.form("Korrigieren")[1]["personen"] == ""
        rig.use(model=Scripted())
        assert (await page.press("Übernehmen")).form("Korrigieren")[1]["personen"] == "35"


async def test_prose_that_a_model_wrote_is_marked_beside_the_pruefers_note(rig, clerk):
    assert not (await enquire(clerk)).texts(".written")
    prose = {"einleitung": "wie schön, dass Sie ans Meer möchten.", "schluss": "Wir freuen uns."}
    verdicts = [{"urteil": "ton_passt_nicht"}, {"urteil": "in_ordnung"}]
    model = Scripted(
        True,
        texter=[Reply(json.dumps(prose))] * 2,
        pruefer=[Reply(json.dumps(each)) for each in verdicts],
    )
    rig.use(model=model, betrieb=rig.desk.betrieb.model_copy(update={"freitext": True}))
    page = await enquire(clerk)
    assert page.texts(".written") == list(prose.values())
    assert "Prüfer: Der Ton passt nicht zur Anfrage." in page.text


async def test_a_waiting_run_can_be_cancelled_and_started_again(rig, clerk):
    rig.use(enqueue=None)
    page = await visit(clerk, f"/cases/{(await rig.submit()).case_id}")
    assert page.html.select_one("#case[data-live]")
    page = await page.press("Abbrechen")
    assert "Der Lauf wurde abgebrochen." in page.text
    assert (await page.press("Neu starten")).texts("#unterkunft .badge") == ["verfügbar"]


async def test_the_inbox_searches_filters_and_pages(rig, clerk):
    await enquire(clerk, VAGUE)
    mail = "From: a@b.example\nSubject: Sylt\n\n" + HOTEL.replace("Rügen", "Sylt")
    assert "a@b.example" in (await enquire(clerk, "", file=mail.encode())).text
    for _ in range(30):
        await rig.submit()
    assert (await visit(clerk, "/?attention=needs_info")).texts(".cases a") == ["Vorgang 1"]
    assert (await visit(clerk, "/?q=SYLT")).texts(".cases a") == ["Vorgang 2"]
    older = await (await visit(clerk, "/?q=rügen")).follow("Ältere")
    assert older.texts(".cases a") == ["Vorgang 1"]


async def test_copying_gives_the_text_as_checked_now_and_warns_first(rig, clerk):
    page = await enquire(clerk)
    assert "verfügbar (Stand" in (await page.follow("Kopieren")).text
    rig.clock.move(minutes=16)
    await rig.fault("hotel", "kill")
    warning = await page.follow("Kopieren")
    assert "Unterkunft ist nicht bestätigt." in warning.text
    copied = await warning.follow("So kopieren")
    assert copied.response.headers["content-type"].startswith("text/plain")
    assert "Status: nicht bestätigt" in copied.text


async def test_documents_download_and_missing_legal_items_are_named(rig, clerk):
    page = await enquire(clerk)
    async with signed_in(replace(rig.desk, betrieb=type(rig.desk.betrieb)())) as bare:
        assert "Anschrift" in " ".join((await visit(bare, page.path)).texts("#letter .notice"))
    for kind, begins in {"pdf": b"%PDF", "xlsx": b"PK"}.items():
        link = page.html.select_one(f"a[href$={kind}]")["href"]
        response = await clerk.get(link, params={"anyway": "true"})
        assert response.content.startswith(begins)
        assert response.headers["content-disposition"].endswith(f"2027-06-11.{kind}")
