"""Tables are written whole, and their text stays text."""

import datetime
import json
import time
import zipfile
from decimal import Decimal

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skfairsum.io.reading import open_table
from skfairsum.io.subjects import Subjects
from skfairsum.io.tables.writing import table_writer, unguarded

ENDINGS = ["csv", "tsv.gz", "jsonl", "parquet", "xlsx"]


def write(path, texts):
    with table_writer(path, ["id", "summary"], {}) as append:
        for number, text in enumerate(texts):
            append(pd.DataFrame({"id": [f"0{number}"], "summary": [text]}))


FORMULAS = ["=1+1", "+SUM(A1)", "- wet floor", "@cmd", " =A1", "{=A1}", "<r>x</r>", "http://a.b"]


def test_formulas_stay_text(tmp_path):
    write(tmp_path / "out.xlsx", FORMULAS)
    cells = [row[1] for row in openpyxl.load_workbook(tmp_path / "out.xlsx").active][1:]
    assert [(c.value, c.data_type, c.hyperlink) for c in cells] == [
        (f, "s", None) for f in FORMULAS
    ]
    write(tmp_path / "out.csv", [*FORMULAS[:5], "-3.5"])
    expected = [f"'{formula}" for formula in FORMULAS[:5]]
    assert list(pd.read_csv(tmp_path / "out.csv").summary) == [*expected, "-3.5"]


@pytest.mark.parametrize("ending", ENDINGS)
@settings(max_examples=15)
@given(st.lists(st.text("ab é老🙂,;\"\t\n\\=-'").map("{}x".format), min_size=1, max_size=4))
def test_what_is_written_reads_back(tmp_path, ending, texts):
    write(tmp_path / f"out.{ending}", texts)
    found = open_table(tmp_path / f"out.{ending}", ["id", "summary"]).read()
    if "sv" in ending:
        found = found.map(unguarded)
    assert found.to_numpy().tolist() == [[f"0{number}", text] for number, text in enumerate(texts)]


def test_a_failed_write_leaves_the_old_file(tmp_path):
    (path := tmp_path / "out.xlsx").write_text("old")
    with pytest.raises(ValueError, match=r"Row 3 of .*out.xlsx .* 32,767"):
        write(path, ["fine", "🙂" * 20_000])
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def write_frame(path, columns):
    with table_writer(path, list(columns), {}) as append:
        append(pd.DataFrame(columns))


def test_a_header_stays_text(tmp_path):
    write_frame(path := tmp_path / "out.csv", {"a;=1+1": [], "=b": []})
    assert path.read_text() == '"a;=1+1","\'=b"\n'


def test_json_has_no_bare_infinity(tmp_path):
    write_frame(path := tmp_path / "out.jsonl", {"a": [np.inf, np.nan, [-np.inf], np.int8(1)]})
    found = [json.loads(line)["a"] for line in path.read_text().splitlines()]
    assert found == ["inf", None, ["-inf"], 1]


def test_a_workbook_is_fit_to_read(tmp_path):
    summary = "Lectures are clear. " * 20 + "\n\nLabs run late."
    write_frame(path := tmp_path / "out.xlsx", {"id": [7], "mean": [10 / 3], "text": [summary]})
    sheet = openpyxl.load_workbook(path).active
    assert [round(sheet.column_dimensions[letter].width) for letter in "ABC"] == [7, 9, 121]
    assert sheet.freeze_panes == "A2"
    assert (sheet["C2"].value, sheet["C2"].alignment.wrap_text) == (summary, True)
    assert sheet["B2"].number_format == "0.00"
    assert 6 * 14 < sheet.row_dimensions[2].height < 7 * 15
    with zipfile.ZipFile(path) as archive:
        assert b"customHeight" not in archive.read("xl/worksheets/sheet1.xml")


def test_a_tall_row_gets_smaller_print_and_then_a_warning(tmp_path):
    with pytest.warns(UserWarning, match="Row 4 of .* taller than Excel shows"):
        write(path := tmp_path / "out.xlsx", ["Fine.\n" * n_lines for n_lines in (20, 30, 50)])
    assert [cell.font.size for cell in openpyxl.load_workbook(path).active["B"][1:]] == [11, 9, 8]


