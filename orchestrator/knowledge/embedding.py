"""Texts as vectors of their meaning. Only loading the model imports torch."""

import functools
import threading
from collections.abc import Callable, Sequence
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from orchestrator.knowledge.cache import Cache

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
REVISION = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
MAX_TOKENS = 128

EMBEDDING = np.dtype([("vector", "<f4", 384), ("cut", "?")])
"""A unit vector, and whether the text was longer than the model reads."""

_BATCH = 32


class Encoder(Protocol):
    def __call__(self, texts: Sequence[str], /) -> NDArray[np.void]:
        """Give one `EMBEDDING` for each text."""


@functools.cache
def load_encoder() -> Encoder:
    """Load the model, once for the process. An `OSError` means that it could not be fetched."""
    import torch
    from transformers import AutoModel, AutoTokenizer
    from transformers.utils import logging

    logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    logging.disable_progress_bar()  # type: ignore[no-untyped-call]

    def load(offline: bool) -> Encoder:
        where: dict[str, Any] = {"revision": REVISION, "local_files_only": offline}
        tokenizer = AutoTokenizer.from_pretrained(MODEL, **where)
        network = AutoModel.from_pretrained(MODEL, use_safetensors=True, **where)
        # The tokenizer keeps its padding settings as state, which threads would trip over.
        lock = threading.Lock()

        def encode(texts: Sequence[str]) -> NDArray[np.void]:
            with lock, torch.inference_mode():
                batch = tokenizer(
                    list(texts),
                    padding=True,
                    truncation=True,
                    max_length=MAX_TOKENS,
                    return_tensors="pt",
                )
                states = network(**batch).last_hidden_state * batch["attention_mask"][..., None]
                embeddings = np.empty(len(texts), EMBEDDING)
                embeddings["vector"] = torch.nn.functional.normalize(states.sum(1)).numpy()
                embeddings["cut"] = [bool(encoding.overflowing) for encoding in batch.encodings]
            return embeddings

        return encode

    try:
        return load(offline=True)
    except OSError:
        return load(offline=False)


def embed_cached(
    texts: Sequence[str], encode: Encoder, cache: Cache, progress: Callable[[str], None]
) -> NDArray[np.void]:
    """Embed the texts that the cache lacks. Each batch is stored, so an interrupt loses little."""
    known = {text: value for text in set(texts) if (value := cache.get(REVISION + text))}
    # Texts of like length share a batch, so little time goes into padding.
    missing = sorted(set(texts) - known.keys(), key=lambda text: (len(text), text))
    for start in range(0, len(missing), _BATCH):
        progress(f"Berechne Einbettungen: {start} von {len(missing)} …")
        batch = missing[start : start + _BATCH]
        known.update(zip(batch, (row.tobytes() for row in encode(batch)), strict=True))
        cache.put((REVISION + text, known[text]) for text in batch)
    return np.frombuffer(b"".join(known[text] for text in texts), EMBEDDING)
