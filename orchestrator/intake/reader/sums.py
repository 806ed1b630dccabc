"""Groups the mentions of people into sums: „plus“ adds, „davon“ does not."""

from dataclasses import dataclass, field, replace
from enum import Enum, auto

from orchestrator.intake.reader.nouns import COMPANION, YOUNG
from orchestrator.intake.reader.people import DROPS_OUT, TRAVELS, People
from orchestrator.intake.reader.spelling import pattern, words
from orchestrator.intake.reader.topics import of_activity, of_occasion

MIN_GROUP = 5  # a smaller number that nothing explains is no head count

PLUS = pattern(
    r"""\+ | & | \b(?:plus|dazu|hinzu|außerdem|zusätzlich\w*|sowie|weitere\w?|nebst|zudem
    | obendr\w+|begleitet|begleiten|stoßen|stößt|gesell\w+~sich|überdies|ferner)\b"""
)
JOINS = words(
    r"""(?:da|hin)zu\w*|zu(?=\W*$)|zusätzlich|(?<!nicht~)mehr(?!~als~\d)|weitere\w?|begleite[nt]
    | (?:auch|ebenfalls|noch|doch)~(?:\w+~)?(?:mit(?:fahren|kommen)?(?=\W*$|~und|~\()|dabei|zugesagt
        | angemeldet)|rücken~nach|schließ\w+~sich|an(?:ge)?schl[io]e?ssen|n(?:ach|euan)\w*meld\w+"""
)
SPECIAL_NEED = words(r"\w*zimmer\w*|einzeln?|alleine?|für~sich|roll[sa]t\w+|eingeschränkt|zu~fuß")
_AND = pattern(
    r"""(?:\b(?:und|mit|samt)|[,/;])~?
    (?:(?:noch|ca|etwa|je|jeweils|insgesamt|natürlich|auch|die|den|unsere\w?|ihren?|[ms]eine)~)*$"""
)
_TOTAL = pattern(
    r"""(?<!mit~)(?<!und~)(?:\b(?:insgesamt|gesamt\w*|zusammen(?!~mit)|also|macht|summe|somit|damit
    | in~allem)\b|=)[^\d,]{0,25}$"""
)
AMONG = words(
    r"""davon|wovon|darunter|hiervon|von~(?:denen|uns|ihnen)|unter~(?:ihnen|uns|den)|nämlich
    | und~zwar|inkl(?=~(?:\w+~)?$)"""
)
_ENDS_LIST = pattern(rf"\)|,~und~|(?!sowie|\+)(?:{PLUS.pattern})|{_TOTAL.pattern}")
_COUNTED = words(
    r"""(?<!nicht~)(?:mitgezählt|eingerechnet|mitgerechnet|enthalten|inbegriffen|eingeschlossen
    | inkl(?=\W*$)) | (?<=^~)(?:davon|von~uns|von~ihnen) | schon~(?:mit~)?(?:dabei|drin)"""
)
_EXTRA = words(r"nicht~(?:\w+~){0,3}(?:enthalten|(?:mit|ein)ge(?:zählt|rechnet))")
_EACH = pattern(r"\b(?:je|jeweils|(?:pro|je)~(?:klasse|kurs|gruppe))~$")
_POOL = pattern(
    r"""(?:^~?von|\b(?:von~(?:unseren|den|insgesamt)|hat|zählt|beschäftigt|wir~haben))~
    (?:(?:ca|rund|etwa|über|gut|insgesamt|zwar|derzeit|\w+mals|knapp|mehr~als)~)*$"""
)
_EACH_BRINGS = pattern(r"\b(?:(?:jeder?|alle|jeweils)~(?:mit|bring\w+)~(?:\w+~)?|mit~je~)$")
_BESIDES = pattern(r"\baußer~mir|\bich~(?:reise|fahre|komme)~mit~\d|und~ich~.*\b(?:laden|mit)~\d")
_ON_TOP_OF = pattern(r"\b(?:zu|außer|neben)~(?:den~|uns~|unseren~)?$")
_A_PERSON = pattern(r"^unser|~\w+(?:in|er)$")
_A_SERVICE = words(r"soll\w*|gern|uns(?=~.*\bein)")  # „ein Führer soll uns begleiten“
_THOSE = pattern(r"\b(?:die|diese|den|alle)~$")
_ON_THE_TRIP = words(
    r"mit(?:fahr|reis|komm)\w*|\w*(?:reise|fahrt)|teil(?:nehmen)?|\w+meldet|zugesagt"
)
_COMES = words(r"fährt|kommt|reist|fahren|kommen|reisen|dabei|\w*gemeldet|mit(?=\W*$)")
_ESCORTS = pattern(rf"{_COMES.pattern}|begleite|^~?(?:dazu|plus|außerdem)~(?!bitte)")


