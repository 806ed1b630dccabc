"""An offer's variants. Code prices each as the same trip with its changes, and uses no round."""

from dataclasses import replace

from orchestrator.team.abschluss import abschliessen
from orchestrator.team.kalkulation import Kalkulation
from orchestrator.trip.change import variante
from orchestrator.trip.entwurf import Entwurf
from orchestrator.trip.reise import Reise


async def mit_varianten(kalkulation: Kalkulation, entwurf: Entwurf) -> dict[str, Entwurf]:
    """Each starts from the choices in `entwurf`, so that it differs only in what it names."""
    reise, priced = kalkulation.reise, {}
    for name in sorted(entwurf.plan.varianten):
        plan = variante(entwurf.plan, name)
        other = Reise.of(plan, reise.betrieb, reise.case_id)
        own = replace(kalkulation, reise=other, name=f"variante {name}")
        await own.revise()
        if plan.wortlaut:
            notes = [need.hinweis for need in plan.needs if need.hinweis]
            priced[name] = abschliessen(own, plan.wortlaut, [], notes).bare()
    return priced
