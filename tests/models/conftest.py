import pytest

from tests.models.served import SMOL, transformers_serve


@pytest.fixture(scope="session")
def tiny_qwen(tmp_path_factory):
    """A folder with a Qwen2 of random weights, whose tokenizer knows bytes and a few merges."""
    torch = pytest.importorskip("torch")
    from transformers import Qwen2Config, Qwen2ForCausalLM, Qwen2Tokenizer

    folder = tmp_path_factory.mktemp("qwen")
    lines = ['[{"name": "preis_berechnen", "arguments": {"unterkunft": "U1", "art": "bus"}}]']
    tokenizer = Qwen2Tokenizer().train_new_from_iterator(
        lines, 320, new_special_tokens=["<|im_start|>", "<|im_end|>"], show_progress=False
    )
    tokenizer.eos_token = "<|im_end|>"
    tokenizer.chat_template = (
        "{% for m in messages %}<|im_start|>{{ m.role }}\n{{ m.content }}<|im_end|>\n{% endfor %}"
        "<|im_start|>assistant\n"
    )
    tokenizer.save_pretrained(folder)
    torch.manual_seed(0)
    config = Qwen2Config(
        vocab_size=len(tokenizer) + 7,  # Qwen pads its vocabulary, too.
        hidden_size=64,
        intermediate_size=128,
        num_hidden_layers=2,
        num_attention_heads=4,
        num_key_value_heads=2,
        initializer_range=0.3,  # Large, so that every token of the prompt sways the reply.
    )
    Qwen2ForCausalLM(config).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def tiny_granite(tmp_path_factory, tiny_qwen):
    """The same for the default model's architecture, with that model's multipliers."""
    import torch
    from transformers import AutoTokenizer, GraniteConfig, GraniteForCausalLM

    folder = tmp_path_factory.mktemp("granite")
    tokenizer = AutoTokenizer.from_pretrained(tiny_qwen)
    tokenizer.save_pretrained(folder)
    torch.manual_seed(0)
    config = GraniteConfig(
        vocab_size=len(tokenizer),
        hidden_size=128,
        intermediate_size=256,
        num_hidden_layers=2,
        num_attention_heads=2,
        num_key_value_heads=1,
        max_position_embeddings=8192,
        initializer_range=0.3,
        attention_multiplier=1 / 64,
        embedding_multiplier=12.0,
        residual_multiplier=0.22,
        logits_scaling=8.0,
        tie_word_embeddings=True,
    )
    GraniteForCausalLM(config).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def smol():
    """The folder of SmolLM2-135M, downloaded on first use."""
    pytest.importorskip("torch")
    from orchestrator.models.local.loading import find_folder

    return find_folder(SMOL)


@pytest.fixture(scope="module")
def served_smol(smol):
    """The model's name and base URL at a real endpoint."""
    with transformers_serve(smol) as url:
        yield str(smol), url
