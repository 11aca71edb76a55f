"""Which lines of a PDF are running headers and footers. In doubt, a line is kept."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from statistics import median

from skfairsum.io.documents.pdf.lines import Line, Page, are_level

_BAND = 0.15  # of the page's height, at its top and at its bottom
_MARGIN = 60  # points
_SHIFT = 4  # points by which a running line may move
_MANY_PAGES = 4  # a chapter's own header is not on every page
_PAGE_NUMBER = re.compile(
    r"(?i)(?:.{0,100}(?:\b(?:page|p\.|sheet|seite|página|pagina)|[|•·] ?)|[ (\[–—-]*) ?(\d{1,4})"
    r"(?: ?(?:/|of|von|de|sur|\|) ?(?:\d{1,4}|p ?a ?g ?e))?[ )\]–—-]*"
)
_Row = list[Line]  # those that stand level


def without_margins(pages: list[Page]) -> list[Page]:
    """The pages without their numbers, and without what stands apart at the edge of each."""
    places: dict[tuple[object, int], set[int]] = defaultdict(set)
    edges = [list(_edges(page)) for page in pages]
    for number, page in enumerate(pages):
        for line in (line for edge in edges[number] for block in edge for line in block):
            for near in (-1, 0, 1):
                places[_key(line, number), _depth(line, page) + near].add(number)
    body_height = median([line.height for page in pages for line in page.lines] or [0])

    def running(number: int, blocks: list[_Row]) -> Iterator[Line]:
        def pages_with(line: Line) -> set[int]:
            return places[_key(line, number), _depth(line, pages[number])]

        def is_page_number(line: Line) -> bool:
            key = _key(line, number)
            if not isinstance(key, int):
                return False
            # A bare "4" or "1/5" may be a rating, so it must go up with the pages.
            is_counted = len(pages_with(line)) > 2 or (key == 1 and len(pages) > 1)
            return is_counted or bool(re.fullmatch(r"(?i)page \d+ of \d+", line.text))

        def is_running(line: Line) -> bool:
            found = pages_with(line)
            is_everywhere = len(found) > 1 and len(found | {0}) == len(pages)
            if line.height < 0.9 * body_height or any(are_level(line, n) for n in numbers):
                return is_everywhere or len(found) >= _MANY_PAGES
            may_be_verdict = not numbers and re.search(r":|[.!?]$", line.text)
            return is_everywhere and len(found) > 2 and not may_be_verdict

        numbers = [line for block in blocks for line in block if is_page_number(line)]
        for block in blocks:
            yield from (found := [line for line in block if line in numbers or is_running(line)])
            if len(found) < len(block):
                return

    def body(number: int, page: Page) -> Page:
        dropped = {line for edge in edges[number] for line in running(number, edge)}
        # A header that is kept must not cut the sentence that runs on from the page before.
        apart = {line for edge in edges[number] for line in edge[0] if _is_in_margin(line, page)}
        kept = (line for line in page.lines if line not in dropped)
        return Page(page.height, [n._replace(is_aside=True) if n in apart else n for n in kept])

    bodies = [body(number, page) for number, page in enumerate(pages)]
    return bodies if any(page.lines for page in bodies) else pages


def _key(line: Line, page: int) -> str | int:
    """What a running line has the same on each page: its text, or where its numbering starts."""
    found = _PAGE_NUMBER.fullmatch(line.text)
    return int(found[1]) - page if found else line.text


def _depth(line: Line, page: Page) -> int:
    """How far it is from the nearer edge, in steps. Negative from the bottom."""
    return round((line.top if line.top < page.height / 2 else line.top - page.height) / _SHIFT)


def _is_in_margin(line: Line, page: Page) -> bool:
    is_long = line.right - line.left > 0.8 * max(own.right - own.left for own in page.lines)
    is_near = min(line.top, page.height - line.bottom) < _MARGIN
    return is_near and not is_long and not line.text[0].islower()


def _edges(page: Page) -> Iterator[list[_Row]]:
    """For the top and the bottom, the blocks of lines that stand apart there, from the edge in."""
    rows: list[_Row] = []
    for line in sorted(page.lines, key=lambda line: line.bottom):
        if rows and are_level(rows[-1][0], line):
            rows[-1].append(line)
        else:
            rows.append([line])
    gaps = [below[0].top - row[0].bottom for row, below in pairwise(rows)]
    wraps = [gap for gap, row in zip(gaps, rows[1:], strict=True) if row[0].text[0].islower()]
    within_paragraph = 1.2 * median(wraps or [0])
    for step in (1, -1):
        blocks: list[_Row] = []
        block: _Row = []
        for row, gap in zip(rows[::step], [*gaps[::step], page.height], strict=False):
            if (row[0].bottom if step > 0 else page.height - row[0].top) > _BAND * page.height:
                break
            block += row
            if gap > max(0.7 * row[0].height, within_paragraph):
                blocks.append(block)
                block = []
        if blocks:
            yield blocks
