import pytest

from tests.web.support import execute_at_once, signed_in


@pytest.fixture
async def clerk(rig):
    execute_at_once(rig)
    async with signed_in(rig.desk) as client:
        yield client
