"""Picks, from what neither the reader nor an offer explains, the clauses that ask for something."""

from collections.abc import Container, Iterator, Sequence
from itertools import groupby

from orchestrator.intake.reader.spelling import pattern, words
from orchestrator.intake.requests import cues
from orchestrator.intake.requests.clauses import TRIP, Clause, Line, Word
from orchestrator.intake.requests.match import Match

_ORIGIN = pattern(r"\b(?:ab(?:/bis)?|aus)~(?:bad~)?$")
# What is new to the listener comes without „der“, „die“ or „das“.
_NEW = pattern(
    r"""\b(?:k?ein\w{0,2}|mit|für|ohne|inkl|samt|und|sowie|auf|in|\d+~?x?)
    ~(?:(?!d\w\w~|unser|mein)\w+~)?$"""
)
_KNOWN = pattern(r"(?:^|\b(?:d(?:e[mnrs]|ie|as)|[aiv]o?m|beim|ins|zu[mr]|unser\w*)~(?:\w+~)?)$")
_QUALITY = pattern(r"(?:isch|frei|gerecht|sprachig|tauglich|vegan|halal)(?:e[mnrs]?)?$")
_OURS = pattern(r"\b(?:unser|mein|sein|ihr)\w*~(?:[\w-]+[ -])?$")
_WE = pattern(r"\bwir~sind~|^(?:wir~)?(?:d\w\w|vom|von~der)~(?:\w+~)?$")
_GROUP = pattern(
    r"(?:verein|verband|gruppe|chor|[ck]lub|kreis|gemeinde|schule|mannschaft|orchester)(?:e?s)?$"
)
_THE_TRIP = pattern(
    r"""\w*(?:reise|ausflug)\b|\w*(?:fahrt|tour)~(?:nach|(?:in|an)~d(?:en|ie)|ins|vom|mit~bus)\b"""
)
_DEPENDENT = pattern(
    r"""(?:(?:in|an|auf|bei|mit|für|von|zu)~d(?:e[mnr]|ie|as|enen)
      | d(?:er|ie|as|en)(?=~(?:wir|man|uns))|dass|ob|wo|wie|was|damit|um(?!~\d)|wenn|falls|möglichst
      | am~(?:besten|liebsten)|und~zwar)\b"""
)
_REASON = pattern(r"(?:weil|denn|da|sonst|auch~wenn|obwohl|d(?:as|ie|er)~(?:ist|hat))\b")
_COURTESY = words(
    r"""danke?\w*|bedanken?|freuen?|freut|frohe\w*|\w*gr(?:u|ü)ße?n?|für~(?:rück)?fragen|erreich\w+
    | empfohlen|empfehlung|aufmerksam|verfügung|entschuldig\w+"""
)
_FORM = pattern(
    r"""(?:anrede|(?:vor|nach)?name|organisation|einrichtung|firma|gruppe|verein|plz|ort|straße
      | mobil|adresse|tel\w*|e-?mail|eingang|newsletter|datenschutz|von|an|gesendet
      | ansprechpartner\w*|kund\w+)\b[^:]{0,20}:[^:]{0,70}$"""
)
_ROUTINE = words(r"angebot\w*|kosten|kostet|preis|frei|möglich|machbar|geht|anbieten")
# Requests that consist of plain words only.
_TERMS = pattern(
    r"""\b(?:bis|spätestens)~(?:\w+~)?(?:\d+\.|ende|mitte|\w+tag\b)
    | \b(?:erst|schon|gegen|um|bis|vor)~.{0,20}uhr|\b(?:kein\w*|nicht~in\w*)~(?:\w+~)?(?:mehrbett
      | doppelzimmer|jugendherberge|hostel)|\b(?:selben|gleichen|einem)~(?:hotel|haus|bus)"""
)


def unexplained(clause: Clause) -> list[Word]:
    """The words that say more than any enquiry does."""
    trip = any(word.feld in TRIP for word in clause.words)
    left = []
    for word in (word for word in clause.words if word.kind == "content" and not word.feld):
        before = clause.before(word)[-40:]
        # „Unser Kirchenchor“ is who writes, „ein Abend mit Shantychor“ a request.
        writer = _GROUP.search(word.text) and (trip or _WE.search(before) or _OURS.search(before))
        if not (writer or (word.noun and _ORIGIN.search(before))):
            left.append(word)
    return left


