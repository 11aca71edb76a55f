"""Write a table a chunk at a time, so that text stays text. The same rows give the same bytes."""

from __future__ import annotations

import csv
import datetime
import gzip
import io
import json
import math
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from traceback import walk_tb
from typing import IO, Any
from zipfile import ZipFile

import numpy as np
import pandas as pd

from skfairsum._core.files import SCRATCH_PREFIX, atomic, naming_errors
from skfairsum.tables.formats import is_named_gzip, kind_of
from skfairsum.tables.values import as_text

_Append = Callable[[list[list[Any]]], object]  # takes a list of cells for each column

_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[=+\-@＝＋－＠])")
_PLAIN_NUMBER = re.compile(r"[-+]?\d+(?:[.,]\d+)?(?:e[-+]?\d+)?")
_XLSX_ROWS, _XLSX_CELL = 1_048_576, 32_767
_WIDEST_ALONE, _WIDEST_TOGETHER, _NARROWEST_PROSE = 110, 150, 45  # in characters


@contextmanager
def table_writer(
    path: Path, columns: Sequence[str], types: Mapping[str, Any], into: Path | None = None
) -> Iterator[Callable[[pd.DataFrame], None]]:
    """A function that appends rows. `types` are Arrow's; other Parquet columns are strings.

    With `into`, that scratch file is filled, and the caller puts it in the place of `path`.
    """
    kind = kind_of(path)
    staged = nullcontext(into) if into else atomic(path)
    with staged as scratch, naming_errors(path), scratch.open("wb") as file:
        if kind == "xlsx":
            writer = _workbook(file, columns, path)
        elif kind == "parquet":
            writer = _parquet(file, columns, types)
        elif kind == "jsonl":
            writer = _json_lines(_text(file, path), columns)
        else:
            writer = _delimited(_text(file, path), columns, "\t" if kind == "tsv" else ",")
        with writer as append:

            def write(frame: pd.DataFrame) -> None:
                with naming_errors(path):  # here, since several files may be open
                    append([list(map(_plain, frame[name].tolist())) for name in columns])

            yield write


def _plain(cell: Any) -> Any:
    if isinstance(cell, str):
        return cell if cell.isascii() else cell.encode("utf-8", "replace").decode()
    if pd.isna(cell) is True:
        return None
    return cell.item() if isinstance(cell, np.number | np.bool_) else cell


def _text(file: IO[bytes], path: Path) -> IO[str]:
    packed: Any = gzip.GzipFile("", "wb", 6, file, mtime=0) if is_named_gzip(path) else file
    return io.TextIOWrapper(packed, "utf-8", "replace", newline="")


def _guarded(cell: Any) -> str:
    """With a leading apostrophe, where a spreadsheet would otherwise run it as a formula."""
    text = as_text(cell)
    return "'" + text if _FORMULA.match(text) and not _PLAIN_NUMBER.fullmatch(text) else text


def unguarded(cell: Any) -> str:
    """The text of a cell that was written here, without the apostrophe that kept it text."""
    text = as_text(cell)
    return text[1:] if _guarded(text[1:]) == text else text


@contextmanager
def _delimited(file: IO[str], columns: Sequence[str], separator: str) -> Iterator[_Append]:
    with file:
        # All in quotes, or a spreadsheet set to semicolons would find formulas after them.
        writer = csv.writer(file, delimiter=separator, quoting=csv.QUOTE_ALL)
        writer.writerow(map(_guarded, columns))
        yield lambda cells: writer.writerows(map(_guarded, r) for r in zip(*cells, strict=True))


@contextmanager
def _json_lines(file: IO[str], columns: Sequence[str]) -> Iterator[_Append]:
    def line(*row: Any) -> str:
        return json.dumps(_finite(dict(zip(columns, row, strict=True))), default=as_text) + "\n"

    with file:
        yield lambda cells: file.writelines(map(line, *cells))


