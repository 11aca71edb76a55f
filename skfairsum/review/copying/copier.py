"""Turn rows of the input into rows of the copy and of the record."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from skfairsum._core.outputs import Staged
from skfairsum._core.ragged import runs
from skfairsum.io.columns import Columns, naming_limits
from skfairsum.io.tables.values import label_key
from skfairsum.io.tables.writing import table_writer
from skfairsum.review.copying.summarizers import method_of
from skfairsum.review.copying.writers import Write, document_copy, table_copy
from skfairsum.review.document import names_shown
from skfairsum.review.explanation import Explanation, overridden
from skfairsum.review.key import Key
from skfairsum.review.overrides import Overrides
from skfairsum.review.packet import is_packet
from skfairsum.review.record import RECORD_TYPES, cells_of, record_of, tally_of
from skfairsum.review.summaries import joined, quotes_of
from skfairsum.text.sources import Cell

_BATCH_CHARACTERS = 1_000_000


@dataclass(frozen=True)
class Copier:
    columns: Columns
    traces: bool  # whether anything needs to know the cell that a sentence is from
    overrides: Overrides | None
    key: Key | None
    types: Mapping[str, Any] = field(default_factory=dict)  # the input's, if it is Parquet
    scale: int = 1  # how many chunks the model reads at once

    def __post_init__(self) -> None:
        adds_code = self.key is not None and self.columns.subject is None
        made = {label_key(name): name for name in [*self._made_types, *["code"] * adds_code]}
        for name in self.columns.keep:
            if own := made.get(label_key(name)):
                raise ValueError(f"The copy has its own {own} column. Rename yours to keep it.")

    def run(
        self,
        summarizer: Any,
        chunks: Iterable[pd.DataFrame],
        out: Staged,
        record: Staged | None,
        first_row: int = 1,
        show: Callable[[Explanation], object] = lambda explanation: None,
        advance: Callable[[int], object] = lambda n_texts: None,
    ) -> Counter[str]:
        """Write the copy and the record, and count. A subject's rows must be in one chunk."""
        tally: Counter[Any] = Counter()
        subject, is_coded = self.columns.subject, self.key is not None
        # A whole column of names was warned of before the run.
        may_show_names = any(self.columns.shown(is_coded)) and not self.columns.naming(is_coded)
        with ExitStack() as stack:
            write, write_record = stack.enter_context(self._writer(summarizer, out, tally)), None
            if record is not None:
                header = [*RECORD_TYPES, *(["subject"] if subject else [])]
                writer = table_writer(record.path, header, RECORD_TYPES, record.scratch)
                write_record = stack.enter_context(writer)
            for X, details in self._batches(chunks, tally):
                first = first_row + tally["copy_rows"]
                with naming_limits(X.iloc[:, 0], subject):
                    explanation = summarizer.explain(X)
                if self.overrides is not None:
                    ours = self.overrides.between(first, first + len(X))
                    explanation = overridden(explanation, ours, first)
                rows = record_of(explanation, first) if write_record else None
                tally.update(tally_of(explanation, rows))
                if may_show_names:
                    tally.update(names_shown(explanation, is_coded))
                show(explanation)
                if write_record and rows is not None:
                    write_record(rows)
                summaries = zip(self._summaries, self._by_column(explanation), strict=True)
                made = pd.DataFrame(dict(summaries), X.index, dtype=object)
                write(pd.concat([details, made], axis=1), explanation)
                n_empty = int((made == "").all(axis=1).sum())
                tally.update(copy_rows=len(X), empty_summaries=n_empty, unnamed=_count_unnamed(X))
                advance(len(X))
        return tally

    @property
    def _summaries(self) -> list[str]:
        """The copy's columns of summaries: one for each column of texts."""
        texts = self.columns.text
        return ["summary"] if len(texts) == 1 else [f"summary_{name}" for name in texts]

    @property
    def _made_types(self) -> dict[str, str]:
        types: dict[str, str] = {}
        for name in self.columns.mean:
            types |= {f"mean_{name}": "double", f"count_{name}": "int64"}
        return types | dict.fromkeys(self._summaries, "string")

    def _batches(
        self, chunks: Iterable[pd.DataFrame], tally: Counter[str]
    ) -> Iterator[tuple[pd.DataFrame, pd.DataFrame]]:
        """Some texts at a time, and their rows of the copy but for the summaries."""
        for cells in chunks:
            tally.update(input_rows=len(cells))
            subjects = self.columns.subjects(cells)
            details = self.columns.details(cells, subjects)
            X = self.columns.texts(cells, subjects, details, traced=self.traces)
            sizes = np.fromiter(map(len, X.iloc[:, 0]), np.intp)
            for run in runs(sizes, self.scale * _BATCH_CHARACTERS):
                yield X.iloc[run], details.iloc[run]

    def _writer(
        self, summarizer: Any, out: Staged, tally: Counter[Any]
    ) -> AbstractContextManager[Write]:
        if is_packet(out.path):
            return document_copy(out, method_of(summarizer), tally, self.key)
        kept = self.columns.keep
        types = {name: self.types[name] for name in kept if name in self.types} | self._made_types
        coded = self.columns.subject or "code"
        return table_copy(out, [*kept, *self._made_types], types, self.key, coded)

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