def open_requests(
    line: Line, matches: Sequence[Match], unsure: Container[Clause], reply: bool
) -> Iterator[list[Clause]]:
    """Each run of clauses that asks for something which `matches` do not answer.

    The `unsure` clauses name an offer, and code could not tell what they want of it.
    """
    if _FORM.match(line.text):
        return
    named = {match.clause for match in matches}
    asks = [c in unsure or _asks(c, line, matches, reply) for c in line.clauses]
    for at, clause in enumerate(line.clauses[:-1]):
        later = line.clauses[at + 1]
        if clause.is_label and not cues.WISH.search(clause.text):
            asks[at] &= later not in named and not any(word.feld for word in later.words)
        # „…, ob er seinen Hund mitnehmen darf“ makes no sense alone.
        if _DEPENDENT.match(later.text) and named.isdisjoint((clause, later)):
            idle = not any(word.feld for word in (*clause.words, *later.words))
            if idle and (asks[at] or asks[at + 1]):
                asks[at] = asks[at + 1] = True
        elif (
            (asks[at] and clause.is_label)
            or clause in unsure
            or (asks[at + 1] and _DEPENDENT.match(clause.text))
        ):
            asks[at] |= clause not in named
            asks[at + 1] |= later not in named
    for wanted, run in groupby(zip(asks, line.clauses, strict=True), lambda pair: pair[0]):
        if wanted:
            yield [clause for _, clause in run]


def _asks(clause: Clause, line: Line, matches: Sequence[Match], reply: bool) -> bool:
    text = clause.text
    hedges = [hedge.span() for hedge in cues.OPTION.finditer(clause.hit.sentence.text)]
    left = [
        word
        for word in unexplained(clause)
        if not any(word in match.explains for match in matches)
        and not any(start <= word.start < end for start, end in hedges)
    ]
    nouns = [word for word in left if word.noun]
    new = any(_NEW.search(clause.before(word)) for word in nouns)
    if inside := {word for match in matches if match.clause is clause for word in match.phrase}:
        # „auf der Elbe“ is scenery, „mit Picknick“ and „vegetarisch“ are wishes.
        more = any(w not in inside or not _KNOWN.search(clause.before(w)) for w in nouns)
        more |= any(_QUALITY.search(word.text) for word in left)
        return more and not any(c.search(text) for c in (cues.UNWANTED, cues.DROPPED, cues.DONE))
    felder = {word.feld for word in clause.words} - {""}
    wish, verb = cues.WISH.search(text), cues.VERB.search(text)
    if line.text.endswith("?") and not felder and (nouns or not matches):
        return bool(left) or (len(line.text) > 9 and (reply or not _ROUTINE.search(line.text)))
    if _TERMS.search(text) and not felder & TRIP and not matches and (wish or not (reply or left)):
        return True
    if reply and not felder and not matches and cues.DROPPED.search(text):
        return True
    if not left or (cues.PAST.search(text) and not wish):
        return False
    declined = cues.UNWANTED.search(text) or cues.DROPPED.search(text) or cues.DONE.search(text)
    if declined and not new and not (reply and not felder):
        return False
    if _COURTESY.search(text) and not (wish and nouns) and not new:
        return False
    if felder & TRIP:
        if any(_QUALITY.search(word.text) and not word.noun for word in left[-1:]):
            return True  # „1 Dame laktosefrei“
        # Up to the verb, the group says who it is.
        subject = clause.hit.start + (wish.end() if wish and len(felder) > 1 else 0)
        return any(
            word.start >= subject and (wish or _NEW.search(clause.before(word)))
            for word in nouns
            if not _OURS.search(clause.before(word)) and not _THE_TRIP.match(line.text, word.start)
        )
    if felder:
        return bool(nouns or not verb or wish)
    if reply:
        change = cues.ADDED.search(text) or cues.SWAP.search(text) or cues.MOVED.search(text)
        return bool((wish or new or change) and not (cues.STAYS.search(text) and not new))
    if not wish and (_REASON.match(text) or cues.PAST.search(line.text.partition(text)[0])):
        return False
    if matches or any(word.feld in TRIP for other in line.clauses for word in other.words):
        trip = next((w.start for c in line.clauses for w in c.words if w.feld in TRIP), 0)
        if clause.hit.start < trip and not matches:
            return bool(wish and new)
        return bool((wish and nouns) or new or not verb)
    return bool(wish or (new and verb) or not line.introductory)
