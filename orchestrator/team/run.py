"""One run: read, price, word, check. Whatever goes wrong, it ends in an honest draft."""

import asyncio
from collections.abc import Sequence

from orchestrator.documents.bausteine import standard
from orchestrator.documents.brief import brief
from orchestrator.documents.rueckfrage import rueckfrage
from orchestrator.harness import Harness
from orchestrator.intake.reader import read
from orchestrator.team.hinweise import hinweise, modellfehler
from orchestrator.team.kalkulation import Kalkulation, Servers
from orchestrator.team.positionen import position
from orchestrator.team.prompting import anfragetext
from orchestrator.team.pruefer import einwaende_in, einwand, pruefer
from orchestrator.team.texter import Texter
from orchestrator.team.vorschlag import vorschlaege
from orchestrator.trip.anfrage import Ziel
from orchestrator.trip.betrieb import Betrieb
from orchestrator.trip.checks import beanstandungen, vet_anfrage
from orchestrator.trip.entwurf import Auftrag, Entwurf, Wortlaut
from orchestrator.trip.german import liste
from orchestrator.trip.reise import Reise
from servers.common.clock import today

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
    day = today(harness.clock)
    # In a thread, since the longest enquiries take most of a second.
    anfrage = await asyncio.to_thread(read, auftrag.nachrichten, ziele, auftrag.korrektur, day)
    anfrage = vet_anfrage(anfrage)
    fields = {"ziel", "anreise", "abreise", "personen", "einzelzimmer", "bus"}
    harness.trace.add("read", anfrage=anfrage.model_dump(mode="json", include=fields))
    if anfrage.fehlend:
        return Entwurf(
            anfrage=anfrage,
            text=rueckfrage(anfrage, ziele, betrieb.firma.name),
            vorschlaege=tuple(await vorschlaege(anfrage, auftrag, harness)),
        )
    kalkulation = Kalkulation(
        Reise.of(anfrage, betrieb, auftrag.ohne), auftrag, case_id, servers, harness
    )
    if auftrag.wortlaut:
        await kalkulation.revise()
        return _entwurf(kalkulation, auftrag.wortlaut, _check_clerk(auftrag.wortlaut))
    await kalkulation.run()
    return _entwurf(kalkulation, *await _word(kalkulation))


async def _word(kalkulation: Kalkulation) -> tuple[Wortlaut, list[str]]:
    """The texter's wording if it stands up to the pruefer, or else the standard one."""
    harness, reise = kalkulation.harness, kalkulation.reise
    capable = harness.model.capable
    befund = kalkulation.befund()
    confirmed = sum(a.status == "frei" for a in befund.gewaehlt.values()) == len(reise.arten)
    texter = Texter(reise, freitext=reise.betrieb.freitext and capable and confirmed)
    anfrage = anfragetext(kalkulation.auftrag, capable)
    einwaende = einwaende_in(harness.trace)
    while len(einwaende) <= _REWRITES:
        task = texter.task(anfrage, einwaende[-1] if einwaende else None, capable)
        written = await harness.run(texter.agent, task)
        if written.ending != "answered":
            break
        wortlaut = texter.wortlaut(written.text)

        def compare(wortlaut: Wortlaut = wortlaut) -> str:
            prose = f"{wortlaut.einleitung} … {wortlaut.schluss}"
            letter = _entwurf(kalkulation, wortlaut, []).text if capable else prose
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


def _entwurf(kalkulation: Kalkulation, wortlaut: Wortlaut, einwaende: list[str]) -> Entwurf:
    """The draft from what is fresh at this moment."""
    befund, auftrag, reise = kalkulation.befund(), kalkulation.auftrag, kalkulation.reise
    proposed = {call.arguments["angebot"] for call in befund.state.proposals}
    entwurf = Entwurf(
        anfrage=reise.anfrage,
        positionen=tuple(position(art, befund, kalkulation) for art in reise.arten),
        preis=befund.preis,
        gewaehlt_von=befund.preisruf.chosen_by if befund.preisruf else None,
        wortlaut=wortlaut,
        auszuege=auftrag.auszuege,
        einwaende=tuple(dict.fromkeys(einwaende)),
        reservieren=tuple(art for art, kennung in befund.wahl.items() if kennung in proposed),
    )
    letter = brief(entwurf, reise.betrieb)
    notes = [*hinweise(entwurf, auftrag, befund), *modellfehler(kalkulation.harness.trace)]
    if letter.wortlaut.quelle == "standard":
        notes.append("Der Brief verwendet den Standardtext.")
    return entwurf.model_copy(
        update={
            "text": letter.text,
            "wortlaut": letter.wortlaut,
            "hinweise": tuple(dict.fromkeys(notes)),
        }
    )
