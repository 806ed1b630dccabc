from datetime import date

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from orchestrator.desk import revisions, runs
from orchestrator.desk.errors import NotFound
from orchestrator.desk.exports import export, supplier_enquiry
from orchestrator.documents import eml
from orchestrator.intake.mail import load_nachricht
from orchestrator.trip.anfrage import Nachricht
from orchestrator.trip.betrieb import Firma
from tests.exports.support import PRAG, attachments, configure, import_rate, parse_mail
from tests.rig import HOTEL

DAY = date(2026, 12, 25)
LONG_ID = f"<{'AM0PR08MB' * 12}@mail.example>"


def incoming(subject, message_id, text):
    head = f"From: Jörg Groß <joerg@chor.example>\nSubject: {subject}\nMessage-ID: {message_id}"
    return load_nachricht(f"{head}\n\n{text}".encode(), DAY)


async def test_the_mail_answers_the_last_message_with_offer_and_formblatt(rig, tmp_path):
    (tmp_path / "Anlage 11.PDF").write_bytes(b"%PDF form")
    configure(rig, "bedingungen", formblatt=tmp_path / "Anlage 11.PDF")
    enquiry = incoming("Chorfahrt", "<1@chor.example>", "Wir möchten nach Rügen.")
    first = await rig.finish(await runs.submit(rig.desk, enquiry, by="test"))
    answer = incoming("AW: Re: Chorfahrt Rügen", LONG_ID, HOTEL)
    run = await rig.finish(await revisions.reply(rig.desk, first.id, answer, by="test"))

    document = await export(rig.desk, run.id, "eml")

    mail = parse_mail(document.content)
    assert (mail["X-Unsent"], mail["Subject"]) == ("1", "Re: Chorfahrt Rügen")
    assert mail["To"] == "Jörg Groß <joerg@chor.example>"
    assert mail["From"] == "Nordlicht Reisen <gruppen@nordlicht.example>"
    assert f"In-Reply-To: {LONG_ID}\r\n".encode() in document.content
    assert mail["References"].split() == ["<1@chor.example>", LONG_ID]
    assert mail.get_body().get_content().splitlines() == run.entwurf.text.splitlines()
    assert list(attachments(mail)) == ["Angebot-Ruegen-2027-06-11.pdf", "Formblatt.pdf"]
    assert attachments(mail)["Formblatt.pdf"] == b"%PDF form"
    assert document.notes == []


async def test_a_pasted_enquiry_leaves_the_address_to_the_clerk(rig):
    document = await export(rig.desk, (await rig.quote()).id, "eml")
    mail = parse_mail(document.content)
    assert (mail["To"], mail["In-Reply-To"]) == (None, None)
    assert mail["Subject"] == "Ihr Angebot: Rügen, 11.06.2027 bis 14.06.2027"
    assert "E-Mail-Adresse des Kunden" in document.notes[0]


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(st.text(min_size=1, max_size=300))
@example("a\r\nBcc: b@c.example")
@example("=?utf-8?q?a=0D=0ABcc:_b@c.example?=")
@example(f"Größe {'lang ' * 20}, b@c.example, <d@e.example>")
@example("x" * 300)
def test_no_text_adds_a_header_or_a_recipient(text):
    theirs = Nachricht(
        text=f"Betreff: {text}", received=DAY, absender="a@bücher.example", anzeigename=text
    )
    content = eml.reply(
        Firma(name=text, email="wir@b.example"), [theirs], text, text, {}
    ).as_bytes()

    mail = parse_mail(content)
    assert content.isascii()
    assert {name for name in mail if not name.startswith(("Content-", "MIME-"))} == {
        "X-Unsent",
        "From",
        "Subject",
        "To",
    }
    assert [each.addr_spec for each in mail["To"].addresses] == ["a@xn--bcher-kva.example"]
    assert [each.addr_spec for each in mail["From"].addresses] == ["wir@b.example"]


@pytest.mark.parametrize("address", ["", "kein Konto", "jörg@chor.example", "a@b..example"])
def test_an_address_that_mail_cannot_carry_is_left_out(address):
    assert "From" not in eml.draft(Firma(email=address), "Betreff", "Text")


async def test_the_supplier_is_asked_without_the_customers_name_or_our_price(rig):
    import_rate(rig, kontingent="")
    run = await rig.quote(f"{PRAG}\n\nViele Grüße\nAnnegret Wulfken")

    document = await supplier_enquiry(rig.desk, run.id, "unterkunft")

    mail = parse_mail(document.content)
    body = mail.get_content()
    assert mail["Subject"] == "Gruppenanfrage: Hotel Moldau, 11.06.2027 bis 14.06.2027"
    assert "34 Personen" in body and "70,00 € pro Person und Nacht" in body
    assert body.count("€") == 1 and run.entwurf.anfrage.name.split()[-1] not in body
    assert "„Moldau Reisen“" in document.notes[0]
    with pytest.raises(NotFound):
        await supplier_enquiry(rig.desk, run.id, "bus")
