"""Finds the offers that a sentence names, by the offers' own words alone."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import Literal

from orchestrator.intake.reader.spelling import pattern, plain, words
from orchestrator.intake.requests.clauses import Clause, Line, Word
from orchestrator.intake.requests.compounds import Piece, core, key, pieces, stem
from orchestrator.intake.requests.vocabulary import kind
from servers.lieferanten.schema import Angebot

Role = Literal["head", "detail", "place"]

_DETAILS = words(r"mit|inkl|ohne|für|nach|ab|zu[mr]?|[ai]m|in|auf|\d+")
_ADJECTIVE = pattern(r"\w*(?:isch|lich|ig|^ge\w+t)(?:e[mnrs]?)?")
INSTEAD = ("statt", "anstatt", "anstelle")
_JOINTS = {"und", "oder", "sowie", "plus", "danach", "dann", "anschliessend", "ausserdem", "gegen"}
_JOINTS |= {"als", "noch", "stattdessen", *INSTEAD}
_ATTRIBUTES = words(r"mit|[ai][nm]|auf|nach|de[rs]|zu[mr]|durch|vo[nm]|\d+")
_LANDMARK = pattern(
    r"""\b(?:nähe|nahe|neben|unweit|gegenüber|(?:blick|aussicht)~auf|entfernt~vo[nm]|während|vor|ab
    | nach(?=~de[mr]))~(?:(?:de[mnrs]|die|das|zu[mr]?|vo[nm]|an)~){0,2}$"""
)
_LOCATED = pattern(r"\b(?:[aiv]o?m|beim|(?:in|an|auf|bei|aus|von)~de[mnr])~$")
_POINTED_AT = pattern(r"^$|\b(?:d(?:ie|as|en)|(?:statt|anstelle)~de[rs])~(?:\w+~)?$")
_OWNED = pattern(r"\b(?:unser|eigen|mein|ihr|sein)\w*~$")
_NAMED_PLACE = pattern(r"\b(?:in|durch|nach)~$")
_DENIED = words(r"nicht|kein\w*|ohne|statt")


@dataclass(frozen=True)
class Match:
    angebot: Angebot
    clause: Clause
    anchor: Word
    """The word that names it above all."""
    phrase: tuple[Word, ...]
    """The part of the clause that they stand in."""
    explains: frozenset[Word]
    """All words of the sentence that speak of it."""


@dataclass(frozen=True, eq=False)
class _Name:
    """The name or one keyword of an offer, followed by the offer's other words as details."""

    angebot: Angebot
    words: tuple[str, ...]
    roles: tuple[Role, ...]
    size: int
    """How many of the words are the name's own."""


