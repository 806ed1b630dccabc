"""Orders to suppliers, the rooming list, and the list of what is due."""

import io
from datetime import date

import pytest
from openpyxl import load_workbook

from orchestrator.desk import due, orders
from orchestrator.desk.errors import Conflict, NotFound
from orchestrator.desk.exports import export
from servers.common.clock import today
from tests.desk.support import EIFEL, book, hold, item, mark, record_answer, revise
from tests.exports.support import parse_mail


async def accepted(rig):
    dazu = [item("Mittagessen", von="2027-06-12"), item("Stadtführung Monschau", von="2027-06-13")]
    run = await revise(
        rig, await rig.quote(EIFEL), dazu=[*dazu, item("Vulkanmuseum", optional=True)]
    )
    await mark(rig, run, "accepted")
    return run


async def pending(rig, run):
    found = await orders.pending(rig.desk, run.case_id)
    return {(b.lieferant, b.anlass): [each.position.id for each in b.posten] for b in found}


async def mail(rig, run, anlass):
    document = await orders.mail(rig.desk, run.case_id, "programm (Tarif)", anlass)
    return parse_mail(document.content), document.notes


async def test_each_supplier_gets_one_order_with_all_its_positions(eifel):
    run = await accepted(eifel)
    eifel.desk.bestand.adresse_setzen("programm (Tarif)", "buchung@eifel.example")
    order, notes = await mail(eifel, run, "bestellung")
    text = order.get_content()

    assert await pending(eifel, run) == {
        ("haeuser", "bestellung"): ["unterkunft"],
        ("busse", "bestellung"): ["bus"],
        ("programm (Tarif)", "bestellung"): ["programm", "programm-2"],
    }
    assert (order["To"], order["X-Unsent"], notes) == ("buchung@eifel.example", "1", [])
    assert all(
        each in text for each in ("2 × Stadtführung Monschau", "20,00 € pro Person", "2026-0001")
    )
    assert f"{run.entwurf.preis.pro_person:.0f},00" not in text
    with pytest.raises(NotFound):
        await mail(eifel, run, "storno")


async def test_an_amendment_changes_and_cancels_what_a_supplier_knows(eifel):
    run = await book(eifel, await accepted(eifel), "programm")
    run = await revise(eifel, run, korrektur={"personen": 30}, weg=["programm-2"])
    change, notes = await mail(eifel, run, "aenderung")
    await mark(eifel, run, "accepted")
    found = await pending(eifel, await revise(eifel, run, schluss="Bis bald!"))

    assert "30 Personen (bisher: 34 Personen)" in change.get_content()
    assert "Ihre Referenz: R-17" in change.get_content()
    assert "Der Kunde hat diese Fassung noch nicht angenommen." in notes
    assert {key[1]: ids for key, ids in found.items() if key[0] == "programm (Tarif)"} == {
        "aenderung": ["programm"],
        "storno": ["programm-2"],
    }


async def test_a_declined_case_has_cancellations_and_nothing_else(eifel):
    run = await book(eifel, await accepted(eifel), "programm")
    await mark(eifel, run, "declined")

    assert {anlass for _, anlass in await pending(eifel, run)} == {"storno"}
    assert "R-17" in (await mail(eifel, run, "storno"))[0].get_content()


async def test_the_rooming_list_follows_the_room_plan(eifel):
    haus = {"art": "unterkunft", "angebot": "Herberge Lavatal", "von": "2027-06-13"}
    run = await eifel.quote(EIFEL.replace("34", "11 bis 13"))
    run = await revise(eifel, run, dazu=[haus], korrektur={"gruppe": "=SUM(A1)"})
    book_ = load_workbook(io.BytesIO((await export(eifel.desk, run.id, "zimmerliste")).content))

    hotel, herberge = ([row[:2] for row in sheet.values][5:] for sheet in book_)
    assert hotel == [
        *[(n, "Doppelzimmer") for n in (1, 1, 2, 2)],
        *[(n, "Einzelzimmer") for n in range(3, 10)],
        *[(None, "falls mehr mitfahren")] * 2,
        (None, "Fahrer (tragen wir ein)"),
    ]
    assert herberge.count((None, "Mehrbettzimmer")) == 5
    assert book_.worksheets[0]["A2"].data_type == "s"


async def test_a_trip_without_a_house_has_no_rooming_list(eifel):
    run = await revise(eifel, await eifel.quote(EIFEL), weg=["unterkunft"])

    with pytest.raises(Conflict, match="Unterkunft"):
        await export(eifel.desk, run.id, "zimmerliste")


async def test_one_list_has_what_is_due_in_every_case(eifel):
    await eifel.quote(EIFEL)
    sent = await eifel.quote(EIFEL)
    await hold(eifel, sent, "bus")
    await mark(eifel, sent, "sent")
    run = await eifel.finish(await record_answer(eifel, await accepted(eifel), "programm", "20"))
    await hold(eifel, run)

    async def listed():
        return [
            (d.nummer[-1], d.art, f"{d.tag:%d.%m.}", d.position) for d in await due.due(eifel.desk)
        ]

    assert await listed() == [
        ("2", "vorreservierung", "01.01.", "bus"),
        ("2", "angebot", "08.01.", None),
        ("3", "option", "31.01.", "programm"),
        ("3", "absage", "21.05.", None),
        ("3", "buchen", "11.06.", "bus"),
        ("3", "buchen", "12.06.", "programm"),
        ("3", "buchen", "13.06.", "programm-2"),
    ]
    await book(eifel, run, "programm")
    eifel.clock.move(days=30)
    assert [(art, position) for _, art, _, position in await listed()] == [
        ("absage", None),
        ("buchen", "bus"),
        ("buchen", "programm-2"),
    ]
    await mark(eifel, run, "declined")
    assert [each for each in await listed() if each[1] != "vorreservierung"] == []


async def test_a_late_revision_does_not_move_the_last_day_to_cancel(eifel):
    run = await accepted(eifel)
    eifel.clock.move(days=(date(2027, 5, 25) - today(eifel.clock)).days)
    await revise(eifel, run, schluss="Bis bald!")

    assert [d.tag for d in await due.due(eifel.desk) if d.art == "absage"] == [date(2027, 5, 21)]
