"""A PDF's paragraphs, or why it cannot be read."""

import math
import re
import threading
import unicodedata
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import closing

import pypdfium2 as pdfium

from skfairsum._core import limits
from skfairsum._core.validation import listing
from skfairsum.io.documents import faults
from skfairsum.io.documents.faults import UnreadableError, check_limit
from skfairsum.io.documents.pdf.lines import Page
from skfairsum.io.documents.pdf.margins import without_margins
from skfairsum.io.documents.pdf.page import PageContent, read_page
from skfairsum.io.documents.pdf.paragraphs import paragraphs

_LOCK = threading.Lock()  # PDFium is not thread-safe
_STREAM = re.compile(rb"(?s)>>\s{0,20}stream\r?\n(.*?)(?:endstream|\Z)")
_DEFLATED = re.compile(rb"/Filter[\s\[]*/FlateDecode")
_IMAGE = re.compile(rb"/Subtype\s*/Image")
_SIDES = re.compile(rb"/(?:Width|Height)\s+(\d{1,10})\b(?!\s+\d+\s+R)")


def read_pdf(content: bytes) -> tuple[list[str], int]:
    """Its paragraphs, and how many characters are hidden."""
    _check_streams(content)
    try:
        with _LOCK, closing(pdfium.PdfDocument(content)) as document:
            if b"%%EOF" not in content.rstrip(b"\0")[-4096:]:  # PDFium would read what is left
                raise faults.damaged(".pdf")
            is_portfolio = document.count_attachments() and re.search(rb"/Collection\b", content)
            if document.get_formtype() == pdfium.raw.FORMTYPE_XFA_FULL or is_portfolio:
                fault = "is a form or a portfolio that only Adobe Acrobat shows"
                raise UnreadableError(fault, "Open it there, and print it to a new PDF.")
            document.init_forms()
            contents = list(_contents(document))
    except pdfium.PdfiumError as error:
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


def _contents(document: pdfium.PdfDocument) -> Iterator[PageContent]:
    check_limit(len(document), limits.MAX_DOCUMENT_PAGES, "pages")
    length = 0
    for number in range(len(document)):
        try:
            content = read_page(document, number)
        except UnreadableError as error:
            fault, mend = error.args
            raise UnreadableError(f"{fault} on page {number + 1}", mend) from None
        length += sum(len(line.text) for line in content.page.lines)
        check_limit(length, limits.MAX_TEXT_LENGTH, "characters")
        yield content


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
