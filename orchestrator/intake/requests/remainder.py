"""Picks, from what neither the reader nor an offer explains, the clauses that ask for something."""

from collections.abc import Container, Iterator, Sequence
from itertools import accumulate, groupby, pairwise

from orchestrator.intake.reader.spelling import pattern, words
from orchestrator.intake.requests import cues
from orchestrator.intake.requests.clauses import TRIP, Clause, Line, Word
from orchestrator.intake.requests.match import Match

_ORIGIN = pattern(r"\b(?:ab(?:/bis)?|aus)~(?:bad~)?$")
# What is new to the listener comes without „der“, „die“ or „das“.
_NEW = pattern(
    r"""\b(?:ein\w{0,2}|mit|für|ohne|inkl|samt|und|sowie|\d+~?x?)
    ~(?:(?!d\w\w~|unser|mein|ihr)\w+~)?$"""
)
_HOUSE_WITH = pattern(r"(?:hotel|haus|unterkunft|quartier|pension|bus)~mit~(?:\w+~){0,2}$")
_KNOWN = pattern(r"(?:^|\b(?:d(?:e[mnrs]|ie|as)|[aiv]o?m|beim|ins|zu[mr]|unser\w*)~(?:\w+~)?)$")
_QUALITY = pattern(r"(?:isch|frei|gerecht|sprachig|tauglich|vegan|halal)(?:e[mnrs]?)?$")
_SOME_OF_US = pattern(r"(?:ein\w{0,2}|\d+|mehrere|einige|manche|viele|mein\w*|herr|frau)\b")
_WE = pattern(r"\bwir~sind~|^(?:wir~)?(?:d\w\w|vom|von~der)~(?:\w+~)?$|\b(?:unser|mein)")
_GROUP = pattern(
    r"(?:verein|verband|gruppe|chor|[ck]lub|kreis|gemeinde|schule|mannschaft|orchester)(?:e?s)?$"
)
_DEPENDENT = pattern(
    r"""(?:(?:in|an|auf|bei|mit|für|von|zu)~d(?:e[mnr]|ie|as|enen)
      | d(?:er|ie|as|en)(?=~(?:wir|man|uns))|dass|ob|wo|wie|was|damit|um(?!~\d)|wenn|falls|möglichst
      | am~(?:besten|liebsten)|und~zwar)\b"""
)
_REASON = pattern(
    r"""(?:weil|denn|sonst|obwohl|auch~wenn|da(?:für|r?über|von|gegen|ran)?|dort|das|die|der)\b"""
)
_COURTESY = words(
    r"""danke?\w*|bedanken?|freuen?|freut|frohe\w*|\w*gr(?:u|ü)ße?n?|für~(?:rück)?fragen|erreich\w+
    | empfohlen|empfehlung|aufmerksam|verfügung|entschuldig\w+"""
)
_CHANGE = pattern(f"{cues.DROPPED.pattern}|{cues.ADDED.pattern}|{cues.SWAP.pattern}")
_ROUTINE = words(r"angebot\w*|offerte|\w*preis|person|kopf|termin|zeitraum")
# Requests that consist of plain words only.
_TERMS = pattern(
    r"""\b(?:bis|spätestens)~(?:\w+~)?(?:\d+\.|ende|mitte|\w+tag\b)
    | \b(?:erst|schon|gegen|um|bis|vor)~.{0,20}uhr|\b(?:kein\w*|nicht~in\w*)~(?:\w+~)?(?:mehrbett
      | doppelzimmer|jugendherberge|hostel)|\b(?:selben|gleichen|einem)~(?:hotel|haus|bus)
    | \b(?:als|höchstens|max\w*)~\d+~(?:stunden|minuten)"""
)


def unexplained(clause: Clause) -> list[Word]:
    """The words that say more than any enquiry does. A reason has none."""
    left = [word for word in clause.words if word.kind == "content" and not word.feld]
    return [] if _is_reason(clause) else [w for w in left if not _is_the_writer(clause, w)]


