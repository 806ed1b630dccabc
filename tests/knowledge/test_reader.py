import pypdf
import pytest
import typst

from orchestrator.knowledge import reader
from orchestrator.knowledge.index import open_index
from servers.common.errors import InputError
from tests.knowledge.conftest import COURSE

PAGES = "Willkommen an Bord. #pagebreak() Die Reise- \\ leitung plant Hin- \\ und Rückfahrt."


def best(docs, question):
    return open_index(docs, embed=False).search(question)[0]


def write_pdf(path, source=PAGES, password=None):
    path.write_bytes(typst.compile(source.encode()))
    if password is not None:
        writer = pypdf.PdfWriter(clone_from=path)
        writer.encrypt(password, owner_password="inhaber", algorithm="AES-256")
        writer.write(path)
    return path


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_encoding_and_line_ends_change_nothing(docs, encoding, newline):
    clean = best(docs, "Anmeldung zur Prüfung")

    (docs / "kurs.md").write_text(COURSE, encoding, newline=newline)

    assert best(docs, "Anmeldung zur Prüfung") == clean


def test_a_source_names_the_file_and_the_headings_above(docs):
    (docs / "mehr").mkdir()
    (docs / "mehr" / "ORTE.MD").write_text(
        "---\ntitle: Fähre\n---\nOrte\n====\n## Rügen\n### Binz\nStrand.\n"
        "## Sylt\n```\n# kein Titel\n```\nDie Fähre fährt.<!-- intern -->",
        "utf-8",
    )

    hit = best(docs, "Fähre")

    assert hit.source == "mehr/ORTE.MD, Orte › Sylt"
    assert hit.text.endswith("Die Fähre fährt.")


@pytest.mark.parametrize(
    "text", ["# Kurs\n## Abgabe: 14.03.\n## Raum\nBlau.", "Abgabe: 14.03.\n---\nRaum Blau."]
)
def test_a_fact_that_markdown_takes_for_a_heading_is_found(docs, text):
    (docs / "kurs.md").write_text(text, "utf-8")

    assert "Abgabe: 14.03." in best(docs, "Abgabe").text


@pytest.mark.parametrize("password", [None, ""], ids=["plain", "only protected against copying"])
def test_a_pdf_gives_its_page_and_whole_words(tmp_path, password):
    hit = best(write_pdf(tmp_path / "heft.pdf", password=password), "Reiseleitung")

    assert hit.source == "heft.pdf, Seite 2"
    assert hit.text.split() == ["Die", "Reiseleitung", "plant", "Hin-", "und", "Rückfahrt."]


def test_pages_without_text_are_named(tmp_path):
    pdf = write_pdf(tmp_path / "heft.pdf", "Text. #pagebreak() #rect() #pagebreak() Mehr Text.")

    assert open_index(pdf, embed=False).notes == [
        "heft.pdf: 1 von 3 Seiten ohne Text. Ein Scan braucht erst Texterkennung (OCR)."
    ]


@pytest.mark.parametrize(
    ("name", "write", "cause"),
    [
        ("scan.pdf", lambda path: write_pdf(path, "#rect()"), "Scan"),
        ("geheim.pdf", lambda path: write_pdf(path, password="geheim"), "verschlüsselt"),
        ("halb.pdf", lambda path: path.write_bytes(b"%PDF-1.7\n1 0 obj"), "beschädigt"),
        ("leer.md", lambda path: path.write_bytes(b" \n"), "keinen Text"),
        ("bild.txt", lambda path: path.write_bytes(b"\x89PNG\r\n\x1a\n\0\1"), "Binärdaten"),
        ("brief.docx", lambda path: path.write_bytes(b"PK"), "nur Markdown"),
    ],
)
def test_an_unreadable_file_is_refused_alone_and_skipped_among_others(docs, name, write, cause):
    write(docs / name)

    with pytest.raises(InputError, match=f"{name}.*{cause}"):
        open_index(docs / name, embed=False)
    (note,) = open_index(docs, embed=False).notes
    assert name in note
    assert cause in note


def test_many_skipped_files_make_one_note(docs):
    for number in range(30):
        (docs / f"foto{number}.jpg").touch()

    (note,) = open_index(docs, embed=False).notes

    assert "und 27 weitere" in note


def test_an_oversized_file_is_refused(docs, monkeypatch):
    monkeypatch.setattr(reader, "MAX_MEGABYTES", 0)

    with pytest.raises(InputError, match="größer als"):
        open_index(docs, embed=False)


def test_an_empty_or_missing_folder_says_so(tmp_path):
    (tmp_path / "leer").mkdir()
    (tmp_path / "leer" / ".DS_Store").touch()

    with pytest.raises(InputError, match="Ordner ist leer"):
        open_index(tmp_path / "leer", embed=False)
    with pytest.raises(InputError, match="gibt es nicht"):
        open_index(tmp_path / "fehlt", embed=False)
