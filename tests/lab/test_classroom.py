"""A class on one lab: links, progress, and that nobody spoils another's exercise."""

import asyncio
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from typer.testing import CliRunner

from nordlicht.cli import app
from nordlicht.lab.classroom.register import metadata, open_register
from nordlicht.lab.drill.play import enquiry
from nordlicht.lab.exercises import runner
from nordlicht.lab.exercises.catalogue import EXERCISES
from nordlicht.lab.pages import attempts
from orchestrator.desk import approvals, decisions, runs
from orchestrator.desk.access import Role
from tests.lab.board import as_new, attempt, ended, open_lab, start
from tests.rig import HOTEL_BUS, Scripted
from tests.support import until
from tests.web.support import visit

RIGHT = "Richtig vorhergesagt"


@pytest.fixture(autouse=True)
def no_lingering(monkeypatch):
    monkeypatch.setattr(attempts, "_BRIEFLY", 0)


class Slow(Scripted):
    """A model that thinks until it is told to go on."""

    def __init__(self):
        super().__init__()
        self.asked, self.go = asyncio.Event(), asyncio.Event()

    async def complete(self, request):
        self.asked.set()
        await self.go.wait()
        return await super().complete(request)


@pytest.fixture
def slow(rig):
    rig.use(model=(model := Slow()))
    return model


async def solve(client, name):
    return await attempt(client, name, EXERCISES[name].answer)


def test_the_migrations_build_the_tables_that_the_code_expects(database_url):
    with closing(open_register(database_url)) as register, register.database.engine.connect() as c:
        context = MigrationContext.configure(c, opts={"version_table": "labor_version"})

        assert compare_metadata(context, metadata) == []


async def test_one_click_makes_twenty_links_that_work_until_they_are_removed(rig):
    async with open_lab(rig) as lab:
        teacher = await lab.browser()
        page = await (await visit(teacher, "/lab/class")).press("Links erzeugen")
        links = page.texts(".slips code")
        assert len(set(links)) == 20

        for _ in range(2):
            home = await visit(browser := await lab.browser(None), links[6])
            assert home.path == "/lab" and "Platz 07 · learn" in home.text
        assert "Tarife" not in home.texts("nav a")
        for path in ("/lab/class", "/lab/class/links", "/lab/class/changes"):
            assert (await visit(browser, path)).status == 403
        overview = await visit(teacher, "/lab/class")
        assert overview.text.count("Link noch nicht benutzt") == 19

        await overview.press("Entfernen", name="Platz 07")
        assert (await visit(browser, "/lab")).path == "/login"
        refilled = (await overview.press("Links erzeugen", names="20")).texts(".slips code")
        assert set(links) - set(refilled) == {links[6]} and len(refilled) == 20
        assert "Dieser Link gilt nicht" in (await visit(browser, links[6])).text

        assert "Klasse anlegen" in (await overview.press("Alle Links und Stände löschen")).text
        assert [user.name for user in await rig.desk.access.users()] == ["admin"]
        assert (await visit(browser, "/lab/join/token-admin")).status == 401


@pytest.mark.parametrize(
    ("names", "cause"),
    [
        ("Anna\n<b>Ben", "„<b>Ben“ geht nicht"),
        ("Anna\r\n Anna ", "„Anna“ steht zweimal da"),
        ("Anna\nadmin", "Token mit der Rolle „admin“"),
        ("999999999", "höchstens 100 Plätze"),
        (" \n", "eine Anzahl oder Namen"),
    ],
)
async def test_a_list_with_a_fault_enrols_nobody(rig, names, cause):
    async with open_lab(rig) as lab:
        form = await visit(await lab.browser(), "/lab/class")
        page = await form.press("Links erzeugen", names=names)

        assert cause in page.texts("[role=alert]")[0]
        assert page.html.textarea.text.split() == names.split()
        assert not await lab.room.roster.names()


