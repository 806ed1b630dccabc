"""The destination, told from the home town, last year's trip and a stop on the way."""

from collections import Counter
from itertools import pairwise

from orchestrator.intake.reader.finding import Found, Missing, against, latest, rejected, unsure
from orchestrator.intake.reader.gazetteer import STEM, Gazetteer
from orchestrator.intake.reader.nouns import is_people, is_thing
from orchestrator.intake.reader.sentences import Hit, Part, find, without_signature
from orchestrator.intake.reader.spelling import MONTHS, WEEKDAYS, pattern, words
from orchestrator.intake.reader.topics import of_activity, of_some

_NOT_SERVED = "Das gewünschte Reiseziel haben wir leider nicht im Programm."
_OPEN = "Das Reiseziel steht nach Ihrer Nachricht noch nicht fest."
_SEVERAL = "Sie nennen mehr als ein mögliches Reiseziel."

_GOAL = r"""(?<!zurück~)(?<!rückfahrt~)(?<!je~)\bnach | \bwohin\W*
    | \b(?:reise|wunsch|fahrt)?ziel\w*(?:~(?:ist|wäre|soll|sein|diesmal|bleibt))*~?[:=|]?"""
_TOWARDS = pattern(
    rf"""(?: {_GOAL} | \b(?:richtung|auf|für|ins|ans|zu[mr]|(?:in|an)~d(?:ie|en|as)|also|insel)
      | wird~es | ^(?:\w*ziel\w*|wohin|reisewunsch|region):(?:~(?!ab|aus|von)\w+){{0,2}}
      | \b(?:hotels?|unterkunft|aufenthalt|übernacht\w*|\w*zimmer|hostel|\w*herberge|nächte|tage
          | wochenende|quartier)~(?:[\w.]+~){{0,6}}(?:i[mn]|am|an~der) )
    ~*(?:(?:die|der|das|insel|schönen?|\w*stadt|\w*bad)~)*$"""
)
_ORIGIN_BEFORE = pattern(
    r"""(?: \b(?:aus(?:~de[mr])?|ab|vom|über|via|nahe|raum|kreis|nähe|(?:ab/)?bis) | \b\d{5}
      | (?<!gegend~)(?<!nähe~)(?<!träumen~)(?<!träumt~)\bvon | \b(?:aus|in|\d{5})~[\w-]+~bei
      | \b(?:(?:zurück|rückfahrt)~nach|(?:hier|bei~uns)~in)
      # part of the group's name
      | \b(?:\w*(?:verein|[ck]lub|chor|schule|gemeinde|wehr|werke?|kasse|orchester|verband)
          | \w+gruppe|gymnasium|gmbh|uni|[tsmf]?[sgc]v|fc|sc|awo|drk|landfrauen|kantorei
          | büro|zentrale|filiale|niederlassung|standort)(?:~in)?
      | \b(?:\w*ab(?:fahr|hol)\w*|start(?:en|et|ort|punkt)?|(?:zu|ein)stieg\w*|treffpunkt
          | \w*sitz|sitzen|wohn(?:en?|t)|leb(?:en?|t)|\w*stopp|(?:zwischen)?halt|\w*pause)
        (?!~beim?~)(?::|(?:~[\w.]+){0,5}~(?:i[mn]|an~der|ist|wäre|\w*bahnhof|hbf|zob))?
      | \b(?:gruß|grüßen?|mfg|lg|vg),?(?:~(?!nach)[^.!?:]{0,40})?
    )~(?:[a-z]+-)?$"""
)
_ORIGIN_AFTER = pattern(
    r"""(?:[- ]\w+)?~(?:\w+~){0,2}(?:abhol\w*|abgeholt|los\b|starten|abfahren|(?:zu|ein)steigen
        | zu~?hause|daheim|ansässig) | ,~(?:den~\d|tel|0\d{3}|\d+\.\d+\.\d+$) | ~?->"""
)
_ORIGIN_LABEL = pattern(
    r"""(?:plz\W*)?(?:wohn|start|abfahrts?|abhol|heimat|stand)?ort|plz|stadt|adresse|anschrift
    | \w*name|gruppe|firma|verein|schule|organisation|absender|kontakt|ansprechpartner\w*|von|ab"""
)
HOUSE = words(r"\w*hotel|haus|unterkunft|übernacht\w*|\w*herberge|quartier|\w*zimmer\w*")
SIDE_TRIP = words(
    r"""(?:tages)?ausflug|abstecher|tagestour|unterwegs|(?:rück|hin|heim)weg|zwischenstopp
    | von~(?:dort|da)~aus|einen~tag|(?:schiffs|boots)(?:tour|fahrt)"""
)
_HOME = pattern(r"\b(?:aus|ab|\d{5})~(?:\w+[ -])?$|abfahrt|abhol|zustieg")
_AGAIN = words(r"(?<!nie~)(?<!nicht~)(?:wieder~?h(?:in\w*|olen)|dort|noch~?(?:ein)?mal|ändern)")
_DATED = pattern(rf"\d\.~?(?:\d|{'|'.join(MONTHS)})|\bziel\b")
_UNDECIDED = pattern(
    r"""(?:ziel|\bwohin?|\bwo~es~hin\w+)\b[^.:]{0,70}
        \b(?:offen|egal|unklar|(?:noch?|wir)~nicht|nicht~fest|keinen?~(?:ahnung|schimmer|idee))
    | \b(?:irgendwohin|woanders|andere[sn]?~(?:insel|ziel|gegend|region)\b|kein~(?:\w+~)?\w*ziel)"""
)
_OR = r"(?:oder|bzw|alternativ|notfalls|ersatzweise|vielleicht|evtl)"
_CHOICE = pattern(
    rf"(?:,~[a-z]+)?,?~{_OR}~(?:(?:auch|doch|vielleicht|lieber|nach|auf|[ia]n~d..)~)*(?P<name>\w+)"
)
_IN_PLAY = words(
    rf"{_OR}|entweder|je~ein|hälfte|die~einen|zwischen|schwanken|wahl~stehen|une(?:ntschieden|in\w+)"
)
_ALSO = words(rf"{_OR}|auch|ebenfalls|ebenso|lieber|sonst|anschließend|nächte|betreff")
_ELSEWHERE = pattern(
    rf"""(?:{_GOAL}|\bauf~die~insel|\bfür(?=~\w+~(?:gestimmt|entschieden))|\bauf)
    ~(?!nach~|auf~)(?P<name>[a-z]{{3,}})"""
)
_NO_PLACE = pattern(
    rf"""\w*(?:heit|keit|schaft|ion|nis|sprache|bedarf|wunsch|wahl|lage|plan|stück|ende|fahrt|reise
        | kunft|ferien|zeit|preis|schluss|beginn|abend|probe|programm|stadt|see|land|bruch|nähe)
    | \w+isch|(?:ihr|eur|ihn)\w*|sie|ostern|pfingsten|weihnachten
    | {"|".join(MONTHS + WEEKDAYS)}|hause?"""
)


