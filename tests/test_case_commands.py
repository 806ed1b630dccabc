"""A case from `init` to its amendments, bookings and confirmation, through the commands."""

import json
import re
import shlex
from datetime import timedelta

import pytest
from typer.testing import CliRunner

from nordlicht.cli import app
from nordlicht.wiring import reach_servers
from servers.common.clock import now, today
from servers.common.errors import InputError
from tests.exports.support import parse_mail, pdf_text, sheet

pytestmark = pytest.mark.slow


def day(offset):
    return f"{today(now) + timedelta(120 + offset):%d.%m.%Y}"


SEASON = f"{day(-30)};{day(30)}"
SHEET = f"""Ziel;Art;Bezeichnung;Gültig von;Gültig bis;Preis;Einheit;Kontingent;max. Personen
Eifel;Unterkunft;Hotel Maar;{SEASON};60;pro Person und Nacht;90;
Eifel;Unterkunft;Burghotel;{SEASON};80;pro Person und Nacht;;
Trier;Unterkunft;Hotel Porta;{SEASON};70;pro Person und Nacht;90;
Eifel;Programm;Burgführung;{SEASON};90;pauschal;90;25
Eifel;Programm;Vulkanmuseum;{SEASON};9;pro Person;90;
"""
ENQUIRY = f"""Wir möchten vom {day(0)} bis {day(3)} mit 30 Personen in die Eifel, ohne Bus.
40 Leute haben Interesse.
Wir wünschen eine Burgführung. Außerdem brauchen wir eine Kegelbahn.

Jutta Müller"""


@pytest.fixture
def nordlicht(tmp_path, monkeypatch):
    """In this process, and with servers that stay: starting them takes most of the time."""

    def run(command, stdin=None):
        done = CliRunner().invoke(app, shlex.split(command), stdin, catch_exceptions=False)
        assert done.exit_code == 0, done.output
        return json.loads(done.stdout) if "--json" in command else done.output

    monkeypatch.setenv("NORDLICHT_STATE", str(tmp_path))
    monkeypatch.setenv("NORDLICHT_MODEL", "rules")
    run("init")
    run("import tarife - --lieferant Eifelreisen", SHEET.encode())
    with reach_servers(tmp_path) as settings:
        monkeypatch.setenv("NORDLICHT_SERVERS", json.dumps(settings.servers))
        yield run


