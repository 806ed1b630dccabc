"""Tells the destination from the home town, last year's trip and a stop on the way."""

from collections.abc import Iterator
from itertools import pairwise

from orchestrator.intake.reader.finding import Doubt, Found, rejected, settle
from orchestrator.intake.reader.gazetteer import Gazetteer, Place
from orchestrator.intake.reader.nouns import is_people
from orchestrator.intake.reader.sentences import Hit, Part, find
from orchestrator.intake.reader.spelling import MONTHS, WEEKDAYS, pattern, words

NOT_SERVED = "Das gewünschte Reiseziel haben wir leider nicht im Programm."
_OPEN = "Das Reiseziel steht nach Ihrer Nachricht noch nicht fest."
_SEVERAL = "Sie nennen mehr als ein mögliches Reiseziel."

_STAY_IN = r"""\b(?:hotels?|unterkunft|aufenthalt|übernacht\w*|\w*zimmer|hostel|\w*herberge|nächte
    | tage|wochenende|quartier)~(?:[\w.]+~){0,6}in"""
_GOAL = r"""\b(?:reise|wunsch|fahrt)?ziel\w*(?:~(?:ist|wäre|soll|sein|diesmal|bleibt))*~?[:=|]?
    | \bwohin\W* | \bdestination:"""
