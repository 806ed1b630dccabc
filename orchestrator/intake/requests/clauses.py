"""Cuts what the customer wrote into clauses, without greeting, signature and quoted history."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

from orchestrator.intake.reader.layout import split
from orchestrator.intake.reader.sentences import Hit, Sentence
from orchestrator.intake.reader.spelling import fold, pattern
from orchestrator.intake.requests.cues import ADDED, DROPPED, NEXT, VERB, WISH
from orchestrator.intake.requests.vocabulary import Kind, kind
from orchestrator.trip.anfrage import Anfrage, Nachricht

_BREAK = pattern(
    r"""(?:,(?!\d)|(?<!\d),|[;()]|:(?!\d)|(?<![\d.])~->?~(?!\d)|~[/|]~)
    | \b(?=sondern\b|dafür~(?:aber|lieber|d\w\w)\b|aber~(?:nicht|kein|ohne|bitte))"""
)
_AND = pattern(r"~(?=und~)")
_MODAL = pattern(r"\b(?:könn|würd|möcht|woll)")  # „können Sie A und B dazunehmen“
_BULLET = pattern(r"(?:[-*•·+]|[a-h]\)|\d\d?[.)](?!~?(?:tag|abend|\d))|pos\.~\d+)~")
_COURTESY = pattern(
    r"""(?:sehr~(?:ge|ver)ehrte|liebes?~|hallo|hi\b|hey|moin|servus|tach|grüß~|werte|bonjour
      | guten~(?:tag|morgen|abend))(?:(?!\b(?:wir|ich|bitte|d\w\w)\b)[^,!:]){0,40}(?:[,!:]|$)
    | (?:hallo|hi|moin|servus)\b | von~meinem~.{0,30}\bgesendet\W*$ | gesendet~(?:von|mit).*
    | \w+(?<!für)~(?:herr|frau)~(?:dr~)?[\w-]+(?:[,!]|$) | automatische~antwort: | betr\.:
    | (?:frohe|schöne|gesegnete)s?~(?:(?:feier|fest)tage|fest|weihnachten)\b[^,]{0,30}$"""
)
_CLOSING = pattern(
    r"""(?:\w+\.?,?~(?:&~)?){0,4}(?:\w*gr(?:u|ü)ß(?:e|en|le)?(?!~gott)|regards|hochachtung\w*)\b
    | (?:mfg|lg|vg|glg|gez|herzlich(?:st)?$)\b"""
)
_BOILERPLATE = pattern(
    r"""^(?:anrede|(?:vor|nach)?name|organisation|einrichtung|firma|gruppe|verein|plz|ort|straße
      | mobil|adresse|tel\w*|e-?mail|eingang|newsletter|datenschutz|von|an|gesendet|rückruf
      | anschrift|\w*rufnummer|ansprechpartner\w*|kund\w+)\b[^:]{0,20}:[^:]{0,70}$
    | vertrauliche~info|(?:richtige|vorgesehene)~(?:adressat|empfänger)"""
)
_SIGNER = re.compile(
    r"""(?:.{3,40}[\n,]\s*)?(?:(?:Ihre?|Eue?re?|[A-Zi]\w{0,3}\.|em\.)\s)*
    (?:[A-ZÄÖÜ]\.|[A-ZÄÖÜ][a-zäöüé-]{2,10}(?<!ung))[ ][A-ZÄÖÜ][\w-]+(?:[\n,]|$)
    | [A-ZÄÖÜ][a-zäöüé]{1,7}\s*$""",
    re.VERBOSE,
)
_ABBREVIATED = pattern(r"(?:[bcdfgkmnprstz]l|\b(?:hr|fr|jg|ggü|bspw|pos|vorm|nachm))\.$")
_CONJUGATED = pattern(r"(?:t|e[lr]?n|te)$")
_REACH = 120  # characters; no word bears on another from further away
_WRAPS = (72, 80)  # mail programs break their lines between these columns
TRIP = {"ziel", "ort", "anreise", "abreise", "personen", "personen_bis", "gruppe"}
# Not every word that the reader marks is answered by that: „Rollator“ makes a house step-free.
_EXPLAINED = TRIP | {"einzelzimmer", "bus", "unterkunft", "abholort", "verpflegung", "mehrbett"}
_EXPLAINED |= {"guenstig", "budget", "budget_gesamt", "buchung", "name", "anrede"}


@dataclass(frozen=True, eq=False)
class Word:
    text: str
    start: int
    end: int
    kind: Kind
    noun: bool
    feld: str
    """The field that the reader took from it, or nothing."""


@dataclass(frozen=True, eq=False)
class Clause:
    hit: Hit
    words: tuple[Word, ...]

    @cached_property
    def text(self) -> str:
        return self.hit.text

    @cached_property
    def felder(self) -> set[str]:
        return {word.feld for word in self.words if word.feld}

    @property
    def is_label(self) -> bool:
        return self.hit.after.startswith((":", "):"))

    @cached_property
    def is_listed(self) -> bool:
        """It has no verb. An unknown word is taken for one unless it describes a noun."""
        attributes = {w for w, later in pairwise(self.words) if later.noun and w.text[-1] != "t"}
        unknown = {w for w in self.words if w.kind == "content" and not w.noun} - attributes
        return not (VERB.search(self.text) or any(_CONJUGATED.search(w.text) for w in unknown))

    def before(self, word: Word) -> str:
        return self.hit.sentence.text[max(self.hit.start, word.start - _REACH) : word.start]

    def after(self, word: Word) -> str:
        return self.hit.sentence.text[word.end : min(self.hit.end, word.end + _REACH)]


@dataclass(frozen=True)
class Line:
    """A sentence or the item of a list."""

    clauses: tuple[Clause, ...]
    text: str
    heading: str
    """What introduces the list that it stands in: „Optional:“."""
    opens_paragraph: bool
    introductory: bool
    """The enquiry has not yet said where to or when."""
    signs: bool
    """It looks like a signer's name. So does „Rasender Roland“, so it may name an offer."""

    @cached_property
    def felder(self) -> set[str]:
        return {feld for clause in self.clauses for feld in clause.felder}


