"""From a `--model` value and the environment to a model."""

import json
import os
from collections.abc import Callable
from importlib.util import find_spec

from orchestrator.harness.model import Model
from orchestrator.models.errors import NoLocalModel
from orchestrator.models.profiles import PROFILES, configured
from servers.common.errors import InputError

_OPENAI_URL = "https://api.openai.com/v1"


def load_model(
    spec: str, *, progress: Callable[[str], None] = lambda _: None, course: bool = False
) -> Model:
    """Load `local`, `local:HUB_ID_OR_FOLDER` or `openai:NAME`. This blocks.

    `progress` gets short status lines, later also from the thread that generates. With
    `course`, `local` prefers the model that the lessons were written for.
    """
    kind, _, name = spec.partition(":")
    if kind == "openai" and name:
        return _endpoint(name)
    if spec == "local" or (kind == "local" and name):
        if not all(map(find_spec, ("torch", "transformers", "llguidance"))):
            raise NoLocalModel(
                'Für lokale Modelle fehlen Pakete. pip install ".[local]" im Projektordner bringt '
                "sie, außer auf Intel-Macs und vor macOS 14: Dort gibt es PyTorch nicht."
            )
        progress("Lade PyTorch …")
        try:
            from orchestrator.models.local.loading import load_local
        except (ImportError, OSError) as error:  # on Windows, often for want of a DLL
            cause = " ".join(str(error).split())
            raise NoLocalModel(f"Die Pakete für lokale Modelle starten nicht ({cause}).") from error
        return load_local(name or None, progress, course=course)
    raise InputError(
        f"Unbekanntes Modell {spec!r}. Möglich sind local, local:HUB_ID_OR_FOLDER, "
        "openai:NAME und rules."
    )


def _endpoint(name: str) -> Model:
    from orchestrator.models.openai import CONTEXT_TOKENS, REPLY_SECONDS, OpenAIModel

    key = os.environ.get("OPENAI_API_KEY", "").strip()
    url = os.environ.get("OPENAI_BASE_URL", "").strip()
    if not url and not key:
        raise InputError(
            f"Für openai:{name} fehlt OPENAI_BASE_URL (für OpenAI selbst genügt OPENAI_API_KEY)."
        )
    try:
        options = {**json.loads(os.environ.get("NORDLICHT_OPENAI_OPTIONS") or "{}")}
    except (ValueError, TypeError):
        raise InputError("NORDLICHT_OPENAI_OPTIONS muss ein JSON-Objekt sein.") from None
    return OpenAIModel(
        name,
        url or _OPENAI_URL,
        key,
        deadline=_whole("NORDLICHT_REPLY_SECONDS") or REPLY_SECONDS,
        context_tokens=_whole("NORDLICHT_CONTEXT_TOKENS") or CONTEXT_TOKENS,
        reply_tokens=_whole("NORDLICHT_REPLY_TOKENS"),
        options=options,
        profile=configured(PROFILES["writer"]),
    )


def _whole(variable: str) -> int | None:
    if not (value := os.environ.get(variable, "").strip()):
        return None
    if not (value.isdecimal() and len(value) < 10 and int(value)):
        raise InputError(f"{variable} muss eine ganze Zahl von 1 bis 999999999 sein.")
    return int(value)
