import subprocess
import sys

import pytest

from orchestrator.knowledge import index
from orchestrator.knowledge.chunking import Characters, Sentences
from orchestrator.knowledge.index import open_index
from servers.common.errors import InputError
from tests.knowledge.conftest import COURSE, TERMS


@pytest.mark.parametrize("size", [150, 400])
def test_hits_are_verbatim_within_the_size_distinct_and_best_first(size):
    terms = open_index(TERMS, chunking=Sentences(size), embed=False)

    hits = terms.search("Wie viele Tage vor Reisebeginn?", k=10)

    remaining = TERMS.read_text("utf-8")
    for hit in hits:
        assert len(hit.text) <= size
        assert hit.text in remaining
        remaining = remaining.replace(hit.text, "")
    assert len(hits) == 10
    assert hits == sorted(hits, key=lambda hit: -hit.score)


def test_a_part_of_a_compound_finds_the_whole():
    (hit,) = open_index(TERMS, embed=False).search("Instrument", k=1)

    assert "Musikinstrumente" in hit.text


@pytest.mark.parametrize("question", ["Xylophon", "Wer ist das?", "???"])
def test_what_matches_nothing_gives_no_hits(docs, question):
    assert open_index(docs, embed=False).search(question) == []


def test_a_document_without_any_keyword_can_be_searched(tmp_path):
    (tmp_path / "a.txt").write_text("Und so ist es.", "utf-8")

    assert open_index(tmp_path / "a.txt", embed=False).search("Bus") == []


@pytest.mark.parametrize(
    ("chunking", "question", "k"),
    [
        (Sentences(), " ", 3),
        (Sentences(), "x" * 1001, 3),
        (Sentences(), "Bus", 0),
        (Characters(), "Bus", 5),
    ],
)
def test_a_search_past_the_limits_is_refused(docs, chunking, question, k):
    with pytest.raises(InputError):
        open_index(docs, chunking=chunking, embed=False).search(question, k)


def test_only_new_sentences_are_embedded_again(docs, embedded):
    open_index(docs)
    embedded.clear()
    lines = []
    (docs / "kurs.md").write_text(COURSE.replace("zehn", "zwölf"), "utf-8")

    changed = open_index(docs, progress=lines.append)

    assert embedded == ["Ein Vortrag dauert zwölf Minuten."]
    assert any("0 von 1" in line for line in lines)
    assert "zwölf" in changed.search("Vortrag")[0].text


def test_added_and_removed_files_are_noticed(docs):
    open_index(docs, embed=False)
    (docs / "mensa.txt").write_text("Die Mensa öffnet um 11 Uhr.", "utf-8")
    (docs / "kurs.md").unlink()

    hits = open_index(docs, embed=False).search("Mensa und Sprechstunde")

    assert [hit.source for hit in hits] == ["mensa.txt"]


def test_a_damaged_cache_only_costs_a_note(docs, tmp_path):
    expected = open_index(docs, embed=False).search("Folien")
    (file,) = (tmp_path / "cache").iterdir()
    file.write_bytes(b"kein SQLite" * 100)

    reopened = open_index(docs, embed=False)

    assert reopened.search("Folien") == expected
    assert "nicht nutzbar" in reopened.notes[0]


def _offline():
    raise OSError


@pytest.mark.parametrize(
    ("name", "broken"), [("find_spec", lambda _: None), ("load_encoder", _offline)]
)
def test_without_the_embedding_model_search_uses_bm25_and_says_so(docs, monkeypatch, name, broken):
    monkeypatch.setattr(index, name, broken)

    course = open_index(docs)

    assert "BM25" in course.notes[0]
    assert "Labor Blau" in course.search("Sprechstunde")[0].text


@pytest.mark.slow
def test_bm25_alone_never_imports_torch(docs, tmp_path):
    program = (
        "import sys, pathlib; from orchestrator.knowledge.index import open_index;"
        "docs, cache = map(pathlib.Path, sys.argv[1:]);"
        "open_index(docs, cache=cache, embed=False).search('Folien');"
        "print('torch' in sys.modules)"
    )

    output = subprocess.check_output([sys.executable, "-c", program, docs, tmp_path / "cache"])

    assert output.strip() == b"False"


@pytest.mark.slow
def test_the_model_finds_by_meaning_alone(docs):
    hit = open_index(docs).search("How long is a talk?")[0]

    assert hit.source == "kurs.md, Kurs › Vortrag"


@pytest.mark.slow
def test_the_baseline_counts_the_chunks_that_the_model_cuts(tmp_path):
    (tmp_path / "lang.txt").write_text("Der Bus fährt pünktlich ab. " * 40, "utf-8")

    (note,) = open_index(tmp_path / "lang.txt", chunking=Characters(1000, 0)).notes

    assert "128 Token: 1 von 2" in note
