"""The state folder: one operator's configuration, secrets, databases and logs."""

import json
import os
import secrets
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from servers.common.errors import InputError

CONFIG = "nordlicht.toml"


@dataclass(frozen=True, repr=False)
class Secrets:
    token: str
    """The admin token named `lab`. It also opens the lab suppliers' `/lab` routes."""
    mcp_token: str
    approval_key: str
    """Signs approvals. Unlike the MCP token, no client of the servers has it."""
    supplier_token: str


def load_secrets(state: Path) -> Secrets:
    """Made at first start. Of several processes that start at once, the first one's count."""
    path = state / "secrets.json"
    try:
        state.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not path.exists():
            fresh = {name: secrets.token_hex(24) for name in Secrets.__annotations__}
            with private_file(state, fresh) as draft, suppress(FileExistsError):
                os.link(draft, path)
        return Secrets(**json.loads(path.read_text("utf-8")))
    except OSError as error:
        raise InputError(f"Der Ordner „{state}“ ist nicht nutzbar: {error.strerror}.") from None
    except (ValueError, TypeError):
        raise InputError(
            f"„{path}“ ist beschädigt. Ohne die Datei entstehen neue Geheimnisse."
        ) from None


@contextmanager
def private_file(folder: Path, content: object) -> Iterator[Path]:
    """A complete JSON file that only its owner can read.

    The caller moves or links it into place, so that nobody ever sees it half written.
    """
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", dir=folder, delete=False) as file:
        json.dump(content, file, indent=2)
    try:
        yield Path(file.name)
    finally:
        Path(file.name).unlink(missing_ok=True)
