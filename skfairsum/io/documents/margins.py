"""Which lines of a PDF are running headers and footers."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import pairwise
from statistics import median

from skfairsum.io.documents.lines import Line, Page, are_level

_BAND = 0.15  # of the page's height, at its top and at its bottom
_MARGIN, _BODY = 54, 72  # points from the edge, by which a lone header has begun and ended
_SHIFT = 4  # points by which a running line may move
_PAGE_NUMBER = re.compile(
    r"(?i)[ (\[–—-]*\d{1,3}(?: ?(?:/|of|\|) ?(?:\d{1,4}|p ?a ?g ?e))?[ )\]–—-]*"
    r"|.{0,100}(?<!on )(?<!see )\bpage \d+(?: of \d+)?[ )\]–—-]*"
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
    gaps = [_gap(row[0], inner[0]) for row, inner in pairwise(rows)]
    wraps = [gap for gap, pair in zip(gaps, pairwise(rows), strict=True) if _continues(*pair)]
    within_paragraph = 1.2 * median(wraps or [0])
    found: list[Line] = []
    block: list[Line] = []
    for row, gap in zip(rows, [*gaps, page.height], strict=False):
        if abs(_depth(row[0], page)) > _BAND * page.height:
            break
        if block and all(map(recurs, block)) and not all(map(recurs, row)):
            # The body follows at once, as when a long header has pushed it down.
            return found + block * (not block[-1].text[0].islower())
        block += row
        if gap > max(0.7 * row[0].height, within_paragraph):
            is_numbered = len(block) == len(row) and any(map(_is_page_number, row))
            is_far = gap > 2 * max(row[0].height, median(gaps or [gap]))
            if not (is_numbered or all(map(recurs, block)) or _is_aside(block, page, is_far)):
                break
            found, block = found + block, []
    return found


def _is_page_number(line: Line) -> bool:
    return bool(_PAGE_NUMBER.fullmatch(line.text))


def _is_aside(block: list[Line], page: Page, is_far: bool) -> bool:
    """Whether lines that do not recur are in the margin, and unlike the body."""
    first, last = block[0], block[-1]
    if abs(_depth(last, page)) > _BODY:
        return False
    is_small = first.height < 0.9 * median(line.height for line in page.lines)
    is_long = first.right - first.left > 0.8 * max(line.right - line.left for line in page.lines)
    is_label = not is_long and first.text[-1] not in ".,:;?!"
    if abs(_depth(first, page)) < _MARGIN:
        return is_label or is_far or is_small
    return is_label and (is_far or is_small)


def _continues(one: _Row, other: _Row) -> bool:
    return max(one[0], other[0], key=lambda line: line.top).text[0].islower()


def _gap(one: Line, other: Line) -> float:
    return max(one.top - other.bottom, other.top - one.bottom)
