"""A case keeps what was settled."""

import pytest

from orchestrator.desk import cases, revisions, runs
from orchestrator.desk.aenderung import Aenderung
from orchestrator.desk.exports import export
from orchestrator.trip.german import geld
from tests.desk.support import (
    EIFEL,
    KEGELN,
    approvals_of,
    book,
    hold,
    import_rates,
    item,
    mark,
    names,
    raise_rates,
    record,
    reply,
    revise,
)
from tests.rig import HOTEL, HOTEL_BUS, Scripted, everything_in

IN_PASSING = (
    "Danke! Letztes Jahr waren wir in Aachen. Am 14. Januar tagt der Vorstand mit 7 Leuten."
)
PASTED = (
    "Von: Eva Roth <eva@example.org>\nGesendet: Dienstag, 22. Dezember 2026 14:07\n"
    "An: gruppen@example.com\nBetreff: AW: Ihr Angebot\n\nEs kommen zwei Personen mehr mit."
)


async def test_a_reply_leaves_the_clerks_house_letter_and_price_alone(eifel):
    settled = await revise(
        eifel,
        await eifel.quote(EIFEL),
        wahl={"unterkunft": "Burghotel"},
        dazu=[item("Vulkanmuseum"), KEGELN],
        einleitung="wie besprochen.",
        marge="0.2",
    )
    answered = await reply(eifel, settled, IN_PASSING)

    assert (names(answered), answered.entwurf.preis) == (names(settled), settled.entwurf.preis)
    assert answered.entwurf.wortlaut == settled.entwurf.wortlaut
    assert answered.vergleich.differenz == 0


async def test_two_more_counts_from_the_clerks_number_and_only_once(eifel):
    corrected = await revise(eifel, await eifel.quote(EIFEL), korrektur={"personen": 40})
    answered = await reply(eifel, corrected, PASTED)
    again = await reply(eifel, await revise(eifel, answered), PASTED)

    assert (answered.plan.anfrage.personen, answered.plan.gesetzt_von["personen"]) == (42, "kunde")
    assert (again.plan.anfrage.personen, again.revision, len(again.auftrag.nachrichten)) == (
        42,
        4,
        2,
    )


async def test_what_code_chose_is_chosen_again_when_the_group_shrinks(eifel):
    edited = await revise(eifel, await eifel.quote(EIFEL), schluss="Bis bald!")
    smaller = await revise(eifel, edited, korrektur={"personen": 20})

    assert (names(edited)["bus"], names(smaller)["bus"]) == ("Reisebus", "Midibus")


@pytest.mark.parametrize("how", ["chosen", "held", "sent", "accepted"])
async def test_a_kept_coach_stays_when_the_group_shrinks(eifel, how):
    run = await eifel.quote(EIFEL)
    if how == "chosen":
        run = await revise(eifel, run, wahl={"bus": "Reisebus"})
    await (
        hold(eifel, run, "bus")
        if how == "held"
        else mark(eifel, run, {"chosen": "open"}.get(how, how))
    )
    smaller = await revise(eifel, await revise(eifel, run), korrektur={"personen": 20})

    assert names(smaller)["bus"] == "Reisebus"


async def test_the_clerk_can_hand_a_choice_back(eifel):
    picked = await revise(eifel, await eifel.quote(EIFEL), wahl={"unterkunft": "Burghotel"})

    assert (
        names(await revise(eifel, picked, wahl={"unterkunft": ""}))["unterkunft"]
        == "Hotel Maarblick"
    )


async def test_a_kept_coach_ends_with_a_note_when_it_is_outgrown(eifel):
    run = await eifel.quote(EIFEL.replace("34", "28"))
    await mark(eifel, run, "sent")
    larger = await revise(eifel, run, korrektur={"personen": 32})

    assert (names(run)["bus"], names(larger)["bus"]) == ("Midibus", "Reisebus")
    assert any("„Midibus“ reicht" in note for note in larger.entwurf.hinweise)
    assert not (await revise(eifel, larger)).entwurf.hinweise


async def test_a_kept_house_ends_with_a_note_when_it_is_full(eifel):
    import_rates(
        eifel, "klein", "Eifel;Hotel;Pension Klein;;1.1.2027;31.12.2027;300;pro Person;;36;;"
    )
    picked = await revise(eifel, await eifel.quote(EIFEL), wahl={"unterkunft": "Pension Klein"})
    larger = await revise(eifel, picked, korrektur={"personen": 40})

    assert names(larger)["unterkunft"] == "Hotel Maarblick"
    assert any("„Pension Klein“ ist so nicht mehr" in note for note in larger.entwurf.hinweise)


