"""The copy to hand on, as a document: what was done, then a section for each subject."""

from collections.abc import Sequence
from pathlib import Path

from skfairsum._core.files import PathLike, naming_errors
from skfairsum._core.html import render
from skfairsum._core.outputs import Staged
from skfairsum.review.packet.layout import Quote, Section, lay_out
from skfairsum.review.packet.wording import About

__all__ = ["About", "Quote", "Section", "is_packet", "write_packet"]


def is_packet(path: PathLike) -> bool:
    return Path(path).suffix.lower() in (".docx", ".html", ".htm")


def write_packet(out: Staged, sections: Sequence[Section], about: About) -> None:
    """Write a .docx or .html file. The same content gives the same bytes."""
    packet = lay_out(sections, about)
    if out.path.suffix.lower() != ".docx":
        out.write_text(render("review/packet/packet.html", **packet._asdict()))
        return
    from skfairsum.review.packet.word import write_word

    with naming_errors(out.path):
        write_word(packet, out.scratch)
