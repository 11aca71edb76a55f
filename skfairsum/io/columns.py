"""The user's rows as the texts that a summarizer reads."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from skfairsum._core.limits import TextLimitError
from skfairsum._core.validation import SOURCE_PREFIX, as_list
from skfairsum.io.documents import holds_documents
from skfairsum.io.sources import source_cells, sources_in, with_sources
from skfairsum.io.subjects import Subjects, are_names, check_folders, check_subjects
from skfairsum.io.tables.values import (
    as_text,
    as_texts,
    first_spellings,
    is_missing,
    label_key,
    parse_numbers,
    tidy,
)
from skfairsum.text.source import Cell, Source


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
    is_coded: bool = False  # whether a key hides the subjects
    from_roster: Sequence[str] = ()  # those whose cells are about a subject, not about a row

    @classmethod
    def of(
        cls, path: Path, text: Any, subject: str | None, name: Any, keep: Any, mean: Any, cite: Any
    ) -> Self:
        kept = [*as_list(subject), *as_list(keep)]
        text, name, keep, mean, cite = map(distinct, (text, name, kept, mean, cite))
        if not text:
            raise ValueError('Name the column with the texts, as in text="review".')
        if mean and not subject:
            raise ValueError("--mean averages each subject's rows. Add --subject, or use --keep.")
        for flag, own in {"--name": name, "--subject": [subject], "--cite": cite}.items():
            check_apart({"--text": text, flag: own})
        of_documents = path.is_dir() and holds_documents(path)
        return cls(path.resolve().name, text, subject, name, keep, mean, cite, of_documents)

    @property
    def wanted(self) -> list[str]:
        """The columns to read."""
        named = [*self.text, *self.name, *self.keep, *self.mean, *self.cite]
        return list(dict.fromkeys(named + ["file", "folder"] * self.of_documents))

    def shown(self) -> Iterator[tuple[str, str]]:
        """The columns whose cells stand in the copy, each after its flag."""
        for name in self.keep:
            if name != self.subject or not self.is_coded:
                yield "--subject" if name == self.subject else "--keep", name
        yield from (("--cite", name) for name in self.cite)

    def subjects(self, cells: pd.DataFrame) -> Subjects:
        """Which rows belong together, unless that would merge two people or split one."""
        # A roster has a row for each subject, and so vouches for the folders.
        for column in distinct([*as_list(self.subject), *self.name]):
            if self.of_documents and not self.from_roster and label_key(column)[:6] == "folder":
                check_folders(cells[column], cells["file"])
        if self.subject is None:
            return Subjects.one_per_row(cells.index)
        subjects = Subjects.named_in(cells[self.subject])
        check_subjects(subjects, cells[self.subject], _joined_names(cells[self.name]))
        return subjects

    def names(self, cells: pd.DataFrame) -> list[str]:
        """Each row's name, or "". Subjects that are names count too, as another spelling."""
        names = _joined_names(cells[self.name])
        if self.subject is None or self.subject in self.name:
            return names
        subjects = _joined_names(cells[[self.subject]])
        if not are_names(subjects, at_a_guess=self.is_coded and not self.name):
            return names
        return ["; ".join(filter(None, both)) for both in zip(names, subjects, strict=True)]

    def details(self, cells: pd.DataFrame, subjects: Subjects) -> pd.DataFrame:
        """The kept columns and the means, indexed by each text's first row in the file."""
        if self.subject is None:
            return cells[self.keep]
        merged: dict[str, Any] = {self.subject: subjects.first(cells[self.subject])}
        for name in self.keep[1:]:
            texts = (text for text, _ in subjects.texts(cells[[name]]))
            merged[name] = list(texts) if name in self.text else subjects.listed(cells[name])
        for name in self.mean:
            numbers = parse_numbers(cells[name], name)
            if name in self.from_roster:
                numbers[pd.Series(subjects.numbers).duplicated()] = np.nan
            merged[f"mean_{name}"], merged[f"count_{name}"] = subjects.mean(numbers)
        return pd.DataFrame(merged, pd.Index(subjects.first_rows), dtype=object)

    def texts(self, cells: pd.DataFrame, subjects: Subjects, details: pd.DataFrame) -> pd.DataFrame:
        """Each text, then any names, with the sources attached."""
        names = {name: subjects.names(as_texts(cells[name])) for name in self.name}
        citations, own_names = self._citations(cells), subjects.names(self.names(cells))
        files = cells["file"].to_dict() if self.of_documents else {}
        # By position, since a frame of no columns has no records.
        rows, kept_cells = details.index.tolist(), details.to_numpy(object).tolist()
        texts, sources, headings = [], [], details.columns.tolist()
        for at, (text, places) in enumerate(subjects.texts(cells[self.text])):
            own = [Cell(a, n, c, citations.get(n, ""), files.get(n, "")) for a, n, c in places]
            row, kept = rows[at], dict(zip(headings, kept_cells[at], strict=True))
            subject = kept.pop(self.subject) if self.subject else None
            subject = "" if self.subject and subject is None else subject
            path = f"{cells['folder'][row]}/{files[row]}".lstrip("/") if files else ""
            source = Source(self.file, row, self.text, own, subject, kept, own_names[at], path)
            texts.append(text)
            sources.append(source)
        frame = pd.DataFrame({self.text[0]: texts, **names}, details.index, dtype=object)
        return with_sources(frame, texts, sources)

    def frame(self, cells: pd.DataFrame, subjects: Subjects) -> pd.DataFrame:
        """The details, the texts and their sources, side by side."""
        details = self.details(cells, subjects)
        texts = self.texts(cells, subjects, details)
        frame = details.assign(**texts)
        frame.attrs = texts.attrs
        if self.subject or self.name or self.cite:
            frame[SOURCE_PREFIX + self.text[0]] = source_cells(texts)
        return frame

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
        where = f"in row {texts.index[error.row]}"
        source = sources_in(texts, texts.tolist())[error.row]
        if source and not is_missing(source.subject):
            where = f"of {subject} {as_text(source.subject)!r} (first {where})"
        raise ValueError(f"The text {where} {error.excess}. Split it into several.") from error


def _joined_names(parts: pd.DataFrame) -> list[str]:
    """Such as a first and a last name, for each row."""
    columns = [as_texts(parts[name]) for name in parts]
    given = {cell: "" if is_missing(cell) else cell.strip() for cell in set().union(*columns)}
    rows = zip(*columns, strict=True) if columns else [()] * len(parts)
    return [" ".join(filter(None, map(given.get, row))) for row in rows]


def distinct(columns: Any) -> list[str]:
    """Each of one column or several once, as it is first spelled."""
    return first_spellings(as_list(columns))


def check_apart(roles: Mapping[str, Sequence[str | None]]) -> None:
    """Refuse a column that several of these flags name."""
    flags: dict[str, str] = {}
    for flag, columns in roles.items():
        for name in filter(None, columns):
            if (other := flags.setdefault(label_key(name), flag)) != flag:
                raise ValueError(
                    f"The column {name!r} cannot be both {other} and {flag}. Name another column."
                )
