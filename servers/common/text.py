"""Bytes as people's programs save them, turned into text."""

import re
import unicodedata

from servers.common.errors import InputError

_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "cp850", "mac-roman"),  # what Excel writes for Windows, DOS and the Mac
)
_CONTROL = re.compile("[\x00-\x08\x0e-\x1f]")
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")


def decode(data: bytes) -> str:
    """Read UTF-8, -16 or -32, or a Western code page. Anything else is an `InputError`."""
    import chardet

    data = data.removesuffix(b"\x1a")
    found = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data) + 1)["encoding"]
    if not found or _CONTROL.search(text := data.decode(found, "replace")):
        raise InputError("Die Datei ist kein Text, sie enthält Binärdaten.")
    return normalise(text)


def normalise(text: str) -> str:
    """Compose umlauts, unify line ends and drop invisible characters."""
    text = re.sub("\r\r?\n|\r", "\n", _INVISIBLE.sub("", text))
    return unicodedata.normalize("NFC", text)
