"""The words by which German wishes, hedges, declines and changes its mind."""

from functools import lru_cache

from orchestrator.intake.reader.spelling import pattern, words

VERB = words(
    r"""wir|ich|ist|sind|wären?|wird|werden|w[uü]e?rden?|hat|haben|hätten?|hatten?|war(?:en)?
    | soll\w*|will|woll\w+|kann|k[oö]e?nn\w+|muss|müss\w+|darf|dürf\w+|möchten?|br[aä]e?uch\w+
    | bleib\w+|kommt|geht|gibt|fällt|entfällt|streichen|nehmen|lassen|uns|(?:stand|fand|kam|ging
      | gab)(?:en)?"""
)
WISH = words(
    r"""(?:er)?bitten?|gerne?|möchten?|wolle?n|will|soll\w*|muss|müss\w+|br[aä]e?uch\w+|benötig\w+
    | \w*wünsch\w*|\w*wunsch|(?:ist|sind)~zu~\w+en|hätten?|würden?|könn\w+|kann|darf|dürf\w+|mögen?
    | wichtig\w*|unbedingt|ob|(?:wären?|ist|fänden?)~(?:\w+~){0,6}(?:schön|toll|nett|gut|super|prima
      | klasse|ideal|recht|fein)|(?:schön|toll|nett|gut|super|prima|klasse|ideal)~(?:wären?|fänden?)
    | dankbar|hilfreich|bedingung|such\w+|frag\w+|\w*geplant|planen|vorgesehen|nötig|erforderlich
    | möglich\w*|interess\w+|lieber|liebsten|hauptsache|achtung|hinweis|außerdem|zusätzlich"""
)
PLANNED = words(
    r"""dazu|dabei|(?<![ie][hu]rem~)\w*programm\w*|plan|gesetzt|pflicht|muss|fest|höhepunkt|kern
    | herzstück|mittelpunkt|folg(?:t|en)|hinzu|highlight|freuen|lust|danach|dann|anschließend|ebenso
    | auch|wieder|\w*(?:mittags?|abends?|morgens)|uhr|fehlen|nehmen|gedacht|denken|vorgestellt
    | stellen|entschieden|beschlossen|abschluss|auftakt|ausklang|natürlich|besuchen|besichtigen
    | ansehen|anschauen|machen|buchen|geht~es|gehen|fahren|genügt|reicht|selbstverständlich
    | von~selbst|entgehen|verpassen|verzichten|enthalten|reiz\w+|lock\w+|jeden~fall|noch~n(?:ie
      | icht)|steh\w+~(?:\w+~){0,5}(?:liste|zettel)|gehör\w+|herzen|ganz~oben|ausgesprochen|gestimmt
    | geeinigt|ausgesucht|besteh\w+"""
)
PAST = words(
    r"""(?<!wie~)(?<!wie~im~)(?<!wie~beim~)(?:(?<!\bin~)war(?:en)?|fuhren|gewesen|damals|zuletzt
      | ursprünglich|vorjahr\w*|gefallen|stand(?:en)?(?=~)|vor~\d+~jahren
      | hatten?(?!~(?:\w+~){0,9}(?:gedacht|vorgestellt))|hätten?~(?:\w+~){1,8}(?:gemacht|genommen
      | gebucht|gesehen)|erlebt|geschwärmt|schwärm\w+|(?:letzt|vorig|vergangen)\w+~(?:jahr|mal
      | sommer|herbst|fahrt|reise|tour)\w*|eigentlich~wollten|wollten?~(?:\w+~){1,2}eigentlich)"""
)
AGAIN = words(
    r"wieder(?:holen)?|nochmal\w*|noch~(?:ein)?mal|erneut|auch~diesmal|diesmal~auch|nachholen"
)
OPTION = words(
    # It is called one.
    r"""\w*option\w*|fakultativ\w*|wahl\w{5,}|zur~wahl|(?:da|hin)?zu(?:buch|wähl)\w+|freiwillig\w*
    | wählbar\w*|ungewiss|erwägen|auf~wunsch(?!~(?:de[rs]|von|unser))
    | (?<!ische~)(?<!vegane~)\w*alternativ\w*|nice~to~have|kein~muss|(?:zusatz|bedarfs|kann-)(?:pos
      | angebot|leistung|punkt|programm|baustein)\w*|muss,?~aber~nicht|ein~zusatz
    | als~(?:\w+~)?(?:zusatz|möglichkeit|vorschlag|variante|reserve|kann|idee|plan~b)"""
    # Its price is to stand apart.
    r"""|(?:auf|mehr|einzel|extra|zusatz)(?:preis|kosten)\w*|zuzahlung|extras|extra(?!~(?:ein|für))
    | separat\w*|gesondert\w*|getrennt|unverbindlich|nachrichtlich|(?:daneben|darunter)\W*$
    | selbstzahl\w*|eigene\w?~(?:rechnung|kosten|tasche|preis)|zahl\w+~.{0,20}selbst
    | selbst~\w*zahl\w+|(?:nicht|ohne)~(?:\w+~){0,3}\w+rechnen|ohne~(?:\w+~){1,3}summe
    | außerhalb~de\w~\w*(?:preises|pakets?|summe)|nicht~(?:\w+~){0,2}(?:im|in~d\w\w|zu[mr]
      | ins)~\w*(?:preis|paket|summe|kalkulation)|(?:nur|erstmal|vorerst|mir
      | uns)~(?:\w+~){0,3}de[nr]~preis|preis~für~(?:d\w\w|eine?n?)~es|(?:was
      | wie~?viel)~(?:\w+~){0,7}(?:kosten|kostet(?!~(?:\w+~){3})|käme|zusätzlich)|in~klammern
    | unter~den~strich"""
    # It is undecided, or depends on something.
    r"""|evtl|eventu[ae]l\w*|vielleicht|gegebenenfalls|möglicherweise|unter~(?:umständen|vorbehalt)
    | mögliche[nrs]?|denkbar|liebäug\w+|add-?on|(?:wer|die)~(?:\w+~){0,3}(?:lust|interesse)
    | wer~(?:\w+~){0,2}(?:möchte|will|mag|traut)|für~(?:die|alle),~die|interessierte\w*
    | interessenten|bei~(?:interesse|bedarf)|je~nach(?!dem)|(?:falls|wenn|sofern
      | nachdem)~(?:\w+~){0,3}(?:\w*(?:budget|geld|kasse|preis)\w*|zeit)|ob~wir|un(?:sicher|klar
      | entschieden|schlüssig|eins|einig)|noch~(?:\w+~)?offen|hängt~(?:\w+~){1,4}ab|(?:überleg
      | berat)en~(?:wir~)?noch|noch~(?:überleg|berat)en|frei(?:stellen|gestellt)
    | wissen~(?:wir~)?noch~nicht|nur,?~(?:wenn|falls|bei)|nicht~(?:\w+~)?(?:sicher|entschieden
      | beschlossen|zwingend|fest|einig)|entscheide[nt]~(?:\w+~){0,3}(?:später|noch|erst|vor~ort)"""
)
NO_REFUSAL = words(
    r"""(?:nichts?|kein\w*|nie)~(?:\w+~){0,4}(?:fehlen|verpassen|entgehen|vergessen|verzichten
      | missen|streichen|gestrichen|weg\w*|(?:he)?raus\w*|ausfallen|auslassen|entfallen|schlecht
      | verkehrt)|(?:streich|verzicht|entf[aä]e?ll)\w+~(?:\w+~){0,5}(?:nicht|keinen~fall|keinesfalls
      | ungern)|ungern~(?:\w+~){0,4}(?:verzichten|streichen)|nicht~(?:nur|zu(?!~\w+en\b|~uns)|allzu
      | so|länger|später|früher|vor)|nicht~mehr~als|noch~(?:nie\w*|nicht|kein\w*)|(?:wenn|falls
      | ob)~(?:\w+~){0,4}nicht|von~selbst|selbst~(?:da|hin)zu|nicht~aus(?=\W*$)|nichts~(?:da)?gegen
    | kein~problem|ohne~(?:\w+~){1,6}(?:nicht|kein\w*)|kein\w*~(?:\w+~){1,2}ohne
    | (?<=uns~)nicht~nehmen"""
)
"""These look like a refusal and are none."""
DROPPED = words(
    r"""streich(?:en?|ts?|a)|gestrichen|weg(?:zu)?lass\w+|(?:he)?raus(?:nehmen|lassen|genommen)
    | canceln|einsparen|aus(?:zu)?schließen|überflüssig|löschen|storno|sausen|durchgefallen|knicken
    | verschon\w+|ersparen~sie|erübrig\w+|fort(?:zu)?lassen|(?<=uns~)weg(?=~mit)|leider~ausfallen
    | absehen|sehen~(?:\w+~){1,9}ab\W*$|lassen~wir~also\W*$|(?:weg|fort|(?:he)?raus)(?=\W*$|~nehmen
      | ~lassen|~und)|entf[aä]e?ll\w+|wegfall\w+|verzicht\w+|stornier\w+|absagen|abbestell\w+
    | entfern(?:en|t~werden)|abgelehnt|verworfen|abzusehen|abstand|(?:sie
      | ihr)~(?:\w+~){0,2}vergessen|aus~dem~(?:angebot|programm|plan)(?!~(?:des|vom|von))
    | wird~nichts|(?:f[aä]e?ll|lass|scheide)\w+~(?:\w+~){0,7}(?:flach|ausfallen|aus|sein
      | bleiben)(?=\W*$)|sparen~(?:wir|sie)|(?:uns|sich|euch)~(?:\w+~){0,4}(?:sparen|schenken)
    | schenken~wir~uns"""
)
UNWANTED = words(
    r"""(?:br[aä]e?uch[\w']+|benötig\w+|wollen|möchten?|wünschen|bitte|nehmen|machen|schaffen
      | doch)~(?:\w+~){0,5}(?:nicht|keine?[ns]?)(?=\W*$|~(?:mehr|noch\w*|wieder|ein\w*|an\w*|mit\W*$
      | dabei|machen|haben|da)\b)|nicht~(?:mehr~)?(?:nötig|notwendig|erforderlich|\w*wünscht
      | benötigt|gebraucht|in~?frage)|unnötig|(?:kein\w*|ohne)~(?:interesse|bedarf)|ni(?:chts|x)~für
    | (?:nein|nee|nö)(?=\W*$|~danke)|muss~(?:\w+~){0,2}nicht~sein|eigenregie|auf~eigene~faust
    | einmal~reicht|lieber~nicht|(?:organisier|buch|besorg|kümmer|mach|übern[ei]h?m|regel
      | reservier)\w*~(?:\w+~){0,7}selb(?:st|er)|(?:selbst|selber|anderweitig
      | privat)~(?:\w+~){0,2}(?:organisiert|gebucht|besorgt|reserviert)"""
)
DONE = words(
    r"""(?:kennen|hatten|waren)~(?:\w+~){0,5}(?:schon|bereits)|(?:schon
      | bereits)~(?:\w+~){0,3}(?:organisiert|gebucht|gekauft|besorgt|reserviert|gemacht|gesehen)
    | haben~wir~(?:schon|bereits)(?=\W*$)"""
)
SOMEONE = words(
    r"""herrn?|frau|mein\w*|einige|manche|jemand|einer|privat|nachbar\w*|immer|hoffentlich|zu~hause
    | daheim|\d+~(?:\w+~)?(?:personen|leute|von~uns)"""
)
"""It is not the group that decides here."""
NEGATED = words(
    r"""(?:gar)?nicht?s?|nix|nein|keinesfalls|keinen~fall|niemand\w*|k(?:ei|oi|oa)n[aes]?r?\W*$
    | keiner|ungern|selb(?:st|er)(?!~(?:\w+~)+und~)|sprengt|ausgeschlossen|tabu|dagegen\W*$
    | weniger\W*$|zu~(?!mittag|abend|fuß)(?:[a-z]+(?<!en)(?<![lr]n))(?=\W*$|~für)|zu~(?:teuer
      | anstrengend|weit|viel|lang|voll)"""
)
NEGATED_BEFORE = pattern(
    r"""\b(?:kein\w*|weder)~(?:.*~(?:oder|noch|und)~)?(?:\w+~){0,2}(?:\w+-)*$|\b(?:ohne
      | außer)~(?:\w+(?:~|-)){0,2}$"""
)
NEGATED_LIST = pattern(
    r"""(?:^|,~)(?:\w+~){0,3}(?:(?:nicht|kein\w*|streichen|entf[aä]e?ll\w+)\b[^,]*|raus|weg|nein
      | no-?go):"""
)
SWAP = words(r"(?:aus|ein)?tausch\w*|ersetz\w+")
SWAPPED_IN = pattern(r"\b(?:gegen|durch)~(?:\w+~){0,3}$")
REFERS_BACK = pattern(
    r"(?:aber~)?(?:d(?:ie|en|er|ies\w*|a\w*)(?!~(?:groß|klein|lang|kurz|ander))|bitte|beides?|noch)\b"
)
RELATIVE = pattern(  # „…, der sich auskennt“ has its verb last, „…, das kennen wir“ second
    r"""d(?:e[mnrs]|ie|as)~(?:(?:wir|sie|ihr|wo)\b
    | (?!\w+t~(?<!nicht~)|sind|\w+en~(?:wir|sie)\b|wa|kann|soll|muss).*[dnt]\W*$)"""
)
LIKEWISE = pattern(r"(?:ebenso|genauso)~(?:\w+\W){0,3}es.*|(?:\w+~)?es~(?:auch|ebenfalls)~nicht\W*")
INFINITIVE = pattern(r"(?<!da)(?<!hin)zu(?!sammen)~?\w{3,}n\W*$")
CONDITION = pattern(r"(?:wer|falls|wenn|sofern|für|als|bei)\b")
ADDED = words(
    r"""(?:da|hin)zu(?:nehmen|buchen|fügen|kommen)?|zusätzl\w*|(?:hin|r)ein(?:nehmen)?|ergänz\w+
    | nachtragen|(?<!nicht~)in~den~preis\W*$|auf(?:zu)?nehmen|aufgenommen|ein(?:zu)?(?:plan|rechn
      | bau)\w+|buchen|nehm\w*(?!.*~(?:ein|an)\W*$)|fest|verbindlich|mit~(?:auf|ein)\W*$|einbuchen
    | (?:uns|sich)~(?:\w+~){0,6}entschieden|ins~(?:programm|angebot)|beauftrag\w+|bestell\w+|fix
    | (?:ist|sind|wird)~(?:\w+~)?gebucht|reinrechnen|(?:leisten|gönnen)~(?:wir~)?uns|beschlossen
    | gesetzt|^ja~zu[mr]?|(?:plan|rechn|bau|setz|füg)\w+~.*~(?:ein|drauf|an)(?=\W*$)"""
)
WANTED = words(
    r"""möchten?|wollen|(?:hätte|würde|täte)n?~(?:\w+~){0,4}gerne?|lieber|stattdessen|dafür|wünschen
    | (?:an)?statt|anstelle|^sondern|ersatz|bitte~(?:für~alle~)?(?:noch|auch|doch|ein\w*)
    | an~(?:seine|ihre|dessen|deren)~stelle|machen~wir|wir~machen"""
)
ORDERED = words(
    r"""(?:könn\w+|würde\w|kann|lässt|ließe|geht|wäre)~.*(?:nehmen|ergänzen|streichen|weglassen
      | ein(?:planen|rechnen|bauen)|ausweisen|schieben|legen|tauschen|ersetzen|(?:da|hin)zubuchen
      | fügen)"""
)
"""An order in the form of a question."""
STAYS = words(
    r"""bleib\w+|(?:bei)?behalten|belassen|(?:drin|stehen|so)~?lassen|unverändert|weiterhin|freu\w+
    | nichts~(?:zu~)?ändern|keine~änderung\w*|lassen~(?:\w+~){0,6}(?:drin|stehen)|wie~(?:gehabt
      | geplant|angeboten|besprochen|bisher)"""
)
UNSETTLED = words(
    r"""falls|wenn(?!~(?:es~geht|möglich))|ob|sollten?~(?:es|wir|das)|wissen|frag\w+|überleg\w+
    | nächste[sn]~(?:jahr|mal)|andermal|später|wollten?|vorgeschlagen|melden?|info\w*|mitteilen
    | sagen|noch~(?:nichts?|kein\w*)|notfalls|sonst|andernfalls|bis~wann|entscheiden|kostet
    | wäre~es~nur|dass~wir~auf"""
)
MOVED = words(
    r"\w*schieb\w+|verschoben|\w*legen|\w*legt|vorziehen|lieber|statt|sondern|bitte|soll\w*|besser"
)


@lru_cache(maxsize=64)
def literal(text: str) -> str:
    """Without the turns of phrase in which a „nicht“ refuses nothing."""
    return NO_REFUSAL.sub("so", OPTION.sub("so", text))


@lru_cache(maxsize=64)
def refuses(text: str) -> bool:
    return any(DROPPED.search(part) or UNWANTED.search(part) for part in literal(text).split(", "))


# What starts the next thing on a day's list.
NEXT = pattern(
    r"""(?:danach|anschließend|dann|vorher|davor|hinterher|später|im~anschluss|außerdem|ferner
      | (?:\w+tag~?)?(?:abends?|(?:vor|nach)?mittags?)|(?:mon|diens|donners|frei|sams|sonn)tag
      | mittwoch|(?:am|zum)~(?:\w+en~)?(?:\w*tag|\w*abend|\w*morgen|abschluss))\b"""
)
