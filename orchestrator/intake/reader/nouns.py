"""What a noun in plain spelling stands for. Each pattern is matched against one whole word."""

from functools import lru_cache

from orchestrator.intake.reader.spelling import pattern

EVERYONE = pattern(
    r"""person(?:en)? | p | leute | (?:reise)?teilnehme(?:r|rn|nde|nden|rinnen) | gästen?
    | (?:mit)?reisenden? | mann | köpfe?n? | nasen | menschen | mitfahre\w* | anmeldungen
    | (?:zu|ab)sagen | (?:nach|ab|neuan)meldungen | figuren | seelen | hanseln? | people"""
)
COMPANION = pattern(
    r"""\w*lehr(?:er|kraft|kräft|person|end)\w* | \w*begleit(?:er|ung|p|end)\w*
    | \w*(?:betreu|leitung|trainer|leiter|pädagog|pfleger)\w* | \w*arbeiterin | chefs? | chefin
    | (?:dirigent|pastor|pfarrer|diakon|erzieher|aufsicht|teamer|coach|referendar)\w*
    | (?:dozent|professor|physio|assisten|ehefrau|ehemänner|angehörige)\w* | kantor(?:in)?
    | (?:ehe|lebens)?partner(?:n|in|innen)? | ehemann | eltern(?:teile?n?)? | anhang
    | v[aä]e?tern? | m[uü]e?ttern?"""
)
YOUNG = pattern(r"\w*schüler\w*|\w*kind(?:er|ern)?|kids|jugendliche\w*|konfi\w*|mädchen|jungen")
COUPLE = pattern(r"\w*paar(?:en?)?|\w*pärchen")
_DRIVER = pattern(r"(?:bus|reisebus)?fahrer(?:in|n|s)?|chauffeur\w*")
PLACES = ("betten", "plaetze", "plaetzen")  # may stand for the people in them
_THING = pattern(
    r"""\w*(?:zimmer|kammern?|bett|betten|räume?n?|raum|plätzen?|sterne?n?|hotels?|häuser|wohnungen
        | tage?|nächte|nacht|jahre?n?|wochen?|wochenenden?|monate?n?|stunden|minuten|uhr|termine?
        | bus|bussen?|autos|pkws?|wagen|fahrzeuge?n?|rädern?|bikes|maschinen|boote?n?|sitze?r?n?
        | hunde?n?|pferde?n?|koffer|taschen|instrumente?n?|rollstühle?n?|rollatoren|kisten|kästen
        | gitarren|pauken|trommeln|konzerte|auftritte|ausflüge|zelte|anhänger
        | karten|tickets|essen|gänge|menüs?|mahlzeiten|pakete|portionen|ung|(?<!spr|eit)ungen
        | stücke?|angebote?n?|varianten|vorschläge|fragen|wünsche|dinge|punkte?|ziele?|grüße|dank
        | familien|klassen|gruppen|mannschaften|teams|vereine|chöre|kursen?|tische|wein\w*|raten
        | euro?|kronen|franken|prozent|meter|metern|grad|kilo|loch|mal|fahrten|reisen|touren)
    | doppel|einzel|ländern?|km|kg|qm|m|w|min|h|x|üf?"""
)
_OTHER = pattern(
    r"""\w*frau(?:en)? | männern? | damen? | herr(?:en|n)? | mädels | jungs | buben | burschen
    | kerle | freund(?:e|en|in)? | kumpels? | kolleg(?:e|en|in)? | mitarbeite\w+ | azubis?
    | singles? | aktiven? | passiven? | einzelperson | enkel\w* | babys? | mütter\w* | väter\w*
    | \w*mutter | \w*vater | \w+eltern | omas? | opas? | tanten? | onkel | sohn | söhne
    | tochter | töchtern? | \w*bruder | \w*schwester | braut | bräutigam | nachbar(?:n|in)?
    | \w*zahler | ermäßigte | (?:steuer|ob|tor|kamera|haupt)mann
    | vorsitzende[nr]? | witwe[rn]? | cousin\w* | studis | \w*köche | sozias | ausbilder\w*
    | wirt(?:in)? | \w*arzt | ärzte\w* | \w*meister | \w*fans | madln? | vorstände | kunden
    | (?:erwachsen|angestellt|auszubildend|beschäftigt|bekannt|verwandt)e\w*
    | (?:angemeldet|interessiert|ehemalig|ehrenamtlich)e\w*
    | \w*(?:mitglieder|brüder|schwestern|gäste)\w* | \w{3,}(?:leute|personen|freunden?)
    | \w+kr(?:aft|äfte)n? | soprane? | tenöre? | bässe | jubilar(?:in)? | vikar(?:in)? | kaplan
    | \w*(?:sänger|spieler|bläser|läufer|tänzer|helfer|wohner|wanderer|turner|schwimmer|ruderer
        | musiker|rentner|sportler|radler|kegler|paddler|finder|baller|angler|segler|golfer|reiter
        | pilger|\wfahrer|geber|haber|gänger|niker|linge?
        | schütze|kamerad|führer|richter|darsteller|züchter|sammler|gärtner|jäger|künstler)(?:n|en)?
    # Endings that German keeps for people.
    | \w{2,}(?:(?<!beg)(?<!gew)innen|(?<!pl)[ae]nten|(?<!e)isten|ioren|ologen)
    | \w*(?:ier|ild|reis|steh|lern|wirk)enden?
    | \w{2,}(?:(?<!schw)er|är|ist|[ae]nt|or|eur|log|graf|wart|ärzt)in
    | \w{2,}(?:(?<!fr)ist|[dk]ent|[kt]ant|eur|loge|graf|wart)"""
)
_SINGULAR = pattern(
    r""".*(?:in|[ae]nt|ist|or|ung|frau|mann|kraft|person|leiter|pfarrer|chef|dame|mutter|oma|braut
    | gam|opa|onkel|meister|tochter|schwester|tante)"""
)
_PLURAL = pattern(r".*(?:en|ern|kräfte|leute|s)")


@lru_cache(maxsize=4096)
def is_people(word: str) -> bool:
    kinds = (EVERYONE, COMPANION, YOUNG, COUPLE, _OTHER)
    known = len(word) < 40 and any(kind.fullmatch(word) for kind in kinds)
    return known and not _DRIVER.fullmatch(word)


def is_thing(word: str) -> bool:
    return len(word) < 40 and bool(_THING.fullmatch(word) or _DRIVER.fullmatch(word))


def is_one(article: str, noun: str) -> bool:
    """Whether an article, which may be empty, and a noun for people name a single person."""
    if article in ("", "die", "unsere", "meine", "seine"):
        return bool(_SINGULAR.fullmatch(noun)) and (bool(article) or noun != "begleitung")
    return article.startswith("ein") or not _PLURAL.fullmatch(noun)
