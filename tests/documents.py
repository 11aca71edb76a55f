"""Small Word and PDF files, made to order."""

import zlib

import docx
import matplotlib
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from PIL import Image, ImageDraw, ImageFont

_SPACES = nsdecls("w", "a", "r", "m", "wp") + (
    ' xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
)
PICTURE = "q 612 0 0 792 0 0 cm /Picture Do Q"


def write_word(path, *blocks, document=None):
    """Each block is a paragraph's text, or else the body's XML."""
    document = document or docx.Document()
    for block in blocks:
        if block.startswith("<w:"):
            for element in parse_xml(f"<w:body {_SPACES}>{block}</w:body>"):
                document.element.body.sectPr.addprevious(element)
        else:
            document.add_paragraph(block)
    path.parent.mkdir(parents=True, exist_ok=True)
    document.save(path)
    return path


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def line(text, y, x=72, size=11):
    """Drawn `y` points below the top of a Letter page."""
    return f"BT /Font {size} Tf {x} {792 - y} Td <{text.encode('cp1252').hex()}> Tj ET\n"


def lines(text, y=100, x=72, step=14):
    """An empty line leaves a gap."""
    return "".join(line(row, y + at * step, x) for at, row in enumerate(text.split("\n")) if row)


def scan(text, top=200):
    """A grey picture of a Letter page with that text."""
    picture = Image.new("L", (1224, 1584), 245)
    font = ImageFont.truetype(f"{matplotlib.get_data_path()}/fonts/ttf/DejaVuSans.ttf", 20)
    for at, row in enumerate(text.split("\n")):
        ImageDraw.Draw(picture).text((144, 2 * (top + 14 * at)), row, 20, font, "ls")
    return picture


def write_pdf(
    path, *pages, page_keys="", trailer_keys="", catalog_keys="", picture=None, extras=()
):
    """Each page is its drawing commands. `extras` are objects, which follow the pages'."""
    picture = picture or Image.new("L", (1, 1), 128)

    def stream(keys, data):
        return f"<< {keys} /Length {len(data)} >>\nstream\n".encode() + data + b"\nendstream"

    kids = " ".join(f"{5 + 2 * at} 0 R" for at in range(len(pages)))
    image = f"/Subtype /Image /Width {picture.width} /Height {picture.height} /BitsPerComponent 8"
    objects = [
        f"<< /Type /Catalog /Pages 2 0 R {catalog_keys} >>".encode(),
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>".encode(),
        b"<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>",
        stream(f"{image} /ColorSpace /DeviceGray", picture.tobytes()),
    ]
    resources = (
        "/Resources << /Font << /Font 3 0 R /Extra 7 0 R >> /XObject << /Picture 4 0 R >> "
        "/ExtGState << /Clear << /ca 0 >> >> /Properties << /Layer 7 0 R >> >>"
    )
    for page in pages:
        keys = f"/MediaBox [0 0 612 792] {resources} /Contents {len(objects) + 2} 0 R {page_keys}"
        objects.append(f"<< /Type /Page /Parent 2 0 R {keys} >>".encode())
        objects.append(stream("/Filter /FlateDecode", zlib.compress(page.encode())))
    objects += [extra.encode() for extra in extras]
    content, table = b"%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, body in enumerate(objects, start=1):
        table += f"{len(content):010} 00000 n \n"
        content += f"{number} 0 obj\n".encode() + body + b"\nendobj\n"
    table += f"trailer\n<< /Size {len(objects) + 1} /Root 1 0 R {trailer_keys} >>\n"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content + f"{table}startxref\n{len(content)}\n%%EOF\n".encode())
    return path
