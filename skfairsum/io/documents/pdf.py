"""A PDF's paragraphs, or why it cannot be read."""

import math
import re
import threading
import unicodedata
import zlib
from collections import Counter
from contextlib import closing
from pathlib import Path
from typing import Any

from skfairsum._core.limits import (
    MAX_DOCUMENT_BYTES,
    MAX_DOCUMENT_MARKUP_BYTES,
    MAX_DOCUMENT_PAGES,
    MAX_PAGE_PIXELS,
    MAX_TEXT_LENGTH,
)
from skfairsum._core.runtime import require
from skfairsum._core.validation import listing
from skfairsum.io.documents.faults import damaged, encrypted, scanned, too_large
from skfairsum.io.documents.lines import Page
from skfairsum.io.documents.margins import without_margins
from skfairsum.io.documents.paragraphs import paragraphs

_LOCK = threading.Lock()  # PDFium is not thread-safe
_STREAM = re.compile(rb"(?s)>>\s{0,20}stream\r?\n(.*?)(?:endstream|\Z)")
_DEFLATED = re.compile(rb"/Filter[\s\[]*/FlateDecode")
_IMAGE = re.compile(rb"/Subtype\s*/Image")
_SIDES = re.compile(rb"/(?:Width|Height)\s+(\d{1,10})\b(?!\s+\d+\s+R)")


def read_pdf(path: Path) -> tuple[list[str], int]:
    """Its paragraphs, and how many characters are hidden."""
    pdfium = require("pypdfium2", "documents")
    content = path.read_bytes()
    _check_streams(path, content)
    try:
        with _LOCK, closing(pdfium.PdfDocument(content)) as document:
            if b"%%EOF" not in content.rstrip(b"\0")[-4096:]:  # PDFium would read what is left
                raise damaged(path)
            form_type = document.get_formtype()
            is_portfolio = document.count_attachments() and re.search(rb"/Collection\b", content)
            if form_type == pdfium.raw.FORMTYPE_XFA_FULL or is_portfolio:
                raise ValueError(
                    f"{path} is a form or a portfolio that only Adobe Acrobat shows. Open it "
                    "there, and print it to a new PDF."
                )
            document.init_forms()
            pages, n_hidden = _pages(path, document)
    except pdfium.PdfiumError as error:
        raise (encrypted if b"/Encrypt" in content else damaged)(path) from error
    if unreadable := [number for number, page in enumerate(pages, 1) if _is_garbled(page)]:
        raise ValueError(
            f"The fonts on page {listing(unreadable, 5)} of {path} are missing, or do not say "
            "which letters they show. Export it with its fonts, or run text recognition (OCR)."
        )
    return list(paragraphs(without_margins(pages))), n_hidden


def _is_garbled(page: Page) -> bool:
    letters = Counter("".join(line.text for line in page.lines))
    unknown = (n for c, n in letters.items() if c == "\ufffd" or unicodedata.category(c) == "Co")
    return sum(unknown) > letters.total() / 5


def _check_streams(path: Path, content: bytes) -> None:
    """PDFium unpacks a stream whole however large it is, and passes over a damaged one."""
    view, total, is_encrypted = memoryview(content), 0, b"/Encrypt" in content
    for found in _STREAM.finditer(content):
        head = content[max(found.start() - 1000, 0) : found.start()].rpartition(b"obj")[2]
        packed = view[slice(*found.span(1))]
        if _IMAGE.search(head) and math.prod(map(int, _SIDES.findall(head))) > MAX_PAGE_PIXELS:
            raise too_large(path, f"{MAX_PAGE_PIXELS:,} pixels in a picture")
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


def _pages(path: Path, document: Any) -> tuple[list[Page], int]:
    from skfairsum.io.documents.drawing import PageLimitError
    from skfairsum.io.documents.page import read_page

    if len(document) > MAX_DOCUMENT_PAGES:
        raise too_large(path, f"{MAX_DOCUMENT_PAGES:,} pages")
    contents, length = [], 0
    for number in range(len(document)):
        try:
            contents.append(content := read_page(document, number))
        except PageLimitError as error:
            raise too_large(path, f"{error} on page {number + 1}") from None
        length += sum(len(line.text) for line in content.page.lines)
        if length > MAX_TEXT_LENGTH:
            raise too_large(path, f"{MAX_TEXT_LENGTH:,} characters")
    # A picture that is also behind another page's text is a letterhead.
    uses = Counter(picture for own in contents for picture in own.scans | own.backgrounds)
    letterheads = {picture for own in contents for picture in own.backgrounds if uses[picture] > 1}
    if scans := [number for number, own in enumerate(contents, 1) if own.scans - letterheads]:
        raise scanned(path, f" on page {listing(scans, 5)}")
    n_hidden = sum(content.n_hidden for content in contents)
    if not (length or n_hidden):
        raise ValueError(
            f"{path} has no text to read. If it shows any, run text recognition (OCR)."
        )
    return [content.page for content in contents], n_hidden
