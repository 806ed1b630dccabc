"""Greedy decoding that runs the network only where there is a choice."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from threading import Event

import torch
from llguidance import LLMatcher
from transformers import PreTrainedModel

from orchestrator.models.local.cache import Prefix, Prefixes
from servers.common.errors import InputError

MAX_NEW_TOKENS = 1024
_CHUNK = 192  # Tokens in one pass: enough to keep the cores busy, few enough to stop promptly.


@dataclass(frozen=True)
class Job:
    agent: str
    prompt: list[int]
    matcher: LLMatcher
    cancelled: Event


@dataclass(frozen=True)
class Question:
    agent: str
    prompt: list[int]
    options: Sequence[list[int]]
    """Each ends with the same token, which stands nowhere else in it."""
    status: str
    cancelled: Event
    topic: str
    """The part of the prompt that will come again with other questions, such as a catalogue."""


class Overflow(ArithmeticError):
    """The network gave NaN or infinity."""

    def __init__(self, dtype: torch.dtype) -> None:
        wider = "bfloat16" if dtype == torch.float16 else "float32"
        remedy = f"NORDLICHT_DTYPE={wider} kann helfen."
        super().__init__(
            "Das lokale Modell liefert ungültige Zahlen (NaN). "
            + ("Seine Gewichte sind wohl beschädigt." if dtype == torch.float32 else remedy)
        )


def allowed_tokens(matcher: LLMatcher) -> torch.Tensor:
    bias = torch.frombuffer(bytearray(matcher.compute_logit_bias()), dtype=torch.uint8)
    return bias.nonzero().flatten()


class Decoder:
    def __init__(self, network: PreTrainedModel, progress: Callable[[str], None]) -> None:
        # A recurrent layer's state cannot be wound back to a prefix.
        kinds = set(getattr(network.config, "layer_types", None) or ())
        if other := kinds - {"full_attention", "sliding_attention"}:
            raise InputError(f"Schichten vom Typ {min(other)} werden nicht unterstützt.")
        self._network = network
        self._progress = progress
        self._prefixes = Prefixes()

    @torch.inference_mode()
    def try_out(self, tokens: list[int]) -> None:
        """One pass, so that a device or a number format that cannot do it fails at the start."""
        self._logits(tokens, Prefix(), "Probelauf", Event())

    @torch.inference_mode()
    def __call__(self, job: Job) -> list[int]:
        """The reply's tokens, all consumed by the job's matcher."""
        prefix = self._prefixes.take(job.agent)
        reply: list[int] = []
        while not job.matcher.is_stopped() and len(reply) < MAX_NEW_TOKENS:
            tokens = job.matcher.compute_ff_tokens() or self._choose(job, reply, prefix)
            if not tokens:
                break
            job.matcher.consume_tokens(tokens)
            reply += tokens
        self._prefixes.keep(prefix, job.agent)
        return reply

    def _choose(self, job: Job, reply: list[int], prefix: Prefix) -> list[int]:
        """The best allowed token, after catching up on all that were forced; none if cancelled."""
        allowed = allowed_tokens(job.matcher)
        if len(allowed) <= 1:
            return allowed.tolist()
        status = f"{job.agent} schreibt: {len(reply)} Token" if reply else f"{job.agent} liest"
        logits = self._logits(job.prompt + reply, prefix, status, job.cancelled)
        return [] if logits is None else [int(allowed[logits[allowed].argmax()])]

    @torch.inference_mode()
    def score(self, question: Question) -> tuple[int, float]:
        """The best option, and its probability among all. It costs a pass wherever they part."""
        speaker = f"{question.agent}?"  # the agent's rounds with tools start with other words
        prefix, options = self._prefixes.take(speaker, question.topic), question.options
        left, depth, confidence = list(range(len(options))), 0, 1.0
        while len(left) > 1 and depth < len(options[left[0]]):
            if len(branches := sorted({options[each][depth] for each in left})) > 1:
                tokens = question.prompt + options[left[0]][:depth]
                logits = self._logits(tokens, prefix, question.status, question.cancelled)
                if logits is None:
                    break
                best = logits[branches].softmax(0).max(0)
                confidence *= float(best.values)
                left = [each for each in left if options[each][depth] == branches[best.indices]]
            depth += 1
        self._prefixes.keep(prefix, speaker, question.topic)
        return left[0], confidence

    def _logits(
        self, tokens: list[int], prefix: Prefix, status: str, cancelled: Event
    ) -> torch.Tensor | None:
        """For the token after these. None if cancelled."""
        prefix.rewind(tokens)
        while unseen := tokens[len(prefix.tokens) :][:_CHUNK]:
            if cancelled.is_set():
                return None
            long = len(unseen) == _CHUNK
            self._progress(
                f"{status}: {len(prefix.tokens)} von {len(tokens)} Token" if long else status
            )
            ids = torch.tensor([unseen], device=self._network.device)
            output = self._network(ids, cache=prefix.cache, use_cache=True, logits_to_keep=1)
            prefix.tokens += unseen
        logits: torch.Tensor = output.logits[0, -1].float().cpu()
        if not logits.max().isfinite():  # `argmax` would take a NaN for the best of all
            raise Overflow(self._network.dtype)
        return logits
