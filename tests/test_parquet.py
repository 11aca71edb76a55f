"""Parquet files and folders."""

import datetime
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from skfairsum._core.guards import RefusalError, forcing
from skfairsum._core.limits import MAX_ROW_BYTES
from skfairsum.io.reading import open_table
from skfairsum.io.tables import parquet
from skfairsum.io.tables.writing import table_writer


def save(path, cells, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    pq.write_table(pa.table({"a": cells, "other": cells}), path, **options)


def read(path, columns=("a",)):
    return open_table(path, columns).read().to_numpy().tolist()


def test_a_folder_is_read_in_order_with_its_partitions(tmp_path):
    for year in ("10", "9", "__HIVE_DEFAULT_PARTITION__"):
        save(tmp_path / f"year={year}" / "data.parquet", ["007"])
    assert read(tmp_path, ["year", "a"]) == [["9", "007"], ["10", "007"], [None, "007"]]


def test_a_folder_gives_the_files_that_arrow_finds(tmp_path):
    for number, name in enumerate(["in/000000_0", "linked/b.parquet", "in/_temporary/c.parquet"]):
        save(tmp_path / name, [number])
    (tmp_path / "in" / "link").symlink_to(tmp_path / "linked")
    (tmp_path / "in" / "_SUCCESS").touch()
    (tmp_path / "in" / "README.txt").write_text("Notes")
    with pytest.warns(UserWarning, match="not Parquet.* 'README.txt'"):
        assert read(tmp_path / "in") == [[0], [1]]
    (tmp_path / "in" / "late.csv").write_text("a\n2\n")
    with pytest.raises(RefusalError, match=r"late\.csv"):
        read(tmp_path / "in")


def test_rows_that_may_repeat_are_refused(tmp_path):
    save(tmp_path / "2024" / "a.parquet", [1])
    (tmp_path / "latest").symlink_to(tmp_path / "2024")
    (tmp_path / "_delta_log").mkdir()
    with pytest.raises(RefusalError, match="twice"):
        read(tmp_path)
    with forcing(True), pytest.warns(match="twice"), pytest.warns(match="Delta"):
        assert read(tmp_path) == [[1], [1]]


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ([4], [3.5], [4.0, 3.5]),
        ([None], [3], [None, 3]),
        (pa.array([1], pa.int8()), [2**40], [1, 2**40]),
        (pa.array([0.1], pa.float32()), [0.2], [0.1, 0.2]),
        ([Decimal("1.5")], [0.25], [1.5, 0.25]),
        ([4], ["four"], ["4", "four"]),
        (pa.array(["x"]).dictionary_encode(), pa.array(["y"], pa.large_string()), ["x", "y"]),
        ([[1]], [[2.5]], [[1.0], [2.5]]),
    ],
)
def test_types_are_widened_across_files(tmp_path, first, second, expected):
    save(tmp_path / "in" / "1.parquet", first)
    save(tmp_path / "in" / "2.parquet", second)
    table = open_table(tmp_path / "in", ["a"])
    with table_writer(tmp_path / "out.parquet", ["a"], table.types) as write:
        write(table.read())
    assert pq.read_table(tmp_path / "out.parquet")["a"].to_pylist() == expected


@pytest.mark.parametrize("version", ["1.0", "2.0"])
@pytest.mark.parametrize("use_dictionary", [True, False])
def test_many_pages_and_row_groups(tmp_path, version, use_dictionary):
    texts = [f"Text {number}." for number in range(3000)]
    options = {"data_page_size": 100, "row_group_size": 2500, "write_page_checksum": True}
    path = tmp_path / "a.parquet"
    save(path, texts, data_page_version=version, use_dictionary=use_dictionary, **options)
    assert open_table(path, ["a"]).read()["a"].to_dict() == dict(enumerate(texts, 1))


def test_a_huge_cell_is_refused_by_its_row(tmp_path, monkeypatch):
    save(path := tmp_path / "a.parquet", ["Fine.", "x" * (MAX_ROW_BYTES + 1)], compression="zstd")
    with pytest.raises(ValueError, match=f"Row 2 .* limit of {MAX_ROW_BYTES:,}"):
        read(path)
    monkeypatch.setattr(parquet, "MAX_PARQUET_PAGE_BYTES", 1000)
    with pytest.raises(ValueError, match=r"Rows 1 to 2 .* column 'a', over the limit of 1,000"):
        read(path)


@pytest.mark.parametrize("compression", ["none", "snappy", "zstd"])
def test_a_row_group_may_be_larger_than_a_page(tmp_path, monkeypatch, compression):
    monkeypatch.setattr(parquet, "MAX_PARQUET_PAGE_BYTES", 500_000)
    texts = [f"Text {number}. " + "Fine. " * 50 for number in range(3000)]
    save(path := tmp_path / "a.parquet", texts, compression=compression, use_dictionary=False)
    assert read(path) == [[text] for text in texts]


def test_a_huge_cell_among_many_is_refused_unread(tmp_path, monkeypatch):
    monkeypatch.setattr(parquet, "MAX_PARQUET_PAGE_BYTES", 10**6)
    save(
        path := tmp_path / "a.parquet",
        [""] * 20_000 + ["x" * 9 * 10**6],
        compression="zstd",
        write_statistics=False,
    )
    with pytest.raises(ValueError, match="over the limit of 1,000,000"):
        read(path)


def test_damaged_metadata_is_an_error_and_no_abort(tmp_path):
    save(path := tmp_path / "a.parquet", ["Fine."])
    optional, required = b"\x25\x02\x18\x01a", b"\x25\x00\x18\x01a"  # the column, in the schema
    assert optional in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(optional, required))
    with pytest.raises(ValueError, match=r"a\.parquet is .* damaged"):
        read(path)


def test_a_damaged_page_names_its_file(tmp_path):
    save(path := tmp_path / "a.parquet", ["Fine."] * 9)
    path.write_bytes(b"PAR1" + b"\xff" * 20 + path.read_bytes()[24:])
    with pytest.raises(ValueError, match=r"a\.parquet is .* damaged"):
        read(path)


@pytest.mark.parametrize("store_schema", [True, False])
def test_far_dates_in_old_style_timestamps(tmp_path, store_schema):
    days = [datetime.datetime(1, 1, 1), datetime.datetime(9999, 12, 31, 23, 59, 59, 999_999)]
    save(
        path := tmp_path / "a.parquet",
        days,
        use_deprecated_int96_timestamps=True,
        store_schema=store_schema,
    )
    table = open_table(path, ["a"])
    with table_writer(tmp_path / "out.parquet", ["a"], table.types) as write:
        write(table.read())
    assert read(path) == read(tmp_path / "out.parquet") == [[day] for day in days]


@pytest.mark.parametrize("kind", [pa.timestamp("ms"), pa.date64()])
def test_a_date_past_the_calendar_is_refused(tmp_path, kind):
    save(path := tmp_path / "a.parquet", pa.array([86_400_000 * 10**7], kind))
    with pytest.raises(ValueError, match="outside the years 1 to 9999 in column 'a'"):
        read(path)
