"""What a PDF's form says: its fields, and the tick boxes that are only drawn."""

from collections.abc import Iterator
from contextlib import closing
from typing import Any, NamedTuple

import numpy as np
from pypdfium2 import raw

from skfairsum.io.documents.pdf.canvas import Canvas, shrunk
from skfairsum.io.documents.pdf.glyphs import Glyphs
from skfairsum.io.documents.pdf.lines import Word
from skfairsum.io.documents.pdf.objects import annotations_of, each, entry, string
from skfairsum.io.documents.pdf.order import lines_in_order
from skfairsum.io.documents.symbols import BOXES, TICKED, TICKS, UNTICKED

_WITH_TEXT = ("Widget", "FreeText", "Stamp", "Redact")
_BUTTONS = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
_CHOICES = (raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX)
_PASSWORD = 1 << 13  # among a field's flags
_EMPTY = ("square", "ring")
_BOX_POINTS = (6, 22)  # the least and the greatest side


class Field(NamedTuple):
    value: str | None  # None where only its appearance tells
    box: np.ndarray


def fields(canvas: Canvas) -> Iterator[Field]:
    """The annotations that may show text. Those that are not on screen are made hidden."""
    for annotation in annotations_of(canvas.page):
        if not _is_on_screen(annotation, canvas):
            raw.FPDFAnnot_SetFlags(annotation, raw.FPDF_ANNOT_FLAG_HIDDEN)
        elif entry(annotation, "Subtype") in _WITH_TEXT:
            raw.FPDFAnnot_GetRect(annotation, box := raw.FS_RECTF())
            corners = np.sort([[box.left, box.bottom], [box.right, box.top]], axis=0)
            yield Field(_value(canvas.page.pdf.formenv, annotation), corners.ravel())


def _is_on_screen(annotation: Any, canvas: Canvas) -> bool:
    flags = raw.FPDFAnnot_GetFlags(annotation)
    if flags & (raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW):
        return False
    if not raw.FPDFAnnot_HasKey(annotation, b"OC"):
        return True
    # It is in a layer, and only rendering tells whether that is on.
    raw.FPDFAnnot_SetFlags(annotation, raw.FPDF_ANNOT_FLAG_HIDDEN)
    without = canvas.render(without=canvas.runs)
    raw.FPDFAnnot_SetFlags(annotation, flags)
    return not np.array_equal(without, canvas.ground)


def _value(form: Any, annotation: Any) -> str | None:
    field = form, annotation
    kind = raw.FPDFAnnot_GetFormFieldType(*field) if form else -1
    if kind in _BUTTONS or entry(annotation, "FT") == "Btn":
        if kind == raw.FPDF_FORMFIELD_PUSHBUTTON:
            return None
        state = entry(annotation, "AS")
        is_ticked = state != "Off" if state else form and raw.FPDFAnnot_IsChecked(*field)
        return TICKED if is_ticked else UNTICKED
    if kind in _CHOICES:
        options = range(raw.FPDFAnnot_GetOptionCount(*field))
        if chosen := [at for at in options if raw.FPDFAnnot_IsOptionSelected(*field, at)]:
            return "; ".join(string(raw.FPDFAnnot_GetOptionLabel, *field, at) for at in chosen)
    if kind in (*_CHOICES, raw.FPDF_FORMFIELD_TEXTFIELD):
        is_secret = raw.FPDFAnnot_GetFormFieldFlags(*field) & _PASSWORD
        return "" if is_secret else string(raw.FPDFAnnot_GetFormFieldValue, *field) or None
    if raw.FPDFAnnot_HasKey(annotation, b"AP"):
        return None
    return entry(annotation, "Contents" if entry(annotation, "Subtype") == "FreeText" else "V")


def _drawn_boxes(canvas: Canvas, glyphs: Glyphs) -> Iterator[Field]:
    """Small squares and rings, as a form has once it is printed to PDF. A mark inside ticks it."""
    sides = canvas.boxes[:, 2:] - canvas.boxes[:, :2]
    is_square = (canvas.kinds == raw.FPDF_PAGEOBJ_PATH) & (np.ptp(sides, axis=1) < 1)
    is_square &= (sides[:, 0] > _BOX_POINTS[0]) & (sides[:, 0] < _BOX_POINTS[1])
    is_square[is_square] = each(raw.FPDFPath_CountSegments, canvas.objects[is_square]) >= 4
    found = [(look, box) for box in canvas.boxes[is_square] if (look := _look(canvas, box))]
    empty = np.reshape([box for look, box in found if look in _EMPTY], (-1, 4))
    has_empty_ring = any(look == "ring" for look, _ in found)
    for look, box in found:
        if look == "solid":  # alone, it is a bullet or a swatch
            is_in_line = (abs(empty[:, :2] - box[:2]) < 1).any(axis=1)
            is_box = (is_in_line & (abs(empty[:, 2] - empty[:, 0] - box[2] + box[0]) < 1)).any()
        else:  # rings that are all marked are icons, since only one radio button of a group is
            is_level = (glyphs.boxes[:, 1] < box[3]) & (glyphs.boxes[:, 3] > box[1])
            is_box = "square" in look or (has_empty_ring and is_level.any())
        if is_box:
            yield Field(UNTICKED if look in _EMPTY else TICKED, box)


