"""What a clause is about, if not the whole trip of the whole group.

Most numbers, days, places and vehicles in a mail belong to its programme or to a few people.
Every field asks here before it takes some words for its own.
"""

from orchestrator.intake.reader.nouns import is_people
from orchestrator.intake.reader.sentences import Hit
from orchestrator.intake.reader.spelling import MONTHS, WEEKDAYS, pattern, words

_ACTIVITY = words(
    r"""\w*(?: führung | (?<=\w)(?<!chor)probe | (?:mittag|abend|fest|\b)essen | konzert | museum
        | besichtigung | wanderung | rund(?:fahrt|gang) | (?:schiff|boot|kahn|wagen|kutter)s?fahrt
        | (?:rad|kanu|paddel)tour | verkostung | buffet | menü | (?<!zeit)raum | saal | leihr\w+ )
    | \w*karten|tickets|eintritte?|tische?|grill\w+|freipl\w+|\w*zahlung|bezahlt|überwiesen
    | vegetar\w+|vegan\w*|\w*allergi\w+|gluten\w+|laktose\w+"""
)
_NEWS = pattern(r"^~?(?:nach|seit)~de[mr]~(?:\w+~){2,}\w+:")  # „nach der Probe steht fest:“
_WORD = pattern(r"[a-z]+")
_FOR = pattern(
    r"""\b(?: zu[mr] | beim | ins | aufs | ans | (?:für|in|auf)~(?:d(?:ie|en|as)|\w*eine\w?)
        | (?:an|bei)~de[mr] | an~(?:mein|unser)\w* )
    ~(?P<noun>[a-z]+)(?=~(?P<next>[a-z]+)|)"""
)
_THE_TRIP = pattern(
    rf"""\w*(?: fahrt | reise | tour | ausflug | aufenthalt | exkursion | freizeit | klausur | lager
        | tagung | termin | zeit(?:raum)? | dauer | tage? | woche(?:nende)? | nacht | nächte | datum
        | daten | gruppe | klasse | zahl | liste | angebot | anfrage | preis | planung | kalkulation
        | bus | hotel | unterkunft | herberge | zimmer | insel | stadt | änderung | ziel | jahr )n?
    | {"|".join(MONTHS + WEEKDAYS)} | start|beginn|ende|ankunft|bahn|mehrheit|vorstand|schulleitung
    | glück|teil|beispiel|schluss|ganze|alte|beiden|sie|ihnen|ihr|bitte|wir"""
)
REASON = pattern(r"\b(?:wegen|aufgrund|nach|laut|dank|mit|ohne)~(?:(?:de|eine|unsere)[mrs]~)?\w+")
_SOME = pattern(
    r"""^(?!.*\b(?:wir|uns(?<!von~uns)|alle|\w*gruppe|sie|ihr|bitte)\b).*
    \b(?:ich|herr|frau|familie|einer|eine~von|einige|manche|wer|ehepaar|er|andere\w?)\b
    | ^(?!.*\b(?:wir|alle)\b)~?(?:nur~)?[1-9]~(?!\w*zimmer|nächte|tage|statt)[a-z]"""
)


def of_activity(hit: Hit) -> bool:
    """The clause names an item of the programme, a meal or a payment."""
    own = hit.lead.rsplit(" und ", 1)[-1] + hit.text + hit.tail.split(" und ")[0]
    return bool(_ACTIVITY.search(_NEWS.sub("", own)))


def of_occasion(hit: Hit) -> bool:
    """The clause is for something that is not the trip: „in die Therme“, „beim Kegeln“.

    This knows no programme, only the words for the trip itself, so it is a hint and no proof.
    """
    sentence, start = hit.sentence, hit.start - len(hit.lead)
    for match in _FOR.finditer(sentence.text, start, hit.end + len(hit.tail)):
        noun = Hit(sentence, *match.span("noun"))
        word = noun.text if noun.capitalised else match["next"] or noun.text  # past an adjective
        if not (_is_the_trip(word, hit) or is_people(word)):
            return True
    return of_activity(hit)


def names_a_place(hit: Hit) -> bool:
    return any(len(word) > 3 and word in hit.sentence.places for word in _WORD.findall(hit.clause))


def of_others(hit: Hit) -> bool:
    """The clause has a subject of its own: „Onkel Veit bleibt länger“, „das Fest ist im Mai“."""
    lead = REASON.split(hit.lead.rsplit(": ", 1)[-1])[-1]
    before = _WORD.finditer(hit.sentence.text, hit.start - len(lead), hit.start)
    nouns = (Hit(hit.sentence, *word.span()) for word in before)
    named = [n.text for n in nouns if n.capitalised and (n.start or is_people(n.text))]
    return of_some(hit) or any(not _is_the_trip(noun, hit) for noun in named[-1:])


def of_some(hit: Hit) -> bool:
    """The clause speaks of a few people: „Herr Ott kommt mit dem Zug nach“."""
    return bool(_SOME.search(REASON.sub("", hit.lead.rsplit(": ", 1)[-1])))


def _is_the_trip(noun: str, hit: Hit) -> bool:
    return bool(_THE_TRIP.fullmatch(noun)) or noun in hit.sentence.places
