"""Writes the folder for a new stored format: python -m tests.compatibility.record VERSION"""

import asyncio
import json
import shutil
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import httpx

from nordlicht.lab.classroom.register import Attempt, open_register
from nordlicht.lab.classroom.roster import Roster
from nordlicht.lab.samples import SAMPLES
from nordlicht.settings import load_settings
from orchestrator.api.app import build_api
from orchestrator.desk.access import Role
from tests.compatibility.test_going_on import EXPECTED, opened
from tests.compatibility.test_state import class_in, gateway_in
from tests.desk.support import (
    EIFEL,
    KEGELN,
    RATES,
    book,
    hold,
    import_rates,
    item,
    mark,
    record_answer,
    reply,
    revise,
)
from tests.gateway.support import open_bench
from tests.live import nordlicht

ENQUIRY = f"""From: Chor <chor@example.org>
Message-ID: <1@example.org>
Subject: Chorfahrt

{EIFEL} Wir wünschen eine Stadtführung in Monschau. Außerdem brauchen wir einen Probenraum.
"""


async def desk_part(state):
    """A case that goes from a variant to an amendment, and one with a question back."""
    async with opened(state) as rig:
        for lieferant, rows in RATES.items():
            import_rates(rig, lieferant, *rows)
        await rig.quote("Wir möchten im Sommer nach Aachen.")
        run = await reply(rig, await rig.quote(ENQUIRY), "Wir sind jetzt 36 Personen.")
        dazu = [item("Mittagessen", von="2027-06-12"), item("Vulkanmuseum", optional=True), KEGELN]
        run = await revise(
            rig, run, dazu=dazu, varianten={"B": {"wahl": {"unterkunft": "Burghotel"}}}
        )
        run = await revise(rig, run, varianten={"B": None})
        run = await rig.finish(await record_answer(rig, run, "programm-2", "22"))
        held = await hold(rig, run)
        await mark(rig, run, "accepted")
        run = await revise(rig, await book(rig, run, "programm-2"), korrektur={"personen": 35})

        token = await rig.desk.access.create("anna", Role.ADMIN)
        with closing(open_register(load_settings(state).url(state, "labor"))) as register:
            await Roster(rig.desk.access, register, "key").enrol(["2"])
            await register.flip("Platz 01", "hotel", "stale")
            attempt = {"exercise": "kill", "prediction": 1, "outcome": "right"}
            await register.add(
                Attempt(id="1", learner="Platz 01", created_at=rig.clock(), **attempt)
            )
        transport, headers = (
            httpx.ASGITransport(build_api(rig.desk)),
            {"Authorization": f"Bearer {token}"},
        )
        async with httpx.AsyncClient(transport=transport, headers=headers) as api:
            listed = (await api.get("http://api/api/runs")).json()["items"]
            paths = [f"/api/runs/{each['id']}" for each in listed]
            paths += [f"{paths[0]}/trace", f"{paths[-2]}/trace", f"/api/cases/{run.case_id}"]
            answers = {
                path: (await api.get(f"http://api{path}")).raise_for_status().json()
                for path in (*paths, "/api/holds", "/api/runs")
            }
        ziele = rig.desk.bestand.ziele()
    return {"token": token, "run": run.id, "hold": held.id, "ziele": ziele, "answers": answers}


async def gateway_part(state):
    async with open_bench(state) as bench:
        await bench.call("read")
        await bench.approved(n=1)
        await bench.approved(then="die")
        await bench.call("write", n=2)
    config = state / "gateway.toml"  # without the paths of this machine
    lines = config.read_text().splitlines(keepends=True)
    config.write_text("".join('command = ["x"]\n' if "command" in each else each for each in lines))


async def main(state, folder):
    for words in (["init"], ["import", "buchungen", SAMPLES / "buchungen.csv"]):
        assert nordlicht(*words, "--state", state).returncode == 0
    expected = await desk_part(state) | {"buchung": EXPECTED["buchung"]}
    await gateway_part(state)
    expected |= {"class": await class_in(state), "gateway": gateway_in(state)}
    folder.mkdir()
    for file in state.glob("*.toml"):
        shutil.copyfile(file, folder / file.name)
    for file in state.glob("*.db"):
        with closing(sqlite3.connect(file)) as database:
            database.execute("VACUUM INTO ?", [str(folder / file.name)])
    text = json.dumps(expected, indent=1, ensure_ascii=False)
    (folder / "expected.json").write_text(f"{text}\n", "utf-8")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(main(Path(scratch), Path(__file__).with_name(f"state-{sys.argv[1]}")))
