"""Picks, from what neither the reader nor an offer explains, the clauses that ask for something."""

from collections.abc import Container, Iterator, Sequence
from itertools import pairwise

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
_KNOWN = pattern(
    r"(?:^|\b(?:d(?:e[mnrs]|ie|as)|[aiv]o?m|beim|ins?|als|zu[mr]|unser\w*)~(?:\w+~)?)$"
)
_QUALITY = pattern(r"(?:isch|frei|gerecht|sprachig|tauglich|vegan|halal)(?:e[mnrs]?)?$")
_SOME_OF_US = pattern(r"(?:ein\w{0,2}|\d+|mehrere|einige|manche|viele|mein\w*|herr|frau)\b")
_WE = pattern(r"\bwir~sind~|^(?:wir~)?(?:d\w\w|vom|von~der)~(?:\w+~)?$|\b(?:unser|mein)")
_GROUP = pattern(
    r"(?:verein|verband|gruppe|chor|[ck]lub|kreis|gemeinde|schule|mannschaft|orchester)(?:e?s)?$"
)
_DEPENDENT = pattern(
    r"""(?:(?:in|an|auf|bei|mit|für|von|zu)~d(?:e[mnr]|ie|as|enen)
      | d(?:er|ie|as|en)(?=~(?:wir|man|uns))|dass|ob|wo|wie|was|damit|um(?!~\d)|wenn|falls|möglichst
      | am~(?:besten|liebsten)|zwar|dabei)\b"""
)
_REASON = pattern(
    r"""(?:weil|denn|sonst|obwohl|auch~wenn|da(?:für|r?über|von|gegen|ran)?|dort|das|die|der)\b"""
)
_COURTESY = words(
    r"""danke?\w*|bedanken?|freuen?|freut|frohe\w*|\w*gr(?:u|ü)ße?n?|für~(?:rück)?fragen|erreich\w+
    | empfohlen|empfehlung|aufmerksam|verfügung|entschuldig\w+"""
)
_CHANGE = pattern(f"{cues.DROPPED.pattern}|{cues.ADDED.pattern}|{cues.SWAP.pattern}")
_ON_THE_WAY = {"anreise", "abreise", "abholort"}
_ANOTHER = pattern(
    r"(?:für~|noch~)?ein(?:en?|mal)?~(?!paar|stück|bisschen|wenig)(?!\w+~(?:genügt|reicht|dazu)\W*$)"
)
_BOTH = pattern(
    r"(?<!durch)(?<!wo)(?<!wie)(?<!über)(?<!für)(?<!um)~d(?:ie|as|en)~(?:\w+~){1,5}und~$"
)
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
) -> list[list[Clause]]:
    """Each wish that `matches` do not answer, as a run of clauses or parts of them.

    The `unsure` clauses name an offer, and code could not tell what they want of it.
    """
    named = {match.clause for match in matches}
    own = {c for c in line.clauses if not line.signs and _asks(c, line, matches, reply)}
    asks = {c: c in unsure or c in own for c in line.clauses}
    for clause, later in pairwise(line.clauses):
        if clause.is_label and (later in named or later.felder):
            asks[clause] &= bool(cues.WISH.search(clause.text))
        elif later not in named and not (clause.felder | later.felder) - {"bus", "name"}:
            if clause not in named and (_depends(later) or _DEPENDENT.match(clause.text)):
                asks[clause] = asks[later] = asks[clause] or asks[later]
            elif asks[clause] and clause not in named and not later.felder:
                asks[later] |= clause.is_label or clause in unsure or _goes_on(later)
    runs: list[list[Clause]] = [[]]
    for clause in line.clauses:
        for item in [clause] if clause in unsure else _items(clause, matches):
            wanted = asks[clause] and (clause not in named or _adds(item, matches))
            if not wanted or (_is_item(item) and any(_nouns(c, matches) for c in runs[-1])):
                runs.append([])
            runs[-1] += [item] * wanted
    return [run for run in runs if run]


def _depends(clause: Clause) -> bool:
    """„…, ob er seinen Hund mitnehmen darf“ makes no sense alone."""
    text, before = clause.text, clause.hit.before
    joined = before.endswith(" und ") and not (before.endswith(", und ") or _is_item(clause))
    return bool(
        joined or clause.is_relative or _DEPENDENT.match(text) or cues.INFINITIVE.search(text)
    )


def _goes_on(clause: Clause) -> bool:
    """It lists more, or it gives the verdict: „…, aber nur vielleicht“."""
    verdict = cues.OPTION.search(clause.text) or cues.NEGATED.search(clause.text)
    verdict = verdict or cues.refuses(clause.text) or clause.text.startswith("aber")
    return bool(not cues.VERB.search(clause.text) if _nouns(clause, ()) else verdict)


