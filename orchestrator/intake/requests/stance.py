"""Tells how the customer stands to an offer that they name."""

from typing import Literal

from orchestrator.intake.reader.spelling import pattern
from orchestrator.intake.requests import cues
from orchestrator.intake.requests.scope import Scope

Haltung = Literal["fest", "optional", "abgelehnt"]

_ABOUT = pattern(r"\b(?:beim?|wegen|während|bezüglich|vo[nm])~(?:de[mrs]~)?(?:\w+en~)?$")
_PREPOSITION = pattern(r"\b(?:zu[mr]|auf|für|gegen|über|nach)~(?:d\w\w~)?$")
_AS_OPTION = pattern(
    r"\b(?:(?:als|nur|zur)~(?:\w+~)?(?:option|zusatz|extra|wahl)|optional|fakultativ)\b"
)
_PERHAPS = pattern(r"\b(?:evtl|eventuell|vielleicht|möglicherweise|noch)\b")
_DENIAL = pattern(r"\b(?:kein|weder|ohne|außer)")
_NOW = pattern(r"\b(?:diesmal|dieses~(?:mal|jahr)|jetzt|nun|heuer|dafür|stattdessen)\b")


def _literal(text: str) -> str:
    """Without the turns of phrase in which a „nicht“ refuses nothing."""
    return cues.NO_REFUSAL.sub("so", cues.OPTION.sub("so", text))


def _refuses(text: str) -> bool:
    parts = _literal(text).split(", ")
    return any(cues.DROPPED.search(part) or cues.UNWANTED.search(part) for part in parts)


def is_chat(scope: Scope) -> bool:
    """Whether an offer is only remembered, praised or said to stay."""
    said = f"{scope.lead}, {scope.own}, {scope.verdict}"
    idle = cues.PAST.search(said) or cues.STAYS.search(said) or cues.PRAISE.search(scope.own)
    return bool(idle and not (scope.question or _refuses(said)))


def in_enquiry(scope: Scope, dated: bool) -> Haltung | None:
    """None if it is only spoken of, or in a way that code cannot judge."""
    own, wish = scope.own, cues.WISH.search(scope.own)
    said = f"{own}, {scope.verdict}"
    done = cues.DONE.search(own) or cues.DONE.search(scope.verdict)
    if (
        done
        or cues.PAST.search(own)
        or (cues.PAST.search(scope.lead) and not wish and not _NOW.search(own))
    ):
        again = cues.AGAIN.search(said) or cues.WISH.search(scope.verdict)
        if again and not cues.NEGATED.search(_literal(scope.verdict or own)):
            return None if _refuses(scope.verdict) else "fest"
        return "abgelehnt" if done or _refuses(said) else None
    listed = not cues.VERB.search(own)
    if (
        scope.relation == "replaced"
        or (cues.NEGATED_BEFORE.search(_literal(scope.before)) and _DENIAL.search(_literal(own)))
        or cues.NEGATED.search(_literal(own))
        or _refuses(said)
        or (listed and cues.NEGATED_LIST.search(_literal(scope.lead)))
    ):
        return "abgelehnt"
    if scope.relation == "attribute" or (scope.things and _ABOUT.search(scope.before)):
        return None
    firm = cues.FIRM.search(own) and not cues.OPTION.search(scope.before)
    hedged = cues.OPTION.search(f"{scope.lead}, {own}, {scope.sequel}")
    if scope.relation == "choice" or (hedged and not firm):
        return "optional"
    if cues.NEGATED.search(_literal(scope.verdict.partition(", ")[0])) and not (wish or dated):
        return None
    # There are too many ways to say no, so a sentence that says more must say yes.
    affirmed = dated or scope.question or cues.WISH.search(said) or cues.PLANNED.search(said)
    return "fest" if listed or affirmed or not (scope.ahead or scope.behind) else None


def in_reply(scope: Scope, planned: Haltung | None, dated: bool) -> Haltung | None:
    """What an item becomes, which is what it was if it only moves. None if nothing changes."""
    own, said = scope.own, f"{scope.own}, {scope.verdict}"
    if scope.question and (scope.things or not cues.ORDERED.search(own)):
        return None
    if cues.UNSETTLED.search(f"{scope.lead.rpartition(', ')[2]}, {own}"):
        return None
    if scope.relation in ("attribute", "choice"):
        return None
    hedged = cues.OPTION.search(said) and not cues.FIRM.search(said)
    swapped = cues.SWAP.search(own)
    if scope.relation == "replaced" or (swapped and not cues.SWAPPED_IN.search(scope.before)):
        days_swapped = swapped and (dated or " und " in own)
        return "abgelehnt" if planned and not (hedged or days_swapped) else None
    second = any(word.noun for word in scope.ahead)
    about = _ABOUT.search(scope.before) or (second and _PREPOSITION.search(scope.before))
    about = None if "abstand" in own else about
    if about and scope.things:
        return None
    if about or cues.PAST.search(own) or cues.SOMEONE.search(own):
        said = scope.verdict  # the clause itself decides nothing, but „…, bitte streichen“ does
    elif not cues.VERB.search(own) and scope.lead.endswith(":"):
        said = f"{scope.lead.rpartition(', ')[2][:-1]}, {said}"
    dropped = _refuses(said) or (own in said and cues.NEGATED_BEFORE.search(_literal(scope.before)))
    if cues.STAYS.search(own if dropped else said) and not cues.DROPPED.search(_literal(own)):
        return None
    if planned and dated and cues.MOVED.search(said) and not cues.DROPPED.search(said):
        return None if hedged or dropped else planned
    if hedged and _AS_OPTION.search(said):
        return "optional" if planned != "optional" else None
    if hedged and (planned != "optional" or _PERHAPS.search(said)):
        asked = cues.ADDED.search(said) or cues.WANTED.search(said) or "bitte" in said
        return "optional" if asked and not planned and not dropped else None
    if dropped:
        return "abgelehnt" if planned and not (dated and "nicht" in own) else None
    if planned == "fest" or cues.NEGATED.search(_literal(said)) or cues.NO_REFUSAL.search(own):
        return None
    # „möchten“ adds it only if no other verb follows: „wir möchten es erst besprechen“.
    plain = not second and all(word.noun for word in scope.behind)
    wanted = plain and cues.WANTED.search(said)
    return "fest" if swapped or wanted or scope.relation or cues.ADDED.search(said) else None
