"""The names in a Word document's XML, and the settings that its elements hold."""

from typing import Any

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
A = "{http://schemas.openxmlformats.org/drawingml/2006/main}"
R = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}"
END = "\0"  # of a paragraph in the text that is read, since XML cannot hold it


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
