"""A Word document's paragraphs, as they read once its tracked changes are accepted."""

from __future__ import annotations

import re
import zlib
from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from skfairsum._core.limits import MAX_DOCUMENT_BYTES, MAX_DOCUMENT_MARKUP_BYTES
from skfairsum.io.documents import equations, shapes
from skfairsum.io.documents.faults import damaged, encrypted, too_large
from skfairsum.io.documents.formatting import Formatting
from skfairsum.io.documents.package import A, Package, R, W, find, is_on, local_name, value
from skfairsum.io.documents.symbols import (
    BOXES,
    PLAIN_BOXES,
    RAISED,
    TICKED,
    UNTICKED,
    symbol,
    symbol_font,
)

_END = "\0"  # of a paragraph, since XML cannot hold it
_POWER = "\x02"  # before raised text
_UNREAD = {"del", "moveFrom", "rt"}
_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_NOTES = {"footnoteReference": "footnotes", "endnoteReference": "endnotes"}
# Where a child says that the whole element is deleted, or is only a form's prompt.
_MARKS_OF_UNREAD = {"tr": "trPr/del", "tc": "tcPr/cellDel", "sdt": "sdtPr/showingPlcHdr"}
_FAULTS = (BadZipFile, EOFError, zlib.error, LookupError, SyntaxError, RuntimeError, ValueError)


def read_word(path: Path) -> tuple[list[str], int]:
    """Its paragraphs with its footnotes last, and how many characters are hidden."""
    from docx.oxml import parse_xml

    content = path.read_bytes()
    if content.startswith(b"\xd0\xcf\x11\xe0") and "Encrypt".encode("utf-16-le") in content:
        raise encrypted(path)
    _check_size(path, content)
    with ZipFile(BytesIO(content)) as archive:
        try:
            reader = _Reader(Package(archive, parse_xml))
            parts = reader.parts()
        except (*_FAULTS, AttributeError, TypeError) as error:
            raise damaged(path) from error
        try:
            shapes.check(path, reader.body, archive, reader.links, sum(map(len, parts)))
        except (BadZipFile, EOFError, zlib.error, NotImplementedError) as error:
            raise damaged(path) from error
    return parts, reader.n_hidden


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