def test_one_command_prints_the_links_and_prints_the_same_again(tmp_path):
    def run(*arguments):
        return CliRunner().invoke(app, ["class", *arguments, "--state", str(tmp_path)])

    assert "noch leer" in str(run().exception)
    first = run("3", "--url", "raum-4.example:8000/").stdout.splitlines()
    second = run("Jörg Öz", "--url", "http://raum-4.example:8000").stdout.splitlines()

    assert [line[:45] for line in first] == [
        f"Platz 0{n}  http://raum-4.example:8000/lab/join" for n in (1, 2, 3)
    ]
    assert second[0].startswith("Jörg Öz") and second[1:] == first
    assert "nur auf diesem Rechner" in run().stderr
    assert "keine Adresse" in str(run("--url", "a b").exception)


async def test_nine_learners_do_the_nine_exercises_at_once(rig):
    async with open_lab(rig) as lab:
        clients = [await lab.learner(name) for name in EXERCISES]
        results = await asyncio.gather(*map(solve, clients, EXERCISES))
        await until(lambda: as_new(rig))

    assert [RIGHT in page.text and "verletzt" not in page.text for page in results] == [True] * 9
    # The hotel's offers count in all runs but those whose own fault withholds them.
    unconfirmed = [n for n, p in zip(EXERCISES, results, strict=True) if "Teilpreis pro" in p.text]
    assert unconfirmed == ["kill", "zero-price", "stale"]


async def test_a_house_that_others_have_filled_has_room_in_each_exercise(rig):
    async def hold_the_house():
        run = await rig.quote(enquiry(rig.desk).text)
        hold = await approvals.open_hold(rig.desk, run.id, "unterkunft", by="clerk")
        return (await decisions.approve(rig.desk, hold.id, by="clerk")).angebot.bezeichnung

    house = await hold_the_house()
    while await hold_the_house() == house:
        pass

    async with open_lab(rig) as lab:
        clients = [await lab.learner(f"Platz {n}") for n in range(5)]
        results = await asyncio.gather(*(solve(client, "hold-drop") for client in clients))

    for page in results:
        assert RIGHT in page.text and house in page.text


async def test_a_learners_switches_strike_their_own_enquiry_alone(rig):
    async with open_lab(rig) as lab:
        anna, ben = await lab.learner("Anna"), await lab.learner("Ben")
        hers = await (await visit(anna, "/lab")).within("#hotel").press("von gestern")
        hers = await hers.within("#bus").press("tot")
        his = await visit(ben, "/lab")
        assert set(his.texts("#system .badge")) == {"in Ordnung"} and await as_new(rig)

        starts = [await page.press("Beispielanfrage stellen") for page in (hers, his)]
        her_trace, his_trace = [await ended(page) for page in starts]
        assert {"veraltet", "vorübergehend"} < set(her_trace.texts(".badge"))
        assert "nicht bestätigt" not in his_trace.texts(".badge")
        assert (await visit(ben, starts[0].response.history[0].headers["location"])).status == 404

        hers = await hers.press("Alles zurücksetzen")
        assert set(hers.texts("#system .badge")) == {"in Ordnung"}
        await until(lambda: as_new(rig))


async def test_no_kill_begins_while_an_exercise_runs_and_all_see_whose_turn_it_is(rig, slow):
    async with open_lab(rig) as lab:
        anna, ben, teacher = (
            await lab.learner("Anna"),
            await lab.learner("Ben"),
            await lab.browser(),
        )
        hers = await start(anna, "stale", 1)
        await slow.asked.wait()
        his = await start(ben, "kill", 2)
        assert "Sie sind gleich dran" in his.text
        assert his.texts(".turns li") == [
            "jetzt dran Anna – Übung 3",
            "danach Ben (Sie) – Übung 1 Dafür wird hotel wirklich beendet.",
        ]
        switch = asyncio.create_task((await visit(teacher, "/lab")).within("#bus").press("tot"))

        async def switch_waits():
            return "admin – Schalter für bus" in (await visit(ben, "/lab")).text

        await until(switch_waits)
        assert not any(line.dead for line in rig.lines.values())

        slow.go.set()
        await switch
        for result in (await ended(hers), await ended(his)):
            assert RIGHT in result.text and "Teilpreis pro Person" in result.text