def read_ziel(part: Part, known: Gazetteer) -> Found[str] | Missing | None:
    body = without_signature(part)
    mentions = [mention for sentence in body for mention in known.mentions(sentence)]
    # Beside a place that is spelt right, „für Regen“ is no slip for „Rügen“.
    exact = any(is_wanted(hit) and not place.misspelt for place, hit in mentions)
    named = [Found(place.ziel, (hit,)) for place, hit in mentions if not (exact and place.misspelt)]
    wanted = [found for found in named if is_wanted(found.hits[0])]
    wanted = [found for found in wanted if not SIDE_TRIP.search(found.hits[0].lead)] or wanted
    ours = {found.hits[0].span[0] for found in named}
    foreign = [hit for hit in _elsewhere(body) if hit.span[0] not in ours]
    undecided = next(find(_UNDECIDED, body), None)
    if undecided and not any(is_aimed(found.hits[0]) for found in wanted):
        return Missing(_OPEN, (undecided[1],))
    if not wanted:
        # „Unsere Partnergemeinde in Oslo“ reads like a home town, but no other place is named.
        guesses = [found for found in named if not foreign and _may_be_it(found.hits[0])]
        if guesses := guesses + _hinted(body, known, foreign):
            return unsure(against(guesses[-1], guesses))
        return Missing(_NOT_SERVED, (foreign[0],)) if foreign else None
    if choice := _choice(wanted, ours):
        return Missing(_SEVERAL, choice)
    return _likeliest(wanted, foreign)


