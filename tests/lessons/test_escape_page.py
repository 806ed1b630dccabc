import pytest

from orchestrator.desk.access import Role
from orchestrator.harness import Reply
from tests.lab.board import in_lab, open_lab
from tests.rig import Scripted, call
from tests.web.support import visit

PATH = "/lab/escape"


def at_the_table(rig, model=None, role=Role.ADMIN):
    return in_lab(rig, role=role, model=model)


async def test_a_whole_game(rig):
    async with at_the_table(rig) as client:
        page = await visit(client, PATH)
        for label in ("Resume: neue Werkzeuge", "Continue: Plan anfordern"):
            page = await page.press(label)
        first, drawn = page.texts("ol li"), page.texts("dt")
        for label in ("Nein: der Plan scheitert", "Continue: neuer Plan", "Ja: der Plan gelingt"):
            page = await page.press(label)

        assert "Der Agent ist frei." in page.text
        assert page.texts("ol.muted li") == [", ".join(first)]
        assert set(page.texts("ol strong")) < set(drawn) == set(page.texts("dt"))
        assert "noch keinen Plan" in (await page.press("Resume: neues Spiel")).text


async def test_an_old_tab_cannot_approve_a_newer_plan(rig):
    async with at_the_table(rig) as client:
        old = await (await visit(client, PATH)).press("Continue: Plan anfordern")
        await (await old.press("Nein: der Plan scheitert")).press("Continue: neuer Plan")

        page = await old.press("Ja: der Plan gelingt")

    assert page.status == 409
    assert "wartet auf Ihre Entscheidung" in page.text


async def test_each_learner_has_a_game_that_outlasts_a_restart(rig):
    async with open_lab(rig) as lab:
        anna, ben = await lab.learner("Anna"), await lab.learner("Ben")
        his = await visit(ben, PATH)
        hers = await visit(anna, PATH)
        for label in (
            "Continue: Plan anfordern",
            "Nein: der Plan scheitert",
            "Continue: neuer Plan",
        ):
            hers = await hers.press(label)

    async with open_lab(rig) as lab:
        anna, ben = await lab.learner("Anna"), await lab.learner("Ben")
        assert (await visit(ben, PATH)).text == his.text
        again = await visit(anna, PATH)
        assert again.text == hers.text
        assert "Der Agent ist frei." in (await again.press("Ja: der Plan gelingt")).text
        overview = await visit(await lab.browser(), "/lab/class")

    assert overview.texts("tbody .badge") == ["1× befreit", "begonnen"]


async def test_the_models_words_stay_text(rig):
    model = Scripted(True, escape=[lambda r: Reply(calls=[call(r.tools[0].name, ziel="<i>Tür")])])
    async with at_the_table(rig, model) as client:
        page = await (await visit(client, PATH)).press("Continue: Plan anfordern")

    assert "<i>Tür" in page.text


@pytest.mark.parametrize(("role", "shown"), [(Role.APPROVE, 403), (Role.LEARN, 200)])
async def test_no_clerk_plays_and_all_others_only_through_the_form(rig, role, shown):
    async with at_the_table(rig, role=role) as client:
        assert (await client.get(PATH)).status_code == shown
        assert (await client.post(PATH, data={"move": "Resume", "turn": ""})).status_code == 403
