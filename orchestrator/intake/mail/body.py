"""A mail's text out of its text parts."""

import quopri
import re
from collections.abc import Sequence
from contextlib import suppress
from copy import copy
from email.message import Message
from typing import NamedTuple

from orchestrator.intake.mail.html import render
from servers.common.text import normalise

# Mail labelled as one of these is too often really in another of them.
_WESTERN = ("utf-8", "us-ascii", "iso-8859-1", "windows-1252")
_QUOTE_MARKS = re.compile(r"^(>*) ?(.*)", re.MULTILINE)


class Text(NamedTuple):
    text: str
    html: bool = False
    struck: bool = False


def of_part(part: Message) -> Text:
    text = decoded(payload(part), part.get_content_charset())
    if part.get_content_subtype() == "html":
        return of_html(text)
    if str(part.get_param("format")).lower() == "flowed":
        text = _unflowed(text, str(part.get_param("delsp")).lower() == "yes")
    return Text(text)


def of_html(html: str) -> Text:
    text, struck = render(html)
    return Text(text, True, struck)


def best(alternatives: Sequence[Text]) -> Text:
    """HTML is what the writer saw, unwrapped. Either kind may be a mere placeholder."""

    def worth(each: Text) -> tuple[bool, int]:
        return each.struck, len("".join(each.text.split())) * (4 if each.html else 1)

    return max(alternatives, key=worth, default=Text(""))


def joined(pieces: Sequence[Text]) -> Text:
    """The text around pictures and attachments."""
    text = "\n\n".join(each.text.strip("\n") for each in pieces if each.text.strip())
    return Text(text, any(each.html for each in pieces), any(each.struck for each in pieces))


def payload(part: Message) -> bytes:
    if str(part["content-transfer-encoding"]).lower() == "quoted-printable":
        # RFC 2045 lets a server pad a line with blanks. `email` then misses its soft break.
        raw = copy(part)
        del raw["content-transfer-encoding"]
        return quopri.decodestring(re.sub(rb"=[ \t]++(?=\r?\n)", b"=", payload(raw)))
    data = part.get_payload(decode=True)
    return data if isinstance(data, bytes) else b""


def decoded(data: bytes, charset: str | None = None) -> str:
    """By the label, unless the bytes contradict it."""
    with suppress(LookupError, ValueError):
        return normalise(data.decode("utf-8" if charset in (*_WESTERN, None) else charset or ""))
    return normalise(data.decode("cp1252", "replace"))


def _unflowed(text: str, delete_space: bool) -> str:
    """RFC 3676: a line that ends in a space goes on in the next one of the same quote depth."""
    pieces: list[str] = []
    flowing = None
    for marks, line in (match.groups() for match in _QUOTE_MARKS.finditer(text)):
        if marks != flowing or line == "-- ":
            pieces.append(f"\n{marks} " if marks else "\n")
        flowing = marks if line.endswith(" ") and line != "-- " else None
        pieces.append(line[:-1] if flowing is not None and delete_space else line)
    return "".join(pieces)[1:]
