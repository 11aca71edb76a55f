"""CSV and TSV, with any of the usual separators."""

import csv
import re
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import dropwhile
from pathlib import Path
from typing import Any, NamedTuple

from skfairsum._core.guards import peeking, refuse
from skfairsum._core.limits import MAX_COLUMNS, MAX_ROW_BYTES
from skfairsum._core.validation import count, listing
from skfairsum.io.tables.decoding import find_encoding, read_lines
from skfairsum.io.tables.headers import Header, body, find_header, locate
from skfairsum.io.tables.table import Row, Table, too_long, too_wide
from skfairsum.io.tables.values import is_number

_SEPARATORS = ",;\t|"
_SURE = 2  # so many signs of a stray quote leave no doubt
_FEW_WORDS = 4
_QUOTE_IT = 'Put that cell in quotes, and double each " inside it.'
_SWALLOWS = (
    f"that makes one cell of several rows. {_QUOTE_IT} If it is one cell, save the file as .xlsx."
)


class _RowError(ValueError):
    """A fault that another reading of quotes might not have."""


def open_delimited(path: Path, columns: Sequence[str], encoding: str | None, usual: str) -> Table:
    """`usual` is the separator that the file's name suggests."""
    encoding = find_encoding(path, encoding)
    dialects = [_Dialect(path, encoding, own) for own in dict.fromkeys(usual + _SEPARATORS)]
    found = {d: header for d in dialects if (header := find_header(d.rows(strict=False), columns))}
    if not found:
        raise ValueError(f"{path} is empty. It needs a header row and rows of data.")
    dialect, header = max(found.items(), key=lambda candidate: _rank(candidate[1]))
    if len(header.names) > MAX_COLUMNS:
        raise too_wide(f"Line {header.number} of {path}")
    places = locate(header.names, columns, path)
    unquoted = dialect._replace(quoting=csv.QUOTE_NONE)  # many programs write TSV so
    if dialect.separator == "\t" and not dialect.can_read(header) and unquoted.can_read(header):
        dialect = unquoted

    def rows() -> Iterator[Row]:
        for line, cells in dialect.data_rows(header):
            yield line, [cells[place] for place in places]

    return Table(path, header.names, columns, rows)


def _rank(header: Header) -> tuple[int, ...]:
    n_short = sum(0 < len(name) < 60 for name in header.names)
    return header.n_wanted, not header.follows_full_row, n_short > 1, -header.number, n_short


class _Dialect(NamedTuple):
    path: Path
    encoding: str
    separator: str
    quoting: Any = csv.QUOTE_MINIMAL

    def rows(self, strict: bool = True) -> Iterator[Row]:
        """The rows that are not blank, by the line on which each starts."""
        path, encoding, separator, quoting = self
        line, size = 1, 0

        def lines() -> Iterator[str]:
            nonlocal size
            for text in read_lines(path, encoding):
                if (size := size + len(text)) > MAX_ROW_BYTES:
                    place = f"The row on line {line} of {path}, whose quote may be unclosed,"
                    raise too_long(place)
                yield text

        reader = csv.reader(
            lines(), delimiter=separator, quoting=quoting, skipinitialspace=True, strict=strict
        )
        while True:
            line, size = reader.line_num + 1, 0
            limit = csv.field_size_limit(MAX_ROW_BYTES)  # a global setting, so it is put back
            try:
                cells = next(reader, None)
            except csv.Error as error:
                fault = f"{path} has a stray or unclosed quote in the row on line {line}."
                raise _RowError(f"{fault} {_QUOTE_IT}") from error
            finally:
                csv.field_size_limit(limit)
            if cells is None:
                return
            if len(cells) > MAX_COLUMNS:
                if strict:
                    raise too_wide(f"Line {line} of {path}")
                del cells[MAX_COLUMNS + 1 :]
            if any(map(str.strip, cells)):
                yield line, cells

    def data_rows(self, header: Header) -> Iterator[Row]:
        """The rows under the header. Raises if one has shifted cells or a stray quote."""
        path, _, separator, _ = self
        rows = dropwhile(lambda row: row[0] < header.number, self.rows())
        n_names, n_headers = len(header.names), len(next(rows, (0, header.names))[1])
        first: Row | None = None
        doubtful = []
        for line, cells in body(rows, header, path):
            first = first or (line, cells)
            is_ragged = len(cells) < n_names or any(map(str.strip, cells[n_headers:]))
            # Some programs end every row with a separator. In only some rows, it is a shift.
            if is_ragged or len(cells) != len(first[1]):
                if not is_ragged and len(first[1]) > len(cells):
                    line, cells = first
                raise _RowError(
                    f"{path} has {count(len(cells), 'cell')} on line {line}, under {n_names} "
                    f"headers. Put quotes around any cell that holds {separator!r} or a line "
                    "break, give every row all its cells, and delete notes below the table."
                )
            if "\n" in "".join(cells) and (signs := _signs_of_stray_quotes(cells, separator)) > 0:
                if signs >= _SURE:
                    raise _RowError(f"{path} has a stray quote on line {line} {_SWALLOWS}")
                doubtful.append(line)
            yield line, cells
        if doubtful:
            lines = listing(doubtful, 5)
            refuse("stray quotes", f"{path} may have a stray quote on line {lines} {_SWALLOWS}")

    def can_read(self, header: Header) -> bool:
        try:
            with peeking():
                deque(self.data_rows(header), maxlen=0)
        except _RowError:
            return False
        return True


def _signs_of_stray_quotes(cells: Sequence[str], separator: str) -> int:
    """How much a row's lines look like rows that two stray quotes have made one cell of."""
    own = [(at, cell) for at, cell in enumerate(cells) if cell and "\n" not in cell]

    def likeness(other: Sequence[str]) -> int | None:
        if len(other) != len(cells):
            return None
        pairs = [(other[at], cell) for at, cell in own if other[at]]
        if not all(_are_alike(*pair) for pair in pairs):
            return None
        return sum(_SURE if is_number(cell) else _is_short(cell) for _, cell in pairs)

    between_cells = re.escape(separator) + "(?! )"  # in prose, a space follows
    lines = list(filter(None, separator.join(cells).split("\n")))
    scores = [likeness(re.split(between_cells, line)) for line in lines]
    if 3 * scores.count(None) >= len(lines):
        return 0
    return sum(filter(None, scores)) - (likeness(cells) or 0) - scores.count(None)


def _is_short(cell: str) -> bool:
    return len(cell.split()) <= _FEW_WORDS and not re.search(r"\w\w[.!?:]\s*$", cell)


def _are_alike(cell: str, own: str) -> bool:
    """Whether the two could be of one column. A column of prose may hold anything."""

    def shape(text: str) -> tuple[bool, ...]:
        return _is_short(text), is_number(text), bool(re.search(r"\d", text))

    return not _is_short(own) or shape(cell) == shape(own)
