"""Tells what a file is by its content, and makes the `Nachricht` of it."""

import re
from contextlib import suppress
from dataclasses import replace
from datetime import date

from orchestrator.intake.mail import letters, mime
from orchestrator.intake.mail.addresses import answer_to
from orchestrator.intake.mail.attachments import MAX_READ, with_attachments
from orchestrator.intake.mail.forwards import unwrap
from orchestrator.intake.mail.model import File, Mail
from orchestrator.intake.mail.printed import blocks
from orchestrator.trip.anfrage import MAX_CHARACTERS, Anhang, Nachricht, Weiterleitung
from servers.common.errors import InputError
from servers.common.text import decode, normalise

MAX_BYTES = 10 * 1024 * 1024
"""A file may be far larger than its text, because attachments count."""

_MAX_LISTED = 50


def nachricht(text: str, received: date) -> Nachricht:
    """Pasted text stays as it is, unless it is a forward."""
    text = _checked(text)
    subject = re.match(r"(?i)(?:betreff|subject):(.*)", text)
    top = next(blocks(text), None)
    if top and not top.above and not top.announced and top.mail.subject:
        mail = top.mail  # pasted with its own header
    else:
        mail = Mail(text[subject.end() :], subject[1].strip()) if subject else Mail(text)
    return _nachricht(mail, received, text)


def load_nachricht(data: bytes, today: date) -> Nachricht:
    if len(data) > MAX_BYTES:
        raise InputError(f"Die Datei ist größer als {MAX_BYTES // 2**20} MB.")
    if mail := _mail(data):
        return _nachricht(replace(mail, files=_with_mails(mail.files)), today)
    return nachricht(letters.text_of(data) if letters.is_letter(data) else decode(data), today)


def _mail(data: bytes) -> Mail | None:
    if data.startswith(letters.OLE):
        from orchestrator.intake.mail import outlook

        return outlook.parse(data)
    if b"\x00" in data[:100] and not letters.is_letter(data):  # an editor has saved it as UTF-16
        data = decode(data).encode()
    data = data.removeprefix(b"\xef\xbb\xbf").lstrip()
    return mime.parse(data) if mime.is_mail(data) else None


def _with_mails(files: tuple[File, ...]) -> tuple[File, ...]:
    """Opens the mails that were saved to disk and then attached like any file."""
    opened = list(files)
    saved = [at for at, each in enumerate(files) if each.name.lower().endswith((".eml", ".msg"))]
    for at in saved[:MAX_READ]:
        name, content = files[at]
        with suppress(InputError):
            opened[at] = File(name, (isinstance(content, bytes) and _mail(content)) or content)
    return tuple(opened)


def _nachricht(outer: Mail, today: date, pasted: str = "") -> Nachricht:
    mail, covers = unwrap(replace(outer, body=_bounded(outer.body)))
    written = f"Betreff: {mail.subject}\n\n{mail.body}" if mail.subject else mail.body
    text, anhaenge = with_attachments(
        _bounded(pasted if pasted and not covers else written), mail.files
    )
    if not text and anhaenge:
        raise InputError(f"Die E-Mail hat keinen Text. „{anhaenge[0].name}“: {anhaenge[0].grund}")
    unwrapped = [
        each.name
        for cover in covers
        for each in cover.files
        if isinstance(each.content, Mail) and each not in mail.files
    ]
    name, address = answer_to(mail)
    return Nachricht(
        text=_checked(text),
        received=mail.day if mail.day and 2000 <= mail.day.year < 2100 else today,
        absender=address or None,
        anzeigename=name or None,
        message_id=mail.message_id,
        references=mail.references[-_MAX_LISTED:],
        kopie=tuple(each.address for each in mail.cc[:_MAX_LISTED]),
        anhaenge=(*(Anhang(name=n, gelesen=True) for n in dict.fromkeys(unwrapped)), *anhaenge),
        weitergeleitet=tuple(
            Weiterleitung(von=each.sender.name or each.sender.address, notiz=_bounded(each.body))
            for each in covers
        ),
    )


def _checked(text: str) -> str:
    if not (text := _bounded(text)):
        raise InputError("Die Anfrage ist leer.")
    return text


def _bounded(text: str) -> str:
    if len(text) > 4 * MAX_CHARACTERS or len(text := normalise(text).strip()) > MAX_CHARACTERS:
        limit = f"{MAX_CHARACTERS:,}".replace(",", ".")
        raise InputError(f"Die Anfrage ist länger als {limit} Zeichen.")
    if re.search("[\x00\ud800-\udfff]", text):
        raise InputError("Die Anfrage enthält Zeichen, die kein Text sind.")
    return text
