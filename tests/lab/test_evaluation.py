import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from nordlicht.cli import app
from nordlicht.lab.evaluation.choices import judge
from nordlicht.lab.evaluation.grades import Grade, grade_enquiry, grade_reply
from nordlicht.lab.evaluation.labels import Enquiry, Reply, read_set
from nordlicht.lab.evaluation.report import EFFORT, report
from nordlicht.lab.evaluation.trials import try_enquiry
from nordlicht.lab.suppliers.stock import items
from orchestrator import harness
from orchestrator.desk import views
from orchestrator.trip.change import Change, apply
from servers.common.errors import InputError
from servers.lieferanten.schema import Bedarf
from servers.lieferanten.tarife.sheet import read_tarife
from tests.lab.scoring import lab_samples
from tests.rig import ALL_THREE, HOTEL, HOTEL_BUS, Scripted, call, calls, lookup

ERWARTET = {
    "ziel": "Rügen",
    "anreise": "2027-06-11",
    "abreise": "2027-06-14",
    "personen": 34,
    "einzelzimmer": 6,
    "bus": False,
}
LINDEN, KREIDE = "Landhotel Lindenrondell", "Hotel Kreidemöwe"
HEAD = "Ziel;Art;Bezeichnung;Gültig von;Gültig bis;Preis;Einheit;Kontingent;max. Personen\n"
HOTELS = HEAD + "Eifel;Unterkunft;Hotel Maar;01.01.2027;31.12.2027;60;pro Person und Nacht;90;\n"
PROGRAMM = HEAD + "Eifel;Programm;Burgführung;01.01.2027;31.12.2027;90;pauschal;90;25\n"


def enquiry(text=HOTEL, erwartet=(), **labels):
    return Enquiry(text=text, erwartet=ERWARTET | dict(erwartet), **labels)


def run(*items, status="drafted", anfrage=(), offen=(), **fields):
    """A run's JSON with just what is graded. An item is a name and what differs from the usual."""
    usual = {"art": "programm", "ziel": "Eifel", "anzahl": 1, "optional": False}
    usual |= dict.fromkeys(("von", "bis", "teilgruppe"))
    return views.Run.model_construct(
        status=status,
        anfrage=views.Anfrage(**ERWARTET | dict(anfrage)),
        positionen=[views.Position.model_construct(bezeichnung=n, **usual | d) for n, d in items],
        anliegen=[views.Anliegen.model_construct(zitat=each, position=None) for each in offen],
        **fields,
    )


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        lines = content if isinstance(content, str) else "\n".join(map(json.dumps, content))
        (folder / name).write_text(lines, "utf-8")
    return read_set((folder / "anfragen.jsonl").read_bytes(), folder / "anfragen.jsonl")


async def test_each_verdict_on_the_model_can_fail(rig):
    async def trial(model, haus=(LINDEN, KREIDE), **erwartet):
        rig.use(model=model)
        return await try_enquiry(rig.desk, enquiry(HOTEL, erwartet, haus=haus))

    def picks(kennung):
        price = calls(call("preis_berechnen", unterkunft=kennung))
        return Scripted(kalkulation=[lookup("unterkunft"), price])

    silent = [harness.Reply(), harness.Reply()]
    trials = {
        "priced": await trial(Scripted(kalkulation=[lookup("unterkunft"), *silent])),
        "wishes": await trial(picks("U2"), [LINDEN]),
        "thrift": await trial(picks("U2")),
        "wording": await trial(Scripted(texter=silent)),
    }
    right, misread = await trial(Scripted()), await trial(Scripted(), personen=35)

    for name, each in trials.items():
        assert (right.shares[name], each.shares[name]) == ((1, 1), (0, 1))
        assert name in each.faults[0]
    summary = report([[right, right], [right, misread]])
    assert (summary["always_passed"], summary["wrong_draft"]) == ((1, 2), (1, 4))
    assert summary["fields"]["personen"] == (3, 4)
    assert trials["thrift"].shares["wishes"] == (1, 1)
    assert trials["priced"].shares["wishes"] == (0, 1), "code chose, so it is not the model's merit"


@pytest.mark.parametrize(
    ("labels", "wishes", "thrift"),
    [
        ({}, (0, 0), (0, 0)),
        ({"haus": [KREIDE]}, (0, 1), (0, 1)),
        ({"haus": [KREIDE, LINDEN]}, (1, 1), (0, 1)),
        ({"haus": [LINDEN], "fahrzeug": ["Midibus"]}, (0, 1), (0, 1)),
        ({"haus": [LINDEN.upper()], "fahrzeug": ["Komfort-Reisebus"]}, (1, 1), (1, 1)),
    ],
)
async def test_the_label_alone_says_whether_a_choice_is_right(rig, labels, wishes, thrift):
    shares = (await try_enquiry(rig.desk, enquiry(HOTEL_BUS, **labels))).shares

    assert (shares["wishes"], shares["thrift"]) == (wishes, thrift)


