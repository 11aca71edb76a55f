"""The lines that a PDF shows, and where they stand."""

from __future__ import annotations

import ctypes
import math
import re
import threading
import unicodedata
import warnings
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

from skfairsum._core.limits import (
    MAX_DOCUMENT_BYTES,
    MAX_DOCUMENT_MARKUP_BYTES,
    MAX_DOCUMENT_PAGES,
    MAX_TEXT_LENGTH,
)
from skfairsum._core.runtime import require
from skfairsum._core.validation import listing
from skfairsum.tables.documents.faults import damaged, encrypted, scanned, too_large
from skfairsum.tables.documents.lines import Glyph, Page, lines_of
from skfairsum.tables.documents.margins import without_margins
from skfairsum.tables.documents.paragraphs import paragraphs

_LOCK = threading.Lock()  # PDFium is not thread-safe
_STREAM = re.compile(rb"(?s)>>\s{0,20}stream\r?\n(.*?)(?:endstream|\Z)")
_DEFLATED = re.compile(rb"/Filter[\s\[]*/FlateDecode")
_IMAGE = re.compile(rb"/Subtype\s*/Image")
_BOUND_HYPHEN = 2  # what PDFium gives for one that ends a line
_STAMP_LENGTH = 100  # characters that a scanner or a portal may print over a scan


class _Ink(NamedTuple):
    """How one run of text is drawn."""

    angle: int
    size: float
    is_invisible: bool
    is_decoration: bool  # the file itself marks it as a header, a footer or a watermark


def pdf_parts(path: Path) -> Iterator[str]:
    pdfium = require("pypdfium2", "documents")
    content = path.read_bytes()
    _check_streams(path, content)
    try:
        with _LOCK, closing(pdfium.PdfDocument(content)) as document:
            if b"%%EOF" not in content.rstrip(b"\0")[-4096:]:  # PDFium would read what is left
                raise damaged(path)
            pages = _pages(path, document, pdfium.raw)
    except pdfium.PdfiumError as error:
        raise (encrypted if b"/Encrypt" in content else damaged)(path) from error
    if not any(page.lines for page in pages):
        raise scanned(path)
    letters = Counter("".join(line.text for page in pages for line in page.lines))
    unknown = (n for c, n in letters.items() if c == "\ufffd" or unicodedata.category(c) == "Co")
    if sum(unknown) > letters.total() / 5:
        raise ValueError(
            f"The fonts of {path} do not say which letters they show. Export it again, or run "
            "text recognition (OCR) on it."
        )
    yield from paragraphs(without_margins(pages))


def _check_streams(path: Path, content: bytes) -> None:
    """PDFium unpacks a stream whole however large it is, and passes over a damaged one."""
    view, total, is_encrypted = memoryview(content), 0, b"/Encrypt" in content
    for found in _STREAM.finditer(content):
        head = content[max(found.start() - 1000, 0) : found.start()].rpartition(b"obj")[2]
        packed = view[slice(*found.span(1))]
        if len(packed) < 8 or not _DEFLATED.search(head) or _IMAGE.search(head):
            continue
        try:
            size = len(zlib.decompressobj().decompress(packed, MAX_DOCUMENT_MARKUP_BYTES + 1))
        except zlib.error as error:
            if is_encrypted:
                return
            raise damaged(path) from error
        if size > MAX_DOCUMENT_MARKUP_BYTES or (total := total + size) > MAX_DOCUMENT_BYTES:
            limit = MAX_DOCUMENT_BYTES if total > MAX_DOCUMENT_BYTES else MAX_DOCUMENT_MARKUP_BYTES
            raise too_large(path, f"{limit:,} bytes unpacked, pictures aside")


