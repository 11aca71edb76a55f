"""Which kind of table a file is, by its name."""

from __future__ import annotations

import gzip
from pathlib import Path
from typing import IO, cast

_BY_ENDING = {
    ".csv": "csv",
    ".txt": "csv",
    ".tsv": "tsv",
    ".tab": "tsv",
    ".xlsx": "xlsx",
    ".xlsm": "xlsx",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".parquet": "parquet",
    ".pq": "parquet",
}


def is_named_gzip(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def kind_of(path: Path, other_mend: str = "") -> str:
    ending = Path(path.stem if is_named_gzip(path) else path).suffix.lower()
    kind = _BY_ENDING.get(ending)
    if kind is None or (is_named_gzip(path) and kind in ("xlsx", "parquet")):
        raise ValueError(
            f"Cannot tell what kind of table {path} is. Use a name that ends in .csv, .tsv or "
            f".jsonl (each also with .gz), .xlsx or .parquet. {other_mend}".rstrip()
        )
    return kind


def open_bytes(path: Path) -> IO[bytes]:
    """The file's content, unpacked if it is gzipped, whatever its name says."""
    with path.open("rb") as file:
        is_gzipped = file.read(2) == b"\x1f\x8b"
    return cast("IO[bytes]", gzip.open(path)) if is_gzipped else path.open("rb")
