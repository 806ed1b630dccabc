"""What holds for `apply`, whatever changes come in whatever order."""

from datetime import date, timedelta

from hypothesis import given, settings
from hypothesis import strategies as st

from orchestrator.trip.change import Change, apply
from orchestrator.trip.lesung import Lesung
from orchestrator.trip.plan import Plan
from orchestrator.trip.reise import Reise
from servers.lieferanten.schema import Angebot, Tarif

DAY = date(2027, 6, 11)
START = {"ziel": "Eifel", "anreise": DAY, "abreise": DAY + timedelta(3), "personen": 30}
seeded = settings(max_examples=60, derandomize=True, deadline=None, database=None)
people = st.sampled_from(["kunde", "sachbearbeitung"])


def offer(art, name):
    return Angebot(
        id=name,
        lieferant="wir",
        art=art,
        bezeichnung=name,
        anreise=DAY,
        abreise=DAY,
        status="frei",
        stand=None,
        tarife=[Tarif(betrag="10", einheit="pauschal")],
        max_personen=40 if art == "bus" else None,
    )


def stay(shift, nights):
    return {"anreise": DAY + timedelta(shift), "abreise": DAY + timedelta(shift + nights)}


def field(name, values):
    return st.fixed_dictionaries({name: values})


facts = st.one_of(
    st.builds(stay, st.integers(-5, 9), st.integers(0, 5)),
    field("ziel", st.sampled_from(["Eifel", "Aachen"])),
    field("personen", st.integers(10, 90)),
    field("einzelzimmer", st.integers(0, 10)),
    field("bus", st.sampled_from([True, False, None])),
    field("unterkunft", st.booleans()),
    field("verpflegung", st.sampled_from(["Halbpension", None])),
)
words = st.one_of(
    st.builds(lambda werte: Change(lesung=Lesung(werte=werte)), field("name", st.text(max_size=5))),
    st.builds(lambda werte: Change(werte=werte), field("marge", st.sampled_from(["0.1", None]))),
)


@st.composite
def changes(draw, plan, history):
    kind = draw(st.sampled_from(["fact", "fact", "words", "add", "choose", "strike", "restore"]))
    first, nights = plan.anfrage.anreise, (plan.anfrage.abreise - plan.anfrage.anreise).days
    if kind == "words":
        return draw(words)
    if kind == "restore":
        return Change(basis=draw(st.sampled_from(history)))
    if kind == "add":
        need_id, nr = plan.new_id("programm"), len(plan.anliegen) + 1
        day = draw(st.none() | st.integers(0, nights).map(lambda n: first + timedelta(n)))
        request = {"nachricht": 0, "start": len(plan.needs), "end": 99, "zitat": need_id}
        return Change(
            von=draw(people),
            needs={need_id: {"art": "programm", "von": day, "angebot": offer("programm", need_id)}},
            anliegen={nr: request | {"position": need_id}},
        )
    if kind == "fact" or not plan.aktiv:
        return Change(von=draw(people), lesung=Lesung(werte=draw(facts)))
    need = draw(st.sampled_from(plan.aktiv))
    if kind == "strike":
        return Change(needs={need.id: {"gestrichen": True}})
    by = "sachbearbeitung" if need.art == "programm" else draw(people | st.just("code"))
    return Change(
        von=by, needs={need.id: {"angebot": offer(need.art, draw(st.sampled_from("ab")))}}
    )


@st.composite
def steps(draw):
    """A case's life: each plan with the change that was applied to it, and the result."""
    history, found = [apply(Plan(), Change(von="kunde", lesung=Lesung(werte=START)))], []
    for _ in range(draw(st.integers(1, 10))):
        change = draw(changes(history[-1], history[:]))
        history.append(apply(history[-1], change))
        found.append((history[-2], change, history[-1]))
    return found


def flat(anfrage):
    return {**dict(anfrage), **dict(anfrage.wuensche), "wuensche": None}


@seeded
@given(steps())
def test_it_is_pure_and_survives_being_stored(life):
    for plan, change, after in life:
        stored = (type(each).model_validate_json(each.model_dump_json()) for each in (plan, change))
        assert apply(*stored) == after == apply(plan, change)
        assert apply(after, Change()) == after


@seeded
@given(steps())
def test_a_field_changes_only_when_it_is_named_and_then_knows_by_whom(life):
    for plan, change, after in (step for step in life if not step[1].basis):
        was, now = flat(plan.anfrage), flat(after.anfrage)
        struck = {plan.need(need_id).art for need_id in change.needs if plan.need(need_id)}
        assert {name for name in now if now[name] != was[name]} <= {*change.lesung.werte, *struck}
        for name, value in change.lesung.werte.items():
            assert (now[name], after.gesetzt_von[name]) == (value, change.von)


@seeded
@given(steps())
def test_what_names_no_fact_of_the_trip_leaves_all_other_needs_alone(life):
    for plan, change, after in life:
        if not change.basis and change.lesung.werte.keys() <= {"name"}:
            others = [need for need in plan.needs if need.id not in change.needs]
            assert [after.need(need.id) for need in others] == others


@seeded
@given(steps())
def test_a_kept_choice_ends_only_for_cause_and_with_a_note(life):
    for plan, change, after in (step for step in life if not step[1].basis):
        for need in plan.aktiv:
            now = after.need(need.id)
            if need.behalten and need.id not in change.needs and now.wahl != need.wahl:
                grown = need.art == "bus" and after.anfrage.personen > plan.anfrage.personen
                assert now.hinweis and (grown or after.anfrage.ziel != plan.anfrage.ziel)


@seeded
@given(steps())
def test_codes_choice_ends_with_the_size_that_it_was_made_for(life):
    for plan, change, after in life:
        if not change.basis and plan.anfrage.personen != after.anfrage.personen:
            assert not any(need.gewaehlt_von == "code" for need in after.needs)


@seeded
@given(steps())
def test_no_id_and_no_request_is_ever_lost(life):
    for plan, _, after in life:
        ids = [need.id for need in after.needs]
        assert {need.id for need in plan.needs} <= set(ids) and len(set(ids)) == len(ids)
        assert after.new_id("programm") not in ids
        assert {each.zitat for each in plan.anliegen} <= {each.zitat for each in after.anliegen}
        assert all(
            each.offen or after.need(each.position) in after.aktiv for each in after.anliegen
        )


@seeded
@given(steps())
def test_every_need_lies_within_the_trip_and_agrees_with_the_anfrage(life):
    for _, _, plan in life:
        reise, arten = Reise.of(plan), {need.art for need in plan.aktiv}
        for von, bis in map(reise.tage, reise.needs):
            assert reise.anreise <= von <= bis <= reise.abreise
        assert ("bus" in arten) == bool(plan.anfrage.bus)
        assert ("unterkunft" in arten) == (
            reise.naechte > 0 and plan.anfrage.unterkunft is not False
        )


@seeded
@given(steps())
def test_restoring_gives_the_old_trip(life):
    for _, change, after in (step for step in life if step[1].basis):
        assert (after.anfrage, after.aktiv) == (change.basis.anfrage, change.basis.aktiv)
