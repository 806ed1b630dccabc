"""From a `--model` value and the environment to a model."""

import json
import os
from collections.abc import Callable
from importlib.util import find_spec

from orchestrator.harness.model import Model
from orchestrator.models.openai import CONTEXT_TOKENS, OpenAIModel
from servers.common.errors import InputError

_OPENAI_URL = "https://api.openai.com/v1"


def load_model(spec: str, *, progress: Callable[[str], None] = lambda _: None) -> Model:
    """Load `local`, `local:HUB_ID_OR_FOLDER` or `openai:NAME`. This blocks.

    `progress` gets short status lines, later also from the thread that generates.
    """
    kind, _, name = spec.partition(":")
    if kind == "openai" and name:
        return _endpoint(name)
    if spec == "local" or (kind == "local" and name):
        if not all(map(find_spec, ("torch", "transformers", "llguidance"))):
            raise InputError(
                'Für lokale Modelle fehlen Pakete. Bitte im Projektordner pip install ".[local]" '
                "ausführen oder --model rules wählen."
            )
        progress("Lade PyTorch …")
        from orchestrator.models.local.loading import load_local

        return load_local(name or None, progress)
    raise InputError(
        f"Unbekanntes Modell {spec!r}. Möglich sind local, local:HUB_ID_OR_FOLDER, "
        "openai:NAME und rules."
    )


def _endpoint(name: str) -> OpenAIModel:
    key = os.environ.get("OPENAI_API_KEY", "").strip()
    url = os.environ.get("OPENAI_BASE_URL", "").strip()
    if not url and not key:
        raise InputError(
            f"Für openai:{name} fehlt OPENAI_BASE_URL (für OpenAI selbst genügt OPENAI_API_KEY)."
        )
    context = os.environ.get("NORDLICHT_CONTEXT_TOKENS") or str(CONTEXT_TOKENS)
    if not context.isdecimal():
        raise InputError("NORDLICHT_CONTEXT_TOKENS muss eine ganze Zahl sein.")
    try:
        options = {**json.loads(os.environ.get("NORDLICHT_OPENAI_OPTIONS") or "{}")}
    except (ValueError, TypeError):
        raise InputError("NORDLICHT_OPENAI_OPTIONS muss ein JSON-Objekt sein.") from None
    return OpenAIModel(name, url or _OPENAI_URL, key, context_tokens=int(context), options=options)
