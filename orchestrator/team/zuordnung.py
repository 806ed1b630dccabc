"""kalkulation's first round: the offers that open requests mean, where their words do not say."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from orchestrator.harness import Agent, Harness, Json, closed, one_of
from orchestrator.harness.freshness import doubt
from orchestrator.intake.changes import Deutung
from orchestrator.intake.requests import Fund
from orchestrator.models.profiles import profile_of
from orchestrator.team.prompting import Answer, answers, examples, prompt, quoted
from orchestrator.trip.anfrage import Nachricht
from servers.lieferanten.schema import Angebot

NONE = "Etwas anderes"
_HALTUNGEN = ("gewünscht", "optional", "abgelehnt")
_UNSURE = "unklar"
_MAX_REQUESTS = 15


async def zuordnen(
    offen: Sequence[tuple[int, Fund]],
    nachrichten: Sequence[Nachricht],
    ziel: str,
    katalog: Sequence[Angebot],
    harness: Harness,
) -> list[Deutung]:
    """One round at most, whatever comes of it. `offen` has each request with its message."""
    profile, asked = profile_of(harness.model), offen[:_MAX_REQUESTS]
    # 2.6-05: an offer that has expired since it was read is neither shown nor allowed.
    fresh = (each for each in katalog if not doubt(each.stand, harness.clock(), harness.limits))
    options = _by_name(list(fresh))
    if not (profile.matches and asked and options):
        return []
    haltungen = [*_HALTUNGEN, *[_UNSURE] * profile.writes]
    questions: Json = {}
    for nr, (index, fund) in enumerate(asked, 1):
        words = quoted(nachrichten[index].text[fund.start : fund.end])
        questions[f"angebot_{nr}"] = one_of([*options, NONE]) | {"description": words}
        stance = f"{words}\nIst das {', '.join(haltungen[:-1])} oder {haltungen[-1]}?"
        questions[f"haltung_{nr}"] = one_of(haltungen) | {"description": stance}
    agent = Agent(
        "kalkulation",
        prompt("zuordnung"),
        steer=lambda state: "auto" if state.rounds_left == harness.limits.rounds else None,
        response_schema=closed(**questions),
        examples=() if profile.writes else examples("zuordnung-beispiele"),
    )
    await harness.run(agent, "\n".join([f"Katalog für {ziel}:", *options, NONE]))
    return [
        each
        for answer in answers(harness.trace, agent.name)
        for each in _deutungen(answer, asked, options, harness)
    ]


def _by_name(katalog: list[Angebot]) -> dict[str, Angebot]:
    """A small model picks a name far better than a number. Of two alike, the first is cheaper."""
    names = [each.bezeichnung for each in katalog]
    options: dict[str, Angebot] = {}
    for name, each in zip(names, katalog, strict=True):
        options.setdefault(f"{name} ({each.ort})" if names.count(name) > 1 else name, each)
    # In a fixed order, so that the next enquiry for this destination finds the list in the cache.
    return {name: options[name] for name in sorted(options) if name != NONE}


def _deutungen(
    answer: Answer, asked: Sequence[tuple[int, Fund]], options: dict[str, Angebot], harness: Harness
) -> Iterator[Deutung]:
    """The most confident first. What the model calls declined stays open as it is."""
    profile, found = profile_of(harness.model), []
    for nr, (index, fund) in enumerate(asked, 1):
        name, haltung = (answer.fields.get(f"{field}_{nr}") for field in ("angebot", "haltung"))
        confidence = answer.confidence(f"angebot_{nr}", profile)
        if name not in options or haltung == "abgelehnt" or confidence < profile.likely:
            continue
        optional = "optional" in (haltung, fund.haltung)
        meant = replace(fund, angebot=options[name], haltung="optional" if optional else "fest")
        sure = confidence >= profile.sure and haltung != _UNSURE
        found.append((confidence, Deutung(index, meant, sure)))
    yield from (each for _, each in sorted(found, key=lambda pair: -pair[0]))
