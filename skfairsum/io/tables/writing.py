"""Write a table a chunk at a time, so that text stays text. The same rows give the same bytes."""

import csv
import gzip
import io
import json
import math
import pickle
import re
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext, suppress
from decimal import Decimal
from pathlib import Path
from typing import IO, Any

import numpy as np
import pandas as pd
import pyarrow as pa

from skfairsum._core.files import atomic, naming_errors
from skfairsum.io.tables.table import SEPARATORS, is_named_gzip, kind_of
from skfairsum.io.tables.values import as_text

_Append = Callable[[list[list[Any]]], object]  # takes a list of cells for each column

_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[=+\-@＝＋－＠])")
_PLAIN_NUMBER = re.compile(r"[-+]?\d+(?:[.,]\d+)?(?:e[-+]?\d+)?")


@contextmanager
def table_writer(
    path: Path, columns: Sequence[str], types: Mapping[str, Any], into: Path | None = None
) -> Iterator[Callable[[pd.DataFrame], None]]:
    """A function that appends rows. `types` are Arrow's, for the Parquet columns that have one.

    With `into`, that scratch file is filled, and the caller puts it in the place of `path`.
    """
    kind = kind_of(path)
    staged = nullcontext(into) if into else atomic(path)
    with staged as scratch, naming_errors(path), scratch.open("wb") as file:
        if kind == "xlsx":
            from skfairsum.io.tables.sheet import sheet_writer

            writer = sheet_writer(file, [*map(_plain, columns)], path)
        elif kind == "parquet":
            writer = _parquet_writer(file, columns, types)
        else:
            writer = _text_writer(file, columns, path)
        with writer as append:

            def write(frame: pd.DataFrame) -> None:
                with naming_errors(path):  # here, since several files may be open
                    append([list(map(_plain, frame[name].tolist())) for name in columns])

            yield write


def _plain(cell: Any) -> Any:
    """A Python value, with None for a missing one and no lone surrogates."""
    if isinstance(cell, str):
        return cell if cell.isascii() else cell.encode("utf-8", "replace").decode()
    if pd.isna(cell) is True:
        return None
    return cell.item() if isinstance(cell, np.number | np.bool_) else cell


@contextmanager
def _text_writer(file: IO[bytes], columns: Sequence[str], path: Path) -> Iterator[_Append]:
    def json_line(*row: Any) -> str:
        return json.dumps(_finite(dict(zip(columns, row, strict=True))), default=as_text) + "\n"

    packed: Any = gzip.GzipFile("", "wb", 6, file, mtime=0) if is_named_gzip(path) else file
    with io.TextIOWrapper(packed, "utf-8", "replace", newline="") as text:
        if (kind := kind_of(path)) == "jsonl":
            yield lambda cells: text.writelines(map(json_line, *cells))
        else:
            # All in quotes, or a spreadsheet set to semicolons would find formulas after them.
            writer = csv.writer(text, delimiter=SEPARATORS[kind], quoting=csv.QUOTE_ALL)
            writer.writerow(map(_guarded, columns))
            yield lambda cells: writer.writerows(map(_guarded, r) for r in zip(*cells, strict=True))


def _guarded(cell: Any) -> str:
    """With a leading apostrophe, where a spreadsheet would otherwise run it as a formula."""
    text = as_text(cell)
    return "'" + text if _FORMULA.match(text) and not _PLAIN_NUMBER.fullmatch(text) else text


def unguarded(cell: Any) -> str:
    """The text of a cell that was written here, without the apostrophe that kept it text."""
    text = as_text(cell)
    return text[1:] if _guarded(text[1:]) == text else text


def _finite(value: Any) -> Any:
    """JSON has neither NaN nor infinity."""
    if isinstance(value, dict):
        return {key: _finite(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(inner) for inner in value]
    if isinstance(value, float) and not math.isfinite(value):
        return as_text(value) or None
    return value


@contextmanager
def _parquet_writer(
    file: IO[bytes], columns: Sequence[str], types: Mapping[str, Any]
) -> Iterator[_Append]:
    """Each column gets a type that holds all its values."""
    import pyarrow.parquet as pq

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
    has_zone = any(getattr(cell, "tzinfo", None) for cell in examples)
    is_plain = not (has_zone or any(issubclass(kind, dict | list | Decimal) for kind in kinds))
    if given or (is_plain and (len(kinds) == 1 or kinds == {int, float})):
        with suppress(OverflowError, pa.ArrowInvalid):  # such as an id of 20 digits
            return pa.array(examples, given).type
    return pa.string()


def _array(cells: list[Any], arrow_type: Any) -> Any:
    if arrow_type in (pa.string(), pa.large_string()):
        cells = [cell if cell is None else as_text(cell) for cell in cells]
    return pa.array(cells, arrow_type)
