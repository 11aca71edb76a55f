"""Read cells that we wrote, after a spreadsheet has opened and saved them."""

import re
import unicodedata
import zlib
from typing import Any

import pandas as pd

# Excel saves TRUE and FALSE in its own language.
TRUTHS = {
    **dict.fromkeys(("true", "yes", "y", "1", "wahr", "vrai", "verdadero", "vero", "waar"), True),
    **dict.fromkeys(("false", "no", "n", "0", "falsch", "faux", "falso", "onwaar"), False),
}
# Workbooks escape control characters; "'" guards a formula; the rest replace lone surrogates.
_UNRELIABLE = re.compile(r"_x[0-9A-F]{4}_|[\s\x00-\x1f'?\ufffd\ud800-\udfff]")
_NO_LETTER = re.compile(r"_x[0-9A-F]{4}_|[^A-Za-z0-9]")
_STRAIGHT = str.maketrans("‘’“”–—", "''\"\"--")
_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)")
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_VALUE = re.compile(rf"(?=.*\d)(?:[\d.,:/%$€£()+-]|{_MONTH}|[ap]m|e\+)+", re.IGNORECASE)


def text_of(cell: Any) -> str:
    if isinstance(cell, str):
        return cell
    return "" if pd.isna(cell) is True else str(cell).removesuffix(".0")


def truth_of(cell: Any) -> bool | None:
    return TRUTHS.get(text_of(cell).strip().removesuffix(".0").casefold())


def is_reworded(typed: str, written: str) -> bool:
    """Spaces, and the quotes and dashes that autocorrect replaces, make no new wording."""
    left, right = (unicodedata.normalize("NFC", x).translate(_STRAIGHT) for x in (typed, written))
    return left.split() != right.split()


def fingerprint_of(text: str) -> str:
    """Shows that a cell was changed. It reads only what every encoding and spreadsheet keeps."""
    return f"x{zlib.adler32(_NO_LETTER.sub('', text).encode()):x}"


def could_be(cell: Any, written: Any) -> bool:
    """Whether a spreadsheet could have made `cell` of `written`, as it makes a date of 5/5."""
    left, right = (
        _UNRELIABLE.sub("", unicodedata.normalize("NFKC", text_of(x))) for x in (cell, written)
    )
    if _NUMBER.fullmatch(left) and _NUMBER.fullmatch(right):
        return float(left) == float(right)
    if truth_of(left) is not None:
        return truth_of(left) == truth_of(right)
    return left == right or bool(_VALUE.fullmatch(left) and _VALUE.fullmatch(right))
