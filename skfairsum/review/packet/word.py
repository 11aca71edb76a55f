"""Write a packet as a Word document."""

import io
from copy import deepcopy
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import docx
from docx.enum.section import WD_HEADER_FOOTER
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.parts.hdrftr import FooterPart
from docx.shared import Inches, Pt, RGBColor
from docx.text.paragraph import Paragraph

from skfairsum.review.packet.front import Packet
from skfairsum.review.packet.sections import SERIOUS

_WIDTH, _LINE_LENGTH = Inches(6.25), 70  # of the text, and in capitals of the list of sections
# Each style's font, size and colour and, for a paragraph's, the space after it in points.
_STYLES = {
    "Normal": ("Georgia", 10.5, "111111", 8),
    "Title": ("Arial", 20, "1F3552", 8),
    "Heading 1": ("Arial", 12, "1F3552", 4),
    "List Bullet": ("Georgia", 9.5, "111111", 2),
    "Contents": ("Arial", 8.5, "1F3552", 0),
    "Caption": ("Arial", 10, "111111", 6),
    "Footer": ("Arial", 9, "555555", 0),
    "Citation": ("Arial", 9, "555555", None),
    "Serious": ("Arial", None, "9C2A00", None),
}


def write_word(packet: Packet, path: Path) -> None:
    document = _blank(packet.title)
    # `add_paragraph`, and looking a style up by name, take longer the more there is already.
    end = document.add_paragraph()

    def add(text: str, style_id: str | None = None) -> Any:
        paragraph = end.insert_paragraph_before(text)
        paragraph._p.style = style_id
        return paragraph

    section = document.sections[0]._sectPr
    add(packet.title, "Title")
    last = add(packet.opening())
    for heading, points in packet.front():
        add(heading, "Heading1")
        if points is None:
            add(packet.order())
            _list_sections(last := add("", "Contents"), packet)
        for point in points or []:
            last = add(point, "ListBullet")
    for number, page in enumerate(packet.sections, 1):
        # Word holds a section's footer in its last paragraph, and the last one's in the body.
        last._p.set_sectPr(deepcopy(section))
        _set_footer(document, section, page.heading, number)
        add(page.heading, "Heading1")._p.extend(
            [
                _element("w:bookmarkStart", id=str(number), name=f"section{number}"),
                _element("w:bookmarkEnd", id=str(number)),
            ]
        )
        for label, value in page.lines():
            add(f"{label}: ", "Caption").add_run(value).bold = False
        if page.serious_note:
            _run(add("", "Caption"), page.serious_note, "Serious")
        for (text, citation, _, serious), has_rule in page.paragraphs:
            _run(last := add(""), f"{SERIOUS} " if serious else "", "Serious")
            last.add_run(text)
            _run(last, citation and f" ({citation})", "Citation")
            if has_rule:
                rule = _element("w:top", val="single", sz="4", space="8", color="BBBBBB")
                last._p.get_or_add_pPr().append(_element("w:pBdr", rule))
        if not page.paragraphs:
            (last := add("")).add_run(packet.nothing_kept).italic = True
    document.element.body.remove(end._p)
    document.save(saved := io.BytesIO())
    with ZipFile(saved) as dated, ZipFile(path, "w") as undated:  # so that the bytes repeat
        for name in dated.namelist():
            undated.writestr(ZipInfo(name), dated.read(name), ZIP_DEFLATED)


def _run(paragraph: Any, text: str, style_id: str | None) -> None:
    if text:
        paragraph.add_run(text)._r.style = style_id


def _list_sections(paragraph: Any, packet: Packet) -> None:
    """Links in one paragraph, which tabs set in columns."""
    longest = max((len(page.heading) for page in packet.sections), default=0)
    n_columns = max(_LINE_LENGTH // (max(longest, 6) + 2), 1)
    for column in range(1, n_columns):
        paragraph.paragraph_format.tab_stops.add_tab_stop(_WIDTH * column // n_columns)
    for number, page in enumerate(packet.sections, 1):
        mark, style_id = (SERIOUS, "Serious") if page.serious_note else ("", None)
        _run(paragraph, page.heading + mark, style_id)
        paragraph._p.append(_element("w:hyperlink", paragraph._p[-1], anchor=f"section{number}"))
        paragraph.add_run("\t" if number % n_columns else "\n" * (number < len(packet.sections)))


def _blank(title: str) -> Any:
    """python-docx's own template, in our styles and with no author, date or thumbnail."""
    document = docx.Document()
    package, properties = document.part.package, document.core_properties
    for key, link in list(package.rels.items()):
        if link.reltype == RELATIONSHIP_TYPE.THUMBNAIL:
            del package.rels[key]
    properties._element.clear()
    properties.title = title
    settings = document.settings.element
    settings[:] = [_element("w:removePersonalInformation")]  # for when someone saves it again
    uri = "http://schemas.microsoft.com/office/word"
    mode = _element("w:compatSetting", name="compatibilityMode", uri=uri, val="15")
    settings.append(_element("w:compat", mode))
    styles = document.styles
    for name, (font, size, colour, space) in _STYLES.items():
        kind = WD_STYLE_TYPE.CHARACTER if space is None else WD_STYLE_TYPE.PARAGRAPH
        style = styles[name] if name in styles else styles.add_style(name, kind)
        style.element.get_or_add_rPr()._remove_rFonts()  # the theme's font would win
        style.font.name, style.font.size = font, size and Pt(size)
        style.font.color.rgb = RGBColor.from_string(colour)
        if space is not None:
            style.paragraph_format.space_after = Pt(space)
            style.paragraph_format.line_spacing = 1.1
    styles["Heading 1"].paragraph_format.space_before = Pt(10)
    styles["Footer"].paragraph_format.alignment = WD_ALIGN_PARAGRAPH.RIGHT
    styles["Serious"].font.bold = True
    section = document.sections[0]  # Letter, with margins that keep the text on A4 too
    section.left_margin = section.right_margin = Inches(1.125)
    section.top_margin = section.bottom_margin = Inches(0.85)
    return document


def _set_footer(document: Any, section: Any, heading: str, number: int) -> None:
    """A footer for each subject, since LibreOffice cannot fill one in from the heading."""
    name, content = PackURI(f"/word/footer{number}.xml"), _element("w:ftr")
    part = FooterPart(name, CONTENT_TYPE.WML_FOOTER, content, document.part.package)
    line = Paragraph(content.add_p(), part)
    line._p.style, line.text = "Footer", f"{heading}  ·  Page "
    line._p.append(_element("w:fldSimple", line.add_run("1")._r, instr=" PAGE "))
    document.part.rels.add_relationship(RELATIONSHIP_TYPE.FOOTER, part, f"footer{number}")
    section.remove_all("w:footerReference")
    section.add_footerReference(WD_HEADER_FOOTER.PRIMARY, f"footer{number}")


def _element(tag: str, *children: Any, **attributes: str) -> Any:
    element = OxmlElement(tag, {qn(f"w:{name}"): value for name, value in attributes.items()})
    element.extend(children)
    return element
