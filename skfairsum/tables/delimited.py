"""CSV and TSV, with any of the usual separators."""

from __future__ import annotations

import csv
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from skfairsum.tables import headers
from skfairsum.tables.decoding import find_encoding, open_text
from skfairsum.tables.grid import body
from skfairsum.tables.table import Row, Table
from skfairsum.tables.values import is_blank

_SEPARATORS = ",;\t|"
_MAX_CELL = 2**26


@dataclass(frozen=True)
class _Dialect:
    path: Path
    encoding: str
    separator: str
    quoted: bool = True

    def rows(self, strict: bool = True) -> Iterator[Row]:
        with open_text(self.path, self.encoding) as file:
            reader = csv.reader(
                (line.rstrip("\x1a\0") for line in file),  # old end-of-file marks
                delimiter=self.separator,
                quoting=csv.QUOTE_MINIMAL if self.quoted else csv.QUOTE_NONE,
                skipinitialspace=True,
                strict=strict,
            )
            while True:
                line = reader.line_num + 1
                limit = csv.field_size_limit(_MAX_CELL)  # a global setting, so it is put back
                try:
                    cells = next(reader, None)
                except csv.Error as error:
                    raise _QuoteError(
                        f"{self.path} has a stray or unclosed quote in the row on line {line}. "
                        'Put that cell in quotes, and double each " inside it.'
                    ) from error
                finally:
                    csv.field_size_limit(limit)
                if cells is None:
                    return
                yield line, cells


class _QuoteError(ValueError):
    pass


def open_delimited(
    path: Path, columns: Sequence[str], encoding: str | None, usual_separator: str
) -> Table:
    encoding = encoding or find_encoding(path)
    candidates = []
    for separator in dict.fromkeys(usual_separator + _SEPARATORS):
        dialect = _Dialect(path, encoding, separator)
        if top := _top(dialect):
            candidates.append((dialect, top[headers.find_header([c for _, c in top], columns)]))
    if not candidates:
        raise ValueError(f"{path} is empty. It needs a header row and rows of data.")
    dialect, header = max(candidates, key=lambda found: headers.fit(found[1][1], columns))
    places = headers.locate(header[1], columns, path)
    if dialect.separator == "\t" and not _quotes_pair_up(dialect, len(header[1])):
        dialect = replace(dialect, quoted=False)  # many programs write TSV with no quoting
    return Table(path, header[1], columns, lambda: body(_checked(dialect, header), header, places))


def _top(dialect: _Dialect) -> list[Row]:
    rows: list[Row] = []
    with suppress(_QuoteError):
        filled = (row for row in dialect.rows(strict=False) if not all(map(is_blank, row[1])))
        rows.extend(islice(filled, headers.ROWS_TO_SEARCH))
    return rows


def _quotes_pair_up(dialect: _Dialect, width: int) -> bool:
    """Whether to read quotes as quoting: yes, unless that fails and each line is a whole row."""
    try:
        for _ in dialect.rows():
            pass
    except _QuoteError:
        lines = (cells for _, cells in replace(dialect, quoted=False).rows())
        return not all(len(cells) in (0, width) for cells in lines)
    return True


def _checked(dialect: _Dialect, header: Row) -> Iterator[Row]:
    """The rows, once it is sure that no separator inside a cell has shifted their columns."""
    header_line, names = header
    for line, cells in dialect.rows():
        if line > header_line and not all(map(is_blank, cells[len(names) :])):
            raise ValueError(
                f"{dialect.path} has {len(cells)} cells on line {line}, under {len(names)} "
                f"headers. Put quotes around any cell that holds {dialect.separator!r}."
            )
        yield line, cells
