"""The two ways to cut a section into chunks, the smallest pieces that are ranked."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from orchestrator.knowledge.sentences import Span, sentence_spans, trimmed
from servers.common.errors import InputError

# A short line that is no sentence, above a line that starts one.
_TITLE = re.compile(r"[\w§].{0,50}[\w?)][ \t]*\n[ \t]*[A-ZÄÖÜ(]")


@dataclass(frozen=True)
class Sentences:
    """Each sentence is a chunk, and a hit joins neighbours up to `size` characters."""

    size: int = 400

    def __post_init__(self) -> None:
        _check_size(self.size)

    def paragraphs(self, text: str) -> Iterator[list[Span]]:
        """Give the chunks in runs that belong together. No hit reaches from one into the next."""
        paragraph: list[Span] = []
        for sentence in sentence_spans(text):
            for span in self._fitted(text, *sentence):
                if paragraph and self._breaks(text, paragraph[0][0], paragraph[-1][1], span[0]):
                    yield paragraph
                    paragraph = []
                paragraph.append(span)
        if paragraph:
            yield paragraph

    def _breaks(self, text: str, start: int, end: int, following: int) -> bool:
        """A blank line ends a paragraph, but not after a title, a question or a list's lead-in.

        PDFs and some text files have no blank lines, so a title or sheer length ends one too.
        """
        line_ends = text.count("\n", end, following)
        titled = line_ends and _TITLE.match(text, following)
        if (line_ends > 1 or titled) and text[end - 1] in ".!":
            return True
        return end - start > self.size * (1 if line_ends else 4)

    def _fitted(self, text: str, start: int, end: int) -> Iterator[Span]:
        """Cut a sentence that is longer than a hit, after a line or a clause where possible."""
        while end - start > self.size:
            low, high = start + self.size // 4, start + self.size * 2 // 3
            cuts = (text.rfind(mark, low, high) + 1 for mark in ("\n", "; ", ", ", " "))
            cut = next(filter(None, cuts), high)
            yield trimmed(text, start, cut)
            start = cut
            while text[start].isspace():
                start += 1
        yield start, end


@dataclass(frozen=True)
class Characters:
    """The classroom baseline: `size` characters, cut at a space where possible."""

    size: int = 400
    overlap: int = 50

    def __post_init__(self) -> None:
        _check_size(self.size)
        if not 0 <= self.overlap < self.size / 2:
            raise InputError(
                "Die Überlappung muss mindestens 0 und kleiner als die halbe Größe sein."
            )

    def paragraphs(self, text: str) -> Iterator[list[Span]]:
        """Give each chunk as a run of its own, since the baseline knows no context."""
        start = end = 0
        while end < len(text):
            end = min(start + self.size, len(text))
            if (
                end < len(text)
                and (space := text.rfind(" ", start + (self.size + 1) // 2, end)) > 0
            ):
                end = space
            if text[start:end].strip():
                yield [trimmed(text, start, end)]
            start = end - self.overlap


Chunking = Sentences | Characters


def _check_size(size: int) -> None:
    if not 100 <= size <= 1200:
        raise InputError("Die Größe eines Abschnitts muss zwischen 100 und 1.200 Zeichen liegen.")
