"""Finds the offers that a sentence names. A part of a name will do, a substitute will not."""

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass

from orchestrator.intake.reader.spelling import pattern
from orchestrator.intake.requests.catalogue import Catalogue, Name, Overlap, Role
from orchestrator.intake.requests.clauses import Clause, Line, Word
from orchestrator.intake.requests.compounds import key
from orchestrator.trip.plan import Wahl
from servers.lieferanten.schema import Angebot

Words = tuple[Word, ...]

INSTEAD = ("statt", "anstatt", "anstelle")
_JOINTS = {"und", "oder", "sowie", "plus", "danach", "dann", "anschliessend", "ausserdem", "gegen"}
_JOINTS |= {"als", "noch", "stattdessen", *INSTEAD}
_ATTRIBUTES = pattern(r"mit|[ai][nm]|auf|nach|de[rs]|zu[mr]|durch|vo[nm]|\d+")
_LANDMARK = pattern(
    r"""\b(?:nähe|nahe|(?<!^)neben|unweit|gegenüber|(?:blick|aussicht)~auf|entfernt~vo[nm]|während|vor|ab
    | nach(?=~de[mr]))~(?:(?:de[mnrs]|die|das|zu[mr]?|vo[nm]|an)~){0,2}$"""
)
_LOCATED = pattern(r"\b(?:[aiv]o?m|beim|(?:in|an|auf|bei|aus|von|zu)~de[mnr])~$")
_INSIDE = pattern(r"\b(?:[ai]m|beim?|des|(?<!^)(?<!von~)der)~$")
_POINTED_AT = pattern(r"^$|\b(?:d(?:ie|as|en)|(?:statt|anstelle)~de[rs])~(?:\w+~)?$")
_OWNED = pattern(r"\b(?:unser|eigen|mein|ihr|sein|\d)\w*~$")
_ACTION = pattern(r"(?:\w{,7}|(?:au[fs]|v[eo]r|be)\w{,6})ung")
_DENIALS = {"nicht", "kein", "keine", "keinen", "ohne", *INSTEAD}
_TAKEN = ("verpflegung", "gruppe", "name", "abholort")


@dataclass(frozen=True)
class Match:
    angebot: Angebot
    clause: Clause
    anchor: Word
    """The word that names it above all."""
    phrase: Words
    """The item of the clause that it stands in."""
    explains: frozenset[Word]
    """All words of the sentence that speak of it."""


def phrases_of(clause: Clause) -> Iterator[Words]:
    begin, said = 0, clause.words
    for at, word in enumerate(said[1:], 1):
        cut = word.text in _JOINTS
        # „statt der Burg | lieber das Schiff“
        if said[begin].text in INSTEAD and said[at - 1].kind != "grammar":
            cut |= word.kind == "grammar" and not _ATTRIBUTES.fullmatch(word.text)
        if cut or "+" in clause.hit.sentence.text[said[at - 1].end : word.start]:
            yield said[begin:at]
            begin = at
    yield said[begin:]


