"""Gaps between the most and the least favoured group, and the rates that they compare."""

import inspect
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from skfairsum._core import validation
from skfairsum._core.docstrings import documented_like
from skfairsum._core.targets import check_groups
from skfairsum._core.validation import listing
from skfairsum._core.warn import warn

# Each rate is (what is counted, among which rows).
CLASS_GAPS = {
    "demographic_parity": [("predicted pass", "any")],
    "equalized_odds": [("predicted pass", "pass"), ("predicted pass", "fail")],
    "calibration": [("pass", "predicted pass")],
    "false_pass_rate": [("predicted pass", "fail")],
    "false_fail_rate": [("predicted fail", "pass")],
    "true_positive_rate": [("predicted pass", "pass")],
}
CLASS_AGGREGATES = ("max", "rms")


class Rate(NamedTuple):
    values: np.ndarray
    among: np.ndarray
    description: str
    label: Any = None  # its class, where each class in turn is set against the rest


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
        """{summary}

        Parameters
        ----------
        y_true : array-like of shape (n_rows,)
            The true decisions.
        y_pred : array-like of shape (n_rows,)
            The predicted decisions.
        sensitive_features : array-like of shape (n_rows,) or (n_rows, n_columns)
            Each row's group. Several columns mean their intersections.
        pos_label : label, default=None
            The passing outcome; 1 for 0/1 or boolean labels. Without it, each class in turn is set
            against the rest and the largest gap is given, or an error where that has no meaning.
        neg_label : label, default=None
            The failing outcome. By default every class other than ``pos_label`` fails.
        sample_weight : array-like of shape (n_rows,), default=None
            Each row's weight.

        Returns
        -------
        float
            The highest group's value less the lowest's. A group whose value is undefined is left
            out, with a warning; with fewer than two groups left the gap is NaN.
        """
        found = rates(name, y_true, y_pred, pos_label, neg_label)
        return largest_gap(found, sensitive_features, sample_weight)

    gap.__name__ = gap.__qualname__ = f"{name}_gap"  # by which pickle finds it
    gap.__doc__ = (inspect.getdoc(gap) or "").format(summary=summary)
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


@documented_like(calibration_gap)
def mae_gap(
    y_true: Any, y_pred: Any, *, sensitive_features: Any, sample_weight: Any = None
) -> float:
    """Compute the gap between groups in the mean absolute error of predicted ratings."""
    return largest_gap(rates("mae", y_true, y_pred), sensitive_features, sample_weight)


@documented_like(calibration_gap)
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
    agg : {"max", "rms"} or None, default="max"
        The largest of the classes' gaps, their root mean square, or None for all of them.
    pos_label : label, default=None
        Measure this class alone. By default every class counts, also where there are two.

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
        validation.check_choice("agg", agg, CLASS_AGGREGATES)
    found = rates("true_positive_rate", y_true, y_pred, pos_label)
    if agg is None:
        gaps = _class_gaps(found, sensitive_features, sample_weight)
        return gaps if pos_label is None else gaps.set_axis([pos_label])
    return largest_gap(found, sensitive_features, sample_weight, agg)


def largest_gap(found: list[Rate], groups: Any, sample_weight: Any, agg: str = "max") -> float:
    """Over the classes whose gap is defined; with `agg="rms"`, their root mean square."""
    gaps = _class_gaps(found, groups, sample_weight)
    return float(gaps.max() if agg == "max" else np.sqrt(np.square(gaps).mean()))


def _class_gaps(found: list[Rate], sensitive_features: Any, sample_weight: Any) -> pd.Series:
    """For each class, the largest gap among its rates; NaN if one of them is undefined."""
    from fairlearn.metrics import MetricFrame  # slow to import, and FairSumCV needs no gap

    groups = check_groups(sensitive_features, len(found[0].values))
    weights = validation.check_weights(sample_weight, len(groups.codes))
    gaps: dict[Any, float] = {}
    for rate in found:
        columns = {"y_true": rate.among * weights, "y_pred": rate.values}
        frame = MetricFrame(metrics=_weighted_mean, sensitive_features=groups.codes, **columns)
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


