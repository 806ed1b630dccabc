import pytest

from tests.desk.support import RATES, import_rates


@pytest.fixture
def eifel(rig):
    """The rig, with an operator's own rates."""
    for lieferant, rows in RATES.items():
        import_rates(rig, lieferant, *rows)
    return rig
