"""How a reply adds or drops the coach. `replies` says what counts as a change."""

from orchestrator.intake.reader.bus import on_site, read_bus
from orchestrator.intake.reader.finding import Found
from orchestrator.intake.reader.replies import ASKS, COACH, announced, changed, in_passing
from orchestrator.intake.reader.sentences import Part
from orchestrator.intake.reader.spelling import words
from orchestrator.intake.reader.topics import of_occasion, of_some

_NO_COACH = words(
    r"""kein\w*|ohne|eigenen|zu~teuer|stellt|nur|anreise|(?:he)?raus\w*|weg\w*|hinfällig|nötig
    | (?:streich|gestrich|entf[aä]e?ll|verzicht|erledig|erübrig|stornier|brauch|benötig|woll)\w*"""
)
_WE_TRAVEL = words(rf"{COACH.pattern}|\w*(?:reise|fahr|fähr|komm|flieg|nehm)\w*")


def changed_bus(part: Part, old: bool | None) -> Found[bool | None] | None:
    findings: list[Found[bool | None]] = []
    for sentence in part:
        found, text = read_bus([sentence]), sentence.text
        sure = found and (not found.rivals or COACH.search(text))
        said = found and sure and next((r for r in (found, *found.rivals) if r.value != old), None)
        if not said or in_passing(hit := said.hits[0]) or on_site(said):
            continue
        if said.value:
            wanted = ASKS.search(text) or announced(hit) or len(text) < 15 or "von ihnen" in text
            clear: object = wanted and COACH.search(text) and "unser bus" not in text
        else:
            declined = _NO_COACH.search(text) or announced(hit) or old is None
            clear = declined and _WE_TRAVEL.search(text) and not (of_some(hit) or of_occasion(hit))
        if clear or not text.endswith("?"):
            findings.append(changed(old, Found(said.value, said.hits), clear))
    return min(findings, key=lambda found: len(found.rivals), default=None)
