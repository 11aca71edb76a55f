"""A Word document's paragraphs, as they read once its tracked changes are accepted."""

import posixpath
import re
import zlib
from collections import Counter
from io import BytesIO
from itertools import chain
from typing import Any
from urllib.parse import unquote
from zipfile import BadZipFile, ZipFile

from docx.oxml import parse_xml

from skfairsum._core.limits import MAX_DOCUMENT_BYTES, MAX_DOCUMENT_MARKUP_BYTES
from skfairsum.io.documents import symbols
from skfairsum.io.documents.faults import check_limit, damaged, encrypted
from skfairsum.io.documents.symbols import TICKED, UNTICKED
from skfairsum.io.documents.word import equations, shapes
from skfairsum.io.documents.word.cells import table_parts
from skfairsum.io.documents.word.formatting import Formatting
from skfairsum.io.documents.word.markup import END, A, R, W, find, is_on, local_name, value
from skfairsum.io.documents.word.numbering import Numbering, numeral

_LABEL = "\x02"  # around an item's number
_UNREAD = {"del", "moveFrom", "rt"}
_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_NOTES = {"footnoteReference": "footnote", "endnoteReference": "endnote"}
# Where a child says that the whole element is deleted, or is only a form's prompt.
_MARKS_OF_UNREAD = {"tr": "trPr/del", "tc": "tcPr/cellDel", "sdt": "sdtPr/showingPlcHdr"}
_STRICT = re.compile(rb"purl\.oclc\.org/ooxml/(\w+)/")
_FAULTS = (BadZipFile, EOFError, zlib.error, LookupError, SyntaxError, RuntimeError, ValueError)


def read_word(content: bytes) -> tuple[list[str], int]:
    """Its paragraphs with its footnotes last, and how many characters are hidden."""
    if content.startswith(b"\xd0\xcf\x11\xe0") and "Encrypt".encode("utf-16-le") in content:
        raise encrypted()
    try:
        archive = ZipFile(BytesIO(content))
        members = archive.infolist()
        if any(member.flag_bits & 1 for member in members):
            raise encrypted()
        check_limit(sum(m.file_size for m in members), MAX_DOCUMENT_BYTES, "bytes when unpacked")
        markup = sum(member.file_size for member in members if "/media/" not in member.filename)
        check_limit(markup, MAX_DOCUMENT_MARKUP_BYTES, "bytes unpacked, pictures aside")
        reader = _Reader(archive)
        parts = reader.parts()
        shapes.check(reader.body, archive, reader.links, sum(map(len, parts)))
    except (*_FAULTS, AttributeError, TypeError) as error:
        raise damaged(".docx") from error
    return parts, reader.n_hidden


def _read_xml(archive: ZipFile, part: str) -> Any:
    """A part, with the usual names even in a Strict file."""
    return parse_xml(_STRICT.sub(rb"schemas.openxmlformats.org/\1/2006/", archive.read(part)))


def _read_links(archive: ZipFile, part: str) -> dict[str, str]:
    """The parts that this one refers to and that exist, both by their id and by their kind."""
    folder, name = posixpath.split(part)
    listed, parts = posixpath.join(folder, "_rels", f"{name}.rels"), {*archive.namelist()}
    links = {}
    for link in _read_xml(archive, listed) if listed in parts else ():
        target = posixpath.normpath(posixpath.join(folder, unquote(link.get("Target", ""))))
        if (target := target.lstrip("/")) in parts:
            links[link.get("Id")] = links[posixpath.basename(link.get("Type"))] = target
    return links


