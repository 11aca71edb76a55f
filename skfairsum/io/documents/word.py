"""A Word document's paragraphs, as they read once its tracked changes are accepted."""

from __future__ import annotations

import zlib
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from skfairsum._core.limits import MAX_DOCUMENT_BYTES, MAX_DOCUMENT_MARKUP_BYTES
from skfairsum._core.runtime import require
from skfairsum.io.documents.faults import damaged, encrypted, scanned, too_large

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_MATH_TEXT = "{http://schemas.openxmlformats.org/officeDocument/2006/math}t"
_ALTERNATIVES = "{http://schemas.openxmlformats.org/markup-compatibility/2006}AlternateContent"
_PICTURES = (
    "{http://schemas.openxmlformats.org/drawingml/2006/main}blip",
    "{urn:schemas-microsoft-com:vml}imagedata",
)
_UNREAD = {_W + name for name in ("del", "moveFrom", "rt", "pPr", "rPr", "sdtPr", "sectPr")}
_CHARACTERS = {_W + "tab": " ", _W + "ptab": " ", _W + "cr": "\n", _W + "noBreakHyphen": "-"}
_NOTES = {_W + "footnoteReference": "footnote", _W + "endnoteReference": "endnote"}
# Where a child says that the whole element is deleted, or is only a form's prompt.
_MARKS_OF_UNREAD = {
    _W + "tr": f"{_W}trPr/{_W}del",
    _W + "tc": f"{_W}tcPr/{_W}cellDel",
    _W + "sdt": f"{_W}sdtPr/{_W}showingPlcHdr",
}
_FAULTS = (BadZipFile, EOFError, zlib.error, LookupError, SyntaxError, RuntimeError, ValueError)


def word_parts(path: Path) -> Iterator[str]:
    """Paragraphs in the body, its tables and its text boxes, and then the footnotes."""
    docx = require("docx", "documents")
    content = path.read_bytes()
    if content.startswith(b"\xd0\xcf\x11\xe0") and "Encrypt".encode("utf-16-le") in content:
        raise encrypted(path)
    _check_size(path, content)
    try:
        document = docx.Document(BytesIO(content))
        body = document.element.body
        reader = _Reader(document.styles.element, _notes(document, docx.oxml.parse_xml))
        parts = reader.parts(body)
    except (*_FAULTS, AttributeError, TypeError) as error:
        raise damaged(path) from error
    if next(body.iter(_W + "altChunk"), None) is not None:
        raise ValueError(f"{path} has text in an embedded file. Open it in Word and save it again.")
    if not parts and next(body.iter(*_PICTURES), None) is not None:
        raise scanned(path)
    yield from parts


def _check_size(path: Path, content: bytes) -> None:
    try:
        with ZipFile(BytesIO(content)) as archive:
            members = archive.infolist()
    except _FAULTS as error:
        raise damaged(path) from error
    if any(member.flag_bits & 1 for member in members):
        raise encrypted(path)
    if sum(member.file_size for member in members) > MAX_DOCUMENT_BYTES:
        raise too_large(path, f"{MAX_DOCUMENT_BYTES:,} bytes when unpacked")
    markup = (member.file_size for member in members if "/media/" not in member.filename)
    if sum(markup) > MAX_DOCUMENT_MARKUP_BYTES:
        raise too_large(path, f"{MAX_DOCUMENT_MARKUP_BYTES:,} bytes unpacked, pictures aside")


def _notes(document: Any, parse: Any) -> dict[tuple[str, str], Any]:
    """Footnotes and endnotes, by their kind and id."""
    return {
        (kind, note.get(_W + "id")): note
        for link in document.part.rels.values()
        for kind in _NOTES.values()
        if link.reltype.endswith(f"/{kind}s")
        for note in parse(link.target_part.blob)
    }


class _Reader:
    """python-docx's own text leaves out insertions, forms and text boxes, and has hidden text."""

    def __init__(self, styles: Any, notes: dict[tuple[str, str], Any]) -> None:
        self._styles = {style.get(_W + "styleId"): style for style in styles.iter(_W + "style")}
        self._notes = notes
        self._cited: list[Any] = []

    def parts(self, body: Any) -> list[str]:
        parts = self._paragraphs(body)
        for note in self._cited:
            parts += self._paragraphs(note)
        return parts

    def _paragraphs(self, container: Any) -> list[str]:
        pieces: list[str] = []
        self._read(container, pieces, [], None)
        paragraphs = (paragraph.split("\n") for paragraph in "".join(pieces).split("\0"))
        texts = ("\n".join(filter(None, map(str.strip, lines))) for lines in paragraphs)
        return [text for text in texts if text]

    def _read(self, parent: Any, pieces: list[str], boxes: list[Any], style: str | None) -> None:
        """Add the text below `parent`. A null, which XML cannot hold, ends each paragraph."""
        for element in parent[:1] if parent.tag == _ALTERNATIVES else parent:
            tag = element.tag
            if tag in _UNREAD or _is_on(element, _MARKS_OF_UNREAD.get(tag)):
                continue
            if tag in (_W + "t", _MATH_TEXT):
                pieces.append((element.text or "").replace("\n", " ").replace("\xad", ""))
            elif tag in _CHARACTERS:
                pieces.append(_CHARACTERS[tag])
            elif tag == _W + "br":
                pieces.append("\n")
            elif tag in _NOTES:
                if (
                    note := self._notes.pop((_NOTES[tag], element.get(_W + "id")), None)
                ) is not None:
                    self._cited.append(note)
            elif tag == _W + "txbxContent":
                boxes.append(element)
            elif tag == _W + "p":
                self._read_paragraph(element, pieces)
            elif tag != _W + "r" or not self._is_hidden(element, style):
                self._read(element, pieces, boxes, style)
                pieces += "\0" * (tag == _W + "tc")

    def _read_paragraph(self, paragraph: Any, pieces: list[str]) -> None:
        boxes: list[Any] = []
        self._read(paragraph, pieces, boxes, _value(paragraph, f"{_W}pPr/{_W}pStyle"))
        if boxes or paragraph.find(f"{_W}pPr/{_W}rPr/{_W}del") is None:  # else it joins the next
            pieces.append("\0")
        for box in boxes:
            self._read(box, pieces, [], None)

    def _is_hidden(self, run: Any, paragraph_style: str | None) -> bool:
        own_style = _value(run, f"{_W}rPr/{_W}rStyle")
        for source in (run, *self._lineage(own_style), *self._lineage(paragraph_style)):
            if source.find(f"{_W}rPr/{_W}vanish") is not None:
                return _is_on(source, f"{_W}rPr/{_W}vanish")
        return False

    def _lineage(self, name: str | None) -> Iterator[Any]:
        """A style, and those that it is based on."""
        seen = set()
        while name is not None and name in self._styles and name not in seen:
            seen.add(name)
            yield self._styles[name]
            name = _value(self._styles[name], _W + "basedOn")


def _value(element: Any, child: str) -> str | None:
    return None if (found := element.find(child)) is None else found.get(_W + "val")


def _is_on(element: Any, child: str | None) -> bool:
    found = element.find(child) if child else None
    return found is not None and found.get(_W + "val") not in ("0", "false", "off")