@pytest.mark.parametrize("mode", ["kill", "stale", "zero-price"])
async def test_an_outage_never_swaps_a_held_house_and_no_model_sees_it(rig, mode):
    import_rates(rig, "teuer", "Rügen;Hotel;Grandhotel;;1.1.2027;31.12.2027;900;pro Person;;99;;")
    first = await rig.quote(HOTEL_BUS)
    await hold(rig, first)
    await rig.fault("hotel", mode)
    rig.use(model=(model := Scripted(True)))
    during = await reply(rig, first, "Vielen Dank, wir melden uns.")
    shown = " ".join(map(everything_in, model.sent()))
    await rig.fault("hotel", "ok")
    after = await revise(rig, during)

    assert names(first) == names(during) == names(after)
    assert first.entwurf.preis == during.entwurf.preis == after.entwurf.preis
    assert [run.entwurf.positionen[0].status for run in (during, after)] == [
        "unconfirmed",
        "confirmed",
    ]
    assert names(first)["bus"] in shown
    assert names(first)["unterkunft"] not in shown and "pro_person" not in shown
    assert await approvals_of(rig, after) == [("hold", "held")]


async def test_an_unread_house_keeps_its_rate_for_a_longer_stay(rig):
    first = await rig.quote()
    await mark(rig, first, "sent")
    await rig.fault("hotel", "kill")
    longer = await revise(rig, first, korrektur={"abreise": "2027-06-15"})

    assert longer.entwurf.preis.kosten == first.entwurf.preis.kosten / 3 * 4


async def test_what_code_took_during_an_outage_is_chosen_again_on_request(rig):
    import_rates(rig, "teuer", "Rügen;Hotel;Grandhotel;;1.1.2027;31.12.2027;900;pro Person;;99;;")
    await rig.fault("hotel", "kill")
    during = await rig.quote(HOTEL)
    await rig.fault("hotel", "ok")
    edited = await revise(rig, during, schluss="Bis bald!")

    assert names(during) == names(edited) == {"unterkunft": "Grandhotel"}
    assert names(await revise(rig, edited)) == names(await rig.quote(HOTEL))


async def test_a_correction_keeps_to_the_budget_as_the_model_did(eifel):
    run = await eifel.quote(f"{EIFEL} Mit Halbpension. Budget: 320 € pro Person.")
    corrected = await revise(eifel, run, korrektur={"personen": 36})

    assert names(run)["unterkunft"] == names(corrected)["unterkunft"] == "Hotel Maarblick"


async def test_a_trip_that_moves_takes_its_days_along(eifel):
    run = await revise(
        eifel, await eifel.quote(EIFEL), dazu=[item("Vulkanmuseum", von="2027-06-12")]
    )
    later = await revise(eifel, run, korrektur={"anreise": "2027-06-18", "abreise": "2027-06-21"})
    earlier = await revise(eifel, later, korrektur={"anreise": "2027-06-17"})
    shorter = await revise(eifel, earlier, korrektur={"abreise": "2027-06-18"})

    days = [each.plan.need("programm").von for each in (later, earlier, shorter)]
    assert [day and day.day for day in days] == [19, 19, None]
    assert any("keinen Tag mehr" in note for note in shorter.entwurf.hinweise)


async def test_each_revision_says_what_changed_and_an_old_one_can_be_restored(eifel):
    first = await eifel.quote(EIFEL)
    second = await revise(eifel, first, korrektur={"personen": 20}, dazu=[KEGELN])
    third = await revise(eifel, await reply(eifel, second, PASTED), fassung=1)

    was, now = first.entwurf.preis.gesamt, second.entwurf.preis.gesamt
    assert second.vergleich.aenderungen == (
        "Personen: 20 statt 34",
        "Neu: Kegelabend",
        "Midibus statt Reisebus",
        f"Preis: {geld(now)} statt {geld(was)} ({geld(now - was)})",
    )
    assert third.entwurf.text == first.entwurf.text
    assert (await revise(eifel, third)).plan.anfrage.personen == 34, "no message is read twice"


async def test_a_price_that_a_new_rate_moves_is_told(eifel):
    first = await eifel.quote(EIFEL)
    raise_rates(eifel)

    notes = (await export(eifel.desk, first.id, "txt")).notes
    edited = await revise(eifel, first, schluss="Bis bald!")

    assert "Preis geändert" in notes[0]
    assert "Hotel Maarblick: Der Einkaufspreis hat sich geändert" in edited.vergleich.aenderungen
    assert edited.vergleich.differenz > 0


async def test_a_cancelled_revision_loses_nothing(eifel):
    first = await eifel.quote(EIFEL)
    queued = await revisions.revise(eifel.desk, first.id, Aenderung(dazu=[KEGELN]), by="anna")
    await runs.cancel(eifel.desk, queued.id)

    assert names(await revise(eifel, queued))["programm"] == "Kegelabend"


