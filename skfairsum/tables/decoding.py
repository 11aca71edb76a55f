"""Find out how a text file is encoded."""

from __future__ import annotations

import codecs
import io
import re
from pathlib import Path
from typing import IO

from skfairsum.tables.formats import open_bytes

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_BLOCK = 1 << 20
_UNDECODED = re.compile("[\udc80-\udcff]")
_DECODED = re.compile("[\x80-\udc7f\udd00-\U0010ffff]")


def find_encoding(path: Path) -> str:
    with open_bytes(path) as file:
        head = file.read(4096)
    if head.startswith((b"PK\x03\x04", b"PAR1", b"\xd0\xcf\x11\xe0")):
        raise ValueError(
            f"{path} is a workbook, an archive or Parquet, not text. Give it its true ending, "
            "or save it as .xlsx or .csv."
        )
    for mark, encoding in _MARKS:
        if head.startswith(mark):
            return encoding
    if head.count(0) > len(head) / 8:
        return "utf-16-le" if head[1::2].count(0) > head[::2].count(0) else "utf-16-be"
    # The first byte that is not UTF-8 may come on the last line, so all of it is read.
    n_valid = n_invalid = 0
    with io.TextIOWrapper(open_bytes(path), "utf-8", "surrogateescape") as text:
        while block := text.read(_BLOCK):
            if not block.isascii():
                n_valid += len(_DECODED.findall(block))
                n_invalid += len(_UNDECODED.findall(block))
    # A few pairs of Windows-1252 characters happen to be valid UTF-8.
    if n_invalid and n_valid > n_invalid / 20:
        raise ValueError(f"{path} mixes UTF-8 with another encoding. Save it again as UTF-8.")
    return "cp1252" if n_invalid else "utf-8"


def open_text(path: Path, encoding: str) -> IO[str]:
    """The file's text, with every kind of line ending read as "\\n"."""
    return io.TextIOWrapper(open_bytes(path), encoding)
