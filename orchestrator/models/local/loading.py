"""Finds a local model: in a folder, in the Hugging Face cache, or on the hub."""

import os
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from logging import ERROR
from pathlib import Path

from huggingface_hub import snapshot_download
from transformers import AutoTokenizer, PreTrainedTokenizerFast
from transformers.utils import logging

from orchestrator.models.local.decoder import Decoder
from orchestrator.models.local.model import LocalModel
from orchestrator.models.local.weights import load_network, pick_device, pick_dtype
from servers.common.errors import InputError

_FOR_GPU = "Qwen/Qwen2.5-1.5B-Instruct"
_FOR_CPU = "Qwen/Qwen2.5-0.5B-Instruct"
_FALLBACK = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
_REVISIONS = {
    _FOR_GPU: "989aa7980e4cf806f80c7fef2b1adb7bc71aa306",
    _FOR_CPU: "7ae557604adf67be50417f59c2c2f167def9a775",
    _FALLBACK: "31b70e2e869a7173562077fd711b654946d38674",
    "HuggingFaceTB/SmolLM2-135M-Instruct": "12fd25f77366fa6b3b4b768ec3050bf629380bac",
}
_FILES = ["model*.safetensors", "*config.json", "*.index.json", "*token*.json", "*.jinja"]


def load_local(name: str | None, progress: Callable[[str], None]) -> LocalModel:
    """Load `name`, or else the first default model that can be loaded."""
    device = pick_device()
    dtype = pick_dtype(device)
    if name:
        return _load(name, device, dtype, progress)
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    memo = cache / "nordlicht" / f"model-{device}.txt"
    candidates = {
        _FOR_CPU if device == "cpu" else _FOR_GPU: f"erste Wahl für {device.upper()}",
        _FALLBACK: "Ersatz, weil sich Qwen nicht laden ließ",
    }
    remembered = ""
    with suppress(OSError, ValueError):
        remembered = memo.read_text(encoding="utf-8").strip()
    errors = []
    for candidate in sorted(candidates, key=lambda candidate: candidate != remembered):
        progress(f"Modell: {candidate} ({candidates[candidate]})")
        try:
            model = _load(candidate, device, dtype, progress)
        except InputError as error:
            progress(str(error))
            errors.append(str(error))
            continue
        with suppress(OSError):
            memo.parent.mkdir(parents=True, exist_ok=True)
            memo.write_text(candidate, encoding="utf-8")
        return model
    raise InputError(" ".join([*errors, "Ohne Sprachmodell geht es mit --model rules."]))


def find_folder(name: str) -> Path:
    """The hub is asked only for what is neither a folder nor in the cache."""
    if (folder := Path(name).expanduser()).is_dir():
        return folder
    fetch = partial(snapshot_download, name, revision=_REVISIONS.get(name), allow_patterns=_FILES)
    with suppress(OSError, ValueError):
        cached = Path(fetch(local_files_only=True))
        if any(cached.glob("model*.safetensors")):
            return cached
    try:
        return Path(fetch(local_files_only=False))
    except Exception as error:  # OSError, ValueError, or one from the hub's HTTP library
        cause = getattr(error, "strerror", None) or type(error).__name__
        raise InputError(
            f"Es ist weder ein Ordner noch bei Hugging Face abrufbar ({cause})."
        ) from error


def load_tokenizer(folder: Path) -> PreTrainedTokenizerFast:
    tokenizer = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
    if not isinstance(tokenizer, PreTrainedTokenizerFast) or not tokenizer.chat_template:
        raise InputError("Es ist kein Chat-Modell (tokenizer.json oder die Chat-Vorlage fehlt).")
    # A template that refuses a system turn should fail now, not in the middle of a run.
    turns = [{"role": role, "content": "?"} for role in ("system", "user")]
    tokenizer.apply_chat_template(turns, tokenize=False)
    return tokenizer


def _load(name: str, device: str, dtype: str, progress: Callable[[str], None]) -> LocalModel:
    try:
        progress(f"Lade {name} ({device}, {dtype}) …")
        folder = find_folder(name)
        # transformers would write over the caller's status line. The hub's download bars stay.
        logging.set_verbosity(ERROR)
        logging.set_tqdm_hook(lambda bar, args, kwargs: bar(*args, **kwargs | {"disable": True}))
        tokenizer = load_tokenizer(folder)
        network = load_network(folder, device, dtype)
        return LocalModel(f"local:{name}", network.config, tokenizer, Decoder(network, progress))
    except Exception as error:  # A damaged folder raises anything, from five libraries.
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        raise InputError(f"Das Modell {name} lässt sich nicht laden: {cause}") from error
