"""Named patterns and topics, from a TOML file."""

from __future__ import annotations

import os
import re
import tomllib
from collections.abc import Collection
from pathlib import Path
from typing import Any

from skfairsum.selection.criteria import NamedPattern
from skfairsum.selection.topics import Topic

_LISTS = ("always_keep", "always_drop")
_KEYS = ("pattern", "examples", "counterexamples")
_QUOTES = "Write a pattern between straight single quotes, as in pattern = '\\bhot\\b'."


def read_criteria(path: str | os.PathLike[str]) -> dict[str, list[NamedPattern | Topic]]:
    """The file's `always_keep` and `always_drop`. An error names the key at fault."""
    try:
        document = _parse(Path(path).expanduser().read_bytes())
        _check_keys(document, _LISTS, "")
        criteria = {name: _criteria(name, document.get(name, {})) for name in _LISTS}
        if not any(criteria.values()):
            raise ValueError("it has no criteria. Start each with a line like [always_drop.looks].")
        for name in document.get("always_drop", ()):
            if name in document.get("always_keep", ()):
                raise ValueError(
                    f"always_drop.{name} has the name of always_keep.{name}. Rename one."
                )
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
    return criteria


def _parse(content: bytes) -> dict[str, Any]:
    try:
        text = content.decode("utf-8-sig")
        return tomllib.loads(text)
    except UnicodeDecodeError:
        raise ValueError("it is not UTF-8 text. Save it as plain text, in UTF-8.") from None
    except RecursionError:
        raise ValueError("its brackets are nested too deeply to be criteria.") from None
    except tomllib.TOMLDecodeError as error:
        place = re.search(r"at line (\d+)", str(error))
        lines = text.split("\n")[: int(place[1]) if place else None]
        table = next((line for line in lines[::-1] if line.lstrip().startswith("[")), "the top")
        line = next(line for line in lines[::-1] if line.strip()).strip()
        raise ValueError(
            f"under {table.strip():.80}, `{line:.80}` is not TOML: {error}."
            + (f" {_QUOTES}" if line.startswith("pattern") else "")
        ) from None


def _criteria(parameter: str, tables: Any) -> list[NamedPattern | Topic]:
    if not isinstance(tables, dict):
        raise ValueError(f"{parameter} must hold named criteria, as in [{parameter}.my_name].")
    return [_criterion(f"{parameter}.{name}", name, table) for name, table in tables.items()]


def _criterion(key: str, name: str, table: Any) -> NamedPattern | Topic:
    if not name.strip():
        raise ValueError(f'{key}"" needs a name.')
    if not isinstance(table, dict):
        raise ValueError(
            f"{key} is no criterion. Start each with a line like [{key.split('.')[0]}.my_name], "
            "and put its pattern or examples below that."
        )
    _check_keys(table, _KEYS, f"{key}.")
    if table.keys() == {"pattern"}:
        return NamedPattern(name, _checked_pattern(f"{key}.pattern", table["pattern"]))
    if "pattern" in table or "examples" not in table:
        raise ValueError(
            f"{key} needs either a pattern, or examples with any counterexamples; it has "
            f"{' and '.join(table) or 'nothing'}."
        )
    try:
        return Topic(name, **table)
    except ValueError as error:  # which starts with the argument's name
        raise ValueError(f"{key}.{error}") from None


def _checked_pattern(key: str, pattern: Any) -> str:
    if not isinstance(pattern, str):
        raise ValueError(f"{key} must be text, as in 'one|another'; got {pattern!r}.")
    if "\b" in pattern:
        raise ValueError(f"{key} has \\b in double quotes, where it means a backspace. {_QUOTES}")
    try:
        matches_anything = re.search(pattern, "")
    except re.error as error:
        raise ValueError(
            f"{key} is not a regular expression ({error}). Put a backslash before a mark that is "
            "meant literally."
        ) from None
    if matches_anything:
        raise ValueError(f"{key} matches even an empty sentence. Look for a stray |, * or ?.")
    return pattern


def _check_keys(table: dict[str, Any], known: Collection[str], prefix: str) -> None:
    for key in table:
        if key not in known:
            raise ValueError(f"{prefix}{key} is not a known key. Use {' or '.join(known)}.")
