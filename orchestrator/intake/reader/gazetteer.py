"""Finds the served destinations and their places in a sentence."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from orchestrator.intake.reader.sentences import Hit, Sentence
from orchestrator.intake.reader.spelling import Typos, fold, pattern, plain
from orchestrator.trip.anfrage import Ziel

_WORD = re.compile(r"[a-z]+|\d+")
STEM = re.compile(r"([a-z]{5,8})[a-z]*")  # the same for „Zillertal“ and „Zillertalbahn“
_ENDING = re.compile(r"(?<=...e)[mnrs](?= )")  # „in der Sächsischen Schweiz“
_ALSO_VERBS = ("waren", "essen", "baden", "bergen", "giessen", "singen", "siegen", "weiden")
_SIGHT = pattern(r"~(?:\w+stadt|hafen\w*|city|\w+markt|dom|burg|schloss|oper|museen|rathaus)\b")
_TRIP = pattern(
    r"""(?<=...)(?:s?(?:fahrt|reise|tour|trip|urlaub|wochenende|ausflug|aufenthalt|besuch
      | angebot|tal|region|gebiet|raum)|s)$
    | ^(?:ober|unter|mittel|hoch|nord|süd|ost|west)(?=....)"""
)
# „Bernkastel-Kues“ and „Rothenburg ob der Tauber“ go by their first word.
_FIRST_NAME = re.compile(r"(\w{6,})(?:-|/| \(| (?:am|an|im|in|ob|auf|bei) )")


@dataclass(frozen=True)
class Place:
    ziel: str
    ort: str | None
    misspelt: bool = False


class Gazetteer:
    """The served destinations and their places, looked up word by word."""

    def __init__(self, ziele: Sequence[Ziel]) -> None:
        self._places: dict[str, Place] = {}
        orte = [(ort, Place(ziel.name, ort)) for ziel in ziele for ort in ziel.orte]
        short = [(first[1], place) for ort, place in orte if (first := _FIRST_NAME.match(ort))]
        for name, place in short + orte + [(ziel.name, Place(ziel.name, None)) for ziel in ziele]:
            key = _key(name)
            self._places[re.sub("([aou])e", r"\1", key)] = self._places[key] = place
        self._longest = max((key.count(" ") + 1 for key in self._places), default=0)
        self._firsts = {key.split(" ")[0][:4] for key in self._places}
        self.words = frozenset(word for key in self._places for word in key.split(" "))
        self._typos = Typos(key for key in self._places if len(key) > 3)
        # The stems that only one destination's rates have. Among a few, that would mean little.
        stems = {z.name: set(STEM.findall(fold(" ".join(z.leistungen)))) for z in ziele}
        owners = Counter(stem for own in stems.values() for stem in own)
        only = {stem: ziel for ziel, own in stems.items() for stem in own if owners[stem] == 1}
        self.landmarks = only if sum(map(bool, stems.values())) > 2 else {}

    def lookup(self, name: str) -> Place | None:
        return self._places.get(_key(name))

    def mentions(self, sentence: Sentence) -> Iterator[tuple[Place, Hit]]:
        tokens = list(_WORD.finditer(sentence.text))
        taken = 0
        for index, token in enumerate(tokens):
            if index < taken:
                continue
            for length in range(self._longest if token[0][:4] in self._firsts else 1, 0, -1):
                phrase = tokens[index : index + length]
                hit = Hit(sentence, token.start(), phrase[-1].end())
                place = self._match(" ".join(word[0] for word in phrase), hit)
                if place and (hit.text not in _ALSO_VERBS or sentence.is_place(hit.start, hit.end)):
                    yield place, hit
                    taken = index + len(phrase)
                    break

    def _match(self, key: str, hit: Hit) -> Place | None:
        key = _ENDING.sub("", key)
        if place := self._places.get(key) or self._places.get(_TRIP.sub("", key)):
            return place
        if key.endswith("er") and _SIGHT.match(hit.after):
            return self._places.get(key[:-2])
        # „Homburg“ is no slip for „Hamburg“: in a short name,
        # only a lost, extra or swapped letter is one.
        if len(key) > 3 and hit.before.endswith(("nach ", "auf ", "ziel: ", "fuer ", " in ")):
            near = self._typos.correct(key)
            if (
                near
                and not key.startswith(near + "er")
                and (len(near) > 6 or not self._places[near].ort)
                and (len(near) != len(key) or sorted(near) == sorted(key) or len(near) > 8)
            ):
                return replace(self._places[near], misspelt=True)
        return None


_cached = lru_cache(maxsize=4)(Gazetteer)


def gazetteer(ziele: Sequence[Ziel]) -> Gazetteer:
    return _cached(tuple(ziele))


def _key(name: str) -> str:
    return _ENDING.sub("", " ".join(_WORD.findall(plain(name).text)))
