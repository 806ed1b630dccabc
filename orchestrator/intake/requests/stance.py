"""Tells how the customer stands to an offer that they name."""

from typing import Literal

from orchestrator.intake.reader.spelling import pattern, words
from orchestrator.intake.requests import cues
from orchestrator.intake.requests.cues import literal, refuses
from orchestrator.intake.requests.scope import Scope

Haltung = Literal["fest", "optional", "abgelehnt"]

_ABOUT = pattern(r"\b(?:beim?|wegen|während|bezüglich|vo[nm])~(?:de[mrs]~)?(?:\w+en~)?$")
_PREPOSITION = pattern(r"\b(?:zu[mr]|auf|für|gegen|über|nach)~(?:d\w\w~)?$")
_AS_OPTION = pattern(
    r"\b(?:(?:als|nur|zur)~(?:\w+~)?(?:option|zusatz|extra|wahl)|optional|fakultativ)\b"
)
_PERHAPS = pattern(r"\b(?:evtl|eventuell|vielleicht|möglicherweise|noch)\b")
_MAYBE = words(r"evtl|eventuell|vielleicht|möglicherweise|option\w*|erst|kein\w*")
_DECIDED = pattern(r"^$|bitte|entschieden|beschlossen")
_FIRM = words(
    r"""fest|fix|verbindlich|definitiv|beschlossen\w*|gebucht|genehmigt|bewilligt|in~den~\w*preis
    | für~alle~(?:dazu|i[mn]s?~\w*(?:paket|preis|programm))"""
)
_ANEW = words(r"noch|doch|lieber|dafür|\w*statt\w*|anstelle|außerdem|gewonnen\w*|gespart\w*")
_PUT_OFF = words(r"erst|ander\w+~mal|\w*(?:sprech|red|stimm|prüf|klär|wart|denk|rat|heb|lass)en")
_TAKES_OVER = words(r"an~(?:seine|ihre|dessen|deren)~stelle|stattdessen|als~ersatz")
_GOES = words(
    r"""opfern|kippen|geopfert|gekippt|(?:raus|weg)~damit|(?:he)?rauszu\w+|abwählen|abgewählt|ausbuchen
    | (?:lass|lässt)\w*~.*\b(?:weg|fallen)|ist~(?:\w+~){0,2}(?:gestorben|vom~tisch|hinfällig)"""
)
_WE_GO_TO = pattern(r"\bwir~(?:[a-z]+~){0,2}(?:ins|aufs|zu[mr]|(?:in|auf)~d\w\w)~$")
_OURS = words(r"(?<!haben~)(?<!sind~)wir(?!~haben|~sind)|gerne?")
_TAKEN_BACK = pattern(r"\b(?:aber|jedoch|mehrheit)\b.*\b(?:nichts?|überstimmt|fehlt)\b")
_ANOTHER = pattern(r"\b(?:k?eine\w?)~(?:2\.|zweite|weitere|zusätzliche|andere)\w?~$")
_DENIAL = pattern(r"\b(?:kein|weder|ohne|außer)")


def in_enquiry(scope: Scope, dated: bool) -> Haltung | None:
    """None if it is only spoken of, or in a way that code cannot judge."""
    own, said = scope.own, scope.said
    if (done := cues.DONE.search(said)) or cues.PAST.search(own):
        # What the group has done before counts only if it wants that again.
        no = refuses(said) or cues.NEGATED.search(literal(scope.verdict or own))
        again = cues.AGAIN.search(said) or cues.WISH.search(scope.verdict)
        return "fest" if again and not no else "abgelehnt" if done or refuses(said) else None
    if scope.relation == "replaced" or _is_denied(scope) or refuses(said):
        return "abgelehnt"
    under_a_no = scope.listed and cues.NEGATED_LIST.search(literal(scope.lead))
    hedged = cues.OPTION.search(f"{own}, {scope.sequel}")
    if (under_a_no or cues.NEGATED.search(literal(own))) and not hedged:
        return "abgelehnt"
    likewise = own.startswith(("ebenso", "genauso")) and refuses(scope.lead)
    but = scope.sequel.startswith(("aber wir", "aber ich")) and cues.NEGATED.search(scope.sequel)
    past = scope.listed and cues.PAST.search(scope.lead)
    if scope.relation == "attribute" or likewise or (but and not hedged) or past:
        return None
    if scope.relation == "choice" or hedged or cues.OPTION.search(scope.lead):
        return "optional"
    return "fest" if cues.WISH.search(own) or dated or _is_affirmed(scope) else None


def _is_denied(scope: Scope) -> bool:
    """„keine Radtour“, but not „keine Reise ohne Radtour“."""
    denial = cues.NEGATED_BEFORE.search(literal(scope.before))
    return bool(denial and _DENIAL.search(literal(scope.own)))


