"""Excel workbooks."""

from __future__ import annotations

import re
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

from skfairsum._core.validation import listing
from skfairsum.tables import headers
from skfairsum.tables.grid import body
from skfairsum.tables.table import Row, Table
from skfairsum.tables.values import is_blank, label_key

_CONTROL_CHARACTER = re.compile("_x(00[01][0-9A-F])_")


def open_workbook(path: Path, columns: Sequence[str], sheet: str | None) -> Table:
    found: dict[str, Row] = {}
    with _opened(path) as book:
        for worksheet in _candidates(book, path, sheet):
            filled = (row for row in _rows(worksheet) if not all(map(is_blank, row[1])))
            if top := list(islice(filled, headers.ROWS_TO_SEARCH)):
                found[worksheet.title] = top[headers.find_header([c for _, c in top], columns)]
    if not found:
        raise ValueError(f"{path} is empty. It needs a header row and rows of data.")
    fits = {title: headers.fit(header[1], columns) for title, header in found.items()}
    if len(complete := [title for title in found if fits[title][0] == len(columns)]) > 1:
        raise ValueError(
            f"Several sheets of {path} have these columns: {listing(complete)}. "
            "Choose one with --sheet."
        )
    title = max(fits, key=fits.__getitem__)
    places = headers.locate(found[title][1], columns, f"Sheet {title!r} of {path}")

    def rows() -> Iterator[Row]:
        with _opened(path) as book:
            yield from body(_rows(book[title]), found[title], places)

    return Table(path, found[title][1], columns, rows)


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    import openpyxl

    with path.open("rb") as file:
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")  # about styles, which are not read
                book = openpyxl.load_workbook(file, read_only=True, data_only=True)
            yield book
        except (zipfile.BadZipFile, KeyError, SyntaxError) as error:
            raise ValueError(
                f"{path} is not a readable .xlsx workbook: it may be damaged, protected by a "
                "password, or another format. Save it again as .xlsx."
            ) from error


def _candidates(book: Any, path: Path, sheet: str | None) -> list[Any]:
    if sheet is None:
        return [worksheet for worksheet in book.worksheets if worksheet.sheet_state == "visible"]
    if named := [w for w in book.worksheets if label_key(w.title) == label_key(sheet)]:
        return named
    raise ValueError(f"{path} has no sheet {sheet!r}. Its sheets are {listing(book.sheetnames)}.")


def _rows(worksheet: Any) -> Iterator[Row]:
    worksheet.reset_dimensions()  # some programs state a wrong size, which would lose rows
    for number, cells in enumerate(worksheet.iter_rows(), start=1):
        yield number, [_value(cell) for cell in cells]


def _value(cell: Any) -> Any:
    value = cell.value
    if isinstance(value, str):
        return _CONTROL_CHARACTER.sub(lambda match: chr(int(match[1], 16)), value)
    # An id such as 00123 is often the number 123 with the format 00000.
    if type(value) is int and re.fullmatch("00+", cell.number_format or ""):
        return str(value).zfill(len(cell.number_format))
    return value
