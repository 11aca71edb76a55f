"""A checked corpus with its split into training and test texts."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.utils import _safe_indexing  # documented, despite its name

from skfairsum._core import targets, validation
from skfairsum.metrics._composite import fit_steps, steps_of
from skfairsum.metrics._splits import stratified_folds


@dataclass(frozen=True, eq=False)
class Dataset:
    X: Any  # as a summarizer wants it: the user's frame, or the texts
    texts: np.ndarray
    decisions: targets.Decisions
    protected: targets.Labels
    subjects: np.ndarray | None
    train: np.ndarray
    test: np.ndarray

    def rows_of_X(self, rows: np.ndarray) -> Any:
        return _safe_indexing(self.X, rows)

    def fitted_clone(self, estimator: Any, last_method: str = "fit") -> tuple[Any, Any]:
        """A clone fitted on the training rows, and what `last_method` returned."""
        fitted, train = clone(estimator, safe=False), self.train
        for step in steps_of(fitted):
            # Half of the decisions, stripped of their dtype, might suggest another task.
            if getattr(step, "task", None) == "auto":
                step.task = self.decisions.task
        labels = (self.decisions.values[train], self.protected.values[train])
        return fitted, fit_steps(fitted, self.rows_of_X(train), *labels, last_method)

    def without_unused_rows(self) -> Dataset:
        used = np.union1d(self.train, self.test)
        return Dataset(
            self.rows_of_X(used),
            self.texts[used],
            self.decisions.take(used),
            self.protected.take(used),
            None if self.subjects is None else self.subjects[used],
            np.searchsorted(used, self.train),
            np.searchsorted(used, self.test),
        )


def check_dataset(
    estimators: Sequence[Any],
    X: Any,
    y: Any,
    sensitive_features: Any,
    groups: Any,
    split: Any,
    seed: int,
    task: str | None = None,
) -> Dataset:
    """`estimators` lend their settings for the columns of `X` and for the task."""
    steps = [step for estimator in estimators for step in steps_of(estimator)]

    def setting(name: str) -> Any:
        values = (getattr(step, name, None) for step in steps)
        return next((value for value in values if value not in (None, "auto")), None)

    others = [
        c for name in ("sensitive_column", "name_column") for c in validation.as_list(setting(name))
    ]
    texts = np.array(validation.check_texts(X, setting("text_column"), others), object)
    decisions = targets.check_decisions(y, len(texts), task or setting("task") or "auto")
    protected = targets.find_groups(X, sensitive_features, setting("sensitive_column"), len(texts))
    if protected is None:
        raise ValueError(
            "Each text's group is needed: pass sensitive_features, or give the summarizer a "
            "sensitive_column of X."
        )
    if len(texts) < (fewest := 4 * targets.MIN_TEXTS):
        raise ValueError(f"Too few texts: got {len(texts)}, and a test needs at least {fewest}.")
    decisions.check_varied()
    targets.check_several_groups(protected)
    subjects = targets.check_subjects(groups, len(texts))
    if split is None:
        train, test = stratified_folds(protected.codes, subjects, 2, seed)[0]
    else:
        train, test = _check_split(split, len(texts))
    for side, rows in (("training", train), ("test", test)):
        if len(pd.unique(protected.codes[rows])) < 2:
            raise ValueError(f"The {side} rows hold only one group. Choose another split.")
    X = X if validation.is_frame(X) else texts
    data = Dataset(X, texts, decisions, protected, subjects, train, test)
    return data if len(train) + len(test) == len(texts) else data.without_unused_rows()


def _check_split(split: Any, n_rows: int) -> tuple[np.ndarray, np.ndarray]:
    if not isinstance(split, tuple | list) or len(split) != 2:
        raise ValueError("split must be a pair: split=(train_rows, test_rows).")
    sides = []
    for rows in map(np.asarray, split):
        if rows.dtype == bool and rows.shape == (n_rows,):
            rows = np.flatnonzero(rows)
        are_positions = rows.ndim == 1 and rows.dtype.kind in "iu" and len(rows) > 0
        if not are_positions or rows.min() < 0 or rows.max() >= n_rows:
            raise ValueError(
                f"Each side of split must be positions from 0 to {n_rows - 1} (not index labels), "
                f"or a boolean mask of {n_rows} values, and not be empty."
            )
        sides.append(np.unique(rows))
    if len(shared := np.intersect1d(sides[0], sides[1])):
        raise ValueError(
            f"The two sides of split overlap, in rows {validation.listing(shared, 5)}. Test "
            "texts must be unseen: put each row on one side."
        )
    return sides[0], sides[1]
