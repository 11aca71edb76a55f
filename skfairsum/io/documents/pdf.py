"""A PDF's paragraphs, or why it cannot be read."""

from __future__ import annotations

import ctypes
import re
import threading
import unicodedata
import warnings
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from skfairsum._core.limits import (
    MAX_DOCUMENT_BYTES,
    MAX_DOCUMENT_MARKUP_BYTES,
    MAX_DOCUMENT_PAGES,
    MAX_TEXT_LENGTH,
)
from skfairsum._core.runtime import require
from skfairsum._core.validation import listing
from skfairsum.io.documents.faults import damaged, encrypted, scanned, too_large
from skfairsum.io.documents.glyphs import shown
from skfairsum.io.documents.lines import Page
from skfairsum.io.documents.margins import without_margins
from skfairsum.io.documents.paragraphs import paragraphs

_LOCK = threading.Lock()  # PDFium is not thread-safe
_STREAM = re.compile(rb"(?s)>>\s{0,20}stream\r?\n(.*?)(?:endstream|\Z)")
_DEFLATED = re.compile(rb"/Filter[\s\[]*/FlateDecode")
_IMAGE = re.compile(rb"/Subtype\s*/Image")
_STAMP_LENGTH = 100  # characters that a scanner or a portal may print over a scan


def pdf_parts(path: Path) -> Iterator[str]:
    pdfium = require("pypdfium2", "documents")
    content = path.read_bytes()
    _check_streams(path, content)
    try:
        with _LOCK, closing(pdfium.PdfDocument(content)) as document:
            if b"%%EOF" not in content.rstrip(b"\0")[-4096:]:  # PDFium would read what is left
                raise damaged(path)
            pages, typed = _pages(path, document, pdfium.raw)
    except pdfium.PdfiumError as error:
        raise (encrypted if b"/Encrypt" in content else damaged)(path) from error
    if not typed and not any(page.lines for page in pages):
        raise scanned(path)
    letters = Counter("".join(line.text for page in pages for line in page.lines))
    unknown = (n for c, n in letters.items() if c == "\ufffd" or unicodedata.category(c) == "Co")
    if sum(unknown) > letters.total() / 5:
        raise ValueError(
            f"The fonts of {path} do not say which letters they show. Export it again, or run "
            "text recognition (OCR) on it."
        )
    yield from paragraphs(without_margins(pages))
    yield from typed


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


def _pages(path: Path, document: Any, raw: Any) -> tuple[list[Page], list[str]]:
    """Each page's lines, and what was typed into its form."""
    if len(document) > MAX_DOCUMENT_PAGES:
        raise too_large(path, f"{MAX_DOCUMENT_PAGES:,} pages")
    if document.get_formtype() == raw.FORMTYPE_ACRO_FORM:
        document.init_forms()
    typed: list[str] = []
    pages, n_characters, scans, textless = [], 0, [], []
    for number in range(len(document)):
        with closing(document[number]) as page, closing(page.get_textpage()) as text:
            if (n_characters := n_characters + text.count_chars()) > MAX_TEXT_LENGTH:
                raise too_large(path, f"{MAX_TEXT_LENGTH:,} characters")
            pictured = _share_of_pictures(page, raw)
            pages.append(shown(page, text.raw, raw, is_scan=pictured > 0.5))
            typed += (own := [*_typed_in_fields(page, raw)])
        length = sum(map(len, own)) + sum(len(line.text) for line in pages[-1].lines)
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
    return pages, typed


def _typed_in_fields(page: Any, raw: Any) -> Iterator[str]:
    """The paragraphs in a form's fields, which are no part of the page's text."""
    for at in range(raw.FPDFPage_GetAnnotCount(page) if page.pdf.formenv else 0):
        annotation = raw.FPDFPage_GetAnnot(page, at)
        field, value = (page.pdf.formenv, annotation), b""
        is_text = raw.FPDFAnnot_GetFormFieldType(*field) == raw.FPDF_FORMFIELD_TEXTFIELD
        if is_text and not raw.FPDFAnnot_GetFlags(annotation) & raw.FPDF_ANNOT_FLAG_HIDDEN:
            size = raw.FPDFAnnot_GetFormFieldValue(*field, None, 0)
            buffer = (ctypes.c_ushort * (size // 2))()
            raw.FPDFAnnot_GetFormFieldValue(*field, buffer, size)
            value = bytes(buffer)[:-2]
        raw.FPDFPage_CloseAnnot(annotation)
        yield from filter(None, map(str.strip, value.decode("utf-16-le", "replace").splitlines()))


def _share_of_pictures(page: Any, raw: Any) -> float:
    boxes = (image.get_bounds() for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return float(area / max(page.get_width() * page.get_height(), 1))
