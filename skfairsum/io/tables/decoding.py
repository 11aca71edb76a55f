"""A text file's encoding, and its lines."""

import gzip
import io
from collections.abc import Iterator
from functools import partial
from itertools import zip_longest
from pathlib import Path
from typing import IO, cast

import chardet

from skfairsum._core.limits import MAX_ROW_BYTES
from skfairsum._core.warn import warn
from skfairsum.io.tables.table import too_long

_WITH_BYTE_ORDER_MARK = ("utf-8-sig", "utf-16", "utf-32")
# Only these, since one accented name in a key is too little to tell code pages apart.
_CANDIDATES = (*_WITH_BYTE_ORDER_MARK, "ascii", "utf-8", "utf-16-le", "utf-16-be", "cp1252")
_SAMPLE_BYTES = 2**22


def find_encoding(path: Path, given: str | None) -> str:
    """The encoding that a byte order mark names, or else the given one, or else chardet's."""
    with _open_bytes(path) as file:
        blocks = iter(partial(file.read, _SAMPLE_BYTES), b"")
        sample = next(blocks, b"")
        if sample.isascii():  # the first accent may come late in a large file
            sample += next((block for block in blocks if not block.isascii()), b"")
    if sample.startswith((b"PK\x03\x04", b"PAR1", b"\xd0\xcf\x11\xe0")):
        raise ValueError(
            f"{path} is a workbook, an archive or Parquet, not text. Give it its true ending, "
            "or save it as .xlsx or .csv."
        )
    if b"\0" not in sample[:4]:  # padding at the end would pass for UTF-16
        sample = sample.rstrip(b"\x1a\0")
    found = chardet.detect(
        sample, max_bytes=2 * _SAMPLE_BYTES, include_encodings=_CANDIDATES, compat_names=False
    )["encoding"]
    if given and given != "utf-16" and found not in _WITH_BYTE_ORDER_MARK:
        return given
    if found == "cp1252":
        warn(
            f"{path} is not UTF-8, so it is read as Windows-1252 (cp1252). "
            "If letters come out wrong, name its encoding, as in --encoding cp1250."
        )
    return "utf-8" if found in (None, "ascii") else found


def read_lines(path: Path, encoding: str) -> Iterator[str]:
    """The lines, with every kind of line ending read as "\\n"."""
    try:
        for number, line in enumerate(_lines(path, encoding, "strict"), start=1):
            if len(line) > MAX_ROW_BYTES:
                raise too_long(f"Line {number} of {path}")
            # Joined files keep their byte order marks, and DOS ended a file with Ctrl-Z.
            yield line.lstrip("\ufeff").rstrip("\x1a\0")
    except LookupError as error:
        raise ValueError(
            f"There is no encoding {encoding!r}. Name one such as utf-8, cp1250 or shift_jis."
        ) from error
    except UnicodeDecodeError as error:
        # The decoder reads ahead, so the faulty line is the first that the two handlers differ on.
        pairs = zip_longest(_lines(path, encoding, "ignore"), _lines(path, encoding, "replace"))
        number = next(n for n, (one, other) in enumerate(pairs, start=1) if one != other)
        raise ValueError(
            f"Line {number} of {path} is not {encoding} text. Name the file's encoding with "
            "--encoding, or save it again as UTF-8."
        ) from error


def _lines(path: Path, encoding: str, errors: str) -> Iterator[str]:
    with _open_bytes(path) as raw, io.TextIOWrapper(raw, encoding, errors) as file:
        yield from iter(partial(file.readline, MAX_ROW_BYTES + 1), "")


def _open_bytes(path: Path) -> IO[bytes]:
    """The file's content, unpacked if it is gzipped, whatever its name says."""
    with path.open("rb") as file:
        is_gzipped = file.read(2) == b"\x1f\x8b"
    return cast("IO[bytes]", gzip.open(path)) if is_gzipped else path.open("rb")
