"""The coach: whether the group wants one from us."""

import re

from orchestrator.intake.reader.finding import Found, against, rejected
from orchestrator.intake.reader.sentences import Hit, Part, find
from orchestrator.intake.reader.spelling import pattern, words

BUS = words(
    r"""(?!\w*(?: (?:put|cott|ko|glo|lum|nim)bus | bus(?:ch|en|i|s[aie]\w\w|te?\w?\b)  # other words
                | (?:flix|linien|fern|stadt|nacht|air)bus                            # not a coach
                | bus-?(?:halte|park|stell|bahnhof|fahrer|verbind|anbind|verein) ))
        \w*bus\w*
    | (?:shuttle|rück)?(?:transfer|transport) | shuttle | beförderung
    | \w*sitzer(?<!besitzer) | (?:fahrzeug|wagen|einen)~von~(?:ihnen|euch)
    | ihre?m?~fahrzeug"""
)
_NO_BEFORE = pattern(
    r"""\b(?:kein\w*|ohne|nicht|weder|statt|\w*eigene[nmr]?|nix|no|0|seine[mn])~
        (?:(?:mit|de[mn]|einen|ihre[nm]|extra|\w+en)~)*$
    | \b(?:mit|nehmen)~unsere[mn]~$ | \b(?:haben|hat|besitz\w+|stell\w+|organisier\w+)~(?:wir~)?
        (?:(?:schon|bereits|selbst|selber|unseren|einen|ein|den|\d)~)+$"""
)
_NO_AFTER = words(
    r"""nicht(?!~(?:zu(?!~(?!vergessen)\w+en\W*$)|schlecht|verkehrt|nur|vor|mehr~als)\b
        | ~(?!nötig|dabei|enthalten)\w+~sein)
    | nein | nee | nö | kein(?:en|er|e)?(?=\W*$|~(?:nötig|bedarf))
    | unnötig | überflüssig | entbehrlich | hinfällig | entfällt | erübrigt | streichen | gestrichen
    | weglassen | verzichten | sparen | absehen | (?:sehen~wir~)ab | (?:he)?raus\w* | weg
    | selbst | selber | eigene[nr]? | vorhanden | erledigt | gesorgt | versorgt | anderweitig
    | (?:stellt|besorgt|organisiert|hat(?=~(?:mein|unser)))(?!~(?:ihr|bitte|werden))
    | kümmern~wir | haben~wir(?!~(?:noch~)?(?:nicht|kein))
    | (?:schon|bereits)~(?:\w+~){0,8}(?:gebucht|organisiert|bestellt|gechartert)"""
)
_NO_IN_LEAD = words(
    r"verzichten|streich\w+|stornier\w+|sparen|stellt~uns|leiht|(?:park|stell)platz"
)
_INDISPENSABLE = words(
    r"""ohne~(?:\w+~)?\w*bus~(?:keine?|(?:geht|läuft|komm|käm|könn|klappt|wird).*\b(?:nichts?|nix))
    | (?:nicht|keinesfalls|keinen~fall|ungern)~(?:\w+~){0,3}(?:verzichten|fehlen|vergessen)
    | bus\w*:?~ja | haben~(?:wir~)?(?:noch~|selbst~|leider~)*(?:keinen|nicht) | keinen~eigenen"""
)
_VEHICLE = r"""
    (?: (?:regional|bundes|eisen|s-)?bahn|(?:regional|nacht|sonder|auto)?zug|ice?|db|regio
    | flixtrain|schiene|(?:flix|linien|fern)bus|flug\w*|flieger
      | (?:(?:privat|firmen|dienst|miet)-?)?(?:pkws?|autos?|wagen)|fahrzeugen|bullis?|vans?
      | wohnmobil\w*|(?:fahr)?(?:rad|rädern)|motorr\w+ )"""
