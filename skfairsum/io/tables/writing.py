"""Write a table a chunk at a time, so that text stays text. The same rows give the same bytes."""

import csv
import gzip
import io
import json
import math
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import IO, Any

import numpy as np
import pandas as pd

from skfairsum._core.files import atomic, naming_errors
from skfairsum.io.tables.table import is_named_gzip, kind_of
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

            writer: AbstractContextManager[_Append] = sheet_writer(
                file, [*map(_plain, columns)], path
            )
        elif kind == "parquet":
            from skfairsum.io.tables.parquet_writing import parquet_writer

            writer = parquet_writer(file, columns, types)
        elif kind == "jsonl":
            writer = _json_lines(_text(file, path), columns)
        else:
            writer = _delimited(_text(file, path), columns, "\t" if kind == "tsv" else ",")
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


def _text(file: IO[bytes], path: Path) -> IO[str]:
    packed: Any = gzip.GzipFile("", "wb", 6, file, mtime=0) if is_named_gzip(path) else file
    return io.TextIOWrapper(packed, "utf-8", "replace", newline="")


def _guarded(cell: Any) -> str:
    """With a leading apostrophe, where a spreadsheet would otherwise run it as a formula."""
    text = as_text(cell)
    return "'" + text if _FORMULA.match(text) and not _PLAIN_NUMBER.fullmatch(text) else text


def unguarded(cell: Any) -> str:
    """The text of a cell that was written here, without the apostrophe that kept it text."""
    text = as_text(cell)
    return text[1:] if _guarded(text[1:]) == text else text


@contextmanager
def _delimited(file: IO[str], columns: Sequence[str], separator: str) -> Iterator[_Append]:
    with file:
        # All in quotes, or a spreadsheet set to semicolons would find formulas after them.
        writer = csv.writer(file, delimiter=separator, quoting=csv.QUOTE_ALL)
        writer.writerow(map(_guarded, columns))
        yield lambda cells: writer.writerows(map(_guarded, r) for r in zip(*cells, strict=True))


@contextmanager
def _json_lines(file: IO[str], columns: Sequence[str]) -> Iterator[_Append]:
    def line(*row: Any) -> str:
        return json.dumps(_finite(dict(zip(columns, row, strict=True))), default=as_text) + "\n"

    with file:
        yield lambda cells: file.writelines(map(line, *cells))


def _finite(value: Any) -> Any:
    """JSON has neither NaN nor infinity."""
    if isinstance(value, dict):
        return {key: _finite(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(inner) for inner in value]
    if isinstance(value, float) and not math.isfinite(value):
        return as_text(value) or None
    return value
