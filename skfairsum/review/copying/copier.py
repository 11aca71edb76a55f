"""Turn rows of the input into rows of the copy and of the record."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack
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
from skfairsum.review.document import labels_of, names_shown, warn_of_names, write_document
from skfairsum.review.explanation import Explanation, concatenated
from skfairsum.review.key import Key
from skfairsum.review.overrides import Overrides, overridden
from skfairsum.review.packet import is_packet
from skfairsum.review.page import page_of
from skfairsum.review.record import RECORD_TYPES, record_of
from skfairsum.review.result import cells_of
from skfairsum.review.summaries import joined, quotes_of
from skfairsum.review.summarizer import Summarizer
from skfairsum.text.source import Cell

_BATCH_CHARACTERS = 1_000_000


@dataclass(frozen=True)
class Copier:
    columns: Columns
    overrides: Overrides | None
    key: Key | None
    types: Mapping[str, Any] = field(default_factory=dict)  # the input's, if it is Parquet
    scale: int = 1  # how many batches the summarizer reads at once

    def __post_init__(self) -> None:
        adds_code = self.key is not None and self.columns.subject is None
        made = {label_key(name): name for name in [*self._made_types, *["code"] * adds_code]}
        for name in self.columns.keep:
            if own := made.get(label_key(name)):
                raise ValueError(f"The copy has its own {own} column. Rename yours to keep it.")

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
        frames, labels, shown = [], [], Counter[str]()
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
                    texts_without_name=_count_unnamed(X),
                )
                if any(self.columns.shown(is_coded)) and not self.columns.naming(is_coded):
                    shown += names_shown(explanation, is_coded)
                if write_record and len(X):
                    write_record(sentences)
                if page or as_packet:
                    explanations.append(explanation)
                if write and is_coded:
                    frames.append(self._rows(explanation, details))
                    labels += labels_of(explanation)
                elif write:
                    write(self._rows(explanation, details))
                advance(len(X))
            if write and self.key is not None:
                coded = pd.concat(frames).assign(**{self._code_column: self.key.codes(labels)})
                write(coded.sort_values(self._code_column))
        if explanations:
            whole = concatenated(explanations, explanations[0].rule)
            if as_packet:
                write_document(whole, counts, out, self.key)
            if page:
                page.write_text(page_of(whole))
        warn_of_names(shown)
        return counts

    @property
    def _summary_columns(self) -> list[str]:
        texts = self.columns.text
        return ["summary"] if len(texts) == 1 else [f"summary_{name}" for name in texts]

    @property
    def _code_column(self) -> str:
        return self.columns.subject or "code"

    @property
    def _made_types(self) -> dict[str, str]:
        """The columns that the copy has and the input lacks."""
        types: dict[str, str] = {}
        for name in self.columns.mean:
            types |= {f"mean_{name}": "double", f"count_{name}": "int64"}
        return types | dict.fromkeys(self._summary_columns, "string")

    def _table_writer(self, out: Staged) -> Any:
        coded = {} if self.key is None else {self._code_column: "string"}
        kept = {name: self.types[name] for name in self.columns.keep if name in self.types}
        header = list(dict.fromkeys([*coded, *self.columns.keep, *self._made_types]))
        return table_writer(out.path, header, kept | self._made_types | coded, out.scratch)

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

    def _rows(self, explanation: Explanation, details: pd.DataFrame) -> pd.DataFrame:
        summaries = dict(zip(self._summary_columns, self._by_column(explanation), strict=True))
        return pd.concat([details, pd.DataFrame(summaries, details.index, dtype=object)], axis=1)

    def _by_column(self, explanation: Explanation) -> list[list[str]]:
        names = self.columns.text
        if self.columns.cite:
            quotes = quotes_of(explanation)
            return [[_cited(own, name) for own in quotes] for name in names]
        if len(names) == 1:
            return [explanation.summaries]
        columns = np.array([cell.column for cell in cells_of(explanation)], object)
        return [joined(explanation, columns == name) for name in names]


def _cited(quotes: list[tuple[str, Cell]], column: str) -> str:
    own = ((text, cell.citation) for text, cell in quotes if cell.column == column)
    return "\n\n".join(f"{text} ({citation})" if citation else text for text, citation in own)


def _count_unnamed(X: pd.DataFrame) -> int:
    """The texts that should lose their subject's name, and have no name to go by."""
    names = X.iloc[:, 1:]
    return int(((names == "").all(axis=1) & (X.iloc[:, 0] != "")).sum()) if names.size else 0
