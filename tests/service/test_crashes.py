"""Real processes and real signals, on SQLite and on PostgreSQL."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from dataclasses import replace
from datetime import timedelta
from threading import Barrier

import psutil
import pytest

from nordlicht import wiring
from nordlicht.lab.control import SERVERS, SUPPLIERS
from nordlicht.settings import load_settings
from orchestrator.desk.execution import execute
from orchestrator.desk.settlement import GRACE, settle
from servers.common.clock import now
from tests.live import until
from tests.rig import ALL_THREE

pytestmark = pytest.mark.slow


def killed_while_approving(cluster, point):
    """The restarted worker, and the approval that it was busy with."""
    worker = cluster.one_worker()
    approval = worker.open_approval()
    cluster.die(point)
    assert worker.approve(approval) is None
    until(lambda: not worker.alive)
    return worker.start(), approval


@asynccontextmanager
async def desk_after(cluster, wait):
    """One more worker's desk, on which that much time has passed."""
    reach = {"servers": cluster.processes.servers, "database_url": cluster.database_url}
    settings = load_settings(cluster.state).model_copy(update=reach)
    async with wiring.open_desk(cluster.state, settings) as desk:
        yield replace(desk, clock=lambda: now() + wait)


def assert_held_once(cluster, worker, approval):
    settled = worker.reaches(f"/api/approvals/{approval}", "held", "failed")
    assert worker.approve(approval).status_code == 409
    assert (settled["status"], cluster.record(approval)) == ("held", "held")
    assert cluster.hold_requests(approval) == 1


def test_sigkill_before_the_claim_leaves_the_approval_open(cluster):
    worker, approval = killed_while_approving(cluster, "before the claim")

    assert worker.get(f"/api/approvals/{approval}")["status"] == "open"
    assert cluster.hold_requests(approval) == 0
    assert worker.approve(approval).is_success
    assert_held_once(cluster, worker, approval)


async def test_sigkill_after_the_claim_loses_the_call_and_never_sends_it(cluster):
    worker, approval = killed_while_approving(cluster, "after the claim")
    path = f"/api/approvals/{approval}"

    assert worker.approve(approval).status_code == 409
    assert worker.reaches(path, "unknown", "held", "failed")["status"] == "unknown"
    async with desk_after(cluster, GRACE + timedelta(seconds=1)) as desk:
        await settle(desk)

    assert (worker.get(path)["status"], cluster.record(approval)) == ("failed", None)
    assert cluster.hold_requests(approval) == 0


@pytest.mark.parametrize("victim", ["orchestrator", "lieferanten", "hotel"])
def test_sigkill_after_sending_is_settled_by_reading(cluster, victim):
    worker = cluster.one_worker()
    approval = worker.open_approval()
    cluster.hotel("PUT", "mode", json={"mode": "hold-hang"})

    with ThreadPoolExecutor() as pool:
        clicked = pool.submit(worker.approve, approval)
        until(lambda: cluster.record(approval))
        if victim == "orchestrator":
            worker.kill()
            assert clicked.result() is None
        else:
            cluster.processes.kill(victim)
            assert clicked.result().json()["status"] == "unknown"
    cluster.processes.start()

    assert_held_once(cluster, worker.start(), approval)


def test_sigkill_before_recording_is_settled_by_reading(cluster):
    worker, approval = killed_while_approving(cluster, "before recording")

    assert_held_once(cluster, worker, approval)


def assert_resumed(worker, run_id):
    """The round that died is spent, and the lookup before it is not made again."""
    run = worker.ended(run_id)
    assert (run["status"], run["preis"]["vollstaendig"]) == ("drafted", True)
    assert run["rounds"] == {"kalkulation": 3, "texter": 1, "pruefer": 1}
    events = worker.get(f"/api/runs/{run_id}/trace")["events"]
    calls = [(event["tool"], event["round"]) for event in events if event["kind"] == "call"]
    assert calls == [("verfuegbarkeit_lesen", 1), ("preis_berechnen", 3)]


@pytest.mark.parametrize("signal", ["SIGKILL", "SIGTERM"])
def test_an_accepted_run_finishes_after_a_restart(cluster, signal):
    worker = cluster.one_worker()
    cluster.die(f"{signal} in round 2")

    run_id = worker.post()
    until(lambda: not worker.alive)

    assert_resumed(worker.start(), run_id)


async def test_a_run_that_is_resumed_late_does_not_use_what_it_had_read(cluster):
    worker = cluster.one_worker()
    cluster.die("SIGKILL in round 2")
    run_id = worker.post()
    until(lambda: not worker.alive)

    async with desk_after(cluster, timedelta(minutes=16)) as desk:
        await execute(desk, run_id)

    run = worker.start().ended(run_id)
    assert (run["positionen"][0]["status"], run["preis"]) == ("unconfirmed", None)
    events = worker.get(f"/api/runs/{run_id}/trace")["events"]
    oldest = [event["oldest_fact"] for event in events if event["kind"] == "request"]
    assert oldest[1] and not any(oldest[2:])


def test_twenty_approvals_at_once_on_two_workers_send_one_call(cluster):
    workers = cluster.two_workers()
    approval, start = workers[0].open_approval(), Barrier(20)

    def click(worker):
        start.wait()
        return worker.approve(approval).status_code

    with ThreadPoolExecutor(20) as pool:
        answers = Counter(pool.map(click, workers * 10))

    assert (answers[200] + answers[202], answers[409]) == (1, 19)
    assert_held_once(cluster, workers[1], approval)


@pytest.mark.parametrize("_shared_cluster", ["postgres"], indirect=True)
def test_the_run_of_a_dead_worker_is_resumed_by_the_other(cluster):
    workers = cluster.two_workers()
    cluster.die("SIGKILL in round 2")

    run_id = workers[0].post()
    until(lambda: not all(worker.alive for worker in workers))

    [survivor] = [worker for worker in workers if worker.alive]
    assert_resumed(survivor, run_id)


@pytest.mark.parametrize("_shared_cluster", ["postgres"], indirect=True)
def test_without_the_database_nothing_is_acknowledged_sent_or_lost(cluster):
    worker = cluster.one_worker()
    approval = worker.open_approval()
    rechner = psutil.Process(cluster.processes.pids["rechner"])
    rechner.suspend()
    run_id = worker.post()
    until(lambda: worker.get(f"/api/runs/{run_id}")["rounds"].get("kalkulation") == 2)

    with cluster.database_outage():
        rechner.resume()
        assert worker.api.get("/ready").status_code == 503
        assert worker.api.post("/api/runs", json={"text": ALL_THREE}).status_code == 503
        assert worker.approve(approval).status_code == 503
        until(lambda: run_id in worker.log.read_text("utf-8"))  # the run has met the outage

    assert cluster.hold_requests(approval) == 0
    assert worker.ended(run_id)["preis"]["vollstaendig"]
    assert worker.approve(approval).is_success
    assert_held_once(cluster, worker, approval)


@pytest.mark.parametrize("name", [*SERVERS, *SUPPLIERS])
def test_every_link_works_again_once_it_is_back(cluster, name):
    worker = cluster.one_worker()
    text = f"{ALL_THREE} Gern wie bei unserer Buchung NR-2026-0388."

    def all_answered():
        run = worker.ended(worker.post(text))
        assert run["status"] == "drafted"
        events = worker.get(f"/api/runs/{run['id']}/trace")["events"]
        return not any(event["error"] for event in events if event["kind"] == "call")

    assert all_answered()
    cluster.processes.kill(name)
    assert not all_answered()
    cluster.processes.start(name)
    assert all_answered()
