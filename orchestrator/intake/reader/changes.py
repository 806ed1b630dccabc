"""What in a reply counts as a change, and the changes of destination, coach and wishes.

Only a clear statement about this trip moves a value. Words that may or may not be a change leave
it standing, with the change as its rival. Anything in passing yields nothing.
"""

from typing import TypeVar

from orchestrator.intake.reader.bus import read_bus
from orchestrator.intake.reader.destination import HOUSE, SIDE_TRIP, elsewhere, is_aimed, is_wanted
from orchestrator.intake.reader.finding import Found, against, unsure
from orchestrator.intake.reader.gazetteer import Gazetteer
from orchestrator.intake.reader.sentences import Hit, Part, Sentence
from orchestrator.intake.reader.spelling import WEEKDAYS, pattern, words

T = TypeVar("T")

CHANGE = words(
    r"""(?:an)?statt\w*|anstelle|sondern|doch|lieber|jetzt?|nun|nunmehr|inzwischen|mittlerweile
    | nur~noch|neue?[nrs]?|endgültig\w*|\w*änder\w+|verschieb\w+|verschoben|\w*verleg\w+|wechsel\w*
    | um(?:ge)?(?:buch|plan|stell|entsch|disp|schreib)\w+|erhöh\w+|reduzier\w+|korr\w+
    | entschieden|beschlossen|geeinigt|vertan|vertippt|richtig~(?:ist|sind)"""
)
ASKS = words(
    r"""bitte\w*|brauch\w+|bräucht\w+|benötig\w+|möchten?|wollen|hätten?|wünsch\w+|soll(?:en)?
    | nehmen|(?:können|könnten|würden)~sie|gerne?|muss|müssen|reicht|genügt|ergänz\w+|budget"""
)
SOME_OF_US = pattern(r"^(?!.*\bwir\b).*\b(?:ich|herr|frau|einer?|\d+~[a-z]+|einige|ehepaar|er)\b")
PROGRAMME = words(
    r"""\w*(?:führung|probe|(?:mittag|abend|fest|\b)essen|konzert|besichtigung|besuch|wanderung
    | rundfahrt|rundgang|schifffahrt|museum) | karten|tickets
    | (?:beim?|zu[mr]|für|aufs?|an)~(?:d\w\w~)?(?!bus|klassen|\w+s(?:fahrt|ausflug)|hin|rück|heim)
        (?:\w+(?:fahrt|tour)|\w*(?:schiff|abend)(?<!elternabend))"""
)
_IF = words(
    r"""falls|wenn(?!~(?:möglich|es~geht|das~geht))|ob|sofern|angenommen|vielleicht|evtl|eventuell
    | möglicherweise|womöglich|überleg\w+|^sollten?|was~(?:würde|wäre|kostet|passiert)|unklar"""
)
_POLITE = pattern(r"\b(?:können|könnten|würden|könnt)~(?:sie|ihr|wir)\b|\bbitte\b")
_ANOTHER_TRIP = words(
    r"""(?:übernächste|andere|spätere|separate|nächste)\w?~(?:jahr|mal|fahrt|reise|anfrage|gruppe)
    | urlaub|kur|dort~zu"""
)
_SOMEONE_ELSE = words(
    r"""(?:mein|unser|ihr)e?~(?:\w+~)?(?:schwester|bruder|tochter|sohn|kolleg\w+|nachbar\w*)
        ~(?:\w+~){0,8}(?:nach|in|an) | (?:ich~bin|bin~ich|wohn[et]|lebe|lebt)"""
)
_MEETING = words(
    r"(?<!nach~de[mr]~)(?<!seit~de[mr]~)(?:\w*sitzung|\w*versammlung|elternabend|im~vorstand)"
)
_NO_COACH = words(
    r"""kein\w*~(?:\w+~)?\w*bus|ohne~\w*bus|streich\w+|(?:he)?raus\w*|entfällt|weglassen|verzicht\w+
    | (?:brauchen|benötigen)~(?:\w+~){0,4}(?:nicht|keinen)|nicht~(?:mehr|nötig|benötigt)
    | eigenen~\w*bus|hinfällig|erledigt|erübrigt|stornier\w+|gestrichen"""
)
_ON_SITE = words(rf"{'|'.join(WEEKDAYS)}|vor~ort|ausflug|abends|dazu|hinauf|hoch")
COACH = words(r"\w*bus\w*|\w*transfer|abhol\w+|abfahrt\w*|abgeholt")
_ONLY = words(r"nur|reicht|genügt|statt|lediglich|umstell\w+")
_LIMIT = words(r"budget|höchstens|max\w*|mehr~als|\w*grenze|limit|unter")


def supposes(sentence: Sentence) -> bool:
    asks = sentence.text.endswith("?") and not _POLITE.search(sentence.text)
    return asks or bool(_IF.search(sentence.text))


def in_passing(hit: Hit) -> bool:
    another = _ANOTHER_TRIP.search(hit.before[-40:] + hit.text + hit.tail)
    return hit.sentence.signature or hit.past or bool(another or _SOMEONE_ELSE.search(hit.clause))


def announced(hit: Hit) -> bool:
    return hit.sentence.corrects or bool(CHANGE.search(hit.sentence.text))


def changed(old: T, new: Found[T], clear: object) -> Found[T]:
    """The new value if the words are `clear` and no supposition, or else the old one in doubt."""
    if clear and not (supposes(new.hits[0].sentence) or _MEETING.search(new.hits[0].clause)):
        return new
    return against(Found(old, new.hits), [new])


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


def changed_ziel(part: Part, old: str, known: Gazetteer) -> Found[str] | None:
    named = [mention for sentence in part for mention in known.mentions(sentence)]
    given_up = any(place.ziel == old and not is_wanted(hit) for place, hit in named)
    for place, hit in reversed(named):
        if place.ziel == old or in_passing(hit) or not is_wanted(hit):
            continue
        goal, asked = is_aimed(hit) or given_up, ASKS.search(hit.sentence.text)
        said = CHANGE.search(hit.sentence.text) or (asked and (given_up or hit.sentence.corrects))
        if said or (goal and asked):
            a_visit = SIDE_TRIP.search(hit.clause) or PROGRAMME.search(hit.clause)
            return changed(old, Found(place.ziel, (hit,)), goal and said and not a_visit)
    ours = {hit.span[0] for _, hit in named}
    for hit in elsewhere(statements(part)):
        if hit.span[0] not in ours and CHANGE.search(hit.lead) and not in_passing(hit):
            return unsure(Found(old, (hit,)))  # another destination, or only another sight
    return None


def changed_bus(part: Part, old: bool | None) -> Found[bool | None] | None:
    findings: list[Found[bool | None]] = []
    for sentence in part:
        said, text = read_bus([sentence]), sentence.text
        if not said or said.value == old or in_passing(hit := said.hits[0]):
            continue
        if said.value:
            wanted = ASKS.search(text) or CHANGE.search(text) or len(text) < 15
            clear = wanted and COACH.search(text) and "unser bus" not in text
        else:
            declined = _NO_COACH.search(hit.clause) or CHANGE.search(text) or old is None
            clear = declined and not (SOME_OF_US.search(hit.lead) or _ON_SITE.search(hit.clause))
        if clear or not text.endswith("?"):
            clear = clear and not PROGRAMME.search(hit.clause)
            findings.append(changed(old, Found(said.value, said.hits), clear))
    return min(findings, key=lambda found: len(found.rivals), default=None)
