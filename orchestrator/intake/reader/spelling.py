"""One spelling for everything, so that the patterns need to know only that one.

Plain text is lower case, has ae, oe, ue and ss for umlauts, digits for number words, single
spaces, and no abbreviations, dialect or typos in the words that the reader depends on.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import cast

MONTHS = (
    "januar", "februar", "maerz", "april", "mai", "juni",
    "juli", "august", "september", "oktober", "november", "dezember",
)  # fmt: skip
WEEKDAYS = ("montag", "dienstag", "mittwoch", "donnerstag", "freitag", "samstag", "sonntag")

_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ß": "ss", "ø": "oe", "æ": "ae"})
_SIGNS = str.maketrans("‐‑‒–—−→×’`´„“”«»", '-------x\'\'\'"""""')
_TOKEN = re.compile(
    r"""(?P<link>(?:https?://|www\.)\S+ | [\w.+-]{1,64}@[\w-]+\.[\w.-]*\w)
    | \b(?i:(?<!paar[ ])(?<!halb[ ])(?:(?P<dozens>ein|zwei|drei|vier|fünf|\d)[ ])?
        (?P<half>halbes[ ])?(?P<dozen>dutzend))\b
    | (?P<word>[^\W\d_]+)(?P<dot>\.)? | (?P<space>[^\S\n]+)
    | (?P<thousands>(?<![\d.])[1-9]\d{0,2}\.\d{3}(?!\d|\.\d)) | \d{1,20} | [\s\S]""",
    re.VERBOSE,
)


class _Lazy:
    """Compiles on first use: most commands import the reader without reading anything."""

    def __init__(self, source: str) -> None:
        self.pattern = source

    def __getattr__(self, name: str) -> object:
        value = getattr(re.compile(self.pattern, re.VERBOSE), name)
        setattr(self, name, value)
        return value


def pattern(source: str) -> re.Pattern[str]:
    """A verbose pattern for plain text. It may use umlauts, and ~ for a space."""
    return cast("re.Pattern[str]", _Lazy(source.translate(_UMLAUTS).replace("~", "[ ]")))


def words(source: str) -> re.Pattern[str]:
    """A `pattern` whose alternatives match whole words only."""
    return pattern(rf"\b(?:{source})(?![a-z])")


def fold(text: str) -> str:
    """Lower case without umlauts or accents."""
    letters = unicodedata.normalize("NFKD", text.lower().translate(_UMLAUTS))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


class Typos:
    """Finds the known word that is one slip of the finger away."""

    def __init__(self, known: Iterable[str]) -> None:
        self._near = {short: word for word in known for short in self._shortened(word)}

    def correct(self, word: str) -> str | None:
        near = (self._near.get(short) for short in self._shortened(word))
        return next((known for known in near if known and known[0] == word[0]), None)

    @staticmethod
    def _shortened(word: str) -> Iterator[str]:
        yield word
        if len(word) < 30:
            yield from (word[:i] + word[i + 1 :] for i in range(len(word)))


def _numbers() -> dict[str, str]:
    small = fold(
        "null ein zwei drei vier fünf sechs sieben acht neun zehn elf zwölf dreizehn vierzehn "
        "fünfzehn sechzehn siebzehn achtzehn neunzehn"
    ).split()
    tens = fold("zwanzig dreißig vierzig fünfzig sechzig siebzig achtzig neunzig").split()
    names = small + [f"{u}und{ten}" if u != "null" else ten for ten in tens for u in small[:10]]
    spelled = {name: str(value) for value, name in enumerate(names)}
    for hundreds, prefix in [(1, ""), *enumerate(small[1:10], 1)]:
        for value, name in enumerate(["", *names[1:]]):
            spelled[f"{prefix}hundert{name}"] = str(100 * hundreds + value)
    irregular = {1: "erst", 3: "dritt", 7: "siebt", 8: "acht"}
    for value, name in enumerate(names[1:41], 1):
        stem = irregular.get(value, name + ("t" if value < 20 else "st"))
        spelled |= {stem + ending: f"{value}." for ending in ("e", "en", "er", "es", "em")}
        if value > 1:
            spelled[stem] = str(value)  # „zu zwölft“
    del spelled["ein"]  # more often an article
    dialect = {"zwo": 2, "zwee": 2, "zwoa": 2, "twee": 2, "dree": 3, "veer": 4, "fief": 5}
    dialect |= {"eins": 1, "zweier": 2, "fuffzehn": 15, "twintig": 20, "zwanzg": 20, "fuffzig": 50}
    return spelled | {name: str(value) for name, value in dialect.items()}


def _table(source: str) -> dict[str, str]:
    entries = (entry.split(":") for entry in fold(source).split(";"))
    return {form: word.strip() for word, forms in entries for form in forms.split()}


