"""Detect two stray quotes, which turn the CSV rows between them into one well-formed cell."""

import re
from collections.abc import Sequence

from skfairsum.io.tables.values import is_number

SURE = 2
_FEW_WORDS = 4


def signs_of_swallowed_rows(cells: Sequence[str], separator: str) -> int:
    """Score how much the lines inside a row look like rows. `SURE` or more means yes."""
    own = [(at, cell) for at, cell in enumerate(cells) if cell and "\n" not in cell]

    def likeness(other: Sequence[str]) -> int | None:
        if len(other) != len(cells):
            return None
        pairs = [(other[at], cell) for at, cell in own if other[at]]
        if not all(_are_alike(*pair) for pair in pairs):
            return None
        return sum(SURE if is_number(cell) else _is_short(cell) for _, cell in pairs)

    between_cells = re.escape(separator) + "(?! )"  # in prose, a space follows
    lines = list(filter(None, separator.join(cells).split("\n")))
    scores = [likeness(re.split(between_cells, line)) for line in lines]
    if 3 * scores.count(None) >= len(lines):
        return 0
    return sum(filter(None, scores)) - (likeness(cells) or 0) - scores.count(None)


def _is_short(cell: str) -> bool:
    return len(cell.split()) <= _FEW_WORDS and not re.search(r"\w\w[.!?:]\s*$", cell)


def _are_alike(cell: str, own: str) -> bool:
    """Whether the two could be of one column. A column of prose may hold anything."""

    def shape(text: str) -> tuple[bool, ...]:
        return _is_short(text), is_number(text), bool(re.search(r"\d", text))

    return not _is_short(own) or shape(cell) == shape(own)