def _weighted_mean(weights: np.ndarray, values: np.ndarray) -> float:
    """NaN with nothing to count. fairlearn's own rates give 0 there, which invents a gap."""
    return float(np.average(values, weights=weights)) if weights.any() else np.nan


def rates(
    gap: str,
    y_true: Any,
    y_pred: Any,
    pos_label: Any = None,
    neg_label: Any = None,
    known_labels: Iterable[Any] = (),
) -> list[Rate]:
    """The rates behind a gap. `known_labels` may be absent from these rows, yet are no typos."""
    check = validation.check_numbers if gap == "mae" else validation.check_column
    true = check(y_true, "y_true")
    predicted = check(y_pred, "y_pred", len(true))
    events = {"any": np.ones(len(true), bool)}
    if gap == "mae":
        return [Rate(np.abs(true - predicted), events["any"], "the mean absolute error")]

    _check_alike(true, predicted)
    labels = list(dict.fromkeys([*pd.unique(true), *pd.unique(predicted), *known_labels]))
    true, predicted, found = true.astype(object), predicted.astype(object), []
    in_turn = pos_label is None and neg_label is None and _takes_each_class(gap, labels)
    if in_turn:
        passing = sorted({*true, *predicted}, key=str)
    else:
        passing = [check_outcome_labels(labels, pos_label, neg_label)]
    for label in passing:
        own, note = (label, f" with {listing([label])} as pass") if in_turn else (None, "")
        for prefix, values in (("", true), ("predicted ", predicted)):
            events[prefix + "pass"] = passes = values == label
            events[prefix + "fail"] = ~passes if neg_label is None else values == neg_label
        for event, among in CLASS_GAPS[gap]:
            description = f"P({event} | {among}){note}"
            found.append(Rate(events[event].astype(float), events[among], description, own))
    return found


def _takes_each_class(gap: str, labels: list[Any]) -> bool:
    """Whether a gap that is given no passing label sets each class in turn against the rest."""
    if any(isinstance(label, float) and label % 1 for label in labels):
        raise ValueError(f"{gap}_gap compares classes, and y_true holds ratings. Use mae_gap.")
    if gap == "true_positive_rate":
        return True
    if are_zero_or_one(labels):
        return False
    is_symmetric = gap in ("demographic_parity", "equalized_odds")  # in two classes
    if is_symmetric or (gap == "calibration" and len(labels) > 2):
        return True
    raise ValueError(
        f"{gap}_gap has no meaning until you say which outcome is a pass, with pos_label=... The "
        f"labels are {listing(sorted(labels, key=str), 20)}."
    )


def are_zero_or_one(labels: Iterable[Any]) -> bool:
    return set(labels) <= {0, 1}


def check_outcome_labels(labels: list[Any], pos_label: Any, neg_label: Any) -> Any:
    """The passing label, once both labels are known to occur."""
    if are_zero_or_one(labels):
        labels, pos_label = [0, 1], 1 if pos_label is None else pos_label
    shown = listing(sorted(labels, key=str), 20)
    if pos_label is None:
        raise ValueError(f"Say which outcome is a pass with pos_label=... The labels are {shown}.")
    for name, label in (("pos_label", pos_label), ("neg_label", neg_label)):
        if label is not None and (np.ndim(label) or label not in set(labels)):
            raise ValueError(f"{name}={label!r} is not one of the labels, which are {shown}.")
    if pos_label == neg_label:
        raise ValueError(f"pos_label and neg_label are both {pos_label!r}; choose two of {shown}.")
    return pos_label


def _check_alike(true: np.ndarray, predicted: np.ndarray) -> None:
    """Predictions that can never equal a label would make every gap a reassuring 0."""
    if not len(true):
        raise ValueError("y_true is empty. A gap needs rows from at least two groups.")
    if isinstance(true[0], str) != isinstance(predicted[0], str):
        raise ValueError(
            f"y_true holds labels like {listing(true[:1])} and y_pred like "
            f"{listing(predicted[:1])}. Use the same labels in both."
        )
    if predicted.dtype.kind == "f" and (np.setdiff1d(predicted, true) % 1).any():
        raise ValueError(
            "y_pred holds scores, not labels. Pass the output of predict, or use mae_gap for "
            "ratings."
        )
