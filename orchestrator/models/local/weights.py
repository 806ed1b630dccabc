"""Loads a network onto the best device, in the number format that is fastest there."""

import os
from pathlib import Path

import psutil
import torch
from transformers import AutoConfig, AutoModelForCausalLM, PreTrainedModel

from orchestrator.models.local.int8 import quantize
from servers.common.errors import InputError

# int8 is converted from bfloat16, which has to fit first.
_BYTES_PER_WEIGHT = {"int8": 2, "bfloat16": 2, "float16": 2, "float32": 4}
_WORKING_MEMORY = 1.2


def pick_device() -> str:
    if torch.cuda.is_available():
        return "cuda"
    return "mps" if torch.backends.mps.is_available() else "cpu"


def pick_dtype(device: str) -> str:
    cpu = torch.cpu.get_capabilities()
    has_int8 = device == "cpu" and "fbgemm" in torch.backends.quantized.supported_engines
    if wanted := os.environ.get("NORDLICHT_DTYPE"):
        possible = [dtype for dtype in _BYTES_PER_WEIGHT if dtype != "int8" or has_int8]
        if wanted not in possible:
            raise InputError(f"NORDLICHT_DTYPE kennt hier nur {', '.join(possible)}.")
        return wanted
    if device == "cuda":
        return "bfloat16" if torch.cuda.is_bf16_supported(including_emulation=False) else "float16"
    if device == "mps":
        return "float16"
    if any(cpu.get(feature) for feature in ("avx512_bf16", "amx_bf16", "bf16")):
        return "bfloat16"
    return "int8" if has_int8 else "float32"


def load_network(folder: Path, device: str, dtype: str) -> PreTrainedModel:
    """Reads safetensors only, and runs no code from the folder."""
    files = sorted(folder.glob("model*.safetensors"))
    if not files:
        raise InputError("Es gibt keine Gewichte im Format safetensors.")
    config = AutoConfig.from_pretrained(folder, trust_remote_code=False)
    weights = sum(file.stat().st_size for file in files) / (config.dtype or torch.float32).itemsize
    _check_memory(weights * _BYTES_PER_WEIGHT[dtype] * _WORKING_MEMORY, device)
    network: PreTrainedModel = AutoModelForCausalLM.from_pretrained(
        folder,
        dtype="auto" if dtype == "int8" else dtype,
        use_safetensors=True,
        trust_remote_code=False,
    )
    if dtype == "int8":
        quantize(network)
    return network.to(device)


def _check_memory(needed: float, device: str) -> None:
    free = torch.cuda.mem_get_info()[0] if device == "cuda" else psutil.virtual_memory().available
    if needed > free:
        sizes = f"{needed / 1e9:.1f} GB nötig, {free / 1e9:.1f} GB frei".replace(".", ",")
        raise InputError(f"Der Speicher reicht nicht ({sizes}).")
