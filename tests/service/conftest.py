import pytest

from tests.service.cluster import Cluster
from tests.support import empty_database


@pytest.fixture(scope="package", params=["sqlite", "postgres"])
def _shared_cluster(request, tmp_path_factory):
    on_postgres = request.param == "postgres"
    url = empty_database(request.getfixturevalue("postgres")) if on_postgres else None
    with Cluster(tmp_path_factory.mktemp("cluster"), url) as cluster:
        yield cluster


@pytest.fixture
def cluster(_shared_cluster):
    """Starting is slow, so the tests share the processes. Each finds them in working order."""
    _shared_cluster.die("nowhere")
    _shared_cluster.processes.start()
    _shared_cluster.hotel("PUT", "mode", json={"mode": "ok"})
    return _shared_cluster
