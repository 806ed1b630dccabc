"""The coach: whether the group wants one from us."""

import re

from orchestrator.intake.reader.finding import Found, against, rejected, unsure
from orchestrator.intake.reader.sentences import Hit, Part, find, without_signature
from orchestrator.intake.reader.spelling import WEEKDAYS, pattern, words
from orchestrator.intake.reader.topics import of_activity, of_occasion, of_some

BUS = words(
    r"""(?!\w*(?: (?:put|cott|ko|glo|lum|nim)bus | bus(?:ch|en|i|s[aie]\w\w|te?\w?\b)  # other words
                | (?:flix|linien|fern|stadt|nacht|air)bus                            # not a coach
                | bus-?(?:halte|park|stell|bahnhof|fahrer|verbind|anbind|verein) ))
        \w*bus\w*
    | (?:shuttle|rück)?(?:transfer|transport) | shuttle | beförderung
    | \w*sitzer(?<!besitzer)n? | (?:fahrzeug|wagen|einen)~von~(?:ihnen|euch)
    | ihre?m?~fahrzeug"""
)
_NO_BEFORE = pattern(
    r"""\b(?:kein\w*|ohne|nicht|weder|statt|\w*eigene[nmr]?|private\w?|nix|no|0|seine[mn])~
        (?:(?:mit|de[mn]|einen|ihre[nm]|extra|\w+en)~)*$
    | \b(?:mit|nehmen)~unsere[mn]~$ | \b(?:gemietet|geliehen)e\w?~$
    | \b(?<!\bsie~)(?<!\bihr~)(?:haben|hat|besitz\w+|stell\w+|organisier\w+)~(?:wir~)?
        (?:(?:schon|bereits|selbst|selber|unseren|einen|ein|den|\d)~)+$"""
)
_NO_AFTER = words(
    r"""nicht(?!~(?:zu(?!~(?!vergessen)\w+en\W*$)|schlecht|verkehrt|nur|vor|mehr~als)\b
        | ~(?!nötig|dabei|enthalten)\w+~sein)
    | nein | nee | nö | keinesfalls | k(?:ei|en|aa|oa)n(?:e[nr]?|a)?(?=\W*$|~(?:nötig|bedarf)) | weg
    | unnötig | überflüssig | entbehrlich | hinfällig | entf[aä]e?ll\w+ | erübrigt | gestrichen
    | streichen | weglassen | verzichten | sparen | ab(?:zu)?sehen | sehen~wir~ab | (?:he)?raus\w*
    | selbst|selber|eigene[nr]?|vorhanden|erledigt | (?:ge|ver)sorgt | anderweitig | zu~keine\w
    | (?:stellt|besorgt|organisiert|hat(?=~(?:mein|unser)))(?!~(?:ihr|bitte|werden|am~besten|gern))
    | (?<=^~)de[rs]~(?:vereins|gemeinde|firma|schule) | haben~wir(?!~(?:noch~)?(?:nicht|kein))
    | kümmern~wir
    | (?:schon|bereits)~(?:\w+~){0,8}(?:gebucht|organisiert|bestellt|gechartert) | außen~vor"""
)
_NO_IN_LEAD = words(r"(?:verzicht|erübrig|entfäll|streich|stornier|spar)(?:t|en)|stellt~uns|leiht")
_NO_ANSWER = pattern(r",~(?:den~)?brauchen~wir~nicht|[: ]+[0n-]$")
_INDISPENSABLE = words(
    r"""ohne~(?:\w+~)?\w*bus~(?:keine?|(?:geht|läuft|komm|käm|könn|klappt|wird).*\b(?:nichts?|nix))
    | (?:nicht|keinesfalls|keinen~fall|ungern)~(?:\w+~){0,3}(?:verzichten|fehlen|vergessen)
    | bus\w*:?~ja | haben~(?:(?:wir|noch|selbst|leider|bisher)~)*(?:keinen|nicht)|keinen~eigenen"""
)
_VEHICLE = r"""(?: (?:regional|bundes|eisen|s-)?bahn|\w*express|(?:regional|nacht|sonder|auto)?zug
    | ice?|db|regio|railjet|schiene|flixtrain|(?:flix|linien|fern)bus|flug(?:zeug)?|flieger
    | (?:(?:privat|firmen|dienst|miet)-?)?(?:pkws?|autos?|wagen)|fahrzeugen|wohnmobil\w*
    | bullis?|vans?|motorr(?:ad|ädern?)|maschinen|(?:fahr)?(?:rad|rädern) )"""
