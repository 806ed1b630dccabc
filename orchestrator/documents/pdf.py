"""The offer as a business letter."""

import json
from dataclasses import asdict
from datetime import datetime
from importlib.resources import files

from babel.dates import format_date

from orchestrator.documents.brief import brief
from orchestrator.documents.pflichtangaben import FORMBLATT, angaben, formblatt
from orchestrator.trip.betrieb import Betrieb
from orchestrator.trip.entwurf import Entwurf
from orchestrator.trip.german import geld, gruppengroesse
from orchestrator.trip.reise import Reise
from servers.common.clock import BERLIN


def angebot(entwurf: Entwurf, betrieb: Betrieb, zeichen: str, now: datetime) -> bytes:
    import typst

    letter, today = brief(entwurf, betrieb), now.astimezone(BERLIN).date()
    data = {
        "brief": {
            **asdict(letter),
            "wortlaut": letter.wortlaut.model_dump(),
            "gruss": letter.gruss,
        },
        "firma": betrieb.firma.model_dump(),
        "empfaenger": [each for each in (entwurf.anfrage.gruppe, entwurf.anfrage.name) if each],
        "datum": format_date(today, "long", locale="de"),
        "zeichen": zeichen,
        "staffeln": [
            (gruppengroesse(s.von, s.bis), geld(s.pro_person))
            for s in (entwurf.preis.staffeln if entwurf.preis and entwurf.preis.gesamt else ())
        ],
        "angaben": angaben(Reise.of(entwurf.plan, betrieb), entwurf.preis, today),
        "anlage": formblatt(betrieb) and FORMBLATT,
    }
    # As an input rather than as source, so that no text is ever read as markup.
    content: bytes = typst.compile(
        (files("orchestrator.documents") / "angebot.typ").read_bytes(),
        sys_inputs={"data": json.dumps(data)},
        ignore_system_fonts=True,
        timestamp=int(now.timestamp()),
    )
    return content