async def test_progress_outlasts_a_restart_and_the_teacher_sees_it(rig):
    async with open_lab(rig) as lab:
        anna, ben = await lab.learner("Anna"), await lab.learner("Ben")
        page = await visit(await lab.browser(), "/lab/class")
        seen = page.html.select_one("#class")["data-seen"]
        assert seen in (await page.client.get("/lab/class/changes")).text
        for client, name, prediction in [(anna, "ok", 1), (anna, "stale", 0), (ben, "ok", 0)]:
            await attempt(client, name, prediction)
        await solve(ben, "ok")
        assert seen not in (await page.client.get("/lab/class/changes")).text

    async with open_lab(rig) as lab:
        home = await visit(await lab.learner("Anna"), "/lab")
        overview = await visit(await lab.browser(), "/lab/class")
        wrong = await visit(overview.client, overview.html.select_one("tbody a")["href"])

    assert home.texts(".exercises .badge") == ["falsch", "richtig"] and "2 von 9" in home.text
    rows = [overview.within(f"tbody tr:nth-child({n})").texts(".badge") for n in (1, 2)]
    assert rows == [["falsch", "richtig"], ["im 2. Versuch"]]
    assert list(filter(None, overview.texts("tfoot td"))) == ["0 von 1", "1 von 2"]
    assert f"Vorhersage war: {EXERCISES['stale'].options[0]}" in wrong.text


async def test_a_learner_who_stops_an_exercise_leaves_no_dead_process(rig, slow):
    async with open_lab(rig) as lab:
        page = await start(await lab.learner("Anna"), "kill", 2)
        await slow.asked.wait()
        assert rig.lines["hotel"].dead

        assert "Abgebrochen, ohne Wertung" in (await page.press("Abbrechen")).text
        await until(lambda: as_new(rig))

    assert [run.status for run in (await runs.page(rig.desk, limit=5)).items] == ["cancelled"]


async def test_an_exercise_that_crashes_leaves_no_dead_process(rig, monkeypatch):
    monkeypatch.setattr(runner, "carry_out", lambda *_: 1 / 0)
    async with open_lab(rig) as lab:
        assert "interner Fehler" in (await solve(await lab.learner("Anna"), "kill")).text
        await until(lambda: as_new(rig))


async def test_a_hold_that_a_stopped_service_left_unknown_is_given_back_after_the_restart(rig):
    rig.lines["hotel"].loses_answers = True
    async with open_lab(rig) as lab:
        page = await start(await lab.learner("Anna"), "hold-drop", 0)
        await until(lambda: rig.ledger("hotel", "lookup"))
    assert not await as_new(rig)
    rig.lines["hotel"].loses_answers = False
    rig.clock.move(seconds=6)

    async with open_lab(rig) as lab:
        await until(lambda: as_new(rig))
        assert "währenddessen beendet" in (await visit(await lab.learner("Anna"), page.path)).text

    assert len(await rig.ledger("hotel", "hold")) == 1


async def test_the_teachers_reset_leaves_no_fault_hold_or_open_approval(rig):
    run = await rig.quote(HOTEL_BUS, holds=True)
    held = await decisions.approve(rig.desk, run.approvals[0].id, by="clerk")
    await approvals.open_release(rig.desk, held.id, by="clerk")
    other = await rig.quote(holds=True)
    await rig.fault("hotel", "hold-drop")
    assert (
        await decisions.approve(rig.desk, other.approvals[0].id, by="clerk")
    ).status == "unknown"
    await rig.fault("programm", "kill")

    async with open_lab(rig) as lab:
        anna = await lab.learner("Anna")
        await (await visit(anna, "/lab")).press("von gestern")
        await (await visit(await lab.browser(Role.ADMIN), "/lab")).press("Alles zurücksetzen")

        assert await as_new(rig)
        assert not any(each.live for each in (await approvals.page(rig.desk, limit=50)).items)
        assert set((await visit(anna, "/lab")).texts("#system .badge")) == {"in Ordnung"}
