"""Parses a saved mail, within limits that keep the time short."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from email import message_from_bytes
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message
from email.utils import collapse_rfc2231_value, parsedate_to_datetime
from itertools import count
from typing import Any

from orchestrator.intake.mail import body
from orchestrator.intake.mail.addresses import mailbox, mailboxes
from orchestrator.intake.mail.html import MAX_TAGS, TOO_MANY_TAGS
from orchestrator.intake.mail.model import File, Mail
from servers.common.errors import InputError

MAX_PARTS = 200
MAX_DEPTH = 20
"""A mail that was forwarded as an attachment three times has about 12 levels."""
MAX_LINES = 250_000
"""The parser tests each line against every level. 10 MB of attachments are 140,000 lines."""

_HEADER = re.compile(rb"^([\w-]+):", re.MULTILINE)
_TRANSPORT_HEADERS = {b"date", b"subject", b"to", b"message-id", b"content-type"}
_MESSAGE_ID = re.compile(r"<[!-;=?-~]{1,250}>")
_ENCODED_WORDS = re.compile(r"(?:=\?[\w*-]{1,40}\?[bq]\?[!->@-~ ]*+\?=(?:\s+(?==\?))?)+", re.I)
# Exchange turns the text that follows an attachment into a file of this name.
_REST_OF_TEXT = re.compile(r"ATT\d+\.(?:txt|html?)")


def is_mail(data: bytes) -> bool:
    head = re.split(rb"\r?\n\r?\n|\r\r", data[:65536], maxsplit=1)[0].replace(b"\r", b"\n")
    names = {name.lower() for name in _HEADER.findall(head)}
    begins = bool(_HEADER.match(head)) or head.startswith(b"From ")
    # „Sent“ is no header of a mail. Outlook prints it when it saves one as text.
    printed = b"sent" in names and b"date" not in names
    known = bool(names & {b"from", b"mime-version"} and names & _TRANSPORT_HEADERS)
    return begins and known and not printed


def parse(data: bytes) -> Mail:
    if max(data.count(b"\n"), data.count(b"\r")) > MAX_LINES:
        raise InputError(f"Die E-Mail hat mehr als {MAX_LINES:_} Zeilen.".replace("_", "."))
    if b"\n" not in data:
        data = data.replace(b"\r", b"\n")
    parts = count(1)

    class Part(Message):
        depth = 0

        def attach(self, payload: Any) -> None:
            payload.depth = self.depth + 1
            if payload.depth > MAX_DEPTH:
                raise InputError(f"Die Teile der E-Mail sind tiefer als {MAX_DEPTH} verschachtelt.")
            if next(parts) > MAX_PARTS:
                raise InputError(f"Die E-Mail hat mehr als {MAX_PARTS} Teile.")
            super().attach(payload)

        def set_raw(self, name: str, value: str) -> None:
            # Parameters are parsed in quadratic time.
            longest = 1500 if name.lower().startswith("content") else 20_000
            super().set_raw(name, value[:longest].strip())

    message = message_from_bytes(data, Part)
    pages = (part for part in message.walk() if part.get_content_type() == "text/html")
    if sum(body.payload(part).count(b"<") for part in pages if _is_text(part)) > MAX_TAGS:
        raise InputError(TOO_MANY_TAGS)
    return _mail(message)


def from_headers(message: Message, text: str, files: tuple[File, ...]) -> Mail:
    own = _MESSAGE_ID.search(_header(message, "message-id"))
    earlier = ("references", "in-reply-to", "x-forwarded-message-id")
    ids = _MESSAGE_ID.findall(" ".join(_header(message, name) for name in earlier))
    return Mail(
        body=text,
        subject=_header(message, "subject")[:1000],
        sender=mailbox(_header(message, "from")),
        reply_to=mailbox(_header(message, "reply-to")),
        to=mailboxes(_header(message, "to")),
        cc=mailboxes(_header(message, "cc")),
        day=_day(_header(message, "date")),
        message_id=own[0] if own else None,
        references=tuple(dict.fromkeys(ids)),
        files=files,
    )


def _mail(message: Message) -> Mail:
    return from_headers(message, _text(message).text, tuple(_files(message)))


def _children(part: Message) -> list[Message]:
    payload = part.get_payload() if part.is_multipart() else []
    return [each for each in payload if isinstance(each, Message)]


def _text(part: Message) -> body.Text:
    if part.get_content_type() == "multipart/alternative":
        return body.best([_text(each) for each in _children(part)])
    if part.get_content_maintype() == "multipart":
        return body.joined([_text(each) for each in _children(part)])
    return body.of_part(part) if _is_text(part) else body.Text("")


def _is_text(part: Message) -> bool:
    name = _filename(part)
    shown = not name and part.get_content_disposition() != "attachment"
    readable = part.get_content_type() in ("text/plain", "text/html")
    return readable and (shown or bool(_REST_OF_TEXT.fullmatch(name)))


def _files(part: Message) -> Iterator[File]:
    children = _children(part)
    if part.get_content_maintype() == "multipart":
        for child in children:
            yield from _files(child)
    elif children and part.get_content_type() in ("message/rfc822", "message/global"):
        inner = children[0]
        name = _filename(part) or f"{_header(inner, 'subject') or 'Nachricht'}.eml"
        if _header(part, "content-transfer-encoding").lower() == "base64":
            inner["Content-Transfer-Encoding"] = "base64"  # forbidden here, and yet sent
            yield File(name, body.payload(inner))
        else:
            yield File(name, _mail(inner))
    elif not _is_text(part):
        yield File(_filename(part) or f"ohne Namen ({part.get_content_type()})", body.payload(part))


def _filename(part: Message) -> str:
    readable = Message()  # `get_filename` would lose the umlauts of a name that is not encoded
    for header in ("content-disposition", "content-type"):
        readable[header] = _raw(part, header)
    with suppress(TypeError, ValueError):
        return _decoded(collapse_rfc2231_value(readable.get_filename("")))
    return ""


def _header(message: Message, name: str) -> str:
    return _decoded(_raw(message, name))


def _raw(message: Message, name: str) -> str:
    raw = next((value for key, value in message.raw_items() if key.lower() == name), "")
    return body.decoded(raw.encode("utf-8", "surrogateescape"))


def _decoded(header: str) -> str:
    def words(match: re.Match[str]) -> str:
        with suppress(HeaderParseError):
            return "".join(body.decoded(data, code) for data, code in decode_header(match[0]))
        return match[0]

    text = " ".join(_ENCODED_WORDS.sub(words, header).split())
    return "".join(filter(str.isprintable, text))


def _day(header: str) -> date | None:
    with suppress(ValueError, OverflowError):
        return parsedate_to_datetime(header).date()
    return None
