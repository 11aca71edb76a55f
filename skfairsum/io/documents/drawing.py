"""What is drawn on a page of a PDF, as arrays. Boxes are left, bottom, right, top, in points."""

from __future__ import annotations

import ctypes
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from itertools import repeat
from typing import Any

import numpy as np
import pypdfium2 as pdfium
from pypdfium2 import raw

from skfairsum._core.limits import MAX_PAGE_OBJECTS


class PageLimitError(Exception):
    """Its message names the limit."""


@dataclass(frozen=True)
class Drawing:
    """The page's objects in the order of drawing, with those inside its forms."""

    addresses: np.ndarray
    kinds: np.ndarray
    boxes: np.ndarray
    outermost: np.ndarray  # the place on the page of each object, or of the form around it

    @classmethod
    def of(cls, page: Any) -> Drawing:
        found: list[tuple[np.ndarray, ...]] = []
        n_objects = 0

        def add(parent: Any, count: Any, get: Any, matrix: Any, place: int | None) -> None:
            nonlocal n_objects
            n_own = count(parent)
            if (n_objects := n_objects + n_own) > MAX_PAGE_OBJECTS:
                raise PageLimitError(f"{MAX_PAGE_OBJECTS:,} drawn objects")
            addresses = each(get, address_of(parent), np.arange(n_own))
            kinds = each(raw.FPDFPageObj_GetType, addresses)
            boxes = each(raw.FPDFPageObj_GetBounds, addresses)
            if place is not None:
                boxes = np.reshape([matrix.on_rect(*box) for box in boxes.tolist()], (-1, 4))
            places = np.arange(n_own) if place is None else np.full(n_own, place)
            found.append((addresses, kinds, boxes, places))
            for at in np.flatnonzero(kinds == raw.FPDF_PAGEOBJ_FORM):
                form = ctypes.cast(int(addresses[at]), raw.FPDF_PAGEOBJECT)
                own = each(raw.FPDFPageObj_GetMatrix, addresses[at : at + 1])[0]
                inner = pdfium.PdfMatrix(*own).multiply(matrix)
                add(
                    form, raw.FPDFFormObj_CountObjects, raw.FPDFFormObj_GetObject, inner, places[at]
                )

        add(page.raw, raw.FPDFPage_CountObjects, raw.FPDFPage_GetObject, pdfium.PdfMatrix(), None)
        return cls(*map(np.concatenate, zip(*found, strict=True)))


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
