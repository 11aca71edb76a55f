"""What each gap compares between groups: a mean over the rows that meet a condition."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from skfairsum._core.validation import check_column, check_numbers, listing

# Each rate is (what is counted, among which rows).
_CLASS_GAPS = {
    "demographic_parity": [("predicted pass", "any")],
    "equalized_odds": [("predicted pass", "pass"), ("predicted pass", "fail")],
    "calibration": [("pass", "predicted pass")],
    "false_pass_rate": [("predicted pass", "fail")],
    "false_fail_rate": [("predicted fail", "pass")],
    "true_positive_rate": [("predicted pass", "pass")],
}
GAPS = (*_CLASS_GAPS, "mae")
CLASS_GAPS = GAPS[:5]  # the paper's


class Rate(NamedTuple):
    values: np.ndarray
    among: np.ndarray
    description: str
    label: Any = None  # its class, where each class in turn is set against the rest


def rates(
    gap: str,
    y_true: Any,
    y_pred: Any,
    pos_label: Any = None,
    neg_label: Any = None,
    known_labels: Iterable[Any] = (),
) -> list[Rate]:
    """The rates behind a gap. `known_labels` may be absent from these rows, yet are no typos."""
    check = check_numbers if gap == "mae" else check_column
    true = check(y_true, "y_true")
    predicted = check(y_pred, "y_pred", len(true))
    everyone = np.ones(len(true), bool)
    if gap == "mae":
        return [Rate(np.abs(true - predicted), everyone, "the mean absolute error")]

    _check_alike(true, predicted)
    labels = list(dict.fromkeys([*pd.unique(true), *pd.unique(predicted), *known_labels]))
    true, predicted = true.astype(object), predicted.astype(object)
    if pos_label is None and neg_label is None and _takes_each_class(gap, labels):
        return [
            rate._replace(
                description=f"{rate.description} with {listing([one])} as pass", label=one
            )
            for one in sorted({*true, *predicted}, key=str)
            for rate in _class_rates(gap, true, predicted, one)
        ]
    pos_label = check_outcome_labels(labels, pos_label, neg_label)
    return _class_rates(gap, true, predicted, pos_label, neg_label)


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


def _class_rates(
    gap: str, true: np.ndarray, predicted: np.ndarray, pos_label: Any, neg_label: Any = None
) -> list[Rate]:
    events = {"any": np.ones(len(true), bool)}
    for prefix, values in (("", true), ("predicted ", predicted)):
        events[prefix + "pass"] = passes = values == pos_label
        events[prefix + "fail"] = ~passes if neg_label is None else values == neg_label
    return [
        Rate(events[event].astype(float), events[among], f"P({event} | {among})")
        for event, among in _CLASS_GAPS[gap]
    ]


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
