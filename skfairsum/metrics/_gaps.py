"""Gaps between the most and the least favoured group."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from skfairsum._core.targets import check_groups
from skfairsum._core.validation import check_choice, check_weights, listing
from skfairsum._core.warn import warn
from skfairsum.metrics._rates import Rate, rates

if TYPE_CHECKING:
    from fairlearn.metrics import MetricFrame

CLASS_AGGREGATES = ("max", "rms")

_LABELS = """
pos_label : label, default=None
    The passing outcome; 1 for 0/1 or boolean labels. Without it, each class in turn is set
    against the rest and the largest gap is given, or an error where that has no meaning.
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


def _class_gap(name: str, summary: str) -> Callable[..., float]:
    """The public function `{name}_gap`. These differ only in the rates that they compare."""

    def gap(
        y_true: Any,
        y_pred: Any,
        *,
        sensitive_features: Any,
        pos_label: Any = None,
        neg_label: Any = None,
        sample_weight: Any = None,
    ) -> float:
        found = rates(name, y_true, y_pred, pos_label, neg_label)
        return largest_gap(found, sensitive_features, sample_weight)

    gap.__name__ = gap.__qualname__ = f"{name}_gap"  # by which pickle finds it
    gap.__doc__ = summary + _SECTIONS.format(labels=_LABELS)
    return gap


demographic_parity_gap = _class_gap(
    "demographic_parity", "Compute the gap between groups in P(predicted pass)."
)
equalized_odds_gap = _class_gap(
    "equalized_odds",
    "Compute the larger of the gaps in P(predicted pass | pass) and P(predicted pass | fail).\n\n"
    "It is NaN if either is.",
)
calibration_gap = _class_gap(
    "calibration", "Compute the gap between groups in P(pass | predicted pass)."
)
false_pass_rate_gap = _class_gap(
    "false_pass_rate",
    "Compute the gap between groups in P(predicted pass | fail): the paper's FPRG.",
)
false_fail_rate_gap = _class_gap(
    "false_fail_rate",
    "Compute the gap between groups in P(predicted fail | pass): the paper's FFRG.",
)


def mae_gap(
    y_true: Any, y_pred: Any, *, sensitive_features: Any, sample_weight: Any = None
) -> float:
    """Compute the gap between groups in the mean absolute error of predicted ratings."""
    return largest_gap(rates("mae", y_true, y_pred), sensitive_features, sample_weight)


mae_gap.__doc__ = f"{mae_gap.__doc__}{_SECTIONS.format(labels='')}"


def true_positive_rate_gap(
    y_true: Any,
    y_pred: Any,
    *,
    sensitive_features: Any,
    agg: str | None = "max",
    pos_label: Any = None,
    sample_weight: Any = None,
) -> Any:
    """Compute the gap between groups in each class's recall, as in studies of hiring.

    Parameters
    ----------
    y_true : array-like of shape (n_rows,)
        The true decisions.
    y_pred : array-like of shape (n_rows,)
        The predicted decisions.
    sensitive_features : array-like of shape (n_rows,) or (n_rows, n_columns)
        Each row's group. Several columns mean their intersections.
    agg : {"max", "rms"} or None, default="max"
        The largest of the classes' gaps, their root mean square, or None for all of them.
    pos_label : label, default=None
        Measure this class alone. By default every class counts, also where there are two.
    sample_weight : array-like of shape (n_rows,), default=None
        Each row's weight.

    Returns
    -------
    float or Series
        A class that fewer than two groups have is left out, with a warning; NaN in the Series.

    Examples
    --------
    >>> from skfairsum.metrics import true_positive_rate_gap
    >>> jobs, guesses = ["nurse", "surgeon"] * 2, ["nurse", "nurse", "nurse", "surgeon"]
    >>> true_positive_rate_gap(jobs, guesses, sensitive_features=list("FFMM"), agg=None).to_dict()
    {'nurse': 0.0, 'surgeon': 1.0}
    """
    if agg is not None:
        check_choice("agg", agg, CLASS_AGGREGATES)
    found = rates("true_positive_rate", y_true, y_pred, pos_label)
    if agg is None:
        gaps = class_gaps(found, sensitive_features, sample_weight)
        return gaps if pos_label is None else gaps.set_axis([pos_label])
    return largest_gap(found, sensitive_features, sample_weight, agg)


def largest_gap(
    found: list[Rate], sensitive_features: Any, sample_weight: Any, agg: str = "max"
) -> float:
    """Over the classes whose gap is defined; with `agg="rms"`, their root mean square."""
    gaps = class_gaps(found, sensitive_features, sample_weight)
    return float(gaps.max() if agg == "max" else np.sqrt(np.square(gaps).mean()))


def class_gaps(found: list[Rate], sensitive_features: Any, sample_weight: Any) -> pd.Series:
    """For each class, the largest gap among its rates; NaN if one of them is undefined."""
    n_rows = len(found[0].values)
    groups, weights = check_groups(sensitive_features, n_rows), check_weights(sample_weight, n_rows)
    gaps: dict[Any, float] = {}
    for rate in found:
        frame = metric_frame(rate, groups.codes, weights)
        is_defined = frame.by_group.notna().to_numpy()
        if not is_defined.all():
            warn(
                f"{rate.description} is undefined for {listing(groups.names[~is_defined], 20)}, "
                "with no rows to count, so the gap leaves them out."
            )
        if is_defined.sum() < 2:
            warn(f"{rate.description} is defined for fewer than two groups, so its gap is NaN.")
        gap = frame.difference() if is_defined.sum() >= 2 else np.nan
        gaps[rate.label] = np.maximum(gap, gaps.get(rate.label, 0))
    return pd.Series(gaps, dtype=float, name="gap")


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