_NUMBERS = _numbers()
_ABBREVIATIONS = _table(
    """januar: jan; februar: feb febr; märz: mär mrz; april: apr; juni: jun; juli: jul; august: aug;
    september: sep sept; oktober: okt oct; november: nov; dezember: dez dec; ca: ca; max: max;
    personen: pers pax; teilnehmer: tn teiln tln; erwachsene: erw; inkl: inkl incl einschl;
    plus: zzgl; insgesamt: insg insges; mindestens: mind; nächte: übern ün; evtl: evtl evt ggf;
    bzw: bzw; nr: nr; tel: tel; st: st; dr: dr; prof: prof; str: str; anzahl: anz; oder: od;
    vom: v; bis: b; und: u;
    mo: mo; di: di; mi: mi; do: do; fr: fr; sa: sa; voraussichtlich: vorauss vsl; gegr: gegr;
    sächsische: sächs; fränkische: fränk; bayerische: bayr; lüneburger: lüneb"""
)
_VARIANTS = _table(
    """januar: jänner; februar: feber; märz: marz; april: aprill; juni: juno; juli: julei;
    august: agust; samstag: sonnabend; sonntag: adventssonntag; silvester: sylvester;
    nächte: nächten übernachtungen nächtigungen; tage: tagen; tag: brückentag; kw: kalenderwoche;
    einzelzimmer: ez ezs sgl einzelzimmern einbettzimmer einzelz einzelzi einerzimmer singlezimmer;
    doppelzimmer: dz dzs dbl doppelzimmern zweibettzimmer zweibettzimmern zweierzimmer;
    personen: persohnen; leute: leuten leut lüüd lüd leit leutchen leutz;
    schüler: sus schülern; lehrer: lul lk; kinder: ki;
    inkl: inklusive inclusive einschließlich; plus: zuzüglich; ca: circa zirka;
    nicht: nich net ned nit nimmer; nun: nu; jetzt: jetz; ist: is isch;
    keinen: keen koan koin; nein: false; ja: true;
    wir: wi mia mer; sind: sünd sin san samma; mit: met; für: fur; nach: noh; bis: bit bet;
    vom: vun; zurück: zruck retour hoam haam; bus: buss reisecar car; halbpension: hp;
    vollpension: vp; bayerischen: bayrischen; kopenhagen: copenhagen københavn; hamburg: hh"""
)
_NO_TYPOS = ("teilnehmen", "ehepaar")
# Long words only: a short one is a slip away from too many others.
_TYPOS = Typos(
    fold(
        "personen teilnehmer erwachsene ehepaare insgesamt einzelzimmer doppelzimmer reisebus "
        "februar september oktober november dezember übernachtungen halbpension vollpension "
        "hinfahrt rückfahrt"
    ).split()
)


@lru_cache(maxsize=4096)
def _respell(word: str) -> str:
    if word in _NUMBERS:
        return _NUMBERS[word]
    if word.endswith("mal") and word[:-3] in _NUMBERS:
        return f"{_NUMBERS[word[:-3]]} mal"
    if len(word) >= 7 and word not in _VARIANTS and word not in _NO_TYPOS:
        word = _TYPOS.correct(word) or word
    return _VARIANTS.get(word, word)


@dataclass(frozen=True)
class Plain:
    """A text in the one spelling, with the way back to what was written."""

    original: str
    text: str
    origins: list[tuple[int, int]] = field(compare=False)
    """For each character of `text`, the span of its token in `original`."""

    def span(self, start: int, end: int) -> tuple[int, int]:
        return self.origins[start][0], self.origins[end - 1][1]


def _is_short_form(token: re.Match[str]) -> bool:
    """„v. 6.9.“ and „3 Übern“ have one; „e. V.“, „Klasse 9b.“ and „übern See“ have none."""
    if len(word := token["word"]) > 1:
        return word != "übern" or bool(token["dot"])
    apart = not token.string[token.start() - 1 : token.start()].isalnum()
    return bool(token["dot"]) and word.islower() and apart


_BEFORE_EIGHTH = pattern(
    r"\b(?:am|im|vom|zu[mr]|bis|ab|de[mnrs]|die|das|(?:ein|jed|unser)e[mnrs]?)\s+$"
)
_AFTER_EIGHTH = pattern(rf"\s+(?:{'|'.join(MONTHS)}|bis|\w*klass|jahrg)")
_HEED = pattern(r"\b(?:außer|gib|gebt|geben~sie)(?:~bitte)?~acht(?:~?[,.:!]|~(?:ge|zu~)?lassen)")


def _means_heed(word: str, token: re.Match[str]) -> bool:
    """„auf die Anreise achten“ and „außer Acht lassen“ hold no number; „am achten“ does."""
    if word not in ("acht", "achte", "achten"):
        return False
    start, end = token.span("word")
    before = fold(token.string[max(start - 20, 0) : start])
    after = fold(token.string[end : end + 30])
    if word == "acht":
        return bool(_HEED.search(before + word + after))
    return not (_BEFORE_EIGHTH.search(before) or _AFTER_EIGHTH.match(after))


def plain(original: str) -> Plain:
    pieces: list[str] = []
    origins: list[tuple[int, int]] = []

    def add(piece: str, span: tuple[int, int]) -> None:
        pieces.append(piece)
        origins.extend([span] * len(piece))

    for token in _TOKEN.finditer(original):
        if token["link"]:
            add("@", token.span())
        elif token["space"]:
            add(" ", token.span())
        elif token["dozen"]:
            count = _respell(fold(token["dozens"] or ""))
            size = 6 if token["half"] else 12
            add(str(size * (int(count) if count.isdecimal() else 1)), token.span())
        elif token["thousands"]:
            add(token[0].replace(".", ""), token.span())
        elif not token["word"]:
            add(token[0].translate(_SIGNS), token.span())
        elif (word := fold(token["word"])) in _ABBREVIATIONS and _is_short_form(token):
            glued = token["dot"] and original[token.end() : token.end() + 1].isalnum()
            add(_ABBREVIATIONS[word] + (" " if glued else ""), token.span())
        else:
            add(word if _means_heed(word, token) else _respell(word), token.span("word"))
            add(token["dot"] or "", token.span("dot"))
    return Plain(original, "".join(pieces), origins)