def lines(nachricht: Nachricht, index: int, anfrage: Anfrage) -> list[Line]:
    felder = [""] * len(nachricht.text)
    for beleg in sorted(anfrage.belege, key=lambda beleg: beleg.start):
        # A place that an enquiry names below its facts belongs to a wish.
        above = felder[: nachricht.text.rfind("\n", 0, beleg.start) + 1]
        repeated = not index and beleg.feld in ("ziel", "ort") and {"ziel", "personen"} & {*above}
        if beleg.nachricht == index and beleg.feld in _EXPLAINED and not repeated:
            size = len(felder[beleg.start : beleg.end])
            felder[beleg.start : beleg.end] = [beleg.feld] * size
    # The reader marks a name once, and it may stand twice.
    for name in (*re.findall(r"\w{3,}", anfrage.name or "")[:5], *filter(None, [anfrage.gruppe])):
        for again in re.finditer(rf"\b{re.escape(name)}\b", nachricht.text):
            felder[slice(*again.span())] = ["name"] * len(name)
    stay = set(re.findall(r"[a-z]+", fold(f"{anfrage.ziel or ''} {anfrage.wuensche.ort or ''}")))
    quoted, own = split(nachricht.text, nachricht.received)
    # An enquiry that was forwarded is all quotation.
    forwarded = not index and any(any(felder[slice(*s.whole.span)]) for s in quoted)
    opening = next((at for at, feld in enumerate(felder) if feld in TRIP), 0)
    opening *= not (index or forwarded)
    # Some write all in lower case, and then a capital does not tell a noun.
    cased = sum(map(str.isupper, nachricht.text)) > len(nachricht.text) / 60

    def word(hit: Hit) -> Word:
        text = hit.text
        noun = hit.capitalised if cased else not text.endswith(("en", "t", "ig", "ch"))
        sort = "setting" if text in stay and kind(text) == "content" else kind(text)
        noun &= sort != "grammar" or (cased and hit.start > 0)
        noun &= hit.start > 0 or not hit.after.startswith((" sie ", " wir "))  # „Streichen Sie“
        return Word(text, hit.start, hit.end, sort, noun, felder[hit.span[0]])

    found, heading, end, bare = [], "", 0, False
    for sentence, signs in (*_body(quoted if forwarded else [], 0), *_body(own, opening)):
        gap = nachricht.text[end : sentence.whole.span[0]]
        end = sentence.whole.span[1]
        paragraph = gap.count("\n") > 1
        bullet = _BULLET.match(sentence.text)
        if not bare and (paragraph or (not bullet and VERB.search(sentence.text))):
            heading = ""
        skipped = bullet or _COURTESY.match(sentence.text)
        cuts = _cuts(sentence, skipped.end() if skipped else 0)
        clauses = tuple(Clause(hit, tuple(map(word, tokens))) for hit, tokens in cuts)
        if clauses and not _BOILERPLATE.search(sentence.text):
            found.append(Line(clauses, sentence.text, heading, paragraph, end < opening, signs))
        if bare := sentence.text.endswith(":"):
            heading = sentence.text
    return found


