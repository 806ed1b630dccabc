"""The case page while its run is at work."""

from orchestrator.desk import revisions, runs
from orchestrator.desk.aenderung import Aenderung
from orchestrator.web.progress import progress
from tests.rig import ALL_THREE, HOTEL, Scripted
from tests.web.support import signed_in, visit


async def pages_while_asked(rig, text):
    """For each agent, the page while the model has its last request. Each round takes 5 s."""
    run, pages = await rig.submit(text), {}

    class Watched(Scripted):
        async def complete(self, request):
            rig.clock.move(seconds=5)
            stored = await runs.get(rig.desk, run.id)
            page = await visit(client, f"/cases/{run.case_id}")
            pages[request.agent] = (stored.status, stored.entwurf), page
            return await super().complete(request)

    rig.use(model=Watched(capable=True))
    async with signed_in(rig.desk) as client:
        await rig.finish(run)
    assert all(state == ("running", None) for state, _ in pages.values())
    return {agent: page for agent, (_, page) in pages.items()}


async def test_the_page_shows_what_is_read_and_each_steps_own_time_but_no_price(rig):
    pages = await pages_while_asked(rig, ALL_THREE)

    assert pages["texter"].texts(".steps .beside") == [
        "Anfrage lesen fertig",
        "Anliegen zuordnen fertig",
        "Angebote abfragen und rechnen 15 s fertig",
        "Brief formulieren seit 5 s läuft",
        "Entwurf prüfen folgt",
    ]
    read = pages["kalkulation"].texts("#so-far dd")
    assert read[:4] == ["Lübeck", "11.06.2027 bis 14.06.2027", "34", "6"]
    assert not any("€" in page.text for page in pages.values())


async def test_a_question_back_announces_no_offer(rig):
    text = f"{HOTEL.replace('mit 34 Personen ', '')} Unser Verein hat 250 Mitglieder."
    [page] = (await pages_while_asked(rig, text)).values()

    assert page.texts(".steps .beside") == [
        "Anfrage lesen fertig",
        "Rückfrage vorbereiten seit 5 s läuft",
    ]
    assert page.texts("#so-far dd")[:3] == ["Rügen", "11.06.2027 bis 14.06.2027", "offen"]


async def test_a_revision_without_a_model_is_one_step(rig):
    queued = await revisions.revise(rig.desk, (await rig.quote()).id, Aenderung(), by="anna")
    [waiting] = progress(queued, [], rig.clock()).steps
    events = await rig.events(await rig.finish(queued))
    running = queued.model_copy(update={"status": "running"})

    assert waiting.state == "waiting"
    for count in range(len(events) + 1):
        steps = progress(running, events[:count], rig.clock()).steps
        assert [(step.label, step.state) for step in steps] == [(waiting.label, "running")]
