"""The HTTP API, in one process."""

import json
import mimetypes
from types import SimpleNamespace

import httpx
import pytest
import sqlalchemy as sa

from orchestrator.api.app import build_api
from orchestrator.desk.access import Role
from orchestrator.desk.execution import execute
from tests.rig import HOTEL, HOTEL_BUS


class Api(httpx.AsyncClient):
    """The queue is a list, and `work` is the worker."""

    def __init__(self, rig):
        self.queue = []

        async def enqueue(run_id):
            self.queue.append(run_id)

        rig.use(enqueue=enqueue, max_queued=3)
        self.desk = rig.desk
        super().__init__(transport=httpx.ASGITransport(build_api(rig.desk)), base_url="http://api")

    async def sign_in(self, name, role):
        self.headers["Authorization"] = f"Bearer {await self.desk.access.create(name, role)}"

    async def work(self, response):
        while self.queue:
            await execute(self.desk, self.queue.pop())
        return (await self.get(f"/api/runs/{response.raise_for_status().json()['id']}")).json()

    async def quote(self, text=HOTEL, **more):
        return await self.work(await self.post("/api/runs", json={"text": text, **more}))


@pytest.fixture
async def api(rig):
    async with Api(rig) as client:
        await client.sign_in("chef", Role.ADMIN)
        yield client


def problem(response, status):
    assert (response.status_code, response.json()["status"]) == (status, status), response.text
    assert response.headers["content-type"] == "application/problem+json"
    return response.json()["detail"]


async def test_from_the_enquiry_to_the_hold(api):
    posted = await api.post("/api/runs", json={"text": HOTEL_BUS})
    assert (posted.status_code, posted.json()["status"], posted.json()["preis"]) == (
        202,
        "queued",
        None,
    )
    run = await api.work(posted)

    assert run["anfrage"] == {
        "ziel": "Rügen",
        "anreise": "2027-06-11",
        "abreise": "2027-06-14",
        "personen": 34,
        "personen_bis": None,
        "einzelzimmer": 6,
        "bus": True,
    }
    assert run["rounds"] == {"kalkulation": 2, "texter": 1, "pruefer": 1}
    assert run["preis"]["vollstaendig"] and run["preis"]["gesamt"].endswith(".00")
    path, position = f"/api/runs/{run['id']}/approvals", {"position": run["positionen"][0]["id"]}
    opened = await api.post(path, json=position)
    assert (opened.status_code, opened.json()["status"]) == (201, "open")
    problem(await api.post(path, json=position), 409)
    problem(await api.delete(f"/api/cases/{run['case_id']}"), 409)

    path = f"/api/approvals/{opened.json()['id']}"
    held = await api.post(path, json={"decision": "approve"})
    assert (held.status_code, held.json()["status"], held.json()["decided_by"]) == (
        200,
        "held",
        "chef",
    )
    problem(await api.post(path, json={"decision": "reject"}), 409)
    assert (await api.get("/api/holds")).json() == [held.json()]


async def test_dates_without_a_year_count_from_received(api):
    run = await api.quote(received="2027-07-01")

    assert run["anfrage"]["anreise"] == "2028-06-11"


async def test_a_case_is_continued_by_reply_and_by_revision(api):
    first = await api.quote(HOTEL.replace("mit 34 Personen ", ""))
    second = await api.work(
        await api.post(f"/api/runs/{first['id']}/replies", json={"text": "28 Personen"})
    )
    change = {"wahl": {"unterkunft": second["positionen"][0]["alternativen"][0]["id"]}}
    third = await api.work(await api.post(f"/api/runs/{second['id']}/revisions", json=change))

    assert (
        third["positionen"][0]["bezeichnung"]
        == second["positionen"][0]["alternativen"][0]["bezeichnung"]
    )
    case = (await api.get(f"/api/cases/{first['case_id']}")).json()
    assert [run["status"] for run in case["runs"]] == ["drafted", "drafted", "needs_info"]


async def test_roles(api):
    run = await api.quote(holds=True)
    decide = (f"/api/approvals/{run['approvals'][0]['id']}",)

    await api.sign_in("azubi", Role.QUOTE)
    problem(await api.post(*decide, json={"decision": "reject"}), 403)
    await api.sign_in("anna", Role.APPROVE)
    assert (await api.post(*decide, json={"decision": "reject"})).json()["decided_by"] == "anna"
    problem(await api.delete(f"/api/cases/{run['case_id']}"), 403)
    await api.desk.access.revoke("anna")
    problem(await api.get("/api/runs"), 401)


async def test_every_api_route_needs_a_token(api):
    paths = (await api.get("/openapi.json")).json()["paths"]
    del api.headers["Authorization"]

    routes = [(method, path) for path in paths for method in paths[path] if path.startswith("/api")]
    assert len(routes) > 15
    for method, path in routes:
        problem(await api.request(method, path), 401)
    assert [(await api.get(path)).status_code for path in ("/health", "/ready")] == [200, 200]


