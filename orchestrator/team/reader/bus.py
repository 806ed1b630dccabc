"""Reads whether the group wants a coach from us."""

from orchestrator.team.reader.finding import Found
from orchestrator.team.reader.sentences import Hit, Part, find
from orchestrator.team.reader.spelling import pattern, words

_BUS = words(
    r"""(?:reise|klein|mini|komfort|luxus|omni|auto|midi|fernreise|charter|vereins|mannschafts
      | firmen|nordlicht)?
    bus(?:se[ns]?|ses)?|bus-?(?:an|hin|rück)?(?:fahrt|reise|transfer|transport|tour|anmietung
      | kosten|bedarf|preis|beförderung|gestellung)\w*
    | (?:shuttle|rück)?(?:transfer|transport)|shuttle|beförderung|doppeldecker|\w*sitzer"""
)
_NO_BEFORE = pattern(
    r"""\b(?:kein\w*|ohne|nicht|weder|statt|eigene[nmr]?|nix)~(?:
      (?:mit|de[mn]|einen|ihre[nm]|extra|\w+en)~)*$
    | \b(?:haben|besitzen|stellen|organisieren)~(?:wir~)?(?:
      (?:schon|bereits|selbst|selber|unseren|einen|den)~)+$"""
)
_NO_AFTER = words(
    r"""nicht(?!~(?:zu|schlecht|verkehrt|vergessen|nur|älter|vor|mehr~als))|nein|nee|kein
    (?:en|er|e)?
    (?=\W*$|~(?:nötig|bedarf))|unnötig|entfällt|selbst|selber|vorhanden
    | haben~wir(?!~(?:noch~)?(?:nicht|kein))|(?:schon|bereits)~(?:\w+~){0,8}
    (?:gebucht|organisiert|bestellt|gechartert)|anderweitig
    | eigene[nr]?|stellt|streichen|weglassen|verzichten|überflüssig|nö"""
)
_STILL_NEEDED = words(r"haben~(?:wir~)?(?:noch~|selbst~|leider~)*(?:keinen|nicht)|keinen~eigenen")
_UNDECIDED = words(
    r"(?:noch~)?(?:offen|unklar)|wissen~(?:wir~)?noch~nicht|weiß~(?:ich~)?noch~nicht|ob~wir|k\.~?a"
)
_OWN_WAY = words(
    r"""(?:mit|per|im|in)~(?:de[mrn]~|unseren~)?(?:eigenen?~|privaten?~)?
    (?:bahn|\w*zug|ice|db|autos?|wagen|fahrzeugen|pkws?|privat-?(?:pkws?|autos)|flugzeug|flieger
      | fahrrad|rad|rädern|fahrrädern|motorr\w+|fahrgemeinschaften|bullis?|deutschlandticket
    | flixbus|linienbus|fernbus|wohnmobil\w*)
    | (?:nehmen|nutzen)~(?:wir~)?(?:den~zug|die~bahn)|eigen(?:e[rn]?~)?anreise|selbstanreise\w*
    | selbstfahrer|(?:bahn|zug)anreise|flieg(?:en|t)|eigenregie
    | (?:anreise|anfahrt|fahrt|hinkommen)\W*(?:\w+~){0,5}(?:selbst|selber|privat|individuell
      | eigenständig|selbstständig|bahn|zug|pkw|flug|
    (?:regeln|organisieren|machen|übernehmen)~wir)
    | (?:fahren|reisen|kommen)~(?:\w+~){0,2}(?:selbst|selber|privat|individuell|eigenständig
      | selbstständig)
    | nur~(?:die~|das~|eine?~)?(?:unterkunft|hotel|übernachtung)"""
)
_PICKUP = words(
    r"""ab(?:zu)?hol\w*|hol(?:t|en)~(?:ihr|sie)~uns|abgeholt|zustieg\w*|(?:inkl|mit)~
    (?:an-~und~abreise|anreise|anfahrt|hin-~und~rückfahrt)"""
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
    if _STILL_NEEDED.search(hit.clause):
        return False
    tail = pattern(r"\d|\bund~(?:wir|ein|die|das)|\b(?:da|weil|denn)\b").split(hit.tail)[0]
    if hit.tail.endswith("?") and not hit.sentence.label:
        tail = ""
    return bool(
        _NO_BEFORE.search(hit.before)
        or _NO_AFTER.search(tail)
        or words("verzichten").search(hit.lead)
    )
