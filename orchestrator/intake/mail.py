"""Turns what a clerk pastes or uploads into a `Nachricht`: plain text or a saved e-mail."""

import re
from contextlib import suppress
from datetime import date
from email import message_from_bytes
from email.errors import HeaderParseError
from email.header import decode_header, make_header
from email.message import Message
from email.utils import parseaddr, parsedate_to_datetime
from html import unescape

from orchestrator.trip.anfrage import MAX_CHARACTERS, Nachricht
from servers.common.errors import InputError
from servers.common.text import decode, normalise

MAX_BYTES = 10 * 1024 * 1024
"""A file may be far larger than its text, because attachments count."""

_MAX_PARTS = 200
_MAX_HEADER = 1000
_HEADER = re.compile(rb"^([\w-]+):", re.MULTILINE)
_TRANSPORT_HEADERS = {b"date", b"subject", b"to", b"message-id", b"mime-version", b"content-type"}
_ADDRESS = re.compile(r"[\w.+'-]{1,64}@[\w-]+(?:\.[\w-]+)+")
_MESSAGE_ID = re.compile(r"<[!-;=?-~]{1,250}>")
_TAG = re.compile(r"<(/?)([a-zA-Z][\w:]*+|!)[^<>]*+>")
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_HIDDEN = {"head", "style", "script", "title"}
_LINE_BREAKS = {"br", "p", "div", "li", "tr", "table", "blockquote", "h1", "h2", "h3", "hr"}


def nachricht(text: str, received: date) -> Nachricht:
    if len(text) > 4 * MAX_CHARACTERS or len(text := normalise(text).strip()) > MAX_CHARACTERS:
        limit = f"{MAX_CHARACTERS:,}".replace(",", ".")
        raise InputError(f"Die Anfrage ist länger als {limit} Zeichen.")
    if not text:
        raise InputError("Die Anfrage ist leer.")
    if re.search("[\x00\ud800-\udfff]", text):
        raise InputError("Die Anfrage enthält Zeichen, die kein Text sind.")
    return Nachricht(text=text, received=received)


def load_nachricht(data: bytes, today: date) -> Nachricht:
    """Read a text file or an .eml file. Only the content tells which it is."""
    if len(data) > MAX_BYTES:
        raise InputError(f"Die Datei ist größer als {MAX_BYTES // 2**20} MB.")
    source = data.removeprefix(b"\xef\xbb\xbf")
    if b"\x00" in data[:100]:  # UTF-16: an editor has saved the mail again
        source = decode(data).encode()
    source = source.lstrip()
    if not _is_mail(source):
        return nachricht(decode(data), today)
    if len(re.findall(rb"(?im)^content-type:", source)) > _MAX_PARTS:
        raise InputError(f"Die E-Mail hat mehr als {_MAX_PARTS} Teile.")
    return _from_mail(message_from_bytes(source), today)


def _is_mail(data: bytes) -> bool:
    head = re.split(rb"\r?\n\r?\n|\r\r", data[:65536], maxsplit=1)[0].replace(b"\r", b"\n")
    names = {name.lower() for name in _HEADER.findall(head)}
    begins = bool(_HEADER.match(head)) or head.startswith(b"From ")
    return (
        begins
        and bool(names & {b"from", b"mime-version"})
        and bool(names & _TRANSPORT_HEADERS - {b"mime-version"})
    )


def _from_mail(mail: Message, today: date) -> Nachricht:
    received = today
    with suppress(ValueError, OverflowError):
        received = parsedate_to_datetime(_raw(mail, "date")).date()
    subject, body = _decoded(_raw(mail, "subject")), _body(mail)
    text = f"Betreff: {subject}\n\n{body}" if subject else body
    name, address = parseaddr(_raw(mail, "reply-to") or _raw(mail, "from"))
    message_id = _MESSAGE_ID.search(_raw(mail, "message-id"))
    return nachricht(text, received if 2000 <= received.year < 2100 else today).model_copy(
        update={
            "absender": address if _ADDRESS.fullmatch(address) else None,
            "anzeigename": " ".join(reversed(_decoded(name).split(", ", 1))) or None,
            "message_id": message_id[0] if message_id else None,
        }
    )


def _raw(mail: Message, name: str) -> str:
    raw = next((value for key, value in mail.raw_items() if key.lower() == name), "")
    return decode(raw[:_MAX_HEADER].encode("ascii", "surrogateescape"))


def _decoded(text: str) -> str:
    with suppress(HeaderParseError, LookupError, ValueError):
        text = str(make_header(decode_header(text))) if text.isascii() else text
    return " ".join(text.split())


def _body(mail: Message) -> str:
    """The first text that is no attachment, plain if there is one."""
    parts = [part for part in mail.walk() if part.get_content_disposition() != "attachment"]
    for kind in ("text/plain", "text/html"):
        for part in parts:
            if part.get_content_type() == kind and (text := _text(part)).strip():
                return _from_html(text) if kind == "text/html" else text
    return ""


def _text(part: Message) -> str:
    payload = part.get_payload(decode=True)
    data = payload if isinstance(payload, bytes) else b""
    charset = part.get_content_charset() or "utf-8"
    # Mail labelled as one of these is too often really in another of them.
    if charset not in ("utf-8", "us-ascii", "iso-8859-1", "windows-1252"):
        with suppress(LookupError, ValueError):
            return data.decode(charset)
    return decode(data)


def _from_html(html: str) -> str:
    """The visible text, with quotes marked as in plain mail."""
    html = _COMMENT.sub("", html)
    lines: list[str] = []
    pieces: list[str] = []
    hidden = quotes = position = 0
    for tag in _TAG.finditer(html + "<p>"):
        if not hidden:
            pieces.append(html[position : tag.start()])
        position, name, step = tag.end(), tag[2].lower(), -1 if tag[1] else 1
        if name in _LINE_BREAKS:
            if line := " ".join(unescape("".join(pieces)).split()):
                lines.append(("> " if quotes else "") + line)
            if name == "p" and tag[1]:
                lines.append("")
            pieces = []
        elif name in ("td", "th") and not tag[1] and (cell := "".join(pieces[-9:]).strip()):
            pieces.append(" " if cell.endswith(":") else ": ")
        hidden = 0 if name == "body" else max(0, hidden + step * (name in _HIDDEN))
        quotes = max(0, quotes + step * (name == "blockquote"))
    return "\n".join(lines)
