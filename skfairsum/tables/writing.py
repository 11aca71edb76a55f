"""Write a table a chunk at a time, so that text stays text."""

from __future__ import annotations

import csv
import gzip
import json
import math
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, cast

import pandas as pd

from skfairsum._core.files import atomic
from skfairsum.tables.formats import is_named_gzip, kind_of
from skfairsum.tables.values import as_text

Write = Callable[[pd.DataFrame], None]

_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[=+\-@＝＋－＠])")
_PLAIN_NUMBER = re.compile(r"[-+]?\d+(?:[.,]\d+)?(?:e[-+]?\d+)?")
_XLSX_ROWS, _XLSX_CELL = 1_048_576, 32_767


@contextmanager
def table_writer(path: Path, columns: Sequence[str], types: Mapping[str, Any]) -> Iterator[Write]:
    """A function that appends rows. `types` are Arrow's; other Parquet columns are strings."""
    kind = kind_of(path)
    with atomic(path) as scratch:
        if kind == "xlsx":
            writer = _workbook(scratch, columns)
        elif kind == "parquet":
            writer = _parquet(scratch, columns, types)
        elif kind == "jsonl":
            writer = _json_lines(scratch, columns, is_named_gzip(path))
        else:
            writer = _delimited(
                scratch, columns, "\t" if kind == "tsv" else ",", is_named_gzip(path)
            )
        with writer as write:
            yield lambda frame: write(frame[list(columns)])


def _rows(frame: pd.DataFrame) -> Iterator[list[Any]]:
    for row in frame.to_numpy(object).tolist():
        yield [None if pd.isna(cell) is True else cell for cell in row]


def _open_text(path: Path, packed: bool) -> IO[str]:
    opener: Any = gzip.open if packed else open
    return cast("IO[str]", opener(path, "wt", encoding="utf-8", errors="replace", newline=""))


def _defused(cell: Any) -> str:
    """With a leading apostrophe, where a spreadsheet would otherwise run it as a formula."""
    text = as_text(cell)
    return "'" + text if _FORMULA.match(text) and not _PLAIN_NUMBER.fullmatch(text) else text


def unguarded(cell: Any) -> str:
    """The text of a cell that was written here, without the apostrophe that kept it text."""
    text = as_text(cell)
    return text[1:] if _defused(text[1:]) == text else text


@contextmanager
def _delimited(path: Path, columns: Sequence[str], separator: str, packed: bool) -> Iterator[Write]:
    with _open_text(path, packed) as file:
        # All in quotes, or a spreadsheet set to semicolons would find formulas after them.
        writer = csv.writer(file, delimiter=separator, quoting=csv.QUOTE_ALL)
        csv.writer(file, delimiter=separator).writerow(map(_defused, columns))
        yield lambda frame: writer.writerows(map(_defused, row) for row in _rows(frame))


@contextmanager
def _json_lines(path: Path, columns: Sequence[str], packed: bool) -> Iterator[Write]:
    def line(row: list[Any]) -> str:
        return json.dumps(dict(zip(columns, row, strict=True)), default=as_text) + "\n"

    with _open_text(path, packed) as file:
        yield lambda frame: file.writelines(map(line, _rows(frame)))


def _encodable(cell: Any) -> str:
    return as_text(cell).encode("utf-8", "replace").decode()


@contextmanager
def _parquet(path: Path, columns: Sequence[str], types: Mapping[str, Any]) -> Iterator[Write]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    schema = pa.schema([(name, types.get(name, pa.string())) for name in columns])

    def cells(frame: pd.DataFrame, name: str) -> list[Any]:
        given = frame[name].tolist()
        return given if name in types else [c if c is None else _encodable(c) for c in given]

    with pq.ParquetWriter(path, schema) as writer:
        yield lambda frame: writer.write_table(
            pa.table({name: cells(frame, name) for name in columns}, schema)
        )


@contextmanager
def _workbook(path: Path, columns: Sequence[str]) -> Iterator[Write]:
    import xlsxwriter

    # Its scratch files hold the text, so they go beside the output and not to /tmp.
    with xlsxwriter.Workbook(path, {"constant_memory": True, "tmpdir": path.parent}) as book:
        sheet = book.add_worksheet()
        wrapped = book.add_format({"text_wrap": True, "valign": "top"})
        bold = book.add_format({"bold": True})
        sheet.freeze_panes(1, 0)
        for at, name in enumerate(columns):
            sheet.set_column(at, at, 100 if name in ("summary", "sentence") else 16, wrapped)
            sheet.write_string(0, at, name, bold)
        n_rows = 1

        def write(frame: pd.DataFrame) -> None:
            nonlocal n_rows
            if n_rows + len(frame) > _XLSX_ROWS:
                raise ValueError(f"A sheet holds {_XLSX_ROWS:,} rows. Write .csv or .parquet.")
            for row in _rows(frame):
                for at, cell in enumerate(row):
                    _write_cell(sheet, n_rows, at, cell)
                n_rows += 1

        yield write


def _write_cell(sheet: Any, row: int, column: int, cell: Any) -> None:
    if isinstance(cell, bool):
        sheet.write_boolean(row, column, cell)
    elif isinstance(cell, int | float) and math.isfinite(cell) and abs(cell) < 1e15:
        sheet.write_number(row, column, cell)
    elif len(text := _encodable(cell)) > _XLSX_CELL:
        raise ValueError(
            f"Row {row + 1} of the output has {len(text):,} characters, and a workbook's cell "
            f"holds {_XLSX_CELL:,}. Write .csv or .parquet."
        )
    elif text.startswith("<r>") and text.endswith("</r>"):
        sheet.write_rich_string(row, column, text[0], text[1], text[2:])  # or it passes as XML
    elif text:
        sheet.write_string(row, column, text)
