"""Who sleeps where, when a trip has several houses or coaches."""

from orchestrator.desk.exports import export
from tests.desk.support import EIFEL, item, names, reply, revise

BURG = {"art": "unterkunft", "angebot": "Burghotel"}
AACHEN = {"art": "unterkunft", "ziel": "Aachen", "von": "2027-06-13"}


def asked(run):
    houses = (each for each in run.entwurf.positionen if each.art == "unterkunft")
    return [(each.bedarf.personen, each.bedarf.einzelzimmer) for each in houses]


async def split(rig, second=BURG):
    parts = {"positionen": {"unterkunft": {"personen": 20}}, "dazu": [second | {"personen": 14}]}
    return await revise(rig, await rig.quote(EIFEL), **parts)


async def test_the_first_house_takes_those_who_do_not_sleep_in_the_second(eifel):
    run = await revise(eifel, await eifel.quote(EIFEL), dazu=[BURG | {"personen": 10}])
    grown = await reply(eifel, run, "Wir sind jetzt 44 Personen.")

    assert [each.personen for each in run.entwurf.preis.teilgruppen] == [24, 10]
    assert asked(run) == [(25, 7), (10, 0)]
    assert asked(grown) == [(35, 7), (10, 0)]
    assert not any("Betten" in note for note in grown.entwurf.hinweise)


async def test_beds_that_no_longer_match_the_group_are_told_in_the_draft_and_the_export(eifel):
    run = await split(eifel)
    assert not any("Betten" in note for note in run.entwurf.hinweise)

    for personen in (44, 25):
        run = await reply(eifel, run, f"Wir sind jetzt {personen} Personen.")
        told = f"11.06., 12.06., 13.06. sind 34 Betten für {personen} Personen"
        assert any(told in note for note in run.entwurf.hinweise)
        assert any(told in note for note in (await export(eifel.desk, run.id, "txt")).notes)


async def test_singles_and_the_driver_have_a_house_on_every_leg(eifel):
    legs = {need: {"bis": "2027-06-13"} for need in ("unterkunft", "unterkunft-2")}
    run = await revise(eifel, await split(eifel), positionen=legs, dazu=[AACHEN])

    assert asked(run) == [(21, 7), (14, 0), (35, 7)]


async def test_a_driver_who_leaves_early_keeps_his_bed(eifel):
    run = await revise(eifel, await eifel.quote(EIFEL), positionen={"bus": {"bis": "2027-06-13"}})

    assert asked(run) == [(35, 7)]
    assert any("Der Bus bleibt kürzer" in note for note in run.entwurf.hinweise)


async def test_code_never_takes_one_offer_twice_for_the_same_days(eifel):
    run = await split(eifel, {"art": "unterkunft"})
    run = await revise(eifel, run, dazu=[{"art": "bus"}])
    run = await revise(eifel, run, schluss="Bis bald!")

    assert len(set(names(run).values())) == 4
    assert {each.status for each in run.entwurf.positionen} == {"confirmed"}


async def test_a_part_of_a_range_is_never_spread_over_everyone(eifel):
    run = await eifel.quote(EIFEL.replace("34", "30 bis 40"))
    more = await revise(eifel, run, dazu=[item("Senfmühle mit Verkostung", personen=32)])

    assert more.entwurf.preis.gesamt == run.entwurf.preis.gesamt
    assert [each.personen for each in more.entwurf.preis.teilgruppen] == [32]
    assert more.entwurf.position("programm").bedarf.personen == 32
