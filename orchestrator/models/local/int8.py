"""Linear layers with 8-bit weights and activations, for x86 CPUs without bfloat16.

A few activations of a language model are a hundred times larger than the rest. On a common
scale they would round all others to zero. So inputs and weights first pass through the same
rotation, which leaves their product as it is and spreads each outlier over all channels.
"""

import warnings
from concurrent.futures import ThreadPoolExecutor

import torch
from torch import nn

# Activations get 7 bits: with 8, the sum of two products overflows the 16 bits that AVX2 gives it.
_STEP, _ZERO = 1 / 63, 64
_TINY = 1e-12
_ROWS = 256  # Converted at a time, to stay within the CPU's cache.


def quantize(network: nn.Module) -> None:
    """Replace the linear layers one by one, and turn the rest into float32."""

    def replace(name: str) -> None:
        linear = network.get_submodule(name)
        assert isinstance(linear, nn.Linear)
        network.set_submodule(name, _Int8Linear(linear))

    names = [
        name
        for name, module in network.named_modules()
        if type(module) is nn.Linear and module.in_features % 2 == 0
    ]
    # Packing a layer uses one core.
    with warnings.catch_warnings(), ThreadPoolExecutor(min(4, torch.get_num_threads())) as pool:
        warnings.filterwarnings("ignore", message=".*quantized tensor creation.*")
        list(pool.map(replace, names))
    network.float()


class _Int8Linear(nn.Module):
    @torch.no_grad()
    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        weight = torch.empty_like(linear.weight, dtype=torch.int8)
        scale = torch.empty(len(weight), 1)
        for start in range(0, len(weight), _ROWS):
            rows = slice(start, start + _ROWS)
            unit, peak = _rotate(linear.weight[rows].float())
            weight[rows], scale[rows] = unit.mul_(127).round_(), peak / 127
        quantized = torch._make_per_channel_quantized_tensor(
            weight, scale.flatten().double(), torch.zeros(len(weight), dtype=torch.long), 0
        )
        self._packed = torch.ops.quantized.linear_prepack(quantized, None)
        self._bias = None if linear.bias is None else linear.bias.float()

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        unit, peak = _rotate(x)
        y: torch.Tensor = torch.ops.quantized.linear_with_input_q_dq_qweight_dq_output_fp32(
            unit, _STEP, _ZERO, self._packed
        ).mul_(peak)
        return y if self._bias is None else y.add_(self._bias)


def _rotate(x: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    """Each row, rotated and scaled to at most 1, and its scale.

    The Fourier transform is unitary, so on pairs of reals it is a rotation, and a cheap one.
    """
    pairs = torch.view_as_complex(x.contiguous().view(*x.shape[:-1], -1, 2))
    rotated = torch.view_as_real(torch.fft.fft(pairs, norm="ortho")).flatten(-2)
    peak = rotated.abs().amax(-1, keepdim=True).clamp_(min=_TINY)
    return rotated.div_(peak), peak
