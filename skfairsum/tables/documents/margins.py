"""Which lines of a PDF are running headers and footers."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterator

from skfairsum.tables.documents.lines import Line, Page, are_level

_BAND = 0.15  # of the page's height, at its top and at its bottom
_MARGIN = 54  # points from the edge; word processors start the body further in
_SHIFT = 4  # points by which a running line may move
_PAGE_NUMBER = re.compile(
    r"(?i)\W*\d{1,4}(?: ?(?:/|of|\|) ?(?:\d{1,4}|p ?a ?g ?e))?\W*|.*\bpage \d+(?: of \d+)?[ )\]-]*"
)
_Row = list[Line]  # those that stand level


def without_margins(pages: list[Page]) -> list[Page]:
    """The pages without what recurs at their edges, or stands apart in their margins."""
    places: dict[object, list[tuple[int, float]]] = defaultdict(list)
    for number, page in enumerate(pages):
        for line in page.lines:
            for key in _keys(line, number):
                places[key].append((number, _depth(line, page)))

    def body(number: int, page: Page) -> Page:
        def recurs(line: Line) -> bool:
            depth = _depth(line, page)
            others = (place for key in _keys(line, number) for place in places[key])
            return any(other != number and abs(at - depth) < _SHIFT for other, at in others)

        rows = _rows(page.lines)
        running = {line for edge in (rows, rows[::-1]) for line in _running(edge, page, recurs)}
        return Page(page.height, [line for line in page.lines if line not in running])

    bodies = [body(number, page) for number, page in enumerate(pages)]
    return bodies if any(page.lines for page in bodies) else pages


def _keys(line: Line, page: int) -> Iterator[object]:
    """What a running line has the same on each page: all of it, or all but a page's number."""
    yield line.text
    for found in re.finditer(r"(?<!\d)\d{1,4}(?!\d)", line.text):
        yield line.text[: found.start()], int(found[0]) - page, line.text[found.end() :]


def _depth(line: Line, page: Page) -> float:
    """How far it reaches in from the nearer edge: negative from the bottom."""
    return line.bottom if line.top < page.height / 2 else line.top - page.height


def _rows(lines: list[Line]) -> list[_Row]:
    rows: list[_Row] = []
    for line in sorted(lines, key=lambda line: line.bottom):
        if rows and are_level(rows[-1][0], line):
            rows[-1].append(line)
        else:
            rows.append([line])
    return rows


def _running(rows: list[_Row], page: Page, recurs: Callable[[Line], bool]) -> list[Line]:
    """The header or footer, of rows that are given from the edge inwards."""
    found: list[Line] = []
    pending: list[Line] = []  # running only if the body is seen to start after them
    is_sure = False
    for row, inner in zip(rows, [*rows[1:], None], strict=False):
        depth = abs(_depth(row[0], page))
        is_repeated = all(map(recurs, row))
        is_numbered = any(_PAGE_NUMBER.fullmatch(line.text) for line in row) and not found
        is_in_margin = depth < _MARGIN and not any(line.text[-1] in ".,:;?!" for line in row)
        if depth > _BAND * page.height or not (is_repeated or is_numbered or is_in_margin):
            return found + pending * (is_sure and not is_repeated)
        is_sure = is_repeated and not row[0].text[0].islower()
        pending += row
        if inner is None or _gap(row[0], inner[0]) > 0.7 * row[0].height:
            found, pending = found + pending, []
    return found


def _gap(one: Line, other: Line) -> float:
    return max(one.top - other.bottom, other.top - one.bottom)
