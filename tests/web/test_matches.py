"""What a model has matched, suggested and doubted, as the clerk sees and settles it."""

import json
import re
import shlex

import pytest

from nordlicht.commands.printing_run import print_run
from nordlicht.commands.printing_trace import step, watcher
from orchestrator.desk import runs, views
from orchestrator.desk.access import Role
from orchestrator.harness import Reply
from servers.common.errors import InputError
from tests.desk.support import EIFEL, RATES, import_rates, names, revise
from tests.desk.test_model_roles import CHAT, LAVA, MUSEUM, finding, matching, seated
from tests.rig import by_rules
from tests.service.test_api import Api
from tests.web.support import enquire, stored, visit

SCHARF = "Am Sonntag möchten wir etwas Scharfes probieren."
SENF = "Senfmühle mit Verkostung"
BOTH = f"{EIFEL} {LAVA} {SCHARF}"


def sure_and_unsure():
    """A model that is sure of the museum, and suggests the mill as an option."""
    answer = {"angebot_1": f"{MUSEUM} (gewünscht)", "angebot_2": f"{SENF} (optional)"}
    scored = Reply(json.dumps(answer), confidence={"angebot_1": 0.97, "angebot_2": 0.5999})
    content = Reply(json.dumps({"bus": "ja", "einzelzimmer": "6"}))
    return seated("chooser", kalkulation=[scored, *[by_rules] * 5], pruefer=[content])


def import_eifel(rig):
    for lieferant, rows in RATES.items():
        import_rates(rig, lieferant, *rows)


@pytest.fixture(autouse=True)
def _eifel(rig):
    import_eifel(rig)


@pytest.fixture
def model(rig):
    """Ask for it before `clerk`, whose pages keep the desk that they were built with."""
    rig.use(model=sure_and_unsure())
    return rig.desk.model


async def newest(rig, page):
    return await runs.get(rig.desk, (await stored(rig, page)).run_id)


async def test_a_match_shows_the_customers_words_until_it_is_confirmed(rig, model, clerk):
    page = await enquire(clerk, BOTH)
    drafted = await newest(rig, page)
    assert page.texts("#programm .match p") == [f"Vom Modell zugeordnet: {LAVA}"]
    assert "1 Zuordnung prüfen" in page.texts("#status .badge")

    page = await page.press(f"Passt: {MUSEUM}")

    assert not page.texts("#programm .match") and "Zuordnung prüfen" not in page.text
    assert f"Wahl des Modells bestätigt: {MUSEUM}" in page.texts("#status")[0]
    assert (await newest(rig, page)).entwurf.preis == drafted.entwurf.preis


async def test_a_match_that_is_removed_leaves_its_request_open(rig, model, clerk):
    page = await (await enquire(clerk, BOTH)).press(f"Passt nicht: {MUSEUM}")

    assert list(names(await newest(rig, page))) == ["unterkunft", "bus"]
    assert page.texts("#open-requests q") == [LAVA, SCHARF]


async def test_only_a_models_match_is_marked_and_it_outlasts_other_changes(rig, clerk):
    run = await rig.quote(f"{EIFEL} {LAVA} Wir möchten eine Stadtführung.", matching(MUSEUM))
    run = await revise(rig, run, korrektur={"personen": 30})

    page = await visit(clerk, f"/runs/{run.id}")
    assert len(page.texts(".position")) == 4
    assert page.texts(".position:has(.match) h4") == [MUSEUM]


async def test_a_suggestion_is_taken_in_one_click_on_its_day_and_as_an_option(rig, model, clerk):
    page = await enquire(clerk, BOTH)
    [suggested] = page.texts("#open-requests .match p")
    assert suggested.startswith(f"Das Modell schlägt vor: {SENF}, als Option, So")

    page = await page.press(f"Übernehmen: {SENF}")

    entwurf = (await newest(rig, page)).entwurf
    taken = entwurf.position("programm-2")
    assert (taken.bezeichnung, taken.optional, taken.bedarf.anreise.day) == (SENF, True, 13)
    assert not entwurf.offene_anliegen
    assert page.texts(".position:has(.match) h4") == [MUSEUM]


async def test_the_api_names_a_suggestion_only_while_it_can_be_taken(rig, model):
    def suggested(run):
        return [each.vorschlag for each in views.run(run).anliegen if each.vorschlag]

    run = await rig.quote(BOTH)
    met, offen = views.run(run).model_dump(mode="json")["anliegen"]
    assert (met["position"], met["vorschlag"], met["gefunden_von"]) == ("programm", None, "code")
    assert (offen["vorschlag"]["bezeichnung"], offen["vorschlag"]["tag"]) == (SENF, "2027-06-13")

    for nr in (met["nr"], 99):
        with pytest.raises(InputError, match=f"Anliegen {nr} gibt es keinen Vorschlag"):
            await revise(rig, run, uebernehmen=[nr])
    run = await revise(rig, run, korrektur={"anreise": "2027-06-10", "abreise": "2027-06-12"})
    assert [(each.bezeichnung, each.tag) for each in suggested(run)] == [(SENF, None)]
    run = await revise(rig, run, dazu=[{"art": "programm", "angebot": SENF}])
    assert not suggested(run)
    run = await revise(rig, run, weg=["programm-2"])
    assert suggested(run)
    assert not suggested(await revise(rig, run, korrektur={"ziel": "Aachen"}))


