"""The text of an enquiry that was written as a PDF or in Word."""

import io
from itertools import count

from orchestrator.intake.mail.html import render
from orchestrator.knowledge.pdf import pages
from servers.common.errors import InputError
from servers.common.package import Package

OLE = b"\xd0\xcf\x11\xe0"
LEGACY = (
    "Das ist ein altes Office-Format oder hat ein Kennwort. "
    "Bitte ohne Kennwort als PDF oder .docx speichern."
)
MAX_PAGES = 20
MAX_UNPACKED = 16 * 2**20

_MAX_STREAM = 2**20
_MAX_OPERATIONS = 100_000
_MAX_ELEMENTS = 20_000
_NO_WORD = "Gelesen werden E-Mails (.eml, .msg), PDF, Word (.docx) und Text."


def is_letter(data: bytes) -> bool:
    return data.startswith(b"PK\x03\x04") or data[:1024].lstrip().startswith(b"%PDF-")


def text_of(data: bytes) -> str:
    if data.startswith(OLE):
        raise InputError(LEGACY)
    return _word(data) if data.startswith(b"PK") else _pdf(data)


class _TooDear(BaseException):
    """pypdf swallows every `Exception` that is raised inside a nested drawing."""


def _pdf(data: bytes) -> str:
    import pypdf

    operations = count()

    def spend(*_: object) -> None:
        if next(operations) > _MAX_OPERATIONS:
            raise _TooDear

    limits = pypdf.apply_configuration(
        zlib_maximum_output_length=_MAX_STREAM,
        lzw_maximum_output_length=_MAX_STREAM,
        brotli_maximum_output_length=_MAX_STREAM,
        run_length_maximum_output_length=_MAX_STREAM,
        array_based_stream_maximum_output_length=_MAX_STREAM,
        stream_parsing_work_maximum_count=2 * _MAX_OPERATIONS,
    )
    try:
        with limits:
            return "\n\n".join(pages(data, MAX_PAGES, spend))
    except _TooDear:
        raise InputError("Das PDF ist zu aufwendig gezeichnet. Bitte den Text einfügen.") from None


def _word(data: bytes) -> str:
    import mammoth

    try:
        with Package(data, MAX_UNPACKED, _MAX_ELEMENTS) as package:
            if not any(name.lower().startswith("word") for name in package.namelist()):
                raise InputError(_NO_WORD)
            for entry in package.infolist():
                package.read(entry)
        html = mammoth.convert_to_html(
            io.BytesIO(data),
            convert_image=lambda _: [],
            include_embedded_style_map=False,
            ignore_empty_paragraphs=False,
        ).value
    except InputError:
        raise
    except Exception:  # On a damaged file, mammoth raises nearly anything.
        raise InputError("Die Word-Datei ist beschädigt und lässt sich nicht lesen.") from None
    # In a letter, Enter ends a line, and an empty line ends a paragraph.
    text = render(html.replace("<p></p>", "<br>").replace("<p>", '<p class="MsoNormal">')).text
    if not text.strip():
        raise InputError("Die Word-Datei enthält keinen Text.")
    return text
