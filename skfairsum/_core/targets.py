"""Decisions, groups and subjects: checked, numbered, and made into what models learn."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from skfairsum._core.limits import MAX_LABEL_LENGTH, MAX_LABELS
from skfairsum._core.validation import (
    are_missing,
    as_list,
    as_objects,
    check_choice,
    check_column,
    check_numbers,
    column,
    is_frame,
    listing,
)
from skfairsum._core.warn import warn

MIN_TEXTS = 6
_SMALL_GROUP = 10  # texts


@dataclass(frozen=True, eq=False)
class Labels:
    """Sorted distinct labels, and each row's place among them: -1 where it has none."""

    names: np.ndarray
    codes: np.ndarray

    @classmethod
    def of(cls, values: np.ndarray) -> Labels:
        codes, names = pd.factorize(values, sort=True)
        return cls(np.asarray(names), codes)

    @property
    def known(self) -> np.ndarray:
        return self.codes >= 0

    @property
    def values(self) -> np.ndarray:
        """Those that are known."""
        return self.names[self.codes[self.known]]

    @property
    def counts(self) -> np.ndarray:
        return np.bincount(self.codes[self.known], minlength=len(self.names))

    def take(self, rows: np.ndarray) -> Labels:
        taken = Labels(self.names, self.codes[rows])
        return Labels.of(taken.values).among(taken.known)

    def among(self, known: np.ndarray) -> Labels:
        """With the rows that have no label back in their places."""
        codes = np.full(len(known), -1)
        codes[known] = self.codes
        return Labels(self.names, codes)


def check_groups(
    sensitive_features: Any,
    n_rows: int,
    name: str = "sensitive_features",
    allow_missing: bool = False,
) -> Labels:
    """Each row's group. Several columns give their intersections, named like "female & Asian"."""
    if isinstance(sensitive_features, Mapping):
        columns = list(sensitive_features.values())
    elif is_frame(sensitive_features):
        columns = [column(sensitive_features, c, name) for c in sensitive_features.columns]
    else:
        array = as_objects(sensitive_features, name)
        if array.ndim == 1 and len(array) and all(isinstance(row, tuple) for row in array):
            array = np.array(array.tolist(), dtype=object)
        columns = list(array.T) if array.ndim == 2 else [array]
    if not columns:
        raise ValueError(f"{name} has no columns. Pass each row's group.")
    known = np.ones(n_rows, bool)
    if allow_missing:
        arrays = [as_objects(values, name) for values in columns]
        if all(array.shape == known.shape for array in arrays):  # or check_column will object
            known = ~np.any([are_missing(array) for array in arrays], axis=0)
            columns, n_rows = [array[known] for array in arrays], int(known.sum())
    checked = [check_column(values, name, n_rows) for values in columns]
    if len(checked) == 1:
        return Labels.of(checked[0]).among(known)
    parts = ([str(value).replace(" & ", " && ") for value in values] for values in checked)
    joined = np.array([" & ".join(row) for row in zip(*parts, strict=True)], object)
    return Labels.of(joined).among(known)


def find_groups(
    X: Any, sensitive_features: Any, sensitive_column: Any, n_rows: int
) -> Labels | None:
    """The groups from the argument or from columns of `X`, or None. A row may lack its group."""
    given = None
    if sensitive_features is not None:
        given = check_groups(sensitive_features, n_rows, allow_missing=True)
    names = as_list(sensitive_column)
    if not names or (given and not (is_frame(X) and set(names) <= set(X.columns))):
        return given
    columns = {name: column(X, name, "sensitive_column") for name in names}
    described = f"sensitive_column {sensitive_column!r}"
    in_frame = check_groups(columns, n_rows, described, allow_missing=True)
    if given and not np.array_equal(pd.factorize(given.codes)[0], pd.factorize(in_frame.codes)[0]):
        raise ValueError(
            f"sensitive_features and sensitive_column={sensitive_column!r} give different groups. "
            "Pass only one of them."
        )
    return in_frame


