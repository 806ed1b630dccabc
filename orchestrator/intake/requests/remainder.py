"""Picks, from what neither the reader nor an offer explains, the clauses that ask for something."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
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
_KNOWN = pattern(r"(?:^|\b(?:d[aei]\w|[aiv]o?m|beim|ins?|als|zu[mr]|unser\w*)~(?:\w+~)?)$")
_QUALITY = pattern(r"(?:isch|frei|gerecht|sprachig|tauglich|vegan|halal)(?:e[mnrs]?)?$")
_DEPENDENT = words(
    r"""(?:in|an|auf|bei|mit|für|von|zu)~d(?:e[mnr]|ie|as|enen)|dass|ob|wo|wie|was|damit|um(?!~\d)
    | wenn|falls|möglichst|am~(?:besten|liebsten)|zwar|dabei"""
)
# What begins a further wish, where a plain „und“ says more of the same.
_FURTHER = pattern(
    rf"""(?<=sowie~)|(?:(?<=[,;]~)|(?<=und~))(?:(?:uns~)?{cues.NEXT.pattern}
    | (?:für~|noch~)?ein(?:en?|mal)?~(?!paar|stück|bisschen|wenig|\w+~(?:genügt|reicht|dazu)))"""
)
_BOTH = pattern(r"[^,]*(?<!durch)(?<!über)(?<!für)(?<!um)~d(ie|as|en)~(\w+~){1,5}und~d(ie|as|en)")
_REASON = pattern(
    r"""(?:weil|denn|sonst|obwohl|auch~wenn|da(?:für|r?über|von|gegen|ran)?|dort|das|die|der)\b"""
)
_COURTESY = words(
    r"""danke?\w*|bedanken?|freuen?|freut|frohe\w*|\w*gr(?:u|ü)ße?n?|für~(?:rück)?fragen|erreich\w+
    | empfohlen|empfehlung|aufmerksam|verfügung|entschuldig\w+"""
)
_CHANGE = pattern(f"{cues.DROPPED.pattern}|{cues.ADDED.pattern}|{cues.SWAP.pattern}")
_VERDICT = pattern(f"^aber|{cues.OPTION.pattern}|{cues.NEGATED.pattern}|{cues.DROPPED.pattern}")
_DETAIL = pattern(f"{cues.NEXT.pattern}|wie~|in~de[mr]~")
_ROUTINE = words(r"angebot\w*|offerte|\w*preis|person|kopf|termin|zeitraum")
# Requests that consist of plain words only.
_TERMS = pattern(
    r"""\b(?:bis|spätestens)~(?:\w+~)?(?:\d+\.|ende|mitte|\w+tag\b)
    | \b(?:erst|schon|gegen|um|bis|vor)~.{0,20}uhr|\b(?:kein\w*|nicht~in\w*)~(?:\w+~)?(?:mehrbett
      | doppelzimmer|jugendherberge|hostel)|\b(?:selben|gleichen|einem)~(?:hotel|haus|bus)
    | \b(?:als|höchstens|max\w*)~\d+~(?:stunden|minuten)"""
)


def unexplained(clause: Clause, matches: Sequence[Match] = ()) -> list[Word]:
    """The words that say more than any enquiry does, and than `matches`. A reason has none."""
    known = {word for match in matches for word in match.explains}
    known |= {w for w in clause.words if w.noun and _ORIGIN.search(clause.before(w))}
    left = [w for w in clause.words if w.kind == "content" and not (w.feld or w in known)]
    return [] if _is_reason(clause) else [w for w in left if not cues.OPTION.match(w.text)]


def open_requests(
    line: Line, matches: Sequence[Match], unsure: Container[Clause], reply: bool
) -> Iterator[Clause]:
    """Each wish that `matches` do not answer, on its own.

    The `unsure` clauses name an offer, and code could not tell what they want of it.
    """
    asks = {c: c in unsure or _asks(c, line, matches, reply) for c in line.clauses}
    _bind(asks, matches, unsure)
    met = (m for m in matches if _beyond(m.clause, matches).isdisjoint(m.phrase))
    wanted = {w for c in asks if asks[c] for w in c.words} - {w for m in met for w in m.phrase}
    ends = {w: w.end for w in wanted} | {c.words[-1]: c.hit.end for c in asks}
    runs: list[list[Word]] = [[]]
    for word in (w for c in asks for w in c.words if w.text not in ("und", "sowie")):
        further = _FURTHER.match(line.text, word.start)
        further = further or _BOTH.fullmatch(line.text, 0, word.end)
        if word not in wanted or (further and any(earlier.noun for earlier in runs[-1])):
            runs.append([])
        if word in wanted:
            runs[-1].append(word)
    for run in filter(None, runs):
        yield Clause(replace(line.clauses[0].hit, start=run[0].start, end=ends[run[-1]]), (*run,))


def _bind(asks: dict[Clause, bool], matches: Sequence[Match], unsure: Container[Clause]) -> None:
    """Let a clause ask along with the one that it belongs to."""
    named, ends = {m.clause for m in matches}, {m.phrase[-1] for m in matches}
    for clause, later in pairwise(asks):
        facts = (clause.felder | later.felder) - {"bus", "name"}
        if clause.is_label and (later in named or later.felder):
            asks[clause] &= bool(cues.WISH.search(clause.text))
        elif not (facts or clause.words[-1] in ends or later in named):
            # „…, ob er seinen Hund mitnehmen darf“ makes no sense alone.
            joined = clause.hit.gap(later.hit) == " und " or cues.RELATIVE.match(later.text)
            if joined or _DEPENDENT.match(later.text) or _DEPENDENT.match(clause.text):
                asks[clause] = asks[later] = asks[clause] or asks[later]
            # „…, aber nur vielleicht“ gives the verdict on it.
            verdict = _VERDICT.search(later.text) and not any(w.noun for w in unexplained(later))
            asks[later] |= asks[clause] and bool(clause.is_label or clause in unsure or verdict)


def _beyond(clause: Clause, matches: Sequence[Match]) -> set[Word]:
    """Beside an offer, „auf der Elbe“ is scenery, „mit Picknick“ and „vegetarisch“ are wishes."""
    left, inside = unexplained(clause, matches), {w for match in matches for w in match.phrase}
    more = {w for w in left if w.noun and not (w in inside and _KNOWN.search(clause.before(w)))}
    return more | {word for word in left[-1:] if _QUALITY.search(word.text) and not word.noun}


def _asks(clause: Clause, line: Line, matches: Sequence[Match], reply: bool) -> bool:
    text, left = clause.text, unexplained(clause, matches)
    nouns = [word for word in left if word.noun]
    quality = any(_QUALITY.search(word.text) and not word.noun for word in left[-1:])
    new = quality or any(_NEW.search(clause.before(word)) for word in nouns)
    # „Wir bitten, Strandkörbe zu reservieren“
    wish = bool(cues.WISH.search(line.text if cues.INFINITIVE.search(text) else text))
    if line.signs or any(match.clause is clause for match in matches):
        return bool(_beyond(clause, matches)) and not (line.signs or cues.refuses(text))
    if clause.is_listed and nouns[1:] and set() < line.felder <= {"anreise", "abreise", "abholort"}:
        return not reply  # a day of an itinerary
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
    # What follows an offer or a fact without a cue only gives the reason for it.
    trails = line.felder or (matches and matches[0].anchor.start < clause.hit.start)
    item = (clause.is_listed or _DETAIL.match(text)) and not (clause.felder or clause.is_label)
    if trails or clause.is_label:
        return new or bool(nouns and (wish or item) and "abholort" not in clause.felder)
    return bool(nouns or new or not matches)


def _follows_trip(line: Line, word: Word) -> bool:
    """What comes before the trip's own facts says who writes, and why."""
    return any(w.feld in TRIP and w.start < word.start for c in line.clauses for w in c.words)


def _is_reason(clause: Clause) -> bool:
    """„…, das sprengt unser Budget“ points back, where „das Schiff“ names something."""
    points_back = _REASON.match(clause.text) and not any(w.noun for w in clause.words[1:3])
    tells = sum(word.noun for word in clause.words) > 2 and not cues.VERB.search(clause.text)
    return bool(points_back and not (tells or clause.is_listed or cues.WISH.search(clause.text)))
