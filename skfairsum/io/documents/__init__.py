"""A folder of letters or reports, as a table with a row for each file."""

from __future__ import annotations

import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from skfairsum._core.limits import MAX_DOCUMENT_BYTES, MAX_DOCUMENTS, MAX_TEXT_LENGTH
from skfairsum._core.validation import listing
from skfairsum.io.documents.faults import damaged, too_large
from skfairsum.io.documents.folder import (
    TO_CONVERT,
    document_files,
    holds_documents,
    sort_files,
)
from skfairsum.io.documents.pdf import pdf_parts
from skfairsum.io.documents.word import word_parts
from skfairsum.io.tables.decoding import find_encoding, read_lines
from skfairsum.io.tables.headers import locate
from skfairsum.io.tables.table import Row, Table, clear_errors

__all__ = ["document_files", "holds_documents", "open_documents"]

_HEADER = ("text", "file", "folder")
_MOST_FAULTS = 10


def open_documents(folder: Path, columns: Sequence[str], encoding: str | None = None) -> Table:
    """Some of the columns text, file and folder. `encoding` is that of the .txt files."""
    places = locate(_HEADER, columns, f"The folder of documents {folder}")
    files, others = sort_files(folder)
    if not files:
        raise ValueError(f"The folder {folder} holds no .docx, .pdf or .txt files.{_mend(others)}")
    if len(files) > MAX_DOCUMENTS:
        raise too_large(folder, f"{MAX_DOCUMENTS:,} documents", "Split it into several folders.")
    for path in files:
        with clear_errors(path):
            if path.stat().st_size > MAX_DOCUMENT_BYTES:
                raise too_large(path, f"{MAX_DOCUMENT_BYTES:,} bytes")

    def rows() -> Iterator[Row]:
        _warn_of_files(folder, files, others)
        faults, empty = [], []
        for number, path in enumerate(files, start=1):
            try:
                text = _text(path, encoding) if 0 in places else None
            except ValueError as error:  # the rest are tried, so that all can be mended at once
                faults.append(str(error))
                if len(faults) == _MOST_FAULTS:
                    break
            if not faults:
                empty += [path] * (text == "")
                cells = (text, _name(path.stem), _name("/".join(_below(folder, path)[:-1])))
                yield number, [cells[place] for place in places]
        if faults:
            raise ValueError("\n".join(dict.fromkeys(faults)))
        if empty:
            _warn(f"These documents in {folder} hold no text: {_names(folder, empty)}.")

    return Table(folder, _HEADER, columns, rows)


def _text(path: Path, encoding: str | None) -> str:
    ending = path.suffix.lower()
    with clear_errors(path):
        if ending == ".txt":
            pieces, gap = _lines(path, encoding), ""
        else:
            pieces, gap = (word_parts if ending == ".docx" else pdf_parts)(path), "\n\n"
        kept, length = [], -len(gap)
        for piece in pieces:
            if (length := length + len(gap) + len(piece)) > MAX_TEXT_LENGTH:
                raise too_large(path, f"{MAX_TEXT_LENGTH:,} characters")
            kept.append(piece)
    return gap.join(kept).strip()


def _lines(path: Path, encoding: str | None) -> Iterator[str]:
    with path.open("rb") as file:
        is_foreign = file.read(5).startswith((b"%PDF-", b"PK\x03\x04", b"{\\rtf", b"\xd0\xcf\x11"))
    if is_foreign:
        raise damaged(path)
    for _, line in read_lines(path, find_encoding(path, encoding)):
        if "\0" in line:
            raise damaged(path)
        yield line


def _warn_of_files(folder: Path, files: list[Path], others: list[Path]) -> None:
    if others:
        _warn(
            f"Left out {len(others):,} other file{'s' * (len(others) != 1)} in {folder}: "
            f"{_names(folder, others)}. Only .docx, .pdf and .txt are read.{_mend(others)}"
        )
    stems = Counter(path.with_suffix("") for path in files)
    if twins := [path for path in files if stems[path.with_suffix("")] > 1]:
        _warn(
            f"Documents in {folder} share a name: {_names(folder, twins)}. All are read, so take "
            "out any that is a copy of another."
        )


def _mend(others: list[Path]) -> str:
    endings = sorted({path.suffix.lower() for path in others} & TO_CONVERT)
    return f" Save {' and '.join(endings)} files as .docx." if endings else ""


def _below(folder: Path, path: Path) -> tuple[str, ...]:
    return path.relative_to(folder).parts


def _names(folder: Path, paths: list[Path]) -> str:
    return listing(("/".join(_below(folder, path)) for path in paths), 5)


def _name(name: str) -> str:
    """With escapes for the bytes that an old archive leaves in names, which no file could hold."""
    return name.encode("utf-8", "surrogateescape").decode("utf-8", "backslashreplace")


def _warn(message: str) -> None:
    warnings.warn(message, stacklevel=2)
