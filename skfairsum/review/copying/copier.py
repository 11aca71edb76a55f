"""Turn rows of the input into rows of the copy and of the record."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from skfairsum._core.outputs import Staged
from skfairsum._core.ragged import runs
from skfairsum.io.columns import Columns, naming_limits
from skfairsum.io.tables.values import label_key
from skfairsum.io.tables.writing import table_writer
from skfairsum.review.counts import Counts, counts_of
from skfairsum.review.document import write_document
from skfairsum.review.explanation import Explanation, concatenated
from skfairsum.review.key import Entry, Key, entries_of
from skfairsum.review.last_check import LastCheck
from skfairsum.review.overrides import Overrides, overridden
from skfairsum.review.packet import is_packet
from skfairsum.review.page import page_of
from skfairsum.review.record import RECORD_TYPES, record_of
from skfairsum.review.result import cells_of, sources_of
from skfairsum.review.summaries import joined, quotes_of
from skfairsum.review.summarizer import Summarizer
from skfairsum.text.source import Cell

_BATCH_CHARACTERS = 1_000_000


@dataclass(frozen=True)
class Copier:
    columns: Columns
    check: LastCheck
    overrides: Overrides | None
    key: Key | None
    types: Mapping[str, Any] = field(default_factory=dict)  # the input's, if it is Parquet
    scale: int = 1  # how many batches the summarizer reads at once

    def run(
        self,
        summarizer: Summarizer,
        chunks: Iterable[pd.DataFrame],
        out: Staged,
        record: Staged | None,
        page: Staged | None = None,
        first_row: int = 1,
        advance: Callable[[int], object] = lambda n_texts: None,
    ) -> Counts:
        """Write the files, and count. A subject's rows must be in one chunk."""
        counts, as_packet, is_coded = Counts(), is_packet(out.path), self.key is not None
        # A table is streamed. A page, a packet and a shuffled order need all the texts at once.
        explanations: list[Explanation] = []
        frames: list[pd.DataFrame] = []
        entries: list[Entry] = []
        with ExitStack() as stack:
            write = None if as_packet else stack.enter_context(self._table_writer(out))
            write_record = record and stack.enter_context(self._record_writer(record))
            for X, details, n_rows in self._batches(chunks):
                first = first_row + counts.copy_rows
                explanation = self._explain(summarizer, X, first)
                sentences = record_of(explanation, first) if write_record else None
                counts += replace(
                    counts_of(explanation, sentences),
                    input_rows=n_rows,
                    texts_without_name=self._count_unnamed(explanation),
                )
                self.check.check_cells(explanation, self.columns.subject)
                if write_record and len(X):
                    write_record(sentences)
                if page or as_packet:
                    explanations.append(explanation)
                if write and is_coded:
                    frames.append(self._rows(explanation, details))
                    entries += entries_of(explanation)
                elif write:
                    write(self._rows(explanation, details))
                advance(len(X))
            if write and self.key is not None:
                coded = pd.concat(frames).assign(**{self._code_column: self.key.codes(entries)})
                write(coded.sort_values(self._code_column))
        if explanations:
            whole = concatenated(explanations)
            if as_packet:
                write_document(whole, counts, out, self.key, self.check)
            if page:
                page.write_text(page_of(whole))
        return replace(counts, last_check_masks=self.check.n_masked)

    @property
    def _code_column(self) -> str:
        return self.columns.subject or "code"

    @contextmanager
    def _table_writer(self, out: Staged) -> Iterator[Callable[[pd.DataFrame], None]]:
        coded = {} if self.key is None else {self._code_column: "string"}
        kept = {name: self.types[name] for name in self.columns.keep if name in self.types}
        made = _made_types(self.columns)
        header: dict[str, str] = {}
        for name in dict.fromkeys([*coded, *self.columns.keep, *made]):
            masked = self.check.masked(name)
            header[name] = f"{masked} {len(header) + 1}" if masked in header.values() else masked
        types = {header[name]: kind for name, kind in (kept | made | coded).items()}
        with table_writer(out.path, list(header.values()), types, out.scratch) as write:
            yield lambda rows: write(rows.rename(columns=header))

    def _record_writer(self, record: Staged) -> Any:
        header = [*RECORD_TYPES, *(["subject"] if self.columns.subject else [])]
        return table_writer(record.path, header, RECORD_TYPES, record.scratch)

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

    def _explain(self, summarizer: Summarizer, X: pd.DataFrame, first: int) -> Explanation:
        with naming_limits(X.iloc[:, 0], self.columns.subject):
            explanation = summarizer.explain(X)
        if self.overrides is None:
            return explanation
        return overridden(explanation, self.overrides.between(first, first + len(X)), first)

    def _count_unnamed(self, explanation: Explanation) -> int:
        pairs = zip(explanation.texts, explanation.names, strict=True)
        return sum(bool(self.columns.name and text and not name.strip()) for text, name in pairs)

    def _rows(self, explanation: Explanation, details: pd.DataFrame) -> pd.DataFrame:
        """The copy's rows, after the last check."""
        rows, check = details.copy(), self.check
        for name in set(self.columns.keep) - {self.columns.subject, *check.forced_columns}:
            rows[name] = pd.Series(map(check.masked, rows[name]), rows.index, object)
        subjects = [source.subject for source in sources_of(explanation)]
        for name, texts in zip(
            _summary_columns(self.columns), self._by_column(explanation), strict=True
        ):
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
