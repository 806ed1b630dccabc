"""The text of a PDF's pages."""

import io
import logging
import re
from collections.abc import Callable

from servers.common.errors import InputError
from servers.common.text import normalise

SCAN = "Ein Scan braucht erst Texterkennung (OCR)."

# „Reise-\nleitung“ is one word, but „Hin-\nund Rückfahrt“ keeps its hyphen.
_HYPHENATION = re.compile(r"(?<=[a-zäöüß])[-\xad] ?\n(?!(?:und|oder|bzw|sowie)\b)(?=[a-zäöüß])")
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})
_NO_TEXT = re.compile("[\x00-\x08\ud800-\udfff]")


def pages(
    data: bytes, limit: int | None = None, on_operation: Callable[..., None] | None = None
) -> list[str]:
    import pypdf

    # pypdf logs every repair that it makes, in English.
    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    try:
        found = pypdf.PdfReader(io.BytesIO(data)).pages
        if limit and len(found) > limit:
            raise InputError(f"Das PDF hat mehr als {limit} Seiten.")
        texts = [page.extract_text(visitor_operand_before=on_operation) for page in found]
    except InputError:
        raise
    except (pypdf.errors.FileNotDecryptedError, pypdf.errors.DependencyError) as error:
        raise InputError("Das PDF ist verschlüsselt. Bitte ohne Passwort speichern.") from error
    except pypdf.errors.LimitReachedError as error:
        raise InputError("Das PDF ist entpackt zu groß.") from error
    except Exception as error:  # On a damaged file, pypdf raises nearly anything.
        raise InputError("Das PDF ist beschädigt und lässt sich nicht lesen.") from error
    texts = [_NO_TEXT.sub("", text) for text in texts]
    if not any(text.strip() for text in texts):
        raise InputError(f"Das PDF enthält keinen Text. {SCAN}")
    return [normalise(_HYPHENATION.sub("", text)).translate(_LIGATURES) for text in texts]
