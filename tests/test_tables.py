"""Files as people save them."""

import gzip

import numpy as np
import openpyxl
import pandas as pd
import pytest

from skfairsum.io.reading import open_table
from skfairsum.io.tables.values import as_text, parse_labels, parse_numbers

CLEAN = pd.DataFrame(
    {
        "id": ["007", "010", "011"],
        "review": ['Café; "good",\nreally.', "NA", "It’s fine."],
        "mean rating": [4.5, 2.0, 3.25],
    }
)
CSV = CLEAN.to_csv(index=False)
SEMICOLONS = CLEAN.to_csv(index=False, sep=";", decimal=",")
JSON_LINES = CLEAN.to_json(orient="records", lines=True)


def read(path, columns=tuple(CLEAN), sheet=None):
    return open_table(path, columns, sheet).read()


def test_optional_columns_come_where_the_file_has_them(tmp_path):
    (path := tmp_path / "a.csv").write_text(CSV, "utf-8")
    assert open_table(path, ["id"], optional=["note", "Review"]).columns == ["id", "Review"]


def check_is_clean(path):
    found = read(path)
    assert found[["id", "review"]].map(as_text).to_numpy().tolist() == (
        CLEAN[["id", "review"]].to_numpy().tolist()
    )
    assert list(parse_numbers(found["mean rating"], "rating")) == list(CLEAN["mean rating"])


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("clean.csv", CSV.encode()),
        ("bom.CSV", CSV.encode("utf-8-sig")),
        ("utf16.csv", CSV.encode("utf-16")),
        ("unmarked.csv", CSV.encode("utf-16-le")),
        ("windows.csv", CSV.replace("\n", "\r\n").encode()),
        ("mac.csv", CSV.replace("\n", "\r").encode()),
        ("semicolons.csv", SEMICOLONS.encode()),
        ("hint.csv", f"sep=;\n{SEMICOLONS}".encode()),
        ("titled.csv", f"Reviews, spring\n,,\n\n{CSV},,\n\n".encode()),
        ("headers.csv", CSV.replace("id,review,mean rating", " ID ,Review,Mean  Rating").encode()),
        ("packed.csv.gz", gzip.compress(CSV.encode())),
        ("tabs.tsv", CLEAN.to_csv(index=False, sep="\t").encode()),
        ("unicode.txt", CLEAN.to_csv(index=False, sep="\t").encode("utf-16")),
        ("lines.jsonl", f"\n{JSON_LINES}\n".encode("utf-8-sig")),
        ("lines.jsonl.gz", gzip.compress(JSON_LINES.encode())),
        ("columns.parquet", CLEAN.to_parquet()),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_variants_read_as_the_clean_file(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    check_is_clean(tmp_path / name)


def test_a_workbook_with_a_cover_sheet_title_rows_and_formatted_ids(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes on this export"])
    sheet = book.create_sheet("Data")
    for row in (["Spring reviews"], [], ["ID", " Review", "Mean Rating"], []):
        sheet.append(row)
    for number, *rest in CLEAN.to_numpy().tolist():
        sheet.append([int(number), *rest])
        sheet.cell(sheet.max_row, 1).number_format = "000"
    book.save(path := tmp_path / "book.xlsx")
    check_is_clean(path)

    book.copy_worksheet(sheet)
    book.save(path)
    with pytest.raises(ValueError, match="--sheet"):
        read(path)
    assert len(read(path, sheet="data")) == 3


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", b"", "is empty"),
        ("a.csv", CSV.replace("review", "notes").encode(), "columns are 'id', 'notes', 'mean"),
        ("a.csv", b"id,Review,REVIEW,mean rating\n", "several columns called 'review'"),
        ("a.csv", f'{CSV}4,"open,3\n5,shut,3\n'.encode(), "unclosed quote"),
        ("a.csv", f"{CSV}4,one, two,3\n".encode(), "4 cells on line 6"),
        ("a.csv", CLEAN.to_parquet(), "true ending"),
        ("a.csv.gz", gzip.compress(CSV.encode())[:-12], "truncated"),
        ("a.jsonl", b"[1, 2]", "Line 1"),
        ("a.parquet", CLEAN.to_parquet()[:-12], "truncated"),
        ("a.xlsx", CSV.encode(), "not a readable"),
        ("a.doc", b"", "what kind of table"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_faulty_file_is_explained(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(ValueError, match=message):
        read(tmp_path / name)


def test_labels_that_differ_in_case_or_spaces_are_one():
    labels = parse_labels(pd.Series(["Pass", " pass", "Pass", "ＰＡＳＳ\xa0", "", "NA", "#N/A"]))
    assert list(labels) == ["Pass"] * 4 + [None, "NA", None]


def test_a_label_is_one_however_it_was_typed():
    labels = parse_labels(pd.Series(["1.0", 1, "1,0", "10", "1 0", "01", "Male", "male."]))
    assert list(labels) == ["1", "1", "1", "10", "1 0", "01", "Male", "Male"]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["4,5", "3", "NA"], [4.5, 3, np.nan]),
        (["4,125", "3,5"], [4.125, 3.5]),
        (["1,234.5", "2,000"], [1234.5, 2000]),
        (["1 234,5", "4,0"], [1234.5, 4]),
        (["−1", " 2.5 "], [-1, 2.5]),
    ],
)
def test_numbers(cells, expected):
    np.testing.assert_equal(parse_numbers(pd.Series(cells), "rating"), expected)


STARS = [1, 2, 3, 4, 5] * 2


@pytest.mark.parametrize(
    ("scale", "codes"),
    [
        *((STARS, [code]) for code in (-999, -99, -9, -1, 9, 77, 99, 999.9, 9999, -9999)),
        (STARS, [8, 9]),
        (STARS, [-9, -8, 97, 98, 99]),
        ([4], [-999]),
        ([0, 1], [99]),
        ([9, 8, 10], [99]),
        ([-2, -1, 0, 1, 2], [-99]),
        ([55, 88, 99, 100], [-1, 999]),
        ([1200, 3400], [-999]),
    ],
)
def test_a_code_for_no_answer_is_left_out_or_refused(scale, codes):
    named = ", ".join(map(str, codes))
    cells, said = pd.Series(scale + codes, dtype=object), rf"has {named} \(row {len(scale)}\b"
    if max(codes) < -9:
        with pytest.warns(UserWarning, match=said):
            np.testing.assert_equal(parse_numbers(cells, "rating"), scale + [np.nan] * len(codes))
    else:
        with pytest.raises(ValueError, match=said):
            parse_numbers(cells, "rating")


@pytest.mark.parametrize(
    "scale",
    [
        [*range(1, 10)] * 2,
        [3, 5, 9],
        [60, 77, 88, 99],
        [99],
        [-1, 0, 1],
        [*range(-9, 10)],
        [1, 2, 500],
        [-88, -87.6],
        [],
    ],
)
def test_a_value_of_the_scale_is_no_code(scale, recwarn):
    assert list(parse_numbers(pd.Series(scale, dtype=object), "rating")) == scale
    assert not recwarn


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["1,234", "3"], "decimal or thousands"),
        *((["4", cell], "row 1") for cell in ("four", "3 4", "3. 5", "4²", "1e999")),
    ],
)
def test_unclear_numbers_are_refused(cells, message):
    with pytest.raises(ValueError, match=message):
        parse_numbers(pd.Series(cells), "rating")
