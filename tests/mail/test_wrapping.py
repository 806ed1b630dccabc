"""One enquiry reads the same however it travels."""

import re
import textwrap
from html import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from orchestrator.intake.mail import nachricht
from tests.mail.support import (
    ADDRESS,
    COLLEAGUE,
    CUSTOMER,
    DESK,
    ENQUIRY,
    FACTS,
    FORWARDS,
    REPLIES,
    above,
    facts,
    load,
    mail,
    reading,
)
from tests.reader.support import TODAY

OLDER = (
    "Guten Tag,\n\nwir möchten vom 3. bis 6. Mai 2027 mit 26 Personen nach Rügen, mit Bus.\n\n"
    "Viele Grüße\nEva Roth"
)
NOTE = "Kam bei mir an, bitte übernehmen. Ich bin vom 4. bis 8. Januar in Oslo.\n\nMaren"
LONGER = (
    "Sehr geehrte Damen und Herren,\n\nunser Chor plant seine Fahrt für das nächste Jahr und "
    "möchte vom 11. Juni 2027 bis zum 14. Juni 2027 nach Rügen reisen. Wir sind insgesamt 34 "
    "Personen und benötigen 6 Einzelzimmer. Bitte rechnen Sie auch einen Bus mit ein.\n\n"
    "Mit freundlichen Grüßen\nEva Roth"
)


def wrapped(text, width, end=""):
    return "\n".join(f"{end}\n".join(textwrap.wrap(line, width)) for line in text.split("\n"))


def as_html(text):
    lines = (escape(line) or "&nbsp;" for line in text.split("\n"))
    return "".join(f'<p class="MsoNormal">{line}</p>\n' for line in lines)


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(
    text=st.sampled_from([ENQUIRY, LONGER]),
    width=st.none() | st.integers(60, 80),
    history=st.none() | st.sampled_from(list(REPLIES)),
    forward=st.none() | st.just("attached") | st.sampled_from(list(FORWARDS)),
    form=st.sampled_from(["plain", "flowed", "html", "placeholder"]),
    charset=st.sampled_from(["utf-8", "iso-8859-1", "iso-8859-15", "cp1252"]),
    cte=st.sampled_from(["8bit", "quoted-printable", "base64"]),
    line_end=st.sampled_from([b"\n", b"\r\n", b"\r"]),
)
def test_an_enquiry_reads_the_same(text, width, history, forward, form, charset, cte, line_end):
    subject, text = "Chorfahrt", wrapped(text, width) if width else text
    if history:
        subject, text = above(REPLIES[history], text, OLDER)
    if inline := FORWARDS.get(forward):
        subject, text = above(inline, NOTE, text, subject)
    message = mail(None, subject, COLLEAGUE if inline else CUSTOMER)
    coding = {"charset": charset, "cte": cte}
    if form == "plain":
        message.set_content(text, **coding)
    elif form == "flowed":
        lines = (each if each[:1] == ">" else wrapped(each, 33, " ") for each in text.split("\n"))
        message.set_content("\n".join(lines), params={"format": "flowed"}, **coding)
    elif form == "html":
        message.set_content(as_html(text), subtype="html", **coding)
    else:
        message.set_content("Diese Nachricht lässt sich nur als HTML anzeigen.")
        message.add_alternative(as_html(text), subtype="html", **coding)
    if forward == "attached":
        message, inner = mail(NOTE, f"Fwd: {subject}", COLLEAGUE), message
        message.add_attachment(inner)

    loaded = load(bytes(message).replace(b"\n", line_end))

    assert (facts(loaded), reading(loaded).pruefen) == (FACTS, {})
    assert (loaded.absender, reading(loaded).name) == (ADDRESS, "Eva Roth")


def test_blanks_that_a_server_adds_to_encoded_lines_change_nothing():
    message = mail(None)
    message.set_content(LONGER, cte="quoted-printable")
    assert facts(load(re.sub(rb"(?m)(?<=.)$", b"  ", bytes(message)))) == FACTS


@pytest.mark.parametrize(
    "words", ["34 Personen und brauchen 6 Einzelzimmer", "30 Sänger zuzüglich 4 Gäste (6 EZ)"]
)
def test_a_line_may_be_broken_at_any_word(words):
    text = f"Wir fahren vom 11. bis 14. Juni mit Bus nach Rügen, sind {words}, der Rest im DZ."
    for width in range(56, 100):
        assert facts(nachricht(wrapped(text, width), TODAY)) == FACTS, width


