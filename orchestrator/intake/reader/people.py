"""Finds each mention of some people: „26 Schüler“, „zu zwölft“, „unsere Chorleiterin“."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from orchestrator.intake.reader import nouns
from orchestrator.intake.reader.days import MONTH
from orchestrator.intake.reader.finding import rejected
from orchestrator.intake.reader.nouns import is_people, is_thing
from orchestrator.intake.reader.sentences import Hit, Part, find, without_signature
from orchestrator.intake.reader.spelling import pattern, words

NUMBER = r"(?<![\w.])(?<!\d[,:/])(?<!\./)\d{1,5}(?!\d|[.,:]\d)"
DROPS_OUT = words(
    r"""ab(?:ge)?sag\w+|abgesprungen|ab(?:ge)?meld\w+|verhindert|weniger|ausge(?:fall|stieg)en
    | zurückgetreten | (?:fallen|fällt|springen|springt)~(?:[\w-]+~){0,5}(?:aus|weg|ab)
    | (?:muss|müssen)~(?:\w+~)?(?:passen|zu~hause~bleiben) | (?:können|kann)~(?:\w+~){0,4}nicht\W*$
    | nicht~(?:mehr~)?(?:mit(?:fahren|kommen|(?=\W*$|~und))|dabei)
    | bleib(?:t|en)~(?:\w+~){0,2}(?:zu~hause|daheim) | raus(?=\W*$)"""
)

_ABOUT = r"""(?:(?:ca|etwa|rund|ungefähr|so|genau|exakt|gut|knapp|um~die|wohl|voraussichtlich|bitte
    | jetzt?|nun|aktuell|derzeit|momentan|diesmal|dieses~mal|wieder|inzwischen|mittlerweile|bloß|no
    | also|dann|doch|nur|noch|damit|somit|demnach|leider|schon|natürlich|fest|fix|sicher|am~ende
    | endgültig|tatsächlich|insgesamt|zusammen|alle|mindestens|max\w*|höchstens|bis~zu),?~)*"""
_GENDERED = r"(?:[*:_/]-?innen)?"
_MENTION = pattern(
    rf"""(?P<groups>{NUMBER}(?!\.)|\b(?:\w+~)?beiden)~?
        (?:x|mal|(?:[\w.]+~){{1,2}}(?:a|je|zu~je|(?:mit|von|zu)~je(?:weils)?))
        ~?{_ABOUT}(?P<each>\d{{1,3}})\b(?!~?(?:€|euro?|nächte|tage))
    | (?:(?P<least>(?!\d{{4}}){NUMBER})(?:~(?:personen|leute|teilnehmer)(?=,~[hm]|~bis))?
        (?: ~?[-/]~? | (?:,?~(?:bis|oder|evtl|vielleicht|max\w*|höchstens)~|~und~(?=max|höchst))
          | (?:(?<=zwischen~\d\d)|(?<=zwischen~\d)|(?<=zwischen~\d\d\d))~und~ ){_ABOUT})?
        (?P<number>{NUMBER})(?:s?t\b)?
        (?P<headed>[- ]?(?:köpfig\w*|er[- ]?(?:gruppe|truppe|runde)|personen-?gruppe))?
    | \b(?P<article>(?:ein|unser|mein|sein)e?[mnr]?|de[mnr]|die|das|(?<=und~)ihr|uns(?=~beiden))
        (?P<both>~beiden)?(?=~)(?!~paar~(?!und|aus|mit))
    | \b(?<!der~|die~|ser~|ine~)(?P<title>herrn?~und~frau|frau|herrn?|ehepaar)(?=~[a-z])
    | (?:(?<=komme~|fahre~|reise~)|(?<=außer~)|(?<=und~von~)|(?<=und~)(?=mir))(?P<escort>ich|mir)\b
    | \b(?P<writer>ich|mich|mir|wenigkeit|uns~beide|wir~beide|(?<=[+d]~)(?:sie|er)(?=~selbst))
        (?=~?(?:$|[.,;()!+]|(?:als|selbst|komme|fahre|reise|begleite|kommen|plus|und|sowie|dazu
            | nach|vom|begleitet|möchten|wollen|würden|fahren|sind|planen|suchen|noch)\b))
    | (?:\b(?:und|plus|sowie|mit|dazu|nebst|samt|einige|etliche|mehrere|ihre\w?)
        | (?:da|hin)zu~komm(?:en|t) | \+ | ^(?=[a-z]+,~[a-z]+,) | ,(?=~[a-z-]+(?:,|~und~)))
        (?=~?(?!frau~|herrn?~)[a-z])"""
)
_WORD = pattern(  # „Sängerinnen und Sänger“ is one word here
    rf"""~?(?:(?<=~)\d\d?\.~)?(?:[a-z]+-(?=[a-z]))*(?=(?P<stem>.{{4}})|)
    (?P<word>[a-z]+){_GENDERED}(?:~und~(?P=stem)[a-z]+)?"""
)
_ALONE = pattern(r"(?:ca~)?\d+(?:~?(?:-|bis)~?\d+)?\W*$")  # a bare answer
# „Aus Kiel kommen 12, aus Celle 9 Azubis“: like classes, the parts of a group.
_PARTS = pattern(
    r"""\b(?:(?P<source>aus|vo[mn])|(?P<head>[ai]m|d(?=er|ie|as))\w*)~(?:(?!ist|\w+tag)[a-z]+~){2,4}
    (?P<first>\d\d?)(?:~mit|~(?!mitglied)[a-z]+)?(?:,|~und)~(?(source)(?:aus|vo[mn])|(?P=head)\w*)~
    (?:(?!denen|uns~)[a-z]+~){1,3}(?P<second>\d\d?)\b(?![.:]\d|\.~[a-z]|~(?:jahre|uhr|\w*zimmer))"""
)
TRAVELS = pattern(
    r"~(?:\w+~){0,3}(?:(?:fährt|fahren|reis|komm)\w*~\D{3,20}mit\W*$|begleite[nt]~uns)"
)
_LISTED = pattern(r"(?:,~\d\d)*~(?:und|bzw)~\d\d~([a-z]+)")  # „21, 22 und 18 Azubis“
_ADJECTIVE = pattern(
    r"(?!oder|aber|über|unter|ohne|unser|[ms]?eine|\w*klassen|möchte|wolle|brauche)[a-z]{3,}e[nrs]?"
)
_STATED = pattern(
    rf"""(?:\b(?:sind~(?:wir~)?auf|sind|wären|werden|(?<!bis~)(?<!\d~)zu|(?:ins)?gesamt|zusammen
        | rechnen|planen|kalkulieren|rechne~ich|schätze|gehen~(?:sie|wir)~(?:bitte~)?von|umfasst
        | gruppe~(?:von|aus|mit)|besteht~aus|bleibt~(?:es~)?bei|kommen~(?:wir~)?auf|sondern|mit~mir
        | macht|fahren|mitfahren|mitkommen|(?:kommen|reisen)(?=~(?:wir~)?mit)|(?<=,~)bleiben|sorry,
        | (?:angemeldet|zugesagt|eingetragen)(?:~haben)?|dies(?:es~)?mal(?=~nur)|(?<!\w~)also)|=)
    (?:~(?:wir|es|sie|mit|uns|sich|bitte|mal|aber|daher|deshalb))*:?~{_ABOUT}(?:zwischen~)?$"""
)
_TAKE_PART = pattern(
    r"""~(?:[a-z]+~){0,4}(?:teilnehmen|teil|mitfahren|mitkommen|mit(?=\W*$|~nach)|(?:an)?gemeldet
    | zugesagt|eingetragen|auf~der~liste)\b"""
)
_FIELD = pattern(
    rf"""\b(?P<label>[a-z-]+){_GENDERED}(?:~?\([^)]*\))?
    (?:~(?:gesamt|insgesamt|beträgt|ist|liegt|bei|von|\d+~auf|auf|sich|erhöht|beläuft|reduziert
        | hat|steht|steigt|sinkt|fest|bitte|jetzt|nun|neu))*?\*?~?(?P<colon>[:=|?])?~*{_ABOUT}$"""
)
_SIZE = pattern(
    r"""(?:person|teilnehm|gruppe|reise|gäste|kopf|gesamt|end)[\w-]*(?:zahl|größe|stärke)
    | anzahl|zahl|headcount|größe|stärke|viele|plätze
    | (?:mit~)?wie~?vielen?~(?:pers|teiln|leut|sind|seid).*"""
)
_CLASS = pattern(
    rf"""\b(?:\d\d?~?[a-f]|(?:klasse|kurs|gruppe|team)~(?:[a-f]|\d\d?))\b
    ~?(?:[(:]|mit|hat|zählt|sind(?:~es)?|kommen|fahren)?~?{_ABOUT}$ | \bdie~[a-z-]+~\($"""
)
OTHER_UNIT = pattern(
    rf"""\.?~?(?:-|bis|und)~?(?:zum~)?\d+
        (?:\.(?!~[a-z]|$)|\.?~?(?:{MONTH}|jahre|uhr|€|euro|nächte|tage))
    | \.?~?(?:{MONTH})\b | \.~?(?:\d|bis|[-,)/]|[a-z]) | ~?[€%°*] | ,- | -?[a-z] | [ /-]\d{{3}}
    | ~[a-f]\b | ~\d+\.~ | ~statt~\d+~\w*zimmer"""
)
_COUNT_FOLLOWS = pattern(r"\b(?:wir~(?:sind|werden|wären)|\w+~wir|plus)~(?:zwischen~)?$")
_NO_COUNT = pattern(
    r"""(?:\b(?:\w*alter|alt|\w*jährig\w*|tel\w*(?!.*noch)|\w*nummer|budget|preis|\w+wahl)\b
      | \w*zimmer).{0,25}$
    | \b(?:klassen?|jahrgang|jg\.?|\w*stufe|nr|top|kw|seit|um|ab|gegen|a[mn]|vom|über|unter|wird
        | goldene\w?|halb|zum|den|dem|unseres|meinem|bis|zwischen|\d+)~$"""
)


@dataclass(frozen=True)
class People:
    hit: Hit
    number: int | None
    """None if the text does not say how many. The lower end of a range."""
    noun: str = ""
    spread: int = 0
    """How many more they may be: 5 in „35 bis 40“."""
    stated: bool = False
    """Said to be the size of the group: „wir sind 25“, „Teilnehmer: 25“."""
    guess: bool = False
    """Nothing else explains the number, but no noun that we know for people follows it."""
    dependent: bool = False
    """Counts only when added to others: „und ich“, „dazu unsere Chorleiterin“."""
    of_class: bool = False

    @property
    def everyone(self) -> bool:
        general = not self.noun or nouns.EVERYONE.fullmatch(self.noun)
        return bool(general) and not (self.guess or self.dependent or self.of_class)


def people(part: Part) -> Iterator[People]:
    for match, hit in find(_MENTION, without_signature(part)):
        found = _counted(match, hit) if match["number"] or match["groups"] else _named(match, hit)
        # „Ohne mich“ and „2 können nicht“ are negations that change the count.
        leaves = DROPS_OUT.search(hit.tail) or "streich" in hit.lead
        changes = found and (found.noun == "ich" or leaves)
        if found and not found.hit.past and (changes or not rejected(found.hit)):
            yield found


def _noun(hit: Hit) -> tuple[str, Hit]:
    """The known or capitalised word that follows, past two adjectives, and the words through it."""
    text, position = hit.sentence.text, hit.end
    for _ in range(3):
        if not (match := _WORD.match(text, position)):
            break
        word, position = match["word"], match.end()
        following = _WORD.match(text, position)
        adjective = _ADJECTIVE.fullmatch(word) and not is_thing(word)
        # „2 erwachsene Begleiter“, „20 Kieler Sänger“: a noun can itself be the adjective.
        if (adjective or word == "unserer") and following and is_people(following["word"]):
            continue
        if is_people(word) or is_thing(word) or Hit(hit.sentence, *match.span("word")).capitalised:
            return word, Hit(hit.sentence, hit.start, position)
        if not adjective:
            break
    return "", hit


def _named(match: re.Match[str], hit: Hit) -> People | None:
    if match["writer"] or match["escort"]:
        return People(hit, 2 if "beide" in hit.text else 1, "ich", dependent=True)
    noun, whole = _noun(hit)
    article = match["article"] or ""
    if match["title"] and noun:
        return People(whole, 1 if len(hit.text) < 6 else 2, whole.text, dependent=True)
    if article == "die" and re.match(r" \(\d+\)", whole.after):
        return None  # the number speaks for them
    if not is_people(noun) or whole.after.startswith(":"):
        # Whatever is listed with people, or travels with them, may be a person.
        listed = hit.before.endswith((" und ", " sowie ")) or TRAVELS.match(whole.tail)
        named = article.startswith("eine") or (noun and article and (listed or article == "ein"))
        guess = People(whole, 2 if match["both"] else 1, noun, guess=True, dependent=True)
        return guess if named and not is_thing(noun) else None
    if not article:
        whole = Hit(hit.sentence, whole.sentence.text.rindex(noun, 0, whole.end), whole.end)
    number = 2 if match["both"] or noun.endswith("paar") else nouns.is_one(article, noun) or None
    return People(whole, number and int(number), noun, dependent=True)


def _counted(match: re.Match[str], hit: Hit) -> People | None:
    noun, whole = _noun(hit)
    if match["groups"]:
        number = (int(match["groups"]) if match["groups"].isdigit() else 2) * int(match["each"])
        no_people = "zimmer" in hit.text + hit.after[:20] or is_thing(noun)
        return None if no_people else People(whole, number, noun or "schueler")
    if not noun and (listed := _LISTED.match(hit.after)) and is_people(listed[1]):
        noun = listed[1]
    most = int(match["number"])
    number = min(int(match["least"] or most), most)
    stated = bool(match["headed"] or _STATED.search(hit.lead))
    if 1900 < most < 2100 or match["number"].startswith("0"):
        return None
    parts = _PARTS.search(hit.sentence.text)
    further = parts and hit.start > parts.end() and not hit.tail.strip(" .,;")
    is_part = parts and (further or hit.start in (parts.start("first"), parts.start("second")))
    of_class = most >= 5 and bool(is_part or _CLASS.search(hit.before))
    if not (is_people(noun) or (noun == "fahrer" and most > 4)):  # so many ride motorbikes
        full_stop = stated and "sind" in hit.lead and re.match(r"\. (?!bis|klass)[a-z]", hit.after)
        if most > 2100 or (OTHER_UNIT.match(hit.after) and not full_stop):
            return None
        if (label := _label(hit)) is not None and (not noun or whole.after.startswith(":")):
            whole, noun, stated = hit, label, not label or bool(nouns.EVERYONE.fullmatch(label))
        elif is_thing(noun or hit.sentence.label.split(" ")[-1]) and noun not in nouns.PLACES:
            return None
        elif of_class and not noun:
            noun = "schueler"
        elif _NO_COUNT.search(hit.lead) and not _COUNT_FOLLOWS.search(hit.lead):
            return None
        elif noun or not (stated or _TAKE_PART.match(hit.tail) or _ALONE.match(hit.sentence.text)):
            word = not (noun or hit.sentence.corrects) and re.search(r"\b[a-z]+ $", hit.before)
            address = word and Hit(hit.sentence, hit.start - len(word[0]), hit.start).capitalised
            guess = People(whole, number, noun, most - number, stated, guess=True)
            return None if address or most > 300 else guess
    each = 2 if nouns.COUPLE.fullmatch(noun) else 1
    return People(whole, number * each, noun, (most - number) * each, stated, of_class=of_class)


def _label(hit: Hit) -> str | None:
    """Whom the form field before a number counts: a noun, everyone (empty), or None."""
    field = _FIELD.search(hit.lead)
    if not field or "zimmer" in hit.lead.rsplit(":", 2)[-2:][0]:
        return None
    if _SIZE.fullmatch(field["label"]) or (field["colon"] and _SIZE.fullmatch(hit.sentence.label)):
        return ""
    a_field = field["colon"] or not re.search(r"(?:\d|der \w+) $", hit.lead[: field.start()])
    return field["label"] if is_people(field["label"]) and a_field else None
