"""Turn rows of the input into rows of the copy and of the record."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from skfairsum._core.outputs import Staged
from skfairsum._core.ragged import runs
from skfairsum.io.columns import Columns, naming_limits
from skfairsum.io.tables.values import label_key
from skfairsum.io.tables.writing import table_writer
from skfairsum.review.explanation import Explanation, concatenated
from skfairsum.review.key import Entry, Key, entries_of
from skfairsum.review.last_check import LastCheck
from skfairsum.review.overrides import Overrides, overridden
from skfairsum.review.packet import is_packet, write_document
from skfairsum.review.page import page_of
from skfairsum.review.record import RECORD_TYPES, Counts, counts_of, record_of
from skfairsum.review.result import Summarizer, cells_of, sources_of
from skfairsum.review.summaries import joined, quotes_of
from skfairsum.text.source import Cell

_BATCH_CHARACTERS = 1_000_000


@dataclass(frozen=True)
class Copier:
    summarizer: Summarizer
    columns: Columns
    check: LastCheck
    overrides: Overrides | None
    key: Key | None
    types: Mapping[str, Any]  # the input's, if it is Parquet
    scale: int  # how many batches the summarizer reads at once

    def run(
        self,
        chunks: Iterable[pd.DataFrame],
        out: Staged,
        record: Staged | None,
        page: Staged | None = None,
        first_row: int = 1,
        advance: Callable[[int], object] = lambda n_texts: None,
    ) -> Counts:
        """Write the files, and count. A subject's rows must be in one chunk."""
        counts, as_packet = Counts(), is_packet(out.path)
        explanations = []  # tables are streamed, but a page and a packet need all texts at once
        with ExitStack() as stack:
            write = None if as_packet else stack.enter_context(self._table_writer(out))
            if record:
                header = [*RECORD_TYPES, *(["subject"] if self.columns.subject else [])]
                writer = table_writer(record.path, header, RECORD_TYPES, record.scratch)
                write_record = stack.enter_context(writer)
            for X, details, n_rows in self._batches(chunks):
                first = first_row + counts.copy_rows
                explanation = self._explain(X, first)
                sentences = record_of(explanation, first) if record else None
                counts += counts_of(explanation, sentences)
                counts += Counts(input_rows=n_rows, texts_without_name=self._n_unnamed(explanation))
                self.check.check_cells(explanation, self.columns.subject)
                if record and len(X):
                    write_record(sentences)
                if write:
                    write(explanation, details)
                if page or as_packet:
                    explanations.append(explanation)
                advance(len(X))
        if explanations:
            whole = concatenated(explanations)
            if as_packet:
                write_document(whole, counts, out, self.key, self.check)
            if page:
                page.write_text(page_of(whole))
        return replace(counts, last_check_masks=self.check.n_masked)

    @contextmanager
    def _table_writer(self, out: Staged) -> Iterator[Callable[[Explanation, pd.DataFrame], None]]:
        """Under a key the rows wait until the end, to be shuffled."""
        code = self.columns.subject or "code"
        coded = {} if self.key is None else {code: "string"}
        kept = {name: self.types[name] for name in self.columns.keep if name in self.types}
        made = _made_types(self.columns)
        header: dict[str, str] = {}
        for name in dict.fromkeys([*coded, *self.columns.keep, *made]):
            masked = self.check.masked(name)
            header[name] = f"{masked} {len(header) + 1}" if masked in header.values() else masked
        types = {header[name]: kind for name, kind in (kept | made | coded).items()}
        frames, entries = list[pd.DataFrame](), list[Entry]()

        def add(explanation: Explanation, details: pd.DataFrame) -> None:
            rows = self._rows(explanation, details).rename(columns=header)
            if self.key is None:
                return write(rows)
            frames.append(rows)
            entries.extend(entries_of(explanation))

        with table_writer(out.path, list(header.values()), types, out.scratch) as write:
            yield add
            if self.key is not None:
                rows = pd.concat(frames).assign(**{header[code]: self.key.codes(entries)})
                write(rows.sort_values(header[code]))

    def _batches(self, chunks: Iterable[pd.DataFrame]) -> Iterator[tuple[Any, Any, int]]:
        """Some texts, their kept columns and means, and how many rows of the input they take."""
        chunks = iter(chunks)
        no_rows = pd.DataFrame(columns=self.columns.wanted)  # still gives a header, or a first page
        for cells in chain([next(chunks, no_rows)], chunks):
            subjects = self.columns.subjects(cells)
            details = self.columns.details(cells, subjects)
            X = self.columns.texts(cells, subjects, details)
            sizes = np.fromiter(map(len, X.iloc[:, 0]), np.intp)
            for run in list(runs(sizes, self.scale * _BATCH_CHARACTERS)) or [slice(0)]:
                yield X.iloc[run], details.iloc[run], sum(map(len, subjects.places[run]))

    def _explain(self, X: pd.DataFrame, first: int) -> Explanation:
        with naming_limits(X.iloc[:, 0], self.columns.subject):
            explanation = self.summarizer.explain(X)
        if self.overrides is None:
            return explanation
        return overridden(explanation, self.overrides.between(first, first + len(X)), first)

    def _n_unnamed(self, explanation: Explanation) -> int:
        pairs = zip(explanation.texts, explanation.names, strict=True)
        return sum(bool(self.columns.name and text and not name.strip()) for text, name in pairs)

    def _rows(self, explanation: Explanation, details: pd.DataFrame) -> pd.DataFrame:
        """The copy's rows, after the last check."""
        rows, check = details.copy(), self.check
        for name in set(self.columns.keep) - {self.columns.subject, *check.forced_columns}:
            rows[name] = pd.Series(map(check.masked, rows[name]), rows.index, object)
        subjects = [source.subject for source in sources_of(explanation)]
        summaries = self._by_column(explanation)
        for name, texts in zip(_summary_columns(self.columns), summaries, strict=True):
            rows[name] = pd.Series(map(check.masked, texts, subjects), rows.index, object)
        return rows

    def _by_column(self, explanation: Explanation) -> list[list[str]]:
        names = self.columns.text
        if self.columns.cite:
            quotes = quotes_of(explanation)
            return [[_cited(own, name) for own in quotes] for name in names]
        if len(names) == 1:
            return [explanation.summaries]
        columns = np.array([cell.column for cell in cells_of(explanation)], object)
        return [joined(explanation, columns == name) for name in names]


def check_header(columns: Columns) -> None:
    """Refuse a kept column that has the name of one that the copy adds."""
    adds_code = columns.is_coded and columns.subject is None
    made = {label_key(name): name for name in [*_made_types(columns), *["code"] * adds_code]}
    for name in columns.keep:
        if own := made.get(label_key(name)):
            raise ValueError(f"The copy has its own {own} column. Rename yours to keep it.")


def _made_types(columns: Columns) -> dict[str, str]:
    """The columns that the copy has and the input lacks."""
    types: dict[str, str] = {}
    for name in columns.mean:
        types |= {f"mean_{name}": "double", f"count_{name}": "int64"}
    return types | dict.fromkeys(_summary_columns(columns), "string")


def _summary_columns(columns: Columns) -> list[str]:
    return ["summary"] if len(columns.text) == 1 else [f"summary_{name}" for name in columns.text]


def _cited(quotes: list[tuple[str, Cell]], column: str) -> str:
    own = ((text, cell.citation) for text, cell in quotes if cell.column == column)
    return "\n\n".join(f"{text} ({citation})" if citation else text for text, citation in own)
