import shutil
import subprocess
import sys
from types import SimpleNamespace

import pytest

from orchestrator.models import load, load_model
from orchestrator.models.errors import NoLocalModel
from orchestrator.models.profiles import profile_of
from servers.common.errors import InputError
from tests.models.examples import request

SMOL = "HuggingFaceTB/SmolLM2-1.7B-Instruct"


@pytest.fixture(autouse=True)
def environment(monkeypatch, tmp_path):
    for name in ("OPENAI_BASE_URL", "OPENAI_API_KEY", "NORDLICHT_DTYPE"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(available=16e9))


@pytest.fixture
def hub(monkeypatch, tiny_qwen):
    """Stands in for the hub, which has only SmolLM2, and lists what it was asked for."""
    asked = []

    def snapshot_download(name, *, local_files_only, **_):
        cached = name in asked
        if not local_files_only:
            asked.append(name)
        if name != SMOL or (local_files_only and not cached):
            raise OSError("403 Forbidden\nRequest ID: 1")
        return str(tiny_qwen)

    monkeypatch.setattr("orchestrator.models.local.loading.snapshot_download", snapshot_download)
    return asked


def refusal(spec):
    with pytest.raises(InputError) as error:
        load_model(spec)
    assert "\n" not in str(error.value)
    return str(error.value)


@pytest.mark.parametrize("spec", ["", "gpt-5", "openai", "openai:", "local:", "a\nb"])
def test_an_unknown_spec_is_refused(spec):
    assert "Unbekanntes Modell" in refusal(spec)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("OPENAI_BASE_URL", ""),
        ("OPENAI_BASE_URL", "localhost:11434"),
        ("OPENAI_BASE_URL", "http://modell.test:99999"),
        ("OPENAI_API_KEY", "sk-geheim\nX: y"),
        ("NORDLICHT_CONTEXT_TOKENS", "8k"),
        ("NORDLICHT_PROFILE", "klug"),
        ("NORDLICHT_PROFILE", '{"sure": 2}'),
        ("NORDLICHT_REPLY_SECONDS", "0"),
        ("NORDLICHT_REPLY_TOKENS", "-1"),
        ("NORDLICHT_OPENAI_OPTIONS", "[1]"),
    ],
)
def test_a_bad_setting_is_named(monkeypatch, name, value):
    monkeypatch.setenv("OPENAI_BASE_URL", "http://modell.test/v1")
    monkeypatch.setenv(name, value)
    message = refusal("openai:klein")
    assert name in message
    assert "geheim" not in message


async def test_a_key_alone_means_openai_and_a_name_may_hold_colons(monkeypatch, respx_mock):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-1")
    mock = respx_mock.post("https://api.openai.com/v1/chat/completions", json__model="ft:a:b")
    mock.respond(json={"choices": [{"message": {"content": "ja"}}]})
    model = load_model("openai:ft:a:b")
    assert model.label == "openai:ft:a:b"
    assert (await model.complete(request())).text == "ja"


def test_a_missing_extra_says_what_to_install(monkeypatch):
    monkeypatch.setattr(load, "find_spec", lambda name: None)
    assert 'pip install ".[local]"' in refusal("local")


def test_a_torch_that_does_not_start_says_why(monkeypatch):
    monkeypatch.setattr(load, "find_spec", lambda name: True)
    monkeypatch.setitem(sys.modules, "orchestrator.models.local.loading", None)
    with pytest.raises(NoLocalModel, match=r"starten nicht .*halted.* --model rules"):
        load_model("local")


@pytest.mark.slow
def test_only_a_machine_that_runs_no_default_model_is_told_so(hub, monkeypatch):
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(available=1000))
    monkeypatch.setattr("torch.cuda.mem_get_info", lambda: (1000, 1000))
    with pytest.raises(NoLocalModel, match="Speicher reicht nicht"):
        load_model("local")
    monkeypatch.setenv("NORDLICHT_DTYPE", "int3")
    with pytest.raises(InputError) as slip:
        load_model("local")
    assert (hub, type(slip.value)) == ([], InputError)