_TOWARDS = pattern(
    rf"""(?: (?<!zurück~)(?<!rückfahrt~)\b(?:nach|richtung|gen|na|auf|uff|für|ins~schöne)
      | \b(?:träum|schwärm)\w+~(?:\w+~){{0,3}}von | {_GOAL} )
    ~*(?:(?:die|der|das|insel|schöne|hansestadt|stadt|ostseebad)~)*$"""
)
_STAYING = pattern(rf"{_STAY_IN}~$")
_ORIGIN_BEFORE = pattern(
    r"""(?: \b(?:aus|ab|von|vom|über|via|nahe|raum|kreis|nähe|ab/bis) | \b\d{5}
      | (?<!bleibt~)(?<!bleiben~)(?<!bleibt~es~)\bbei
      | \b(?:(?:zurück|rückfahrt)~nach|(?:hier|bei~uns)~in)
      # part of the group's name
      | \b(?:\w*(?:verein|[ck]lub|chor|schule|gemeinde|wehr|werke?|kasse|orchester|verband)
          | (?:orts|kreis|bezirks)gruppe|sektion|\w*innung
          | gymnasium|gmbh|uni|universität|vhs|[tsmf]?[sgc]v|fc|sc|awo|drk|landfrauen|kantorei
          | büro|zentrale|filiale|niederlassung|standort)(?:~in)?
      | \b(?:\w*ab(?:fahr|hol)\w*|start(?:en|et|ort|punkt)?|(?:zu|ein)stieg\w*|treffpunkt|los(?!:)
          | \w*sitz|sitzen|wohn(?:en?|t)|leb(?:en?|t)|\w*stopp|(?:zwischen)?halt|\w*pause)
        (?::|(?:~[\w.]+){0,5}~(?:in|ist|wäre|\w*bahnhof|hbf|zob|flughafen))?
    )~(?:[a-z]+-)?$"""
)
_ORIGIN_AFTER = pattern(
    r"""(?:[- ]\w+)?~(?:\w+~){0,2}
        (?:abhol\w*|abgeholt|los\b|starten|abfahren|zusteigen|einsteigen
          | bereitstehen|zu\W*$|ansässig|(?:wohnen|leben)~wir)
    | ,~den~\d | ,~\d+\.\d+\.\d+$ | ~?->"""
)
_HOME = pattern(r"\b(?:wohne|lebe|arbeite)n?~(?:\w+~)?auf~$|\b(?:etwas|was|ähnlich\w*)~wie~$")
_AT_HOME = pattern(r"~(?:zu~?hause|daheim|beheimatet)")
_SIGNED = pattern(r"\b(?:gruß|grüßen?|mfg|lg|vg),?~(?!nach)[^.!?:]{0,40}$")
_SIGHTS_OF = pattern(
    r"""\b(?:die|das|den)~(?!\w*(?:fahrt|reise|bus|nähe|weg|verein|chor))\w+~von~$
    | \b(?:partner\w+|mit~eine[mr]~\w+)~in~$"""
)
_ORIGIN_LABEL = pattern(
    r"""(?:plz\W*)?(?:wohn|start|abfahrts?|abhol|heimat|stand)?ort|plz|stadt|adresse|anschrift
    | \w*name|gruppe|firma|verein|schule|organisation|absender|kontakt|ansprechpartner\w*|von|ab"""
)
_SIDE_TRIP = words(
    r"""(?:tages)?ausflug|abstecher|tagestour|tagesfahrt|unterwegs|rückweg|hinweg|zwischenstopp
    | von~(?:dort|da)~aus|einen~tag|(?:schiffs|boots)(?:tour|fahrt)"""
)
_SIGHT = pattern(r"\b(?:durch|über|zu[mr]|besuch|besichtigung)~(?:d\w\w~)?$")
_VISIT = "erkunden|besuchen|sehen|kennenlernen|entdecken|erleben"
_VISITED = pattern(rf"~(?:{_VISIT})\b")
_DECIDED = words(rf"ausgesucht|ausgewählt|gewählt|entschieden|werden|sein|dran|plan|{_VISIT}")
_UNDECIDED = pattern(
    r"(?:ziel|wohin)\W+(?:\w+~){0,3}(?:offen|egal|unklar|nicht~fest)|\birgendwohin"
)
_THERE_AGAIN = words(r"dort(?:hin)?|dahin|wieder~hin|(?:gleiche[sn]?|\w*selben?)~(?:ziel|ort)")
_NOT = words(r"nicht|nie|kein\w*")
_TRAVELS = words(r"\w*fahrt|\w*reise|fahren|reisen|ausflug")
_OPTION = words(
    r"""entweder|oder|alternativ\w*|notfalls|sonst|zwischen
    | zuerst|(?<!uns~)erst(?!~in)|weiter|danach|anschließend|dann"""
)
_IN_PLAY = words(
    r"""vielleicht|evtl|eventuell|auch|ebenfalls|genauso|alternativ\w*|notfalls|ersatzweise|option
    | anderen?|hälfte|manche|einige|oder|zwischen|und~für|vergleich\w*"""
)
_OUT_OF_PLAY = words(r"für~\w+~entschieden|gewonnen|aber~(?:zu|leider)")
# Often weighed against ours, and hardly ever a German group's home.
_RIVAL = words(
    r"""amrum|föhr|usedom|fehmarn|norderney|borkum|juist|langeoog|spiekeroog|wangerooge|bornholm
    | darß|stockholm|göteborg|helsinki|amsterdam|prag|wien|paris|london|danzig|woanders(?:hin)?"""
)
_FALLBACK = pattern(
    r"""\b(?:notfalls|alternativ|ersatzweise|oder|zum~beispiel|z\.~?b\.|auswahl~stehen)~
    (?:(?:auch|eben|nach|auf)~)*$"""
)
_AND_OR = pattern(
    r"~?(?:[,/&+]|,?~?(?:oder|und|bzw|sowie))~?(?:(?:auch|doch|vielleicht|lieber|nach|auf)~)*"
)
_ELSEWHERE = pattern(
    rf"""(?: (?P<aimed>(?<!je~)(?<!zurück~)(?<!rückfahrt~)(?<!suche~)\bnach|{_GOAL})
      | (?P<instead>\b(?:diesmal|dieses~(?:mal|jahr)|stattdessen|sondern|lieber|jetzt|nun)
          (?:~(?:soll|ist|wird|es|aber|mal|bitte|doch|lieber))*
        | \b(?:(?:soll|wird)~es|es~soll)
        | \bfür(?=~\w+~(?:gestimmt|entschieden|ausgesprochen)) | \bfiel~auf)
      | {_STAY_IN} | \b(?:in|an)~(?:den|die) | \bauf(?:~die~insel)?
      | (?P<choice>\boder(?:~(?:auch|doch|vielleicht|lieber|nach|auf))*|\bund)
    )~(?!nach~|auf~)(?=(?P<name>[a-z]{{3,}}|st\b))"""
)
_NO_PLACE = pattern(
    rf"""\w*(?:ung|ungen|heit|keit|schaft|ion|tät|nis|sprache|bedarf|nähe|wunsch|wahl|lage|plan
        | essen|stück|(?<!mu)ende|fahrt|reise|kunft|zimmer|ferien|woche|zeit|preis|gebot|stand
        | jahre?n?|schluss|beginn|ablauf|erhalt|eingang|tag|abend|termin|probe|spiel
        | weg|basis|antwort|anfrage|bus|programm|(?:alt|innen|hanse|haupt)stadt)
    | de[mnr]|die|das|eine?[mnr]?|(?:unser|ihr|eur|euch|ihn|mein)\w*|uns|sie|jeden
    | noch|offen|egal|unklar|wie|vor|oben|unten|mit|für|nicht|auch|etwas
    | ostern|pfingsten|weihnachten|himmelfahrt|silvester|{"|".join(MONTHS + WEEKDAYS)}
    | hause?|norden|ostsee|nordsee|küste|meer|strand|wasser|hafen|oper|insel|hotel|bahn|zug
    | \w*seebad|feierabend|ruhe|sonne|lust|maß|deutsch|englisch
    | dänemark|norwegen|skandinavien|\w*deutschland|schleswig|mecklenburg|frankreich|italien
    | österreich|tschechien|bayern"""
)

