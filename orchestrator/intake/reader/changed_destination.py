"""How a reply moves the destination. `replies` says what counts as a change."""

from orchestrator.intake.reader import destination
from orchestrator.intake.reader.finding import Found, Missing, rejected
from orchestrator.intake.reader.gazetteer import Gazetteer
from orchestrator.intake.reader.replies import (
    CHANGE,
    NO,
    announced,
    changed,
    in_passing,
    of_us_all,
    statements,
    supposes,
)
from orchestrator.intake.reader.sentences import Part
from orchestrator.intake.reader.spelling import pattern, words
from orchestrator.intake.reader.topics import of_occasion

_GOAL = pattern(r"\b(?:es~wird|wird~es|betten)~(?:\w+~){0,4}$|\b(?:nach|lieber)~\w+~oder~$")
_LATER = words(r"20\d\d|auch|dann|danach|später|irgendwann|mal|herbst|\w*jahr\w*|\w+tag|mittwoch")


def changed_ziel(part: Part, old: str, known: Gazetteer) -> Found[str] | Missing | None:
    named = [mention for sentence in part for mention in known.mentions(sentence)]
    ours = (hit for place, hit in named if place.ziel == old and not hit.past)
    given_up = any(rejected(h) or NO.search(h.clause) or h.lead.endswith("statt im ") for h in ours)
    for place, hit in reversed(named):
        text, we = hit.sentence.text, "wir" in hit.lead.split()
        instead = given_up and (CHANGE.search(text) or "dafuer" in text or "bitte" in hit.lead)
        goal = destination.is_aimed(hit) or _GOAL.search(hit.lead) or instead
        wanted = destination.is_wanted(hit) or (instead and hit.lead.endswith(" in "))
        meant = wanted and (announced(hit) or (goal and (we or given_up)))
        if place.ziel == old or in_passing(hit) or not meant:
            continue
        # Among other news, only a word of change makes a place the new goal.
        said = given_up or CHANGE.search(hit.clause) or (len(statements(part)) < 4 and we)
        visit = destination.SIDE_TRIP.search(hit.clause) or _LATER.search(hit.clause)
        theirs = of_occasion(hit) or not (we or of_us_all(hit)) or supposes(hit.sentence)
        clear = goal and said and not (visit or theirs or NO.search(hit.tail))
        if clear and isinstance(choice := destination.read_ziel([hit.sentence], known), Missing):
            return choice
        return changed(old, Found(place.ziel, (hit,)), clear)
    return None
