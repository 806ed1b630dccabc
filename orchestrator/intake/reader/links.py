"""Says how a mention of people relates to the sum before it: „plus“ adds, „davon“ does not."""

from enum import Enum, auto

from orchestrator.intake.reader.nouns import COMPANION, COUPLE, YOUNG
from orchestrator.intake.reader.people import DROPS_OUT, People
from orchestrator.intake.reader.sentences import Hit
from orchestrator.intake.reader.spelling import pattern, words

_CLASS_SIZE = 40
_INSTITUTION = 150  # „eine Schule mit 600 Schülern“ does not travel as a whole

# Words that add
PLUS = pattern(
    r"""\+ | & | \b(?:plus|dazu|hinzu|außerdem|zusätzlich|sowie|weitere|nebst|obendrauf|ferner
    | zudem|begleitet|begleiten|stoßen|stößt|gesell\w+~sich)\b"""
)
_PLUS_AFTER = words(
    r"(?:da|hin)zu\w*|zu\W*$|zusätzlich|mehr|(?:auch|ebenfalls|noch)~mit|begleiten|noch~zugesagt"
)
_SUBGROUP = r"(?:(?:in|aus)~der~|die~)?(?:klasse~)?\d\d?~?[a-f]~?(?:[(:]|mit|sind~es|hat)?~?"
_OF_A_SUBGROUP = pattern(rf"\b{_SUBGROUP}$")  # „und die 6b mit“
AND = pattern(
    rf"""(?:\b(?:und|mit|samt)|[,/;])~?
    (?:(?:noch|ca|etwa|insgesamt|natürlich|auch|die|den|unsere\w?|ihren?|seine|meine)~)*
    (?:{_SUBGROUP})?$"""
)
_IN_ALL = pattern(r"\b(?:und|mit|sowie|plus|dazu)~insgesamt~$")
_NEXT_UNIT = pattern(r",~(?:d\w\w~|aus~)?(?P<name>[\w.]+)~(?:mit~)?")
_PLAINLY_AND = pattern(r"(?:~i[mn]~\w+zimmer)?~(?:und|sowie)~|~i[mn]~\w+zimmer,~")
_ANOTHER = pattern(r"(?<!nur~)\bnoch~$")
_ANOTHER_GROUP = pattern(
    r"""\bund~(?:unser\w*|d\w\w|ein\w*)~(?:\w+~)?\w*(?:chor|verein|klasse|gruppe|mannschaft)~mit~$
    | ^~aus~[a-z]+~und~$"""
)
_NEXT_BRACKET = pattern(r"\)(?:,|~und|~sowie)~[^()]{1,40}\(")  # „… (18 Spieler) und die Zweite (16“
_ON_TOP_OF = pattern(r"\b(?:zu|außer|neben)~(?:den|uns|unseren|diesen)~$")
_COMES = words(r"fährt|kommt|reist|fahren|kommen")
_JOINS = words(r"mit(?=\W*$)|mitfahren|mitkommen|angemeldet|zugesagt|gemeldet|dabei|fest|teil")
_ACTS = pattern(
    r"~(?!fährt|kommt|reist|begleitet|mit|samt|nebst|selbst)(?:[a-z]+t|will|kann|muss)\b"
)
EACH_BRINGS = pattern(r"\b(?:(?:jeder?|alle|jeweils)~(?:mit|bring\w+)~(?:\w+~)?|mit~je~)$")
UNCOUNTED_WRITER = pattern(
    r"(?:ohne|außer|neben)~mi(?:ch|r)|\b(?:mich|ich)~(?:\w+~)?nicht~(?:mit|ein)ge"
)
MINUS = words(DROPS_OUT)
TOTAL = pattern(
    r"""(?:\b(?:insgesamt|gesamt\w*|zusammen(?!~mit)|also|macht|summe|somit|damit|in~allem)\b|=)
    [^\d,]{0,25}$"""
)

