"""Mails, letters and workbooks that are built to be dear, each read in a process of its own.

Linux only: a process that takes more than the caps below is ended by the kernel.
"""

import io
import multiprocessing
import resource
import time
import zipfile
import zlib
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from datetime import date
from pathlib import Path

from servers.common.errors import InputError

_CAP_MB, _CAP_SECONDS = 1000, 20
_HEAD = b"From: a@example.org\nTo: b@example.com\nSubject: WG: x\n"
_HTML = _HEAD + b"Content-Type: text/html\n\n"
_WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"


def _nested(depth: int, content: bytes) -> bytes:
    part = b"Content-Type: multipart/mixed; boundary=b%d.\n\n--b%d.\n"
    return _HEAD + b"".join(part % (n, n) for n in range(depth)) + b"\n" + content


def _attached(name: str, content: bytes, times: int) -> bytes:
    from email.message import EmailMessage

    mail = EmailMessage()
    mail.set_content("Anbei.")
    for _ in range(times):
        mail.add_attachment(content, maintype="application", subtype="pdf", filename=name)
    return _HEAD + bytes(mail)


def _zipped(parts: dict[str, bytes]) -> bytes:
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as package:
        for name, content in parts.items():
            package.writestr(name, content)
    return file.getvalue()


def _docx(xml: str) -> bytes:
    document = f'<w:document xmlns:w="{_WORD}"><w:body>{xml}</w:body></w:document>'
    return _zipped({"word/document.xml": document.encode()})


def _xlsx(xml: bytes) -> bytes:
    from openpyxl import Workbook

    Workbook().save(file := io.BytesIO())
    with zipfile.ZipFile(file) as book:
        parts = {name: book.read(name) for name in book.namelist()}
    return _zipped({n: p.replace(b"<sheetData", xml + b"<sheetData") for n, p in parts.items()})


def _pdf(content: bytes, pages: int = 1) -> bytes:
    from pypdf import PdfWriter
    from pypdf.generic import DictionaryObject, NameObject, StreamObject

    writer, stream = PdfWriter(), StreamObject()
    stream[NameObject("/Filter")] = NameObject("/FlateDecode")
    stream.set_data(zlib.compress(content))
    shared = writer._add_object(stream)
    for _ in range(pages):
        page = writer.add_blank_page(595, 842)
        page[NameObject("/Contents")] = shared
        page[NameObject("/Resources")] = DictionaryObject({NameObject("/Font"): DictionaryObject()})
    writer.write(file := io.BytesIO())
    return file.getvalue()


_FILES: dict[str, Callable[[], bytes]] = {
    "mail, 190 nested parts": lambda: _nested(190, b"x\n" * 500_000),
    "mail, 190 nested parts, long lines": lambda: _nested(190, b"xxxxxxxxx\n" * 100_000),
    "mail, 20 nested parts, most lines": lambda: _nested(20, b"--b\n" * 249_000),
    "mail, most header lines": lambda: _HEAD + b"A: b\n" * 249_000 + b"\nx",
    "mail, flowed": lambda: (
        _HEAD + b"Content-Type: text/plain; format=flowed\n\n" + b"a \n" * 240_000
    ),
    "mail, most nested HTML": lambda: _HTML + b"<b>" * 60_000,
    "mail, unfinished HTML": lambda: _HTML + b"<a b='" * 60_000,
    "mail, 9 parts of HTML": lambda: _nested(
        1, (b"\n--b0.\nContent-Type: text/html\n\n" + b"<b>" * 340_000) * 9
    ),
    "mail, printed headers": lambda: _HEAD + b"\n" + b"Von: a@b.de\nBetreff: WG: x\n\n" * 1700,
    "mail, 5 dear PDFs": lambda: _attached("a.pdf", _pdf(b"q Q " * 45_000, 20), 5),
    "mail, 5 dear Word files": lambda: _attached("a.docx", _docx("<w:p/>" * 19_000), 5),
    "text, 10 MB": lambda: b"\xe4 " * 5_000_000,
    "PDF, unpacks to 200 MB": lambda: _pdf(b" " * 200_000_000),
    "PDF, 20 dear pages": lambda: _pdf(b"q Q " * 45_000, 20),
    "PDF, 20 pages of 1 MB blanks": lambda: _pdf(b" " * 1_000_000, 20),
    "PDF, 5,000 pages": lambda: _pdf(b"", 5000),
    "docx, nested": lambda: _docx("<w:p>" * 1_000_000 + "</w:p>" * 1_000_000),
    "docx, most elements": lambda: _docx("<w:p/>" * 19_000),
    "docx, 16 MB of text": lambda: _docx(f"<w:p><w:r><w:t>{'a ' * 8_000_000}</w:t></w:r></w:p>"),
    "xlsx, nested": lambda: _xlsx(b"<a>" * 18_000_000 + b"</a>" * 18_000_000),
    "xlsx, one text of 120 MB": lambda: _xlsx(b"<a>" + b"x" * 120_000_000 + b"</a>"),
    "xlsx, wide": lambda: _xlsx(b"<a/>" * 30_000_000),
}


def _read(name: str, data: bytes) -> str:
    from orchestrator.intake.mail import load_nachricht
    from servers.sheets.xlsx import read_xlsx

    resource.setrlimit(resource.RLIMIT_DATA, (_CAP_MB << 20, _CAP_MB << 20))
    resource.setrlimit(resource.RLIMIT_CPU, (_CAP_SECONDS, _CAP_SECONDS))
    start, outcome = time.process_time(), "read"
    try:
        read_xlsx(data) if name.startswith("xlsx") else load_nachricht(data, date(2030, 1, 1))
    except InputError as error:
        outcome = str(error)
    # Unlike `ru_maxrss`, this does not count what the parent held.
    peak = int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])
    return f"{time.process_time() - start:.2f} | {peak >> 10} | {outcome}"


def main() -> None:
    print("| File | KB | CPU s | Peak MB | Outcome |\n|---|---|---|---|---|")
    for name, write in _FILES.items():
        data = write()
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            result = pool.submit(_read, name, data)
            figures = result.exception() or result.result()
        print(f"| {name} | {len(data) >> 10} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
