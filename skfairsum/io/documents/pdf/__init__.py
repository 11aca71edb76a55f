"""The paragraphs that a PDF shows, with a form's answers in their places, or why it is refused."""

import hashlib
import math
import re
import threading
import unicodedata
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from typing import NamedTuple

import numpy as np
from pypdfium2 import PdfDocument, PdfiumError, raw

from skfairsum._core import limits
from skfairsum._core.validation import listing
from skfairsum.io.documents import faults, pictures
from skfairsum.io.documents.faults import UnreadableError, check_limit
from skfairsum.io.documents.pdf.canvas import Canvas, shrunk
from skfairsum.io.documents.pdf.forms import Field, answers_of, as_word, fields, tick_boxes
from skfairsum.io.documents.pdf.glyphs import Glyphs
from skfairsum.io.documents.pdf.lines import Line, Page, Word
from skfairsum.io.documents.pdf.margins import without_margins
from skfairsum.io.documents.pdf.objects import read_marks
from skfairsum.io.documents.pdf.order import lines_in_order
from skfairsum.io.documents.pdf.paragraphs import paragraphs

_LOCK = threading.Lock()  # PDFium is not thread-safe
_STREAM = re.compile(rb"(?s)>>\s{0,20}stream\r?\n(.*?)(?:endstream|\Z)")
_DEFLATED = re.compile(rb"/Filter[\s\[]*/FlateDecode")
_IMAGE = re.compile(rb"/Subtype\s*/Image")
_SIDES = re.compile(rb"/(?:Width|Height)\s+(\d{1,10})\b(?!\s+\d+\s+R)")


class _Content(NamedTuple):
    page: Page
    n_hidden: int  # characters
    scans: set[bytes]  # digests of the pictures that may be scanned text
    backgrounds: set[bytes]  # and of those that fill the page behind typed text


def read_pdf(content: bytes) -> tuple[list[str], int]:
    """Its paragraphs, and how many characters are hidden."""
    _check_streams(content)
    try:
        with _LOCK, closing(PdfDocument(content)) as document:
            if b"%%EOF" not in content.rstrip(b"\0")[-4096:]:  # PDFium would read what is left
                raise faults.damaged(".pdf")
            is_portfolio = document.count_attachments() and re.search(rb"/Collection\b", content)
            if document.get_formtype() == raw.FORMTYPE_XFA_FULL or is_portfolio:
                fault = "is a form or a portfolio that only Adobe Acrobat shows"
                raise UnreadableError(fault, "Open it there, and print it to a new PDF.")
            document.init_forms()
            contents = list(_contents(document))
    except PdfiumError as error:
        raise faults.encrypted() if b"/Encrypt" in content else faults.damaged(".pdf") from error
    # A picture that is also behind another page's text is a letterhead.
    uses = Counter(picture for own in contents for picture in own.scans | own.backgrounds)
    letterheads = {picture for own in contents for picture in own.backgrounds if uses[picture] > 1}
    if scans := [number for number, own in enumerate(contents, 1) if own.scans - letterheads]:
        raise faults.scanned(f" on page {listing(scans, 5)}")
    pages, n_hidden = [own.page for own in contents], sum(own.n_hidden for own in contents)
    if not n_hidden and not any(line.text for page in pages for line in page.lines):
        raise UnreadableError("has no text to read", "If it shows any, run text recognition (OCR).")
    if garbled := [number for number, page in enumerate(pages, 1) if _is_garbled(page)]:
        raise UnreadableError(
            f"has fonts on page {listing(garbled, 5)} that are missing, or do not say which "
            "letters they show",
            "Export it with its fonts, or run text recognition (OCR).",
        )
    return list(paragraphs(without_margins(pages))), n_hidden


def _contents(document: PdfDocument) -> Iterator[_Content]:
    check_limit(len(document), limits.MAX_DOCUMENT_PAGES, "pages")
    length = 0
    for number in range(len(document)):
        try:
            content = _read_page(document, number)
        except UnreadableError as error:
            fault, mend = error.args
            raise UnreadableError(f"{fault} on page {number + 1}", mend) from None
        length += sum(len(line.text) for line in content.page.lines)
        check_limit(length, limits.MAX_TEXT_LENGTH, "characters")
        yield content


def _read_page(document: PdfDocument, number: int) -> _Content:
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
    paper = as_word(Field("", bounds), angle)
    lines = [
        line._replace(top=line.top - paper.top, bottom=line.bottom - paper.top, words=())
        for line in lines_in_order(words, answers, asides)
    ]
    return _Content(Page(paper.height, lines), int(n_hidden + n_covered), *found)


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


def _is_garbled(page: Page) -> bool:
    letters = Counter("".join(line.text for line in page.lines))
    unknown = (n for c, n in letters.items() if c == "\ufffd" or unicodedata.category(c) == "Co")
    return sum(unknown) > letters.total() / 5


def _check_streams(content: bytes) -> None:
    """PDFium unpacks a stream whole however large it is, and passes over a damaged one."""
    view, total, most = memoryview(content), 0, limits.MAX_DOCUMENT_MARKUP_BYTES
    for found in _STREAM.finditer(content):
        head = content[max(found.start() - 1000, 0) : found.start()].rpartition(b"obj")[2]
        packed = view[slice(*found.span(1))]
        if _IMAGE.search(head):
            n_pixels = math.prod(map(int, _SIDES.findall(head)))
            check_limit(n_pixels, limits.MAX_PAGE_PIXELS, "pixels in a picture")
        elif len(packed) >= 8 and _DEFLATED.search(head):
            try:
                size = len(zlib.decompressobj().decompress(packed, most + 1))
            except zlib.error as error:
                if b"/Encrypt" in content:
                    return
                raise faults.damaged(".pdf") from error
            check_limit(
                total := total + size, limits.MAX_DOCUMENT_BYTES, "bytes unpacked, pictures aside"
            )
            check_limit(size, most, "bytes unpacked, pictures aside")