async def test_the_api_takes_a_suggestion_by_its_requests_number(rig, model):
    async with Api(rig) as api:
        await api.sign_in("anna", Role.QUOTE)
        run = await api.quote(BOTH)
        change = {"uebernehmen": [each["nr"] for each in run["anliegen"] if each["vorschlag"]]}
        run = await api.work(await api.post(f"/api/runs/{run['id']}/revisions", json=change))

    assert [each["position"] for each in run["anliegen"]] == ["programm", "programm-2"]
    assert [each["gewaehlt_von"] for each in run["positionen"][2:]] == ["modell", "sachbearbeitung"]


async def test_a_suggestion_for_part_of_the_group_is_priced_for_that_part(rig):
    text = f"{EIFEL} Acht von uns möchten eine Ausstellung über Lava und Krater sehen."
    run = await rig.quote(text, matching(MUSEUM, "unklar"))

    taken = await revise(rig, run, uebernehmen=[run.entwurf.offene_anliegen[0].nr])

    assert taken.entwurf.position("programm").bedarf.personen == 8


async def test_one_offer_that_is_suggested_for_two_requests_is_not_added_twice(rig):
    answer = dict.fromkeys(["angebot_1", "angebot_2"], f"{SENF} (unklar)")
    model = seated("writer", kalkulation=[Reply(json.dumps(answer)), *[by_rules] * 5])
    run = await rig.quote(BOTH, model)
    first, second = (each.nr for each in run.entwurf.offene_anliegen)

    with pytest.raises(InputError, match="zweimal"):
        await revise(rig, run, uebernehmen=[first, second])
    taken = await revise(rig, run, uebernehmen=[first, first])
    assert list(names(taken).values()).count(SENF) == 1


async def test_the_pruefers_quotes_are_marked_and_its_two_days_are_taken_together(rig, clerk):
    days = {"anreise": "2027-06-18", "abreise": "2027-06-21"}
    abweichend = [{"feld": k, "wert": v, "zitat": "11. bis 14. Juni"} for k, v in days.items()]
    run = await rig.quote(f"{EIFEL} {CHAT}", finding(uebersehen=[CHAT], abweichend=abweichend))
    view = views.run(run)
    assert [each.gefunden_von for each in view.anliegen] == ["modell"]
    assert [each.gefunden_von for each in view.kandidaten["anreise"]] == ["modell"]

    page = await visit(clerk, f"/cases/{run.case_id}")
    assert page.texts("#open-requests .badge") == ["vom Modell gefunden"]
    assert set(page.texts("#doubts li:has(.badge) b")) == {"18.06.2027 bis 21.06.2027"}
    page = await page.within("#doubts li:has(.badge)").press("Übernehmen")

    anfrage = (await newest(rig, page)).entwurf.anfrage
    assert (anfrage.anreise.day, anfrage.abreise.day, anfrage.pruefen) == (18, 21, {})
    trace = await visit(clerk, f"/runs/{run.id}/trace")
    assert f"Was hat das Angebot übersehen?„{CHAT}“" in trace.texts(".answers tr")


async def test_the_trace_has_each_question_with_its_answer_and_confidence(rig, model, clerk):
    run = await rig.quote(BOTH)

    cells = (await visit(clerk, f"/runs/{run.id}/trace")).texts(".answers td")
    assert cells[:3] == [f"„{LAVA}“", f"{MUSEUM} (gewünscht)", "97 %"]
    assert cells[3:6] == [f"„{SCHARF}“", f"{SENF} (optional)", "59 %"]
    lines = []
    watch = watcher(lambda event, request: step(event, request, lambda line, _: lines.append(line)))
    for event in await rig.events(run):
        watch(event)
    assert f"  „{LAVA}“ → {MUSEUM} (gewünscht) [Modell, Sicherheit 97 %]" in lines


async def test_the_terminal_prints_a_command_for_each_decision(rig, model, capsys):
    run = await rig.quote(BOTH)
    print_run(run)

    printed = capsys.readouterr().err
    assert f"Vom Modell zugeordnet: {MUSEUM}, für „{LAVA}“" in printed
    assert f"schlägt „{SENF}“ am 13.06.2027 als Option vor" in printed
    assert list(map(shlex.split, re.findall(f"nordlicht revise {run.id} (.*)", printed))) == [
        ["--pick", f"programm={run.entwurf.position('programm').wahl.id}"],
        ["--remove", "programm"],
        ["--take", str(run.entwurf.offene_anliegen[0].nr)],
    ]
