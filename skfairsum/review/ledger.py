"""What the model chose, what a person changed, and all it takes to join the summaries again."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Self

import numpy as np
import pandas as pd

from skfairsum._core.ragged import Ragged
from skfairsum.review.overrides import Overrides
from skfairsum.selection.cut import Cut
from skfairsum.selection.result import REASONS, Reason
from skfairsum.text.sentences import Sentences
from skfairsum.text.splitting import Splitter


@dataclass(frozen=True, eq=False)
class Ledger:
    texts: list[str]
    summaries: list[str]
    chosen: pd.DataFrame  # a row for each sentence, as the model left it
    kept: np.ndarray
    notes: np.ndarray | None
    wording: Sentences  # what summaries quote: scrubbed, where the model scrubs
    splitter: Splitter
    marker: str | None
    giveaway: np.ndarray
    tone: np.ndarray

    @classmethod
    def of_cuts(cls, cuts: Sequence[Cut]) -> Self:
        firsts = np.cumsum([0] + [len(cut.sentences.texts) for cut in cuts[:-1]])
        chosen = pd.concat(map(_tabulate, cuts, firsts), ignore_index=True)
        wording = Sentences(
            _chained(cut.sentences.texts for cut in cuts),
            np.concatenate([cut.sentences.spans for cut in cuts]),
            Ragged(np.concatenate([cut.sentences.layout.counts for cut in cuts])),
        )
        return cls(
            _chained(cut.sentences.originals.texts for cut in cuts),
            _chained(cut.summaries() for cut in cuts),
            chosen,
            chosen["kept"].to_numpy(),
            None,
            wording,
            cuts[0].splitter,
            cuts[0].marker,
            np.concatenate([cut.selection.giveaway for cut in cuts]),
            np.concatenate([cut.selection.tone for cut in cuts]),
        )

    @classmethod
    def of_table(cls, texts: list[str], summaries: list[str], table: pd.DataFrame) -> Self:
        """Of a model that is not at hand, so with the default splitter and no marker."""
        layout = Ragged(np.bincount(table["document"].to_numpy(np.intp), minlength=len(texts)))
        wording = Sentences(texts, table[["start", "end"]].to_numpy(np.intp), layout)
        kept, splitter = table["kept"].to_numpy(bool), Splitter("en", None)
        giveaway, tone = np.zeros_like(kept), np.empty((len(kept), 0))
        return cls(texts, summaries, table, kept, None, wording, splitter, None, giveaway, tone)

    @property
    def changed(self) -> np.ndarray:
        return self.kept != self.chosen["kept"].to_numpy()

    def to_frame(self) -> pd.DataFrame:
        table = self.chosen.copy(deep=False)
        table["kept"] = self.kept
        table["reason"] = table["reason"].mask(self.changed, REASONS[Reason.OVERRIDE])
        if self.notes is not None:
            table["note"] = pd.Series(self.notes, table.index, object)
        return table

    def overridden(self, overrides: Overrides, places: pd.DataFrame) -> Self:
        """`places` has a row for each sentence, with the columns that `overrides` ties to."""
        at, wishes = overrides.match(places, self.chosen["kept"].to_numpy())
        kept, notes = self.kept.copy(), self.notes
        kept[at] = wishes["kept"]
        if "note" in wishes:
            notes = np.full(len(kept), "", object) if notes is None else notes.copy()
            notes[at] = wishes["note"]

        touched = np.unique(self.wording.layout.owner[kept != self.kept])
        layout, rows = self.wording.layout.take(touched)
        some = Sentences([self.wording.texts[i] for i in touched], self.wording.spans[rows], layout)
        summaries = np.array(self.summaries, object)
        summaries[touched] = some.join(kept[rows], self.splitter, self.marker)
        return replace(self, summaries=summaries.tolist(), kept=kept, notes=notes)

    def summaries_of(self, sentences: np.ndarray) -> list[str]:
        """The summaries, were these the texts' only sentences."""
        if sentences.all():
            return self.summaries
        excerpts = _excerpts(self.wording, sentences)
        return excerpts.join(self.kept[sentences], self.splitter, self.marker)


def _excerpts(whole: Sentences, wanted: np.ndarray) -> Sentences:
    """Texts of only the wanted sentences, with a blank line where others stood."""
    texts, spans = [""] * len(whole.texts), []
    owners, edges = whole.layout.owner.tolist(), whole.spans.tolist()
    for at in np.flatnonzero(wanted).tolist():
        owner, (start, end) = owners[at], edges[at]
        if texts[owner]:
            texts[owner] += (
                whole.texts[owner][edges[at - 1][1] : start] if wanted[at - 1] else "\n\n"
            )
        spans.append((len(texts[owner]), len(texts[owner]) + end - start))
        texts[owner] += whole.texts[owner][start:end]
    return Sentences(texts, np.array(spans, np.intp).reshape(-1, 2), whole.layout.filter(wanted))


def _chained(pieces: Iterable[Iterable[str]]) -> list[str]:
    return list(chain.from_iterable(pieces))


def _tabulate(cut: Cut, first_document: int) -> pd.DataFrame:
    sentences, originals, selection = cut.sentences, cut.sentences.originals, cut.selection
    return pd.DataFrame(
        {
            "document": first_document + sentences.layout.owner,
            "start": originals.spans[:, 0],
            "end": originals.spans[:, 1],
            "sentence": pd.Series(sentences.strings, dtype=object),
            "utility": selection.utility,
            "discrimination": selection.discrimination,
            "score": selection.score,
            "kept": selection.kept,
            "reason": REASONS[selection.reason],
            "original": pd.Series(originals.strings, dtype=object),
            "part": sentences.part,
            "criterion": pd.Series(cut.criterion, dtype=object),
        }
    )
