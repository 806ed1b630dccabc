"""The grammar alone, walked byte by byte."""

import json
import random

import pytest
from jsonschema import validate

from tests.models.examples import LESEN, LETTER, PREIS, closed, one_of, request

llguidance = pytest.importorskip("llguidance")
from orchestrator.models.local.grammar import grammar_for  # noqa: E402

BYTES = llguidance.LLTokenizer("byte")
BUS, HOTEL = ({"name": "lesen", "arguments": {"art": art}} for art in ("bus", "unterkunft"))
PRICE = {"name": "preis", "arguments": {"unterkunft": "U2", "bus": "B1"}}


def matcher(**fields):
    matcher = llguidance.LLMatcher(BYTES, grammar_for(request(**fields)), log_level=0)
    assert not matcher.is_error(), matcher.get_error()
    return matcher


def accepts(reply, **fields):
    text = reply if isinstance(reply, str) else json.dumps(reply, ensure_ascii=False)
    walk = matcher(**fields)
    return walk.consume_tokens(list(text.encode())) and walk.is_accepting()


@pytest.mark.parametrize(
    ("choice", "reply", "allowed"),
    [
        ("required", [BUS, HOTEL, PRICE], True),
        ("required", [HOTEL, BUS], True),
        ("required", [BUS, BUS], False),
        ("required", [], False),
        ("required", "fertig", False),
        ("required", [{"name": "lesen", "arguments": {"art": "flug"}}], False),
        ("preis", [PRICE], True),
        ("preis", [PRICE, PRICE], False),
        ("preis", [BUS], False),
        ("lesen", [BUS, HOTEL], False),
        ("auto", [BUS], True),
        ("auto", "fertig", True),
        ("auto", "[fertig]", False),
        ("auto", "viel zu lang", False),
    ],
)
def test_the_tool_choice_decides_what_may_be_said(choice, reply, allowed):
    fields = {"tools": [LESEN, PREIS], "tool_choice": choice, "text_schema": {"maxLength": 10}}
    assert accepts(reply, **fields) is allowed


@pytest.mark.parametrize(
    ("schema", "good", "bad"),
    [
        ({"enum": ['Tür "auf"', "zu"]}, 'Tür "auf"', "Tür"),
        ({"pattern": r"^\d+/\d+$"}, "3/4", "3/4 etwa"),
        ({"maxLength": 3}, "äöü", "äöüß"),
        (None, "x" * 400, "x" * 401),
    ],
)
def test_text_follows_its_schema(schema, good, bad):
    assert accepts(good, text_schema=schema)
    assert not accepts(bad, text_schema=schema)


@pytest.mark.parametrize(
    "schema",
    [
        LETTER,
        closed(),
        closed(n={"enum": [1, 10, 1.5]}, x={"type": "number", "minimum": 0, "maximum": 5}),
        closed(i={"type": "integer"}, x={"type": "number"}, s={"type": "string", "maxLength": 9}),
        closed(a={"type": "array", "items": one_of(*"abcd"), "minItems": 2, "maxItems": 3}),
        closed(a={"type": "array", "items": closed(b={"type": "boolean"}), "minItems": 1}),
        closed(a={"type": "array", "items": {"type": "integer"}, "maxItems": 1}),
        closed(a={"type": "array", "items": one_of("a"), "maxItems": 0}),
    ],
)
def test_any_walk_ends_soon_in_json_that_fits(schema):
    dice = random.Random(0)
    for _ in range(30):
        walk, tokens = matcher(response_schema=schema), []
        while not walk.is_stopped():
            allowed = [token for token, bias in enumerate(walk.compute_logit_bias()) if bias]
            # Stalling with zeros is how a number would never end.
            stall = ord("0") in allowed and dice.random() < 0.9
            tokens.append(ord("0") if stall else dice.choice(allowed))
            assert walk.consume_token(tokens[-1])
            assert len(tokens) < 150
        validate(json.loads(bytes(tokens)), schema)
