"""Merge the rows about one subject."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, filterfalse
from typing import Any

import numpy as np
import pandas as pd

from skfairsum.io.tables.values import (
    MergedDown,
    as_text,
    as_texts,
    first_spellings,
    is_blank,
    is_missing,
    label_key,
)

_GAP = "\n\n"  # a lone line break could be read as a wrap within one sentence


@dataclass(frozen=True, eq=False)
class Subjects:
    """Which rows belong together. Methods take a value for each row, and give one per subject."""

    rows: np.ndarray  # each row's number in the user's file
    numbers: np.ndarray  # each row's subject, counted from 0 as they first appear

    @classmethod
    def named_in(cls, cells: pd.Series) -> Subjects:
        """Names that differ only in case or spaces are one. A row with none stands alone."""
        texts = as_texts(cells)
        known = {text: None if is_missing(text) else label_key(text) for text in set(texts)}
        keys = pd.Series([known[text] for text in texts], dtype=object)
        own_keys = keys.where(keys.notna(), keys.index.to_series())
        return cls(cells.index.to_numpy(), pd.factorize(own_keys)[0])

    @classmethod
    def one_per_row(cls, rows: pd.Index) -> Subjects:
        return cls(rows.to_numpy(), np.arange(len(rows)))

    def __len__(self) -> int:
        return len(self.places)

    @cached_property
    def places(self) -> list[list[int]]:
        """Each subject's rows, by position."""
        places: list[list[int]] = [[] for _ in range(self.numbers.max(initial=-1) + 1)]
        for place, number in enumerate(self.numbers.tolist()):
            places[number].append(place)
        return places

    @property
    def first_rows(self) -> np.ndarray:
        return self.rows[[places[0] for places in self.places]]

    def texts(self, columns: pd.DataFrame) -> Iterator[tuple[str, list[tuple[int, int, str]]]]:
        """Each subject's filled cells as one text, and the start, row and column of each in it."""
        table, rows = {name: as_texts(columns[name]) for name in columns}, self.rows.tolist()
        for places in self.places:
            own = [
                (column[place], rows[place], name)
                for place in places
                for name, column in table.items()
                if column[place].strip() and not self._repeats(column, place)
            ]
            parts = [text.strip() if len(own) > 1 else str(text) for text, _, _ in own]
            starts = accumulate((len(part) + len(_GAP) for part in parts), initial=0)
            cells = [(at, row, name) for (_, row, name), at in zip(own, starts, strict=False)]
            yield _GAP.join(parts), cells

    def _repeats(self, column: list[str], place: int) -> bool:
        """Whether the subject has this cell already, from the row above."""
        is_merged = isinstance(column[place], MergedDown)
        return is_merged and place > 0 and self.numbers[place - 1] == self.numbers[place]

    def first(self, cells: Any) -> list[Any]:
        firsts = (own[0] for own in self._split(cells))
        return [cell.strip() if isinstance(cell, str) else cell for cell in firsts]

    def distinct(self, cells: Any) -> list[list[Any]]:
        """The different values, blank ones aside, as they are first spelled."""
        return [first_spellings(filterfalse(is_blank, own)) for own in self._split(cells)]

    def listed(self, cells: Any) -> list[Any]:
        """The one value as it is, even if blank, or the different ones joined by semicolons."""
        pairs = zip(self.distinct(cells), self._split(cells), strict=True)
        found = (filled or every[:1] for filled, every in pairs)
        return [own[0] if len(own) == 1 else "; ".join(map(as_text, own)) for own in found]

    def mean(self, numbers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The mean of the numbers that are not NaN, and how many those are."""
        by_subject = pd.Series(numbers, dtype=float).groupby(self.numbers)
        return by_subject.mean().to_numpy(), by_subject.count().to_numpy()

    def _split(self, cells: Any) -> Iterator[list[Any]]:
        every = list(cells)
        return ([every[place] for place in places] for places in self.places)
