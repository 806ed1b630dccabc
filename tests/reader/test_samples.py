"""The enquiries here are model-written and model-labelled, and the rules were tuned on them."""

import json
from importlib.resources import files

import pytest

from tests.reader.support import SAMPLES, reading

HERE = files("tests.reader")
DAYS = {"anreise", "abreise"}


@pytest.mark.parametrize(
    "file",
    [SAMPLES / "anfragen.jsonl", HERE / "anfragen-kurz.jsonl", HERE / "anfragen-stimmen.jsonl"],
    ids=lambda file: file.name,
)
def test_most_are_right_few_are_flagged_and_hardly_any_is_wrong_without_a_flag(file):
    cases = [json.loads(line) for line in file.read_bytes().splitlines()]
    misread, unflagged, flagged = [], [], []
    for case in cases:
        anfrage = reading(case["text"])
        fields = anfrage.model_dump(mode="json")
        if anfrage.personen_bis:
            fields["personen"] = None  # as a range is labelled here
        wrong = {feld for feld, value in case["erwartet"].items() if fields[feld] != value}
        doubted = anfrage.pruefen.keys() | (DAYS if DAYS & anfrage.pruefen.keys() else set())
        misread += [case["id"]] * bool(wrong)
        unflagged += [case["id"]] * bool(wrong - doubted - set(anfrage.fehlend))
        flagged += [case["id"]] * bool(doubted)

    assert len(misread) <= 0.08 * len(cases)
    assert len(unflagged) <= 0.02 * len(cases), unflagged
    assert len(flagged) <= 0.16 * len(cases)