@dataclass
class Sum:
    summands: list[People]
    unclear: list[People] = field(default_factory=list)
    """Mentions that may or may not belong to it, whether or not they are among the summands."""
    narrowed: bool = False
    """The text goes on to say how many of them travel."""

    @property
    def size(self) -> int:
        return sum(mention.number or 0 for mention in self.summands[-99:])

    @property
    def is_total(self) -> bool:
        first = self.summands[0]
        said = _TOTAL.search(first.hit.lead) and not YOUNG.fullmatch(first.noun)
        return first.everyone or bool(said)

    @property
    def is_pool(self) -> bool:
        """„Wir haben 52 Mitglieder“: perhaps only some of them travel."""
        first = self.summands[0]
        large = (first.number or 0) > (80 if first.noun.startswith("mitglied") else 120)
        large = large and not (first.stated or _COMES.search(first.hit.tail))
        ours = first.everyone or first.of_class or YOUNG.fullmatch(first.noun)
        return bool(large or _POOL.search(first.hit.lead)) and not ours


class _Link(Enum):
    NEW = auto()
    ADDS = auto()
    MAY_ADD = auto()
    """Counted, but in doubt."""
    MAY_BE_AMONG = auto()
    """Not counted, but in doubt."""
    AMONG = auto()
    UNRELATED = auto()


def as_sums(mentions: list[People]) -> list[Sum]:
    sums: list[Sum] = []
    link = _Link.NEW
    for index, mention in enumerate(mentions):
        gap = mentions[index - 1].hit.gap(mention.hit) if index else None
        if not sums:
            link = _Link.UNRELATED if mention.dependent else _Link.NEW
        elif _narrows(sums[-1], mention):
            sums[-1].narrowed, link = True, _Link.NEW
        elif link is not _Link.AMONG or not gap or mention.stated or _ENDS_LIST.search(gap):
            link = _link(sums[-1], mention)
            if link is _Link.UNRELATED and _is_left_over(sums[-1], mention):
                link = _Link.MAY_BE_AMONG
        if link is _Link.NEW:
            sums.append(Sum([*_leading(mentions[max(0, index - 4) : index], mention), mention]))
        elif link in (_Link.ADDS, _Link.MAY_ADD):
            sums[-1].summands.append(_signed(mention, sums[-1]))
        if link in (_Link.MAY_ADD, _Link.MAY_BE_AMONG):
            sums[-1].unclear.append(_signed(mention, Sum([mention])))
    return sums


def _narrows(so_far: Sum, mention: People) -> bool:
    """„Im Chor singen 48, mitreisen werden 36“: only the second number is said of the trip."""
    first, hit = so_far.summands[0], mention.hit
    fewer = max(MIN_GROUP, so_far.size / 5) <= (mention.number or 0) < so_far.size
    ours = _ON_THE_TRIP.search(hit.clause) and not _ON_THE_TRIP.search(first.hit.clause)
    others = mention.of_class or PLUS.search(hit.clause) or (first.everyone and first.noun)
    return bool(fewer and ours and first.hit.gap(hit) and not (others or of_activity(hit)))


