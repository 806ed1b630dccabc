"""Reads a mail and each document attached to it apart, as letters with their own signatures."""

import re
from collections.abc import Iterator
from datetime import date
from itertools import pairwise

from orchestrator.intake.mail.attachments import HEADING
from orchestrator.intake.mail.printed import blocks
from orchestrator.trip.anfrage import Kandidat, Nachricht
from orchestrator.trip.lesung import Lesung

_HEADING = re.compile(f"^{HEADING.format('.*')}$", re.MULTILINE)
_WIDTHS = range(55, 121)
_BREAK = re.compile(
    r"""\s[a-zäöüß]+\n(?![A-ZÄÖÜ].{0,30}:\s|.*\t|\d[.)]\s)\w  # in the middle of a phrase
    | (?:[ (]\d{1,3}|\s[^\W\d]+|,)\n(?!.{0,30}:\s|.*\t)[^\W\d_](?:.*[.,!?]|.{40})""",
    re.VERBOSE,
)
_POINTER = re.compile(r"\b(?:anbei|anhang|anlage|angehängt|beigefügt|liegt bei)\b", re.I)
_POINTER_WORD = re.compile(
    r"anbei|anhang|anlage|anfrage|schreiben|brief|pdf|alles|weitere\w*|details|sie|ihnen|im|in|die"
    r"|unser\w*|wünsche|wunschliste|angaben",
    re.I,
)
_TOGETHER = (
    ("ziel", "ort"),
    ("anreise", "abreise"),
    ("personen", "personen_bis"),
    ("budget", "budget_gesamt"),
    ("name", "anrede"),
)
_COMPARED = (
    ("ziel",),
    ("anreise", "abreise"),
    ("personen", "personen_bis"),
    ("einzelzimmer",),
    ("bus",),
)


def sections(nachricht: Nachricht) -> Iterator[Nachricht]:
    """The mail first. Each is padded to where it stands, so that its spans hold for the whole."""
    start, text = 0, nachricht.text
    for end, following in (*(m.span() for m in _HEADING.finditer(text)), (len(text), 0)):
        yield nachricht.model_copy(
            update={"text": " " * start + _unwrapped(_with_history(text[start:end]))}
        )
        start = following


def points_on(words: str) -> bool:
    """„Anbei unsere Anfrage“ asks for nothing itself."""
    nouns = re.findall(r"\b[A-ZÄÖÜ]\w+", words)
    return bool(_POINTER.search(words)) and all(map(_POINTER_WORD.fullmatch, nouns))


def _unwrapped(text: str) -> str:
    """Joins prose that was broken at a margin. „6⏎Einzelzimmer, …“ would pass for a form."""
    paragraphs = re.split(r"(\n[> ]*\n)", text)
    for at, paragraph in enumerate(paragraphs):
        lines = paragraph.split("\n")
        if (width := max(map(len, lines))) not in _WIDTHS:
            continue
        pieces = lines[:1]
        for line, following in pairwise(lines):
            words = following.lstrip("> ")
            # Type of varying width fills its lines less evenly.
            full = len(line) + len(words.partition(" ")[0]) >= width * 0.9
            same_quote = line.startswith(">") == following.startswith(">")
            if full and same_quote and _BREAK.search(f"{line.rstrip()}\n{words}"):
                pieces.append(words.rjust(len(following) + 1))
            else:
                pieces.append(f"\n{following}")
        paragraphs[at] = "".join(pieces)
    return "".join(paragraphs)


def _with_history(text: str) -> str:
    """Every program's header above a quoted mail becomes the one line that the reader knows."""
    block = next((each for each in blocks(text) if each.span), None)
    if not (block and block.span and block.mail.sender.address):
        return text
    if not block.above or re.fullmatch("Betreff:.*", block.above):  # the mail's own header
        return text
    start, end = block.span
    return text[:start] + "Sent:".ljust(end - start) + text[end:]


def completed(first: Lesung, more: Lesung, text: str) -> Lesung:
    """An attachment adds what is not said before it. Where the two differ, the clerk is asked."""
    said = {*first.werte, *first.pruefen, *(b.feld for b in first.belege)} - {*first.zweifel}
    said |= {feld for group in _TOGETHER if group[0] in said for feld in group}
    if "abreise" not in first.werte and more.werte.get("anreise") == first.werte.get("anreise"):
        said -= {"abreise"}
    added = {feld: wert for feld, wert in more.werte.items() if feld not in said}
    pruefen = {feld: each for feld, each in more.pruefen.items() if feld not in said}
    for group in _COMPARED:
        ours, theirs = (_kandidat(each, group, text) for each in (first, more))
        if ours and theirs and ours.werte != theirs.werte:
            pruefen[group[0]] = (ours, theirs)
    zweifel = {feld: why for feld, why in more.zweifel.items() if feld not in said} | first.zweifel
    return Lesung(
        werte=first.werte | added,
        belege=(*first.belege, *(each for each in more.belege if each.feld not in said)),
        zweifel={feld: why for feld, why in zweifel.items() if added.get(feld) is None},
        pruefen=pruefen | first.pruefen,
        fragen=(*first.fragen, *more.fragen),
    )


def _kandidat(lesung: Lesung, group: tuple[str, ...], text: str) -> Kandidat | None:
    werte = {feld: lesung.werte.get(feld) for feld in group}
    if any(wert is None for feld, wert in werte.items() if feld != "personen_bis"):
        return None
    words = (text[each.start : each.end] for each in lesung.belege if each.feld == group[0])
    return Kandidat(
        werte={feld: w.isoformat() if isinstance(w, date) else w for feld, w in werte.items()},
        zitat=next(words, ""),
    )