_Finding = Found[str] | Doubt


def read_ziel(part: Part, known: Gazetteer) -> tuple[_Finding | None, Found[str] | None]:
    """The destination, and the place within it."""
    body = [sentence for sentence in part if not sentence.signature]
    named = [mention for sentence in body for mention in known.mentions(sentence)]
    wanted = [(place, hit) for place, hit in named if _is_wanted(hit)]
    wanted = [mention for mention in wanted if not _SIDE_TRIP.search(mention[1].lead)] or wanted
    aimed: list[_Finding] = list(_aimed(wanted))
    doubts = list(_elsewhere(body, named, wanted, bool(aimed)))
    if wanted and wanted[0] == named[0] and _FALLBACK.search(wanted[0][1].before):
        doubts.append(Doubt(_SEVERAL, (wanted[0][1],)))  # „Usedom, notfalls auch Rügen“
    rivals = (hit for _, hit in find(_RIVAL, body) if wanted and _is_wanted(hit))
    doubts += [Doubt(_SEVERAL, (hit,)) for hit in rivals if _in_play(hit)]
    if not aimed:
        doubts += [Doubt(_OPEN, (hit,)) for _, hit in find(_UNDECIDED, body)]
    findings = sorted(aimed + doubts, key=lambda finding: finding.hits[0].span)
    others = [Found(place.ziel, (hit,)) for place, hit in wanted or _referred_to(body, named)]
    ziel = settle(findings or others, _SEVERAL)
    if not isinstance(ziel, Found):
        return ziel, None
    orte = (
        Found(place.ort, (hit,))
        for place, hit in wanted
        if place.ort and place.ziel == ziel.value and not _SIGHT.search(hit.before)
    )
    return ziel, next(orte, None)


def _is_wanted(hit: Hit) -> bool:
    return not (hit.past or rejected(hit) or _is_origin(hit))


def _in_play(hit: Hit) -> bool:
    """„Vielleicht Amrum“, „Rügen ginge auch“, but not „vielleicht ein Ausflug nach Amrum“."""
    nearby = hit.lead[-30:] + hit.text + hit.after[:25].split(",")[0]
    out = _SIDE_TRIP.search(hit.clause) or _OUT_OF_PLAY.search(hit.after)
    return bool(_IN_PLAY.search(nearby) and not out)


def _referred_to(body: Part, named: list[tuple[Place, Hit]]) -> list[tuple[Place, Hit]]:
    """The places that „dort“ may stand for: of an earlier trip, or for „dorthin“ any."""
    there = [
        hit.text
        for _, hit in find(_THERE_AGAIN, body)
        if not (hit.past or _NOT.search(hit.lead + hit.after[:40]))
    ]
    visited = [(place, hit) for place, hit in named if there and hit.past and not _is_origin(hit)]
    return visited or [
        mention for mention in named if "dorthin" in there and not rejected(mention[1])
    ]


