"""Turns a message into what it asks for."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date

from orchestrator.intake.requests.catalogue import Catalogue
from orchestrator.intake.requests.clauses import TRIP, Clause, Line, lines
from orchestrator.intake.requests.cues import LIKEWISE, NEGATED, OPTION, REFERS_BACK, STAYS, refuses
from orchestrator.intake.requests.match import Match, Matcher
from orchestrator.intake.requests.recall import may_mean_a_part, recalled
from orchestrator.intake.requests.remainder import open_requests, unexplained
from orchestrator.intake.requests.schedule import Schedule, part_of_group
from orchestrator.intake.requests.scope import scope_of
from orchestrator.intake.requests.stance import Haltung, in_enquiry, in_reply
from orchestrator.intake.requests.unread import unread
from orchestrator.trip.anfrage import Anfrage, Nachricht
from orchestrator.trip.plan import Wahl
from servers.lieferanten.schema import Angebot


@dataclass(frozen=True)
class Fund:
    """A request, in the customer's words `nachricht.text[start:end]`."""

    start: int
    end: int
    haltung: Haltung
    angebot: Angebot | None
    """None for an open request, which is never „abgelehnt“."""
    von: date | None = None
    bis: date | None = None
    """Only if several days are asked for."""
    personen: int | None = None
    """Only if it is for a stated part of the group."""


def has_requests(nachricht: Nachricht, index: int, anfrage: Anfrage) -> bool:
    """Whether the message says anything beyond courtesies and what the reader explains."""
    return any(
        any(map(unexplained, line.clauses))
        or any(open_requests(line, (), unread(line, ()) if index else (), index > 0))
        for line in lines(nachricht, index, anfrage)
    )


def passages(
    nachricht: Nachricht, index: int, anfrage: Anfrage, *, rest: bool
) -> list[tuple[int, int]]:
    """The span of each sentence, or with `rest` of each that may hold an overlooked request.

    A small model takes a heading or a refusal for a wish, so those are left out.
    """
    return [
        line.clauses[0].hit.through(line.clauses[-1].hit).span
        for line in lines(nachricht, index, anfrage)
        if not rest or not (line.signs or line.introductory or line.felder & TRIP)
        if not rest or any(unexplained(clause) for clause in line.clauses)
        if not rest or line.text.count(" ") > 2
        if not rest or not (refuses(line.text) or NEGATED.search(line.text))
    ]


def find_requests(
    nachricht: Nachricht,
    index: int,
    anfrage: Anfrage,
    katalog: Sequence[Angebot],
    im_plan: Sequence[tuple[Angebot, bool, str]] = (),
) -> list[Fund]:
    """In the order of the text. `im_plan` has each item, whether it is an option, and its quote."""
    plan: dict[Wahl, Haltung] = {
        Wahl.of(angebot): "optional" if option else "fest" for angebot, option, _ in im_plan
    }
    planned = [(angebot, zitat) for angebot, _, zitat in im_plan if angebot.art == "programm"]
    angebote = {Wahl.of(a): a for a in (*(each for each, _ in planned), *katalog)}
    ort = anfrage.wuensche.ort or ""
    matcher = Matcher(Catalogue([*angebote.values()], anfrage.ziel or "", ort), plan)
    schedule = Schedule(anfrage)
    text = lines(nachricht, index, anfrage)
    named = [matcher.matches(line) for line in text]
    named = [recalled(line, found, planned) for line, found in zip(text, named, strict=True)]
    funde: list[Fund] = []
    for at, (line, matches) in enumerate(zip(text, named, strict=True)):
        schedule.enter(line)
        following = text[at + 1] if at + 1 < len(text) and not named[at + 1] else None
        unsure = unread(line, matches) if index else set()
        for match in matches:
            scope = scope_of(match, line, matches, following)
            days = schedule.days(match.clause, match.phrase)
            was, dated = plan.get(Wahl.of(match.angebot)), days[0][0] is not None
            haltung = in_reply(scope, was, dated) if index else in_enquiry(scope, dated)
            if not index and funde and match is not matches[0] and LIKEWISE.fullmatch(scope.own):
                haltung = funde[-1].haltung if matches[0].clause not in unsure else None
            personen = part_of_group(f"{scope.own}, {scope.sequel}", anfrage)
            # The clerk prices what goes in part, and finds what is to take an offer's place.
            partly = haltung == "abgelehnt" and (personen or may_mean_a_part(match, planned))
            lacking = scope.relation == "replaced" and len(matches) == 1
            stays = was and STAYS.search(scope.said) and not (scope.question or refuses(scope.said))
            if partly or lacking or not (haltung or stays):
                unsure.add(match.clause)
            if haltung and not partly:
                fund = Fund(*match.clause.hit.span, haltung, match.angebot, personen=personen)
                funde += [replace(fund, von=von, bis=bis) for von, bis in days]
        settled = [match for match in matches if match.clause not in unsure]
        for wish in open_requests(line, settled, unsure, index > 0):
            days = schedule.days(wish, wish.words)
            von, bis = days[0] if len(days) == 1 else (None, None)
            haltung = _open_stance(wish, line, settled, following)
            personen = part_of_group(wish.text, anfrage)
            funde.append(Fund(*wish.hit.span, haltung, None, von, bis, personen))
    return sorted(_once(funde), key=lambda fund: fund.start)


def _open_stance(wish: Clause, line: Line, named: list[Match], following: Line | None) -> Haltung:
    """A hedge counts from the offer before it to the end of its clause, or in „Das aber nur …“."""
    start = max((m.clause.hit.end for m in named if m.clause.hit.end < wish.hit.start), default=0)
    end = next(c.hit.end for c in line.clauses if c.hit.end >= wish.hit.end)
    said = f"{line.heading} {line.text[start:end]}"
    if following and not following.opens_paragraph and end == len(line.text):
        said += f" {following.clauses[0].text}" if REFERS_BACK.match(following.text) else ""
    return "optional" if OPTION.search(said) else "fest"


def _once(funde: list[Fund]) -> list[Fund]:
    """An offer counts once for each day. A later word on it corrects an earlier one."""
    by_offer: dict[Wahl, dict[date | None, Fund]] = {}
    for fund in funde:
        if fund.angebot is None:
            continue
        days = by_offer.setdefault(Wahl.of(fund.angebot), {})
        declined = fund.haltung == "abgelehnt"
        if declined and fund.von and days and None not in days:
            days.pop(fund.von, None)  # the other days stand
            if any(other.haltung != "abgelehnt" for other in days.values()):
                continue
        elif declined or any(other.haltung == "abgelehnt" for other in days.values()):
            days.clear()
        if fund.von or not days:
            days.pop(None, None)
            days.setdefault(fund.von, fund)
        elif fund.haltung == "optional":
            days.update({day: replace(other, haltung="optional") for day, other in days.items()})
    matched = [fund for days in by_offer.values() for fund in days.values()]
    return matched + [fund for fund in funde if fund.angebot is None]
