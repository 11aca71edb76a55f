"""Where in a file a text came from, and whom it is about."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from operator import itemgetter
from typing import Any, NamedTuple


class Cell(NamedTuple):
    """A cell of the file that is one part of a text."""

    start: int  # where it begins in the text
    row: int
    column: str
    citation: str = ""  # the cells of its row that stand beside a quote
    document: str = ""  # its file, in a folder of documents


class Source(NamedTuple):
    file: str
    row: int  # the text's first row in the file
    columns: Sequence[str]  # the file's columns of texts
    cells: Sequence[Cell]
    subject: Any  # None where rows are not merged
    details: Mapping[str, Any]  # the kept columns and the means
    name: str = ""  # the subject's
    path: str = ""  # of its first document, within the folder

    @classmethod
    def unknown(cls, row: int) -> Source:
        """A text from no file counts as one cell in that row."""
        return cls("", row, ["text"], [Cell(0, row, "text")], None, {})

    def cell_at(self, position: int) -> Cell:
        return self.cells[bisect_right(self.cells, position, key=itemgetter(0)) - 1]
