"""The user's rows as the texts that a model reads. Every command merges them here."""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from skfairsum._core.limits import TextLimitError
from skfairsum.review.record import Cell
from skfairsum.tables.subjects import Subjects
from skfairsum.tables.values import as_text, as_texts, is_missing, label_key


@dataclass(frozen=True, eq=False)
class Cases:
    """A text for each subject, or else for each row."""

    X: pd.DataFrame  # the text, then any names; indexed by each case's first row in the file
    subjects: pd.Series | None
    merged_origins: pd.Series | None  # None where each text is one cell, as it stands

    def __len__(self) -> int:
        return len(self.X)

    def __getitem__(self, chosen: Any) -> Cases:
        others = (self.subjects, self.merged_origins)
        return Cases(self.X.iloc[chosen], *(s if s is None else s.iloc[chosen] for s in others))

    @property
    def texts(self) -> pd.Series:
        return self.X.iloc[:, 0]

    @property
    def origins(self) -> list[list[Cell]]:
        if self.merged_origins is None:
            return [[(0, row, self.X.columns[0])] for row in self.X.index]
        return self.merged_origins.tolist()

    @property
    def n_unnamed(self) -> int:
        """The texts that should lose their subject's name, and have no name to go by."""
        names = self.X.iloc[:, 1:]
        return int(((names == "").all(axis=1) & (self.texts != "")).sum()) if names.size else 0

    @contextmanager
    def naming_limits(self) -> Iterator[None]:
        """Name a text that is past a limit as the user knows it."""
        try:
            yield
        except TextLimitError as error:
            where = f"in row {self.X.index[error.row]}"
            if self.subjects is not None and not is_missing(self.subjects.iloc[error.row]):
                subject = as_text(self.subjects.iloc[error.row])
                where = f"of {self.subjects.name} {subject!r} (first {where})"
            raise ValueError(f"The text {where} {error.excess}. Split it into several.") from error


@dataclass(frozen=True)
class Columns:
    """The columns that make up a text."""

    texts: list[str]
    names: list[str]
    subject: str | None

    @classmethod
    def of(cls, options: Namespace, names: Sequence[str]) -> Self:
        columns = cls(distinct(options.text), list(names), options.subject)
        check_apart({"--text": columns.texts, "--name": names})
        check_apart({"--text": columns.texts, "--subject": [columns.subject]})
        return columns

    @property
    def all(self) -> list[str]:
        return [*self.texts, *self.names, *filter(None, [self.subject])]

    def subjects(self, cells: pd.DataFrame) -> Subjects:
        if self.subject is None:
            return Subjects.one_per_row(cells.index)
        return Subjects.named_in(cells[self.subject])

    def labels(self, cells: pd.DataFrame, subjects: Subjects) -> np.ndarray:
        """What a report calls each subject."""
        names = subjects.first(cells[self.subject]) if self.subject else [None] * len(subjects)
        pairs = zip(names, subjects.first_rows, strict=True)
        return np.array([f"row {r}" if is_missing(n) else as_text(n) for n, r in pairs], object)

    def cases(self, cells: pd.DataFrame, subjects: Subjects) -> Cases:
        index = cells.index if self.subject is None else pd.Index(subjects.first_rows)
        origins, named = None, None
        if self.subject is None and len(self.texts) == 1:
            texts = as_texts(cells[self.texts[0]])
        else:
            merged = subjects.texts(cells[self.texts])
            own: list[list[Cell]] = [[] for _ in index]
            for document, start, row, column in merged.cells.itertuples(index=False):
                own[document].append((start, row, column))
            texts, origins = merged.texts, pd.Series(own, index, object)
        if self.subject is not None:
            named = pd.Series(subjects.first(cells[self.subject]), index, object, self.subject)
        names = {name: _names(subjects.distinct(as_texts(cells[name]))) for name in self.names}
        X = pd.DataFrame({self.texts[0]: texts, **names}, index, dtype=object)
        return Cases(X, named, origins)


def _names(spellings: list[list[str]]) -> list[str]:
    return ["; ".join(name for name in own if not is_missing(name)) for own in spellings]


def distinct(columns: Iterable[str]) -> list[str]:
    """Each column once, as it is first spelled."""
    spellings: dict[str, str] = {}
    for name in columns:
        spellings.setdefault(label_key(name), name)
    return list(spellings.values())


def check_apart(roles: Mapping[str, Sequence[str | None]]) -> None:
    """Refuse a column that several of these flags name."""
    flags: dict[str, str] = {}
    for flag, columns in roles.items():
        for name in filter(None, columns):
            if (other := flags.setdefault(label_key(name), flag)) != flag:
                raise ValueError(
                    f"The column {name!r} cannot be both {other} and {flag}. Name another column."
                )
