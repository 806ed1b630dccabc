"""Who a header names, and who gets the answer."""

import re

from orchestrator.intake.mail.model import Mail, Mailbox

_ADDRESS = r"(?<![\w.+'-])\w[\w.+'-]{0,63}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,8}"
_QUOTED = re.compile(r'"[^"]*"(?=\s*<)')
_NO_NAME = re.compile(rf"{_ADDRESS}|mailto:|[][<>()\"*\\]|(?:im auftrag von|on behalf of)", re.I)
_ROBOT = re.compile(
    r"""(?:.*[._+-])?(?:no[._-]?reply|do[._-]?not[._-]?reply|(?:bitte|nicht|keine)[\w.-]*antwort
    | (?:kontakt|web|anfrage)?formular|(?:contact|web)?forms?[@._-]|wordpress|typo3|www-data
    | webseite|website|mailer-daemon)""",
    re.I | re.VERBOSE,
)
_FIELD = re.compile(
    rf"""^[ *]*(?:ihre[ ]|your[ -])?(?:e?-?mail(?:[ -]?add?resse?)?|absender|von|antwort[ ]an)
    (?:[ *]{{0,9}}[:=][^@\n]{{0,80}}?|[ *:\t]{{0,9}}\n{{0,2}}[ \t]{{0,9}})({_ADDRESS})""",
    re.I | re.MULTILINE | re.VERBOSE,
)


def mailboxes(header: str) -> tuple[Mailbox, ...]:
    """Goes by the addresses, since `email.utils` gives up on „Brandis, Heike <…>“ and on all
    that mail programs print for people to read: „Heike [mailto:…]“."""
    header = _QUOTED.sub(lambda name: re.sub(_ADDRESS, "", name[0]), header)
    found: dict[str, Mailbox] = {}
    start = 0
    for match in re.finditer(_ADDRESS, header):
        address = match[0].rstrip("'")
        found.setdefault(address.lower(), Mailbox(_name(header[start : match.start()]), address))
        start = match.end()
    return tuple(found.values())


def mailbox(header: str) -> Mailbox:
    """The one sender, whose name may also follow the address or stand alone."""
    if behalf := re.split("(?i)im auftrag von|on behalf of", header)[1:]:
        header = behalf[0] if "@" in behalf[0] else header
    first = next(iter(mailboxes(header)), Mailbox())
    return Mailbox(first.name or _name(header), first.address)


def answer_to(mail: Mail) -> Mailbox:
    """A web form sends as a robot or in our own name, and has the customer in its text."""
    named = mail.reply_to if mail.reply_to.address else mail.sender
    ours = {each.domain for each in mail.to}
    robot = _ROBOT.match(named.address)
    if named.address and not robot and named.domain not in ours:
        return named
    own_text = re.split(r"(?im)^[> ]*(?:an|to):.*@", mail.body)[0] if not robot else mail.body
    found = _FIELD.findall(own_text) or (re.findall(_ADDRESS, own_text) if robot else [])
    people = [Mailbox("", each) for each in found if not _ROBOT.match(each)]
    people = [each for each in people if each.address not in (to.address for to in mail.to)]
    outside = [each for each in people if each.domain not in (*ours, named.domain)]
    if robot:
        return next(iter(outside or people), Mailbox())
    return next(iter(outside), named)


def _name(written: str) -> str:
    name = " ".join(_NO_NAME.sub(" ", written).split()).strip(" ,;:'")
    return " ".join(reversed(name.split(", ", 1)))[:200]
