"""Turn rows of the input into rows of the copy and of the record."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from skfairsum._core.outputs import Staged
from skfairsum._core.ragged import runs
from skfairsum.review.explanation import Explanation, overridden
from skfairsum.review.overrides import Overrides
from skfairsum.review.record import RECORD_TYPES, record_of, tally_of
from skfairsum.review.summaries import joined
from skfairsum.tables.columns import Columns, naming_limits
from skfairsum.tables.values import label_key
from skfairsum.tables.writing import table_writer

_BATCH_CHARACTERS = 1_000_000


@dataclass(frozen=True)
class Copier:
    columns: Columns
    explains: bool  # whether anything needs more than the summaries
    overrides: Overrides | None
    types: Mapping[str, Any] = field(default_factory=dict)  # the input's, if it is Parquet
    scale: int = 1  # how many chunks the model reads at once

    def __post_init__(self) -> None:
        made = {label_key(name): name for name in self._made_types}
        for name in self.columns.keep:
            if own := made.get(label_key(name)):
                raise ValueError(f"The copy has its own {own} column. Rename yours to keep it.")

    def run(
        self,
        summarizer: Any,
        chunks: Iterable[pd.DataFrame],
        out: Staged,
        record_file: Staged | None,
        first_row: int = 1,
        show: Callable[[Explanation], object] = lambda explanation: None,
        advance: Callable[[int], object] = lambda n_texts: None,
    ) -> Counter[str]:
        """Write the copy and the record, and count. A subject's rows must be in one chunk."""
        tally: Counter[str] = Counter()
        subject, kept = self.columns.subject, self.columns.keep
        # A merged column lists its values, whatever type they had.
        typed = [name for name in ([subject] if subject else kept) if name in self.types]
        with ExitStack() as stack:

            def writer(file: Staged, header: list[str], types: Mapping[str, Any]) -> Any:
                return stack.enter_context(table_writer(file.path, header, types, file.scratch))

            types = {name: self.types[name] for name in typed} | self._made_types
            write = writer(out, [*kept, *self._made_types], types)
            header = [*RECORD_TYPES, *(["subject"] if subject else [])]
            write_record = record_file and writer(record_file, header, RECORD_TYPES)
            for X, details in self._batches(chunks, tally):
                with naming_limits(X.iloc[:, 0], subject):
                    if self.explains:
                        first = first_row + tally["copy_rows"]
                        explanation = self._overridden(summarizer.explain(X), first)
                        summaries = self._by_column(explanation)
                        tally.update(tally_of(explanation))
                        show(explanation)
                        if write_record:
                            write_record(record_of(explanation, first))
                    else:
                        summaries = [summarizer.transform(X).tolist()]
                made = pd.DataFrame(
                    dict(zip(self._summaries, summaries, strict=True)), X.index, dtype=object
                )
                write(pd.concat([details, made], axis=1))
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
            X = self.columns.texts(cells, subjects, details, traced=self.explains)
            sizes = np.fromiter(map(len, X.iloc[:, 0]), np.intp)
            for run in runs(sizes, self.scale * _BATCH_CHARACTERS):
                yield X.iloc[run], details.iloc[run]

    def _overridden(self, explanation: Explanation, first_row: int) -> Explanation:
        if self.overrides is None:
            return explanation
        ours = self.overrides.between(first_row, first_row + len(explanation.texts))
        return overridden(explanation, ours, record_of(explanation, first_row))

    def _by_column(self, explanation: Explanation) -> list[list[str]]:
        if len(self.columns.text) == 1:
            return [explanation.summaries]
        columns = record_of(explanation)["source_column"].to_numpy()
        return [joined(explanation, columns == name) for name in self.columns.text]


def _count_unnamed(X: pd.DataFrame) -> int:
    """The texts that should lose their subject's name, and have no name to go by."""
    names = X.iloc[:, 1:]
    return int(((names == "").all(axis=1) & (X.iloc[:, 0] != "")).sum()) if names.size else 0
