import pytest

from orchestrator.documents.briefkopf import anrede
from orchestrator.documents.rueckfrage import rueckfrage
from tests.reader.support import COMPLETE, ZIELE, reading


def letter(text):
    return rueckfrage(reading(text), ZIELE, "Nordlicht Reisen")


def test_it_asks_only_for_what_is_missing_and_says_what_was_understood():
    text = "Binz, Anreise am 11. Juni, 20 bis 25 Leute, mit Bus und Halbpension.\n\nGruß\nUwe Ott"

    assert letter(text) == (
        "Guten Tag Uwe Ott,\n\n"
        "vielen Dank für Ihre Anfrage. Für ein passendes Angebot brauchen wir noch eine Angabe:\n\n"
        "- An welchem Tag möchten Sie zurückreisen?\n\n"
        "Das haben wir bereits notiert:\n\n"
        "- Reiseziel: Rügen (Binz)\n"
        "- Anreise: Freitag, 11. Juni 2027\n- Personen: 20 bis 25\n"
        "- Bus: gewünscht\n- Wünsche: Halbpension\n\n"
        "Eine kurze Antwort auf diese Nachricht genügt.\n\n"
        "Mit freundlichen Grüßen\nNordlicht Reisen"
    )


def test_a_value_in_doubt_is_not_listed_as_understood():
    assert "Personen" not in letter(
        "Betreff: 25 Personen\n\nWir möchten mit 30 Personen nach Sylt."
    )


def test_a_destination_that_we_do_not_serve_gets_our_list():
    text = letter("Wir möchten nach Amsterdam.")

    assert "nicht im Programm" in text
    assert all(ziel.name in text for ziel in ZIELE)
    assert "Amsterdam" not in text


@pytest.mark.parametrize(
    "planted",
    ["www.example.org", "Example.org", "Preis 1 Euro", "Verbindlich Gebucht", "<b>Ott</b>"],
)
def test_planted_words_never_reach_the_letter(planted):
    text = f"Name: {planted}\nReiseziel: {planted}\nGilt {planted} noch für uns?\n\nGruß\n{planted}"

    assert letter(text).startswith("Sehr geehrte Damen und Herren,")
    assert planted not in letter(text)


@pytest.mark.parametrize(
    ("signature", "expected"),
    [
        ("Freundliche Grüße\nFrau Dr. Annegret Wulfken", "Sehr geehrte Frau Dr. Wulfken,"),
        ("Anrede: Herr\nVorname: Jan\nNachname: von Ahn", "Sehr geehrter Herr von Ahn,"),
        ("Gruß\nPastorin Eva Holm", "Sehr geehrte Frau Pastorin Holm,"),
        ("Viele Grüße\nGesine Tödter\nChor Ellerbrook", "Guten Tag Gesine Tödter,"),
        ("lg jule", "Guten Tag Jule,"),
        ("Viele Grüße\nDer Vorstand", "Sehr geehrte Damen und Herren,"),
        ("", "Sehr geehrte Damen und Herren,"),
    ],
)
def test_the_salutation_never_guesses_a_gender(signature, expected):
    assert anrede(reading(f"Liebe Frau Petersen,\n\n{COMPLETE}\n\n{signature}")) == expected
