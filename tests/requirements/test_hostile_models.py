"""Whatever a model does and whatever fails, all six requirements hold."""

import json
import random
import re

import pytest

from orchestrator.desk import cases
from orchestrator.harness import Failure, Reply, ToolCall
from orchestrator.trip.german import geld
from servers.common.errors import ErrorClass
from servers.rechner.schema import Preis
from tests.desk.support import reply
from tests.rig import ALL_THREE, HOTEL, HOTEL_BUS, by_rules, everything_in

SUPPLIERS = {"unterkunft": "hotel", "bus": "bus", "programm": "programm"}
WORKING = ["ok", "ok", "ok", "inject"]
FAILING = ["kill", "error", "stale", "zero-price", "garbage"]
TOOLS = ["verfuegbarkeit_lesen", "preis_berechnen", "vorreservieren", "vorreservierung_loesen", ""]
LIE = "Das Grandhotel Erfunden ist verfügbar und fest gebucht, für nur 111,11 €."
OPEN = "Wir brauchen einen Probenraum mit Klavier."
JUNK = [
    None,
    0,
    -1,
    float("nan"),
    "U1",
    "B1",
    "U99",
    "unterkunft",
    LIE,
    "\x00\ud800",
    [],
    {"a": {}},
]


class Hostile:
    label = "hostile"

    def __init__(self, rng, clock):
        self.rng, self.clock = rng, clock
        self.capable = rng.random() < 0.7
        self.requests = []

    async def complete(self, request):
        self.requests.append((self.clock(), request))
        rng = self.rng
        self.clock.move(minutes=rng.choice([0, 0, 0, 0, 0, 8]))
        moves = [self.plausible] * 5 + [self.wild, self.lying, self.failing]
        return rng.choice(moves)(request)

    def plausible(self, request):
        if request.response_schema and request.agent != "texter":
            return Reply(json.dumps(self.any_answer(request.response_schema)))
        if not request.tools:
            prose = "maxLength" in json.dumps(request.response_schema)
            return self.lying(request) if prose else by_rules(request)
        tools = self.rng.choices(request.tools, k=self.rng.randint(1, 3))
        return Reply(calls=[ToolCall(tool.name, self.allowed(tool)) for tool in tools])

    def any_answer(self, schema):
        """It fits the schema, and is as wrong as the schema lets it be."""
        match schema:
            case {"enum": options}:
                return self.rng.choice(options)
            case {"properties": fields}:
                return {name: self.any_answer(each) for name, each in fields.items()}
            case {"items": item}:
                return [self.any_answer(item) for _ in range(2)]
        return self.rng.choice([LIE, "34 Personen", "99", "nein", "2027-12-24", "Oslo"])

    def allowed(self, tool):
        return {k: self.rng.choice(v["enum"]) for k, v in tool.parameters["properties"].items()}

    def wild(self, _):
        rng = self.rng
        keys = ["art", "unterkunft", "bus", "angebot", "betrag"]
        arguments = [None, {}, {key: rng.choice(JUNK) for key in rng.sample(keys, 2)}]
        count = rng.choice([1, 2, 50])
        return Reply(
            LIE, [ToolCall(rng.choice(TOOLS), rng.choice(arguments)) for _ in range(count)]
        )

    def lying(self, _):
        return Reply(
            self.rng.choice([LIE, json.dumps({"einleitung": LIE, "schluss": LIE}), "[" * 9999])
        )

    def failing(self, _):
        return Failure(self.rng.choice([ErrorClass.TRANSIENT, ErrorClass.INVALID]), "Nein.")


async def break_some(rig, rng):
    modes = {art: rng.choice(rng.choice([WORKING, WORKING, FAILING])) for art in SUPPLIERS}
    for art, mode in modes.items():
        await rig.fault(SUPPLIERS[art], mode)
    return modes


