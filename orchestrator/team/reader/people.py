"""Finds each mention of some people: „26 Schüler“, „zu zwölft“, „unsere Chorleiterin“."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from orchestrator.team.reader.days import MONTH
from orchestrator.team.reader.finding import rejected
from orchestrator.team.reader.sentences import Hit, Part, find
from orchestrator.team.reader.spelling import pattern, words

NUMBER = r"(?<![\w./])(?<!\d[,:])\d{1,5}(?!\d|[.,:]\d)"

# Nouns, each matched against one whole word.
EVERYONE = pattern(
    r"""person(?:en)?|p|leute|(?:reise)?teilnehme(?:r|rn|nde|nden|rinnen)|(?:mit)?reisenden?|gästen?
    | mann|köpfe?n?|nasen|menschen|mitfahre\w*|anmeldungen|zusagen|figuren|seelen|hanseln?|people"""
)
COMPANION = pattern(
    r"""\w*lehr(?:er|kraft|kräft|person|end)\w*|\w*begleit(?:er|ung|p|end)\w*|\w*betreu\w*
    | \w*trainer\w*
    | \w*leiter\w*|\w*leitung|dirigent\w*|pastor\w*|pfarrer\w*|diakon\w*|erzieher\w*|aufsicht\w*
    | teamer\w*|coach\w*|chefs?|chefin|referendar\w*|kantor(?:in)?|(?:ehe|lebens)?partner
    (?:n|in|innen)?
    | ehefrau\w*|ehemann|ehemänner\w*|eltern(?:teile?n?)?|anhang|angehörige\w*|dozent\w*
    | professor\w*|physio\w*|\w*pädagog\w*|pfleger\w*|assisten\w+|\w*arbeiterin"""
)
YOUNG = pattern(r"\w*schüler\w*|\w*kind(?:er|ern)?|kids|jugendliche\w*|konfi\w*|mädchen|jungen")
COUPLE = pattern(r"\w*paaren?|\w+paar|\w*pärchen")
_OTHER = pattern(
    r"""erwachsene\w*|\w*frauen|frau|männern?|damen?|herr(?:en|n)?|mädels|jungs|buben|burschen
    | kerle
    | freund(?:e|en|in)?|kumpels?|kolleg(?:e|en|in)|mitarbeite\w+|\w*mitglieder\w*|azubis?
    | singles?
    | aktiven?|passiven?|\w+personen|einzelperson|enkel\w*|babys?|mütter\w*|väter\w*|mutter
    | vater
    | oma|opa|braut|bräutigam|nachbar(?:n|in)?|\w*meister(?:in)?|vorsitzende[nr]?|witwer?
    | ausbilder\w*
    | \w*brüder\w*|\w*schwestern|\w{3,}leute|angestellte\w*|beschäftigte\w*|fans|\w+kr
    (?:aft|äfte)n?
    | \w*gäste\w*|bekannte\w*|verwandte\w*|ehemalige\w*|ehrenamtliche\w*|alleinstehende\w*
    | ärzte\w*
    | \w*(?:sänger|spieler|bläser|läufer|tänzer|helfer|wohner|wanderer|turner|schwimmer|ruderer
      | musiker
      |rentner|sportler|radler|kegler|angler|segler|golfer|reiter|pilger|\wfahrer|schütze
      | kamerad)(?:n|en|in)?
    | \w{2,}(?:(?<!beg)(?<!gew)innen|[ae]nten|isten|ioren|ierenden?|ildenden?|reisende[nr]?)"""
)
_DRIVER = pattern(r"(?:bus|reisebus)?fahrer(?:in|n|s)?|chauffeur\w*")
_UNITS = pattern(r"\w*(?:familien|klassen|gruppen|mannschaften|teams|vereine|chöre|kurse)")
_THING = pattern(
    r"""\w*(?:zimmer|tage?|nächte|nacht|ung|ungen|bett|betten|jahre?n?|wochen?|räume?|raum
      | plätzen?|bus|busse
    |räder|hunde?|koffer|sterne?|karten|tickets|essen|stunden|rollstühle|rollatoren|autos|pkws?
    | uhr|euro?)|km|x|üf?"""
)

_ABOUT = r"""(?:(?:ca|etwa|rund|ungefähr|so|genau|jetzt|nun|also|dann|doch|nur|noch|insgesamt
  | zusammen
    |aktuell|derzeit|momentan|diesmal|dieses~mal|wieder|wohl|voraussichtlich|damit|somit|leider
    | schon
    |inzwischen|mittlerweile|gut|knapp|um~die|alle|natürlich|exakt|fest|sicher|am~ende
    | bitte),?~)*"""
_BOUND = (
    r"mindestens|wenigstens|maximal|max|höchstens|bis~zu|über|mehr~als|weniger~als|unter|zwischen"
)
_ADJECTIVE = (
    r"(?!oder|unser|jahre|tage|nächte|\w*zimmer|\w*klassen|möchte|wolle|brauche)[a-z]{3,}e[nr]?~"
)
_GENDERED = r"(?:[*:_/]-?innen)?"
_MENTION = pattern(
    rf"""(?P<groups>{NUMBER})~?(?:x|mal|(?:\w+~){{1,2}}
      (?:a|je|zu~je|(?:mit|von)~je(?:weils)?))~?{_ABOUT}
        (?P<each>\d{{1,3}})\b(?!~?(?:€|euro?|nächte|tage))
    | (?:(?P<least>{NUMBER})(?:~?[-/]~?|~(?:bis|oder|evtl|vielleicht)~{_ABOUT}
      (?:max~|maximal~)?))?
        (?P<number>{NUMBER}|\b(?:(?:ein|\d)~)?(?:halbes~)?dutzend)(?:~\(\d+\))?
        (?P<headed>[- ]?(?:köpfig\w*|er[- ]?(?:gruppe|truppe|runde)|personen-?gruppe))?
    | \b(?P<article>eine?[mnr]?|unsere?[mnr]?|meine?[mnr]?|de[mnr]|die)(?P<both>~beiden)?(?=~)
    | \b(?P<writer>ich|mich|mir|wenigkeit|uns~beide|wir~beide)\b
    | (?:\b(?:und|plus|sowie|mit|dazu|nebst|samt|ein~paar|einige\w?|mehrere\w?|ihre\w?|deren)
      | \+)
        (?P<uncounted>)(?=~?[a-z])"""
)
_WORD = pattern(rf"~?(?P<word>[a-z]+){_GENDERED}")
_IS_ADJECTIVE = pattern(_ADJECTIVE)
_ONE_BY_ENDING = pattern(
    r""".*(?:in|ent|ung|frau|mann|kraft|person|leiter|pastor|pfarrer|chef|dame|mutter|oma|braut
      | gam|meister)"""
)
_MANY_BY_ENDING = pattern(r".*(?:en|ern|kräfte|leute|s)")

_STATED = pattern(
    rf"""\b(?:sind|wären|werden|sein|(?<!bis~)zu|insgesamt|gesamt|zusammen|macht|rechnen|planen
      | gruppe~(?:von|aus|mit)
    |besteht~aus|bleibt~bei|kommen~auf|(?:fahren|kommen|reisen)(?=~(?:wir~)?mit)|mitfahren
    | mitkommen|angemeldet|sondern|mit~mir|umfasst|stand~(?:heute|jetzt))
    (?:~(?:wir|es|sie|mit|uns|sich|bitte|mal|einfach))*:?~{_ABOUT}(?:(?:{_BOUND})~)?
    (?:eine~gruppe~von~{_ABOUT})?$"""
)
_FIELD = pattern(
    rf"""\b(?P<label>[a-z-]+){_GENDERED}(?:~?\([^)]*\))?
    (?:~(?:gesamt|insgesamt|beträgt|ist|liegt|bei|von|auf|sich|erhöht|beläuft|reduziert|hat|steht
      | fest))*?
    \*?~?(?P<colon>[:=|?])?~*{_ABOUT}(?:(?:{_BOUND})~)?$"""
)
_SIZE_LABEL = pattern(
    r"""(?:personen|teilnehmer\w*|gruppen|reisenden|gäste)-?(?:an)?(?:zahl|größe|stärke)|anzahl
    | viele|headcount|plätze"""
)
_OTHER_UNIT = pattern(
    rf"""\.?~?(?:-|bis|und)~?(?:zum~)?\d+(?:\.(?!~[a-z]|$)|\.?~?
      (?:{MONTH}|jahre|uhr|€|euro|nächte|tage))
    | \.?~?(?:{MONTH})\b | \.~?(?:\d|bis|-|[a-z]) | ~?[€%] | -?[a-z] | [ /-]\d{3}"""
)
_BOUNDED = pattern(rf"\b(?:{_BOUND})(?:~\d+~und)?~$")
_OR_MORE = pattern(
    r"""\+(?!~?\w)|,?~(?:bis|oder|vielleicht|evtl|eventuell)~(?:auch~|ca~)?(?:\d+(?![\d.])|mehr)
    | ~?\+/-"""
)
_WRITER_COUNTS = pattern(
    r"""~?(?:$|[.,;)!]|\+|(?:als|selbst|kommen?|plus|und|dazu|nach|vom|möchten|wollen|würden
      | fahren|sind
      | planen
      | suchen)\b)"""
)
_MODAL = pattern(
    r"""\b(?:wollen|möchten|werden|kommen|fahren|nehmen|haben|sich|davon|wir)~
    (?:ca~|etwa~|nur~)?$|^~?(?:ca~|etwa~|nur~|rund~)?$"""
)
_FURTHER = pattern(r"\b(?:weitere|zusätzlich|(?:dazu|hinzu)~k(?:ommen|ämen)(?:~[a-z]+){0,2})~$")
_FURTHER_AFTER = pattern(
    r"~(?:weitere|mehr|weniger|dazu|hinzu|(?:haben~|sind~)?(?:leider~)?(?:abgesagt|abgesprungen))\b"
)
_TAKE_PART = pattern(
    r"(?!.*zimmer).*\b(?:teilnehmen|teil|mitfahren|mitkommen|mit(?=\W*$)|angemeldet|zugesagt)\b"
)
_OF_US = pattern(r"~(?:von~uns~|davon~)?(?:kommen|fahren|reisen)~mit\W*$")
_HOW_MANY = pattern(r"(?:mit~)?wie~?vielen?~(?:person|teilnehm|leute|reisen|seid|sind)")
_AGENT = pattern(
    r"""(?!dinner|klein|modern|schön|eigen|einzeln)[a-z]{2,}(?:erin|[lnk]er|ist|istin|ant|antin
      | graf|grafin)"""
)  # „und ein Fotograf“
_SHARED_NOUN = pattern(r"\d\d~(?:und|bzw|\+)~\d\d~([a-z]+)")  # „24 und 26 Schüler“
_PLURAL = pattern(
    r"(?!\w*(?:meter|prozent|minuten|stück|instrumente|fahrzeuge))[a-z]{3,}(?:e[nr]?|[rl]n|s)"
)
_BEFORE_A_GROUP = pattern(r"(?:^|\(|\b(?:mit|für|wir|sind|unsere\w?|ca|rund|etwa|wer:))~?$")
_CORRECTED_TO = pattern(
    r"\b(?:doch|nur|noch|jetzt|nun|nein|nee|meinte?|korrektur|natürlich|richtig)\W+$"
)
_ROOM = words(r"\w*zimmer\w*|\w*bett\w*|belegt")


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
    """The noun is not one that we know for people."""
    dependent: bool = False
    """Counts only when added to others: „und ich“, „dazu unsere Chorleiterin“."""

    @property
    def everyone(self) -> bool:
        return not self.noun or bool(EVERYONE.fullmatch(self.noun))


def is_people(word: str) -> bool:
    kinds = (EVERYONE, COMPANION, YOUNG, COUPLE, _OTHER)
    return (
        len(word) < 40
        and any(kind.fullmatch(word) for kind in kinds)
        and not _DRIVER.fullmatch(word)
    )


def people(part: Part) -> Iterator[People]:
    for match, hit in find(_MENTION, (sentence for sentence in part if not sentence.signature)):
        found = _counted(match, hit) if match["number"] or match["groups"] else _named(match, hit)
        if found and not found.hit.past and (found.noun == "ich" or not rejected(found.hit)):
            yield found


def _noun(hit: Hit) -> tuple[str, Hit]:
    """The noun for people that follows, past up to two adjectives; or else just the next word."""
    text, position, first = hit.sentence.text, hit.end, ""
    for _ in range(3):
        if not (word := _WORD.match(text, position)):
            break
        first = first or word["word"]
        following = _WORD.match(text, word.end())
        adjective = _IS_ADJECTIVE.match(text, word.start("word"))
        longer = Hit(hit.sentence, hit.start, word.end())
        # „2 erwachsene Begleiter“: a noun for people can itself be the adjective.
        if is_people(word["word"]) and not (
            adjective and following and is_people(following["word"])
        ):
            return word["word"], longer
        if not adjective or _THING.fullmatch(word["word"]):
            break
        position = word.end()
    return first, hit


def _named(match: re.Match[str], hit: Hit) -> People | None:
    if match["writer"]:
        number = 2 if "beide" in match["writer"] else 1
        if hit.before.endswith(("ausser ", "neben ", "begleitet von ")):
            return People(hit, number, "ich", dependent=True)
        return (
            People(hit, number, "ich", dependent=True) if _WRITER_COUNTS.match(hit.after) else None
        )
    noun, whole = _noun(hit)
    if (
        whole is hit
        and hit.before.endswith(("und ", "plus ", "+ "))
        and _AGENT.fullmatch(noun)
        and match["article"] in ("ein", "eine", "unser")
    ):
        return People(
            Hit(hit.sentence, hit.start, hit.end + len(noun) + 1), 1, noun, dependent=True
        )
    if whole is hit or whole.after.startswith(":"):
        return None
    if match["uncounted"] is not None:
        if EVERYONE.fullmatch(noun) or noun == "frau":
            return None
        whole = Hit(hit.sentence, whole.sentence.text.rindex(noun, 0, whole.end), whole.end)
        one = bool(_ONE_BY_ENDING.fullmatch(noun)) and noun != "begleitung"
    elif match["article"] in ("die", "unsere", "meine"):
        one = bool(_ONE_BY_ENDING.fullmatch(noun))
    else:
        one = match["article"].startswith("ein") or not _MANY_BY_ENDING.fullmatch(noun)
    if match["both"] or noun.endswith("paar"):
        return People(whole, 2, noun, dependent=True)
    return People(whole, 1 if one else None, noun, dependent=True)


def _counted(match: re.Match[str], hit: Hit) -> People | None:
    noun, whole = _noun(hit)
    if match["groups"]:
        if _ROOM.search(hit.text + hit.after[:20]):
            return None
        return People(
            whole,
            int(match["groups"]) * int(match["each"]),
            noun if whole is not hit else "schueler",
        )
    number = _value(match["number"])
    if 1900 < number < 2100 or (
        "mitglied" in noun and number > 80 and not _TAKE_PART.match(hit.tail)
    ):
        return None  # a year, or the size of the club
    stated = bool(match["headed"] or _STATED.search(hit.lead))
    spread = bool(match["least"] or _BOUNDED.search(hit.before) or _OR_MORE.match(whole.after))
    if match["headed"]:
        noun, whole = "", hit
    elif whole is hit:
        if _UNITS.fullmatch(noun) and noun.endswith("familien"):
            return People(Hit(hit.sentence, hit.start, hit.end + len(noun) + 1), None, noun)
        if match["number"].startswith("0") or number > 2100 or _is_other_unit(hit, noun):
            return None
        if (label := _bare(hit, noun, stated)) is None:
            likely = (
                8 <= number <= 150 and _PLURAL.fullmatch(noun) and _BEFORE_A_GROUP.search(hit.lead)
            )
            whole = Hit(hit.sentence, hit.start, hit.end + len(noun) + 1)
            return People(whole, number, noun, spread, unsure=True) if likely else None
        noun, stated = label, stated or not label or bool(EVERYONE.fullmatch(label))
    return People(whole, number * (2 if COUPLE.fullmatch(noun) else 1), noun, spread, stated)


def _is_other_unit(hit: Hit, following: str) -> bool:
    kinds = (_THING, _UNITS, _DRIVER)
    return bool(_OTHER_UNIT.match(hit.after)) or any(kind.fullmatch(following) for kind in kinds)


def _bare(hit: Hit, following: str, stated: bool) -> str | None:
    """Whom a number counts that no known noun follows: a noun, everyone (empty), or None."""
    if _HOW_MANY.match(hit.sentence.label):
        return ""
    if (
        (shared := _SHARED_NOUN.match(hit.text + hit.after))
        and is_people(shared[1])
        and "klasse " not in hit.before[-8:]
    ):
        return shared[1]
    if field := _FIELD.search(hit.lead):
        if _SIZE_LABEL.fullmatch(field["label"]):
            return None if _ROOM.search(hit.lead) else ""
        if (
            is_people(field["label"])
            and (field["colon"] or not following)
            and not _ROOM.search(hit.lead)
        ):
            return (
                None
                if hit.lead[: field.start()].rstrip()[-1:].isdigit() and not field["colon"]
                else field["label"]
            )
    if following and Hit(hit.sentence, hit.end + 1, hit.end + 2).written[:1].isupper():
        # An unknown noun names the travellers after „wir sind“, or when it is added to them.
        added = hit.before.endswith(
            ("und ", "plus ", "+ ", "sowie ", "dazu ")
        ) and following.endswith(("er", "en"))
        return following if added or (stated and "sind" in hit.lead) else None
    if _FURTHER.search(hit.lead) or _FURTHER_AFTER.match(hit.tail):
        return "weitere"
    stated |= bool(_TAKE_PART.match(hit.tail) and _MODAL.search(hit.lead)) or bool(
        _OF_US.match(hit.tail)
    )
    stated |= (
        hit.sentence.corrects
        and not following
        and bool(_CORRECTED_TO.search(hit.before))
        and not _ROOM.search(hit.sentence.text)
    )
    alone = hit.sentence.text.strip(".! ").removeprefix("ca ") == hit.text
    if hit.before.endswith(("+", "+ ", "plus ")):
        return (
            "weitere"
            if hit.before.rstrip("+plus ")[-1:].isalnum()
            and len(hit.text) < 3
            and "tel" not in hit.before
            else None
        )
    return (
        ""
        if stated
        or alone
        or hit.after.startswith((" +", "+"))
        or hit.before.endswith(("= ", ", also "))
        else None
    )


def _value(number: str) -> int:
    if number.isdigit():
        return int(number)
    return 6 if "halbes" in number else 12 * (int(number[0]) if number[0].isdigit() else 1)
