"""Damaged tables give rows or a clear error, and sound ones the right rows."""

import csv
import datetime
import gzip
import io
import json
import os
import re
import zipfile

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from skfairsum import Redactor
from skfairsum.io.reading import open_table
from skfairsum.io.subjects import Subjects
from skfairsum.io.tables.values import as_text, as_texts, parse_labels, parse_numbers
from skfairsum.io.tables.writing import table_writer
from skfairsum.review.explanation import overridden
from skfairsum.review.key import Entry, open_key
from skfairsum.review.overrides import read_file

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
quick = settings(max_examples=int(os.environ.get("FUZZ_EXAMPLES", 25)))

COLUMNS = ["who", "review"]
DAY = datetime.datetime(2024, 3, 4)


def read_or_refuse(path, content):
    path.write_bytes(content)
    try:
        cells = open_table(path, COLUMNS).read()
    except ValueError as error:
        assert path.name in str(error)
        return
    assert list(cells) == COLUMNS
    assert cells.index.is_monotonic_increasing or path.suffix == ".xlsx"
    assert all(isinstance(as_text(cell), str) for cell in cells.to_numpy().flat)


@st.composite
def damaged(draw, content, pieces):
    for _ in range(draw(st.integers(1, 3))):
        random = draw(st.randoms(use_true_random=True))
        at = random.randrange(len(content) + 1)
        piece = draw(pieces)
        content = (
            content[:at] + piece + content[at + random.choice([0, len(piece), len(piece), 9]) :]
        )
    return content


MARKS = st.binary(max_size=2) | st.sampled_from(
    [
        *(mark.encode() for mark in '",;\t|\n\r\0\x1a\ufeff{}[]:\\'),
        b"NaN",
        b"1e999",
        b"\\ud800",
        b"\xff\xfe",
        b"\nTotal,\n",
        b"sep=;\n",
    ]
)
TEXTS = {
    "a.csv": 'who,review,n\nAnn,"Late, and ""rude"".\nFair.",1\nBo,Café.,2\n'.encode(),
    "a.tsv": "who\treview\nAnn\tLate.\nBo\tFair.\n".encode("utf-16"),
    "a.jsonl": b'{"who": 1, "review": "Late."}\n{"who": 2.5, "review": "Fair.", "n": [{}]}\n',
    "a.csv.gz": gzip.compress(b"who,review\nAnn,Late.\n", mtime=0),
}


KEY = b"code,subject,remark\nB2CD3F,007,new\nG4HJ5K,Ann,\nM6NP7Q,Bo,x\n"
OVERRIDES = (
    b"row,start,end,sentence,kept,note,original,model_kept,model_sentence\n"
    b'1,0,5,Late.,FALSE,"a, b",Late.,TRUE,Late.\n1,6,11,Just.,TRUE,,Fair.,TRUE,Fair.\n'
)


@quick
@given(damaged(KEY, MARKS))
def test_a_damaged_key_is_refused_or_keeps_its_codes(tmp_path, content):
    path, subjects = tmp_path / "key.csv", ["007", "Ann", "Bo", "Cy"]
    path.write_bytes(content)
    try:
        with open_key(path) as key:
            codes = key.codes([*map(Entry, subjects)])
    except ValueError as error:
        assert path.name in str(error)
        return
    assert len(set(codes)) == len(subjects)
    with open_key(path) as key:
        assert key.codes([*map(Entry, subjects)]) == codes


@quick
@given(damaged(OVERRIDES, MARKS))
def test_damaged_overrides_are_refused_or_change_only_their_sentences(tmp_path, content):
    path, explanation = tmp_path / "o.csv", Redactor().explain(["Late. Fair. Kind."])
    path.write_bytes(content)
    try:
        assert overridden(explanation, read_file(path)).summaries[0].endswith("Kind.")
    except ValueError as error:
        assert path.name in str(error)


def workbook():
    with xlsxwriter.Workbook(content := io.BytesIO(), {"in_memory": True}) as book:
        book.set_properties({"created": DAY})
        sheet = book.add_worksheet()
        sheet.write_row("A1", COLUMNS)
        sheet.merge_range("A2:A3", "Ann")
        sheet.write_column("B2", ["Late.", True, 2.5])
        sheet.write("A4", DAY, book.add_format({"num_format": "d.m.yy"}))
        sheet.write("A5", 7, book.add_format({"num_format": "000"}))
        sheet.write_formula("B5", "=1+1", None, 2)
    return content.getvalue()


