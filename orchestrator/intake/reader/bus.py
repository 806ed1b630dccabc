"""Reads whether the group wants a coach from us."""

import re

from orchestrator.intake.reader.finding import Found, rejected
from orchestrator.intake.reader.sentences import Hit, Part, find
from orchestrator.intake.reader.spelling import pattern, words

_BUS = words(
    r"""(?!\w*(?: (?:put|cott|ko|glo|lum|nim)bus | bus(?:ch|en|i|s[aie]\w\w|te?\w?\b)  # other words
                | (?:flix|linien|fern|stadt|nacht|air)bus                            # not a coach
                | bus-?(?:halte|park|stell|bahnhof|fahrer|verbind|anbind|verein) ))
        \w*bus\w*
    | (?:shuttle|rück)?(?:transfer|transport) | shuttle | beförderung | doppeldecker
    | \w*sitzer(?<!besitzer) | (?:fahrzeug|wagen|einen)~von~(?:ihnen|euch)"""
)
_NO_BEFORE = pattern(
    r"""\b(?:kein\w*|ohne|nicht|weder|statt|\w*eigene[nmr]?|nix|no|0|unser(?:e[mn])?|seine[mn])~
        (?:(?:mit|de[mn]|einen|ihre[nm]|extra|\w+en)~)*$
    | \b(?:haben|hat|besitz\w+|stell\w+|organisier\w+)~(?:wir~)?
        (?:(?:schon|bereits|selbst|selber|unseren|einen|ein|den|\d)~)+$"""
)
_NO_AFTER = words(
    r"""nicht(?!~(?:zu(?!~(?!vergessen)\w+en\W*$)|schlecht|verkehrt|nur|vor|mehr~als)\b
        | ~(?!nötig|dabei|enthalten)\w+~sein)
    | nein | nee | nö | kein(?:en|er|e)?(?=\W*$|~(?:nötig|bedarf))
    # not needed
    | unnötig | überflüssig | entbehrlich | verzichtbar | hinfällig | entfällt | erübrigt
    | streichen | gestrichen | weglassen | verzichten | sparen | vergessen | absehen
    | (?:sehen~wir~|sehe~ich~)ab | (?:he)?raus\w* | weg | außen~vor
    # taken care of
    | selbst | selber | eigene[nr]? | vorhanden | erledigt | gesorgt | versorgt
    | (?<=^~)(?:meine[sr]|unsere[sr](?!~wahl))
    | anderweitig | woanders | anderen~(?:anbieter|firma|unternehmen)
    | (?:stellt|besorgt|organisiert|hat(?=~(?:mein|unser)))(?!~(?:ihr|bitte|werden))
    | kümmern~wir | haben~wir(?!~(?:noch~)?(?:nicht|kein))
    | (?:schon|bereits)~(?:\w+~){0,8}(?:gebucht|organisiert|bestellt|gechartert)"""
)
_NO_IN_LEAD = words(
    r"""verzichten|(?:er)?sparen~(?:wir~)?uns|\w+~stellt~uns|leiht|leihen|überlässt|sponsert
    | (?:park|stell)platz~für"""
)
_NO_NEXT = pattern(r"[^,]{0,25},~(?:den~)?(?:brauchen|benötigen|wollen)~wir~(?:\w+~)?nicht\W*$")
_INDISPENSABLE = words(
    r"""ohne~(?:\w+~)?\w*bus~(?:keine?|(?:geht|läuft|komm|käm|könn|klappt|wird).*\b(?:nichts?|nix))
    | (?:nicht|keinesfalls|keinen~fall|ungern)~(?:\w+~){0,3}(?:verzichten|fehlen|vergessen)
    | bus~(?:\w+~){0,2}(?:kaputt|defekt|zu~klein|verkauft|werkstatt|nicht~mehr~zur)
    | bus\w*:?~ja"""
)
_VEHICLE = r"""(?!autobahn|reeperbahn|kegelbahn|aufzug|bezug)
    (?: \w*bahn|\w*zug|ice?|db|regio|flixtrain|schiene|(?:flix|linien|fern)bus|flug\w*|flieger
      | (?:(?:privat|firmen|dienst|miet)-?)?(?:pkws?|autos?|wagen)|fahrzeugen|bullis?|vans?
      | wohnmobil\w*|(?:fahr)?(?:rad|rädern)|motorr\w+ )"""