def _finite(value: Any) -> Any:
    """JSON has neither NaN nor infinity."""
    if isinstance(value, dict):
        return {key: _finite(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(inner) for inner in value]
    if isinstance(value, float) and not math.isfinite(value):
        return as_text(value) or None
    return value


@contextmanager
def _parquet(
    file: IO[bytes], columns: Sequence[str], types: Mapping[str, Any]
) -> Iterator[_Append]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    schema = pa.schema([(name, types.get(name, pa.string())) for name in columns])

    def typed(name: str, cells: list[Any]) -> list[Any]:
        return cells if name in types else [c if c is None else as_text(c) for c in cells]

    with pq.ParquetWriter(file, schema) as writer:
        yield lambda cells: writer.write_table(
            pa.table([*map(typed, columns, cells)], schema=schema)
        )


@contextmanager
def _workbook(file: IO[bytes], columns: Sequence[str], path: Path) -> Iterator[_Append]:
    import xlsxwriter

    # Its scratch files hold the text, so they go beside the output and not to /tmp.
    with TemporaryDirectory(prefix=SCRATCH_PREFIX, dir=Path(file.name).parent) as folder:
        options = {"constant_memory": True, "tmpdir": folder, "use_zip64": True}
        book = xlsxwriter.Workbook(file, options)
        book.set_properties({"created": datetime.datetime(2000, 1, 1)})
        sheet = _Sheet(book, columns, path)
        try:
            yield sheet.append
            sheet.lay_out()
            book.close()
        except BaseException as error:
            is_wrapped = isinstance(error, xlsxwriter.exceptions.FileCreateError)
            cause = error.args[0] if is_wrapped else error
            # It leaves its files open, to fail once more when they are collected.
            held = (v for frame, _ in walk_tb(cause.__traceback__) for v in frame.f_locals.values())
            for left in (sheet.cells.row_data_fh, *(v for v in held if isinstance(v, ZipFile))):
                with suppress(OSError):
                    left.close()
            raise cause from None


class _Sheet:
    def __init__(self, book: Any, columns: Sequence[str], path: Path) -> None:
        self.cells, self.columns, self.path = book.add_worksheet(), columns, path
        wrapped = {"text_wrap": True, "valign": "top"}
        self.usual = book.add_format(wrapped | {"align": "left"})
        self.rounded = book.add_format(wrapped | {"align": "left", "num_format": "0.00"})
        self.n_rows, self.longest = 0, [0] * len(columns)
        heading = book.add_format(wrapped | {"bold": True, "bottom": 1, "bg_color": "#EEEEEE"})
        self._add_row(list(map(_plain, columns)), heading)

    def append(self, cells: list[list[Any]]) -> None:
        if self.n_rows + len(cells[0]) > _XLSX_ROWS:
            raise ValueError(
                f"{self.path} would pass the {_XLSX_ROWS:,} rows that a sheet holds. "
                "Write .csv or .parquet."
            )
        for row in zip(*cells, strict=True):
            self._add_row(row, self.usual)

    def lay_out(self) -> None:
        """Columns as wide as their content, with prose sharing about one screen."""
        n_prose = max(sum(longest > _NARROWEST_PROSE for longest in self.longest), 1)
        widest = min(max(_WIDEST_TOGETHER // n_prose, _NARROWEST_PROSE), _WIDEST_ALONE)
        for at, longest in enumerate(self.longest):
            self.cells.set_column(at, at, min(longest + 4, widest))  # the filter's button takes 3
        self.cells.freeze_panes(1, 0)
        self.cells.autofilter(0, 0, self.n_rows - 1, len(self.columns) - 1)
        self.cells.set_landscape()
        self.cells.fit_to_pages(1, 0)
        self.cells.repeat_rows(0)

    def _add_row(self, row: Sequence[Any], style: Any) -> None:
        for at, cell in enumerate(row):
            text, place = as_text(cell), (self.n_rows, at)
            if isinstance(cell, bool):
                self.cells.write_boolean(*place, cell, style)
            elif isinstance(cell, int | float) and abs(cell) < 1e15:
                is_endless = cell % 1 and len(text) > 15  # such as a mean or a score
                text = f"{cell:.2f}" if is_endless else text
                self.cells.write_number(*place, cell, self.rounded if is_endless else style)
            elif (n_units := len(text.encode("utf-16-le")) // 2) > _XLSX_CELL:
                raise ValueError(
                    f"Row {self.n_rows + 1} of {self.path} would have {n_units:,} characters in "
                    f"column {self.columns[at]!r:.40} (an emoji counts twice), and a workbook's "
                    f"cell holds {_XLSX_CELL:,}. Write .csv or .parquet."
                )
            elif text.startswith("<r>") and text.endswith("</r>"):  # or it passes as XML
                self.cells.write_rich_string(*place, text[0], text[1], text[2:], style)
            elif text:
                self.cells.write_string(*place, text, style)
            else:
                self.cells.write_blank(*place, None, style)
            self.longest[at] = max(self.longest[at], len(text))
        self.n_rows += 1