async def test_an_item_that_the_model_added_is_priced_only_if_it_was_looked_up(rig):
    async def priced(model):
        done = await rig.quote(ALL_THREE, model)
        added = Change(von="modell", needs={"programm": {"gewaehlt_von": "modell"}})
        entwurf = done.entwurf.model_copy(update={"plan": apply(done.entwurf.plan, added)})
        assert [n.gewaehlt_von for n in entwurf.plan.needs if n.art == "programm"] == ["modell"]
        assert entwurf.gewaehlt_von in ("model", "forced")
        return judge(enquiry(), entwurf, await rig.events(done))["priced"]

    price = calls(call("preis_berechnen", unterkunft="U1", bus="B1"))
    forgets = [lookup("unterkunft", "bus"), price, harness.Reply(), harness.Reply()]

    assert await priced(Scripted(capable=True))
    assert await priced(Scripted(capable=True, kalkulation=forgets)) is False


def test_the_median_is_not_swayed_by_one_slow_draft():
    efforts = [dict.fromkeys(EFFORT, seconds) for seconds in (1, 2, 30)]

    summary = report([[Grade(effort=effort)] for effort in efforts] + [[Grade()]])

    assert (summary["per_draft"]["seconds"], summary["median_seconds"]) == (11, 2)
    assert report([[Grade()]])["median_seconds"] is None


def test_the_samples_name_only_what_the_lab_has_and_the_cheapest_first():
    samples = lab_samples()
    assert samples.model_written
    for each in samples.enquiries:
        soll = each.erwartet
        assert bool(each.haus) != each.rueckfrage or soll.personen is None
        for art, names in each.choices.items():
            trip = soll.model_dump(include={"ziel", "anreise", "abreise"})
            bedarf = Bedarf(art=art, personen=(soll.personen or (25,))[0], **trip)
            cost = {
                item.bezeichnung: sum(tarif.betrag * tarif.anzahl for tarif in item.tarife)
                for item in items(art, bedarf)
            }
            assert names == sorted(names, key=cost.__getitem__), each.id


@pytest.mark.parametrize(
    ("read", "counts"),
    [
        (run(), (1, 0, 0, 0)),
        (run(anfrage={"personen_bis": 40}), (0, 1, 0, 0)),
        (run(anfrage={"personen": 30}, pruefen=["personen"]), (0, 0, 1, 0)),
        (run(anfrage={"bus": None}, pruefen=["personen"]), (0, 1, 1, 0)),
        (run(anfrage={"personen": None}, status="needs_info"), (0, 0, 0, 1)),
    ],
)
def test_a_wrong_field_is_silent_flagged_or_asked_about(read, counts):
    shares = grade_enquiry(enquiry(), read, []).shares

    names = ("reading", "wrong_unflagged", "flagged", "needless_question")
    assert tuple(shares[name][0] for name in names) == counts


def test_a_range_matches_null_only_where_no_requests_are_labelled():
    read, null = run(anfrage={"personen_bis": 40}), {"personen": None}

    assert not grade_enquiry(enquiry(erwartet=null), read, []).faults
    assert grade_enquiry(enquiry(erwartet=null, programm=[]), read, []).faults


def test_a_row_is_found_only_in_its_own_standing():
    label = enquiry(programm=["A", "B"], optional=["C", "D"], umschrieben=["B"])
    option = {"optional": True}
    read = run(("A", {}), ("B", option), ("C", option), ("D", {}), ("E", option))

    shares = grade_enquiry(label, read, []).shares

    assert (shares["programme"], shares["unasked"]) == ((2, 4), (2, 4))
    assert (shares["programme_named"], shares["programme_paraphrased"]) == ((2, 3), (0, 1))


def test_a_request_reaches_the_clerk_with_half_its_characters():
    label = enquiry("Kegelbahn, Probenraum", programm=[], sonst=["Kegelbahn", "Probenraum"])

    shares = grade_enquiry(label, run(offen=["Kege", "Probe"]), []).shares

    assert (shares["requests"], shares["quoted"]) == ((1, 2), (9, 21))


@pytest.mark.parametrize(
    ("position", "most", "over"),
    [({}, None, 1), ({"anzahl": 2}, 50, 0), ({"anzahl": 2}, 51, 1), ({"teilgruppe": 25}, 51, 0)],
)
def test_capacity_is_that_of_the_sheet_for_the_upper_end(position, most, over):
    read = run(("Burgführung", position), anfrage={"personen_bis": most})

    grade = grade_enquiry(enquiry(), read, read_tarife(PROGRAMM.encode()))

    assert grade.shares["over_capacity"] == (over, 1)


