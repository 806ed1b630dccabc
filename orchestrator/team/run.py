"""One run: read, price, word, check. Whatever goes wrong, it ends in an honest draft."""

from collections.abc import Sequence

from orchestrator.documents.bausteine import standard
from orchestrator.documents.rueckfrage import rueckfrage
from orchestrator.harness import Harness
from orchestrator.team.abschluss import abschliessen, settled
from orchestrator.team.kalkulation import Kalkulation, Servers
from orchestrator.team.planung import planen
from orchestrator.team.prompting import anfragetext
from orchestrator.team.pruefer import einwaende_in, einwand, pruefer
from orchestrator.team.texter import Texter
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
        written, einwaende = await _word(kalkulation)
        wortlaut = written.model_copy(update={"anrede": wortlaut and wortlaut.anrede})
    entwurf = abschliessen(kalkulation, wortlaut, einwaende, notes)
    if plan.varianten:
        varianten = await mit_varianten(kalkulation, entwurf)
        entwurf = abschliessen(kalkulation, wortlaut, einwaende, notes, varianten)
    if entwurf.preis and kalkulation.befund().vereinbarter_preis:
        harness.trace.add("vereinbart", preis=entwurf.preis.model_dump(mode="json"))
    return entwurf


async def _word(kalkulation: Kalkulation) -> tuple[Wortlaut, list[str]]:
    """The texter's wording if it stands up to the pruefer, or else the standard one."""
    harness, reise = kalkulation.harness, kalkulation.reise
    capable = harness.model.capable
    befund = kalkulation.befund()
    free = sum(befund.gewaehlt[need_id].status == "frei" for need_id in befund.angebote)
    texter = Texter(reise, freitext=reise.betrieb.freitext and capable and free == len(reise.needs))
    anfrage = anfragetext(kalkulation.auftrag, capable)
    einwaende = einwaende_in(harness.trace)
    while len(einwaende) <= _REWRITES:
        task = texter.task(anfrage, einwaende[-1] if einwaende else None, capable)
        written = await harness.run(texter.agent, task)
        if written.ending != "answered":
            break
        wortlaut = texter.wortlaut(written.text)

        def compare(wortlaut: Wortlaut = wortlaut) -> str:
            letter = f"{wortlaut.einleitung} … {wortlaut.schluss}"
            # 2.6-05: such a letter names offers and prices that were not read in this run.
            dated = kalkulation.befund().veraltet or kalkulation.auftrag.vereinbart
            if capable and not dated:
                letter = abschliessen(kalkulation, wortlaut, [], []).text
            return f"{anfrage}\n<brief>\n{letter}\n</brief>"

        checked = await harness.run(pruefer(), compare)
        if checked.ending != "answered" or not (objection := einwand(checked.text)):
            return wortlaut, einwaende
        einwaende.append(objection)
    return standard(), einwaende


def _check_clerk(wortlaut: Wortlaut) -> list[str]:
    """The clerk may write anything, and is told what will not follow a change of the facts."""
    found = beanstandungen(f"{wortlaut.einleitung} {wortlaut.schluss}")
    own = found and wortlaut.quelle == "sachbearbeitung"
    return [f"Ihr Text enthält {liste(found)}. Das wird nicht geprüft."] if own else []
