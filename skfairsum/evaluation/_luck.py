"""How much leakage luck alone would show, for each group."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.stats import norm

from skfairsum._core.auc import chance_spreads
from skfairsum.evaluation._statistics import Measurement

# The strongest of several attackers is a little lucky even when there is nothing to find.
_STANDARD_DEVIATIONS = 2.2
TOO_WIDE_SPREAD, _USEFUL_SPREAD = 0.06, 0.04  # standard deviations of an AUC


@dataclass(frozen=True, eq=False)
class Luck:
    spreads: np.ndarray  # of each group's AUC; NaN for one that was not tested

    @classmethod
    def of(cls, cut: Measurement) -> Self:
        groups = cut.by_group
        # A subject's texts resemble one another, which only the bound allows for.
        margins = (groups["leakage_bound"] - groups["leakage_auc"]).to_numpy() / norm.ppf(0.95)
        return cls(np.maximum(chance_spreads(groups["size"].to_numpy()), margins))

    @property
    def _n_groups(self) -> int:
        return int(np.isfinite(self.spreads).sum())

    @property
    def reaches(self) -> np.ndarray:
        """The AUC that each group can have by luck. The more groups, the luckier the luckiest."""
        n_chances = self._n_groups if self._n_groups > 2 else 1
        return 0.5 + norm.isf(norm.sf(_STANDARD_DEVIATIONS) / n_chances) * self.spreads

    def exceeded(self, found: Measurement) -> np.ndarray:
        """Which groups clearly show."""
        return found.by_group["leakage_auc"].to_numpy() > self.reaches

    @property
    def hides_all(self) -> bool:
        """Whether the texts are too few even for the mean over the groups."""
        return math.sqrt(np.nanmean(self.spreads**2) / (self._n_groups - 1)) > TOO_WIDE_SPREAD

    @property
    def hides_a_group(self) -> bool:
        return bool(np.nanmax(self.spreads) > TOO_WIDE_SPREAD)

    def texts_needed(self, n_texts: int) -> int:
        """For an answer about every group, at their present shares."""
        factor = max((np.nanmax(self.spreads) / _USEFUL_SPREAD) ** 2, 1.5)
        return 100 * math.ceil(n_texts * factor / 100)
