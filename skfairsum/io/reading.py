"""Open any kind of table."""

from collections.abc import Sequence
from pathlib import Path

from skfairsum.io.documents import holds_documents, open_documents
from skfairsum.io.tables.delimited import open_delimited
from skfairsum.io.tables.headers import matches
from skfairsum.io.tables.json_lines import open_json_lines
from skfairsum.io.tables.table import SEPARATORS, Table, clear_errors, kind_of


def open_table(
    path: Path,
    columns: Sequence[str],
    sheet: str | None = None,
    encoding: str | None = None,
    optional: Sequence[str] = (),
) -> Table:
    """The named columns, and the optional ones that it has, whatever their case and spaces."""
    if not path.exists():
        raise FileNotFoundError(f"There is no file {path}. Check its name and folder.")
    if optional:
        header = open_table(path, columns, sheet, encoding).header
        columns = [*columns, *(name for name in optional if matches(header, name))]
    columns = list(dict.fromkeys(columns))
    if path.is_dir():
        kind = "documents" if holds_documents(path) else "parquet"
    else:
        kind = kind_of(path, "To read .docx or .pdf files, name the folder that holds them.")
    if sheet is not None and kind != "xlsx":
        raise ValueError(f"{path} is not a workbook, so it has no sheet {sheet!r}.")
    with clear_errors(path):
        if kind == "xlsx":
            from skfairsum.io.tables.xlsx import open_workbook

            return open_workbook(path, columns, sheet)
        if kind == "parquet":
            from skfairsum.io.tables.parquet import open_parquet

            return open_parquet(path, columns)
        if kind == "documents":
            return open_documents(path, columns, encoding)
        if kind == "jsonl":
            return open_json_lines(path, columns, encoding)
        return open_delimited(path, columns, encoding, SEPARATORS[kind])