async def test_an_idempotency_key_gives_the_same_run(api):
    headers = {"Idempotency-Key": "once"}
    first, second = [
        await api.post("/api/runs", json={"text": HOTEL}, headers=headers) for _ in "12"
    ]

    assert first.json()["id"] == second.json()["id"]
    problem(await api.post("/api/runs", json={"text": HOTEL_BUS}, headers=headers), 409)
    assert len((await api.get("/api/runs")).json()["items"]) == 1


async def test_lists_are_paged_newest_first(api):
    ids = [(await api.quote("Guten Tag"))["id"] for _ in range(3)]
    first = (await api.get("/api/runs?limit=2")).json()
    second = (await api.get(f"/api/runs?limit=2&before={first['next']}")).json()

    assert [run["id"] for run in first["items"] + second["items"]] == ids[::-1]
    assert second["next"] is None


async def test_the_event_stream_is_the_trace_and_can_be_resumed(api):
    run = await api.quote()
    events = (await api.get(f"/api/runs/{run['id']}/trace")).json()["events"]
    stream = await api.get(f"/api/runs/{run['id']}/events", headers={"Last-Event-ID": "2"})

    data = [json.loads(line[6:]) for line in stream.text.splitlines() if line.startswith("data: ")]
    assert data == [*events[2:], run]


async def test_a_queued_run_can_be_cancelled_once(api):
    posted = await api.post("/api/runs", json={"text": HOTEL})
    path = f"{posted.headers['Location']}/cancel"

    assert (await api.post(path)).status_code == 200
    assert (await api.work(posted))["status"] == "cancelled"
    problem(await api.post(path), 409)


async def test_a_full_queue_says_when_to_come_back(api):
    answers = [await api.post("/api/runs", json={"text": HOTEL}) for _ in range(4)]

    problem(answers[-1], 429)
    assert answers[-1].headers["Retry-After"] == "5"
    assert len((await api.get("/api/cases")).json()["items"]) == 3


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        (b'{"text": "  "}', 422, "leer"),
        (json.dumps({"text": "x" * 50_001}).encode(), 422, "50.000"),
        (b'{"text": ', 400, "Ungültiges JSON"),
        (b'{"text": "\xff"}', 400, "Ungültiges JSON"),
        (rb'{"text": "a\u0000"}', 400, "NUL"),
        (rb'{"text": "a\ud800"}', 400, "Surrogat"),
        (rb'{"text": "a\udc00"}', 400, "Surrogat"),
        (b"[" * 100_000, 400, "verschachtelt"),
        (b'{"text": "a", "received": "morgen"}', 422, "received"),
        (b'{"text": "a", "hold": true}', 422, "hold"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
async def test_bad_input_gets_its_cause(api, body, status, cause):
    response = await api.post(
        "/api/runs", content=body, headers={"Content-Type": "application/json"}
    )

    assert cause in problem(response, status)


async def test_a_large_body_is_not_read_whole(api):
    chunks = []

    async def endless():
        while True:
            chunks.append(None)
            yield b" " * 100_000

    problem(await api.post("/api/runs", content=endless()), 413)
    assert len(chunks) == 11


async def test_without_a_writable_database_nothing_is_acknowledged_or_sent(api, rig):
    run = await api.quote(holds=True)
    engine = api.desk.database.engine
    sa.event.listen(engine, "checkout", lambda raw, *_: raw.execute("PRAGMA query_only=ON"))

    problem(await api.post("/api/runs", json={"text": HOTEL}), 503)
    problem(
        await api.post(f"/api/approvals/{run['approvals'][0]['id']}", json={"decision": "approve"}),
        503,
    )
    problem(await api.get("/ready"), 503)
    assert (api.queue, await rig.ledger("hotel", "hold")) == ([], [])


@pytest.mark.parametrize(("free", "status"), [(0, 503), (19e6, 503), (21e6, 200)])
async def test_ready_names_a_disk_that_is_full(api, monkeypatch, free, status):
    monkeypatch.setattr("shutil.disk_usage", lambda _: SimpleNamespace(free=int(free)))

    ready = await api.get("/ready")

    assert (ready.status_code, "ist voll" in ready.text) == (status, status == 503)


@pytest.mark.parametrize(
    ("pragma", "path", "words"),
    [("max_page_count=1", "/api/runs", "ist voll"), ("query_only=ON", "/ready", "nicht nutzbar")],
)
async def test_a_write_that_fails_is_a_503_with_its_cause(api, pragma, path, words):
    engine = api.desk.database.engine
    engine.dispose()
    sa.event.listen(engine, "connect", lambda opened, _: opened.execute(f"PRAGMA {pragma}"))

    method = "GET" if path == "/ready" else "POST"
    assert words in problem(await api.request(method, path, json={"text": HOTEL * 200}), 503)


async def test_scripts_keep_their_type_whatever_the_system_says(rig):
    mimetypes.add_type("text/plain", ".js")
    async with Api(rig) as api:
        script = await api.get("/static-offline-docs/swagger-ui-bundle.js")

    assert script.headers["content-type"].startswith("text/javascript")


async def test_the_docs_need_no_internet(api):
    page = (await api.get("/docs")).text

    assert "https://" not in page
    assert (await api.get("/static-offline-docs/swagger-ui-bundle.js")).status_code == 200
