"""What was decided about each sentence, and why."""

from __future__ import annotations

from dataclasses import dataclass, fields, replace
from enum import IntEnum

import numpy as np

from skfairsum._core.ragged import Ragged
from skfairsum._reading import Reading
from skfairsum.criteria.remarks import Pieces


class Reason(IntEnum):
    """What decided. `explain` gives the names in lower case."""

    SCORE = 0
    BALANCE = 1
    ALWAYS_DROP = 2
    MIN_SENTENCES = 3
    ALWAYS_KEEP = 4
    OVERRIDE = 5
    GIVEAWAY = 6
    PART = 7
    CONTEXT = 8
    TONE = 9
    GROUP = 10
    LENGTH = 11
    REST = 12


REASONS = np.array([reason.name.lower() for reason in Reason], object)


@dataclass(frozen=True, eq=False)
class Selection:
    utility: np.ndarray
    discrimination: np.ndarray
    score: np.ndarray
    kept: np.ndarray
    reason: np.ndarray
    giveaway: np.ndarray  # whether it alone points to the group
    # Sentences x columns. Its mean over some sentences, weighted by their words, estimates the
    # decision that they speak for, in standard deviations. No columns where a rule cannot tell.
    tone: np.ndarray

    @classmethod
    def of_all(cls, n_sentences: int) -> Selection:
        """Keep the rest: what is chosen where there is no model, and so no score."""
        unscored, kept = np.full(n_sentences, np.nan), np.ones(n_sentences, bool)
        reason, tone = np.full(n_sentences, Reason.REST), np.empty((n_sentences, 0))
        return cls(unscored, unscored, unscored, kept, reason, ~kept, tone)

    def keeping(self, sentences: np.ndarray, reason: Reason) -> Selection:
        return replace(
            self, kept=self.kept | sentences, reason=np.where(sentences, reason, self.reason)
        )

    def within_criteria(
        self, reading: Reading, min_sentences: int = 0, top_up_by: str = "discrimination"
    ) -> Selection:
        """What a rule chose among the allowed sentences, as a selection among all of them."""
        selection = self.keeping(reading.must_stay, Reason.ALWAYS_KEEP)
        selection = selection._topped_up(reading.sentences.layout, min_sentences, top_up_by)
        return selection.among(reading.allowed)

    def by_piece(self, pieces: Pieces) -> Selection:
        """With a row for each piece. Those that the criteria allow share their sentence's fate."""
        allowed = ~pieces.must_go
        rows = pieces.sentence[allowed]
        return Selection(*(getattr(self, one.name)[rows] for one in fields(self))).among(allowed)

    def _topped_up(self, layout: Ragged, min_sentences: int, by: str) -> Selection:
        """With dropped sentences restored, up to `min_sentences` a text.

        The least revealing come first, or with `by="score"` the best-scoring.
        """
        if (layout.sum(self.kept) >= min_sentences).all():
            return self
        costs = (-self.score,) if by == "score" else (self.discrimination, self.giveaway)
        best_first = np.lexsort((*costs, ~self.kept, layout.owner))
        wanted = np.zeros_like(self.kept)
        wanted[best_first] = layout.position < min_sentences
        return self.keeping(wanted & ~self.kept, Reason.MIN_SENTENCES)

    def among(self, allowed: np.ndarray) -> Selection:
        """With the forbidden sentences, which were never scored, back in their places."""

        def spread(values: np.ndarray, filler: float) -> np.ndarray:
            result = np.full((len(allowed), *values.shape[1:]), filler, values.dtype)
            result[allowed] = values
            return result

        return Selection(
            spread(self.utility, np.nan),
            spread(self.discrimination, np.nan),
            spread(self.score, np.nan),
            spread(self.kept, False),
            spread(self.reason, Reason.ALWAYS_DROP),
            spread(self.giveaway, False),
            spread(self.tone, np.nan),
        )
