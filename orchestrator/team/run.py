"""One run: read, price, word, check. Whatever goes wrong, it ends in an honest draft."""

from collections.abc import Sequence
from functools import partial

from orchestrator.documents.bausteine import standard
from orchestrator.documents.rueckfrage import rueckfrage
from orchestrator.harness import Harness
from orchestrator.harness.trace import note
from orchestrator.models.profiles import profile_of
from orchestrator.team.abschluss import abschliessen, settled
from orchestrator.team.events import Agreed
from orchestrator.team.kalkulation import Kalkulation
from orchestrator.team.planung import planen
from orchestrator.team.prompting import WHOLE, anfragetext
from orchestrator.team.pruefer import Pruefer, uebersicht
from orchestrator.team.texter import Texter
from orchestrator.team.tools import Servers
from orchestrator.team.varianten import mit_varianten
from orchestrator.team.vorschlag import vorschlaege
from orchestrator.trip.anfrage import Ziel
from orchestrator.trip.betrieb import Betrieb
from orchestrator.trip.checks import beanstandungen
from orchestrator.trip.entwurf import Auftrag, Entwurf
from orchestrator.trip.german import liste
from orchestrator.trip.plan import Wortlaut
from orchestrator.trip.reise import Reise

AGENTS = ("kalkulation", "texter", "pruefer")
_REWRITES = 1


async def run_team(
    auftrag: Auftrag,
    case_id: str,
    betrieb: Betrieb,
    ziele: Sequence[Ziel],
    servers: Servers,
    harness: Harness,
) -> Entwurf:
    if auftrag.vereinbart:
        betrieb = auftrag.vereinbart.as_priced(betrieb)
    plan, notes = await planen(auftrag, case_id, betrieb, ziele, servers.lieferanten, harness)
    notes = [*notes, *(need.hinweis for need in plan.needs if need.hinweis)]
    if plan.anfrage.fehlend:
        return Entwurf(
            plan=settled(plan, {}),
            text=rueckfrage(plan.anfrage, ziele, betrieb.firma.name),
            hinweise=tuple(notes),
            vorschlaege=tuple(await vorschlaege(plan.anfrage, auftrag, harness)),
        )
    kalkulation = Kalkulation(Reise.of(plan, betrieb, case_id), auftrag, servers, harness)
    await (kalkulation.revise() if auftrag.ohne_modell else kalkulation.run())
    # A reply leaves the letter's prose alone, unless a model wrote it about the trip as it was.
    wortlaut = plan.wortlaut
    if wortlaut and (auftrag.ohne_modell or wortlaut.quelle in ("bausteine", "sachbearbeitung")):
        einwaende = _check_clerk(wortlaut)
    else:
        pruefer = Pruefer(kalkulation.reise, auftrag, profile_of(harness.model))
        written, einwaende = await _word(kalkulation, pruefer), pruefer.einwaende(harness.trace)
        if pruefer.thorough:
            kalkulation = kalkulation.mit(pruefer.funde(harness.trace))
        wortlaut = written.model_copy(update={"anrede": wortlaut and wortlaut.anrede})
    entwurf = abschliessen(kalkulation, wortlaut, einwaende, notes)
    if plan.varianten:
        varianten = await mit_varianten(kalkulation, entwurf)
        entwurf = abschliessen(kalkulation, wortlaut, einwaende, notes, varianten)
    if entwurf.preis and kalkulation.befund().vereinbarter_preis:
        note(harness.trace, Agreed, entwurf.preis.model_dump(mode="json"))
    return entwurf


async def _word(kalkulation: Kalkulation, pruefer: Pruefer) -> Wortlaut:
    """The texter's wording if it stands up to the pruefer, or else the standard one."""
    harness, reise, profile = kalkulation.harness, kalkulation.reise, pruefer.profile
    befund = kalkulation.befund()
    free = sum(befund.gewaehlt[need_id].status == "frei" for need_id in befund.angebote)
    texter = Texter(reise, reise.betrieb.freitext and profile.writes and free == len(reise.needs))
    anfrage = anfragetext(kalkulation.auftrag, profile.excerpt)
    while len(einwaende := pruefer.einwaende(harness.trace)) <= _REWRITES:
        task = texter.task(anfrage, einwaende[-1] if einwaende else None, profile.writes)
        written = await harness.run(texter.agent, task)
        if written.ending != "answered":
            break
        wortlaut = texter.wortlaut(written.text)
        await harness.run(pruefer.agent, partial(_comparison, kalkulation, pruefer, wortlaut))
        if pruefer.einwaende(harness.trace) == einwaende:
            return wortlaut
    return standard()


def _comparison(kalkulation: Kalkulation, pruefer: Pruefer, wortlaut: Wortlaut) -> str:
    """Written anew for each round, from what is fresh then."""
    profile, offer = pruefer.profile, f"{wortlaut.einleitung} … {wortlaut.schluss}"
    anfrage = anfragetext(kalkulation.auftrag, WHOLE if pruefer.thorough else profile.excerpt)
    # 2.6-05: such a letter names offers and prices that were not read in this run.
    dated = kalkulation.befund().veraltet or kalkulation.auftrag.vereinbart
    if not dated and (profile.writes or pruefer.thorough):
        entwurf = abschliessen(kalkulation, wortlaut, [], [])
        offer = entwurf.text if profile.writes else uebersicht(entwurf)
    return f"{anfrage}\n<brief>\n{offer}\n</brief>"


def _check_clerk(wortlaut: Wortlaut) -> list[str]:
    """The clerk may write anything, and is told what will not follow a change of the facts."""
    found = beanstandungen(f"{wortlaut.einleitung} {wortlaut.schluss}")
    own = found and wortlaut.quelle == "sachbearbeitung"
    return [f"Ihr Text enthält {liste(found)}. Das wird nicht geprüft."] if own else []