@pytest.mark.slow
def test_importing_the_back_ends_does_not_import_torch():
    code = "import sys, orchestrator.models; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.slow
def test_local_falls_back_says_why_and_then_leaves_the_hub_alone(hub, capfd):
    lines = []
    assert load_model("local", progress=lines.append).label == f"local:{SMOL}"
    assert [name.partition("/")[0] for name in hub] == ["ibm-granite", "HuggingFaceTB"]
    assert f"Modell: {SMOL} (kleinerer Ersatz; ordnet keine Anliegen zu)" in lines
    assert load_model("local").label == f"local:{SMOL}"
    assert len(hub) == 2
    assert capfd.readouterr().out == ""


@pytest.mark.slow
def test_the_lessons_prefer_the_courses_model(hub):
    load_model("local", course=True)
    assert hub[0].startswith("Qwen/Qwen2.5")


@pytest.mark.slow
def test_a_model_that_would_not_fit_is_not_downloaded(hub, monkeypatch):
    monkeypatch.setenv("NORDLICHT_DTYPE", "bfloat16")
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(available=5e9))
    monkeypatch.setattr("torch.cuda.mem_get_info", lambda: (5e9, 8e9))
    assert (load_model("local").label, hub) == (f"local:{SMOL}", [SMOL])


@pytest.mark.parametrize(
    ("setting", "expected"),
    [("", (True, True, 5)), ("minimal", (False, False, 2)), ('{"offers": 9}', (True, True, 9))],
)
def test_the_user_sets_the_profile_and_capable_follows_it(monkeypatch, setting, expected):
    monkeypatch.setenv("OPENAI_BASE_URL", "http://modell.test/v1")
    monkeypatch.setenv("NORDLICHT_PROFILE", setting)
    model = load_model("openai:klein")
    assert (model.capable, model.profile.matches, model.profile.offers) == expected
    model.capable = not model.capable
    assert profile_of(model).writes == model.capable


@pytest.mark.slow
def test_a_name_that_is_nowhere_is_refused(hub):
    assert "weder ein Ordner noch" in refusal("local:gibt/es-nicht")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("file", "damage", "words"),
    [
        ("model.safetensors", lambda file: file.rename(file.with_suffix(".bin")), "safetensors"),
        ("model.safetensors", lambda file: file.write_bytes(b"halb"), "lässt sich nicht laden"),
        ("model.safetensors", lambda file: file.write_bytes(b"\2\0\0\0\0\0\0\0{}"), "fehlen"),
        ("chat_template.jinja", lambda file: file.unlink(), "kein Chat-Modell"),
    ],
)
def test_a_damaged_folder_is_refused(tiny_qwen, tmp_path, file, damage, words):
    folder = shutil.copytree(tiny_qwen, tmp_path / "modell")
    damage(folder / file)
    assert words in refusal(f"local:{folder}")


@pytest.mark.slow
def test_too_little_memory_is_refused(tiny_qwen, monkeypatch):
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(available=1000))
    monkeypatch.setattr("torch.cuda.mem_get_info", lambda: (1000, 1000))
    assert "Speicher reicht nicht" in refusal(f"local:{tiny_qwen}")


@pytest.mark.slow
@pytest.mark.parametrize(("host", "card"), [(3e9, 80e9), (80e9, 3e9)])
def test_a_model_must_fit_the_card_and_the_host(monkeypatch, host, card):
    weights = pytest.importorskip("orchestrator.models.local.weights")
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(available=host))
    monkeypatch.setattr("torch.cuda.mem_get_info", lambda: (card, card))

    weights.check_memory(0.5e9, "cuda", "bfloat16")
    with pytest.raises(InputError, match="6,0 GB nötig"):
        weights.check_memory(2.5e9, "cuda", "bfloat16")


@pytest.mark.slow
def test_an_unknown_number_format_is_refused(tiny_qwen, monkeypatch):
    monkeypatch.setenv("NORDLICHT_DTYPE", "int3")
    assert "NORDLICHT_DTYPE" in refusal(f"local:{tiny_qwen}")