@pytest.mark.parametrize("style", REPLIES)
def test_quoted_history_is_older_than_the_text_above_it(style):
    subject, text = above(REPLIES[style], ENQUIRY, OLDER)
    assert facts(load(mail(text, subject))) == facts(nachricht(text, TODAY)) == FACTS


@pytest.mark.parametrize("style", REPLIES)
def test_a_chain_is_read_from_its_oldest_mail_to_its_newest(style):
    middle = (
        "Hallo,\n\nwir sind 34 Personen und fahren vom 11. bis 14. Juni 2027.\n\nGruß\nEva Roth"
    )
    _, text = above(REPLIES[style], middle, OLDER)
    subject, text = above(
        REPLIES[style], "Hallo,\n\nwir brauchen 6 Einzelzimmer.\n\nEva Roth", text
    )
    subject, text = above(FORWARDS["outlook"], NOTE, text, subject)
    assert facts(load(mail(text, subject, COLLEAGUE))) == FACTS


@pytest.mark.parametrize("style", FORWARDS)
def test_a_pasted_forward_is_the_customers_and_keeps_the_note(style):
    pasted = nachricht(above(FORWARDS[style], NOTE, ENQUIRY)[1], TODAY)
    assert (facts(pasted), pasted.absender) == (FACTS, ADDRESS)
    assert [each.notiz for each in pasted.weitergeleitet] == [NOTE]


def test_a_customer_who_forwards_something_below_their_enquiry_gets_the_answer():
    tip = f"Von: Hotel <info@hotel.example>\nAn: {ADDRESS}\nBetreff: Neues\n\nBesuchen Sie uns."
    loaded = load(mail(f"{ENQUIRY}\n\n{tip}", "WG: Neues"))
    assert (facts(loaded), loaded.absender, loaded.weitergeleitet) == (FACTS, ADDRESS, ())


def test_one_of_the_group_who_passes_a_mail_on_gets_the_answer():
    subject, text = above(FORWARDS["gmail"], "Unsere Vorsitzende bat mich darum.", ENQUIRY)
    loaded = load(mail(text, subject, "kasse@verein.example"))
    assert (facts(loaded), loaded.absender) == (FACTS, "kasse@verein.example")


@pytest.mark.parametrize(
    "struck",
    [
        "<s>{}</s>",
        "<del>{}</del>",
        "<strike><b>{}</b></strike>",
        '<span style="text-decoration: line-through"><span>{}</span></span>',
        '<style>.x {{text-decoration:line-through}}</style><span class="x">{}</span>',
    ],
)
def test_what_is_struck_out_is_not_read_from_the_plain_copy_either(struck):
    message = mail(ENQUIRY.replace("34", "28 34"))
    html = as_html(ENQUIRY).replace("34", f"{struck.format(28)} 34")
    message.add_alternative(html, subtype="html")
    assert facts(load(message)) == FACTS
    assert "28" not in load(message).text


@pytest.mark.parametrize(
    ("sender", "line", "address"),
    [
        ("no-reply@formulare.example", f"E-Mail: {ADDRESS}", ADDRESS),
        (DESK, f"Ihre E-Mail-Adresse:\n{ADDRESS}", ADDRESS),
        ("noreply@formulare.example", "Telefon: 0123", None),
        (CUSTOMER, "E-Mail: kasse@verein.example", ADDRESS),
    ],
)
def test_only_a_form_is_answered_to_the_address_in_its_text(sender, line, address):
    assert load(mail(f"{line}\n{ENQUIRY}", sender=sender)).absender == address


@pytest.mark.parametrize(
    ("words", "anreise"),
    [
        ("ab Mariä-Himmelfahrt für drei Nächte", "2027-08-15"),
        ("ab Marias Himmelfahrt für drei Nächte", "2027-08-15"),
        ("am Mariä-Himmelfahrt-Wochenende von Freitag bis Sonntag", "2027-08-13"),
        ("ab Christi Himmelfahrt für drei Nächte", "2027-05-06"),
        ("mit dem Chor ab Fronleichnam für drei Nächte", "2027-05-27"),
        ("als Pfarrei Mariä Himmelfahrt vom 3. bis 6. Juni", "2027-06-03"),
        ("als Pfarrei Christi Himmelfahrt für drei Nächte", None),
        ("als Chor von St. Nikolaus für drei Nächte", None),
        ("ab dem orthodoxen Ostersonntag für drei Nächte", None),
    ],
)
def test_a_feast_is_not_taken_for_another_nor_a_parish_for_its_feast(words, anreise):
    assert facts(nachricht(f"Wir möchten {words} nach Hamburg.", TODAY))[1] == anreise
