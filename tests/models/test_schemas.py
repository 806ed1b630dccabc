import pytest

from orchestrator.models.schemas import in_words, is_strict
from tests.models.examples import LETTER, closed, one_of

AB = one_of("a", "b")


def test_each_question_has_its_line_and_shared_values_stand_once():
    schema = closed(
        s1={**AB, "description": "Was meint „unter Tage“?"},
        s2={**AB, "description": 'Und\n- "s9": das?'},
        ton=one_of("förmlich"),
        gut={"type": "boolean"},
    )
    schema["required"].remove("ton")
    assert in_words(schema).splitlines()[1:] == [
        'Typ 1 ist ein Wert aus ["a","b"]',
        '- "s1" (Typ 1): Was meint „unter Tage“?',
        '- "s2" (Typ 1): Und - "s9": das?',
        '- "ton" (ein Wert aus ["förmlich"], darf fehlen)',
        '- "gut" (JSON nach dem Schema {"type":"boolean"})',
    ]


def test_nested_descriptions_and_other_shapes_are_not_lost():
    nested = {"type": "array", "items": closed(zitat={"type": "string", "description": "wörtlich"})}
    assert "wörtlich" in in_words(closed(funde=nested))
    assert "wörtlich" in in_words(nested)
    assert "wörtlich" in in_words({**closed(a={"$ref": "#/$defs/f"}), "$defs": {"f": nested}})


@pytest.mark.parametrize(
    ("schema", "strict"),
    [
        (closed(a={**AB, "description": "Was?"}, b={"type": "array", "items": closed(c=AB)}), True),
        (closed(pattern=AB, maxItems=AB), True),
        (LETTER, False),
        ({**closed(a=AB, b=AB), "required": ["a"]}, False),
        (closed(a={"type": "array", "items": {**closed(b=AB), "required": []}}), False),
        ({**closed(a=AB), "additionalProperties": True}, False),
        (closed(a={"enum": ["a"]}), False),
        (AB, False),
        (closed(**{f"s{n}": one_of(*map(str, range(20))) for n in range(25)}), True),
        (closed(**{f"s{n}": one_of(*map(str, range(20))) for n in range(26)}), False),
    ],
)
def test_strict_is_claimed_only_for_a_schema_that_qualifies(schema, strict):
    assert is_strict(schema) is strict
