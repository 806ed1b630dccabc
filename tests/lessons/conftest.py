import pytest

from nordlicht.lab.lessons.kurs.tools import HANDBUCH
from orchestrator.knowledge import index as indexing


@pytest.fixture(autouse=True)
def without_the_local_extra(tmp_path, monkeypatch):
    monkeypatch.setattr(indexing, "user_cache_path", lambda _: tmp_path / "cache")
    monkeypatch.setattr(indexing, "find_spec", lambda _: None)


@pytest.fixture(scope="session")
def index(tmp_path_factory):
    opened = indexing.open_index(HANDBUCH, cache=tmp_path_factory.mktemp("cache"), embed=False)
    return lambda: opened
