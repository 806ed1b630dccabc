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

from orchestrator.models.errors import NoLocalModel
from orchestrator.models.local import catalogue
from orchestrator.models.local.decoder import Decoder
from orchestrator.models.local.model import LocalModel
from orchestrator.models.local.weights import check_memory, load_network, pick_device, pick_dtype
from orchestrator.models.profiles import PROFILES, configured
from servers.common.errors import InputError

_FILES = ["model*.safetensors", "*config.json", "*.index.json", "*token*.json", "*.jinja"]
_TRIAL = "Wir möchten nach Rügen."


def load_local(name: str | None, progress: Callable[[str], None], *, course: bool) -> LocalModel:
    """Load `name`, or else the first default model that can be loaded."""
    device = pick_device()
    dtype = pick_dtype(device)
    configured(PROFILES["minimal"])  # a slip in the setting is no reason to try another model
    if name:
        return _load(name, device, dtype, progress)
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    memo = cache / "nordlicht" / f"{'course' if course else 'default'}-{device}.txt"
    candidates = catalogue.candidates(device, course=course)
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
    raise NoLocalModel(" ".join(errors))


def find_folder(name: str) -> Path:
    """The hub is asked only for what is neither a folder nor in the cache."""
    if (folder := Path(name).expanduser()).is_dir():
        return folder
    revision = known.revision if (known := catalogue.KNOWN.get(name)) else None
    fetch = partial(snapshot_download, name, revision=revision, allow_patterns=_FILES)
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
        if known := catalogue.KNOWN.get(name):
            check_memory(known.weights, device, dtype)  # before gigabytes are downloaded
        folder = find_folder(name)
        # transformers would write over the caller's status line. The hub's download bars stay.
        logging.set_verbosity(ERROR)
        logging.set_tqdm_hook(lambda bar, args, kwargs: bar(*args, **kwargs | {"disable": True}))
        tokenizer = load_tokenizer(folder)
        network = load_network(folder, device, dtype)
        profile = configured(PROFILES[known.profile if known else "minimal"])
        decoder = Decoder(network, progress)
        decoder.try_out(tokenizer.encode(_TRIAL))
        return LocalModel(
            f"local:{name}", network.config, tokenizer, decoder, decoder.score, profile
        )
    except Exception as error:  # A damaged folder raises anything, from five libraries.
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        raise InputError(f"Das Modell {name} lässt sich nicht laden: {cause}") from error
