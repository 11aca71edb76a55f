"""What a run counts: for the receipt, the packet's first page and the closing notes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import compress
from operator import ne
from typing import Any

import pandas as pd

from skfairsum.review.cues import cues_left
from skfairsum.review.record import serious_of
from skfairsum.review.result import Result


@dataclass(frozen=True)
class Counts:
    """The receipt holds these fields under their names."""

    input_rows: int = 0
    copy_rows: int = 0
    empty_summaries: int = 0
    sentences: int = 0
    kept_sentences: int = 0
    overrides: int = 0
    edits: int = 0
    choices: int = 0  # kept sentences that a choice in the cast, or a masked word, changed
    serious_cut: int = 0
    kept_with_cues: int = 0
    cues: Mapping[str, int] = field(default_factory=dict)  # kept sentences, by the kind of cue
    criteria: Mapping[str, int] = field(default_factory=dict)  # sentences that each one matched
    texts_without_name: int = 0  # though a column of names was given
    last_check_masks: int = 0

    def __add__(self, other: Counts) -> Counts:
        return Counts(**{name: _sum(own, vars(other)[name]) for name, own in vars(self).items()})


def _sum(left: Any, right: Any) -> Any:
    if isinstance(left, int):
        return left + right
    return {name: left.get(name, 0) + right.get(name, 0) for name in left | right}


def counts_of(result: Result, record: pd.DataFrame | None = None) -> Counts:
    """Its `record`, where one was made, saves looking for serious remarks again."""
    serious = serious_of(result, only_cut=True) if record is None else record["serious"]
    table, kept = result.table, result.table["kept"].to_numpy(bool)
    chosen = table["model_sentence"].to_numpy(object)
    is_edited = table["sentence"].to_numpy(object) != chosen
    cues = [{kind for _, kind in own} for own in compress(cues_left(result), kept) if own]
    return Counts(
        copy_rows=len(result.texts),
        empty_summaries=result.summaries.count(""),
        sentences=len(table),
        kept_sentences=int(kept.sum()),
        overrides=int((kept != table["model_kept"]).sum()),
        edits=int((kept & is_edited).sum()),
        choices=sum(compress(map(ne, chosen, result.wording.strings), kept)),
        serious_cut=int(pd.notna(serious).sum()),
        kept_with_cues=len(cues),
        cues=dict(Counter(sorted(kind for kinds in cues for kind in kinds))),
        criteria=dict(result.matches),
    )
