from pathlib import Path

import numpy as np
import pytest

from nordlicht import lab
from orchestrator.knowledge import index
from orchestrator.knowledge.embedding import EMBEDDING

TERMS = Path(lab.__file__).parent / "samples" / "reisebedingungen.md"
COURSE = """# Kurs

## Termine

Die Folien für den Demo Day sind bis zum 14.03.2027 um 23:59 abzugeben. Der Demo Day ist am
15.03.2027. Die Anmeldung zur Prüfung endet am 12.02.2027.

## Vortrag

Ein Vortrag dauert zehn Minuten. Eine Gruppe hat zwei Mitglieder.

## Sprechstunde

Die Sprechstunde ist mittwochs von 14 bis 15 Uhr im Labor Blau.
"""


@pytest.fixture(autouse=True)
def private_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(index, "user_cache_path", lambda _: tmp_path / "cache")


@pytest.fixture
def docs(tmp_path):
    folder = tmp_path / "docs"
    folder.mkdir()
    (folder / "kurs.md").write_text(COURSE, "utf-8")
    return folder


@pytest.fixture
def embedded(monkeypatch):
    """Puts letter counts in the embedding model's place, and lists each text that it is given."""
    seen = []

    def encode(texts):
        seen.extend(texts)
        embeddings = np.zeros(len(texts), EMBEDDING)
        for row, text in enumerate(texts):
            counts = np.bincount([ord(letter) % 384 for letter in text], minlength=384)
            embeddings[row] = counts / np.linalg.norm(counts), False
        return embeddings

    monkeypatch.setattr(index, "find_spec", lambda _: True)
    monkeypatch.setattr(index, "load_encoder", lambda: encode)
    return seen