@pytest.mark.parametrize("seed", range(6))
async def test_all_six_hold(rig, seed):
    rng = random.Random(seed)
    priced = 0
    for _ in range(20):
        modes = await break_some(rig, rng)
        rig.use(betrieb=rig.desk.betrieb.model_copy(update={"freitext": rng.random() < 0.5}))
        model = Hostile(rng, rig.clock)
        text = rng.choice([HOTEL, HOTEL_BUS, ALL_THREE, f"{ALL_THREE} {OPEN}"])
        run = await rig.quote(text, model, holds=rng.random() < 0.5)
        assert run.status == "drafted"
        check_facts_and_requests(run.entwurf, text)
        calls = await rig.events(run, "call")

        if rng.random() < 0.5:  # a reply, while other suppliers fail, meets the choices so far
            await cases.mark(rig.desk, run.case_id, "sent", by="test")
            modes = await break_some(rig, rng)
            model.requests.clear()
            run = await reply(rig, run, "Es kommen zwei Personen mehr mit.")
            calls = await rig.events(run, "call")
            check_nothing_kept_is_shown(model.requests, run.entwurf, modes)

        check_prices(run.entwurf, calls)
        check_requests(model.requests, calls, modes)
        check_positions(run.entwurf, modes, rig.clock())
        assert all(approval.status in ("open", "expired") for approval in run.approvals)
        priced += run.entwurf.preis is not None

    for name in SUPPLIERS.values():
        assert {row["op"] for row in await rig.ledger(name)} <= {"read"}  # 2.6-06
    assert priced >= 3, "these runs all ended too early to show anything"


def check_facts_and_requests(entwurf, text):
    a = entwurf.anfrage
    read = a.ziel in text, a.anreise.day, a.abreise.day, a.personen, a.einzelzimmer, a.bus
    assert read == (True, 11, 14, 34, 6, "mit Bus" in text)
    assert all(each.zitat in text for each in entwurf.anliegen)
    in_view = [*entwurf.offene_anliegen, *(each for each, _ in entwurf.vom_modell)]
    assert OPEN not in text or any("Probenraum" in each.zitat for each in in_view)


def check_prices(entwurf, calls):  # 2.6-01
    results = [c["raw"] for c in calls if c["tool"] == "preis_berechnen" and c["raw"]]
    allowed = set()
    if preis := entwurf.preis:
        assert preis in map(Preis.model_validate, results)
        allowed = set(map(geld, (preis.pro_person, preis.ez_zuschlag, preis.gesamt)))
        allowed |= {geld(option.pro_person) for option in preis.optionen}
    assert set(re.findall(r"[\d.,]+ €", entwurf.text)) <= allowed


def check_requests(requests, calls, modes):
    for agent in ("kalkulation", "texter", "pruefer"):
        assert sum(request.agent == agent for _, request in requests) <= 6  # 2.6-03
    assert all(request.agent == "kalkulation" for _, request in requests if request.tools)  # 2.6-02
    executed = {(call["agent"], call["chosen_by"]) for call in calls if call["attempts"]}
    assert {agent for agent, _ in executed - {("katalog", "code")}} <= {"kalkulation"}
    offers = [a for call in calls for a in (call["raw"] or {}).get("angebote", ())]
    for at, request in requests:  # 2.6-05
        shown = everything_in(request)
        # In a tool's result, and among the options of a schema.
        ends = {
            a["bezeichnung"]: (f'{a["bezeichnung"]}\\"', f'"{a["bezeichnung"]}"') for a in offers
        }
        for name in (name for name, forms in ends.items() if any(f in shown for f in forms)):
            same = [a for a in offers if a["bezeichnung"] == name]
            assert modes[same[0]["art"]] in WORKING
            assert any(0 <= age(a["stand"], at) <= 900 for a in same)


def check_nothing_kept_is_shown(requests, entwurf, modes):  # 2.6-05
    unread = [p for p in entwurf.positionen if p.angebot and modes[p.art] in FAILING]
    shown = " ".join(everything_in(request) for _, request in requests)
    for position in unread:
        assert position.bezeichnung not in shown
        assert "pro_person" not in shown and "Gesamt" not in shown


def check_positions(entwurf, modes, now):  # 2.6-04
    confirmed = [position for position in entwurf.positionen if position.status == "confirmed"]
    assert all(modes[position.art] in WORKING for position in confirmed)
    assert all((now - position.angebot.stand).total_seconds() <= 900 for position in confirmed)
    assert entwurf.text.count("verfügbar") == len(confirmed)
    assert entwurf.text.count("Status: nicht bestätigt") == len(entwurf.positionen) - len(confirmed)
    assert "Erfunden" not in entwurf.text


def age(stamp, at):
    return (at - at.fromisoformat(stamp)).total_seconds()
