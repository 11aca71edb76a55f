"""The copy to hand on, as a document: a first page, then a section for each subject."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import nullcontext
from pathlib import Path

from skfairsum._core.files import PathLike, atomic, naming_errors
from skfairsum._core.html import render
from skfairsum.review.packet.content import About, Quote, Section
from skfairsum.review.packet.layout import lay_out

__all__ = ["About", "Quote", "Section", "is_packet", "write_packet"]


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
    packet = lay_out(list(sections), about)
    with nullcontext(into) if into else atomic(path) as scratch, naming_errors(path):
        if Path(path).suffix.lower() == ".docx":
            from skfairsum.review.packet.word import write_word

            write_word(packet, scratch)
        else:
            scratch.write_bytes(render("review/packet/packet.html", **packet._asdict()).encode())
