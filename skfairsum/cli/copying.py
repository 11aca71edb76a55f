"""Turn rows of the input into rows of the fair copy and of the record."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from skfairsum._core.limits import MAX_TEXT_LENGTH
from skfairsum._transformer import FairSumTransformer
from skfairsum.tables.values import as_text
from skfairsum.tables.writing import table_writer

SUMMARY = "summary"
_RECORD_TYPES = {
    "row": "int64",
    "start": "int64",
    "end": "int64",
    "sentence": "string",
    "utility": "double",
    "discrimination": "double",
    "score": "double",
    "kept": "bool",
    "reason": "string",
}


@dataclass(frozen=True)
class Tally:
    summaries: int = 0
    empty: int = 0

    def __add__(self, other: Tally) -> Tally:
        return Tally(self.summaries + other.summaries, self.empty + other.empty)


@dataclass(frozen=True)
class Copier:
    text: str
    copied: list[str]  # the subject, if any, and the columns to keep
    subject: str | None
    types: Mapping[str, Any]

    def run(
        self,
        model: FairSumTransformer,
        chunks: Iterable[pd.DataFrame],
        out: Path,
        record: Path | None,
        first_row: int = 1,
        advance: Callable[[int], object] = lambda n_rows: None,
    ) -> Tally:
        tally = Tally()
        with ExitStack() as stack:
            types = {name: self.types[name] for name in self.copied if name in self.types}
            write = stack.enter_context(table_writer(out, [*self.copied, SUMMARY], types))
            if record is not None:
                columns = [*_RECORD_TYPES, *(["subject"] if self.subject else [])]
                write_record = stack.enter_context(table_writer(record, columns, _RECORD_TYPES))
            for chunk in chunks:
                texts = self._texts(chunk)
                if record is None:
                    summaries = list(model.transform(texts))
                else:
                    explanation = model.explain(texts)
                    summaries = explanation.summaries
                    write_record(
                        self._record(explanation.to_frame(), chunk, first_row + tally.summaries)
                    )
                column = pd.Series(summaries, chunk.index, object)
                write(chunk[self.copied].assign(**{SUMMARY: column}))
                tally += Tally(len(summaries), summaries.count(""))
                advance(len(summaries))
        return tally

    def _texts(self, chunk: pd.DataFrame) -> list[str]:
        texts = [as_text(cell) for cell in chunk[self.text]]
        for row, text in zip(chunk.index, texts, strict=True):
            if len(text) > MAX_TEXT_LENGTH:
                raise ValueError(
                    f"The text in row {row} has {len(text):,} characters, over the limit of "
                    f"{MAX_TEXT_LENGTH:,}. Split it into several rows."
                )
        return texts

    def _record(self, sentences: pd.DataFrame, chunk: pd.DataFrame, first_row: int) -> pd.DataFrame:
        document = sentences.pop("document").to_numpy()
        sentences.insert(0, "row", first_row + document)
        sentences = sentences[list(_RECORD_TYPES)]
        if self.subject:
            sentences["subject"] = chunk[self.subject].to_numpy()[document]
        return sentences
