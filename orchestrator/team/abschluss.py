"""After the last round: the draft, from what is fresh at this moment."""

from collections.abc import Mapping

from orchestrator.documents import bausteine
from orchestrator.documents.brief import brief
from orchestrator.team.auskunft import Auskunft
from orchestrator.team.hinweise import hinweise, modellfehler
from orchestrator.team.kalkulation import Kalkulation
from orchestrator.team.positionen import auskuenfte, position
from orchestrator.trip.change import Change, Fields, apply
from orchestrator.trip.entwurf import Entwurf, Position
from orchestrator.trip.plan import Need, Plan, Wortlaut
from orchestrator.trip.vergleich import reise_aenderungen


def abschliessen(
    kalkulation: Kalkulation,
    wortlaut: Wortlaut,
    einwaende: list[str],
    notes: list[str],
    varianten: Mapping[str, Entwurf] | None = None,
) -> Entwurf:
    befund, reise, harness = kalkulation.befund(), kalkulation.reise, kalkulation.harness
    found = auskuenfte(befund, harness)
    by_model = befund.gewaehlt_von in ("model", "forced")
    positionen, choices = [], {}
    for need in reise.needs:
        auskunft = found.get(need.id, Auskunft())
        positionen.append(position(need, befund, auskunft, harness.clock()))
        if need.id in befund.angebote:
            choices[need.id] = _choice(need, positionen[-1], auskunft, by_model)
    proposed = {call.arguments["angebot"] for call in befund.state.proposals}
    entwurf = Entwurf(
        plan=settled(reise.plan, choices, wortlaut=wortlaut),
        positionen=tuple(positionen),
        preis=befund.preis,
        konditionen=reise.betrieb.preise,
        fristen=befund.fristen,
        varianten=dict(varianten or {}),
        gewaehlt_von=befund.gewaehlt_von,
        einwaende=tuple(dict.fromkeys(einwaende)),
        reservieren=tuple(need for need, kennung in befund.wahl.items() if kennung in proposed),
    )
    if agreed := befund.vereinbarung.entwurf:
        entwurf = _beside(entwurf, agreed, befund.vereinbarung.unveraendert(reise, befund.gewaehlt))
    letter = brief(entwurf, reise.betrieb)
    notes = [*notes, *hinweise(entwurf, befund, kalkulation.auftrag.nachrichten)]
    notes += modellfehler(harness.trace)
    if letter.wortlaut.quelle == "standard":
        notes.append("Der Brief verwendet den Standardtext.")
    for name, each in entwurf.varianten.items():
        notes += [f"Variante {name}: {note}" for note in each.hinweise if note not in notes]
    return entwurf.model_copy(
        update={
            "plan": entwurf.plan.model_copy(update={"wortlaut": bausteine.wortlaut(entwurf)}),
            "text": letter.text,
            "hinweise": tuple(dict.fromkeys(notes)),
        }
    )


def settled(plan: Plan, choices: Mapping[str, Fields], **werte: object) -> Plan:
    """The plan with this run's choices, and without the notes that its draft passes on."""
    needs: dict[str, Fields] = {need.id: {"hinweis": None} for need in plan.needs if need.hinweis}
    needs |= {need_id: choice | {"hinweis": None} for need_id, choice in choices.items()}
    return apply(plan, Change(von="code", needs=needs, werte=werte))


def _choice(need: Need, chosen: Position, auskunft: Auskunft, by_model: bool) -> Fields:
    if need.wahl == chosen.wahl:  # only read anew
        return {"angebot": chosen.angebot, "gewaehlt_von": need.gewaehlt_von}
    return {
        "angebot": chosen.angebot,
        "gewaehlt_von": "modell" if by_model else "code",
        "vorlaeufig": bool(auskunft.maengel),
    }


def _beside(entwurf: Entwurf, agreed: Entwurf, unchanged: bool) -> Entwurf:
    """An amendment says what it changes. Anything else has the rooms that were paid for."""
    if not unchanged:
        lines = tuple(reise_aenderungen(agreed, entwurf)) or ("Gleiche Leistungen, neu berechnet",)
        return entwurf.model_copy(update={"nachtrag": lines})
    positionen = tuple(
        each.model_copy(update={"zimmer": then.zimmer})
        if (then := agreed.position(each.id))
        else each
        for each in entwurf.positionen
    )
    return entwurf.model_copy(update={"positionen": positionen})
