import io
import zipfile
from datetime import date, datetime
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook
from openpyxl.utils.datetime import MAC_EPOCH

from servers.common import values
from servers.sheets import MAX_BYTES, MAX_ROWS, Column, Faults, SheetError, read_table
from servers.sheets.xlsx import MAX_UNPACKED

COLUMNS = (
    Column("ziel", "Ziel", values.text, "Reiseziel", required=True),
    Column("von", "Gültig von", values.day, required=True),
    Column("preis", "Preis", lambda *cell: values.money(*cell).amount, "EK", required=True),
    Column("kontingent", "Kontingent", values.whole(0, 999)),
)
HEADER = [column.name for column in COLUMNS]
CLEAN = "Ziel;Gültig von;Preis;Kontingent\nRügen;01.05.2027;79,50;40\n"
CELLS = ["Rügen", date(2027, 5, 1), 79.5, 40]
ROW = {"ziel": "Rügen", "von": date(2027, 5, 1), "preis": Decimal("79.50"), "kontingent": 40}
SHEET = "xl/worksheets/sheet1.xml"


def read(data):
    faults = Faults()
    rows = list(read_table(data.encode() if isinstance(data, str) else data, COLUMNS, faults))
    faults.check()
    return [row.values for row in rows]


def refused(data):
    with pytest.raises(SheetError) as caught:
        read(data)
    return caught.value


def workbook(*rows):
    book = Workbook()
    for row in rows:
        book.active.append(row)
    return book


def saved(book, change=lambda parts: None):
    plain, out = io.BytesIO(), io.BytesIO()
    book.save(plain)
    with zipfile.ZipFile(plain) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    change(parts)
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return out.getvalue()


def replacing(old, new):
    def change(parts):
        assert old in parts[SHEET]
        parts[SHEET] = parts[SHEET].replace(old, new)

    return change


@pytest.mark.parametrize(
    "data",
    [
        *(CLEAN.encode(code) for code in ("utf-8-sig", "cp1252", "utf-16", "mac-roman")),
        *(CLEAN.replace(";", separator) for separator in ("\t", "|", " ; ")),
        CLEAN.replace("\n", "\r"),
        'Ziel,Gültig von,Preis,Kontingent\nRügen,2027-05-01,"79,50",40',
        "sep=~\n" + CLEAN.replace(";", "~"),
        "Preise, Termine, Kontingente, Häuser\n;;;\n\n"
        + CLEAN
        + ";;;\nStand: Mai\nSumme;;79,50;40",
        CLEAN + CLEAN.splitlines()[0],
        ";EK (€);Notiz;KONTINGENT:;gueltig_von;Reiseziel\n0;79.5;egal;40;1.5.27; Rügen\u00a0",
    ],
)
def test_csv_as_people_save_it(data):
    assert read(data) == [ROW]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "leer"),
        (b"\x89PNG\r\n\x1a\n\x00\x00", "Binärdaten"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", ".xls-Datei"),
        (b"PK\x03\x04 cut off", "beschädigt"),
        ("Guten Tag", "Die Kopfzeile fehlt"),
        (CLEAN.splitlines()[0], "keine Zeilen"),
        (CLEAN.replace("Preis", "Notiz"), "Zeile 1, Spalte „Preis“: Die Spalte fehlt"),
        (CLEAN.replace("Kontingent", "EK"), "doppelt vor, als „Preis“ und „EK“"),
        (CLEAN.replace("Kontingent", "Kontigent"), "Ist „Kontingent“ gemeint?"),
        (CLEAN.replace("Kontingent", "Kontingent (Zimmer)"), "Ist „Kontingent“ gemeint?"),
        (CLEAN.replace("Preis", "Preis netto"), "Ist „Preis“ gemeint?"),
        (CLEAN.replace(";", ","), "Zeile 2: Die Zeile hat mehr Zellen"),
        (CLEAN + '"Sylt;01.05.2027;5\nOslo;01.05.2027;5', "Zeile 3: Ein Anführungszeichen"),
        (CLEAN + "Sylt", "Zeile 3, Spalte „Gültig von“: Die Angabe fehlt"),
        (CLEAN.replace("Rügen", "RÃ¼gen"), "unlesbare Zeichen"),
    ],
)
def test_refusals_name_their_cause(data, message):
    assert message in str(refused(data))


