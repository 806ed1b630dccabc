"""Logs as one JSON object a line, each with the run that it belongs to."""

import json
import logging
from contextvars import ContextVar
from datetime import UTC, datetime
from typing import TextIO

run_id: ContextVar[str | None] = ContextVar("run_id", default=None)


class _Json(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "at": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": record.getMessage(),
            "run": run_id.get(),
            "exception": record.exc_info and self.formatException(record.exc_info),
        }
        return json.dumps({name: value for name, value in line.items() if value})


def log_to(stream: TextIO) -> None:
    """Libraries log only warnings: at lower levels they quote URLs, which may hold a secret."""
    handler = logging.StreamHandler(stream)
    handler.setFormatter(_Json())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    # DBOS adds a handler of its own unless it finds one.
    logging.getLogger("dbos").addHandler(handler)
    for package in ("nordlicht", "orchestrator", "servers"):
        logging.getLogger(package).setLevel(logging.INFO)