@pytest.mark.parametrize(
    ("aendert", "after", "right", "unnamed"),
    [
        ({}, run(("A", {})), 1, 0),
        ({}, run(("A", {}), preis="dearer"), 0, 1),
        ({}, run(("A", {"optional": True})), 0, 1),
        ({"personen": [30, 30]}, run(("A", {}), anfrage={"personen": 30}, preis="other"), 1, 0),
        ({"personen": [30, 30]}, run(("A", {}), anfrage={"einzelzimmer": 30}), 0, 1),
        ({"dazu": ["B"], "weg": ["A"]}, run(("B", {})), 1, 0),
        ({"dazu": ["B"]}, run(("A", {}), ("B", {"optional": True})), 0, 0),
        ({"dazu": ["B"]}, run(("B", {})), 0, 1),
    ],
)
def test_a_reply_is_right_if_it_changes_what_it_names_and_no_more(aendert, after, right, unnamed):
    shares = grade_reply(Reply(text="-", zu="a", aendert=aendert), run(("A", {})), after, []).shares

    assert (shares["reply_right"], shares["reply_unnamed"]) == ((right, 1), (unnamed, 1))


@pytest.mark.parametrize(("status", "unnamed"), [("needs_input", 0), ("drafted", 1)])
def test_the_enquirys_own_rows_may_come_with_the_answer_to_a_question_back(status, unnamed):
    answer, before = Reply(text="-", zu="a", aendert={}), run(status=status)

    def count(asked):
        return grade_reply(answer, before, run(("A", {})), [], asked).shares["reply_unnamed"][0]

    assert (count(["A"]), count(["B"])) == (unnamed, 1)


def test_a_folder_runs_on_its_own_rates_without_the_lab(tmp_path):
    text = "Eifel, 11. bis 14. Juni 2027, 34 Personen, 6 Einzelzimmer, ohne Bus, mit Burgführung."
    eifel = {"id": "a", "text": text, "erwartet": ERWARTET | {"ziel": "Eifel"}}
    unknown = {"text": HOTEL, "erwartet": ERWARTET | {"ziel": None}, "programm": []}
    reply = {"id": "r", "zu": "a", "text": "Wir sind jetzt 30.", "aendert": {"personen": [30, 30]}}
    files = {
        "anfragen.jsonl": [eifel | {"programm": ["Burgführung"]}, unknown],
        "antworten.jsonl": [reply],
        "tarife/hotels.csv": HOTELS,
        "tarife/programm.csv": PROGRAMM,
    }
    write(tmp_path, files)

    command = ["eval", str(tmp_path), "--model", "rules", "--received", "2026-12-25", "--json"]
    done = CliRunner().invoke(app, command, catch_exceptions=False)

    assert done.stderr.splitlines() == ["1/3 a ok", "2/3 #2 ok", "3/3 r ok"]
    names = ("reading", "programme", "reply_right", "over_capacity")
    shares = [tuple(json.loads(done.stdout)[name]) for name in names]
    assert shares == [(2, 2), (1, 1), (1, 1), (0, 2)]
    assert json.loads(done.stdout)["set"] == str(tmp_path / "anfragen.jsonl")
    assert json.loads(done.stdout)["model_written"] is None

    (tmp_path / "model-written.json").write_text('{"anfragen.jsonl": true}')
    done = CliRunner().invoke(app, [*command[:-1], "--no-replies"], catch_exceptions=False)

    assert done.stderr.splitlines() == ["1/2 a ok", "2/2 #2 ok"]
    assert "anfragen.jsonl (von einem Modell geschrieben)" in done.stdout
    assert "Median" in done.stdout


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("anfragen.jsonl", '\n{"text": "Moin"}', "anfragen.jsonl, Zeile 2: erwartet"),
        ("anfragen.jsonl", "", "enthält keine Anfrage"),
        ("antworten.jsonl", [{"zu": "x", "text": "Ja", "aendert": {}}], "„x“ gibt es nicht"),
        ("antworten.jsonl", [{"zu": "a", "text": "Ja", "aendert": {"leute": 3}}], "1: .*leute"),
        ("model-written.json", '{"anfragen.jsonl": "ja"}', "model-written.json: anfragen.jsonl"),
        ("tarife/bus.csv", "Ziel;Preis\nEifel;x", "bus.csv: "),
        ("tarife/preise.csv", HOTELS, "fehlen hotels.csv"),
    ],
)
def test_a_bad_file_is_named_with_its_cause(tmp_path, name, content, cause):
    good = [{"id": "a", "text": HOTEL, "erwartet": ERWARTET, "programm": []}]

    with pytest.raises(InputError, match=cause):
        write(tmp_path, {"anfragen.jsonl": good, name: content})


def test_a_label_that_nothing_can_meet_is_pointed_out(tmp_path):
    line = {"text": HOTEL, "erwartet": ERWARTET, "programm": ["Burg"], "sonst": ["Kegelbahn"]}
    line["haus"] = ["Burgführung"]

    labelled = write(tmp_path, {"anfragen.jsonl": [line], "tarife/programm.csv": PROGRAMM})

    assert len(labelled.unreachable()) == 3
    assert not read_set(json.dumps(line).encode(), Path("-")).sheets
