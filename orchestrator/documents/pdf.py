"""The offer, the amendment and the confirmation as business letters."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date
from importlib.resources import files

from pydantic_core import to_jsonable_python

from orchestrator.documents import bestaetigung as vertrag
from orchestrator.documents import hinweise, preisblock, varianten
from orchestrator.documents.antwort import antwort
from orchestrator.documents.bausteine import bausteine
from orchestrator.documents.brief import brief
from orchestrator.documents.briefkopf import Kopf, empfaenger, logo
from orchestrator.documents.pflichtangaben import FORMBLATT, angaben, formblatt
from orchestrator.documents.reiseverlauf import reiseverlauf
from orchestrator.documents.umfang import umfang
from orchestrator.trip.betrieb import Betrieb
from orchestrator.trip.entwurf import Entwurf
from orchestrator.trip.german import datum, liste, zeitraum
from orchestrator.trip.reise import Reise


def angebot(entwurf: Entwurf, betrieb: Betrieb, kopf: Kopf) -> bytes:
    reise, bis = Reise.of(entwurf.plan, betrieb), entwurf.fristen and entwurf.fristen.gueltig_bis
    data = {
        "art": "Angebot" if entwurf.nachtrag is None else "Nachtrag",
        "brief": brief(entwurf, betrieb),
        "gueltig": datum(bis) if bis else "",
        "zahlungen": preisblock.zahlungen(entwurf),
        "varianten": varianten.uebersicht(entwurf),
        "vergleich": varianten.vergleich(entwurf, betrieb, kopf.today),
        "hinweise": [*hinweise.offenes(entwurf), *hinweise.zum_angebot(reise, entwurf)],
        "angaben": angaben(reise, entwurf.preis, kopf.stichtag),
        "anlage": FORMBLATT if formblatt(betrieb) else "",
        "antwort": antwort(entwurf, kopf.zeichen),
    }
    return _set("angebot.typ", entwurf, betrieb, kopf, data)


def bestaetigung(
    entwurf: Entwurf, betrieb: Betrieb, kopf: Kopf, schritte: Sequence[vertrag.Schritt]
) -> bytes:
    letter, (accepted, amended) = brief(entwurf, betrieb), (schritte[0].am, schritte[-1].am)
    prose = letter.wortlaut.model_copy(update=bausteine()["bestaetigung"])
    data = {
        "art": "Reisebestätigung",
        "brief": replace(letter, wortlaut=prose),
        "zahlungen": preisblock.zahlungen(entwurf, accepted or date.min, amended or date.min),
        "verlauf": list(vertrag.verlauf(schritte)),
        "hinweise": list(hinweise.offenes(entwurf)),
        "rechte": vertrag.angaben(entwurf, betrieb),
        "angaben": angaben(Reise.of(entwurf.plan, betrieb), entwurf.preis, kopf.stichtag),
    }
    return _set("bestaetigung.typ", entwurf, betrieb, kopf, data)


def _set(
    template: str, entwurf: Entwurf, betrieb: Betrieb, kopf: Kopf, own: Mapping[str, object]
) -> bytes:
    import typst

    reise, image = Reise.of(entwurf.plan, betrieb), logo(betrieb.firma)
    data = {
        "firma": betrieb.firma.model_dump(include={"name", "anschrift", "telefon", "email"}),
        "logo": bool(image),
        "empfaenger": empfaenger(entwurf.anfrage),
        "zeichen": kopf.zeichen,
        "bearbeiter": kopf.bearbeiter,
        "datum": datum(kopf.today),
        "gueltig": "",
        "ziel": liste(reise.ziele),
        "termin": zeitraum(reise.anreise, reise.abreise),
        "vorbehalte": list(hinweise.vorbehalte(entwurf)),
        "tage": reiseverlauf(reise, entwurf),
        "umfang": umfang(reise, entwurf),
        "staffeln": preisblock.staffeln(entwurf),
        "steigt": any(map(preisblock.steigt, (entwurf, *entwurf.varianten.values()))),
        "einzelpreise": len(list(preisblock.einzelpreise(entwurf))),
        "hoechstens": reise.hoechstens,
        "varianten": [],
        **own,
    }
    folder = files("orchestrator.documents") / "vorlagen"
    sources = {each.name: each.read_bytes() for each in folder.iterdir() if each.is_file()}
    # As an input rather than as source, so that no text is ever read as markup.
    content: bytes = typst.compile(  # type: ignore[call-overload]  # Its stubs lack several files.
        sources | {"main.typ": sources[template], "logo": image or b""},
        sys_inputs={"data": json.dumps(to_jsonable_python(data))},
        ignore_system_fonts=True,
        timestamp=int(kopf.now.timestamp()),
    )
    return content
