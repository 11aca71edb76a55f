"""A person's changes to a table of sentences, tied to each sentence's text and place."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path
from typing import NoReturn, Self

import numpy as np
import pandas as pd

from skfairsum._core.files import PathLike
from skfairsum.review.cells import could_be, text_of, truth_of
from skfairsum.tables.reading import open_table
from skfairsum.tables.writing import unguarded

TIES = ("sentence", "subject", "source_row", "source_column")
REQUIRED = ("row", "start", "end", "sentence", "kept")
OPTIONAL = (*TIES[1:], "model_kept", "note")


def read_file(path: PathLike) -> Overrides:
    """The page's download, or an edited record."""
    cells = open_table(Path(path), REQUIRED, optional=OPTIONAL).read()
    if "note" in cells:
        cells["note"] = cells["note"].map(unguarded)
    return Overrides.read(cells, str(path))


@dataclass(frozen=True, eq=False)
class Overrides:
    """Rows of an edited record. Those whose `kept` is the model's choice change nothing."""

    rows: pd.DataFrame  # in the order of their texts, indexed as the user knows them
    source: str
    key: str  # the column that numbers the texts

    @classmethod
    def read(cls, frame: pd.DataFrame, source: str, key: str = "row") -> Self:
        required = [key, *REQUIRED[1:]]
        if missing := [name for name in required if name not in frame]:
            raise ValueError(
                f"There is no column {missing[0]!r} in {source}. Overrides need the columns "
                f"{', '.join(required)}: change kept, and leave the others as they are."
            )
        names = [*required, *(name for name in OPTIONAL if name in frame)]
        texts = {name: list(map(text_of, frame[name])) for name in names}
        rows = pd.DataFrame(texts, frame.index, dtype=object)
        rows = rows[rows[required].ne("").any(axis=1)].copy()
        values = {name: pd.to_numeric(rows[name], errors="coerce") for name in required[:3]}
        values = {name: numbers.where(numbers % 1 == 0) for name, numbers in values.items()}
        values["kept"] = rows["kept"].map(truth_of)
        for name, read in values.items():
            if len(unread := rows[name][read.isna()]):
                mend = "Write TRUE or FALSE" if name == "kept" else "Put its number back"
                raise ValueError(
                    f"Row {unread.index[0]} of {source} has {unread.iloc[0]!r:.40} for {name}. "
                    f"{mend}, or delete the row."
                )
            rows[name] = read.to_numpy(bool if name == "kept" else np.int64)
        return cls(rows.sort_values(key, kind="stable"), source, key)

    def between(self, first: int, stop: int) -> Self:
        """Those about the texts numbered from `first`, and below `stop`."""
        edges = self.rows[self.key].searchsorted([first, stop])
        return replace(self, rows=self.rows.iloc[slice(*edges)])

    def check_within(self, n_texts: int) -> None:
        """Refuse those about texts that never came, counting from 1."""
        outside = self.rows[~self.rows[self.key].between(1, n_texts)]
        self._check_unedited(outside, np.full(len(outside), None))

    def match(self, places: pd.DataFrame, chosen: np.ndarray) -> tuple[np.ndarray, pd.DataFrame]:
        """The positions in `places` of the sentences that are listed, and a row for each."""
        rows, place = self.rows, [self.key, "start", "end"]
        at = pd.MultiIndex.from_frame(places[place]).get_indexer(
            pd.MultiIndex.from_frame(rows[place])
        )
        tied = at >= 0
        for name in (name for name in TIES if name in rows and name in places):
            pairs = zip(rows[name][tied], places[name].to_numpy()[at[tied]], strict=True)
            tied[tied] = [cell == written or could_be(cell, written) for cell, written in pairs]
        self._check_unedited(rows[~tied], np.array([*chosen.tolist(), None])[at[~tied]])

        rows, at = rows[tied], at[tied]
        conflicting = rows["kept"].groupby(at).transform("nunique").to_numpy() > 1
        if conflicting.any():
            twins = rows[at == at[conflicting][0]].drop_duplicates("kept")
            self._refuse(twins, f"is contradicted by row {twins.index[1]}. Delete one of them.")
        if "note" in rows:  # of two rows for one sentence, the last counts
            order = np.argsort(rows["note"].ne("").to_numpy(), kind="stable")
            rows, at = rows.iloc[order], at[order]
        return at, rows

    def _check_unedited(self, strays: pd.DataFrame, chosen_there: np.ndarray) -> None:
        """A row that matches no sentence does no harm if it is known to be no override."""
        chosen = strays["model_kept"].map(truth_of) if "model_kept" in strays else chosen_there
        if len(edited := strays[strays["kept"].to_numpy(object) != np.asarray(chosen, object)]):
            others = f", nor do {len(edited) - 1:,} more rows" if len(edited) > 1 else ""
            self._refuse(
                edited,
                f"no longer matches a sentence at that place{others}. Use the texts and settings "
                "that it was made from, or delete the row and make the change again.",
            )

    def _refuse(self, rows: pd.DataFrame, fault: str) -> NoReturn:
        row = rows.iloc[0]
        whose = f"subject {row['subject']}" if row.get("subject") else f"{self.key} {row[self.key]}"
        raise ValueError(
            f"Row {rows.index[0]} of {self.source}, about {row['sentence'][:200]!r} ({whose}), "
            f"{fault}"
        )
