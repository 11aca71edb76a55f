"""Parquet: one file, or a folder of them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from skfairsum._core.guards import refuse
from skfairsum._core.limits import MAX_PARQUET_PAGE_BYTES, MAX_ROW_BYTES
from skfairsum._core.ragged import runs
from skfairsum._core.validation import listing
from skfairsum._core.warn import warn
from skfairsum.io.tables.headers import locate
from skfairsum.io.tables.table import Row, Table, is_parquet, natural_order, too_long

_BATCH_ROWS = 256
_PIECE_BYTES = 2**24
_PAGE_ROWS = 1024  # writers end a full page after a batch of so many
_USUAL_RATIO = 10  # real text compresses to no less than a tenth
_ONE_PAGE_RATIO = 10_000  # only one huge page compresses so well
_NOTES = ("", ".crc", ".json", ".log", ".md", ".yaml", ".yml")  # what writers leave beside a table
_NO_PARTITION_VALUE = "__HIVE_DEFAULT_PARTITION__"


@dataclass(frozen=True)
class Piece:
    """Some row groups of one file: what one worker can read on its own."""

    path: Path
    row_groups: range
    first_row: int
    names: tuple[str, ...]  # what this file calls the wanted columns
    from_folders: dict[str, str | None]  # columns that folders named like year=2020 stand for
    types: tuple[Any, ...] = ()  # of the wanted columns across all files

    def rows(self) -> Iterator[Row]:
        stored = list(dict.fromkeys(name for name in self.names if name not in self.from_folders))
        number = self.first_row
        with _open(self.path) as file:
            for group in self.row_groups:  # one at a time, or Arrow reads ahead through them all
                n_rows = self._safe_batch_size(file, group, stored, number)
                for batch in file.iter_batches(n_rows, [group], stored, use_threads=False):
                    for at in range(len(batch) if batch.nbytes > MAX_ROW_BYTES else 0):
                        if batch.slice(at, 1).nbytes > MAX_ROW_BYTES:
                            raise too_long(f"Row {number + at} ({self.path})")
                    columns = map(partial(self._cells, batch, number), self.names, self.types)
                    yield from enumerate(zip(*columns, strict=True), number)
                    number += len(batch)

    def _cells(self, batch: Any, first_row: int, name: str, kind: Any) -> list[Any]:
        if name in self.from_folders:
            return [self.from_folders[name]] * len(batch)
        column = batch[name]
        if column.type == pa.float32():  # or 0.1 becomes 0.10000000149
            column, kind = column.cast(pa.string()), pa.float64()
        try:
            return list((column.cast(kind) if pa.types.is_floating(kind) else column).to_pylist())
        except OverflowError as error:
            raise ValueError(
                f"Rows {first_row} to {first_row + len(column) - 1} ({self.path}) have a date or "
                f"time outside the years 1 to 9999 in column {name!r}. Correct it, or empty it."
            ) from error

    def _safe_batch_size(self, file: Any, at: int, stored: list[str], first_row: int) -> int:
        """As many rows as are safe to unpack at once: each may repeat a value as big as a page."""
        group, largest = file.metadata.row_group(at), 1
        if group.total_byte_size <= MAX_PARQUET_PAGE_BYTES:
            # Damaged metadata raises an error in a read, but aborts Python in `group.column`.
            next(file.iter_batches(1, [at], stored, use_threads=False), None)
        for place, leaf in enumerate(file.schema):
            if {leaf.path, leaf.path.split(".")[0]} & {*stored}:
                packed, unpacked = _largest_page(group.column(place))
                if unpacked > max(MAX_PARQUET_PAGE_BYTES, _USUAL_RATIO * packed):
                    raise ValueError(
                        f"Rows {first_row} to {first_row + group.num_rows - 1} ({self.path}) have "
                        f"a cell or a page of about {unpacked:,} bytes in column {leaf.path!r}, "
                        f"over the limit of {MAX_PARQUET_PAGE_BYTES:,}. Shorten the cell, or "
                        "write smaller row groups."
                    )
                largest = max(largest, unpacked)
        return min(max(MAX_PARQUET_PAGE_BYTES // largest, 1), _BATCH_ROWS)


def _largest_page(column: Any) -> tuple[int, int]:
    """Its compressed and full size, estimated from the column's totals, which are all we have."""
    packed, unpacked = max(column.total_compressed_size, 1), column.total_uncompressed_size
    first_page = column.dictionary_page_offset or column.data_page_offset
    dictionary = column.data_page_offset - first_page
    share = max(_PAGE_ROWS / max(column.num_values, _PAGE_ROWS), dictionary / packed)
    share = 1 if unpacked > _ONE_PAGE_RATIO * packed else share
    return round(packed * share), round(unpacked * share)