async def test_setting_a_field_settles_its_doubt(eifel):
    run = await eifel.quote(f"{EIFEL} 40 Leute haben Interesse.")
    notes = (await export(eifel.desk, run.id, "txt")).notes
    settled = await revise(eifel, run, korrektur={"personen": run.plan.anfrage.personen})

    assert (run.status, list(run.plan.anfrage.pruefen)) == ("drafted", ["personen"])
    assert "Noch zu prüfen: Personen." in notes
    assert settled.plan.anfrage.pruefen == {}


@pytest.mark.parametrize(
    ("search", "found"),
    [
        ("Vorgang 2", [2]),
        ("mueller", [2]),
        ("eifel MÜLLER", [2]),
        ("Eifel", [2, 1]),
        ("Nr. 1", [1]),
    ],
)
async def test_a_case_is_found_by_its_number_and_by_words_in_any_spelling(eifel, search, found):
    await eifel.quote(EIFEL)
    await eifel.quote(f"{EIFEL}\n\nViele Grüße\nEva Müller")

    assert [
        case.nr for case in (await cases.page(eifel.desk, limit=9, search=search)).items
    ] == found


async def test_a_question_back_does_not_make_the_plan_forget_its_destination(eifel):
    run = await revise(eifel, await eifel.quote(EIFEL), dazu=[KEGELN])
    run = await revise(eifel, run, leeren=["ziel"])
    run = await revise(eifel, run, korrektur={"ziel": "Aachen"})

    assert names(run) == {"unterkunft": "Hotel Am Dom", "bus": "Reisebus"}
    assert "„Kegelabend“ entfällt mit dem neuen Ziel." in run.entwurf.hinweise


async def test_a_round_trip_moves_as_a_whole_across_a_question_back(eifel):
    aachen = {"art": "unterkunft", "ziel": "Aachen", "von": "2027-06-13"}
    run = await revise(eifel, await eifel.quote(EIFEL), dazu=[aachen])
    run = await revise(eifel, run, leeren=["anreise", "abreise"])
    run = await reply(eifel, run, "Wir reisen vom 18. bis 21. Juni.")

    days = [(p.bedarf.anreise.day, p.bedarf.abreise.day) for p in run.entwurf.positionen]
    assert days == [(18, 20), (20, 21), (18, 21)]


async def test_an_item_of_one_day_stays_one_when_a_day_trip_becomes_a_stay(eifel):
    run = await revise(eifel, await eifel.quote(EIFEL), korrektur={"abreise": "2027-06-11"})
    run = await revise(eifel, run, dazu=[item("Reiseleitung", von="2027-06-11", bis="2027-06-11")])
    run = await revise(eifel, run, korrektur={"abreise": "2027-06-13"})

    assert run.entwurf.position("programm").bedarf.abreise.day == 11


async def test_going_back_takes_back_an_answer_but_no_firm_booking(eifel):
    run = await revise(eifel, await eifel.quote(EIFEL), dazu=[item("Mittagessen")])
    slip = await record(eifel, run, position="programm", preis="200.00", option_bis="2027-01-31")

    back = await revise(eifel, slip, fassung=run.revision)
    assert back.entwurf.preis == run.entwurf.preis != slip.entwurf.preis
    assert back.entwurf.position("programm").status == "unconfirmed"

    booked = await book(eifel, back, "programm", preis="25.00")
    back = await revise(eifel, booked, fassung=run.revision)
    assert back.entwurf.preis == booked.entwurf.preis
    assert "„Mittagessen“ ist fest gebucht und behält diesen Preis." in back.entwurf.hinweise


async def test_a_customer_can_go_back_to_an_earlier_reply_in_the_same_words(eifel):
    run = await eifel.quote(EIFEL)
    for personen in (36, 38, 36):
        eifel.clock.move(days=3)
        run = await reply(eifel, run, f"Wir sind jetzt {personen} Personen.")

    assert (run.revision, run.plan.anfrage.personen) == (4, 36)


async def test_a_programme_that_was_left_out_stays_open_after_the_question_back(eifel):
    run = await eifel.quote("Vom 11. bis 14. Juni in die Eifel. Wir möchten ins Vulkanmuseum.")
    run = await revise(eifel, run, ohne=["programm"], korrektur={"personen": 30})

    assert list(names(run)) == ["unterkunft"]
    assert ["Vulkanmuseum" in each.zitat for each in run.entwurf.offene_anliegen] == [True]


async def test_a_description_keeps_its_offer_and_never_passes_to_another(eifel):
    words = {"bus": {"beschreibung": "Mit Bordküche."}, "unterkunft": {"beschreibung": "Am Maar."}}
    run = await revise(eifel, await eifel.quote(EIFEL), positionen=words)
    run = await revise(eifel, run, korrektur={"personen": 20}, wahl={"unterkunft": "Burghotel"})

    described = [(each.bezeichnung, each.beschreibung) for each in run.entwurf.positionen]
    assert described == [("Burghotel", ""), ("Reisebus", "Mit Bordküche.")]