def check_subjects(groups: Any, n_rows: int) -> np.ndarray | None:
    """scikit-learn's `groups`, as a number for each row's subject."""
    return None if groups is None else Labels.of(check_column(groups, "groups", n_rows)).codes


def check_labels(values: np.ndarray, name: str) -> None:
    """Refuse ids and free text as classes or groups: a saved model would hold them all."""
    labels = pd.unique(values)
    longest = max((len(label) for label in labels if isinstance(label, str)), default=0)
    if len(labels) > min(max(len(values) / 2, 2), MAX_LABELS):
        found = f"{len(labels):,} different values in {len(values):,} rows"
        limit = f"{MAX_LABELS}, and one for every two rows"
    elif longest > MAX_LABEL_LENGTH:
        found, limit = f"a value of {longest:,} characters", f"{MAX_LABEL_LENGTH}"
    else:
        return
    raise ValueError(
        f"{name} has {found}; the limit is {limit}. It must hold categories, not ids or free "
        "text: choose another column, or bin a number such as age."
    )


def check_several_groups(groups: Labels) -> None:
    if len(groups.names) < 2:
        raise ValueError(
            f"sensitive_features has only one group ({listing(groups.names)}). "
            "At least two groups are needed: pass texts about each."
        )
    check_labels(groups.values, "sensitive_features")


def check_distinct_roles(decisions: Decisions, groups: Labels) -> None:
    if np.array_equal(decisions.values[groups.known].astype(str), groups.values.astype(str)):
        raise ValueError(
            "y and sensitive_features hold the same values, so whatever explains the decision "
            "reveals the group. Pass the decisions as y, and the groups as sensitive_features."
        )


def check_known_groups(groups: Labels) -> None:
    n_known, n_texts = int(groups.known.sum()), len(groups.codes)
    if n_known < MIN_TEXTS:
        raise ValueError(
            f"Too few texts have a group: sensitive_features is missing (NaN, None or blank) for "
            f"{n_texts - n_known:,} of {n_texts:,}, and fit needs at least {MIN_TEXTS}. Fill it "
            "in, or use `skfairsum redact` or Redactor, which need no group."
        )
    if n_known < n_texts:
        warn(
            f"The group is missing (NaN, None or blank) for {n_texts - n_known:,} of {n_texts:,} "
            "texts. They are left out of what is learned about the group, and are still summarized."
        )


def warn_of_small_groups(groups: Labels) -> None:
    sizes = zip(groups.names.tolist(), groups.counts.tolist(), strict=True)
    if small := [f"{name!r} ({size})" for name, size in sizes if size < _SMALL_GROUP]:
        warn(
            f"These groups have only a handful of texts: {', '.join(small[:20])}. Their wording "
            "cannot be learnt, so their summaries may still give them away. Add texts, or "
            "merge small groups."
        )


def check_enough_texts(n_texts: int) -> None:
    if n_texts < MIN_TEXTS:
        raise ValueError(
            f"Too few texts: got {n_texts} usable, and fit needs at least {MIN_TEXTS}. "
            "Good results take several hundred."
        )


@dataclass(frozen=True, eq=False)
class Decisions:
    """Class labels, or ratings as floats."""

    values: np.ndarray
    task: str

    @property
    def are_ratings(self) -> bool:
        return self.task == "regression"

    def take(self, rows: np.ndarray) -> Decisions:
        return Decisions(self.values[rows], self.task)

    def check_varied(self) -> None:
        if len(distinct := pd.unique(self.values)) < 2:
            raise ValueError(
                f"y has only one {'value' if self.are_ratings else 'class'} ({listing(distinct)}). "
                "At least two different decisions are needed: pass texts with each."
            )
        if not self.are_ratings:
            check_labels(self.values, "y")


