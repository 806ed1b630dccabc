"""The enquiries here are model-written and model-labelled, and the rules were tuned on them."""

import json
from importlib.resources import files

import pytest

from tests.reader.support import SAMPLES, reading

HERE = files("tests.reader")
MISREAD = {
    SAMPLES / "anfragen.jsonl": set(),
    HERE / "anfragen-kurz.jsonl": {"c31", "g10", "g25"},
    HERE / "anfragen-stimmen.jsonl": {
        "a1-09", "a1-68", "a1-73", "a2-38", "a2-57", "a2-80", "a3-17", "a3-54", "a3-61", "a4-25",
        "b1-46", "b2-18", "b2-52", "b2-59", "b3-35", "b3-45", "b3-62", "b3-68", "b4-30", "d4-70",
        "d5-15", "d6-18", "d6-31", "d6-59",
    },
}  # fmt: skip


@pytest.mark.parametrize("file", MISREAD, ids=lambda file: file.name)
def test_only_the_known_enquiries_are_misread_and_none_gives_a_wrong_draft(file):
    misread, wrong_drafts = set(), set()
    for case in map(json.loads, file.read_bytes().splitlines()):
        anfrage = reading(case["text"])
        fields = anfrage.model_dump(mode="json")
        wrong = {feld for feld, value in case["erwartet"].items() if fields[feld] != value}
        if wrong:
            misread.add(case["id"])
        if not anfrage.fehlend and wrong - {"einzelzimmer", "bus"}:
            wrong_drafts.add(case["id"])

    assert misread == MISREAD[file]
    assert not wrong_drafts
