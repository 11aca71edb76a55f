"""Which kind of table a file is, and a table as a stream of rows, whatever its kind."""

import gzip
import re
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from skfairsum._core.files import naming_errors
from skfairsum._core.limits import MAX_COLUMNS, MAX_ROW_BYTES

Row = tuple[int, Sequence[Any]]  # where it stands in the file, and its cells

SEPARATORS = {"csv": ",", "tsv": "\t"}
_CHUNK_CHARACTERS = 1_000_000
_ROW_OVERHEAD = 250  # counted for each row, so that short rows too come in bounded chunks
_ENDINGS = {
    "csv": (".csv", ".txt"),
    "tsv": (".tsv", ".tab"),
    "xlsx": (".xlsx", ".xlsm"),
    "jsonl": (".jsonl", ".ndjson"),
    "parquet": (".parquet", ".pq"),
}


def is_named_gzip(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def kind_of(path: Path, other_mend: str = "") -> str:
    ending = Path(path.stem if is_named_gzip(path) else path).suffix.lower()
    kind = next((kind for kind, endings in _ENDINGS.items() if ending in endings), None)
    if kind is None or (is_named_gzip(path) and kind in ("xlsx", "parquet")):
        raise ValueError(
            f"Cannot tell what kind of table {path} is. Use a name that ends in .csv, .tsv or "
            f".jsonl (each also with .gz), .xlsx or .parquet. {other_mend}".rstrip()
        )
    return kind


def is_parquet(path: Path) -> bool:
    """By its name or by its content, since the files of a folder may have no endings."""
    with naming_errors(path, "read"), path.open("rb") as file:
        return path.suffix.lower() in (".parquet", ".pq", ".parq") or file.read(4) == b"PAR1"


def natural_order(name: str) -> str:
    """A key by which part 10 follows part 9."""
    return re.sub(r"\d+", lambda number: number[0].zfill(20), name)


@dataclass(frozen=True)
class Table:
    """Some columns of a file. Cells are strings, or whatever types the file itself has."""

    source: Path
    header: Sequence[Any]  # all the file's columns
    columns: Sequence[str]
    rows: Callable[[], Iterable[Row]]
    types: dict[str, Any] = field(default_factory=dict)  # Arrow types, for Parquet

    def chunks(self, scale: int = 1) -> Iterator[pd.DataFrame]:
        with clear_errors(self.source):
            yield from in_chunks(self.rows(), self.columns, scale)

    def read(self) -> pd.DataFrame:
        return pd.concat(list(self.chunks()) or [_frame([], self.columns)])


def in_chunks(
    rows: Iterable[Row], columns: Sequence[str], scale: int = 1
) -> Iterator[pd.DataFrame]:
    """Frames of bounded size, indexed by each row's number in the file."""
    chunk: list[Row] = []
    size = 0
    for row in rows:
        row_size = _ROW_OVERHEAD + sum(len(cell) for cell in row[1] if isinstance(cell, str))
        if chunk and size + row_size > scale * _CHUNK_CHARACTERS:
            yield _frame(chunk, columns)
            chunk, size = [], 0
        chunk.append(row)
        size += row_size
    if chunk:
        yield _frame(chunk, columns)


def _frame(rows: list[Row], columns: Sequence[str]) -> pd.DataFrame:
    return pd.DataFrame([cells for _, cells in rows], [n for n, _ in rows], columns, dtype=object)


def too_long(place: str) -> ValueError:
    return ValueError(
        f"{place} is over the limit of {MAX_ROW_BYTES:,} bytes for one row. Shorten it, or split "
        "it into several rows."
    )


def too_wide(place: str) -> ValueError:
    return ValueError(
        f"{place} is over the limit of {MAX_COLUMNS:,} columns. Save only those that you need."
    )


@contextmanager
def clear_errors(path: Path) -> Iterator[None]:
    with naming_errors(path, "read"):
        try:
            yield
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise ValueError(f"{path} is truncated or damaged ({error}). Copy it again.") from error
