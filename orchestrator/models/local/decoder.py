"""Greedy decoding that runs the network only where the grammar leaves a choice."""

from collections.abc import Callable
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
        self._prefixes.keep(job.agent, prefix)
        return reply

    def _choose(self, job: Job, reply: list[int], prefix: Prefix) -> list[int]:
        """The best allowed token, after catching up on all that were forced; none if cancelled."""
        allowed = allowed_tokens(job.matcher)
        if len(allowed) <= 1:
            return allowed.tolist()
        tokens = job.prompt + reply
        prefix.rewind(tokens)
        while unseen := tokens[len(prefix.tokens) :][:_CHUNK]:
            if job.cancelled.is_set():
                return []
            self._progress(
                f"{job.agent} liest: {len(prefix.tokens)} von {len(job.prompt)} Token"
                if len(prefix.tokens) < len(job.prompt)
                else f"{job.agent} schreibt: {len(reply)} Token"
            )
            ids = torch.tensor([unseen], device=self._network.device)
            output = self._network(ids, cache=prefix.cache, use_cache=True, logits_to_keep=1)
            prefix.tokens += unseen
        return [int(allowed[output.logits[0, -1].cpu()[allowed].argmax()])]
