"""Whether the group wants a house from us. Most enquiries do not say, and do."""

from orchestrator.intake.reader.finding import Found
from orchestrator.intake.reader.sentences import Part, find
from orchestrator.intake.reader.spelling import words

_HOUSE = r"(?:hotels?|unterkue?nfte?|unterbringung|quartiere?|übernachtung|nächte)"
_NO_HOUSE = words(
    rf"""(?:nur|lediglich|ausschließlich|einzig|bloß)~(?:(?:noch|einen|den|die|ums?|reinen?)~)+
        (?:\w*bus|busfahrt|\w*transfer|beförderung)(?!~(?:mit~(?:wc|toil)|fehl|nicht))
    | (?:nur|reine[rn]?)~(?:bus(?:anmietung|fahrt|transfer)?)(?=\W*$|[,:]|~mit~fahrer)
    | (?:keine?|ohne)~(?:hotel|unterkunft|quartier)(?=\W*$|[,;]|~(?:anbieten|nötig|und|mehr|von|-))
    | {_HOUSE}:?~(?:(?:haben|wir|ist|sind|schon|bereits|uns|wird|dort|vor~ort|bitte|doch|jetzt|nun
            | brauchen|benötigen|kümmern|buchen|organisieren|können|sie|ich|habe|also)~)*
        (?: selbst|selber|privat|vorhanden|gesorgt|nein|streichen|(?:he)?raus\w*|entfällt
          | nicht(?=\W*$|[,;]|~(?:nötig|benötigt|mehr|erforderlich))
          | (?:schon|bereits)(?:~(?:gebucht|organisiert|reserviert)|(?=\W*$|[,;])) )
    | (?:schlafen|übernachten|wohnen|untergebracht)~(?:\w+~){{0,3}}(?:privat|gastfamilien|turnhalle)
    """
)
_A_HOUSE = words(
    rf"""(?:doch|auch|zusätzlich|noch)~(?:\w+~){{0,3}}(?<!kein~)(?<!keine~){_HOUSE}
    | (?:brauchen|benötigen|suchen|bitte)~(?:\w+~){{0,3}}eine?~{_HOUSE}"""
)


def read_unterkunft(part: Part, bisher: bool | None) -> Found[bool] | None:
    """True only where it undoes a False."""
    wanted = bisher is False
    hits = (hit for _, hit in find(_A_HOUSE if wanted else _NO_HOUSE, part) if not hit.past)
    return next((Found(wanted, (hit,)) for hit in hits if not hit.sentence.signature), None)
