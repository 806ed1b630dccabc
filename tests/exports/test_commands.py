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
        ("confirm RUN bus --bis 15.01.2027 --preis 1.100,00 --ez-zuschlag 9CZK", "nur die Zahl"),
    ],
)
def test_a_bad_argument_is_named(command, cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        CliRunner().invoke(
            app, [*command.split(), "--state", str(tmp_path)], catch_exceptions=False
        )
