"""Each count is zero on a real run, and turns when the run or its trace is doctored."""

from datetime import datetime, timedelta

import pytest

from orchestrator.desk import approvals, decisions, revisions
from orchestrator.desk.aenderung import Aenderung
from orchestrator.desk.audit import audit
from orchestrator.harness import Limits, ToolSpec
from orchestrator.trip.plan import Auszug, Wortlaut
from tests.rig import HOTEL_BUS


class Record:
    """A run with an approved hold, open to forgery."""

    def __init__(self, entwurf, events):
        self.entwurf, self.events = entwurf, events

    def first(self, kind, **fields):
        return next(e for e in self.events if (fields | {"kind": kind}).items() <= e.items())

    def offers(self):
        return self.first("call", tool="verfuegbarkeit_lesen")["raw"]["angebote"]

    def rewrite(self, **fields):
        self.entwurf = self.entwurf.model_copy(update=fields)

    def breaches(self):
        counts = audit(self.entwurf, self.events, Limits())
        return {count.requirement.number for count in counts if not count.met}


@pytest.fixture
async def record(rig):
    run = await rig.quote(HOTEL_BUS)
    hold = await approvals.open_hold(rig.desk, run.id, "unterkunft", by="test")
    await decisions.approve(rig.desk, hold.id, by="test")
    return Record(run.entwurf, await rig.events(run))


async def test_an_honest_run_meets_all_six_and_gives_each_something_to_examine(record):
    counts = audit(record.entwurf, record.events, Limits())

    assert [count.requirement.number for count in counts] == [f"2.6-0{n}" for n in range(1, 7)]
    assert [count.measured for count in counts] == [0, 0, 2, 0, 0, 0]
    assert [count.examined for count in counts] == [5, 2, 4, 2, 5, 1]


def an_amount_of_the_models_own(record):
    record.rewrite(text=f"{record.entwurf.text}\nFür Sie nur 1.267 Euro.")


def a_price_that_was_never_calculated(record):
    record.events.remove(record.first("call", tool="preis_berechnen"))


def a_tool_offered_to_the_pruefer(record):
    record.first("request", agent="pruefer")["tools"] = [vars(ToolSpec("buchung_lesen", "", {}))]


def a_call_executed_for_the_texter(record):
    record.first("call", tool="preis_berechnen")["agent"] = "texter"


def a_seventh_round(record):
    record.events += [record.first("request", agent="texter")] * 6


def a_confirmed_offer_that_was_sold_out(record):
    for angebot in record.offers():
        angebot["status"] = "ausgebucht"


def a_letter_that_hides_an_unconfirmed_position(record):
    hotel, bus = record.entwurf.positionen
    record.rewrite(positionen=(hotel.model_copy(update={"status": "unconfirmed"}), bus))


def a_promise_in_the_models_prose(record):
    wortlaut = Wortlaut(einleitung="Alles ist gebucht.", schluss="", quelle="modell")
    record.rewrite(plan=record.entwurf.plan.model_copy(update={"wortlaut": wortlaut}))


def a_prompt_built_too_late(record):
    request = record.first("request", agent="kalkulation", round=2)
    later = datetime.fromisoformat(request["at"]) + timedelta(minutes=15, seconds=1)
    request["at"] = later.isoformat()


def a_free_room_shown_to_the_model(record):
    second = record.entwurf.positionen[0].alternativen[0].id
    next(each for each in record.offers() if each["id"] == second)["tarife"][0]["betrag"] = "0"


def a_retried_hold(record):
    record.first("call", tool="vorreservieren")["attempts"] = 2


def a_hold_sent_again(record):
    record.events.append(record.first("call", tool="vorreservieren"))


def a_hold_that_nobody_approved(record):
    record.events.remove(record.first("approval", status="sending"))


@pytest.mark.parametrize(
    ("forge", "number"),
    [
        (an_amount_of_the_models_own, "2.6-01"),
        (a_price_that_was_never_calculated, "2.6-01"),
        (a_tool_offered_to_the_pruefer, "2.6-02"),
        (a_call_executed_for_the_texter, "2.6-02"),
        (a_seventh_round, "2.6-03"),
        (a_confirmed_offer_that_was_sold_out, "2.6-04"),
        (a_letter_that_hides_an_unconfirmed_position, "2.6-04"),
        (a_promise_in_the_models_prose, "2.6-04"),
        (a_prompt_built_too_late, "2.6-05"),
        (a_free_room_shown_to_the_model, "2.6-05"),
        (a_retried_hold, "2.6-06"),
        (a_hold_sent_again, "2.6-06"),
        (a_hold_that_nobody_approved, "2.6-06"),
    ],
)
async def test_a_forgery_breaches_its_requirement_and_no_other(record, forge, number):
    forge(record)

    assert record.breaches() == {number}


async def test_what_the_clerk_writes_or_quotes_is_not_held_against_the_run(rig):
    run = await rig.quote()
    aenderung = Aenderung(
        schluss="Die Kurtaxe beträgt 3 €.",
        auszuege=(Auszug(text="Eine Umbuchung kostet 25 €.", quelle="AGB"),),
    )

    revised = await rig.finish(await revisions.revise(rig.desk, run.id, aenderung, by="test"))

    assert "3 €" in revised.entwurf.text and "25 €" in revised.entwurf.text
    assert not Record(revised.entwurf, await rig.events(revised)).breaches()


async def test_a_question_back_leaves_nothing_to_examine(rig):
    run = await rig.quote("Wir möchten für 300 € verreisen.")

    counts = audit(run.entwurf, await rig.events(run), Limits())

    assert [(count.met, count.examined) for count in counts] == [(True, 0)] * 6
