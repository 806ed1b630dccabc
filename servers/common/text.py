"""Bytes as people's programs save them, turned into text."""

import codecs
import re
import unicodedata

from servers.common.errors import InputError

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_CONTROL = re.compile("[\x00-\x08\x0e-\x1f]")
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
_UMLAUT = re.compile("[äöüßÄÖÜ€]")


def decode(data: bytes) -> str:
    """Read UTF-8, -16 or -32, or a Western code page. Anything else is an `InputError`."""
    try:
        text = _decode(data).removesuffix("\x1a")
    except UnicodeDecodeError:
        text = "\x00"
    if _CONTROL.search(text):
        raise InputError("Die Datei ist kein Text, sie enthält Binärdaten.")
    return normalise(text)


def normalise(text: str) -> str:
    """Compose umlauts, unify line ends and drop invisible characters."""
    text = re.sub("\r\r?\n|\r", "\n", _INVISIBLE.sub("", text))
    return unicodedata.normalize("NFC", text)


def _decode(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return data.decode(encoding)
    # Without a mark, UTF-16 gives itself away: Latin text has a zero in every other byte.
    head = data[:4096]
    for offset, encoding in ((1, "utf-16-le"), (0, "utf-16-be")):
        if head[offset::2].count(0) > len(head) / 4:
            return data.decode(encoding)
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        # Excel writes Windows-1252, or the DOS or Mac code page. The right one shows umlauts.
        readings = [data.decode(page, "replace") for page in ("cp1252", "cp850", "mac-roman")]
        return max(readings, key=lambda reading: len(_UMLAUT.findall(reading)))
