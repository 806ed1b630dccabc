"""From a `[[lieferanten]]` table to its adapter.

`typ` names a module of this package that has a function `configure(table, clock)`.
"""

import importlib
import pkgutil
from collections.abc import Mapping
from typing import Any

from pydantic import ValidationError

from servers import lieferanten
from servers.common.clock import Clock, now
from servers.common.errors import InputError
from servers.common.wire import explain
from servers.lieferanten.adapter import Adapter


def from_config(table: Mapping[str, Any], clock: Clock = now) -> Adapter:
    typ, who = table.get("typ", ""), f"Lieferant „{table.get('name', '?')}“"
    known = [module.name for module in pkgutil.iter_modules(lieferanten.__path__)]
    module = importlib.import_module(f"{lieferanten.__name__}.{typ}") if typ in known else None
    if module is None or not hasattr(module, "configure"):
        raise InputError(f"{who}: Den Typ „{typ}“ gibt es nicht.")
    try:
        adapter: Adapter = module.configure(table, clock)
    except ValidationError as error:
        raise InputError(f"{who}: {explain(error)}") from None
    return adapter
