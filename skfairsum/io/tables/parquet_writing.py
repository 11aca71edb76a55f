"""Write Parquet a chunk at a time, each column in a type that holds all its values."""

from __future__ import annotations

import datetime
import shutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq

from skfairsum._core.files import scratch_name
from skfairsum.io.tables.values import as_text

# For cells of a workbook or of JSON, by the kinds that a column holds. Any other mix is text.
_TYPES: dict[frozenset[type], Any] = {
    frozenset([bool]): pa.bool_(),
    frozenset([int]): pa.int64(),
    frozenset([float]): pa.float64(),
    frozenset([int, float]): pa.float64(),
    frozenset([datetime.datetime]): pa.timestamp("us"),
    frozenset([datetime.date]): pa.date32(),
    frozenset([datetime.time]): pa.time64("us"),
    frozenset([datetime.timedelta]): pa.duration("us"),
}


@contextmanager
def parquet_writer(
    file: IO[bytes], columns: Sequence[str], types: Mapping[str, Any]
) -> Iterator[Callable[[list[list[Any]]], None]]:
    with closing(_Writer(file, [_Column(name, types.get(name)) for name in columns])) as writer:
        yield writer.append


class _Column:
    def __init__(self, name: str, given: Any) -> None:
        self.name = name
        self._given = pa.field(name, given).type if given else None
        self._kinds: set[type] = set()
        self._has_long_integer = False

    @property
    def type(self) -> Any:
        # Text in a typed column is the list of a subject's different values.
        if str in self._kinds and not (self._given and pa.types.is_large_string(self._given)):
            return pa.string()
        if self._has_long_integer and float in self._kinds:
            return self._given or pa.string()
        return self._given or _TYPES.get(frozenset(self._kinds), pa.string())

    def add(self, cells: list[Any]) -> Any:
        """The cells as an array, in a type that holds the earlier ones too."""
        for cell in cells:
            if cell is not None:
                is_text = isinstance(cell, str) or (
                    not self._given and getattr(cell, "tzinfo", None)
                )
                self._kinds.add(str if is_text else type(cell))
                self._has_long_integer |= isinstance(cell, int) and abs(cell) > 2**53
        try:
            return self.array(cells)
        except (OverflowError, pa.ArrowInvalid):  # such as an id of 20 digits
            self._kinds.add(str)
            return self.array(cells)

    def array(self, cells: list[Any]) -> Any:
        if self.type in (pa.string(), pa.large_string()):
            cells = [cell if cell is None else as_text(cell) for cell in cells]
        return pa.array(cells, self.type)


class _Writer:
    def __init__(self, file: IO[bytes], columns: list[_Column]) -> None:
        self._file, self._columns = file, columns
        self._writer: Any = None

    def append(self, cells: list[list[Any]]) -> None:
        arrays = [column.add(own) for column, own in zip(self._columns, cells, strict=True)]
        if self._writer is None:
            self._start()
        elif self._writer.schema != self._schema():
            self._rewrite()
        self._writer.write_table(pa.table(arrays, schema=self._writer.schema))

    def close(self) -> None:
        if self._writer is None:
            self._start()
        self._writer.close()

    def _schema(self) -> Any:
        return pa.schema([(column.name, column.type) for column in self._columns])

    def _start(self) -> None:
        self._writer = pq.ParquetWriter(self._file, self._schema())

    def _rewrite(self) -> None:
        """A file has one schema. A column's type only widens, so this is seldom needed."""
        self._writer.close()
        self._file.flush()
        with scratch_name(Path(self._file.name).parent) as earlier:
            earlier.touch(0o600)
            shutil.copyfile(self._file.name, earlier)
            self._file.seek(0)
            self._file.truncate()
            self._start()
            with pq.ParquetFile(earlier) as written:
                for group in map(written.read_row_group, range(written.num_row_groups)):
                    pairs = zip(self._columns, group.columns, strict=True)
                    arrays = [column.array(own.to_pylist()) for column, own in pairs]
                    self._writer.write_table(pa.table(arrays, schema=self._writer.schema))
