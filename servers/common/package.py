"""The zip package of an Office file, whose parts are measured before a library parses them."""

import io
import zipfile
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from urllib.parse import unquote
from xml.parsers import expat

from servers.common.errors import InputError

MAX_DEPTH = 100
"""Office nests about 10 elements in a workbook, and 30 for a text box in a table."""

_MAX_RECORDS = 2**20
_SHEETS = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
_STRICT_SHEETS = "http://purl.oclc.org/ooxml/spreadsheetml/main"
_RECORDS = {f"{space} {name}" for space in (_SHEETS, _STRICT_SHEETS) for name in ("row", "si")}
_STRICT = {
    _STRICT_SHEETS.encode(): _SHEETS.encode(),
    b"http://purl.oclc.org/ooxml/officeDocument/relationships": (
        b"http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    ),
}


class Package(zipfile.ZipFile):
    """Finds a part as Office does: in any letter case, and with either kind of slash."""

    def __init__(self, data: bytes, max_unpacked: int, max_elements: int) -> None:
        super().__init__(io.BytesIO(data))
        self._parts = {_key(entry.filename): entry for entry in self.infolist()}
        self._max_elements = max_elements
        if sum(entry.file_size for entry in self.infolist()) > max_unpacked:
            raise InputError(f"Die Datei ist entpackt größer als {max_unpacked >> 20} MB.")

    def __contains__(self, name: str) -> bool:
        return _key(name) in self._parts

    def getinfo(self, name: str) -> zipfile.ZipInfo:
        return self._parts[_key(name)]

    def read(self, name: str | zipfile.ZipInfo, pwd: bytes | None = None) -> bytes:
        entry = self.getinfo(name) if isinstance(name, str) else name
        with self.open(entry) as part:
            _measure(iter(partial(part.read, 2**20), b""), self._max_elements)
        with self.open(entry) as part:
            # Asked for a size, zipfile unpacks no more, whatever the entry really holds.
            content = part.read(entry.file_size)
        # openpyxl takes a workbook saved as „Strict Open XML“ for an empty one.
        for strict, usual in _STRICT.items():
            content = content.replace(strict, usual)
        return content


def _key(name: str) -> str:
    return unquote(name).replace("\\", "/").lstrip("/").lower()


def _measure(xml: Iterable[bytes], max_elements: int) -> None:
    """Refuse XML whose tree would be too dear. Rows and shared texts are held one at a time."""
    held = records = 0
    above: list[int] = []

    def start(name: str, _: object) -> None:
        nonlocal held
        above.append(held)
        held += 1
        if len(above) > MAX_DEPTH:
            raise InputError(f"Die Datei ist tiefer als {MAX_DEPTH} Ebenen verschachtelt.")
        if held > max_elements or records > _MAX_RECORDS:
            raise InputError("Die Datei hat zu viele Formate oder Texte. Bitte aufteilen.")

    def end(name: str) -> None:
        nonlocal held, records
        before = above.pop()
        if name in _RECORDS:
            held, records = before, records + 1

    def entity(*_: object) -> None:
        raise ValueError("entities could expand past every limit")

    parser = expat.ParserCreate(namespace_separator=" ")
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.EntityDeclHandler = entity
    with suppress(expat.ExpatError):  # a picture, or damage that the library will meet too
        for chunk in xml:
            parser.Parse(chunk)
