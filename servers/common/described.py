"""The docstring under a field, as its description in the JSON schema."""

import ast
import inspect
import sys
from functools import cache
from itertools import pairwise
from typing import Any

from pydantic import BaseModel


def describe(schema: dict[str, Any], model: type[BaseModel]) -> None:
    """For `json_schema_extra`, which runs only when someone asks for a schema.

    Pydantic's `use_attribute_docstrings` searches all loaded modules for each class as it is
    defined, which costs every process a tenth of its start.
    """
    for name, field in schema["properties"].items():
        owner = next((cls for cls in model.__mro__ if name in inspect.get_annotations(cls)), None)
        if owner and (text := _docstrings(owner.__module__).get((owner.__name__, name))):
            field.setdefault("description", text)


@cache
def _docstrings(module: str) -> dict[tuple[str, str], str]:
    try:
        source = inspect.getsource(sys.modules[module])
    except (OSError, TypeError):  # typed at the prompt
        return {}
    found = {}
    for node in (each for each in ast.parse(source).body if isinstance(each, ast.ClassDef)):
        for pair in pairwise(node.body):
            match pair:
                case ast.AnnAssign(ast.Name(name)), ast.Expr(ast.Constant(str(text))):
                    found[node.name, name] = inspect.cleandoc(text)
    return found
