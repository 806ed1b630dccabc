"""Reads the wishes that steer the choice among offers."""

import re
from decimal import Decimal

from orchestrator.intake.reader.finding import Found
from orchestrator.intake.reader.sentences import Hit, Part, find, without_signature
from orchestrator.intake.reader.spelling import pattern, words

_VERPFLEGUNG = {
    "Vollpension": r"vollpension|vollverpflegung|alle~mahlzeiten|3~mahlzeiten",
    "Halbpension": r"halbpension|frühstück~und~abend(?:essen|brot)",
    "Frühstück": r"frühstück\w*|üf|ü/f",
}
_FLAGS = {
    "mehrbett": r"""mehrbett\w*|(?:drei|vier|fünf|sechs|[3-8]-?)(?:bett|er)-?zimmer\w*
        | schlafsa\w+|gruppenzimmer\w*|hostel|jugendherberge""",
    "barrierefrei": r"""barriere\w+|rollstuhl\w*|rolli\w*|rollator\w*|\w*aufzug|fahrstuhl
        | (?:hub)?lift|stufen(?:los|frei)\w*|ebenerdig\w*|gehbehindert\w*|behindertengerecht\w*
        | (?:ohne|keine)~(?:treppen|stufen)\w*|schlecht~zu~fuß""",
    "guenstig": r"""(?:kosten|preis)?günstig\w*|preiswert\w*|billig(?:e\w*)?|low~budget
        | (?:nix|nichts|nicht~(?:zu|so))~teu\w+|einfache[sn]?~(?:unterkunft|hotel|haus)
        | (?:kleine|knappe|schmale)[sn]?~(?:budget|geldbeutel|kasse)""",
}
_NAMES = (*_VERPFLEGUNG, *_FLAGS)
_WISH = words("|".join(f"({source})" for source in (_VERPFLEGUNG | _FLAGS).values()))
_OF_THE_DAY = pattern(r"(?:nach|vor)~dem~frühstück|beim~frühstück|frühstück.{0,30}\d(?::\d|~uhr)")
_DECLINED_BEFORE = pattern(r"\b(?:kein\w*|ohne|nicht|statt|weder)~(?:\w+~)?$")
_DECLINED_AFTER = pattern(
    r":~nein|~(?:\w+~){0,4}(?:nicht(?!~zu)|keine?n?\W*$|selbst|selber|unnötig)"
)
# Shared rooms are a wish for the whole group: not one such room, nor „wäre auch in Ordnung“.
_TOLERATED = words(
    r"""notfalls|zur~not|ok(?:ay)?|in~ordnung|kein~problem|ginge\w?|(?:geht|gehen|wären?)~auch|möglich
    | darf|dürfen|denkbar|akzeptabel|(?:ein|1)~\w+(?:bett|er)-?zimmer"""
)
_AMOUNT = r"\d{2,6}"
_MONEY = pattern(
    rf"""(?<![\d.,])(?P<amount>{_AMOUNT})(?:,(?P<cents>\d\d)|[,.]-+)?~?(?:€|euro?\b)
    | (?:€|\beuro?|\bbudget[a-z ]{{0,20}}:?)~?(?P<after>{_AMOUNT})
    (?![\d.]*~?(?:€|euro?|,\d|-|bis))"""
)
_PER_PERSON = words(
    r"""(?:pro|je|/)~?(?:person|kopf|nase|teilnehm\w+|schüler\w*|kind|mann|personen)|p\.?~?p
    | jede[nr]?"""
)
_PER_GROUP = words(r"insgesamt|gesamt\w*|für~alle|(?:ganze|die)~gruppe|zusammen")
_NO_BUDGET = words(
    r"(?:pro|je|und)~(?:nacht|tag)|zuschlag|aufpreis|\w*zahlung|zuschuss|rabatt|taschengeld|eintritt"
)
_BUCHUNG = pattern(
    r"""\b(?:buchung|vorgang|auftrag)\w*(?:[ :-]+(?:nr|nummer)(?!-))?[ :.#]+
      (?P<id>(?=[a-z./-]{0,9}\d)[a-z0-9][a-z0-9./-]{2,38}[a-z0-9])
    | \b(?P<own>nr-\d{4}-\d{3,6})\b"""
)


def read_wishes(part: Part) -> dict[str, Found[object]]:
    """`verpflegung` and the flags."""
    wishes: dict[str, Found[object]] = {}
    boards: list[Found[str]] = []
    for match, hit in find(_WISH, without_signature(part)):
        name = _NAMES[(match.lastindex or 1) - 1]
        declined = _DECLINED_BEFORE.search(hit.lead) or _DECLINED_AFTER.match(hit.tail)
        tolerated = name == "mehrbett" and _TOLERATED.search(hit.clause) and not declined
        if hit.past or tolerated or _OF_THE_DAY.search(hit.clause):
            continue
        if name in _FLAGS:
            wishes[name] = Found(not declined, (hit,))
        elif not declined:
            boards.append(Found(name, (hit,)))
    if boards:
        # Breakfast is part of every board, so naming it takes nothing away.
        fuller = [board for board in boards if board.value != "Frühstück"]
        wishes["verpflegung"] = (fuller or boards)[-1]
    return wishes


def read_budget(part: Part) -> dict[str, Found[object]]:
    """The last sum named, as `budget` or `budget_gesamt`."""
    found: dict[str, Found[object]] = {}
    for match, hit in find(_MONEY, part):
        amount = Decimal(f"{(match['amount'] or match['after'])}.{match['cents'] or '00'}")
        if hit.past or hit.sentence.signature or not amount or _NO_BUDGET.search(hit.clause):
            continue
        # Nobody plans 2,500 euros a head for a coach trip without saying so.
        for_group = not _PER_PERSON.search(hit.clause) and (
            amount > 2500 or _PER_GROUP.search(hit.clause)
        )
        found["budget_gesamt" if for_group else "budget"] = Found(amount, (hit,))
    return found


def read_buchung(part: Part) -> Found[str] | None:
    for match, hit in find(_BUCHUNG, part):
        number = Hit(hit.sentence, *match.span("id" if match["id"] else "own"))
        written = re.sub("[‐‑–]", "-", number.written).upper()
        if re.fullmatch(r"(?!\d+\.\d+\.)[A-Z0-9][A-Z0-9./-]{3,39}", written):
            return Found(written, (number,))
    return None
