"""Loads a network onto the best device, in the number format that is fastest there."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, cast

import psutil
import torch
from safetensors import safe_open
from transformers import MODEL_FOR_CAUSAL_LM_MAPPING, AutoConfig, PreTrainedModel

from orchestrator.models.local.int8 import quantize
from servers.common.errors import InputError

_READ_AS = {
    "int8": torch.bfloat16,
    "bfloat16": torch.bfloat16,
    "float16": torch.float16,
    "float32": torch.float32,
}
_WORKING_MEMORY = 1.2


def pick_device() -> str:
    if torch.cuda.is_available():
        return "cuda"
    return "mps" if torch.backends.mps.is_available() else "cpu"


def pick_dtype(device: str) -> str:
    has_int8 = device == "cpu" and "fbgemm" in torch.backends.quantized.supported_engines
    if wanted := os.environ.get("NORDLICHT_DTYPE"):
        possible = [dtype for dtype in _READ_AS if dtype != "int8" or has_int8]
        if wanted not in possible:
            raise InputError(f"NORDLICHT_DTYPE kennt hier nur {', '.join(possible)}.")
        return wanted
    if device == "cuda":
        return "bfloat16" if torch.cuda.is_bf16_supported(including_emulation=False) else "float16"
    if device == "mps":
        return "bfloat16"  # float16 can overflow, and every macOS that torch runs on has this
    cpu = torch.cpu.get_capabilities()
    if any(cpu.get(feature) for feature in ("avx512_bf16", "amx_bf16", "bf16")):
        return "bfloat16"
    return "int8" if has_int8 else "float32"


def load_network(folder: Path, device: str, dtype: str) -> PreTrainedModel:
    """Reads safetensors only, and runs no code from the folder."""
    files = sorted(folder.glob("model*.safetensors"))
    if not files:
        raise InputError("Es gibt keine Gewichte im Format safetensors.")
    config = AutoConfig.from_pretrained(folder, trust_remote_code=False)
    if type(config) not in MODEL_FOR_CAUSAL_LM_MAPPING:
        raise InputError(f"Die Architektur {config.model_type} erzeugt keinen Text.")
    if getattr(config, "quantization_config", None):
        raise InputError("Bereits quantisierte Gewichte werden nicht unterstützt.")
    architecture: Any = MODEL_FOR_CAUSAL_LM_MAPPING[type(config)]
    read_as = _READ_AS[dtype]
    weights = sum(file.stat().st_size for file in files) / (config.dtype or read_as).itemsize
    check_memory(weights, device, dtype)
    network, report = architecture.from_pretrained(
        None,
        config=config,
        state_dict=dict(_read(files, read_as)),
        dtype=read_as,
        output_loading_info=True,
    )
    if report["missing_keys"]:  # transformers has filled them with noise
        raise InputError(f"Es fehlen Gewichte, etwa {min(report['missing_keys'])}.")
    if dtype == "int8":
        quantize(network)
    return cast(PreTrainedModel, network.to(device))


def _read(files: list[Path], dtype: torch.dtype) -> Iterator[tuple[str, torch.Tensor]]:
    """Read rather than mapped, so that a tensor's memory is free once it is converted."""
    for file in files:
        with safe_open(file, "pt", backend="pread") as tensors:
            for name in tensors.offset_keys():
                yield name, tensors.get_tensor(name).to(dtype)


def check_memory(weights: float, device: str, dtype: str) -> None:
    needed = weights * _READ_AS[dtype].itemsize * _WORKING_MEMORY
    free = psutil.virtual_memory().available  # on their way to a GPU, all weights are here first
    with suppress(OSError, ValueError):  # psutil does not see a container's limit
        free = min(free, int(Path("/sys/fs/cgroup/memory.max").read_bytes()))
    if device == "cuda":
        free = min(free, torch.cuda.mem_get_info()[0])
    if needed > free:
        sizes = f"{needed / 1e9:.1f} GB nötig, {free / 1e9:.1f} GB frei".replace(".", ",")
        raise InputError(f"Der Speicher reicht nicht ({sizes}).")