class Catalogue:
    def __init__(
        self, angebote: Sequence[Angebot], ziel: str, ort: str, planned: Iterable[Angebot] = ()
    ) -> None:
        self._ziel, self._ort = _keys(ziel), _keys(ort)
        self._planned = {(angebot.lieferant, angebot.id) for angebot in planned}
        self._places = {*self._ziel, *(word for a in angebote for word in _keys(a.ort))}
        self._names = [self._name(a, t) for a in angebote for t in (a.bezeichnung, *a.stichworte)]
        self._by_start: dict[str, dict[_Name, None]] = defaultdict(dict)
        self._pairs: set[tuple[str, str]] = set()
        for name in self._names:
            self._pairs.update(pairwise(name.words[: name.size]))
            for word in name.words:
                for at in range(max(len(word) - 2, 1)):
                    self._by_start[word[at : at + 3]][name] = None
        self._all = " ".join({word for name in self._names for word in name.words}) + " "
        self._parts: dict[str, dict[_Name, tuple[Piece, ...]]] = {}

    def matches(self, line: Line) -> list[Match]:
        phrases = [(clause, phrase) for clause in line.clauses for phrase in self._phrases(clause)]
        named = [bool(self._best(clause, phrase, phrase, ())) for clause, phrase in phrases]
        found = []
        for at, (clause, phrase) in enumerate(phrases):
            # „Eine Kahnfahrt, zwei Stunden genügen“: what follows may say which one.
            context: list[Word] = []
            for (later, more), other in zip(
                phrases[at + 1 : at + 4], named[at + 1 :], strict=False
            ):
                if other or _DENIED.search(
                    later.before(more[-1]) if later is clause else later.text
                ):
                    break
                context += more
            if found and not named[at] and found[-1].clause is clause:
                found += self._twin(found[-1], phrase)
            free = phrase
            while named[at] and (best := self._best(clause, phrase, free, context)):
                name, used = best[0]
                free = tuple(word for word in free if word not in used)
                if len({(name.angebot.lieferant, name.angebot.id) for name, _ in best}) == 1:
                    own = (w for c in line.clauses for w in c.words if name in self._parts_of(w))
                    anchor = self._telling(name, used, ("head",)) or used
                    found.append(Match(name.angebot, clause, anchor[0], phrase, frozenset(own)))
        return sorted(found, key=lambda match: match.anchor.start)

    def _twin(self, last: Match, phrase: tuple[Word, ...]) -> Iterator[Match]:
        """The second of „Stadtführungen in Emden und Leer“."""
        told = [word for word in phrase if word.kind != "grammar"]
        if len(told) == 1 and key(told[0].text) in self._places:
            both = (last.anchor, *told)
            for name, used in self._best(last.clause, both, both, ())[:1]:
                if told[0] in used and name.angebot is not last.angebot:
                    yield Match(name.angebot, last.clause, told[0], phrase, frozenset(used))

    def _name(self, angebot: Angebot, text: str) -> _Name:
        own = dict(_terms(text))
        for word in own:
            if any(word in (place, place + "er") for place in self._places):
                own[word] = "place"
        if "head" not in own.values():
            # „Ausflug nach Lehde“ has nothing else to be known by.
            own = {w: "head" if kind(w) == "content" else role for w, role in own.items()}
        other: dict[str, Role] = dict.fromkeys((*_keys(angebot.ort), *self._ziel), "place")
        for more in (angebot.bezeichnung, *angebot.merkmale, *angebot.stichworte):
            other = dict.fromkeys((word for word, _ in _terms(more)), "detail") | other
        terms = own | {word: role for word, role in other.items() if word not in own}
        return _Name(angebot, tuple(terms), tuple(terms.values()), len(own))

    def _phrases(self, clause: Clause) -> Iterator[tuple[Word, ...]]:
        begin, all_ = 0, clause.words
        for at, word in enumerate(all_[1:-1], 1):
            pair = key(all_[at - 1].text), key(all_[at + 1].text)
            listed = word.text in _JOINTS and pair not in self._pairs
            # „statt der Burg | lieber das Schiff“
            if all_[begin].text in INSTEAD and all_[at - 1].noun and at > begin + 1:
                listed |= word.kind == "grammar" and not _ATTRIBUTES.match(word.text)
            if listed or "+" in clause.hit.sentence.text[all_[at - 1].end : word.start]:
                yield all_[begin:at]
                begin = at
        yield all_[begin:]

    def _parts_of(self, word: Word) -> dict[_Name, tuple[Piece, ...]]:
        """The names that this word is made of."""
        if word.text not in self._parts:
            text = key(word.text)
            starts = {text[at : at + 3] for at in (0, max(len(text) - 7, 0))}
            near = {
                name: None for start in sorted(starts) for name in self._by_start.get(start, ())
            }
            usable = len(text) < 60 and (len(text) > 2 or text.isdigit())
            found = {n: pieces(text, n.words) or self._variant(text, n) for n in near if usable}
            self._parts[word.text] = {name: parts for name, parts in found.items() if parts}
        return self._parts[word.text]

    def _variant(self, text: str, name: _Name) -> tuple[Piece, ...]:
        """„Dampfschifffahrt“ for Schifffahrt, „Nachtwächterführung“ for Nachtwächterrundgang."""
        for number, word in enumerate(name.words[: name.size]):
            if len(word) > 9 and text.endswith(word):
                return ((number, 0, len(word)),)
            shared = next((n for n in range(len(word), 7, -1) if text.startswith(word[:n])), 0)
            tail = text[shared:].removeprefix("s")
            if shared and len(tail) > 5 and f"{tail} " in self._all:
                return ((number, 0, shared),)
        return ()

    def _best(
        self, clause: Clause, phrase: Sequence[Word], free: Sequence[Word], context: Sequence[Word]
    ) -> list[tuple[_Name, tuple[Word, ...]]]:
        """The names that the free words support best. Several are a tie."""
        usable = [w for w in free if w.feld not in ("verpflegung", "gruppe", "name", "abholort")]
        scored = []
        for name in {n: None for w in usable if w.kind == "content" for n in self._parts_of(w)}:
            used = tuple(word for word in usable if name in self._parts_of(word))
            if self._names_it(name, clause, phrase, used):
                scored.append((self._score(name, used, context), name, used))
        top = max((score for score, _, _ in scored), default=0)
        return [(name, used) for score, name, used in scored if score > top - 0.5]

    def _telling(self, name: _Name, used: Sequence[Word], roles: Sequence[Role]) -> list[Word]:
        """The words that say more than a time or a place, in one of these roles."""
        return [
            word
            for word in used
            if word.kind == "content"
            and any(name.roles[number] in roles for number, _, _ in self._parts_of(word)[name])
        ]

    def _covered(self, name: _Name, said: Iterable[Word]) -> list[set[int]]:
        letters: list[set[int]] = [set() for _ in name.words]
        for word in said:
            for number, start, end in self._parts_of(word).get(name, ()):
                letters[number].update(range(start, end))
        return letters

    def _score(self, name: _Name, used: Sequence[Word], context: Sequence[Word]) -> float:
        score = 0.0
        covered = self._covered(name, (*used, *context))
        for number, (word, role) in enumerate(zip(name.words, name.roles, strict=True)):
            size = len(stem(word))
            said = sum(at < size for at in covered[number])
            if said:
                score += 6 if word.isdigit() or role == "place" else said
            elif role == "place":
                score += word in self._ort and word not in self._ziel
            if role == "head":
                score -= (size - said) / 2
            elif role == "detail" and number < name.size and word in ("gross", "grosse"):
                score -= not said
        return score + 4 * self._is_planned(name)

    def _is_planned(self, name: _Name) -> bool:
        return (name.angebot.lieferant, name.angebot.id) in self._planned

    def _names_it(
        self, name: _Name, clause: Clause, phrase: Sequence[Word], used: Sequence[Word]
    ) -> bool:
        covered = self._covered(name, used)
        heads = [n for n, role in enumerate(name.roles) if role == "head"]
        share = {n: _share(name.words[n], covered[n]) for n in heads}
        telling = self._telling(name, used, ("head", "detail"))
        if not telling or _LANDMARK.search(clause.before(telling[0])):
            return False
        foreign = [
            word
            for word in phrase
            if word.noun and word.kind in ("content", "setting") and word not in used
        ]
        if self._elsewhere(name, clause, foreign, telling[-1], covered):
            return False
        governed = any(word.start <= telling[0].end + 1 for word in foreign)
        if heads and min(share.values()) > 0.8:
            # „Kahn“ is a Kahnfahrt only where nothing else is said of it.
            bare = any(len(covered[n]) < len(stem(name.words[n])) - 3 for n in heads)
            if bare and (governed or _OWNED.search(clause.before(telling[0]))):
                return False
            return (
                telling[0].noun or len(telling[0].text) > 5 or " zu " in clause.before(used[0])[-4:]
            )
        letters = sum(
            len(c) for c, role in zip(covered, name.roles, strict=True) if role != "place"
        )
        if self._is_planned(name) and _POINTED_AT.search(clause.before(telling[0])):
            return letters > 3 and not governed
        return self._part_is_enough(name, clause, telling, foreign, covered, letters)

    def _elsewhere(
        self, name: _Name, clause: Clause, foreign: list[Word], last: Word, covered: list[set[int]]
    ) -> bool:
        """„Stadtführung in Goslar“ is not the Stadtführung Wernigerode."""
        own = range(name.size)
        if any(covered[n] for n in own if name.roles[n] == "place"):
            return False
        specific = any(not covered[n] and kind(name.words[n]) == "content" for n in own)
        placed = any(name.roles[n] == "place" and name.words[n] not in self._ziel for n in own)
        for word in foreign:
            lead = clause.before(word)
            if placed and (key(word.text) in self._places or _NAMED_PLACE.search(lead)):
                return True
            if (
                specific
                and word.kind == "content"
                and lead[last.end - clause.hit.start :] == " nach "
            ):
                return True
        return False

    def _part_is_enough(
        self,
        name: _Name,
        clause: Clause,
        telling: list[Word],
        foreign: list[Word],
        covered: list[set[int]],
        letters: int,
    ) -> bool:
        """Part of a name will do, unless it is said of something else: „Konzert im Dom“."""
        heads = [n for n, role in enumerate(name.roles) if role == "head"]
        touched = [n for n in heads if covered[n]]
        first = telling[0]
        if clause.after(first).startswith("-") and touched and letters > 11:
            return not any(word.start < first.start for word in foreign)  # „die Dixieland-Fahrt“
        if not self._telling(name, telling, ("head",)):
            feature = first.text in (plain(m).text for m in name.angebot.merkmale)
            return feature and first.noun and len(first.text) > 7 and not foreign
        if any(word.start < first.start or word.start == first.end + 1 for word in foreign):
            return False
        best = max(touched, key=lambda n: _share(name.words[n], covered[n]))
        word, share = name.words[best], _share(name.words[best], covered[best])
        placed = any(covered[n] for n in range(name.size) if name.roles[n] == "place")
        ends = len(stem(word)) - 1 in covered[best]
        if (len(telling) > 1 and letters > 9) or (placed and ends and not foreign):
            return True
        located = _LOCATED.search(clause.before(first))
        rivals = {n.angebot.id for n in self._parts_of(first)} - {name.angebot.id}
        if share > 0.8:
            # An action („Führung“) or a kind that others share („Burg“) needs its object.
            alone = not word.endswith("ung") and not rivals and len(word) > 4
            proper = best == heads[-1] or len(word) > 7
            return first.noun and alone and (proper or not (foreign or located))
        if 0 in covered[best] and not ends:
            return not located and letters > 4 and (share >= 0.5 or letters > 7)
        if first.text.endswith("ung") and rivals:
            return letters > 11
        return letters > 5 and share >= 0.4 and (not foreign or letters > 7)


def _share(word: str, letters: set[int]) -> float:
    size = len(core(word))
    return sum(at < size for at in letters) / size


def _keys(text: str) -> list[str]:
    return [key(word) for word in re.findall(r"[a-z]{3,}", plain(text).text)]


@lru_cache(maxsize=4096)
def _terms(text: str) -> tuple[tuple[str, Role], ...]:
    """A name says first what it is, and after a preposition, bracket or number how it is."""
    source = plain(text)
    terms: dict[str, Role] = {}
    details = False
    for token in re.finditer(r"[a-z]+|\d+|[(,]", source.text):
        word = token[0]
        details |= "head" in terms.values() and bool(word in "(," or _DETAILS.fullmatch(word))
        lower = text[source.span(*token.span())[0]].islower() and not text.islower()
        if word.isdigit() or word.startswith(("gross", "klein")) or kind(word) != "grammar":
            minor = details or lower or kind(word) != "content" or _ADJECTIVE.fullmatch(word)
            if word not in "(,":
                terms.setdefault(key(word), "detail" if minor else "head")
    return tuple(terms.items())
