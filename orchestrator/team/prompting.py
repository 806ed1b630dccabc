"""What the agents are told."""

from functools import cache
from importlib.resources import files

from orchestrator.trip.entwurf import Auftrag


@cache
def prompt(name: str) -> str:
    return (files("orchestrator.team") / "prompts" / f"{name}.md").read_text("utf-8").strip()


def anfragetext(auftrag: Auftrag, capable: bool) -> str:
    """The customer's words, fenced as data. Endpoints cut a long prompt silently, so we do it.

    A small model gets just enough for the tone. It goes by the wishes that code has read.
    """
    room = (6000 if capable else 160) // min(len(auftrag.nachrichten), 3)
    texts = [" ".join(each.text[: room * 2].split())[:room] for each in auftrag.nachrichten[-3:]]
    fenced = "\n".join(texts).replace("<", "‹").replace(">", "›")
    return f"<anfrage>\n{fenced}\n</anfrage>"
