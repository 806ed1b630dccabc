"""A model's score on the lab's samples, as `nordlicht eval` takes it."""

from datetime import date

from nordlicht.lab.evaluation.labels import ENQUIRIES, read_set
from nordlicht.lab.evaluation.report import report
from nordlicht.lab.evaluation.trials import try_set
from nordlicht.lab.samples import SAMPLES
from nordlicht.settings import load_settings


def lab_samples():
    return read_set((SAMPLES / ENQUIRIES).read_bytes(), SAMPLES / ENQUIRIES)


async def score(model, folder, limit=12):
    """Eleven of the first twelve get a draft."""
    settings, labelled = load_settings(folder), lab_samples().first(limit)
    betrieb, limits, day = settings.betrieb, settings.limits, date(2026, 12, 25)
    return report(await try_set(labelled, model, folder, betrieb, limits, day, 1, lambda *_: None))
