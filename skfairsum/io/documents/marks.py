"""What a PDF's own tags say of its runs of text."""

import ctypes
import re

import numpy as np
from pypdfium2 import raw

from skfairsum.io.documents.drawing import each


def read_marks(runs: np.ndarray) -> np.ndarray:
    """The runs that are marked as a header, a footer or a watermark.

    Also takes from each run the wording that PDFium would give in place of what is drawn.
    """
    n_marks = each(raw.FPDFPageObj_CountMarks, runs)
    is_running = np.zeros(len(runs), bool)
    for depth in range(n_marks.max(initial=0)):
        own = runs[n_marks > depth]
        marks, first, which = np.unique(
            each(raw.FPDFPageObj_GetMark, own, depth), return_index=True, return_inverse=True
        )
        found = [*map(_read_mark, own[first].tolist(), marks.tolist())]
        is_running[n_marks > depth] |= np.array(found)[which]
    return runs[is_running]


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
