"""JSON Lines: one object a line."""

import json
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from skfairsum._core.limits import MAX_COLUMNS, MAX_NESTING
from skfairsum.io.tables.decoding import find_encoding, read_lines
from skfairsum.io.tables.headers import locate, matches
from skfairsum.io.tables.table import Row, Table, too_wide

# Objects come as tuples of pairs: a dict would keep the last of two equal keys in silence.
_DECODER = json.JSONDecoder(strict=False, object_pairs_hook=tuple)


def open_json_lines(path: Path, columns: Sequence[str], encoding: str | None) -> Table:
    encoding = find_encoding(path, encoding)
    find = lru_cache(maxsize=16 * len(columns))(matches)

    def records() -> Iterator[tuple[int, tuple[str, ...], list[Any]]]:
        for number, line in enumerate(read_lines(path, encoding), 1):
            if line := line.strip():
                yield number, *_keys_and_values(line, f"Line {number} of {path}")

    def rows() -> Iterator[Row]:
        for number, keys, values in records():
            places = [find(keys, name) for name in columns]  # a record may lack some
            if twice := [name for name, at in zip(columns, places, strict=True) if len(at) > 1]:
                locate(keys, twice, f"Line {number} of {path}")
            yield number, [values[at[0]] if at else None for at in places]

    header: dict[str, None] = {}
    missing = list(columns)
    for _, keys, _ in records():
        if len(header) < MAX_COLUMNS:
            header |= dict.fromkeys(keys)
        if not (missing := [name for name in missing if not find(keys, name)]):
            break
    if missing and not header:
        raise ValueError(f"{path} is empty. It needs a JSON object on each line.")
    locate(list(header), missing, path)
    return Table(path, list(header), columns, rows)


def _keys_and_values(line: str, place: str) -> tuple[tuple[str, ...], list[Any]]:
    try:
        pairs: Any = _DECODER.decode(line) if line.startswith("{") else None
        values = [_with_dicts(value, 1) for _, value in pairs]
    except RecursionError:
        fault = f"is nested over the limit of {MAX_NESTING} levels. Flatten it."
        raise ValueError(f"{place} {fault}") from None
    except (ValueError, TypeError):
        rule = 'JSON Lines has one whole {"column": value} object on each line.'
        raise ValueError(f"{place} is not a JSON object. {rule}") from None
    if len(values) > MAX_COLUMNS:
        raise too_wide(place)
    return tuple(key for key, _ in pairs), values


def _with_dicts(value: Any, depth: int) -> Any:
    if not isinstance(value, tuple | list):
        return value
    if depth == MAX_NESTING:
        raise RecursionError
    if isinstance(value, list):
        return [_with_dicts(inner, depth + 1) for inner in value]
    return {key: _with_dicts(inner, depth + 1) for key, inner in value}
