"""JSON Lines: one object a line."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from skfairsum._core.limits import MAX_COLUMNS, MAX_NESTING
from skfairsum.io.tables.decoding import find_encoding, read_lines
from skfairsum.io.tables.headers import locate, matches
from skfairsum.io.tables.table import Row, Table


class _Object(dict[str, Any]):
    """Remembers every key: of two that are the same, a dict keeps the last in silence."""

    __slots__ = ("names",)

    def __init__(self, pairs: list[tuple[str, Any]]) -> None:
        super().__init__(pairs)
        self.names = tuple(name for name, _ in pairs)


_DECODER = json.JSONDecoder(strict=False, object_pairs_hook=_Object)


def open_json_lines(path: Path, columns: Sequence[str], encoding: str | None) -> Table:
    encoding = find_encoding(path, encoding)

    @lru_cache(maxsize=16)
    def find(keys: tuple[str, ...]) -> list[list[int]]:
        return [matches(keys, name) for name in columns]

    def records() -> Iterator[tuple[int, _Object]]:
        for number, line in read_lines(path, encoding):
            if line := line.strip():
                yield number, _parse(line, f"Line {number} of {path}")

    seen: dict[str, None] = {}
    missing = list(columns)
    for _, record in records():
        if len(seen) < MAX_COLUMNS:
            seen |= dict.fromkeys(record)
        found = dict(zip(columns, find(record.names), strict=True))
        if not (missing := [name for name in missing if not found[name]]):
            break
    if missing and next(records(), None) is None:
        raise ValueError(f"{path} is empty. It needs a JSON object on each line.")
    locate(list(seen), missing, path)

    def rows() -> Iterator[Row]:
        for number, record in records():
            places = find(record.names)  # a record may lack some
            if twice := [name for name, at in zip(columns, places, strict=True) if len(at) > 1]:
                locate(record.names, twice, f"Line {number} of {path}")
            yield number, [record[record.names[at[0]]] if at else None for at in places]

    return Table(path, list(seen), columns, rows)


def _parse(line: str, place: str) -> _Object:
    too_deep = f"{place} is nested over the limit of {MAX_NESTING} levels. Flatten it."
    try:
        record = _DECODER.decode(line)
    except RecursionError:
        raise ValueError(too_deep) from None
    except ValueError:
        record = None
    if not isinstance(record, _Object):
        raise ValueError(
            f"{place} is not a JSON object. JSON Lines has one whole "
            '{"column": value} object on each line.'
        )
    if len(record.names) > MAX_COLUMNS:
        raise ValueError(f"{place} is over the limit of {MAX_COLUMNS:,} columns.")
    level: list[Any] = [record]
    for _ in range(MAX_NESTING):
        inner = (
            v for outer in level for v in (outer.values() if isinstance(outer, dict) else outer)
        )
        if not (level := [value for value in inner if isinstance(value, dict | list)]):
            return record
    raise ValueError(too_deep)
