"""What `up` adds to its processes: `lab.json`, and a port through which `fault` reaches them."""

import hmac
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from socketserver import ThreadingTCPServer

from tenacity import Retrying, retry_if_exception_type, stop_after_delay, wait_fixed

from nordlicht.lab.control import LAB_FILE
from nordlicht.launcher import Processes
from nordlicht.starting import StartFailed
from nordlicht.state import private_file

# Windows neither replaces nor deletes a file while someone is reading it.
_between_readers = Retrying(
    retry=retry_if_exception_type(PermissionError),
    wait=wait_fixed(0.05),
    stop=stop_after_delay(5),
    reraise=True,
)


class _Server(ThreadingTCPServer):
    """Unlike `HTTPServer`, it does not look up its own name, which can take macOS half a minute."""

    daemon_threads = True


@contextmanager
def supervising(
    processes: Processes, state: Path, token: str, more: Mapping[str, object]
) -> Iterator[None]:
    """Start everything and publish it. A restart goes through here, so it gets `up`'s settings."""
    publishing = threading.Lock()

    def publish() -> None:
        with publishing:
            lab = {
                "api": processes.url("orchestrator"),
                "token": token,
                **more,
                "servers": processes.servers,
                "suppliers": processes.suppliers,
                "pids": processes.pids,
                "control": control,
            }
            with private_file(state, lab) as draft:
                _between_readers(draft.replace, state / LAB_FILE)

    def act(path: str) -> tuple[int, str]:
        name, _, action = path.strip("/").partition("/")
        if name not in processes.pids or action not in ("kill", "start"):
            return 404, "Dieser Prozess gehört nicht dazu."
        try:
            (processes.kill if action == "kill" else processes.start)(name)
        except StartFailed as error:
            return 500, str(error)
        finally:
            publish()
        return 200, "{}"

    class Control(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            given = self.headers.get("Authorization", "").encode()
            status, body = 401, "Das Token fehlt."
            if hmac.compare_digest(given, f"Bearer {token}".encode()):
                status, body = act(self.path) if self.command == "POST" else (200, "{}")
            self.send_response(status)
            self.end_headers()
            self.wfile.write(body.encode())

        do_POST = do_GET

        def log_message(self, *_: object, **__: object) -> None:
            pass

    with _Server(("127.0.0.1", 0), Control) as server:
        control = f"http://127.0.0.1:{server.server_address[1]}"
        processes.environment["NORDLICHT_CONTROL"] = control
        processes.start()
        threading.Thread(target=server.serve_forever, args=[0.1], daemon=True).start()
        try:
            publish()
            yield
        finally:
            server.shutdown()
            _between_readers((state / LAB_FILE).unlink, missing_ok=True)
