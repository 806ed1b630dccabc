"""What the process that `tests/forked.py` forks from imports, once for all."""

import gc
from importlib import import_module

gc.disable()
for name in (
    "alembic.command",
    "mcp.client.streamable_http",
    "nordlicht.cli",
    "nordlicht.lab.pages.extension",
    "nordlicht.lab.suppliers.app",
    "nordlicht.wiring",
    "orchestrator.api.app",
    "orchestrator.desk.worker",
    "orchestrator.web.app",
    "pytest",  # a fork imports its parent's main module
    "servers.lieferanten.server",
    "sqlalchemy.dialects.postgresql",
    "sqlalchemy.dialects.sqlite",
    "uvicorn",
):
    import_module(name)
gc.freeze()
gc.enable()
