"""The local model in the model's seat."""

import asyncio
import json
import logging
import re
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from threading import Event

from llguidance import LLMatcher
from llguidance.hf import from_tokenizer
from transformers import PreTrainedConfig, PreTrainedTokenizerFast

from orchestrator.harness.errors import Failure, invalid
from orchestrator.harness.model import Reply, Request, ToolCall
from orchestrator.models.local.decoder import MAX_NEW_TOKENS, Job, Overflow, Question
from orchestrator.models.local.grammar import grammar_for, to_json
from orchestrator.models.local.prompt import questions_in, turns_for
from orchestrator.models.profiles import PROFILES, Profile
from servers.common.errors import ErrorClass

_MAX_PROMPT_TOKENS = 4096  # More would take minutes and gigabytes on a laptop.
_log = logging.getLogger(__name__)


class LocalModel:
    """Answers one request at a time, in a thread of its own."""

    def __init__(
        self,
        label: str,
        config: PreTrainedConfig,
        tokenizer: PreTrainedTokenizerFast,
        decode: Callable[[Job], list[int]],
        score: Callable[[Question], tuple[int, float]] | None = None,
        profile: Profile = PROFILES["minimal"],
    ) -> None:
        """Without `score`, the answers to questions are written like any other."""
        self.label, self.profile, self.capable = label, profile, profile.writes
        self._score = score
        self._tokenizer = tokenizer
        self._decode = decode
        self._vocabulary = from_tokenizer(tokenizer, config.get_text_config().vocab_size)
        context = getattr(config, "max_position_embeddings", _MAX_PROMPT_TOKENS)
        self._max_prompt = min(_MAX_PROMPT_TOKENS, max(context - MAX_NEW_TOKENS, context // 2))
        special = [t.content for t in tokenizer.added_tokens_decoder.values() if t.special]
        self._special = re.compile("|".join(map(re.escape, special)))
        self._thread = ThreadPoolExecutor(max_workers=1, thread_name_prefix="model")

    async def complete(self, request: Request) -> Reply | Failure:
        cancelled = Event()
        try:
            return await asyncio.wrap_future(self._thread.submit(self._answer, request, cancelled))
        except Overflow as error:
            return Failure(ErrorClass.PERMANENT, str(error))
        except (RuntimeError, MemoryError):
            _log.debug("The local model failed", exc_info=True)
            reason = "Das lokale Modell ist ausgefallen, vermutlich fehlt Arbeitsspeicher."
            return Failure(ErrorClass.TRANSIENT, reason)
        finally:
            cancelled.set()

    def _answer(self, request: Request, cancelled: Event) -> Reply | Failure:
        questions = questions_in(request) if self._score else {}
        prompts = [self._prompt(request, question) for question, _ in questions.values()]
        prompt = max(prompts, key=len) if prompts else self._prompt(request)
        if len(prompt) > self._max_prompt:
            return Failure(
                ErrorClass.PERMANENT,
                f"Der Text ist zu lang für das lokale Modell ({len(prompt)} Token, "
                f"höchstens {self._max_prompt}).",
            )
        if not (questions and self._score):
            return self._written(request, prompt, cancelled)
        answer, confidence = {}, {}
        taught = any(each["role"] == "assistant" for each in request.messages)
        topic = request.messages[-1]["content"] if taught else ""
        for nr, (name, (_, options)) in enumerate(questions.items()):
            tokens = [
                [*self._encode(self._plain(option)), self._vocabulary.eos_token]
                for option in options
            ]
            status = f"{request.agent} wägt ab: Frage {nr + 1} von {len(questions)}"
            question = Question(request.agent, prompts[nr], tokens, status, cancelled, topic)
            best, confidence[name] = self._score(question)
            answer[name] = options[best]
        return Reply(to_json(answer), (), len(prompt), 0, confidence)

    def _written(self, request: Request, prompt: list[int], cancelled: Event) -> Reply | Failure:
        matcher = LLMatcher(self._vocabulary, grammar_for(request), log_level=0)
        tokens = self._decode(Job(request.agent, prompt, matcher, cancelled))
        if matcher.is_error():
            _log.warning("No grammar for %s: %s", request.agent, matcher.get_error())
            return Failure(ErrorClass.PERMANENT, "Das lokale Modell kann dem Schema nicht folgen.")
        if not matcher.is_stopped():
            return invalid("Die Antwort wurde abgeschnitten. Antworte kürzer.")
        text = self._vocabulary.decode_str([t for t in tokens if t != self._vocabulary.eos_token])
        if request.tools and text.startswith("["):
            calls = [ToolCall(**call) for call in json.loads(text)]
            return Reply("", calls, len(prompt), len(tokens))
        return Reply(text.strip(), (), len(prompt), len(tokens))

    def _prompt(self, request: Request, question: str | None = None) -> list[int]:
        turns = [
            {**turn, "content": self._plain(turn["content"])}
            for turn in turns_for(request, question)
        ]
        text = self._tokenizer.apply_chat_template(
            turns, tokenize=False, add_generation_prompt=True, enable_thinking=False
        )
        return self._encode(str(text))

    def _plain(self, text: str) -> str:
        """An enquiry that spells out a control token must not open a turn of its own."""
        return self._special.sub(" ", text)

    def _encode(self, text: str) -> list[int]:
        tokens: list[int] = self._tokenizer.encode(text, add_special_tokens=False)
        return tokens
