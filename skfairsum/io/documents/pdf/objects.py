"""What is drawn on a page, as arrays. Boxes are left, bottom, right, top, in points."""

import ctypes
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import repeat
from typing import Any

import numpy as np
from pypdfium2 import PdfMatrix, raw

from skfairsum._core.limits import MAX_PAGE_OBJECTS
from skfairsum.io.documents.faults import check_limit


def objects_of(page: Any) -> list[np.ndarray]:
    """The address, kind and box of each object on the page, and then of those inside its forms.

    The fourth array says which are the page's last object, or inside that.
    """
    found: list[tuple[np.ndarray, ...]] = []
    n_objects = 0

    def add(parent: Any, count: Any, get: Any, matrix: Any, is_in_last: bool) -> None:
        nonlocal n_objects
        places, is_form = np.arange(count(parent)), bool(found)
        check_limit(n_objects := n_objects + len(places), MAX_PAGE_OBJECTS, "drawn objects")
        addresses = each(get, address_of(parent), places)
        kinds = each(raw.FPDFPageObj_GetType, addresses)
        boxes = each(raw.FPDFPageObj_GetBounds, addresses)
        if is_form:
            boxes = np.reshape([matrix.on_rect(*box) for box in boxes.tolist()], (-1, 4))
        is_last = is_in_last & (is_form | (places == len(places) - 1))
        found.append((addresses, kinds, boxes, is_last))
        for at in np.flatnonzero(kinds == raw.FPDF_PAGEOBJ_FORM):
            form = ctypes.cast(int(addresses[at]), raw.FPDF_PAGEOBJECT)
            own = PdfMatrix(*each(raw.FPDFPageObj_GetMatrix, addresses[[at]])[0]).multiply(matrix)
            add(form, raw.FPDFFormObj_CountObjects, raw.FPDFFormObj_GetObject, own, is_last[at])

    add(page.raw, raw.FPDFPage_CountObjects, raw.FPDFPage_GetObject, PdfMatrix(), True)
    return [np.concatenate(arrays) for arrays in zip(*found, strict=True)]


def read_marks(runs: np.ndarray) -> np.ndarray:
    """The runs of text that the PDF's own tags mark as a header, a footer or a watermark.

    Also takes from each run the wording that PDFium would give in place of what is drawn.
    """
    n_marks = each(raw.FPDFPageObj_CountMarks, runs)
    owners = np.repeat(runs, n_marks)
    depths = np.arange(len(owners)) - np.repeat(n_marks.cumsum() - n_marks, n_marks)
    marks = each(raw.FPDFPageObj_GetMark, owners, depths)
    distinct = dict(zip(marks.tolist(), owners.tolist(), strict=True))
    return owners[np.isin(marks, [mark for mark, run in distinct.items() if _read_mark(run, mark)])]


def _read_mark(run: int, address: int) -> bool:
    mark = ctypes.cast(address, raw.FPDF_PAGEOBJECTMARK)
    text, size = (ctypes.c_ushort * 1000)(), ctypes.c_ulong()
    has_wording = raw.FPDFPageObjMark_GetParamStringValue(mark, b"ActualText", text, 2000, size)
    # A few letters spell a ligature. More may be words that the page does not show.
    if has_wording and (size.value > 2000 or len(re.findall(rb"\w\0", bytes(text))) > 3):
        raw.FPDFPageObjMark_RemoveParam(ctypes.cast(run, raw.FPDF_PAGEOBJECT), mark, b"ActualText")
    # Other artifacts, which lack these keys, may hold a footnote or a table's headings.
    if not any(raw.FPDFPageObjMark_GetParamValueType(mark, k) for k in (b"Subtype", b"Attached")):
        return False
    raw.FPDFPageObjMark_GetName(mark, text, 2000, size)
    return bytes(text).startswith("Artifact\0".encode("utf-16-le"))


