"""Write Parquet a chunk at a time, each column in a type that holds all its values."""

import pickle
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from decimal import Decimal
from pathlib import Path
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq

from skfairsum.io.tables.values import as_text


@contextmanager
def parquet_writer(
    file: IO[bytes], columns: Sequence[str], types: Mapping[str, Any]
) -> Iterator[Callable[[list[list[Any]]], None]]:
    examples: list[dict[object, Any]] = [{} for _ in columns]

    def append(chunk: list[list[Any]]) -> None:
        for seen, cells in zip(examples, chunk, strict=True):
            if str not in seen:  # which settles the column's type
                seen.update((_kind(cell), cell) for cell in cells if cell is not None)
        pickle.dump(chunk, waiting)

    # A file has one schema, and the last row can change it, so the chunks wait on disk.
    with tempfile.TemporaryFile(dir=Path(file.name).parent) as waiting:
        yield append
        schema = pa.schema(
            (name, _arrow_type(list(seen.values()), types.get(name)))
            for name, seen in zip(columns, examples, strict=True)
        )
        end = waiting.tell()
        waiting.seek(0)
        with pq.ParquetWriter(file, schema) as writer:
            while waiting.tell() < end:
                arrays = map(_array, pickle.load(waiting), schema.types)
                writer.write_table(pa.table(list(arrays), schema=schema))


def _kind(cell: Any) -> object:
    """Cells of one kind fit the same Arrow types."""
    if isinstance(cell, str):
        return str
    n_bits = cell.bit_length() if isinstance(cell, int) else None
    return type(cell), n_bits, getattr(cell, "tzinfo", None) is None


def _arrow_type(examples: list[Any], given: Any) -> Any:
    """The given type, or else the one that Arrow infers. Text, where that cannot hold them all."""
    kinds = set(map(type, examples))
    if any(issubclass(kind, str) for kind in kinds):  # such as a subject's values, listed
        return given if given == pa.large_string() else pa.string()
    is_plain = not any(
        isinstance(cell, dict | list | Decimal) or getattr(cell, "tzinfo", None)
        for cell in examples
    )
    if given or (is_plain and (len(kinds) == 1 or kinds == {int, float})):
        with suppress(OverflowError, pa.ArrowInvalid):  # such as an id of 20 digits
            return pa.array(examples, given).type
    return pa.string()


def _array(cells: list[Any], arrow_type: Any) -> Any:
    if arrow_type in (pa.string(), pa.large_string()):
        cells = [cell if cell is None else as_text(cell) for cell in cells]
    return pa.array(cells, arrow_type)