class Matcher:
    def __init__(self, catalogue: Catalogue, planned: Container[Wahl]) -> None:
        self._catalogue, self._planned = catalogue, planned

    def matches(self, line: Line) -> list[Match]:
        phrases = [(clause, phrase) for clause in line.clauses for phrase in phrases_of(clause)]
        named = [self._named(clause, phrase, phrase) for clause, phrase in phrases]
        found: list[Match] = []
        for at, (clause, phrase) in enumerate(phrases):
            # „Eine Fahrt, zwei Stunden genügen“: what follows may say which one.
            context: Words = ()
            for later in range(at + 1, min(at + 4, len(phrases))):
                if named[later] or any(word.text in _DENIALS for word in phrases[later][1]):
                    break
                context += phrases[later][1]
            names, free = named[at], phrase
            while best := self._best(names, context):
                name, used = best[0], names[best[0]]
                if all(other.angebot is name.angebot for other in best):
                    anchor = self._telling(name, used, ("head",)) or used
                    every = (word for part in line.clauses for word in part.words)
                    own = frozenset(w for w in every if name in self._catalogue.parts(w.text))
                    found.append(Match(name.angebot, clause, anchor[0], phrase, own))
                free = tuple(word for word in free if word not in used)
                # In „Wanderung durch die Klamm“, what is left over says more of the same.
                names = self._named(clause, phrase, free)
                names = {n: said for n, said in names.items() if self._overlap(n, said).whole}
        return sorted(found, key=lambda match: match.anchor.start)

    def _named(self, clause: Clause, phrase: Words, free: Words) -> dict[Name, Words]:
        """The names that the free words of a phrase may mean, with the words that say so."""
        if not any(word.kind == "content" for word in free):
            return {}
        said: dict[Name, Words] = defaultdict(tuple)
        for word in free:
            idle = word.feld in _TAKEN or _ATTRIBUTES.fullmatch(word.text.strip("0123456789"))
            for name in () if idle else self._catalogue.parts(word.text):
                said[name] += (word,)
        nouns = [word for word in phrase if word.noun and word.kind in ("content", "setting")]
        return {name: used for name, used in said.items() if self._means(name, used, clause, nouns)}

    def _best(self, names: dict[Name, Words], context: Words) -> list[Name]:
        """Several are a tie."""
        scores = {}
        for name, used in names.items():
            said = tuple(w for w in (*used, *context) if name in self._catalogue.parts(w.text))
            bonus = 4 if Wahl.of(name.angebot) in self._planned else 0
            bonus += any(key(word.text) == name.words[0] for word in used)
            scores[name] = self._overlap(name, said).score + bonus
        top = max(scores.values(), default=0)
        return [name for name, score in scores.items() if score > top - 0.5]

    def _overlap(self, name: Name, said: Words) -> Overlap:
        return self._catalogue.overlap(name, tuple(word.text for word in said))

    def _telling(self, name: Name, used: Words, roles: Sequence[Role]) -> list[Word]:
        """The words that say more than a time or the destination, in one of these roles."""
        return [
            word
            for word in used
            if word.kind == "content"
            and any(name.roles[part[0]] in roles for part in self._catalogue.parts(word.text)[name])
        ]

    def _means(self, name: Name, used: Words, clause: Clause, nouns: list[Word]) -> bool:
        overlap = self._overlap(name, used)
        if not (telling := self._telling(name, used, ("head", "detail"))):
            return False
        first, foreign = telling[0], [word for word in nouns if word not in used]
        before = clause.before(first)
        only_a_place = len(used) == 1 and key(first.text) in self._catalogue.places
        if only_a_place or _LANDMARK.search(before):
            return False
        if not overlap.placed and self._is_elsewhere(name, clause, telling, foreign):
            return False
        # A part of a name that is said of something else is a substitute: „Konzert im Dom“.
        governed = any(word.start < first.start and word.kind == "content" for word in foreign)
        if overlap.whole:
            # Without its „-fahrt“, the word may just be the vehicle.
            return not (overlap.bare and (governed or _OWNED.search(before)))
        if Wahl.of(name.angebot) in self._planned and _POINTED_AT.search(before):
            return overlap.letters > 3 and not governed
        parts = {part[0] for word in telling for part in self._catalogue.parts(word.text)[name]}
        if len(parts) > 1 and overlap.letters > 7 and not _INSIDE.search(before):
            return True
        unique = all(other.angebot is name.angebot for other in self._catalogue.parts(first.text))
        if not self._telling(name, used, ("head",)):
            return unique and len(first.text) > 7 and bool(overlap.head) and not governed
        if overlap.placed and not foreign:
            return True
        if overlap.share > 0.8:
            return unique and first.noun and _is_short_name(overlap, first, before, foreign)
        return not governed and _is_long_part(overlap, first, before, bool(foreign))

    def _is_elsewhere(
        self, name: Name, clause: Clause, telling: list[Word], foreign: list[Word]
    ) -> bool:
        """Whether the phrase has another place than the name."""
        own = zip(name.words[: name.size], name.roles, strict=False)
        local = any(role == "place" and word not in self._catalogue.ziel for word, role in own)
        text = clause.hit.sentence.text
        bound = [" nach "] * (name.size > 1)
        bound += [" im ", " in der "] * bool({"in", "im"} & {*name.angebot.bezeichnung.split()})
        return any(
            (local and text.endswith((" in ", " durch ", " nach "), 0, word.start))
            or (local and key(word.text) in self._catalogue.places)
            or text[telling[-1].end : word.start] in bound
            for word in foreign
        )


def _is_short_name(overlap: Overlap, word: Word, before: str, foreign: list[Word]) -> bool:
    """Whether one head word will do for all: „die Festung“ for „Festung Königstein“."""
    if len(overlap.head) < 5 or _ACTION.fullmatch(overlap.head):
        return False  # „eine Führung“ lacks its object
    other_name = any(other.start - word.end in (1, 4) for other in foreign)  # „Schloss Spyker“
    return not (other_name or (foreign and _INSIDE.search(before)))


def _is_long_part(overlap: Overlap, word: Word, before: str, foreign: bool) -> bool:
    """Whether a part of a compound will do: „Brauerei“ for „Brauereibesichtigung“."""
    needed = 11 if word.text.endswith("ung") else 7 if foreign else 5
    large = overlap.share >= 0.5 or overlap.letters > 7
    return large and overlap.letters > needed and not _LOCATED.search(before)