def annotations_of(page: Any) -> Iterator[Any]:
    for at in range(raw.FPDFPage_GetAnnotCount(page)):
        yield (annotation := raw.FPDFPage_GetAnnot(page, at))
        raw.FPDFPage_CloseAnnot(annotation)


def entry(annotation: Any, key: str) -> str:
    return string(raw.FPDFAnnot_GetStringValue, annotation, key.encode())


def draw_bare_shapes(page: Any, render: Callable[[], object]) -> None:
    """Give an appearance to the line and polygon annotations that store none, as viewers do.

    PDFium makes one up only for simpler shapes, as it renders. So each passes for a square, which
    gets the right colours, width and opacity, and then the square's path is replaced.
    """
    paths = {}
    for at, annotation in enumerate(annotations_of(page)):
        points = (raw.FS_POINTF * max(raw.FPDFAnnot_GetVertices(annotation, None, 0), 2))()
        has_vertices = raw.FPDFAnnot_GetVertices(annotation, points, len(points))
        is_shape = has_vertices or raw.FPDFAnnot_GetLine(annotation, *points[:2])
        if is_shape and not raw.FPDFAnnot_HasKey(annotation, b"AP"):
            start, *rest = (f"{point.x:f} {point.y:f}" for point in points)
            end = r"h \1" if entry(annotation, "Subtype") == "Polygon" else "S"
            paths[at] = " ".join([f"{start} m", *(f"{point} l" for point in rest), end])
            raw.FPDFAnnot_SetStringValue(annotation, b"Subtype", _wide("Square"))
    if paths:
        render()
        for at, annotation in enumerate(annotations_of(page)):
            if at in paths:
                square = string(raw.FPDFAnnot_GetAP, annotation, 0)
                shape = re.sub(r"(?:\S+ ){4}re (\S+)", paths[at], square)
                raw.FPDFAnnot_SetAP(annotation, 0, _wide(shape))


def _wide(text: str) -> Any:
    return (ctypes.c_ushort * (len(text) + 1))(*map(ord, text))


def each(function: Any, *inputs: int | np.ndarray) -> np.ndarray:
    """Call one of PDFium's functions for each element of the arrays among `inputs`.

    Gives the results, or a row for each call if the function has further, output arguments.
    Pointers are plain addresses. That is several times faster than calls with ctypes objects.
    """
    n_calls = max(len(given) for given in inputs if isinstance(given, np.ndarray))
    arguments: list[Iterable[int]] = [
        given.tolist() if isinstance(given, np.ndarray) else repeat(given) for given in inputs
    ]
    if not (outputs := function.argtypes[len(inputs) :]):
        return np.fromiter(map(_with_addresses(function), *arguments), np.int64, n_calls)
    kind = outputs[0]._type_
    number = np.dtype(kind._fields_[0][1] if hasattr(kind, "_fields_") else kind)
    size = ctypes.sizeof(kind)
    rows = np.zeros((n_calls, len(outputs) * size // number.itemsize), number)
    first, step = rows.ctypes.data, len(outputs) * size
    arguments += (range(first + at, first + rows.nbytes, step) for at in range(0, step, size))
    deque(map(_with_addresses(function), *arguments), 0)
    return rows.astype(float)


def _with_addresses(function: Any) -> Any:
    return _prototype(function.restype, *function.argtypes)(address_of(function))


@cache
def _prototype(*kinds: Any) -> Any:
    # Unlike CFUNCTYPE it keeps the interpreter's lock, which costs more to free than the call does.
    return ctypes.PYFUNCTYPE(*(ctypes.c_size_t if hasattr(k, "contents") else k for k in kinds))


def address_of(pointer: Any) -> int:
    return ctypes.cast(pointer, ctypes.c_void_p).value or 0


def string(function: Any, *inputs: Any) -> str:
    """The result of a function that fills a buffer with UTF-16."""
    size = function(*inputs, None, 0)
    function(*inputs, buffer := (ctypes.c_ushort * (size // 2 + 1))(), size)
    return bytes(buffer).decode("utf-16-le", "replace").rstrip("\0")