_ALONE = r"selbst|selber|privat|individuell|eigenständig|selbstständig|für~sich"
_REQUESTED = words(
    r"""(?:mit|per|im|inkl|samt|plus|ihre?[mn]?|eure?[mn]?)~(?:\w+~)?\w*bus\w* | bitte\w* | ja | ab
    | \w*brauch\w* | bräucht\w* | benötig\w* | gerne? | \w*wünsch\w* | soll\w* | möchte\w* | wäre
    | von~(?:ihnen|euch) | \w*biete\w+ | \w*kalkul\w+"""
)
_NEXT_TOPIC = pattern(r"\d|\bund~(?:wir|ein|die|das|nicht)|\b(?:da|weil|denn)\b")
_AGAINST = words(
    r"""nicht|kein\w*|kaum|selb\w+|eigen\w*|privat|schon|bereits|meine[sr]|\w*unternehm\w+|niemand
    | über~(?:d|eine|unser)\w+|kümmer[et]|bringt|sonst|sponser\w+|ge(?:klärt|regelt)|schenken"""
)
_INCLUDED = pattern(r"\b(?:inkl|samt|mit|im|plus|nebst|mit~\d+~\w+~und)~$")
_UNDECIDED = words(r"offen|unklar|(?:wissen|weiß)~(?:\w+~)?noch~nicht|ob~(?:wir|mit|\w*bus)")
_OWN_WAY = words(
    rf"""(?:mitm?|per|im|in|auf)~(?:(?:de[mrn]?|unser\w+|ihren|\d+|\w*eigenen?|privaten?)~)*{_VEHICLE}
    | (?:nehmen?|nutzen)~(?:wir~)?(?:de[nr]|die)~{_VEHICLE} | (?:den~zug|die~bahn)~nehmen
    | kommen~mit~de[mr]~(?:fähre|schiff) | treffen~uns~(?:\w+~)?vor~ort
    | (?:bahn|zug|flug)(?:(?:an)?reise|fahrt|tickets|fahrkarten) | (?:deutschland|gruppen)tickets?
    | (?:wir|gruppe)~(?:\w+~){{0,5}}flieg(?:en|t) | fliegen~wir | ^fliegen | flüge
    | rückflug | fahren~(?:\w+~)?(?:zug|bahn) | (?:{_ALONE})~(?:an|hin)
    | fahrgemeinschaft\w* | (?:radeln|segeln)~(?:\w+~){{0,4}}(?:hin|selbst)
    | eigen(?:e[rn]?~)?anreise | selbstanreise\w* | selbstfahrer | eigenregie | eigene~faust
    | eigener~achse | ohne~anreise | (?:{_ALONE})e~anreise
    | (?:anreise|anfahrt|fahrt|hinkommen)\W*(?:\w+~){{0,5}}
        (?: {_ALONE}|bahn|zug|pkw|flug|gesorgt|geregelt|\w*sache|nicht~kümmern
          | (?:regeln|organisieren|machen|übernehmen|kümmern)~wir )
    | (?:fahren|reisen|kommen|reist|kommt)~(?:\w+~){{0,2}}(?:{_ALONE})
    | (?:nur|rein)~(?:die~|das~|eine?~|ums?~)*(?:unterkunft|hotel|übernachtung)(?!~mit)"""
)
_ANY_WAY = words(
    rf"""(?!rad|wagen|db|van|masch){_VEHICLE} | (?:kommen|reisen)~(?:mit~dem|per)~\w+ | geflogen
    | busfahrer | fahrzeug | die~(?:anreise|anfahrt|fahrt~dorthin)(?!.*\d)"""
)
_YOU = words(r"sie|ihr|ihnen|euch")
_JOURNEY = pattern(r"an(?:reis|fahrt|kunft)|\b(?:reis|komm)en\b|\bhin\b|\bab~[a-z]|\d\.~?\w")
_ARRIVAL = pattern(r"reis|komm|anfahrt|\bhin|nehmen|wir~fahren|flieg|flug|gebucht")
_ONE_DAY = words(rf"(?:{'|'.join(WEEKDAYS)})\w*|vor~ort|abends|\w*mittags|hinauf|hoch|am~hotel")
_PICKUP = words(
    r"""ab(?:zu)?hol\w* | (?:hol|fahr|bring)(?:t|en)~(?:ihr|sie)~uns | abgeholt
    | (?:ihr|sie)~uns~(?:\w+~){0,3}(?:hin)?(?:fahren|bringen|befördern|kutschieren) | zustieg\w*
    | (?:inkl|mit)~(?:an-~und~abreise|anreise|anfahrt|hin-~und~rückfahrt)
    | sie~(?:\w+~)?die~(?:anreise|fahrt)~(?:übernehmen|organisieren)
    | (?<!der~)(?:anreise|rückfahrt)~(?:\w+~){0,6}(?:an(?:zu)?bieten|\w*kalkulieren|ein\w*rechnen)
    | ihre?[mn]?~(?:bus)?fahrer | (?:gefahren|chauffiert)~werden | fahren~lassen | der~uns~fährt"""
)


