"""Intervals for a figure that is the largest of several: a gap, or the worst group's leakage.

Noise only ever raises the largest, in the data and once more in each resample. So the resamples'
percentiles lie too high, and never reach a true gap of 0. These limits come from intervals for
the several figures, which have no such bias.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from skfairsum._core.auc import defined_mean
from skfairsum.evaluation.figures.bootstrap import Estimate, ratio
from skfairsum.metrics._rates import Rate

_ALONE = 1.96  # standard errors, for one figure that was chosen beforehand
_BORROWED_SUBJECTS = 10


@dataclass(frozen=True, eq=False, kw_only=True)
class Largest(Estimate):
    table: np.ndarray  # a row for the data and for each resample; a column for each group

    @classmethod
    def of(cls, table: np.ndarray | Sequence[np.ndarray], ceiling: float) -> Self:
        table = np.asarray(table)
        figures = cls._figures(table)
        # Chance picks the figure that looks largest, so the lower limits must hold all at once.
        # The upper limit need only hold for the one that truly is.
        low, high = (_limits(figures, reach) for reach in (-_joint_reach(figures), _ALONE))
        limits = max(_largest(low), 0), min(_largest(high), ceiling)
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
    rate: Rate,
    codes: np.ndarray,
    n_groups: int,
    subjects: np.ndarray,
    weights: np.ndarray,
    seed: int,
) -> np.ndarray:
    """Each group's rate under each row of `weights`; NaN where it has nothing to count.

    The first row is what `MetricFrame` gives, which is too slow for the resamples. A small group
    may show little spread by chance, and none if nobody in it fails, so its resamples get noise
    that brings them toward the spread of everyone.
    """
    counted = np.c_[codes[:, None] == np.arange(n_groups), np.ones(len(codes))]
    counted *= rate.among[:, None]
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
    return _largest(np.fmin(*limits))


def _limits(figures: np.ndarray, reach: float) -> np.ndarray:
    return figures[0] + reach * _errors(figures)


def _errors(figures: np.ndarray) -> np.ndarray:
    return np.sqrt(defined_mean((figures[1:] - figures[0]) ** 2))


def _joint_reach(figures: np.ndarray) -> float:
    """The standard errors by which no figure overshoots, in all but 2.5% of the resamples."""
    strays = (figures[1:] - figures[0]) / np.maximum(_errors(figures), 1e-12)
    return max(float(np.quantile(np.nan_to_num(strays).max(axis=1), 0.975)), _ALONE)


def _largest(values: np.ndarray) -> float:
    return float(np.fmax.reduce(values))
