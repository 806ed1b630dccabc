"""Tells the destination from the home town, last year's trip and a stop on the way."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from orchestrator.team.anfrage import Ziel
from orchestrator.team.reader.finding import Doubt, Found, rejected, settle
from orchestrator.team.reader.sentences import Hit, Part, Sentence, find
from orchestrator.team.reader.spelling import MONTHS, WEEKDAYS, Typos, pattern, plain, words

NOT_SERVED = "Das gewünschte Reiseziel haben wir leider nicht im Programm."
_SEVERAL = "Sie nennen mehr als ein mögliches Reiseziel."

_WORD = re.compile(r"[a-z]+|\d+")
_TRIP = pattern(
    r"(?<=...)(?:s?(?:fahrt|reise|tour|trip|urlaub|wochenende|ausflug|aufenthalt|besuch)|s)$"
)
_TOWARDS = pattern(
    r"""(?:\b(?:nach|richtung|gen|na|auf|uff|für)|ziel\w*(?:~(?:ist|wäre|soll|sein|diesmal|bleibt))*~?[:=|]?|wohin\W*|destination:)
    ~*(?:(?:die|der|das|insel|schöne|hansestadt|stadt|ostseebad)~)*$"""
)
_STAYING = pattern(
    r"\b(?:hotel|unterkunft|übernacht\w*|zimmer|hostel|\w*herberge|nächte|tage|wochenende|quartier)~(?:\w+~){0,2}in~$"
)
_ORIGIN_BEFORE = pattern(
    r"""(?:\b(?:aus|ab|von|vom|bei|über|via|nahe|raum|kreis|nähe|zurück~nach|rückfahrt~nach)|\d{4,5}
    | \b(?:\w*verein|\w*club|\w*klub|\w*chor|\w*schule|gymnasium|\w*gemeinde|\w*wehr|gmbh|uni|universität|vhs|[tsmf]?[sgc]v|fc|sc|awo|drk|landfrauen|\w*werke?|\w*kasse|\w*orchester|\w*verband|kantorei)
    | \b(?:abfahrt\w*|abhol\w*|start\w*|zustieg\w*|treffpunkt|sitz|wohn\w*|\w*stopp|\w*halt|\w*pause|standort|firma|büro|\w*schule|\w*verein)(?:~\w+){0,5}~(?:in|ist|wäre)
    | \b(?:\w*ausflug|abstecher)~(?:von~dort~)nach|\b(?:abfahrt\w*|abhol\w*|start\w*|treffpunkt):?
    )[ -]$"""
)
_ORIGIN_AFTER = pattern(
    r"(?:[- ]\w+)?~(?:\w+~){0,2}(?:abhol\w*|abgeholt|los\b|starten|abfahren|zusteigen|einsteigen)|,~(?:den~)?\d+\.\d+\.\d+$|~?(?:->|-)~?(?=$)"
)
_ORIGIN_LABEL = words(
    r"(?:plz\W*)?(?:wohn|start|abfahrts?|abhol|heimat|stand)?ort|plz|stadt|adresse|anschrift|\w*name|gruppe|firma|verein|schule|organisation|absender|kontakt|ansprechpartner\w*|von|ab"
)
_SIDE_TRIP = words(
    r"(?:tages)?ausflug|abstecher|tagestour|tagesfahrt|unterwegs|rückweg|hinweg|zwischenstopp"
)
_CHOICE = pattern(
    r"~?(?:,|/|&|\+|,?~?(?:oder|und|bzw|sowie|alternativ|evtl|vielleicht))(?:~(?:auch|doch|vielleicht|lieber|nach|auf|dann|danach|weiter))*~?"
)
_FOREIGN = pattern(
    r"(?:\bnach|\b(?:reise)?ziel(?:ort)?(?::|~ist)|\bin~(?:den|die)|\ban~(?:den|die)|\bauf~die~insel|(?P<choice>\boder|\bund(?=~\w+~(?:fahren|reisen))))~(?P<name>[a-z]{3,})"
)
_NO_PLACE = pattern(
    rf"""\w*(?:ung|heit|keit|schaft|ion|tät|nis|sprache|bedarf|wunsch|wahl|lage|plan|essen|stück|ende|fahrt|reise|kunft|zimmer|stadt(?<!ar.stadt)|ferien|woche|zeit|pension|preis|gebot|jahre?n?)
    | hause?|de[mnr]|die|das|eine?[mnr]?|\w*unser\w*|ihre?\w*|eure?\w*|mein\w*|noch|offen|egal|wie|vor|oben|unten|mit|für|ostern|pfingsten|weihnachten|himmelfahrt
    | {"|".join(MONTHS + WEEKDAYS)}|norden|\w*see|küste|meer|strand|wasser|hafen|oper|nähe|insel|hotel|bus|bahn|zug|feierabend|lust|maß|uns|sie|nicht|auch|etwas
    | dänemark|norwegen|schweden|skandinavien|\w*deutschland|schleswig|mecklenburg|frankreich|italien|österreich|tschechien|bayern|holland|polen|spanien"""
)


@dataclass(frozen=True)
class Place:
    ziel: str
    ort: str | None


class Gazetteer:
    """The served destinations and their places, looked up word by word."""

    def __init__(self, ziele: Sequence[Ziel]) -> None:
        self._places: dict[str, Place] = {}
        for name, place in (
            *((ort, Place(ziel.name, ort)) for ziel in ziele for ort in ziel.orte),
            *((ziel.name, Place(ziel.name, None)) for ziel in ziele),
        ):
            key = _key(name)
            self._places[re.sub("([aou])e", r"\1", key)] = self._places[key] = place
        self._longest = max((key.count(" ") + 1 for key in self._places), default=0)
        self._firsts = {key.split(" ")[0] for key in self._places}
        self._typos = Typos(_key(ziel.name) for ziel in ziele)

    def lookup(self, name: str) -> Place | None:
        return self._places.get(_key(name))

    def mentions(self, sentence: Sentence) -> Iterator[tuple[Place, Hit]]:
        tokens = list(_WORD.finditer(sentence.text))
        taken = 0
        for index, token in enumerate(tokens):
            if index < taken:
                continue
            for length in range(self._longest if token[0] in self._firsts else 1, 0, -1):
                phrase = tokens[index : index + length]
                hit = Hit(sentence, token.start(), phrase[-1].end())
                if place := self._match(" ".join(word[0] for word in phrase), hit):
                    yield place, hit
                    taken = index + len(phrase)
                    break

    def _match(self, key: str, hit: Hit) -> Place | None:
        if place := self._places.get(key) or self._places.get(_TRIP.sub("", key)):
            return place
        # „Homburg“ is no slip for „Hamburg“: a typo must keep the vowels it has in place.
        if len(key) > 3 and hit.before.endswith(("nach ", "auf ", "ziel: ")):
            near = self._typos.correct(key)
            if (
                near
                and not key.startswith(near + "er")
                and (len(near) != len(key) or sorted(near) == sorted(key) or len(near) > 8)
            ):
                return self._places[near]
        return None


@lru_cache(maxsize=4)
def gazetteer(ziele: tuple[Ziel, ...]) -> Gazetteer:
    return Gazetteer(ziele)


def _key(name: str) -> str:
    return " ".join(_WORD.findall(plain(name).text))


def read_ziel(part: Part, known: Gazetteer) -> tuple[Found[str] | Doubt | None, Found[str] | None]:
    """The destination, and the place within it."""
    body = [sentence for sentence in part if not sentence.signature]
    named = [mention for sentence in body for mention in known.mentions(sentence)]
    served = {(hit.sentence.start, at) for _, hit in named for at in range(hit.start, hit.end)}
    wanted = [
        (place, hit) for place, hit in named if not (hit.past or rejected(hit) or _is_origin(hit))
    ]
    aimed: list[Found[str] | Doubt] = []
    previous: Hit | None = None
    for place, hit in wanted:
        gap = previous.gap(hit) if previous else None
        if (
            _TOWARDS.search(hit.before)
            or _STAYING.search(hit.before)
            or hit.sentence.corrects
            or (gap is not None and _CHOICE.fullmatch(gap))
            or words(r"(?:entw)?eder|oder|alternativ\w*").search(hit.lead)
            or words("oder|bzw|und").match(hit.after.lstrip(", "))
        ):
            aimed.append(Found(place.ziel, (hit,)))
            previous = hit
    aimed = [found for found in aimed if not _SIDE_TRIP.search(found.hits[0].lead)] or aimed
    ends = {(hit.sentence.start, hit.end) for place, hit in wanted if place.ort is None}
    for match, hit in find(_FOREIGN, body):
        name = Hit(hit.sentence, *match.span("name"))
        if (hit.sentence.start, name.start) in served or not _is_foreign(name):
            continue
        if match["choice"]:
            if {(hit.sentence.start, hit.start - n) for n in (1, 2)} & ends:
                aimed.append(Doubt(_SEVERAL, (name,)))
        elif (
            hit.text.startswith(("nach", "ziel", "reise"))
            and name.written[0].isupper()
            and not (aimed and _SIDE_TRIP.search(hit.clause))
        ):
            aimed.append(Doubt(NOT_SERVED, (name,)))
        elif not wanted:
            aimed.append(Doubt(NOT_SERVED, (name,)))
    aimed.sort(key=lambda found: found.hits[0].span)
    ziel = settle(aimed or [Found(place.ziel, (hit,)) for place, hit in wanted], _SEVERAL)
    if isinstance(ziel, Doubt) and any(isinstance(found, Found) for found in aimed):
        ziel = Doubt(_SEVERAL, ziel.hits)
    orte = (
        Found(place.ort, (hit,))
        for place, hit in wanted
        if place.ort
        and isinstance(ziel, Found)
        and place.ziel == ziel.value
        and not _SIDE_TRIP.search(hit.lead)
    )
    return ziel, next(orte, None)


def _is_origin(hit: Hit) -> bool:
    if _TOWARDS.search(hit.before) and not hit.before.endswith(
        ("zurueck nach ", "rueckfahrt nach ")
    ):
        return False
    label = hit.sentence.label
    return bool(
        _ORIGIN_BEFORE.search(hit.before)
        or _ORIGIN_AFTER.match(hit.after)
        or (label and _ORIGIN_LABEL.fullmatch(label))
    )


def _is_foreign(name: Hit) -> bool:
    """Whether a word that follows „nach“ looks like a place that the group wants to go to."""
    if (
        name.past
        or rejected(name)
        or _NO_PLACE.fullmatch(name.text)
        or name.before.endswith(("je nach ", "zurueck nach ", "rueckfahrt nach ", "suche nach "))
    ):
        return False
    return name.written[0].isupper() or name.sentence.whole.written.islower()
