"""Real servers and suppliers, and up to two workers that die where a test wants them to."""

import os
from contextlib import ExitStack, contextmanager

import httpx
import sqlalchemy as sa

from nordlicht.lab.control import SERVERS, SUPPLIERS, healthy
from nordlicht.launcher import Processes
from nordlicht.state import load_secrets
from tests.forked import Forked
from tests.live import until
from tests.service import mortal
from tests.support import free_port

# Few people, so that the holds of all tests together sell nothing out.
ENQUIRY = "Wir möchten vom 11. bis 14. Juni mit 12 Personen nach Lübeck. Ohne Bus."


class Worker:
    def __init__(self, state, environment, token):
        self._port, self._state, self._environment = free_port(), state, environment
        self.url, self.process = f"http://127.0.0.1:{self._port}", None
        self.log = state / f"worker-{self._port}.log"
        self.api = httpx.Client(
            base_url=self.url,
            headers={"Authorization": f"Bearer {token}"},
            limits=httpx.Limits(max_keepalive_connections=0),
            timeout=60,
            trust_env=False,
        )

    @property
    def alive(self):
        return bool(self.process) and self.process.poll() is None

    def start(self, model="rules", **variables):
        if not self.alive:
            options = ["--state", str(self._state), "--model", model, "--port", str(self._port)]
            self.process = Forked(
                ["serve", "orchestrator", *options],
                [os.devnull, self.log, self.log],
                self._environment | variables,
                prepare=mortal.install,
            )
            until(lambda: healthy(self.url) or not self.alive, 300)
            assert self.alive, self.log.read_text("utf-8")
        return self

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.wait()

    def post(self, text=ENQUIRY):
        return self.api.post("/api/runs", json={"text": text}).raise_for_status().json()["id"]

    def get(self, path):
        return self.api.get(path).raise_for_status().json()

    def reaches(self, path, *statuses):
        return until(lambda: (found := self.get(path))["status"] in statuses and found)

    def ended(self, run_id):
        return self.reaches(f"/api/runs/{run_id}", "drafted", "needs_info", "failed")

    def open_approval(self):
        run = self.ended(self.post())
        opened = self.api.post(f"/api/runs/{run['id']}/approvals", json={"position": "unterkunft"})
        return opened.raise_for_status().json()["id"]

    def approve(self, approval_id):
        """None if the worker died before it answered."""
        try:
            return self.api.post(f"/api/approvals/{approval_id}", json={"decision": "approve"})
        except httpx.TransportError:
            return None


class _Servers(Processes):
    def _spawn(self, name):
        if name not in self._children or self._children[name].poll() is not None:
            (log := self._log(name)).parent.mkdir(exist_ok=True)
            arguments = ["serve", name, "--state", self._state, "--port", self._ports[name]]
            self._children[name] = Forked(arguments, [os.devnull, log, log], self._environment())


class Cluster(ExitStack):
    def __init__(self, state, database_url):
        super().__init__()
        self.state, self.database_url = state, database_url
        self.token, self._fuse = load_secrets(state).token, state / "fuse"
        self.processes = self.enter_context(_Servers(state, (*SERVERS, *SUPPLIERS)))
        self.processes.environment = {
            "NORDLICHT_DATABASE_URL": database_url or "",
            "NORDLICHT_LAPSE": "5",
            "NORDLICHT_LIMITS__APPROVAL_DEADLINE": "5",
            "NORDLICHT_LIMITS__DEADLINE": "30",  # a busy machine is not what is being tested
        }
        peers = {f"NORDLICHT_SERVERS__{n.upper()}": u for n, u in self.processes.servers.items()}
        environment = self.processes.environment | peers | {"TEST_FUSE": str(self._fuse)}
        self.workers = [Worker(state, environment, self.token) for _ in range(2)]
        for worker in self.workers:
            self.enter_context(worker.api)
            self.callback(worker.kill)

    def one_worker(self):
        self.workers[1].kill()
        return self.workers[0].start()

    def two_workers(self):
        return [worker.start() for worker in self.workers]

    def die(self, point):
        self._fuse.write_text(point, "utf-8")

    @contextmanager
    def database_outage(self):
        url = sa.make_url(self.database_url)
        options = {"isolation_level": "AUTOCOMMIT", "poolclass": sa.NullPool}
        with sa.create_engine(url.set(database="postgres"), **options).connect() as admin:
            admin.exec_driver_sql(f"ALTER DATABASE {url.database} ALLOW_CONNECTIONS false")
            try:
                admin.exec_driver_sql(
                    "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity "
                    f"WHERE datname = '{url.database}'"
                )
                yield
            finally:
                admin.exec_driver_sql(f"ALTER DATABASE {url.database} ALLOW_CONNECTIONS true")

    def hotel(self, method, path, **options):
        url = f"{self.processes.url('hotel')}/lab/{path}"
        return self.workers[0].api.request(method, url, **options).raise_for_status().json()

    def hold_requests(self, approval_id):
        calls = self.hotel("GET", "calls")
        return sum(call["op"] == "hold" and call["key"] == approval_id for call in calls)

    def record(self, approval_id):
        """What the supplier has on its books for this approval."""
        holds = self.hotel("GET", "holds")
        return next((hold["status"] for hold in holds if hold["key"] == approval_id), None)
