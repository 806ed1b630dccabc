"""What the commands refuse before they start anything."""

import pytest
from typer.testing import CliRunner

from nordlicht.cli import app
from servers.common.errors import InputError


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("export RUN angebot.docx", ".pdf, .eml, .txt oder .xlsx"),
        ("export RUN anfrage.pdf --supplier bus", "Datei auf .eml"),
        ("confirm RUN bus --bis 15.01.2027 --preis 1.100", "mehrdeutig"),
        ("confirm RUN bus --bis 15.01.2027 --preis 1.100,00 --ez-zuschlag 9kr", "Kürzel"),
        ("confirm RUN bus --fest R1 --preis 5EUR --ez-zuschlag 9CZK", "dieselbe Währung"),
        ("confirm RUN bus --preis 900", "--preis und --bis"),
        ("export RUN liste.pdf --kind zimmerliste", "Datei auf .xlsx"),
        ("export RUN liste.zimmerliste", ".pdf, .eml, .txt oder .xlsx"),
        ("case mark CASE sent --variant B", "nur zu accepted"),
        ("revise RUN --variant A,anreise=12.06.2027", "B oder C"),
        ("revise RUN --variant B,unterkunft=", "fehlt der Wert"),
        ("revise RUN --variant B,bus=x --variant b,bus=y", "zweimal"),
        ("revise RUN --set kinder=4,40", "kinder: „40“"),
        ("revise RUN --set leute=3", "„leute“ gibt es hier nicht. Zur Wahl: ziel"),
        ("revise RUN --set anreise=31.06.2027", "anreise: „31.06.2027“"),
        ("revise RUN --set bus=vielleicht", "bus: „vielleicht“"),
        ("revise RUN --set empfaenger=niemand", "empfaenger: „niemand“"),
        ("revise RUN --set ort=", "--clear ort"),
        ("revise RUN --clear mehrbett", "„mehrbett“ gibt es hier nicht"),
        ("revise RUN --add tag=12.06.2027", "Vor den Feldern steht der Name"),
        ("revise RUN --add Kegeln,preis=80", "„preis“ gibt es hier nicht"),
        ("revise RUN --add Kegeln,betrag=80CZK", "kein Betrag in Euro"),
        ("revise RUN --edit programm", "ändert nichts"),
        ("revise RUN --edit bus,tag=12.06.2027,bis=13.06.2027", "entweder tag"),
        ("revise RUN --strike 2 --answer 2=Ja", "zweimal"),
        ("revise RUN --assign 2=", "fehlt der Wert"),
        ("revise RUN --answer zwei=Ja", "Anliegen: „zwei“"),
    ],
)
def test_a_bad_argument_is_named(command, cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        CliRunner().invoke(
            app, [*command.split(), "--state", str(tmp_path)], catch_exceptions=False
        )
