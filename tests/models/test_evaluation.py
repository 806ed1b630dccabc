import pytest

from orchestrator.models import load_model
from tests.lab.scoring import score

pytestmark = pytest.mark.slow


async def test_random_weights_reach_a_price_and_choose_badly(tiny_qwen, tmp_path):
    scored = await score(load_model(f"local:{tiny_qwen}"), tmp_path)

    assert scored["priced"] == (11, 11), "the grammar sees to that, so the choices are judged"
    assert scored["thrift"][0] <= 5
    assert scored["wishes"][0] < 11