# Words for people who are counted already
_AMONG = words(
    r"davon|wovon|darunter|hiervon|von~(?:denen|uns|ihnen)|unter~(?:ihnen|uns|den)|nämlich|und~zwar"
)
NEW_TOTAL = words(r"jetzt|nun|nunmehr|inzwischen|mittlerweile|nur~noch|erhöh\w+|reduzier\w+")
_INCLUDING = pattern(r"\binkl~(?:\w+~)?$")
_BREAKDOWN = pattern(r"~?[(:=-]~?(?:ca~)?")
_ALREADY_COUNTED = words(
    r"""(?<!nicht~)(?:mitgezählt|eingerechnet|mitgerechnet|enthalten|inbegriffen|eingeschlossen)
    | schon~(?:mit~)?(?:dabei|drin) | gesamtzahl"""
)
_KNOWN_ALREADY = pattern(r"\b(?:die|der|den|alle|beiden?)~$")
SPECIAL_NEED = words(
    r"""\w*zimmer\w*|einzeln?|allein|\w*vegetar\w*|vegan\w*|\w*allergi\w*|gluten\w*|laktose\w*
    | rollstuhl|rollator\w*|gehbehindert\w*|eingeschränkt|zu~fuß|\w*führung|karten|tickets|tisch"""
)

# Words for people who do not travel
_ROUGHLY = r"(?:(?:ca|rund|etwa|über|gut|insgesamt|zwar|derzeit|knapp|mehr~als)~)*"
_NO_TRAVELLERS = pattern(
    rf"""\b(?:pro|(?<!mit~)je|jeweils|ab|für~jede\w*|ohne(?:~(?!mich)\w+)?|bei~mehr~als
    | mindest\w+zahl(?:~[a-z]+){{0,2}}:?)~{_ROUGHLY}$"""
)
_HAS = pattern(rf"\b(?:hat|zählt|beschäftigt)~{_ROUGHLY}$")
_OUT_OF = pattern(rf"(?:^~?von|\bvon~(?:unseren|den|insgesamt))~{_ROUGHLY}$")
_SOME_GO = words(
    r"""mit\W*$|(?:mit)?(?:fahr|komm|reis)en|teil(?:nehmen)?|dabei|wollen|möchten
    | \w*gemeldet|zugesagt|eingetragen"""
)
_OCCUPANCY = pattern(r"zimmer\W*(?:(?:alle|jeweils|jede[ms]|je|in|mit|für|zu|a|max)~)+$|zimmer~\($")
_CAPACITY = words(r"platz|plätze\w*|fass(?:en|t)|ausgelegt|\w*(?<!zeit)raum|saal")
_ONLY_A_LIMIT = words(
    r"platz~(?:haben|finden)|fass(?:en|t)|ausgelegt|(?:hinein|rein)passen|saal~für|eingeladen"
)

Sum = list[People]


class Link(Enum):
    AMONG = auto()
    ADDS = auto()
    LEAVES = auto()
    NEW = auto()
    UNRELATED = auto()


def link(summands: Sum, mention: People) -> Link:
    step = _Step(summands, mention)
    return step.as_said() or (step.of_dependent() if mention.dependent else step.of_counted())


def changes(hit: Hit) -> bool:
    """Whether the people join or leave a group that is known already."""
    before = PLUS.search(hit.lead) or _ANOTHER.search(hit.lead)
    return bool(before or _PLUS_AFTER.search(hit.tail) or MINUS.search(hit.tail))


def is_included(hit: Hit) -> bool:
    before = _INCLUDING.search(hit.before) or _AMONG.search(hit.lead)
    return bool(before or _ALREADY_COUNTED.search(hit.tail))


def is_total(summands: Sum) -> bool:
    first = summands[0]
    return first.everyone or bool(TOTAL.search(first.hit.lead) and not YOUNG.fullmatch(first.noun))


def is_minority(mention: People, limit: float) -> bool:
    """Whether a few of the group do something: „4 Personen möchten ins Museum“."""
    hit = mention.hit
    acts = not hit.lead.endswith(("mit ", "fuer ")) and hit.clause.strip(" .!") != hit.text
    few = (mention.number or 0) < limit and not _JOINS.search(hit.tail)
    return few and (acts or bool(SPECIAL_NEED.search(hit.clause))) and not mention.stated


