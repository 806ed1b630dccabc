import asyncio

import pytest

from nordlicht.lab.exercises.catalogue import EXERCISES
from orchestrator.desk import runs
from tests.lab.board import as_new, attempt, ended, in_lab
from tests.support import until
from tests.web.support import visit


@pytest.mark.parametrize("name", EXERCISES)
async def test_an_exercise_ends_as_its_answer_says_links_its_evidence_and_tidies_up(rig, name):
    exercise = EXERCISES[name]
    await rig.fault("bus", "garbage")  # left over from playing with the switches
    async with in_lab(rig) as client:
        result = await attempt(client, name, exercise.answer)
        trace = await result.follow("Der ganze Ablauf")
        await rig.fault("bus", "ok")
        await until(lambda: as_new(rig))

    assert "Richtig vorhergesagt" in result.text and "verletzt" not in result.text
    assert len(exercise.evidence) == len(exercise.scene.signs)
    for label in exercise.evidence:
        assert trace.html.find(id=result.html.find("a", string=label)["href"].partition("#")[2])


async def test_a_wrong_prediction_is_shown_beside_what_happened(rig):
    async with in_lab(rig) as client:
        result = await attempt(client, "stale", 0)

    assert f"Es kam anders. {EXERCISES['stale'].options[1]}" in result.text
    assert f"Ihre Vorhersage war: {EXERCISES['stale'].options[0]}" in result.text


async def test_a_run_without_the_evidence_is_not_graded(rig):
    run = await rig.quote()
    async with in_lab(rig) as client:
        result = await visit(client, f"/lab/exercises/stale/{run.id}?prediction=1")

    assert "nicht gewertet" in result.text and "Richtig" not in result.text


async def test_a_double_click_holds_once_and_the_rooms_are_given_back(rig):
    async with in_lab(rig) as client:
        question = await visit(client, "/lab/exercises/hold-drop")
        clicks = [question.press("Übung starten", prediction=0) for _ in range(2)]
        first, second = [await ended(page) for page in await asyncio.gather(*clicks)]
        await rig.fault("hotel", "kill")  # it is somebody else's turn
        later = await visit(client, first.response.url)

    assert first.path == second.path
    assert "angekommen: 1 Vorreservierung" in later.text
    assert len(await rig.ledger("hotel", "hold")) == 1
    assert [hold["status"] for hold in await rig.lab("hotel", "GET", "holds")] == ["released"]


async def test_under_compose_the_learner_kills_and_starts_the_supplier(rig):
    async with in_lab(rig, control=None) as client:
        refused = await attempt(client, "kill", 2)
        assert refused.status == 409
        assert "zuerst aus: docker compose kill hotel" in refused.text
        assert refused.html.select_one("[checked]")["value"] == "2"
        assert not (await runs.page(rig.desk, limit=1)).items

        await rig.fault("hotel", "kill")
        result = await ended(await refused.press("Übung starten", prediction=2))
        assert "Richtig vorhergesagt" in result.text
        assert "docker compose start hotel" in result.text

        assert "zuerst aus: docker compose start hotel" in (await attempt(client, "ok", 1)).text


async def test_an_unknown_exercise_or_answer_is_refused(rig):
    async with in_lab(rig) as client:
        assert (await visit(client, "/lab/exercises/hang")).status == 404
        assert (await attempt(client, "ok", -1)).status == 422
