"""The parts inside a .docx file, and the links between them."""

import posixpath
import re
from typing import Any
from urllib.parse import unquote
from zipfile import ZipFile

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
A = "{http://schemas.openxmlformats.org/drawingml/2006/main}"
R = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}"
END = "\0"  # of a paragraph in the text that is read, since XML cannot hold it

_STRICT = re.compile(rb"purl\.oclc\.org/ooxml/(\w+)/")


def read_xml(archive: ZipFile, part: str) -> Any:
    """A part, with the usual names even in a Strict file."""
    from docx.oxml import parse_xml

    return parse_xml(_STRICT.sub(rb"schemas.openxmlformats.org/\1/2006/", archive.read(part)))


def read_links(archive: ZipFile, part: str) -> dict[str, str]:
    """The parts that this one refers to and that exist, both by their id and by their kind."""
    folder, name = posixpath.split(part)
    listed, parts = posixpath.join(folder, "_rels", f"{name}.rels"), {*archive.namelist()}
    links = {}
    for link in read_xml(archive, listed) if listed in parts else ():
        target = posixpath.normpath(posixpath.join(folder, unquote(link.get("Target", ""))))
        if (target := target.lstrip("/")) in parts:
            links[link.get("Id")] = links[posixpath.basename(link.get("Type"))] = target
    return links


def value(element: Any, child: str) -> str | None:
    """The `val` of a child such as "rPr/rStyle"."""
    found = find(element, child)
    return None if found is None else found.get(W + "val")


def find(element: Any, child: str) -> Any:
    return element.find(W + child.replace("/", "/" + W))


def is_on(element: Any) -> bool:
    return element is not None and element.get(W + "val") not in ("0", "false", "off")


def local_name(element: Any) -> str:
    return str(element.tag).rpartition("}")[2]
