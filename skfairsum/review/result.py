"""What an `Explanation` holds. The copy, page, packet and record are functions of it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from skfairsum._core.ragged import Ragged
from skfairsum.io.upgrade import Upgraded
from skfairsum.text.findings import Finding
from skfairsum.text.sentences import Sentences
from skfairsum.text.source import Cell, Source
from skfairsum.text.splitting import Splitter

_FROM_THE_TABLE: Any = None  # the default of a field that `__post_init__` works out


@dataclass(frozen=True)
class Method:
    """How the summaries were made."""

    splitter: Splitter = field(default_factory=Splitter)
    marker: str | None = None
    scrubbed: bool = False  # whether more than names was scrubbed
    role: str | None = None
    selection: str | None = None  # None where no model chose
    criteria: Sequence[Sequence[str]] = ((), (), ())  # the names of those that keep, drop and mask
    unnamed: frozenset[str] = frozenset()  # those called by their pattern, which may hold a name
    masks: Sequence[tuple[re.Pattern[str], str]] = ()  # of the criteria: each with what it writes


@dataclass(frozen=True, eq=False, repr=False)
class Result(Upgraded):
    """`Explanation` documents the fields, and adds the methods that call the writers."""

    texts: list[str]
    summaries: list[str]
    table: pd.DataFrame
    _: KW_ONLY
    wording: Sentences = _FROM_THE_TABLE
    tone: np.ndarray = _FROM_THE_TABLE
    names: Sequence[str] = ()
    sources: Sequence[Source | None] = ()
    method: Method = field(default_factory=Method)
    matches: Mapping[str, int] = field(default_factory=dict)
    findings: Sequence[Sequence[Finding]] = ()
    choices: Sequence[Mapping[str, str]] = ()
    checked: Sequence[bool] = ()

    def __post_init__(self) -> None:
        """A table alone stands for texts that were neither scrubbed nor overridden."""
        table, n_texts = self.table, len(self.texts)
        unchanged = {
            "model_kept": table["kept"],
            "model_sentence": table["sentence"],
            "model_reason": table["reason"],
            "giveaway": False,
            "cue_spans": pd.Series([()] * len(table), table.index, object),
        }
        layout = Ragged(np.bincount(table["document"].to_numpy(np.intp), minlength=n_texts))
        spans = table[["start", "end"]].to_numpy(np.intp)
        vars(self).update(
            texts=list(self.texts),
            summaries=list(self.summaries),
            table=table.assign(**{name: v for name, v in unchanged.items() if name not in table}),
            wording=self.wording or Sentences(self.texts, spans, layout),
            tone=np.empty((len(table), 0)) if self.tone is None else self.tone,
            names=self.names or [""] * n_texts,
            sources=self.sources or [None] * n_texts,
            findings=self.findings or [()] * n_texts,
            choices=self.choices or [{}] * n_texts,
            checked=self.checked or [False] * n_texts,
        )


def sources_of(result: Result, first_row: int = 1) -> list[Source]:
    """`first_row` numbers the first text, if that is from no file."""
    return [source or Source.unknown(row) for row, source in enumerate(result.sources, first_row)]


def cells_of(result: Result, first_row: int = 1) -> list[Cell]:
    """The cell that each sentence starts in."""
    sources = sources_of(result, first_row)
    places = zip(result.table["document"].tolist(), result.table["start"].tolist(), strict=True)
    return [sources[document].cell_at(start) for document, start in places]
