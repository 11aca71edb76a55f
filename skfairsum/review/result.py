"""What an `Explanation` holds. The copy, page, packet and record are functions of it."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from itertools import chain
from typing import Any, Protocol, Self

import numpy as np
import pandas as pd

from skfairsum._core.ragged import Ragged
from skfairsum._reading import Reader
from skfairsum.io.upgrade import Upgraded
from skfairsum.text.findings import Finding
from skfairsum.text.sentences import Sentences
from skfairsum.text.source import Cell, Source
from skfairsum.text.splitting import Splitter

_FROM_THE_TABLE: Any = None  # the default of a field that `__post_init__` works out
# The fields with a value for each text, and what stands for one that was not given.
PER_TEXT: Any = {"names": "", "sources": None, "findings": (), "choices": {}, "checked": False}


class Summarizer(Protocol):
    """What this folder needs of `skfairsum._summarizer.Summarizer`, which is above it."""

    cut_marker: str | None
    selection: str | None
    n_jobs: int | None

    def explain(self, X: Any) -> Any: ...
    def set_params(self, **parameters: Any) -> Self: ...
    def _check_ready(self) -> None: ...
    def _reader(self) -> Reader: ...
    def _knowing(self, names: Collection[str]) -> Self: ...
    def _name_columns(self) -> list[str]: ...
    def _known_groups(self) -> list[Any]: ...
    def _described(self) -> dict[str, Any]: ...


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

    @classmethod
    def of(cls, summarizer: Summarizer, reader: Reader) -> Self:
        scrubber, criteria = reader.scrubber, reader.criteria
        kinds = criteria.keep, criteria.drop, criteria.mask
        # A pattern that was given no name is called by its own text, and has another label.
        unnamed = (one for one in chain(*kinds) if one.name != one.label or one.name == "<lambda>")
        return cls(
            reader.splitter,
            summarizer.cut_marker,
            scrubber is not None and bool(scrubber.words),
            None if scrubber is None else scrubber.role,
            summarizer.selection,
            [[one.name for one in kind] for kind in kinds],
            frozenset(one.name for one in unnamed),
            [(pattern, f"[{one.label}]") for one in criteria.mask for pattern in one.spellings],
        )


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
        if self.wording is None:
            layout = Ragged(np.bincount(table["document"].to_numpy(np.intp), minlength=n_texts))
            spans = table[["start", "end"]].to_numpy(np.intp)
            vars(self)["wording"] = Sentences(self.texts, spans, layout)
        vars(self).update(
            texts=list(self.texts),
            summaries=list(self.summaries),
            table=table.assign(**{name: v for name, v in unchanged.items() if name not in table}),
            tone=np.empty((len(table), 0)) if self.tone is None else self.tone,
            **{name: vars(self)[name] or [blank] * n_texts for name, blank in PER_TEXT.items()},
        )


def sources_of(result: Result) -> list[Source]:
    return [source or Source.unknown(row) for row, source in enumerate(result.sources, 1)]


def cells_of(result: Result) -> list[Cell]:
    """The cell that each sentence starts in."""
    sources = sources_of(result)
    places = zip(result.table["document"].tolist(), result.table["start"].tolist(), strict=True)
    return [sources[document].cell_at(start) for document, start in places]


def continues_of(result: Result) -> np.ndarray:
    """Which rows are further pieces of a sentence, of which a criterion cut only a remark."""
    continues = result.wording.continues
    return np.zeros(len(result.table), bool) if continues is None else continues
