"""What in a reply counts as a change, and the changes of destination, coach and wishes.

Only a clear statement about this trip moves a value. Words that may or may not be a change leave
it standing, with the change as its rival. Anything in passing yields nothing.
"""

import re
from typing import TypeVar

from orchestrator.intake.reader.bus import on_site, read_bus
from orchestrator.intake.reader.destination import (
    HOUSE,
    SIDE_TRIP,
    elsewhere,
    is_aimed,
    is_wanted,
    read_ziel,
)
from orchestrator.intake.reader.finding import Found, Missing, against, unsure
from orchestrator.intake.reader.gazetteer import Gazetteer
from orchestrator.intake.reader.sentences import Hit, Part, Sentence, find
from orchestrator.intake.reader.spelling import pattern, words
from orchestrator.intake.reader.topics import of_activity, of_occasion, of_others, of_some

T = TypeVar("T")

CHANGE = words(
    r"""(?:an)?statt\w*|anstelle|sondern|doch|lieber|jetzt?|nun|nunmehr|inzwischen|mittlerweile
    | nur~noch|neue?[nrs]?|endgültig\w*|\w*änder\w+|\w*schieb\w+|verschoben|ausweich\w+|schwenk\w+|genehmigt|vor(?:zu)?zieh\w+|\w*verleg\w+|wechsel\w*
    | um(?:ge)?(?:buch|plan|stell|entsch|disp|schreib)\w+|erhöh\w+|reduzier\w+|korr\w+
    | final|\w*kürz\w+|verlänger\w+|entschieden|beschlossen|geeinigt|vertan|vertippt|richtig~(?:ist|sind)"""
)
ASKS = words(
    r"""bitte\w*|brauch\w+|bräucht\w+|benötig\w+|möchten?|wollen|hätten?|wünsch\w+|soll(?:en)?
    | nehmen|(?:können|könnten|würden)~sie|gerne?|muss|müssen|reicht|genügt|ergänz\w+|budget
    | anbieten|einplanen|einrechnen|aufnehmen|dazunehmen"""
)
_IF = words(
    r"""falls|wenn(?!~(?:möglich|es~geht|das~geht))|ob|sofern|angenommen|vielleicht|evtl|eventuell
    | möglicherweise|womöglich|überleg(?:en?|ung)|^sollten?|was~(?:würde|wäre|kostet|passiert)|unklar"""
)
_POLITE = pattern(r"\b(?:können|könnten|würden|könnt)~(?:sie|ihr|wir)\b|\bbitte\b")
_TAKEN_BACK = pattern(
    r"""\b(?:aber|jedoch|allerdings)~(?:\w+~){0,3}(?:nicht(?!s)|doch|verworfen|überstimmt)\b
    | \blassen~(?:es|das|wir) | \bbetrifft~uns~nicht | (?:wollen|möchten)~wir~(?:doch~)?nicht"""
)
_TAG = pattern(r"[,-]~(?:geht|ginge|klappt|passt|ist)~das~(?:\w+~?){0,2}\?$")  # after a statement
_ANOTHER_TRIP = words(
    r"""(?:übernächste|andere|spätere|separate|nächste)\w?~(?:jahr|mal|fahrt|reise|anfrage|gruppe)
    | urlaub|kur|dort~zu|andere~klasse|konkurrenz\w*|nachbarverein\w*"""
)
_SOMEONE_ELSE = words(
    r"""(?:mein|unser|ihr)e?~(?:\w+~)?(?:schwester|bruder|tochter|sohn|kolleg\w+|nachbar\w*)
        ~(?:\w+~){0,8}(?:nach|in|an) | (?:ich~bin|bin~ich|wohn[et]|lebe|lebt)"""
)
_MEETING = words(
    r"(?<!nach~de[mr]~)(?<!seit~de[mr]~)(?:\w*sitzung|\w*versammlung|elternabend|im~vorstand)"
)
_NO_COACH = words(
    r"""kein\w*~(?:\w+~)?\w*bus|ohne~\w*bus|streich\w+|(?:he)?raus\w*|entf[aä]e?ll\w+|weglassen|verzicht\w+
    | (?:brauchen|benötigen)~(?:\w+~){0,4}(?:nicht|keinen)|nicht~(?:mehr|nötig|benötigt)
    | eigenen~\w*bus|hinfällig|erledigt|erübrigt|stornier\w+|gestrichen|zu~teuer|stellt|nur~(?:\w+~)?(?:hotel|unterkunft)|anreise"""
)
COACH = words(r"\w*bus\w*|\w*transfer|abhol\w+|abfahrt\w*|abgeholt")
_WE_TRAVEL = words(
    r"(?:an)?reisen|anreise|anfahrt|\w*fahren|fährt|kommen|fliegen|nehmen|fahrgemein\w+"
)
_THE_TRIP = words(
    r"""\w*(?:fahr(?:en|t)|reisen?|ziel|fliegen) | geht | gehen | möchten? | wollen | will | ganze
    | angebot | alles | das | dasselbe | wird | gestimmt | schwenken | entschieden | geeinigt | statt | sondern | lieber | um\w+en"""
)
_CALLED_OFF = words(
    rf"{CHANGE.pattern}|(?:passt|geht|klappt)~(?:\w+~){{0,2}}nicht|mehr|weniger|dazu|anders|absag\w+|weg|später|früher|werden|nur|getrennte|minus"
)
_STAYS = words(r"bleib\w+|unverändert|gleiche?[sn]?|nichts|passt(?!.*nicht)")
_BECOMES = pattern(r"\b(?:es~wird|wird~es)~(?:\w+~){0,2}$")
_WE_GO = words(r"wir~(?:fahren|reisen|wollen)|(?:fahren|reisen|wollen)~wir|will")
_LATER = words(r"20\d\d|auch|dann|danach|später|irgendwann|mal|herbst|frühjahr|\w+tag|mittwoch")
_ONLY = words(r"nur|reicht|genügt|statt|lediglich|umstell\w+")
_LIMIT = words(r"budget|höchstens|max\w*|mehr~als|\w*grenze|limit|unter")


