"""A run's public JSON against labels and rate sheets. None of the product's judgement is used."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from nordlicht.lab.evaluation.labels import VITAL, Enquiry, Felder, Reply, key
from orchestrator.desk.views import Position, Run
from servers.lieferanten.schema import Tarifzeile


@dataclass
class Grade:
    shares: dict[str, tuple[int, int]] = field(default_factory=dict)
    """For each measure that this run bears on: the count, and what it is out of."""
    faults: list[str] = field(default_factory=list)
    effort: dict[str, float] | None = None

    def count(self, name: str, verdicts: Iterable[object]) -> None:
        given = [bool(verdict) for verdict in verdicts]
        self.shares[name] = sum(given), len(given)

    def note(self, fault: str, names: Iterable[str]) -> None:
        if listed := ", ".join(names):
            self.faults.append(f"{fault}: {listed}")


def grade_enquiry(label: Enquiry, run: Run, rates: Sequence[Tarifzeile]) -> Grade:
    grade = Grade()
    _reading(grade, label, run)
    _capacity(grade, run, rates)
    if not label.reading_only:
        _requests(grade, label, run)
        if not label.rueckfrage:
            _programme(grade, label, run)
    return grade


def grade_reply(
    label: Reply, before: Run, after: Run, rates: Sequence[Tarifzeile], asked: Sequence[str] = ()
) -> Grade:
    """`asked` are the enquiry's rows. After a question back, they come with the first offer."""
    grade, aendert = Grade(), label.aendert
    named = aendert.model_fields_set & Felder.model_fields.keys()
    was, now = _felder(before), _felder(after)
    missed = [name for name, value in now if name in named and value != getattr(aendert, name)]
    missed += [row for row in aendert.dazu if False not in _standing(after, row)]
    missed += [row for row in aendert.weg if _standing(after, row)]

    rows = {key(row) for row in aendert.dazu + aendert.weg}
    due = rows | {key(row) for row in asked if before.status != "drafted"}
    others = {
        p.bezeichnung for p in _items(before) + _items(after) if key(p.bezeichnung) not in due
    }
    unnamed = [name for name, value in now if name not in named and value != getattr(was, name)]
    unnamed += sorted(row for row in others if _standing(before, row) != _standing(after, row))
    if not (named or rows):
        # A reply that changes nothing must leave the house, the coach and the price alone too.
        unnamed += [name for name, value in _rest(after).items() if value != _rest(before)[name]]

    grade.count("reply_right", [not (missed or unnamed)])
    grade.count("reply_unnamed", [unnamed])
    grade.note("nicht übernommen", missed)
    grade.note("ungenannt geändert", unnamed)
    _capacity(grade, after, rates)
    return grade


def _reading(grade: Grade, label: Enquiry, run: Run) -> None:
    read, drafted = _felder(run), run.status == "drafted"
    if label.reading_only and label.erwartet.personen is None and run.anfrage.personen_bis:
        read.personen = None
    wrong = [name for name, value in read if value != getattr(label.erwartet, name)]
    silent = [name for name in wrong if drafted and name not in run.pruefen]
    needless = not (drafted or label.rueckfrage)
    for name in Felder.model_fields:
        grade.count(f"fields.{name}", [name not in wrong])
    grade.count("reading", [not wrong])
    grade.count("wrong_draft", [drafted and set(wrong) & set(VITAL)])
    grade.count("wrong_unflagged", [silent])
    grade.count("flagged", [run.pruefen])
    grade.count("needless_question", [needless])
    grade.note("falsch, nicht markiert", silent)
    grade.note(
        "unnötige Rückfrage" if needless else "falsch", (n for n in wrong if n not in silent)
    )


def _programme(grade: Grade, label: Enquiry, run: Run) -> None:
    asked = dict.fromkeys(label.optional, True) | dict.fromkeys(label.programm, False)
    found = {row: optional in _standing(run, row) for row, optional in asked.items()}
    wanted = {key(row): optional for row, optional in asked.items()}
    unasked = [
        each.bezeichnung
        for each in _items(run)
        if key(each.bezeichnung) not in wanted
        or (wanted[key(each.bezeichnung)] and not each.optional)
    ]
    grade.count("programme", found.values())
    grade.count("programme_paraphrased", (found[r] for r in found if r in label.umschrieben))
    grade.count("programme_named", (found[r] for r in found if r not in label.umschrieben))
    grade.shares["unasked"] = len(unasked), len(asked)
    grade.note("Programm fehlt", (row for row in found if not found[row]))
    grade.note("nicht gewünscht", unasked)


def _requests(grade: Grade, label: Enquiry, run: Run) -> None:
    text, quoted = label.text, set[int]()
    for each in run.anliegen:
        if each.position is None and (start := text.find(each.zitat)) >= 0:
            quoted.update(range(start, start + len(each.zitat)))

    def reached(words: str) -> bool:
        places = re.finditer(r"\s+".join(map(re.escape, key(words).split())), text, re.IGNORECASE)
        return any(2 * len(quoted.intersection(range(*m.span()))) >= len(m[0]) for m in places)

    grade.count("requests", map(reached, label.sonst))
    grade.shares["quoted"] = len(quoted), len(text)
    grade.note("Anliegen fehlt", (words for words in label.sonst if not reached(words)))


def _capacity(grade: Grade, run: Run, rates: Sequence[Tarifzeile]) -> None:
    anfrage = run.anfrage
    if not (rates and anfrage.anreise and anfrage.abreise and anfrage.personen):
        return
    first, last = anfrage.anreise, anfrage.abreise
    everyone = anfrage.personen_bis or anfrage.personen
    over = {
        each.bezeichnung
        for each in run.positionen
        for row in rates
        if row.max_personen and each.anzahl * row.max_personen < (each.teilgruppe or everyone)
        if (row.art, key(row.bezeichnung)) == (each.art, key(each.bezeichnung))
        if key(row.ziel) == key(each.ziel)
        if row.von <= (each.bis or last) and (each.von or first) <= row.bis
    }
    grade.count("over_capacity", [over] if run.status == "drafted" else [])
    grade.note("über der Kapazität", sorted(over))


def _felder(run: Run) -> Felder:
    least, most = run.anfrage.personen, run.anfrage.personen_bis
    return Felder.model_validate(dict(run.anfrage) | {"personen": least and (least, most or least)})


def _items(run: Run) -> list[Position]:
    return [each for each in run.positionen if each.art == "programm"]


def _standing(run: Run, row: str) -> list[bool]:
    """For each position of this row, whether it is an option."""
    return sorted(each.optional for each in _items(run) if key(each.bezeichnung) == key(row))


def _rest(run: Run) -> dict[str, object]:
    def chosen(art: str) -> list[tuple[str, int]]:
        return [(each.bezeichnung, each.anzahl) for each in run.positionen if each.art == art]

    return {"Unterkunft": chosen("unterkunft"), "Bus": chosen("bus"), "Preis": run.preis}
