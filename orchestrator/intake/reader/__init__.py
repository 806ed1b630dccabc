"""Reads German enquiries and replies by rules. A field is read, missing, or read but in doubt.

`reading` asks one module for each field. Each returns a `finding`, which `checks` holds against
the others and `outcome` turns into a `Lesung`. All work on the `sentences` that `layout` cuts,
and ask `topics` whether a clause is about the whole trip. `replies` says what counts as a change.

    field             module       builds on                       in a reply
    ziel, ort         destination  gazetteer                       changed_destination
    anreise, abreise  dates        days, roles, calendar, lengths  changed_dates
    personen          counts       nouns, people, sums             changed_counts
    einzelzimmer      rooms        people                          changed_counts
    bus               bus                                          changed_bus
    the rest          lodging, pickup, wishes, sender

When a wording is misread, prefer a rival that sends it to the clerk over a rule that reads it.
"""

from orchestrator.intake.reader.reading import read

__all__ = ["read"]
