"""Outlook's .msg, which is what dragging a mail out of Outlook gives."""

import io
from dataclasses import replace
from email.parser import HeaderParser

from olefile import OleFileIO
from oxmsg import Message
from oxmsg.storage import Storage

from orchestrator.intake.mail import body
from orchestrator.intake.mail.addresses import mailbox
from orchestrator.intake.mail.letters import LEGACY
from orchestrator.intake.mail.mime import MAX_PARTS, from_headers
from orchestrator.intake.mail.model import File, Mail, Mailbox
from servers.common.errors import InputError

_PROPERTIES = "__properties_version1.0"
_EMBEDDED = "__substg1.0_3701000D"
_MAX_STREAMS = 100 * MAX_PARTS
_TRANSPORT_HEADERS, _MESSAGE_ID, _SENDER_SMTP, _RECIPIENT_TYPE = 0x007D, 0x1035, 0x5D01, 0x0C15
_REFERENCES, _IN_REPLY_TO, _DISPLAY_NAME = 0x1039, 0x1042, 0x3001


def parse(data: bytes) -> Mail:
    try:
        with OleFileIO(io.BytesIO(data)) as ole:
            if not ole.exists(_PROPERTIES):
                raise InputError(LEGACY)
            # Streams may claim the same sectors again and again.
            sizes = [each.size for each in ole.direntries if each and each is not ole.root]
            if len(sizes) > _MAX_STREAMS or sum(sizes) > len(data):
                raise ValueError("more content than the file can hold")
            return _mail(Storage.from_ole(ole))
    except InputError:
        raise
    except Exception:  # On a damaged file, these libraries raise nearly anything.
        raise InputError(
            "Die Outlook-Datei lässt sich nicht lesen. "
            "Bitte die Mail als .eml speichern oder ihren Text einfügen."
        ) from None


def _mail(storage: Storage) -> Mail:
    message = Message(storage)
    text = message.properties.str_prop_value
    headers = HeaderParser().parsestr(text(_TRANSPORT_HEADERS) or "")
    # A mail that never left the Exchange server has no headers, only properties.
    ids = {"Message-ID": _MESSAGE_ID, "References": _REFERENCES, "In-Reply-To": _IN_REPLY_TO}
    for name, number in ids.items():
        headers[name] = text(number) or ""
    texts = [body.Text(message.body or ""), body.of_html(message.html_body or "")]
    mail = from_headers(headers, body.best(texts).text, _files(message, storage))
    sender = mailbox(f"{message.sender or ''} {text(_SENDER_SMTP) or ''}")
    return replace(
        mail,
        subject=" ".join(message.subject.split())[:1000] or mail.subject,
        sender=mail.sender if mail.sender.address else sender._replace(name=_shown(sender.name)),
        to=mail.to or _recipients(message, 1),
        cc=mail.cc or _recipients(message, 2),
        day=mail.day or (message.sent_date.date() if message.sent_date else None),
    )


def _shown(name: str) -> str:
    """Without Exchange's own kind of address."""
    return name.partition("/O=")[0].partition("/o=")[0].strip()


def _recipients(message: Message, kind: int) -> tuple[Mailbox, ...]:
    named = (
        mailbox(f"<{each.email_address}>")
        for each in message.recipients
        if each.properties.int_prop_value(_RECIPIENT_TYPE) == kind
    )
    return tuple(each for each in named if each.address)


def _files(message: Message, storage: Storage) -> tuple[File, ...]:
    files = []
    for each, stored in zip(message.attachments, storage.iter_attachment_storages(), strict=True):
        name = each.file_name or each.properties.str_prop_value(_DISPLAY_NAME) or "ohne Namen"
        inner = next((s for s in stored.storages if s.name == _EMBEDDED), None)
        if inner and any(stream.name == _PROPERTIES for stream in inner.streams):
            files.append(File(name, _mail(_as_root(inner))))
        else:
            files.append(File(name, each.file_bytes or b""))
    return tuple(files)


def _as_root(storage: Storage) -> Storage:
    """oxmsg reads only a file's own mail, whose properties begin 8 bytes later."""
    streams = (
        replace(each, bytes_=each.bytes_[:24] + bytes(8) + each.bytes_[24:])
        if each.name == _PROPERTIES
        else each
        for each in storage.streams
    )
    return replace(storage, streams=tuple(streams))
