"""Writing a file that holds secrets, so that nobody ever sees it half written."""

import json
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def private_file(folder: Path, content: object) -> Iterator[Path]:
    """A complete JSON file that only its owner can read, to be moved or linked into place."""
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", dir=folder, delete=False) as file:
        json.dump(content, file, indent=2)
    try:
        yield Path(file.name)
    finally:
        Path(file.name).unlink(missing_ok=True)
