"""The customer's postal address, from their signature or from the fields of a form."""

import re

from orchestrator.trip.checks import vetted

_MAX_LINE = 300
# Below this stands an earlier mail, as likely as not with our own signature.
_QUOTED = re.compile(
    r">|Am .* schrieb|On .* wrote|-+ ?(?:Urspr|Original)|_{10}|Gesendet:|Sent:", re.IGNORECASE
)
_GREETING = re.compile(
    r"(?:\S+ ){0,3}\w*gr(?:u|ü|ue)(?:ß|ss)(?:en?)?\b(?! gott)|(?:mfg|lg|vg|herzlichst)\b"
    r"|(?:\S+ ){0,2}hochachtung|--$",
    re.IGNORECASE,
)
_FIELD = re.compile(
    r"(?:(?:post)?(?:anschrift|adresse)|absender|stra(?:ß|ss)e|haus-?n(?:umme)?r|plz|postleitzahl"
    r"|(?:wohn)?ort(?=:))[^:]{0,20}:(.*)",
    re.IGNORECASE,
)
_AFTERTHOUGHT = re.compile(r"P\.? ?S\b|.*(?:abhol|abfahrt|treffpunkt|zustieg)", re.IGNORECASE)
_BETWEEN = r"(?: ?[,|·•\n] ?| [-–/] )"
_WORD = r"[^\W\d_][^\s,|·•:]{0,40}"
_ADDRESS = re.compile(
    rf"(?:^|{_BETWEEN})(?P<street>(?=[A-ZÄÖÜ])(?!Tel|Fax|Mobil)(?:{_WORD} |\d\d?\. ){{0,4}}{_WORD}"
    r"[ \n]?\d{1,4}(?: ?[a-zA-Z])?(?: ?[-–/] ?\d{1,4})?|Postfach [\d ]{2,10})"
    rf"(?:{_BETWEEN}| )(?P<code>(?:D-)?\d{{5}}|(?:A|AT|CH)-\d{{4}})[ \n]"
    rf"(?P<town>(?=[A-ZÄÖÜ]){_WORD}(?: (?!Tel|Fax|Mobil)\(?{_WORD}){{0,4}})(?=$|{_BETWEEN}| Tel)"
)


def anschrift(text: str) -> str | None:
    """Street and town in two lines. An address in the running text may be anyone's."""
    lines = []
    for line in (" ".join(each[:_MAX_LINE].split()) for each in text.splitlines()):
        if _QUOTED.match(line):
            break
        lines.append(line)
    fields = [match[1].strip() for line in lines if (match := _FIELD.match(line))]
    match = _ADDRESS.search("\n".join(fields)) or _ADDRESS.search("\n".join(_signature(lines)))
    if not match:
        return None
    street, town = match["street"], vetted(match["town"])
    # To the check, a box number or a postcode would look like a phone number.
    checked = street if re.fullmatch(r"Postfach [\d ]+", street) else vetted(street)
    return f"{checked}\n{match['code']} {town}" if checked and town else None


def _signature(lines: list[str]) -> list[str]:
    written = [line for line in lines if line]
    last = max((n for n, line in enumerate(written) if n and _GREETING.match(line)), default=None)
    below = [] if last is None else written[last + 1 : last + 13]
    return below[: next((n for n, line in enumerate(below) if _AFTERTHOUGHT.match(line)), None)]
