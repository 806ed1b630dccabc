"""The town where the coach picks the group up."""

import re

from orchestrator.intake.reader.finding import Found
from orchestrator.intake.reader.nouns import is_people, is_thing
from orchestrator.intake.reader.sender import phrase
from orchestrator.intake.reader.sentences import Hit, Part, find, without_signature
from orchestrator.intake.reader.spelling import MONTHS, WEEKDAYS, fold, pattern

_PICKUP = pattern(
    r"""\b(?: ab(?:/bis)?(?:~(?:werk|bahnhof|schule|hbf))? | (?:abfahrts?|abhol|start)ort:?
        | abholung: | abfahrt: | (?:abfahrt|abholung|start|starten|treffpunkt|abgeholt)
          (?:~[a-z]+){0,5}?~(?:in|ab|von) )~(?=[a-z])
    | \b(?:in|aus|von)~
        (?=(?:[a-z-]+~){1,4}(?:abholen|abgeholt|abzuholen|losfahren|starten|nach)\b)"""
)
_HOME = pattern(r"(?<![\d/-])(?<!\d~)\b\d{5}~(?=[a-z])|\b(?:grüßen?|gruß)~aus~|^(?:wohn)?ort:~")
_SIGNED = pattern(
    r"(?:schule|gymnasium|verein|gemeinde|chor|[ck]lub|gmbh|e\.~?v\.)[^,]{0,40},~(?=[a-z -]+$)"
)
_TOWN = re.compile(
    r"(?:(?:Bad|Sankt|St\.|Groß|Klein|Neu|Alt|\w+isch) )?"
    r"[A-ZÄÖÜ][^\W\d_]{2,24}(?:-[^\W\d_]{2,20})?\b"
)
_NO_TOWN = pattern(
    rf"""{"|".join(MONTHS + WEEKDAYS)}|anfang|mitte|ende|ostern|pfingsten|himmelfahrt|silvester
    | \w*(?:gelände|schule|gymnasium|platz|tag|firma|büro|kirche|halle|zentrum|wache|straße|tür
        | (?:vereins|sport|[ck]lub|pfarr|schützen|gemeinde|senioren|jugend)(?:heim|lokal)
        | haus|(?:bahn|schul|betriebs)hof|stelle|werk|amt|ort|sitz|markt|punkt)
    | kw|hbf|zob|de[mnr]|uns\w*|ihr\w*|ihnen|ein\w*|sofort|hier|dort|bis|tel\w*|zuhause
    | vorstand|sekretariat|orga\w*"""
)


def read_abholort(part: Part) -> Found[str] | None:
    """„Ab Vereinsheim“ names no town."""
    return _town(_PICKUP, without_signature(part))


def home_town(part: Part) -> Found[str] | None:
    """The town in the writer's address or greeting."""
    return _town(_HOME, part) or _town(_SIGNED, [s for s in part if s.signature])


def _town(before: re.Pattern[str], part: Part) -> Found[str] | None:
    for _, hit in find(before, part):
        text = hit.sentence.text
        rest = Hit(hit.sentence, hit.end, min(hit.end + 60, len(text)))
        lower = hit.sentence.whole.written.islower()
        town = rest.text and _TOWN.match(rest.written.title() if lower else rest.written)
        if town and not hit.past and phrase(town[0]):
            word = fold(town[0])
            if not (_NO_TOWN.fullmatch(word) or is_thing(word) or is_people(word)):
                said = Hit(hit.sentence, hit.start, min(hit.end + len(word), len(text)))
                return Found(town[0], (said,))
    return None
