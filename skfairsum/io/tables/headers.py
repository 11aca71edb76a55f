"""Find the wanted columns in a header."""

import re
from collections.abc import Sequence
from typing import Any

from skfairsum._core.validation import listing
from skfairsum.io.tables.values import as_text, is_blank, label_key


class MissingColumnError(ValueError):
    """The table is sound, but lacks a column that was asked for."""


def loose_key(name: Any) -> str:
    return re.sub(r"[\W_]", "", label_key(name))


def matches(header: Sequence[Any], name: str) -> list[int]:
    """The columns called `name`: exactly, or else but for case and spaces, or else punctuation."""
    longest = 2 * len(name) + 100  # a row of data may be tried, with whole texts in it
    cells = [(at, text) for at, text in enumerate(map(as_text, header)) if 0 < len(text) < longest]
    for key in (as_text, label_key, loose_key):
        if (wanted := key(name)) and (found := [at for at, text in cells if key(text) == wanted]):
            return found
    return []


def locate(header: Sequence[Any], names: Sequence[str], source: object) -> list[int]:
    """Each wanted column's place in the header."""
    places = []
    for name in names:
        found = matches(header, name)
        if not found:
            real = listing((as_text(cell)[:40] for cell in header if not is_blank(cell)), 40)
            raise MissingColumnError(
                f"{source} has no column {name!r}. Its columns are {real or 'none'}."
            )
        if len(found) > 1:
            raise ValueError(
                f"{source} has several columns called {name!r} "
                f"({listing(header[i] for i in found)}). Rename all but one."
            )
        places += found
    return places
