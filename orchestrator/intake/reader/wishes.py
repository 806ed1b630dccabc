"""Reads the wishes that steer the choice among offers."""

import re
from decimal import Decimal
from itertools import islice

from orchestrator.intake.reader.extras import extras
from orchestrator.intake.reader.finding import Found
from orchestrator.intake.reader.gazetteer import Gazetteer
from orchestrator.intake.reader.sentences import Hit, Part, find
from orchestrator.intake.reader.spelling import pattern, words

_MAX_EXTRAS = 8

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
_PROGRAMM = {
    "Stadtführung": r"\w*stadt(?:führung|rundgang)\w*",
    "Stadtrundfahrt": r"stadtrundfahrt\w*",
    "Hafenrundfahrt": r"hafen(?:rundfahrt|tour)\w*|barkassenfahrt",
    "Inselrundfahrt": r"insel(?:rundfahrt|tour)\w*",
    "Schifffahrt": r"""(?:schifff?s?|boots|kanal|fjord|kutter|grachten)(?:rund)?
    (?:fahrt|tour|ausflug)\w*""",
    "Wattwanderung": r"watt(?:wanderung|führung)\w*",
    "Wanderung": r"wanderung\w*",
    "Radtour": r"(?:fahr)?radtour\w*",
    "Musicalbesuch": r"musical\w*",
    "Museumsbesuch": r"\w*muse(?:um|en)\w*",
    "Theaterbesuch": r"theater(?:besuch|karten|abend)",
    "Opernbesuch": r"oper|opern(?:besuch|karten)",
    "Konzertbesuch": r"konzert(?:besuch|karten)",
    "Brauereiführung": r"brauerei\w*",
    "Verkostung": r"\w*verkostung|(?:wein|bier)probe",
    "Programm": r"""(?:rahmen|ausflugs|kultur|freizeit|abend|begleit)?programm
    (?:punkte?|vorschl\w+)?(?<!im~programm)|ausflüge|führung(?:en)?|besichtigung\w*""",
}
_SONSTIGE = {
    "Tagungsraum": r"(?:tagungs|seminar|konferenz|meeting|besprechungs)r(?:aum|äume)\w*",
    "Probenraum": r"proben?r(?:aum|äume)\w*|raum~zum~proben",
    "Übungsraum": r"(?:übungs|yoga|gymnastik)r(?:aum|äume)\w*",
    "Gruppenraum": r"""(?:gruppen|aufenthalts|gemeinschafts)r(?:aum|äume)\w*
        | ein(?:en)?~(?:\w+~)?raum(?!~zum~proben)""",
    "Lage am Hafen": r"(?:am|beim|nähe)~hafen|hafen(?:nähe|nah\w*|blick)",
    "Lage am Strand": r"(?:am|zum)~(?:strand|meer)|strand(?:nähe|nah\w*|lage)",
    "Zentrale Lage": r"zentral\w*|zentrum\w*|innenstadt\w*|(?:in~der|nahe~der)~altstadt",
    "Ruhige Lage": r"ruhige[rn]?~lage|ruhig~gelegen\w*",
    "Meerblick": r"(?:meer|see)blick|blick~aufs~meer",
    "Wellnessbereich": r"wellness\w*|sauna|spa",
    "Schwimmbad": r"(?:schwimm|hallen)bad|pool",
    "Vegetarisches Essen": r"vegetar\w+",
    "Veganes Essen": r"vegan\w*",
    "Essen für Allergiker": r"\w*allergi\w+|glutenfrei\w*|laktose\w+",
    "Gemeinsames Abendessen": r"(?<!frühstück~und~)abendessen|festessen|dinner",
    "Lunchpakete": r"lunchpaket\w*",
    "Familienzimmer": r"familienzimmer\w*",
    "Mitnahme von Hunden": r"hunde?n?",
    "Mitnahme von Fahrrädern": r"(?:fahr)?rad(?:anhänger|transport|mitnahme)",
    "Platz für Instrumente": r"instrumente\w*",
    "Parkplätze": r"parkpl\w+",
    "Bequemer Einstieg": r"(?:bequeme|niedrige)[mnr]~einstieg",
    "Reiseleitung": r"reiseleitung",
    "Gottesdienstbesuch": r"gottesdienst\w*",
}
_NAMES = (*_VERPFLEGUNG, *_FLAGS, *_PROGRAMM, *_SONSTIGE)
_WISH = words(
    "|".join(
        f"({source})"
        for table in (_VERPFLEGUNG, _FLAGS, _PROGRAMM, _SONSTIGE)
        for source in table.values()
    )
)
_DECLINED_BEFORE = pattern(r"\b(?:kein\w*|ohne|nicht|statt|weder)~(?:\w+~)?$")
_DECLINED_AFTER = pattern(
    r":~nein|~(?:\w+~){0,4}(?:nicht(?!~zu)|keine?n?\W*$|selbst|selber|unnötig)"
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
    r"(?:pro|je|und)~(?:nacht|tag)|zuschlag|aufpreis|\w*zahlung|zuschuss|rabatt|taschengeld"
)
_BUCHUNG = pattern(
    r"""\b(?:buchung|vorgang|auftrag)\w*(?:[ :-]+(?:nr|nummer)(?!-))?[ :.#]+
      (?P<id>(?=[a-z./-]{0,9}\d)[a-z0-9][a-z0-9./-]{2,38}[a-z0-9])
    | \b(?P<own>nr-\d{4}-\d{3,6})\b"""
)


def read_wishes(part: Part, known: Gazetteer) -> dict[str, Found[bool]]:
    """For each wish that the text names, whether it is wanted or declined."""
    body = [sentence for sentence in part if not sentence.signature]
    listed = [(_NAMES[(match.lastindex or 1) - 1], hit) for match, hit in find(_WISH, body)]
    # „Ebenerdige Duschen“ is a wish of the list, by its adjective.
    others = (
        (name, hit)
        for name, hit in extras(body, known)
        if not _WISH.search(" ".join([*hit.lead.split()[-1:], hit.text]))
    )
    return {
        name: Found(not _declined(hit), (hit,))
        for name, hit in (*listed, *islice(others, _MAX_EXTRAS))
        if not hit.past
    }


def as_fields(wanted: list[str]) -> dict[str, object]:
    """Sort wanted wishes into the fields of `Wuensche`."""
    programm = [name for name in wanted if name in _PROGRAMM]
    return {
        "verpflegung": next(
            (name for name in reversed(wanted) if name in _VERPFLEGUNG and name != "Frühstück"),
            "Frühstück" if "Frühstück" in wanted else None,
        ),
        **{flag: flag in wanted for flag in _FLAGS},
        "programm": tuple([name for name in programm if name != "Programm"] or programm),
        "sonstige": tuple(name for name in wanted if field_of(name) == "sonstige"),
    }


def field_of(wish: str) -> str:
    tables = {"verpflegung": _VERPFLEGUNG, "programm": _PROGRAMM}
    other = wish if wish in _FLAGS else "sonstige"
    return next((feld for feld, table in tables.items() if wish in table), other)


def _declined(hit: Hit) -> bool:
    return bool(_DECLINED_BEFORE.search(hit.lead) or _DECLINED_AFTER.match(hit.tail))


def read_budget(part: Part) -> dict[str, Found[Decimal]]:
    """The last sum named, as `budget` or `budget_gesamt`."""
    found = {}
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
        if re.fullmatch(r"[A-Z0-9][A-Z0-9./-]{3,39}", written) and not re.fullmatch(
            r"\d+\.\d+\..*", written
        ):
            return Found(written, (number,))
    return None
