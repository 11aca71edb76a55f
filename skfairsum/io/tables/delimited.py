"""CSV and TSV, with any of the usual separators."""

import csv
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import dropwhile
from pathlib import Path
from typing import Any

from skfairsum._core.guards import peeking, refuse
from skfairsum._core.limits import MAX_COLUMNS, MAX_ROW_BYTES
from skfairsum._core.validation import count, listing
from skfairsum.io.tables import quotes
from skfairsum.io.tables.decoding import find_encoding, read_lines
from skfairsum.io.tables.grid import Header, body, find_header
from skfairsum.io.tables.headers import locate
from skfairsum.io.tables.table import Row, Table, too_long

_SEPARATORS = ",;\t|"
_QUOTE_IT = 'Put that cell in quotes, and double each " inside it.'
_SWALLOWS = (
    f"that makes one cell of several rows. {_QUOTE_IT} If it is one cell, save the file as .xlsx."
)


class _RowError(ValueError):
    """A fault that another separator, or another reading of quotes, might not have."""


class _TooWideError(_RowError):
    """A row has more cells than the limit."""


@dataclass(frozen=True)
class _Dialect:
    path: Path
    encoding: str
    separator: str
    quoted: bool = True

    def rows(self, strict: bool = True) -> Iterator[Row]:
        """The rows that are not blank, by the line on which each starts."""
        line, size = 1, 0

        def lines() -> Iterator[str]:
            nonlocal size
            for _, text in read_lines(self.path, self.encoding):
                if (size := size + len(text)) > MAX_ROW_BYTES:
                    place = f"The row on line {line} of {self.path}, whose quote may be unclosed,"
                    raise too_long(place)
                yield text

        quoting: Any = csv.QUOTE_MINIMAL if self.quoted else csv.QUOTE_NONE
        reader = csv.reader(
            lines(), delimiter=self.separator, quoting=quoting, skipinitialspace=True, strict=strict
        )
        while True:
            line, size = reader.line_num + 1, 0
            limit = csv.field_size_limit(MAX_ROW_BYTES)  # a global setting, so it is put back
            try:
                cells = next(reader, None)
            except csv.Error as error:
                raise _RowError(
                    f"{self.path} has a stray or unclosed quote in the row on line {line}. "
                    + _QUOTE_IT
                ) from error
            finally:
                csv.field_size_limit(limit)
            if cells is None:
                return
            if len(cells) > MAX_COLUMNS:
                raise _TooWideError(
                    f"Line {line} of {self.path} is over the limit of {MAX_COLUMNS:,} columns. "
                    "Save only the columns that you need."
                )
            if any(map(str.strip, cells)):
                yield line, cells

    def data_rows(self, header: Header) -> Iterator[Row]:
        """The rows under the header. Raises if one has shifted cells or a stray quote."""
        rows = dropwhile(lambda row: row[0] < header.number, self.rows())
        n_headers = len(next(rows, (0, header.names))[1])
        first: Row | None = None
        doubtful = []
        for line, cells in body(rows, header, self.path):
            if len(cells) < len(header.names) or any(map(str.strip, cells[n_headers:])):
                raise self._ragged(line, len(cells), len(header.names))
            # Some programs end every row with a separator. In only some rows, it is a shift.
            first = first or (line, cells)
            if len(cells) != len(first[1]):
                line, cells = max(first, (line, cells), key=lambda row: len(row[1]))
                raise self._ragged(line, len(cells), len(header.names))
            if any("\n" in cell for cell in cells):
                signs = quotes.signs_of_swallowed_rows(cells, self.separator)
                if signs >= quotes.SURE:
                    raise _RowError(f"{self.path} has a stray quote on line {line} {_SWALLOWS}")
                if signs > 0:
                    doubtful.append(line)
            yield line, cells
        if doubtful:
            lines = listing(doubtful, 5)
            refuse(
                "stray quotes", f"{self.path} may have a stray quote on line {lines} {_SWALLOWS}"
            )

    def _ragged(self, line: int, n_cells: int, n_headers: int) -> _RowError:
        return _RowError(
            f"{self.path} has {count(n_cells, 'cell')} on line {line}, under "
            f"{n_headers} headers. Put quotes around any cell that holds {self.separator!r} or a "
            "line break, give every row all its cells, and delete notes below the table."
        )

    def can_read(self, header: Header) -> bool:
        try:
            with peeking():
                deque(self.data_rows(header), maxlen=0)
        except _RowError:
            return False
        return True


def open_delimited(
    path: Path, columns: Sequence[str], encoding: str | None, usual_separator: str
) -> Table:
    encoding = find_encoding(path, encoding)
    dialect, header = _find_dialect(path, columns, encoding, usual_separator)
    places = locate(header.names, columns, path)
    unquoted = replace(dialect, quoted=False)  # many programs write TSV so
    if dialect.separator == "\t" and not dialect.can_read(header) and unquoted.can_read(header):
        dialect = unquoted

    def rows() -> Iterator[Row]:
        for line, cells in dialect.data_rows(header):
            yield line, [cells[place] for place in places]

    return Table(path, header.names, columns, rows)


def _find_dialect(
    path: Path, columns: Sequence[str], encoding: str, usual_separator: str
) -> tuple[_Dialect, Header]:
    too_wide: list[_TooWideError] = []

    def readable(dialect: _Dialect) -> Iterator[Row]:
        try:
            yield from dialect.rows(strict=False)
        except _RowError as error:
            if isinstance(error, _TooWideError):
                too_wide.append(error)

    dialects = [_Dialect(path, encoding, s) for s in dict.fromkeys(usual_separator + _SEPARATORS)]
    found = [(d, header) for d in dialects if (header := find_header(readable(d), columns))]
    if too_wide and not any(header.n_wanted == len(columns) for _, header in found):
        raise too_wide[0]
    if not found:
        raise ValueError(f"{path} is empty. It needs a header row and rows of data.")

    def rank(candidate: tuple[_Dialect, Header]) -> tuple[int, ...]:
        header = candidate[1]
        n_short = sum(0 < len(name) < 60 for name in header.names)
        return header.n_wanted, not header.follows_full_row, n_short > 1, -header.number, n_short

    return max(found, key=rank)
