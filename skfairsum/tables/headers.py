"""Find the header among title rows, and the wanted columns in it."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from typing import Any

from skfairsum._core.validation import listing
from skfairsum.tables.values import as_text, is_blank, label_key

ROWS_TO_SEARCH = 50


def _loose_key(name: Any) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", as_text(name)).casefold())


def matches(header: Sequence[Any], name: str) -> list[int]:
    """The columns called `name`: exactly, or else but for case and spaces, or else punctuation."""
    for key in (as_text, label_key, _loose_key):
        if key(name) and (found := [i for i, cell in enumerate(header) if key(cell) == key(name)]):
            return found
    return []


def fit(row: Sequence[Any], names: Sequence[str]) -> tuple[int, int]:
    """How much a row looks like the header: the wanted columns it has, then its short cells."""
    n_names = sum(not is_blank(cell) and len(as_text(cell)) < 60 for cell in row)
    return sum(bool(matches(row, name)) for name in names), n_names


def find_header(rows: Sequence[Sequence[Any]], names: Sequence[str]) -> int:
    """The place of the first row that looks most like the header."""
    fits = [fit(row, names) for row in rows]
    if max(fits)[0] == 0:  # a row of data may be wider than a header with an unnamed column
        widest = max(width for _, width in fits)
        return next(
            i for i, (_, width) in enumerate(fits) if width >= max(widest - 1, min(widest, 2))
        )
    return fits.index(max(fits))


def locate(header: Sequence[Any], names: Sequence[str], source: object) -> list[int]:
    """Each wanted column's place in the header."""
    places = []
    for name in names:
        found = matches(header, name)
        if not found:
            real = listing((as_text(cell)[:40] for cell in header if not is_blank(cell)), 40)
            raise ValueError(f"{source} has no column {name!r}. Its columns are {real or 'none'}.")
        if len(found) > 1:
            raise ValueError(
                f"{source} has several columns called {name!r} "
                f"({listing(header[i] for i in found)}). Rename all but one."
            )
        places += found
    return places