def open_parquet(path: Path, columns: Sequence[str]) -> Table:
    pieces, types = find_pieces(path, columns)
    with _open(files_of(path)[0]) as file:
        header = file.schema_arrow.names
    return Table(path, header, columns, lambda: (r for p in pieces for r in p.rows()), types)


def find_pieces(path: Path, columns: Sequence[str]) -> tuple[list[Piece], dict[str, Any]]:
    """The table's pieces in order, and for each column the Arrow type that holds all its values."""
    kinds: dict[str, set[Any]] = {name: set() for name in columns}
    pieces, first_row = [], 1
    for file_path in files_of(path):
        folders = file_path.relative_to(path).parts[:-1]
        from_folders: dict[str, str | None] = {
            unquote(name): None if value == _NO_PARTITION_VALUE else unquote(value)
            for name, value in (folder.split("=", 1) for folder in folders if "=" in folder)
        }
        with _open(file_path) as file:
            schema, metadata = file.schema_arrow, file.metadata
        header = [*(name for name in schema.names if name not in from_folders), *from_folders]
        names = tuple(header[at] for at in locate(header, columns, file_path))
        for wanted, name in zip(columns, names, strict=True):
            kind = pa.string() if name in from_folders else schema.field(name).type
            kinds[wanted].add(kind.value_type if pa.types.is_dictionary(kind) else kind)
        groups = [metadata.row_group(at) for at in range(metadata.num_row_groups)]
        for run in runs(np.array([group.total_byte_size for group in groups]), _PIECE_BYTES):
            pieces.append(Piece(file_path, range(len(groups))[run], first_row, names, from_folders))
            first_row += sum(group.num_rows for group in groups[run])
    types = {name: _common_type(found) for name, found in kinds.items()}
    return [replace(piece, types=tuple(map(types.get, columns))) for piece in pieces], types


def _common_type(types: set[Any]) -> Any:
    with suppress(pa.ArrowTypeError, pa.ArrowInvalid):
        if schemas := [pa.schema([("", kind)]) for kind in types - {pa.null()}]:
            return pa.unify_schemas(schemas, promote_options="permissive").types[0]
    return pa.string()


def files_of(path: Path) -> list[Path]:
    """The file, or the Parquet files that Arrow finds in the folder, in order."""
    if not path.is_dir():
        return [path]
    import pyarrow.dataset

    root = path.resolve()
    found = pyarrow.dataset.dataset(root, pa.schema([]), "parquet").files
    files = [path / Path(name).relative_to(root) for name in found]
    if foreign := {file for file in files if not is_parquet(file)}:
        names = listing(sorted(file.name for file in foreign), 5)
        message = f"{path} also holds what is not Parquet, and is not read: {names}."
        if all(file.stem.lower() == "readme" or file.suffix in _NOTES for file in foreign):
            warn(message)
        else:
            refuse("unread files", f"{message} Convert it, or move it out of the folder.")
    if len({file.resolve() for file in files}) < len(files):
        refuse("repeated rows", f"Links in {path} lead to one file twice. Delete one of them.")
    if (path / "_delta_log").is_dir():
        refuse("repeated rows", f"{path} is a Delta table, with old rows. Export it as Parquet.")
    if len(files) == len(foreign):
        raise ValueError(f"The folder {path} holds no .parquet files. Name a file instead.")
    return sorted({*files} - foreign, key=lambda file: (natural_order(str(file)), file))


@contextmanager
def _open(path: Path) -> Iterator[Any]:
    try:
        # Buffered, so that a large row group is streamed, not loaded.
        # In nanoseconds, old-style timestamps would wrap around outside the years 1677 to 2262.
        with pq.ParquetFile(
            path, buffer_size=2**20, pre_buffer=False, coerce_int96_timestamp_unit="us"
        ) as file:
            yield file
    except (pa.ArrowInvalid, OSError, LookupError, UnicodeError, RecursionError) as error:
        if getattr(error, "errno", None):
            raise
        raise ValueError(
            f"{path} is not Parquet, or is truncated or damaged ({error}). Copy it again."
        ) from error
