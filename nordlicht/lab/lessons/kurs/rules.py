"""What `rules` does in the `kurs` agent's seat: it always takes the first choice on offer."""

from orchestrator.harness import Reply, Request, ToolCall
from orchestrator.models.rules import Rule


def _first_choice(request: Request) -> Reply:
    if not request.tools:
        return Reply((request.text_schema or {})["enum"][0])
    tool = request.tools[0]
    arguments = {name: each["enum"][0] for name, each in tool.parameters["properties"].items()}
    return Reply(calls=[ToolCall(tool.name, arguments)])


RULES: dict[str, Rule] = {"kurs": _first_choice}
