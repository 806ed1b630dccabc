"""kalkulation's first round: the offers that open requests mean, where their words do not say."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from orchestrator.harness import Agent, Harness, closed, one_of
from orchestrator.harness.guards.freshness import doubt
from orchestrator.intake.messages import Deutung
from orchestrator.intake.requests import Fund
from orchestrator.models.profiles import Profile, profile_of
from orchestrator.team.prompting import Answer, answers, examples, prompt, quoted
from orchestrator.trip.anfrage import Nachricht
from servers.lieferanten.schema import Angebot

NONE = "Etwas anderes"
_STANCES = ("gewünscht", "optional", "abgelehnt")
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
    # Offer and stance are one answer: a model that wavers on either is less often right.
    stances = [*_STANCES, *["unklar"] * profile.writes]
    meanings = {f"{name} ({s})": (each, s) for name, each in options.items() for s in stances}
    choices = one_of([*meanings, NONE])
    questions = {
        f"angebot_{nr}": choices | {"description": quoted(nachrichten[i].text[f.start : f.end])}
        for nr, (i, f) in enumerate(asked, 1)
    }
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
        for each in _deutungen(answer, asked, meanings, profile)
    ]


def _by_name(katalog: list[Angebot]) -> dict[str, Angebot]:
    """A small model picks a name far better than a number. Of two alike, the first is cheaper."""
    names = [each.bezeichnung for each in katalog]
    options: dict[str, Angebot] = {}
    for name, each in zip(names, katalog, strict=True):
        options.setdefault(f"{name} ({each.ort})" if names.count(name) > 1 else name, each)
    # In a fixed order, so that the next enquiry for this destination finds the list in the cache.
    return {name: options[name] for name in sorted(options)}


def _deutungen(
    answer: Answer,
    asked: Sequence[tuple[int, Fund]],
    meanings: dict[str, tuple[Angebot, str]],
    profile: Profile,
) -> Iterator[Deutung]:
    """The most confident first. What the model calls declined stays open as it is."""
    found = []
    for nr, (index, fund) in enumerate(asked, 1):
        angebot, stance = meanings.get(answer.fields[f"angebot_{nr}"], (None, ""))
        confidence = answer.confidence(f"angebot_{nr}", profile)
        if angebot and stance != "abgelehnt" and confidence >= profile.likely:
            haltung = "optional" if stance == "optional" else fund.haltung
            meant = replace(fund, angebot=angebot, haltung=haltung)
            sure = confidence >= profile.sure and stance != "unklar"
            found.append((confidence, Deutung(index, meant, sure)))
    yield from (each for _, each in sorted(found, key=lambda pair: -pair[0]))