def _is_left_over(so_far: Sum, mention: People) -> bool:
    """People who are counted beside a sum, or said to come, for no reason that the text gives."""
    hit = mention.hit
    comes = _COMES.search(hit.tail[:30]) or JOINS.search(hit.tail[:35])
    said = not mention.dependent and (_COMES.search(hit.lead) or ":" in hit.lead)
    near = so_far.summands[-1].hit.gap(hit) or said or (comes and mention.noun != "ich")
    aside = of_activity(hit) or (of_occasion(hit) and not PLUS.search(hit.clause))
    explained = aside or SPECIAL_NEED.search(hit.clause) or "steig" in hit.clause
    return bool(mention.number and near) and not (explained or (mention.guess and mention.noun))


def _signed(mention: People, so_far: Sum) -> People:
    """With the number by which it changes the sum."""
    if mention.dependent and _EACH_BRINGS.search(mention.hit.before):
        return replace(mention, number=so_far.summands[-1].number)
    if mention.number is None and mention.noun.endswith(("trainer", "leiter", "coach")):
        return replace(mention, number=1)  # „plus Trainer“
    if _EACH.search(mention.hit.before) and mention.number:
        classes = sum(other.of_class for other in so_far.summands[-9:])
        return replace(mention, number=mention.number * max(1, classes))
    leaves = mention.number and DROPS_OUT.search(mention.hit.tail)
    return replace(mention, number=-(mention.number or 0)) if leaves else mention


def _leading(earlier: list[People], first: People) -> list[People]:
    """„Meine Frau und ich sowie 10 Freunde“: a list may begin before its first number."""
    listed = [first]
    for mention in reversed(earlier):
        gap = mention.hit.gap(listed[0].hit) or ""
        besides = gap and mention.noun == "ich" and _BESIDES.search(mention.hit.clause)
        next_to = len(gap) < 14 and (_AND.match(gap.lstrip()) or PLUS.search(gap))
        joined = next_to or (besides and not (first.everyone and first.noun))
        if mention.guess or not (mention.dependent and mention.number and joined):
            break
        listed.insert(0, mention)
    return listed[:-1]


def _link(so_far: Sum, mention: People) -> _Link:
    """What the words between the last summand and a mention say about it."""
    last, hit, number = so_far.summands[-1], mention.hit, mention.number or 0
    gap = last.hit.gap(hit) or ""
    between = gap.rsplit(")", 1)[-1][-60:] if gap else hit.before[-60:]
    listed = bool(gap and len(between) < 30 and _AND.search(between))
    apart = SPECIAL_NEED.search(hit.clause.split("(")[0]) or of_activity(hit)
    need = bool(apart) and not mention.stated
    joins = JOINS.search(hit.tail[:35]) or (between.endswith(" noch ") and _COMES.search(hit.tail))
    on_top = (gap and last.noun and _ON_TOP_OF.search(last.hit.before)) or _EXTRA.search(hit.lead)
    plus = bool(PLUS.search(between[-30:]) or on_top or (joins and not mention.stated))
    counted = _COUNTED.search(hit.tail[:45]) and not (mention.stated or "+" in gap)
    # „Die vier Erwachsenen möchten einzeln schlafen“ speaks of people who are counted already.
    known = need and _THOSE.search(hit.before) and not (plus or " und " in between)

    if mention.of_class and last.of_class:
        return _Link.ADDS
    if not gap and _is_beside(so_far, mention):
        return _Link.UNRELATED
    if _TOTAL.search(between) and not mention.dependent and number >= so_far.size / 2:
        return _Link.NEW
    if DROPS_OUT.search(hit.tail) and number and (number < so_far.size / 2 or not mention.stated):
        return _Link.MAY_BE_AMONG if last.hit.sentence.corrects else _Link.MAY_ADD
    if so_far.is_pool and number >= MIN_GROUP and not (need or plus or between == " und "):
        return _Link.NEW
    breakdown = gap.strip() in ("(", ":", "=", "-") and number <= so_far.size and not joins
    if counted or known or breakdown or AMONG.search(between.removeprefix(" davon")):
        return _Link.AMONG
    if mention.dependent:
        return _of_dependent(mention, last, between, listed, plus and not need)
    joined = plus or (not need and (between == " und " or (listed and len(so_far.summands) > 1)))
    if mention.guess and not (mention.noun or joined):
        return _Link.UNRELATED if number < so_far.size / 2 or need else _Link.NEW
    a_total = mention.everyone and (mention.stated or (number >= so_far.size and gap != " und "))
    if not (plus or (listed and not a_total and (not last.everyone or "und" in between))):
        return _of_unjoined(so_far, mention)
    among = last.everyone and last.noun != "gaeste" and not COMPANION.fullmatch(mention.noun)
    unknown = mention.guess and not (mention.noun and (plus or last.guess))
    return _Link.MAY_ADD if unknown or (among and not plus) or _EACH.search(between) else _Link.ADDS


