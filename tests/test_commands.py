"""The commands, as real processes."""

import json
import re
import signal
import socket
import stat
import subprocess
import sys

import psutil
import pytest

from tests.live import NORDLICHT, nordlicht, open_lab, until
from tests.rig import HOTEL, HOTEL_BUS

pytestmark = pytest.mark.slow
# On Windows, the one signal that can be sent to a process kills it.
STOPS = [signal.SIGTERM, *([] if sys.platform == "win32" else [signal.SIGINT, signal.SIGKILL])]


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    with open_lab(tmp_path_factory.mktemp("lab")) as opened:
        yield opened


def quote(lab, text):
    done = lab.run("quote", "-", "--model", "rules", "--json", stdin=text)
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout)


def processes_in(state):
    found = psutil.process_iter(["cmdline"])
    return [process for process in found if str(state) in (process.info["cmdline"] or ())]


def one_line(done, *causes):
    assert (done.returncode, done.stdout) == (1, "")
    assert len(done.stderr.splitlines()) == 1, done.stderr
    assert all(cause in done.stderr for cause in causes), done.stderr


def test_killing_a_real_supplier(lab):
    before = lab.file
    lab.fault("hotel", "kill")
    assert not psutil.pid_exists(before["pids"]["hotel"])
    dead = quote(lab, HOTEL_BUS)
    lab.fault("hotel", "ok")

    assert "nicht bestätigt" in dead["entwurf"] and not dead["preis"]["vollstaendig"]
    assert lab.quote(HOTEL_BUS)["preis"]["vollstaendig"]
    assert lab.file["suppliers"] == before["suppliers"]
    assert psutil.pid_exists(lab.file["pids"]["hotel"])
    trace = lab.run("trace", dead["id"]).stdout
    for words in (
        "[Code; Argumente vom Regelwerk]",
        "Klasse: vorübergehend (3× gesendet",
        "Roh: {",
        "Das Regelwerk sah: {",
    ):
        assert words in trace


def test_a_dropped_hold_is_approved_once_and_settled_by_reading(lab):
    run = lab.quote(HOTEL)
    approval = json.loads(lab.run("approvals", "open", run["id"], "unterkunft", "--json").stdout)
    lab.fault("hotel", "hold-drop")
    first = lab.run("approvals", "approve", approval["id"])
    lab.fault("hotel", "ok")

    assert first.returncode == 0
    one_line(lab.run("approvals", "approve", approval["id"]), "schon entschieden")
    until(lambda: lab.api.get(f"/api/approvals/{approval['id']}").json()["status"] == "held")
    assert f"{approval['id']}  vorreserviert" in lab.run("approvals", "list").stdout
    assert len(lab.ledger("hotel", "hold")) == 1


def test_a_token_works_until_it_is_revoked_and_no_secret_is_written_down(lab):
    token = lab.run("token", "create", "anna", "--role", "approve").stdout.strip()
    headers = {"Authorization": f"Bearer {token}"}
    assert lab.api.get("/api/runs", headers=headers).status_code == 200
    run = lab.quote(HOTEL)
    lab.run("token", "revoke", "anna")

    assert lab.api.get("/api/runs", headers=headers).status_code == 401
    secrets = [token, *json.loads((lab.state / "secrets.json").read_text()).values()]
    files = [*lab.state.glob("logs/*"), *lab.state.glob("*.db*")]
    written = b"".join(file.read_bytes() for file in files)
    assert not any(secret.encode() in written for secret in secrets)
    until(lambda: f'"run": "{run["id"]}"' in (lab.state / "logs/orchestrator.log").read_text())
    if sys.platform != "win32":
        for name in ("lab.json", "secrets.json"):
            assert stat.S_IMODE((lab.state / name).stat().st_mode) == 0o600


def test_a_second_up_in_the_same_folder_is_refused(lab):
    one_line(lab.run("up", "--port", "0"), "läuft schon")


def test_quote_starts_and_stops_a_lab_of_its_own(tmp_path):
    done = nordlicht("quote", "-", "--state", tmp_path, "--model", "rules", stdin=HOTEL)

    assert done.returncode == 0
    assert done.stdout.startswith("Sehr geehrte Damen und Herren,")
    assert "kein Sprachmodell" in done.stderr and "preis_berechnen" in done.stderr
    assert processes_in(tmp_path) == []