def _likeliest(wanted: list[Found[str]], foreign: list[Hit]) -> Found[str]:
    """Each mention speaks for its destination, and more so as a goal or beside the dates."""
    weight: Counter[str] = Counter()
    for found in wanted:
        hit = found.hits[0]
        weight[found.value] += 1 + 2 * is_aimed(hit) + bool(_DATED.search(hit.sentence.text))
    aimed = [found for found in wanted if is_aimed(found.hits[0])]
    chosen = latest(sorted(aimed or wanted, key=lambda found: -weight[found.value]))
    said, strong = chosen.hits[0], {z for z in weight if 2 * weight[z] > weight[chosen.value]}
    rivals = [f for f in aimed or wanted if f.value in strong]
    rivals += [found for found in wanted if _ALSO.search(found.hits[0].sentence.text)]
    rivals = [f for f in rivals if not (of_some(f.hits[0]) or of_activity(f.hits[0]))]
    rivals += [f for f in wanted if f.hits[0].sentence.corrects or said.gap(f.hits[0]) == " und "]
    # An unknown place is a sight or a stop, unless it corrects ours or ours is barely named.
    unknown = any(hit.sentence.corrects or weight[chosen.value] < 3 for hit in foreign)
    return against(unsure(chosen) if unknown else chosen, rivals)


def _hinted(body: Part, known: Gazetteer, foreign: list[Hit]) -> list[Found[str]]:
    """A guess from two words of one destination's rates, or from three against an unknown goal."""
    said = {m[1]: hit for m, hit in find(STEM, body) if m[1] in known.landmarks and is_wanted(hit)}
    counts = Counter(known.landmarks[stem] for stem in said)
    likely = [ziel for ziel, count in counts.items() if count > 1 + bool(foreign)]
    hits = tuple(hit for stem, hit in said.items() if known.landmarks[stem] in likely)
    undecided = len(likely) != 1 or any(_CHOICE.match(hit.after) for hit in foreign)
    return [] if undecided else [Found(likely[0], hits)]


def _may_be_it(hit: Hit) -> bool:
    home = _HOME.search(hit.before) or hit.sentence.label not in ("", "ort")
    return not (home or rejected(hit) or (hit.past and not _AGAIN.search(hit.after)))


def read_ort(part: Part, known: Gazetteer, ziel: str) -> Found[str] | None:
    """The place to stay at. One that is named only for a sight is not it."""
    named = (mention for s in without_signature(part) for mention in known.mentions(s))
    ours = [(place.ort, hit) for place, hit in named if place.ziel == ziel and is_wanted(hit)]
    for ort, hit in ours:
        if ort and (hit.sentence is ours[0][1].sentence or HOUSE.search(hit.lead)):
            return Found(ort, (hit,))
    return None


def is_wanted(hit: Hit) -> bool:
    origin = _ORIGIN_BEFORE.search(hit.before) or _ORIGIN_AFTER.match(hit.after)
    origin = origin or _ORIGIN_LABEL.fullmatch(hit.sentence.label)
    return not (hit.past or rejected(hit) or (origin and not is_aimed(hit)))


def is_aimed(hit: Hit) -> bool:
    return bool(_TOWARDS.search(hit.before)) or "besuch" in hit.lead


def _elsewhere(body: Part) -> list[Hit]:
    """What may be a place to go to, known only by the words before it."""
    names = (Hit(hit.sentence, *match.span("name")) for match, hit in find(_ELSEWHERE, body))
    return [name for name in names if _looks_like_a_place(name) and not SIDE_TRIP.search(name.lead)]


def _choice(wanted: list[Found[str]], ours: set[int]) -> tuple[Hit, ...]:
    """Two places with an „oder“ between them, of which one may be unknown to us."""
    for first, second in pairwise(wanted):
        a, b = first.hits[0], second.hits[0]
        open_choice = a.gap(b) is not None and _IN_PLAY.search(a.before + (a.gap(b) or ""))
        if first.value != second.value and open_choice:
            return a, b
    hit = wanted[0].hits[0]
    if choice := _CHOICE.match(hit.sentence.text, hit.end):
        name = Hit(hit.sentence, *choice.span("name"))
        if name.span[0] not in ours and "auf" not in name.after[:5] and _looks_like_a_place(name):
            return hit, name
    return ()


def _looks_like_a_place(name: Hit) -> bool:
    word = name.text[:40]
    no_place = _NO_PLACE.fullmatch(word) or is_people(word) or is_thing(word)
    return name.capitalised and not (no_place or name.past or rejected(name))
