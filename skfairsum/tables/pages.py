"""The sizes of a Parquet column's pages. Arrow unpacks a page whole, and does not tell them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import IO, Any

_BOOLEANS, _BINARY, _STRUCT = (1, 2), 8, 12  # types in Thrift's compact protocol
_UNPACKED, _PACKED = 2, 3  # fields of a page's header


def page_sizes(file: IO[bytes], column: Any) -> Iterator[tuple[int, int]]:
    """The packed and unpacked bytes of each page, given the column chunk's metadata."""
    start = min(filter(None, (column.dictionary_page_offset, column.data_page_offset)), default=0)
    file.seek(start)
    while file.tell() < start + column.total_compressed_size:
        header = _numbers(file)
        yield header[_PACKED], header[_UNPACKED]
        file.seek(header[_PACKED], 1)


def _numbers(file: IO[bytes]) -> dict[int, int]:
    """Read past a struct, and give its whole numbers by field."""
    numbers, field = {}, 0
    while byte := file.read(1)[0]:
        step, kind = divmod(byte, 16)
        field = field + step if step else _varint(file) >> 1
        if kind == _STRUCT:
            _numbers(file)
        elif kind == _BINARY:
            file.seek(_varint(file), 1)
        elif kind not in _BOOLEANS:
            numbers[field] = _varint(file) >> 1
    return numbers


def _varint(file: IO[bytes]) -> int:
    number = 0
    for shift in range(0, 70, 7):
        byte = file.read(1)[0]
        number |= (byte & 127) << shift
        if byte < 128:
            break
    return number
