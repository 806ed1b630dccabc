"""Markdown, text and PDF files, read into sections that say where they stand."""

import io
import json
import logging
import os
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from markdown_it import MarkdownIt

from orchestrator.knowledge.cache import Cache
from servers.common.errors import InputError
from servers.common.text import decode, normalise

_SUFFIXES = (".md", ".markdown", ".txt", ".pdf")
MAX_MEGABYTES = 50

_FRONT_MATTER = re.compile(r"\A---\n\w+:.*?\n---\n", re.DOTALL)
_COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)
# „Reise-\nleitung“ is one word, but „Hin-\nund Rückfahrt“ keeps its hyphen.
_HYPHENATION = re.compile(r"(?<=[a-zäöüß])[-\xad] ?\n(?!(?:und|oder|bzw|sowie)\b)(?=[a-zäöüß])")
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})


@dataclass(frozen=True)
class Section:
    source: str
    """The file, with the headings above the text or its page."""
    heading: str
    text: str


def read_documents(
    docs: Path, cache: Cache, progress: Callable[[str], None]
) -> tuple[list[Section], list[str]]:
    """Read a file or a folder. Give the sections, and a note for each file that was skipped."""
    if not docs.exists():
        raise InputError(f"{docs}: Diese Datei oder diesen Ordner gibt es nicht.")
    folder, paths = (docs, list(_files(docs))) if docs.is_dir() else (docs.parent, [docs])
    sections: list[Section] = []
    skipped: list[str] = []
    for path in paths:
        # A name need not be valid Unicode, and macOS stores umlauts decomposed.
        name = normalise(path.relative_to(folder).as_posix().encode(errors="replace").decode())
        progress(f"Lese {name} …")
        try:
            sections += _read(path, name, cache)
        except InputError as error:
            skipped.append(f"{name}: {error}")
    if not paths:
        raise InputError(f"{docs}: Der Ordner ist leer.")
    if not sections:
        more = f" Auch {len(skipped) - 1} weitere Dateien sind nicht lesbar." * (len(skipped) > 3)
        raise InputError(skipped[0] + more if more else " ".join(skipped))
    notes = [f"Übersprungen: {reason}" for reason in skipped]
    return sections, notes


def _files(folder: Path) -> Iterator[Path]:
    """List the files below a folder, without hidden ones and the lock files of Office."""
    for root, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        yield from (Path(root, name) for name in sorted(names) if not name.startswith((".", "~$")))


def _read(path: Path, name: str, cache: Cache) -> list[Section]:
    suffix = path.suffix.lower()
    if suffix not in _SUFFIXES or not path.is_file():
        raise InputError("Gelesen werden nur Markdown (.md), Text (.txt) und PDF.")
    try:
        if path.stat().st_size > MAX_MEGABYTES * 2**20:
            raise InputError(f"Die Datei ist größer als {MAX_MEGABYTES} MB.")
        data = path.read_bytes()
    except OSError as error:
        raise InputError(f"Die Datei lässt sich nicht öffnen ({error.strerror}).") from error
    if suffix == ".pdf" or data.startswith(b"%PDF-"):
        pages = cache.derived(
            f"pdf {path.resolve()}", data, lambda: json.dumps(_pages(data)).encode()
        )
        sections = [
            Section(f"{name}, Seite {n}", "", text) for n, text in enumerate(json.loads(pages), 1)
        ]
    elif suffix == ".txt":
        sections = [Section(name, "", decode(data))]
    else:
        sections = [
            Section(f"{name}, {heading}" if heading else name, heading, text)
            for heading, text in _under_headings(decode(data))
        ]
    if not any(section.text.strip() for section in sections):
        raise InputError("Die Datei enthält keinen Text.")
    return sections


def _under_headings(text: str) -> Iterator[tuple[str, str]]:
    """Split Markdown at its headings. Give each part with the chain of headings above it."""
    # A reader never sees a comment, so it must not turn up as something the document says.
    text = _COMMENT.sub("", _FRONT_MATTER.sub("", text))
    lines = text.split("\n")
    tokens = MarkdownIt().disable("inline").parse(text)
    headings: dict[str, str] = {}
    start = 0
    for token, content in pairwise(tokens):
        if token.type == "heading_open" and token.map:
            yield " › ".join(headings.values()), "\n".join(lines[start : token.map[0]])
            headings = {tag: title for tag, title in headings.items() if tag < token.tag}
            headings[token.tag] = " ".join(content.content.split())
            start = token.map[1]
    yield " › ".join(headings.values()), "\n".join(lines[start:])


def _pages(data: bytes) -> list[str]:
    import pypdf

    # pypdf logs every repair that it makes, in English.
    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    try:
        texts = [page.extract_text() for page in pypdf.PdfReader(io.BytesIO(data)).pages]
    except (pypdf.errors.FileNotDecryptedError, pypdf.errors.DependencyError) as error:
        raise InputError("Das PDF ist verschlüsselt. Bitte ohne Passwort speichern.") from error
    except Exception as error:  # On a damaged file, pypdf raises nearly anything.
        raise InputError("Das PDF ist beschädigt und lässt sich nicht lesen.") from error
    if not any(text.strip() for text in texts):
        raise InputError("Das PDF enthält keinen Text. Ein Scan braucht erst Texterkennung (OCR).")
    return [normalise(_HYPHENATION.sub("", text)).translate(_LIGATURES) for text in texts]
