"""What a model adds to a draft: matches and findings. Both only ever add."""

import json

import pytest

from orchestrator.desk.exports import export
from orchestrator.harness import Reply
from orchestrator.models.profiles import PROFILES
from tests.desk.support import EIFEL, names, reply, revise
from tests.rig import Scripted, by_rules, everything_in

LAVA = "Am Samstag möchten wir eine Ausstellung über Lava und Krater sehen."
CHAT = "Mein Schwager schwärmt seit Jahren von den Eulen."
MUSEUM = "Vulkanmuseum"


def seated(profile, **steps):
    model = Scripted(PROFILES[profile].writes, **steps)
    model.profile = PROFILES[profile]
    return model


def matching(name, haltung="gewünscht", confidence=None, profile="writer"):
    scores = {} if confidence is None else {"angebot_1": confidence}
    answer = Reply(json.dumps({"angebot_1": f"{name} ({haltung})"}), confidence=scores)
    return seated(profile, kalkulation=[answer, *[by_rules] * 5])


def finding(**found):
    return seated("writer", pruefer=[Reply(json.dumps({"urteil": "in_ordnung", **found}))])


def offen(run):
    return [(a.zitat, a.vorschlag and a.vorschlag.bezeichnung) for a in run.entwurf.offene_anliegen]


@pytest.mark.parametrize("haltung", ["gewünscht", "optional"])
async def test_a_sure_match_is_a_position_on_its_day_and_is_named_as_the_models(eifel, haltung):
    run = await eifel.quote(f"{EIFEL} {LAVA}", matching(MUSEUM, haltung))

    position = run.entwurf.position("programm")
    assert (position.bezeichnung, position.status) == (MUSEUM, "confirmed")
    assert (position.bedarf.anreise.day, position.optional) == (12, haltung == "optional")
    assert [(a.zitat, a.position) for a in run.entwurf.anliegen] == [(LAVA, "programm")]
    assert run.entwurf.gewaehlt_von == "forced"
    told = f"Das Modell hat „{LAVA}“ als „{MUSEUM}“ verstanden."
    assert told in (await export(eifel.desk, run.id, "txt")).notes

    adopted = await revise(eifel, run, wahl={"programm": MUSEUM})
    assert told not in (await export(eifel.desk, adopted.id, "txt")).notes
    assert offen(await revise(eifel, adopted, weg=["programm"])) == [(LAVA, None)]


@pytest.mark.parametrize(
    ("model", "suggested"),
    [
        (matching(MUSEUM, "unklar"), MUSEUM),
        (matching(MUSEUM, confidence=0.5, profile="chooser"), MUSEUM),
        (matching(MUSEUM, profile="chooser"), MUSEUM),
        (matching(MUSEUM, confidence=0.1, profile="chooser"), None),
        (matching(MUSEUM, confidence=float("nan"), profile="chooser"), None),
        (matching(MUSEUM, "abgelehnt"), None),
        (matching("Ballonfahrt"), None),
    ],
)
async def test_anything_less_leaves_the_request_open(eifel, model, suggested):
    run = await eifel.quote(f"{EIFEL} {LAVA}", model)

    assert list(names(run)) == ["unterkunft", "bus"]
    assert offen(run) == [(LAVA, suggested)]
    assert run.entwurf.preis
    assert "Schema" not in everything_in(model.sent("kalkulation")[1])


@pytest.mark.parametrize("words", ["Kein Vulkanmuseum bitte.", "Wir möchten ins Vulkanmuseum."])
async def test_a_model_cannot_close_a_request_with_what_code_has_settled(eifel, words):
    run = await eifel.quote(f"{EIFEL} {words} {LAVA}", matching(MUSEUM))

    assert offen(run) == [(LAVA, None)]
    assert list(names(run).values()).count(MUSEUM) == words.startswith("Wir")


async def test_in_a_reply_even_a_sure_match_moves_no_price(eifel):
    run = await eifel.quote(EIFEL)
    eifel.use(model=matching(MUSEUM))
    answered = await reply(eifel, run, LAVA)

    assert answered.entwurf.preis == run.entwurf.preis
    assert offen(answered) == [(LAVA, MUSEUM)]


@pytest.mark.parametrize(
    ("profile", "text", "asked"),
    [("chooser", LAVA, 1), ("chooser", "", 0), ("minimal", LAVA, 0)],
)
async def test_matching_is_one_round_and_only_where_it_can_help(eifel, profile, text, asked):
    model = seated(profile)
    await eifel.quote(f"{EIFEL} {text} {text and 'Wir brauchen zwei Babybetten.'}", model)

    assert sum(bool(each.response_schema) for each in model.sent("kalkulation")) == asked


async def test_a_real_quote_becomes_a_request_or_a_doubt_and_any_other_nothing(eifel):
    model = finding(
        uebersehen=["schwärmt  seit Jahren von den\nEulen", "Wir wünschen Kaviar.", " "],
        abweichend=[
            {"feld": "einzelzimmer", "wert": "8", "zitat": "6 Einzelzimmer"},
            {"feld": "personen", "wert": "43", "zitat": "43 Personen"},
            {"feld": "anreise", "wert": "bald", "zitat": "11. bis 14. Juni"},
            {"feld": "bus", "wert": "ja", "zitat": "Mit Bus"},
        ],
    )
    plain = await eifel.quote(f"{EIFEL} {CHAT}")
    run = await eifel.quote(f"{EIFEL} {CHAT}", model)

    assert (offen(plain), offen(run)) == ([], [("schwärmt seit Jahren von den Eulen", None)])
    doubts = {feld: [k.werte for k in each] for feld, each in run.entwurf.anfrage.pruefen.items()}
    assert doubts == {"einzelzimmer": [{"einzelzimmer": 8}]}
    assert (run.entwurf.anfrage.einzelzimmer, run.entwurf.preis) == (6, plain.entwurf.preis)
    assert all(words in everything_in(model.sent("pruefer")[0]) for words in (CHAT, "Reisebus"))


@pytest.mark.parametrize(("confidence", "counts"), [(0.99, True), (0.6, False)])
async def test_a_small_pruefer_answers_questions_and_counts_when_sure(eifel, confidence, counts):
    answer = {"satz_1": "Wunsch", "bus": "nein", "einzelzimmer": "6"}
    scored = Reply(json.dumps(answer), confidence=dict.fromkeys(answer, confidence))
    model = seated("chooser", pruefer=[scored])

    run = await eifel.quote(f"{EIFEL} Das Vulkanmuseum will er nicht. {CHAT}", model)

    assert offen(run) == [(CHAT, None)] * counts
    assert list(run.entwurf.anfrage.pruefen) == ["bus"] * counts
    assert run.entwurf.anfrage.bus
    assert "Hotel Maarblick" in everything_in(model.sent("pruefer")[0])