class _Reader:
    """python-docx's own text leaves out insertions, forms and text boxes, and has hidden text."""

    def __init__(self, archive: ZipFile) -> None:
        main = _read_links(archive, "")["officeDocument"]
        self._archive, self.links = archive, _read_links(archive, main)
        document = _read_xml(archive, main)
        (self.body,) = document.findall(W + "body")
        styles, numbering, self._settings, *notes = (
            _read_xml(archive, self.links[kind])
            if kind in self.links
            else document.makeelement("_")
            for kind in ("styles", "numbering", "settings", "footnotes", "endnotes")
        )
        self._formatting, self._numbering = Formatting(document, styles), Numbering(numbering)
        self._notes = {(local_name(own), own.get(W + "id")): own for own in chain(*notes)}
        self._n_notes: Counter[str] = Counter()
        self._cited: list[tuple[str, Any]] = []  # each note after its number
        self._floating: list[str] = []  # text boxes and diagrams, which follow their paragraph
        self._in_field_code: list[bool] = []  # for each field that is open
        self._paragraph: Any = None
        self.n_hidden = 0

    def parts(self) -> list[str]:
        text = self._below(self.body)
        for number, note in self._cited:
            text += f"{END}{number} {self._below(note).lstrip()}"
        text = re.sub(rf"(?<=[\w)]){equations.GAP}+(?=[\w(])", " ", text)
        text = re.sub("(?<=[⁰¹²³⁴-⁹])(?=[₀-₉])", "/", text.replace(equations.GAP, ""))
        paragraphs = (_number_first(part).split("\n") for part in text.split(END))
        texts = ("\n".join(filter(None, map(str.strip, lines))) for lines in paragraphs)
        return [text for text in texts if text]

    def _below(self, parent: Any) -> str:
        is_choice = local_name(parent) == "AlternateContent"
        return "".join(map(self._text, parent[:1] if is_choice else parent))

    def _text(self, element: Any) -> str:
        name = local_name(element)
        if _is_unread(element):
            return ""
        if name == "t":
            text = (element.text or "").replace("\n", " ").replace("\xad", "")
            return str(text.translate(symbols.PLAIN_BOXES))
        if name == "sym":
            font = symbols.symbol_font(element.get(W + "font", "")) or ""
            character = chr(int(element.get(W + "char"), 16))
            return symbols.symbol(font, character) if font or character >= "\uf000" else character
        if name == "r":
            return self._run(element)
        if name == "p":
            return self._read_paragraph(element)
        if name == "tbl":
            return END.join(["", *table_parts([*map(self._cells, element)]), ""])
        if name == "fldChar":
            return self._field(element)
        if name in _NOTES:
            return self._cite(_NOTES[name], element)
        if name in ("txbxContent", "relIds", "chart", "textpath"):
            self._floating.append(self._shape(element))
        elif name in equations.STRUCTURES and element.tag.startswith(equations.M):
            return equations.linear(element, self._below)
        elif not shapes.is_hidden(element):
            return _CHARACTERS.get(name) or self._below(element) + END * (name == "tc")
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
        font = fonts is not None and symbols.symbol_font(fonts.get(W + "ascii", ""))
        if font and find(run, "t") is not None:
            text = "".join(c if c.isspace() else symbols.symbol(font, c) for c in text)
        if len(self._cited) > n_cited:
            return text
        given = {name: setting.get(W + "val", "") for name, setting in properties.items()}
        shift = given.get("position", "")
        if given.get("vertAlign") == "superscript" or (shift.isdigit() and int(shift) > 4):
            return re.sub(symbols.POWER, lambda power: power[0].translate(symbols.RAISED), text)
        return text.translate(symbols.LOWERED) if given.get("vertAlign") == "subscript" else text

    def _cite(self, kind: str, reference: Any) -> str:
        """A note's number in brackets, which keep it apart from the word or the number before."""
        if (note := self._notes.pop((kind, reference.get(W + "id")), None)) is None:
            return ""
        number = ""
        if reference.get(W + "customMarkFollows") not in ("1", "true", "on"):
            style, start = (
                value(self.body, f"sectPr/{kind}Pr/{key}")
                or value(self._settings, f"{kind}Pr/{key}")
                for key in ("numFmt", "numStart")
            )
            usual = "lowerRoman" if kind == "endnote" else None
            number = f"[{numeral(int(start or 1) + self._n_notes[kind], style or usual)}]"
            self._n_notes[kind] += 1
        self._cited.append((number, note))
        return number

    def _read_paragraph(self, paragraph: Any) -> str:
        outer, n_hidden = (self._paragraph, self._floating), self.n_hidden
        self._paragraph, self._floating = paragraph, []
        text, floating = self._below(paragraph), self._floating
        self._paragraph, self._floating = outer
        frame = find(paragraph, "pPr/framePr")
        is_drop_cap = frame is not None and frame.get(W + "dropCap") in ("drop", "margin")
        if not floating and (is_drop_cap or find(paragraph, "pPr/rPr/del") is not None):
            return text  # the next paragraph goes on from it
        label = self._numbering.label([paragraph, *self._formatting.styles_of(paragraph)])
        # A number may have a cell of its own, but that of a struck item goes with the item.
        if label and (text or self.n_hidden == n_hidden):
            text = f"{_LABEL}{label} {_LABEL}{text.lstrip()}"
        return END.join([text, *floating, ""])

    def _cells(self, row: Any) -> list[str]:
        is_row = row.tag == W + "tr" and not _is_unread(row)
        cells = (c for c in row if not local_name(c).endswith(("Pr", "PrEx"))) if is_row else [row]
        return [self._text(cell).strip(END + " ") for cell in cells]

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
        labels = _read_xml(self._archive, self.links[link]).iter(A + "p", "{*}strCache")
        return END.join(dict.fromkeys(map(shapes.label, labels)))


def _is_unread(element: Any) -> bool:
    name = local_name(element)
    merge = find(element, "tcPr/vMerge") if name == "tc" else None
    is_covered = merge is not None and merge.get(W + "val") != "restart"  # by the cell above
    if name in _UNREAD or name.endswith("Pr") or is_covered:
        return True
    return name in _MARKS_OF_UNREAD and is_on(find(element, _MARKS_OF_UNREAD[name]))


def _number_first(paragraph: str) -> str:
    """Its number goes before a drop cap, or the text of a paragraph that was merged into it."""
    before, *rest = paragraph.split(_LABEL)
    return "".join([*rest[:1], before, *rest[1:]])
