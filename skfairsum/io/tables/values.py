"""Cells as texts, labels, numbers and dates."""

import datetime
import json
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from decimal import Decimal
from itertools import takewhile
from typing import Any

import numpy as np
import pandas as pd

from skfairsum._core.guards import refuse
from skfairsum._core.validation import listing
from skfairsum._core.warn import warn

# "NA" and "None" can be real labels, so they are missing only among numbers.
_MARKS = {"", "n/a", "nan", "null", "<na>", "-", "--", "–", "—", "?", "\\n"}
_NO_LABEL = _MARKS | {"#n/a", "#ref!", "#value!", "#name?", "#div/0!", "#num!", "#null!"}
_NO_NUMBER = _NO_LABEL | {"na", "n.a.", "none", "."}
_NUMBER = re.compile(r"[-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[-+]?\d+)?")
_GROUPED = {
    ".": re.compile(r"[-+]?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d*)?"),
    ",": re.compile(r"[-+]?[1-9]\d{0,2}(?:\.\d{3})+(?:,\d*)?"),
}
_GROUPED_BY_SPACES = re.compile(r"[-+]?[1-9]\d{0,2}(?: \d{3})+(?:[.,]\d*)?")
_WHOLE_NUMBER = re.compile(r"^([-+]?\d+)[.,](?!000$)0+$")  # 1.000 may be a thousand
# What surveys and statistics programs put for no answer, such as 9, 98, -1, -77 or 999.9.
_NO_ANSWER_CODE = re.compile(r"-1|[89]|-[789]|-?(?:9+[5-9](?:\.9+)?|([678])\1+|9\.9+)")
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u2060\xad"))
_TYPOGRAPHY = str.maketrans("‘’ʼ‐−", "'''--")


class MergedDown(str):
    """The text of a merged cell, in a row below its first."""


def as_text(cell: Any) -> str:
    """A cell as a CSV file would hold it."""
    if isinstance(cell, str):
        return cell
    if pd.isna(cell) is True:
        return ""
    if isinstance(cell, float | Decimal) and math.isfinite(cell) and cell == int(cell):
        return str(int(cell))
    if isinstance(cell, datetime.datetime) and cell.time() == datetime.time() and not cell.tzinfo:
        return cell.date().isoformat()
    if isinstance(cell, dict | list):
        return json.dumps(cell, ensure_ascii=False, default=as_text)
    return cell.decode("utf-8", "backslashreplace") if isinstance(cell, bytes) else str(cell)


def as_texts(cells: pd.Series) -> list[str]:
    """A column of texts, labels or names. An object is none: it may hold the group as well."""
    for row, cell in cells.items():
        if isinstance(cell, dict | list):
            raise ValueError(
                f"Column {cells.name!r} has an object or a list in row {row} (line {row} of a "
                "JSON Lines file), where one plain value is needed. Give that its own column."
            )
    return [as_text(cell) for cell in cells.tolist()]


def is_blank(cell: Any) -> bool:
    return not as_text(cell).strip()


def tidy(cell: Any) -> str:
    return " ".join(unicodedata.normalize("NFKC", as_text(cell)).translate(_INVISIBLE).split())


def _label(cell: Any) -> str:
    return _WHOLE_NUMBER.sub(r"\1", tidy(cell))


def label_key(cell: Any) -> str:
    """What two labels share if they differ only in case, spaces, typography or a full stop."""
    if isinstance(cell, str) and cell.isascii() and "." not in cell and "," not in cell:
        return " ".join(cell.lower().split())  # the usual case, done quickly
    return _label(cell).casefold().translate(_TYPOGRAPHY).removesuffix(".")


def first_spellings(cells: Iterable[Any]) -> list[Any]:
    """The cells without those that repeat an earlier one but for case or spaces."""
    spellings: dict[str, Any] = {}
    for cell in cells:
        spellings.setdefault(label_key(cell), cell)
    return list(spellings.values())


def is_missing(cell: Any) -> bool:
    """Whether a label or a subject is absent, or a mark that says so."""
    return label_key(cell).replace(" ", "") in _NO_LABEL


def parse_labels(cells: pd.Series) -> np.ndarray:
    """Labels, None where missing. Those that differ only in case or spaces become one."""
    texts = as_texts(cells)
    commonest: dict[str, str] = {}
    labels = {}
    for text, _ in Counter(texts).most_common():
        key = re.sub(r"(?<!\d) | (?!\d)", "", label_key(text))
        labels[text] = None if is_missing(text) else commonest.setdefault(key, _label(text))
    return np.array([labels[text] for text in texts], object)


def _number_text(cell: Any) -> str:
    # A footnote's raised figure would otherwise become one more digit.
    text = tidy(re.sub("[¹²³⁰⁴-⁹]", "^", as_text(cell))).lower().translate(_TYPOGRAPHY).lstrip("'")
    is_gap_harmless = _GROUPED_BY_SPACES.fullmatch(text) or not re.search(r"[\d.,] [\d.,]", text)
    return text.replace(" ", "") if is_gap_harmless else text


