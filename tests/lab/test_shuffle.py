import json
from dataclasses import dataclass

import pytest

from nordlicht.lab.evaluation.shuffle import Shuffled
from orchestrator.harness import Reply, Request, closed, invalid, one_of
from orchestrator.models import RulesModel
from orchestrator.team.rules import RULES
from tests.lab.scoring import score
from tests.rig import HOTEL_BUS, Scripted, by_rules, call, calls

WISHES = f"{HOTEL_BUS} Wir sind ein Chor und brauchen ein Haus mit Sauna."
BUDGET = f"{HOTEL_BUS.replace('Rügen', 'Binz')} Höchstens 450 Euro pro Person."


def offers(request):
    results = [json.loads(m["content"]) for m in request.messages if m["role"] == "tool"]
    return [fact for result in results for fact in result["ergebnis"] if "id" in fact]


def blind(pick):
    """Follows the procedure, and picks among the ids without reading the offers."""

    def kalkulation(request):
        if request.tool_choice != "preis_berechnen":
            return by_rules(request)
        needs = next(t for t in request.tools if t.name == request.tool_choice).parameters
        wahl = {need: pick(each["enum"]) for need, each in needs["properties"].items()}
        return calls(call("preis_berechnen", **wahl))

    return RulesModel({**RULES, "kalkulation": kalkulation})


async def test_rules_meets_the_labels_of_the_first_samples(tmp_path):
    scored = await score(RulesModel(RULES), tmp_path)

    assert scored["wishes"] == scored["thrift"] == (11, 11)


@pytest.mark.parametrize("pick", [lambda ids: ids[0], min], ids=["first option", "first id"])
async def test_taking_the_first_is_a_guess(tmp_path, pick):
    scored = await score(blind(pick), tmp_path)

    assert scored["priced"] == (11, 11)
    assert scored["thrift"][0] <= 5


@pytest.mark.parametrize(("text", "prices"), [(WISHES, 1), (BUDGET, 2)], ids=["wishes", "budget"])
async def test_rules_drafts_the_same_in_any_order(rig, text, prices):
    async def outcome(model):
        run = await rig.quote(text, model, holds=True)
        tools = [each["tool"] for each in await rig.events(run, "call") if not each["error"]]
        assert tools.count("preis_berechnen") >= prices
        chosen = [position.bezeichnung for position in run.entwurf.positionen]
        return chosen, run.entwurf.wortlaut, run.entwurf.reservieren, sorted(tools)

    usual, models = await outcome(Scripted()), [Scripted() for _ in range(3)]

    assert usual[2] == ("unterkunft", "bus")
    for seed, model in enumerate(models):
        assert await outcome(Shuffled(model, str(seed))) == usual
        rounds = model.sent("kalkulation")
        assert rounds[2].messages[: len(rounds[1].messages)] == rounds[1].messages
    houses = [[o for o in offers(m.sent("kalkulation")[1]) if "ort" in o] for m in models]
    assert len({tuple(each["bezeichnung"] for each in shown) for shown in houses}) > 1


async def test_a_nested_enum_is_shuffled_by_the_seed_alone():
    async def shown(seed):
        model = Scripted(texter=[Reply()])
        await Shuffled(model, seed).complete(Request("texter", [], response_schema=schema))
        return model.requests[0].response_schema["properties"]["enum"]["items"]["enum"]

    letters = list("abcdefgh")
    schema = closed(enum={"type": "array", "items": one_of(letters)})

    assert letters != await shown("a") == await shown("a") != await shown("b")
    assert sorted(await shown("a")) == letters == schema["properties"]["enum"]["items"]["enum"]


async def test_all_else_of_the_model_and_its_reply_passes():
    @dataclass(frozen=True)
    class Richer(Reply):
        more: float = 0

    replies = [Richer("ja", [call("f", a="U1")], 3, 4, more=0.5), invalid("nein")]
    model = Scripted(capable=True, texter=replies)
    model.anything = object()
    shuffled = Shuffled(model, "a")

    assert (shuffled.label, shuffled.capable) == ("scripted", True)
    assert shuffled.anything is model.anything
    assert [await shuffled.complete(Request("texter", [])) for _ in replies] == replies