def read_bus(part: Part) -> Found[bool] | None:
    """A word on the coach beats another way to travel, unless the coach is named in passing."""
    body = without_signature(part)
    asked = (sentence for sentence in body if sentence.text.rstrip(":? ") != sentence.label)
    mentions = [hit for _, hit in find(BUS, asked) if not hit.past or "wieder" in hit.after]
    said = [Found(not _refused(h), (h,)) for h in mentions if not _UNDECIDED.search(h.clause)]
    own_way = [Found(False, (hit,)) for hit in _affirmed(_OWN_WAY, body)][:1]
    if firm := [found for found in said if not on_site(found)]:
        refusals = [found for found in firm if not found.value]
        requests = [f for f in firm if f.value and _REQUESTED.search(f.hits[0].clause)]
        arrivals = [found for found in own_way if _ARRIVAL.search(found.hits[0].clause)]
        chosen = (refusals[-1:] or requests or arrivals or firm)[0]
        chosen = firm[-1] if firm[-1].hits[0].sentence.corrects else chosen
        chosen = against(chosen, (*refusals, *requests, *arrivals, firm[0]))
        hit = chosen.hits[0]
        hedged = own_way or _AGAINST.search(hit.lead + hit.text + hit.after)
        settled = refusals or requests or _INDISPENSABLE.search(hit.clause)
        return unsure(chosen) if hedged and not settled else chosen
    if mentions:
        # A coach on one day of the programme may or may not be one for the trip.
        hinted = own_way + [Found(True, found.hits) for found in said]
        return unsure(hinted[0]) if hinted else None
    if implied := own_way + [Found(True, (hit,)) for hit in _affirmed(_PICKUP, body)][:1]:
        return against(implied[0], implied)
    # Whatever the wording, a word of getting there may say who sees to it.
    hints = (Found(bool(_YOU.search(hit.clause)), (hit,)) for hit in _affirmed(_ANY_WAY, body))
    return next(map(unsure, hints), None)


def on_site(said: Found[bool]) -> bool:
    """„Kaffee im Bus“ and „am Sonntag ohne Bus“ do not say whether the trip has a coach."""
    hit = said.hits[0]
    ride = (hit.before.endswith((" im ", " dem ")) or "rundfahrt" in hit.text) and of_activity(hit)
    day_off = not said.value and _ONE_DAY.search(hit.clause)
    return bool(ride or day_off) and not _JOURNEY.search(hit.clause)


def _affirmed(phrase: re.Pattern[str], body: Part) -> list[Hit]:
    """Where the words say how the group gets there, and not how it goes on an outing."""
    hits = (hit for _, hit in find(phrase, body) if not (hit.past or rejected(hit)))
    return [hit for hit in hits if "nicht " not in hit.lead[-12:] and _is_the_journey(hit)]


def _is_the_journey(hit: Hit) -> bool:
    outing = of_occasion(hit) or _ONE_DAY.search(hit.clause)
    aside = of_some(hit) or (outing and not _JOURNEY.search(hit.clause))
    return not _UNDECIDED.search(hit.clause) and (hit.text.endswith("reise") or not aside)


def _refused(hit: Hit) -> bool:
    if _INDISPENSABLE.search(hit.clause):
        return False
    tail = _NEXT_TOPIC.split(hit.tail)[0]
    # In „einschließlich Bus nicht drin“, or in a question, the negation is not about the coach.
    if _INCLUDED.search(hit.before) or (hit.tail.endswith("?") and not hit.sentence.label):
        tail = ""
    before = _NO_BEFORE.search(hit.before) or _NO_IN_LEAD.search(hit.lead) or "verein" in hit.text
    return bool(before or _NO_AFTER.search(tail) or _NO_ANSWER.match(hit.after))