_ALONE = r"selbst|selber|privat|individuell|eigenständig|selbstständig|für~sich"
_REQUESTED = words(
    r"""(?:mit|per|im|inkl|samt|plus|ihre?[mn]?|eure?[mn]?)~(?:\w+~)?\w*bus\w* | bitte\w* | ja | ab
    | \w*brauch\w* | bräucht\w* | benötig\w* | gerne? | \w*wünsch\w* | soll\w* | möchte\w* | wäre
    | von~(?:ihnen|euch)"""
)
_NEXT_TOPIC = pattern(r"\d|\bund~(?:wir|ein|die|das)|\b(?:da|weil|denn)\b")
_INCLUDED = pattern(r"\b(?:inkl|samt|mit|im|plus|nebst|mit~\d+~\w+~und)~$")
_UNDECIDED = words(r"offen|unklar|(?:wissen|weiß)~(?:\w+~)?noch~nicht|ob~(?:wir|mit|\w*bus)")
_OWN_WAY = words(
    rf"""(?:mitm?|per|im|in|auf)~(?:de[mrn]?~|unseren~|\d+~)?(?:\w*eigenen?~|privaten?~)?{_VEHICLE}
    | (?:nehmen?|nutzen)~(?:wir~)?(?:de[nr]~(?:zug|ice)|die~bahn)
    | kommen~mit~de[mr]~(?:fähre|schiff)
    | (?:bahn|zug)(?:anreise|fahrt|tickets|fahrkarten|card) | (?:deutschland|gruppen)tickets?
    | flieg(?:en|t) | flüge | rückflug | fahren~(?:\w+~)?(?:zug|bahn) | (?:{_ALONE})~(?:an|hin)
    | fahrgemeinschaft\w* | (?:radeln|segeln|paddeln)~(?:hin|selbst) | treffen~uns~(?:\w+~)?vor~ort
    | eigen(?:e[rn]?~)?anreise | selbstanreise\w* | selbstfahrer | eigenregie | eigene~faust
    | eigener~achse
    | (?:anreise|anfahrt|fahrt|hinkommen)\W*(?:\w+~){{0,5}}
        (?: {_ALONE}|bahn|zug|pkw|flug|gesorgt|geregelt|\w*sache|nicht~kümmern
          | (?:regeln|organisieren|machen|übernehmen|kümmern)~wir )
    | (?:fahren|reisen|kommen|reist|kommt)~(?:\w+~){{0,2}}(?:{_ALONE})
    | (?:nur|lediglich|rein)~(?:die~|das~|eine?~|ums?~)*(?:unterkunft|hotel|übernachtung)"""
)
_ARRIVAL = pattern(r"reis|komm|anfahrt|\bhin|nehmen|wir~fahren|flieg|flug")
_PICKUP = words(
    r"""ab(?:zu)?hol\w* | (?:hol|fahr|bring)(?:t|en)~(?:ihr|sie)~uns | abgeholt
    | (?:ihr|sie)~uns~(?:\w+~){0,3}(?:hin)?(?:fahren|bringen|befördern|kutschieren) | zustieg\w*
    | (?:inkl|mit)~(?:an-~und~abreise|anreise|anfahrt|hin-~und~rückfahrt)
    | sie~(?:\w+~)?die~(?:anreise|fahrt)~(?:übernehmen|organisieren)
    | ihre?[mn]?~(?:bus)?fahrer | (?:gefahren|chauffiert)~werden | fahren~lassen | der~uns~fährt"""
)


def read_bus(part: Part) -> Found[bool] | None:
    """A word on the coach beats another way to travel, unless the coach is named in passing."""
    body = [sentence for sentence in part if not sentence.signature]
    mentions = [
        hit
        for _, hit in find(BUS, body)
        if (not hit.past or "wieder" in hit.after)
        and hit.sentence.text.rstrip(":? ") != hit.sentence.label
    ]
    said = [Found(not _refused(h), (h,)) for h in mentions if not _UNDECIDED.search(h.clause)]
    own_way = [Found(False, (hit,)) for hit in _affirmed(_OWN_WAY, body)][:1]
    if not said:
        pickup = [Found(True, (hit,)) for hit in _affirmed(_PICKUP, body)][:1]
        implied = [] if mentions else own_way + pickup
        return against(implied[0], implied) if implied else None
    refusals = [found for found in said if not found.value]
    requests = [f for f in said if f.value and _REQUESTED.search(f.hits[0].clause)]
    chosen = (refusals[-1:] or requests or own_way or said)[0]
    chosen = said[-1] if said[-1].hits[0].sentence.corrects else chosen
    # Beside a coach, a bicycle or a train is usually part of the programme.
    arrivals = (found for found in own_way if _ARRIVAL.search(found.hits[0].clause))
    return against(chosen, (*refusals, *requests, *arrivals, said[0]))


def _affirmed(phrase: re.Pattern[str], body: Part) -> list[Hit]:
    hits = (hit for _, hit in find(phrase, body) if not (hit.past or rejected(hit)))
    return [hit for hit in hits if "nicht " not in hit.lead[-12:]]


def _refused(hit: Hit) -> bool:
    if _INDISPENSABLE.search(hit.clause):
        return False
    tail = _NEXT_TOPIC.split(hit.tail)[0]
    # In „einschließlich Bus nicht drin“, or in a question, the negation is not about the coach.
    if _INCLUDED.search(hit.before) or (hit.tail.endswith("?") and not hit.sentence.label):
        tail = ""
    return bool(
        _NO_BEFORE.search(hit.before)
        or _NO_AFTER.search(tail)
        or hit.after.startswith((", den brauchen wir nicht", ", brauchen wir nicht"))
        or _NO_IN_LEAD.search(hit.lead)
        or hit.after.strip(": ") in ("0", "n", "-")
    )
