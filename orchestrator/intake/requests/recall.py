"""Finds the items of the trip that a reply calls by a short name: „das Rodeln“, „den Michel“.

Both sides know these few items, so a part of a name will do that would not pick from a catalogue.
"""

import re
from collections.abc import Sequence

from orchestrator.intake.reader.spelling import pattern, plain
from orchestrator.intake.requests.clauses import Clause, Line, Word
from orchestrator.intake.requests.compounds import core, key, pieces
from orchestrator.intake.requests.match import Match
from servers.lieferanten.schema import Angebot

_KNOWN = pattern(r"\b(?:d(?:e[mnrs]|ie|a[st]|r)?|aufs|ins|zu[mr])~(?:[a-z]+e[nr]?~)?$")
_EXTRAS = pattern(r"~(?:mit|inkl)~.*")
_MIN_PART = 5  # letters
_MIN_START = 6
_MIN_END = 4


def recalled(line: Line, found: Sequence[Match], planned: Sequence[Angebot]) -> list[Match]:
    """`found`, and for each clause without a match the planned items that it points at."""
    matches = list(found)
    names = [(each, key(plain(each.bezeichnung).text).replace("-", "")) for each in planned]
    for clause in (c for c in line.clauses if all(match.clause is not c for match in found)):
        for word in filter(lambda word: _points_back(clause, word), clause.words):
            meant = [(angebot, name) for angebot, name in names if _is_in(word, name)]
            # „Die Verkostung“ is only a part of „Brauerei mit Verkostung“.
            if len(meant) == 1 and _is_in(word, _EXTRAS.sub("", meant[0][1])):
                matches.append(Match(meant[0][0], clause, word, clause.words, frozenset([word])))
    return sorted(matches, key=lambda match: match.anchor.start)


def _points_back(clause: Clause, word: Word) -> bool:
    return word.noun and word.kind == "content" and bool(_KNOWN.search(clause.before(word)))


def _is_in(word: Word, name: str) -> bool:
    """„Rodeln“ is in „Sommerrodelbahn“, and „Knödelkurs“ is „Knödelkochkurs“ with a gap."""
    said = key(word.text)
    if len(part := core(said).removesuffix("n")) >= _MIN_PART and part in name:
        return True
    if len(pieces(said, known := tuple(re.findall(r"[a-z]+", name)))) > 1:
        return True  # „Moorführung“ for „Führung Schwarzes Moor“
    start, end = said[:_MIN_START], said[-_MIN_END:]
    return len(said) > _MIN_START and any(w.startswith(start) and w.endswith(end) for w in known)
