"""The user's rows as the texts that a summarizer reads."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from skfairsum._core.limits import TextLimitError
from skfairsum._core.validation import as_list
from skfairsum.io.documents import holds_documents
from skfairsum.io.subjects import Subjects
from skfairsum.io.tables.values import as_text, as_texts, is_missing, label_key, parse_numbers, tidy
from skfairsum.text.sources import Cell, Source, source_of, sourced


@dataclass(frozen=True)
class Columns:
    """What each column of a file is for. The fields are named as the command's flags."""

    file: str
    text: list[str]
    subject: str | None
    name: list[str]
    keep: list[str]  # the subject, if any, comes first
    mean: list[str]
    cite: list[str]
    of_documents: bool

    @classmethod
    def of(
        cls, path: Path, text: Any, subject: str | None, name: Any, keep: Any, mean: Any, cite: Any
    ) -> Self:
        kept = distinct([*as_list(subject), *as_list(keep)])
        columns = cls(
            path.resolve().name,
            distinct(text),
            subject,
            distinct(name),
            kept,
            distinct(mean),
            distinct(cite),
            path.is_dir() and holds_documents(path),
        )
        if not columns.text:
            raise ValueError('Name the column with the texts, as in text="review".')
        if columns.mean and not subject:
            raise ValueError("--mean averages each subject's rows. Add --subject, or use --keep.")
        check_apart({"--text": columns.text, "--name": columns.name})
        check_apart({"--text": columns.text, "--subject": [subject]})
        check_apart({"--text": columns.text, "--cite": columns.cite})
        return columns

    @property
    def wanted(self) -> list[str]:
        """The columns to read."""
        named = [*self.text, *self.name, *self.keep, *self.mean, *self.cite]
        return list(dict.fromkeys(named + ["file"] * self.of_documents))

    def shown(self, is_coded: bool) -> Iterator[tuple[str, str]]:
        """The columns whose cells stand in the copy, each after its flag."""
        for name in self.keep:
            if name != self.subject or not is_coded:
                yield "--subject" if name == self.subject else "--keep", name
        yield from (("--cite", name) for name in self.cite)

    def naming(self, is_coded: bool) -> list[str]:
        """The shown columns that are the name, or the subject that a key should hide."""
        hidden = {*map(label_key, [*self.name, *as_list(self.subject if is_coded else None)])}
        return [name for _, name in self.shown(is_coded) if label_key(name) in hidden]

    def subjects(self, cells: pd.DataFrame) -> Subjects:
        if self.subject is None:
            return Subjects.one_per_row(cells.index)
        return Subjects.named_in(cells[self.subject])

    def labels(self, cells: pd.DataFrame, subjects: Subjects) -> np.ndarray:
        """What a report calls each subject."""
        names = subjects.first(cells[self.subject]) if self.subject else [None] * len(subjects)
        pairs = zip(names, subjects.first_rows, strict=True)
        return np.array([f"row {r}" if is_missing(n) else as_text(n) for n, r in pairs], object)

    def details(self, cells: pd.DataFrame, subjects: Subjects) -> pd.DataFrame:
        """The kept columns and the means, indexed by each text's first row in the file."""
        if self.subject is None:
            return cells[self.keep]
        merged: dict[str, Any] = {self.subject: subjects.first(cells[self.subject])}
        for name in self.keep[1:]:
            is_text = name in self.text
            merged[name] = (
                subjects.texts(cells[[name]]).texts if is_text else subjects.listed(cells[name])
            )
        for name in self.mean:
            numbers = parse_numbers(cells[name], name)
            merged[f"mean_{name}"], merged[f"count_{name}"] = subjects.mean(numbers)
        return pd.DataFrame(merged, pd.Index(subjects.first_rows), dtype=object)

    def texts(
        self, cells: pd.DataFrame, subjects: Subjects, details: pd.DataFrame, traced: bool = True
    ) -> pd.DataFrame:
        """Each text, then any names. Only `traced` or merged texts know their source."""
        rows, first = details.index.tolist(), self.text[0]
        if self.subject is None and len(self.text) == 1:
            texts = as_texts(cells[first])
            places = [[(0, row, first)] for row in rows] if traced else []
        else:
            merged = subjects.texts(cells[self.text])
            texts, places = merged.texts, [[] for _ in rows]
            for document, start, row, column in merged.cells.itertuples(index=False):
                places[document].append((start, row, column))
        if places:
            citations = self._citations(cells)
            files = cells["file"].to_dict() if self.of_documents else {}
            # By position, since a frame of no columns has no records.
            for at, (row, values) in enumerate(
                zip(rows, details.to_numpy(object).tolist(), strict=True)
            ):
                own = [
                    Cell(start, n, column, citations.get(n, ""), files.get(n, ""))
                    for start, n, column in places[at]
                ]
                texts[at] = sourced(
                    texts[at],
                    self._source(row, own, dict(zip(details.columns, values, strict=True))),
                )
        names = {name: _names(subjects.distinct(as_texts(cells[name]))) for name in self.name}
        return pd.DataFrame({first: texts, **names}, details.index, dtype=object)

    def frame(self, cells: pd.DataFrame, subjects: Subjects) -> pd.DataFrame:
        """The details and the texts, side by side."""
        details = self.details(cells, subjects)
        return details.assign(**self.texts(cells, subjects, details))

    def _source(self, row: int, cells: list[Cell], details: dict[str, Any]) -> Source:
        subject = details.pop(self.subject) if self.subject else None
        subject = "" if self.subject and subject is None else subject
        return Source(self.file, row, self.text, cells, subject, details)

    def _citations(self, cells: pd.DataFrame) -> dict[int, str]:
        """Such as "year: 2024, rating: 4", by row."""
        columns = [
            [f"{name}: {tidy(cell)}" if cell.strip() else "" for cell in as_texts(cells[name])]
            for name in self.cite
        ]
        rows = zip(cells.index.tolist(), zip(*columns, strict=True), strict=False)
        return {row: ", ".join(filter(None, own)) for row, own in rows}


@contextmanager
def naming_limits(texts: pd.Series, subject: str | None) -> Iterator[None]:
    """Name a text that is past a limit as the user knows it: by its subject, and its row."""
    try:
        yield
    except TextLimitError as error:
        row = texts.index[error.row]
        where, whose = f"in row {row}", source_of(texts.iloc[error.row], row).subject
        if not is_missing(whose):
            where = f"of {subject} {as_text(whose)!r} (first {where})"
        raise ValueError(f"The text {where} {error.excess}. Split it into several.") from error


def _names(spellings: list[list[str]]) -> list[str]:
    return ["; ".join(name for name in own if not is_missing(name)) for own in spellings]


def distinct(columns: Any) -> list[str]:
    """Each of one column or several once, as it is first spelled."""
    spellings: dict[str, str] = {}
    for name in as_list(columns):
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
