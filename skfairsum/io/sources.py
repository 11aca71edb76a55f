"""Keep each text's source with the frame of `read_texts`, and find it again.

The texts are plain strings, and their sources are a column of the frame, which lasts through all
that pandas does to rows. For texts that are taken without that column, the frame's `attrs` have
the sources too.
"""

import re
import zlib
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import pandas as pd

from skfairsum._core.validation import count, source_columns
from skfairsum._core.warn import warn
from skfairsum.io.upgrade import SourcedText
from skfairsum.text.source import Source

_ATTRIBUTE = "skfairsum"
_BLANK_LINE = re.compile(r"\n\s*\n")


class _Entry(NamedTuple):
    source: Source
    checksum: int  # of the text as it was read
    paragraphs: Sequence[int]  # where each of that text's paragraphs starts


class _SourceCell(str):
    """Says only "row 2", so that a frame which is shown or saved gives away no name."""

    entry: _Entry


class _Sources(dict[str, Any]):
    """The entries by row. `to_parquet` stores `attrs` as JSON, to which this is an empty dict."""

    def __init__(self, by_row: dict[int, _Entry]) -> None:
        self.by_row = by_row

    def __deepcopy__(self, memo: Any) -> Self:
        return self  # pandas copies `attrs` at every step, and this never changes

    def __eq__(self, other: object) -> bool:
        return self is other  # so that `pd.concat` does not take two files for one


def with_sources(frame: pd.DataFrame, texts: Sequence[str], sources: Sequence[Source]) -> Any:
    """The frame, which is indexed by each source's row, with those sources attached."""
    entries = {
        source.row: _Entry(source, _checksum(text), _paragraphs(text) if source.cells[1:] else ())
        for text, source in zip(texts, sources, strict=True)
    }
    frame.attrs[_ATTRIBUTE] = _Sources(entries)
    return frame


def source_cells(frame: pd.DataFrame) -> pd.Series:
    """The column of sources for a frame that has them attached."""
    cells = [_SourceCell(f"row {row}") for row in frame.index]
    for cell, row in zip(cells, frame.index, strict=True):
        cell.entry = frame.attrs[_ATTRIBUTE].by_row[row]
    return pd.Series(cells, frame.index, object)


def sources_in(X: Any, texts: Sequence[str]) -> list[Source | None]:
    """The source of each of the texts in `X`, or None for one that was read from no file."""
    known = X.attrs.get(_ATTRIBUTE) if isinstance(X, pd.DataFrame | pd.Series) else None
    columns = [list(X[name]) for name in source_columns(X)]
    if not (columns or isinstance(known, _Sources)):
        return [text.source if isinstance(text, SourcedText) else None for text in texts]
    checksums = list(map(_checksum, texts))
    # A merge of two such frames has two columns, and the texts tell which is theirs.
    cells = max(columns, key=lambda own: _count_unchanged(own, checksums), default=[])
    entries = [getattr(cell, "entry", None) for cell in cells]
    n_lost = sum(type(cell) is str for cell in cells)  # as once they were converted or saved
    if isinstance(known, _Sources) and not any(entries):
        entries = _entries(known.by_row, X.index, checksums)
        n_lost = entries.count(None)
    if n_lost:
        warn(
            f"The subject and name of {count(n_lost, 'text')} from read_texts cannot be told. "
            "Keep the index and the column of sources as it gave them."
        )
    return [
        entry and (entry.source if entry.checksum == checksum else _reworded(entry, text))
        for entry, checksum, text in zip(entries, checksums, texts, strict=True)
    ]


def _count_unchanged(cells: list[Any], checksums: list[int]) -> int:
    read = {cell.entry.checksum for cell in cells if isinstance(cell, _SourceCell)}
    return len(read.intersection(checksums))


def _entries(by_row: dict[int, _Entry], index: pd.Index, checksums: list[int]) -> list[Any]:
    """By the index while that is the rows or the subjects, else by a text that only one has."""
    listed = [by_row.get(row) for row in index]
    if not any(listed):  # as after set_index, or in an audit
        labelled = {_label(entry.source): entry for entry in by_row.values()}
        listed = [labelled.get(label) for label in index]
    pairs = zip(listed, checksums, strict=True)
    changed = {checksum for entry, checksum in pairs if entry and entry.checksum != checksum}
    if all(listed) and not changed:
        return listed
    read = [entry.checksum for entry in by_row.values()]
    if all(listed) and changed.isdisjoint(read):
        return listed
    if checksums == read:
        return list(by_row.values())
    times = Counter(read)
    unique = {entry.checksum: entry for entry in by_row.values() if times[entry.checksum] == 1}
    return [unique.get(checksum) for checksum in checksums]


def _label(source: Source) -> Any:
    return source.subject or f"row {source.row}"


def _reworded(entry: _Entry, text: str) -> Source:
    """Cells follow their paragraphs. If those have changed, no quote is cited to a wrong row."""
    cells, starts = entry.source.cells, _paragraphs(text)
    if len(cells) < 2:
        return entry.source
    if len(starts) != len(entry.paragraphs):
        return entry.source._replace(cells=[cells[0]._replace(citation="", document="")])
    moved = [c._replace(start=starts[bisect_left(entry.paragraphs, c.start)]) for c in cells]
    return entry.source._replace(cells=moved)


def _paragraphs(text: str) -> list[int]:
    return [0, *(gap.end() for gap in _BLANK_LINE.finditer(text))]


def _checksum(text: str) -> int:
    return len(text) << 32 | zlib.crc32(text.encode("utf-8", "surrogatepass"))
