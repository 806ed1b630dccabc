"""BM25 over pieces of words, so that „stornieren“ finds „Stornokosten“."""

import io
import logging
import re
from collections.abc import Sequence
from functools import lru_cache

import bm25s
import numpy as np
import Stemmer
from numpy.typing import NDArray

# bm25s turns its own debug messages on.
logging.getLogger("bm25s").setLevel(logging.WARNING)

_PIECE = 4
# „abzugeben“ is „abgeben“, which the stemmer does not know.
_INFIX = re.compile(r"^(ab|an|auf|aus|bei|ein|mit|nach|teil|um|vor|zu|zurück)zu(?=\w{2,}[elr]n$)")
_STOPWORDS = {
    *bm25s.stopwords.STOPWORDS_GERMAN,
    # The list is made for documents. These words carry as little in a question.
    *re.findall(
        r"\w+",
        """wann wer wen wem wessen warum wieso woher wohin wieviel viele hoch lange gibt gab geht
        wurde wurden darf dürfen müssen sollen sollten könnten möchte möchten wäre wären hätten
        bitte eigentlich eventuell vielleicht schon überhaupt möglich""",
    ),
}


def terms(text: str) -> list[str]:
    """Split the stem of each word into overlapping pieces of four characters."""
    return [piece for word in re.findall(r"\w+", text.lower()) for piece in _pieces(word)]


@lru_cache(maxsize=100_000)
def _pieces(word: str) -> tuple[str, ...]:
    if word in _STOPWORDS:
        return ()
    word = _INFIX.sub(r"\1", word)
    # A stemmer must not be shared between threads, and making one is cheap.
    stem = f" {Stemmer.Stemmer('german', 0).stemWord(word)} "
    return tuple(stem[at : at + _PIECE] for at in range(max(1, len(stem) - _PIECE + 1)))


def build_keywords(texts: Sequence[str]) -> bytes:
    """Index the texts, in the form that `Keywords` reads."""
    bm25 = bm25s.BM25()
    # bm25s fails on a corpus without terms, and no question holds a blank.
    bm25.index(
        [terms(text) or [" "] for text in texts], create_empty_token=False, show_progress=False
    )
    stored = io.BytesIO()
    np.savez(stored, terms=sorted(bm25.vocab_dict, key=bm25.vocab_dict.get), **bm25.scores)
    return stored.getvalue()


class Keywords:
    def __init__(self, stored: bytes) -> None:
        arrays = np.load(io.BytesIO(stored))
        self._columns = {term: column for column, term in enumerate(arrays["terms"].tolist())}
        self._weights, self._rows, self._starts = (
            arrays["data"],
            arrays["indices"],
            arrays["indptr"],
        )
        self._count = int(arrays["num_docs"])

    def scores(self, question: str) -> NDArray[np.float64]:
        """Give each text's BM25 score as a share of the most that this question can score.

        A word that no text has still raises that maximum. So, unlike plain BM25, the share says
        how much of the question was found, and means the same for one page as for a library.
        """
        scores, maximum = np.zeros(self._count), 0.0
        for term in terms(question):
            column = self._columns.get(term)
            start, end = (0, 0) if column is None else self._starts[column : column + 2]
            scores[self._rows[start:end]] += self._weights[start:end]
            maximum += np.log((self._count + 1) / (end - start + 0.5))
        return scores / (maximum or 1)
