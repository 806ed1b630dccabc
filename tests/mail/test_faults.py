"""Files that were once misread. All are model-written and model-labelled."""

import json
from pathlib import Path

import pytest

from orchestrator.desk import runs, views
from orchestrator.desk.exports import export
from orchestrator.intake.mail import load_nachricht
from servers.common.errors import InputError
from tests.exports.support import parse_mail
from tests.reader.support import TODAY

FOLDER = Path(__file__).parent / "faults"
EXPECTED = json.loads((FOLDER / "expected.json").read_text(encoding="utf-8"))


async def test_each_mail_gives_its_trip_and_its_answer(rig):
    for file in sorted(FOLDER.glob("*.eml")):
        expected, nachricht = EXPECTED[file.name], load_nachricht(file.read_bytes(), TODAY)
        run = await rig.finish(await runs.submit(rig.desk, nachricht, by="test"))

        shown = views.run(run).model_dump(mode="json")
        assert shown["anfrage"] | expected["anfrage"] == shown["anfrage"], file.name
        assert (shown["status"], shown["pruefen"]) == ("drafted", []), file.name
        if "nennt" in expected:
            assert [each["name"] for each in shown["anhaenge"]] == [expected["nennt"]]
        if "an" in expected:
            answer = parse_mail((await export(rig.desk, run.id, "eml")).content)
            assert [each.addr_spec for each in answer["To"].addresses] == [expected["an"]]
        if "references" in expected:
            assert answer["References"].split() == expected["references"]


async def test_each_workbook_gives_its_rows_or_is_refused(rig):
    for name in ("value-and-inline-string.xlsx", "zip-backslashes.xlsx"):
        (row,) = rig.desk.bestand.lesen((FOLDER / name).read_bytes())
        read = row.model_dump(mode="json")
        assert read | EXPECTED[name]["zeilen"][0] == read
    with pytest.raises(InputError, match="„EZ-Zuschlag“: Die Formel hat kein berechnetes"):
        rig.desk.bestand.lesen((FOLDER / "formula-dummy-zero.xlsx").read_bytes())
