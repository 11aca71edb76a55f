"""Which characters put ink on a page: it is rendered with and without them, and compared."""

import math
from typing import Any

import numpy as np
from pypdfium2 import raw

from skfairsum._core.limits import MAX_PAGE_OVERDRAW, MAX_PAGE_PIXELS, MAX_PAGE_POINTS
from skfairsum.io.documents.faults import check_limit
from skfairsum.io.documents.pdf.objects import draw_bare_shapes, each, objects_of
from skfairsum.io.documents.pictures import BLACK, FAINT

_SCALE, _MOST_PIXELS = 1.5, 6e6  # pixels a point, but fewer on a poster
_CLEAR = 60  # a difference in colour, of 255
_MOST_LAYERS = 6


class Canvas:
    """A page, turned upright, with its objects. `ground` is its picture without the `runs`.

    Those are its text objects, or with `only_last` those in the object that is drawn last.
    """

    def __init__(self, page: Any, only_last: bool = False) -> None:
        page.set_rotation(0)
        self.page = page
        self.objects, self.kinds, self.boxes, is_last = objects_of(page)
        is_text = self.kinds == raw.FPDF_PAGEOBJ_TEXT
        self.runs = self.objects[is_text & is_last if only_last else is_text]
        self.is_image = self.kinds == raw.FPDF_PAGEOBJ_IMAGE
        self.is_drawn = self.kinds != raw.FPDF_PAGEOBJ_FORM  # which only holds others
        self._left, _, _, self._top = page.get_bbox()
        width, height = page.get_size()
        check_limit(max(width, height), MAX_PAGE_POINTS, "points a side")
        pixels = each(raw.FPDFImageObj_GetImagePixelSize, self.objects[self.is_image])
        check_limit(pixels.prod(axis=1).sum(), MAX_PAGE_PIXELS, "pixels of pictures")
        sides = np.minimum(self.boxes[:, 2:] - self.boxes[:, :2], (width, height))[self.is_drawn]
        overdraw = sides.prod(axis=1).sum() / max(width * height, 1)
        check_limit(overdraw, MAX_PAGE_OVERDRAW, "times its area in drawings")
        self.scale = min(_SCALE, math.sqrt(_MOST_PIXELS / max(width * height, 1)))
        self._shape = max(round(height * self.scale), 1), max(round(width * self.scale), 1)
        draw_bare_shapes(page, lambda: self.render(without=self.objects))
        self.ground = self.render(without=self.runs)
        self.grey = self.ground[..., 1]  # green is most of a colour's brightness

    def render(self, without: np.ndarray, flags: int = raw.FPDF_ANNOT) -> np.ndarray:
        each(raw.FPDFPageObj_SetIsActive, without, 0)
        height, width = self._shape
        pixels = np.full((height, width, 4), 255, np.uint8)
        kind = raw.FPDFBitmap_BGRx
        bitmap = raw.FPDFBitmap_CreateEx(width, height, kind, pixels.ctypes.data, 4 * width)
        raw.FPDF_RenderPageBitmap(bitmap, self.page, 0, 0, width, height, 0, flags)
        raw.FPDFBitmap_Destroy(bitmap)
        each(raw.FPDFPageObj_SetIsActive, without, 1)
        return pixels

    def in_pixels(self, boxes: np.ndarray) -> np.ndarray:
        """Top, bottom, left and right, each at least a pixel apart, or empty off the page."""
        rows, columns = self._top - boxes[:, [3, 1]], boxes[:, [0, 2]] - self._left
        spans = []
        for span, size in zip((rows, columns), self._shape, strict=True):
            span = np.nan_to_num(span * self.scale)
            middle = np.floor(span.mean(axis=1))
            spans += [np.minimum(span[:, 0].round(), middle).clip(0, size)]
            spans += [np.maximum(span[:, 1].round(), middle + 1).clip(0, size)]
        return np.column_stack(spans).astype(int)

    def layers(self, boxes: np.ndarray) -> np.ndarray:
        """A number for each run's box, which differs where runs overlap."""
        used, layers = np.zeros(self._shape, np.uint8), []
        for top, bottom, left, right in self.in_pixels(shrunk(boxes, 1)).tolist():
            region = used[top:bottom, left:right]
            taken = int(np.bitwise_or.reduce(region, None))
            layers.append(min((~taken & (taken + 1)).bit_length(), _MOST_LAYERS) - 1)
            region |= 1 << layers[-1]
        return np.array(layers, int)

    def has_ink(self, boxes: np.ndarray, without: np.ndarray) -> np.ndarray:
        """Whether the text, `without` some runs, changes the ground in both halves of each box.

        One half is not enough, since tall letters stick out from under a box.
        """
        drawn = self.render(without)
        changed = np.flatnonzero(drawn.view(np.uint32) != self.ground.view(np.uint32))
        new, old = (p.view(np.uint32).ravel()[changed].view(np.uint8) for p in (drawn, self.ground))
        new, old = np.maximum(new, BLACK), np.maximum(old, BLACK)
        is_changed = (np.maximum(new, old) - np.minimum(new, old) > FAINT).view(np.uint32) > 0
        ink = np.append(changed[is_changed], drawn.size)  # in order, to look up a box's rows
        # Letters are moved to whole pixels, so a thin mark may be drawn just outside its box.
        is_thin = (boxes[:, 3] - boxes[:, 1]) * self.scale < 3.5
        padding = np.column_stack([np.full(len(boxes), 0.7), is_thin]) / self.scale
        padded = boxes + np.hstack([-padding, padding])
        top, bottom, left, right = self.in_pixels(padded).T
        box = np.repeat(np.arange(len(boxes)), bottom - top)
        row = np.arange(len(box)) - np.repeat(np.cumsum(bottom - top) - bottom, bottom - top)
        start = row * self._shape[1]
        is_inked = ink[np.searchsorted(ink, start + left[box])] < start + right[box]
        side = (2 * row + 1 - (top + bottom)[box]) * ~is_thin[box]
        upper, lower = (np.bincount(box, is_inked & h, len(boxes)) for h in (side <= 0, side >= 0))
        return np.asarray((upper > 0) & (lower > 0))

    def regions(self, boxes: np.ndarray) -> list[np.ndarray]:
        return [self.grey[a:b, c:d] for a, b, c, d in self.in_pixels(boxes).tolist()]

    def has_contrast(self, boxes: np.ndarray) -> np.ndarray:
        """Whether the ground itself shows something in each box, as a scan does."""
        return np.array([r.size > 0 and np.ptp(r) > _CLEAR for r in self.regions(boxes)], bool)

    def has_letters(self, boxes: np.ndarray, runs: np.ndarray) -> np.ndarray:
        """Whether the ground shows the very shapes of some transparent runs in each box."""
        painted = []
        for grey in (255, 0):
            each(raw.FPDFPageObj_SetFillColor, runs, grey, grey, grey, 255)
            painted.append(self.render(without=np.setdiff1d(self.runs, runs))[..., 1])
        each(raw.FPDFPageObj_SetFillColor, runs, 0, 0, 0, 0)
        shapes, found = painted[0] - painted[1].astype(float), []
        for top, bottom, left, right in self.in_pixels(shrunk(boxes, -1)).tolist():
            shape, ground = (p[top:bottom, left:right].ravel() for p in (shapes, self.grey))
            is_varied = shape.size and np.ptp(shape) > 0 and np.ptp(ground) > _CLEAR
            found.append(is_varied and abs(np.corrcoef(shape, ground)[0, 1]) > 0.7)
        return np.array(found, bool)

    def grey_at(self, points: np.ndarray) -> np.ndarray:
        """The ground at points, given as complex numbers."""
        rows = np.nan_to_num((self._top - points.imag) * self.scale).clip(0, self._shape[0] - 1)
        columns = np.nan_to_num((points.real - self._left) * self.scale).clip(0, self._shape[1] - 1)
        return self.grey[rows.astype(int), columns.astype(int)].astype(np.int16)

    def is_crossed(self, points: np.ndarray, up: np.ndarray) -> np.ndarray:
        """Whether a thin line passes over each point of a baseline, at mid height of its letters.

        `up` is the vector from the baseline to one font size above it.
        """
        column = self.grey_at(points + np.arange(0.05, 0.7, 0.04)[:, None] * up)
        below, middle, above = column[0], column[5:12], column[-1]
        is_sharp = (abs(column[2:] - column[:-2]) > _CLEAR / 2).any(axis=0)  # a shadow is not
        contrast = np.minimum(abs(middle - below), abs(middle - above)).max(axis=0)
        return np.asarray(is_sharp & (contrast > _CLEAR / 2))


def shrunk(boxes: np.ndarray, points: float) -> np.ndarray:
    return boxes + np.array([points, points, -points, -points])
