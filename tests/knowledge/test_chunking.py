import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from orchestrator.knowledge.chunking import Characters, Sentences
from orchestrator.knowledge.sentences import sentence_spans
from servers.common.errors import InputError


@pytest.mark.parametrize(
    "marked",
    [
        "Wir fahren am 3. Mai ab. ¦Kommen Sie mit? ¦Gern!",
        "Es kommen z. B. Dr. Lund und ca. 30 Gäste nach St. Peter-Ording.",
        "Abgabe ist am 14.03.2027 um 23:59. ¦Verspätetes zählt nicht.",
        "Das ergibt die Note 1,3. ¦Bestanden ist ab 4,0.",
        "Heinrich IV. Platz heißt er seit dem 19. Jahrhundert.",
        "Der Bus wiegt 18 t. ¦Die Fähre trägt ihn.",
        "Sie sagte: „Es reicht.“ ¦Dann ging sie.",
        "Die Frist endet am\n14. März in diesem\nJahr.",
        "Mitbringen:\n¦- Ausweis\n¦- Jacke\n\n¦1. Der Bus\n¦2. Die Fähre",
        "| ab 80 | 1,0 |\n¦| ab 70 | 1,3 |",
    ],
)
def test_sentences_end_where_a_reader_ends_them(marked):
    text = marked.replace("¦", "")

    found = [text[start:end] for start, end in sentence_spans(text)]

    assert found == [sentence.strip() for sentence in marked.split("¦")]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.lists(st.sampled_from(["Bus", "x" * 70, ". ", ", ", " ", "\n", "\n\n", " " * 90, "3. "])),
    st.sampled_from([Sentences(100), Characters(100, 0), Characters(101, 50)]),
)
def test_chunks_fit_the_size_and_lose_no_text(words, chunking):
    text = "".join(words)

    spans = [span for paragraph in chunking.paragraphs(text) for span in paragraph]

    covered = {position for start, end in spans for position in range(start, end)}
    assert all(0 < end - start <= chunking.size for start, end in spans)
    assert covered >= {position for position, letter in enumerate(text) if not letter.isspace()}


def test_a_title_starts_a_paragraph_where_there_are_no_blank_lines():
    text = "8. Gepäck\nEin Koffer.\nMehr nicht.\n9. Haustiere\nKeine Hunde."

    starts = [paragraph[0][0] for paragraph in Sentences().paragraphs(text)]

    assert starts == [0, text.index("9.")]


def test_the_baseline_cuts_at_a_space_and_overlaps():
    text = "Nordlicht " * 15

    assert list(Characters(105, 20).paragraphs(text)) == [[(0, 99)], [(80, 149)]]


@pytest.mark.parametrize(("size", "overlap"), [(99, 0), (1201, 0), (400, 200), (400, -1)])
def test_the_baseline_refuses_settings_past_its_limits(size, overlap):
    with pytest.raises(InputError):
        Characters(size, overlap)
