"""Turn rows of the input into rows of the fair copy and of the record."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from skfairsum._core.files import atomic
from skfairsum._core.ragged import runs
from skfairsum._transformer import FairSumTransformer
from skfairsum.cli.cases import Cases, Columns
from skfairsum.review.overrides import Overrides
from skfairsum.review.record import RECORD_TYPES, Record
from skfairsum.tables.subjects import Subjects
from skfairsum.tables.values import label_key, parse_numbers
from skfairsum.tables.writing import table_writer

_BATCH_CHARACTERS = 1_000_000


class Staged(NamedTuple):
    path: Path
    scratch: Path  # which becomes `path` once every output is whole


def stage(stack: ExitStack, name: str | Path | None, folder: bool = False) -> Any:
    return Staged(Path(name), stack.enter_context(atomic(name, folder))) if name else None


@dataclass(frozen=True)
class Copier:
    columns: Columns
    kept: list[str]  # the subject, if any, comes first
    averaged: list[str]
    explains: bool  # whether anything needs more than the summaries
    overrides: Overrides | None
    types: Mapping[str, Any] = field(default_factory=dict)  # the input's, if it is Parquet
    scale: int = 1  # how many chunks the model reads at once

    def __post_init__(self) -> None:
        made = {label_key(name): name for name in self._made_types}
        for name in self.kept:
            if own := made.get(label_key(name)):
                raise ValueError(f"The copy has its own {own} column. Rename yours to keep it.")

    @property
    def wanted(self) -> list[str]:
        """The columns to read."""
        return list(dict.fromkeys([*self.columns.all, *self.kept, *self.averaged]))

    def run(
        self,
        model: FairSumTransformer,
        chunks: Iterable[pd.DataFrame],
        out: Staged,
        record_file: Staged | None,
        first_row: int = 1,
        show: Callable[[Record], object] = lambda record: None,
        advance: Callable[[int], object] = lambda n_texts: None,
    ) -> Counter[str]:
        """Write the copy and the record, and count. A subject's rows must be in one chunk."""
        tally: Counter[str] = Counter()
        subject = self.columns.subject
        # A merged column lists its values, whatever type they had.
        typed = [name for name in ([subject] if subject else self.kept) if name in self.types]
        with ExitStack() as stack:

            def writer(file: Staged, header: list[str], types: Mapping[str, Any]) -> Any:
                return stack.enter_context(table_writer(file.path, header, types, file.scratch))

            types = {name: self.types[name] for name in typed} | self._made_types
            write = writer(out, [*self.kept, *self._made_types], types)
            header = [*RECORD_TYPES, *(["subject"] if subject else [])]
            write_record = record_file and writer(record_file, header, RECORD_TYPES)
            for cases, copy in self._batches(chunks, tally):
                with cases.naming_limits():
                    if self.explains:
                        record = self._record(model, cases, first_row + tally["summaries"], tally)
                        summaries = {n: record.summaries(of) for n, of in self._summaries.items()}
                        show(record)
                        if write_record:
                            write_record(record.to_frame())
                    else:
                        summaries = {"summary": model.transform(cases.X).tolist()}
                made = pd.DataFrame(summaries, copy.index, dtype=object)
                write(pd.concat([copy, made], axis=1))
                n_empty = int((made == "").all(axis=1).sum())
                tally.update(summaries=len(cases), empty=n_empty, unnamed=cases.n_unnamed)
                advance(len(cases))
        return tally

    @property
    def _summaries(self) -> dict[str, str | None]:
        """The copy's columns of summaries, and which of several text columns each is of."""
        texts = self.columns.texts
        return {"summary": None} if len(texts) == 1 else {f"summary_{t}": t for t in texts}

    @property
    def _made_types(self) -> dict[str, str]:
        types: dict[str, str] = {}
        for name in self.averaged:
            types |= {f"mean_{name}": "double", f"count_{name}": "int64"}
        return types | dict.fromkeys(self._summaries, "string")

    def _batches(
        self, chunks: Iterable[pd.DataFrame], tally: Counter[str]
    ) -> Iterator[tuple[Cases, pd.DataFrame]]:
        """Some cases at a time, and their rows of the copy but for the summaries."""
        for cells in chunks:
            tally.update(rows=len(cells))
            subjects = self.columns.subjects(cells)
            cases = self.columns.cases(cells, subjects)
            if cases.subjects is None:
                yield cases, cells[self.kept]
            else:
                copy = self._merged(cells, subjects, cases.subjects)
                sizes = np.fromiter(map(len, cases.texts), np.intp)
                for run in runs(sizes, self.scale * _BATCH_CHARACTERS):
                    yield cases[run], copy.iloc[run]

    def _merged(self, cells: pd.DataFrame, subjects: Subjects, named: pd.Series) -> pd.DataFrame:
        copy: dict[Any, Any] = {named.name: named}
        for name in self.kept[1:]:
            is_text = name in self.columns.texts
            copy[name] = (
                subjects.texts(cells[[name]]).texts if is_text else subjects.listed(cells[name])
            )
        for name in self.averaged:
            numbers = parse_numbers(cells[name], name)
            copy[f"mean_{name}"], copy[f"count_{name}"] = subjects.mean(numbers)
        return pd.DataFrame(copy, named.index, dtype=object)

    def _record(
        self, model: FairSumTransformer, cases: Cases, first_row: int, tally: Counter[str]
    ) -> Record:
        record = Record.of(model.explain(cases.X), first_row, cases.origins, cases.subjects)
        if self.overrides is not None:
            record = record.overridden(self.overrides)
        tally.update(sentences=record.n_sentences, kept=record.n_kept, overrides=record.n_overrides)
        return record
