"""The compose file without a Docker engine: parsed by Compose, and run as local processes."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import httpx
import pytest
import sqlalchemy as sa

from nordlicht.lab.control import NAMES, healthy
from tests.live import until
from tests.rig import ALL_THREE
from tests.support import empty_database, free_port, need

pytestmark = pytest.mark.slow
FILE = Path(__file__).parents[2] / "docker-compose.yml"
PATH = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])


@pytest.fixture
def config(tmp_path):
    """The services as Compose reads them, in a folder without the developer's own `.env`."""
    need(shutil.which("docker-compose"), "docker-compose")
    shutil.copy(FILE, tmp_path)

    def read(*options, **variables):
        command = ["docker-compose", *options, "config", "--format", "json"]
        printed = subprocess.check_output(command, cwd=tmp_path, env={"PATH": PATH, **variables})
        return json.loads(printed.replace(b"$$", b"$"))["services"]

    return read


class Containers(ExitStack):
    """Each service as a process, with folders for its volumes and `network/` for its network."""

    def __init__(self, services, volumes, environment=()):
        super().__init__()
        self.services = {name: each for name, each in services.items() if "build" in each}
        self.volumes, self.processes = volumes, {}
        self.ports = {
            name: (each["ports"][0]["target"], free_port()) for name, each in self.services.items()
        }
        self.environment = {
            "PATH": PATH,
            "PYTHONPATH": str(Path(__file__).parent / "network"),
            "TEST_NETWORK": json.dumps(self.ports),
            **dict(environment),
        }

    def url(self, name):
        return f"http://127.0.0.1:{self.ports[name][1]}"

    def up(self, *names):
        for name in names:
            process = subprocess.Popen(self.command(name), env=self._environment(name))
            self.processes[name] = self.enter_context(process)
            self.callback(process.kill)
        for name in names:
            until(lambda n=name: healthy(self.url(n)) or self.processes[n].poll() is not None, 300)
            assert self.healthy(name), name

    def kill(self, name):
        self.processes[name].kill()
        self.processes[name].wait()

    def command(self, name):
        return [*(self.services[name].get("entrypoint") or ()), *self.services[name]["command"]]

    def healthy(self, name):
        return self.exec(name, *self.services[name]["healthcheck"]["test"][1:]).returncode == 0

    def exec(self, name, *command):
        options = {"capture_output": True, "encoding": "utf-8", "timeout": 120}
        return subprocess.run(command, env=self._environment(name), **options)

    def _environment(self, name):
        values = {key: value for key, value in self.services[name]["environment"].items() if value}
        for volume in self.services[name]["volumes"]:
            folder = str(self.volumes[volume["source"]])
            values = {key: value.replace(volume["target"], folder) for key, value in values.items()}
        return values | self.environment

    def quote(self, name, token):
        headers = {"Authorization": f"Bearer {token}"}
        with httpx.Client(base_url=self.url(name), headers=headers, trust_env=False) as api:
            posted = api.post("/api/runs", json={"text": ALL_THREE}, timeout=60).raise_for_status()

            def ended():
                run = api.get(posted.headers["Location"], timeout=60).json()
                return run["status"] not in ("queued", "running") and run

            return until(ended)

    def token(self):
        printed = self.exec("orchestrator", "nordlicht", "token", "create", "anna")
        assert printed.returncode == 0, printed.stderr
        return printed.stdout.strip()


@pytest.fixture
def volumes(tmp_path):
    return {name: tmp_path / name for name in ("state", "models", "socket")}


def unconfirmed(run):
    return [each["art"] for each in run["positionen"] if each["status"] != "confirmed"]


def test_services_are_private_checked_and_stay_dead(config):
    assert set(config()) == set(NAMES)
    services = config(COMPOSE_PROFILES="postgres")
    assert set(services) == {*NAMES, "worker", "postgres"}
    assert services["postgres"]["network_mode"] == "none"
    for service in services.values():
        assert all(port["host_ip"] == "127.0.0.1" for port in service.get("ports", ()))
        assert service["healthcheck"]["test"]
        assert "restart" not in service
        assert set(service.get("depends_on", ())) <= {"postgres"}


@pytest.mark.parametrize(("given", "model"), [({}, "local"), ({"MODEL": "rules"}, "rules")])
def test_model_chooses_the_image_and_the_seat(config, given, model):
    service = config(**given)["orchestrator"]
    assert service["build"]["args"]["MODEL"] == service["environment"]["NORDLICHT_MODEL"] == model


def test_a_worker_can_reach_an_endpoint_on_the_host(config):
    services = config(COMPOSE_PROFILES="postgres")
    for name in ("orchestrator", "worker"):
        assert services[name]["extra_hosts"] == ["host.docker.internal=host-gateway"]


@pytest.mark.parametrize("model", ["local", "local:a/b", "openai:local", "rules"])
def test_only_the_image_for_a_local_model_gets_torch(model):
    """The Dockerfile's own lines, with a `pip` that only says what it was asked."""
    text = FILE.with_name("Dockerfile").read_text("utf-8").replace("\\\n", "")
    lines = [line[4:] for line in text.splitlines() if line.startswith("RUN") and "pip" in line]
    script = "\n".join(['pip() { echo "$@"; }', *lines])

    asked = subprocess.check_output(["sh", "-ec", script], env={"MODEL": model}, text=True)

    assert ("torch" in asked, ",local]" in asked) == (model.startswith("local"),) * 2
    assert ".[postgres,otel" in asked


def test_the_exercise(config, volumes):
    with Containers(config(MODEL="rules"), volumes) as compose:
        compose.up(*NAMES)
        token = compose.token()
        run = compose.quote("orchestrator", token)
        assert (unconfirmed(run), run["preis"]["vollstaendig"]) == ([], True)

        compose.kill("hotel")
        assert not compose.healthy("hotel")
        run = compose.quote("orchestrator", token)
        assert unconfirmed(run) == ["unterkunft"]
        assert "nicht bestätigt" in run["entwurf"]

        compose.up("hotel")
        assert compose.exec("orchestrator", "nordlicht", "fault", "bus", "stale").returncode == 0
        assert unconfirmed(compose.quote("orchestrator", token)) == ["bus"]

        # An operator's own configuration shuts the lab's suppliers out, though they still run.
        assert compose.exec("orchestrator", "nordlicht", "init").returncode == 0
        compose.kill("lieferanten")
        compose.up("lieferanten")
        assert unconfirmed(compose.quote("orchestrator", token)) == ["unterkunft", "bus"]


def test_the_profile_moves_every_service_to_postgres(config, volumes, postgres):
    services = config(MODEL="rules", COMPOSE_PROFILES="postgres")
    url = empty_database(postgres, services["postgres"]["environment"]["POSTGRES_USER"])
    with sa.create_engine(url, poolclass=sa.NullPool).connect() as connection:
        volumes["socket"] = connection.scalar(sa.text("SHOW unix_socket_directories"))

    with Containers(services, volumes, {"PGPORT": str(sa.make_url(url).port)}) as compose:
        compose.up(*NAMES, "worker")
        token = compose.token()
        compose.kill("orchestrator")
        run = compose.quote("worker", token)

    assert (unconfirmed(run), run["preis"]["vollstaendig"]) == ([], True)
    assert not list(volumes["state"].glob("*.db"))


def test_the_second_worker_refuses_sqlite(config, volumes):
    compose = Containers(config("--profile", "postgres", MODEL="rules"), volumes)
    refused = compose.exec("worker", *compose.command("worker"))
    assert refused.returncode != 0
    assert "COMPOSE_PROFILES=postgres" in refused.stderr