def _aimed(wanted: list[tuple[Place, Hit]]) -> Iterator[Found[str]]:
    """The mentions that the words around them mark as a goal, or as one of several."""
    listed = {
        hit.span
        for (_, first), (_, second) in pairwise(wanted)
        if _AND_OR.fullmatch(first.gap(second) or "")
        for hit in (first, second)
    }
    for place, hit in wanted:
        if (
            hit.span in listed
            or hit.after.startswith((" oder ", "/"))
            or (hit.sentence.corrects and not hit.before.endswith("von "))
            or _OPTION.search(hit.lead)
            or (place.ort is None and _in_play(hit))
            or _DECIDED.search(hit.tail[:25])
            or _TOWARDS.search(hit.before)
            or _STAYING.search(hit.before)
        ):
            yield Found(place.ziel, (hit,))


def _is_origin(hit: Hit) -> bool:
    if _HOME.search(hit.before) or _AT_HOME.match(hit.after) or _SIGNED.search(hit.before):
        return True
    origin = (
        _ORIGIN_BEFORE.search(hit.before)
        or _ORIGIN_AFTER.match(hit.after)
        or _ORIGIN_LABEL.fullmatch(hit.sentence.label)
    )
    goal = _TOWARDS.search(hit.before) or _SIGHTS_OF.search(hit.before) or _VISITED.match(hit.after)
    return bool(origin and not goal)


def _elsewhere(
    body: Part, named: list[tuple[Place, Hit]], wanted: list[tuple[Place, Hit]], aimed: bool
) -> Iterator[Doubt]:
    """Places that we do not serve, known only by the words before them."""
    starts = {(hit.sentence.start, hit.start) for _, hit in named}
    ends = {(hit.sentence.start, hit.end) for place, hit in wanted if place.ort is None}
    ours = {hit.sentence.start for _, hit in wanted}
    pointed_at = [h for _, h in wanted if _TOWARDS.search(h.before) or _STAYING.search(h.before)]
    # „Auf Rügen“ may also be where the group is now.
    travelled_to = any(not h.before.endswith("auf ") or _TRAVELS.search(h.lead) for h in pointed_at)
    for match, hit in find(_ELSEWHERE, body):
        name = Hit(hit.sentence, *match.span("name"))
        if (hit.sentence.start, name.start) in starts or not _looks_like_a_place(name):
            continue
        if match["choice"]:
            after_ours = {(hit.sentence.start, hit.start - gap) for gap in (1, 2)} & ends
            if after_ours and (
                match["choice"] != "und"
                or name.after.startswith((" fahren", " reisen"))
                or "zwischen " in hit.lead
            ):
                yield Doubt(_SEVERAL, (name,))
        elif match["instead"]:
            # „Sylt war schön, diesmal Norderney“: ours is named, but nothing points at it.
            if named and not pointed_at:
                yield Doubt(NOT_SERVED, (name,))
        elif wanted and _SIDE_TRIP.search(hit.clause):
            continue
        elif not aimed:
            vague = hit.text.startswith(("auf", "an ", "in ")) or hit.sentence.start in ours
            if not wanted or (name.capitalised and not (vague and not match["aimed"])):
                yield Doubt(NOT_SERVED, (name,))
        elif match["aimed"] and name.capitalised:
            if _OPTION.search(hit.lead) or _OPTION.search(name.tail[:12]):
                yield Doubt(_SEVERAL, (name,))
            elif (
                hit.sentence.corrects
                or match["aimed"] != "nach"
                or (pointed_at and not travelled_to and _TRAVELS.search(hit.before[-35:]))
            ):
                yield Doubt(NOT_SERVED, (name,))


def _looks_like_a_place(name: Hit) -> bool:
    if _NO_PLACE.fullmatch(name.text[:40]) or is_people(name.text) or name.past or rejected(name):
        return False
    return name.capitalised or (
        name.before.endswith("nach ") and name.sentence.whole.written.islower()
    )