def _is_beside(so_far: Sum, mention: People) -> bool:
    """Once the group is counted, later sentences count those who wine, dine or board elsewhere."""
    hit = mention.hit
    counted = so_far.size >= 2 * MIN_GROUP and not (so_far.is_pool or so_far.summands[0].guess)
    fewer = (mention.number or 0) < so_far.size and not hit.sentence.corrects
    return counted and (of_activity(hit) or "steig" in hit.clause or (fewer and of_occasion(hit)))


def _of_unjoined(so_far: Sum, mention: People) -> _Link:
    """With no word that joins them, another kind of people adds and the same kind does not."""
    hit = mention.hit
    restated = mention.stated and (hit.sentence.corrects or not so_far.is_total)
    few = (mention.number or 0) < so_far.size / 2 and not (restated or so_far.summands[0].guess)
    weak = so_far.size < MIN_GROUP or mention.guess or so_far.summands[-1].guess
    other_kind = not (weak or mention.everyone or so_far.is_total or restated)
    an_item = (hit.sentence.label or hit.start <= 2) and not hit.tail.split("(")[0].strip(" .")
    if other_kind and (an_item or COMPANION.fullmatch(mention.noun)):
        return _Link.ADDS
    return _Link.UNRELATED if few else _Link.NEW


def _of_dependent(mention: People, last: People, between: str, listed: bool, plus: bool) -> _Link:
    """„Und ich“, „dazu unsere Chorleiterin“, „plus Begleitung“."""
    hit = mention.hit
    a_clause = between == ", und " or (between == ", " and hit.tail.endswith("t."))
    close = listed and len(between) < 14 and not a_clause
    if _A_SERVICE.search(hit.clause) and hit.text.startswith("ein") and not close:
        return _Link.AMONG
    if mention.guess:  # „und eine Köchin“, but „und ein Kontrabass“
        item = close and not last.everyone and _A_PERSON.search(hit.text)
        return _Link.MAY_ADD if item or TRAVELS.match(hit.tail) else _Link.UNRELATED
    if _EACH_BRINGS.search(between) or "bringen" in between:  # „neun bringen den Partner mit“
        return _Link.MAY_ADD if _EACH_BRINGS.search(between) else _Link.MAY_BE_AMONG
    if last.hit.sentence is not hit.sentence and not _ESCORTS.search(hit.clause):
        return _Link.UNRELATED
    if mention.number is None:
        # „30 Sänger, Männer und Frauen“ only says who they are.
        named = between == " und " or (between == ", " and not COMPANION.fullmatch(mention.noun))
        added = (close or (plus and len(between) < 20)) and not named
        return _Link.MAY_ADD if added else _Link.UNRELATED
    if (close and not (last.everyone and between == ", ")) or (plus and PLUS.search(between[-20:])):
        return _Link.ADDS
    # After „30 Personen“, the husband who „ist auch dabei“ is more often one of them.
    adds = plus and len(between) < 40 and (PLUS.search(hit.tail) or not last.everyone)
    return _Link.MAY_ADD if adds else _Link.UNRELATED
