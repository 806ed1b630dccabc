"""Picks the clauses of a reply that may change the trip, although nothing was read from them."""

from collections.abc import Sequence

from orchestrator.intake.reader.spelling import WEEKDAYS, words
from orchestrator.intake.requests import cues
from orchestrator.intake.requests.clauses import Clause, Line
from orchestrator.intake.requests.match import Match

_MOVES = words(
    r"""mehr|weniger|früher|später|länger|kürzer|statt|anders|dazu|raus|weg|lieber|doch
    | (?:versch[io]e?b|verleg|ab(?:ge)?sag|abgesprung|nachgemeld|umbuch|änder)\w+"""
)
_BEARS = words(
    rf"""\d+|kw|{"|".join(WEEKDAYS)}|nacht|nächte|woche(?:n|nende)?|nicht|kein\w*|nun|jetzt
    | bitte|leider|(?:fahr|fähr|reis|komm|flieg)(?:e|en|t)|mitfahr\w+|mitkomm\w+|weitere\w?"""
)
_COUNTS = words(r"(?:sind|jetzt|nun|nur~noch|also)~(?:\w+~)?\d+")
_PAPERWORK = words(
    r"""danke?\w*|meld(?:e|en)|bescheid|\w*zahlung|überw\w+|rechnung|unterschri\w+|bestätigung
    | \w*notiz|vermerk|tel|rückruf|büro|erreich\w+|einverstanden|ordnung|ok|gut|passt(?!.*nicht)"""
)


def unread(line: Line, matches: Sequence[Match]) -> set[Clause]:
    """Beside a change that was read, a day or a number is its reason; „zwei weniger“ is not."""
    named = {match.clause for match in matches}
    free = [c for c in line.clauses if not (line.signs or c.felder or c in named or _is_calm(c))]
    # „…, das fliegt raus“ speaks of the offer before it.
    free = [c for c in free if not matches or any(w.noun or w.text.isdigit() for w in c.words)]
    explained = line.felder or matches or _PAPERWORK.search(line.text)
    counts = {c for c in named if _COUNTS.search(c.text) and not c.felder}  # beside an offer
    return counts | {c for c in free if _MOVES.search(c.text) or (not explained and _bears(c))}


def _bears(clause: Clause) -> bool:
    return bool(_BEARS.search(clause.text)) or any(w.kind == "setting" for w in clause.words)


def _is_calm(clause: Clause) -> bool:
    text = clause.text
    told = cues.STAYS.search(text) or cues.PAST.search(text) or _PAPERWORK.search(text)
    return bool(told and not _MOVES.search(text)) or "nichts" in text