def _is_affirmed(scope: Scope) -> bool:
    """There are too many ways to say no, so a sentence that says more must say yes."""
    if cues.NEGATED.search(literal(scope.verdict)):
        return False
    bare = not (scope.ahead or scope.behind)
    yes = cues.WISH.search(scope.verdict) or cues.PLANNED.search(scope.said)
    return bool(scope.listed or scope.among_others or scope.question or bare or yes)


def in_reply(scope: Scope, planned: Haltung | None, dated: bool) -> Haltung | None:
    """What an item becomes, which is what it was if it only moves. None if nothing changes."""
    if planned == "optional" and _is_confirmed(scope):
        return "fest"
    if _orders_nothing(scope):
        return None
    own, said = scope.own, _decision(scope)
    hedged = cues.OPTION.search(scope.said.replace("zubuchen", "zu buchen"))
    swapped = cues.SWAP.search(own)
    if scope.relation == "replaced" or (swapped and not cues.SWAPPED_IN.search(scope.before)):
        days_swapped = swapped and (dated or " und " in own)
        return "abgelehnt" if planned and not (hedged or days_swapped) else None
    goes = _GOES.search(literal(said)) and not cues.NEGATED.search(said.rpartition(", ")[2] or said)
    dropped = goes or refuses(said) or (own in said and _is_denied(scope))
    if cues.STAYS.search(own if dropped else said) and not cues.DROPPED.search(literal(own)):
        return None
    struck = cues.DROPPED.search(own) or cues.DROPPED.search(said)
    if planned and dated and cues.MOVED.search(said) and not struck:
        return None if hedged or dropped else planned
    if hedged and _AS_OPTION.search(said):
        return "optional" if planned != "optional" else None
    if hedged and (planned != "optional" or _PERHAPS.search(said)):
        return "optional" if cues.ADDED.search(said) and not (planned or dropped) else None
    if dropped:
        another_day = dated and "nicht" in own.replace("nicht mehr", "")
        another = another_day or _ANOTHER.search(scope.before)
        return "abgelehnt" if planned and not another else None
    return "fest" if planned != "fest" and _is_added(scope, said, dated) else None


def _is_confirmed(scope: Scope) -> bool:
    """An option needs no order: „die Freigabe für die Radtour ist da, bitte fest einplanen“."""
    said = scope.said
    doubts = (cues.NEGATED, cues.UNSETTLED, cues.PAST, cues.SOMEONE, cues.STAYS, cues.SWAP, _MAYBE)
    open_still = scope.question or refuses(said) or any(cue.search(said) for cue in doubts)
    return bool(_FIRM.search(said)) and not (open_still or scope.relation == "replaced")


def _orders_nothing(scope: Scope) -> bool:
    """It is a question or a condition, or it is about something else at the offer."""
    asks = scope.question and (scope.things or not cues.ORDERED.search(scope.own))
    unsettled = cues.UNSETTLED.search(f"{scope.lead.rpartition(', ')[2]}, {scope.own}")
    aside = scope.relation in ("attribute", "choice") or (scope.things and _is_about(scope))
    # „Der Vorschlag, es dazuzunehmen, …“ leaves the decision to the rest of the sentence.
    reported = cues.INFINITIVE.search(scope.after) and not _DECIDED.search(scope.lead)
    taken_back = cues.WANTED.search(scope.own) and _TAKEN_BACK.search(scope.sequel)
    return bool(asks or unsettled or aside or reported or taken_back) or "man" in scope.said.split()


def _is_about(scope: Scope) -> bool:
    """„ein Foto vom Schloss“"""
    attached = any(word.noun for word in scope.ahead) and _PREPOSITION.search(scope.before)
    return bool(attached or _ABOUT.search(scope.before))


def _decision(scope: Scope) -> str:
    """The words in which the group may decide on it."""
    if _is_about(scope) or cues.PAST.search(scope.own) or cues.SOMEONE.search(scope.own):
        return scope.verdict  # the clause itself decides nothing, but „…, bitte streichen“ does
    if scope.listed and scope.lead.endswith(":"):
        return f"{scope.lead.rpartition(', ')[2][:-1]}, {scope.said}"
    return scope.said


def _is_added(scope: Scope, said: str, dated: bool) -> bool:
    if cues.NEGATED.search(literal(said)) or cues.NO_REFUSAL.search(scope.own):
        return False
    # Without a word that makes it news, „möchten“ may want something else at it, or its hour.
    governed = any(w.noun for w in scope.ahead) and not _WE_GO_TO.search(scope.before)
    alone = not governed and all(w.noun for w in scope.behind) and " uhr" not in scope.after
    anew = scope.own in said and _ANEW.search(scope.own)
    wanted = (alone or anew) and cues.WANTED.search(said) and not _PUT_OFF.search(scope.own)
    # „Den Montag füllen wir mit dem Museum“ plans it in words of its own.
    ours = scope.listed or _OURS.search(scope.own)
    plans = scope.own in said and ((dated and ours) or _TAKES_OVER.search(said))
    return bool(wanted or plans or cues.ADDED.search(said) or cues.SWAP.search(said))