def check_decisions(y: Any, n_rows: int, task: str = "auto") -> Decisions:
    check_choice("task", task, ("auto", "classification", "regression"))
    if y is None:
        raise ValueError(
            "This estimator requires y to be passed, but the target y is None. "
            "Pass the decisions: fit(texts, decisions)."
        )
    values = check_column(y, "y", n_rows)
    if values.dtype.kind == "f":
        check_numbers(values, "y")
    if task == "auto":
        task = _infer_task(y, values)
    return Decisions(check_numbers(values, "y") if task == "regression" else values, task)


def _infer_task(y: Any, values: np.ndarray) -> str:
    dtype = next(iter(y.dtypes)) if is_frame(y) else getattr(y, "dtype", "")
    n_distinct = len(pd.unique(values))
    if n_distinct <= 2 or str(dtype).lower().startswith(("categor", "enum")):
        return "classification"
    if values.dtype.kind == "f" or pd.api.types.infer_dtype(values) == "decimal":
        return "regression"
    if values.dtype.kind in "iu":
        warn(
            f"y holds {n_distinct} different integers, which are taken as classes. If they are "
            'ratings, pass task="regression"; task="classification" silences this warning.'
        )
    return "classification"


@dataclass(frozen=True, eq=False)
class Target:
    """What a model learns: class numbers, or standardised ratings when `n_outputs` is 1."""

    values: np.ndarray
    n_outputs: int
    weights: np.ndarray  # 0 where the value is not known, and only a placeholder
    # For each row, numbers that a probe controls for.
    covariates: np.ndarray | None = None

    @classmethod
    def of_classes(cls, labels: np.ndarray, weights: np.ndarray) -> Target:
        """Numbered as they first appear, so that renaming them changes no summary."""
        codes, known = np.zeros(len(labels), np.intp), weights > 0
        codes[known], classes = pd.factorize(labels[known])
        return cls(codes, len(classes), weights)

    @property
    def known(self) -> np.ndarray:
        return self.weights > 0

    @property
    def strata(self) -> np.ndarray:
        """The classes, with one more for the rows that have none."""
        return np.where(self.known, self.values, self.n_outputs)

    @property
    def n_examples(self) -> float:
        """How many rows of equal weight would tell as much."""
        return float(self.weights.sum() ** 2 / np.square(self.weights).sum())

    def take(self, rows: np.ndarray) -> Target:
        """These rows, with the classes numbered as they now first appear."""
        taken = Target(self.values[rows], 1, self.weights[rows])
        if self.n_outputs > 1:
            taken = Target.of_classes(taken.values, taken.weights)
        covariates = None if self.covariates is None else self.covariates[rows]
        return replace(taken, covariates=covariates)

    def unexplained(self, columns: np.ndarray) -> np.ndarray:
        """These numbers for each row, less the part that the covariates predict."""
        if self.covariates is None:
            return columns
        centred = self.covariates - np.average(self.covariates, axis=0, weights=self.weights)
        roots = np.sqrt(self.weights)[:, None]
        return columns - centred @ np.linalg.lstsq(roots * centred, roots * columns, 1e-3)[0]

    def balanced(self, weight: float) -> Target:
        """With every class counting alike, and the whole `weight` times as much."""
        totals = np.bincount(self.values, self.weights)
        return replace(self, weights=totals.mean() / totals[self.values] * self.weights * weight)


def learning_targets(
    decisions: Decisions, groups: Labels, weights: np.ndarray
) -> tuple[Target, Target]:
    """The decision and the group. Only the ratios of the weights count."""
    values, for_decision = decisions.values, weights / weights.mean()
    if decisions.are_ratings:
        decision = Target((values - values.mean()) / values.std(), 1, for_decision)
    else:
        decision = Target.of_classes(values, for_decision)
    for_group = weights * groups.known / weights[groups.known].mean()
    return decision, Target.of_classes(groups.codes, for_group)