@pytest.mark.parametrize("ending", ENDINGS)
def test_the_same_rows_give_the_same_bytes(tmp_path, monkeypatch, ending):
    write(first := tmp_path / f"first.{ending}", ["Fine."])
    monkeypatch.setattr(time, "time", lambda: 2e9)
    write(second := tmp_path / f"second.{ending}", ["Fine."])
    assert first.read_bytes() == second.read_bytes()


@pytest.mark.parametrize("ending", ENDINGS)
def test_an_interruption_leaves_nothing(tmp_path, ending):
    def texts():
        yield from ("Fine.", "Late.")
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        write(tmp_path / f"out.{ending}", texts())
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize("ending", ENDINGS)
@pytest.mark.parametrize("n_rows", [1, 100])
def test_a_full_disk_is_said_of_the_users_file(tmp_path, ending, n_rows):
    resource = pytest.importorskip("resource")
    texts = [np.random.default_rng(seed).bytes(999).hex() for seed in range(n_rows)]
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (500, usual[1]))
    try:
        with pytest.raises(OSError, match=rf"Could not write .*out\.{ending}: File too large"):
            write(tmp_path / f"out.{ending}", texts)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize("text", ["<r>a\x0b\r_x0041_</r>", "<r></r>", "<r><t>a</t> & b</r>"])
def test_text_that_looks_like_a_workbooks_own_markup(tmp_path, text):
    write(path := tmp_path / "out.xlsx", [text])
    assert open_table(path, ["summary"]).read().summary.tolist() == [text]


def written(path, cells, types=None):
    """The cells as they read back, after each was written as a chunk of its own."""
    with table_writer(path, ["a", "b"], types or {}) as append:
        for cell in cells:
            append(pd.DataFrame({"a": [cell], "b": "x"}, dtype=object))
    assert list(path.parent.iterdir()) == [path]
    return [(type(cell), cell) for cell in open_table(path, ["a", "b"]).read().a]


def typed(*cells):
    return [(type(cell), cell) for cell in cells]


DAY = datetime.datetime(2024, 3, 4)
ZONED = DAY.replace(tzinfo=datetime.UTC)


@pytest.mark.parametrize("ending", ["xlsx", "parquet"])
@pytest.mark.parametrize(
    "cell",
    [
        DAY,
        DAY.replace(hour=9),
        DAY.replace(year=9999),
        datetime.time(9, 30),
        datetime.timedelta(hours=30),
        True,
        7,
        2.5,
        "007",
    ],
    ids=str,
)
def test_a_subjects_one_value_keeps_its_type(tmp_path, ending, cell):
    merged = Subjects.named_in(pd.Series([*"abbb"])).listed([None, cell, None, cell])
    assert written(tmp_path / f"out.{ending}", merged) == typed(None, cell)


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        (DAY.date(), DAY),
        (Decimal("1.50"), 1.5),
        (Decimal("0.1234567890123456789"), "0.1234567890123456789"),
        (Decimal(10**30), str(10**30)),
        (DAY.replace(year=1850), "1850-03-04"),
        (ZONED, "2024-03-04 00:00:00+00:00"),
    ],
)
def test_what_excel_cannot_hold_is_written_as_text(tmp_path, cell, expected):
    assert written(tmp_path / "out.xlsx", [cell]) == typed(expected)


@pytest.mark.parametrize(
    ("cells", "kind", "expected"),
    [
        ([1, None, 2.5], None, [1.0, None, 2.5]),
        ([None, 1, 2.5, "x", 3], None, [None, "1", "2.5", "x", "3"]),
        ([True, 2], None, ["True", "2"]),
        ([2**60 + 1, 0.5], None, [str(2**60 + 1), "0.5"]),
        ([1, 10**20], None, ["1", str(10**20)]),
        ([{"k": 1}], None, ['{"k": 1}']),
        (
            [DAY, "2024-03-04; 2024-03-05"],
            pa.timestamp("ms"),
            ["2024-03-04", "2024-03-04; 2024-03-05"],
        ),
        ([["x"], "ab"], pa.list_(pa.string()), ['["x"]', "ab"]),
        ([None, ZONED], pa.timestamp("ms", "UTC"), [None, ZONED]),
    ],
)
def test_a_parquet_column_widens_to_hold_later_rows(tmp_path, cells, kind, expected):
    assert written(path := tmp_path / "out.parquet", cells, {"a": kind}) == typed(*expected)
    assert pq.read_schema(path).field("b").type == pa.string()
