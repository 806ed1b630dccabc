"""Requests of the shapes that the agents send."""

from orchestrator.harness.model import Request, ToolSpec


def closed(**properties):
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def one_of(*values):
    return {"type": "string", "enum": list(values)}


LESEN = ToolSpec("lesen", "Liest Angebote.", closed(art=one_of("unterkunft", "bus", "programm")))
PREIS = ToolSpec("preis", "Rechnet.", closed(unterkunft=one_of("U1", "U2"), bus=one_of("B1", "B2")))
LETTER = closed(
    ton=one_of("förmlich", "herzlich"),
    bausteine={"type": "array", "items": one_of("a", "b", "c"), "uniqueItems": True},
    gut={"type": "boolean"},
)


def request(text="Wir brauchen Hotel und Bus.", agent="kalkulation", **fields):
    messages = [{"role": "system", "content": "Wähle gut."}, {"role": "user", "content": text}]
    return Request(agent, messages, **fields)
