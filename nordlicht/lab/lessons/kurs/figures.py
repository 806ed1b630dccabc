"""The figures in a text, each in one spelling, so that „79.5“ is „79,5“ and „zehn“ is „10“."""

import re
from collections.abc import Iterable, Iterator
from decimal import Decimal

from orchestrator.intake.reader.spelling import MONTHS, fold, plain

_WORD = re.compile(r"[^\W\d_]+")
_LIST_MARK = re.compile(r"^[ \t]*\d[.)](?=[ ])", re.MULTILINE)
_NAMED_MONTH = re.compile(rf"(?<!\d)(\d\d?)\.? ?({'|'.join(MONTHS)})\b(?: (\d{{4}}))?")
_FIGURE = re.compile(
    r"""
      (?P<day>[0-3]?\d) \. (?P<month>0\d|1[0-2]|\d(?=\.\d)) \. (?P<year>\d{4})? (?!\d)
    | (?P<hour>\d\d?) : (?P<minute>\d\d)
    | (?P<sign>(?<![^\s(])[-−])?
      # „1.500“ and „1.234,5“ have a thousands mark, and „79.999“ has a decimal point.
      (?P<whole>[1-9]\d{0,2}(?:\.\d{3})+ (?:(?<=00)(?!\d)|(?=,\d)) | \d+)
      (?:[.,](?P<fraction>\d+))?
    """,
    re.VERBOSE,
)


def numbers(text: str) -> list[int | float]:
    """What one could calculate with: no dates and no times."""
    found = (_number(match) for match in _matches(text) if match["whole"])
    return [int(each) if each == int(each) else float(each) for each in found]


def ungrounded(answer: str, sources: Iterable[str]) -> str | None:
    """The answer's first figure that no source holds. „14“ is not in „14.03.2027“ or „114“."""
    known = set()
    for match in _matches("\n".join(sources)):
        known.add(figure := _spelled(match))
        if match["year"]:
            known |= {figure.removesuffix(match["year"]), match["year"]}
    return next((m[0] for m in _matches(answer) if _spelled(m) not in known), None)


def german(number: float | Decimal) -> str:
    text = f"{Decimal(str(number)):f}".replace(".", ",")
    return text.rstrip("0").rstrip(",") if "," in text else text


def _matches(text: str) -> Iterator[re.Match[str]]:
    def digits(word: re.Match[str]) -> str:
        spelled = plain(word[0]).text
        return spelled if spelled.isdecimal() else fold(word[0])

    def date(match: re.Match[str]) -> str:
        return f"{match[1]}.{MONTHS.index(match[2]) + 1:02}.{match[3] or ''}"

    return _FIGURE.finditer(_LIST_MARK.sub("", _NAMED_MONTH.sub(date, _WORD.sub(digits, text))))


def _spelled(match: re.Match[str]) -> str:
    if match["day"]:
        return f"{int(match['day'])}.{int(match['month'])}.{match['year'] or ''}"
    if match["hour"]:
        return f"{int(match['hour'])}:{match['minute']}".removesuffix(":00")
    return german(_number(match))


def _number(match: re.Match[str]) -> Decimal:
    sign = "-" if match["sign"] else ""
    return Decimal(f"{sign}{match['whole'].replace('.', '')}.{match['fraction'] or 0}")