def _pages(path: Path, document: Any, raw: Any) -> list[Page]:
    if len(document) > MAX_DOCUMENT_PAGES:
        raise too_large(path, f"{MAX_DOCUMENT_PAGES:,} pages")
    pages, n_characters, scans, textless = [], 0, [], []
    for number in range(len(document)):
        _print_form_fields(document, number, raw)
        with closing(document[number]) as page, closing(page.get_textpage()) as text:
            if (n_characters := n_characters + text.count_chars()) > MAX_TEXT_LENGTH:
                raise too_large(path, f"{MAX_TEXT_LENGTH:,} characters")
            pictured = _share_of_pictures(page, raw)
            pages.append(_page(text.raw, page.get_bbox(), raw, pictured > 0.5))
        length = sum(len(line.text) for line in pages[-1].lines)
        if pictured > 0.5 and length < _STAMP_LENGTH:
            scans.append(number + 1)
        elif pictured and not length:
            textless.append(number + 1)
    if scans:
        raise scanned(path, f" on page {listing(scans, 5)}" * (len(scans) < len(pages)))
    if 0 < len(textless) < len(pages):
        warnings.warn(
            f"Page {listing(textless, 5)} of {path} has only a picture, which is not read.",
            stacklevel=2,
        )
    return pages


def _print_form_fields(document: Any, number: int, raw: Any) -> None:
    """Make what was typed into a form part of the page, in memory. Comments stay off it."""
    with closing(document[number]) as page:
        for at in reversed(range(raw.FPDFPage_GetAnnotCount(page))):
            annotation = raw.FPDFPage_GetAnnot(page, at)
            is_field = raw.FPDFAnnot_GetSubtype(annotation) == raw.FPDF_ANNOT_WIDGET
            raw.FPDFPage_CloseAnnot(annotation)
            if not is_field:
                raw.FPDFPage_RemoveAnnot(page, at)
        if raw.FPDFPage_GetAnnotCount(page):
            raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY)


def _share_of_pictures(page: Any, raw: Any) -> float:
    boxes = (image.get_bounds() for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return float(area / max(page.get_width() * page.get_height(), 1))


def _page(text: Any, box: tuple[float, ...], raw: Any, is_scan: bool) -> Page:
    """The upright text inside the page's edges. That of a recognised scan is invisible."""
    inks = list(_inks(text, raw))
    angles = Counter(round(ink.angle / 90) % 4 for ink in inks if ink)
    turns = max(angles, key=angles.__getitem__, default=0)
    left, top, right, bottom = _upright(box, turns)
    glyphs: list[Glyph | None] = []
    for at, ink in enumerate(inks):
        if ink is None:
            glyphs.append(None)
        elif not ink.is_decoration and (is_scan or not ink.is_invisible):
            glyph = _glyph(text, at, ink.size, turns, (left, top), raw)
            is_on_page = glyph.right >= 0 and glyph.left <= right - left
            is_on_page &= glyph.bottom >= 0 and glyph.top <= bottom - top
            if is_on_page and abs((ink.angle - 90 * turns + 180) % 360 - 180) < 10:
                glyphs.append(glyph)
    return Page(bottom - top, lines_of(glyphs))


def _glyph(
    text: Any, at: int, size: float, turns: int, corner: tuple[float, float], raw: Any
) -> Glyph:
    box, x, y = raw.FS_RECTF(), ctypes.c_double(), ctypes.c_double()
    raw.FPDFText_GetLooseCharBox(text, at, box)
    raw.FPDFText_GetCharOrigin(text, at, x, y)
    left, top, right, bottom = _upright((box.left, box.bottom, box.right, box.top), turns, *corner)
    # A box's height depends on its letter, so the font's size serves, where the font has one.
    size = size if size > (bottom - top) / 3 else bottom - top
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
        raw.FPDFPageObjMark_GetName(raw.FPDFPageObj_GetMark(run, number), name, 32, size)
        marks.append(bytes(name)[: size.value].decode("utf-16-le", "replace"))
    return _Ink(
        round(math.degrees(math.atan2(matrix.b, matrix.a))),
        abs(raw.FPDFText_GetFontSize(text, at)) * math.hypot(matrix.c, matrix.d),
        raw.FPDFTextObj_GetTextRenderMode(run) == raw.FPDF_TEXTRENDERMODE_INVISIBLE,
        "Artifact\0" in marks,
    )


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
