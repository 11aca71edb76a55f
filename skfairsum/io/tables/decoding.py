"""A text file's lines, decoded strictly."""

from __future__ import annotations

import io
import warnings
from collections.abc import Iterator
from functools import partial
from itertools import zip_longest
from pathlib import Path

from skfairsum._core.limits import MAX_ROW_BYTES
from skfairsum.io.tables.formats import open_bytes
from skfairsum.io.tables.table import too_long

_MARKED = ("utf-8", "utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be")  # 32's mark starts as 16's


def find_encoding(path: Path, given: str | None) -> str:
    """The encoding that the file is marked with, or else the given one, or else a usual one."""
    with open_bytes(path) as file:
        head = file.read(4096)
    if head.startswith((b"PK\x03\x04", b"PAR1", b"\xd0\xcf\x11\xe0")):
        raise ValueError(
            f"{path} is a workbook, an archive or Parquet, not text. Give it its true ending, "
            "or save it as .xlsx or .csv."
        )
    if marked := next((e for e in _MARKED if head.startswith("\ufeff".encode(e))), None):
        return marked
    if given in (None, "utf-16") and head.count(0) > len(head) / 8:  # it would pass for UTF-8
        return "utf-16-le" if head[1::2].count(0) > head[::2].count(0) else "utf-16-be"
    if given or not (number := _first_faulty_line(path, "utf-8")):
        return given or "utf-8"
    if faulty := _first_faulty_line(path, "windows-1252"):
        raise _not_in("UTF-8 or Windows-1252", path, max(number, faulty))
    warnings.warn(
        f"{path} is not UTF-8 (line {number}), so it is read as Windows-1252 (cp1252). "
        "If letters come out wrong, name its encoding, as in --encoding cp1250.",
        stacklevel=2,
    )
    return "windows-1252"


def read_lines(path: Path, encoding: str) -> Iterator[tuple[int, str]]:
    """Numbered lines, with every kind of line ending read as "\\n"."""
    try:
        for number, line in enumerate(_decoded(path, encoding, "strict"), start=1):
            # Files that were joined keep their marks, and old ones end in a mark of their own.
            yield number, line.lstrip("\ufeff").rstrip("\x1a\0")
    except LookupError as error:
        raise ValueError(
            f"There is no encoding {encoding!r}. Name one such as utf-8, cp1250 or shift_jis."
        ) from error
    except UnicodeDecodeError as error:
        raise _not_in(encoding, path, _first_faulty_line(path, encoding)) from error


def _first_faulty_line(path: Path, encoding: str) -> int | None:
    # The decoder reads ahead, so the faulty line is the one that leniency changes.
    pairs = zip_longest(*(_decoded(path, encoding, way) for way in ("ignore", "replace")))
    return next((n for n, (one, other) in enumerate(pairs, start=1) if one != other), None)


def _decoded(path: Path, encoding: str, errors: str) -> Iterator[str]:
    with open_bytes(path) as packed, io.TextIOWrapper(packed, encoding, errors) as file:
        for number, line in enumerate(iter(partial(file.readline, MAX_ROW_BYTES + 1), ""), 1):
            if len(line) > MAX_ROW_BYTES:
                raise too_long(f"Line {number} of {path}")
            yield line


def _not_in(encoding: str, path: Path, number: int | None) -> ValueError:
    return ValueError(
        f"Line {number} of {path} is not {encoding} text. Name the file's encoding with "
        "--encoding, or save it again as UTF-8."
    )
