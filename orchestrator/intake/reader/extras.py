"""Takes the noun of an explicit wish that no list knows: „eine Kegelbahn wäre schön“."""

from collections.abc import Iterator

from orchestrator.intake.reader.days import MONTH, days
from orchestrator.intake.reader.gazetteer import Gazetteer
from orchestrator.intake.reader.nouns import DRIVER, is_people
from orchestrator.intake.reader.sentences import Hit, Part, find
from orchestrator.intake.reader.spelling import pattern

_LONGEST = 30  # letters

_FILLER = r"""(?:(?:uns|mir|wir|auch|noch|aber|sehr|ganz|besonders|natürlich|unbedingt|bitte|gerne?
    | außerdem|zudem|dazu|vor~allem|möglichst|schon|echt|wirklich|allerdings|nur|dort|abends)~)*"""
_THING = r"(?:(?:ein(?:e[mnr]?)?|de[mnr]|die|das)~)?(?:[a-z]{3,}e[mnrs]?~)??[a-z]{2,}"
_THINGS = rf"(?P<things>{_THING}(?:(?:,~|~und~|~sowie~){_THING}){{0,3}})(?![\w-])"
_WHERE = r"(?:~(?:im|am|in|vor|fürs?|zu[mr])~(?:\w+~)?\w+)?"
_WELCOME = r"""(?:schön|toll|super|top|prima|klasse|spitze|nett|gut|fein|ideal|perfekt|praktisch
    | wünschenswert|wichtig|willkommen|pflicht|voraussetzung|bedingung|von~vorteil
    | ein~(?:muss|traum))"""
_WISHES = tuple(
    pattern(source)
    for source in (
        rf"""(?:^|[,;:(]~?|~-~|\bund~){_FILLER}{_THINGS}{_WHERE}~
        (?: wären?~{_FILLER}{_WELCOME} | (?:ist|sind)~{_FILLER}(?:wichtig|pflicht|ein~muss)
          | (?:muss|müssen|sollten?)~{_FILLER}(?:vorhanden~|dabei~|drin~)?sein
          | (?:ist~|sind~|wäre~)?erwünscht )\b""",
        rf"""(?:^|[,;:]~){_FILLER}(?=ein){_THINGS}{_WHERE}~wäre~
        (?!.*\b(?:nicht|nichts|kein\w*|zu|schade|schlecht|problem|möglich|unnötig)\b)""",
        rf"""\bwäre~{_FILLER}(?=ein){_THINGS}~{_FILLER}(?:{_WELCOME}|gold~wert)""",
        rf"""(?<!kein~)(?<!keine~)\b(?:\w*hotel|\w*haus|unterkunft|quartier|pension
            | \w*herberge|\w*zimmer|\w*bus)~(?:bitte~|gerne?~|möglichst~)?mit~(?={_THINGS})""",
        rf"""\b(?:sollten?|muss|müsste)~(?:es~|das~\w+~|über~)?{_FILLER}{_THINGS}
        ~(?:haben|bieten|geben|verfügen)\b""",
        rf"""\b(?:{_WELCOME}~(?:ist|sind|wären?)|wünschen~(?:wir~)?uns|wert~auf)~{_FILLER}
        {_THINGS}(?={_WHERE}(?:[.,;!)]|$))""",
        rf"""\b(?:brauchen|benötigen|bräuchten|hätten~(?:wir~)?gerne?)~{_FILLER}(?=ein)
        {_THINGS}(?={_WHERE}(?:[.,;!)]|$))""",
    )
)
_LAST_WORD = pattern(r"[a-z]+(?=,|~und~|~sowie~|$)")
_DATIVE_PLURAL = pattern(r"\w*(?:plätze|räume|säle|geräte|tische|balkone|fächer|ständer)n")
# The business of every enquiry, and nouns that say nothing without their adjective.
_NO_EXTRA = pattern(
    rf"""\w*(?:angebote?|antwort|meldung|nachricht|mail|anruf|rückruf|info|infos|auskunft|bescheid
        | vorschlag|vorschläge|bestätigung|rechnung|kalkulation|übersicht|überblick|unterlagen
        | preise?|kosten|budget|euro|zuschlag|hilfe|beratung|empfehlung|idee|tipps?
        | option|alternative
        | bus|busse|fahrt|reise|transfer|transport|beförderung|abholung|ankunft|kehr|bahnhof
        | zimmern?|betten|belegung|hotel|haus|unterkunft|unterbringung|quartier|pension|herberge
        | nacht|nächte|nachtung|tage?|woche|wochenende|termin|datum|zeit|zeitraum|ferien|ziel
        | schätzung|aufstellung|gruppe|verein|zahl|paket|ihnen|lage|nähe)
    | {MONTH}|ostern|pfingsten|weihnachten|frühjahr|frühling|sommer|herbst|winter|anfang|mitte|ende
    | \w*heit|\w*(?<!möglich)keit|ruhe|charakter|flair|stil|niveau|qualität|komfort|atmosphäre
    | es|da|das|dies|beides|alles|etwas|sie|ihr|was|rest|raum|räume|platz|blick|essen
    | bahn|zug|insel|stadt|meer|ostsee|nordsee|dänemark|norwegen"""
)


def extras(part: Part, known: Gazetteer) -> Iterator[tuple[str, Hit]]:
    """Each noun as a letter may repeat it: one word of letters, in the nominative."""
    for wish in _WISHES:
        for match, hit in find(wish, part):
            for word in _LAST_WORD.finditer(hit.sentence.text, *match.span("things")):
                noun = Hit(hit.sentence, *word.span())
                if _is_extra(noun, known):
                    dative = _DATIVE_PLURAL.fullmatch(noun.text)
                    yield noun.written[:-1] if dative else noun.written, noun


def _is_extra(noun: Hit, known: Gazetteer) -> bool:
    word = noun.text
    if not (noun.capitalised and noun.written.isalpha() and len(word) <= _LONGEST):
        return False
    a_day = any(day.hit.start <= noun.start < day.hit.end for day in days([noun.sentence]))
    someone = is_people(word) or DRIVER.fullmatch(word)
    return not (a_day or someone or _NO_EXTRA.fullmatch(word) or known.lookup(word))
