"""Open any kind of table."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from skfairsum.tables import delimited, headers, json_lines, parquet, workbook
from skfairsum.tables.formats import kind_of
from skfairsum.tables.table import Table, clear_errors


def open_table(
    path: Path,
    columns: Sequence[str],
    sheet: str | None = None,
    encoding: str | None = None,
    optional: Sequence[str] = (),
) -> Table:
    """The named columns, and the optional ones that it has, whatever their case and spaces."""
    table = _open(path, columns, sheet, encoding)
    present = [name for name in optional if headers.matches(table.header, name)]
    return _open(path, [*columns, *present], sheet, encoding) if present else table


def _open(path: Path, columns: Sequence[str], sheet: str | None, encoding: str | None) -> Table:
    if not path.exists():
        raise FileNotFoundError(f"There is no file {path}. Check its name and folder.")
    columns = list(dict.fromkeys(columns))
    kind = "parquet" if path.is_dir() else kind_of(path)
    if sheet is not None and kind != "xlsx":
        raise ValueError(f"{path} is not a workbook, so it has no sheet {sheet!r}.")
    with clear_errors(path):
        if kind == "xlsx":
            return workbook.open_workbook(path, columns, sheet)
        if kind == "parquet":
            return parquet.open_parquet(path, columns)
        if kind == "jsonl":
            return json_lines.open_json_lines(path, columns, encoding)
        return delimited.open_delimited(path, columns, encoding, "\t" if kind == "tsv" else ",")
