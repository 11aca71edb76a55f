"""What CSV files and worksheets share: a header somewhere near the top, then rows."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from skfairsum.tables.table import Row
from skfairsum.tables.values import is_blank


def body(rows: Iterable[Row], header: Row, places: Sequence[int]) -> Iterator[Row]:
    """The wanted cells of the rows below the header, without empty rows and repeated headers."""
    header_number, names = header
    for number, cells in rows:
        if number > header_number and cells != names and not all(map(is_blank, cells)):
            yield number, [_cell(cells, place) for place in places]


def _cell(cells: Sequence[Any], place: int) -> Any:
    return cells[place] if place < len(cells) else None
