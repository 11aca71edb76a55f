"""Read a row of the record, after a person and a spreadsheet have changed it.

A row is tied to its original text and place. The scrubbed wording is no tie, so that a better
scrubber voids nobody's work. page/file.js reads a row in the same way.
"""

import re
import zlib
from collections.abc import Mapping
from typing import Any
from unicodedata import normalize

import pandas as pd

from skfairsum.text.spelling import plain

Row = dict[str, Any]

REQUIRED = ("row", "start", "end", "sentence", "kept")
TIES = ("original", "subject", "source_row", "source_column")
OPTIONAL = (*TIES, "model_kept", "model_sentence", "note", "choices", "checked", "fingerprint")
CHOICE = re.compile(r"(subject|no name|mask|person \d+) ?: ?(.+)", re.IGNORECASE)
# What any scrubber may have written into a sentence, beside its own words and today's stand-ins.
STAND_INS = "this person s they them their theirs themself themselves a an is has would had"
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
VALUE = re.compile(rf"(?=.*\d)(?:[\d.,:/%$€£()+-]|{_MONTH}|[ap]m|e\+)+", re.IGNORECASE)


def text_of(cell: Any) -> str:
    if isinstance(cell, str):
        return cell
    return "" if pd.isna(cell) is True else str(cell).removesuffix(".0")


def truth_of(cell: Any) -> bool | None:
    return TRUTHS.get(text_of(cell).strip().removesuffix(".0").casefold())


def fingerprint_of(text: str) -> str:
    """Shows that a cell was changed. It reads only what every encoding and spreadsheet keeps."""
    return f"x{zlib.adler32(_NO_LETTER.sub('', text).encode()):x}"


def could_be(cell: Any, written: Any) -> bool:
    """Whether a spreadsheet could have made `cell` of `written`, as it makes a date of 5/5."""
    left, right = (_UNRELIABLE.sub("", normalize("NFKC", text_of(x))) for x in (cell, written))
    if _NUMBER.fullmatch(left) and _NUMBER.fullmatch(right):
        return float(left) == float(right)
    if truth_of(left) is not None:
        return truth_of(left) == truth_of(right)
    return left == right or bool(VALUE.fullmatch(left) and VALUE.fullmatch(right))


def cell_of(choices: Mapping[str, str]) -> str:
    """What a person chose for each name or other words, as the lines that `CHOICE` reads."""
    return "\n".join(f"{choice}: {words}" for words, choice in choices.items())


def edit_in(row: Row) -> str | None:
    """The wording that a person typed. A spreadsheet would have changed both cells alike."""
    typed, written = row["sentence"].strip(), row.get("model_sentence", "").strip()
    if not written or typed == written:
        return None
    # Spaces, and the quotes and dashes that autocorrect replaces, make no new wording.
    left, right = (normalize("NFC", x).translate(_STRAIGHT).split() for x in (typed, written))
    return typed if left != right else None


def altered_cells(row: Row) -> list[str]:
    """Those that a person changed, of the two that say which sentence a row is about."""
    fingerprints = re.findall("x[0-9a-f]+", row.get("fingerprint", ""))
    if not fingerprints:  # as in the records of version 0.3, where only its length can tell
        cell = row.get("original", "")
        is_as_long = row["end"] - row["start"] in (len(cell), len(cell.removeprefix("'")))
        return [] if is_as_long or not cell else ["original"]
    written = zip(["original", "model_sentence"], fingerprints, strict=False)
    return [name for name, was in written if name in row and fingerprint_of(row[name]) != was]


def asks_for_change(row: Row, sentence: Row | None) -> bool:
    """True also where that cannot be told."""
    chosen = truth_of(row.get("model_kept"))
    if chosen is None and sentence:
        chosen = sentence["model_kept"]
    return row["kept"] != chosen or edit_in(row) is not None


def sentences_for(row: Row, sentences: Mapping[tuple[int, int], Row]) -> tuple[list[Row], bool]:
    """Those at the row's place, and whether they fit it: as one sentence, or as one's pieces.

    A better scrubber may end a sentence elsewhere. An edit then has no place.
    """
    start, end = row["start"], row["end"]
    if exact := sentences.get((start, end)):
        return [exact], True
    found = [one for (a, b), one in sentences.items() if a < end and start < b]
    fits = bool(found) and (found[0]["start"], found[-1]["end"]) == (start, end)
    fits = fits and all(one["continues"] for one in found[1:])
    return found if fits or not edit_in(row) else [], fits


def is_tied(row: Row, found: list[Row], original: str) -> bool:
    today = found[0] | {"original": original}
    if not all(
        row[n] == today[n] or could_be(row[n], today[n]) for n in TIES if n in row and n in today
    ):
        return False
    written = row.get("model_sentence") or row["sentence"]
    if "original" in row or could_be(written, today["sentence"]):
        return True
    # The page of version 0.2 wrote only the scrubbed wording, which must be one of this original.
    return could_be_scrubbed(written, original, found)


def could_be_scrubbed(wording: str, original: str, found: list[Row]) -> bool:
    known = [original, STAND_INS, *(one["model_sentence"] for one in found)]
    return _words(wording) <= _words(" ".join(known))


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", plain(text).lower()))
