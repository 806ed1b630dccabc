import json

import pytest

from tests.reader.support import SAMPLES, reading

SETS = sorted(file.name for file in SAMPLES.iterdir() if file.name.startswith("anfragen"))


@pytest.mark.parametrize("name", SETS)
def test_nine_in_ten_are_read_exactly_and_hardly_any_draft_is_wrong(name):
    cases = [json.loads(line) for line in (SAMPLES / name).read_text("utf-8").splitlines()]
    misread, wrong_drafts = [], []
    for case in cases:
        anfrage = reading(case["text"])
        fields = anfrage.model_dump(mode="json")
        wrong = {feld for feld, value in case["erwartet"].items() if fields[feld] != value}
        if wrong:
            misread.append(case["id"])
        if not anfrage.fehlend and wrong - {"einzelzimmer", "bus"}:
            wrong_drafts.append(case["id"])

    assert len(misread) <= 0.1 * len(cases), misread
    assert len(wrong_drafts) <= 0.02 * len(cases), wrong_drafts
