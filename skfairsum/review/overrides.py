"""A person's changes to a table of sentences, tied to each one's original text and place.

The scrubbed wording is no tie, so that a better scrubber voids nobody's work.
"""

from __future__ import annotations

import re
import warnings
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NoReturn, Self, TypeVar

import numpy as np
import pandas as pd

from skfairsum._core.files import PathLike
from skfairsum._core.validation import listing
from skfairsum.io.reading import open_table
from skfairsum.io.tables.writing import unguarded
from skfairsum.review.cells import could_be, is_reworded, text_of, truth_of
from skfairsum.review.record import places_of
from skfairsum.review.result import Result
from skfairsum.review.summaries import joined
from skfairsum.rules.selection import REASONS, Reason
from skfairsum.text.spelling import plain

TIES = ("original", "subject", "source_row", "source_column")
REQUIRED = ("row", "start", "end", "sentence", "kept")
OPTIONAL = (*TIES, "model_kept", "model_sentence", "note")

# What any scrubber may have written into a sentence, beside its own words and today's stand-ins.
_STAND_INS = "this person s they them their theirs themself themselves a an is has would had"

Row = dict[str, Any]
AnyResult = TypeVar("AnyResult", bound=Result)


def read_file(path: PathLike) -> Overrides:
    """The page's download, or an edited record."""
    cells = open_table(Path(path).expanduser(), REQUIRED, optional=OPTIONAL).read()
    return Overrides.read(cells, str(path))


def overridden(result: AnyResult, overrides: Overrides, first_row: int = 1) -> AnyResult:
    """`first_row` is the first text's, for overrides that count rows and not documents."""
    before, table = result.table, result.table.copy()
    texts = dict(enumerate(result.texts, first_row if overrides.key == "row" else 0))
    places = places_of(result, first_row).assign(continues=result.wording.continues)
    wishes = overrides.wishes(places, texts)
    for name in overrides.rows.columns.intersection(["kept", "sentence", "note"]):
        values = (
            table[name].to_numpy(copy=True) if name in table else np.full(len(table), "", object)
        )
        values[list(wishes)] = [wish[name] for wish in wishes.values()]
        table[name] = pd.Series(values, table.index, values.dtype)
    is_changed = table["kept"] != table["model_kept"]
    table["reason"] = table["model_reason"].mask(is_changed, REASONS[Reason.OVERRIDE])

    changed, layout = replace(result, table=table), result.wording.layout
    differs = (table["kept"] != before["kept"]) | (table["sentence"] != before["sentence"])
    touched = layout.sum(differs.to_numpy()) > 0
    again = zip(touched, joined(changed, touched[layout.owner]), result.summaries, strict=True)
    return replace(changed, summaries=[new if is_new else old for is_new, new, old in again])


