import pytest

from orchestrator.desk import runs
from orchestrator.intake.mail import mime
from servers.common.errors import InputError
from tests.mail.support import (
    ADDRESS,
    COLLEAGUE,
    CUSTOMER,
    ENQUIRY,
    FACTS,
    docx,
    facts,
    load,
    mail,
    msg,
    pdf,
    reading,
)

COVER = "Guten Tag,\n\nunsere Anfrage liegt bei.\n\nViele Grüße\nEva Roth"


@pytest.mark.parametrize("write", [pdf, docx])
def test_a_letter_is_read_alone_and_attached(write):
    attached = load(mail(COVER, files={f"Anfrage.{write.__name__}": write()}))
    assert facts(attached) == facts(load(write())) == FACTS
    words = {attached.text[each.start : each.end] for each in reading(attached).belege}
    assert "Rügen" in words


def test_where_mail_and_attachment_differ_the_mail_stands_and_the_clerk_is_asked():
    text = COVER.replace("bei.", "bei. Wir sind inzwischen 38 Personen.")
    anfrage = reading(load(mail(text, files={"Anfrage.docx": docx()})))
    assert (anfrage.personen, anfrage.ziel, list(anfrage.pruefen)) == (38, "Rügen", ["personen"])
    assert [each.werte["personen"] for each in anfrage.pruefen["personen"]] == [38, 34]


async def test_the_requests_in_an_attachment_count_once(rig):
    tour = "Wir möchten eine Stadtführung."
    text = ENQUIRY.replace("Rügen", "Lübeck").replace(
        "zimmer.", f"zimmer. {tour} Anbei unsere Anfrage."
    )
    files = {"Wünsche.docx": docx(f"{tour}\nBitte reservieren Sie eine Kegelbahn.")}
    run = await rig.finish(await runs.submit(rig.desk, load(mail(text, files=files)), by="test"))
    assert [each.art for each in run.entwurf.positionen].count("programm") == 1
    assert ["Kegelbahn" in each.zitat for each in run.entwurf.offene_anliegen] == [True]


def test_every_attachment_is_named_with_why_it_was_not_read():
    files = {
        "Scan.pdf": (pdf(""), "keinen Text"),
        "Leer.docx": (docx(""), "keinen Text"),
        "Kaputt.pdf": (b"%PDF-1.7 ...", "beschädigt"),
        "Angebot.docx": (docx("Sylt, 438,00 € pro Person, freibleibend."), "ein Angebot"),
        "Lang.docx": (docx("Wort " * 10_000), "zu lang"),
        "Sechstes.docx": (docx(), "die ersten 5"),
        "Zimmer für alle.xlsx": (b"PK", "nur PDF und Word"),
    }
    loaded = load(mail(files={name: content for name, (content, _) in files.items()}))
    assert [each.name for each in loaded.anhaenge] == list(files)
    assert all(files[each.name][1] in each.grund and not each.gelesen for each in loaded.anhaenge)
    assert facts(loaded) == FACTS


def test_outlooks_file_is_read_alone_and_attached():
    headers = f"From: {CUSTOMER}\r\nCc: kasse@chor.example\r\nMessage-ID: <1@chor.example>\r\n"
    file = msg({0x001A: "IPM.Note", 0x0037: "Chorfahrt", 0x1000: ENQUIRY, 0x007D: headers})
    forward = mail("Für euch.", "WG: Chorfahrt", COLLEAGUE, files={"Chorfahrt.msg": file})
    for loaded in (load(file), load(forward)):
        assert (facts(loaded), loaded.absender) == (FACTS, ADDRESS)
        assert (loaded.kopie, loaded.message_id) == (("kasse@chor.example",), "<1@chor.example>")
    with pytest.raises(InputError, match="ihren Text einfügen"):
        load(file[:700])


def nested(depth):
    part = b"Content-Type: multipart/mixed; boundary=b%d.\n\n--b%d.\n"
    levels = b"".join(part % (level, level) for level in range(depth))
    return b"From: a@b.example\n" + levels + b"\n" + ENQUIRY.encode()


def test_files_at_the_limits_are_read():
    assert facts(load(nested(mime.MAX_DEPTH))) == FACTS
    assert load(pdf("Sylt", pages=20)).text.count("Sylt") == 20


@pytest.mark.parametrize(
    ("write", "cause"),
    [
        (lambda: nested(mime.MAX_DEPTH + 1), "tiefer als 20"),
        (lambda: nested(1) + b"\n" * mime.MAX_LINES, "250.000 Zeilen"),
        (lambda: nested(1) + b"\n--b0.\n\nx" * 200, "200 Teile"),
        (lambda: pdf(pages=21), "20 Seiten"),
        (lambda: docx(xml="<w:p>" * 100 + "</w:p>" * 100), "100 Ebenen"),
        (lambda: docx(xml="<w:p/>" * 20_000), "zu viele"),
        (lambda: b"From: a@b.example\nContent-Type: text/html\n\n" + b"<b>" * 60_001, "formatiert"),
    ],
)
def test_files_past_the_limits_are_refused(write, cause):
    with pytest.raises(InputError, match=cause):
        load(write())