def test_a_trip_is_built_accepted_amended_and_restored(nordlicht, tmp_path):
    def newest():
        [case] = nordlicht("case list --json")
        return case["run_id"]

    printed = nordlicht("quote -", ENQUIRY)
    assert "Position programm: 2 × Burgführung" in printed
    nr = re.search(r"Anliegen (\d+) ist offen: .*Kegelbahn", printed)[1]
    settle = re.search(r"nordlicht (revise .*personen=30)$", printed, re.MULTILINE)[1]
    assert nordlicht(f"{settle} --json")["pruefen"] == []
    assert re.search("Vulkanmuseum +9,00 €", nordlicht(f"offers {newest()}"))
    with pytest.raises(InputError, match=f"Anliegen {nr} gibt es keinen Vorschlag"):
        nordlicht(f"revise {newest()} --take {nr}")

    built = nordlicht(
        f"revise {newest()} --add Vulkanmuseum,option --edit programm,tag={day(1)}"
        f" --add Kegelbahn,betrag=80,50,einheit=pauschal,anliegen={nr}"
        f" --add unterkunft,ziel=Trier,von={day(2)},bis={day(3)} --set gruppe=Kegelclub --json"
    )
    assert [
        (each["id"], each["bezeichnung"], each["optional"]) for each in built["positionen"]
    ] == [
        ("unterkunft", "Hotel Maar", False),
        ("unterkunft-2", "Hotel Porta", False),
        ("programm", "Burgführung", False),
        ("programm-2", "Vulkanmuseum", True),
        ("programm-3", "Kegelbahn", False),
    ]
    assert [each["position"] for each in built["anliegen"] if each["nr"] == int(nr)] == [
        "programm-3"
    ]
    hold = nordlicht(f"approvals open {built['id']} unterkunft-2 --json")
    nordlicht(f"approvals approve {hold['id']}")

    printed = nordlicht(f"reply {built['id']} -", "Wir sind jetzt nur noch 24 Personen.")
    assert "Personen: 24 statt 30" in printed and re.search(r"Preis: .* statt .* \(-", printed)
    adjust = re.search(r"Freigabe (\w+) ist offen: unterkunft-2 anpassen", printed)[1]
    assert re.search("angepasst +anpassen: Hotel Porta", nordlicht(f"approvals approve {adjust}"))
    again = nordlicht(f"reply {newest()} -", "Wir sind jetzt nur noch 24 Personen.")
    assert "hat der Vorgang schon" in again

    agreed, case = nordlicht(f"show {newest()} --json"), built["case_id"]
    nordlicht(f"case mark {case} accepted")
    assert case in nordlicht("case list Mueller kegelclub --status accepted")
    assert nordlicht("case list --status open --json") == []
    assert "Nachtrag: Entfällt: Kegelbahn" in nordlicht(f"revise {newest()} --remove programm-3")
    shown = nordlicht(f"case show {case}")
    for words in ("- Neu als Option: Vulkanmuseum", "Noch nicht angenommen", f"Anliegen {nr} ist"):
        assert words in shown

    back = nordlicht(f"revise {newest()} --restore {agreed['revision']} --json")
    assert (back["preis"], back["nachtrag"]) == (agreed["preis"], None)
    assert not nordlicht(f"case show {case} --json")["nachtrag_offen"]

    # A second case shares the servers: from variants to the last mail to a supplier.
    run = nordlicht("quote - --json", ENQUIRY.replace("Jutta", "Karl"))
    case, folder = run["case_id"], shlex.quote(str(tmp_path))
    run = nordlicht(
        f"revise {run['id']} --variant B,unterkunft=Burghotel --variant C,anreise={day(7)}"
        " --set 'anschrift=Am Maar 1, 54550 Daun' --edit 'programm,beschreibung=Bis zum Turm.'"
        " --json"
    )
    [variant] = (run := nordlicht(f"revise {run['id']} --remove C --json"))["varianten"]
    marked = nordlicht(f"case mark {case} accepted --variant b --json")
    run = nordlicht(f"show {marked['run_id']} --json")
    assert (run["status"], run["preis"], run["varianten"]) == ("drafted", variant["preis"], [])
    with pytest.raises(InputError, match="schon Variante B"):
        nordlicht(f"case mark {case} accepted --variant A")
    nordlicht(f"case orders {case} {folder}/bestellt")
    [order] = (tmp_path / "bestellt").iterdir()
    assert "Burghotel, Burgführung" in parse_mail(order.read_bytes())["Subject"]
    with pytest.raises(InputError, match="nicht leer"):
        nordlicht(f"case orders {case} {folder}/bestellt")

    def unbooked():
        due = nordlicht("due --json")
        return {d["position"] for d in due if (d["case_id"], d["art"]) == (case, "buchen")}

    assert unbooked() == {"unterkunft", "programm"}
    with pytest.raises(InputError, match="nicht in CZK"):
        nordlicht(f"confirm {run['id']} unterkunft --fest H-17 --preis '1500 CZK'")
    run = nordlicht(f"confirm {run['id']} unterkunft --fest H-17 --json")
    assert unbooked() == {"programm"}
    nordlicht(f"export {run['id']} {folder}/vertrag.pdf --kind bestaetigung")
    nordlicht(f"export {run['id']} {folder}/zimmer.xlsx --kind zimmerliste")
    text = pdf_text((tmp_path / "vertrag.pdf").read_bytes())
    assert all(each in text for each in ("Variante B", "H-17", "54550 Daun", "Bis zum Turm."))
    assert "Zimmerliste: Burghotel" in sheet((tmp_path / "zimmer.xlsx").read_bytes())["A1"].value

    run = nordlicht(f"revise {run['id']} --withdraw unterkunft --json")
    assert run["buchungen"] == []
    run = nordlicht(f"confirm {run['id']} unterkunft --fest H-18 --json")
    run = nordlicht(f"revise {run['id']} --remove unterkunft --json")
    assert "Stornierung" in nordlicht(f"case orders {case}")
    nr = re.search(r"Buchung (\d+): Burghotel .*H-18", nordlicht(f"case show {case}"))[1]
    assert nordlicht(f"revise {run['id']} --cancelled {nr} --json")["buchungen"] == []


def test_many_mails_are_drafted_proposed_or_refused(nordlicht, tmp_path, monkeypatch):
    head = "From: m@a.example\nCc: k@a.example\nSubject: Fahrt\n"
    (tmp_path / "a.eml").write_text(f"{head}Message-ID: <1@a>\n\n{ENQUIRY}", encoding="utf-8")
    (tmp_path / "b.eml").write_text(f"{head}In-Reply-To: <1@a>\n\nWir sind jetzt 24 Personen.")
    monkeypatch.chdir(tmp_path)

    done = CliRunner().invoke(app, ["inbox", "b.eml", "fehlt.eml", "a.eml", "--json"])
    refused, drafted, proposed = json.loads(done.stdout)
    assert (done.exit_code, refused["file"], proposed["run"]) == (1, "fehlt.eml", None)
    assert proposed["proposals"][0]["case"]["run_id"] == drafted["run"]["id"]

    known, added = nordlicht("inbox a.eml b.eml --replies --json")
    assert (known["proposals"][0]["grund"], added["run"]["anfrage"]["personen"]) == ("bekannt", 24)
    printed = nordlicht(f"revise {added['run']['id']} --set kopie=x@a.example,y@a.example")
    assert "An: m@a.example; Kopie: x@a.example, y@a.example" in printed
