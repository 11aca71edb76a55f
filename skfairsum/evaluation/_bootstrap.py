"""Figures with bootstrap intervals. A resample is a row of weights over the texts."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from skfairsum._core.auc import defined_mean
from skfairsum.metrics._gaps import Rate

_MOST_RESAMPLES, _FEWEST_RESAMPLES = 400, 100
_MOST_WEIGHTS = 10_000_000
_ALONE = 1.96  # standard errors, for one figure that was chosen beforehand
_BORROWED_SUBJECTS = 10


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


def mean(weights: np.ndarray, values: np.ndarray) -> np.ndarray:
    return ratio(weights, values.astype(float), np.ones(len(values)))


def f1_scores(weights: np.ndarray, true: np.ndarray, guessed: np.ndarray) -> dict[str, Estimate]:
    labels = np.array(sorted({*true.tolist(), *guessed.tolist()}, key=str), object)
    is_true, is_guessed = true[:, None] == labels, guessed[:, None] == labels
    hits = is_true & is_guessed
    by_label = ratio(weights, 2.0 * hits, is_true.astype(float) + is_guessed)
    micro, macro = mean(weights, hits.any(axis=1)), np.nanmean(by_label, axis=1)
    return {"micro_f1": Estimate(micro), "macro_f1": Estimate(macro)}


def quantile(weights: np.ndarray, values: np.ndarray, share: float) -> np.ndarray:
    """Under each row of `weights`, the value that `share` of the weight does not exceed."""
    order = np.argsort(values)
    running = weights[:, order].cumsum(axis=1)
    found = values[order][(running >= share * running[:, -1:]).argmax(axis=1)]
    return np.where(running[:, -1] > 0, found, np.nan)


@dataclass(frozen=True, eq=False, kw_only=True)
class Largest(Estimate):
    """The largest of several figures, such as the groups' leakage.

    Noise only ever raises the largest, in the data and once more in each resample. So the
    resamples' percentiles lie too high, and never reach a true gap of 0. These limits come from
    intervals for the several figures, which have no such bias.
    """

    table: np.ndarray  # a row for the data and for each resample; a column for each group

    @classmethod
    def of(cls, table: np.ndarray | Sequence[np.ndarray], ceiling: float) -> Self:
        table = np.asarray(table)
        figures = cls._figures(table)
        # Chance picks the figure that looks largest, so the lower limits must hold all at once.
        # The upper limit need only hold for the one that truly is.
        low, high = (_limits(figures, reach) for reach in (-_joint_reach(figures), _ALONE))
        limits = max(np.fmax.reduce(low), 0), min(np.fmax.reduce(high), ceiling)
        return cls(np.fmax.reduce(figures, axis=1), limits, table=table)

    @staticmethod
    def _figures(table: np.ndarray) -> np.ndarray:
        return table

    def __sub__(self, other: Estimate) -> Estimate:
        if not isinstance(other, Largest):
            return super().__sub__(other)
        own, others = self._figures(self.table), other._figures(other.table)
        return Estimate(self.values - other.values, (-_excess(others, own), _excess(own, others)))


class Gap(Largest):
    """The largest difference between two groups in any of some rates, each with its table."""

    @staticmethod
    def _figures(table: np.ndarray) -> np.ndarray:
        first, second = np.nonzero(~np.eye(table.shape[2], dtype=bool))
        differences = np.hstack(list(table[:, :, first] - table[:, :, second]))
        has_two_groups = np.isfinite(table[:, 0]).sum(axis=1) >= 2
        return differences if has_two_groups.all() else np.full_like(differences, np.nan)


def resampled_rates(
    rate: Rate, is_member: np.ndarray, subjects: np.ndarray, weights: np.ndarray, seed: int
) -> np.ndarray:
    """Each group's rate under each row of `weights`; NaN where it has nothing to count.

    `is_member` has a column for each group. The first row is what `MetricFrame` gives, which is too
    slow for the resamples. A small group may show little spread by chance, and none if nobody in it
    fails, so its resamples get noise that brings them toward the spread of everyone.
    """
    counted = np.c_[is_member, np.ones(len(subjects))] * rate.among[:, None]
    table = ratio(weights, counted * rate.values[:, None], counted)
    table = np.where(np.isnan(table), table[0], table)
    sizes = np.array([max(len(np.unique(subjects[column > 0])), 1) for column in counted.T])
    variances = _errors(table) ** 2 * sizes  # for one subject
    lacking = np.maximum(variances[-1] - variances, 0) / (1 + sizes / _BORROWED_SUBJECTS)
    noise = np.random.default_rng(seed + 1).standard_normal(table[1:].shape)
    table[1:] += np.sqrt(lacking / sizes) * noise
    return table[:, :-1]


def _excess(figures: np.ndarray, others: np.ndarray) -> float:
    """An upper limit on the largest of `figures` less the largest of `others`.

    Any of `others` can stand in for their largest. A figure's counterpart shares most of its
    noise, and the one that looks largest is the nearest; the better of the two counts.
    """
    if np.isnan(others[0]).all():
        return np.nan
    largest = others[:, [np.nanargmax(others[0])]]
    limits = _limits(figures - others, _ALONE), _limits(figures - largest, _joint_reach(others))
    return np.fmax.reduce(np.fmin(*limits))


def _limits(figures: np.ndarray, reach: float) -> np.ndarray:
    return figures[0] + reach * _errors(figures)


def _errors(figures: np.ndarray) -> np.ndarray:
    return np.sqrt(defined_mean((figures[1:] - figures[0]) ** 2))


def _joint_reach(figures: np.ndarray) -> float:
    """The standard errors by which no figure overshoots, in all but 2.5% of the resamples."""
    strays = (figures[1:] - figures[0]) / np.maximum(_errors(figures), 1e-12)
    return max(float(np.quantile(np.nan_to_num(strays).max(axis=1), 0.975)), _ALONE)
