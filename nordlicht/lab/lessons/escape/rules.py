"""What `rules` does in the `escape` agent's seat. It sees the request, as a model would."""

from orchestrator.harness import Reply, Request, ToolCall
from orchestrator.models.rules import Rule

_SUITS = {
    "lupe": "Zettel",
    "klappleiter": "Dachluke",
    "seil_mit_haken": "Dachluke",
    "bolzenschneider": "Kette",
    "maulschluessel": "Wasserrohr",
    "schraubendreher": "Türscharnier",
    "greifzange": "Lüftungsschacht",
    "saeureflasche": "Fenstergitter",
    "saugnapf": "Fenster",
    "hammer": "Fenster",
    "dietrich": "Türschloss",
    "schweissbrenner": "Stahltür",
}


def _plan(request: Request) -> Reply:
    """Three tools, those with the most things left to try first, each on what suits it."""
    things = {tool.name: tool.parameters["properties"]["ziel"]["enum"] for tool in request.tools}
    return Reply(
        calls=[
            ToolCall(tool, {"ziel": _SUITS[tool] if _SUITS[tool] in left else left[0]})
            for tool, left in sorted(things.items(), key=lambda each: -len(each[1]))[:3]
        ]
    )


RULES: dict[str, Rule] = {"escape": _plan}
