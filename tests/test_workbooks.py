"""What a workbook holds besides plain values."""

import datetime
import zipfile

import openpyxl
import pytest
import xlsxwriter

from skfairsum._core.guards import RefusalError
from skfairsum._core.limits import MAX_ROW_BYTES
from skfairsum.io.reading import open_table
from skfairsum.io.subjects import Subjects

COLUMNS = ["who", "review"]
SHEET = "xl/worksheets/sheet1.xml"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "book.xlsx"


@pytest.fixture
def book(path):
    book = xlsxwriter.Workbook(path)
    book.add_worksheet("Data").write_row(0, 0, COLUMNS)
    return book


@pytest.fixture
def sheet(book):
    return book.worksheets()[0]


def read(path, **options):
    return open_table(path, COLUMNS, **options).read().to_numpy().tolist()


def rewrite(path, part, old, new):
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist()}
    assert old in parts[part]
    parts[part] = parts[part].replace(old, new)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)


def test_a_merged_cell_stands_in_each_of_its_rows(path, book, sheet):
    sheet.merge_range("A2:A4", "Ann")
    sheet.write("B2", "Late.")
    sheet.merge_range("B3:B4", "Fair.")
    sheet.write_column("C2", [1, 2, 3])
    sheet.merge_range("A5:A6", "Bo")  # only to make the row taller
    sheet.merge_range("B5:B6", "Kind.")
    sheet.write("B7", "Dull.")
    book.close()
    ann = [["Ann", "Late."], ["Ann", "Fair."], ["Ann", "Fair."]]
    assert read(path) == [*ann, ["Bo", "Kind."], [None, "Dull."]]
    cells = open_table(path, COLUMNS).read()[:4]
    texts = Subjects.named_in(cells.who).texts(cells[["review"]])
    assert [text for text, _ in texts] == ["Late.\n\nFair.", "Kind."]


def test_a_formula_gives_its_stored_value(path, book, sheet):
    sheet.write_formula("A2", "=1+1", None, 2)
    sheet.write_formula("B2", '="Late."', None, "Late.")
    sheet.write_formula("C2", "=A2")  # not asked for
    book.close()
    assert read(path) == [[2, "Late."]]


def test_a_formula_without_a_value_is_refused(path, book, sheet):
    sheet.write_row("A2", ["Ann", '="Very late."'])
    book.close()
    with pytest.raises(ValueError, match=r"Row 2 .* no stored value in column 'review'"):
        read(path)
    openpyxl.load_workbook(path).save(path)  # which stores none at all, where that stored 0
    with pytest.raises(ValueError, match=r"Row 2 .* no stored value"):
        read(path)


@pytest.mark.parametrize("text", ["=) Great class", "=[", "=very good class"])
def test_prose_that_a_library_took_for_a_formula_is_read(path, book, sheet, text):
    sheet.write_row("A2", ["Ann", text])
    book.close()
    assert read(path) == [["Ann", text]]
    openpyxl.load_workbook(path).save(path)
    assert read(path) == [["Ann", text]]


def test_errors_are_empty_and_hidden_rows_are_read(path, book, sheet):
    sheet.write_row("A2", ["Ann", "Late."])
    sheet.set_row(1, options={"hidden": True})
    sheet.write("A3", "Bo")
    sheet.write_formula("B3", "=NA()", None, "#N/A")
    book.close()
    with pytest.warns(UserWarning, match="Hidden.*row 2"), pytest.warns(match="Errors.*row 3"):
        assert read(path) == [["Ann", "Late."], ["Bo", None]]


def test_text_that_excel_took_for_a_formula_is_refused(path, book, sheet):
    sheet.write_formula("B2", "=-Great", None, "#NAME?")
    book.close()
    with pytest.raises(RefusalError, match=r"Row 2 .* #NAME\?"):
        read(path)


def test_a_hidden_sheet_is_read_only_by_name(path, book, sheet):
    sheet.write_row("A2", ["Ann", "Late."])
    cover = book.add_worksheet("Cover")
    cover.write("A1", "Notes")
    cover.activate()
    sheet.hide()
    book.close()
    with pytest.raises(ValueError, match="--sheet can choose 'Data'"):
        read(path)
    assert read(path, sheet="data") == [["Ann", "Late."]]


def test_cells_are_read_as_they_are_shown(path, book, sheet):
    day = datetime.datetime(2024, 3, 14)
    sheet.write("A2", day, book.add_format({"num_format": "dd.mm.yyyy"}))
    sheet.write_rich_string("B2", "Very ", book.add_format({"bold": True}), "late", ".")
    sheet.write_row("A3", [True, "a\x0b_x0041_\r\n🙂"])
    sheet.write_row("A1000000", [2.5, "Far."])
    sheet.write("XFD1000000", "note")
    sheet.write("F9", "A note beside the table")
    book.close()
    rewrite(path, SHEET, "A1:XFD1000000", "A1:A1")
    rewrite(path, "xl/sharedStrings.xml", "Far.</t>", "Far.</t><rPh><t>guide</t></rPh>")
    assert read(path) == [[day, "Very late."], [True, "a\x0b_x0041_\r\n🙂"], [2.5, "Far."]]


def test_a_strict_workbook_with_a_faulty_style_is_read(path, book, sheet):
    sheet.write("A2", 123, book.add_format({"num_format": "00000"}))
    sheet.write("B2", "Late.")
    book.close()
    rewrite(path, "xl/styles.xml", '<fill><patternFill patternType="none"/></fill>', "<fill/>")
    usual, strict = (
        "schemas.openxmlformats.org/spreadsheetml/2006",
        "purl.oclc.org/ooxml/spreadsheetml",
    )
    for part in (SHEET, "xl/workbook.xml", "xl/sharedStrings.xml", "xl/styles.xml"):
        rewrite(path, part, usual, strict)
    assert read(path) == [["00123", "Late."]]


@pytest.mark.parametrize(
    ("part", "old", "new"),
    [
        ("xl/sharedStrings.xml", "Late.", "{}"),
        (SHEET, '<c r="B3" t="s"><v>4</v></c>', '<c t="inlineStr"><is><t>{}</t></is></c>'),
    ],
)
def test_a_huge_cell_is_refused_by_its_row(path, book, sheet, part, old, new):
    sheet.write_row("A2", ["Ann", "Fair."])
    sheet.write_row("A3", ["Ann", "Late."])
    book.close()
    rewrite(path, part, old, new.format("x" * 2 * MAX_ROW_BYTES))
    with pytest.raises(ValueError, match=f"Row 3 .* limit of {MAX_ROW_BYTES:,}"):
        read(path)


@pytest.mark.parametrize("limit", ["MAX_WORKBOOK_BYTES", "MAX_MERGED_RANGES"])
def test_a_workbook_past_a_limit_is_refused(path, book, sheet, monkeypatch, limit):
    monkeypatch.setattr(f"skfairsum._core.limits.{limit}", 0)
    sheet.merge_range("A2:A3", "Ann")
    book.close()
    with pytest.raises(ValueError, match="over the limit of 0"):
        read(path)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("<worksheet ", '<!DOCTYPE a [<!ENTITY b "c">]><worksheet '),
        ("</worksheet>", ""),
        ('<row r="1"', '<row r="1e999"'),
        ("UTF-8", "shift_jis"),
        ("<v>1</v>", "<v>9</v>"),
        ("<v>1</v>", "<v>one</v>"),
    ],
)
def test_a_damaged_sheet_is_refused(path, book, old, new):
    book.close()
    rewrite(path, SHEET, old, new)
    with pytest.raises(ValueError, match="not a readable"):
        read(path)
