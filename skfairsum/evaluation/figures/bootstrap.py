"""Figures with bootstrap intervals. A resample is a row of weights over the texts."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

_MOST_RESAMPLES, _FEWEST_RESAMPLES = 400, 100
_MOST_WEIGHTS = 10_000_000


@dataclass(frozen=True, eq=False)
class Estimate:
    """A figure on the test texts, followed by its value in each resample."""

    values: np.ndarray
    limits: tuple[float, float] | None = None  # where the resamples' percentiles will not do

    def __sub__(self, other: Estimate) -> Estimate:
        return Estimate(self.values - other.values)

    @property
    def value(self) -> float:
        return float(self.values[0])

    @property
    def low(self) -> float:
        return float(np.minimum(self._ends[0], self.value))

    @property
    def high(self) -> float:
        return float(np.maximum(self._ends[1], self.value))

    @property
    def _ends(self) -> Any:
        if self.limits or np.isnan(self.value):
            return self.limits or (np.nan, np.nan)
        return np.nanpercentile(self.values, [2.5, 97.5])


def resample(subjects: np.ndarray, is_tested: np.ndarray, seed: int) -> np.ndarray:
    """Weights of 1, then of resamples of whole subjects, the tested ones among themselves.

    All settings and splits share them, so that differences between settings are paired.
    """
    n_resamples = np.clip(_MOST_WEIGHTS // len(subjects), _FEWEST_RESAMPLES, _MOST_RESAMPLES)
    rng, weights = np.random.default_rng(seed), np.ones((1 + n_resamples, len(subjects)))
    for side in filter(np.any, (is_tested, ~is_tested)):
        distinct, owner = np.unique(subjects[side], return_inverse=True)
        chances = np.full(len(distinct), 1 / len(distinct))
        weights[1:, side] = rng.multinomial(len(distinct), chances, n_resamples)[:, owner]
    return weights


def ratio(weights: np.ndarray, numerators: np.ndarray, denominators: np.ndarray) -> np.ndarray:
    """The ratio of weighted sums; NaN where there is nothing to count."""
    totals = weights @ denominators
    return weights @ numerators / np.where(totals > 0, totals, np.nan)


def f1_scores(
    weights: np.ndarray, true: np.ndarray, guessed: np.ndarray
) -> tuple[Estimate, Estimate]:
    """Micro- and macro-F1."""
    labels = np.array(list({*true.tolist(), *guessed.tolist()}), object)
    labels = labels[np.argsort(labels.astype(str))]
    is_true, is_guessed = true[:, None] == labels, guessed[:, None] == labels
    hits = is_true & is_guessed
    by_label = ratio(weights, 2.0 * hits, is_true.astype(float) + is_guessed)
    micro = ratio(weights, hits.any(axis=1), np.ones(len(true)))
    return Estimate(micro), Estimate(np.nanmean(by_label, axis=1))


def quantile(weights: np.ndarray, values: np.ndarray, share: float) -> np.ndarray:
    """Under each row of `weights`, the value that `share` of the weight does not exceed."""
    order = np.argsort(values)
    running = weights[:, order].cumsum(axis=1)
    found = values[order][(running >= share * running[:, -1:]).argmax(axis=1)]
    return np.where(running[:, -1] > 0, found, np.nan)
