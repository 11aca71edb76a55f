"""Where in a file a text came from."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from operator import itemgetter
from typing import Any, NamedTuple


class Cell(NamedTuple):
    start: int  # in its text
    row: int  # in the file
    column: str
    citation: str = ""  # the cells of its row that stand beside a quote
    document: str = ""  # its file, in a folder of documents


class Source(NamedTuple):
    file: str
    row: int  # its first
    columns: Sequence[str]  # of texts
    cells: Sequence[Cell]
    subject: Any  # None where rows are not merged
    details: Mapping[str, Any]  # the kept columns and the means

    def cell_at(self, position: int) -> Cell:
        return self.cells[bisect_right(self.cells, position, key=itemgetter(0)) - 1]


class SourcedText(str):
    """A text that knows its source, however the frame that holds it is sorted or filtered."""

    source: Source


def sourced(text: str, source: Source) -> SourcedText:
    result = SourcedText(text)
    result.source = source
    return result


def source_of(text: str, row: int) -> Source:
    """A text from no file counts as one cell in that row."""
    if isinstance(text, SourcedText):
        return text.source
    return Source("", row, ["text"], [Cell(0, row, "text")], None, {})
