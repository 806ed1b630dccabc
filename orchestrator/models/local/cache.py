"""Keys and values that outlive a request, so that a known prefix is not computed again."""

from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any

import torch
from transformers.cache_utils import Cache, DynamicLayer

_MAX_BYTES = 1_200_000_000
_HEADROOM = 256


class _Layer(DynamicLayer):  # type: ignore[no-untyped-call]
    """Appends in place, where `DynamicLayer` copies the whole history for every token."""

    _buffer: torch.Tensor | None = None

    @property
    def nbytes(self) -> int:
        return 0 if self._buffer is None else self._buffer.nbytes

    def update(
        self, key_states: torch.Tensor, value_states: torch.Tensor, *args: Any, **kwargs: Any
    ) -> tuple[torch.Tensor, torch.Tensor]:
        start = self.get_seq_length()
        batch, heads, added, width = key_states.shape
        end = start + added
        if self._buffer is None or self._buffer.shape[-2] < end:
            grown = key_states.new_empty(2, batch, heads, end + _HEADROOM, width)
            if self._buffer is not None:
                grown[..., :start, :] = self._buffer[..., :start, :]
            self._buffer, self.is_initialized = grown, True
        self._buffer[0, ..., start:end, :] = key_states
        self._buffer[1, ..., start:end, :] = value_states
        self.keys, self.values = self._buffer[..., :end, :]
        return self.keys, self.values


@dataclass
class Prefix:
    """The tokens that a network has seen, with their keys and values."""

    tokens: list[int] = field(default_factory=list)
    cache: Cache = field(default_factory=lambda: Cache(layer_class_to_replicate=_Layer))

    @property
    def nbytes(self) -> int:
        return sum(layer.nbytes for layer in self.cache.layers if isinstance(layer, _Layer))

    def rewind(self, tokens: list[int]) -> None:
        """Keep what `tokens` start with, short of their last one, whose logits are needed."""
        shared = 0
        for ours, theirs in zip(self.tokens, tokens[:-1], strict=False):
            if ours != theirs:
                break
            shared += 1
        self.cache.crop(shared - len(self.tokens))
        del self.tokens[shared:]


class Prefixes:
    """One prefix for each speaker and topic, so that taking turns costs nothing."""

    def __init__(self) -> None:
        self._kept: dict[tuple[str, str], Prefix] = {}

    def take(self, speaker: str, topic: str = "") -> Prefix:
        """It is out until `keep`, so a pass that failed halfway leaves nothing behind.

        A new topic starts from a copy of the speaker's last, since both begin alike.
        """
        alike = (each for (who, _), each in reversed(self._kept.items()) if who == speaker)
        prefix = self._kept.pop((speaker, topic), None) or deepcopy(next(alike, Prefix()))
        while sum(other.nbytes for other in self._kept.values()) > _MAX_BYTES:
            del self._kept[next(iter(self._kept))]
        return prefix

    def keep(self, prefix: Prefix, speaker: str, topic: str = "") -> None:
        self._kept[speaker, topic] = prefix
