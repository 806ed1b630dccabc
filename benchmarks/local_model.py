"""Whole runs on the local back end, against plain float32 `generate` under the same grammar.

python -m benchmarks.local_model [--model HUB_ID_OR_FOLDER] [--runs 3]

Each side loads the model in a process of its own and drafts the first sample enquiries, with the
real team, servers and lab suppliers joined in memory. The first run is cold.
"""

import argparse
import asyncio
import json
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor, wait
from dataclasses import dataclass
from multiprocessing import active_children, get_context
from pathlib import Path
from typing import Any

import psutil
import torch
from transformers import PreTrainedModel

from nordlicht.lab.samples import SAMPLES
from orchestrator.harness import Json, Model
from orchestrator.models import load_model
from orchestrator.models.local.decoder import MAX_NEW_TOKENS, Job, allowed_tokens
from orchestrator.models.local.loading import find_folder, load_tokenizer
from orchestrator.models.local.model import LocalModel
from orchestrator.models.local.weights import load_network, pick_device, pick_dtype
from tests.rig import open_rig

_WHY = "one with the minimal profile, since plain generate cannot score options"


class PlainGenerate:
    """The baseline: `generate` with the grammar's mask, one forward pass for every token."""

    def __init__(self, network: PreTrainedModel) -> None:
        self._network: Any = network  # `generate` comes from a mixin

    def __call__(self, job: Job) -> list[int]:
        def mask(_: torch.Tensor, scores: torch.Tensor) -> torch.Tensor:
            allowed = allowed_tokens(job.matcher)
            masked = torch.full_like(scores, -torch.inf)
            masked[:, allowed] = scores[:, allowed]
            return masked

        def done(ids: torch.Tensor, *_: object, **__: object) -> torch.Tensor:
            job.matcher.consume_token(int(ids[0, -1]))
            return torch.tensor([job.matcher.is_stopped()], device=ids.device)

        prompt = torch.tensor([job.prompt], device=self._network.device)
        output: torch.Tensor = self._network.generate(
            prompt,
            attention_mask=torch.ones_like(prompt),
            do_sample=False,
            max_new_tokens=MAX_NEW_TOKENS,
            logits_processor=[mask],
            stopping_criteria=[done],
        )
        return output[0, len(job.prompt) :].tolist()


@dataclass(frozen=True)
class Run:
    seconds: float
    cpu_seconds: float
    replies: list[Json]

    def tokens(self, kind: str) -> int:
        return sum(reply[f"{kind}_tokens"] for reply in self.replies)


async def draft(model: Model, texts: list[str], folder: Path) -> list[Run]:
    done = []
    async with open_rig(folder, model) as rig:
        for text in texts:
            start, cpu = time.perf_counter(), time.process_time()
            run = await rig.quote(text)
            spent = time.perf_counter() - start, time.process_time() - cpu
            done.append(Run(*spent, replies := await rig.events(run, "reply")))
            if not run.entwurf.preis or any(reply["error"] for reply in replies):
                raise SystemExit(f"The model did not finish this run: {run.entwurf.hinweise}")
    return done


def load_and_draft(name: str, plain: bool, texts: list[str]) -> tuple[float, list[Run]]:
    start = time.perf_counter()
    if plain:
        folder = find_folder(name)
        network = load_network(folder, "cpu", "float32")
        model: Model = LocalModel(
            name, network.config, load_tokenizer(folder), PlainGenerate(network)
        )
    else:
        model = load_model(f"local:{name}")
    loading = time.perf_counter() - start
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as state:
        return loading, asyncio.run(draft(model, texts, Path(state)))


def measure(name: str, plain: bool, texts: list[str]) -> list[Run]:
    peak = 0
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        result = pool.submit(load_and_draft, name, plain, texts)
        child = psutil.Process(active_children()[0].pid)
        while wait([result], timeout=0.05).not_done:
            peak = max(peak, child.memory_info().rss)
    loading, runs = result.result()
    print(f"{'plain' if plain else 'local'}: loaded in {loading:.1f} s, peak {peak / 1e9:.2f} GB")
    return runs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-1.7B-Instruct", help=_WHY)
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    samples = map(json.loads, (SAMPLES / "anfragen.jsonl").read_bytes().splitlines())
    texts = [sample["text"] for sample in samples if not sample["rueckfrage"]][: arguments.runs]
    device = pick_device()
    print(f"{arguments.model}, {device}, {pick_dtype(device)}, {torch.get_num_threads()} threads")
    ours, theirs = (measure(arguments.model, plain, texts) for plain in (False, True))
    print(
        "| Run | Requests | Prompt tokens | Reply tokens | `local`, s | Plain, s | Ratio "
        "| Ratio of CPU time | Same replies |\n" + "|---" * 9 + "|"
    )
    for number, (local, plain) in enumerate(zip(ours, theirs, strict=True)):
        same = sum(
            (a["text"], a["calls"]) == (b["text"], b["calls"])
            for a, b in zip(local.replies, plain.replies, strict=False)
        )
        print(
            f"| {'warm' if number else 'cold'} | {len(local.replies)} | {local.tokens('input')} "
            f"| {local.tokens('output')} | {local.seconds:.1f} | {plain.seconds:.1f} "
            f"| {plain.seconds / local.seconds:.1f} | {plain.cpu_seconds / local.cpu_seconds:.1f} "
            f"| {same} of {len(plain.replies)} |"
        )


if __name__ == "__main__":
    main()
