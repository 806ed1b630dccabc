"""How well each chunk matches a question.

Each ranking says what its scores are worth. `relevant_from` is enough to show a passage to a
person. `answers_from` is enough to answer from it, in a small index and in a large one, where
more chunks match by chance.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from orchestrator.knowledge.embedding import Encoder
from orchestrator.knowledge.keywords import Keywords


class Meanings:
    """Cosines between a question and the chunks, and between it and their paragraphs."""

    def __init__(
        self, encode: Encoder, vectors: NDArray[np.float32], firsts: NDArray[np.intp]
    ) -> None:
        self._encode, self._vectors, self._firsts = encode, np.ascontiguousarray(vectors), firsts
        # A paragraph's vector is the mean of its chunks', so only its length needs storing.
        self._lengths = np.linalg.norm(np.add.reduceat(self._vectors, firsts), axis=1)

    def scores(self, question: str) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        cosines = self._vectors @ self._encode([question])["vector"][0]
        return cosines, np.add.reduceat(cosines, self._firsts) / self._lengths


@dataclass(frozen=True)
class Cosine:
    """The classroom baseline, which leaves it to the model to refuse."""

    meanings: Meanings
    relevant_from = 0.0
    answers_from = (0.0, 0.0)

    def scores(self, question: str) -> NDArray[np.float64]:
        return self.meanings.scores(question)[0].astype(np.float64)


@dataclass(frozen=True)
class Bm25:
    """A sentence such as „Er schrieb sie 1523.“ is found by its paragraph, which counts most."""

    chunks: Keywords
    paragraphs: Keywords
    paragraph_of: NDArray[np.intp]
    relevant_from = 0.16
    answers_from = (0.16, 0.26)

    def scores(self, question: str) -> NDArray[np.float64]:
        context = self.paragraphs.scores(question)[self.paragraph_of]
        return 0.35 * self.chunks.scores(question) + 0.65 * context


@dataclass(frozen=True)
class Hybrid:
    """The weights are fitted on half of the benchmark's articles, and rounded."""

    bm25: Bm25
    meanings: Meanings
    relevant_from = 0.2
    answers_from = (0.25, 0.35)

    def scores(self, question: str) -> NDArray[np.float64]:
        chunks, paragraphs = self.meanings.scores(question)
        meaning = 0.35 * chunks + 0.65 * paragraphs[self.bm25.paragraph_of]
        return 0.6 * self.bm25.scores(question) + 0.4 * meaning


Ranking = Cosine | Bm25 | Hybrid
