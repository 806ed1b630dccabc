"""Finds each mention of some people: „26 Schüler“, „zu zwölft“, „unsere Chorleiterin“."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from orchestrator.intake.reader.days import MONTH
from orchestrator.intake.reader.finding import rejected
from orchestrator.intake.reader.nouns import (
    COUPLE,
    DRIVER,
    EVERYONE,
    THING,
    UNITS,
    is_one,
    is_people,
)
from orchestrator.intake.reader.sentences import Hit, Part, find
from orchestrator.intake.reader.spelling import pattern, words

NUMBER = r"(?<![\w.])(?<!\d[,:/])(?<!\./)\d{1,5}(?!\d|[.,:]\d)"
DROPS_OUT = r"""abgesagt|abgesprungen|abgemeldet|verhindert|weniger
    | (?:fallen|fällt)~(?:\w+~)?(?:aus|weg) | (?:können|kann)~(?:\w+~){0,2}nicht(?=\W*$)
    | nicht~(?:mehr~)?mit | bleib(?:t|en)~(?:\w+~)?(?:zu~hause|daheim)"""
TRAVELS_WITH = pattern(r"~(?:reise|fahre|komme|begleite)~(?:mit~(?:meinen~)?|(?=\d|$))|~laden?~")

_ABOUT = r"""(?:(?:ca|etwa|rund|ungefähr|so|genau|exakt|gut|knapp|um~die|wohl|voraussichtlich
    | jetzt|nun|aktuell|derzeit|momentan|diesmal|dieses~mal|wieder|inzwischen|mittlerweile
    | also|dann|doch|nur|noch|damit|somit|leider|schon|natürlich|fest|sicher|am~ende|bitte
    | insgesamt|zusammen|alle),?~)*"""
_BOUND = r"mindestens|wenigstens|mitte|maximal|max|höchstens|bis~zu|über|(?:mehr|weniger)~als|unter"
_GENDERED = r"(?:[*:_/]-?innen)?"
_MENTION = pattern(
    rf"""(?P<groups>{NUMBER}(?!\.)|\b(?:\w+~)?beiden)~?
        (?:x|mal|(?:[\w.]+~){{1,2}}(?:a|je|zu~je|(?:mit|von|zu)~je(?:weils)?))
        ~?{_ABOUT}(?P<each>\d{{1,3}})\b(?!~?(?:€|euro?|nächte|tage))
        (?:~\w+~(?:und|plus|sowie)~je(?:weils)?~(?P<each_also>\d|eine[mr]?)\b)?
    | (?:(?P<least>(?!\d{{4}}){NUMBER})
        (?:~?[-/]~?|~(?:bis|oder|evtl|vielleicht)~{_ABOUT}(?:max\w*~)?))?
        (?P<number>{NUMBER})(?:s?t\b)?(?:~\(\d+\))?
        (?P<headed>[- ]?(?:köpfig\w*|er[- ]?(?:gruppe|truppe|runde)|personen-?gruppe))?
    | \b(?P<article>(?:ein|unser|mein|sein)e?[mnr]?|de[mnr]|die|das|(?<=und~)ihr)
        (?P<both>~beiden)?(?=~)
    | \b(?P<title>frau|herrn?|ehepaar)(?=~[a-z])
    | \b(?P<writer>ich|mich|mir|wenigkeit|uns~beide|wir~beide|(?:er|sie)~selbst(?=,|~und))\b
    | (?:\b(?:und|plus|sowie|mit|dazu|nebst|samt|ein~paar|einige\w?|mehrere\w?|ihre\w?|deren
            | (?:hinzu|dazu)~komm(?:en|t)) | \+ | ,(?=~[a-z-]+(?:,|~und~)))
        (?=~?(?!frau~|herrn?~)[a-z])"""
)
_WORD = pattern(rf"~?(?:[a-z]+-(?=[a-z]))*(?P<word>[a-z]+){_GENDERED}")
_ADJECTIVE = pattern(
    r"(?!oder|aber|über|unter|ohne|unser|[ms]?eine|\w*klassen|möchte|wolle|brauche)[a-z]{3,}e[nr]?"
)
AGENT = pattern(r"(?!dinner|unter|weiter|später|hinter)[a-z]{2,}[gklnt]er\b")  # „und ein Techniker“
_MAY_BE_PLURAL = pattern(r"[a-z]{3,}(?:e[lnr]?|[rl]n|s)")

_STATED = pattern(
    rf"""\b(?:sind|wären|werden|sein|(?<!bis~)zu|insgesamt|gesamt|zusammen|macht|rechnen|planen
        | gruppe~(?:von|aus|mit)|besteht~aus|bleibt~bei|kommen~auf|umfasst|stand~(?:heute|jetzt)
        | (?:fahren|kommen|reisen)(?=~(?:wir~)?mit)|mitfahren|mitkommen|sondern|mit~mir
        | (?:angemeldet|zugesagt|eingetragen)(?:~haben)?)
    (?:~(?:wir|es|sie|mit|uns|sich|bitte|mal|einfach))*:?~{_ABOUT}(?:(?:{_BOUND})~)?
    (?:eine~gruppe~von~{_ABOUT})?$"""
)
_FIELD = pattern(
    rf"""\b(?P<label>[a-z-]+){_GENDERED}(?:~?\([^)]*\))?
    (?:~(?:gesamt|insgesamt|beträgt|ist|liegt|bei|von|\d+~auf|auf|sich|erhöht|beläuft|reduziert
        | hat|steht|fest|bitte))*?
    \*?~?(?P<colon>[:=|?])?~*{_ABOUT}(?:(?:{_BOUND})~)?$"""
)
_SIZE_LABEL = pattern(
    r"""(?:person|teilnehm|gruppe|reise|gäste|kopf|gesamt|mann|trupp)[\w-]*(?:zahl|größe|stärke)
    | anzahl|größe|stärke|viele|headcount|plätze"""
)
_HOW_MANY = pattern(
    r"""(?:mit~)?wie~?vielen?~(?:person|teilnehm|leute|reisen|seid|sind)
    | (?:\w+~)?(?:gruppe|teilnehm\w+|personen|reisende)~(?!pro|je|im|mit|ab|unter|über)\w+$"""
)
_OTHER_UNIT = pattern(
    rf"""\.?~?(?:-|bis|und)~?(?:zum~)?\d+
        (?:\.(?!~[a-z]|$)|\.?~?(?:{MONTH}|jahre|uhr|€|euro|nächte|tage))
    | \.?~?(?:{MONTH})\b | \.~?(?:\d|bis|-|[a-z]) | ~?[€%°*] | ,- | -?[a-z] | [ /-]\d{{3}}"""
)
_BOUNDED = pattern(
    rf"""\b(?: {_BOUND} | zwischen(?:~\d+~und)?
      | für~\d+(?:,~\d+)*~(?:und|bzw) | einmal~(?:mit|für)
      | (?:etwa|so|ca)~\d+, | \d+,~(?:vielleicht|evtl|oder)(?:~auch)? )~$"""
)
_OR_MORE = pattern(
    r"""\+(?!~?\w) | ~?\+/-
    | ,?~(?:bis|oder|vielleicht|evtl|eventuell|sonst|ansonsten|andernfalls)~(?:auch~|ca~|nur~)?
        (?:\d+(?!\d|\.~?\w)|mehr)"""
)
_WRITER_COUNTS = pattern(
    r"""~?(?:$|[.,;)!+]
    | (?:nicht~(?:mit|ein)ge\w+|als|selbst|kommen?|plus|und|sowie|samt|nebst|dazu|nach|vom
        | möchten|wollen|würden|fahren|sind|planen|suchen|laden)\b)"""
)
_BESIDES = pattern(r"\b(?:mein\w*~\w+~und|außer|neben|ohne|begleitet~von|zusätzlich~zu)~$")
_ADDED = pattern(r"(?:\b(?:und|plus|sowie|dazu)~|\+~?)$")
_FURTHER = pattern(r"\b(?:weitere|zusätzlich|(?:dazu|hinzu)~k(?:ommen|ämen)(?:~[a-z]+){0,2})~$")
_FURTHER_AFTER = pattern(
    rf"""~(?:weitere|mehr|dazu|hinzu|zu(?=\W*$)
    | (?:(?:haben|sind|davon|von~uns|leider|schon|aber|wieder|inzwischen)~)*(?:{DROPS_OUT}))\b"""
)
_MODAL = pattern(
    r"(?:^~?|\b(?:wollen|möchten|werden|kommen|fahren|nehmen|haben|sich|davon|wir)~)" + _ABOUT + "$"
)
_TAKE_PART = pattern(
    r"""(?!.*zimmer).*\b(?:teilnehmen|teil|mitfahren|mitkommen|mitreisen|mit(?=\W*$)|dabei
    | (?:an)?gemeldet|zugesagt|eingetragen|auf~der~liste)\b"""
)
_WE_GO = pattern(rf"\b(?:fahren|reisen|kommen|bleiben|macht|ergibt)~{_ABOUT}$")
_OF_US = pattern(r"~(?:von~uns~|davon~)?(?:kommen|fahren|reisen)~mit\W*$")
_CORRECTED_TO = pattern(
    r"\b(?:doch|nur|noch|jetzt|nun|nein|nee|meinte?|korrektur|natürlich|richtig|moment|sorry)\W+$"
)
_NEEDED = pattern(r"\b(?:brauchen|bräuchten|benötigen|suchen|reservieren|insgesamt)~(?:\w+~)?$")
_ROOM = words(r"\w*zimmer\w*|\w*bett\w*|belegt")
# Where a count can stand: after a noun or „seit“, a number is a name, an age or a time.
_OPEN_SLOT = pattern(
    rf"""(?:^|[(,;!]|\s-|\b(?:mit|für|wir|uns|sind|und|sowie|plus|unsere\w?|die|den|wer:|gruppe:
        | aus~[a-z]+|\d\d?[a-f]))
    ~?{_ABOUT}$"""
)
# „5 davon“ and „5 wollen …“ are some of those who were counted before.
_STANDS_ALONE = pattern(
    r"""$ | [.,;)!]
    | ~(?:und|sowie|plus|aus|nach|vom|im|in|insgesamt|bitte|fest|kalkulieren|an~der~zahl)\b"""
)
_COUNTING = words(r"gezählt|zählen|gemeldet|teilnehm\w+|in~allem|bringen~es~auf|kommen~wir~auf")
_AN_OBJECT = pattern(
    r"\b(?:aus|seit|i[nm]|a[nm]|gegen|nach|auf|vo[nr]|durch|wir~(?!sind|zählen|wären)\w+)~$"
)
_ITEM_ENDS = pattern(r"$|[.,;)!]|~(?:und|sowie)~")
_ONE_CHANGES = pattern(
    rf"(?:~(?:hat|ist|kommt))?~(?:(?:leider|noch|gerade|schon)~)?(?:dazu|hinzu|mehr|{DROPS_OUT})\b"
)
_AGES = pattern(r"(?:(?:,|~und)~\d+)+~jahre")
_NO_COUNT = words(r"\w*alter|alt|\w*jährig\w*|jahrg\w+|tel\w*|\w*nummer|nr|budget|preis\w*|\w+wahl")


@dataclass(frozen=True)
class People:
    """`number` is None if the text does not say how many."""

    hit: Hit
    number: int | None
    noun: str = ""
    spread: bool = False
    """A range or a bound, not a figure."""
    stated: bool = False
    """Said to be the size of the group: „wir sind 25“, „Teilnehmer: 25“."""
    unsure: bool = False
    """Nothing else explains the number, but no noun that we know for people follows it."""
    dependent: bool = False
    """Counts only when added to others: „und ich“, „dazu unsere Chorleiterin“."""

    @property
    def everyone(self) -> bool:
        one = self.dependent and self.number == 1  # „mein Mann“
        return not self.noun or (bool(EVERYONE.fullmatch(self.noun)) and not one)


def people(part: Part) -> Iterator[People]:
    for match, hit in find(_MENTION, (sentence for sentence in part if not sentence.signature)):
        found = _counted(match, hit) if match["number"] or match["groups"] else _named(match, hit)
        # „Ohne mich“ and „2 können nicht“ are negations that change the count.
        changes = found and (found.noun == "ich" or _FURTHER_AFTER.match(hit.tail))
        if found and not found.hit.past and (changes or not rejected(found.hit)):
            yield found


def _noun(hit: Hit) -> tuple[str, Hit]:
    """The noun that follows, past up to two adjectives, and the words through it.

    A noun is a word that we know or that is capitalised. It is empty if none follows.
    """
    text, position = hit.sentence.text, hit.end
    for _ in range(3):
        if not (match := _WORD.match(text, position)):
            break
        word, position = match["word"], match.end()
        following = _WORD.match(text, position)
        adjective = _ADJECTIVE.fullmatch(word) and not THING.fullmatch(word)
        # „2 erwachsene Begleiter“, „20 Kieler Sänger“: a noun can itself be the adjective.
        if adjective and following and is_people(following["word"]):
            continue
        if is_people(word) or Hit(hit.sentence, *match.span("word")).capitalised or _is_thing(word):
            return word, Hit(hit.sentence, hit.start, position)
        if not adjective:
            break
    if (agent := AGENT.match(text, hit.end + 1)) and hit.sentence.whole.written.islower():
        return agent[0], Hit(hit.sentence, hit.start, agent.end())
    return "", hit


def _named(match: re.Match[str], hit: Hit) -> People | None:
    if match["title"]:
        surname = _WORD.match(hit.sentence.text, hit.end)
        name = Hit(hit.sentence, hit.start, surname.end() if surname else hit.end)
        number = 2 if match["title"] == "ehepaar" else 1
        return People(name, number, name.text, dependent=True) if name.written.istitle() else None
    if match["writer"]:
        subject = hit.before.endswith("habe ")  # „den habe ich nicht mitgezählt“
        follows = TRAVELS_WITH.match(hit.after) or (_WRITER_COUNTS.match(hit.after) and not subject)
        number = 2 if "beide" in match["writer"] else 1
        counts = follows or _BESIDES.search(hit.before)
        return People(hit, number, "ich", dependent=True) if counts else None
    noun, whole = _noun(hit)
    article = match["article"] or ""
    if not noun and article in ("eine", "einer") and _ONE_CHANGES.match(hit.after):
        return People(hit, 1, "weitere")
    if not noun or whole.after.startswith(":"):
        return None
    if not is_people(noun):
        item = article and _ITEM_ENDS.match(whole.after) and not _is_thing(noun)
        return People(whole, 1, noun, unsure=True, dependent=True) if item else None
    if not article:
        # „30 Sänger, Männer und Frauen“ says who they are; „…, Trainerin und …“ is one more.
        one_more = is_one("", noun) or noun.endswith(("trainer", "betreuer", "lehrer"))
        if EVERYONE.fullmatch(noun) or (hit.text == "," and not one_more):
            return None
        whole = Hit(hit.sentence, whole.sentence.text.rindex(noun, 0, whole.end), whole.end)
    if match["both"] or noun.endswith("paar"):
        return People(whole, 2, noun, dependent=True)
    return People(whole, 1 if is_one(article, noun) else None, noun, dependent=True)


def _is_thing(noun: str) -> bool:
    return any(kind.fullmatch(noun) for kind in (THING, UNITS, DRIVER))


def _counted(match: re.Match[str], hit: Hit) -> People | None:
    noun, whole = _noun(hit)
    if match["groups"]:
        if _ROOM.search(hit.text + hit.after[:20]):
            return None
        also = match["each_also"] or "0"
        each = int(match["each"]) + (int(also) if also.isdigit() else 1)
        number = (int(match["groups"]) if match["groups"].isdigit() else 2) * each
        return People(whole, number, noun) if is_people(noun) else People(hit, number, "schueler")
    number = int(match["number"])
    if 1900 < number < 2100 or (
        "mitglied" in noun and number > 80 and not _TAKE_PART.match(hit.tail)
    ):
        return None  # a year, or the size of the club
    stated = bool(match["headed"] or _STATED.search(hit.lead))
    spread = bool(match["least"] or _BOUNDED.search(hit.before) or _OR_MORE.match(whole.after))
    if match["headed"]:
        return People(hit, number, "", spread, stated)
    if not (is_people(noun) or (DRIVER.fullmatch(noun) and number > 4)):  # so many are cyclists
        if noun.endswith("familien"):
            return People(whole, None, noun)
        if match["number"].startswith("0") or number > 2100 or _OTHER_UNIT.match(hit.after):
            return None
        if noun in ("betten", "plaetze", "schlafplaetze") and _NEEDED.search(hit.lead):
            return People(whole, number, noun, spread, unsure=True)
        label = _label(hit, noun)
        if label is None and _is_thing(noun):
            return None
        if label is None and (label := _implied(hit, noun, stated)) is None:
            possible = _may_count(hit, noun) and 2 <= number <= 200
            return (
                People(whole, number, noun or "weitere", spread, unsure=True) if possible else None
            )
        whole, noun = whole if label == noun else hit, label
        stated = stated or not label or bool(EVERYONE.fullmatch(label))
    return People(whole, number * (2 if COUPLE.fullmatch(noun) else 1), noun, spread, stated)


def _label(hit: Hit, noun: str) -> str | None:
    """Whom the form field before a number counts: a noun, everyone (empty), or None."""
    if _ROOM.search(hit.lead.rsplit(":", 2)[-2] if ":" in hit.lead else hit.lead):
        return None
    if noun and not Hit(hit.sentence, hit.end, hit.end + len(noun) + 1).after.startswith(":"):
        return None
    if _HOW_MANY.match(hit.sentence.label) and hit.before.endswith((": ", "? ", "ca ")):
        return ""
    if not (field := _FIELD.search(hit.lead)):
        return None
    if _SIZE_LABEL.fullmatch(field["label"]):
        return ""
    counted = hit.lead[: field.start()].rstrip()[-1:].isdigit()
    return field["label"] if is_people(field["label"]) and (field["colon"] or not counted) else None


def _implied(hit: Hit, noun: str, stated: bool) -> str | None:
    """Whom a number counts by the words around it: a noun, everyone (empty), or None."""
    if noun:
        added = _ADDED.search(hit.before) and bool(AGENT.fullmatch(noun))
        return noun if added or (stated and "sind" in hit.lead) else None
    if "einzelzimmer" in hit.lead and not hit.before.endswith(("wir sind ", "sind wir ", "zu ")):
        return None
    from_elsewhere = _ADDED.search(hit.before) and hit.after.startswith(" aus ")
    if from_elsewhere or _FURTHER.search(hit.lead) or _FURTHER_AFTER.match(hit.tail):
        return "weitere"
    if hit.before.endswith(("+", "+ ", "plus ")):
        summand = hit.before.rstrip("+plus ")[-1:].isalnum() and len(hit.text) < 3
        return "weitere" if summand and "tel" not in hit.before else None
    others = any(map(is_people, hit.lead.split()[-4:]))  # „2 Damen sind über 90“
    text = hit.sentence.text
    about_rooms = _ROOM.search(hit.lead) or ("einzelzimmer" in text and "doppel" not in text)
    everyone = (
        (stated and not (others and _BOUNDED.search(hit.before)))
        or (_TAKE_PART.match(hit.tail) and _MODAL.search(hit.lead))
        or _OF_US.match(hit.tail)
        or (
            hit.sentence.corrects
            and _CORRECTED_TO.search(hit.before)
            and not _WORD.match(hit.after)
            and not _ROOM.search(hit.sentence.text)
        )
        or hit.sentence.text.strip(".! ").removeprefix("ca ") == hit.text
        or (_WE_GO.search(hit.lead) and not _WORD.match(hit.after))
        or hit.after.startswith((" +", "+"))
        or (hit.before.endswith(("= ", ", also ")) and not about_rooms)
    )
    return "" if everyone else None


def _may_count(hit: Hit, noun: str) -> bool:
    """Whether a number that nothing explains could be a number of people."""
    if _NO_COUNT.search(hit.lead) or _ROOM.search(hit.lead[-25:]) or _BOUNDED.search(hit.before):
        return False
    slot = _OPEN_SLOT.search(hit.before)
    if noun:
        return bool(slot or (_MAY_BE_PLURAL.fullmatch(noun) and not _AN_OBJECT.search(hit.before)))
    alone = _STANDS_ALONE.match(hit.after) and not _AGES.match(hit.after)
    return bool(alone and (slot or _COUNTING.search(hit.lead[-35:])))
