"""One page of a PDF: the lines that it shows, with a form's answers in their places."""

import hashlib
from contextlib import closing
from typing import Any, NamedTuple

import numpy as np
from pypdfium2 import raw

from skfairsum.io.documents import pictures
from skfairsum.io.documents.pdf.canvas import Canvas, shrunk
from skfairsum.io.documents.pdf.forms import Field, answers_of, as_word, fields, tick_boxes
from skfairsum.io.documents.pdf.glyphs import Glyphs
from skfairsum.io.documents.pdf.lines import Line, Page, Word
from skfairsum.io.documents.pdf.objects import read_marks
from skfairsum.io.documents.pdf.order import lines_in_order
from skfairsum.io.documents.pdf.paragraphs import paragraphs


class PageContent(NamedTuple):
    page: Page
    n_hidden: int  # characters
    scans: set[bytes]  # digests of the pictures that may be scanned text
    backgrounds: set[bytes]  # and of those that fill the page behind typed text


def read_page(document: Any, number: int) -> PageContent:
    with closing(document[number]) as page:
        shown_turns, bounds = page.get_rotation() // 90, np.array(page.get_bbox())
        canvas = Canvas(page)
        running = read_marks(canvas.runs)
        as_shown, filled = Glyphs(canvas, shown_turns), list(fields(canvas))
        shares = np.zeros(len(canvas.objects))  # of the page, that each picture takes
        images = canvas.regions(canvas.boxes[canvas.is_image])
        shares[canvas.is_image] = [image.size / canvas.grey.size for image in images]

        # The page is read in the direction of most of its text, and the rest as asides.
        counts = np.bincount(as_shown.turns, minlength=4)
        main = int(counts.argmax()) if counts.any() else shown_turns
        angle = main * np.pi / 2
        boxes: list[Field] = []
        words, asides, recognised = [], [], []
        n_hidden, n_typed = 0, sum(len(own.value or "") for own in filled)
        for turns in np.flatnonzero(counts).tolist():
            glyphs = as_shown if turns == shown_turns else Glyphs(canvas, turns)
            glyphs.look(canvas, is_pictured=shares.sum() > pictures.LARGE)
            among = glyphs.turns == turns
            recognised += glyphs.loose[among & glyphs.is_in_ground].tolist()
            if len(document) > 1:  # on a single page, nothing is running
                among &= ~np.isin(glyphs.runs, running)[glyphs.run]
            if turns == main:
                boxes, taken = tick_boxes(canvas, glyphs, filled)
                among &= ~taken
            n_hidden += (among & glyphs.is_hidden).sum()
            n_typed += (among & glyphs.is_seen).sum()
            for direction, own in glyphs.directions(among):
                if np.isclose(direction, angle):
                    words = glyphs.words(own, angle)
                else:
                    asides += _asides(glyphs.words(own, direction), direction, angle)
        found = _pictures(canvas, shares, main, n_typed, np.reshape(recognised, (-1, 4)))

        # Flattening makes text of the annotations. It takes an inherited page size for Letter.
        page.set_mediabox(*bounds)
        page.set_cropbox(*bounds)
        is_flattened = filled and raw.FPDFPage_Flatten(page, 0) == raw.FLATTEN_SUCCESS
    answers, n_covered = answers_of(document, number, filled, angle, bool(is_flattened))
    answers += [as_word(box, angle) for box in boxes]
    _, _, top, _, bottom, _ = as_word(Field("", bounds), angle)
    lines = lines_in_order(words, answers, asides)
    lines = [line._replace(top=line.top - top, bottom=line.bottom - top) for line in lines]
    return PageContent(Page(bottom - top, lines), int(n_hidden + n_covered), *found)


def _asides(words: list[Word], direction: float, angle: float) -> list[Line]:
    """Text that runs another way than the page's, each paragraph placed where it starts."""
    lines = lines_in_order(words, [], [])
    starts = [complex(s.left, -s.bottom) * np.exp(1j * (direction - angle)) for s in lines]
    top = min((-start.imag for start in starts), default=0)
    return [Line(text, 0, top, 0, top, True) for text in paragraphs([Page(0, lines)])]


def _pictures(
    canvas: Canvas, shares: np.ndarray, turns: int, n_typed: int, recognised: np.ndarray
) -> tuple[set[bytes], set[bytes]]:
    """The scans and the backgrounds. `recognised` are the boxes of a scan's recognised letters."""
    if not n_typed and not canvas.is_image.any():  # its letters may be drawn as outlines
        return {b""} if pictures.has_writing(canvas.grey) else set(), set()
    scans, backgrounds = set(), set()
    # A scan may come in strips, so the smaller pictures are looked at together.
    for group in (is_whole := shares > pictures.WHOLE_PAGE, canvas.is_image & ~is_whole):
        if (share := shares[group].sum()) > pictures.SMALL:
            grey = canvas.render(without=canvas.objects[~group & canvas.is_drawn], flags=0)[..., 1]
            digest = hashlib.sha256(grey.tobytes()).digest()
            for top, bottom, left, right in canvas.in_pixels(shrunk(recognised, -3)).tolist():
                grey[top:bottom, left:right] = 255
            n_around = pictures.FEW_CHARACTERS if len(recognised) else n_typed
            if pictures.may_be_scan(np.rot90(grey, -turns), share, n_around):
                scans.add(digest)
            if n_typed >= pictures.FEW_CHARACTERS:
                backgrounds.add(digest)
    return scans, backgrounds
