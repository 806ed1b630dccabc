from pydantic import Field

from servers.common.wire import Wire


class Haus(Wire):
    name: str
    """What the house calls itself.

    Never translated.
    """
    ort: str
    """Where it stands."""
    betten: int = Field(description="Said in the field.")
    """Said below it."""
    sterne: int


class Herberge(Haus):
    ort: str = "Prora"
    leitung: str
    """Who runs it."""


def test_a_schema_describes_each_field_by_the_docstring_where_it_was_last_declared():
    fields = Herberge.model_json_schema()["properties"]

    assert {name: field.get("description") for name, field in fields.items()} == {
        "name": "What the house calls itself.\n\nNever translated.",
        "ort": None,
        "betten": "Said in the field.",
        "sterne": None,
        "leitung": "Who runs it.",
    }
