"""The local models that this project knows. docs/benchmarks.md has what each achieved."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Known:
    name: str
    revision: str
    weights: float
    """How many there are, so that memory can be checked before the download."""
    profile: str = "minimal"


_GRANITE = Known(
    "ibm-granite/granite-3.3-2b-instruct",
    "707f574c62054322f6b5b04b6d075f0a8f05e0f0",
    2.54e9,
    "chooser",
)
_SMOL_3B = Known(
    "HuggingFaceTB/SmolLM3-3B", "fcdab600285a1a9288ed2b08a38e2499bb9cca79", 3.08e9, "chooser"
)
_SMOL = Known(
    "HuggingFaceTB/SmolLM2-1.7B-Instruct", "31b70e2e869a7173562077fd711b654946d38674", 1.72e9
)
_SMOL_TINY = Known(
    "HuggingFaceTB/SmolLM2-135M-Instruct", "12fd25f77366fa6b3b4b768ec3050bf629380bac", 0.14e9
)
_QWEN = Known("Qwen/Qwen2.5-1.5B-Instruct", "989aa7980e4cf806f80c7fef2b1adb7bc71aa306", 1.55e9)
_QWEN_SMALL = Known("Qwen/Qwen2.5-0.5B-Instruct", "7ae557604adf67be50417f59c2c2f167def9a775", 0.5e9)
KNOWN = {each.name: each for each in (_GRANITE, _SMOL_3B, _SMOL, _SMOL_TINY, _QWEN, _QWEN_SMALL)}


def candidates(device: str, *, course: bool) -> dict[str, str]:
    """What `local` tries, in order, each with the reason that the user is given."""
    qwen = _QWEN_SMALL if device == "cpu" else _QWEN
    own = {
        _GRANITE.name: "liest Deutsch und ordnet Anliegen zu",
        _SMOL.name: "kleinerer Ersatz; ordnet keine Anliegen zu",
        _SMOL_TINY.name: "kleinster Ersatz; ordnet keine Anliegen zu",
    }
    return {qwen.name: "das Modell des Kurses"} | own if course else own
