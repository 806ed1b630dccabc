"""Documents, opened for searching."""

import re
from bisect import bisect
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from importlib.util import find_spec
from itertools import islice
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path

from orchestrator.knowledge.cache import Cache
from orchestrator.knowledge.chunking import Characters, Chunking, Sentences
from orchestrator.knowledge.embedding import MAX_TOKENS, Encoder, embed_cached, load_encoder
from orchestrator.knowledge.keywords import Keywords, build_keywords, terms
from orchestrator.knowledge.ranking import Bm25, Cosine, Hybrid, Meanings, Ranking
from orchestrator.knowledge.reader import Section, read_documents
from orchestrator.knowledge.sentences import Span
from servers.common.errors import InputError
from servers.common.text import normalise

MAX_QUESTION = 1000
MAX_HITS = 50
MAX_BASELINE_HITS = 4

# exp(score * _SHARPNESS) is in proportion to the chance that a chunk holds the answer.
_SHARPNESS = 43
_SMALL_AND_LARGE = np.log([100, 1300])  # chunks, in the indexes where the thresholds were fixed
# Every enquiry and all terms of travel hold these words, so they say nothing about a match.
_COMMONPLACE = re.compile(
    r"\b(?:angebot|anbieten|reise|fahrt|bus|hotel|zimmer|person|gruppe|preis|koste[nt]|frei|pro"
    r"|buchen|stellen|schicken|senden|nennen|sagen|empfehlen)(?:e?[ns]?)\b ?",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Hit:
    source: str
    """The file, with the headings above the passage or its page."""
    text: str
    """A verbatim passage."""
    score: float


@dataclass(frozen=True)
class _Paragraph:
    section: Section
    chunks: list[Span]


class Index:
    """The documents as they were when `open_index` read them. Threads may share it."""

    def __init__(
        self,
        paragraphs: Sequence[_Paragraph],
        chunking: Chunking,
        ranking: Ranking,
        notes: list[str],
    ) -> None:
        self.notes = notes
        """Remarks for the user, in German."""
        self._ranking = ranking
        self._max_hits = MAX_BASELINE_HITS if isinstance(chunking, Characters) else MAX_HITS
        self._chunks = [(p.section, *span) for p in paragraphs for span in p.chunks]
        # A passage that starts at chunk i can take in all chunks before _stops[i].
        stops: list[int] = []
        for paragraph in paragraphs:
            first, ends = len(stops), [end for _, end in paragraph.chunks]
            stops += (first + bisect(ends, start + chunking.size) for start, _ in paragraph.chunks)
        self._stops = np.array(stops)

    def search(self, question: str, k: int = 3) -> list[Hit]:
        """Give up to `k` passages, best first. A passage that matches in nothing is left out."""
        if not 1 <= k <= self._max_hits:
            raise InputError(f"Die Zahl der Treffer muss zwischen 1 und {self._max_hits} liegen.")
        return list(islice(self._hits(checked_question(question)), k))

    def may_answer(self, hits: Sequence[Hit]) -> bool:
        """Whether the hits of a search match well enough to ask a model for the answer in them."""
        needed = np.interp(np.log(len(self._chunks)), _SMALL_AND_LARGE, self._ranking.answers_from)
        return bool(hits and hits[0].score >= needed)

    def passage(self, question: str) -> Hit | None:
        """Give the passage that plausibly answers a customer's question, for a person to judge."""
        topic = _COMMONPLACE.sub("", normalise(question)[:MAX_QUESTION])
        hit = next(self._hits(topic), None) if terms(topic) else None
        return hit if hit and hit.score >= self._ranking.relevant_from else None

    def _hits(self, question: str) -> Iterator[Hit]:
        """Take the passage most likely to hold the answer, strike out its chunks, and repeat."""
        scores = self._ranking.scores(question)
        while (best := scores.max()) > 0:
            sums = np.concatenate(([0], np.exp((scores - best) * _SHARPNESS).cumsum()))
            chances = sums[self._stops] - sums[:-1]
            first = int(chances.argmax())
            fresh = first + np.flatnonzero(np.isfinite(scores[first : self._stops[first]]))
            scores[fresh] = -np.inf
            (section, start, _), (_, _, end) = self._chunks[fresh[0]], self._chunks[fresh[-1]]
            score = best + np.log(chances[first]) / _SHARPNESS
            yield Hit(section.source, section.text[start:end], float(score))


def open_index(
    docs: Path,
    *,
    cache: Path | None = None,
    chunking: Chunking = Sentences(),  # noqa: B008 (it is frozen)
    embed: bool = True,
    progress: Callable[[str], None] = lambda _: None,
) -> Index:
    """Index a file or folder as it is now. Only text that is new to the cache is embedded.

    `embed=False` ranks by BM25 alone, and never imports torch.
    """
    with closing(Cache(cache or user_cache_path("nordlicht"))) as store:
        sections, notes = read_documents(docs, store, progress)
        paragraphs = [
            _Paragraph(s, chunks) for s in sections for chunks in chunking.paragraphs(s.text)
        ]
        texts = [p.section.text[start:end] for p in paragraphs for start, end in p.chunks]
        sizes = np.array([len(paragraph.chunks) for paragraph in paragraphs])

        def keywords(level: str, texts: list[str]) -> Keywords:
            key, source = f"{level} {chunking} {docs.resolve()}", "\0".join(texts).encode()
            return Keywords(store.derived(key, source, lambda: build_keywords(texts)))

        def bm25() -> Bm25:
            progress("Sammle Stichwörter …")
            contexts = [
                f"{p.section.heading} {p.section.text[p.chunks[0][0] : p.chunks[-1][1]]}"
                for p in paragraphs
            ]
            paragraph_of = np.arange(len(sizes)).repeat(sizes)
            return Bm25(keywords("chunks", texts), keywords("paragraphs", contexts), paragraph_of)

        ranking: Ranking
        if encode := _encoder(notes, progress) if embed else None:
            embeddings = embed_cached(texts, encode, store, progress)
            if cut := embeddings["cut"].sum():
                notes.append(
                    f"Abschnitte mit mehr als {MAX_TOKENS} Token: {cut} von {len(texts)}. "
                    "Das Einbettungsmodell liest nur ihren Anfang."
                )
            meanings = Meanings(encode, embeddings["vector"], sizes.cumsum() - sizes)
            ranking = (
                Cosine(meanings) if isinstance(chunking, Characters) else Hybrid(bm25(), meanings)
            )
        else:
            ranking = bm25()
        if store.failure:
            notes.append(f"Der Zwischenspeicher {store.path} ist nicht nutzbar ({store.failure}).")
    return Index(paragraphs, chunking, ranking, notes)


def _encoder(notes: list[str], progress: Callable[[str], None]) -> Encoder | None:
    only = "Gesucht wird nur nach Stichwörtern (BM25)"
    if not (find_spec("torch") and find_spec("transformers")):
        notes.append(f'{only}. Für die Suche nach Bedeutung: pip install ".[local]"')
        return None
    progress("Lade das Einbettungsmodell …")
    try:
        return load_encoder()
    except OSError:
        notes.append(f"{only}, weil sich das Einbettungsmodell nicht herunterladen ließ.")
        return None


def checked_question(question: str) -> str:
    """Give the question in the form of the documents, or refuse a blank or overlong one."""
    question = normalise(question.encode(errors="replace").decode()).strip()
    if not question:
        raise InputError("Die Frage ist leer.")
    if len(question) > MAX_QUESTION:
        raise InputError(f"Die Frage ist länger als {MAX_QUESTION} Zeichen.")
    return question
