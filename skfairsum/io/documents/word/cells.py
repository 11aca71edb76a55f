"""A Word table's parts: one for each cell, but a tick box stays with its labels."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from skfairsum.io.documents.symbols import BOXES, TICKED, TICKS, UNTICKED
from skfairsum.io.documents.word.markup import END

_ANSWERS = BOXES | TICKS | {""}


def table_parts(rows: list[list[str]]) -> Iterator[str]:
    # In a list of options, the column beside them holds only crosses, perhaps under a heading.
    columns = zip(*(row for row in rows if len(row) == 2), strict=True)
    crossed = [[at] for at, own in enumerate(columns) if _are_crosses(own) or _are_crosses(own[1:])]
    headings: list[str] = []
    for row in rows:
        if len(row) > 1 and all(row[1:]) and _ANSWERS.isdisjoint(row[1:]):
            headings = row
        places = [at for at, cell in enumerate(row) if cell in _ANSWERS]
        alternates = {b - a for a, b in pairwise(places)} == {2}  # as in Yes | X | No | nothing
        is_option = len(row) == 2 and places in crossed
        if is_option or (alternates and _are_crosses([row[at] for at in places])):
            yield _joined([_box(cell) if cell in _ANSWERS else cell for cell in row])
        else:
            yield _in_grid(row, headings) or _joined(row)


def _are_crosses(cells: Sequence[str]) -> bool:
    return any(cells) and TICKS.issuperset(filter(None, cells))


def _box(answer: str) -> str:
    return TICKED if answer in TICKS else answer or UNTICKED


def _joined(row: list[str]) -> str:
    text = END.join(filter(None, row))
    return text if BOXES.isdisjoint(row) else text.replace(END, " ")


def _in_grid(row: list[str], headings: list[str]) -> str:
    """A row whose boxes or crosses stand side by side, each with its column's heading."""
    if len(row) != len(headings):
        return ""
    start = 0
    for _, run in groupby(row, _ANSWERS.__contains__):
        stop = start + len(answers := list(run))
        has_boxes = sum(answer in BOXES for answer in answers) > 1
        if has_boxes or (start and len(answers) > 1 and _are_crosses(answers)):
            pairs = zip(answers, headings[start:stop], strict=True)
            labelled = [f"{_box(answer)} {heading}" for answer, heading in pairs if answer]
            text = " ".join([*row[:start], *labelled]).replace(END, " ")
            return text + END + (_in_grid(row[stop:], headings[stop:]) or _joined(row[stop:]))
        start = stop
    return ""
