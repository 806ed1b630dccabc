import json

import pytest

from nordlicht.lab.evaluation import read_labelled, report, try_once
from orchestrator.harness import Reply
from servers.common.clock import today
from servers.common.errors import InputError
from tests.rig import HOTEL, Scripted, call, calls, lookup

ERWARTET = {
    "ziel": "Rügen",
    "anreise": "2027-06-11",
    "abreise": "2027-06-14",
    "personen": 34,
    "einzelzimmer": 6,
    "bus": False,
}


async def trial(rig, model, text=HOTEL, **labels):
    rig.use(model=model)
    [labelled] = read_labelled(json.dumps({"text": text, "erwartet": ERWARTET | labels}).encode())
    return await try_once(rig.desk, labelled, today(rig.clock))


def picks(kennung):
    return Scripted(
        kalkulation=[lookup("unterkunft"), calls(call("preis_berechnen", unterkunft=kennung))]
    )


async def test_each_verdict_can_fail(rig):
    binz = HOTEL.replace("Rügen", "Binz")
    trials = {
        None: await trial(rig, Scripted(), binz),
        "reading": await trial(rig, Scripted(), personen=35),
        "priced": await trial(rig, Scripted(kalkulation=[lookup("unterkunft"), Reply(), Reply()])),
        "wishes": await trial(rig, picks("U2"), binz),
        "thrift": await trial(rig, picks("U2")),
        "wording": await trial(rig, Scripted(texter=[Reply(), Reply()])),
    }

    for name, each in trials.items():
        assert [n for n, ok in each.verdicts.items() if ok is False] == ([name] if name else [])
    summary = report([[trials[None], trials[None]], [trials[None], trials["reading"]]])
    assert (summary["always_passed"], summary["wrong_draft"]) == ((1, 2), (1, 4))
    assert summary["fields"]["personen"] == (3, 4)


def test_a_bad_line_is_named():
    with pytest.raises(InputError, match="Zeile 2: erwartet"):
        read_labelled(b'\n{"text": "Moin"}')
