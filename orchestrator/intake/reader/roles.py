"""Says what each day in a text is: an end of the trip, part of a range, or other business."""

import re
from dataclasses import dataclass, field

from orchestrator.intake.reader.days import Day, days
from orchestrator.intake.reader.finding import rejected
from orchestrator.intake.reader.sentences import Hit, Part
from orchestrator.intake.reader.spelling import pattern, words

_TIME = r"""(?:,?~?\(?(?:(?:ab|um|gegen|ca)~)*\d\d?(?:[:.]\d\d)?~?(?:uhr|h)\)?|,?~\d\d?:\d\d
    |~\(?(?:früh|morgens|abends?|\w*mittags?|anreise|danach|davor)\)?)?"""
_UNTIL = pattern(
    rf"""{_TIME}[ ,)]*(?:-+>?|bis~?[:=]?|;~bis[:=]|to)~*
    (?:(?:zum|zu|inkl|und~mit|de[mnr]|darauf\w*|folgenden|nächsten|am|christi)~)*"""
)
_AND = pattern(r"~?(?:und|[/+&,]|(?:,~)?auf)~?(?:de[mn]~)?")
_CUE = words(
    r"""(?P<first>abreisen(?=.*\bhier)|nach~(?!hause)\w+~abreisen
        | anreis\w*|anzureisen|anfahrt|ankunft\w*|ankommen|eintreffen|aufbrechen
        | ^kommen(?=~$)|wir~kommen(?=~(?:schon~)?(?:am~)?$)|an(?=\W*$|~und)|check-?~?in|einchecken
        | hin(?:fahr\w*|reise\w*|flug)?|los(?:geh|fahr)?\w{0,2}|start\w*
        | (?:reise|fahrt)?beginn\w*|1\.~(?:reise)?tag|(?:ab|vo[nm])(?=~?[:=]?~?(?:de[mn]~)?$))
    | (?P<last>abreis(?!e~(?:hier|ab|bei~uns))\w*|abzureisen|check-?~?out|auschecken|verlassen
        | zurück\w*|rück(?=:)|rück(?:fahrt|reise|kehr|(?:an)?kunft|weg|flug)\w*
        | heim(?:fahr|reis|kehr)\w*|heim|daheim|(?:nach|zu)~hause?|gehen(?=~(?:am~)?$)
        | (?:reise|fahrt)?ende(?!~[a-z])|ende[nt]|letzter~(?:reise)?tag|wir~ab(?=\.)
        | absetzen|wieder~(?:ab\w*|weg|da|hier|in|runter|rauf|aufbrechen|los)|wieder(?=\W*$)
        | bis(?=~?[:=]?~?(?:(?:zum|de[mn]|inkl|\w*folgenden|nächsten)~)*$))
    | (?P<leaving>abfahrt\w*|abfahren|abreise)"""
)
_ARRIVAL = pattern("ankunft|anreise")  # after which an „Abfahrt“ is the way home
_CLAUSE_END = pattern(r"\bund\b|[,;]")
_AWAY = r"""erreichbar|(?:zu|sie|mich|uns)~erreichen|erreich(?:en~sie|t~ihr)
    | \w*büro(?!~(?:fährt|fliegt|plant|reist|möchte|will))|betriebsferien|im~\w*urlaub|verreist
    | abwesend|außer~haus|geschlossen|nicht~(?:da|zu~hause)"""
_ABSENCE = words(_AWAY)
_OTHER_BUSINESS = words(
    rf"""{_AWAY}
    | \w*antwort\w*|rückmeld\w*|bescheid|melden?|telefon\w*|anruf\w*|rufen|rückruf
    | \w*frist|\w*abgabe|(?:melde|anmelde|einsende|redaktions)schluss|deadline
    | entscheid\w*|abstimm\w*|stornier\w*|\w*zahlung|nächste[rs]?~(?!freie)\w+~ist
    | \w*versammlung|\w*sitzung|elternabend|bespr[eo]ch\w+|treffen~wir~uns|tagt(?!~in~$)
    | geb(?:oren|urtsdatum)?|gegr\w*|eingegangen|gesendet|übermittelt|stand(?=:)
    | (?:schreiben|mail|nachricht|gespräch|rechnung|anzeige|ihre?m?~angebot)(?=~vom~$)"""
)
_TRAVEL = words(r"\w*fahr(?:t|en)|\w*reisen?|\w*termin|zeitraum|nach|möchten|wollen|ausflug|geht")
_SETTLED = pattern(r"\d\.~?(?:\d|[a-z]{3}).*[:)]")  # other business that has its own date
_DEADLINE = pattern(r"\b(?:bis|spätestens|vor)(?:~(?:zum|spätestens|de[mn]|bitte))*:?~$")
_OFFER = words(r"(?:angebot|preis|info)\w*|unterlagen|\w*zahl|liste|zusage|\w*schick\w+|\w*senden")
_STAYING = words(r"bleiben|fährt|fahren|verläng\w+|dauer\w*|aufenthalt|zurück\w*|abreise|rückfahrt")
_BEFORE_A_DAY = pattern(r"(?:\b(?:am|zum|de[mn]|bis|ab|a[nb]reise)|(?:reise|fahrt):)~$")


