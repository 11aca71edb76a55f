"""Cells as texts, labels, numbers and dates."""

from __future__ import annotations

import datetime
import json
import math
import re
import unicodedata
from collections import Counter
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd

# "NA" and "None" can be real labels, so they are missing only among numbers.
_NO_LABEL = frozenset(("", "n/a", "nan", "null", "<na>", "-", "--", "–", "—", "?", "\\n")) | {
    "#n/a",
    "#ref!",
    "#value!",
    "#name?",
    "#div/0!",
    "#num!",
    "#null!",
}
_NO_NUMBER = _NO_LABEL | {"na", "n.a.", "none", "."}
_NUMBER = re.compile(r"[-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[-+]?\d+)?")
_GROUPED = {
    ".": re.compile(r"[-+]?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d*)?"),
    ",": re.compile(r"[-+]?[1-9]\d{0,2}(?:\.\d{3})+(?:,\d*)?"),
}
_GROUPED_BY_SPACES = re.compile(r"[-+]?[1-9]\d{0,2}(?: \d{3})+(?:[.,]\d*)?")
_WHOLE_NUMBER = re.compile(r"^([-+]?\d+)[.,](?!000$)0+$")  # 1.000 may be a thousand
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
    if isinstance(cell, float | Decimal) and cell % 1 == 0:
        return str(int(cell))
    if isinstance(cell, datetime.datetime) and cell.time() == datetime.time():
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
    return _label(cell).casefold().translate(_TYPOGRAPHY).removesuffix(".")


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
    return numbers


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
