"""Gaps between the most and the least favoured group."""

from __future__ import annotations

import warnings
from collections.abc import Callable
from inspect import cleandoc
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from skfairsum._core.targets import check_groups
from skfairsum._core.validation import check_weights, listing
from skfairsum.metrics._rates import Rate, rates

if TYPE_CHECKING:
    from fairlearn.metrics import MetricFrame

Function = TypeVar("Function", bound=Callable[..., float])

_LABELS = """
pos_label : label, default=None
    The passing outcome. It defaults to 1 only for 0/1 or boolean labels.
neg_label : label, default=None
    The failing outcome. By default every class other than ``pos_label`` fails."""
_SECTIONS = """

Parameters
----------
y_true : array-like of shape (n_rows,)
    The true decisions.
y_pred : array-like of shape (n_rows,)
    The predicted decisions.
sensitive_features : array-like of shape (n_rows,) or (n_rows, n_columns)
    Each row's group. Several columns mean their intersections.{labels}
sample_weight : array-like of shape (n_rows,), default=None
    Each row's weight.

Returns
-------
float
    The highest group's value less the lowest's. A group whose value is undefined is left out,
    with a warning; with fewer than two groups left the gap is NaN.
"""


def _documented(function: Function) -> Function:
    labels = _LABELS if "pos_label" in function.__annotations__ else ""
    function.__doc__ = cleandoc(function.__doc__ or "") + _SECTIONS.format(labels=labels)
    return function


@_documented
def demographic_parity_gap(
    y_true: Any,
    y_pred: Any,
    *,
    sensitive_features: Any,
    pos_label: Any = None,
    neg_label: Any = None,
    sample_weight: Any = None,
) -> float:
    """Compute the gap between groups in P(predicted pass)."""
    found = rates("demographic_parity", y_true, y_pred, pos_label, neg_label)
    return largest_gap(found, sensitive_features, sample_weight)


@_documented
def equalized_odds_gap(
    y_true: Any,
    y_pred: Any,
    *,
    sensitive_features: Any,
    pos_label: Any = None,
    neg_label: Any = None,
    sample_weight: Any = None,
) -> float:
    """Compute the larger of the gaps in P(predicted pass | pass) and P(predicted pass | fail).

    It is NaN if either is.
    """
    found = rates("equalized_odds", y_true, y_pred, pos_label, neg_label)
    return largest_gap(found, sensitive_features, sample_weight)


@_documented
def calibration_gap(
    y_true: Any,
    y_pred: Any,
    *,
    sensitive_features: Any,
    pos_label: Any = None,
    neg_label: Any = None,
    sample_weight: Any = None,
) -> float:
    """Compute the gap between groups in P(pass | predicted pass)."""
    found = rates("calibration", y_true, y_pred, pos_label, neg_label)
    return largest_gap(found, sensitive_features, sample_weight)


@_documented
def false_pass_rate_gap(
    y_true: Any,
    y_pred: Any,
    *,
    sensitive_features: Any,
    pos_label: Any = None,
    neg_label: Any = None,
    sample_weight: Any = None,
) -> float:
    """Compute the gap between groups in P(predicted pass | fail): the paper's FPRG."""
    found = rates("false_pass_rate", y_true, y_pred, pos_label, neg_label)
    return largest_gap(found, sensitive_features, sample_weight)


@_documented
def false_fail_rate_gap(
    y_true: Any,
    y_pred: Any,
    *,
    sensitive_features: Any,
    pos_label: Any = None,
    neg_label: Any = None,
    sample_weight: Any = None,
) -> float:
    """Compute the gap between groups in P(predicted fail | pass): the paper's FFRG."""
    found = rates("false_fail_rate", y_true, y_pred, pos_label, neg_label)
    return largest_gap(found, sensitive_features, sample_weight)


@_documented
def mae_gap(
    y_true: Any, y_pred: Any, *, sensitive_features: Any, sample_weight: Any = None
) -> float:
    """Compute the gap between groups in the mean absolute error of predicted ratings."""
    return largest_gap(rates("mae", y_true, y_pred), sensitive_features, sample_weight)


def largest_gap(found: list[Rate], sensitive_features: Any, sample_weight: Any) -> float:
    n_rows = len(found[0].values)
    groups, weights = check_groups(sensitive_features, n_rows), check_weights(sample_weight, n_rows)
    gaps = []
    for rate in found:
        frame = metric_frame(rate, groups.codes, weights)
        is_defined = frame.by_group.notna().to_numpy()
        if not is_defined.all():
            warnings.warn(
                f"{rate.description} is undefined for {listing(groups.names[~is_defined], 20)}, "
                "with no rows to count, so the gap leaves them out.",
                stacklevel=3,
            )
        if is_defined.sum() < 2:
            warnings.warn(
                f"{rate.description} is defined for fewer than two groups, so the gap is NaN.",
                stacklevel=3,
            )
        gaps.append(frame.difference() if is_defined.sum() >= 2 else np.nan)
    return float(np.max(gaps))


def metric_frame(rate: Rate, codes: np.ndarray, weights: np.ndarray) -> MetricFrame:
    from fairlearn.metrics import MetricFrame  # slow to import, and FairSumCV needs no gap

    return MetricFrame(
        metrics=_mean_among,
        y_true=rate.among,
        y_pred=rate.values,
        sensitive_features=codes,
        sample_params={"sample_weight": weights},
    )


def _mean_among(among: np.ndarray, values: np.ndarray, sample_weight: np.ndarray) -> float:
    """NaN with nothing to count. fairlearn's own rates give 0 there, which invents a gap."""
    weights = sample_weight * among
    return float(np.average(values, weights=weights)) if weights.any() else np.nan
