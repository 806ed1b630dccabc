"""What a clerk does at the desk, and rates to do it with."""

from decimal import ROUND_CEILING, Decimal

from orchestrator.desk import approvals, cases, decisions, revisions
from orchestrator.desk.aenderung import Aenderung, Zusage
from orchestrator.intake.mail import nachricht
from servers.common.clock import today

_HEAD = "Ziel;Art;Bezeichnung;Ort;Gültig von;Gültig bis;Preis;Einheit;EZ-Zuschlag;Kontingent;"
_HEAD += "Merkmale;max. Personen"
_YEAR = "1.1.2027;31.12.2027"
NIGHT = "pro Person und Nacht"
RATES = {
    "haeuser": [
        f"Eifel;Hotel;Hotel Maarblick;Daun;{_YEAR};50;{NIGHT};20;100;Frühstück;",
        f"Eifel;Hotel;Burghotel;Monschau;{_YEAR};80;{NIGHT};25;100;Halbpension, Kegelbahn;",
        f"Eifel;Hotel;Herberge Lavatal;Daun;{_YEAR};25;{NIGHT};10;100;Mehrbettzimmer;",
        f"Aachen;Hotel;Hotel Am Dom;;{_YEAR};70;{NIGHT};30;100;Frühstück;",
    ],
    "busse": [
        f"{ziel};Bus;{name};;{_YEAR};{preis};pro Tag;;300;;{plaetze}"
        for ziel in ("Eifel", "Aachen")
        for name, preis, plaetze in (("Midibus", 600, 30), ("Reisebus", 800, 49))
    ],
    "programm": [
        f"Eifel;Programm;Stadtführung Monschau;Monschau;{_YEAR};120;pauschal;;300;;25",
        f"Eifel;Programm;Senfmühle mit Verkostung;Monschau;{_YEAR};8;pro Person;;300;;",
        "Eifel;Programm;Vulkanmuseum;Daun;1.1.2027;12.6.2027;6;pro Person;;40;;",
        "Eifel;Programm;Vulkanmuseum;Daun;13.6.2027;31.12.2027;9;pro Person;;40;;",
        f"Eifel;Programm;Mittagessen;Daun;{_YEAR};20;pro Person;;;;",
        f"Eifel;Programm;Reiseleitung;;{_YEAR};250;pro Tag;;300;;57",
    ],
}
EIFEL = "Wir möchten vom 11. bis 14. Juni mit 34 Personen in die Eifel, 6 Einzelzimmer. Mit Bus."
KEGELN = {"art": "programm", "bezeichnung": "Kegelabend", "betrag": "80.00", "einheit": "pauschal"}


def each_pays(cost, payers):
    """§ 25 UStG with a margin of 12 %, rounded up to a euro."""
    k = Decimal(19) / 119
    return (cost * (1 - k) / (1 - k - Decimal("0.12")) / payers).to_integral(ROUND_CEILING)


def import_rates(rig, lieferant, *rows):
    sheet = "\n".join((_HEAD, *rows)).encode()
    rig.desk.bestand.importieren(lieferant, rig.desk.bestand.lesen(sheet))


def raise_rates(rig):
    import_rates(rig, "haeuser", RATES["haeuser"][0].replace(";50;", ";70;"))


def item(name, **more):
    return {"art": "programm", "angebot": name, **more}


def names(run):
    return {each.id: each.bezeichnung for each in run.entwurf.positionen}


async def revise(rig, run, **changes):
    aenderung = Aenderung.model_validate(changes)
    return await rig.finish(await revisions.revise(rig.desk, run.id, aenderung, by="anna"))


async def reply(rig, run, text):
    message = nachricht(text, today(rig.clock))
    return await rig.finish(await revisions.reply(rig.desk, run.id, message, by="anna"))


async def record_answer(rig, run, position, preis, by="anna"):
    zusage = Zusage(position=position, preis=preis, option_bis="2027-01-31")
    return await revisions.record_zusage(rig.desk, run.id, zusage, by=by)


async def record(rig, run, **zusage):
    return await rig.finish(
        await revisions.record_zusage(rig.desk, run.id, Zusage(**zusage), by="anna")
    )


async def book(rig, run, position, **more):
    return await record(rig, run, position=position, fest=True, referenz="R-17", **more)


async def hold(rig, run, position="unterkunft"):
    approval = await approvals.open_hold(rig.desk, run.id, position, by="anna")
    return await decisions.approve(rig.desk, approval.id, by="anna")


async def mark(rig, run, status):
    return await cases.mark(rig.desk, run.case_id, status, by="anna")


async def approvals_of(rig, run):
    return [(a.kind, a.status) for a in (await cases.get(rig.desk, run.case_id)).approvals]
