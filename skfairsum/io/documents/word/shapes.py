"""The pictures, shapes and embedded objects in a Word document, which may hold or cover text."""

import re
import warnings
from io import BytesIO
from typing import Any
from zipfile import ZipFile

import numpy as np
from PIL import Image

from skfairsum._core.limits import MAX_PAGE_PIXELS
from skfairsum.io.documents import pictures
from skfairsum.io.documents.faults import UnreadableError, check_limit, scanned, too_large
from skfairsum.io.documents.word.markup import A, R, W, local_name

_PAGE = 595 * 842  # square points
_POINTS = {"": 1 / 12_700, "pt": 1, "in": 72, "cm": 28.35, "mm": 2.835, "px": 0.75}
_BLACK_OR_WHITE = re.compile(r"(?i)#?(?:0{6}|f{6}|black|white|(?:tx|bg|dk|lt)1|window)")


def is_hidden(element: Any) -> bool:
    if local_name(element) in ("anchor", "inline"):
        return any(own.get("hidden") in ("1", "true") for own in element.iterchildren("{*}docPr"))
    return "visibility:hidden" in element.get("style", "")


def label(element: Any) -> str:
    """A paragraph in a diagram, or the names of a chart's series or categories."""
    if element.tag != A + "p":
        return ", ".join(name.text or "" for name in element.iter("{*}v"))
    return "".join(own.text or " " for own in element.iter(A + "t", A + "br"))


def check(body: Any, archive: ZipFile, links: dict[str, str], n_typed: int) -> None:
    """Raise if a person would see other text than the paragraphs hold."""
    if next(body.iter(W + "altChunk"), None) is not None:
        raise UnreadableError("has text in an embedded file", "Open it in Word and save it again.")
    embedded = (own.get("DrawAspect") != "Icon" for own in body.iter("{*}OLEObject", W + "control"))
    codes = "".join(code.text or "" for code in body.iter(W + "instrText"))
    has_old_equation = re.search(r"(?i)\b(?:EQ +|SYMBOL +\d+ +)\\", codes)
    covers = map(_may_cover_text, body.iter("{*}anchor", "{*}rect"))
    if any(embedded) or has_old_equation or any(covers):
        fault = "has an embedded object, an old equation or a box drawn over its page"
        mend = "Save it as a PDF, and use that."
        raise UnreadableError(f"{fault}, which only Word shows rightly", mend)
    for picture in body.iter(A + "blip", "{*}imagedata"):
        width, height = _size(picture)
        share = width * height / _PAGE
        may_be_letterhead = next(picture.iterancestors("{*}anchor"), None) is not None
        if pictures.stands_alone(0 if may_be_letterhead else share, n_typed):
            raise scanned()
        part = links.get(picture.get(R + "embed") or picture.get(R + "id"))
        if part and share > pictures.SMALL:
            grey = _grey(archive.read(part), width, height)
            if pictures.may_be_scan(grey, share, n_typed):
                raise scanned()


def _size(element: Any) -> tuple[float, float]:
    """In points, of the drawing or the legacy shape that it is part of."""
    for outer in (element, *element.iterancestors()):
        extent, style = outer.find("{*}extent"), outer.get("style", "")
        if extent is not None:
            style = f"width:{extent.get('cx')};height:{extent.get('cy')}"
        sides = dict(re.findall(r"(?<![\w-])(width|height):(\d+\.?\d*(?:pt|in|cm|mm|px)?)", style))
        if len(sides) == 2:
            return _points(sides["width"]), _points(sides["height"])
    return 0, 0


def _points(length: str) -> float:
    number = length.rstrip("ptincmx")
    return float(number) * _POINTS[length[len(number) :]]


def _may_cover_text(shape: Any) -> bool:
    """A filled box in front of the text. Only a layout could tell what is under it.

    A coloured one that is fixed to the page, and not to a paragraph, is taken for a letterhead's.
    """
    if local_name(shape) == "rect":
        style = shape.get("style", "")
        is_in_front = "position:absolute" in style and "z-index:-" not in style
        fills = [shape.get("fillcolor", "white")] * (shape.get("filled") not in ("f", "false"))
        follows_text = not re.search("vertical-relative:(?!text|line)", style)
        is_in_front &= not any(local_name(a) == "Fallback" for a in shape.iterancestors())
    else:
        is_behind = shape.get("behindDoc") in ("1", "true")
        is_in_front = not is_behind and shape.find("{*}wrapNone") is not None
        follows_text = any(
            own.get("relativeFrom") in ("paragraph", "line")
            for own in shape.iterfind("{*}positionV")
        )
        figures = (own.getparent() for own in shape.iter("{*}spPr"))
        fills = [fill for figure in figures if (fill := _fill(figure))]
    width, height = _size(shape)
    is_bare = next(shape.iter(W + "t", A + "blip", "{*}imagedata"), None) is None
    is_filled = is_bare and any(follows_text or _BLACK_OR_WHITE.match(fill) for fill in fills)
    return is_in_front and is_filled and height > 5 and width > 22 and not is_hidden(shape)


def _fill(figure: Any) -> str | None:
    """The colour of a shape that is not see-through: its own, or else that of its style."""
    fills = [own for own in figure.find("{*}spPr") if local_name(own).endswith("Fill")]
    fills += [own for own in figure.iterfind(f"{{*}}style/{A}fillRef") if own.get("idx") != "0"]
    if not (fills and len(fills[0])) or fills[0].find(f".//{A}alpha") is not None:
        return None
    return str(fills[0][0].get("val", "several"))


def _grey(content: bytes, width: float, height: float) -> np.ndarray:
    """The picture on white paper, or black all over if its format is unknown."""
    columns, rows = (min(max(round(1.5 * side), 1), 2000) for side in (width, height))
    paper = Image.new("L", (columns, rows), 255)
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(BytesIO(content)) as image:
            check_limit(image.width * image.height, MAX_PAGE_PIXELS, "pixels in a picture")
            image.draft("L", paper.size)
            grey = image.convert("LA").resize(paper.size, Image.Resampling.BOX)
    except Image.DecompressionBombError:
        raise too_large(MAX_PAGE_PIXELS, "pixels in a picture") from None
    except (OSError, ValueError, SyntaxError):
        return np.zeros_like(paper)
    paper.paste(grey.getchannel("L"), mask=grey.getchannel("A"))
    return np.asarray(paper)
