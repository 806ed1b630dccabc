"""Dropped mail, through the pages, the API and the command line."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from nordlicht.settings import load_settings
from nordlicht.wiring import open_desk
from orchestrator.desk import cases, inbox, runs
from orchestrator.desk.exports import export
from tests.exports.support import parse_mail
from tests.mail.support import ADDRESS, COLLEAGUE, DESK, ENQUIRY, load, mail
from tests.web.support import Page, enquire, execute_at_once, signed_in, stored, visit

FIRST = mail(Message_ID="<1@chor.example>", Cc=f"kasse@chor.example, {DESK}")
REPLY = mail(
    "Wir sind jetzt 36 Personen.",
    "Re: Chorfahrt",
    Message_ID="<3@chor.example>",
    References="<1@chor.example> <2@nordlicht.example>",
)
LATER = mail(
    "Bitte doch 8 Einzelzimmer.",
    "Re: Chorfahrt",
    References="<1@chor.example> <2@nordlicht.example> <3@chor.example>",
)


@pytest.fixture
async def clerk(rig):
    execute_at_once(rig)
    async with signed_in(rig.desk) as client:
        yield client


async def drop(client, *files, form=None):
    action, fields = form or (await visit(client, "/")).form("Angebot entwerfen")
    named = [("file", (f"{number}.eml", bytes(each))) for number, each in enumerate(files)]
    return Page(client, await client.post(action, data=fields, files=named))


async def answer(rig, run_id):
    return parse_mail((await export(rig.desk, run_id, "eml")).content)


async def test_many_files_are_drafted_proposed_or_refused_each_by_itself(rig, clerk):
    other = mail(ENQUIRY.replace("Rügen", "Sylt"))
    page = await drop(clerk, LATER, REPLY, b"\x89PNG\x00\x00\x01", FIRST, other)

    assert "2.eml ist nicht übernommen. Die Datei ist kein Text" in page.text
    assert page.texts("#stored a") == ["3.eml", "4.eml"]
    assert page.texts("#waiting legend b") == ["1.eml", "0.eml"]
    chosen = {each["name"]: each["value"] for each in page.html.select("#waiting [checked]")}
    assert len((await cases.get(rig.desk, chosen["case-0"])).runs) == 1

    forged = await page.press("Übernehmen", **chosen, **{"mail-0": "0 {}"})
    assert forged.status >= 400 and "neu ab" in forged.text
    for outcome in ("Als Antwort übernommen", "War schon im Vorgang"):
        assert (await page.press("Übernehmen", **chosen)).texts("#stored span") == [outcome] * 2
    case = await cases.get(rig.desk, chosen["case-0"])
    anfrage = case.newest.entwurf.anfrage
    assert (len(case.runs), anfrage.personen, anfrage.einzelzimmer) == (2, 36, 8)


async def test_a_mail_dropped_again_is_noticed_but_a_double_click_is_not(rig, clerk):
    form = (await visit(clerk, "/")).form("Angebot entwerfen")
    first, second = [await drop(clerk, FIRST, form=form) for _ in range(2)]
    assert first.path == second.path != "/"

    again = await drop(clerk, FIRST)
    assert "Diese Mail hat der Vorgang schon." in again.text
    assert (await stored(rig, await again.press("Übernehmen", **{"case-0": ""}))).nr == 2
    assert "höchstens 40 Dateien" in (await drop(clerk, *[FIRST] * 41)).text


async def test_a_reply_to_a_pasted_enquiry_finds_it_by_our_header_or_the_number(rig, clerk):
    case = await stored(rig, await enquire(clerk))
    year = case.created_at.year

    async def found(message):
        return [(each.case.id, each.grund) for each in await inbox.matches(rig.desk, load(message))]

    references = (await answer(rig, case.run_id))["References"]
    assert await found(mail(References=references)) == [(case.id, "kopfzeilen")]
    for text in (f"Ihr Angebot {case.nummer}/1 passt.", f"Zu Nr.{case.nummer}."):
        assert await found(mail(text)) == [(case.id, "nummer")]
    for text in (f"{year - 1}-0001", f"{year}-0002", f"{year}-0001-7", f"{year}-00012"):
        assert await found(mail(text)) == []
    await cases.delete(rig.desk, case.id)
    assert await found(mail(References=references)) == []


async def test_the_clerk_sees_and_changes_who_gets_the_answer(rig, clerk):
    forward = mail("<b>Eilt</b>", "WG: Chorfahrt", COLLEAGUE, files={"<i>Plan.png": b"x"})
    forward.add_attachment(FIRST, filename="Chor.eml")
    page = await drop(clerk, forward)
    assert "nicht eingerechnet: „<b>Eilt</b>“" in page.text
    assert "Nicht gelesen: „<i>Plan.png“" in page.text and "„Chor.eml“ ist gelesen" in page.text
    assert page.texts("#recipient") == [f"An {ADDRESS}, in Kopie kasse@chor.example"]
    assert (await answer(rig, (await stored(rig, page)).run_id))["Cc"] == "kasse@chor.example"

    assert "Kopie: Das ist keine E-Mail" in (await page.press("Korrigieren", kopie="anna")).text
    page = await page.press(
        "Korrigieren", empfaenger="a@b.example", kopie="c@d.example; e@f.example"
    )
    sent = await answer(rig, (await stored(rig, page)).run_id)
    assert (sent["To"], sent["Cc"]) == ("a@b.example", "c@d.example, e@f.example")
    page = await page.press("Korrigieren", kopie="")
    assert (await answer(rig, (await stored(rig, page)).run_id))["Cc"] is None
    assert (await drop(clerk, mail("Wir möchten weg."))).texts("#recipient") == [f"An {ADDRESS}"]


async def test_the_api_takes_a_file_and_proposes_a_reply(rig, clerk):
    async def post(message, **params):
        token = {"Authorization": "Bearer token-admin"}
        return await clerk.post("/api/mails", content=bytes(message), params=params, headers=token)

    large = mail(files={"Foto.jpg": bytes(2**20)}, Message_ID="<1@chor.example>")
    assert (await clerk.post("/api/mails", content=bytes(large))).status_code == 401
    run = (await post(large)).json()["run"]
    assert [(each["name"], each["gelesen"]) for each in run["anhaenge"]] == [("Foto.jpg", False)]

    proposed = await post(REPLY)
    (proposal,) = proposed.json()["proposals"]
    assert (proposed.status_code, proposal["case"]["run_id"]) == (200, run["id"])
    added = (await post(REPLY, reply_to=run["id"])).json()["run"]
    assert (await runs.get(rig.desk, added["id"])).entwurf.anfrage.personen == 36
    assert (await post(REPLY, new=True)).json()["run"]["case_id"] != run["case_id"]
    assert (await post(bytes(10 * 2**20 + 1))).status_code == 413
    assert (await post(b" ")).status_code == 422


async def test_a_reply_finds_a_case_of_the_first_release(tmp_path):
    state = shutil.copytree(Path(__file__).parents[1] / "compatibility/state-1.0", tmp_path / "s")
    with closing(sqlite3.connect(state / "orchestrator.db")) as database, database:
        [(case_id, run_id)] = database.execute("SELECT id, run_id FROM cases LIMIT 1")
        mailed = "json_set(auftrag, '$.nachrichten[0].message_id', '<1@chor.example>')"
        database.execute(f"UPDATE runs SET auftrag = {mailed} WHERE id = ?", (run_id,))

    async with open_desk(state, load_settings(state)) as desk:
        assert [each.case.id for each in await inbox.matches(desk, load(REPLY))] == [case_id]
