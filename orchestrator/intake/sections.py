"""Reads a mail and each document attached to it apart, as letters with their own signatures."""

import re
from collections.abc import Iterator
from datetime import date

from orchestrator.intake.mail.attachments import HEADING
from orchestrator.intake.mail.printed import blocks
from orchestrator.trip.anfrage import Kandidat, Nachricht
from orchestrator.trip.lesung import Lesung

_HEADING = re.compile(f"^{HEADING.format('.*')}$", re.MULTILINE)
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
        yield nachricht.model_copy(update={"text": " " * start + _with_history(text[start:end])})
        start = following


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
