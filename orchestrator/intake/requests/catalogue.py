"""The offers' own words, and how much of them some words of the customer say."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Literal

from orchestrator.intake.reader.spelling import pattern, plain, words
from orchestrator.intake.requests.compounds import Piece, core, key, pieces, stem
from orchestrator.intake.requests.vocabulary import kind
from servers.lieferanten.schema import Angebot

Role = Literal["head", "detail", "place", "region"]

_DETAILS = words(r"mit|inkl|ohne|für|nach|ab|beim?|zu[mr]?|[ai]m|in|auf|durch|über|\d+")
_ADJECTIVE = pattern(r"\w*(?:isch|lich|ig|^ge\w+t)(?:e[mnrs]?)?")


@dataclass(frozen=True, eq=False)
class Name:
    """The name or one keyword of an offer, followed by the offer's other words as details."""

    angebot: Angebot
    words: tuple[str, ...]
    roles: tuple[Role, ...]
    size: int
    """How many of the words are the name's own."""


@dataclass(frozen=True)
class Overlap:
    """What some words say of a name."""

    score: float
    letters: int
    """How many letters of the name they say, places aside."""
    missing: tuple[str, ...]
    """The head words that they do not say."""
    bare: bool
    """They say a head word without its „-fahrt“."""
    placed: bool
    """They say a place that is part of the name."""
    head: str
    """The head word that they say most of, or nothing."""
    share: float

    @property
    def whole(self) -> bool:
        return bool(self.head) and not self.missing


class Catalogue:
    def __init__(self, angebote: Sequence[Angebot], ziel: str, ort: str) -> None:
        self.ziel, self._ort = _keys(ziel), _keys(ort)
        self.places = {*self.ziel, *(word for a in angebote for word in _keys(a.ort))}
        # A feature names its offer if it is a long noun that no other offer has.
        features = Counter(each for a in angebote for each in a.merkmale)
        own = {each for each, n in features.items() if n == 1 and len(each) > 9 and each.istitle()}
        names = [
            self._name(a, text)
            for a in angebote
            for text in (a.bezeichnung, *a.stichworte, *(m for m in a.merkmale if m in own))
        ]
        self._by_trigram: dict[str, dict[Name, None]] = defaultdict(dict)
        for name in names:
            for word in name.words:
                for at in range(max(len(word) - 2, 1)):
                    self._by_trigram[word[at : at + 3]][name] = None
        self.parts = cache(self._parts)
        self.overlap = cache(self._overlap)

    def _name(self, angebot: Angebot, text: str) -> Name:
        own: dict[str, Role] = {
            word: "place" if self.places & {word, word.removesuffix("er")} else role
            for word, role in _terms(text)
        }
        if "head" not in own.values():
            # „Ausflug nach Lehde“ has nothing else to be known by, so it takes all of that.
            own = {word: role if word.isdigit() else "head" for word, role in own.items()}
        other: dict[str, Role] = dict.fromkeys(self.ziel, "region")
        other |= dict.fromkeys(_keys(angebot.ort), "place")
        for more in (angebot.bezeichnung, *angebot.merkmale, *angebot.stichworte):
            other |= {word: "detail" for word, _ in _terms(more) if word not in other}
        terms = own | {word: role for word, role in other.items() if word not in own}
        return Name(angebot, tuple(terms), tuple(terms.values()), len(own))

    def _parts(self, word: str) -> dict[Name, tuple[Piece, ...]]:
        """The names that this word is made of."""
        text = key(word)
        if len(text) > 60 or (len(text) < 2 and not text.isdigit()):
            return {}
        near = self._by_trigram.get(text[:3], {}) | self._by_trigram.get(text[-7:][:3], {})
        found = {name: pieces(text, name.words) for name in near}
        return {name: parts for name, parts in found.items() if parts}

    def _overlap(self, name: Name, said: tuple[str, ...]) -> Overlap:
        covered: list[set[int]] = [set() for _ in name.words]
        for text in said:
            for number, start, end in self.parts(text)[name]:
                covered[number].update(range(start, end))
        terms = list(zip(name.words, name.roles, covered, strict=True))
        heads = [(_share(word, at), word, at) for word, role, at in terms if role == "head"]
        share, head = max((h[:2] for h in heads), key=lambda h: h[0], default=(0.0, ""))
        return Overlap(
            score=sum(self._weight(*term) for term in terms),
            letters=sum(len(at) for _, role, at in terms if role in ("head", "detail")),
            missing=tuple(word for part, word, _ in heads if part <= 0.8),
            bare=any(len(at) < len(stem(word)) - 3 for _, word, at in heads),
            placed=any(at for _, role, at in terms[: name.size] if role == "place"),
            head=head if any(at for _, _, at in heads) else "",
            share=share,
        )

    def _weight(self, word: str, role: Role, covered: set[int]) -> float:
        """What is said speaks for a name, and what a head word has beyond that against it."""
        size = len(stem(word))
        said = sum(at < size for at in covered)
        if role == "head":
            return said - (size - said) / 2
        if role == "place":
            return 6 if said > size * 0.8 else word in self._ort and word not in self.ziel
        if said and role == "detail":
            return 6 if word.isdigit() else said
        return -(stem(word) in ("gros", "gross"))  # who means the big one says so


def _share(word: str, covered: set[int]) -> float:
    size = len(core(word))
    return sum(at < size for at in covered) / size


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
        minor = details or lower or kind(word) != "content" or _ADJECTIVE.fullmatch(word)
        measure = word.isdigit() or word.startswith(("gross", "klein"))
        if measure or (word.isalpha() and kind(word) != "grammar"):
            terms.setdefault(key(word), "detail" if minor else "head")
    return tuple(terms.items())
