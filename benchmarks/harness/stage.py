"""What every contestant talks to: one MCP server, and an endpoint scripted for 4 turns, 3 calls."""

import json
import sys
from datetime import UTC, datetime

import uvicorn
from mcp.server import MCPServer
from mcp.types import ToolAnnotations
from starlette.responses import JSONResponse

SCRIPT = [
    ("verfuegbarkeit_lesen", {"art": "unterkunft"}),
    ("verfuegbarkeit_lesen", {"art": "bus"}),
    ("preis_berechnen", {"unterkunft": "U1", "bus": "B1"}),
]
server = MCPServer("stage", log_level="ERROR")


@server.tool(annotations=ToolAnnotations(read_only_hint=True))
async def verfuegbarkeit_lesen(art: str) -> dict[str, object]:
    """Fragt die Lieferanten nach Angeboten."""
    stand = datetime.now(UTC).isoformat()
    offers = [
        {"id": f"{art[0].upper()}{n}", "preis": f"{60 + n}.00", "stand": stand} for n in (1, 2, 3)
    ]
    return {"angebote": offers}


@server.tool(annotations=ToolAnnotations(read_only_hint=True))
async def preis_berechnen(unterkunft: str, bus: str) -> dict[str, str]:
    """Berechnet den Verkaufspreis."""
    return {"pro_person": "438.00"}


@server.custom_route("/v1/chat/completions", ["POST"])
async def complete(request):
    results = [each for each in (await request.json())["messages"] if each["role"] == "tool"]
    if len(results) < len(SCRIPT):
        name, arguments = SCRIPT[len(results)]
        function = {"name": name, "arguments": json.dumps(arguments)}
        call = {"id": f"call{len(results)}", "type": "function", "function": function}
        message, reason = {"role": "assistant", "content": None, "tool_calls": [call]}, "tool_calls"
    else:
        # Only a contestant that really made all three calls hears „fertig“.
        whole = all(word in str(results) for word in ("U1", "B1", "438.00"))
        message, reason = {"role": "assistant", "content": "fertig" if whole else "falsch"}, "stop"
    return JSONResponse(
        {
            "id": "reply",
            "object": "chat.completion",
            "created": 1,
            "model": "scripted",
            "choices": [{"index": 0, "message": message, "finish_reason": reason}],
            "usage": {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2},
        }
    )


if __name__ == "__main__":
    app = server.streamable_http_app(json_response=True, stateless_http=True)
    uvicorn.run(app, port=int(sys.argv[1]), log_level="error", timeout_keep_alive=600)
