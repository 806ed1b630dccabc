import unicodedata
from datetime import date
from email.message import EmailMessage

import pytest

from orchestrator.intake.mail import MAX_BYTES, load_nachricht, nachricht
from orchestrator.intake.reader import read
from orchestrator.trip.anfrage import MAX_CHARACTERS, Anfrage
from servers.common.errors import InputError
from tests.reader.support import TODAY, ZIELE

TEXT = "Wir möchten nach Rügen.\nGrüße"


def mail(**headers):
    message = EmailMessage()
    message["From"] = "Tödter, Gesine <g@example.org>".replace("Tödter, Gesine", '"Tödter, Gesine"')
    message["Date"] = "Mon, 21 Dec 2026 23:30:00 +0100"
    message["Subject"] = "Chorfahrt für 34"
    message["Message-ID"] = "<1@example.org>"
    for name, value in headers.items():
        message[name] = value
    return message


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_a_text_file_reads_the_same_in_any_usual_encoding(encoding):
    data = TEXT.replace("\n", "\r\n").encode(encoding)

    assert load_nachricht(data, TODAY) == nachricht(unicodedata.normalize("NFD", TEXT), TODAY)


@pytest.mark.parametrize("cte", ["quoted-printable", "base64", "8bit"])
@pytest.mark.parametrize("charset", ["utf-8", "iso-8859-15"])
def test_a_mail_gives_its_text_date_subject_and_address(cte, charset):
    message = mail(**{"Reply-To": "chor@example.org"})
    message.set_content(TEXT, cte=cte, charset=charset)
    message.add_alternative("<p>Sylt</p>", subtype="html")
    message.add_attachment("Oslo", filename="liste.txt")

    loaded = load_nachricht(message.as_bytes(), TODAY)

    assert loaded.text == f"Betreff: Chorfahrt für 34\n\n{TEXT}"
    assert (loaded.received, loaded.absender) == (date(2026, 12, 21), "chor@example.org")
    assert loaded.message_id == "<1@example.org>"


def test_html_keeps_its_lines_tables_and_quotes_but_nothing_invisible():
    message = mail()
    message.set_content(
        "<head><style>p {}</style></head><!-- <b>Oslo</b> --><div>Nach&nbsp;R&uuml;gen\nbitte</div>"
        "<table><tr><td>Personen</td><td>34</td></tr></table><blockquote>Sylt</blockquote>",
        subtype="html",
    )

    text = load_nachricht(message.as_bytes(), TODAY).text

    assert text.splitlines()[2:] == ["Nach Rügen bitte", "Personen: 34", "> Sylt"]


def test_the_display_name_serves_when_nobody_signs():
    message = mail()
    message.set_content("Wir möchten nach Rügen.")
    loaded = load_nachricht(message.as_bytes(), TODAY)

    assert read(loaded, 0, Anfrage(), ZIELE, TODAY).werte["name"] == "Gesine Tödter"


def test_a_form_is_not_taken_for_a_mail():
    form = "Name: Ott\nReiseziel: Sylt\n\nDanke"

    assert load_nachricht(form.encode(), TODAY).text == form


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b" \r\n", "leer"),
        (b"\x89PNG\r\n\x1a\n\x00\x00", "Binärdaten"),
        (b"a" * (MAX_CHARACTERS + 1), "50.000 Zeichen"),
        (b"a" * (MAX_BYTES + 1), "10 MB"),
        (b"From: a@example.org\nTo: b\n" + b"Content-Type: message/rfc822\n\n" * 999, "Teile"),
    ],
    ids=["blank", "binary", "long", "large", "nested"],
)
def test_an_unusable_file_names_the_cause(data, cause):
    with pytest.raises(InputError, match=cause):
        load_nachricht(data, TODAY)


@pytest.mark.parametrize("text", ["Sylt\x00", "Sylt\ud800"], ids=["nul", "surrogate"])
def test_text_that_cannot_be_stored_is_refused(text):
    with pytest.raises(InputError, match="kein Text"):
        nachricht(text, TODAY)


def test_text_at_the_limit_is_accepted():
    assert len(nachricht("a" * MAX_CHARACTERS, TODAY).text) == MAX_CHARACTERS
