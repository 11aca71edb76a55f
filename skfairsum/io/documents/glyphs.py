"""The letters that a page of a PDF shows its reader. `raw` is PDFium's C interface."""

from __future__ import annotations

import ctypes
import math
import unicodedata
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from skfairsum.io.documents.lines import Glyph, Page, lines_of

_BOUND_HYPHEN = 2  # what PDFium gives for one that ends a line
_THICKEST_RULE, _LARGEST_LETTER = 2.5, 500  # points


class _Ink(NamedTuple):
    """How one run of text is drawn."""

    angle: int
    size: float
    is_invisible: bool
    is_white: bool
    is_decoration: bool  # the file itself marks it as a header, a footer or a watermark


class _Drawings:
    """The boxes of a page's rules, shading and pictures."""

    def __init__(self, boxes: np.ndarray) -> None:
        is_rule = boxes[:, 3] - boxes[:, 1] < _THICKEST_RULE
        self._areas = boxes[~is_rule].T
        self._rules: dict[int, list[tuple[float, float]]] = {}
        for left, top, right, bottom in boxes[is_rule].tolist():
            self._rules.setdefault(round((top + bottom) / 2), []).append((left, right))

    def lie_behind(self, glyph: Glyph) -> bool:
        left, top, right, bottom = self._areas
        is_level = (top < glyph.bottom) & (glyph.top < bottom)
        return bool((is_level & (left < glyph.right) & (glyph.left < right)).any())

    def strike(self, glyph: Glyph) -> bool:
        """Whether a rule runs through it, which is how a tracked deletion is printed."""
        size, middle = glyph.bottom - glyph.top, (glyph.left + glyph.right) / 2
        return bool(self._rules) and any(
            left < middle < right
            for y in range(round(glyph.top + 0.35 * size), round(glyph.top + 0.65 * size) + 1)
            for left, right in self._rules.get(y, ())
        )


def shown(page: Any, text: Any, raw: Any, is_scan: bool) -> Page:
    """The upright text inside the page's edges. That of a recognised scan is invisible."""
    inks = list(_inks(text, raw))
    angles = Counter(round(ink.angle / 90) % 4 for ink in inks if ink)
    turns = max(angles, key=angles.__getitem__, default=0)
    left, top, right, bottom = _upright(page.get_bbox(), turns)
    boxes = [_upright(box, turns, left, top) for box in _drawings(page, raw)]
    drawings = _Drawings(np.reshape(boxes, (-1, 4)))
    glyphs: list[Glyph | None] = []
    for at, ink in enumerate(inks):
        if ink is None:
            glyphs.append(None)
        elif not ink.is_decoration and (is_scan or not ink.is_invisible):
            glyph = _glyph(text, at, ink.size, turns, (left, top), raw)
            is_on_page = glyph.right >= 0 and glyph.left <= right - left
            is_on_page &= glyph.bottom >= 0 and glyph.top <= bottom - top
            is_upright = abs((ink.angle - 90 * turns + 180) % 360 - 180) < 10
            is_blank = ink.is_white and not drawings.lie_behind(glyph)
            if is_on_page and is_upright and not is_blank:
                glyphs.append(glyph._replace(text="") if drawings.strike(glyph) else glyph)
    return Page(bottom - top, lines_of(glyphs))


def _glyph(
    text: Any, at: int, size: float, turns: int, corner: tuple[float, float], raw: Any
) -> Glyph:
    box, x, y = raw.FS_RECTF(), ctypes.c_double(), ctypes.c_double()
    raw.FPDFText_GetLooseCharBox(text, at, box)
    raw.FPDFText_GetCharOrigin(text, at, x, y)
    left, top, right, bottom = _upright((box.left, box.bottom, box.right, box.top), turns, *corner)
    # A box's height depends on its letter, so the font's size serves, where the font has one.
    size = min(size if size > (bottom - top) / 3 else bottom - top, _LARGEST_LETTER)
    baseline = _upright((x.value, y.value) * 2, turns, *corner)[1]
    character = _character(raw.FPDFText_GetUnicode(text, at))
    return Glyph(character, left, baseline - 0.8 * size, right, baseline + 0.2 * size)


def _inks(text: Any, raw: Any) -> Iterator[_Ink | None]:
    """Each character's, or None for a space or a line's end that PDFium infers."""
    known: dict[int, _Ink] = {}
    for at in range(raw.FPDFText_CountChars(text)):
        run = raw.FPDFText_GetTextObject(text, at)
        if not run or raw.FPDFText_IsGenerated(text, at):
            yield None
            continue
        if (address := ctypes.addressof(run.contents)) not in known:
            known[address] = _ink(text, at, run, raw)
        yield known[address]


def _ink(text: Any, at: int, run: Any, raw: Any) -> _Ink:
    matrix, name, size = raw.FS_MATRIX(), (ctypes.c_ushort * 16)(), ctypes.c_ulong()
    raw.FPDFText_GetMatrix(text, at, matrix)
    marks = []
    for number in range(raw.FPDFPageObj_CountMarks(run)):
        mark = raw.FPDFPageObj_GetMark(run, number)
        if raw.FPDFPageObjMark_CountParams(mark) > 0:  # a bare mark may hold a footnote
            raw.FPDFPageObjMark_GetName(mark, name, 32, size)
            marks.append(bytes(name)[: size.value].decode("utf-16-le", "replace"))
    return _Ink(
        round(math.degrees(math.atan2(matrix.b, matrix.a))),
        abs(raw.FPDFText_GetFontSize(text, at)) * math.hypot(matrix.c, matrix.d),
        raw.FPDFTextObj_GetTextRenderMode(run) == raw.FPDF_TEXTRENDERMODE_INVISIBLE,
        _is_white(run, raw),
        "Artifact\0" in marks,
    )


def _drawings(page: Any, raw: Any) -> Iterator[tuple[float, ...]]:
    for drawn in page.get_objects(max_depth=1):
        is_paper = drawn.type == raw.FPDF_PAGEOBJ_PATH and _is_white(drawn.raw, raw)
        if drawn.type != raw.FPDF_PAGEOBJ_TEXT and not is_paper:
            yield drawn.get_bounds()


def _is_white(drawn: Any, raw: Any) -> bool:
    colour = [ctypes.c_uint() for _ in "rgba"]
    raw.FPDFPageObj_GetFillColor(drawn, *colour)
    return min(channel.value for channel in colour[:3]) > 250


def _upright(box: tuple[float, ...], turns: int, x: float = 0, y: float = 0) -> tuple[float, ...]:
    """Left, top, right and bottom, measured down from (x, y), of a box on a turned page."""
    left, bottom, right, top = box
    for _ in range(turns):
        left, bottom, right, top = bottom, -right, top, -left
    return left - x, -top - y, right - x, -bottom - y


def _character(code: int) -> str:
    if code == _BOUND_HYPHEN:
        return "-"
    if 0xFB00 <= code <= 0xFB06:  # a ligature
        return unicodedata.normalize("NFKC", chr(code))
    if code > 0x10FFFF or (code < 32 and not chr(code).isspace()):
        return "\ufffd"
    return chr(code)
