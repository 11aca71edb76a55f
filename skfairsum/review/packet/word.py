"""Write a packet as a Word document."""

from __future__ import annotations

import io
from copy import deepcopy
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import docx
from docx.enum.section import WD_HEADER_FOOTER
from docx.enum.style import WD_STYLE_TYPE
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.parts.hdrftr import FooterPart
from docx.shared import Inches, Pt, RGBColor
from docx.text.paragraph import Paragraph

from skfairsum.review.packet.layout import Packet

# Each style's font, size, colour, and space after a paragraph in points.
_STYLES = {
    "Normal": ("Georgia", 10.5, "111111", 8),
    "Title": ("Arial", 20, "1F3552", 8),
    "Heading 1": ("Arial", 13, "1F3552", 5),
    "List Bullet": ("Georgia", 10, "111111", 2),
    "Caption": ("Arial", 10, "111111", 4),
    "Footer": ("Arial", 9, "555555", 0),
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
    last = add(packet.opening)
    for heading, points in packet.first_page.items():
        add(heading, "Heading1")
        for point in points:
            last = add(point, "ListBullet")
    for number, page in enumerate(packet.pages, 1):
        # Word holds a section's footer in its last paragraph, and the last one's in the body.
        last._p.set_sectPr(deepcopy(section))
        _set_footer(document, section, page.heading, number)
        add(page.heading, "Heading1")
        for label, value in page.details:
            add(f"{label}: ", "Caption").add_run(value).bold = False
        for text, citation, has_rule in page.paragraphs:
            last = add(text)
            if citation:
                last.add_run(f" ({citation})")._r.style = "Citation"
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
    for name, (font, size, colour, space) in _STYLES.items():
        style = document.styles[name]
        style.element.get_or_add_rPr()._remove_rFonts()  # the theme's font would win
        style.font.name, style.font.size = font, Pt(size)
        style.font.color.rgb = RGBColor.from_string(colour)
        style.paragraph_format.space_after, style.paragraph_format.line_spacing = Pt(space), 1.1
    document.styles["Heading 1"].paragraph_format.space_before = Pt(10)
    citation = document.styles.add_style("Citation", WD_STYLE_TYPE.CHARACTER).font
    citation.name, citation.size, citation.color.rgb = "Arial", Pt(9), RGBColor(85, 85, 85)
    section = document.sections[0]  # Letter, with margins that keep the text on A4 too
    section.left_margin = section.right_margin = Inches(1.125)
    section.top_margin = section.bottom_margin = Inches(0.85)
    return document


def _set_footer(document: Any, section: Any, heading: str, number: int) -> None:
    """A footer for each subject, since LibreOffice cannot fill one in from the heading."""
    name, content = PackURI(f"/word/footer{number}.xml"), _element("w:ftr")
    part = FooterPart(name, CONTENT_TYPE.WML_FOOTER, content, document.part.package)
    line = Paragraph(content.add_p(), part)
    line._p.style, line.text = "Footer", f"{heading}\t\tPage "
    line._p.append(_element("w:fldSimple", _element("w:r"), instr="PAGE"))
    document.part.rels.add_relationship(RELATIONSHIP_TYPE.FOOTER, part, f"footer{number}")
    section.remove_all("w:footerReference")
    section.add_footerReference(WD_HEADER_FOOTER.PRIMARY, f"footer{number}")


def _element(tag: str, *children: Any, **attributes: str) -> Any:
    element = OxmlElement(tag, {qn(f"w:{name}"): value for name, value in attributes.items()})
    element.extend(children)
    return element