def open_requests(
    line: Line, matches: Sequence[Match], unsure: Container[Clause], reply: bool
) -> Iterator[list[Clause]]:
    """Each run of clauses that asks for something which `matches` do not answer.

    The `unsure` clauses name an offer, and code could not tell what they want of it.
    """
    named = {match.clause for match in matches}
    own = {c for c in line.clauses if not line.signs and _asks(c, line, matches, reply)}
    asks = {c: c in unsure or c in own for c in line.clauses}
    for clause, later in pairwise(line.clauses):
        if clause.is_label and (later in named or later.felder):
            asks[clause] &= bool(cues.WISH.search(clause.text))
        elif named.isdisjoint((clause, later)) and not (clause.felder or later.felder):
            # „…, ob er seinen Hund mitnehmen darf“ makes no sense alone.
            if _DEPENDENT.match(later.text) or _DEPENDENT.match(clause.text) or clause in unsure:
                asks[clause] = asks[later] = asks[clause] or asks[later]
            asks[later] |= asks[clause] and clause.is_label
    items = accumulate(bool(cues.NEXT.match(clause.text)) for clause in line.clauses)
    item = dict(zip(line.clauses, items, strict=True))
    runs = groupby(line.clauses, lambda clause: (asks[clause], item[clause]))
    yield from (list(run) for (wanted, _), run in runs if wanted)


def _asks(clause: Clause, line: Line, matches: Sequence[Match], reply: bool) -> bool:
    text = clause.text
    left = [
        word
        for word in unexplained(clause)
        if not (any(word in match.explains for match in matches) or cues.OPTION.match(word.text))
    ]
    nouns = [word for word in left if word.noun]
    quality = any(_QUALITY.search(word.text) and not word.noun for word in left[-1:])
    new = quality or any(_NEW.search(clause.before(word)) for word in nouns)
    # „Wir bitten, Strandkörbe zu reservieren“
    wish = bool(cues.WISH.search(line.text if cues.INFINITIVE.search(text) else text))
    if inside := {word for match in matches if match.clause is clause for word in match.phrase}:
        # „auf der Elbe“ is scenery, „mit Picknick“ and „vegetarisch“ are wishes.
        more = any(w not in inside or not _KNOWN.search(clause.before(w)) for w in nouns)
        return (more or quality) and not cues.refuses(text)
    if clause.felder & TRIP:
        later = (w for w in left if _follows_trip(line, w) or _HOUSE_WITH.search(clause.before(w)))
        return new and any(_NEW.search(clause.before(w)) for w in later)
    if line.text.endswith("?") and not clause.felder:
        routine = all(w.kind == "grammar" or _ROUTINE.match(w.text) for w in clause.words)
        return bool(left or reply or not routine)
    if not matches and _TERMS.search(text) and (wish or not (reply or left or line.felder & TRIP)):
        return True
    taken = any(word.feld and word.kind != "content" for word in clause.words)
    if reply and not (taken or matches) and _CHANGE.search(text):
        return not cues.STAYS.search(text)
    chat = cues.PAST.search(text) or (_COURTESY.search(text) and not new)
    if not left or (chat and not (wish and nouns)):
        return False
    if reply:
        change = _CHANGE.search(text) or cues.MOVED.search(text) or cues.WANTED.search(text)
        noted = clause.is_listed and nouns and (line.heading or len(clause.words) > 3)
        asks = (wish or change or noted) and (nouns or not clause.felder)
        # „Wir kommen später, am 19. ist eine Taufe“ only gives the reason.
        new &= quality or not line.felder & {"ziel", "anreise", "abreise", "bus"}
        return new or bool(asks and not cues.STAYS.search(text))
    if clause.felder or line.felder & TRIP:
        item = clause.is_listed and not clause.felder and _follows_trip(line, left[0])
        return new or (bool(nouns) and (wish or item) and "abholort" not in clause.felder)
    if matches:
        return new or (bool(nouns) and (wish or clause.is_listed))
    if line.introductory:
        return wish and new
    told = _SOME_OF_US.match(text) or cues.PLANNED.search(text)
    return wish or new or clause.is_listed or bool(told)


def _follows_trip(line: Line, word: Word) -> bool:
    """What comes before the trip's own facts says who writes, and why."""
    return any(w.feld in TRIP and w.start < word.start for c in line.clauses for w in c.words)


def _is_reason(clause: Clause) -> bool:
    """„…, das sprengt unser Budget“ points back, where „das Schiff“ names something."""
    points_back = _REASON.match(clause.text) and not any(w.noun for w in clause.words[1:3])
    return bool(points_back and not (clause.is_listed or cues.WISH.search(clause.text)))


def _is_the_writer(clause: Clause, word: Word) -> bool:
    """„Unser Kirchenchor aus Kiel“ is who writes, „ein Abend mit Shantychor“ a request."""
    before = clause.before(word)
    if _GROUP.search(word.text) and (clause.felder & TRIP or _WE.search(before)):
        return True
    return word.noun and bool(_ORIGIN.search(before))
