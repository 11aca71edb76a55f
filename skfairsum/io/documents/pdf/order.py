"""The order of reading: that of drawing, but with answers beside or under their questions."""

from collections.abc import Sequence

from skfairsum.io.documents.pdf.lines import Line, Word, are_level, cells_of, line_of, rows_of
from skfairsum.io.documents.symbols import BOXES, TICKED, TICKS

_MOST_CELLS = 300  # a page with more is a table or a map, and no form that was printed to PDF


def lines_in_order(words: list[Word], answers: list[Word], asides: list[Line]) -> list[Line]:
    """`answers` are fields, which have a place but no order, and so are `asides`."""
    rows = rows_of(words)
    boxes = [answer for answer in answers if answer.text in BOXES]
    for box in sorted(boxes, key=lambda box: box.left):
        level = (row for row in rows if are_level(row[0], box))
        if row := min(level, key=lambda row: _distance(row, box), default=None):
            row.insert(sum(word.left + word.right < 2 * box.right for word in row), box)
        else:
            rows.append([box])
    cells = _with_blanks_filled([cell for row in rows for cell in cells_of(row) if cell.text])
    for answer in sorted({*answers} - {*boxes}, key=lambda answer: (answer.top // 4, answer.left)):
        _place(cells, answer)
    lines = _with_column_headings(cells)
    for aside in asides:
        below = (at for at, line in enumerate(lines) if line.top > aside.top)
        lines.insert(next(below, len(lines)), aside)
    return lines


def _distance(row: list[Word], box: Word) -> float:
    return max(row[0].left - box.right, box.left - row[-1].right)


def _beside(cells: list[Line], answer: Line) -> int | None:
    """The nearest line on the answer's level that starts to its left."""
    near = (at for at, c in enumerate(cells) if c.bottom >= answer.top and c.left < answer.left)
    level = [at for at in near if are_level(cells[at], answer)]
    return max(reversed(level), key=lambda at: cells[at].left // 10, default=None)


def _above(cells: list[Line], answer: Line) -> int | None:
    """The nearest line over the answer."""
    _, left, top, right, *_ = answer
    over = [at for at, c in enumerate(cells) if c.top < top and c.left < right and left < c.right]
    return max(over, key=lambda at: cells[at].top, default=None)


def _is_question(line: Line) -> bool:
    return line.text.endswith((":", "?"))


def _place(cells: list[Line], answer: Word) -> None:
    """Put a field after its label, which is to its left or over it."""
    answer = answer._replace(is_aside=True)
    beside, above = _beside(cells, answer), _above(cells, answer)
    is_under_label = above is not None and answer.top - cells[above].bottom < 10
    if beside is not None and not (is_under_label and cells[beside].words[-1].is_aside):
        _join(cells, beside, [answer])
        return
    if above is None:
        above = max((at for at, c in enumerate(cells) if c.top < answer.top), default=-1)
    cells.insert(above + 1, answer._replace(words=[answer]))


def _with_blanks_filled(drawn: list[Line]) -> list[Line]:
    """Moves text that was drawn late into the blank that earlier text left for it."""
    if len(drawn) > _MOST_CELLS:
        return drawn
    cells: list[Line] = []
    lowest, last, was_moved = float("-inf"), -1, False
    for line in drawn:
        place = None
        if line.top >= lowest:
            last = len(cells) - 1
        elif (label := _label_of(line, cells, last)) is not None:
            if _answers(line, cells, label):
                _join(cells, label, line.words)
                last, was_moved = label, True
                continue
            place = label + 1 if was_moved and label > last else None
        elif not _is_next_cell(cells[last], line):
            place = _gap_for(line, cells)
        # All else, such as a column or a table's next cell, follows what was drawn before it.
        last, was_moved = last + 1 if place is None else place, place is not None
        cells.insert(last, line)
        lowest = max(lowest, line.bottom)
    return cells


def _is_next_cell(before: Line, line: Line) -> bool:
    return before.right < line.left and abs(line.top - before.top) < 4 * line.height


def _label_of(line: Line, cells: list[Line], last: int) -> int | None:
    """`_beside`, but quick where that is the cell drawn last, as in a table."""
    before = cells[last]
    return last if before.right < line.left and are_level(before, line) else _beside(cells, line)


def _answers(line: Line, cells: list[Line], at: int) -> bool:
    """Whether the line follows the question to its left, or fills a gap in that sentence."""
    label, after = cells[at], cells[min(at + 1, len(cells) - 1)]
    is_between = are_level(after, line) and line.right < after.left + line.height
    if line.left < label.right + label.height / 2 or (is_between and after.text[0].islower()):
        return True
    is_last = _is_question(after) or after.top > label.bottom + label.height
    return _is_question(label) and (is_between or is_last)


def _gap_for(line: Line, cells: list[Line]) -> int | None:
    """The place between the lines over and under it, if it has that level to itself."""
    over = _above(cells, line)
    place = 0 if over is None else over + 1
    if place == len(cells) or any(are_level(other, line) for other in cells):
        return None
    under = cells[place]
    return place if under.top > line.top and (place or line.left < under.right) else None


def _join(cells: list[Line], at: int, answer: Sequence[Word]) -> None:
    """Make one line of a label and its answer, and of the rest of a sentence with a blank."""
    label, words = cells[at], [*cells[at].words]
    for rest in cells[at + 1 : at + 2]:
        if are_level(rest, label) and (rest.text[0].islower() or rest.text[0] in ".,"):
            words += cells.pop(at + 1).words
    place = sum(word.left < answer[0].left + 1 for word in words)
    joined = line_of([*words[:place], *answer, *words[place:]])
    cells[at] = joined._replace(top=label.top, bottom=label.bottom, is_aside=answer[0].is_aside)


def _with_column_headings(cells: list[Line]) -> list[Line]:
    """The lines. In a grid, each box or tick gets the heading of its column for a label."""
    lines: list[Line] = []
    headings: list[Line] = []  # the lines so far that hold no box
    answers = ""  # they end the last line, and wait there for the rest of their row's label
    for line in cells:
        if answers and _goes_on(lines[-1], line) and line.text[0].islower():
            text = f"{lines[-1].text.removesuffix(answers)} {line.text}{answers}"
            lines[-1] = line._replace(text=text)
            continue
        places = [at for at, word in enumerate(line.words) if word.text in BOXES]
        if answers := _labelled_boxes(headings, line, places):
            question = " ".join(word.text for word in line.words[: places[0]])
            lines.append(line._replace(text=(question + answers).lstrip()))
            if after := line.words[places[-1] + 1 :]:
                lines.append(line_of(after))
                answers = ""
        elif line.text in TICKS and (heading := _ticked_column(headings, line)):
            label = lines.pop()
            while lines and lines[-1].bottom > line.top and _goes_on(lines[-1], label):
                above = lines.pop()
                label = above._replace(text=f"{above.text} {label.text}")
            lines.append(label._replace(text=f"{label.text} {TICKED} {heading}"))
        else:
            lines.append(line)
            if not places and line.text not in TICKS:
                headings.append(line)
    return lines


def _labelled_boxes(headings: list[Line], line: Line, places: list[int]) -> str:
    """Such as " ☒ Poor ☐ Good", if the boxes stand side by side, each under its own heading."""
    if len(places) < 2 or places[-1] - places[0] >= len(places):
        return ""
    boxes = [line.words[at] for at in places]
    over = {_above(headings, box._replace(left=box.left - 3)): box.text for box in boxes}
    labelled = [f" {box} {_whole(headings, at).text}" for at, box in over.items() if at is not None]
    return "".join(labelled) if len(labelled) == len(boxes) else ""


def _goes_on(line: Line, below: Line) -> bool:
    """Whether two lines may be of one cell."""
    is_under = below.left < line.right and line.left < below.right
    return is_under and abs(below.top - line.bottom) < line.height / 2


def _whole(cells: list[Line], last: int) -> Line:
    """A heading or a label that may be wrapped, from its last line."""
    whole = cells[last]
    for at in reversed(range(last)):
        line = cells[at]
        if not _goes_on(line, whole) or line.right - line.left > 20 * line.height:
            break
        whole = line._replace(text=f"{line.text} {whole.text}", bottom=whole.bottom)
    return whole


def _ticked_column(cells: list[Line], tick: Line) -> str | None:
    """The heading over a tick, if it follows its row's label and there are other such columns."""
    if (at := _above(cells, tick)) is None:
        return None
    heading, label = _whole(cells, at), _whole(cells, len(cells) - 1)
    others = (own for own in cells if own.left > heading.right or own.right < heading.left)
    is_grid = any(are_level(own, heading) and own.left > label.right for own in others)
    return heading.text if is_grid and are_level(label, tick) else None
