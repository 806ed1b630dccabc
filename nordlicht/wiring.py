"""Putting a desk together from a state folder, for a command and for the service alike."""

import tempfile
from collections.abc import AsyncIterator, Callable, Iterator, Mapping
from contextlib import AsyncExitStack, asynccontextmanager, closing, contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from nordlicht.lab.control import SERVERS, SUPPLIERS
from nordlicht.lab.misbehaving import PREFIX, misbehaving
from nordlicht.settings import Settings, load_settings
from nordlicht.state import load_secrets
from nordlicht.terminal import announce, progress, tell
from orchestrator.desk.desk import Desk
from orchestrator.harness import McpServer, Model
from orchestrator.models import RulesModel, load_model
from orchestrator.models.rules import Rule
from orchestrator.store.database import Database
from orchestrator.team.rules import RULES
from orchestrator.team.tools import Servers
from servers.lieferanten.tarife.bestand import Bestand

if TYPE_CHECKING:
    from nordlicht.launcher import Processes
    from orchestrator.knowledge.index import Index


def model_for(
    spec: str, rules: Mapping[str, Rule], show: Callable[[str], None], *, course: bool = False
) -> Model:
    """The model that `--model` names. Blocks while it loads."""
    if spec == "rules":
        return RulesModel(rules)
    if spec.startswith(PREFIX) and rules is RULES:  # they know only the team's three seats
        return misbehaving(spec)
    return load_model(spec, progress=show, course=course)


@contextmanager
def open_model(
    spec: str, rules: Mapping[str, Rule] = RULES, *, course: bool = False
) -> Iterator[Model]:
    """On a terminal, a status line shows what a local model is doing."""
    with progress() if spec.startswith("local") else nullcontext(announce) as show:
        yield model_for(spec, rules, show, course=course)


@contextmanager
def reach_servers(state: Path) -> Iterator[Settings]:
    """Settings that name running servers: those of `up` or compose, or else some for a while."""
    load_secrets(state)
    settings = load_settings(state)
    if settings.servers:
        yield settings
        return
    from nordlicht.launcher import Processes

    with Processes(state, (*SERVERS, *(SUPPLIERS if settings.labor else ()))) as processes:
        processes.start()
        addresses = {"servers": processes.servers, "suppliers": processes.suppliers}
        yield settings.model_copy(update=addresses)


@contextmanager
def throwaway_lab() -> Iterator[tuple[Path, Settings, "Processes"]]:
    """Servers and suppliers on a temporary folder, whatever database the environment names."""
    from nordlicht.launcher import Processes

    tell("Starte drei Lieferanten und drei MCP-Server …", "dim")
    # Windows cannot delete a file that a process still has open while it dies.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        state = Path(folder)
        with Processes(state, (*SERVERS, *SUPPLIERS)) as processes:
            processes.environment["NORDLICHT_DATABASE_URL"] = ""
            processes.start()
            own = {"servers": processes.servers, "database_url": None}
            yield state, load_settings(state).model_copy(update=own), processes


@asynccontextmanager
async def open_desk(
    state: Path, settings: Settings, model: Model | None = None
) -> AsyncIterator[Desk]:
    """Opening connects to no server, so a command that only reads needs none to be running."""
    secrets = load_secrets(state)
    model = model or RulesModel(RULES)
    async with AsyncExitStack() as stack:
        servers = {
            name: await stack.enter_async_context(
                McpServer(settings.servers.get(name, ""), secrets.mcp_token)
            )
            for name in SERVERS
        }
        if hasattr(model, "aclose"):
            stack.push_async_callback(model.aclose)
        terms = settings.bedingungen.dokumente
        bestand = Bestand(settings.url(state, "lieferanten"), reserved=settings.lieferanten_namen)
        stack.callback(bestand.close)
        yield Desk(
            database=stack.enter_context(closing(Database(settings.url(state, "orchestrator")))),
            servers=Servers(**servers),
            bestand=bestand,
            model=model,
            betrieb=settings.betrieb,
            approval_key=secrets.approval_key,
            limits=settings.limits,
            terms=partial(_terms, terms, state, model) if terms else None,
            max_queued=settings.max_queued,
        )


def _terms(docs: Path, state: Path, model: Model) -> "Index":
    from orchestrator.knowledge.index import open_index

    # Embeddings need torch and a download. A service without a local model does without them.
    return open_index(docs, cache=state / "cache", embed=model.label.startswith("local"))
