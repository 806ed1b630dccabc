import asyncio
import threading

from nordlicht.lab.samples import SAMPLES
from orchestrator.knowledge.index import open_index
from tests.rig import HOTEL
from tests.web.support import enquire, execute_at_once, signed_in, visit

QUESTION = "Bis wann können wir kostenlos stornieren?"
PASSAGE = "Sie können bis 60 Tage vor Reisebeginn kostenlos stornieren."


def give_terms(rig, folder, before=lambda: None):
    sample = (SAMPLES / "reisebedingungen.md").read_text("utf-8")
    (folder / "agb.md").write_text(sample, "utf-8")

    def opened():
        before()
        return open_index(folder / "agb.md", cache=folder / "cache", embed=False)

    rig.use(terms=opened)
    execute_at_once(rig)


async def test_a_slow_index_holds_up_no_case_and_its_passage_goes_into_the_letter(rig, tmp_path):
    ready = threading.Event()
    give_terms(rig, tmp_path, lambda: ready.wait(30))
    async with signed_in(rig.desk) as clerk:
        page = await enquire(clerk, f"{HOTEL} {QUESTION}")
        assert (page.texts("#requests q"), page.texts("blockquote")) == ([QUESTION], [])
        changes = page.html.select_one("#requests")["data-live"]
        assert "data:" not in (await clerk.get(changes)).text
        ready.set()
        async with asyncio.timeout(30):
            while "data:" not in (await clerk.get(changes)).text:
                pass
        page = await visit(clerk, page.path)
        [passage] = page.texts("#requests blockquote")
        assert "storn" in passage.casefold()
        assert "agb.md" in page.texts("#requests figcaption")[0]
        page = await page.press("In den Brief")
        assert passage in page.texts(".letter")[0]
        assert "Anliegen offen" not in page.text
        assert passage not in (await page.press("Aus dem Brief nehmen")).texts(".letter")[0]


async def test_the_index_stays_open_and_sees_a_change_after_five_minutes(rig, tmp_path):
    give_terms(rig, tmp_path)
    async with signed_in(rig.desk) as clerk:
        search = f"/terms?run={(await rig.quote()).id}&q=stornieren"
        before = (await visit(clerk, search)).texts("blockquote")
        (tmp_path / "agb.md").write_text(PASSAGE, "utf-8")
        assert (await visit(clerk, search)).texts("blockquote") == before
        rig.clock.move(minutes=6)
        page = await visit(clerk, search)
        assert page.texts("blockquote") == [PASSAGE] != before
        assert PASSAGE in (await page.press("In den Brief")).texts(".letter")[0]
        assert "findet sich nichts" in (await visit(clerk, "/terms?q=Zeppelin")).text


async def test_terms_that_are_missing_or_unreadable_are_named_as_such(rig, clerk, tmp_path):
    assert "keine Reisebedingungen hinterlegt" in (await enquire(clerk, f"{HOTEL} {QUESTION}")).text
    give_terms(rig, tmp_path)
    (tmp_path / "agb.md").unlink()
    async with signed_in(rig.desk) as client:
        page = await visit(client, "/terms?q=stornieren")
        assert "agb.md" in page.texts("[role=alert]")[0]
