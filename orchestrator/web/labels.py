"""The words in which the pages name fields and states. A state comes with its tone."""

from orchestrator.trip.german import FELDER

FIELDS = FELDER | {
    "text": "Text",
    "personen_bis": "Personen, höchstens",
    "marge": "Marge",
    "freiplaetze": "Freiplätze",
    "anrede": "Anrede",
    "einleitung": "Einleitung",
    "schluss": "Schluss",
    "auszuege": "Auszüge",
    "preis": "Preis",
    "ez_zuschlag": "EZ-Zuschlag",
    "option_bis": "Option bis",
    "referenz": "Referenz des Lieferanten",
    "km": "Strecke in km",
    "beschreibung": "Beschreibung im PDF",
    "art": "Art",
    "von": "Von",
    "bis": "Bis",
    "bezeichnung": "Bezeichnung",
    "betrag": "Einkaufspreis",
    "einheit": "Einheit",
    "lieferant": "Lieferant",
    "antwort": "Antwort im Brief",
    "fassung": "Fassung",
}
CHOOSERS = {
    "kunde": "Kundenwunsch",
    "sachbearbeitung": "von Hand gewählt",
    "code": "vom Code gewählt",
    "modell": "vom Agenten gewählt",
}
UNITS = {
    "pro_person_nacht": "pro Person und Nacht",
    "pro_person": "pro Person",
    "pro_tag": "pro Tag",
    "pauschal": "pauschal",
}
RUNS = {
    "queued": ("Wartet", "busy"),
    "running": ("In Arbeit", "busy"),
    "drafted": ("Entwurf", "plain"),
    "needs_info": ("Rückfrage", "warn"),
    "failed": ("Fehlgeschlagen", "bad"),
    "cancelled": ("Abgebrochen", "plain"),
}
STEPS = {"done": ("fertig", "ok"), "running": ("läuft", "busy"), "waiting": ("folgt", "plain")}
CASES = {
    "open": ("Offen", "plain"),
    "sent": ("Versendet", "busy"),
    "accepted": ("Angenommen", "ok"),
    "declined": ("Abgelehnt", "plain"),
}
ATTENTION = {
    "needs_info": ("Rückfrage", "warn"),
    "unconfirmed": ("Nicht bestätigt", "warn"),
    "open_approval": ("Freigabe offen", "busy"),
    "unknown": ("Ausgang unbekannt", "bad"),
    "expiring": ("Läuft bald ab", "warn"),
}
POSITIONS = {
    "confirmed": ("verfügbar", "ok"),
    "unconfirmed": ("nicht bestätigt", "warn"),
    "sold_out": ("ausgebucht", "bad"),
}
APPROVAL_TONES = {
    "open": "busy",
    "sending": "busy",
    "held": "ok",
    "unknown": "warn",
    "failed": "bad",
}
PROSE = {
    "modell": ("Vom Modell geschrieben, bitte lesen", "model"),
    "bausteine": ("Textbausteine, vom Agenten gewählt", "plain"),
    "standard": ("Standardtext", "plain"),
    "sachbearbeitung": ("Von Hand bearbeitet", "plain"),
}
