"""Who writes, for which group, and what they ask on the side.

These words end up in letters, so only short phrases of letters get through.
"""

import re
from collections.abc import Iterator

from orchestrator.intake.reader.finding import Found
from orchestrator.intake.reader.layout import closing
from orchestrator.intake.reader.sentences import Hit, Part, find
from orchestrator.intake.reader.spelling import fold, pattern, words

_KINDS = {
    "schule": r"""\w*schule|gymnasium|\w*klassen?|klassenfahrt|\w*schüler\w*|studienfahrt
    | jahrgang\w*|\w*kolleg|leistungskurs""",
    "senioren": r"senior\w+|rentner\w*|ruheständler\w*|pensionär\w*",
    "musik": r"""\w*chor(?:es|s)?|\w*orchester\w*|\w*gesangverein|mgv|kantorei|spielmannszug
    | \w*kapelle|musik(?:verein|zug)|bigband|liedertafel""",
    "gemeinde": r"\w*gemeinde|pfarrei|konfirmand\w+|kolping\w*|frauengemeinschaft|ministrant\w+",
    "sport": r"""\w*sport(?:verein|gruppe|club)|\w*mannschaft|t?sv|fc|sc|tus|hsg|\w*ball\w*
    | ruder\w+|lauftreff|turn(?:verein|gruppe)|\w-jugend|yogagruppe|tennis\w+""",
    "firma": r"""firma|gmbh|ag|kg|betriebs\w+|firmen\w+|offsite|abteilung|belegschaft|kanzlei
    | kollegium\w*""",
    "verein": r"""\w*verein\w*|\w*[ck]lub|\w*feuerwehr|landfrauen|\w*gilde|e\.~?v|\w+freunde
    | \w*verband""",
    "privat": r"""familie\w*|freundeskreis|geburtstag|jga|junggesell\w+|stammtisch|ehepaare
    | clique|hochzeit\w*""",
}
_KIND = words("|".join(f"(?P<{kind}>{source})" for kind, source in _KINDS.items()))
_GROUP = words(rf"{_KIND.pattern}|\w+(?:kreis|gruppe|runde|werk|treff)")
_FORM_OF_ADDRESS = dict.fromkeys(("frau", "pastorin", "pfarrerin", "diakonin"), "Frau")
_FORM_OF_ADDRESS |= dict.fromkeys(("herr", "herrn", "pastor", "pfarrer", "diakon"), "Herr")
_AROUND_A_NAME = re.compile(
    r"^(?:i\. ?[AV]\. ?|ppa\.?|Ihre? |Eure? |Euer |Deine? )|(?:,| [(|0+]).*"
)
_NAME_LABEL = words(r"(?:ihr~|vor-~und~nach)?name|ansprechpartner\w*|kontakt(?:person)?|absender")
_GROUP_LABEL = words(r"gruppe(?:nname)?|verein|firma|organisation|schule|einrichtung|institution")
_INTRODUCTION = pattern(r"\b(?:mein~name~ist|ich~heiße)~(.+?)(?:~und~|\.?$)")
_THANKS = pattern(r"(?:\w+en~dank|danke\w*)(?:~(?:im~voraus|schön|sehr|vorab|schon~?mal))*")
_SET_OFF = re.compile(r"(?:\n\s*\n(?:[^\n:\d]+(?<!,)\n)?|(?:wünscht|grüßt)\n)\Z")
_NO_PHRASE = words(
    r"""wir|ich|sie|bitte|ist|sind|ignorier\w*|\w*preis\w*|gratis|kostenlos|rabatt|euro
    | \w*buch(?:ung|t)|\w*reserv\w+|bestätig\w+|verfügbar\w*|garant\w+|zusage|storn\w+"""
)
_NO_NAME = words(
    rf"""{_NO_PHRASE.pattern}|danke?|euch|und|aus|mit|für|von~meinem|gesendet|team|vorstand
    | \w*angebot|bus|hotel|ja|nein|\w*grüße?|\w*zimmer|personen|heil|gott(?:es)?|\w+abend
    | ^(?:gut(?:e\w?)?|(?:froh|schön|gesegnet|\w+lich)e\w?|alles|[ia][mn]|zu\w?|die|der)"""
)
_LETTERS = re.compile(r"(?:[^\W\d_]+(?:[-'’][^\W\d_]+)*(?:\.(?= |$))?(?: & | |$)){1,7}")
_PARTICLES = {
    "von", "van", "de", "der", "den", "ter", "zu", "zur", "am", "an", "im", "in", "und", "e.",
}  # fmt: skip
_SMALL_TALK = words(
    r"""angebot\w*|koste[nt]|anbieten|bieten|frei|raussuchen|heraussuchen|machbar|da~(?:et)?was
    | abholen|vorschl\w+|geht~das"""
)
_MAX_FRAGEN = 5


