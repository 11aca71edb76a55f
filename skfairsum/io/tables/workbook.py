"""Excel workbooks: which sheet holds the table, and what its rows say."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from skfairsum._core.guards import refuse
from skfairsum._core.validation import listing
from skfairsum._core.warn import warn
from skfairsum.io.tables.grid import Header, body, find_header
from skfairsum.io.tables.headers import locate
from skfairsum.io.tables.table import Row, Table
from skfairsum.io.tables.values import MergedDown, label_key
from skfairsum.io.tables.xlsx import Book, ErrorValue, Sheet, Uncalculated, open_book

_Cells = tuple[int, dict[int, Any]]  # a row's number, and its filled cells by their place


def open_workbook(path: Path, columns: Sequence[str], title: str | None) -> Table:
    with open_book(path) as book:
        sheet, header = _find_sheet(book, columns, title)
    source = sheet.place(path)
    others = [other.title for other in book.sheets if other != sheet]
    aside = f" (--sheet can choose {listing(others)})" if others else ""
    places = locate(header.names, columns, f"The {source}{aside}")

    def rows() -> Iterator[Row]:
        hidden: list[int] = []
        faulty: list[int] = []
        lost: list[int] = []
        with open_book(path) as book:
            for number, cells in body(_listed(_rows(book, sheet, hidden), header), header, source):
                wanted = [cells[place] for place in places]
                for at, cell in enumerate(wanted):
                    if isinstance(cell, Uncalculated):
                        raise ValueError(
                            f"Row {number} of {source} has a formula with no stored value in "
                            f"column {columns[at]!r}. Open the workbook in a spreadsheet program "
                            "and save it again."
                        )
                    if isinstance(cell, ErrorValue):
                        (lost if cell == "#NAME?" else faulty).append(number)
                        wanted[at] = None
                yield number, wanted
        if lost:
            refuse(
                "error cells",
                f"Row {listing(dict.fromkeys(lost), 5)} of {source} has #NAME?, as Excel shows for "
                "text that starts with - or =. Put an apostrophe before that text, or empty it.",
            )
        if hidden:
            warn(f"Hidden rows are read like the others: row {listing(hidden, 5)} of {source}.")
        if faulty:
            shown = listing(dict.fromkeys(faulty), 5)
            warn(f"Errors such as #N/A are read as empty cells: row {shown} of {source}.")

    return Table(path, header.names, columns, rows)


def _find_sheet(book: Book, columns: Sequence[str], title: str | None) -> tuple[Sheet, Header]:
    if title is None:
        sheets = [sheet for sheet in book.sheets if sheet.is_visible]
    elif not (sheets := [s for s in book.sheets if label_key(s.title) == label_key(title)]):
        titles = listing(sheet.title for sheet in book.sheets)
        raise ValueError(f"{book.path} has no sheet {title!r}. Its sheets are {titles}.")
    headers = ((s, find_header(_listed(_rows(book, s, [])), columns)) for s in sheets)
    found = [(sheet, header) for sheet, header in headers if header]
    if not found:
        raise ValueError(f"{book.path} is empty. It needs a header row and rows of data.")
    if len(complete := [s.title for s, header in found if header.n_wanted == len(columns)]) > 1:
        raise ValueError(
            f"Several sheets of {book.path} have these columns: {listing(complete)}. "
            "Choose one with --sheet."
        )
    return max(found, key=lambda candidate: (candidate[1].n_wanted, candidate[1].n_filled))


def _rows(book: Book, sheet: Sheet, hidden: list[int]) -> Iterator[_Cells]:
    """The rows that have cells of their own, each with the cells merged down into it."""
    last_rows = book.merged_down(sheet)
    carried: dict[int, tuple[Any, int]] = {}
    for number, cells, is_hidden in book.rows(sheet):
        carried = {place: merged for place, merged in carried.items() if merged[1] >= number}
        if cells := {place: cell for place, cell in cells.items() if place not in carried}:
            from_above = {place: cell for place, (cell, _) in carried.items()}
            for place, cell in cells.items():
                if last := last_rows.get((number, place)):
                    carried[place] = MergedDown(cell) if type(cell) is str else cell, last
            cells |= from_above
            if is_hidden:
                hidden.append(number)
            yield number, cells


def _listed(rows: Iterable[_Cells], header: Header | None = None) -> Iterator[Row]:
    """The rows as lists: all of them, or what stands under the header."""
    for number, cells in rows:
        width = len(header.names) if header else max(cells) + 1
        if number > (header.number if header else 0) and min(cells) < width:
            yield number, [cells.get(place) for place in range(width)]