def _rejoined(part: list[Sentence]) -> list[Sentence]:
    """The dot of „zusätzl.“ ends no sentence."""
    joined = part[:1]
    for sentence in part[1:]:
        last, source = joined[-1], sentence.source
        gap = source.original[last.whole.span[1] : sentence.whole.span[0]]
        if gap == " " and len(last.text) < 300 and _ABBREVIATED.search(last.text[-6:]):
            text = source.text[last.start : sentence.start + len(sentence.text)]
            joined[-1] = replace(last, text=text.replace("\n", " "))
        else:
            joined.append(sentence)
    return joined


def _by_line(part: list[Sentence]) -> Iterator[Sentence]:
    """A note has a thought a line and no stops, which looks like a wrapped sentence."""
    width = max(map(len, part[0].source.original.split("\n"))) if part else 0
    for sentence in part:
        source, offset, begin = sentence.source, sentence.start, 0
        raw = source.text[offset : offset + len(sentence.text)]
        for newline in re.finditer(r"(?<=[^,\s]) ?\n ?(?<!:\n(?![a-h]\)))(\S+)", raw):
            end, start = (source.origins[offset + newline.start(n)][0] for n in (0, 1))
            length = end - source.original.rfind("\n", max(end - 200, 0), end)
            # A line was wrapped only if the next word would not have fitted.
            meant = length + len(newline[1]) <= min(width, _WRAPS[0])
            anew = source.original[start].isupper() or bool(_BULLET.match(raw, newline.start(1)))
            meant |= anew and (width > _WRAPS[1] or raw[-1] not in ".!?")
            last = raw[begin : newline.start()].rpartition(" ")[2]
            if meant and (kind(last) != "grammar" or (len(last) > 4 and _CONJUGATED.search(last))):
                text = sentence.text[begin : newline.start()]
                yield replace(sentence, start=offset + begin, text=text)
                begin = newline.start(1)
        yield replace(sentence, start=offset + begin, text=sentence.text[begin:])


def _body(sentences: list[Sentence], opening: int) -> Iterator[tuple[Sentence, bool]]:
    """The sentences outside the signature, and whether each may be the first line of one."""
    part = list(_by_line(_rejoined(sentences)))
    signed = False
    greeted = any(_CLOSING.match(s.text) for s in part[2:])
    for at, sentence in enumerate(part):
        says = _says(sentence)
        closes = at > 0 and not says and bool(_CLOSING.match(sentence.text))
        below = at > 0 and sentence.whole.span[0] > opening
        signs = below and not (signed or greeted) and _signs(part, at)
        signed = (signed and not says) or (closes and at > min(2, len(part) - 3))
        if not (closes or signed):
            yield sentence, signs
        signed |= signs


def _signs(part: list[Sentence], at: int) -> bool:
    """Whether a name follows the last full stop, alone or below a greeting such as „Gut Holz“."""
    text, start, above = part[at].source.original, part[at].whole.span[0], part[at - 1]
    breaks = text.count("\n", above.whole.span[1], start)
    apart = above.text[-1] != ":" and breaks > (above.text[-1] not in ".!?")
    plain = len(part) - at < 9 and not any(_says(s) or _BULLET.match(s.text) for s in part[at:])
    return bool(apart and plain and _SIGNER.match(text, start) and ":" not in part[at].text)


def _says(sentence: Sentence) -> bool:
    return bool(VERB.search(sentence.text) or WISH.search(sentence.text) or "?" in sentence.text)


def _cuts(sentence: Sentence, start: int) -> Iterator[tuple[Hit, list[Hit]]]:
    """Each clause with its words."""
    text = sentence.text
    marks = [at for mark in _BREAK.finditer(text, start) for at in mark.span()]
    edges = [start, *marks, len(text)]
    for begin, end in zip(edges[::2], edges[1::2], strict=True):
        cuts = [begin]
        for joint in _AND.finditer(text, begin, end):
            rest = text[joint.end() + 4 : end].partition(" und ")[0]
            first = text[cuts[-1] : joint.start()]
            shared = _MODAL.search(first) and ADDED.search(rest) and not VERB.search(rest)
            two = _is_main(rest) and _is_main(first) and (DROPPED.search(first) or not shared)
            if two or (NEXT.match(rest) and len(rest.split()) > 2 and len(first.split()) > 2):
                cuts.append(joint.end())
        for left, right in pairwise((*cuts, end)):
            tokens = re.finditer(r"[a-z]+|\d+", text[left:right])
            hits = [Hit(sentence, left + t.start(), left + t.end()) for t in tokens]
            hits = hits[1:] if hits and hits[0].text == "und" else hits
            if hits:
                yield Hit(sentence, hits[0].start, left + len(text[left:right].rstrip())), hits


def _is_main(text: str) -> bool:
    return bool(VERB.search(text) or ADDED.search(text) or DROPPED.search(text))
