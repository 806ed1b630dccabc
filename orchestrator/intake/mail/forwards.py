"""Tells a forward from a reply, and takes the customer's mail out of it."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from orchestrator.intake.mail.model import Mail
from orchestrator.intake.mail.printed import blocks

_MAX_HOPS = 5
_MAX_CHAIN = 20
_TAGS = r"(?:\[[^]]{1,20}\]\W*|\*+\w+\*+\W*|extern\w*:\s*)*"
_FORWARD = re.compile(rf"{_TAGS}\[?(?:wg|fwd?|wtr|weitergeleitet)\s?:", re.I)
_REPLY = re.compile(rf"{_TAGS}(?:re|aw|antw|antwort)\s?:", re.I)
_HANDOVER = re.compile(
    r"""übernehm|übernimm|weiter(?:ge)?leit|\bleite\b|kümmer|bearbeit|\bkam\b|gelandet|\bfyi\b
    | \bz\.[ ]?k\b|zur[ ](?:info|kenntnis)|für[ ](?:dich|euch)|(?:kannst|machst)[ ]du
    | (?:könnt|macht)[ ]ihr|bitte[ ](?:ein[ ]angebot|anbieten)""",
    re.I | re.VERBOSE,
)
_FORMAL = re.compile(r"\b(?:Sie|Ihnen|Ihre\w?|Ihr Angebot|Sehr geehrte\w?)\b")
_OWN_ENQUIRY = re.compile(
    r"\b(?:wir|unser\w*)\b.{0,200}?(?:\d (?:Personen|Leute|Teiln)|\d\. ?(?:bis|[-–]) ?\d)"
    r"|\b(?:antwort|angebot)\w*\b.{0,30}\ban mich\b",
    re.I | re.DOTALL,
)
_WE = re.compile(r"\b(?:wir|unser\w*)\b", re.I)
_FREIBLEIBEND = re.compile(r"\bfreibleibend\b", re.I)


def is_offer(text: str) -> bool:
    """Ours comes back in replies and attachments, and is never the customer's enquiry."""
    return bool(_FREIBLEIBEND.search(text) and re.search(r"\d,\d\d\s?€", text))


def unwrap(mail: Mail) -> tuple[Mail, list[Mail]]:
    """The customer's mail, and the forwards around it, each with its note as the body."""
    covers: list[Mail] = []
    while len(covers) < _MAX_HOPS and (found := _attached(mail) or _inline(mail)):
        cover, mail = found
        covers.append(cover)
    return mail, covers


def _attached(mail: Mail) -> tuple[Mail, Mail] | None:
    # A reply passes for a forward only among colleagues.
    if _REPLY.match(mail.subject) and not _from_colleague(mail):
        return None
    inner = [each.content for each in mail.files if isinstance(each.content, Mail)]
    if not (found := _customers(mail, mail.body, inner)):
        return None
    others = (each for each in mail.files if each.content is not found)
    return mail, replace(found, files=(*found.files, *others), day=found.day or mail.day)


def _inline(mail: Mail) -> tuple[Mail, Mail] | None:
    chain = list(islice(blocks(mail.body), _MAX_CHAIN))
    if not chain or _REPLY.match(mail.subject):
        return None
    note = chain[0].above
    # Outlook prints the same header in a forward as in a reply, and pasted text has no subject.
    handed_over = not mail.subject and _HANDOVER.search(note) and not _FORMAL.search(note)
    if not (_FORWARD.match(mail.subject) or chain[0].announced or handed_over):
        return None
    if not (found := _customers(mail, note, [block.mail for block in chain])):
        return None
    newest = found is chain[0].mail
    return replace(mail, body=note), replace(
        found,
        subject=found.subject or _FORWARD.sub("", mail.subject, 1).strip(),
        day=mail.day,
        message_id=mail.references[-1] if mail.references and newest else None,
        references=mail.references[:-1] if newest else mail.references,
        files=mail.files,
    )


def _customers(cover: Mail, note: str, inner: Sequence[Mail]) -> Mail | None:
    """The newest mail that is neither the forwarder's own nor from us."""
    colleague, ours = _from_colleague(cover), {each.domain for each in cover.to}
    member = cover.sender.address and _WE.search(note)
    if not colleague and (member or _OWN_ENQUIRY.search(note)):
        return None  # one of the group writes, and wants the answer
    known = {each.address.lower() for each in (cover.sender, *cover.to) if each.address}
    others = [each for each in inner if not is_offer(_newest(each.body))]
    # A web form writes in our name.
    forms = [each for each in others if re.search(r"(?im)^\W*e-?mail\b.{0,40}@", each.body)]
    others = [each for each in others if each.sender.address.lower() not in known]
    outside = [each for each in others if each.sender.domain not in ours]
    return next(iter(outside or ((others or forms) if colleague else [])), None)


def _newest(body: str) -> str:
    return next((block.above for block in blocks(body)), body)


def _from_colleague(mail: Mail) -> bool:
    return any(each.domain == mail.sender.domain for each in mail.to)
