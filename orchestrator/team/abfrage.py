"""A lookup that code makes for itself, under the same guards. No model sees its result."""

from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal

from orchestrator.harness import Agent, Fact, Failure, Harness, Json, McpServer, Tool, ToolCall
from orchestrator.team.auskunft import Auskunft, auskunft
from orchestrator.team.tools import LESEN
from servers.lieferanten.schema import Bedarf, Suche, Verfuegbarkeit


async def abfragen(
    zweck: str,
    bedarf: Bedarf,
    kurse: Mapping[str, Decimal],
    lieferanten: McpServer,
    harness: Harness,
    bevorzugt: Sequence[str] = (),
) -> Auskunft | Failure:
    """`zweck` names the call in the trace. It fails if no supplier gave anything usable."""

    def project(result: Json, *_: object) -> Iterator[Fact | Failure]:
        antwort = Verfuegbarkeit.model_validate(result)
        found = auskunft(antwort, bedarf, kurse, harness.clock(), harness.limits)
        yield from found.failures
        stamps = [each.stand for each in (*found.offen, *found.voll) if each.stand]
        if stamps or not found.maengel:
            yield Fact({"angebote": len(stamps)}, min(stamps, default=antwort.stand), found)

    tool = Tool(LESEN, "", {"type": "object"}, lieferanten, project=project, perishable=True)
    suche = Suche(**dict(bedarf), bevorzugt=list(bevorzugt))
    lookup = ToolCall(LESEN, suche.model_dump(mode="json", exclude_defaults=True))
    call = (await harness.call(Agent(zweck, "", [tool]), [lookup], "code")).calls[-1]
    if not call.facts:
        return call.failure or call.withheld[0]
    found: Auskunft = call.facts[0].value
    return found
