"""JSON Lines: one object a line."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from skfairsum.tables import headers
from skfairsum.tables.decoding import find_encoding, open_text
from skfairsum.tables.table import Row, Table


def open_json_lines(path: Path, columns: Sequence[str], encoding: str | None) -> Table:
    encoding = encoding or find_encoding(path)

    def records() -> Iterator[tuple[int, dict[str, Any]]]:
        with open_text(path, encoding) as file:
            for number, line in enumerate(file, start=1):
                if line := line.strip().strip("\ufeff\x1a"):
                    yield number, _parse(line, number, path)

    @lru_cache(maxsize=256)
    def own_keys(keys: tuple[str, ...]) -> list[str | None]:
        """What one record calls the wanted columns; it may lack some."""
        return [
            keys[headers.locate(keys, [name], path)[0]] if headers.matches(keys, name) else None
            for name in columns
        ]

    seen: dict[str, None] = {}
    missing = set(columns)
    for _, record in records():
        seen |= dict.fromkeys(record)
        missing -= {name for name, key in zip(columns, own_keys(tuple(record)), strict=True) if key}
        if not missing:
            break
    headers.locate(list(seen), [name for name in columns if name in missing], path)

    def rows() -> Iterator[Row]:
        for number, record in records():
            yield number, [key and record[key] for key in own_keys(tuple(record))]

    return Table(path, list(seen), columns, rows)


def _parse(line: str, number: int, path: Path) -> dict[str, Any]:
    try:
        record = json.loads(line, strict=False)
    except json.JSONDecodeError:
        record = None
    if not isinstance(record, dict):
        raise ValueError(
            f"Line {number} of {path} is not a JSON object. JSON Lines has one whole "
            '{"column": value} object on each line.'
        )
    return record