def is_number(cell: Any) -> bool:
    """Whether the cell is meant as a number, though it may be mistyped."""
    text = _number_text(cell).replace(" ", "")
    return any(pattern.fullmatch(text) for pattern in (_NUMBER, *_GROUPED.values()))


def is_mostly_numbers(cells: pd.Series) -> bool:
    given = [cell for cell in cells if _number_text(cell) not in _NO_NUMBER]
    return sum(map(is_number, given)) > 0.8 * len(given)


def parse_numbers(cells: pd.Series, name: str) -> np.ndarray:
    """Floats, NaN where missing, with a decimal point or a decimal comma."""
    texts = [_number_text(cell) for cell in cells]
    decimal = _decimal_mark(texts, name)
    numbers = np.full(len(texts), np.nan)
    for at, text in enumerate(texts):
        if _GROUPED[decimal].fullmatch(text):
            text = text.replace("." if decimal == "," else ",", "")
        if _NUMBER.fullmatch(text) and math.isfinite(number := float(text.replace(",", "."))):
            numbers[at] = number
        elif text not in _NO_NUMBER:
            raise ValueError(
                f"Column {name!r} holds numbers, but row {cells.index[at]} has "
                f"{as_text(cells.iloc[at])!r:.40}. Correct that cell or empty it."
            )
    if codes := _no_answer_codes(numbers):
        rows = cells.index[np.isin(numbers, codes)]
        found = f"Column {name!r} has {', '.join(map(as_text, codes))} (row {listing(rows, 5)})"
        if max(codes) < -9:
            numbers[np.isin(numbers, codes)] = np.nan
            warn(f"{found}, which stands for no answer and is left out.")
        else:
            refuse(
                "a code for no answer as a number",
                f"{found}, unlike its other values. If that is a code for no answer, empty those "
                "cells, or it is counted as a number.",
            )
    return numbers


def _no_answer_codes(numbers: np.ndarray) -> list[float]:
    """The usual codes among the values, where they stand apart from the scale."""

    def is_code(value: float) -> bool:
        return bool(_NO_ANSWER_CODE.fullmatch(as_text(value)))

    given = numbers[~np.isnan(numbers)]
    values = sorted(np.unique(given).tolist(), key=abs, reverse=True)
    codes: list[float] = []
    for at, value in enumerate(takewhile(is_code, values), start=1):
        size, below = abs(value), abs(values[at]) if at < len(values) else 100
        # 8 and 9 are also ratings, so it takes some answers to show that the scale ends at 5.
        is_apart = size >= 2 * below if size > 9 else 5 >= below < size - 2 and len(given) >= 10
        codes = values[:at] if is_apart else codes
    negative = [value for value in values if value < 0 and value not in codes]
    scale = [value for value in values if value >= 0 and value not in codes]
    # -1 is also a rating, beside 0 and 1.
    is_rating = negative == [-1] and (max(scale, default=0) <= 2 or len(given) < 3)
    if scale and not is_rating and all(map(is_code, negative)):
        codes += negative
    return sorted(codes)


def _decimal_mark(texts: list[str], name: str) -> str:
    """The column's decimal mark, as shown by the values that can be read only one way."""
    shown = {
        max(".,", key=text.rfind)
        for text in texts
        if ("." in text and "," in text)
        or (_NUMBER.fullmatch(text) and re.search("[.,]", text) and not _reads_two_ways(text))
    }
    unclear = next((t for t in texts if _reads_two_ways(t) and ("," in t or len(shown) > 1)), None)
    if unclear and len(shown) != 1:
        raise ValueError(
            f"Column {name!r} has {unclear!r}, which could be a decimal or thousands. Save the "
            "numbers with a decimal point and no thousands separator."
        )
    return "," if shown == {","} else "."


def _reads_two_ways(text: str) -> bool:
    return bool(re.fullmatch(r"[-+]?[1-9]\d{0,2}[.,]\d{3}", text))


def parse_dates(cells: pd.Series, name: str) -> pd.Series:
    """Dates in ISO form, or month first as the US portals write them; NaT where blank."""
    texts = cells.map(tidy).str.replace(r"[T ].*", "", regex=True)
    dates = pd.to_datetime(texts, format="%Y-%m-%d", errors="coerce")
    for layout in ("%m/%d/%Y", "%m/%d/%y"):
        dates = dates.fillna(pd.to_datetime(texts, format=layout, errors="coerce"))
    if len(unread := cells[dates.isna() & (texts != "")]):
        raise ValueError(
            f"Column {name!r} has {unread.iloc[0]!r:.40} in row {unread.index[0]}. Write dates as "
            "2013-11-30 or 11/30/2013."
        )
    return dates
