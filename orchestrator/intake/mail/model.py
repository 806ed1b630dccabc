"""A mail, whether it came as MIME, from Outlook, as pasted text or inside another mail."""

from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from servers.common.text import normalise


class Mailbox(NamedTuple):
    name: str = ""
    address: str = ""

    @property
    def domain(self) -> str:
        return self.address.rpartition("@")[2].lower()


class File(NamedTuple):
    written: str
    content: "bytes | Mail"

    @property
    def name(self) -> str:
        return "".join(filter(str.isprintable, normalise(self.written[:200]))).strip()


_NOBODY = Mailbox()


@dataclass(frozen=True)
class Mail:
    body: str = ""
    subject: str = ""
    sender: Mailbox = _NOBODY
    reply_to: Mailbox = _NOBODY
    to: tuple[Mailbox, ...] = ()
    cc: tuple[Mailbox, ...] = ()
    day: date | None = None
    message_id: str | None = None
    references: tuple[str, ...] = ()
    """Oldest first. The last is the mail that this one answers or forwards."""
    files: tuple[File, ...] = ()
