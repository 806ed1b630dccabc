"""Reads how long the group stays, in nights."""

import re

from orchestrator.intake.reader.finding import Found, Missing, against, rejected
from orchestrator.intake.reader.sentences import Hit, Part, find
from orchestrator.intake.reader.spelling import pattern, words
from orchestrator.intake.reader.topics import of_activity

_OPEN = "Die Reisedauer steht nach Ihrer Nachricht noch nicht fest."

_SPELLED = ("zwei", "drei", "vier", "fuenf", "sechs", "sieben", "acht", "neun", "zehn")
_LENGTH = pattern(
    rf"""(?<![\w.])(?<!\d:)(?P<least>(?:\d\d?|eine?)~?(?:-|bis|oder|/)~?|(?:\w+stens|max\w*)~)?
        (?P<count>\d{{1,3}}|eine[nr]?|ein)[- ]?
        (?:(?:volle|ganze|schöne|einzige)n?~|x~?|mal~|einmal~|statt~\d+~)?
        (?: nächte | nacht | (?:hotel)?übernacht(?:ung|ungen|en) | üf?
          | (?P<days>tage|tägig\w*|(?<=\d[- ])tages-?(?:fahrt|reise|tour)\w*)
          | (?P<weeks>wochen?|wöchig\w*) )\b
    | \b(?:nächte|(?P<days_label>tage))\)?~?[:=]~?(?P<value>\d{{1,3}})\b(?!\.\d)
    | \b(?P<spelled>{"|".join(_SPELLED)})(?:tägig|tages)\w*"""
)
_NO_STAY_BEFORE = pattern(
    r"""\b(?:vor|in|innerhalb(?:~von)?|binnen|seit|davon|um|oder
    | nächsten|letzten|ersten|pro|jede|die)~$"""
)
_NO_STAY_AFTER = pattern(
    r"""~(?:vor|später|früher|danach|davor|da?rauf|nach~(?:ostern|pfingsten|hinten|vorne?)
      | zeit|frei|zur~freien|im~voraus|bedenk|option|im~urlaub)"""
)
_DAY_TRIP = words(
    r"""tages(?:fahrt|\w*ausflug|tour|reise|trip|exkursion)|eintägig\w*
    | (?:ohne|keine)~(?:übernachtung|nächte)
    | (?:selben|gleichen)~(?:tag|abend)|(?:für|nur)~(?:de[rn]~)?(?:eine?n?|1)~tag|ganztagesfahrt
    | übernachtet~wird~nicht"""
)
_HOME_AT_NIGHT = pattern(
    r"""(?:abend\w*|spät|\bnachts?|\d~uhr|gegen~\d+)~(?:\w+~){0,4}(?:zurück|heim|daheim|zu~hause)
    | (?:rück(?:kehr|fahrt|kunft)|zurück|heimfahrt):?~(?:\w+~){0,2}(?:\d[\d:.]*~uhr|abend|\d+:)
    | \b(?:einen|1)~(?:\w+en~)?tag~(?:lang|i[mn]s?|ans?|auf|nach)\b | \d\.~hin~und~zurück"""
)
_SLEEPS = pattern(
    r"""(?<!kein~)(?<!keine~)(?:\bzimmer|hotel|unterkunft)(?!~(?:\w+~){1,2}(?:nicht|kein))
    | \Bzimmer|übernacht|nächte|pension|herberge|wochenend"""
)
_LODGES = pattern(r"nächte|übernacht|\d\.")
_BACK = pattern(r"\b(?:zurück|rück\w+|abreis|heim)")
_BACK_LATER = pattern(
    r"""\b(?:(?:nächsten|folgenden)~(?:tag|morgen) | folgetag
    | (?:(?P<days>\d\d?)~(?:tage|nächte)|eine~(?P<week>woche)|tags?)~(?:später|danach|darauf))"""
)


def read_naechte(part: Part) -> Found[int] | Missing | None:
    """Nights that are spelled out win over days and weeks, and the longest stay over its parts."""
    stays = [(match, hit) for match, hit in find(_LENGTH, part) if _is_stay(hit)]
    in_nights = [stay for stay in stays if not is_rough(stay[1])]
    lengths = [_nights(*stay) for stay in in_nights or stays]
    found = [length for length in lengths if isinstance(length, Found)]
    if found and len(found) == len(lengths):
        return against(max(found, key=lambda n: (n.hits[0].sentence.corrects, n.value)), found)
    return next((length for length in lengths if isinstance(length, Missing)), _implied(part))


def is_rough(hit: Hit) -> bool:
    """„3 Tage“ is said of two nights and of three, and „eine Woche“ of a school week."""
    return any(unit in hit.text for unit in ("tag", "taeg", "woch", "woech"))


def may_be_a_day_trip(part: Part) -> bool:
    """An outing, with no word of a bed."""
    return any("ausflug" in sentence.text for sentence in part) and not any(find(_SLEEPS, part))


def _implied(part: Part) -> Found[int] | None:
    for match, hit in find(_BACK_LATER, (s for s in part if _BACK.search(s.text))):
        return Found(7 if match["week"] else int(match["days"] or 1), (hit,))
    # Those who are home at night and name no bed are on a day trip, too.
    said = [*find(_DAY_TRIP, part), *find(_HOME_AT_NIGHT, () if any(find(_SLEEPS, part)) else part)]
    day_trips = (hit for _, hit in said if not (hit.past or rejected(hit)))
    return next((Found(0, (hit,)) for hit in day_trips), None)


def _is_stay(hit: Hit) -> bool:
    aside = _NO_STAY_BEFORE.search(hit.before) or _NO_STAY_AFTER.match(hit.after)
    outing = of_activity(hit) and not _LODGES.search(hit.clause)
    return not (aside or outing or hit.past or hit.sentence.signature or rejected(hit))


def _nights(match: re.Match[str], hit: Hit) -> Found[int] | Missing:
    if match["least"]:
        return Missing(_OPEN, (hit,))
    count = match["count"] or match["value"] or str(_SPELLED.index(match["spelled"]) + 2)
    number = int(count) if count.isdigit() else 1
    return Found(number * 7 if match["weeks"] else number - is_rough(hit), (hit,))
