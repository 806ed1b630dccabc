"""From an empty folder to a sendable offer, with the real commands and no lab supplier."""

import json
from datetime import timedelta
from fractions import Fraction
from math import ceil

import pytest

from servers.common.clock import now, today
from tests.exports.support import pdf_text
from tests.forked import nordlicht
from tests.live import open_lab

pytestmark = pytest.mark.slow

ANREISE = today(now) + timedelta(120)


def day(offset, spelling="%d.%m.%Y"):
    return (ANREISE + timedelta(offset)).strftime(spelling)


# The season changes after the first of three nights.
SHEET = f"""Moldau Reisen – Gruppenpreise;;;
;;;
HOTEL;Reiseziel;EK;Typ;von;bis;einheit;Plätze;Einzelzimmerzuschlag;Freiplatz;Notiz
Hotel Vltava;Prag;"62,50 €";Unterkunft;{day(-60)};{day(0, "%d.%m.%y")};pro Person und Nacht;60;20,-;21;Nebensaison
;;;
 Hotel Vltava ;Prag;74,-;unterkunft;{day(1, "%Y-%m-%d")};{day(60)};pro Person und Nacht;60;25;21;
Reisebus;Prag;1.050,00 €;Bus;{day(-60)};{day(60)};pro Tag;;;;auf Anfrage
"""  # noqa: E501
ENQUIRY = f"""From: Annegret Wulfken <wulfken@chor.example>
Subject: Chorfahrt

Wir möchten vom {day(0)} bis {day(3)} mit 32 Personen nach Prag, 4 Einzelzimmer. Bitte mit Bus.
"""
NIGHTS, SINGLE = Fraction("62.50") + 2 * 74, 20 + 2 * 25


def sold_for(cost, payers=1):
    """What leaves 15 % of the revenue after margin tax, by trying one euro after another."""
    price = ceil(cost / payers)
    while (price * payers - cost) / Fraction("1.19") < Fraction("0.15") * price * payers:
        price += 1
    return price


def per_person(payers):
    guests = payers + 2
    driver, coach = NIGHTS + SINGLE, 4 * 1050
    return sold_for((guests - guests // 21) * NIGHTS + driver + coach, payers)


def test_from_an_empty_folder_to_the_pdf(tmp_path):
    def run(*arguments):
        done = nordlicht(*arguments, cwd=tmp_path)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout) if "--json" in arguments else done.stderr

    (tmp_path / "prag.csv").write_text(SHEET, "cp1252")
    (tmp_path / "anfrage.eml").write_text(ENQUIRY, "utf-8")
    run("init")
    run("import", "tarife", "prag.csv", "--lieferant", "Moldau Reisen")
    with open_lab(tmp_path / "nordlicht-state") as lab:
        assert not lab.file["suppliers"]
        first = run("quote", "anfrage.eml", "--model", "rules", "--json")
        revised = run("revise", first["id"], "--marge", "0,15", "--freiplaetze", "2", "--json")
        approval = run("approvals", "open", revised["id"], "unterkunft", "--json")
        assert run("approvals", "approve", approval["id"], "--json")["status"] == "held"
        notes = run("export", revised["id"], "angebot.pdf")
        written = (tmp_path / "angebot.pdf").read_bytes()
        again = nordlicht("export", first["id"], "angebot.pdf", cwd=tmp_path)

    price, single = per_person(30), sold_for(Fraction(SINGLE))
    total = 30 * price + 4 * single
    figures = [revised["preis"][name] for name in ("pro_person", "ez_zuschlag", "gesamt")]
    assert figures == [f"{price}.00", f"{single}.00", f"{total}.00"]
    text = pdf_text(written)
    assert f"{total // 1000}.{total % 1000:03},00 €" in text
    bands = [max(map(per_person, sizes)) for sizes in (range(20, 25), range(25, 30), [30])]
    assert "20 bis 24 25 bis 29 30 Pro Person {},00 € {},00 € {},00 €".format(*bands) in text
    assert "Unterkunft: Hotel Vltava" in text and text.count("für Sie vorreserviert bis") == 1
    assert "ab und bis Hamburg nicht bestätigt" in text
    assert "Bus ist nicht bestätigt" in notes and "Es fehlen Pflichtangaben" in notes
    assert again.returncode == 1 and "nichts überschrieben" in again.stderr
    assert (tmp_path / "angebot.pdf").read_bytes() == written
