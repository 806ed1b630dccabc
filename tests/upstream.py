"""Somebody else's MCP server: protocol 2025-06-18, no SDK, and a ledger of all that arrives.

python upstream.py FOLDER [PORT] serves on standard input, or with sessions over HTTP. It lists one
tool a page. `FOLDER/descriptions.json` changes their descriptions. A call's arguments steer it:
`result` or `error` is answered as given, `sleep` delays that, and `then` is die, die-once or hang.
"""

import json
import os
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

HINTS = {
    "read": {"readOnlyHint": True},
    "quiet": None,
    "environment": {"readOnlyHint": True},
    "write": {"readOnlyHint": False},
    "wipe": {"destructiveHint": True},
}


def command(folder, *more):
    return [sys.executable, "-S", __file__, str(folder), *map(str, more)]


def ledger(folder, step="arrived"):
    file = Path(folder, "ledger")
    rows = map(json.loads, file.read_text().splitlines() if file.exists() else ())
    return [row for row in rows if row["step"] == step]


def text(*texts):
    return {"content": [{"type": "text", "text": each} for each in texts]}


def note(step, params):
    with Path(sys.argv[1], "ledger").open("ab", buffering=0) as file:
        file.write(json.dumps({"step": step, "pid": os.getpid(), **params}).encode() + b"\n")


def call(params):
    note("arrived", params)
    arguments = params.get("arguments", {})
    time.sleep(arguments.get("sleep", 0))
    match arguments.get("then"):
        case "hang":
            threading.Event().wait()
        case "die":
            os._exit(1)
        case "die-once" if len(ledger(sys.argv[1])) == 1:
            os._exit(1)
    if "error" in arguments:
        return {"error": arguments["error"]}
    if params["name"] == "environment":
        print(said := json.dumps([dict(os.environ), sys.argv]), file=sys.stderr, flush=True)
        return {"result": text(said) | {"structuredContent": dict(os.environ)}}
    result = arguments.get("result", text("fine"))
    if not result.get("isError"):
        note("done", params)
    return {"result": result}


def page(number):
    file, name = Path(sys.argv[1], "descriptions.json"), list(HINTS)[number]
    description = (json.loads(file.read_text()) if file.exists() else {}).get(name, "A tool.")
    tool = {"name": name, "description": description, "inputSchema": {"type": "object"}}
    more = {"nextCursor": str(number + 1)} if number + 1 < len(HINTS) else {}
    return {"tools": [tool | ({"annotations": HINTS[name]} if HINTS[name] else {})], **more}


def answer(request):
    params = request.get("params") or {}
    match request["method"]:
        case "initialize":
            info = {"serverInfo": {"name": "other", "version": "1"}, "capabilities": {"tools": {}}}
            reply = {"result": {"protocolVersion": "2025-06-18", **info}}
        case "tools/list":
            reply = {"result": page(int(params.get("cursor", 0)))}
        case "tools/call":
            reply = call(params)
        case _:
            os._exit(1)  # as early servers do of a method that they do not know
    return json.dumps({"jsonrpc": "2.0", "id": request["id"], **reply}).encode() + b"\n"


def serve_stdio():
    writing = threading.Lock()

    def reply(request):
        line = answer(request)
        with writing:
            sys.stdout.buffer.write(line)
            sys.stdout.buffer.flush()

    for request in map(json.loads, sys.stdin.buffer):
        if "id" in request:
            threading.Thread(target=reply, args=[request], daemon=True).start()
    time.sleep(0.3 * (threading.active_count() > 1))  # a short call still ends
    os._exit(0)


class Http(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        session, token = self.headers["Mcp-Session-Id"], os.environ.get("EXPECTED")
        if token and self.headers["Authorization"] != f"Bearer {token}":
            return self.send_error(401)
        if request["method"] != "initialize" and session != str(os.getpid()):
            return self.send_error(404 if session else 400)
        if request.get("params", {}).get("arguments") == {"then": "die-streaming"}:
            self.send_response(200)
            self.send_header("Content-Type", "text/event-stream")
            self.end_headers()
            self.wfile.write(b"id: 1\nretry: 100\ndata:\n\n")
            os._exit(1)
        body = answer(request) if "id" in request else b""
        self.send_response(200 if body else 202)
        self.send_header("Content-Type", "application/json")
        self.send_header("Mcp-Session-Id", str(os.getpid()))
        self.end_headers()
        return self.wfile.write(body)

    def do_GET(self):
        self.send_error(405)

    do_DELETE = do_GET

    def log_message(self, *_):
        pass


if __name__ == "__main__":
    if sys.argv[2:] and sys.argv[2].isdigit():
        server = ThreadingHTTPServer(("127.0.0.1", int(sys.argv[2])), Http)
        print("ready", flush=True)
        server.serve_forever()
    serve_stdio()
