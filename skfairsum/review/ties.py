"""Which of today's sentences a row of overrides is about, and whether it asks for a change.

A row is tied to its original text and place. The scrubbed wording is no tie, so that a better
scrubber voids nobody's work. page/file.js reads a row in the same way.
"""

import re
from collections.abc import Mapping
from typing import Any

from skfairsum.review.cells import could_be, fingerprint_of, is_reworded, truth_of
from skfairsum.text.spelling import plain

TIES = ("original", "subject", "source_row", "source_column")
# What any scrubber may have written into a sentence, beside its own words and today's stand-ins.
STAND_INS = "this person s they them their theirs themself themselves a an is has would had"

Row = dict[str, Any]


def edit_in(row: Row) -> str | None:
    """The wording that a person typed. A spreadsheet would have changed both cells alike."""
    typed, written = row["sentence"].strip(), row.get("model_sentence", "").strip()
    return typed if written and typed != written and is_reworded(typed, written) else None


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
