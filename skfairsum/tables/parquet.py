"""Parquet: one file, or a folder of them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from skfairsum.tables import headers
from skfairsum.tables.table import Row, Table

_BATCH_ROWS = 256
_NO_PARTITION_VALUE = "__HIVE_DEFAULT_PARTITION__"


@dataclass(frozen=True)
class Piece:
    """Some row groups of one file: what one worker can read on its own."""

    path: Path
    row_groups: tuple[int, ...]
    first_row: int
    names: tuple[str, ...]  # what this file calls the wanted columns
    from_folders: dict[str, str | None]  # columns that folders named like year=2020 stand for

    def rows(self) -> Iterator[Row]:
        stored = list(dict.fromkeys(name for name in self.names if name not in self.from_folders))
        number = self.first_row
        with _open(self.path) as file:
            for group in self.row_groups:  # one at a time, or Arrow reads ahead through them all
                for batch in file.iter_batches(_BATCH_ROWS, [group], stored, use_threads=False):
                    for record in batch.to_pylist():
                        record |= self.from_folders
                        yield number, [record[name] for name in self.names]
                        number += 1


def open_parquet(path: Path, columns: Sequence[str]) -> Table:
    pieces, types = find_pieces(path, columns)
    with _open(files_of(path)[0]) as file:
        header = file.schema_arrow.names
    return Table(
        path, header, columns, lambda: (row for piece in pieces for row in piece.rows()), types
    )


def find_pieces(
    path: Path, columns: Sequence[str], piece_bytes: int = 2**24
) -> tuple[list[Piece], dict[str, Any]]:
    """The table's pieces in order, and the Arrow types of the columns that files store."""
    import pyarrow as pa

    types: dict[str, Any] = {}
    pieces, first_row = [], 1
    for file_path in files_of(path):
        folders = file_path.relative_to(path).parts[:-1]
        from_folders: dict[str, str | None] = {
            unquote(name): None if value == _NO_PARTITION_VALUE else unquote(value)
            for name, value in (folder.split("=", 1) for folder in folders if "=" in folder)
        }
        with _open(file_path) as file:
            schema, metadata = file.schema_arrow, file.metadata
        header = list(dict.fromkeys([*schema.names, *from_folders]))
        names = tuple(header[at] for at in headers.locate(header, columns, file_path))
        for wanted, name in zip(columns, names, strict=True):
            if name not in from_folders and (kind := schema.field(name).type) != pa.null():
                types.setdefault(wanted, kind.value_type if pa.types.is_dictionary(kind) else kind)
        groups: list[int] = []
        n_rows = n_bytes = 0
        for group in range(metadata.num_row_groups):
            groups.append(group)
            n_rows += metadata.row_group(group).num_rows
            n_bytes += metadata.row_group(group).total_byte_size
            if n_bytes >= piece_bytes or group == metadata.num_row_groups - 1:
                pieces.append(Piece(file_path, tuple(groups), first_row, names, from_folders))
                groups, first_row, n_rows, n_bytes = [], first_row + n_rows, 0, 0
    return pieces, types


def files_of(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    files = [
        file
        for file in path.rglob("*")
        if file.is_file()
        and file.suffix.lower() in (".parquet", ".pq", ".parq")
        and not any(part.startswith((".", "_")) for part in file.relative_to(path).parts)
    ]
    if not files:
        raise ValueError(f"The folder {path} holds no .parquet files. Name a file instead.")
    # part.10 follows part.9
    return sorted(files, key=lambda file: re.sub(r"\d+", lambda m: m[0].zfill(20), str(file)))


def _open(path: Path) -> Any:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        # Buffered, so that a large row group is streamed, not loaded.
        return pq.ParquetFile(path, buffer_size=2**20, pre_buffer=False)
    except pa.ArrowInvalid as error:
        raise ValueError(f"{path} is not Parquet, or is truncated. Copy it again.") from error
