"""The copy to hand on, as a document: a first page, then a section for each subject."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from itertools import count, pairwise
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from skfairsum._core.files import PathLike, atomic, naming_errors
from skfairsum._core.html import render
from skfairsum.review.packet import wording
from skfairsum.review.packet.content import About, Quote, Section

__all__ = ["About", "Quote", "Section", "is_packet", "write_packet"]

# Filled from templates: python-docx takes longer for each paragraph that it already holds.
_WORD_PARTS = {
    "[Content_Types].xml": "types",
    "_rels/.rels": "package_links",
    "docProps/core.xml": "properties",
    "word/_rels/document.xml.rels": "document_links",
    "word/document.xml": "document",
    "word/styles.xml": "styles",
    "word/numbering.xml": "numbering",
    "word/settings.xml": "settings",
    "word/footer1.xml": "footer",
}
_BATCH = 100  # sections
_NOT_IN_XML = re.compile("[\0-\x08\x0e-\x1f\x7f-\x9f\ufffe\uffff]")


def is_packet(path: PathLike) -> bool:
    return Path(path).suffix.lower() in (".docx", ".html", ".htm")


def write_packet(
    path: PathLike, sections: Iterable[Section], about: About, into: Path | None = None
) -> None:
    """Write a .docx or .html file. The same content gives the same bytes.

    With `into`, that scratch file is filled, and the caller puts it in the place of `path`.
    """
    if not is_packet(path):
        raise ValueError(f"The document's name must end in .docx or .html; got {path}.")
    sections = list(sections)
    with nullcontext(into) if into else atomic(path) as scratch, naming_errors(path):
        if Path(path).suffix.lower() != ".docx":
            with scratch.open("wb") as file:
                file.writelines(_filled("packet.html", sections, about))
            return
        with ZipFile(scratch, "w") as archive:
            for name, template in _WORD_PARTS.items():
                member = ZipInfo(name)  # dated 1980, not now
                member.compress_type = ZIP_DEFLATED
                own = sections if template == "document" else []
                with archive.open(member, "w") as part:
                    part.writelines(_filled(f"word/{template}.xml", own, about))


def _filled(template: str, sections: list[Section], about: About) -> Iterator[bytes]:
    """The template's text, some sections at a time, so that it is never whole in memory."""
    has_means = any(wording.has_means(section.details) for section in sections)
    first_page = wording.first_page(about, has_means)
    words = {
        "title": wording.TITLE,
        "opening": wording.opening(about, len(sections)),
        "first_page": {heading: [*map(_line, points)] for heading, points in first_page.items()},
        "nothing_kept": wording.NOTHING_KEPT,
    }
    for start in range(0, max(len(sections), 1), _BATCH):
        yield render(
            f"review/packet/{template}",
            sections=map(_section, sections[start : start + _BATCH], count(start + 1)),
            opens=start == 0,
            closes=start + _BATCH >= len(sections),
            **words,
        ).encode()


def _section(section: Section, number: int) -> dict[str, Any]:
    details = wording.detail_lines(section.details)
    quotes = [(lines, quote) for quote in section.parts if (lines := _lines(quote.text))]
    rows = [quote.row for _, quote in quotes]
    sizes = Counter(rows)
    ruled = [a != b and sizes[a] + sizes[b] > 2 for a, b in pairwise([*rows[:1], *rows])]
    return {
        "heading": _line(section.heading) or f"Section {number}",
        "details": [(_line(label), _line(value)) for label, value in details],
        "quotes": [
            (lines, _line(quote.citation), is_ruled)
            for (lines, quote), is_ruled in zip(quotes, ruled, strict=True)
        ],
    }


def _lines(text: str) -> list[str]:
    lines = (_NOT_IN_XML.sub("", line).replace("\t", " ").strip() for line in text.splitlines())
    return [line for line in lines if line]


def _line(text: str) -> str:
    return " ".join(_lines(text))
