"""Reads whether the group wants a coach from us."""

from orchestrator.team.reader.finding import Found
from orchestrator.team.reader.sentences import Hit, Part, find
from orchestrator.team.reader.spelling import pattern, words

_BUS = words(
    r"""(?!putbus|cottbus|(?:flix|linien|fern|stadt|nacht|air|glo|colum|nim)bus)
        \w*bus(?:se[ns]?|ses)?(?!-?(?:halte|park|stell|bahnhof|fahrer))
    | \w*bus-?(?:an|hin|rück)?(?:fahrt|reise|trans|tour|miet|kosten|bedarf|preis|beförder|gestell
        | unternehm|angebot|wunsch|charter|buchung|leistung|paket|anfrage)\w*
    | (?:shuttle|rück)?(?:transfer|transport)|shuttle|beförderung|doppeldecker|\w*sitzer"""
)
_NO_BEFORE = pattern(
    r"""\b(?:kein\w*|ohne|nicht|weder|statt|\w*eigene[nmr]?|nix|unser(?:e[mn])?)~
        (?:(?:mit|de[mn]|einen|ihre[nm]|extra|\w+en)~)*$
    | \b(?:haben|hat|besitz\w+|stell\w+|organisier\w+)~(?:wir~)?
        (?:(?:schon|bereits|selbst|selber|unseren|einen|ein|den)~)+$"""
)
_NO_AFTER = words(
    r"""nicht(?!~(?:zu|schlecht|verkehrt|vergessen|nur|älter|vor|mehr~als)) | nein | nee | nö
    | kein(?:en|er|e)?(?=\W*$|~(?:nötig|bedarf))
    | unnötig | überflüssig | entfällt | streichen | weglassen | verzichten
    | selbst | selber | eigene[nr]? | vorhanden | anderweitig | stellt(?!~ihr)
    | haben~wir(?!~(?:noch~)?(?:nicht|kein))
    | (?:schon|bereits)~(?:\w+~){0,8}(?:gebucht|organisiert|bestellt|gechartert)"""
)
_INDISPENSABLE = words(
    r"ohne~(?:\w+~)?\w*bus~(?:geht|läuft|komm|könn|klappt|wird).*\b(?:nichts?|nix)"
)
_INCLUDED = pattern(r"\b(?:inkl|samt|mit|plus|nebst)~$")
_STILL_NEEDED = words(r"haben~(?:wir~)?(?:noch~|selbst~|leider~)*(?:keinen|nicht)|keinen~eigenen")
_UNDECIDED = words(
    r"(?:noch~)?(?:offen|unklar)|wissen~(?:wir~)?noch~nicht|weiß~(?:ich~)?noch~nicht|ob~wir|k\.~?a"
)
_OWN_WAY = words(
    r"""(?:mit|per|im|in|auf)~(?:de[mrn]~|unseren~)?(?:\w*eigenen?~|privaten?~)?
        (?:bahn|\w*zug|ice|db|deutschlandticket|autos?|wagen|fahrzeugen|bullis?|wohnmobil\w*
          | (?:privat-?)?(?:pkws?|autos)|flugzeug|flieger|(?:fahr)?(?:rad|rädern)|motorr\w+
          | (?:flix|linien|fern)bus)
    | (?:nehmen?|nutzen)~(?:wir~)?(?:de[nr]~(?:zug|ice)|die~bahn) | fahrgemeinschaft\w*
    | eigen(?:e[rn]?~)?anreise | selbstanreise\w* | selbstfahrer | eigenregie
    | (?:bahn|zug)(?:anreise|tickets|fahrkarten) | flieg(?:en|t) | flüge
    | (?:anreise|anfahrt|fahrt|hinkommen)\W*(?:\w+~){0,5}
        (?:selbst|selber|privat|individuell|eigenständig|selbstständig|bahn|zug|pkw|flug
          | (?:regeln|organisieren|machen|übernehmen)~wir)
    | (?:fahren|reisen|kommen)~(?:\w+~){0,2}
        (?:selbst|selber|privat|individuell|eigenständig|selbstständig)
    | (?:nur|lediglich)~(?:die~|das~|eine?~)?(?:unterkunft|hotel|übernachtung)"""
)
_PICKUP = words(
    r"""ab(?:zu)?hol\w* | hol(?:t|en)~(?:ihr|sie)~uns | abgeholt | zustieg\w*
    | (?:inkl|mit)~(?:an-~und~abreise|anreise|anfahrt|hin-~und~rückfahrt)
    | ihre?[mn]?~(?:bus)?fahrer"""
)


def read_bus(part: Part) -> Found[bool] | None:
    """The last word on the coach counts; other ways to travel count only without one."""
    body = [sentence for sentence in part if not sentence.signature]
    mentions = [
        hit
        for _, hit in find(_BUS, body)
        if not hit.past and hit.sentence.text.rstrip(":? ") != hit.sentence.label
    ]
    decided = [hit for hit in mentions if not _UNDECIDED.search(hit.clause)]
    if decided:
        refusals = [hit for hit in decided if _refused(hit)]
        last = refusals[-1] if refusals and not decided[-1].sentence.corrects else decided[-1]
        return Found(not _refused(last), (last,))
    for wanted, phrase in ((False, _OWN_WAY), (True, _PICKUP)):
        for _, hit in find(phrase, () if mentions else body):
            if not hit.past and not words("nicht").search(hit.lead[-12:]):
                return Found(wanted, (hit,))
    return None


def _refused(hit: Hit) -> bool:
    if _STILL_NEEDED.search(hit.clause) or _INDISPENSABLE.search(hit.clause):
        return False
    tail = pattern(r"\d|\bund~(?:wir|ein|die|das)|\b(?:da|weil|denn)\b").split(hit.tail)[0]
    # In „einschließlich Bus nicht drin“, or in a question, the negation is not about the coach.
    if _INCLUDED.search(hit.before) or (hit.tail.endswith("?") and not hit.sentence.label):
        tail = ""
    return bool(
        _NO_BEFORE.search(hit.before)
        or _NO_AFTER.search(tail)
        or words("verzichten").search(hit.lead)
    )