class _Reader:
    """python-docx's own text leaves out insertions, forms and text boxes, and has hidden text."""

    def __init__(self, package: Package) -> None:
        main = package.links("")["officeDocument"]
        self._package, self.links = package, package.links(main)
        document = package.xml(main)
        (self.body,) = document.findall(W + "body")
        styles, numbering = (
            package.xml(self.links[kind]) if kind in self.links else None
            for kind in ("styles", "numbering")
        )
        self._formatting = Formatting(document, styles, numbering)
        self._notes = {
            (kind, note.get(W + "id")): note
            for kind in self.links.keys() & _NOTES.values()
            for note in package.xml(self.links[kind])
        }
        self._cited: list[Any] = []
        self._floating: list[str] = []  # text boxes and diagrams, which follow their paragraph
        self._in_field_code: list[bool] = []  # for each field that is open
        self._paragraph: Any = None
        self.n_hidden = 0

    def parts(self) -> list[str]:
        text = self._below(self.body)
        for note in self._cited:
            text += _END + self._below(note)
        text = re.sub(rf"(?<=[\w)]){equations.GAP}+(?=[\w(])", " ", text)
        text = re.sub(rf"(?<=\d){_POWER}(\d+)", lambda power: power[1].translate(RAISED), text)
        text = text.replace(equations.GAP, "").replace(_POWER, "")
        paragraphs = (part.split("\n") for part in text.split(_END))
        texts = ("\n".join(filter(None, map(str.strip, lines))) for lines in paragraphs)
        return [text for text in texts if text]

    def _below(self, parent: Any) -> str:
        is_choice = local_name(parent) == "AlternateContent"
        return "".join(map(self._text, parent[:1] if is_choice else parent))

    def _text(self, element: Any) -> str:
        name = local_name(element)
        mark = _MARKS_OF_UNREAD.get(name)
        if name in _UNREAD or name.endswith("Pr") or (mark and is_on(find(element, mark))):
            return ""
        if name == "t":
            text = (element.text or "").replace("\n", " ").replace("\xad", "")
            return str(text.translate(PLAIN_BOXES))
        if name == "sym":
            font = symbol_font(element.get(W + "font", "")) or ""
            character = chr(int(element.get(W + "char"), 16))
            return symbol(font, character) if font or character >= "\uf000" else character
        if name == "r":
            return self._run(element)
        if name == "p":
            return self._read_paragraph(element)
        if name == "tbl":
            return self._table(element)
        if name == "fldChar":
            return self._field(element)
        if name in _NOTES:
            note = self._notes.pop((_NOTES[name], element.get(W + "id")), None)
            self._cited += [] if note is None else [note]
        elif name in ("txbxContent", "relIds", "chart", "textpath"):
            self._floating.append(self._shape(element))
        elif name in equations.STRUCTURES and element.tag.startswith(equations.M):
            return equations.linear(element, self._below)
        elif not shapes.is_hidden(element):
            return _CHARACTERS.get(name) or self._below(element) + _END * (name == "tc")
        return ""

    def _run(self, run: Any) -> str:
        properties = self._formatting.properties(run, self._paragraph)
        n_cited, was_code = len(self._cited), any(self._in_field_code)
        n_floating, text = len(self._floating), self._below(run)
        if was_code and any(self._in_field_code):
            return ""
        if self._formatting.is_hidden(run, properties):
            self.n_hidden += sum(character > " " for character in text)
            del self._cited[n_cited:]
            if is_on(properties.get("vanish")):
                del self._floating[n_floating:]
            return ""
        fonts = properties.get("rFonts")
        font = fonts is not None and symbol_font(fonts.get(W + "ascii", ""))
        if font and find(run, "t") is not None:
            text = "".join(c if c.isspace() else symbol(font, c) for c in text)
        place = properties.get("vertAlign")
        is_raised = place is not None and place.get(W + "val") == "superscript"
        return _POWER * is_raised + text

    def _read_paragraph(self, paragraph: Any) -> str:
        outer = self._paragraph, self._floating
        self._paragraph, self._floating = paragraph, []
        text, floating = self._below(paragraph), self._floating
        self._paragraph, self._floating = outer
        text = text and self._formatting.box_bullet(paragraph) + text
        frame = find(paragraph, "pPr/framePr")
        is_drop_cap = frame is not None and frame.get(W + "dropCap") in ("drop", "margin")
        if not floating and (is_drop_cap or find(paragraph, "pPr/rPr/del") is not None):
            return text  # the next paragraph goes on from it
        return _END.join([text, *floating, ""])

    def _table(self, table: Any) -> str:
        """Each cell is a part, but a row with a tick box in a cell of its own is one."""
        rows: list[str] = []
        headings: list[str] = []
        for row in table:
            cells = [self._text(cell).strip(_END + " ") for cell in self._cells(row)]
            boxes = [at for at, cell in enumerate(cells) if cell in BOXES]
            if not boxes:
                headings = cells if sum(map(bool, cells)) > 1 else headings
            elif len(headings) == len(cells) and len(boxes) == len(cells[boxes[0] :]) > 1:
                for at in boxes:  # a grid, whose labels head its columns
                    cells[at] += " " + headings[at]
            text = _END.join(filter(None, cells))
            rows.append(text.replace(_END, " ") if boxes else text)
        return _END.join(["", *rows, ""])

    def _cells(self, row: Any) -> list[Any]:
        if row.tag != W + "tr" or is_on(find(row, _MARKS_OF_UNREAD["tr"])):
            return [row]
        return [cell for cell in row if not local_name(cell).endswith(("Pr", "PrEx"))]

    def _field(self, mark: Any) -> str:
        """A legacy form's tick boxes and drop-downs have no text, only settings."""
        kind = mark.get(W + "fldCharType")
        del self._in_field_code[len(self._in_field_code) - (kind != "begin") :]
        self._in_field_code += [] if kind == "end" else [kind == "begin"]
        if (box := find(mark, "ffData/checkBox")) is not None:
            state = find(box, "checked")
            return TICKED if is_on(find(box, "default") if state is None else state) else UNTICKED
        if (menu := find(mark, "ffData/ddList")) is not None:
            at = int(value(menu, "result") or value(menu, "default") or 0)
            return "".join(e.get(W + "val") for e in menu.findall(W + "listEntry")[at : at + 1])
        return ""

    def _shape(self, element: Any) -> str:
        """The text of a text box, of WordArt, or of SmartArt or a chart in a part of its own."""
        if not (link := element.get(R + "dm") or element.get(R + "id")):
            return str(element.get("string") or self._below(element))
        labels = self._package.xml(self.links[link]).iter(A + "p", "{*}strCache")
        return _END.join(dict.fromkeys(map(shapes.label, labels)))
