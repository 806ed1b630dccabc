"""Finds the headers that mail programs print above a forwarded or quoted mail."""

import re
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from orchestrator.intake.mail.addresses import mailbox, mailboxes
from orchestrator.intake.mail.model import Mail

_LABELS = {
    "sender": "von|from|absender",
    "reply_to": "antwort an|antworten an|reply-to|reply to",
    "to": "an|to",
    "cc": r"kopie \(cc\)|kopie|cc",
    "subject": "betreff|subject|thema",
    "sent": "gesendet am|gesendet|sent",
    "date": "datum|date",
    "other": "anlagen?|anhänge|attachments?|priorität|wichtigkeit|importance|organi[sz]ation|bcc",
}
_FIELD = re.compile(
    rf"\*?(?:{'|'.join(f'(?P<{key}>{words})' for key, words in _LABELS.items())})\*? ?:\*?", re.I
)
_GLUED = re.compile(r"(?=(?:Von|From|An|To|C[Cc]|Gesendet|Sent|Betreff|Subject): )")
_FORWARD = re.compile(
    r"""[-_= *]*+(?:weitergeleitete[ ](?:nachricht|e?-?mail)|forwarded[ ]message
      | anfang[ ]der[ ]weitergeleiteten[ ][\w-]+|begin[ ]forwarded[ ]message)[-_= *:]*+
    | -++[ ]?(?:weitergeleitet[ ]von|forwarded[ ]by)[ ].*""",
    re.I | re.VERBOSE,
)
_SEPARATOR = re.compile(
    rf"{_FORWARD.pattern}|-++[ ]?(?:ursprüngliche|original)[- ]?(?:nachricht|message)[- ]*+",
    re.I | re.VERBOSE,
)
_NOTES_DATE = re.compile(r"\d\d?[./]\d\d?[./]\d{2,4} \d\d?:\d\d(?: [AP]M)?")
_NOTES = re.compile(
    r"(?is).{0,200}?\n(?:an|to):?\s(?P<to>.*?)\n(?:kopie|cc)\b:?(?P<cc>.*?)"
    r"\n(?:thema|betreff|subject):?\s+(?P<subject>[^\n]*)"
)
_ATTRIBUTION = re.compile(
    r"""(?:(?:am|on)[ ].{0,60}\d:\d\d(?::\d\d)?(?:[ ]?(?:uhr|[ap]m|mes?z|gmt|[+-]\d+))*
          ,?[ ](?:schrieb|hat)?(?P<after>.*@.*?)(?:wrote|folgendes[ ]geschrieben)?
      | (?P<before>.{0,100}@\S+)[ ](?:schrieb[ ]am|hat[ ]am|wrote[ ]on)[ ].*\d.*):""",
    re.I | re.VERBOSE,
)
_MARKS = re.compile(r"[> \t]*")
_LONGEST = 2000


class Block(NamedTuple):
    above: str
    """What was written above it."""
    mail: Mail
    """The mail that it introduces, with all that follows as its body."""
    announced: bool
    """Whether a line says that this is a forward."""
    span: tuple[int, int] | None
    """Where its header stands, if that is a list of fields outside any marked quote."""


def blocks(text: str) -> Iterator[Block]:
    """Newest first."""
    whole = [piece for line in text.split("\n") for piece in _unglued(f"{line}\n")]
    raw = [piece.removesuffix("\n") for piece in whole]
    offsets = [0, *accumulate(map(len, whole))]
    marks = [match[0] if (match := _MARKS.match(line)) else "" for line in raw]
    lines = [line[len(mark) :].strip()[:_LONGEST] for line, mark in zip(raw, marks, strict=True)]
    at, announced = 0, False
    while at < len(lines):
        announced |= bool(_FORWARD.fullmatch(lines[at]))
        listed = _fields(lines, at) or _notes(lines, at)
        fields, end = listed or _attribution(lines, at) or ({}, at + 1)
        if fields:
            mail = Mail(
                body=_unquoted(raw[end:]),
                subject=" ".join(fields.get("subject", "").split()),
                sender=mailbox(fields["sender"]),
                reply_to=mailbox(fields.get("reply_to", "")),
                to=mailboxes(fields.get("to", "")),
                cc=mailboxes(fields.get("cc", "")),
            )
            above = (line for line in lines[:at] if not _SEPARATOR.fullmatch(line))
            span = (offsets[at], offsets[end] - 1) if listed and ">" not in marks[at] else None
            yield Block("\n".join(above).strip("-_= \n"), mail, announced, span)
            announced = False
        at = end


def _unglued(line: str) -> list[str]:
    """Yahoo's plain text has the whole header on the line that announces it."""
    return _GLUED.split(line) if _FORWARD.match(line) else [line]


def _fields(lines: list[str], at: int) -> tuple[dict[str, str], int] | None:
    fields: dict[str, str] = {}
    key, end = "", at
    for number, line in enumerate(lines[at : at + 30], at):
        label = _FIELD.match(line)
        if label and label.lastgroup and label.lastgroup not in fields.keys() - {"other"}:
            key = label.lastgroup
            fields[key] = line[label.end() :]
        elif not key or label:
            break
        elif not line:
            if {"sender", "subject"} <= fields.keys() or not lines[number - 1]:
                break
            continue
        elif number == end and _wrapped(key, fields[key], line, lines[number + 1 : number + 2]):
            fields[key] += f" {line}"
        else:
            break
        end = number + 1
    # A form has „Von“, „An“ and „Datum“ too.
    sure = fields.keys() & {"subject", "sent"} or "@" in fields.get("to", "")
    if "sender" in fields and sure and (len(fields) > 2 or "@" in fields["sender"]):
        return fields, end
    return None


def _notes(lines: list[str], at: int) -> tuple[dict[str, str], int] | None:
    """Older Lotus Notes: the sender, the time, and each label on a line above its value."""
    dated = lines[at] and any(map(_NOTES_DATE.fullmatch, lines[at + 1 : at + 2]))
    if not (
        dated and (match := _NOTES.match("\n".join(line[:200] for line in lines[at : at + 25])))
    ):
        return None
    return {"sender": lines[at], **match.groupdict()}, at + match[0].count("\n") + 1


def _wrapped(key: str, value: str, line: str, following: list[str]) -> bool:
    listing = key in ("to", "cc", "sender", "reply_to") and "@" in line and len(value) > 20
    return listing or any(map(_FIELD.match, following))


def _attribution(lines: list[str], at: int) -> tuple[dict[str, str], int] | None:
    for end in (at + 1, at + 2):
        line = " ".join(lines[at:end])
        if len(line) < 250 and line.endswith(":") and (match := _ATTRIBUTION.fullmatch(line)):
            return {"sender": match["after"] or match["before"]}, end
    return None


def _unquoted(lines: list[str]) -> str:
    """Apple Mail marks a forward as a quote. What stands below the quote is the forwarder's."""
    if not next(filter(str.strip, lines), "").lstrip().startswith(">"):
        return "\n".join(lines).strip("\n")
    last = max(at for at, line in enumerate(lines) if line.lstrip().startswith(">"))
    return "\n".join(re.sub(r"^\s*> ?", "", line) for line in lines[: last + 1]).strip("\n")
