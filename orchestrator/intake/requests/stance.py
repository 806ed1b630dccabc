"""Tells how the customer stands to something they name."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from orchestrator.intake.reader.spelling import pattern, words
from orchestrator.intake.requests.catalogue import Match
from orchestrator.intake.requests.clauses import VERB, Clause, Line

Haltung = Literal["fest", "optional", "abgelehnt"]

WISH = words(
    r"""bitten?|erbitten|gerne?|möchten?|wollen|will|soll\w*|muss|müss\w+|br[aä]e?uch\w+|benötig\w+
    | \w*wünsch\w*|wunsch|wären?|hätten?|würden?|könn\w+|kann|darf|dürf\w+|wichtig\w*|unbedingt
    | such\w+|frag\w+|ob|\w*geplant|vorgesehen|nötig|erforderlich|möglich\w*|interess\w+|lieber
    | am~liebsten|hauptsache|achtung|hinweis|außerdem|zusätzlich|wieder"""
)
PAST = words(
    r"""(?<!wie~)(?<!wie~im~)(?<!wie~beim~)
    (?: war(?:en)?|hatten?|fuhren|gewesen|damals|zuletzt|ursprünglich|vorjahr\w*|gefallen
      | (?:letzt|vorig|vergangen)\w+~(?:jahr|mal|sommer|herbst|fahrt|reise|tour)\w*|vor~\d+~jahren
      | eigentlich~wollten|wollten?~(?:\w+~){1,2}eigentlich|erlebt|geschwärmt|schwärm\w+ )"""
)
_OPTION = words(
    r"""option\w*|fakultativ\w*|wahl(?:weise|angebot|programm|leistung)\w*|zur~wahl|zubuch\w+|evtl
    | eventuell\w*|vielleicht|gegebenenfalls|möglicherweise|unter~umständen|auf~wunsch|freiwillig\w*
    | (?:auf|mehr|einzel|extra)(?:preis|kosten)\w*|zusatz(?:posten|angebot|leistung|punkt|programm)\w*
    | extras|extra(?!~(?:ein|für|lang|groß))|separat|gesondert|getrennt~aus\w+|nice~to~have|alternativ\w*
    | (?:wer|die)~(?:\w+~){0,3}(?:lust|interesse)|wer~(?:\w+~){0,2}(?:möchte|will|mag|traut)
    | interessierte\w*|interessenten|bei~(?:interesse|bedarf)|kein~muss|nicht~zwingend|selbstzahler
    | (?:falls|wenn|sofern)~(?:\w+~){0,3}(?:budget|geld|kasse|zeit|preis)\w*|je~nach~(?:preis|budget)
    | nicht~(?:\w+~)?(?:im|in~den|zum)~\w*preis|außerhalb~des~\w*preises|nicht~(?:fest|einrechnen)
    | noch~(?:nicht~(?:sicher|entschieden)|offen|unsicher|unentschieden)|überlegen~(?:wir~)?noch"""
)
_FIRM = words(r"(?<!nicht~)(?:fest|verbindlich|definitiv|auf~jeden~fall|unbedingt|gesetzt)")
# These look like a refusal and are none.
_NO_REFUSAL = words(
    r"""(?:nicht|kein\w*(?:~fall)?|nie)~(?:\w+~){0,4}(?:fehlen|verpassen|entgehen|vergessen|verzichten
      | streichen|gestrichen|weglassen|rausnehmen|ausfallen|auslassen|missen|schlecht|verkehrt)
    | nicht~(?:nur|zu|allzu|so|länger|später|früher|vor|mehr~als)|noch~(?:nie|nicht|kein\w*)
    | (?:wenn|falls|ob)~(?:\w+~){0,4}nicht|nichts~(?:da)?gegen|kein~(?:problem|muss)"""
)
_DROPPED = words(
    r"""streich\w*|gestrichen|weg(?:zu)?lass\w+|(?:he)?raus(?:nehmen|lassen|genommen)?|weg(?=\W*$)
    | entf[aä]e?ll\w+|wegfall\w+|verzicht\w+|stornier\w+|absagen|abbestell\w+|entfern(?:en|t~werden)
    | (?:fällt|fallen|kann|lassen|lasst)~(?:\w+~){0,6}(?:weg|flach|ausfallen)|(?:fällt|scheidet)~(?:\w+~){0,4}aus\W*$
    | sparen~(?:wir|sie)|(?:uns|sich)~(?:\w+~){0,2}sparen|schenken~wir~uns|canceln|erledigt"""
)
UNWANTED = words(
    r"""(?:br[aä]e?uch\w+|benötig\w+|wollen|möchten?|wünschen|bitte|nehmen|machen)
      ~(?:\w+~){0,4}(?:nicht|keine?n?)(?=\W*$|~(?:mehr|noch|wieder|ein\w*|an\w*|mit|dabei|da)\b)
    | nicht~(?:mehr~)?(?:nötig|notwendig|erforderlich|\w*wünscht|benötigt|gebraucht|in~?frage)|unnötig
    | kein\w*~(?:interesse|bedarf)|nichts~für~uns|nein(?=\W*$|~danke)|muss~(?:\w+~){0,2}nicht
    | (?:organisier|buch|besorg|kümmer|mach|übern[ei]h?m|regel|reservier)\w*~(?:\w+~){0,7}(?:selbst|selber)
    | (?:selbst|selber|schon|bereits|anderweitig|privat)~(?:\w+~){0,2}(?:organisiert|gebucht|besorgt|reserviert)
    | (?:in~)?eigenregie|auf~eigene~faust|kennen~(?:\w+~){0,4}(?:schon|bereits)
    | (?:hatten|waren)~(?:\w+~){0,5}(?:schon|bereits)|einmal~reicht"""
)
_NEGATED = words(r"nicht|nein|keinesfalls|keinen~fall|zu~(?:teuer|anstrengend|weit|viel)|selbst|selber")
_NEGATED_BEFORE = pattern(r"\b(?:kein\w*|weder)~|\bohne~(?:\w+~){0,2}$")
_REPLACED = pattern(r"\b(?:(?:an)?statt|anstelle)~(?:\w+~){0,3}$")
_SWAP = words(r"(?:aus)?tausch\w*|ersetz\w+")
_SWAPPED_IN = pattern(r"\b(?:gegen|durch)~(?:\w+~){0,3}$")
_REFERS_BACK = pattern(r"(?:und~|aber~)?(?:d(?:as|ie|en|er|ies\w*|a\w*)|bitte|beides?)\b")
_ADDED = words(
    r"""(?:da|hin)zu\w*|zusätzl\w*|(?:hin|r)ein(?:nehmen)?|auf(?:zu)?nehmen|aufgenommen|ergänz\w+
    | ein(?:zu)?(?:plan|rechn|bau)\w+|buchen|nehmen|nehmt|möchten?|wollen|hätten?~(?:\w+~){0,3}gerne?
    | würden?~(?:\w+~){0,4}gerne?|lieber|stattdessen|dafür|wünschen|bitte|fest|verbindlich|entschieden"""
)
_ORDERED = words(
    r"""(?:könn\w+|würde\w|kann|lässt|ließe|geht|wäre)~.*(?:nehmen|ergänzen|ein(?:planen|rechnen|bauen)
    | streichen|weglassen|ausweisen|anbieten|\w*schieben|\w*legen|\w*tauschen|ersetzen|buchen|\w*fügen)"""
)
_STAYS = words(
    r"""bleib\w+|(?:bei)?behalten|belassen|(?:drin|stehen|so)~?lassen|lassen~(?:\w+~){0,6}(?:drin|stehen)
    | unverändert|wie~(?:gehabt|geplant|angeboten|besprochen|bisher)|weiterhin|freu\w+|noch~nichts?"""
)
_UNSETTLED = words(
    r"""falls|wenn(?!~(?:es~geht|möglich))|ob|sollten?~(?:es|wir|das)|wissen|fragen?|fragt|überleg\w+
    | nächste[sn]~(?:jahr|mal)|andermal|später|wollten?|vorgeschlagen|melden?|info\w*|mitteilen|sagen"""
)
_MOVED = words(r"\w*schieb\w+|verschoben|\w*legen|\w*legt|vorziehen|lieber|statt|sondern|bitte|soll\w*|besser")


@dataclass(frozen=True)
class Scope:
    """The words that bear on a match."""

    before: str
    after: str
    lead: str
    """What comes first and names nothing itself: a heading, „Wer möchte, …“."""
    sequel: str
    """What follows and names nothing itself."""
    verdict: str
    """The part of the sequel that can only be about it: „…, das brauchen wir nicht“."""
    question: bool

    @property
    def own(self) -> str:
        return f"{self.before}es{self.after}"


def scope(match: Match, line: Line, matches: Sequence[Match], following: Line | None) -> Scope:
    """`following` is the next sentence, if that names no offer."""
    named = {other.clause for other in matches}
    clause, at = match.clause, line.clauses.index(match.clause)
    first = next((word for word in match.words if word.kind == "content"), match.words[0])
    before, after = clause.before(first), clause.after(first)
    lead = [line.heading]
    for earlier in line.clauses[:at]:
        if earlier not in named and (earlier is line.clauses[0] or line.clauses[0] not in named):
            lead.append(earlier.text)
    sequel: list[Clause] = []
    listing = not VERB.search(clause.text)
    for later in line.clauses[at + 1 :]:
        if later not in named:
            sequel.append(later)
            continue
        # „A, B und C brauchen wir nicht“
        if listing and not sequel and later.text.partition(" und ")[2]:
            opening, _, rest = later.text.partition(" und ")
            after += f" {rest}" if not VERB.search(opening) and VERB.search(rest) else ""
        break
    else:
        if following and not following.opens_paragraph and _REFERS_BACK.match(following.text):
            sequel += following.clauses if not _has_subject(following.clauses[0], match) else ()
    verdict = []
    for later in sequel:
        if _has_subject(later, match):
            break
        verdict.append(later.text)
    texts = (lead, [later.text for later in sequel], verdict)
    return Scope(before, after, *(", ".join(t) for t in texts), line.text.endswith("?"))


def _has_subject(clause: Clause, match: Match) -> bool:
    """Whether the clause speaks of something else than the match."""
    return any(
        word.noun and word.kind in ("content", "setting") and word not in match.explains
        for word in clause.words
        if not _OPTION.match(word.text)
    )


def is_optional(text: str) -> bool:
    return bool(_OPTION.search(text))


def _optional(scope: Scope) -> bool:
    if _FIRM.search(scope.own) and not _OPTION.search(scope.before):
        return False
    # In „A und evtl. B“, the doubt is about B alone.
    after = scope.after if VERB.search(scope.after) else scope.after.partition(" und ")[0]
    after = pattern(r"~(?:und|sowie)~(?:evtl|eventuell|vielleicht|optional|als)").split(after)[0]
    return is_optional(", ".join((scope.lead, scope.before, after, scope.sequel)))


def _refused(text: str) -> bool:
    text = _NO_REFUSAL.sub("", _OPTION.sub("", text))
    return any(_DROPPED.search(part) or UNWANTED.search(part) for part in text.split(", "))


def in_enquiry(scope: Scope) -> Haltung | None:
    """None if it is only spoken of."""
    own, before = (_NO_REFUSAL.sub("", _OPTION.sub("", t)) for t in (scope.own, scope.before))
    again = WISH.search(scope.verdict) and not _refused(scope.verdict)
    if _REPLACED.search(scope.before) or _NEGATED_BEFORE.search(before):
        return "abgelehnt"
    if _refused(scope.own) or _NEGATED.search(own) or _refused(scope.verdict):
        return "abgelehnt" if not (again and PAST.search(own)) else "fest"
    if not VERB.search(own) and pattern(r"\b(?:nicht|kein\w*|streichen)\b[^,]*$").search(
        _NO_REFUSAL.sub("", _OPTION.sub("", scope.lead))
    ) and not WISH.search(own):
        return "abgelehnt"
    told = PAST.search(own) or (PAST.search(scope.lead) and not WISH.search(own))
    if told and not again and not pattern(r"\bgedacht|\bvorgestellt|wieder").search(own):
        return None
    return "optional" if _optional(scope) else "fest"


def in_reply(scope: Scope, planned: Haltung | None, dated: bool) -> Haltung | None:
    """What an item becomes, which may be what it was if it moves. None if nothing changes."""
    said = f"{scope.own}, {scope.verdict}"
    if scope.question and not _ORDERED.search(scope.own):
        return None
    if _UNSETTLED.search(f"{scope.lead.rpartition(', ')[2]}, {scope.own}"):
        return None
    swapped = _SWAP.search(scope.own)
    if _REPLACED.search(scope.before) or (swapped and not _SWAPPED_IN.search(scope.before)):
        return "abgelehnt" if planned and (not swapped or not dated) else None
    if dated and planned and _MOVED.search(said) and not _DROPPED.search(said):
        return None if _STAYS.search(scope.own) else planned
    if _STAYS.search(said) and not _DROPPED.search(said):
        return None
    firm = _FIRM.search(said) and not _refused(said)
    if is_optional(said) and not firm and not _DROPPED.search(scope.verdict):
        if _DROPPED.search(scope.own) and not pattern(r"\bals~").search(said):
            return "abgelehnt" if planned else None
        asked = WISH.search(said) or _ADDED.search(said) or pattern(r"\b(?:als|nur)~").search(said)
        if asked and planned != "optional":
            return "optional"
        if not (planned == "optional" and (_refused(said) or pattern(r"\bnehmen|buchen").search(said))):
            return None
    if _refused(said) or _NEGATED_BEFORE.search(_NO_REFUSAL.sub("", scope.before)):
        return "abgelehnt" if planned else None
    if planned == "fest" or _NEGATED.search(_NO_REFUSAL.sub("", said)):
        return None
    listed = not VERB.search(scope.own) and _ADDED.search(scope.lead)
    wanted = swapped or _ADDED.search(scope.verdict if PAST.search(scope.own) else said) or listed
    return "fest" if wanted or _ORDERED.search(scope.own) or "statt" in scope.own else None