@pytest.mark.parametrize("stop", STOPS)
def test_nothing_is_left_running_however_up_ends_during_its_start(tmp_path, stop):
    command = [*NORDLICHT, "up", "--state", str(tmp_path), "--model", "rules", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as up:
        until(lambda: len(processes_in(tmp_path)) >= 8)
        up.send_signal(stop)

    assert until(lambda: not processes_in(tmp_path))


def test_share_opens_the_orchestrator_to_the_network_and_nothing_else(lab, tmp_path):
    def public(lab):
        up = psutil.Process(lab.process.pid)
        sockets = [each for p in (up, *up.children()) for each in p.net_connections("tcp")]
        listening = [each.laddr for each in sockets if each.status == psutil.CONN_LISTEN]
        return [port for host, port in listening if host != "127.0.0.1"]

    with open_lab(tmp_path, flags=["--share"]) as shared:
        assert public(shared) == [shared.api.base_url.port]
        by_address = shared.api.get("/api/runs", headers={"Host": "192.168.0.10:8000"})
        assert by_address.status_code == 200
    assert public(lab) == []


def test_a_model_that_cannot_be_loaded_fails_the_start(tmp_path):
    one_line(
        nordlicht("up", "--state", tmp_path, "--model", "gpt", "--port", "0"),
        "„orchestrator“ ist beim Start",
        "gpt",
    )
    assert processes_in(tmp_path) == []


def test_a_busy_port(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        one_line(nordlicht("up", "--state", tmp_path, "--port", port), f"Port {port}")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "gibt es nicht"),
        (b"", "leer"),
        (bytes(range(256)), "Binär"),
        (b"a" * 50_001, "50.000"),
    ],
    ids=["missing", "empty", "binary", "overlong"],
)
def test_a_bad_file(tmp_path, content, cause):
    file = tmp_path / "anfrage.txt"
    if content is not None:
        file.write_bytes(content)

    one_line(nordlicht("quote", file, "--state", tmp_path), cause)


@pytest.mark.parametrize(
    ("config", "cause"), [("marge = ", "TOML"), ("[preise]\nmarge = 12", "preise.marge")]
)
def test_a_bad_setting(tmp_path, config, cause):
    (tmp_path / "nordlicht.toml").write_text(config)

    one_line(nordlicht("runs", "--state", tmp_path), cause)


def test_help_imports_nothing_heavy():
    code = "import sys, nordlicht.cli; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()

    assert not {"mcp", "sqlalchemy", "pydantic", "torch", "fastapi", "numpy"} & set(loaded)


def test_a_command_that_calls_no_server_imports_no_client(tmp_path):
    env = {"PYTHONPROFILEIMPORTTIME": "1", "NORDLICHT_SERVERS__RECHNER": "http://127.0.0.1:1/mcp"}

    done = nordlicht("runs", "--state", tmp_path, env=env)

    loaded = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert done.returncode == 0 and "sqlalchemy" in loaded
    assert not {"mcp", "httpx", "httpx2"} & loaded


def test_the_demo_on_a_machine_without_torch():
    code = "import sys; sys.modules['torch'] = None; from nordlicht.cli import main; main()"
    command = [sys.executable, "-c", code, "demo", "--model"]
    named, done = (
        subprocess.run([*command, model], capture_output=True, encoding="utf-8", timeout=600)
        for model in ("local:mein/modell", "local")
    )

    one_line(named, "fehlen Pakete")
    assert "kein lokales Modell" in done.stderr and "weiter mit: rules (feste Regeln" in done.stderr
    choir, school, dead = done.stdout.split("Mit freundlichen Grüßen")[:3]
    assert "Binz" in choir and "Mehrbettzimmer" in school
    assert ["nicht bestätigt" in letter for letter in (choir, school, dead)] == [False, False, True]
    for letter in (choir, dead):
        included, options = letter.split("Auf Wunsch zubuchbar")
        assert "Kreideküste" in included and "Ortsführung" in included and "Dampfbahn" in options
    assert len(re.findall("ist offen: .*Probenraum", done.stderr)) == 2
