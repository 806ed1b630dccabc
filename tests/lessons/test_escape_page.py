import pytest

from nordlicht.lab.lessons.escape.page import escape_page
from orchestrator.desk.access import Role
from orchestrator.harness import Reply
from orchestrator.models import RulesModel
from tests.rig import Scripted, call
from tests.web.support import signed_in, visit

PATH = "/lab/escape"


def at_the_table(rig, model=None, role=Role.ADMIN):
    return signed_in(rig.desk, role, extensions=[escape_page(model or RulesModel({}))])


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


async def test_the_models_words_stay_text(rig):
    model = Scripted(True, escape=[lambda r: Reply(calls=[call(r.tools[0].name, ziel="<i>Tür")])])
    async with at_the_table(rig, model) as client:
        page = await (await visit(client, PATH)).press("Continue: Plan anfordern")

    assert "<i>Tür" in page.text


@pytest.mark.parametrize(("role", "shown"), [(Role.APPROVE, 403), (Role.ADMIN, 200)])
async def test_only_an_admin_plays_and_only_through_the_form(rig, role, shown):
    async with at_the_table(rig, role=role) as client:
        assert (await client.get(PATH)).status_code == shown
        assert (await client.post(PATH, data={"move": "Resume", "turn": ""})).status_code == 403