@dataclass(frozen=True, eq=False)
class Overrides:
    """Rows of an edited record. Only what differs from the model's choice and wording counts."""

    rows: pd.DataFrame  # in the order of their texts, with the `number` that the user knows
    source: str
    key: str  # the column that numbers the texts

    @classmethod
    def read(cls, frame: pd.DataFrame, source: str, key: str = "row") -> Self:
        required = [key, *REQUIRED[1:]]
        if missing := [name for name in required if name not in frame]:
            raise ValueError(
                f"There is no column {missing[0]!r} in {source}. Overrides need the columns "
                f"{', '.join(required)}: change kept or sentence, and leave the others as they are."
            )
        names = [*required, *(name for name in OPTIONAL if name in frame)]
        texts = {name: list(map(text_of, frame[name])) for name in names}
        for name in texts.keys() & {"note", "sentence", "model_sentence"}:
            texts[name] = list(map(unguarded, texts[name]))
        rows = pd.DataFrame(texts, frame.index, dtype=object)
        rows = rows[rows[required].ne("").any(axis=1)].copy()
        values = {name: pd.to_numeric(rows[name], errors="coerce") for name in required[:3]}
        values = {name: n.where(n.between(0, 2**53) & (n % 1 == 0)) for name, n in values.items()}
        values["kept"] = rows["kept"].map(truth_of)
        for name, read in values.items():
            if len(unread := rows[name][read.isna()]):
                mend = "Write TRUE or FALSE" if name == "kept" else "Put its number back"
                raise ValueError(
                    f"Row {unread.index[0]} of {source} has {unread.iloc[0]!r:.40} for {name}. "
                    f"{mend}, or delete the row."
                )
            rows[name] = read.to_numpy(bool if name == "kept" else np.int64)
        return cls(rows.assign(number=rows.index).sort_values(key, kind="stable"), source, key)

    def between(self, first: int, stop: int) -> Self:
        """Those about the texts numbered from `first`, and below `stop`."""
        edges = self.rows[self.key].searchsorted([first, stop])
        return replace(self, rows=self.rows.iloc[slice(*edges)])

    def check_within(self, n_texts: int) -> None:
        """Refuse those about texts that never came, counting from 1."""
        outside = self.rows[~self.rows[self.key].between(1, n_texts)].to_dict("records")
        self._refuse_strays([row for row in outside if _is_change(row, None)])

    def wishes(self, places: pd.DataFrame, texts: Mapping[int, str]) -> dict[int, Row]:
        """The `kept`, `sentence` and any `note` that are asked for, by position in `places`.

        `places` has a row for each sentence, and `texts` are the originals by their numbers.
        """
        sentences: dict[int, dict[tuple[int, int], Row]] = {}
        listed = places.assign(at=range(len(places)))[places[self.key].isin(self.rows[self.key])]
        for one in listed.to_dict("records"):
            sentences.setdefault(one[self.key], {})[one["start"], one["end"]] = one
        wishes: dict[int, Row] = {}
        strays, moved, reworded = [], [], []
        for row in self.rows.to_dict("records"):
            own, text = sentences.get(row[self.key], {}), texts.get(row[self.key], "")
            exact = own.get((row["start"], row["end"]))
            is_change = _is_change(row, exact)
            found = [exact] if exact else [*_overlapping(row, own)]
            # The row is about one whole sentence, which is now in pieces.
            fits = found and (found[0]["start"], found[-1]["end"]) == (row["start"], row["end"])
            fits = fits and all(one["continues"] for one in found[1:])
            if not fits and (not is_change or _edit(row)):
                found = []  # a better scrubber ends the sentence elsewhere, so an edit has no place
            if not found or not _is_tied(row, found, text[row["start"] : row["end"]]):
                strays += [row] * is_change
                found = []
            moved += [row["number"]] * bool(found and not fits)
            if exact and "model_sentence" not in row:
                reworded += [row["number"]] * (not could_be(row["sentence"], exact["sentence"]))
            for sentence in found:
                wish = self._wish(row, sentence, wishes.get(sentence["at"]))
                if not exact and _edit(row):  # the first piece carries the edit, and the rest go
                    is_first = sentence is found[0]
                    wish["kept"] = is_first and row["kept"]
                    wish["sentence"] = wish["sentence"] if is_first else sentence["model_sentence"]
                wishes[sentence["at"]] = wish
        self._refuse_strays(strays)
        self._warn(
            moved, "sentences now end elsewhere, so each override covers all that it touches"
        )
        self._warn(
            reworded,
            "the wording is not today's. With no model_sentence column that cannot be told from "
            "an older scrubber's, so it is not taken as an edit: make edits in a new record",
        )
        return wishes

    def _wish(self, row: Row, sentence: Row, earlier: Row | None) -> Row:
        edit = _edit(row)
        if edit == "" and row["kept"]:
            self._refuse(row, "has an empty sentence. To cut it, write FALSE for kept.")
        if earlier:
            other = earlier["row"]
            if other["kept"] != row["kept"] or (edit and _edit(other) not in (None, edit)):
                self._refuse(other, f"is contradicted by row {row['number']}. Delete one of them.")
        is_untouched = truth_of(row.get("model_kept")) == row["kept"]
        wish = {
            "row": row,
            "kept": sentence["model_kept"] if is_untouched else row["kept"],
            "sentence": edit or (earlier["sentence"] if earlier else sentence["model_sentence"]),
        }
        if "note" in row:  # of two rows for one sentence, the last counts
            wish["note"] = row["note"] or (earlier["note"] if earlier else "")
        return wish

    def _refuse_strays(self, rows: list[Row]) -> None:
        if rows:
            others = f", nor do {len(rows) - 1:,} more rows" if len(rows) > 1 else ""
            self._refuse(
                rows[0],
                f"no longer matches a sentence at that place{others}. Use the texts and settings "
                "that it was made from, or delete the row and make the change again.",
            )

    def _refuse(self, row: Row, fault: str) -> NoReturn:
        whose = f"subject {row['subject']}" if row.get("subject") else f"{self.key} {row[self.key]}"
        about = row["sentence"] or row.get("original", "")
        raise ValueError(
            f"Row {row['number']} of {self.source}, about {about[:200]!r} ({whose}), {fault}"
        )

    def _warn(self, numbers: list[Any], what: str) -> None:
        if numbers:
            warnings.warn(f"In row {listing(numbers, 5)} of {self.source}, {what}.", stacklevel=5)


def _edit(row: Row) -> str | None:
    """The wording that a person typed. A spreadsheet would have changed both cells alike."""
    typed, written = row["sentence"].strip(), row.get("model_sentence", "").strip()
    return typed if written and typed != written and is_reworded(typed, written) else None


def _is_change(row: Row, sentence: Row | None) -> bool:
    """True also where that cannot be told."""
    chosen = truth_of(row.get("model_kept"))
    if chosen is None and sentence:
        chosen = sentence["model_kept"]
    return row["kept"] != chosen or _edit(row) is not None


def _overlapping(row: Row, sentences: Mapping[tuple[int, int], Row]) -> Iterator[Row]:
    return (one for (a, b), one in sentences.items() if a < row["end"] and row["start"] < b)


def _is_tied(row: Row, found: list[Row], original: str) -> bool:
    today = found[0] | {"original": original}
    if not all(
        row[n] == today[n] or could_be(row[n], today[n]) for n in TIES if n in row and n in today
    ):
        return False
    written = row.get("model_sentence") or row["sentence"]
    if "original" in row or could_be(written, today["sentence"]):
        return True
    # The page of version 0.2 wrote only the scrubbed wording, which must be one of this original.
    known = _words(" ".join([original, _STAND_INS, *(one["model_sentence"] for one in found)]))
    return _words(written) <= known


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", plain(text).lower()))