def test_faults_count_rows_as_a_spreadsheet_does_and_are_capped():
    error = refused('"Zwei\nZeilen"\n\n' + CLEAN + "Sylt;01.05.2027;teuer\n" * 80)
    assert str(error) == "Zeile 5, Spalte „Preis“: „teuer“ ist keine Zahl. (79 weitere Fehler)"
    assert [fault.row for fault in error.faults] == list(range(5, 55))


def test_the_row_limit_is_exact():
    header, row = CLEAN.splitlines(keepends=True)
    assert len(read(header + row * MAX_ROWS)) == MAX_ROWS
    assert "mehr als 100.000 Zeilen" in str(refused(header + row * (MAX_ROWS + 1)))


def test_oversized_files_are_refused():
    book = workbook(HEADER, CELLS)
    rows = b"<row><c><v>1</v></c></row>" * 2 * MAX_ROWS
    assert "größer als 32 MB" in str(refused(b"x" * (MAX_BYTES + 1)))
    assert "entpackt" in str(refused(saved(book, lambda p: p.update(x=bytes(MAX_UNPACKED)))))
    assert "Zeilen" in str(refused(saved(book, replacing(b"<sheetData>", b"<sheetData>" + rows))))


@pytest.mark.parametrize("von", [datetime.fromisoformat("2027-05-01T09:30"), "1.5.2027", 46508])
def test_xlsx_with_a_title_and_any_kind_of_date_cell(von):
    book = workbook(["Preisliste"], [], [None, *HEADER], [None, "Rügen", von, 79.5, 40, "Notiz"])
    book.active.merge_cells("A1:E1")
    assert read(saved(book)) == [ROW]


def test_xlsx_from_an_old_mac():
    book = workbook(HEADER, CELLS)
    book.epoch = MAC_EPOCH
    assert read(saved(book)) == [ROW]


def test_shared_strings_with_runs_and_phonetic_hints():
    def change(parts):
        replacing(b't="inlineStr"><is><t>Sylt</t></is>', b't="s"><v>0</v>')(parts)
        link = b'<Relationship Id="s" Type="x/sharedStrings" Target="texts.xml"/></Relationships>'
        links = "xl/_rels/workbook.xml.rels"
        parts[links] = parts[links].replace(b"</Relationships>", link)
        parts["xl/texts.xml"] = (
            b'<sst xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><si>'
            b'<r><t>R_x00FC_</t></r> <r><t>gen</t></r><rPh sb="0" eb="1"><t>x</t></rPh></si></sst>'
        )

    assert read(saved(workbook(HEADER, ["Sylt", *CELLS[1:]]), change)) == [ROW]


def test_a_cell_merged_downwards_holds_for_each_row():
    book = workbook(HEADER, CELLS, CELLS, CELLS[:3])
    book.active.merge_cells("A2:A4")
    book.active.merge_cells("D2:D3")
    assert [(row["ziel"], row.get("kontingent")) for row in read(saved(book))] == [
        ("Rügen", 40),
        ("Rügen", 40),
        ("Rügen", None),
    ]


def test_a_formula_counts_by_its_saved_result_and_is_refused_without_one():
    book = workbook(HEADER, [*CELLS[:3], "=4*10"])
    assert "Zeile 2, Spalte „Kontingent“: Die Formel" in str(refused(saved(book)))
    assert read(saved(book, replacing(b"</f>", b"</f><v>39.99999999999999999</v>"))) == [ROW]


def test_a_result_of_zero_counts_only_if_the_workbook_was_calculated():
    book = workbook(HEADER, [*CELLS[:3], "=4*0"])
    zero = replacing(b"</f>", b"</f><v>0</v>")
    assert "Zeile 2, Spalte „Kontingent“: Die Formel" in str(refused(saved(book, zero)))
    book.calculation.fullCalcOnLoad = None
    assert read(saved(book, zero)) == [ROW | {"kontingent": 0}]


