"""Finds the items of the trip that a reply calls by a short name: „das Rodeln“, „den Michel“.

Both sides know these few items, so a part of a name will do that would not pick from a catalogue.
"""

import re
from collections.abc import Sequence

from orchestrator.intake.reader.nouns import is_people
from orchestrator.intake.reader.spelling import pattern, plain
from orchestrator.intake.requests.clauses import Clause, Line, Word
from orchestrator.intake.requests.compounds import core, key, pieces
from orchestrator.intake.requests.match import Match, phrases_of
from servers.lieferanten.schema import Angebot

_KNOWN = pattern(r"\b(?:d(?:e[mnrs]|ie|a[st]|r)?|aufs|ins|zu[mr]|statt)~(?:[a-z]+e[nr]?~)?$")
_EXTRAS = pattern(r"~(?:mit|inkl)~.*")
_ASIDE = pattern(r"\b(?:mit|nach|vor|fur|ohne|bei|wegen)~(?:d\w\w~|\w*ein\w*~|unser\w*~)?\w+")
_MIN_PART = 5  # letters
Planned = Sequence[tuple[Angebot, str]]  # with the words in which the customer has asked for it


def recalled(line: Line, found: Sequence[Match], planned: Planned) -> list[Match]:
    """`found`, and for each phrase without a match the planned items that it points at."""
    matches = list(found)
    taken = {word for match in found for word in (*match.phrase, *match.explains)}
    for clause, phrase in ((c, phrase) for c in line.clauses for phrase in phrases_of(c)):
        for word in (w for w in phrase if w not in taken and _points_back(clause, w)):
            meant = [a for a, _ in planned if _is_in(word, _plain(a.bezeichnung))]
            meant = meant or [a for a, z in planned if _is_called(word, _plain(a.bezeichnung), z)]
            if len(meant) == 1:
                matches.append(Match(meant[0], clause, word, phrase, frozenset([word])))
    return sorted(matches, key=lambda match: match.anchor.start)


def may_mean_a_part(match: Match, planned: Planned) -> bool:
    """„Die Verkostung“ is not all of „Brauerei mit Verkostung“, nor surely the „Weinverkostung“."""
    first, *more = [w for w in match.phrase if w in match.explains and w.noun] or [match.anchor]
    extras = " ".join(each for a, _ in planned for each in _EXTRAS.findall(_plain(a.bezeichnung)))
    own = _EXTRAS.sub("", _plain(match.angebot.bezeichnung))
    by_name = key(first.text) in own.split() or (more and _is_in(first, own))
    return f" {key(first.text)[:-1]}" in extras and not by_name


def _plain(text: str) -> str:
    return key(plain(text).text).replace("-", "")


def _points_back(clause: Clause, word: Word) -> bool:
    return word.noun and word.kind == "content" and bool(_KNOWN.search(clause.before(word)))


def _is_called(word: Word, name: str, zitat: str) -> bool:
    """„Den Zoo“, if the Tiergarten was asked for by that word and not by its name."""
    said = re.findall(r"[a-z]+", _ASIDE.sub("", _plain(zitat)))
    by_name = any(len(each) >= _MIN_PART and each in name for each in said)
    return key(word.text) in said and not (by_name or is_people(word.text))


def _is_in(word: Word, name: str) -> bool:
    """„Rodeln“ is in „Sommerrodelbahn“, „Zoo“ in „Alpenzoo“, „Moorführung“ in „Führung im Moor“."""
    said, known = key(word.text), tuple(re.findall(r"[a-z]+", name))
    if len(part := core(said).removesuffix("n")) >= _MIN_PART and part in name:
        return True
    return any(each.endswith(said) for each in known) or len(pieces(said, known)) > 1