@dataclass
class Roles:
    ranges: list[tuple[Day, Day]] = field(default_factory=list)
    firsts: list[Day] = field(default_factory=list)
    lasts: list[Day] = field(default_factory=list)
    loose: list[Day] = field(default_factory=list)
    """Dates with no word that says what they are."""
    weekdays: list[Day] = field(default_factory=list)
    """Likewise, but without a date."""


def roles(part: Part) -> Roles:
    found = Roles()
    named = list(days(part))
    used = index = 0  # how far into the sentence the cues belong to earlier days
    while index < len(named):
        day, following = named[index], named[index + 1] if index + 1 < len(named) else None
        if not index or named[index - 1].hit.sentence is not day.hit.sentence:
            used = 0
        if following and _joined(day, following):
            # „15./16./17. Januar“
            while index + 2 < len(named) and _joined(following, named[index + 2]):
                following, index = named[index + 2], index + 1
            # A deadline or a meeting has one date: only an absence has two, as a trip does.
            other = _ABSENCE if following.month else _OTHER_BUSINESS
            if about_trip(day.hit.through(following.hit), other):
                found.ranges.append((day, following))
            used, index = following.hit.end, index + 2
            continue
        role, used = _role(day.hit, used, following.hit if following else None)
        index += 1
        if not about_trip(day.hit) or _aside(day):
            continue
        arrived = found.firsts and _ARRIVAL.search(found.firsts[-1].hit.before)
        if role == "last" or (role == "leaving" and arrived):
            found.lasts.append(day)
        elif role:
            found.firsts.append(day)
        else:
            (found.loose if day.dated else found.weekdays).append(day)
    leaves = ["abreis" in day.hit.lead for day in found.lasts]
    if leaves == [True, False] and not (found.firsts or found.loose):
        found.firsts.append(found.lasts.pop(0))  # from home, since a return follows
    return found


def about_trip(hit: Hit, other: re.Pattern[str] = _OTHER_BUSINESS) -> bool:
    """False for an earlier trip, and for `other` business such as a deadline or office hours."""
    if hit.sentence.signature or hit.past or rejected(hit):
        return False
    # Of travel and other business, the word nearer to the day says what it is about.
    lead = _TRAVEL.split(_SETTLED.split(hit.lead)[-1])
    tail = _TRAVEL.split(hit.tail.split(". ")[0].split(" und ")[0][:45])[0]
    return not (other.search(lead[-1]) or (len(lead) == 1 and other.search(tail)))


def _joined(first: Day, last: Day) -> bool:
    gap = first.hit.gap(last.hit) or ""
    if not _AND.fullmatch(gap):
        return bool(_UNTIL.fullmatch(gap))
    next_day = (first.day or -1) + 1 == last.day or (first.weekday, last.weekday) == (5, 6)
    return next_day or "auf" in gap or first.hit.before.endswith(("zwischen ", "zwischen dem "))


def _role(hit: Hit, used: int, following: Hit | None) -> tuple[str | None, int]:
    """The nearest cue before the day, or else the first one after it; and where that ends."""
    text = hit.sentence.text
    lead = _CLAUSE_END.split(text[max(used, hit.start - 80) : hit.start])[-1]
    if cues := [cue for cue in _CUE.finditer(lead) if cue[0] not in ("an", "wieder")]:
        return cues[-1].lastgroup, hit.end
    rest = (hit.gap(following) if following else None) or hit.after
    # The comma of „am Freitag, dem 9. Juli, los“ ends no clause.
    start = int(rest.startswith(",") and "," in hit.text)
    for cue in _CUE.finditer(_CLAUSE_END.split(rest[start:])[0].rstrip()):
        if cue[0] not in ("ab", "von", "vom", "bis"):
            return cue.lastgroup, hit.end + start + cue.end()
    return ("last" if rest[start:].startswith((" ab.", " ab,")) else None), hit.end


def _aside(day: Day) -> bool:
    """A deadline, the date of the letter, or a number that only looks like a day."""
    hit, received = day.hit, day.hit.sentence.received
    if day.day and not day.month and day.weekday is None and not _BEFORE_A_DAY.search(hit.before):
        return not hit.after.startswith(" oder")
    if _DEADLINE.search(hit.before) and not _STAYING.search(hit.clause):
        return bool(_OFFER.search(hit.clause)) or not (
            day.dated or not hit.after.strip(". ") or any(map(str.isdigit, hit.lead))
        )
    if day.holiday and hit.before.endswith(("ueber ", " um ")):
        return True
    recent = day.month == received.month and day.year in (received.year, None)
    recent = recent and (bool(day.year) or 0 <= received.day - (day.day or 0) < 8)
    return recent and not (_TRAVEL.search(hit.clause) or _CUE.search(hit.clause))