_ALONE = r"selbst|selber|privat|individuell|eigenständig|selbstständig|für~sich"
_REQUESTED = words(
    r"""(?:mit|per|im|inkl|samt|plus|ihre?[mn]?|eure?[mn]?)~(?:\w+~)?\w*bus\w* | bitte\w* | ja | ab
    | brauch\w* | bräucht\w* | benötig\w* | gerne? | \w*wünsch\w* | soll\w* | möchte\w* | wäre
    | von~(?:ihnen|euch)"""
)
_NEXT_TOPIC = pattern(r"\d|\bund~(?:wir|ein|die|das)|\b(?:da|weil|denn)\b")
_AGAIN = words(r"(?:gerne?|bitte)~(?:wieder|noch~einmal|nochmal)")
_INCLUDED = pattern(r"\b(?:inkl|samt|mit|im|plus|nebst|mit~\d+~\w+~und)~$")
_STILL_NEEDED = words(r"haben~(?:wir~)?(?:noch~|selbst~|leider~)*(?:keinen|nicht)|keinen~eigenen")
_UNDECIDED = words(
    r"""(?:noch~)?(?:offen|unklar) | wissen~(?:wir~)?noch~nicht | weiß~(?:ich~)?noch~nicht
    | ob~(?:wir|mit|\w*bus) | k\.~?a"""
)
_OWN_WAY = words(
    rf"""(?:mitm?|per|im|in|auf)~(?:de[mrn]?~|unseren~|\d+~)?(?:\w*eigenen?~|privaten?~)?{_VEHICLE}
    | (?:nehmen?|nutzen)~(?:wir~)?(?:de[nr]~(?:zug|ice)|die~bahn)
    | kommen~mit~de[mr]~(?:fähre|schiff)
    | (?:bahn|zug)(?:anreise|fahrt|tickets|fahrkarten|card) | (?:deutschland|gruppen)tickets?
    | flieg(?:en|t) | flüge | rückflug | fahren~(?:\w+~)?(?:zug|bahn) | (?:{_ALONE})~(?:an|hin)
    | fahrgemeinschaft\w* | (?:radeln|segeln|paddeln)~(?:hin|selbst) | treffen~uns~(?:\w+~)?vor~ort
    | eigen(?:e[rn]?~)?anreise | selbstanreise\w* | selbstfahrer | eigenregie | eigene~faust
    | (?:anreise|anfahrt|fahrt|hinkommen)\W*(?:\w+~){{0,5}}
        (?: {_ALONE}|bahn|zug|pkw|flug|gesorgt|geregelt|\w*sache|nicht~kümmern
          | (?:regeln|organisieren|machen|übernehmen|kümmern)~wir )
    | (?:fahren|reisen|kommen|reist|kommt)~(?:\w+~){{0,2}}(?:{_ALONE})
    | (?:nur|lediglich|rein)~(?:die~|das~|eine?~|ums?~)*(?:unterkunft|hotel|übernachtung)"""
)
_PICKUP = words(
    r"""ab(?:zu)?hol\w* | (?:hol|fahr|bring)(?:t|en)~(?:ihr|sie)~uns | abgeholt
    | (?:ihr|sie)~uns~(?:\w+~){0,3}(?:hin)?(?:fahren|bringen|befördern|kutschieren) | zustieg\w*
    | (?:inkl|mit)~(?:an-~und~abreise|anreise|anfahrt|hin-~und~rückfahrt)
    | (?:anreise|rückfahrt)~(?:\w+~){1,4}(?:sie\W*$|enthalten)
    | sie~(?:\w+~)?die~(?:anreise|fahrt)~(?:übernehmen|organisieren)
    | ihre?[mn]?~(?:bus)?fahrer | (?:gefahren|chauffiert)~werden | fahren~lassen"""
)


def read_bus(part: Part) -> Found[bool] | None:
    """The last word on the coach counts; another way to travel beats only a passing mention."""
    body = [sentence for sentence in part if not sentence.signature]
    mentions = [
        hit
        for _, hit in find(_BUS, body)
        if (not hit.past or _AGAIN.search(hit.after))
        and hit.sentence.text.rstrip(":? ") != hit.sentence.label
    ]
    decided = [hit for hit in mentions if not _UNDECIDED.search(hit.clause)]
    own_way = _affirmed(_OWN_WAY, body)
    if decided:
        refusals = [hit for hit in decided if _refused(hit)]
        last = refusals[-1] if refusals and not decided[-1].sentence.corrects else decided[-1]
        revoked = own_way and own_way.sentence.corrects and own_way.span > decided[-1].span
        requested = not own_way or any(_REQUESTED.search(hit.clause) for hit in decided)
        if (refusals or requested) and not revoked:
            return Found(not _refused(last), (last,))
    elif mentions:
        return None
    if own_way:
        return Found(False, (own_way,))
    pickup = _affirmed(_PICKUP, body)
    return Found(True, (pickup,)) if pickup else None


def _affirmed(phrase: re.Pattern[str], body: Part) -> Hit | None:
    hits = (hit for _, hit in find(phrase, body) if not (hit.past or rejected(hit)))
    return next((hit for hit in hits if "nicht " not in hit.lead[-12:]), None)


def _refused(hit: Hit) -> bool:
    if _STILL_NEEDED.search(hit.clause) or _INDISPENSABLE.search(hit.clause):
        return False
    tail = _NEXT_TOPIC.split(hit.tail)[0]
    # In „einschließlich Bus nicht drin“, or in a question, the negation is not about the coach.
    if _INCLUDED.search(hit.before) or (hit.tail.endswith("?") and not hit.sentence.label):
        tail = ""
    return bool(
        _NO_BEFORE.search(hit.before)
        or _NO_AFTER.search(tail)
        or _NO_NEXT.match(hit.after)
        or _NO_IN_LEAD.search(hit.lead)
        or hit.after.strip(": ") in ("0", "n", "-")
    )