def _look(canvas: Canvas, box: np.ndarray) -> str | None:
    """A "square" or a "ring", either of them "marked", or "solid". None for a cross or a node."""
    region, around = canvas.regions(np.array([shrunk(box, -1), shrunk(box, -3)]))
    dark = region.max(initial=0) - 40.0
    rows, columns = (np.flatnonzero((region < dark).sum(axis) > 1) for axis in (1, 0))
    if len(rows) < 8 or len(columns) < 8:
        return None
    frame = region[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1] < dark
    across, down = frame[len(frame) // 2], frame[:, frame.shape[1] // 2]
    if not all(end.any() for line in (across, down) for end in (line[:2], line[-2:])):
        return None
    if across.all() and down.all():
        return "solid"
    margin = max(len(frame) // 4, 3)
    shape = "square" if frame[0].mean() > 0.7 else "ring"
    if frame[margin:-margin, margin:-margin].mean() > 0.08:
        return f"marked {shape}"
    n_touching = (around[[0, -1]] < dark).sum() + (around[:, [0, -1]] < dark).sum()
    is_node = shape == "ring" and 0 < n_touching < len(around) / 2  # a diagram's line ends at it
    return None if is_node else shape


def tick_boxes(
    canvas: Canvas, glyphs: Glyphs, filled: list[Field]
) -> tuple[list[Field], np.ndarray]:
    """The boxes that are drawn or typed, and which characters are those boxes or marks in them."""
    is_box = glyphs.is_seen & np.isin(glyphs.texts, [*BOXES])
    is_marked = canvas.has_contrast(shrunk(glyphs.boxes[is_box], 2))
    typed = map(Field, np.where(is_marked, TICKED, glyphs.texts[is_box]), glyphs.boxes[is_box])
    boxes = [own for own in filled if own.value in BOXES]
    n_filled, taken = len(boxes), is_box.copy()
    for value, box in (*_drawn_boxes(canvas, glyphs), *typed):
        inside = _is_inside(glyphs, box) & glyphs.is_seen
        marks = {*glyphs.texts[inside]} - {UNTICKED}
        if marks <= TICKS | {TICKED} and not _overlaps(box, boxes):  # else a frame around a letter
            boxes.append(Field(TICKED if marks else value, box))
            taken |= inside
    return boxes[n_filled:], taken


def answers_of(
    document: Any, number: int, filled: list[Field], angle: float, is_flattened: bool
) -> tuple[list[Word], int]:
    """The words in a page's fields and annotations, and how many of their characters are hidden."""
    if not is_flattened:
        return [as_word(own, angle) for own in filled if own.value], 0
    with closing(document[number]) as page:
        canvas = Canvas(page, only_last=True)  # flattening has put them all into one form
        glyphs = Glyphs(canvas, round(angle / (np.pi / 2)))
        glyphs.look(canvas, is_pictured=False)
    is_hidden = glyphs.is_hidden
    words, n_hidden = [], 0
    unread = np.ones(len(is_hidden), bool)
    for own in filled:
        # A long answer scrolls, so its value is read, unless something in plain view is hidden.
        covered = is_hidden & _is_inside(glyphs, shrunk(own.box, 2), wholly=True)
        inside = unread & _is_inside(glyphs, own.box)
        unread &= ~inside
        if own.value is None or (covered.any() and own.value not in BOXES):
            lines = lines_in_order(glyphs.words(inside, angle), [], [])
            own = own._replace(value=" ".join(line.text for line in lines))
            n_hidden += (inside & is_hidden).sum()
        words += [as_word(own, angle)] if own.value and own.value.strip() else []
    return words, n_hidden


def _is_inside(glyphs: Glyphs, box: np.ndarray, wholly: bool = False) -> np.ndarray:
    lows, highs = glyphs.boxes[:, :2], glyphs.boxes[:, 2:]
    if not wholly:
        lows = highs = (lows + highs) / 2
    return np.asarray(((lows >= box[:2]) & (highs <= box[2:])).all(axis=1))


def _overlaps(box: np.ndarray, others: list[Field]) -> bool:
    x, y = (box[:2] + box[2:]) / 2
    return any(a < x < c and b < y < d for _, (a, b, c, d) in others)


def as_word(own: Field, angle: float) -> Word:
    """The field as placed once the page is turned back by `angle`. Each line is a paragraph."""
    corners = own.box.reshape(2, 2) @ (1, 1j) / np.exp(1j * angle)
    (left, right), (top, bottom) = sorted(corners.real.tolist()), sorted((-corners.imag).tolist())
    text = "\n\n".join(filter(None, map(str.strip, (own.value or "").splitlines())))
    return Word(text, left, top, right, bottom)
