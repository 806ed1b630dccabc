"""E-mails as unsent drafts, which a mail program opens ready to send."""

import mimetypes
import re
from collections.abc import Mapping, Sequence
from email import policy
from email.headerregistry import Address
from email.message import EmailMessage

from orchestrator.trip.anfrage import Nachricht
from orchestrator.trip.betrieb import Firma

# Folding would turn a long Message-ID into encoded words, which break the thread.
_POLICY = policy.SMTP.clone(cte_type="7bit", refold_source="none")
_ADDRESS = re.compile(r"[\w+'-]+(\.[\w+'-]+)*@[\w-]+(\.[\w-]+)+", re.ASCII)
_SUBJECT = re.compile(r"Betreff:(?:\s*(?:re|aw|antw):)*(.*)", re.IGNORECASE)


def draft(firma: Firma, subject: str, text: str, to: str | None = None) -> EmailMessage:
    mail = EmailMessage(_POLICY)
    mail["X-Unsent"] = "1"
    if sender := _address(firma.name, firma.email):
        mail["From"] = sender
    if to and (recipient := _address("", to)):
        mail["To"] = recipient
    mail["Subject"] = _line(subject)
    mail.set_content(text, cte="quoted-printable")
    return mail


def reply(
    firma: Firma,
    nachrichten: Sequence[Nachricht],
    subject: str,
    text: str,
    attachments: Mapping[str, bytes],
    empfaenger: str | None = None,
    kopie: Sequence[str] = (),
    case_id: str | None = None,
) -> EmailMessage:
    """Answers the last message. Where that was pasted without headers, earlier ones stand in."""
    found = (_SUBJECT.match(each.text.partition("\n")[0]) for each in reversed(nachrichten))
    theirs = next((match[1] for match in found if match and match[1].strip()), None)
    mail = draft(firma, f"Re: {theirs}" if theirs else subject, text)
    last = next((each for each in reversed(nachrichten) if each.absender), None)
    theirs_too = last and empfaenger in (None, last.absender)
    name, address = (last.anzeigename, last.absender) if last and theirs_too else (None, empfaenger)
    if address and (to := _address(name or "", address)):
        mail["To"] = to
    others = (_address("", each) for each in kopie if each.lower() != firma.email.lower())
    if cc := [each for each in others if each]:
        mail["Cc"] = cc
    ids = [id for each in nachrichten for id in (*each.references, each.message_id) if id]
    if answered := [each.message_id for each in nachrichten if each.message_id]:
        mail.set_raw("In-Reply-To", answered[-1])
    elif case_id:
        ids.append(thread_id(case_id))
    if ids:
        mail.set_raw("References", "\n ".join(dict.fromkeys(ids)))
    known = mimetypes.MimeTypes()  # Python's own table, without Windows' registry
    for name, content in attachments.items():
        media_type = known.guess_type(name)[0] or "application/octet-stream"
        maintype, subtype = media_type.split("/")
        mail.add_attachment(content, maintype=maintype, subtype=subtype, filename=name)
    return mail


def thread_id(case_id: str) -> str:
    """Stands in for the Message-ID that a pasted enquiry lacks, so that a reply names its case."""
    return f"<{case_id}@nordlicht.invalid>"


def _address(name: str, address: str) -> Address | None:
    user, _, domain = address.strip().partition("@")
    try:
        domain = domain.encode("idna").decode()
    except UnicodeError:
        return None
    # Folded across lines, a name loses its quotes, and a comma in it would start a new address.
    name = re.sub(r'[][()<>@,;:\\"]', " ", name)
    return Address(_line(name), user, domain) if _ADDRESS.fullmatch(f"{user}@{domain}") else None


def _line(text: str) -> str:
    """One line. `email` would decode an encoded word, and with it any line break inside."""
    printable = "".join(c if c.isprintable() else " " for c in text[:200])
    return " ".join(printable.replace("=?", "= ?").split())
