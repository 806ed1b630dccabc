"""What in a reply counts as a change.

Only a clear statement about this trip moves a value. Words that may or may not be a change leave
it standing, with the change as its rival. Anything else yields nothing, and stays an open request.
"""

from typing import TypeVar

from orchestrator.intake.reader.destination import HOUSE
from orchestrator.intake.reader.finding import Found, against
from orchestrator.intake.reader.sentences import Hit, Part, Sentence
from orchestrator.intake.reader.spelling import pattern, words
from orchestrator.intake.reader.topics import REASON, of_activity, of_occasion, of_others

T = TypeVar("T")

CHANGE = words(
    r"""(?:an)?statt\w*|anstelle|sondern|doch|lieber|jetzt?|nun|nunmehr|inzwischen|mittlerweile
    | nur~noch|neue?[nrs]?|endgültig\w*|final|\w*(?:änder|schieb|schob|verleg|kürz)\w+|wechsel\w*
    | (?:(?:aus)?weich|rutsch|schwenk|vor(?:zu)?zieh|verlänger|erhöh|reduzier|korr)\w+
    | um(?:ge)?(?:buch|plan|stell|entsch|disp|schreib)\w+|entschieden|beschlossen|geeinigt"""
)
ASKS = words(
    r"""bitte\w*|brauch\w+|bräucht\w+|benötig\w+|möchten?|wollen|will|hätten?|wünsch\w+|soll(?:en)?
    | nehmen|nimmt|bekomm\w+|(?:können|könnten|würden)~sie|gerne?|muss|müssen|reich(?:t|en)|genügt
    | ergänz\w+|budget|anbieten|einplanen|einrechnen|aufnehmen|dazunehmen"""
)
WE_GO = words(r"wir~(?:fahren|reisen|kommen|starten)|(?:fahren|reisen|kommen|starten)~wir")
COACH = words(r"\w*bus\w*|\w*transfer|abhol\w+|abfahrt\w*|abgeholt")
NO = words(r"nicht(?!~(?:mehr~|wie~\w+~)?(?:nach|vom|am|an|in|\d+)\b)|kein\w*")
_IF = words(
    r"""falls|wenn(?!~(?:möglich|es~geht|das~geht))|ob|sofern|angenommen|vielleicht|evtl|eventuell
    | möglicherweise|womöglich|überleg(?:en?|ung)|^sollten?|was~(?:würde|wäre|kostet)|unklar
    | meint|meinen(?=,)|findet(?=\W|$)(?!.*statt)|träum\w+|schwärm\w+|notfalls|hoffentlich
    | regte|angeregt|schlug(?:en)?|schlägt(?=.*vor\b)|überstimmt|antrag"""
)
_POLITE = pattern(
    r"""\b(?:können|könnten|würden|könnt)~(?:sie|ihr|wir)\b | \bbitte\b
    | [,-]~(?:geht|ginge|klappt|passt|ist)~das~(?:\w+~?){0,2}\?$"""
)
_TAKEN_BACK = pattern(
    r"""\b(?:aber|jedoch|allerdings)~(?:\w+~){0,5}(?:nicht|doch|verworfen|überstimmt|bleib\w+~bei)\b
    | \blassen~(?:es|das) | \bbetrifft~(?:\w+~){1,3}nicht | (?:wollen|möchten)~wir~nicht"""
)
_ANOTHER_TRIP = words(
    r"""(?:übernächste|andere|spätere|separate|nächste)\w?~(?:jahr|mal|fahrt|reise|anfrage|gruppe)
    | urlaub|kur|andere~klasse|konkurrenz\w*|nachbarverein\w*|ich~bin|bin~ich|wohn[et]|lebe|lebt
    | \w*sitzung|\w*versammlung|elternabend|im~(?:verein|vorstand|\w*ausschuss)"""
)
_ALL_OF_IT = words(r"alles|(?:ganze|gesamte|komplette)n?")
_HIS = pattern(r"(?!.*\b(?:wir|uns|bitte)\b).*\b(?:[ms]ein\w*|er)\b")
_PRIVATE = pattern(r"\bprivat|\bmein\w*~\w+~(?:sagt|meint|erzählt|hat|war|kennt)\b")
_ONLY = words(r"nur|reicht|genügt|statt|lediglich|umstell\w+")
_LIMIT = words(r"budget|höchstens|max\w*|mehr~als|\w*grenze|limit|unter")


def supposes(sentence: Sentence) -> bool:
    """It asks, sets a condition, or tells of someone's opinion."""
    asks = sentence.text.endswith("?") and not _POLITE.search(sentence.text)
    return asks or bool(_IF.search(sentence.text))


def in_passing(hit: Hit) -> bool:
    """Of another trip, a meeting, or an item of the programme."""
    another = _ANOTHER_TRIP.search(REASON.sub("", hit.clause)) or of_activity(hit)
    return hit.sentence.signature or hit.past or bool(another)


def of_us_all(hit: Hit) -> bool:
    """The clause has no subject or occasion of its own: „mein Sohn“, „zur Messe“."""
    theirs = of_others(hit) or of_occasion(hit) or _HIS.match(hit.lead)
    return not theirs or bool(_ALL_OF_IT.search(hit.lead))


def announced(hit: Hit) -> bool:
    return hit.sentence.corrects or bool(CHANGE.search(hit.sentence.text))


def changed(old: T, new: Found[T], clear: object) -> Found[T]:
    """The new value if the words are `clear` and are meant, or else the old one in doubt."""
    hit = new.hits[0]
    taken_back = _TAKEN_BACK.search(hit.sentence.text, hit.end) or "fast " in hit.lead
    meant = clear and not (taken_back or supposes(hit.sentence))
    return new if meant else against(Found(old, new.hits), [new])


def answers(part: Part) -> Part:
    """The sentences that may fill a missing field: not those about the writer's own doings."""
    private = [s for s in part if _ANOTHER_TRIP.search(s.text) or _PRIVATE.search(s.text)]
    ours = (s for s in part if s not in private or "wir" in s.text.split())
    return [sentence for sentence in ours if not _TAKEN_BACK.search(sentence.text)]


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