def read_sender(part: Part) -> dict[str, Found[str]]:
    """`name`, `anrede`, `gruppe` and `gruppenart`, as far as the text gives them."""
    found: dict[str, Found[str]] = {}
    labelled = (s for s in part if s.label and ":" in s.text[:-1])
    fields = {s.label: Hit(s, s.text.index(":") + 1, len(s.text)) for s in labelled}
    signature = list(_signature(part))
    for written, hit in _names(part, fields, signature):
        if name := person(written):
            title = fields["anrede"].written.strip() if "anrede" in fields else name.split()[0]
            if anrede := _FORM_OF_ADDRESS.get(fold(title)):
                found["anrede"] = Found(anrede, (hit,))
            found["name"] = Found(re.sub(r"^(?:Frau|Herrn?) ", "", name), (hit,))
            break
    named = (hit for label, hit in fields.items() if _GROUP_LABEL.fullmatch(label))
    pieces = ((piece, hit) for hit in signature for piece in re.split(r"[,|]", hit.written))
    groups = [(hit.written.split(",")[0], hit) for hit in named]
    for written, hit in groups + [pair for pair in pieces if _GROUP.search(fold(pair[0]))]:
        if gruppe := phrase(re.sub(r" \d{4}$|[„“\"]", "", written.strip())):
            found["gruppe"] = Found(gruppe, (hit,))
            break
    if kinds := {match.lastgroup: hit for match, hit in find(_KIND, part)}:
        kind = next(kind for kind in _KINDS if kind in kinds)
        found["gruppenart"] = Found(kind, (kinds[kind],))
    return found


def _names(part: Part, fields: dict[str, Hit], signature: list[Hit]) -> Iterator[tuple[str, Hit]]:
    """Where a name may stand, the likeliest place first."""
    if "nachname" in fields or "vorname" in fields:
        hits = [fields[key] for key in ("titel", "vorname", "nachname", "name") if key in fields]
        yield " ".join(hit.written.strip() for hit in hits), hits[-1]
    yield from ((hit.written, hit) for label, hit in fields.items() if _NAME_LABEL.fullmatch(label))
    yield from ((hit.written, hit) for hit in signature[:2])
    for match, hit in find(_INTRODUCTION, part):
        yield Hit(hit.sentence, *match.span(1)).written, hit


def person(written: str) -> str | None:
    """The words as a person's name, if they can be one."""
    name = phrase(_AROUND_A_NAME.sub("", written.strip(" .!"))) or ""
    other = _GROUP.search(fold(name)) or _NO_NAME.search(fold(name).replace(" und ", " "))
    capitals = all(word[0].isupper() or word in _PARTICLES for word in name.split())
    return name if 0 < len(name.split()) <= 5 and capitals and not other else None


def phrase(written: str) -> str | None:
    text = " ".join(written.split())
    if not 2 <= len(text) <= 60 or not _LETTERS.fullmatch(text) or _NO_PHRASE.search(fold(text)):
        return None
    if text.islower() or (text.isupper() and len(text) > 4):
        return " ".join(w if w in _PARTICLES else w.title() for w in text.lower().split())
    return text


def _signature(part: Part) -> Iterator[Hit]:
    """What follows the closing greeting or last word of thanks, or else a name near the end."""
    for greeting in (closing, _THANKS.match):
        for index, sentence in reversed(list(enumerate(part))):
            if match := greeting(sentence.text):
                rest = sentence.text[match.end() :].lstrip(" ,.!")
                if rest and not rest.startswith(("aus ", "und ", "vom ", "fuer ")):
                    yield Hit(sentence, len(sentence.text) - len(rest), len(sentence.text))
                yield from (later.whole for later in part[index + 1 : index + 5])
                return
    # No list has every greeting, but a full name in a last short paragraph is a signature.
    for index in range(max(1, len(part) - 7), len(part)):
        line = part[index].whole
        above = line.sentence.source.original[: line.span[0]][-60:]
        if len(line.text) < 60 and _SET_OFF.search(above) and " " in (person(line.written) or ""):
            yield from (sentence.whole for sentence in part[index : index + 4])
            return


def read_fragen(part: Part) -> list[Hit]:
    """Questions beside the request for an offer."""
    asked = (s.whole for s in part if s.text.endswith("?") and 15 < len(s.text) < 200)
    return [hit for hit in asked if not _SMALL_TALK.search(hit.text)][:_MAX_FRAGEN]
