"""What a selection rule decided about each sentence, and why."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from skfairsum._ragged import Ragged

REASONS = ("score", "balance", "always_drop", "min_sentences")
SCORE, BALANCE, ALWAYS_DROP, MIN_SENTENCES = range(len(REASONS))


@dataclass(frozen=True, eq=False)
class Fates:
    utility: np.ndarray
    discrimination: np.ndarray
    score: np.ndarray
    kept: np.ndarray
    reason: np.ndarray  # places in REASONS

    def topped_up(self, layout: Ragged, min_sentences: int) -> Fates:
        """With the best of the dropped sentences restored, up to `min_sentences` a text."""
        if not min_sentences:
            return self
        best_first = np.lexsort((-self.score, ~self.kept, layout.owner))
        restored = np.zeros_like(self.kept)
        restored[best_first] = layout.position < min_sentences
        restored &= ~self.kept
        reason = np.where(restored, MIN_SENTENCES, self.reason)
        return replace(self, kept=self.kept | restored, reason=reason)

    def among(self, allowed: np.ndarray) -> Fates:
        """With the forbidden sentences, which were never scored, back in their places."""

        def spread(values: np.ndarray, filler: float) -> np.ndarray:
            result = np.full(len(allowed), filler, values.dtype)
            result[allowed] = values
            return result

        return Fates(
            spread(self.utility, np.nan),
            spread(self.discrimination, np.nan),
            spread(self.score, np.nan),
            spread(self.kept, False),
            spread(self.reason, ALWAYS_DROP),
        )
