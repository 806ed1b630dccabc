"""Nothing that a customer asks for vanishes, and nothing is swapped."""

from orchestrator.desk import views
from orchestrator.desk.exports import export
from tests.desk.support import EIFEL, KEGELN, import_rates, mark, names, reply, revise
from tests.rig import ALL_THREE

WISHES = f"{EIFEL} Wir möchten ins Vulkanmuseum. Außerdem hätten wir gern eine Weinprobe."


def requests(run):
    return {each.zitat: each.position for each in views.run(run).anliegen}


def position_of(run, word):
    [position] = [position for zitat, position in requests(run).items() if word in zitat]
    return position


async def test_what_we_lack_stays_open_and_gets_no_substitute(eifel):
    run = await eifel.quote(WISHES)

    assert list(names(run).values())[2:] == ["Vulkanmuseum"]
    assert (position_of(run, "Vulkanmuseum"), position_of(run, "Weinprobe")) == ("programm", None)
    assert all(zitat in WISHES for zitat in requests(run))
    assert run.entwurf.vollstaendig
    assert any("Weinprobe" in note for note in (await export(eifel.desk, run.id, "txt")).notes)


async def test_an_open_request_is_priced_answered_or_struck(eifel):
    run = await eifel.quote(WISHES)
    [wein] = run.entwurf.offene_anliegen

    priced = await revise(eifel, run, dazu=[KEGELN | {"anliegen": wein.nr}])
    answered = await revise(
        eifel, priced, weg=["programm-2"], anliegen={wein.nr: {"antwort": "Gern."}}
    )
    struck = await revise(eifel, answered, anliegen={wein.nr: {"gestrichen": True}})
    reopened = await revise(eifel, struck, anliegen={wein.nr: {}})

    assert position_of(priced, "Weinprobe") == "programm-2"
    assert "Zu Ihren Wünschen\n- Gern." in answered.entwurf.text
    assert "Gern." not in struck.entwurf.text and not struck.entwurf.offene_anliegen
    assert reopened.entwurf.offene_anliegen == [wein]


async def test_a_request_is_open_again_when_its_position_goes(eifel):
    run = await eifel.quote(WISHES)

    assert position_of(await revise(eifel, run, weg=["programm"]), "Vulkanmuseum") is None
    moved = await revise(
        eifel, await revise(eifel, await eifel.quote(WISHES)), korrektur={"ziel": "Aachen"}
    )
    assert position_of(moved, "Vulkanmuseum") is None
    assert "„Vulkanmuseum“ entfällt mit dem neuen Ziel." in moved.entwurf.hinweise


async def test_a_sold_out_item_is_named_and_not_replaced(eifel):
    run = await eifel.quote(WISHES.replace("34", "44"))
    position = run.entwurf.position("programm")

    assert (position.bezeichnung, position.status) == ("Vulkanmuseum", "sold_out")
    assert "In diesem Teilpreis nicht enthalten: Vulkanmuseum." in run.entwurf.text


async def test_requests_wait_for_a_supplier_that_is_down(rig):
    await rig.fault("programm", "kill")
    run = await rig.quote(ALL_THREE)
    await rig.fault("programm", "ok")
    edited = await revise(rig, run, schluss="Bis bald!")
    checked = await revise(rig, edited)

    assert "nicht bestätigt" in run.entwurf.text
    assert [position_of(each, "Stadtführung") for each in (run, edited, checked)] == [
        None,
        None,
        "programm",
    ]


async def test_requests_wait_for_the_answer_to_a_question_back(eifel):
    asked = await eifel.quote(WISHES.replace("mit 34 Personen ", ""))
    run = await reply(eifel, asked, "Wir sind 30 Personen.")

    assert (asked.status, position_of(asked, "Vulkanmuseum")) == ("needs_info", None)
    assert (position_of(run, "Vulkanmuseum"), position_of(run, "Weinprobe")) == ("programm", None)


async def test_a_reply_adds_drops_and_firms_up_items(eifel):
    run = await eifel.quote(f"{WISHES} Die Stadtführung bitte nur als Option.")
    await mark(eifel, run, "sent")
    text = "Bitte streichen Sie das Vulkanmuseum. Die Stadtführung nehmen wir fest dazu."
    changed = await reply(eifel, run, f"{text} Bitte ergänzen Sie die Senfmühle.")

    assert run.entwurf.position("programm-2").optional
    assert [(p.id, p.bezeichnung, p.optional) for p in changed.entwurf.positionen[2:]] == [
        ("programm-2", "Stadtführung Monschau", False),
        ("programm-3", "Senfmühle mit Verkostung", False),
    ]
    assert not any("Vulkanmuseum" in each.zitat for each in changed.entwurf.offene_anliegen)


async def test_a_feature_answers_a_request_only_while_its_house_stays(eifel):
    run = await eifel.quote(f"{EIFEL} Eine Kegelbahn wäre schön.")
    swapped = await revise(eifel, run, wahl={"unterkunft": "Hotel Maarblick"})

    assert (names(run)["unterkunft"], position_of(run, "Kegelbahn")) == ("Burghotel", "unterkunft")
    assert position_of(swapped, "Kegelbahn") is None


async def test_a_dormitory_is_never_sold_as_double_rooms(eifel):
    run = await eifel.quote(EIFEL)
    picked = await revise(eifel, run, wahl={"unterkunft": "Herberge Lavatal"})

    assert names(run)["unterkunft"] == "Hotel Maarblick"
    assert "Doppelzimmer" not in picked.entwurf.text
    assert "Pro Person im Mehrbettzimmer" in picked.entwurf.text


async def test_the_letter_does_not_deny_what_it_includes(eifel):
    import_rates(
        eifel, "haeuser", "Aachen;Hotel;Hotel Am Dom;;1.1.2027;31.12.2027;70;pro Person;;99;;"
    )
    run = await eifel.quote(f"{EIFEL.replace('in die Eifel', 'nach Aachen')} Mit Halbpension.")
    typed = await revise(eifel, run, dazu=[KEGELN | {"bezeichnung": "Halbpension im Ratskeller"}])

    assert "nicht enthalten: Halbpension" in run.entwurf.text
    assert "nicht enthalten: Halbpension" not in typed.entwurf.text


async def test_a_request_that_is_met_in_part_is_not_reported_as_settled(eifel):
    run = await eifel.quote(f"{EIFEL} Wir wünschen das Vulkanmuseum mit Gebärdendolmetscher.")
    assert sorted(each.offen for each in run.entwurf.anliegen) == [False, True]

    revised = await revise(eifel, run, korrektur={"personen": 30})

    assert not [line for line in views.run(revised).aenderungen if line.startswith("Anliegen")]
