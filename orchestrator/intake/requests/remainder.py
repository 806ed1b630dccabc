"""Picks, from what neither the reader nor an offer explains, the words that ask for something."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from orchestrator.intake.reader.sentences import Hit
from orchestrator.intake.reader.spelling import pattern, words
from orchestrator.intake.requests.catalogue import Match
from orchestrator.intake.requests.clauses import VERB, Clause, Line, Word
from orchestrator.intake.requests.stance import PAST, UNWANTED, WISH, is_optional

_TRIP = {"ziel", "ort", "anreise", "abreise", "personen", "personen_bis", "gruppe"}
_OURS = pattern(r"\b(?:unser\w*|mein\w*|wir~sind(?:~d\w\w|~eine?)?|wir)~(?:\d+\W*)?(?:\w+~)?$")
# What is new to the listener comes without „der“, „die“ or „das“.
_NEW = pattern(r"\b(?:k?ein\w{0,2}|mit|für|ohne|inkl|samt|und|sowie|auf|in|\d+~?x?)~(?:(?!d\w\w~)\w+~)?$")
_DEPENDENT = pattern(
    r"""(?:(?:in|an|auf|bei|mit|für|von|zu)~)?(?:d(?:er|ie|as|e[mn]|enen)~(?=wir|man|uns|sich|auch)|de[mn]en?\b)
    | (?:dass|ob|wo|wie|was|damit|um|wenn|falls|möglichst|am~besten|am~liebsten|und~zwar|gerne?)\b"""
)
_REASON = pattern(r"(?:weil|denn|da~(?:wir|es|d\w\w|unser\w*|einige|viele)|sonst|auch~wenn|obwohl)\b")
_THANKS = words(
    r"""danke?\w*|bedanken?|freuen?|freut|frohe\w*|grüße?n?|für~(?:rück)?fragen|erreich\w+|empfohlen
    | empfehlung|aufmerksam|verfügung"""
)
_FORM = pattern(
    r"""(?:anrede|(?:vor|nach)?name|organisation|firma|gruppe|verein|plz|ort|straße|adresse|tel\w*|mobil
    | e-?mail|eingang|newsletter|datenschutz|von|an|gesendet|ansprechpartner)\b[^:]{0,20}:"""
)
_ROUTINE_QUESTION = words(r"angebot\w*|kost\w+|preis\w*|frei|möglich|machbar|geht|anbieten")
_ABOUT_OFFER = words(r"bis~(?:zum|spätestens|ende|mitte|\d+\.|\w+tag)|spätestens|post|schriftlich")


def unexplained(clause: Clause) -> list[Word]:
    """The words that say more than any enquiry does."""
    return [word for word in clause.words if word.kind == "content" and not word.feld]


def open_requests(line: Line, matches: Sequence[Match], reply: bool) -> Iterator[Hit]:
    """Each run of clauses that asks for something which `matches` do not answer."""
    if _FORM.match(line.text):
        return
    asks = {clause: _asks(clause, line, matches, reply) for clause in line.clauses}
    named = {match.clause for match in matches}
    previous = False
    for clause in line.clauses:
        idle = clause not in named and not any(word.feld for word in clause.words)
        asks[clause] |= previous and idle and bool(_DEPENDENT.match(clause.text))
        previous = asks[clause]
    for wanted, group in groupby(line.clauses, asks.__getitem__):
        if wanted:
            run = list(group)
            at = line.clauses.index(run[0])
            # „…, ob er seinen Hund mitnehmen darf“ makes no sense alone.
            if at and _DEPENDENT.match(run[0].text) and line.clauses[at - 1] not in named:
                run.insert(0, line.clauses[at - 1])
            yield run[0].hit.through(run[-1].hit)


def _asks(clause: Clause, line: Line, matches: Sequence[Match], reply: bool) -> bool:
    text = clause.text
    left = [w for w in unexplained(clause) if not any(w in m.explains for m in matches)]
    left = [word for word in left if not is_optional(word.text)]
    wish = bool(WISH.search(text))
    question = line.text.endswith("?")
    if own := [match for match in matches if match.clause is clause]:
        inside = {word for match in own for word in match.phrase}
        return any(
            word.noun and (word not in inside or _NEW.search(clause.before(word))) for word in left
        )
    felder = {word.feld for word in clause.words} - {""}
    if not left:
        if felder:
            return False
        if question:
            return reply or not _ROUTINE_QUESTION.search(line.text)
        return bool(_ABOUT_OFFER.search(text) and wish) or _house_rule(clause)
    if question and not felder:
        return True
    if UNWANTED.search(text) or (PAST.search(text) and not wish):
        return False
    if _THANKS.search(text) and not (wish and any(word.noun for word in left)):
        return False
    left = [word for word in left if not _OURS.search(clause.before(word))] if felder else left
    if felder & _TRIP:
        return any(word.noun and _NEW.search(clause.before(word)) for word in left)
    if felder:
        return any(word.noun or not VERB.search(text) for word in left) or (wish and bool(left))
    if wish:
        return True
    if _REASON.match(text) or PAST.search(line.text.partition(text)[0]):
        return False
    beside = matches or any(w.feld in _TRIP for other in line.clauses for w in other.words)
    if beside:
        return not VERB.search(text) or any(w.noun and _NEW.search(clause.before(w)) for w in left)
    return True


def _house_rule(clause: Clause) -> bool:
    """„Frühstück schon um 6 Uhr“ is made of plain words, and still a request."""
    kinds = {word.kind for word in clause.words}
    return "setting" in kinds and " uhr" in clause.text
