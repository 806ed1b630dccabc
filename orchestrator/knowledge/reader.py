"""Markdown, text and PDF files, read into sections that say where they stand."""

import json
import os
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from markdown_it import MarkdownIt

from orchestrator.knowledge import pdf
from orchestrator.knowledge.cache import Cache
from orchestrator.knowledge.sentences import Span
from servers.common.errors import InputError
from servers.common.text import decode, normalise

MAX_MEGABYTES = 50

_SUFFIXES = (".md", ".markdown", ".txt", ".pdf")
_MAX_HEADING = 150
_FRONT_MATTER = re.compile(r"\A---\n\w+:.*?\n---\n", re.DOTALL)
_COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->", re.DOTALL)


@dataclass(frozen=True)
class Section:
    source: str
    """The file, with the headings above the text or its page."""
    heading: str
    text: str


def read_documents(
    docs: Path, cache: Cache, progress: Callable[[str], None]
) -> tuple[list[Section], list[str]]:
    """Read a file or a folder. Give the sections, and notes on what could not be read."""
    if not docs.exists():
        raise InputError(f"{docs}: Diese Datei oder diesen Ordner gibt es nicht.")
    folder, paths = (docs, list(_files(docs))) if docs.is_dir() else (docs.parent, [docs])
    if not paths:
        raise InputError(f"{docs}: Der Ordner ist leer.")
    sections: list[Section] = []
    notes: list[str] = []
    skipped: dict[str, list[str]] = {}
    for path in paths:
        # A name need not be valid Unicode, and macOS stores umlauts decomposed.
        name = normalise(path.relative_to(folder).as_posix().encode(errors="replace").decode())
        progress(f"Lese {name} …")
        try:
            sections += _read(path, name, cache, notes)
        except InputError as error:
            skipped.setdefault(str(error), []).append(name)
    reasons = [f"{_listed(names)}: {reason}" for reason, names in skipped.items()]
    if not sections:
        raise InputError(" ".join(reasons))
    return sections, notes + [f"Übersprungen: {reason}" for reason in reasons]


def _listed(names: list[str]) -> str:
    return (
        ", ".join(names)
        if len(names) < 5
        else f"{', '.join(names[:3])} und {len(names) - 3} weitere"
    )


def _files(folder: Path) -> Iterator[Path]:
    """List the files below a folder, without hidden ones and the lock files of Office."""
    for root, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        yield from (Path(root, name) for name in sorted(names) if not name.startswith((".", "~$")))


def _read(path: Path, name: str, cache: Cache, notes: list[str]) -> list[Section]:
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
        stored = cache.derived(
            f"pdf {path.resolve()}", data, lambda: json.dumps(pdf.pages(data)).encode()
        )
        pages: list[str] = json.loads(stored)
        if blank := sum(not page.strip() for page in pages):
            notes.append(f"{name}: {blank} von {len(pages)} Seiten ohne Text. {pdf.SCAN}")
        return [
            Section(f"{name}, Seite {number}", "", page) for number, page in enumerate(pages, 1)
        ]
    text = decode(data)
    sections = [
        Section(f"{name}, {heading}" if heading else name, heading, part)
        for heading, part in ([("", text)] if suffix == ".txt" else _under_headings(text))
        if part.strip()
    ]
    if not sections:
        raise InputError("Die Datei enthält keinen Text.")
    return sections


def _under_headings(text: str) -> Iterator[tuple[str, str]]:
    """Split Markdown at its headings. Give each part with the chain of headings above it."""
    # A reader never sees a comment, so it must not turn up as something the document says.
    text = _COMMENT.sub("", _FRONT_MATTER.sub("", text))
    lines = text.split("\n")
    chain: dict[str, str] = {}
    above, start = "h0", 0
    for tag, title, (first, after) in [*_headings(text), ("h0", "", (len(lines), len(lines)))]:
        part = "\n".join(lines[start:first])
        # With nothing below it, a heading such as „Abgabe: 14.03.“ is itself what there is to find.
        if not part.strip() and tag <= above:
            part = chain.get(above, "")
        yield " › ".join(chain.values()), part
        chain = {level: name for level, name in chain.items() if level < tag} | {tag: title}
        above, start = tag, after


def _headings(text: str) -> Iterator[tuple[str, str, Span]]:
    """Give each heading's tag, title and lines."""
    for token, content in pairwise(MarkdownIt().disable("inline").parse(text)):
        title = " ".join(content.content.split())
        # Markdown makes a heading of any paragraph that has a rule right below it.
        prose = len(title) > _MAX_HEADING or (token.markup == "-" and title.endswith("."))
        if token.type == "heading_open" and token.map and not prose:
            yield token.tag, title, (token.map[0], token.map[1])
