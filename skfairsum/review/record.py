"""Explained texts with their places in a file: what --record, --overrides and --page share."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from operator import itemgetter
from typing import Any, Self

import numpy as np
import pandas as pd

from skfairsum.review.explanation import Explanation, ledger_of
from skfairsum.review.ledger import Ledger
from skfairsum.review.overrides import Overrides

Cell = tuple[int, int, str]  # where it starts in its text, and its row and column in the file

RECORD_TYPES = {
    "row": "int64",
    "start": "int64",
    "end": "int64",
    "sentence": "string",
    "utility": "double",
    "discrimination": "double",
    "score": "double",
    "kept": "bool",
    "reason": "string",
    "note": "string",
    "original": "string",
    "part": "int64",
    "criterion": "string",
    "source_row": "int64",
    "source_column": "string",
    "model_kept": "bool",
}


@dataclass(frozen=True, eq=False)
class Record:
    ledger: Ledger
    first_row: int  # of the copy, counted from 1
    subjects: Sequence[Any] | None
    places: pd.DataFrame  # a row for each sentence

    @classmethod
    def of(
        cls,
        explanation: Explanation,
        first_row: int,
        cells: Sequence[Sequence[Cell]],
        subjects: Sequence[Any] | None = None,
    ) -> Self:
        """`cells` lists, for each text in turn, the cells that it was made of."""
        ledger = ledger_of(explanation)
        table, document = ledger.chosen, ledger.wording.layout.owner
        found = [
            cells[text][bisect_right(cells[text], start, key=itemgetter(0)) - 1]
            for text, start in zip(document.tolist(), table["start"].tolist(), strict=True)
        ]
        places = table[["start", "end", "sentence"]].assign(
            row=first_row + document,
            source_row=np.array([row for _, row, _ in found], np.int64),
            source_column=np.array([column for _, _, column in found], object),
        )
        if subjects is not None:
            subjects = list(subjects)
            places["subject"] = pd.Series([subjects[i] for i in document], table.index, object)
        return cls(ledger, first_row, subjects, places)

    @property
    def n_sentences(self) -> int:
        return len(self.places)

    @property
    def n_kept(self) -> int:
        return int(self.ledger.kept.sum())

    @property
    def n_overrides(self) -> int:
        return int(self.ledger.changed.sum())

    def overridden(self, overrides: Overrides) -> Self:
        ours = overrides.between(self.first_row, self.first_row + len(self.ledger.texts))
        return replace(self, ledger=self.ledger.overridden(ours, self.places))

    def summaries(self, column: str | None = None) -> list[str]:
        """Of the whole texts, or of what they took from one column."""
        if column is None:
            return self.ledger.summaries
        return self.ledger.summaries_of(self.places["source_column"].to_numpy() == column)

    def to_frame(self) -> pd.DataFrame:
        table = self.ledger.to_frame().assign(**self.places, model_kept=self.ledger.chosen["kept"])
        columns = [*RECORD_TYPES, *([] if self.subjects is None else ["subject"])]
        return table.reindex(columns=columns, fill_value="")