@pytest.mark.parametrize(
    "cell",
    [
        b't="inlineStr"><v>40</v><is><t>40</t></is>',
        b't="n"><v>40</v><is><t>40</t></is>',
        b't="inlineStr"><v>40</v>',
        b"><is><t>40</t></is>",
    ],
)
def test_a_value_is_read_once_wherever_it_stands(cell):
    assert read(saved(workbook(HEADER, CELLS), replacing(b't="n"><v>40</v>', cell))) == [ROW]


@pytest.mark.parametrize(
    ("rename", "old", "new"),
    [
        (lambda name: name.replace("/", "\\"), b"", b""),
        (str.upper, b"", b""),
        (lambda name: name.replace("xl/", "mappe/"), b"xl/", b"mappe/"),
        (lambda name: name.replace("workbook.", "mappe."), b"workbook.", b"mappe."),
        (
            str,
            b"schemas.openxmlformats.org/spreadsheetml/2006",
            b"purl.oclc.org/ooxml/spreadsheetml",
        ),
        (str, b'<family val="2"', b'<family val="34"'),
    ],
    ids=["backslashes", "capitals", "other folder", "other name", "strict", "odd font"],
)
def test_packages_as_other_programs_write_them(rename, old, new):
    def change(parts):
        for name in list(parts):
            parts[rename(name)] = parts.pop(name).replace(old, new)

    assert read(saved(workbook(HEADER, CELLS), change)) == [ROW]


@pytest.mark.parametrize(
    ("xml", "cause"),
    [(b"<a>" * 101 + b"</a>" * 101, "100 Ebenen"), (b"<a/>" * 200_001, "zu viele")],
    ids=["deep", "wide"],
)
def test_xml_that_would_fill_the_memory_is_refused(xml, cause):
    change = replacing(b"<sheetData>", xml + b"<sheetData>")
    assert cause in str(refused(saved(workbook(HEADER, CELLS), change)))


def test_an_error_cell_matters_only_in_our_columns():
    assert read(saved(workbook([*HEADER, "Notiz"], [*CELLS, "#REF!"]))) == [ROW]
    assert "#REF!" in str(refused(saved(workbook(HEADER, [*CELLS[:3], "#REF!"]))))


def test_every_visible_sheet_with_the_header_is_read():
    book = workbook(["Bitte ausfüllen"])
    for name in ("Sommer", "Winter", "Alt"):
        book.create_sheet(name).append(HEADER)
        book[name].append(CELLS)
    book["Alt"].sheet_state = "hidden"
    assert read(saved(book)) == [ROW, ROW]
    book["Winter"]["C2"] = "teuer"
    assert str(refused(saved(book))).startswith("Blatt „Winter“, Zeile 2, Spalte „Preis“")


def test_a_sheet_with_half_a_header_is_not_passed_over():
    book = workbook(HEADER, CELLS)
    book.create_sheet("Winter").append(["Ziel", "Termin", "Preis"])
    assert "Blatt „Winter“, Zeile 1, Spalte „Gültig von“" in str(refused(saved(book)))


def test_other_archives_and_xml_entities_are_refused():
    book = workbook(HEADER, CELLS)
    assert "keine xlsx" in str(refused(saved(book, lambda parts: parts.pop("xl/workbook.xml"))))
    entity = replacing(b"<worksheet", b'<!DOCTYPE w [<!ENTITY a "b">]><worksheet')
    assert "beschädigt" in str(refused(saved(book, entity)))


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.text(';,"\t\n\r .-/019€Ez', max_size=12), st.integers(0, len(CLEAN)))
def test_a_damaged_file_is_read_or_refused_in_one_line(noise, at):
    try:
        assert read(CLEAN[:at] + noise + CLEAN[at:])
    except SheetError as error:
        assert "\n" not in str(error)
