"""Names every attachment, and reads those that may hold the enquiry."""

from collections.abc import Sequence

from orchestrator.intake.mail import letters
from orchestrator.intake.mail.forwards import is_offer
from orchestrator.intake.mail.model import File, Mail
from orchestrator.trip.anfrage import MAX_CHARACTERS, Anhang
from servers.common.errors import InputError

MAX_READ = 5
HEADING = "--- Anhang: {} ---"


def with_attachments(text: str, files: Sequence[File]) -> tuple[str, tuple[Anhang, ...]]:
    """Their text follows the mail's, each under its heading."""
    named, tried = [], 0
    for name, content in ((each.name, each.content) for each in files):
        try:
            if isinstance(content, Mail):
                raise InputError("Das ist eine eigene E-Mail. Bitte bei Bedarf einzeln ablegen.")
            if not (name.lower().endswith((".pdf", ".docx")) or b"%PDF-" in content[:1024]):
                raise InputError("Gelesen werden nur PDF und Word (.docx).")
            if (tried := tried + 1) > MAX_READ:
                raise InputError(f"Gelesen werden nur die ersten {MAX_READ} Dokumente.")
            text += _section(name, content, MAX_CHARACTERS - len(text))
        except InputError as error:
            named.append(Anhang(name=name, grund=str(error)))
        else:
            named.append(Anhang(name=name, gelesen=True))
    return text.strip(), tuple(named)


def _section(name: str, content: bytes, room: int) -> str:
    text = letters.text_of(content)
    if is_offer(text):
        raise InputError("Das ist ein Angebot und keine Anfrage.")
    if len(section := f"\n\n{HEADING.format(name)}\n{text}") > room:
        raise InputError("Der Text ist zu lang.")
    return section
