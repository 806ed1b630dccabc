"""Counts the travellers: totals, sums of parts, couples, and nobody twice."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from orchestrator.team.reader.days import MONTH
from orchestrator.team.reader.finding import Doubt, Found, rejected, settle
from orchestrator.team.reader.sentences import Hit, Part, find
from orchestrator.team.reader.spelling import pattern, words

_RANGE = "Sie nennen für die Teilnehmerzahl eine Spanne oder eine Grenze."
_CONFLICT = "Ihre Angaben zur Teilnehmerzahl lassen sich unterschiedlich zusammenzählen."
_INCOMPLETE = "Aus Ihrer Nachricht geht nicht hervor, wie viele Personen insgesamt mitreisen."

NUMBER = r"(?<![\w.:/])(?<!\d,)\d{1,5}(?![\d:]|[.,]\d)"
_EVERYONE = r"""person(?:en)?|p\b|leute|teilnehme(?:r|rn|nde|nden)|(?:mit)?reisenden?|gästen?|mann|köpfe?n?
    | nasen|menschen|mitfahrer\w*|anmeldungen|zusagen|plätze|figuren|seelen|hanseln?|people"""
_COMPANION = r"""\w*lehr(?:er|kr[aä]|kraft|kräft|person)\w*|\w*begleit\w*|\w*betreu\w*|\w*trainer\w*|\w*leiter\w*|\w*leitung
    | dirigent\w*|pastor\w*|pfarrer\w*|diakon\w*|erzieher\w*|aufsicht\w*|teamer\w*|coach\w*|chefs?|chefin
    | referendar\w*|kantor\w*|\w*partner\w*|ehefrau\w*|ehemann|ehemänner\w*|eltern\w*|anhang|angehörige\w*"""
_MEMBER = r"""\w*schüler\w*|\w*kind(?:er|ern)?|kids|erwachsene\w*|jugendliche\w*|\w*frauen|männern?|damen|herren
    | mädels|mädchen|jung(?:s|en)|senior\w*|rentner\w*|\w*sänger\w*|\w*spieler\w*|musiker\w*|kolleg(?:e|en|in|innen)
    | mitarbeite\w+|\w*mitglieder\w*|stud(?:ent|ierend)\w*|azubis?|auszubildende\w*|konfi\w*|freund\w{0,5}
    | kamerad\w*|aktive\w*|passive\w*|\w*reisende\w*|singles?|\w+personen|enkel\w*|babys?|mütter|väter|mutter|vater
    | \w*brüder|\w*schwestern|\w{3,}innen|\w{3,}leute|angestellte\w*|beschäftigte\w*|fans|\w*bläser\w*|\w*läufer\w*
    | \w*tänzer\w*|\w*sportler\w*|\w*helfer\w*|bewohner\w*|\w+kr(?:aft|äfte)n?|\w*rollstuhlfahrer\w*|wanderer|radler"""
_COUPLE = r"(?:ehe)?paar(?:e|en)|ehepaar|pärchen|paar(?!~\w)"
_DRIVER = r"(?:bus)?fahrer(?:in|n|s)?|chauffeur\w*"
PEOPLE = rf"(?:{_COUPLE}|{_EVERYONE}|{_COMPANION}|{_MEMBER})"
_ADJECTIVES = r"(?:(?!oder|unser|jahre|tage|nächte|\w*zimmer)[a-z]{3,}(?:e|en|er)~){0,2}?"
_ABOUT = r"(?:(?:ca|etwa|rund|ungefähr|so|genau|jetzt|nun|also|dann|doch|nur|noch|insgesamt|zusammen|aktuell|derzeit|diesmal|wieder|wohl|voraussichtlich|damit|somit|leider|inzwischen|gut|knapp|um~die|alle|natürlich),?~)*"
_SPREAD = rf"(?:(?P<least>{NUMBER})(?:~?(?:-|/)~?|~(?:bis|oder)~{_ABOUT}(?:max~|maximal~)?))?"
_COUNT = pattern(
    rf"""(?P<groups>{NUMBER})~?(?:x|mal|(?:\w+~){{1,2}}(?:a|je|zu~je|mit~je(?:weils)?))~?(?P<each>\d{{1,3}})\b(?!~?(?:€|euro?|nächte|tage))
        (?:~(?P<each_noun>{PEOPLE})\b)?
    | {_SPREAD}(?P<number>{NUMBER}|\b(?:(?:ein|\d)~)?(?:halbes~)?dutzend)
        (?: [- ]?(?P<headed>köpfig\w*|er[- ]?(?:gruppe|truppe))
          | ~?{_ADJECTIVES}(?P<noun>{_DRIVER}|{PEOPLE})(?:[*:_/]-?innen)?(?:~und~\w+(?:innen|er|ern)\b(?<=schüler))?(?![a-z])
          | (?P<bare>)(?![a-z]) )
    | \b(?P<one>eine?[mnr]?|unsere?[mnr]?|meine?[mnr]?|de[mnr]|die)~(?P<both>beiden~)?{_ADJECTIVES}(?P<who>{PEOPLE}|frau)\b
    | \b(?P<writer>ich|mich|mir|meine~wenigkeit)\b
    | (?:\bund|\bplus|\+|\bsowie|\bmit|\bdazu|\bnebst|\bsamt)~(?:(?:noch|ein~paar|einige\w?|mehrere\w?|ihre\w?|deren)~)*(?P<uncounted>{_COMPANION}|kindern?)\b(?!:)"""
)
_HOW_MANY = pattern(
    rf"""\b(?:sind|wären|werden|sein|kommen|fahren|zu|insgesamt|gesamt|zusammen|macht|rechnen|gruppe~von|bei)
    (?:~(?:wir|es|sie|mit|uns))*:?~{_ABOUT}(?:(?:zwischen|mindestens|maximal|max|höchstens|bis~zu|über)~)?$"""
)
_FIELD = pattern(
    rf"""(?:\b(?P<noun>{PEOPLE})(?:[*:_/]-?innen)?|(?:personen|teilnehmer\w*|gruppen)-?(?:an)?(?:zahl|größe|stärke)|anzahl|wie~viele)
    (?:~?\([^)]*\))?(?:~(?:gesamt|insgesamt|beträgt|ist|liegt|bei|von|auf|sich|erhöht))*\*?~?[:=|?]?~*{_ABOUT}(?:(?:zwischen|mindestens|maximal|max|bis~zu)~)?$"""
)
_BARE_END = pattern(
    r"""$|[.,;!?)]|~?[-+(]|~(?:und|plus|mit|inkl|ohne|statt|sein|werden|insgesamt|nach|auf|in|vom|von|am|an|für|davon|dabei
    |zusammen|ab|bis|oder|wir|bus|unterwegs|die|im|aus|rechnen|stück|sondern|teil|es|geworden|kein\w*|brauchen|wollen)\b"""
)
_UNIT = pattern(
    rf"\.?~?(?:-|bis|und)~?(?:zum~)?\d+(?:\.|~?(?:{MONTH}|jahre|uhr|€|euro|nächte|tage))|\.~?(?:\d|{MONTH}|bis|-)"
)
_LIMIT = pattern(
    r"\b(?:mindestens|maximal|max|höchstens|bis~zu|über|mehr~als|weniger~als|unter|zwischen(?:~\d+~und)?)~$"
)
_MAYBE = words(r"evtl|eventuell|vielleicht|möglicherweise|womöglich|unter~umständen")
_MAYBE_MORE = words(r"(?:evtl|eventuell|vielleicht|oder)~(?:\w+~){0,4}(?:mehr|weniger)")
_AMONG = words(
    r"davon|darunter|inkl|hiervon|von~(?:denen|uns|ihnen)|unter~(?:ihnen|uns|den)|nämlich|mitgezählt|eingerechnet|enthalten"
)
_ADDS = pattern(
    r"\+|&|\b(?:plus|dazu|hinzu|außerdem|zusätzlich|sowie|weitere|nebst|begleitet|ebenfalls)\b"
)
_AND = pattern(r"(?:\b(?:und|mit|samt)|[,/;])~?(?:(?:noch|ca|etwa|natürlich|auch)~)*$")
_TOTAL = words(r"insgesamt|gesamt\w*|zusammen|also|macht|summe|somit|damit|alles~in~allem|=")
_ROOM = r"\w*zimmer\w*|einzel\w*|allein"
_NEEDS = words(
    rf"""{_ROOM}|\w*vegetar\w*|vegan\w*|\w*allergi\w*|rollstuhl|rollator\w*|gehbehindert\w*|gluten\w*|laktose\w*
    | \w*führung|karten|tickets|tisch|\w*raum|eingeschränkt|zu~fuß"""
)
_TRAVELLING = words(r"wir~sind|sind~wir|mit|für|gruppe|sind")
_NOT_TRAVELLING_BEFORE = pattern(
    r"""\b(?:von~(?:unseren|den|insgesamt)|hat|zählt|pro|je|jeweils|ab|für~jede\w*|bei~mehr~als)~(?:(?:ca|rund|etwa|über|gut|insgesamt)~)?$"""
)
_OF_THEM = pattern(r"~(?:von~uns|davon|der~)")
_LEFT_OUT = pattern(r"\b(?:ohne|nicht~mitgezählt|nicht~eingerechnet)")
_WITH_DRIVER = pattern(
    rf"""\b(?:inkl|mit|samt|davon|darunter)~(?:de[mrs]~|ihre[ms]~|unsere[ms]~|eine?m?~|(?P<drivers>[12])~)?(?:{_DRIVER})\b
    | \b(?:{_DRIVER})~(?:(?:ist|schon|bereits|da)~)*(?:mitgezählt|eingerechnet|mitgerechnet|inbegriffen)"""
)
_IS = {
    name: pattern(source)
    for name, source in {
        "everyone": _EVERYONE,
        "couple": _COUPLE,
        "driver": _DRIVER,
        "companion": _COMPANION,
    }.items()
}
_PLURAL = pattern(r".*(?:innen|kräfte|en|ern|eltern|kinder|s|leute)")


@dataclass(frozen=True)
class Count:
    """Some people. `number` is None if the text does not say how many."""

    hit: Hit
    number: int | None
    noun: str = ""
    spread: bool = False
    needs_link: bool = False
    """Counts only as an addition: „und ich“, „dazu unsere Chorleiterin“."""

    @property
    def everyone(self) -> bool:
        return not self.noun or bool(_IS["everyone"].fullmatch(self.noun))


@dataclass
class _Sum:
    counts: list[Count] = field(default_factory=list)

    def finding(self) -> Found[int] | Doubt:
        hits = tuple(count.hit for count in self.counts)
        if any(count.spread for count in self.counts):
            return Doubt(_RANGE, hits)
        if any(count.number is None for count in self.counts):
            return Doubt(_INCOMPLETE, hits)
        total = sum(count.number or 0 for count in self.counts)
        if driver := _WITH_DRIVER.search(hits[-1].after[:45]):
            if "bus" not in hits[-1].after[: driver.start()]:
                total -= int(driver["drivers"] or 1)
        return Found(total, hits)

    @property
    def is_total(self) -> bool:
        first = self.counts[0]
        return first.everyone or bool(_TOTAL.search(first.hit.lead))


def read_personen(part: Part, known: int | None) -> Found[int] | Doubt | None:
    """`known` is the count from earlier messages, which „2 kommen dazu“ builds on."""
    sums = _sums(counts(part))
    if not sums:
        return None
    if more := next(
        find(
            _MAYBE_MORE,
            {
                count.hit.sentence.start: count.hit.sentence for s in sums for count in s.counts
            }.values(),
        ),
        None,
    ):
        return Doubt(_RANGE, (more[1],))
    first = sums[0].counts[0].hit
    if (
        known
        and len(sums) == 1
        and words(r"dazu\w*|hinzu\w*|mehr|zusätzlich|weitere|weniger|abgesagt|abgesprungen").search(
            first.clause
        )
    ):
        return Doubt(_CONFLICT, (first,))
    totals = [s for s in sums if s.is_total]
    parts = [s for s in sums if not s.is_total]
    if totals and parts and parts[-1].counts[0].hit.sentence.corrects and parts[-1] is sums[-1]:
        totals = sums
    found = settle([s.finding() for s in totals or parts], _CONFLICT)
    if isinstance(found, Found) and totals and not found.hits[0].sentence.corrects:
        for listed in (s.finding() for s in parts if "mitglied" not in s.counts[0].noun):
            if isinstance(listed, Found) and listed.value > found.value:
                return Doubt(_CONFLICT, found.hits + listed.hits)
    if (
        isinstance(found, Found)
        and not totals
        and all(_IS["companion"].fullmatch(c.noun) for s in parts for c in s.counts)
    ):
        return Doubt(_INCOMPLETE, found.hits)
    return found


def counts(part: Part) -> Iterator[Count]:
    for match, hit in find(_COUNT, (s for s in part if not s.signature)):
        if not hit.past and not rejected(hit) and (count := _count(match, hit)):
            yield count


def _count(match: re.Match[str], hit: Hit) -> Count | None:
    if match["groups"]:
        about_rooms = "zimmer" in hit.text + hit.after[:16] or "bett" in hit.text + hit.after[:16]
        return (
            None
            if about_rooms
            else Count(
                hit, int(match["groups"]) * int(match["each"]), match["each_noun"] or "schueler"
            )
        )
    if match["writer"]:
        ends = words(r"(?:als|selbst|und|dazu|nach|vom|möchten|wollen|würden|fahren|sind)").match(
            hit.after.lstrip()
        ) or not hit.tail.strip(" .)!")
        return Count(hit, 1, "ich", needs_link=True) if ends else None
    if match["uncounted"]:
        noun = match["uncounted"]
        single = noun.endswith(("in", "ent", "leitung", "leiter", "pastor", "pfarrer", "chef"))
        return Count(
            Hit(hit.sentence, match.start("uncounted"), hit.end),
            1 if single else None,
            noun,
            needs_link=True,
        )
    if match["who"]:
        noun = match["who"]
        plural = (
            match["one"] in ("die", "unsere", "meine", "den", "unseren")
            and not noun.endswith(("in", "ung", "frau", "kraft"))
            and (match["one"] in ("die", "unsere", "meine") or _PLURAL.fullmatch(noun))
        )
        number = 2 if match["both"] or _IS["couple"].fullmatch(noun) else None if plural else 1
        return Count(hit, number, noun, needs_link=True)
    noun = match["noun"] or ""
    if match["bare"] is not None:
        labelled = _FIELD.search(hit.lead)
        alone = hit.sentence.text.strip(".! ").removeprefix("ca ") == hit.text
        summand = hit.after.startswith((" +", "+")) or hit.before.endswith(
            ("+", "+ ", "plus ", "= ")
        )
        named = hit.sentence.text[hit.end :].split(" ", 2)[1:2]
        if _UNIT.match(hit.after):
            return None
        if not _BARE_END.match(hit.after):
            # Any other noun after „wir sind 14“ names the travellers.
            if not (
                named
                and _HOW_MANY.search(hit.lead)
                and words(r"wir~sind|sind~wir").search(hit.lead)
                and not words(
                    r"jahre?n?|tage|nächte|\w*klassen|familien|\w*gruppen|\w*mannschaften|teams|\w*zimmer|km|\w*vereine|chöre"
                ).match(named[0])
            ):
                return None
            noun = named[0]
        elif labelled and not words(_ROOM).search(hit.lead):
            noun = labelled["noun"] or ""
        elif not (
            alone
            or summand
            or _HOW_MANY.search(hit.lead)
            or (hit.sentence.corrects and hit.before.endswith(("sondern ", "also ")))
        ) or match["number"].startswith("0"):
            return None
        elif int(match["number"] if match["number"].isdigit() else 0) > 1900:
            return None
    if _IS["driver"].fullmatch(noun):
        return None
    number = _value(match["number"]) * (2 if _IS["couple"].fullmatch(noun) else 1)
    spread = bool(
        match["least"]
        or _LIMIT.search(hit.before)
        or words(r"~?(?:bis|oder)~(?:ca~)?\d+~").match(hit.after.lstrip() + " ")
    )
    return Count(hit, number, noun, spread)


def _value(number: str) -> int:
    if number.isdigit():
        return int(number)
    return 6 if "halbes" in number else 12 * (int(number[0]) if number[0].isdigit() else 1)


def _sums(found: Iterator[Count]) -> list[_Sum]:
    """Group the counts into sums, leaving out those that only single out some of the group."""
    sums: list[_Sum] = []
    among: Hit | None = None
    for count in found:
        hit = count.hit
        last = sums[-1].counts[-1] if sums else None
        gap = last.hit.gap(hit) if last else None
        link = (hit.before if gap is None else gap)[-60:]
        if (
            among
            and (since := among.gap(hit)) is not None
            and not words(r"plus|dazu|hinzu|zusätzlich|außerdem|insgesamt").search(since)
            and not (")" in since and _AND.search(since))
        ):
            among = hit
            continue
        breakdown = (
            gap is not None and last and pattern(r"[(:]~?(?:ca~)?$").search(gap) and len(gap) < 8
        )
        if (
            last
            and (
                breakdown
                or _AMONG.search(link)
                or _AMONG.search(hit.tail[:25])
                and count.needs_link
            )
            and not _TOTAL.search(hit.lead)
        ):
            among = hit
            continue
        adds = bool(
            last
            and (
                _ADDS.search(link)
                or words(r"dazu|hinzu|zusätzlich").search(hit.tail[:30])
                and gap is None
            )
        )
        listed = (
            gap is not None
            and len(gap) < 45
            and bool(_AND.search(gap))
            and not (last and last.everyone and count.everyone and "," in gap)
        )
        if _singled_out(count, bool(sums)) and not (
            listed and len(link) < 8 and not count.needs_link and not words(_ROOM).search(hit.tail)
        ):
            continue
        if last and (adds or listed) and not (_TOTAL.search(link) and not count.needs_link):
            if count.needs_link and (
                not _AND.search(link)
                and not _ADDS.search(link[-25:])
                or link.endswith(", ")
                and count.number is None
            ):
                continue
            if count.number is None and count.noun[:6] == last.noun[:6]:
                continue
            doubtful = _MAYBE.search(hit.lead) or (
                last.everyone and not count.everyone and not adds and "und" not in link
            )
            sums[-1].counts.append(Count(hit, None, count.noun) if doubtful else count)
        elif count.needs_link:
            continue
        elif (
            last
            and not sums[-1].is_total
            and not count.everyone
            and not hit.sentence.corrects
            and not _TOTAL.search(hit.lead)
            and all(c.noun[:6] != count.noun[:6] for c in sums[-1].counts[-9:])
        ):
            sums[-1].counts.append(count)
        else:
            sums.append(_Sum([count]))
        among = None
    return sums


def _singled_out(count: Count, group_known: bool) -> bool:
    """Whether these people are named for something other than coming along."""
    hit = count.hit
    if (
        _NOT_TRAVELLING_BEFORE.search(hit.before)
        or _LEFT_OUT.search(hit.lead[-12:])
        or _OF_THEM.match(hit.after)
    ):
        return True
    if not group_known:
        wish = words(r"wünsch\w*|möchten?|brauch\w*|benötig\w*|hätten?|wollen|will").match(
            hit.tail.lstrip()
        )
        return bool(
            wish
            and not _TRAVELLING.search(hit.lead)
            and words(_ROOM).search(pattern(r"\d|nach").split(hit.tail)[0])
        )
    if words(r"(?:die|der|den|alle|unsere|beiden?)~$").search(hit.before) and not _AND.search(
        hit.before.rsplit(" ", 2)[0] + " "
    ):
        return True
    return bool(_NEEDS.search(hit.clause)) and not words(r"wir~sind|sind~wir|insgesamt").search(
        hit.lead
    )