def parquet():
    cells = {"who": [DAY, None, DAY], "review": ["Late.", "Fair.", "Late."]}
    pq.write_table(pa.table(cells), content := io.BytesIO(), store_schema=False)
    return content.getvalue()


FILES = TEXTS | {"a.xlsx": workbook(), "a.parquet": parquet()}


@pytest.mark.parametrize("name", FILES)
@quick
@given(st.data())
def test_damaged_bytes(tmp_path, name, data):
    read_or_refuse(tmp_path / name, data.draw(damaged(FILES[name], MARKS)))


ODD = [
    "",
    "x",
    "-1",
    "0",
    "1.5",
    "1e999",
    "nan",
    "9" * 30,
    "A0",
    "ZZZZ1",
    "A9:A2",
    "d",
    "e",
    "s",
    "²",
]


@pytest.mark.parametrize("part", ["worksheets/sheet1.xml", "workbook.xml", "styles.xml"])
@quick
@given(st.randoms(use_true_random=True), st.sampled_from(ODD))
def test_odd_values_in_a_workbook(tmp_path, part, random, odd):
    with (
        zipfile.ZipFile(io.BytesIO(FILES["a.xlsx"])) as old,
        zipfile.ZipFile(content := io.BytesIO(), "w") as new,
    ):
        for name in old.namelist():
            xml = old.read(name).decode()
            if name == f"xl/{part}":
                value = random.choice(list(re.finditer(r'(?<==")[^"]*|(?<=<v>)[^<]*', xml)))
                xml = xml[: value.start()] + odd + xml[value.end() :]
            new.writestr(name, xml)
    read_or_refuse(tmp_path / "a.xlsx", content.getvalue())


LETTERS = st.characters(codec="utf-8", exclude_characters="\r\ufeff\x1a\0") | st.sampled_from(
    ',;"\t\n _<>&'
)
SENTENCES = st.lists(
    st.text(LETTERS, max_size=12).map("So {} it is.".format), min_size=1, max_size=4
)


@quick
@given(
    SENTENCES,
    st.sampled_from(",;\t|"),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32"]),
)
def test_any_text_in_any_dialect(tmp_path, texts, separator, ending, encoding):
    with (path := tmp_path / "a.csv").open("w", encoding=encoding, newline="") as file:
        csv.writer(file, delimiter=separator, lineterminator=ending).writerows(
            [COLUMNS, *enumerate(texts)]
        )
    assert open_table(path, COLUMNS).read().review.tolist() == texts


@quick
@given(SENTENCES, st.booleans())
def test_any_text_in_json_lines(tmp_path, texts, ensure_ascii):
    lines = (json.dumps({"who": 1, "review": text}, ensure_ascii=ensure_ascii) for text in texts)
    (path := tmp_path / "a.jsonl").write_text("\n".join(lines), "utf-8")
    assert open_table(path, COLUMNS).read().review.tolist() == texts


CELLS = st.one_of(
    st.none(),
    st.booleans(),
    st.integers(),
    st.floats(),
    st.decimals(allow_nan=False, allow_infinity=False, places=3),
    st.datetimes(),
    st.dates(),
    st.times(),
    st.timedeltas(),
    st.binary(max_size=4),
    st.text("0189.,-+e ²٣\ud800", max_size=6),
    st.sampled_from([1e308, 10**400]),
)


@pytest.mark.parametrize("ending", ["csv", "jsonl", "xlsx", "parquet"])
@quick
@given(st.lists(CELLS, min_size=1, max_size=4))
def test_any_cells_are_written(tmp_path, ending, cells):
    with table_writer(path := tmp_path / f"a.{ending}", COLUMNS, {}) as append:
        for cell in cells:
            append(pd.DataFrame({"who": pd.Series([cell], dtype=object), "review": "Fair."}))
    assert open_table(path, COLUMNS).read().review.tolist() == ["Fair."] * len(cells)


@quick
@given(st.lists(CELLS, max_size=4))
def test_any_cells_are_labels_and_numbers_or_refused(cells):
    column = pd.Series(cells, dtype=object, name="rating")
    assert len(parse_labels(column)) == len(as_texts(column)) >= len(Subjects.named_in(column))
    try:
        assert len(parse_numbers(column, "rating")) == len(cells)
    except ValueError as error:
        assert "'rating'" in str(error)