def supposes(sentence: Sentence) -> bool:
    text = sentence.text
    asks = text.endswith("?") and not (_POLITE.search(text) or _TAG.search(text))
    return asks or bool(_IF.search(sentence.text))


def in_passing(hit: Hit) -> bool:
    another = _ANOTHER_TRIP.search(hit.before[-40:] + hit.text + hit.tail)
    return hit.sentence.signature or hit.past or bool(another or _SOMEONE_ELSE.search(hit.clause))


def announced(hit: Hit) -> bool:
    return hit.sentence.corrects or bool(CHANGE.search(hit.sentence.text))


def changed(old: T, new: Found[T], clear: object) -> Found[T]:
    """The new value if the words are `clear` and no supposition, or else the old one in doubt."""
    hit = new.hits[0]
    taken_back = _TAKEN_BACK.search(hit.after) or "fast " in hit.lead
    if clear and not (taken_back or supposes(hit.sentence) or _MEETING.search(hit.clause)):
        return new
    return against(Found(old, new.hits), [new])


def unread(part: Part, topic: re.Pattern[str], old: T) -> Found[T] | None:
    """A doubt where a sentence speaks of a field and of change, but no new value was found."""
    for _, hit in find(topic, statements(part)):
        wanted = _CALLED_OFF.search(hit.clause) and not _STAYS.search(hit.sentence.text)
        if wanted and not (in_passing(hit) or of_occasion(hit)):
            return unsure(Found(old, (hit,)))
    return None


def answers(part: Part) -> Part:
    """The sentences that may fill a missing field: not those about the writer's own doings."""
    return [s for s in part if not _SOMEONE_ELSE.search(s.text) or "wir" in s.text.split()]


def statements(part: Part) -> Part:
    return [sentence for sentence in part if not (sentence.signature or supposes(sentence))]


def requests(part: Part) -> Part:
    return [s for s in statements(part) if ASKS.search(s.text) or CHANGE.search(s.text)]


def is_wish(feld: str, wish: Found[object]) -> bool:
    """Whether the words ask for it: „Rollatoren“ or „Frühstück“ alone change no house."""
    hit = wish.hits[0]
    if feld.startswith("budget"):
        return bool(_LIMIT.search(hit.sentence.text))
    if wish.value == "Frühstück":
        return bool(_ONLY.search(hit.clause))
    return feld == "verpflegung" or bool(HOUSE.search(hit.clause))


def changed_ziel(part: Part, old: str, known: Gazetteer) -> Found[str] | Missing | None:
    named = [mention for sentence in part for mention in known.mentions(sentence)]
    given_up = any(place.ziel == old and not is_wanted(hit) for place, hit in named)
    for place, hit in reversed(named):
        if place.ziel == old or in_passing(hit) or not is_wanted(hit):
            continue
        text, goal = hit.sentence.text, is_aimed(hit) or given_up or _BECOMES.search(hit.lead)
        said = CHANGE.search(text) or ASKS.search(text) or _WE_GO.search(hit.lead) or given_up
        if not (said and (goal or CHANGE.search(text))):
            continue
        aside = SIDE_TRIP.search(hit.clause) or of_occasion(hit) or of_others(hit)
        ours = _THE_TRIP.search(hit.clause) and not (aside or _LATER.search(hit.clause))
        clear = goal and said and ours and not supposes(hit.sentence)
        if clear and isinstance(choice := read_ziel([hit.sentence], known), Missing):
            return choice
        return changed(old, Found(place.ziel, (hit,)), clear)
    ours = {hit.span[0] for _, hit in named}
    for hit in elsewhere(statements(part)):
        if hit.span[0] not in ours and CHANGE.search(hit.lead) and not in_passing(hit):
            return unsure(Found(old, (hit,)))  # another destination, or only another sight
    return None


def changed_bus(part: Part, old: bool | None) -> Found[bool | None] | None:
    findings: list[Found[bool | None]] = []
    for sentence in part:
        said, text = read_bus([sentence]), sentence.text
        readings = (said, *said.rivals) if said else ()
        said = next((reading for reading in readings if reading.value != old), None)
        if not said or in_passing(hit := said.hits[0]) or on_site(said):
            continue
        if said.value:
            wanted = ASKS.search(text) or CHANGE.search(text) or len(text) < 15
            clear = wanted and COACH.search(text) and "unser bus" not in text
        else:
            declined = _NO_COACH.search(text) or announced(hit) or old is None
            clear = declined and not of_some(hit)
            clear = clear and (COACH.search(text) or _WE_TRAVEL.search(text))
        if clear or not text.endswith("?"):
            clear = clear and not of_activity(hit)
            findings.append(changed(old, Found(said.value, said.hits), clear))
    return min(findings, key=lambda found: len(found.rivals), default=None)
