"""A checked corpus with its split into training and test texts."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.frozen import FrozenEstimator
from sklearn.utils import _safe_indexing  # documented, despite its name

from skfairsum._core import targets, validation
from skfairsum._core.limits import TextLimitError
from skfairsum.metrics._composite import fit_steps, steps_of, working_steps
from skfairsum.metrics._splits import stratified_folds

_TESTS_WANTED = 3000  # texts tested, summed over splits, for the split's luck to be about 0.01
_MOST_HALVINGS = 5


@dataclass(frozen=True, eq=False)
class Dataset:
    X: Any  # as a summarizer wants it: the user's frame, or the texts
    text_column: Any  # of that frame
    texts: np.ndarray
    decisions: targets.Decisions
    protected: targets.Labels
    subjects: np.ndarray | None
    names: np.ndarray  # what the user calls each text's subject
    places: np.ndarray  # each text's position in the user's X
    train: np.ndarray
    test: np.ndarray
    n_without_group: int = 0  # texts left out for that

    def rows_of_X(self, rows: np.ndarray) -> Any:
        return _safe_indexing(self.X, rows)

    @contextmanager
    def working_on(self, rows: Any = slice(None)) -> Iterator[None]:
        """Lets a refusal of one of these rows name the user's own."""
        try:
            yield
        except TextLimitError as error:
            raise TextLimitError(int(self.places[rows][error.row]), error.excess) from None

    def fitted_clone(self, estimator: Any, last_method: str = "fit") -> tuple[Any, Any]:
        """A clone fitted on the training rows, and what `last_method` returned."""
        fitted, train = clone(estimator, safe=False), self.train
        thawed = (step for step in steps_of(fitted) if not isinstance(step, FrozenEstimator))
        for step in (inner for one in thawed for inner in working_steps(one)):
            # Half of the decisions, stripped of their dtype, might suggest another task.
            if getattr(step, "task", None) == "auto":
                step.task = self.decisions.task
        labels = (self.decisions.values[train], self.protected.values[train])
        subjects = None if self.subjects is None else self.subjects[train]
        with self.working_on(train):
            return fitted, fit_steps(fitted, self.rows_of_X(train), *labels, last_method, subjects)

    def repeated(self, seed: int) -> list[Dataset]:
        """This split and, on a small corpus, more. Those come in pairs that swap their halves,
        so every text is tested equally often."""
        found: list[Dataset] = []
        n_texts = len(self.texts)
        n_halvings = min(round(_TESTS_WANTED / n_texts), _MOST_HALVINGS)
        for number in range(n_halvings if n_texts <= _TESTS_WANTED else 0):
            pair = stratified_folds(self.protected.codes, self.subjects, 2, seed + number)
            if all(self._is_varied(test) for _, test in pair):
                found += [replace(self, train=train, test=test) for train, test in pair]
        return found or [self]

    def _is_varied(self, rows: np.ndarray) -> bool:
        labels = (self.protected.codes, self.decisions.values)
        return all(len(pd.unique(values[rows])) > 1 for values in labels)

    def without_unused_rows(self) -> Dataset:
        used = np.union1d(self.train, self.test)
        return Dataset(
            self.rows_of_X(used),
            self.text_column,
            self.texts[used],
            self.decisions.take(used),
            self.protected.take(used),
            None if self.subjects is None else self.subjects[used],
            self.names[used],
            used,
            np.searchsorted(used, self.train),
            np.searchsorted(used, self.test),
            self.n_without_group,
        )


def setting(estimators: Sequence[Any], *names: str) -> Any:
    """The first value that a step of the estimators, or its scrubber, has for one of `names`."""
    steps = [step for estimator in estimators for step in working_steps(estimator)]
    steps += [getattr(step, "scrubber", None) for step in steps]
    values = (getattr(step, name, None) for name in names for step in steps)
    return next((value for value in values if value not in (None, "auto")), None)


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
    sensitive_column, text_column = setting(estimators, "sensitive_column"), None
    if validation.is_frame(X):
        others = map(validation.as_list, (sensitive_column, setting(estimators, "name_column")))
        text_column = validation.find_text_column(
            X, setting(estimators, "text_column"), [name for names in others for name in names]
        )
    texts = np.array(validation.check_texts(X, text_column), object)
    task = task or setting(estimators, "task", "task_") or "auto"
    decisions = targets.check_decisions(y, len(texts), task)
    protected = targets.find_groups(X, sensitive_features, sensitive_column, len(texts))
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
    names = places = np.arange(len(texts))
    if groups is not None:
        names = validation.check_column(groups, "groups")
    elif isinstance(X, pd.Series | pd.DataFrame) and X.index.is_unique:
        names = X.index.to_numpy()
    X = X if validation.is_frame(X) else texts
    data = Dataset(
        X, text_column, texts, decisions, protected, subjects, names, places, train, test
    )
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
