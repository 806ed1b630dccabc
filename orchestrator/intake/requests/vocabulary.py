"""The words of any enquiry that ask for nothing by themselves."""

from functools import lru_cache
from typing import Literal

from orchestrator.intake.reader.spelling import MONTHS, WEEKDAYS, pattern

Kind = Literal["grammar", "frame", "setting", "content"]
"""Frame: when, who and how something is asked for. Setting: what every trip has anyway."""

_GRAMMAR = pattern(
    r"""[a-z]|\d+|a[bmn]|[dw]o|d[aiu]|e[rsv]|i[mns]|j[ae]|ob|s[aot]|um|zu|ca|m[io]|[fnd]r|kw|ne
    | d(?:e[mnrs]|ie|as|ass|enen|eren|ies\w{0,3})|k?ein(?:e[mnrs]?|s)?|ich|wir|uns|unser\w{0,2}|sie
    | ihr\w{0,2}|ihnen|ih[mn]|euch|eur?e\w?|mi(?:r|ch)|dir|[ms]ein\w{0,2}|sich|man
    | (?:all|jed|beid|ander|weiter|viel|einig|meist|ganz|folgend|gemeinsam|schön|gut|nett|toll|klein
      | groß|kurz|lieb|liebst|herzlich|freundlich|best|nächst|letzt|kommend|diesjährig|jährlich
      | passend|entsprechend|unverbindlich|geplant|gewünscht|normal|klassisch|berühmt|bekannt|eigen
      | gleich|selb|gesamt|komplett|gemütlich|zusätzlich|weiter|restlich|übrig|welch|genau|richtig
      | neu|halb|solch|geehrt|verehrt|baldig|schnell|früh|spät)(?:e[mnrs]?)?
    | (?:da|dar|wo|wor|hier)?(?:an|auf|aus|bei|durch|für|gegen|hin|her|in|mit|nach|über|um|unter|von
      | vor|zu|zwischen|neben|rein|raus|drin)|ans|aufs|ins|vom|zu[mr]|beim|fürs|durchs|übers|bis
    | ohne|seit|pro|per|samt|inkl|plus|statt|anstatt|anstelle|stattdessen|wegen|während|und|oder
    | aber|sondern|sowie|bzw|denn|weil|wenn|falls|sofern|als|also|wie|was|wer|wann|doch|auch|noch
    | schon|nur|sehr|gerne?|bitte|danke?|nicht|nichts|nie|nein|mal|einmal|nochmal|wieder|dann|dort
    | hier|jetzt|nun|diesmal|heuer|etwa|etwas|rund|ungefähr|max|maximal|mindestens|insgesamt|mehr
    | weniger|jeweils|außerdem|zudem|ebenfalls|ebenso|natürlich|unbedingt|leider|deshalb|daher|zwar
    | anschließend|zuerst|zunächst|vorher|vorab|voraus|zurück|los|weg|evtl|eventuell|vielleicht
    | möglich|möglichst|voraussichtlich|wohl|fest|zusammen|selbst|selber|sonst|paar|super|prima
    | nötig|wichtig|optional|separat|extra|frei|übrigens|allerdings|jedoch|dagegen|eigentlich|erst
    | immer|bin|ist|sind|seid|war(?:en)?|wären?|wird|hat|hatten?|gibt|soll|will|kann|muss|darf|mag
    | (?:hab|hätt|werd|würd|soll|sollt|woll|wollt|könn|könnt|müss|müsst|dürf|möcht|brauch|bräucht
      | benötig|wünsch|bitt|plan|such|fahr|reis|anreis|abreis|komm|mitkomm|mitfahr|geh|mach|bleib
      | freu|dank|schick|send|zusend|erstell|unterbreit|anbiet|biet|rechn|einrechn|kalkulier|nehm
      | einplan|buch|lass|seh|anseh|schau|anschau|besuch|besichtig|übernacht|verbring|unternehm
      | interessier|frag|anfrag|hör|pass|steh|reich|genüg|kost|vorstell|teilnehm|aufnehm|ergänz
      | ausweis|organisier|erbitt|abhol|hol|start|zähl|erhalt|verreis|denk|teil|mitteil|beleg)(?:e
      | en|t|et)|ausschließlich|vorsehen|weisen|nennen|schreiben|geben|wissen|sagen|vorgesehen
    | eingeplant|gebucht|enthalten|gebraucht|gedacht|untergebracht|abgeholt|hallo|moin|servus
    | ferner|direkt|hinterher|hernach|tagsüber|weiterhin|ansonsten|lediglich|bloß|oben|unten"""
)
_CALENDAR = "|".join((*MONTHS, *WEEKDAYS))
_FRAME = pattern(
    rf"""(?:(?:{_CALENDAR}|tag|nacht|nächt|abend|morgen|mittag|vormittag|uhr|nachmittag|woche|ende
      | anfang|jahr|stunde|std|minute|termin|zeit|zeitraum|datum|dauer|oster|weihnacht|pfingst
      | himmelfahrt|ankunft|abschluss|auftakt|höhepunkt|unterwegs|hin|rück|heim|weg|an|ab|person
      | leute|teilnehm|teilnehmend|erwachsen|kind|jugendlich|schüler|lehrer|lehrkr[aä]e?ft|begleit
      | betreuer|mitglied|mitarbeiter|kolleg|senior|dame|herr|frau|mann|männer|gäst|paar|ehepaar
      | partner|freund|familie|team|firm|betrieb|abteilung|klasse|schul|studien|rest|zahl|reise
      | fahrt|ausflug|tour|besuch|besichtigung|eintritt|programm|punkt|wunsch|wünsch|fall|angebot
      | anfrage|frage|preis|kosten|kalkulation|option|aufpreis|antwort|rückmeldung|dank|mühe
      | interesse|lust|ziel|betreff|name|anzahl|eckdaten|daten|gruß|grüß|euro|budget|kopf|ruhe
      | ausarbeitung|basis|teilnahme|sommer|herbst|frühjahr|winter|eltern|vorschl[aä]e?g|bemerkung
      | nachricht|anrede|telefon|tel|mail|anmerkung|größe|pflicht|highlight|buchung|vorgang|nummer
      | offerte|leistung|aufenthalt|bedarf|zusatz|ersatz|position|paket|anschluss|ausklang
      | (?:verein|gruppe|chor|club|klub|kreis|gemeinde|schule|mannschaft|orchester|kantorei
      | verband))(?:innen|in|e[nrs]?|ern|[ns])?){{1,3}}"""
)
_SETTING = pattern(
    r"""(?:(?:hotel|haus|unterkunft|unterbringung|quartier|übernachtung|pension|jugendherberge
      | hostel|einzel|doppel|mehrbett|zimmer|verpflegung|frühstück|halbpension|vollpension|reisebus
      | bus|omnibus|transfer|beförderung|abholung|auto|pkw|zug|bahn|barrierefrei|günstig|preiswert
      | ort|fahrer|stadt|insel|region|gegend|karte|eintrittskarte|ticket)(?:se|e[mnrs]?|[ns])?){1,2}
    | bus(?:reise|fahrt)"""
)


@lru_cache(maxsize=8192)
def kind(word: str) -> Kind:
    if len(word) > 40:
        return "content"
    if _GRAMMAR.fullmatch(word):
        return "grammar"
    if _SETTING.fullmatch(word):
        return "setting"
    return "frame" if _FRAME.fullmatch(word) else "content"