def no_travellers(mention: People) -> bool:
    """True for the people in one room, for a capacity, and for a pool of whom only some travel."""
    hit, number = mention.hit, mention.number or 0
    if mention.noun == "ich":
        return False
    in_a_room = number <= 6 and _OCCUPANCY.search(hit.before)
    limit = _ONLY_A_LIMIT.search(hit.lead[-25:] + hit.text + hit.tail[:20])
    if in_a_room or limit or _NO_TRAVELLERS.search(hit.before):
        return True
    if _OUT_OF.search(hit.lead):  # „von 60 Sängern fahren 25“
        return bool(_SOME_GO.search(hit.tail) and not MINUS.search(hit.tail))
    if mention.everyone or (YOUNG.fullmatch(mention.noun) and number < _CLASS_SIZE):
        return False
    large = number >= _INSTITUTION and hit.lead.endswith(" mit ") and not _COMES.search(hit.lead)
    return large or bool(_HAS.search(hit.before) and " alle " not in hit.after)


class _Step:
    """A mention, and the words that lead to it from the last summand."""

    def __init__(self, summands: Sum, mention: People) -> None:
        hit = mention.hit
        self.summands, self.mention, self.last = summands, mention, summands[-1]
        self.size = sum(other.number or 0 for other in summands[-99:])
        self.gap = self.last.hit.gap(hit) or ""
        """Empty if the mention stands in a later sentence."""
        self.between = (self.gap or hit.before).rsplit(")", 1)[-1][-60:]
        self.listed = bool(self.gap and len(self.between) < 45 and AND.search(self.between))
        # In „Zimmer für 23 Gäste und uns beide“, the rooms are for all of them.
        own_words = hit.text + hit.tail if self.gap == " und " else hit.clause
        self.for_a_need = bool(SPECIAL_NEED.search(own_words)) and not mention.stated
        comes = _ANOTHER.search(hit.lead) or (mention.dependent and _COMES.search(hit.clause))
        joins = (comes and _JOINS.search(hit.tail)) or _PLUS_AFTER.search(hit.tail[:35])
        further = PLUS.search(self.between[-30:]) or hit.after.startswith(" weitere")
        self.plus = bool(further or (joins and not mention.stated))

    def as_said(self) -> Link | None:
        """The link that the text spells out, if it does."""
        mention, hit, last = self.mention, self.mention.hit, self.last
        if no_travellers(mention) or (_CAPACITY.search(hit.clause) and not mention.stated):
            return Link.UNRELATED
        if self._explains():
            return Link.UNRELATED
        # „3 Paare mit insgesamt 6 Kindern“ totals the children only.
        totals = TOTAL.search(self.between) and (mention.everyone or not _IN_ALL.search(self.gap))
        change = hit.after.startswith((" mehr", " weniger"))
        if totals and not (mention.dependent or change) and last.number is not None:
            subtotal = mention.number == self.size and not mention.everyone  # „also 24 Kinder“
            return Link.UNRELATED if subtotal else Link.NEW
        share = self.gap and _OUT_OF.search(last.hit.lead)  # „von den 36 Reisenden sind 11 …“
        if MINUS.search(hit.tail) and (share or not mention.stated) and mention.number:
            # „22 fahren mit, drei können nicht“: those three were never among the 22.
            apart = self.gap is not None and last.hit.tail.rstrip(" ,").endswith(" mit")
            return Link.UNRELATED if apart else Link.LEAVES
        if (
            (self.gap and _ON_TOP_OF.search(last.hit.before))
            or (mention.dependent and EACH_BRINGS.search(self.between))
            or (mention.noun == "ich" and UNCOUNTED_WRITER.search(hit.clause))
        ):
            return Link.ADDS
        among = (
            share
            or (_BREAKDOWN.fullmatch(self.gap) and last.number)
            or _AMONG.search(self.between)
            or _INCLUDING.search(self.between)
            or (last.everyone and self.gap == " mit " and hit.text.startswith(("lehr", "betreu")))
            or (_ALREADY_COUNTED.search(hit.after.split(".")[0][:45]) and not mention.stated)
        )
        return Link.AMONG if among else None

    def _explains(self) -> bool:
        """„Wir sind nur noch 22, zwei haben abgesagt“: the new total has the change in it."""
        said, hit = self.last.hit, self.mention.hit
        close = hit.sentence.start <= said.sentence.start + len(said.sentence.text) + 1
        few = 0 < (self.mention.number or 0) < self.size / 2
        further = self.gap == " und " or PLUS.search(self.between) or "noch" in hit.clause.split()
        final = NEW_TOTAL.search(said.lead) or "abgezogen" in hit.after
        return bool(close and few and self.last.everyone and final) and not further

    def of_dependent(self) -> Link:
        """„Und ich“, „dazu unsere Chorleiterin“, „plus Begleitung“."""
        mention, between, after = self.mention, self.between, self.mention.hit.after
        one, bare = mention.number == 1, mention.hit.text == mention.noun
        if self.for_a_need:  # „7 Paare und ein Single (Einzelzimmer)“
            item = self.gap == " und " and not (self.last.everyone or _ACTS.match(after))
            return Link.ADDS if item and one else Link.UNRELATED
        if one and (self.plus or between.endswith(("ausser ", "neben "))):
            return Link.ADDS
        acts = _ACTS.match(after) or (mention.number is None and " und " not in between)
        new_clause = between.startswith((",", ";")) and not bare and acts
        listed = self.listed and not new_clause and (len(between) < 14 or self.last.noun == "ich")
        # In „27 Meisterinnen und Meister“ or „15 Studierende und Lehrende“ the number counts both.
        same = (bare or not one) and self.last.noun[:6] == mention.noun[:6]
        shared = bare and not one and self.gap == " und " and mention.noun.endswith(("e", "n", "r"))
        adds = (self.plus or listed) and not (same or shared or mention.everyone)
        return Link.ADDS if adds else Link.UNRELATED

    def of_counted(self) -> Link:
        mention, last, gap = self.mention, self.last, self.gap
        if last.number and _PLAINLY_AND.fullmatch(gap) and ("zimmer" in gap or not self.for_a_need):
            return Link.ADDS
        if self.for_a_need:
            joined = self.plus or (self.listed and not last.everyone)
            near = len(self.between) < 8 or (self.gap and COUPLE.fullmatch(last.noun))
            nameless = mention.everyone or (mention.unsure and mention.noun == "weitere")
            close = joined and near and not nameless
            further = self.plus and mention.noun == "weitere"
            return Link.ADDS if close or further else Link.UNRELATED
        a_total = mention.everyone and (mention.stated or (mention.number or 0) >= self.size)
        if (
            self.plus
            or (self.listed and not (last.everyone or a_total))
            or (self.listed and _ANOTHER_GROUP.search(self.between))
            or self._next_unit()
            or (last.unsure and " und " in gap)
            or (_NEXT_BRACKET.fullmatch(gap) and last.hit.before.endswith("("))
        ):
            return Link.ADDS
        if self.listed and last.everyone and not mention.everyone:
            # „30 Personen und 2 Kinder“ adds; „30 Personen, 2 Kinder“ says who they are.
            staff = COMPANION.fullmatch(mention.noun) and "teilnehm" in last.noun
            return Link.ADDS if "und" in self.between or staff else Link.AMONG
        return self._apart()

    def _next_unit(self) -> bool:
        """„Chor 22 Personen, Orchester 19 Personen“."""
        last, hit = self.last, self.mention.hit
        unit = self.gap and _NEXT_UNIT.fullmatch(hit.sentence.text, last.hit.end, hit.start)
        alike = self.mention.noun == last.noun and not (last.stated or hit.sentence.corrects)
        return bool(unit and alike and Hit(hit.sentence, *unit.span("name")).capitalised)

    def _apart(self) -> Link:
        """With no word that joins them, another kind of people adds and the same kind does not."""
        mention, hit, last = self.mention, self.mention.hit, self.last
        if _KNOWN_ALREADY.search(hit.before):
            return Link.UNRELATED
        nouns = {other.noun.rstrip("n") for other in self.summands[-9:]}
        repeated = mention.noun.rstrip("n") in nouns and not _OF_A_SUBGROUP.search(hit.before)
        corrects = hit.sentence.corrects
        if is_total(self.summands) or mention.everyone or repeated or (corrects and mention.stated):
            limit = self.size if last.everyone and not corrects else self.size / 2
            few = is_minority(mention, limit) and "mitglied" not in last.noun
            return Link.UNRELATED if few else Link.NEW
        # „26 Landfrauen. Drei Damen haben Geburtstag.“
        alike = bool(YOUNG.fullmatch(mention.noun)) == bool(YOUNG.fullmatch(last.noun))
        joins = hit.sentence.label or _COMES.search(hit.clause) or COMPANION.fullmatch(mention.noun)
        few = alike and not (self.gap or joins) and is_minority(mention, self.size / 2)
        return Link.UNRELATED if few else Link.ADDS
