"""Write a worksheet with wrapped text, fitted rows and a frozen header."""

import datetime
import math
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from decimal import Decimal
from pathlib import Path
from traceback import walk_tb
from typing import IO, Any
from zipfile import ZipFile

import xlsxwriter

from skfairsum._core.files import SCRATCH_PREFIX
from skfairsum._core.validation import listing
from skfairsum._core.warn import warn
from skfairsum.io.tables.values import as_text

_MAX_ROWS, _MAX_CELL, _MAX_HEIGHT = 1_048_576, 32_767, 409  # Excel's: rows, UTF-16 units, points
_FONT_SIZES = (11, 9, 8)  # the first that lets a row show all its text
_LEADING = 1.36
_LETTERS_PER_DIGIT = 1.1  # a column's width is counted in digits
# Spreadsheets disagree about earlier dates, or have none.
_FIRST, _LAST = datetime.datetime(1900, 3, 1), datetime.datetime(9999, 12, 31, 23, 59, 59)
_DAY, _MOMENT, _TIME, _DURATION = "yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss", "hh:mm:ss", "[h]:mm:ss"


@contextmanager
def sheet_writer(
    file: IO[bytes], columns: Sequence[str], path: Path
) -> Iterator[Callable[[list[list[Any]]], object]]:
    # XlsxWriter's scratch files hold the text, so they go beside the output and not to /tmp.
    with tempfile.TemporaryDirectory(prefix=SCRATCH_PREFIX, dir=Path(file.name).parent) as folder:
        options = {"constant_memory": True, "tmpdir": folder, "use_zip64": True}
        book = xlsxwriter.Workbook(file, options)
        book.set_properties({"created": datetime.datetime(2000, 1, 1)})
        sheet = _Sheet(book, columns, path)
        try:
            yield sheet.append
            sheet.finish()
            book.close()
        except BaseException as error:
            is_wrapped = isinstance(error, xlsxwriter.exceptions.FileCreateError)
            cause = error.args[0] if is_wrapped else error
            # XlsxWriter leaves its files open, and they would fail again when collected.
            held = (v for frame, _ in walk_tb(cause.__traceback__) for v in frame.f_locals.values())
            for left in (sheet.cells.row_data_fh, *(v for v in held if isinstance(v, ZipFile))):
                with suppress(OSError):
                    left.close()
            raise cause from None


class _Sheet:
    def __init__(self, book: Any, columns: Sequence[str], path: Path) -> None:
        self.cells, self.columns, self.path = book.add_worksheet(), columns, path
        # Not every viewer fits rows to their text, so heights are given. Unless they are marked
        # as set by hand, Excel fits them again after a sort.
        write = self.cells.row_data_fh.write
        self.cells.row_data_fh.write = lambda xml: write(xml.replace(' customHeight="1">', ">"))
        wrapped = {"text_wrap": True, "valign": "top", "align": "left", "bottom": 7}
        self.styles = {size: book.add_format(wrapped | {"font_size": size}) for size in _FONT_SIZES}
        self.rounded = book.add_format(wrapped | {"num_format": "0.00"})
        self.dated = {
            layout: book.add_format(wrapped | {"num_format": layout})
            for layout in (_DAY, _MOMENT, _TIME, _DURATION)
        }
        self.widest = min(max(480 // len(columns), 60), 120)  # in characters
        self.n_rows, self.longest = 0, [0] * len(columns)
        self.too_tall: list[int] = []
        self._add_row(columns, book.add_format(wrapped | {"bold": True, "bg_color": "#EEEEEE"}))

    def append(self, cells: list[list[Any]]) -> None:
        if self.n_rows + len(cells[0]) > _MAX_ROWS:
            raise ValueError(
                f"{self.path} would pass the {_MAX_ROWS:,} rows that a sheet holds. "
                "Write .csv or .parquet."
            )
        for row in zip(*cells, strict=True):
            self._add_row(row, self.styles[self._fit_height(row)])

    def finish(self) -> None:
        for at, longest in enumerate(self.longest):
            self.cells.set_column(at, at, min(longest + 4, self.widest))  # with the filter's button
        self.cells.freeze_panes(1, 0)
        self.cells.autofilter(0, 0, self.n_rows - 1, len(self.columns) - 1)
        self.cells.set_landscape()
        self.cells.fit_to_pages(1, 0)
        self.cells.repeat_rows(0)
        if self.too_tall:
            warn(
                f"Row {listing(self.too_tall, 5)} of {self.path} may be taller than Excel shows "
                "or prints. The cell holds it all: select it to read the rest."
            )

    def _fit_height(self, row: Sequence[Any]) -> int:
        """Make the next row as tall as its text, and give the size of font that this takes."""
        # In bytes, since wide letters have more of them.
        texts = [cell.encode().split(b"\n") for cell in row if isinstance(cell, str)]
        for size in _FONT_SIZES:
            width = self.widest * _LETTERS_PER_DIGIT * _FONT_SIZES[0] / size
            n_lines = max([1, *(sum(math.ceil(len(p) / width) or 1 for p in t) for t in texts)])
            if (height := n_lines * size * _LEADING) <= _MAX_HEIGHT:
                break
        else:
            self.too_tall.append(self.n_rows + 1)
        if n_lines > 1:
            self.cells.set_row(self.n_rows, min(math.ceil(height) + 4, _MAX_HEIGHT))
        return size

    def _add_row(self, row: Sequence[Any], style: Any) -> None:
        for at, cell in enumerate(row):
            text, place = as_text(cell), (self.n_rows, at)
            if isinstance(cell, bool):
                self.cells.write_boolean(*place, cell, style)
            elif layout := _date_layout(cell):
                self.cells.write_datetime(*place, cell, self.dated[layout])
            elif _fits_a_number(cell):
                is_long = cell % 1 and len(text) > 15  # a fraction such as a mean or a score
                text = f"{cell:.2f}" if is_long else text
                self.cells.write_number(*place, cell, self.rounded if is_long else style)
            elif (n_units := len(text.encode("utf-16-le")) // 2) > _MAX_CELL:
                raise ValueError(
                    f"Row {self.n_rows + 1} of {self.path} would have {n_units:,} characters in "
                    f"column {self.columns[at]!r:.40} (an emoji counts twice), and a workbook's "
                    f"cell holds {_MAX_CELL:,}. Write .csv or .parquet."
                )
            elif text:
                self.cells.write_string(*place, text, style)
            else:
                self.cells.write_blank(*place, None, style)
            self.longest[at] = max(self.longest[at], len(text))
        self.n_rows += 1


def _fits_a_number(cell: Any) -> bool:
    """Excel holds 15 digits. A longer id or amount is written as text."""
    if isinstance(cell, Decimal):
        return cell == Decimal(f"{cell:.15g}") and abs(cell) < 10**15
    return isinstance(cell, int | float) and abs(cell) < 1e15


def _date_layout(cell: Any) -> str | None:
    """None for what Excel cannot hold as a date, such as a time with a zone."""
    if getattr(cell, "tzinfo", None):
        return None
    if isinstance(cell, datetime.datetime):
        is_day = cell.time() == datetime.time()
        return (_DAY if is_day else _MOMENT) if _FIRST <= cell <= _LAST else None
    if isinstance(cell, datetime.date):
        return _DAY if cell >= _FIRST.date() else None
    if isinstance(cell, datetime.timedelta):
        return _DURATION if cell.days >= 0 else None
    return _TIME if isinstance(cell, datetime.time) else None