def _items(clause: Clause, matches: Sequence[Match]) -> Iterator[Clause]:
    """The clause, cut where a named offer begins or ends, and where a further wish begins."""
    edges = {at for m in matches for at in (m.phrase[0].start, m.phrase[-1].end + 1)}
    for word in clause.words[1:-1]:
        if word.text in ("und", "sowie") and word.start > clause.hit.start:
            first, rest = clause.cut(word)
            if word.start in edges or _is_item(rest):
                yield first
                clause = rest
    yield clause


def _is_item(clause: Clause) -> bool:
    """Whether it begins a further wish, rather than saying more of the one before."""
    text, before = clause.text, clause.hit.before
    if cues.NEXT.match(text.removeprefix("uns ")) or before.endswith(" sowie "):
        return True
    if before.endswith(", und ") and cues.VERB.search(text):
        return not _DEPENDENT.match(text) and bool(_nouns(clause, ()))
    if _BOTH.search(before) and text.startswith(("die ", "das ", "den ")):
        return True
    return bool(_ANOTHER.match(text) and (clause.is_listed or before.endswith(" und ")))


def _left(clause: Clause, matches: Sequence[Match]) -> list[Word]:
    return [
        word
        for word in unexplained(clause)
        if not (any(word in match.explains for match in matches) or cues.OPTION.match(word.text))
    ]


def _nouns(clause: Clause, matches: Sequence[Match]) -> list[Word]:
    return [word for word in _left(clause, matches) if word.noun]


def _has_quality(left: list[Word]) -> bool:
    return any(_QUALITY.search(word.text) and not word.noun for word in left[-1:])


def _adds(clause: Clause, matches: Sequence[Match]) -> bool:
    """Beside an offer, „auf der Elbe“ is scenery, „mit Picknick“ and „vegetarisch“ are wishes."""
    inside = {word for match in matches for word in match.phrase}
    more = (w not in inside or not _KNOWN.search(clause.before(w)) for w in _nouns(clause, matches))
    left = _left(clause, matches)
    return any(more) or _has_quality(left) or (len(left) > 1 and inside.isdisjoint(clause.words))


def _asks(clause: Clause, line: Line, matches: Sequence[Match], reply: bool) -> bool:
    text, left, nouns = clause.text, _left(clause, matches), _nouns(clause, matches)
    quality = _has_quality(left)
    new = quality or any(_NEW.search(clause.before(word)) for word in nouns)
    # „Wir bitten, Strandkörbe zu reservieren“
    wish = bool(cues.WISH.search(line.text if cues.INFINITIVE.search(text) else text))
    if any(match.clause is clause for match in matches):
        return not cues.refuses(text)
    if clause.is_listed and len(nouns) > 1 and clause.felder and clause.felder <= _ON_THE_WAY:
        return not reply and line.felder <= _ON_THE_WAY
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
    if line.introductory or (line.felder & TRIP and not _follows_trip(line, left[-1])):
        return wish and new
    if clause.felder or line.felder & TRIP:
        item = clause.is_listed and not clause.felder
        return new or (bool(nouns) and (wish or item) and "abholort" not in clause.felder)
    if clause.is_label and not (wish or new or len(nouns) > 1):
        return False
    if matches:
        # What follows an offer without a cue only gives the reason for it.
        ahead = clause.hit.start < matches[0].anchor.start or cues.NEXT.match(text)
        ahead = ahead or text.startswith("wie ")
        return new or bool(nouns and (wish or clause.is_listed or ahead))
    told = _SOME_OF_US.match(text) or cues.PLANNED.search(text)
    return bool(wish or new or clause.is_listed or told or (nouns and not line.felder))


def _follows_trip(line: Line, word: Word) -> bool:
    """What comes before the trip's own facts says who writes, and why."""
    return any(w.feld in TRIP and w.start < word.start for c in line.clauses for w in c.words)


def _is_reason(clause: Clause) -> bool:
    """„…, das sprengt unser Budget“ points back, where „das Schiff“ names something."""
    points_back = _REASON.match(clause.text) and not any(w.noun for w in clause.words[1:3])
    tells = sum(word.noun for word in clause.words) > 2 and not cues.VERB.search(clause.text)
    return bool(points_back and not (tells or clause.is_listed or cues.WISH.search(clause.text)))


def _is_the_writer(clause: Clause, word: Word) -> bool:
    """„Unser Kirchenchor aus Kiel“ is who writes, „ein Abend mit Shantychor“ a request."""
    before = clause.before(word)
    if _GROUP.search(word.text) and (clause.felder & TRIP or _WE.search(before)):
        return True
    return word.noun and bool(_ORIGIN.search(before))
